"""`Walk`: a path that grows, against time or in the plane."""

import math

import numpy as np
from numpy.typing import NDArray

from chancelab import wording
from chancelab.model.snapshots import WalkSnapshot
from chancelab_gui.drawing.kit import Box, Canvas, Scale, ease, lerp, ticks, token
from chancelab_gui.drawing.stage.pictures import lettering
from chancelab_gui.drawing.stage.pictures.base import Painter

_MOST_POINTS, _FRESH = 900, 12


class WalkPainter(Painter[WalkSnapshot]):
    tall = True

    def prepare(self) -> None:
        """Entries that carry on a path share it, and each knows how much of it there is by then."""
        paths: list[list[tuple[float, ...]]] = [[]]
        self._reach: list[tuple[int, int]] = []
        for walk in self.history:
            if not walk.whole:
                paths[-1] += walk.points
            elif list(walk.points[: len(paths[-1])]) == paths[-1]:
                paths[-1] = list(walk.points)
            else:
                paths.append(list(walk.points))
            self._reach.append((len(paths) - 1, len(paths[-1])))
        self._planar = any(path and len(path[0]) == 2 for path in paths)
        self._paths = [
            np.array(path if self._planar else [(at, y) for at, (y,) in enumerate(path)], float).reshape(
                -1, 2
            )
            for path in paths
        ]
        points = np.concatenate(self._paths)
        levels = [height for walk in self.history for _, height in walk.levels]
        self._spans = _span(points[:, 0]), _span(np.append(points[:, 1], levels))
        self._whole = (points == np.round(points)).all(axis=0).tolist()

    def _scales(self, plot: Box) -> tuple[Scale, Scale]:
        (left, right), (low, high) = self._spans
        if self._planar:
            unit = 1.12 * max((right - left) / plot.w, (high - low) / plot.h) / 2
            left, right = ((left + right) / 2 + way * unit * plot.w for way in (-1, 1))
            low, high = ((low + high) / 2 + way * unit * plot.h for way in (-1, 1))
        else:
            left, low, high = 0, low - 0.07 * (high - low), high + 0.07 * (high - low)
        return Scale(left, right, plot.x, plot.right), Scale(low, high, plot.bottom, plot.y)

    def paint(self, c: Canvas, box: Box, before: int, now: int, t: float) -> None:
        theme = c.theme
        plot = box.inset(30, 8, 12, 20)
        numbers = _marks(self._scales(plot)[1], plot.h / 28, self._whole[1])
        plot = plot.inset(max([0, *(c.text_width(text, 11) - 18 for _, text in numbers)]), 0, 0, 0)
        x, y = self._scales(plot)
        _paint_axes(c, box, plot, x, y, self._whole, self._planar)
        _paint_levels(c, plot, y, self.history[max(now, 0)].levels)
        if now < 0 or not self._reach[now][1]:
            return
        path, count = self._reach[now]
        had = self._reach[before][1] if before >= 0 and self._reach[before][0] == path else 1
        reached = lerp(max(had, 1), count, ease(t)) - 1
        points, last = self._paths[path], int(reached)
        head = points[last] + (reached - last) * (points[min(last + 1, count - 1)] - points[last])
        stride, fresh = math.ceil(len(points) / _MOST_POINTS), max(0, last - _FRESH)
        older = [(x(a), y(b)) for a, b in points[:fresh:stride].tolist()]
        newer = [(x(a), y(b)) for a, b in [*points[fresh : last + 1].tolist(), head.tolist()]]
        line, width = older + newer, 2 if len(points) > 150 else 2.5
        c.polyline(line, theme.tint(theme.cool, 0.5 if self._planar else 1), width)
        if self._planar:
            c.polyline(newer, theme.cool, 2.5)
        c.circle(*line[0], 4, theme.card, theme.cool, 2)
        token(c, *line[-1], 7, theme.warm)


def _span(values: NDArray[np.float64]) -> tuple[float, float]:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    if high - low > max(1e-9 * abs(high), 1e-100):
        return low, high
    return low - max(1, 0.1 * abs(low)), high + max(1, 0.1 * abs(high))


def _marks(scale: Scale, most: float, whole: bool) -> list[tuple[float, str]]:
    values = ticks(scale.low, scale.high, max(most, 1), whole)
    return [(scale(value), wording.signed(f"{value:,.12g}".replace("e+", "e"))) for value in values]


def _paint_axes(c: Canvas, box: Box, plot: Box, x: Scale, y: Scale, whole: list[bool], planar: bool) -> None:
    theme = c.theme
    for at, text in _marks(y, plot.h / 28, whole[1]):
        c.line((plot.x, at), (plot.right, at), theme.ghost if text == "0" else theme.faint, 1)
        if c.text_width(text, 11) <= plot.x - 8 - box.x:
            c.text(plot.x - 8, at, text, 11, theme.muted, align="right")
    free = box.x
    for at, text in _marks(x, plot.w / (28 if planar else 56), whole[0]):
        if planar:
            c.line((at, plot.y), (at, plot.bottom), theme.ghost if text == "0" else theme.faint, 1)
        half = c.text_width(text, 11) / 2
        if free <= at - half and at + half <= box.right:
            c.text(at, plot.bottom + 12, text, 11, theme.muted)
            free = at + half + 6


def _paint_levels(c: Canvas, plot: Box, y: Scale, levels: tuple[tuple[str, float], ...]) -> None:
    """Each label has its own part of the width, so that close levels stay legible."""
    for index, (label, height) in enumerate(levels):
        at, colour, room = y(height), c.theme.series(index + 2), plot.w / len(levels)
        c.line((plot.x, at), (plot.right, at), colour, 1.5, dashed=True)
        width = min(c.text_width(label, 12, True) + 12, room - 10)
        is_crowded = any(abs(y(other) - at) < 18 for _, other in levels[:index])
        tag = Box(plot.x + 8 + is_crowded * index * room, at - 8, width, 16)
        if label:
            c.rect(tag, c.theme.card, radius=8)
            lettering.line(c, tag.cx, at, label, 12, colour, width - 6, True)
