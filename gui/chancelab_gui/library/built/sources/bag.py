"""A bag with its marbles. One that holds too many to draw has a heap in the same proportions."""

import math
from bisect import bisect_right
from functools import cache, cached_property

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from chancelab_gui.drawing.kit import Box, Canvas, Point, between, blend, clamp, ease, lerp, noise, phase
from chancelab_gui.drawing.measuring import width_of
from chancelab_gui.library.built.key import Entry, paint_key
from chancelab_gui.library.built.pieces import LETTERED, paint_piece
from chancelab_gui.library.built.sources.base import LEAVES, SourceView, Spot, Turn
from chancelab_gui.library.built.words import LINE

_MOST = 110
_MOUTH: Point = (0, 9)
_FLOOR, _BRIM = 97.5, 27
_WALL = (
    ((25, 0), (18, 11), (25, 17), (35, 27)),
    ((35, 27), (49, 41), (59, 57), (58, 76)),
    ((58, 76), (57, 96), (34, 100), (0, 100)),
)
"""The right side of a bag 100 high, as Bézier curves from its lip to the middle of its floor."""


def _shape() -> QPainterPath:
    shape = QPainterPath(QPointF(*_WALL[0][0]))
    for _, *points in _WALL:
        shape.cubicTo(*(QPointF(x, y) for x, y in points))
    for *points, _ in reversed(_WALL):
        shape.cubicTo(*(QPointF(-x, y) for x, y in reversed(points)))
    return shape


_SHAPE = _shape()


@cache
def _heap(count: int) -> tuple[list[Point], float]:
    """Places from the floor up, and the largest radius that lets the bag hold so many."""
    t = np.linspace(0, 1, 20)[:, None]
    wall = np.concatenate(
        [sum(math.comb(3, k) * t**k * (1 - t) ** (3 - k) * curve[k] for k in range(4)) for curve in _WALL]
    )
    radius = min(11, 39 / math.sqrt(count))
    while True:
        pitch, places = 2.08 * radius, []
        for row in range(int((_FLOOR - _BRIM - 2 * radius) / (0.87 * pitch)) + 1):
            x = (np.arange(int(58 / pitch) + 1) + 0.5 * (row % 2 == 0)) * pitch
            y = _FLOOR - radius - 0.87 * pitch * row - (x / 58) ** 2 * 11
            clear = np.hypot(x[:, None] - wall[:, 0], y[:, None] - wall[:, 1]).min(axis=1) > radius + 1
            inside = clear & (x < np.interp(y, wall[:, 1], wall[:, 0]))
            for across, down in zip(x[inside].tolist(), y[inside].tolist(), strict=True):
                places += [(side, down) for side in sorted({across, -across})]
        if len(places) >= count:
            return places[:count], radius
        radius *= 0.96


