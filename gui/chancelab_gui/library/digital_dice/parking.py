"""Cars along a kerb, each with an arrow to its nearest neighbour, above a map of the whole street."""

from fractions import Fraction
from itertools import accumulate, permutations

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainterPath

from chancelab.wording import percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_result
from chancelab_gui.drawing.kit import (
    HOUSE_HEIGHT,
    Box,
    Canvas,
    badge,
    clamp,
    ease,
    ease_out,
    house,
    lerp,
    mark,
    noise,
    phase,
    readout,
)
from chancelab_gui.drawing.kit.charts import distribution_chart
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_IN_VIEW = 12
_MOST_DOTS = 160


def _body() -> QPainterPath:
    shape = QPainterPath(QPointF(-20, -3))
    shape.cubicTo(-21, -9, -20, -12, -16, -12)
    shape.cubicTo(-12, -22, 4, -23, 10, -12)
    shape.cubicTo(19, -11, 21, -9, 20, -3)
    shape.closeSubpath()
    return shape


_BODY = _body()


def car(c: Canvas, x: float, road: float, length: float, colour: QColor) -> None:
    with c.moved(x, road, scale=length / 41):
        c.path(_BODY, colour)
        c.polygon([(-12.5, -12), (-8.5, -17), (-4, -17.6), (-4, -12)], c.theme.card)
        c.polygon([(-2, -12), (-2, -17.6), (2.5, -16.6), (6.5, -12)], c.theme.card)
        c.dots([(-11, -3), (11, -3)], 4.2, c.theme.ink)
        c.dots([(-11, -3), (11, -3)], 1.7, c.theme.ghost)


