"""A marker that hops along the number line by shrinking amounts, with a close-up that follows it in."""

import math
from itertools import accumulate

from chancelab.library.digital_dice.harmonic_sums import term
from chancelab.solvers import harmonic_sums as sums
from chancelab.wording import percent, signed
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_decimal, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Scale,
    badge,
    coin,
    ease,
    flipping_coin,
    legend,
    lerp,
    number_line,
    phase,
    pulse,
    readout,
    token,
    translucent,
)
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.state.exhibit import Exhibit

_LANDED = 0.45


class HarmonicStage(Stage):
    def prepare(self) -> None:
        self.totals = [0.0, *(step.total for step in self.steps)]
        self.reach = max(2.6, float(self.p.cutoff) + 0.4, max(map(abs, self.totals)) + 0.3)
        # The close-up holds all that is still to come, so it only ever narrows.
        strays = [abs(total - self.totals[-1]) + 2.5 / (k + 1) for k, total in enumerate(self.totals)]
        self.views = list(accumulate(reversed(strays), max))[::-1]

    def seconds(self, index: int) -> float:
        return 1.4 if index < 5 else 0.6

    def place(self, m: Moment) -> str:
        return f"term {m.at + 1:,} of {self.p.terms:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        area, theme, cutoff = c.area, c.theme, float(self.p.cutoff)
        move = m.t if m.hurried else ease(phase(m.t, _LANDED, 1))
        before = max(m.at, 0)
        total = lerp(self.totals[before], self.totals[m.at + 1], move)
        self._series(c, m, Box(area.x, area.y, area.w - 150, 64))
        readout(c, area.right - 68, area.y + 32, "The sum", signed(f"{total:.4f}"), room=132, size=30)

        room = area.h - 64
        y, close_y = area.y + 64 + 0.42 * room, area.bottom - 26
        line = Scale(-self.reach, self.reach, area.x + 24, area.right - 24)
        band = Box(line(-cutoff), y - 0.38 * room, 2 * cutoff * line.unit, 0.38 * room)
        c.rect(band, translucent(theme.good, 0.12), radius=4)
        for edge in (band.x, band.right):
            c.line((edge, band.y), (edge, y), theme.good, 1.5, dashed=True)
        half = lerp(self.views[before], self.views[m.at + 1], ease(m.t))
        ends = max(self.totals[-1] - half, line.low), min(self.totals[-1] + half, line.high)
        close = Scale(*ends, line.start, line.end)
        lens = Box(area.x + 1, close_y - 0.22 * room, area.w - 2, 0.22 * room + 25)
        beam = [(line(ends[0]), y), (line(ends[1]), y), (lens.right - 8, lens.y), (lens.x + 8, lens.y)]
        c.polygon(beam, translucent(theme.muted, 0.08))
        c.rect(lens, theme.field, radius=8)
        c.text(
            lens.x + 10,
            lens.y - 7,
            f"close-up, × {close.unit / line.unit:,.0f}",
            12,
            theme.muted,
            align="left",
        )
        for scale, level, tallest, shown in (
            (line, y, 0.32 * room, range(min(m.at, 10))),
            (close, close_y, 0.17 * room, range(0) if m.hurried else range(max(0, m.at - 6), m.at)),
        ):
            number_line(c, scale, level)
            with c.clipped(Box(lens.x, level - 2 * tallest, lens.w, 2 * tallest + 2)), c.faded(0.55):
                for index in shown:
                    self._hop(c, scale, level, tallest, index, 1)
            lift = self._hop(c, scale, level, tallest, m.at, move) if m.step and not m.hurried else 0
            token(c, scale(total), level - lift, 7, theme.ink)
        if self.measures:
            clear = line(-math.copysign(0.4 * self.reach, total))  # Away from the arcs.
            words = f"{'Within' if self.measures['within'] else 'Beyond'} ±{cutoff:g}"
            badge(c, clear, band.cy, words, theme.good if self.measures["within"] else theme.warm, m.ending)

    def _hop(self, c: Canvas, scale: Scale, y: float, tallest: float, index: int, t: float) -> float:
        """Draw a term's arc as far as `t`, and say how high that is."""
        start, end = scale(self.totals[index]), scale(self.totals[index + 1])
        height = min(tallest, 0.5 * abs(end - start))
        parts = [t * piece / 12 for piece in range(13)]
        colour = c.theme.gold if end > start else c.theme.cool
        c.polyline([(lerp(start, end, u), y - height * pulse(u)) for u in parts], colour, 2)
        return height * pulse(t)

    def _series(self, c: Canvas, m: Moment, box: Box) -> None:
        """The coin, and the terms as they are written down. The oldest slide away."""
        y = box.cy + 5
        if m.step is None or m.hurried:
            coin(c, box.x + 26, y, 23, True, "±±")
        else:
            flipping_coin(c, box.x + 26, y, 23, m.step.sign > 0, phase(m.t, 0, _LANDED), "+−")
        pitch = 30 + 9 * len(str(self.p.terms))
        fits = int((box.w - 70) / pitch)
        slid = min(max(0, m.at + (1 if m.hurried else ease(m.t)) - fits + 2), max(0, self.p.terms - fits))
        if m.hurried:  # The numbers race on while the fractions stand still.
            slid = math.floor(slid)
        for index in range(math.floor(slid), min(self.p.terms, math.ceil(slid + fits))):
            known = index < len(self.steps) and m.progress(index) >= _LANDED and not m.hurried
            sign = "±" if not known else "+" if self.steps[index].sign > 0 else "−"
            x, ink = box.x + 78 + (index - slid) * pitch, c.theme.ink if known else c.theme.muted
            with c.faded(min(1 + index - slid, fits - index + slid, 1 if known else 0.6)):
                c.text(x, y, sign, 20, ink, bold=known)
                middle = x + pitch / 2
                if not index:
                    c.text(middle, y, term(1), 20, ink)
                    continue
                c.text(middle, y - 11, "1", 15, ink)
                c.line((x + 12, y), (x + pitch - 12, y), ink, 1)
                c.text(middle, y + 12, str(index + 1), 15, ink)


