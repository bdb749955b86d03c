"""Explain pictures of an exact answer: its distribution, and how it varies with a parameter."""

import math
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtGui import QColor

from chancelab import Exact
from chancelab.model.axis import value_text
from chancelab.parsing import Number
from chancelab.solvers.likely import likely_span
from chancelab.wording import number
from chancelab_gui.drawing.kit import Box, Canvas, Graph, Point, badge, clamp, percent_tick, token

_MOST_BARS = 80


def chance_bars(
    c: Canvas,
    box: Box,
    chances: Mapping[int, Number],
    labels: tuple[str, str],
    colour: Callable[[int], QColor],
    x: Point | None = None,
    group: int = 1,
) -> Graph:
    """A bar for each whole value, or for the `group` of values that it begins. `x` is the axis's range."""
    top = min(1.0, 1.15 * max(*map(float, chances.values()), 1e-3))
    graph = Graph(box, x or (min(chances) - 0.6, max(chances) + 0.6), (0, top), *labels, 44)
    graph.frame(c, whole_x=True, y_text=percent_tick)
    for first, chance in chances.items():
        if chance > top / 2000:
            width = max(group, 1.5 / graph.x.unit)
            graph.bar(c, first + (group - 1) / 2, float(chance), colour(first), width)
    return graph


def flag_value(c: Canvas, graph: Graph, value: float, words: str, colour: QColor) -> None:
    """A dashed line at `value`, named in the 24 units above the graph's box."""
    x, y = graph.x(value), graph.box.y - 12
    c.line((x, y), (x, graph.plot.bottom), colour, 1.5, dashed=True)
    badge(c, x, y, words, colour, size=13, solid=False)


def distribution_chart(
    c: Canvas,
    box: Box,
    exact: Exact,
    label: str,
    colour: Callable[[int], QColor] | None = None,
    span: tuple[int, int] | None = None,
) -> Graph:
    """Bars for the likely values of a count. With no `colour` for each value, its mean is marked instead."""
    chances = exact.distribution or {}
    low, high = span or likely_span(chances)
    group = math.ceil((high - low + 1) / _MOST_BARS)
    bars = {
        first: sum(float(chances.get(value, 0)) for value in range(first, first + group))
        for first in range(low, high + 1, group)
    }
    margin = max(0.6, (5 - high + low) / 2)
    x = (max(low - margin, -0.6), max(bars) + group - 1 + margin)
    y_label = "chance" if group == 1 else f"chance, in groups of {group}"
    graph = chance_bars(c, box, bars, (label, y_label), colour or (lambda _: c.theme.cool), x, group)
    if colour is None:
        at, plot = graph.x(exact.mean), graph.plot
        c.line((at, plot.y + 10), (at, plot.bottom), c.theme.good, 2, dashed=True)
        badge(c, max(at, plot.x + 50), plot.y + 6, f"mean {number(exact.mean, 4)}", c.theme.good, size=12)
    return graph


def curve_chart(
    c: Canvas,
    points: Sequence[Point],
    here: Point,
    labels: tuple[str, str],
    top: float,
    *,
    level: tuple[float, str] | None = None,
    x_text: Callable[[float], str] = value_text,
    y_text: Callable[[float], str] = value_text,
) -> None:
    """A curve from 0 up to `top`, with a token `here` at the current parameters and a named `level`."""
    whole = isinstance(points[0][0], int)
    graph = Graph(c.area.inset(0, 6), (points[0][0], points[-1][0]), (0, top), *labels, 42)
    graph.frame(c, whole_x=whole, x_text=x_text, y_text=y_text)
    plot = graph.plot
    if level:
        y = graph.y(level[0])
        c.line((plot.x, y), (plot.right, y), c.theme.muted, 1.5, dashed=True)
        below = points[-1][1] >= level[0] or y < plot.y + 20
        c.text(plot.right - 4, y + (14 if below else -14), level[1], 12, c.theme.muted, align="right")
    graph.curve(c, points, c.theme.good, 2.5)
    if whole and len(points) <= 30:
        c.dots((graph(*point) for point in points), 3.5, c.theme.good)
    x, y = graph(*here)
    c.line((x, y), (x, plot.bottom), c.theme.warm, 1.2, dashed=True)
    token(c, clamp(x, plot.x, plot.right), y, 7.5, c.theme.warm)