class Bag(SourceView):
    @cached_property
    def _states(self) -> tuple[list[int], list[list[int]], list[int]]:
        """The steps that take a marble, the kinds in the heap before each and after all, and each's place.

        The top marble rolls into the hole, so the heap stays whole.
        """
        count = _MOST // 2 if self.supply.shares else min(int(self.total), _MOST)
        ends = np.cumsum(np.array(list(self.amounts.values()), float))
        picks = np.searchsorted(ends, (np.arange(count) + 0.5) * ends[-1] / count)
        kinds = np.array(list(self.amounts))[picks].tolist()
        heap = [kinds[at] for at in sorted(range(count), key=lambda at: noise(at, count, 5))]
        leaving = []
        for kind in set(kinds) if self.is_emptied else ():
            steps, shown, held = self.taken[self.taken_kinds == kind], heap.count(kind), self.amounts[kind]
            draws = (math.ceil((nth + 1) * held / shown) for nth in range(shown))
            leaving += [(int(steps[draw - 1]), kind) for draw in draws if draw <= len(steps)]
        heaps, holes = [heap], []
        for step, kind in sorted(leaving):
            heap = list(heap)
            holes.append(_pick(heap, kind, step))
            heap[holes[-1]] = heap[-1]
            heaps.append(heap[:-1])
            heap = heaps[-1]
        return sorted(step for step, _ in leaving), heaps, holes

    def _entry(self, kind: int, turn: Turn) -> Entry:
        if self.supply.shares:
            return Entry.of(self.look(kind), self.chance(kind))
        look = self.look(kind)
        times = "× " * (look.name == look.short)
        return Entry.of(look, f"{times}{self.left_of(kind, turn):,}", f"{times}{self.amounts[kind]:,}")

    def _needs_key(self, box: Box) -> bool:
        """Unless the marbles can be counted, and each says all there is to say."""
        heap = self._states[1][0]
        if self.supply.is_range or len(self.amounts) > 40:
            return False
        size = 2 * _heap(len(heap))[1] * min(box.w / 120, (box.h - 1.5 * LINE) / 102)
        looks = list(map(self.look, self.amounts))
        is_plain = all(look.name == look.short or look.is_coloured for look in looks)
        is_lettered = size >= max(LETTERED, *(width_of(look.short, 10, True) + 4 for look in looks))
        return self.supply.shares or len(heap) > 20 or not is_plain or not is_lettered

    def height(self, width: float) -> float:
        height = 0.86 * min(width, 300) + 2 * LINE
        return height + 2 * LINE * self._needs_key(Box(0, 0, width, height))

    def paint(self, c: Canvas, box: Box, turn: Turn) -> Spot:
        if self._needs_key(box):
            entries = (self._entry(kind, turn) for kind in self.amounts)
            box = paint_key(c, box, self.key(entries, box.inset(0, 0, 0, LINE)))
        box = self.paint_count(c, box, turn, "inside")
        box = box.inset(0, clamp(0.3 * (box.h - 130), 0, 24), 0, 0)  # Headroom for a marble to come out.
        scale, theme = min(box.w / 120, box.h / 102), c.theme
        top = box.bottom - 101 * scale
        with c.moved(box.cx, top, scale=scale):
            edge = blend(theme.ghost, theme.muted, 0.15)
            c.path(_SHAPE, theme.field, edge, min(2.5 / scale, 2.5))
        marbles, radius = self._marbles(turn)
        size = 2 * radius * scale
        for kind, (x, y) in marbles:
            look = self.look(kind)
            paint_piece(c, look, Box.around(box.cx + x * scale, top + y * scale, size, size), look.short)
        return Spot(box.cx, top + _MOUTH[1] * scale, size)

    def _marbles(self, turn: Turn) -> tuple[list[tuple[float, Point]], float]:
        """Each kind with its place, the one that moves last, and their radius."""
        steps, heaps, holes = self._states
        places, radius = _heap(len(heaps[0]))
        state = bisect_right(steps, turn.at - (turn.t < 1))
        heap = heaps[state]
        marbles: list[tuple[float, Point]] = list(zip(heap, places, strict=False))
        if turn.at < 0 or turn.t == 1:
            return marbles, radius
        kind, rise = self.drawn(turn.at), ease(phase(turn.t, 0, LEAVES))
        if steps[state : state + 1] == [turn.at]:
            hole, (last, start) = holes[state], marbles.pop()
            if hole < len(marbles):
                marbles[hole] = last, between(start, places[hole], ease(phase(turn.t, 0.25, 0.85)))
        elif kind in heap and not self.history.steps[turn.at].site.keeps:
            hole = _pick(heap, kind, turn.at)
            del marbles[hole]
            return [*marbles, (kind, _lifted(places[hole], rise - ease(phase(turn.t, 0.6, 1))))], radius
        else:
            hole = len(heap) // 2
        return marbles + [(kind, _lifted(places[hole], rise))] * (turn.t <= LEAVES), radius


def _pick(heap: list[int], kind: float, step: int) -> int:
    places = [at for at, each in enumerate(heap) if each == kind]
    return places[int(noise(step) * len(places))]


def _lifted(start: Point, t: float) -> Point:
    """It comes to the middle before the neck does."""
    return lerp(start[0], _MOUTH[0], min(1, 1.25 * t)), lerp(start[1], _MOUTH[1], t)
