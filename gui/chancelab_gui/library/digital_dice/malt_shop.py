"""The shop front over a timeline of the two visits, beside the square of all pairs of arrival times."""

from PySide6.QtGui import QColor

from chancelab import Params
from chancelab.library.digital_dice.malt_shop import NAMES, Arrived, corners
from chancelab.wording import exact_text, percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_factor, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Scale,
    badge,
    clock,
    ease,
    lerp,
    number_line,
    percent_tick,
    phase,
    pop,
    token,
    translucent,
    walker,
)
from chancelab_gui.drawing.kit.charts import curve_chart
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.state.exhibit import Exhibit

_TICKED = 0.55
"""How far a step has come when the clock reaches its time."""


def square(c: Canvas, box: Box, p: Params) -> Graph:
    """Every pair of arrival times, with the band in which they meet."""
    end = float(p.window)
    lil, bill = min(float(p.lil_wait), end), min(float(p.bill_wait), end)
    side = min(box.w - 58, box.h - 46)
    graph = Graph(
        Box.around(box.cx, box.cy, side + 58, side + 46),
        (0, end),
        (0, end),
        "Lil arrives",
        "Bill arrives",
        26,
    )
    graph.frame(c, grid=True)
    band = [(0, 0), (0, lil), (end - lil, end), (end, end), (end, end - bill), (bill, 0)]
    c.polygon([graph(*corner) for corner in band], translucent(c.theme.good, 0.22), c.theme.good)
    c.rect(graph.plot, None, c.theme.ghost, 1)
    return graph


def milkshake(c: Canvas, x: float, base: float, height: float) -> None:
    with c.moved(x, base, scale=height / 30):
        for side in (-1, 1):
            c.line((side * 2, -20), (side * 9, -34), c.theme.muted, 1.6)
        c.circle(0, -21, 6.5, c.theme.tint(c.theme.gold, 0.5))
        c.polygon([(-8, -21), (8, -21), (3, -4), (6, 0), (-6, 0), (-3, -4)], c.theme.purple)


class MaltShopStage(Stage):
    def prepare(self) -> None:
        self.waits = float(self.p.lil_wait), float(self.p.bill_wait)
        self.window = float(self.p.window)
        self.comes = {step.who: at for at, step in enumerate(self.steps) if isinstance(step, Arrived)}
        self.goes = {step.who: at for at, step in enumerate(self.steps) if not isinstance(step, Arrived)}

    def seconds(self, index: int) -> float:
        return 2.6

    def _now(self, m: Moment) -> float:
        before = self.steps[m.at - 1].time if m.at > 0 else 0
        return lerp(before, m.step.time, ease(phase(m.t, 0, _TICKED))) if m.step else 0

    def place(self, m: Moment) -> str:
        return f"minute {self._now(m):.1f}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        width = min(c.area.h + 12, 0.42 * c.area.w)
        street, bars = c.area.inset(0, 0, width + 16, 0).rows(2, 1, gap=8)
        colours = (c.theme.warm, c.theme.cool)
        self._shop(c, m, street, colours)
        self._timeline(c, m, bars, colours)
        graph = square(c, Box(c.area.right - width, 0, width, c.area.h), self.p)
        if sum(self.waits) >= 0.25 * self.window:
            middle = (
                self.window + (min(self.waits[0], self.window) - min(self.waits[1], self.window)) / 2
            ) / 2
            with c.moved(*graph(self.window - middle, middle), -45):
                c.text(0, 0, "they meet", 13, c.theme.good, bold=True)
        shown = {who: ease(phase(m.progress(at), _TICKED, 1)) for who, at in self.comes.items()}
        times = {who: self.steps[at].time for who, at in self.comes.items()}
        for who, grown in shown.items():
            if grown:
                ends = [(times[who], along)[:: 1 - 2 * who] for along in (0, self.window * grown)]
                c.line(graph(*ends[0]), graph(*ends[1]), colours[who], 1.8, dashed=True)
        if len(shown) == 2 and (landed := phase(min(shown.values()), 0.5, 1)):
            colour = c.theme.good if self.measures.get("met") else c.theme.ink
            token(c, *graph(times[0], times[1]), 7 * pop(landed) + 2 * pop(m.ending), colour)

    def _shop(self, c: Canvas, m: Moment, box: Box, colours: tuple[QColor, QColor]) -> None:
        theme, ground = c.theme, box.bottom - 2
        front = Box(box.x + 0.2 * box.w, box.y + 2, 0.6 * box.w, box.h - 4)
        c.rect(front, theme.field, theme.ghost, radius=4)
        c.text(front.cx, front.y + 14, "MALT SHOP", 15, theme.purple, bold=True)
        for number, stripe in enumerate(Box(front.x - 8, front.y + 27, front.w + 16, 14).columns(*[1] * 11)):
            colour = theme.tint(theme.purple, 0.25) if number % 2 else theme.purple
            c.rect(stripe._replace(h=22), colour, radius=8)
            c.rect(stripe, colour)
        height = 0.44 * box.h
        table = ground - 0.45 * height
        c.line((front.cx, table), (front.cx, ground), theme.muted, 4)
        c.line((front.cx - 22, table), (front.cx + 22, table), theme.muted, 4)
        milkshake(c, front.cx, table - 2, 0.42 * height)
        c.line((box.x, ground), (box.right, ground), theme.muted, 2.5)
        radius = min(0.072 * box.w, 34, (ground - height - 26 - box.y) / 2)
        clock(c, box.x + radius + 2, box.y + radius + 4, radius, self._now(m) / 60)
        for who in (0, 1):
            inside = ease(phase(m.progress(self.comes.get(who, len(self.steps))), 0.2, 0.85))
            if who in self.goes:
                inside -= ease(phase(m.progress(self.goes[who]), _TICKED - 0.1, 1))
            x = front.cx + (2 * who - 1) * lerp(box.w / 2 - 26, 50, inside)
            walker(c, x, ground - height / 2, height, colours[who], 5 * inside)
            c.text(x, ground - height - 11, NAMES[who], 13, colours[who], bold=True)
        if self.measures:
            words, colour = ("They meet", theme.good) if self.measures["met"] else ("They miss", theme.muted)
            badge(c, front.cx, front.y + 38, words, colour, m.ending, 15)

    def _timeline(self, c: Canvas, m: Moment, box: Box, colours: tuple[QColor, QColor]) -> None:
        x, now = Scale(0, self.window, box.x + 34, box.right - 12), self._now(m)
        lanes = box.inset(0, 0, 0, 28).rows(1, 1, gap=4)
        number_line(c, x, box.bottom - 23)
        stays = []
        for who, lane in enumerate(lanes):
            c.text(box.x, lane.cy, NAMES[who], 13, colours[who], bold=True, align="left")
            c.rect(Box(x.start, lane.y, x.end - x.start, lane.h), c.theme.field, radius=4)
            if who in self.comes and m.progress(self.comes[who]) >= _TICKED:
                start = self.steps[self.comes[who]].time
                end = min(start + self.waits[who], self.window)
                stays.append((x(start), x(end)))
                grown = ease(phase(m.progress(self.comes[who]), _TICKED, 1))
                stay = Box(x(start), lane.y, max(2, (x(end) - x(start)) * grown), lane.h)
                c.rect(stay, c.theme.tint(colours[who]), colours[who], 1.2, radius=4)
                c.rect(stay._replace(w=max(2, x(min(now, end)) - x(start))), colours[who], radius=4)
        if self.measures.get("met") and m.ending:
            start, end = max(stay[0] for stay in stays), min(stay[1] for stay in stays)
            with c.faded(m.ending):
                both = Box(start, box.y - 2, max(end - start, 2), box.h - 24)
                c.rect(both, translucent(c.theme.good, 0.35), c.theme.good, 2, radius=4)
        c.line((x(now), box.y - 3), (x(now), box.bottom - 23), c.theme.ink, 1.8)