def explain(facts: Facts) -> list[Page]:
    n, cutoff = facts.p.terms, float(facts.p.cutoff)
    square = sums.mean_square(n)

    def growth(c: Canvas) -> None:
        counts = range(1, min(max(n, 20), 200) + 1)
        harmonic = list(zip(counts, accumulate(1 / k for k in counts), strict=True))
        typical = list(zip(counts, map(math.sqrt, accumulate(1 / k**2 for k in counts)), strict=True))
        graph = Graph(c.area, (0, counts[-1]), (0, harmonic[-1][1] + 0.6), "terms", "size of the sum", 24)
        graph.frame(c, whole_x=True)
        for points, colour, words in (
            (harmonic, c.theme.warm, "every sign +"),
            (typical, c.theme.cool, "random signs (root mean square)"),
        ):
            graph.curve(c, points, colour, 2.5)
            c.text(graph.plot.right, graph.y(points[-1][1]) - 14, words, 14, colour, bold=True, align="right")

    def shape(c: Canvas) -> None:
        variance = float(square)
        peak = 1 / math.sqrt(math.tau * variance)
        top = 1.08 * max(peak, *(height for _, height in facts.data))
        graph = Graph(c.area.inset(0, 30, 0, 0), (-4, 4), (0, top), "the sum", "density")
        graph.frame(c, whole_x=True)
        for x, height in facts.data:
            graph.bar(c, x, height, c.theme.good if abs(x) <= cutoff else c.theme.ghost, 0.2)
        bell = [(x / 10, peak * math.exp(-((x / 10) ** 2) / (2 * variance))) for x in range(-40, 41)]
        graph.curve(c, bell, c.theme.ink, 1.5, dashed=True)
        legend(
            c,
            c.area.cx,
            10,
            [(f"within ±{cutoff:g}", c.theme.good), ("bell curve of equal spread", c.theme.ink)],
        )

    within = facts.exact.get("within")
    here = (
        f" The sum ends within ±{cutoff:g} with a chance of {percent(within.mean, within.complement)}."
        if within
        else ""
    )
    return [
        Page(
            "Random signs tame the series",
            "With every sign a plus, the sum passes any bound, if slowly. With random signs it averages 0, "
            "and the variances of its terms add up: 1, 1/4, 1/9 and so on.\n\n"
            "Those never total more than π²/6, about 1.645. The late terms can barely move the sum, "
            "and the endless series settles on a limit with probability 1.",
            [
                rf"\sum_{{k=1}}^{{{n}}} \frac{{1}}{{k}} \approx {tex_decimal(sums.largest(n))}",
                rf"E(S^2) = \sum_{{k=1}}^{{{n}}} \frac{{1}}{{k^2}} {tex_result(square)}",
            ],
            growth,
        ),
        Page(
            "Not a bell curve",
            "Many small random pieces usually add up to a bell curve. Here the first few terms outweigh all "
            f"the rest, and the shape has a flat top and steep sides.{here}\n\n"
            "The density f of the endless sum is a shade under 1/4 at 0, and a shade under 1/8 at ±2. "
            "No simple formula for it is known.",
            [r"f(x) = \frac{1}{\pi} \int_0^\infty \cos(xt) \prod_{k=1}^{\infty} \cos\frac{t}{k} \, dt"],
            shape,
        ),
    ]


EXHIBIT = Exhibit(HarmonicStage, explain, sums.densities)
