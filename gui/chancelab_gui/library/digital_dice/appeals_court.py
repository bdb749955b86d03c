"""Judges on their bench, above the scales and the two counts of their votes."""

from chancelab.library.digital_dice.appeals_court import Voted, independent_votes
from chancelab.wording import exact_text, short_percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_factor, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    badge,
    ease,
    ease_out,
    legend,
    lerp,
    mark,
    on_circle,
    percent_tick,
    person,
    phase,
    pulse,
)
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.state.exhibit import Exhibit


def judge(c: Canvas, x: float, y: float, height: float) -> None:
    """A figure in a wig and bands."""
    with c.moved(x, y, scale=height / 40):
        person(c, 0, 0, 40, c.theme.muted)
        c.sector(0, -12.5, 9.6, -0.25, 0.5, c.theme.ghost, 5.2)
        c.dots([(side * 8, level) for side in (-1, 1) for level in (-12, -8, -4)], 2.7, c.theme.ghost)
        for side in (-1, 1):
            c.line((side * 0.9, 0), (side * 1.8, 6), c.theme.card, 1.8)


def scales(c: Canvas, x: float, y: float, height: float, lean: float) -> None:
    """`lean` runs from −1, with the right votes heavier, to 1."""
    with c.moved(x, y, scale=height / 76):
        c.line((0, -32), (0, 32), c.theme.gold, 3.5)
        c.line((-15, 34), (15, 34), c.theme.gold, 5)
        ends = [on_circle(0, -25, 40, side / 4 + 0.04 * lean) for side in (-1, 1)]
        c.line(ends[0], ends[1], c.theme.gold, 3.5)
        for (across, top), right in zip(ends, (True, False), strict=True):
            c.polyline([(across - 15, top + 32), (across, top), (across + 15, top + 32)], c.theme.muted, 1)
            mark(c, across, top + 24, 8, right)
            with c.moved(across, top + 32, squash=0.5):
                c.sector(0, 0, 17, 0.25, 0.5, c.theme.gold)


class CourtStage(Stage):
    def prepare(self) -> None:
        self.judges = len(self.p.accuracies)
        self.errs = [step.errs for step in self.steps if isinstance(step, Voted)]

    def seconds(self, index: int) -> float:
        return 1.1 if index < self.judges else 2

    def place(self, m: Moment) -> str:
        return "" if m.step is None else "with copying" if m.at > self.judges else "each judge alone"

    def paint(self, c: Canvas, m: Moment) -> None:
        court, floor = c.area.rows(66, 34, gap=8)
        copied = m.progress(self.judges + 1)
        after = list(self.errs)
        if copied:
            after[self.p.copier - 1] = self.errs[self.p.leader - 1]
        turned = phase(copied, 0.5, 1)
        self._bench(c, m, court, after if turned > 0.5 else self.errs, copied)
        left, middle, right = floor.columns(5, 3, 5)
        cast = [phase(m.progress(index), 0.4, 1) for index in range(len(self.errs))]
        lead = sum((2 * errs - 1) * ease(t) for errs, t in zip(self.errs, cast, strict=True))
        lead += 2 * (sum(after) - sum(self.errs)) * ease(turned)
        scales(c, middle.cx, middle.cy, middle.h, lead / (abs(lead) + 1.5))
        self._count(c, left, "On their own", self.errs, cast, m.progress(self.judges), 0)
        ruled = m.progress(self.judges + 2)
        ending = m.ending if self.measures else 0
        self._count(c, right, "With copying", after, [turned] * len(after), ruled, ending)

    def _bench(self, c: Canvas, m: Moment, box: Box, errs: list[bool], copied: float) -> None:
        pitch = min(box.w / self.judges, 124)
        height = min(0.44 * box.h, 1.45 * pitch)
        top, radius = box.bottom - 40, min(0.1 * box.h, 0.34 * pitch)
        raised = top - 0.85 * height - radius - 5
        places = [box.cx + (index - (self.judges - 1) / 2) * pitch for index in range(self.judges)]
        for index, x in enumerate(places):
            t = m.progress(index) if index < len(errs) else 0
            judge(c, x, top - 0.33 * height - 4 * pulse(t), height)
            if t < 0.6:
                with c.faded(1 - phase(t, 0, 0.6)):
                    c.rect(
                        Box.around(x, raised, 2 * radius, 2 * radius), None, c.theme.ghost, 1.5, radius, True
                    )
            if t:
                turn = abs(1 - 2 * phase(copied, 0.5, 1)) if index == self.p.copier - 1 else 1
                with c.moved(x, lerp(top - 0.3 * height, raised, ease_out(t)), squash=turn):
                    mark(c, 0, 0, radius, not errs[index], phase(t, 0.1, 0.8))
        bench = Box(box.cx - self.judges * pitch / 2, top, self.judges * pitch, 40)
        c.rect(bench, c.theme.tint(c.theme.gold, 0.14), radius=4)
        c.rect(bench._replace(h=5), c.theme.tint(c.theme.gold, 0.7), radius=2)
        for index, x in enumerate(places):
            role = {self.p.leader: "leads", self.p.copier: "copies"}.get(index + 1)
            name = f"Judge {index + 1}{' ' + role if role else ''}" if pitch > 100 else str(index + 1)
            c.text(x, top + 15, name, 12, c.theme.cool if role else None, bold=True, room=pitch - 4)
            c.text(x, top + 31, short_percent(self.p.accuracies[index]), 12, c.theme.muted, room=pitch - 2)
        start, end = ((places[who - 1], raised - radius - 3) for who in (self.p.leader, self.p.copier))
        bend = min(start[1] - box.y - 3, 26) * (1 if end[0] > start[0] else -1)
        c.arrow(start, end, c.theme.faint, 2, bend)
        c.arrow(start, end, c.theme.cool, 2.5, bend, ease(phase(copied, 0, 0.6)))

    def _count(
        self,
        c: Canvas,
        box: Box,
        title: str,
        errs: list[bool],
        cast: list[float],
        ruled: float,
        ending: float,
    ) -> None:
        wrong = 2 * sum(errs) > self.judges
        colour = c.theme.warm if wrong else c.theme.good
        c.rect(box, c.theme.field, radius=10)
        with c.faded(ending):
            c.rect(box.inset(1.5, 1.5), c.theme.tint(colour), colour, 2.5, radius=10)
        y = box.y + 0.3 * box.h
        c.text(box.x + 14, y, title, 14, bold=True, align="left")
        badge(c, box.right - 66, y, "Court errs" if wrong else "Court is right", colour, ruled, 13)
        pitch = min(30, (box.w - 22) / self.judges)
        for index in range(self.judges):
            x, y = box.x + 11 + (index + 0.5) * pitch, box.y + 0.72 * box.h
            if index >= len(errs) or cast[index] < 1:
                c.circle(x, y, 0.3 * pitch, c.theme.ghost)
            if index < len(errs):
                mark(c, x, y, 0.44 * pitch, not errs[index], cast[index])