class ParkingStage(Stage):
    poster = Poster(crop=(0, 0.05, 0.62, 0.74))

    def prepare(self) -> None:
        self.spots = self.steps[0].spots
        self.arrows = self.steps[1:]
        self.pairs = [0, 0, *accumulate(arrow.mutual for arrow in self.arrows)]
        self.paired_at = {
            one: arrow.car + 1 for arrow in self.arrows if arrow.mutual for one in (arrow.car, arrow.nearest)
        }

    def seconds(self, index: int) -> float:
        return 1.2 if index else 2.6

    def place(self, m: Moment) -> str:
        return f"car {m.at:,} of {self.p.cars:,}" if m.at > 0 else ""

    def _paired(self, m: Moment, one: int) -> bool:
        return one in self.paired_at and m.progress(self.paired_at[one]) > 0.6

    def paint(self, c: Canvas, m: Moment) -> None:
        theme, area = c.theme, c.area
        street, foot = area.rows(0.7, 0.3)
        kerb = street.bottom - 50
        c.rect(Box(0, kerb - 8, area.w, 58), theme.faint, radius=4)
        c.rect(Box(0, kerb - 13, area.w, 7), theme.ghost, radius=2)
        rushing = m.hurried and self.p.cars > 3 * _IN_VIEW
        before, after = (self._along(c, max(m.at - back, 0)) for back in (2, 1))
        passed = lerp(before, after, m.t if m.hurried else ease(m.t))
        shift = clamp(passed - area.w / 2, 0, area.w * max(0, self.p.cars / _IN_VIEW - 1))
        with c.clipped(street):
            self._scenery(c, kerb, 0 if rushing else shift)
            if rushing:  # Passing cars would only flicker, so they blur into streaks.
                for drop, colour in ((5, theme.muted), (-1, theme.warm), (-6, theme.cool)):
                    c.line((8, kerb + drop), (area.w - 8, kerb + drop), theme.tint(colour, 0.45), 4)
            elif m.step is not None:
                self._cars(c, m, kerb + 8, shift)
            for waiting in range(min(self.p.cars, 3) if m.at < 1 else 0):
                x = 50 + 90 * waiting + area.w * ease(phase(m.progress(0), 0, 0.5))
                with c.faded(1 - phase(m.progress(0), 0.1, 0.35)):
                    car(c, x, kerb + 32, self._length(c), theme.cool)
        self._map(c, m, foot.inset(6, 0, 270, 0))
        pairs = self.pairs[m.at + (m.t > 0.6)]
        readout(c, area.right - 196, foot.cy + 4, "Mutual pairs", f"{pairs:,}", theme.warm, 110, 28)
        share = percent(Fraction(2 * pairs, self.p.cars), decimals=0)
        readout(c, area.right - 66, foot.cy + 4, "Cars in a pair", share, theme.warm, 120, 28)
        if self.measures:
            words = f"{2 * pairs:,} of {self.p.cars:,} cars are in a pair"
            badge(c, area.cx, 18, words, theme.warm, m.ending, 15)

    def _scenery(self, c: Canvas, kerb: float, shift: float) -> None:
        pitch, tallest = c.area.w / 8, kerb - 15
        for number in range(int(shift / pitch), int(shift / pitch) + 9):
            plot = Box(number * pitch - shift, 2, pitch, tallest)
            width = min(0.9 * pitch, (0.72 + 0.2 * noise(number)) * tallest / HOUSE_HEIGHT)
            house(c, plot.cx, plot.bottom, width, c.theme.tint(c.theme.ghost, 0.6))
            for share in (0.25, 0.75):
                x = plot.x + share * pitch
                c.line((x - 11, kerb + 38), (x + 11, kerb + 38), c.theme.muted, 1.5)

    def _length(self, c: Canvas) -> float:
        return min(76, 0.62 * c.area.w / min(len(self.spots), _IN_VIEW))

    def _along(self, c: Canvas, one: int) -> float:
        """The cars' lengths are added to the street, so that the gaps keep their proportions."""
        free = c.area.w * max(1, self.p.cars / _IN_VIEW) - 8 - self.p.cars * self._length(c)
        return float(4 + self.spots[one] * free + (one + 0.5) * self._length(c))

    def _cars(self, c: Canvas, m: Moment, road: float, shift: float) -> None:
        cars, width, length, theme = self.p.cars, c.area.w, self._length(c), c.theme
        near = range(max(0, m.at - 24), min(cars, m.at + 24))
        for one in near:
            x, delay = self._along(c, one) - shift, 0.5 * noise(one, cars)
            if not -length < x < width + length:
                continue
            parked = phase(m.progress(0), delay, delay + 0.5)
            colour = theme.warm if self._paired(m, one) else theme.cool
            with c.faded(phase(parked, 0, 0.25)):
                car(c, x + 60 * (1 - ease_out(parked)), road + 30 * (1 - ease(parked)), length, colour)
            if parked == 1 and 16 < x < width - 16:
                c.text(x, road + 15, str(one + 1), 12, theme.muted, room=length - 2)
        for arrow in self.arrows[near.start : max(m.at, 0)]:
            way, mutual = arrow.nearest - arrow.car, self._paired(m, arrow.car)
            y = road - 0.52 * length - (16 if way > 0 else 3)
            start, end = (
                self._along(c, arrow.car) - shift + 4 * way,
                self._along(c, arrow.nearest) - shift - 4 * way,
            )
            if max(start, end) > 0 and min(start, end) < width:
                colour, grown = theme.warm if mutual else theme.muted, m.progress(arrow.car + 1)
                c.arrow((start, y), (end, y), colour, 2.4 if mutual else 1.6, 9 * way, ease(grown / 0.6))

    def _map(self, c: Canvas, m: Moment, box: Box) -> None:
        theme, y = c.theme, box.cy + 12
        c.text(box.x, box.y + 18, "The whole street, with paired cars above", 12, theme.muted, align="left")
        c.line((box.x, y), (box.right, y), theme.ghost, 2)
        # An odd stride samples both ends of pairs alike.
        sample = range(0, self.p.cars, self.p.cars // _MOST_DOTS | 1)
        with c.faded(m.progress(0)):
            for paired, colour, lift in ((True, theme.warm, -7), (False, theme.cool, 7)):
                ones = [one for one in sample if self._paired(m, one) == paired]
                radius = 4 if len(sample) <= 40 else 2.2
                c.dots([(box.x + self.spots[one] * box.w, y + lift) for one in ones], radius, colour)
        if m.at > 0:
            x = box.x + lerp(self.spots[max(m.at - 2, 0)], self.spots[m.at - 1], ease(m.t)) * box.w
            c.line((x, y - 14), (x, y + 14), theme.ink, 1.5)


def _orders(c: Canvas) -> None:
    c.text(c.area.cx, 10, "The six orders of three gaps", 14, c.theme.muted)
    rows = c.area.inset(8, 24, 8, 0).rows(*[1] * 6)
    for row, gaps in zip(rows, permutations((14, 52, 100)), strict=True):
        pair, left = gaps[1] == min(gaps), row.cx - 178
        places = [left + 42 * one + start for one, start in enumerate(accumulate((20, *gaps)))]
        road = row.cy + 12
        c.line((left - 4, road + 2), (places[-1] + 26, road + 2), c.theme.ghost, 2)
        c.line(
            (places[1] + 22, road + 2), (places[2] - 22, road + 2), c.theme.warm if pair else c.theme.muted, 4
        )
        for one, x in enumerate(places):
            car(c, x, road, 42, c.theme.warm if pair and one in (1, 2) else c.theme.cool)
        if pair:
            mark(c, places[-1] + 50, row.cy + 2, 11, True)


def explain(facts: Facts) -> list[Page]:
    cars, pairs = facts.p.cars, facts.exact["mutual_pairs"]
    formula = rf"E[\text{{pairs}}] = 2 \times \frac{{1}}{{2}} + {cars - 3} \times \frac{{1}}{{3}} "

    def bars(c: Canvas) -> None:
        distribution_chart(c, c.area, pairs, f"mutual pairs among {cars:,} cars")

    return [
        Page(
            "Look at the gaps",
            "Two cars are a mutual pair just when the gap between them is shorter than the gaps on either "
            "side. Every order of the gaps by length is equally likely.\n\n"
            "So an inner gap is the shortest of its three in two orders out of six. Each of the two end "
            "gaps has only one rival, and beats it half the time.",
            [formula + tex_result(Fraction(cars, 3)) if cars > 2 else r"\text{two cars: pairs} = 1"],
            _orders,
        ),
        Page(
            "Always two thirds",
            "With n cars there are n − 3 inner gaps and two end gaps, which makes n/3 pairs on average. "
            "The better chances at the ends exactly make up for there being fewer gaps than cars.\n\n"
            "So the share of cars in a pair is the same for three cars as for a thousand. Only two cars "
            "are an exception: they have nobody else.",
            [r"\frac{2}{n} \left(1 + \frac{n - 3}{3}\right) = \frac{2}{3} \qquad (n \geq 3)"],
            bars,
        ),
    ]


EXHIBIT = Exhibit(ParkingStage, explain)
