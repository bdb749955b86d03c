"""An army as rows of pawns that topple, under its name and its count."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QColor

from chancelab_gui.drawing.kit import Box, Canvas, Point, blend, clamp, ease, lerp, pawn, pulse
from chancelab_gui.library.featured.risk.tray import NAMES, side_colour

MOST_PAWNS = 40
_UNITS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000, 2000, 5000)
_ASPECT = 0.8
_ROOMY, _LINE = 200, 20


def pawn_unit(size: int, other: int = 0, most: int = MOST_PAWNS) -> int:
    """How many armies a pawn stands for: the same as for the `other` side, unless that leaves too few."""
    own, shared = (next(u for u in _UNITS if n <= u * most) for n in (size, max(size, other)))
    return shared if size >= 5 * shared else own


@lru_cache(maxsize=32)
def _ranks(count: int, box: Box, largest: float) -> tuple[list[Point], float]:
    """Centres in rows of 5, 10 or 20, which are easy to count, and the height of a row."""

    def height(columns: int) -> float:
        return min(largest, box.w / min(columns, count) / _ASPECT, box.h / math.ceil(count / columns))

    columns = min(max((5, 10, 20), key=lambda columns: height(columns) * columns**0.2), count)
    size = height(columns)
    left = box.cx - (columns - 1) * size * _ASPECT / 2
    rows = (divmod(index, columns) for index in range(count))
    return [(left + column * size * _ASPECT, box.y + (row + 0.5) * size) for row, column in rows], size


def toppling_pawn(c: Canvas, x: float, y: float, height: float, colour: QColor, t: float, way: int) -> None:
    """A pawn that falls to the right (`way` 1) or the left (−1), and lies grey by `t` = 1."""
    fall = t * t
    y += 0.3 * height * fall - 0.12 * height * pulse(t)
    pawn(c, x, y, height * lerp(1, 0.76, fall), blend(colour, c.theme.ghost, ease(t)), way * 97 * fall)


class Army(NamedTuple):
    """`size` is its strength at the start, and `unit` the armies that one pawn stands for.

    The `reserve` has no pawns. It is part of the number on show only if it is `included`.
    """

    side: int
    size: int
    unit: int
    reserve: int = 0
    note: str = ""
    name: str = ""
    included: bool = False

    def _layout(self, box: Box) -> tuple[list[Point], float, float]:
        """The pawns' places, the height of a row, and how far down they reach."""
        compact = box.h < _ROOMY
        room = box.inset(8, 56 if compact else 86, 8, _LINE * self.notes + 4)
        places, size = _ranks(math.ceil(self.size / self.unit), room, 32 if compact else 64)
        return places, size, places[-1][1] + size / 2

    def spare(self, box: Box) -> float:
        """The height that the army leaves empty at the foot of `box`."""
        return box.bottom - self._layout(box)[2] - _LINE * self.notes - 4

    def paint(self, c: Canvas, box: Box, left: float, swell: float = 0, gone: int = 0) -> None:
        """`left` need not be whole while armies fall, and `gone` more have left unharmed."""
        compact = box.h < _ROOMY
        places, size, foot = self._layout(box)
        c.text(
            box.cx,
            box.y + 9,
            self.name or NAMES[self.side],
            15 - compact,
            side_colour(c, self.side),
            bold=True,
        )
        with c.moved(box.cx, box.y + (35 if compact else 50), scale=1 + 0.14 * swell):
            ink = c.theme.ink if round(left) else c.theme.muted
            c.text(
                0, 0, f"{round(left) + self.included * self.reserve:,}", 30 if compact else 46, ink, bold=True
            )
        for number, place in enumerate(places):
            if number * self.unit < self.size - gone:
                self._pawn(c, place, 0.84 * size, left - number * self.unit)
        self._notes(c, box.cx, foot + 11, box.w)

    @property
    def notes(self) -> int:
        return (self.unit > 1) + bool(self.reserve) + bool(self.note)

    def _pawn(self, c: Canvas, place: Point, height: float, armies: float) -> None:
        """A pawn for many drains from the top, and topples with the last of its `armies`."""
        colour, (x, y) = side_colour(c, self.side), place
        if armies >= self.unit or self.unit == 1:
            toppling_pawn(c, x, y, height, colour, clamp(1 - armies), 2 * self.side - 1)
            return
        toppling_pawn(c, x, y, height, c.theme.tint(colour, 0.35), clamp(1 - armies), 2 * self.side - 1)
        if armies >= 1:
            with c.clipped(Box(x - height, y + height * (0.5 - armies / self.unit), 2 * height, height)):
                pawn(c, x, y, height, colour)

    def _notes(self, c: Canvas, x: float, y: float, room: float) -> None:
        colour = side_colour(c, self.side)
        for words in filter(None, [f"one pawn is {self.unit:,} armies" if self.unit > 1 else "", self.note]):
            c.text(x, y, words, 12, c.theme.muted, room=room)
            y += _LINE
        if self.reserve:
            words = f"+ {self.reserve:,} held back"
            if self.included:
                words = f"{self.reserve:,} of them held back" if self.reserve > 1 else "1 of them stays"
            width = c.text_width(words, 12, True) + 36
            c.rect(Box.around(x, y + 1, width, 20), c.theme.tint(colour, 0.08), colour, 1, 10, dashed=True)
            pawn(c, x - width / 2 + 14, y + 1, 13, colour)
            c.text(x + 7, y + 1, words, 12, colour, bold=True)
