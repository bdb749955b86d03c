"""Workers at their sinks, each above a pile of the plates they have broken."""

from fractions import Fraction

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainterPath

from chancelab.wording import exact_text, one_in, plural
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    badge,
    ease,
    ease_out,
    hop,
    lerp,
    person,
    phase,
    pulse,
    readout,
)
from chancelab_gui.drawing.kit.charts import distribution_chart
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_HELD, _LANDED = 0.35, 0.62
_MOST_PLATES = 24


def _shard(side: int) -> QPainterPath:
    """Half a plate of radius 30, with its rim and a jagged edge."""
    shape = QPainterPath(QPointF(0, -30))
    shape.arcTo(QRectF(-30, -30, 60, 60), 90, -180 * side)
    for corner in ((-5, 15), (5, 3), (-4, -12)):
        shape.lineTo(*corner)
    shape.closeSubpath()
    shape.moveTo(0, -18)
    shape.arcTo(QRectF(-18, -18, 36, 36), 90, -180 * side)
    return shape


_SHARDS = {side: _shard(side) for side in (-1, 1)}


def plate(
    c: Canvas, x: float, y: float, radius: float, colour: QColor, broken: float = 0, tilt: float = 0.42
) -> None:
    """A plate seen at a slant, whose halves part as `broken` goes to 1."""
    fill = c.theme.tint(colour, 0.22)
    if not broken:
        with c.moved(x, y, scale=radius / 30, squash=tilt):
            c.circle(0, 0, 30, fill, colour, 2.2)
            c.circle(0, 0, 18, c.theme.card, colour, 1.4)
        return
    for side, shard in _SHARDS.items():
        with c.moved(x + side * 0.13 * radius * broken, y, side * 7 * broken, radius / 30, tilt):
            c.circle(side * 9, 0, 13, c.theme.card)
            c.path(shard, fill, colour, 2.2)


class DishwasherStage(Stage):
    poster = Poster(crop=(0, 0, 0.8, 1), params={"dishes": 12, "threshold": 5})

    def prepare(self) -> None:
        self.piles = [[0] * self.p.workers]
        for step in self.steps:
            self.piles.append(self.piles[-1].copy())
            self.piles[-1][step.worker] = step.pile
        self.tallest = max(self.p.threshold, *self.piles[-1])

    def seconds(self, index: int) -> float:
        return 1.7

    def place(self, m: Moment) -> str:
        return f"dish {m.at + 1} of {self.p.dishes}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        theme, p = c.theme, self.p
        kitchen, side = c.area.inset(0, 0, 140, 0), Box(c.area.right - 128, 0, 128, c.area.h)
        columns = kitchen.columns(max(1, p.workers / 7), *[1] * (p.workers - 1))
        counter, floor = 0.3 * kitchen.h, kitchen.bottom - 24
        unit = min(24, (floor - counter - 44) / self.tallest)
        t = 1 if m.hurried else m.t
        piles = self.piles[m.at + 1 if t >= _LANDED else m.at]
        c.rect(columns[0], theme.tint(theme.warm, 0.09), radius=10)
        line = floor - p.threshold * unit
        c.line((0, line), (kitchen.right, line), theme.muted, 1.2, dashed=True)
        c.text(kitchen.right + 6, line, f"clumsy at {p.threshold}", 12, theme.muted, align="left")
        c.line((0, floor + 2), (kitchen.right, floor + 2), theme.ghost, 2)
        c.rect(Box(0, counter, c.area.w, 8), theme.ghost, radius=3)
        for worker, column in enumerate(columns):
            self._worker(c, worker, column, counter, piles[worker])
            colour, radius = self._colour(c, worker), min(0.38 * column.w, 30)
            falling = m.step is not None and m.step.worker == worker and t < 1
            resting = piles[worker] - (falling and t >= _LANDED)
            if radius < 9:  # Plates this small could not be made out.
                for level in range(resting):
                    block = Box.around(column.cx, floor - (level + 0.5) * unit, 2 * radius, max(unit - 2, 1))
                    c.rect(block, colour, radius=2)
            elif p.dishes <= _MOST_PLATES:
                for level in range(resting):
                    plate(c, column.cx, floor - (level + 0.5) * unit, radius, colour, 1)
            elif resting:
                heap = Box(column.cx - 0.8 * radius, floor - (resting - 0.5) * unit, 1.6 * radius, 0)
                c.rect(heap._replace(h=floor - heap.y), theme.tint(colour, 0.55))
                plate(c, column.cx, heap.y, radius, colour, 1)
            if falling:
                x, y = hop((side.cx, counter - 14), (column.cx, counter - 6), phase(t, 0, _HELD), 14)
                drop, broken = phase(t, _HELD, _LANDED), phase(t, _LANDED, 1)
                y = lerp(y, floor - (m.step.pile - 0.5) * unit, drop**2) - 5 * pulse(broken)
                size = lerp(30, max(radius, 9), ease(phase(t, 0, _HELD)))
                plate(c, x, y, size, colour, ease_out(broken) + 2 * pulse(broken), 0.42 + 0.5 * pulse(drop))
        self._side(c, m, side, counter, line, piles[0])

    def _colour(self, c: Canvas, worker: int) -> QColor:
        return c.theme.cool if worker else c.theme.warm

    def _worker(self, c: Canvas, worker: int, column: Box, counter: float, pile: int) -> None:
        theme, colour, x = c.theme, self._colour(c, worker), column.cx
        height = min(counter - 24, 1.5 * column.w)
        person(c, x, counter - height / 2, height, colour)
        if column.w >= 44:
            width = min(0.8 * column.w, 66)
            suds = [(x + width * share, counter - 3 - 14 * abs(share)) for share in (-0.36, -0.2, 0.24, 0.38)]
            c.dots(suds, 0.085 * width, theme.sky)
            c.rect(Box.around(x, counter + 5, width, 18), theme.muted, radius=6)
        if not worker or column.w >= 22:
            name = "Suspect" if not worker else f"Worker {worker + 1}" if column.w > 70 else str(worker + 1)
            c.text(x, 12, name, 12, theme.muted if worker else colour, bold=not worker)
        if column.w >= 17:
            ink = colour if pile >= self.p.threshold else theme.ink if pile else theme.muted
            c.text(x, column.bottom - 10, str(pile), 15, ink, bold=bool(pile), room=column.w - 3)

    def _side(self, c: Canvas, m: Moment, box: Box, counter: float, line: float, broken: int) -> None:
        left = self.p.dishes - m.at - 1
        for level in range(min(left, 7)):
            plate(c, box.cx, counter - 10 - 4.5 * level, 30, c.theme.muted, tilt=0.3)
        if left:
            c.text(box.cx, 12, f"{left} still to break", 12, c.theme.muted)
        if self.measures:
            named, anyone = self.measures["named_reaches"], self.measures["anyone_reaches"]
            words = "Looks clumsy" if named else "Someone else" if anyone else "In the clear"
            badge(c, box.cx, counter - 26, words, c.theme.warm if named else c.theme.good, m.ending, 13)
        y = (line + box.bottom) / 2 + 6 if box.bottom - line > 84 else (counter + line) / 2 + 2
        readout(c, box.cx, y, "Suspect broke", str(broken), c.theme.warm, box.w)


