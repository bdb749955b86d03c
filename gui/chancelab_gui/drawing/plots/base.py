"""What all charts share. A chart lays out and paints its data with the stage kit, and needs no widget.

Marks are drawn in the canvas's own units and never with cosmetic pens, so the same call gives a true
picture on screen and in every format, at any scale.
"""

from collections.abc import Callable, Sequence
from typing import Any

from chancelab_gui.drawing.kit import Box, Canvas, Point, Scale, clamp
from chancelab_gui.drawing.measuring import width_of
from chancelab_gui.drawing.plots.dots import Dots

Ticks = Sequence[tuple[float, str]]
TICK_SIZE = 12


class Chart:
    """Subclasses call `set_axes` in `lay_out`, and draw in `paint_marks`.

    An `interactive` chart says what a click does. `pointer` is where the mouse is, or None. A chart may
    set `dots` as it is laid out. They lie between `paint_marks` and `paint_over`.
    """

    def __init__(self, interactive: bool = False) -> None:
        self.interactive = interactive
        self.pointer: Point | None = None
        self.dots: Dots | None = None
        self.area = self.plot = Box(0, 0, 1, 1)
        self.x = self.y = Scale(0, 1, 0, 1)
        self._x_ticks: Ticks = ()
        self._y_ticks: Ticks = ()

    def fit(self, width: float, height: float) -> None:
        self.area = Box(0, 0, width, height)
        self.lay_out()

    def lay_out(self) -> None:
        raise NotImplementedError

    def paint_marks(self, c: Canvas) -> None:
        raise NotImplementedError

    def paint_over(self, c: Canvas) -> None:
        pass

    def pointed_trial(self) -> int:
        """That of the dot under the mouse, or 0."""
        index = self.dots.near(self.pointer) if self.dots else None
        return int(self.dots.trials[index]) if self.dots and index is not None else 0

    def set_axes(self, x: Point, y: Point, x_ticks: Ticks, y_ticks: Ticks, margins: Sequence[float]) -> None:
        """Set the ranges and ticks. `margins` (left, top, right, bottom) hold the axes."""
        self.plot = self.area.inset(*margins)
        self.x, self.y = Scale(*x, self.plot.x, self.plot.right), Scale(*y, self.plot.bottom, self.plot.y)
        self._x_ticks, self._y_ticks = x_ticks, y_ticks

    def paint(self, c: Canvas) -> None:
        """Paint it as it was last fitted."""
        self.paint_under(c)
        if self.dots:
            self.dots.paint(c)
        self.paint_over(c)

    def paint_under(self, c: Canvas) -> None:
        plot = self.plot
        for value, text in self._x_ticks:
            if plot.x - 0.5 <= self.x(value) <= plot.right + 0.5:
                c.text(self.x(value), plot.bottom + 13, text, TICK_SIZE, c.theme.muted)
        for value, text in self._y_ticks:
            if plot.y - 0.5 <= self.y(value) <= plot.bottom + 0.5:
                c.text(plot.x - 7, self.y(value), text, TICK_SIZE, c.theme.muted, align="right")
            c.line((plot.x, self.y(value)), (plot.right, self.y(value)), c.theme.faint, 1)
        self.paint_marks(c)

    def paint_hint(self, c: Canvas, words: str, clear_of: Sequence[Point] = ()) -> bool:
        """Words in an empty plot, as near its middle as the marks at `clear_of` allow. False if none do."""
        plot = self.plot
        width = min(c.text_width(words, 14) + 28, plot.w)
        lines = len(c.wrap(words, width - 20, 14))
        least = 28 + max(c.text_width(word, 14) for word in words.split(" "))
        while lines > 1 and width - 12 > least and len(c.wrap(words, width - 32, 14)) == lines:
            width -= 12  # So that no word is left alone on the last line.
        height = 16 + 19 * lines
        for at in (0.5, 0.35, 0.65, 0.2, 0.8):
            box = Box.around(plot.cx, plot.y + at * plot.h, width, height)
            near = box.inset(-7, -7)
            covers = any(near.x < x < near.right and near.y < y < near.bottom for x, y in clear_of)
            if not clear_of or not (covers or box.y < plot.y - 4 or box.bottom > plot.bottom):
                c.rect(box, c.theme.card, c.theme.ghost, 1, radius=9)
                c.paragraph(box.inset(10, 4), words, 14, c.theme.muted)
                return True
        return False

    def paint_readout(self, c: Canvas, x: float, lines: Sequence[str], top: float | None = None) -> None:
        """A floating box beside `x`, with its first line in bold."""
        width = max(c.text_width(line, 12, not row) for row, line in enumerate(lines)) + 20
        left = x + 16 if x + 16 + width < c.area.right else x - 16 - width
        box = Box(
            clamp(left, 0, c.area.right - width),
            self.plot.y if top is None else top,
            width,
            10 + 17 * len(lines),
        )
        c.rect(box, c.theme.ink, radius=7)
        for row, line in enumerate(lines):
            c.text(box.x + 10, box.y + 13.5 + 17 * row, line, 12, c.theme.card, bold=not row, align="left")

    def value_at(self, point: Point) -> Point:
        """The data coordinates under a point."""
        x, y = (Scale(scale.start, scale.end, scale.low, scale.high) for scale in (self.x, self.y))
        return x(point[0]), y(point[1])


def paint_chart(kind: Callable[[Any], Chart], data: object, c: Canvas) -> None:
    """Fill the canvas's area with a chart of `data`."""
    chart = kind(data)
    chart.fit(round(c.area.w), round(c.area.h))
    with c.moved(c.area.x, c.area.y):
        chart.paint(Canvas(c.painter, chart.area, c.theme, c.audit))


def tick_width(text: str) -> float:
    return width_of(text, TICK_SIZE)


def left_margin(ticks: Ticks) -> float:
    """Room for the y axis's labels, in steps, so that the plot does not twitch as they change."""
    widest = max((tick_width(text) for _, text in ticks), default=0)
    return max(48, 12 * ((widest + 16) // 12 + 1))
