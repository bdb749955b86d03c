"""The part of a strategy that is on show: small enough to draw, and to send to the window."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab.model.decisions import Goal
from chancelab.model.fingerprint import fold
from chancelab.model.sheet import Column, Sheet, titles_of
from chancelab.model.strategy import Strategy

MAX_ROWS = 40_000
"""In one cut through a sheet."""

_FEW = 16
"""A strategy with no more situations is one table."""

_MOST_SHEETS = 200
_MOST_VALUES = 400


class Line(NamedTuple):
    """One situation. `best` has the choice first."""

    where: str
    seen: tuple[tuple[str, str], ...]
    options: tuple[str, ...]
    worths: tuple[float | None, ...]
    best: tuple[int, ...]


class Dimension(NamedTuple):
    """One thing that is seen, with its values in words, and as numbers if they are."""

    name: str
    texts: tuple[str, ...]
    numbers: tuple[float, ...]


class Cut(NamedTuple):
    """The rows of a sheet in which all but one or two `free` dimensions are `fixed` at a value.

    `codes` has the place of each row's value in each free dimension. The rest is as in `Sheet`.
    """

    where: str
    options: tuple[str, ...]
    dimensions: tuple[Dimension, ...]
    free: tuple[int, ...]
    fixed: Mapping[int, int]
    codes: NDArray[np.intp]
    choices: NDArray[np.int16]
    worths: NDArray[np.float64]
    is_best: NDArray[np.bool_]

    @property
    def fixed_text(self) -> str:
        return ", ".join(
            f"{self.dimensions[at].name} {self.dimensions[at].texts[v]}" for at, v in self.fixed.items()
        )

    def line(self, row: int) -> Line:
        codes, choice = (
            {**self.fixed, **dict(zip(self.free, self.codes[row].tolist(), strict=True))},
            int(self.choices[row]),
        )
        seen = tuple((each.name, each.texts[codes[at]]) for at, each in enumerate(self.dimensions))
        worths = tuple(None if np.isnan(each) else each for each in self.worths[row].tolist())
        others = (at for at in np.flatnonzero(self.is_best[row]).tolist() if at != choice)
        return Line(self.where, seen, self.options, worths, (choice, *others))


class Overview(NamedTuple):
    """It has either all the `lines` of a small strategy, or a `cut` through the sheet at `place`."""

    goal: Goal
    label: str
    is_chance: bool
    words: tuple[str, ...]
    summary: str
    note: str
    situations: int
    sheets: tuple[str, ...]
    place: int = 0
    lines: tuple[Line, ...] = ()
    cut: Cut | None = None


def lines_of(sheet: Sheet, where: str) -> list[Line]:
    def seen(row: int) -> tuple[tuple[str, str], ...]:
        return tuple((each.name, each.text(each.codes[row])) for each in sheet.columns)

    return [
        Line(where, seen(r), sheet.texts, sheet.worths_at(r), sheet.best_at(r)) for r in sheet.order.tolist()
    ]


def overview(strategy: Strategy, settings: Sequence[str] = ()) -> Overview:
    """`settings` are such as "decision=2", "across=total", "up=mine" and "at theirs=30".

    Those that do not fit are passed over, as they may be left from other parameters.
    """
    wanted = {key: value for key, _, value in (each.rpartition("=") for each in settings)}
    titles, sheets = titles_of(strategy.sheets), strategy.sheets
    names = tuple(
        ": ".join(filter(None, [title, " or ".join(sheet.texts[:6]) + " …" * bool(sheet.texts[6:])]))
        for title, sheet in zip(titles, sheets[:_MOST_SHEETS], strict=False)
    )
    told = strategy.words, strategy.summary, strategy.note, strategy.situations, names
    found = Overview(strategy.goal, strategy.label, strategy.is_chance, *told)
    if strategy.situations <= _FEW:
        return found._replace(
            lines=tuple(line for pair in zip(sheets, titles, strict=True) for line in lines_of(*pair))
        )
    usual = max(range(len(names)), key=lambda at: (len(sheets[at].options) > 1, len(sheets[at])))
    place = next((at for at in range(len(names)) if wanted.get("decision") == str(at + 1)), usual)
    return found._replace(place=place, cut=_cut(sheets[place], titles[place], wanted))


def _cut(sheet: Sheet, where: str, wanted: Mapping[str, str]) -> Cut:
    columns = sheet.columns
    dimensions = tuple(
        Dimension(
            c.name,
            tuple(map(c.text, range(len(c.values)))),
            tuple(map(float, c.values if c.is_numeric else ())),
        )
        for c in columns
    )
    named = [at for key in ("across", "up") for at, c in enumerate(columns) if c.name == wanted.get(key)]
    free = list(dict.fromkeys([*named, *_most_telling(sheet)]))[:2]
    if not named and free[1:] and len(columns[free[0]].values) < len(columns[free[1]].values):
        free.reverse()
    if free[1:] and len(columns[free[1]].values) > _MOST_VALUES:
        del free[1]
    rows, fixed = np.arange(len(sheet)), {}
    for at, column in enumerate(columns):
        if at not in free:
            codes, texts = column.codes[rows], dimensions[at].texts
            fixed[at] = int(np.bincount(codes).argsort(kind="stable")[-1])
            if (text := wanted.get(f"at {column.name}")) in texts:
                fixed[at] = texts.index(text)
            rows = rows[codes == fixed[at]]
    codes = np.array([columns[at].codes[rows] for at in free], np.intp).reshape(len(free), len(rows))
    order = (np.lexsort(codes[::-1]) if free else np.arange(len(rows)))[:MAX_ROWS]
    verdicts = sheet.choices[rows[order]], sheet.worths[rows[order]], sheet.is_best[rows[order]]
    return Cut(where, sheet.texts, dimensions, tuple(free), fixed, codes.T[order], *verdicts)


@lru_cache(maxsize=2)
def _most_telling(sheet: Sheet) -> list[int]:
    """The columns that vary, by their influence. The first brings along the rest of its row of things."""
    columns = sheet.columns
    varied = sorted(
        (at for at, c in enumerate(columns) if c.values[1:]), key=lambda at: -_influence(sheet, columns[at])
    )
    parts = [each.name.partition(" (")[0] for each in columns]
    return sorted(
        varied, key=lambda at: (at != varied[0], at if parts[at] == parts[varied[0]] else len(parts))
    )


def _influence(sheet: Sheet, column: Column) -> int:
    """In how many rows a change of this value alone can change the choice."""
    rest = np.zeros(len(sheet), np.uint64)
    for other in sheet.columns:
        rest = rest if other is column else fold(rest, other.codes.astype(np.uint64))
    groups = np.unique(rest, return_inverse=True)[1]
    some = np.zeros(groups.max() + 1, np.int16)
    some[groups] = sheet.choices
    return int(np.isin(groups, groups[some[groups] != sheet.choices]).sum())