def explain(facts: Facts) -> list[Page]:
    p, exact = facts.p, facts.exact
    named, anyone = exact["named_reaches"], exact["anyone_reaches"]
    each = Fraction(1, p.workers)
    likely = max(n for n, chance in (exact["most_breaks"].distribution or {}).items() if chance > 1e-6)

    def chart(c: Canvas, name: str, label: str) -> None:
        def colour(count: int) -> QColor:
            return c.theme.warm if count >= p.threshold else c.theme.cool

        span = (0, max(likely, p.threshold))
        graph = distribution_chart(c, c.area, exact[name], label, colour, span)
        x, plot = graph.x(p.threshold - 0.5), graph.plot
        c.line((x, plot.y), (x, plot.bottom), c.theme.warm, 1.5, dashed=True)
        badge(c, max(x + 44, plot.x + 50), plot.y + 6, f"{p.threshold} or more", c.theme.warm, size=12)

    return [
        Page(
            "A suspect named in advance",
            f"If all {p.workers} workers are equally careful, each broken dish is the suspect's with chance "
            f"1/{p.workers}, whatever happened to the others. So the suspect's share of "
            f"{plural(p.dishes, 'dish', 'dishes')} is binomial.\n\n"
            f"Add up the bars from {p.threshold} on: bad luck alone does it with chance {exact_text(named)}"
            + (f", or {one_in(named.mean)}." if named.mean < 0.2 else "."),
            [
                rf"P = \sum_{{j={p.threshold}}}^{{{p.dishes}}} \binom{{{p.dishes}}}{{j}} "
                rf"\left({tex(each)}\right)^j \left({tex(1 - each)}\right)^{{{p.dishes}-j}} "
                + tex_result(named.fraction or named.mean)
            ],
            lambda c: chart(c, "named_breaks", "dishes broken by the suspect"),
        ),
        Page(
            "A suspect picked afterwards",
            "In real kitchens nobody is named in advance: the blame falls on whoever has the largest pile. "
            f"The fair question is whether anyone reaches {p.threshold}, and that has chance "
            f"{exact_text(anyone)}.\n\n"
            + (
                f"Two workers cannot both reach {p.threshold}, so this is exactly {p.workers} times the "
                "chance for one."
                if 2 * p.threshold > p.dishes
                else f"Multiplying by {p.workers} would overshoot, as several can reach {p.threshold} at "
                "once. Count instead the ways W to share out the dishes with every pile too small."
            ),
            [
                (
                    rf"P = {p.workers} \times {tex(named.fraction or named.mean)} "
                    if 2 * p.threshold > p.dishes
                    else rf"P = 1 - \frac{{W}}{{{p.workers}^{{{p.dishes}}}}} "
                )
                + tex_result(anyone.fraction or anyone.mean)
            ],
            lambda c: chart(c, "most_breaks", "dishes in the largest pile"),
        ),
    ]


EXHIBIT = Exhibit(DishwasherStage, explain)
