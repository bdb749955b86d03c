"""What a notebook shows of each kind of result."""

from collections.abc import Mapping
from dataclasses import replace
from functools import singledispatch
from typing import Any

from chancelab import tables, wording
from chancelab.errors import ChancelabError
from chancelab.experiments import Experiment
from chancelab.experiments.checking import Referee
from chancelab.experiments.results import ExactAnswers, source_of
from chancelab.model.agreement import warning
from chancelab.model.exact import Exact
from chancelab.model.measures import YesNo, is_averaged, kind_in_words
from chancelab.model.puzzle import Puzzle
from chancelab.model.replay import Replay
from chancelab.model.results import Estimate, Histogram, Run
from chancelab.model.sheet_view import overview
from chancelab.model.statement import shown_settings
from chancelab.model.strategy import Strategy
from chancelab.notebook import markup, plots
from chancelab.notebook.briefs import which_trial
from chancelab.notebook.markup import Html, card, folded, line, lines, table
from chancelab.runners.count.results import Counted, Enclosure
from chancelab.runners.failures import blaming
from chancelab.sweep import SweepResult
from chancelab.tables import Table, worded

_FEW_SITUATIONS = 16
_NOTHING = Html("")


@singledispatch
def html_of(value: object) -> str:
    raise TypeError(f"A {type(value).__name__} has no display.")


def _card(experiment: Experiment | None, kind: str, detail: str, *parts: Html, played: bool = False) -> str:
    """A result that was pickled has lost its experiment, and is headed by its `kind`."""
    if experiment is None:
        return card(kind, detail, *parts)
    settings = ", ".join(shown_settings(experiment.puzzle.parameters, experiment.params, played))
    title = experiment.statement.titled(experiment.puzzle.title)
    return card(title, " · ".join(filter(None, [settings, detail])), *parts)


def _labels(experiment: Experiment | None, names: Mapping[str, Any]) -> dict[str, str]:
    if experiment is None:
        return {name: name for name in names}
    return {name: label for name, label in worded.mean_labels(experiment).items() if name in names}


def _plotted(experiment: Experiment | None, names: Mapping[str, Any]) -> str:
    """The measure whose histogram says most: that which is asked about, or the puzzle's usual one.

    That of a yes or no would only repeat the table.
    """
    if experiment is None:
        return ""
    asked = experiment.rules.asked
    first = [*(asked.ranged(name)[0] or name for name in asked.leading), experiment.puzzle.histogram]
    measures = [*map(experiment.measure, first), *experiment.measures]
    return next((m.name for m in measures if m.name in names and not isinstance(m, YesNo)), "")


def _histogram(
    experiment: Experiment | None, name: str, run: Run | None, answers: Mapping[str, Exact]
) -> Html:
    if experiment is None or not name or (run is not None and not run.kept):
        return _NOTHING
    picture = plots.tally("histogram", experiment, name, run, answers)
    if not picture.html:
        return picture.html
    bars = tables.histogram_table(experiment, run, name, answers)
    columns = dict(zip(bars.columns, zip(*bars.rows, strict=True), strict=True))
    rows = [
        (label, _or_blank("{:,}".format, trials), *(_or_blank(wording.percent, each) for each in shares))
        for label, trials, *shares in zip(
            *(
                columns.get(each, [None] * len(bars.rows))
                for each in ("Bar", "Trials", "Share", "Exact share")
            ),
            strict=True,
        )
    ]
    return _beside(
        picture, "The numbers", table(Table(bars.title, ("Bar", "Trials", "Share", "Exact"), rows))
    )


def _beside(picture: plots.Drawn, summary: str, *numbers: Html) -> Html:
    """The numbers behind a picture are folded away under it, or else take its place."""
    return Html(
        picture.html + folded(summary, *numbers) if picture.shown else "".join([*numbers, picture.html])
    )


def _or_blank(text: Any, value: Any) -> str:
    return "" if value is None else text(value)


def _remarks(
    experiment: Experiment | None, answers: Mapping[str, Exact], unsolved: Mapping[str, str]
) -> Html:
    said = {name: each.note for name, each in answers.items()} | dict(unsolved)
    reasons = {experiment.label(name) if experiment else name: words for name, words in said.items()}
    return lines(worded.by_reason(reasons, len(set(reasons.values())) > 1), "soft")


# Runs


@html_of.register
def _run(run: Run) -> str:
    experiment, _ = source_of(run)
    return _tallied(experiment, run, _plotted(experiment, run), whole=True)


@html_of.register
def _estimate(estimate: Estimate) -> str:
    experiment, name = source_of(estimate)
    name, bars = name or "Mean", estimate.histogram
    run = Run(0, bars.trials + estimate.rejected, bars.trials - estimate.finished, (), {name: estimate})
    is_plotted = experiment and not isinstance(experiment.measure(name), YesNo)
    run = replace(run, rejected=estimate.rejected, notes=experiment.notes if experiment else ())
    return _tallied(experiment, run, name if is_plotted else "", whole=False)


