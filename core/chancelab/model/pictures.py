"""The ready pictures that `trial.show` takes.

Making one only holds its arguments, so that plain Python pays next to nothing for it. They are read, checked
and copied when a replay shows it.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from chancelab.errors import RulesError
from chancelab.model.picture_arguments import (
    Places,
    at_most,
    finite,
    is_several,
    is_whole,
    pairs,
    quoted,
    several,
    words,
)
from chancelab.model.snapshots import (
    BoardSnapshot,
    GridSnapshot,
    RowSnapshot,
    ScoresSnapshot,
    Snapshot,
    WalkSnapshot,
)

MAX_SCORES, MAX_THINGS, MAX_DOORS = 12, 60, 24
MAX_CELLS, MAX_ROWS, MAX_COLUMNS = 1024, 32, 50
MAX_SQUARES, MAX_TOKENS, MAX_JUMPS = 150, 6, 40
MAX_POINTS, MAX_LEVELS = 10_000, 4

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Picture:
    __slots__ = ("_given",)

    _given: tuple[Any, ...]

    def _drain(self) -> None:
        """An iterator may make draws, which must not depend on whether the picture is shown."""
        self._given = tuple(list(each) if isinstance(each, Iterator) else each for each in self._given)

    def snapshot(self) -> Snapshot:
        """Raises `RulesError` for arguments that cannot be shown."""
        raise NotImplementedError


class Scores(Picture):
    """Numbers or words under their labels: `Scores({"You": 3, "Dealer": 5})`."""

    __slots__ = ()

    def __init__(self, scores: Mapping[Any, Any]) -> None:
        self._given = (scores,)

    def snapshot(self) -> ScoresSnapshot:
        scores = pairs(self._given[0], MAX_SCORES, "Scores", "scores", '{"You": 3}')
        return ScoresSnapshot(
            tuple(words(label) for label, _ in scores), tuple(words(value) for _, value in scores)
        )


class Row(Picture):
    """Things side by side, as cards: a list, whose places count from 0, or a dictionary of label → thing.

    `face_down` names places, or is True for all. `marks` maps places to a few words.
    """

    __slots__ = ()

    def __init__(
        self, things: Any, face_down: Any = None, marks: Mapping[Any, Any] | None = None, title: str = ""
    ) -> None:
        self._given = things, face_down, marks, title
        if hasattr(things, "__next__") or hasattr(face_down, "__next__"):
            self._drain()

    def snapshot(self) -> RowSnapshot:
        return _row(False, *self._given)


class Doors(Picture):
    """Things behind doors that are numbered from 1 or labelled by a dictionary, and shut unless `opened`."""

    __slots__ = ()

    def __init__(
        self, things: Any, opened: Any = None, marks: Mapping[Any, Any] | None = None, title: str = ""
    ) -> None:
        self._given = things, opened, marks, title
        if hasattr(things, "__next__") or hasattr(opened, "__next__"):
            self._drain()

    def snapshot(self) -> RowSnapshot:
        return _row(True, *self._given)


def _row(doors: bool, things: Any, chosen: Any, marks: Any, title: Any) -> RowSnapshot:
    owner, what, most = ("Doors", "door", MAX_DOORS) if doors else ("Row", "place", MAX_THINGS)
    is_labelled = isinstance(things, Mapping)
    items = several(things.values() if is_labelled else things, most, owner, "things")
    names = list(things) if is_labelled else range(int(doors), len(items) + doors)
    places = Places(names, owner, what)
    picked = places.some(chosen)
    marked = pairs(marks, most, owner, "marks", '{2: "Your pick"}')
    return RowSnapshot(
        doors,
        tuple(map(words, items)),
        tuple(map(words, names)) if is_labelled or doors else (),
        frozenset(range(len(items))) - picked if doors else picked,
        tuple((places.one(name), words(text)) for name, text in marked),
        words(title),
    )


class Grid(Picture):
    """Cells: a number n for 1 to n, a list, whose places count from 0, or rows, with places (row, column).

    `lit` cells are coloured in, as are those that hold True. `marked` ones stand out from them.
    """

    __slots__ = ()

    def __init__(
        self, cells: Any, lit: Any = None, marked: Any = None, columns: int | None = None, title: str = ""
    ) -> None:
        self._given = cells, lit, marked, columns, title
        if hasattr(cells, "__next__") or hasattr(lit, "__next__") or hasattr(marked, "__next__"):
            self._drain()

    def snapshot(self) -> GridSnapshot:
        return _grid("Grid", *self._given)


class Calendar(Picture):
    """A grid of the days 1 to `days`, which is laid out in months for a year of 365 or 366."""

    __slots__ = ()

    def __init__(self, days: int = 365, lit: Any = None, marked: Any = None, title: str = "") -> None:
        self._given = days, lit, marked, title
        if hasattr(lit, "__next__") or hasattr(marked, "__next__"):
            self._drain()

    def snapshot(self) -> GridSnapshot:
        days, lit, marked, title = self._given
        if not is_whole(days):
            raise RulesError(f"Calendar needs a whole number of days, not {quoted(days)}.")
        grid = _grid("Calendar", days, lit, marked, 7 if 7 <= days <= 42 else None, title)
        if days not in (365, 366):
            return grid
        lengths = (31, 28 + (grid.cells == 366), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
        return grid._replace(rows=lengths, row_names=_MONTHS)


def _grid(owner: str, cells: Any, lit: Any, marked: Any, columns: Any, title: Any) -> GridSnapshot:
    what = "day" if owner == "Calendar" else "cell"
    items: list[Any] = []
    rows: tuple[int, ...] = ()
    names: Any
    if is_whole(cells):
        at_most(cells, MAX_CELLS, owner, f"{what}s")
        names = range(1, cells + 1)
    else:
        items = several(cells, MAX_CELLS, owner, "cells")
        names = range(len(items))
        if items and all(map(is_several, items)):
            at_most(len(items), MAX_ROWS, owner, "rows")
            lines = [several(line, MAX_COLUMNS, owner, "columns") for line in items]
            rows, items = tuple(map(len, lines)), [item for line in lines for item in line]
            at_most(len(items), MAX_CELLS, owner, "cells")
            names = [(row, column) for row, length in enumerate(rows) for column in range(length)]
    if not names:
        raise RulesError(f"{owner} needs at least one {what}.")
    if columns is not None:
        if rows or not is_whole(columns) or not 1 <= columns <= MAX_COLUMNS:
            raise RulesError(f"columns is a whole number from 1 to {MAX_COLUMNS}, for cells not yet in rows.")
        rows = tuple(min(int(columns), len(names) - first) for first in range(0, len(names), columns))
        at_most(len(rows), MAX_ROWS, owner, "rows")
    places = Places(names, owner, what)
    truths = {place: bool(item) for place, item in enumerate(items) if isinstance(item, bool | np.bool_)}
    texts = tuple("" if place in truths else words(item) for place, item in enumerate(items))
    coloured = places.some(lit) | {place for place, truth in truths.items() if truth}
    return GridSnapshot(len(names), texts, rows, (), coloured, places.some(marked), words(title))


class Track(Picture):
    """Squares in a line: a number n for 0 to n, or a range. `tokens` is a square, or maps names to squares.

    `jumps` maps squares to squares. A token put on the start of one hops there, and slides to its end.
    """

    __slots__ = ()

    def __init__(
        self,
        squares: int | range,
        tokens: Any = None,
        jumps: Mapping[int, int] | None = None,
        title: str = "",
    ) -> None:
        self._given = squares, tokens, jumps, title
        if hasattr(tokens, "__next__"):
            self._drain()

    def snapshot(self) -> BoardSnapshot:
        return _board(False, *self._given)


class Board(Track):
    """A track of squares 1 to n that winds upwards, with snakes and ladders. Tokens start off it, on 0."""

    __slots__ = ()

    def snapshot(self) -> BoardSnapshot:
        return _board(True, *self._given)


def _board(folded: bool, squares: Any, tokens: Any, jumps: Any, title: Any) -> BoardSnapshot:
    owner = "Board" if folded else "Track"
    if is_whole(squares) and squares >= 1:
        squares = range(int(folded), squares + 1)
    elif folded or not isinstance(squares, range) or squares.step != 1 or not squares:
        other = "" if folded else ", or a range such as range(-5, 6)"
        raise RulesError(f"{owner} needs the number of its last square{other}, not {quoted(squares)}.")
    at_most(squares.stop - squares.start - (not folded), MAX_SQUARES, owner, "squares after its start")
    stands = range(0, squares.stop) if folded else squares
    places, ends = Places(stands, owner, "square"), Places(squares, owner, "square")
    if isinstance(tokens, Mapping) or tokens is None:
        named = pairs(tokens, MAX_TOKENS, owner, "tokens", '{"You": 3}')
    elif is_several(tokens):
        named = list(enumerate(several(tokens, MAX_TOKENS, owner, "tokens"), 1))
    else:
        named = [("", tokens)]
    leaps = pairs(jumps, MAX_JUMPS, owner, "jumps", "{4: 14, 16: 6}")
    return BoardSnapshot(
        folded,
        squares,
        tuple((words(name), stands[places.one(square)]) for name, square in named),
        tuple((squares[ends.one(start)], squares[ends.one(end)]) for start, end in leaps if start != end),
        words(title),
    )


class Walk(Picture):
    """A path that grows by a point each time: `Walk(x)` against time, or `Walk(x, y)` in the plane.

    A list of numbers or of pairs is a whole path. `levels` maps labels to heights, which get a line each.
    """

    __slots__ = ()

    def __init__(
        self, x: Any, y: float | None = None, levels: Mapping[Any, float] | None = None, title: str = ""
    ) -> None:
        self._given = x, y, levels, title
        if hasattr(x, "__next__"):
            self._drain()

    def snapshot(self) -> WalkSnapshot:
        x, y, levels, title = self._given
        is_pair = isinstance(x, tuple) and len(x) == 2 and not is_several(x[0])
        whole = y is None and is_several(x) and not is_pair
        given = several(x, MAX_POINTS, "Walk", "points") if whole else [x if y is None else (x, y)]
        points = tuple(
            tuple(finite(part, "Walk") for part in (point if is_several(point) else [point]))
            for point in given
        )
        if {len(point) for point in points} not in (set(), {1}, {2}):
            raise RulesError("the points of a Walk must all be numbers, or all be pairs of numbers.")
        lines = pairs(levels, MAX_LEVELS, "Walk", "levels", '{"Goal": 20}')
        heights = tuple((words(label), finite(height, "Walk")) for label, height in lines)
        return WalkSnapshot(points, whole, heights, words(title))