def explain(facts: Facts) -> list[Page]:
    p, judges = facts.p, len(facts.p.accuracies)
    copying, alone = facts.exact["wrong_copying"], facts.exact["wrong_independent"]
    bars = [facts.data, facts.exact["wrong_votes"].distribution or {}]
    majority, leader = judges // 2 + 1, p.accuracies[p.leader - 1]

    def picture(c: Canvas) -> None:
        top = 1.15 * max(float(chance) for chances in bars for chance in chances.values())
        box = c.area.inset(0, 26, 0, 0)
        graph = Graph(box, (-0.6, judges + 0.6), (0, min(top, 1)), "wrong votes", "chance", 42)
        edge = graph.x(majority - 0.5)
        zone = Box(edge, graph.plot.y, graph.plot.right - edge, graph.plot.h)
        c.rect(zone, c.theme.tint(c.theme.warm, 0.1))
        graph.frame(c, whole_x=True, y_text=percent_tick)
        series = [("on their own", c.theme.cool, alone), ("with copying", c.theme.warm, copying)]
        names = [("first bar: on their own", c.theme.cool), ("second: with copying", c.theme.warm)]
        legend(c, graph.plot.cx, 12, names)
        c.text(zone.cx, zone.y + 20, "The court errs", 14, bold=True)
        for row, (name, colour, exact) in enumerate(series):
            for wrong, chance in bars[row].items():
                graph.bar(c, wrong + 0.4 * row - 0.2, float(chance), colour, 0.46)
            c.text(
                zone.cx, zone.y + 44 + 20 * row, f"{exact_text(exact)} {name}", 13, colour, room=zone.w - 8
            )

    change = (copying.fraction or 0) - (alone.fraction or 0)
    if change > 0:
        moral = (
            "Copying makes this court worse: one mistake now counts twice, and an independent check is lost."
        )
        if leader > p.accuracies[p.copier - 1]:
            moral += " That is so even though the copier's own record improves."
    elif change < 0:
        moral = "Here copying helps: the better vote is worth more than the independent check that is lost."
    else:
        moral = "On this bench, copying makes no difference to the chance of an error."
    text = (
        "Give a judge of accuracy a the factor a + (1 − a)x, and multiply them all. The coefficient of each "
        f"power of x is the chance of that many wrong votes, and the court errs with {majority} or more.\n\n"
        f"With copying, judge {p.copier}'s factor goes and judge {p.leader}'s has x² for x. {moral}"
    )
    right, wrong = tex_factor(leader), tex_factor(1 - leader)
    formulas = [
        rf"\text{{judge {p.leader}:}}\quad {right} + {wrong}\,x \;\to\; {right} + {wrong}\,x^2",
        rf"P(\text{{wrong, on their own}}) {tex_result(alone.fraction or alone.mean)}",
        rf"P(\text{{wrong, with copying}}) {tex_result(copying.fraction or copying.mean)}",
    ]
    return [Page("One opinion, counted twice", text, formulas, picture)]


EXHIBIT = Exhibit(CourtStage, explain, independent_votes)
