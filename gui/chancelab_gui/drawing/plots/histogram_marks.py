"""What is laid over a histogram's bars: the question, the class, the spread and the guesses."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from chancelab_gui.drawing.kit import Box, Canvas, Scale, clamp, translucent
from chancelab_gui.drawing.plots.bars import Bars
from chancelab_gui.drawing.plots.histogram_data import Spread, Words

FOOT_LINE, BOX_ROW = 18, 13

_GRIP = (9, 24)
_CURVE_POINTS = 120
_RUN_GAP = 16
_LEAST_TO_COVER = 75
"""In a lower plot, the answer would hide too much of the bars. The headline has it too."""


class Frame(NamedTuple):
    """Where the bars are. `x` places a column, and `y` a share."""

    bars: Bars
    plot: Box
    x: Scale
    y: Callable[[float], float]

    def at(self, value: float) -> float:
        return self.x(self.bars.x_of(value))

    def spans(self, ranges: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
        """The left and right of each range that is in sight."""
        ends = (
            [clamp(self.x(self.bars.x_of_cut(cut)), self.plot.x, self.plot.right) for cut in each]
            for each in ranges
        )
        return [(left, right) for left, right in ends if left < right]


def paint_ranges(c: Canvas, frame: Frame, ranges: Sequence[tuple[float, float]]) -> None:
    for left, right in frame.spans(ranges):
        c.rect(
            Box(left, frame.plot.y, right - left, frame.plot.h),
            translucent(c.theme.gold, 0.08 if c.theme.name == "dark" else 0.13),
        )


def paint_edges(c: Canvas, frame: Frame, ranges: Sequence[tuple[float, float]], grips: bool) -> None:
    plot = frame.plot
    for x in (frame.x(frame.bars.x_of_cut(cut)) for each in ranges for cut in each if math.isfinite(cut)):
        if plot.x <= x <= plot.right:
            c.line((x, plot.y), (x, plot.bottom), c.theme.gold, 1.8)
            if grips:
                c.rect(Box.around(x, plot.cy, *_GRIP), c.theme.card, c.theme.gold, 1.3, radius=4)


def paint_answer(
    c: Canvas,
    frame: Frame,
    lines: Sequence[Words],
    tops: Sequence[tuple[float, float]],
    ranges: Sequence[tuple[float, float]],
) -> None:
    """In the upper corner, or wherever along the top it covers least of the marks at `tops`."""
    plot, edges = frame.plot, [x for span in frame.spans(ranges) for x in span]
    leftward = bool(edges) and edges[-1] < plot.cx
    large = 22 if plot.h > 130 else 16
    lines = lines[: max(1, int((plot.h - large) // 16))]
    sizes = [large, *[12] * (len(lines) - 1)]
    bold = [line.ink != "muted" for line in lines]
    widest = max(
        c.text_width(line.text, size, heavy) for line, size, heavy in zip(lines, sizes, bold, strict=True)
    )
    width, height = min(24 * math.ceil((widest + 14) / 24), plot.w), large + 10 + 16 * (len(lines) - 1)
    lefts = np.linspace(plot.right - width, plot.x, 5).tolist()[:: -1 if leftward else 1]

    high = [(x, plot.y + height - y) for x, y in tops if y < plot.y + height]
    reach = max(8.0, min(0.41 * frame.x.unit, 60))

    def covered(left: float) -> float:
        return sum(depth for x, depth in high if left - reach < x < left + width + reach)

    box = Box(min([lefts[0], lefts[-1], *lefts], key=covered), plot.y, width, height)
    if covered(box.x) and plot.h < _LEAST_TO_COVER:
        return
    if covered(box.x) or any(box.x < x < box.right for x in edges):
        c.rect(box, translucent(c.theme.card, 0.88), radius=6)
    is_left, y = box.cx < plot.cx - 1, box.y + 5 + large / 2
    for line, size, heavy in zip(lines, sizes, bold, strict=True):
        x, colour = box.x + 7 if is_left else box.right - 7, getattr(c.theme, line.ink)
        c.text(
            x, y, line.text, size, colour, bold=heavy, align="left" if is_left else "right", room=box.w - 10
        )
        y += 9 + size / 2 + (size == 12)


def paint_class(
    c: Canvas, frame: Frame, heights: Sequence[tuple[float, int, float]], wide: float, stacked: bool
) -> None:
    """For each column its place, its count and its share. A dot for each result, if they are few enough."""
    for x, count, share in heights:
        top = frame.y(share)
        pitch = (frame.plot.bottom - top) / max(count, 1)
        if count and stacked and pitch >= 3.5:
            radius = min(pitch / 2 - 0.3, max(wide / 2, 3.2), 6)
            if pitch > 3 * radius:
                c.line((x, frame.plot.bottom), (x, top + pitch / 2), translucent(c.theme.purple, 0.35), 1)
            c.dots(
                ((x, frame.plot.bottom - (at + 0.5) * pitch) for at in range(count)), radius, c.theme.purple
            )
        elif count:
            tall, thin = max(frame.plot.bottom - top, 2), min(wide, 9)
            c.rect(Box(x - thin / 2, frame.plot.bottom - tall, thin, tall), c.theme.purple, radius=2)


def paint_normal(c: Canvas, frame: Frame, mean: float, sd: float, cumulative: bool) -> None:
    """At each place, the height of a bar there if the measure were normal."""
    bars, half = frame.bars, frame.bars.axis.width / 2
    ends = [bars.value_at(end) for end in (max(frame.x.low, 0.5), min(frame.x.high, bars.axis.bars + 0.5))]
    values = np.linspace(ends[0], ends[1], _CURVE_POINTS).tolist()

    def below(value: float) -> float:
        return math.erfc((mean - value) / sd / math.sqrt(2)) / 2

    heights = (below(value + half) - (0 if cumulative else below(value - half)) for value in values)
    points = [(frame.at(value), frame.y(height)) for value, height in zip(values, heights, strict=True)]
    for is_within, run in groupby(points, lambda point: cumulative or point[1] > frame.plot.y + 1e-6):
        if is_within:
            c.polyline(list(run), c.theme.warm, 1.8)


def paint_box(c: Canvas, frame: Frame, spread: Spread, y: float, colour: QColor) -> None:
    """The middle 90% as a line, the middle half as a box, the median as a stroke and the mean as a dot."""
    at = {each: frame.at(value) for each, value in spread.percentiles.items()}
    if 5 in at and 95 in at:
        c.line((at[5], y), (at[95], y), colour, 1.2)
        for end in (at[5], at[95]):
            c.line((end, y - 3), (end, y + 3), colour, 1.2)
    if 25 in at and 75 in at:
        c.rect(Box(at[25], y - 4.5, at[75] - at[25], 9), c.theme.tint(colour, 0.2), colour, 1.1, radius=2)
    if 50 in at:
        c.line((at[50], y - 4.5), (at[50], y + 4.5), colour, 2.6)
    if math.isfinite(spread.mean):
        c.circle(frame.at(spread.mean), y, 2.6, c.theme.card, colour, 1.3)


def paint_guesses(c: Canvas, frame: Frame, guesses: Sequence[float]) -> None:
    """One beyond the plot waits at its edge."""
    plot = frame.plot
    for x, count in Counter(round(clamp(frame.at(guess), plot.x, plot.right)) for guess in guesses).items():
        c.line((x, plot.y), (x, plot.bottom), translucent(c.theme.warm, 0.55), 1, dashed=True)
        for y in (plot.y + 7 * at for at in range(min(count, int(plot.h // 7)))):
            c.polygon([(x - 5, y), (x + 5, y), (x, y + 8)], c.theme.warm, c.theme.card, 0.8)


def paint_foot(c: Canvas, box: Box, runs: Sequence[Sequence[Words]]) -> None:
    x = box.x
    for index, run in enumerate(runs):
        if index and x + sum(c.text_width(each.text, 12) + 5 for each in run) > box.right:
            return
        for each in run:
            x += 5 + c.text(
                x, box.cy, each.text, 12, getattr(c.theme, each.ink), align="left", room=max(box.right - x, 1)
            )
        x += _RUN_GAP - 5