def _tallied(experiment: Experiment | None, run: Run, plotted: str, whole: bool) -> str:
    """A run that is not `whole` stands in for one of its estimates."""
    answers, unsolved, wrong, trouble = dict[str, Exact](), dict[str, str](), list[str](), ""
    if experiment:
        try:
            answers = {name: each for name, each in experiment.solved().items() if name in run}
            unsolved = {name: why for name, why in experiment.unsolved().items() if name in run}
            found = Referee(experiment.rules).disagreements(run, answers)
            wrong = [warning(experiment.label(name), how) for name, how in found.items()]
        except ChancelabError as error:
            trouble = f"There is no exact answer. {error}"
    detail, pictures = wording.plural(run.trials, "trial"), [_histogram(experiment, plotted, run, answers)]
    if experiment and run.kept:
        followed = experiment.headline.name if whole else next(iter(run))
        if len(run[followed].history) and is_averaged(experiment.measure(followed)):
            pictures.append(plots.tally("convergence", experiment, followed, run, answers).html)
        if run.two_way:
            pictures.append(plots.tally("table", experiment, run.two_way.names[0], run, answers).html)
    if whole:
        detail += f", seed {run.seed}"
    else:
        detail += f", {run.rejected:,} set aside" * bool(run.rejected)
        detail += f", {run.unfinished:,} unfinished" * bool(run.unfinished)
    return _card(
        experiment,
        "Run" if whole else "Estimate",
        detail,
        table(worded.worded_results(_labels(experiment, run), run, answers)),
        lines(wrong, "alarm"),
        lines(worded.left_out(run, experiment.puzzle.draw_cap if experiment else None) if whole else ()),
        _remarks(experiment, answers, unsolved),
        lines([*run.notes, trouble], "note"),
        *pictures,
    )


@html_of.register
def _bars(histogram: Histogram) -> str:
    rows = [(bar.label, f"{bar.trials:,}", wording.percent(bar.share)) for bar in histogram]
    shown = table(Table("", ("Bar", "Trials", "Share"), rows))
    return card("Histogram", wording.plural(histogram.trials, "trial"), shown)


# Exact answers


@html_of.register
def _answers(answers: ExactAnswers) -> str:
    experiment, _ = source_of(answers)
    known = {name: each for name, each in answers.items() if isinstance(each, Exact)}
    return _card(
        experiment,
        "Exact answers",
        "exact",
        table(worded.worded_results(_labels(experiment, known), None, known)),
        _remarks(
            experiment, known, {name: why for name, why in answers.unsolved.items() if name not in known}
        ),
        lines(answers.notes, "note"),
        _histogram(experiment, _plotted(experiment, known), None, known),
    )


@html_of.register
def _exact(exact: Exact) -> str:
    experiment, name = source_of(exact)
    known = {name or ("Mean" if exact.complement is None else "Chance"): exact}
    return _card(
        experiment,
        "Exact answer",
        "exact",
        table(worded.worded_results(_labels(experiment, known), None, known)),
        line(exact.note, "soft"),
        _histogram(experiment, name if exact.complement is None else "", None, known),
    )


@html_of.register
def _counted(counted: Counted) -> str:
    experiment, _ = source_of(counted)
    remarks = Html(line(counted.summary, "soft") + lines(counted.notes, "note"))
    return _enclosed(experiment, counted, _plotted(experiment, counted), remarks)


@html_of.register
def _enclosure(found: Enclosure) -> str:
    experiment, name = source_of(found)
    remarks = lines([found.why, found.endless_text, found.rounded_text], "soft")
    return _enclosed(experiment, {name or "Mean": found}, "" if found.is_chance else name, remarks)


def _enclosed(experiment: Experiment | None, found: Mapping[str, Enclosure], name: str, remarks: Html) -> str:
    """Bars that are only known between bounds are not drawn, as they would pass for exact."""
    answers = {
        key: exact for key, each in found.items() if (exact := each.answer(each.is_chance, each.listed))
    }
    bars = _histogram(experiment, name, None, answers)
    if experiment and name and not bars and (open_ended := found[name]).distribution:
        chances = open_ended.slot_chances().items()
        rows = [(open_ended.axis.label(slot), open_ended.share_text(chance)) for slot, chance in chances]
        bars = table(Table(experiment.statement.charts[name], ("Bar", "Probability"), rows))
    means = table(worded.worded_count(_labels(experiment, found), found))
    return _card(experiment, "Count", "counted from the rules", means, remarks, bars)


# Sweeps, strategies and replays


