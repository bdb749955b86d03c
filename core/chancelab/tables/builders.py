"""The tables behind the plots. `exact` is `Experiment.exact()` or part of it, and may be left out.

It is passed in because solving can be slow, and a window does that elsewhere. For the same reason, a
`statement` or an `axis` that is given takes the place of the experiment's own, and no rules are run for it.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from chancelab.experiments import Experiment
from chancelab.model.axis import Axis
from chancelab.model.exact import Exact
from chancelab.model.measures import is_averaged
from chancelab.model.results import Run
from chancelab.model.statement import Statement
from chancelab.sweep import SweepResult
from chancelab.tables.table import Table

Answers = Mapping[str, Exact]
UNFINISHED, SET_ASIDE = "Unfinished", "Set aside"
INFINITIES = {math.inf: "infinity", -math.inf: "minus infinity"}
_NEGLIGIBLE = 1e-15
"""An exact share off the axis that is no more than rounding gets no row."""


def histogram_table(
    experiment: Experiment,
    run: Run | None,
    measure: str = "",
    exact: Answers | None = None,
    *,
    shares: Sequence[float] | None = None,
    axis: Axis | None = None,
    statement: Statement | None = None,
) -> Table:
    """A row for each bar, and for values off the axis, unfinished trials and those set aside.

    The last have no share. `shares` gives the exact share of each slot ready-made, in place of `exact`.
    """
    name = experiment.measure(measure or experiment.puzzle.histogram).name
    axis = (axis or experiment.axes[name]) if run is None else run[name].histogram.axis
    counts = () if run is None or not run.kept else run[name].histogram.counts
    trials = 0 if run is None else run.kept
    truth = axis.exact_shares(exact[name]) if shares is None and exact and name in exact else shares
    rows: list[Sequence[Any]] = []
    for slot in range(axis.bars + 2):
        share = None if truth is None else truth[slot]
        if 1 <= slot <= axis.bars or (counts and counts[slot]) or (share or 0) > _NEGLIGIBLE:
            ends = [_tidy(end) for end in axis.extent(slot)]
            seen = (counts[slot], counts[slot] / trials) if counts else (None, None)
            rows.append((axis.label(slot), *ends, *seen, share))
    if run is not None and run.unfinished:
        rows.append((UNFINISHED, None, None, run.unfinished, run.unfinished / trials, None))
    if run is not None and run.rejected:
        rows.append((SET_ASIDE, None, None, run.rejected, None, None))
    columns = ("Bar", "From", "To", "Trials", "Share", "Exact share")
    statement = statement or experiment.statement
    return Table(statement.titled(statement.charts[name]), columns, rows).trimmed()


def _tidy(edge: float) -> int | float:
    """An edge without the noise of adding widths: 0.3, not 0.30000000000000004."""
    return int(edge) if float(edge).is_integer() else float(f"{round(edge, 18):.14g}")


def results_table(
    experiment: Experiment,
    run: Run | None,
    exact: Answers | None = None,
    *,
    statement: Statement | None = None,
) -> Table:
    """A row for each measure that has a mean."""
    rows, statement = [], statement or experiment.statement
    for measure in filter(is_averaged, experiment.measures):
        seen: Sequence[Any] = (None,) * 7
        if run is not None and run.trials and measure.name in run.measures:
            estimate = run[measure.name]
            trials = run.trials, run.unfinished or None, run.rejected or None
            seen = (estimate.mean, *estimate.interval, estimate.stderr, *trials)
        note = exact[measure.name].note if exact and measure.name in exact else None
        rows.append(
            (
                statement.labels[measure.name],
                experiment.inquiry.given,
                *seen,
                _mean(exact, measure.name),
                note,
            )
        )
    columns = ("Measure", "Given", "Estimate", "95% low", "95% high", "Standard error", "Trials")
    return Table(
        statement.titled(experiment.puzzle.title), (*columns, UNFINISHED, SET_ASIDE, "Exact", "Note"), rows
    ).trimmed()


def convergence_table(
    experiment: Experiment,
    run: Run,
    measure: str = "",
    exact: Answers | None = None,
    *,
    statement: Statement | None = None,
) -> Table:
    """The estimate as the trials grew. The run must have been made with `history=True`."""
    name = (experiment.measure(measure) if measure else experiment.headline).name
    points = zip(*run[name].convergence, strict=True)
    rows = [(int(trials), *estimate, _mean(exact, name)) for trials, *estimate in points]
    statement = statement or experiment.statement
    title = statement.titled(statement.labels[name])
    return Table(title, ("Trials", "Estimate", "95% low", "95% high", "Exact"), rows).trimmed()


def sweep_table(result: SweepResult, measures: Sequence[str] = ()) -> Table:
    """A row for each point, as far as it is filled. By default it has the sweep's own measures."""
    sweep = result.sweep
    names = measures or sweep.measures
    columns = [name for each in sweep.ranges for name in each.names]
    for name in names:
        columns += [f"{sweep.labels[name]}: {part}" for part in ("exact", "estimate", "95% low", "95% high")]
    rows = []
    for at, point in result.points.items():
        values: list[Any] = []
        for exact, *estimate in (result.series[name] for name in names):
            values += [in_words(exact[at]), *(array[at] for array in estimate)]
        trials = point.trials, point.unfinished or None, point.rejected or None
        run = (*trials, sweep.seed_at(at)) if point.trials else (None,) * 4
        said = (point.exact[name].note for name in names if name in point.exact)
        note = " ".join(filter(None, dict.fromkeys([*map(point.reason, names), *said])))
        rows.append((*sweep.settings(at).values(), *values, *run, note or None))
    return Table(sweep.title, [*columns, "Trials", UNFINISHED, SET_ASIDE, "Seed", "Note"], rows).trimmed()


def _mean(exact: Answers | None, name: str) -> float | str | None:
    return in_words(exact[name].mean) if exact and name in exact else None


def in_words(mean: float) -> float | str:
    """An infinite mean is an answer, and must not leave its cell empty."""
    return INFINITIES.get(mean, mean)