def explain(facts: Facts) -> list[Page]:
    p, met = facts.p, facts.exact["met"]
    end = float(p.window)
    lil, bill = (tex_factor(max(p.window - wait, 0)) for wait in (p.lil_wait, p.bill_wait))
    wait = min(end, (min(float(p.lil_wait), end) + min(float(p.bill_wait), end)) / 2)

    def areas(c: Canvas) -> None:
        graph = square(c, c.area, p)
        for who, share in enumerate(corners(p)):
            if share > 0.15:
                inset = (2 * float(share)) ** 0.5 * end * 0.32
                x, y = graph(*(inset, end - inset)[:: 1 - 2 * who])
                c.text(x, y - 10, f"{NAMES[who]} has left", 13, c.theme.muted)
                c.text(x, y + 10, percent(share, decimals=1), 16, bold=True)
        badge(c, graph.plot.cx, graph.plot.cy, "they meet", c.theme.good, float(met.mean > 0), 13)

    def equal(minutes: float) -> tuple[float, float]:
        return minutes, 1 - (1 - minutes / end) ** 2

    return [
        Page(
            "A chance is an area",
            "Plot Lil's arrival across and Bill's up. Every point of the square is as likely as any other, "
            "and they meet in a band along the diagonal, where the two times are close.\n\n"
            "The band is awkward to measure, but what it leaves out is two right-angled triangles. "
            f"Take those away, and {exact_text(met)} of the square remains.",
            [
                rf"P = 1 - \frac{{{lil}^2 + {bill}^2}}{{2 \times {tex_factor(p.window)}^2}} "
                + tex_result(met.mean if met.fraction is None else met.fraction)
            ],
            areas,
        ),
        Page(
            "A little patience goes a long way",
            "Suppose that both wait w minutes out of T. Either may be the one who comes first, so a short "
            "wait works twice over: waiting a tenth of the time gives a 19% chance, and half gives 75%.\n\n"
            "The dot shows the chance if each waited for the average of their two waits.",
            [r"P = 1 - \left(1 - \frac{w}{T}\right)^2 = \frac{2w}{T} - \frac{w^2}{T^2}"],
            lambda c: curve_chart(
                c,
                [equal(end * step / 40) for step in range(41)],
                equal(wait),
                ("minutes that each waits", "chance of meeting"),
                1,
                y_text=percent_tick,
            ),
        ),
    ]


EXHIBIT = Exhibit(MaltShopStage, explain)
