"""Results as pandas frames. No number is rounded, and one that is not known is NaN."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import singledispatch
from numbers import Real
from typing import Any

from chancelab.errors import ChancelabError, InputError
from chancelab.experiments import Experiment
from chancelab.experiments.results import ExactAnswers, source_of
from chancelab.model.ending import Ending
from chancelab.model.exact import Exact, as_float
from chancelab.model.measures import Category, Count, Measure, YesNo
from chancelab.model.plain_data import is_named_tuple, plain
from chancelab.model.replay import Replay
from chancelab.model.results import Estimate, Histogram, Run
from chancelab.model.steps import Drawn
from chancelab.model.strategy import Strategy
from chancelab.runners.count.results import Counted, Enclosure
from chancelab.runners.failures import blaming
from chancelab.sweep import SweepResult
from chancelab.tables import Table
from chancelab.tables.builders import INFINITIES
from chancelab.tables.trials import parse_rows

try:
    import pandas as pd
except ImportError as error:
    raise ImportError(
        f"to_pandas needs pandas, which cannot be imported ({error}). In a notebook, run: %pip install pandas"
    ) from error

_WHOLE, _EXACT_IN_FLOAT = 2**63, 2**53


@singledispatch
def frame_of(value: object) -> Any:
    raise TypeError(f"A {type(value).__name__} cannot be made into a frame.")


def _column(values: Sequence[Any]) -> Any:
    """In the dtype that suits them, and as Python's own objects if any other would lose digits."""
    known = [each for each in values if each is not None]
    kinds, has_gaps = set(map(type, known)), len(known) < len(values)
    largest = max((abs(each) for each in known if type(each) is int), default=0)
    if kinds == {bool}:
        return pd.Series(values, dtype="boolean" if has_gaps else bool)
    if kinds == {int} and largest < _WHOLE:
        return pd.Series(pd.array(values, dtype="Int64") if has_gaps else values)
    if all(issubclass(kind, float) or kind is int for kind in kinds) and largest <= _EXACT_IN_FLOAT:
        return pd.Series(values, dtype=float)
    return pd.Series(values, dtype=None if kinds == {str} else object)


def _frame(rows: Iterable[Mapping[str, Any]], index: Sequence[str] = (), columns: Sequence[str] = ()) -> Any:
    """`columns` are there even if no row has them."""
    rows = list(rows)
    names = dict.fromkeys([*index, *columns, *(name for row in rows for name in row)])
    made = {name: [row.get(name) for row in rows] for name in names}
    frame = pd.DataFrame({name: _column(each) for name, each in made.items()})
    return frame.set_index(list(index)) if index else frame


def _number(value: Any) -> Any:
    """A fraction as a whole number or a float, so that it can be sorted, plotted and added."""
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else float(value)
    return value


def _measure_of(result: Any) -> Measure | None:
    experiment, name = source_of(result)
    return experiment.measure(name) if experiment else None


# Runs


@frame_of.register
def _run(run: Run, *, per_trial: bool = False) -> Any:
    if per_trial:
        experiment, _ = source_of(run)
        if experiment is None:
            raise InputError("This run was pickled or copied, and so cannot play its trials again.")
        return _trials(experiment, run.seed, run.trials and parse_rows(run.trials))
    return _frame(
        (
            {"measure": name, "mean": each.mean, "stderr": each.stderr}
            | dict(zip(("low", "high"), each.interval, strict=True))
            | {"sd": each.sd, "finished": each.finished}
            for name, each in run.items()
        ),
        ["measure"],
    )


def _trials(experiment: Experiment, seed: int, trials: int) -> Any:
    measures = experiment.measures
    columns, endings = {m.name: list[Any]() for m in measures}, []
    for number in range(1, trials + 1):
        played = experiment.rules.trial(seed, number)
        endings.append(played.ending.value)
        for name, column in columns.items():
            column.append(played.measures.get(name))
    kinds = [each.value for each in (Ending.FINISHED, Ending.UNFINISHED, Ending.SET_ASIDE)]
    frame = pd.DataFrame({m.name: _measured(m, columns[m.name]) for m in measures})
    frame["trial ending"] = pd.Categorical(endings, kinds)
    return frame.set_axis(pd.RangeIndex(1, trials + 1, name="trial"))


def _measured(measure: Measure, values: Sequence[Any]) -> Any:
    if isinstance(measure, Category):
        names = list(map(plain, measure.names))
        words = [None if each is None else names[each] for each in values]
        return pd.Categorical(words, list(dict.fromkeys(names)))
    kind = bool if isinstance(measure, YesNo) else int if isinstance(measure, Count) else _amount
    return _column([None if each is None else kind(each) for each in values])


def _amount(value: Any) -> Any:
    return value if isinstance(value, int) and abs(value) > _EXACT_IN_FLOAT else float(value)


@frame_of.register
def _estimate(estimate: Estimate) -> Any:
    return _bars(estimate.histogram)


@frame_of.register
def _bars(histogram: Histogram) -> Any:
    rows = (bar._asdict() | {"low": float(bar.low), "high": float(bar.high)} for bar in histogram)
    return _frame(rows, ["label"])


# Exact answers


@frame_of.register
def _answers(answers: ExactAnswers) -> Any:
    known = [
        {"measure": name, "mean": each.mean, "fraction": each.fraction}
        | {"complement": each.complement, "note": each.note}
        for name, each in answers.items()
    ]
    rest = [{"measure": name, "note": why} for name, why in answers.unsolved.items() if name not in answers]
    return _frame([*known, *rest], ["measure"], ["mean", "fraction", "complement", "note"])


