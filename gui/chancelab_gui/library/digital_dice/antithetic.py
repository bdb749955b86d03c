"""Two quarter circles, sampled plainly and with mirrors, and the two estimates closing in on π."""

import math
from itertools import accumulate, pairwise

from PySide6.QtGui import QColor

from chancelab.solvers.antithetic import moments, variance
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_decimal
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Point,
    badge,
    between,
    ease,
    ease_out,
    legend,
    lerp,
    phase,
    pop,
    token,
    translucent,
)
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.state.exhibit import Exhibit

_KEPT = 30
"""About how many pairs stay on each square."""


def arc(u: float) -> float:
    return math.sqrt(1 - u * u)


def on_square(square: Box, point: Point) -> Point:
    return square.x + point[0] * square.w, square.bottom - point[1] * square.h


class AntitheticStage(Stage):
    def prepare(self) -> None:
        self.darts = self.p.estimator == "darts"
        self.estimates = [[step.plain for step in self.steps], [step.mirrored for step in self.steps]]
        self.pairs = [
            [(self._drawn(*step.first), self._drawn(*step.second)) for step in self.steps],
            [(self._drawn(u, v), self._drawn(1 - u, 1 - v)) for u, v in (step.first for step in self.steps)],
        ]
        # The chart holds all that is still to come, and stops narrowing once the wild start is over.
        misses = [max(abs(step.plain - math.pi), abs(step.mirrored - math.pi)) for step in self.steps]
        ahead = list(accumulate(reversed(misses), max))[::-1]
        self.reaches = [1.15 * max(miss, ahead[len(ahead) // 12]) for miss in ahead]

    def _drawn(self, u: float, v: float) -> Point:
        return u, v if self.darts else arc(u)

    def seconds(self, index: int) -> float:
        return 1.8 if index < 3 else 0.7

    def place(self, m: Moment) -> str:
        return f"pair {m.at + 1:,} of {self.p.pairs:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        side = min(c.area.h - 66, 0.28 * c.area.w)
        top = c.area.cy - side / 2 - 6
        moved = 1 if m.hurried else ease(phase(m.t, 0.6, 1))
        errors = [self.measures.get(f"{name}_sq_error", 0) for name in ("plain", "antithetic")]
        for way, colour in enumerate((c.theme.cool, c.theme.warm)):
            square = Box(c.area.x + 8 + way * (side + 22), top, side, side)
            c.text(
                square.cx,
                top - 17,
                ("Plain: a fresh partner", "Mirrored: its opposite")[way],
                13,
                colour,
                bold=True,
            )
            self._square(c, m, square, way, colour)
            values = self.estimates[way]
            value = f"{lerp(values[max(m.at - 1, 0)], values[m.at], moved):.3f}" if m.at + moved > 0 else "?"
            c.text(square.cx, square.bottom + 22, f"π ≈ {value}", 22, bold=True)
            if self.measures and errors[way] <= errors[1 - way]:
                words = "Closer to π" if errors[0] != errors[1] else "As close"
                badge(c, square.cx, square.bottom - 26, words, colour, m.ending)
        self._race(c, m, Box(2 * side + 48, top - 24, c.area.w - 2 * side - 48, side + 62), moved)

    def _square(self, c: Canvas, m: Moment, square: Box, way: int, colour: QColor) -> None:
        theme = c.theme
        c.rect(square, theme.field, theme.ghost, 1)
        c.sector(square.x, square.bottom, square.w, 0, 0.25, theme.tint(colour, 0.17))
        if way and not self.darts:
            c.line((square.cx, square.y), (square.cx, square.bottom), theme.ghost, 1, dashed=True)
        elif way:
            c.circle(square.cx, square.cy, 3, None, theme.muted, 1)
        # An even selection stays put, where the latest would flicker as steps fly by.
        stride = max(1, len(self.steps) // _KEPT)
        kept = [*range(min(m.at, 8)), *range(8, m.at, stride)]
        points = [point for index in kept for point in self.pairs[way][index]]
        if self.darts:
            c.dots((on_square(square, p) for p in points if math.hypot(*p) <= 1), 2.2, colour)
            c.dots((on_square(square, p) for p in points if math.hypot(*p) > 1), 2.2, theme.muted)
        else:
            for x, y in (on_square(square, point) for point in points):
                c.rect(Box(x - 0.5, y, 1, square.bottom - y), translucent(colour, 0.3))
        if m.step is None or m.hurried:
            return
        first, second = (on_square(square, point) for point in self.pairs[way][m.at])
        grown = (phase(m.t, 0, 0.3), phase(m.t, 0.3, 0.65))
        c.line(first, between(first, second, ease(grown[1])), theme.ink, 1.2, dashed=True)
        for (x, y), t in zip((first, second), grown, strict=True):
            if t and self.darts:
                token(c, x, y, 6 * pop(t), colour)
            elif t:
                tip = (x, lerp(square.bottom, y, ease_out(t)))
                c.line((x, square.bottom), tip, colour, 2.5)
                token(c, *tip, 5.5, colour)
        if m.t > 0.65 and not self.darts:  # The pair's average height.
            token(c, *between(first, second, 0.5), 4.5 * pop(phase(m.t, 0.65, 1)), theme.ink)

    def _race(self, c: Canvas, m: Moment, box: Box, moved: float) -> None:
        reach = lerp(self.reaches[max(m.at - 1, 0)], self.reaches[max(m.at, 0)], moved)
        low, high = max(0, math.pi - reach), min(4.1, math.pi + reach)
        graph = Graph(box, (0, self.p.pairs), (low, high), "pairs", margin=38)
        graph.frame(c, whole_x=True)
        c.line(graph(0, math.pi), graph(self.p.pairs, math.pi), c.theme.good, 1.5, dashed=True)
        c.text(graph.plot.x + 12, graph.y(math.pi) - 11, "π", 15, c.theme.good, bold=True)
        if m.at + moved <= 0:
            return
        stride = max(1, len(self.steps) // 40)
        for values, colour in zip(self.estimates, (c.theme.cool, c.theme.warm), strict=True):
            path = [(index + 1, values[index]) for index in range(0, m.at, stride)]
            x, y = max(1, m.at + moved), lerp(values[max(m.at - 1, 0)], values[m.at], moved)
            width = 2.2 if values is self.estimates[1] else 1.3
            with c.clipped(graph.plot):  # Piece by piece, as one jagged outline is slow to fill.
                for start, end in pairwise([*path, (x, y)]):
                    c.line(graph(*start), graph(*end), colour, width)
            token(c, *graph(x, y), 5, colour)


def explain(facts: Facts) -> list[Page]:
    p = facts.p
    alone, shared = moments(p.estimator)
    plain, mirrored = (variance(p.pairs, p.estimator, way) for way in (False, True))

    def heights(c: Canvas) -> None:
        graph = Graph(c.area.inset(0, 30, 0, 0), (0, 1), (0, 4.2), "the random point u", "score", 24)
        graph.frame(c)
        places = [(1 - math.cos(math.pi * index / 80)) / 2 for index in range(81)]
        graph.curve(c, [(0, math.pi), (1, math.pi)], c.theme.good, 1.5, dashed=True)
        graph.curve(c, [(u, 4 * arc(u)) for u in places], c.theme.cool)
        graph.curve(c, [(u, 4 * arc(1 - u)) for u in places], c.theme.purple, dashed=True)
        graph.curve(c, [(u, 2 * (arc(u) + arc(1 - u))) for u in places], c.theme.warm, 3.5)
        names = ("score at u", "at 1 − u", "their average", "π")
        hues = (c.theme.cool, c.theme.purple, c.theme.warm, c.theme.good)
        legend(c, c.area.cx, 10, list(zip(names, hues, strict=True)))

    def darts(c: Canvas) -> None:
        side = min(c.area.w, c.area.h) - 10
        square = Box.around(c.area.cx, c.area.cy, side, side)
        c.sector(square.x, square.bottom, side, 0, 0.25, c.theme.tint(c.theme.cool, 0.25))
        c.sector(square.right, square.y, side, 0.5, 0.25, c.theme.tint(c.theme.warm, 0.25))
        rim = [(math.sin(math.pi * k / 80), math.cos(math.pi * k / 80)) for k in range(41)]
        lens = [*rim, *((1 - u, 1 - v) for u, v in rim)]
        c.polygon([on_square(square, point) for point in lens], c.theme.tint(c.theme.good, 0.3))
        c.rect(square, None, c.theme.ghost)
        for words, place in (("both hit", 0.5), ("only the dart", 0.17), ("only its mirror", 0.83)):
            c.text(*on_square(square, (place, 0.5 + 1.2 * (place - 0.5))), words, 14, bold=True)

    reason = (
        "When a dart misses, its mirror image is sure to hit, so a pair never misses twice."
        if p.estimator == "darts"
        else "Where the arc is high at u it is low at 1 − u, so the average of the two stays near π."
    )
    text = (
        f"A mirror image is just as random as the point it came from, so both estimates average π. "
        f"{reason}\n\n"
        "The pair's scores have a negative covariance K, which cancels part of each score's variance V. "
        f"For the same {2 * p.pairs:,} scores the squared error is {plain / mirrored:.2f} times smaller: "
        f"the plain way would need about {round(2 * p.pairs * plain / mirrored):,} to do as well."
    )
    v, k, scores = tex_decimal(alone), tex_decimal(shared), tex_decimal(2 * p.pairs)
    formulas = [
        rf"\text{{plain: }} \frac{{V}}{{2n}} = \frac{{{v}}}{{{scores}}} \approx {tex_decimal(plain)}",
        rf"\text{{mirrored: }} \frac{{V + K}}{{2n}} = \frac{{{v} {k}}}{{{scores}}} "
        rf"\approx {tex_decimal(mirrored)}",
    ]
    return [Page("Errors that cancel", text, formulas, darts if p.estimator == "darts" else heights)]


EXHIBIT = Exhibit(AntitheticStage, explain)
