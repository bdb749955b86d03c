"""The running measures, as large numbers that light up when they are final."""

import math
from collections.abc import Sequence
from itertools import accumulate

from PySide6.QtGui import QColor

from chancelab.building.meaning import Reading
from chancelab.wording import scientific
from chancelab_gui.drawing.kit import Box, Canvas, blend, clamp, phase, pulse
from chancelab_gui.drawing.measuring import SMALL, width_of
from chancelab_gui.library.built.words import write

_NARROWEST, _WIDEST = 76, 170
_DOT, _LEADING = 12, 14
_TWO_LINES = 58
"""The least height of a tile whose name may take two lines."""


def rows_for(count: int, width: float) -> int:
    return math.ceil(count / max(2, int(width / _NARROWEST)))


def _fitting(value: str, reading: Reading, room: float) -> str:
    """A number that is too long is rounded, since it cannot be cut short."""
    if reading.names or width_of(value, bold=True) <= room or not value[-1:].isdigit():
        return value
    return scientific(float(value.replace(",", "").replace("−", "-").removeprefix("< ")), 3)


def _paint_value(c: Canvas, value: str, room: float, size: float, colour: QColor) -> None:
    """About the origin. A long name takes two lines, if it has the height for them."""
    if size >= 26 and width_of(value, bold=True) > room and len(lines := c.wrap(value, room, 12, True)) > 1:
        write(c, 0, -5, lines[0], room, colour=colour, bold=True)
        write(c, 0, 9, " ".join(lines[1:]), room, colour=colour, bold=True)
    else:
        write(c, 0, 0, value, room, size, colour, bold=True)


def _widths(needs: Sequence[float], usual: float, room: float) -> list[float]:
    """Of one row's tiles. Long names take the row's spare room, and then what short names can spare."""
    wanted = [max(usual, each) for each in needs]
    snug = [max(min(usual, _NARROWEST), each) for each in needs]
    for wide, narrow in ((wanted, snug), (snug, [min(usual, each) for each in snug])):
        if sum(narrow) <= room:
            share = min((room - sum(narrow)) / (sum(wide) - sum(narrow) or 1), 1)
            return [low + share * (high - low) for low, high in zip(narrow, wide, strict=True)]
    return [usual] * len(needs)


def _lines(label: str, room: float) -> list[str]:
    """In two halves that are as even as can be, if it is too long for one line."""
    words = label.split()
    halves = ([" ".join(words[:at]), " ".join(words[at:])] for at in range(1, len(words)))
    if width_of(label) <= room:
        return [label]
    return min(halves, key=lambda lines: max(map(width_of, lines)), default=[label])


def paint_readouts(
    c: Canvas,
    box: Box,
    readings: Sequence[Reading],
    values: Sequence[str],
    swells: Sequence[float],
    ending: float,
    picker: Reading | None,
) -> None:
    """`swells` run from 0 to 1 as values change. The `picker` has the colour of the draws that it picks."""
    theme, rows = c.theme, rows_for(len(readings), box.w)
    columns = math.ceil(len(readings) / rows)
    usual, height = min(box.w / columns, _WIDEST if columns > 1 else 240), box.h / rows
    dots = [_DOT * (each is picker) for each in readings]
    needs = [width_of(each.label) + dot + 18 for each, dot in zip(readings, dots, strict=True)]
    places: list[tuple[float, float, float]] = []
    for row, start in enumerate(range(0, len(readings), columns)):
        widths = _widths(needs[start : start + columns], usual, box.w)
        for width, end in zip(widths, accumulate(widths), strict=True):
            places.append((box.cx + end - (sum(widths) + width) / 2, box.y + (row + 0.5) * height, width - 6))
    rooms = [width - 4 * (width > 80) - dot for (*_, width), dot in zip(places, dots, strict=True)]
    names = [
        _lines(each.label, room) if height >= _TWO_LINES else [each.label]
        for each, room in zip(readings, rooms, strict=True)
    ]
    extra = _LEADING * (max(map(len, names)) - 1)
    size, lit = clamp(0.8 * (height - 26 - extra), 14, 44), phase(ending, 0, 0.5)
    for at, (reading, value, swell) in enumerate(zip(readings, values, swells, strict=True)):
        cell, dot, lines = Box.around(*places[at], min(height - 3, size + 38 + extra)), dots[at], names[at]
        if lit and value:
            with c.faded(lit):
                c.rect(cell, theme.tint(theme.cool, 0.12), radius=10)
        y = cell.cy - 0.36 * size - 4 + extra / 2 - _LEADING * (len(lines) - 1)
        type_size = SMALL if extra else 13 + (size > 36)
        taken = [
            write(c, cell.cx + dot / 2, y + _LEADING * line, words, rooms[at], type_size, theme.muted)
            for line, words in enumerate(lines)
        ]
        if dot:
            c.circle(cell.cx - taken[0] / 2 - 2, y, 3.5, theme.tint(theme.gold, 0.4), theme.gold)
        colour = blend(theme.ink, theme.cool, lit) if value else theme.ghost
        with c.moved(cell.cx, cell.cy + 9 + extra / 2, scale=1 + 0.12 * pulse(swell)):
            _paint_value(c, _fitting(value, reading, cell.w - 10) or "–", cell.w - 10, size, colour)
