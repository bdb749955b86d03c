"""A spinner with its slices in proportion. Those too thin for their names have them in a key."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from chancelab_gui.drawing.kit import Box, Canvas, ease_out, lerp, noise, on_circle, phase
from chancelab_gui.drawing.measuring import width_of
from chancelab_gui.library.built.history import Floats
from chancelab_gui.library.built.key import paint_key
from chancelab_gui.library.built.looks import colours
from chancelab_gui.library.built.sources.base import LEAVES, SourceView, Spot, Turn
from chancelab_gui.library.built.words import LINE, write

_MOST_SLICES = 60
_LABEL = 0.64
"""How far out the names stand, as a share of the radius."""


class Slice(NamedTuple):
    """In turns. Of a great many, neighbours are drawn as one, which has no `kind`."""

    start: float
    share: float
    kind: int | None


class Spinner(SourceView):
    @cached_property
    def _edges(self) -> Floats:
        return np.cumsum(np.array([0, *self.amounts.values()], float) / float(self.total), dtype=np.float64)

    @cached_property
    def _places(self) -> dict[float, int]:
        return {kind: place for place, kind in enumerate(self.amounts)}

    @cached_property
    def _slices(self) -> list[Slice]:
        kinds, edges = list(self.amounts), self._edges
        cuts = np.arange(len(edges))
        if len(kinds) > _MOST_SLICES:
            after = np.searchsorted(edges, np.arange(1, 36) / 36)
            wide = np.flatnonzero(np.diff(edges) > 1 / 36)
            cuts = np.unique(np.concatenate([[0, len(kinds)], after, wide]))
        return [
            Slice(float(edges[a]), float(edges[b] - edges[a]), kinds[a] if b == a + 1 else None)
            for a, b in zip(cuts.tolist(), cuts[1:].tolist(), strict=False)
        ]

    def needle(self, index: int) -> float:
        """Where it stops at a step, in turns."""
        if index < 0:
            return 0
        place = self._places[self.drawn(index)]
        return float(lerp(self._edges[place], self._edges[place + 1], 0.12 + 0.76 * noise(index, 7)))

    def _fits(self, part: Slice, radius: float, lines: list[str], size: int) -> bool:
        """Whether the corners of its label all lie in the slice, and clear of the hub."""
        x, y = on_circle(0, 0, _LABEL * radius, part.start + part.share / 2)
        across, down = max(width_of(line, size, True) for line in lines) / 2 + 1, 0.6 * size * len(lines)
        return all(
            0.14 * radius < math.hypot(x + dx, y + dy) < radius
            and (math.atan2(x + dx, -y - dy) / math.tau - part.start) % 1 <= part.share
            for dx in (-across, across)
            for dy in (-down, down)
        )

    def _label(self, part: Slice, radius: float) -> tuple[list[str], int, bool]:
        """The fullest that fits, its size, and whether that leaves nothing to be said."""
        if part.kind is None:
            return [], 12, False
        look, chance = self.look(part.kind), self.chance(part.kind)
        is_enough = self.is_fair and len(self.amounts) > 2
        for lines, is_all in (
            *[([look.name, chance], True)] * (not is_enough),
            ([look.name], is_enough),
            ([look.short], False),
        ):
            for size in (15, 12) if radius > 75 else (12,):
                if self._fits(part, radius, lines, size):
                    return lines, size, is_all
        return [], 12, False

    @cached_property
    def _labels(self) -> Callable[[float], list[tuple[list[str], int, bool]]]:
        """Those of all the slices, for a radius."""
        return lru_cache(maxsize=8)(lambda radius: [self._label(part, radius) for part in self._slices])

    def _needs_key(self, radius: float) -> bool:
        return not all(is_all for _, _, is_all in self._labels(radius))

    def height(self, width: float) -> float:
        radius = _radius(Box(0, 0, width, width))
        return 2.14 * radius + self._needs_key(radius) * (1 if self.supply.is_range else 3) * LINE

    def paint(self, c: Canvas, box: Box, turn: Turn) -> Spot:
        radius = _radius(box)
        if self._needs_key(radius):
            box = self._paint_key(c, box)
            radius = _radius(box)
        x, y, theme = box.cx, box.cy, c.theme
        for at, part in enumerate(self._slices):
            look = self.look(part.kind) if part.kind is not None else None
            fill = colours(theme, look.hue, look.shade)[0] if look else (theme.cool, theme.sky)[at % 2]
            if part.share < 1:
                c.sector(x, y, radius, part.start, max(part.share, 0.002), fill)
            else:
                c.circle(x, y, radius, fill)
        for before, part in zip(self._slices[-1:] + self._slices, self._slices, strict=False):
            if part.share < 1 and min(before.share, part.share) * radius > 1.5:
                c.line((x, y), on_circle(x, y, radius, part.start), theme.card, 1.5)
        c.circle(x, y, radius + 2.5, None, theme.ghost, 2)
        start, end = self.needle(self.before(turn)), self.needle(turn.at)
        angle = start + ((end - start) % 1 + 2) * ease_out(phase(turn.t, 0, LEAVES)) if turn.t < 1 else end
        self._paint_labels(c, x, y, radius)
        with c.moved(x, y, 360 * angle, radius / 60):
            c.polygon([(0, -27), (4.5, 3), (0, 10), (-4.5, 3)], theme.ink, theme.card, 1)
            c.circle(0, 0, 1.8, theme.card)
            # The needle is short to spare the names, so a mark on the rim shows just where it points.
            c.polygon([(0, -55), (3.6, -63.5), (-3.6, -63.5)], theme.ink, theme.card, 0.8)
        return Spot(*on_circle(x, y, 0.75 * radius, end), 4)

    def _paint_key(self, c: Canvas, box: Box) -> Box:
        if not (self.supply.is_range and box.h >= 50):
            return paint_key(c, box, self.chances(box))
        ends = " to ".join(self.look(end(self.amounts)).name for end in (min, max))
        write(c, box.cx, box.bottom - 8, ends * (width_of(ends) <= box.w), box.w, 13, c.theme.muted)
        return box.inset(0, 0, 0, LINE)

    def _paint_labels(self, c: Canvas, x: float, y: float, radius: float) -> None:
        for part, (lines, size, _) in zip(self._slices, self._labels(radius), strict=True):
            if part.kind is not None and lines:
                look = self.look(part.kind)
                ink = colours(c.theme, look.hue, look.shade)[1]
                across, down = on_circle(x, y, _LABEL * radius, part.start + part.share / 2)
                for row, line in enumerate(lines):
                    drop = 1.2 * size * (row - (len(lines) - 1) / 2)
                    c.text(across, down + drop, line, 12 if row else size, ink, bold=not row)


def _radius(box: Box) -> float:
    return max(4, min(box.w, box.h, 280) / 2 / 1.07)
