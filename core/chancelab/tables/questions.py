"""The tables of spread, of two measures together, and of a class's results."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from chancelab import wording
from chancelab.experiments import Experiment
from chancelab.model.law import PERCENTILES, Law
from chancelab.model.measures import Amount
from chancelab.model.results import Run
from chancelab.model.statement import Statement
from chancelab.model.two_way import TwoWay
from chancelab.observed.results import Comparison
from chancelab.tables.builders import in_words
from chancelab.tables.table import Table


def laws_of(experiment: Experiment) -> dict[str, Law]:
    """For each number that has an exact answer."""
    solved = experiment.solved()
    numbers = (m.name for m in experiment.measures if isinstance(m, Amount) and m.name in solved)
    return {name: Law.of(solved[name], experiment.axes[name]) for name in numbers}


def spread_table(
    experiment: Experiment,
    run: Run | None,
    laws: Mapping[str, Law] | None = None,
    *,
    statement: Statement | None = None,
) -> Table:
    """The SD and percentiles of each number, simulated and exact. A resolution of 0 leaves its cell empty."""
    statement, laws = statement or experiment.statement, laws_of(experiment) if laws is None else laws
    rows: list[Sequence[Any]] = []
    for name in (each.name for each in experiment.measures if isinstance(each, Amount)):
        if run and name in run.measures and (seen := run[name]).finished:
            shares = [each / 100 for each in PERCENTILES]
            blur = max(map(seen.resolution, shares))
            rows.append(
                (statement.labels[name], "simulated", seen.sd, *map(seen.quantile, shares), blur or None)
            )
        if (law := laws.get(name)) and (law.sd is not None or law.percentiles):
            sd = in_words(math.nan if law.sd is None else law.sd)
            rows.append((statement.labels[name], "exact", sd, *map(law.percentiles.get, PERCENTILES), None))
    heads = ["Median" if each == 50 else f"{each}%" for each in PERCENTILES]
    title = statement.titled(wording.subtitled(experiment.puzzle.title, "spread"))
    return Table(title, ("Measure", "From", "SD", *heads, "Resolution"), rows).trimmed()


def out_of(cells: Any, whole: int = 1000) -> Any:
    """Whole numbers in proportion to `cells` that add up to `whole`. The largest remainders round up."""
    shares = np.asarray(cells, dtype=float)
    if shares.ndim > 1:  # The rows first, so that their totals are as near as can be too.
        return np.array([out_of(*row) for row in zip(shares, out_of(shares.sum(axis=1), whole), strict=True)])
    scaled = np.round(shares * whole / (shares.sum() or 1), 9)
    counts = np.floor(scaled).astype(np.int64)
    short = whole - int(counts.sum()) if shares.any() else 0
    counts.flat[np.argsort(counts - scaled, axis=None, kind="stable")[:short]] += 1
    return counts


def two_way_table(two_way: TwoWay, statement: Statement, cells: Any = None) -> Table:
    """With totals, and without empty rows and columns. `cells` take the place of its own."""
    down, across = two_way.axes
    shown, used = two_way.cells if cells is None else cells, np.asarray(two_way.cells, dtype=float) > 0
    rows, columns = (np.flatnonzero(used.any(axis=axis)).tolist() for axis in (1, 0))
    body = [[down.label(row), *shown[row, columns], shown[row].sum()] for row in rows]
    foot = ["Total", *(shown[:, column].sum() for column in columns), shown.sum()]
    first, second = (statement.labels[name] for name in two_way.names)
    heads = [first, *(f"{second}: {across.label(column)}" for column in columns), "Total"]
    return Table(statement.titled(f"“{first}” against “{second}”"), heads, [*body, foot])


def with_class_bars(table: Table, counts: Mapping[str, int]) -> Table:
    """A histogram's table with the class's count for each bar, by its label. Those it lacks are added."""
    total, blank = sum(counts.values()), [None] * (len(table.columns) - 1)
    rows = [*table.rows, *((label, *blank) for label in counts if label not in table.column("Bar"))]
    ours = (counts.get(str(row[0]), 0) for row in rows)
    body = [(*row, count, count / total) for row, count in zip(rows, ours, strict=True)]
    return Table(table.title, (*table.columns, "Our class", "Class share"), body)


def with_class_result(table: Table, label: str, found: Comparison) -> Table:
    """A table of results with the class's beside the measure of that label."""
    ours = found.value, found.results, found.luck and found.luck.chance, found.verdict
    rows = [(*row, *(ours if row[0] == label else [None] * len(ours))) for row in table.rows]
    columns = (*table.columns, "Our class", "Class size", "Chance of as much", "In words")
    return Table(table.title, columns, rows).trimmed()