@frame_of.register
def _exact(exact: Exact) -> Any:
    chances = exact.distribution
    if chances is None and (listed := exact.listed):
        chances = dict(listed.pairs)
    if chances is None:
        rest = "It is continuous, so use cdf and quantile." if exact.cdf else "Only its mean is."
        raise ChancelabError(f"No list of this measure's values and their chances is known. {rest}")
    rows = (
        {"value": _number(plain(value)), "chance": as_float(chance)}
        | {"fraction": Fraction(chance) if isinstance(chance, int | Fraction) else None}
        for value, chance in sorted(chances.items())
    )
    return _with_names(_frame(rows, ["value"], ["chance", "fraction"]), _measure_of(exact))


def _with_names(frame: Any, measure: Measure | None) -> Any:
    if isinstance(measure, Category):
        frame.insert(0, "name", [plain(measure.names[int(at)]) for at in frame.index])
    return frame


@frame_of.register
def _counted(counted: Counted) -> Any:
    rows = []
    for name, found in counted.items():
        exact = found.answer(found.is_chance, None)
        known = {"mean": exact.mean, "fraction": exact.fraction} if exact else {}
        ends = _outwards(*found.bounds) if found.bounds else {}
        rows.append({"measure": name, **known, **ends, "unresolved": as_float(found.unresolved)})
    return _frame(rows, ["measure"], ["mean", "fraction", "low", "high"])


@frame_of.register
def _enclosure(found: Enclosure) -> Any:
    if found.distribution is None:
        raise ChancelabError("Only the last snapshot of a count has the distribution.")
    rows = []
    for value, chance in sorted(found.distribution.items()):
        low, high = found.around(chance)
        row = {"value": _number(value), "chance": as_float(chance), "fraction": low if low == high else None}
        rows.append(row | _outwards(low, high))
    return _with_names(_frame(rows, ["value"], ["chance", "fraction", "low", "high"]), _measure_of(found))


def _outwards(low: Fraction, high: Fraction) -> dict[str, float]:
    """Floats that still enclose the truth."""
    below, above = float(low), float(high)
    return {
        "low": below if below <= low else math.nextafter(below, -math.inf),
        "high": above if above >= high else math.nextafter(above, math.inf),
    }


# Sweeps, strategies, replays and tables


@frame_of.register
def _sweep(result: SweepResult) -> Any:
    sweep, rows = result.sweep, []
    names = list(dict.fromkeys([*sweep.measures, *sweep.labels]))
    for at, point in result.points.items():
        row: dict[str, Any] = {}
        for name in names:
            parts = zip(("exact", "estimate", "low", "high"), result.series[name], strict=True)
            row |= {
                f"{name} {part}": float(each[at]) for part, each in parts if sweep.trials or part == "exact"
            }
        if sweep.trials:
            row |= {"trials": point.trials, "unfinished": point.unfinished, "rejected": point.rejected}
            row["seed"] = sweep.seed_at(at)
        said = (each.note for each in point.exact.values())
        rows.append(row | {"note": " ".join(filter(None, dict.fromkeys([*map(point.reason, names), *said])))})
    settings = _frame({name: _number(v) for name, v in sweep.settings(at).items()} for at in result.points)
    return _frame(rows).set_axis(settings.set_index(list(settings)).index)


@frame_of.register
def _strategy(strategy: Strategy) -> Any:
    frames = []
    for sheet in strategy.sheets:
        order = sheet.order
        columns = {"line": [sheet.line] * len(sheet), "player": [sheet.player] * len(sheet)}
        for seen in sheet.columns:
            values = [each if isinstance(each, Real | None) else plain(each) for each in seen.values]
            name = _unused(seen.name, [*columns, "choice"])
            columns[name] = _column([_number(values[code]) for code in seen.codes[order].tolist()])
        columns["choice"] = _column([sheet.options[at] for at in sheet.choices[order].tolist()])
        worths = {f"worth of {text}": sheet.worths[order, at] for at, text in enumerate(sheet.texts)}
        frames.append(pd.DataFrame(columns | worths))
    return pd.concat(frames, ignore_index=True) if frames else _frame([], (), ["line", "player", "choice"])


def _unused(name: str, taken: Sequence[str]) -> str:
    return _unused(f"{name} seen", taken) if name in taken else name


@frame_of.register
def _replay(replay: Replay) -> Any:
    experiment, rows = source_of(replay)[0], []
    for at, step in enumerate(replay.steps, 1):
        with blaming(experiment.puzzle.file if experiment else "", replay.trial):
            row: dict[str, Any] = {"step": at, "kind": type(step).__name__, "caption": replay.caption(at)}
        if isinstance(step, Drawn):
            row |= {"kind": step.kind, "result": step.result}
        elif is_named_tuple(step) and step._fields != ("text",):
            row |= {f"{name} field" if name in row else name: plain(v) for name, v in step._asdict().items()}
        rows.append(row | ({"outlook": replay.outlook[at]} if replay.outlook[at:] else {}))
    return _frame(rows, ["step"], ["kind", "caption"])


@frame_of.register
def _table(table: Table) -> Any:
    numbers = {words: number for number, words in INFINITIES.items()}
    columns = []
    for at in range(len(table.columns)):
        cells = [row[at] for row in table.rows]
        read = [numbers.get(each, each) for each in cells]
        columns.append(_column(cells if any(isinstance(each, str) for each in read) else read))
    return pd.DataFrame(dict(enumerate(columns))).set_axis(list(table.columns), axis="columns")
