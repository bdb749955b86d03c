"""The walk on its grid, beside the coin and the swarm."""

import math
from itertools import pairwise

from chancelab.solvers.wirefly import Cards
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Point,
    badge,
    between,
    clamp,
    coin,
    ease,
    flipping_coin,
    lerp,
    pack,
    phase,
    pop,
    readout,
    token,
    translucent,
)
from chancelab_gui.drawing.stage import Moment, Stage

X_LABEL = "opponent's life when this streak began"
_LANDED = 0.55
_DULL = 0.01
"""Once a whole winning streak is less likely than this, flips are hurried."""


def lethal_zone(c: Canvas, graph: Graph, edge: int) -> None:
    """Shade where wireflies × `edge` reaches the life at which the streak began."""
    if edge <= 0:
        return
    left = max(graph.x.low, graph.y.low * edge)
    right = min(graph.x.high, graph.y.high * edge)
    if right <= left:
        return
    ends = [graph(left, left / edge), graph(right, right / edge)]
    top = [graph(right, graph.y.high), graph(graph.x.low, graph.y.high)]
    c.polygon([*ends, *top], translucent(c.theme.good, 0.13))
    c.line(ends[0], ends[1], c.theme.good, 2.2)
    if ends[1][0] - graph.plot.x > 80 and ends[0][1] - graph.plot.y > 50:
        c.text(graph.plot.x + 12, graph.plot.y + 16, "lethal", 14, c.theme.good, bold=True, align="left")


def wirefly(c: Canvas, x: float, y: float, size: float) -> None:
    with c.moved(x, y, scale=size / 30):
        for side in (-1, 1):
            with c.moved(side * 7.5, -4, side * -32, squash=0.5):
                c.circle(0, 0, 7.5, translucent(c.theme.sky, 0.55), c.theme.cool, 1)
        c.line((0, -2), (0, 9), c.theme.cool, 6)
        c.circle(0, -7, 3.6, c.theme.cool)


