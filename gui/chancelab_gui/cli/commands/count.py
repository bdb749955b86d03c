"""`chancelab count`: exact fractions or proven bounds, from the rules alone."""

from typing import TYPE_CHECKING, Any

import click

from chancelab_gui.cli import options

if TYPE_CHECKING:
    from chancelab import Counted, Experiment
    from chancelab.runners.count.results import Enclosure

_TICKS = 1000


@click.command("count")
@options.experiment_arguments
@click.option("--seconds", default="10", show_default=True, metavar="N", help="Stop after this long.")
@click.option("--megabytes", default="256", show_default=True, metavar="N", help="Stop at this much memory.")
@click.option(
    "--tolerance",
    default="1e-12",
    show_default=True,
    metavar="P",
    help="Stop once no more than this probability is unresolved.",
)
@options.question_options
@options.histogram_option()
@options.json_option()
def command(
    puzzle: str,
    settings: tuple[str, ...],
    ask: tuple[str, ...],
    given: tuple[str, ...],
    histograms: tuple[str, ...],
    as_json: bool,
    **budget: Any,
) -> None:
    """Solve the rules alone, without the puzzle's solver.

    A game with finitely many states gives exact fractions. Any other gives proven bounds.

    \b
    Example: chancelab count risk-round attack_dice=2
    """
    from chancelab.parsing import POINT_GROUPED
    from chancelab_gui.cli import json_output, output

    if POINT_GROUPED.fullmatch(budget["megabytes"].strip()):
        budget["megabytes"] = budget["megabytes"].replace(".", "")
    experiment = options.read_experiment(puzzle, settings, ask, given)
    tabled = [experiment.measure(name).name for name in histograms]
    with output.progress_bar(_TICKS, unit="") as progress:
        for counted in experiment.counting(**budget):
            progress(int(_TICKS * (1 - counted.unresolved)))
    output.print_notes(counted.notes)
    if as_json:
        json_output.print_json(
            experiment,
            {name: _fields(found) for name, found in counted.items()},
            complete=counted.complete,
            stop=counted.stop,
            paths=counted.paths,
            unresolved=counted.unresolved,
            unfinished=counted.unfinished,
            rejected=counted.rejected,
            endless=counted.endless,
            states=counted.states,
            notes=counted.notes,
        )
        return
    output.print_heading(experiment)
    _print_means(experiment, counted)
    usual = experiment.puzzle.measure(experiment.puzzle.histogram).name
    for name in tabled or ([] if counted[usual].is_chance or not counted[usual].distribution else [usual]):
        _print_distribution(experiment.statement.charts[name], counted[name])
    output.say()
    output.say(counted.summary, "dim")


def _fields(found: "Enclosure") -> dict[str, Any]:
    """Bounds and probabilities are exact, as text such as "3/8"; `mean` is a number if it is known."""
    exact = found.exact
    return {
        "bounds": found.bounds,
        "mean": exact and exact.mean,
        "fraction": exact and exact.fraction,
        "infinite": found.infinite,
        "rounded": found.rounded,
        "why": found.why,
        "tail": found.tail,
        "error": float(found.error),
        "distribution": {
            int(value) if value == int(value) else float(value): chance
            for value, chance in (found.distribution or {}).items()
        },
    }


def _print_means(experiment: "Experiment", counted: "Counted") -> None:
    from chancelab.tables.worded import mean_labels, worded_count
    from chancelab_gui.cli import output

    table = worded_count(mean_labels(experiment), counted)
    if rows := [(label, output.plain(text, "cyan"), fraction) for label, text, fraction in table.rows]:
        output.print_table(table.columns, rows, right={1, 2})


def _print_distribution(title: str, found: "Enclosure") -> None:
    """One row for each bar of the histogram that anything has been counted into."""
    import math

    from chancelab_gui.cli import output

    chances = found.slot_chances()
    whole = 1 if found.tail or found.error else math.lcm(*(chance.denominator for chance in chances.values()))
    readable = not (found.tail or found.error) and whole < 10**12
    rows = [
        (
            found.axis.label(slot),
            output.plain(found.share_text(chance), "cyan"),
            f"{chance * whole} of {whole}" if readable else "",
        )
        for slot, chance in chances.items()
    ]
    output.print_table(("", "Probability", "Ways"), rows, title, right={0, 1, 2})
