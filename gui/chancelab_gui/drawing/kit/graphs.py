"""Number lines, grids and small graphs, and room for crowds."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtGui import QColor

from chancelab.model.axis import value_text
from chancelab_gui.drawing.kit.canvas import Box, Canvas
from chancelab_gui.drawing.kit.motion import Point

Format = Callable[[float], str]


def percent_tick(value: float) -> str:
    return f"{value_text(100 * value)}%"


def tick_step(span: float, most: float, whole: bool = False) -> float:
    """The smallest round step that cuts `span` into `most` pieces or fewer."""
    rough = max(span, 1e-300) / max(most, 1)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(lead * power for lead in (1, 2, 5, 10) if lead * power >= rough * (1 - 1e-9))
    return max(step, 1.0) if whole else step


def ticks(low: float, high: float, most: float = 6, whole: bool = False) -> list[float]:
    """Round values from `low` to `high`."""
    step = tick_step(high - low, most, whole)
    return [step * index for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


class Scale(NamedTuple):
    """Maps values from `low` to `high` onto canvas positions from `start` to `end`. Call it."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return self.start + (self.end - self.start) * (value - self.low) / (self.high - self.low or 1)

    @property
    def unit(self) -> float:
        """The length of one unit of value."""
        return abs(self(1) - self(0))


def _spaced_ticks(c: Canvas, scale: Scale, whole: bool, text: Format) -> list[float]:
    """As many ticks as leave their labels clear of each other."""
    length = abs(scale.end - scale.start)
    widest = max(
        (c.text_width(text(v), 12) for v in ticks(scale.low, scale.high, length / 36, whole)), default=0
    )
    return ticks(scale.low, scale.high, length / max(widest + 18, 36), whole)


def number_line(c: Canvas, scale: Scale, y: float, whole: bool = False, text: Format = value_text) -> None:
    """A horizontal line with ticks. Its labels take 24 units below it, and overhang its ends a little."""
    c.line((scale.start, y), (scale.end, y), c.theme.ghost, 2)
    for value in _spaced_ticks(c, scale, whole, text):
        c.line((scale(value), y - 4), (scale(value), y + 4), c.theme.ghost, 1.5)
        c.text(scale(value), y + 16, text(value), 12, c.theme.muted)


class Graph:
    """A pair of axes. `box` holds their labels too; `plot` is the part inside. Call it to place a point."""

    def __init__(
        self, box: Box, x: Point, y: Point, x_label: str = "", y_label: str = "", margin: float = 36
    ) -> None:
        """`x` and `y` are the ranges of values, and `margin` is the room for the y axis's numbers."""
        self.box, self._labels = box, (x_label, y_label)
        self.plot = box.inset(margin + (18 if y_label else 0), 8, 14, 38 if x_label else 20)
        self.x = Scale(*x, self.plot.x, self.plot.right)
        self.y = Scale(*y, self.plot.bottom, self.plot.y)

    def __call__(self, x: float, y: float) -> Point:
        return self.x(x), self.y(y)

    def frame(
        self,
        c: Canvas,
        *,
        whole_x: bool = False,
        whole_y: bool = False,
        x_text: Format = value_text,
        y_text: Format = value_text,
        grid: bool = False,
    ) -> None:
        """Draw the ticks, labels and horizontal rules; with `grid`, vertical ones too."""
        plot, theme = self.plot, c.theme
        for value in ticks(self.y.low, self.y.high, min(plot.h / 24, 8), whole_y):
            c.line(
                (plot.x, self.y(value)), (plot.right, self.y(value)), theme.faint if value else theme.ghost, 1
            )
            room = plot.x - self.box.x - (24 if self._labels[1] else 6)
            c.text(plot.x - 6, self.y(value), y_text(value), 12, theme.muted, align="right", room=room)
        for value in _spaced_ticks(c, self.x, whole_x, x_text):
            if grid:
                c.line((self.x(value), plot.y), (self.x(value), plot.bottom), theme.faint, 1)
            # A wide last label slides in, as far as the space between labels allows.
            overhang = max(0.0, self.x(value) + c.text_width(x_text(value), 12) / 2 - self.box.right)
            if overhang < 14:
                c.text(self.x(value) - overhang, plot.bottom + 13, x_text(value), 12, theme.muted)
        c.text(plot.cx, plot.bottom + 31, self._labels[0], 12, theme.muted, room=plot.w)
        with c.moved(self.box.x + 7, plot.cy, -90):
            c.text(0, 0, self._labels[1], 12, theme.muted, room=plot.h)

    def curve(
        self, c: Canvas, points: Sequence[Point], colour: QColor, width: float = 2, dashed: bool = False
    ) -> None:
        """A line through values, thinned to a few hundred points."""
        kept = [*points[:: max(1, len(points) // 250)], *points[-1:]]
        c.polyline([self(x, y) for x, y in kept], colour, width, dashed)

    def bar(self, c: Canvas, x: float, y: float, colour: QColor, width: float = 1) -> None:
        """A bar from 0 to `y`, for the values within `width` / 2 of `x`."""
        top, base = sorted((self.y(y), self.y(max(self.y.low, 0))))
        span = 0.8 * width * self.x.unit
        c.rect(Box(self.x(x) - span / 2, top, span, base - top), colour, radius=min(3, span / 4))


def pack(count: int, box: Box, aspect: float = 1, largest: float = 48) -> tuple[list[Point], float]:
    """Centres for `count` cells in rows, as large as fits and centred in `box`, and the cells' height.

    A cell is `aspect` times as wide as high.
    """
    if count <= 0:
        return [], largest

    def height(rows: int) -> float:
        return min(largest, box.h / rows, box.w / math.ceil(count / rows) / aspect)

    rows = max(range(1, min(count, 200) + 1), key=lambda rows: (height(rows), -rows))
    columns, size = math.ceil(count / rows), height(rows)
    left, top = (
        box.cx - (columns - 1) * size * aspect / 2,
        box.cy - (math.ceil(count / columns) - 1) * size / 2,
    )
    return [
        (left + index % columns * size * aspect, top + index // columns * size) for index in range(count)
    ], size