@html_of.register
def _sweep(result: SweepResult) -> str:
    sweep = result.sweep
    words = f"{', '.join(sweep.labels[name] for name in sweep.measures)}, by {sweep.ranges[0].title}"
    picture = plots.drawn("sweep", words, result)
    numbers = [table(worded.worded_curves(result, name)) for name in sweep.measures]
    detail = [
        ", ".join(sweep.fixed),
        f"{wording.plural(sweep.trials, 'trial')} at each point, seed {sweep.seed}"
        if sweep.trials
        else "exact",
        "" if result.done else f"only {result.progress:.0%} filled in",
    ]
    return card(
        sweep.title,
        " · ".join(filter(None, detail)),
        lines(worded.sweep_warnings(result), "alarm"),
        _beside(picture, "The numbers", *numbers),
        lines(worded.sweep_remarks(result, "to_pandas() gives the reason for every gap."), "soft"),
        lines(result.notes, "note"),
    )


@html_of.register
def _strategy(strategy: Strategy) -> str:
    found, picture = overview(strategy), plots.Drawn()
    if found.cut:
        picture = plots.drawn("strategy", "The best choice in each situation", found)
    advice = worded.worded_strategy(strategy, markup.MOST_ROWS)
    more = f"These are {len(advice.rows):,} of {strategy.situations:,} situations. to_pandas() has them all."
    numbers = Html(table(advice) + line(more * (len(advice.rows) < strategy.situations), "soft"))
    where = " · ".join(filter(None, [found.cut.where, found.cut.fixed_text])) if found.cut else ""
    return _card(
        source_of(strategy)[0],
        "Strategy",
        "the best strategy",
        lines(strategy.words, "strong"),
        line(strategy.summary),
        line(strategy.note, "note"),
        line(where * picture.shown, "soft"),
        _beside(picture, "Each situation", numbers),
        played=True,
    )


@html_of.register
def _replay(replay: Replay) -> str:
    experiment, _ = source_of(replay)
    player = plots.Drawn()
    if experiment:
        player = plots.drawn(
            "replay", f"A player for {which_trial(replay)}", plots.Sketch.of(experiment), replay
        )
    with blaming(experiment.puzzle.file if experiment else "", replay.trial):
        rows = [
            (at, replay.caption(at), wording.percent(replay.outlook[at]) if replay.outlook[at:] else "")
            for at in range(len(replay.steps) + 1)
        ]
    steps = table(Table("", ("Step", "What happened", "Chance from here"), rows))
    verdict, count = line(replay.verdict, "strong"), wording.plural(len(replay.steps), "step")
    told = _beside(player, f"{count}, and the result", steps, verdict)
    notes = lines(replay.notes, "note")
    return _card(experiment, "Replay", which_trial(replay), told, notes, played=bool(replay.match))


# Declarations and tables


@html_of.register
def _experiment(experiment: Experiment) -> str:
    return _described(experiment, "Value")


@html_of.register
def _puzzle(puzzle: Puzzle) -> str:
    try:
        return _described(Experiment(puzzle, {}), "Default")
    except ChancelabError as error:
        return card(puzzle.title, "", line(f"It cannot be played with its defaults. {error}", "note"))


def _described(experiment: Experiment, heading: str) -> str:
    puzzle, statement = experiment.puzzle, experiment.statement
    usual, rest = list[tuple[str, ...]](), list[tuple[str, ...]]()
    for p in puzzle.parameters:
        row = p.name, p.text(experiment.params[p.name]), _meaning(p.name, p.title, p.help), p.allowed
        (usual if shown_settings([p], experiment.params) else rest).append(row)
    columns = ("Parameter", heading, "Meaning", "Allowed")
    measures = [
        (
            m.name,
            kind_in_words(m).replace(" ", "\N{NO-BREAK SPACE}"),
            _meaning(m.name, statement.labels[m.name], m.help),
        )
        for m in experiment.measures
    ]
    return card(
        statement.titled(puzzle.title),
        "",
        line(statement.story),
        line(statement.question, "strong"),
        table(Table("", columns, usual)),
        folded(wording.plural(len(rest), "more parameter"), table(Table("", columns, rest))),
        table(Table("", ("Measure", "Kind", "Meaning"), measures), ["Kind"]),
        lines([puzzle.note, puzzle.credit], "soft"),
    )


def _meaning(name: str, label: str, help: str) -> str:
    """Without a label that only repeats the name."""
    return ". ".join(filter(None, [label * (label.lower() != name.replace("_", " ").lower()), help]))


@html_of.register
def _table(shown: Table) -> str:
    words = [name for name in shown.columns if all(isinstance(c, str | None) for c in shown.column(name))]
    rows = [[wording.number(c, 6) if isinstance(c, float) else c for c in row] for row in shown.rows]
    return card(shown.title, "", table(Table("", shown.columns, rows), words))
