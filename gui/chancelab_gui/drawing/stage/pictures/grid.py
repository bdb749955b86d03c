"""`Grid` and `Calendar`: cells that light up."""

import math
from itertools import accumulate

from chancelab.model.snapshots import GridSnapshot
from chancelab_gui.drawing.kit import Box, Canvas, blend, clamp, ease, ease_out, phase, pop, pulse
from chancelab_gui.drawing.stage.pictures import lettering
from chancelab_gui.drawing.stage.pictures.base import Painter

_LARGEST, _STICKER = 104, 38
_SIDE, _TOP = 30, 15
_ROUND = (10, 20, 25, 30, 40, 50)


class GridPainter(Painter[GridSnapshot]):
    tall = True

    def paint(self, c: Canvas, box: Box, before: int, now: int, t: float) -> None:
        grid = self.history[max(now, 0)]
        blank = grid._replace(texts=("",) * len(grid.texts), lit=frozenset(), marked=frozenset())
        old = self.history[before] if before >= 0 and self.history[before].cells == grid.cells else blank
        grid = grid if now >= 0 else blank
        rows = grid.rows or _rows(grid.cells, box)
        longest = max(grid.texts, key=len) if grid.texts else "0" * len(str(grid.cells))
        width, height = _cell(c, box, rows, longest)
        is_written = height >= 12 and not grid.row_names
        is_written &= bool(grid.texts) or lettering.fits(c, longest, 0.9 * width - 2, True)
        has_margins = not grid.texts and not is_written
        if has_margins:
            box = box.inset(_SIDE, _TOP, 0, 0)
            width, height = _cell(c, box, rows, longest)
        table = Box.around(box.cx, box.cy, width * max(rows), height * len(rows))
        if has_margins:
            _paint_margins(c, table, grid, rows)
        gap = clamp(0.1 * min(width, height), 1, 9)
        shapes = [
            Box(table.x + column * width, table.y + row * height, width, height).inset(gap / 2, gap / 2)
            for row, length in enumerate(rows)
            for column in range(length)
        ]
        size = min(0.4 * height + 3, 34) * (0.85 if min(width, height) >= _STICKER else 1)
        if not grid.texts:
            size = lettering.size_for(c, longest, 0.9 * width - 2, size, True)
        for place, shape in enumerate(shapes):
            _paint_cell(c, shape, old, grid, place, t, size if is_written else 0)
        news = grid.marked or grid.lit - old.lit
        if len(news) == 1:
            _point_out(c, table, shapes[min(news)], _name(grid, min(news)) if has_margins else "", grid, t)


def _rows(cells: int, box: Box) -> tuple[int, ...]:
    """Rows that make the cells large, and full if they can be. Many cells go in rows of a round length."""

    def size(across: int) -> float:
        fit = min(box.w / across, 1.15 * box.h / math.ceil(cells / across), _LARGEST)
        return fit * (1 if cells % across else 1.15) * (1.1 if across % 5 == 0 and cells > 20 else 1)

    across = max(_ROUND if cells > 150 else range(cells, 0, -1), key=size)
    return tuple(min(across, cells - first) for first in range(0, cells, across))


def _cell(c: Canvas, box: Box, rows: tuple[int, ...], longest: str) -> tuple[float, float]:
    width, height = box.w / max(max(rows), 1), min(box.h / len(rows), _LARGEST)
    if not longest:
        return min(width, height), min(width, height)
    width = min(width, max(height * (1.5 if height < 24 else 1), c.text_width(longest, 13, True) + 10))
    return width, min(height, max(12, width * (1.45 if width < 24 else 1)))


def _paint_margins(c: Canvas, table: Box, grid: GridSnapshot, rows: tuple[int, ...]) -> None:
    """Where cells are too small for their numbers: the name or first number of each row, and the columns."""
    width, height = table.w / max(rows), table.h / len(rows)
    names = grid.row_names or [f"{first:,}" for first in accumulate(rows[:-1], initial=1)]
    for row in range(0, len(rows), math.ceil(11 / height)):
        c.text(table.x - 5, table.y + (row + 0.5) * height, names[row], 11, c.theme.muted, align="right")
    for column in range(5, max(rows) + 1, 5) if width >= 4 else ():
        c.text(table.x + (column - 0.5) * width, table.y - 8, str(column), 11, c.theme.muted)


def _paint_cell(
    c: Canvas, shape: Box, old: GridSnapshot, grid: GridSnapshot, place: int, t: float, size: float
) -> None:
    theme, side = c.theme, min(shape.w, shape.h)
    was, is_on = (place in each.lit or place in each.marked for each in (old, grid))
    grown = (1 if was else pop(phase(t, 0, 0.7))) if is_on else was * (1 - ease(phase(t, 0, 0.5)))
    radius = min(0.2 * side, 10)
    if side >= _STICKER:
        c.rect(shape, theme.field, theme.ghost, 1.2, radius=radius, dashed=not grid.texts)
    elif grown != 1:
        c.rect(shape, theme.faint, radius=radius)
    if grown > 0:
        own = ease(phase(t, 0, 0.5))
        heat = (place in old.marked) * (1 - own) + (place in grid.marked) * own
        colour = blend(theme.cool, theme.warm, heat if was else place in grid.marked)
        grown += 0.08 * pulse(t) * (was and place in grid.marked)
        filled = Box.around(shape.cx, shape.cy, shape.w * grown, shape.h * grown)
        c.rect(filled, colour, colour if side >= _STICKER else None, 1.2, radius=radius)
        if side >= _STICKER and grown > 0.5:
            edge, stitch = 0.08 * side, blend(colour, theme.on_colour, 0.55)
            c.rect(filled.inset(edge, edge), None, stitch, 1.3, radius=radius / 2, dashed=True)
    if size:
        text = grid.texts[place] if grid.texts else str(place + 1)
        ink = theme.on_colour if grown > 0.6 else theme.ink if grid.texts else theme.muted
        with c.faded(phase(t, 0, 0.6) if grid.texts and old.texts[place : place + 1] != (text,) else 1):
            lettering.block(c, shape.inset(0.1 * side if side >= _STICKER else 0, 0), text, size, ink)


def _name(grid: GridSnapshot, place: int) -> str:
    for month, length in zip(grid.row_names, grid.rows, strict=False):
        if place < length:
            return f"{place + 1} {month}"
        place -= length
    return f"{place + 1:,}"


def _point_out(c: Canvas, table: Box, shape: Box, name: str, grid: GridSnapshot, t: float) -> None:
    """One small cell among many is easily missed."""
    theme, side = c.theme, max(shape.w, shape.h)
    colour = theme.warm if grid.marked else theme.cool
    if side < _STICKER and 0 < t < 1:
        with c.faded(1 - t):
            c.circle(shape.cx, shape.cy, side * (0.6 + 1.2 * ease_out(t)), None, colour, 2)
    width = c.text_width(name, 12, True) + 14
    if not name or table.w < width or table.h < 70:
        return
    way = 1 if shape.y - table.y < 28 else -1
    tip = shape.cy + way * (shape.h / 2 + 1)
    x, y = clamp(shape.cx, table.x + width / 2, table.right - width / 2), tip + way * 15
    with c.faded(phase(t, 0.2, 0.6)):
        fill = theme.warm if grid.marked else theme.ink
        c.polygon([(shape.cx - 5, tip + way * 7), (shape.cx, tip), (shape.cx + 5, tip + way * 7)], fill)
        c.rect(Box.around(x, y, width, 20), fill, radius=5)
        c.text(x, y, name, 12, theme.on_colour, bold=True)
