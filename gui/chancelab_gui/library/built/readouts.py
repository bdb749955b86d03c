"""The running measures, as large numbers that light up when they are final."""

import math
from collections.abc import Sequence

from PySide6.QtGui import QColor

from chancelab.building.meaning import Reading
from chancelab.wording import scientific
from chancelab_gui.drawing.kit import Box, Canvas, blend, clamp, phase, pulse
from chancelab_gui.library.built.words import width_of, write

_NARROWEST, _WIDEST = 76, 170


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
    width, height = min(box.w / columns, _WIDEST if columns > 1 else 240), box.h / rows
    size, lit = clamp(0.8 * (height - 26), 14, 44), phase(ending, 0, 0.5)
    for at, (reading, value, swell) in enumerate(zip(readings, values, swells, strict=True)):
        row, column = divmod(at, columns)
        x = box.cx + (column - (min(columns, len(readings) - row * columns) - 1) / 2) * width
        cell = Box.around(x, box.y + (row + 0.5) * height, width - 6, min(height - 3, size + 38))
        if lit and value:
            with c.faded(lit):
                c.rect(cell, theme.tint(theme.cool, 0.12), radius=10)
        dot, y = 12 * (reading is picker), cell.cy - 0.36 * size - 4
        taken = write(
            c, x + dot / 2, y, reading.label, cell.w - 4 * (cell.w > 80) - dot, 13 + (size > 36), theme.muted
        )
        if dot:
            c.circle(x - taken / 2 - 2, y, 3.5, theme.tint(theme.gold, 0.4), theme.gold)
        colour = blend(theme.ink, theme.cool, lit) if value else theme.ghost
        with c.moved(x, cell.cy + 9, scale=1 + 0.12 * pulse(swell)):
            _paint_value(c, _fitting(value, reading, cell.w - 10) or "–", cell.w - 10, size, colour)
