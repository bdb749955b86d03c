"""The path of a total between the ends at which its drawing stops."""

import math
from operator import attrgetter

import numpy as np

from chancelab import wording
from chancelab_gui.drawing.kit import Box, Canvas, Point, Scale, between, clamp, token
from chancelab_gui.drawing.measuring import width_of
from chancelab_gui.library.built.history import History
from chancelab_gui.library.built.lanes import Lane
from chancelab_gui.library.built.sources.axis import AXIS, paint_axis, tick_text

_BUCKETS = 140


class Path:
    """A long one keeps the highest and the lowest point of each stretch."""

    def __init__(self, history: History, lane: Lane) -> None:
        action, params = lane.site.action, history.params
        self._start = float(action.start.of(params))
        self._low, self._high = (float(end.of(params)) if end else None for end in (action.low, action.high))
        totals = map(attrgetter("total"), history.steps[lane.span.start : lane.span.stop])
        self._totals = np.concatenate([[self._start], np.fromiter(totals, float, len(lane.span))])
        ends = [end for end in (self._low, self._high) if end is not None]
        self._range = min(float(self._totals.min()), *ends), max(float(self._totals.max()), *ends)
        self._length = max(4, math.ceil(1.12 * len(lane.span)))
        stretch = math.ceil(len(self._totals) / _BUCKETS)
        whole = len(self._totals) // stretch * stretch
        buckets, firsts = self._totals[:whole].reshape(-1, stretch), np.arange(0, whole, stretch)
        self._kept = np.unique([0 * firsts, firsts + buckets.argmin(axis=1), firsts + buckets.argmax(axis=1)])

    def _scales(self, box: Box) -> tuple[Scale, Scale]:
        levels = (each for each in (self._low, self._start, self._high) if each is not None)
        margin = min(max(width_of(tick_text(each), bold=True) for each in levels) + 10, 0.4 * box.w)
        plot = box.inset(margin, 9, 8, 9 + (AXIS - 4) * (box.h >= 90))
        return Scale(0, self._length, plot.x, plot.right), Scale(*self._range, plot.bottom, plot.y)

    def point(self, box: Box, draws: int) -> Point:
        x, y = self._scales(box)
        return x(draws), y(float(self._totals[draws]))

    def paint(self, c: Canvas, box: Box, draws: float) -> None:
        theme, (x, y), done = c.theme, self._scales(box), int(draws)
        total, taken = float(self._totals[done]), list[float]()
        if box.h >= 90:
            paint_axis(c, box, x, y.start + 5, True)
        for level, colour in ((self._high, theme.good), (self._low, theme.warm), (self._start, theme.muted)):
            if level is not None:
                is_end = level != self._start
                c.line(
                    (x.start, y(level)),
                    (x.end, y(level)),
                    colour if is_end else theme.ghost,
                    1.5 if is_end else 1,
                    True,
                )
                is_clear = all(abs(y(level) - other) > 13 for other in taken)
                if is_clear and width_of(tick_text(level), bold=True) <= x.start - 8 - box.x:
                    c.text(x.start - 8, y(level), tick_text(level), 12, colour, bold=is_end, align="right")
                    taken.append(y(level))
        kept = [*self._kept[self._kept < done].tolist(), done]
        head = between(self.point(box, done), self.point(box, math.ceil(draws)), draws - done)
        line = [(x(at), y(value)) for at, value in zip(kept, self._totals[kept].tolist(), strict=True)]
        c.polyline([*line, head], theme.cool, 2.5 if self._length < 60 else 1.6)
        if self._length < 40:
            c.dots(line, 3.2, theme.cool)
        is_high, is_low = (
            self._high is not None and total >= self._high,
            self._low is not None and total <= self._low,
        )
        colour = theme.good if is_high else theme.warm if is_low else theme.cool
        token(c, *head, 6, colour)
        text = wording.number(total, 4)
        width = width_of(text, 13, True) + 14
        if width <= x.end - x.start:
            # The path has not been to the right of its head, so the tag stands there for as long as it can.
            left = min(head[0] + 9, box.right - width)
            aside = clamp((head[0] + 9 - left) / 10) * (20 if head[1] < (y.start + y.end) / 2 else -20)
            tag = Box(left, clamp(head[1] + aside, y.end, y.start - 2) - 9, width, 18)
            c.rect(tag, colour, radius=9)
            c.text(tag.cx, tag.cy, text, 13, theme.on_colour, bold=True)