class WireflyStage(Stage):
    def prepare(self) -> None:
        self.cards = Cards.of(self.p)
        self.path: list[Point] = [(self.p.life, 0), *((step.life, step.wireflies) for step in self.steps)]
        # The corners of the path: between them it runs straight up, or stands still.
        self.corners = [0] + [
            index + 1
            for index, step in enumerate(self.steps)
            if step.destroyed
            or (step.heads and index + 1 < len(self.steps) and not self.steps[index + 1].heads)
        ]
        self.tallest = [0.0]
        for _, wireflies in self.path[1:]:
            self.tallest.append(max(self.tallest[-1], wireflies))

    def seconds(self, index: int) -> float:
        step = self.steps[index]
        left = len(self.steps) - index
        hopeless = (
            self.cards.heads ** self.cards.needed(step.life) < _DULL and index > 3 and self.replay.trial
        )
        if hopeless and not (self.measures.get("wins") and left <= self.measures["wireflies"]):
            return 0.07
        return 1.3 if step.heads or step.destroyed else 0.8

    def place(self, m: Moment) -> str:
        return f"flip {m.at + 1:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        grid, side = c.area.columns(3, 2, gap=20)
        move = m.t if m.hurried else ease(phase(m.t, _LANDED - 0.1, 1))
        here = between(self.path[max(m.at, 0)], self.path[m.at + 1], move)
        self._grid(c, m, grid, here, lerp(self.tallest[max(m.at, 0)], self.tallest[m.at + 1], move))
        self._coins(c, m, side)
        self._swarm(c, m, side.inset(0, 0.52 * side.h, 0, 0), move)

    def _grid(self, c: Canvas, m: Moment, box: Box, here: Point, tallest: float) -> None:
        edge = self.cards.edge
        reach = max(here[0] + self.p.gain * here[1], self.p.life)
        # The view widens until it holds a few of the longest streaks, and then slides along with the walk.
        right = max(reach + 2 * self.p.gain, self.p.life + 6 * self.p.gain, 8)
        left = max(
            0.0,
            self.p.life - 18 * self.p.gain,
            min(right - max(24, 3 * tallest) * self.p.gain, here[0] - self.p.gain),
        )
        top = max(5.0, tallest + 1.5, 1.2 * tallest, min(right / max(edge, 1) * 0.85, 14))
        graph = Graph(box, (left, right), (0, top), X_LABEL, "wireflies", 30)
        graph.frame(c, whole_x=True, whole_y=True, grid=True)
        lethal_zone(c, graph, edge)
        if edge <= 0 or (left + 0.25 * (right - left)) / edge >= top:
            words = (
                f"lethal at {math.ceil(here[0] / edge):,} wireflies ↑" if edge > 0 else "nothing is lethal"
            )
            badge(c, graph.plot.cx, graph.plot.y + 14, words, c.theme.good, size=12, solid=False)
        seen = [self.path[index] for index in self.corners if index <= max(m.at, 0)]
        points = [*seen[-80:], self.path[max(m.at, 0)], here]
        with c.clipped(graph.plot.inset(-5, -8)):
            for start, end in pairwise(points):
                if start != end and end[0] >= left:
                    climbs = start[0] == end[0]
                    colour = c.theme.cool if climbs else c.theme.warm
                    c.line(graph(*start), graph(*end), colour, 3 if climbs else 1.8, dashed=not climbs)
            visited = self.path[max(0, m.at - 150) : max(m.at, 0) + 1] if graph.y.unit > 6 else []
            c.dots({graph(*point) for point in visited}, clamp(graph.y.unit / 5, 1.2, 3), c.theme.ink)
        x, y = graph(*here)
        won = self.measures.get("wins")
        if won and m.ending:
            c.circle(x, y, 8 + 8 * pop(m.ending), translucent(c.theme.good, 0.3))
        token(c, x, y, 8.5, c.theme.good if won and m.ending else c.theme.cool)

    def _coins(self, c: Canvas, m: Moment, box: Box) -> None:
        radius = 0.15 * box.h
        t = 1 if m.hurried else phase(m.t, 0, _LANDED)
        y = box.y + 1.45 * radius
        if m.step is None:
            coin(c, box.cx, y, radius, True, "??")
        else:
            flipping_coin(c, box.cx, y, radius, m.step.heads, t)
        fits = int(box.w / 24)
        arrived = 1 if m.hurried else phase(m.t, _LANDED, _LANDED + 0.3)
        shown = m.at + ease(arrived)
        first = box.cx - (min(shown, fits) - 1) * 12 - max(0, shown - fits) * 24
        for index in range(max(0, m.at - fits), m.at + 1):
            grown = pop(arrived) if index == m.at else clamp(index - (shown - fits) + 1)
            if grown > 0.05:
                coin(c, first + 24 * index, box.y + 0.45 * box.h, 10 * grown, self.steps[index].heads)

    def _swarm(self, c: Canvas, m: Moment, box: Box, move: float) -> None:
        flies, numbers = box.rows(2, 3)
        before, after = self.path[max(m.at, 0)], self.path[m.at + 1]
        life, wireflies = after if move > 0.4 else before
        ending = m.ending if self.measures else 0
        if ending:
            words = "Lethal: you win" if self.measures.get("wins") else "Hopeless: you lose"
            colour = c.theme.good if self.measures.get("wins") else c.theme.warm
            badge(c, flies.cx, flies.cy, words, colour, ending, 15)
        with c.faded(1 - phase(ending, 0, 0.3)):
            count = min(int(max(before[1], after[1])), 60)
            places, size = pack(count, flies, 1.05, 36)
            for number, (x, y) in enumerate(places):
                grown = 1 - move if after[1] < before[1] else pop(move) if number >= before[1] else 1
                wirefly(c, x, y, size * grown)
            with c.faded(1 if not count else 0 if after[1] else phase(move, 0.8, 1)):
                c.text(flies.cx, flies.cy, "no wireflies", 13, c.theme.muted)
        mine, theirs = numbers.columns(1, 1)
        readout(c, mine.cx, mine.cy, "Your power", f"{wireflies * self.p.power:,}", c.theme.cool, mine.w - 8)
        actual = f"{life + wireflies * self.p.gain:,}"
        readout(c, theirs.cx, theirs.cy, "Opponent's life", actual, c.theme.warm, theirs.w - 8)
