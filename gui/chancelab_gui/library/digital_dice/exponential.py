"""A spinner's number is carried across to the curve and down to the time axis."""

import math

from chancelab.model.exact import TINY
from chancelab.wording import number
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_decimal, tex_factor, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    badge,
    between,
    bounce,
    ease,
    ease_out,
    lerp,
    on_circle,
    phase,
    pop,
    readout,
    spinner,
    token,
    translucent,
)
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.state.exhibit import Exhibit


def curve(c: Canvas, graph: Graph, rate: float, guides: int) -> None:
    """The distribution function, and the paths of evenly spaced numbers through it."""
    for index in range(guides):
        u = (index + 0.5) / guides
        x, y = graph(-math.log1p(-u) / rate, u)
        shade = translucent(c.theme.cool, 0.25)
        c.polyline([(graph.plot.x, y), (x, y), (x, graph.plot.bottom)], shade, 1)
        c.dots([(graph.plot.x, y), (x, graph.plot.bottom)], 2.2, c.theme.cool)
    times = [graph.x.high * (index / 60) ** 1.5 for index in range(61)]
    graph.curve(c, [(time, -math.expm1(-rate * time)) for time in times], c.theme.cool, 3)


class ExponentialStage(Stage):
    def prepare(self) -> None:
        self.u = self.steps[0].u
        self.rate, self.threshold = float(self.p.rate), float(self.p.threshold)
        self.wait = -math.log(1 - self.u) / self.rate

    def seconds(self, index: int) -> float:
        return 2.4 if index == 0 else 1.6

    def paint(self, c: Canvas, m: Moment) -> None:
        theme = c.theme
        dial, box = Box(0, 0, 158, c.area.h), c.area.inset(166, 4, 116, 0)
        spun, crossed, dropped = (m.progress(index) for index in range(3))
        self._dial(c, dial, spun)
        graph = Graph(box, (0, max(5 / self.rate, 1.08 * self.wait)), (0, 1), "time", margin=30)
        plot, edge = graph.plot, graph.x(self.threshold)
        if edge < plot.right:
            c.rect(Box(edge, plot.y, plot.right - edge, plot.h), translucent(theme.warm, 0.08))
            c.line((edge, plot.y), (edge, plot.bottom), theme.warm, 1.5, dashed=True)
        graph.frame(c)
        words = f"longer than {self.threshold:,g}" + (" →" if edge >= plot.right else "")
        c.text(plot.right - 8, graph.y(0.25), words, 13, theme.warm, bold=True, align="right")
        for drop, words in ((28, "chance that"), (44, "the wait is over")):
            c.text(plot.right - 8, plot.y + drop, words, 13, theme.cool, bold=True, align="right")
        curve(c, graph, self.rate, 10)
        start, corner, end = graph(0, self.u), graph(self.wait, self.u), graph(self.wait, 0)
        ball = between(graph(0, 0), start, ease(phase(spun, 0.7, 1)))
        if crossed:
            ball = between(start, corner, ease(crossed))
            c.line(start, ball, theme.ink, 2)
        if dropped:
            c.line(corner, between(corner, end, 1 - bounce(min(dropped, 0.2))), theme.ink, 2)
            ball = between(corner, end, 1 - bounce(dropped))
        token(c, *ball, 8 * pop(phase(spun, 0.65, 0.85)), theme.gold)
        x = c.area.right - 56
        readout(
            c,
            x,
            c.area.cy - 20,
            "The wait",
            number(self.wait, 3) if dropped > 0.5 else "?",
            room=108,
            size=30,
        )
        if self.measures:
            words, colour = ("Longer", theme.warm) if self.measures["exceeds"] else ("No longer", theme.cool)
            badge(c, x, c.area.cy + 32, words, colour, m.ending)

    def _dial(self, c: Canvas, box: Box, t: float) -> None:
        x, y, radius = box.cx, box.cy - 26, 68
        needle = lerp(0, self.u + 2, ease_out(t / 0.7))
        c.circle(x, y, radius, c.theme.field, c.theme.ghost, 2)
        c.sector(x, y, radius - 1, 0, needle % 1, c.theme.tint(c.theme.gold, 0.35))
        for mark in range(10):
            c.line(
                on_circle(x, y, radius - 7, mark / 10),
                on_circle(x, y, radius - 1, mark / 10),
                c.theme.muted,
                1,
            )
            if mark % 2 == 0:
                c.text(*on_circle(x, y, radius - 19, mark / 10), f"{mark / 10:g}", 12, c.theme.muted)
        spinner(c, x, y, 1.15 * radius, [], needle)
        shown = "?" if not t else number(self.u, 4) if t >= 0.7 else f"{needle % 1:.4f}"
        c.text(x, y + radius + 28, f"U = {shown}", 22, bold=True, room=box.w)


def explain(facts: Facts) -> list[Page]:
    rate, threshold = float(facts.p.rate), float(facts.p.threshold)

    def picture(c: Canvas) -> None:
        graph = Graph(c.area, (0, 4.2 / rate), (0, 1), "the wait X", "the uniform number U", 30)
        graph.frame(c)
        curve(c, graph, rate, 20)
        c.text(graph.plot.right, graph.y(0.5) - 10, "20 evenly spaced numbers", 14, bold=True, align="right")
        c.text(graph.plot.right, graph.y(0.5) + 10, "make mostly short waits", 14, bold=True, align="right")

    r, t = tex_factor(facts.p.rate), tex_factor(facts.p.threshold)
    longer = math.exp(-rate * threshold)
    ending = tex_result(max(longer, TINY)) if threshold else "= 1"
    text = (
        "The curve F gives the chance that the wait is over by time x. A uniform number falls below F(x) "
        "with just that chance, so solving F(X) = U gives waits with the right law. Where the curve is steep "
        "it catches many numbers, so short waits are the commonest.\n\n"
        f"The average wait is {number(1 / rate, 4)}, yet only 37% of waits are longer, and half are over by "
        f"{number(math.log(2) / rate, 3)}. A few long ones pull the average up."
    )
    formulas = [
        r"U = 1 - e^{-\lambda X} \quad \Rightarrow \quad X = -\frac{\ln(1 - U)}{\lambda}",
        rf"P(X > {tex_decimal(facts.p.threshold)}) = e^{{-{r} \times {t}}} {ending}",
    ]
    return [Page("Reading the curve backwards", text, formulas, picture)]


EXHIBIT = Exhibit(ExponentialStage, explain)
