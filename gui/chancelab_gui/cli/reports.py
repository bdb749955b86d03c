"""The tables of estimates, exact values and histograms that `exact` and `run` print."""

import sys
from collections.abc import Collection, Mapping

from chancelab import Experiment, Run, wording
from chancelab.model.exact import Unknown
from chancelab.model.measures import is_averaged
from chancelab.tables import histogram_table, worded
from chancelab_gui.cli.output import console, plain, print_table, say
from chancelab_gui.cli.terminal import can_print

_EIGHTHS = " ▏▎▍▌▋▊▉█"
_LONGEST_BAR = 40
_ROOM_FOR_NUMBERS = 38


def print_results(experiment: Experiment, run: Run | None) -> None:
    """The exact values, beside the estimates if there is a run."""
    answers, unsolved = experiment.solved(), experiment.unsolved()
    names = worded.mean_labels(experiment)
    table = worded.worded_results(names, run, answers)
    rows = [(a, plain(b, "bold"), c, plain(d, "cyan"), *rest) for a, b, c, d, *rest in table.rows]
    if rows:
        print_table(table.columns, rows, right={1, 2, 3, 4})
    print_unsolved(
        {experiment.label(name): unsolved[name] for name in names if name in unsolved}, bool(answers)
    )
    notes = {experiment.label(name): answers[name].note for name in names if name in answers}
    print_unsolved(notes, len(set(notes.values())) > 1)
    if any(isinstance(each, Unknown) and each.may_go_on for each in next(experiment.answering()).values()):
        say("To go on for longer, use 'chancelab count' with more --seconds or --megabytes.", "dim")


def print_unsolved(reasons: Mapping[str, str], name_them: bool) -> None:
    for words in worded.by_reason(reasons, name_them):
        say()
        say(words, "dim")


def histogram_names(experiment: Experiment, wanted: Collection[str]) -> list[str]:
    """The measures asked for. A puzzle with no mean to show gets its usual histogram."""
    puzzle = experiment.puzzle
    if not wanted and not any(map(is_averaged, experiment.measures)):
        wanted = [puzzle.histogram]
    return [experiment.measure(name).name for name in wanted]


def print_histogram(experiment: Experiment, run: Run | None, measure: str) -> None:
    """Bars of the run's shares, or of the exact ones if there is no run."""
    table = histogram_table(experiment, run, measure, experiment.solved())
    bars = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    if run is not None and run.rejected:
        bars.pop()  # The trials set aside are in no bar.
    drawn = "Exact share" if run is None else "Share"
    if run is not None and not run.kept:
        return
    if drawn not in table.columns:
        say()
        say(f"{table.title}: no exact distribution is known. 'chancelab run' estimates it.", "dim")
        return
    tallest = max(bar[drawn] for bar in bars) or 1
    room = console().width - _ROOM_FOR_NUMBERS - max(len(bar["Bar"]) for bar in bars)
    width = min(max(room, 5), _LONGEST_BAR)
    rows = [
        (
            bar["Bar"],
            f"{bar['Trials']:,}" if "Trials" in bar else "",
            _share(bar.get("Share")),
            plain(_share(bar.get("Exact share")), "cyan"),
            plain(_bar(bar[drawn] / tallest * width), "yellow"),
        )
        for bar in bars
    ]
    print_table(("", "Trials", "Share", "Exact", ""), rows, table.title, right={0, 1, 2, 3})


def _share(share: float | None) -> str:
    return "" if share is None else wording.percent(share)


def _bar(length: float) -> str:
    """Any share above 0 leaves a mark."""
    if length <= 0:
        return ""
    if not can_print(_EIGHTHS, sys.stdout):
        return "#" * round(length) or "."
    full, part = divmod(max(1, round(length * 8)), 8)
    return (_EIGHTHS[-1] * full + _EIGHTHS[part]).rstrip()
