"""The timetable round a clock face, beside the stop where the rider waits."""

from itertools import pairwise

from PySide6.QtGui import QColor

from chancelab.library.digital_dice.buses import Timetabled, minutes
from chancelab.model.axis import value_text
from chancelab.wording import number
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_decimal, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    badge,
    clock,
    ease,
    ease_out,
    lerp,
    on_circle,
    percent_tick,
    phase,
    pop,
    readout,
    token,
    translucent,
    tree,
    walker,
)
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.state.exhibit import Exhibit

_WAITING = 0.8
"""The part of the last step in which the clock runs."""


def bus(c: Canvas, x: float, ground: float, length: float, colour: QColor, line: int) -> None:
    """A bus that faces left."""
    with c.moved(x, ground, scale=length / 160):
        c.rect(Box(-80, -70, 160, 61), colour, radius=10)
        glass = c.theme.tint(colour, 0.18)
        c.rect(Box(-75, -61, 13, 27), glass, radius=4)
        for door in (-57, -46):
            c.rect(Box(door, -61, 10, 47), glass, radius=2)
        for window in range(4):
            c.rect(Box(-30 + 27 * window, -61, 22, 21), glass, radius=3)
        c.rect(Box(-80, -25, 6, 7), c.theme.gold, radius=2)
        c.text(18, -26, f"Line {line}", 15, c.theme.on_colour, bold=True)
        for wheel in (-22, 56):
            c.circle(wheel, -9, 10, c.theme.ink, c.theme.card, 2)
            c.circle(wheel, -9, 4, c.theme.ghost)


class BusStage(Stage):
    def prepare(self) -> None:
        self.period = float(self.p.period_minutes)
        self.times = [step.time for step in self.steps if isinstance(step, Timetabled)]
        later = self.steps[self.p.lines :]
        self.arrival = later[0].time if later else 0.0
        self.line: int = later[1].line if later[1:] else 1
        self.wait: float = later[1].wait if later[1:] else 0.0
        # Each line's number stands by its mark on the dial, or a little aside, if there is room.
        self.named: dict[int, float] = {}
        for index, time in enumerate(self.times):
            for aside in (0, 0.01, -0.01, 0.02, -0.02, 0.03, -0.03, 0.04, -0.04):
                turns = time / self.period + aside
                if all(abs((turns - other + 0.5) % 1 - 0.5) > 0.036 for other in self.named.values()):
                    self.named[index] = turns
                    break

    def seconds(self, index: int) -> float:
        if index < self.p.lines:
            return 1.7 if index < 2 or self.p.lines <= 5 else 4 / self.p.lines
        return 1.8 if index == self.p.lines else 3.4

    def place(self, m: Moment) -> str:
        return "" if m.step is None else "the timetable" if m.at < self.p.lines else "at the stop"

    def paint(self, c: Canvas, m: Moment) -> None:
        side = min(c.area.h, 0.4 * c.area.w)
        waited = self.wait * ease(phase(m.progress(self.p.lines + 1), 0, _WAITING))
        self._dial(c, m, Box(4, c.area.cy - side / 2, side, side), waited)
        self._street(c, m, c.area.inset(side + 28, 0, 0, 4), waited)

    def _dial(self, c: Canvas, m: Moment, box: Box, waited: float) -> None:
        x, y, radius = box.cx, box.cy, box.w / 2 - 29
        arrived = m.progress(self.p.lines)
        start = self.arrival / self.period * ease(arrived)
        clock(c, x, y, radius, start + waited / self.period)
        for quarter in range(4):
            label = value_text(float(f"{quarter * self.period / 4:.3g}"))
            place = on_circle(x, y, 0.66 * radius, quarter / 4)
            c.circle(*place, 10, c.theme.card)
            c.text(*place, label, 12, c.theme.muted)
        c.sector(x, y, radius - 1, start, waited / self.period, translucent(c.theme.gold, 0.35))
        for index, time in enumerate(self.times[: m.at + 1]):
            turns, colour, grown = time / self.period, c.theme.series(index), pop(m.progress(index))
            rim = on_circle(x, y, radius, turns)
            c.line(on_circle(x, y, radius - 6 * grown, turns), rim, colour, 3)
            if index in self.named:
                place = on_circle(x, y, radius + 17 * grown, self.named[index])
                c.line(rim, place, colour, 2)
                with c.moved(*place, scale=grown):
                    token(c, 0, 0, 12, colour, str(index + 1))
        if arrived:
            with c.moved(*on_circle(x, y, 0.88 * radius, start), scale=pop(phase(arrived, 0, 0.4))):
                c.circle(0, 0, 11, c.theme.card, c.theme.ink, 1.2)
                walker(c, 0, 0, 16, c.theme.ink)

    def _street(self, c: Canvas, m: Moment, box: Box, waited: float) -> None:
        unit = min(box.h / 236, box.w / 372)
        ground, stop = box.bottom - 30 * unit, box.x + 160 * unit
        c.rect(Box(box.x, ground, box.w, 30 * unit), c.theme.faint, radius=4)
        c.line((box.x, ground), (box.right, ground), c.theme.ghost, 3)
        c.line((box.x + 8, ground + 21 * unit), (box.right - 8, ground + 21 * unit), c.theme.card, 3, True)
        for share, height in ((0.28, 78), (0.52, 62), (0.82, 84)):
            tree(c, lerp(stop, box.right, share), ground - 1, height * unit)
        with c.moved(stop, ground, scale=unit):
            c.rect(Box(-146, -92, 104, 80), c.theme.tint(c.theme.sky, 0.2), radius=3)
            for post in (-146, -42):
                c.line((post, -94), (post, -2), c.theme.muted, 3)
            c.rect(Box(-154, -101, 120, 9), c.theme.muted, radius=4)
            c.line((-136, -26), (-100, -26), c.theme.muted, 4)
            c.line((-14, -110), (-14, -2), c.theme.muted, 3)
            c.circle(-14, -116, 20, c.theme.card, c.theme.cool, 3.5)
            c.text(-14, -116, "BUS", 13, c.theme.cool, bold=True)
        arrived, last = m.progress(self.p.lines), m.progress(self.p.lines + 1)
        length = 184 * unit
        far, halt = box.right + length / 2, stop + length / 2 + 8 * unit
        with c.clipped(box):
            if 0 <= m.at < self.p.lines and m.t < 1 and self.seconds(m.at) > 1:
                x = lerp(far, box.x - length / 2, 0.5 + 0.2 * (2 * m.t - 1) + 0.3 * (2 * m.t - 1) ** 3)
                bus(c, x, ground + 15 * unit, length, c.theme.series(m.at), m.at + 1)
            if last > 0.5:
                x = lerp(far, halt, ease_out(phase(last, 0.5, 1)))
                bus(c, x, ground + 15 * unit, length, c.theme.series(self.line - 1), self.line)
            if arrived:
                boards = ease(m.ending)
                x = lerp(box.x - 20 * unit, stop - 70 * unit, ease_out(arrived)) + 117 * unit * boards
                walker(
                    c,
                    x,
                    ground - (33 - 4 * boards) * unit,
                    (64 - 12 * boards) * unit,
                    c.theme.ink,
                    4 * ease_out(arrived) + 3 * boards,
                )
        left, right = Box(box.x, box.y, box.w, ground - 138 * unit - box.y).columns(1, 1)
        shown = number(self.arrival, 3) if arrived > 0.6 else "?"
        readout(c, left.cx, left.cy, "You arrive at minute", shown, None, left.w - 8, 30)
        shown = number(waited, 3) if last == 1 else f"{waited:.1f}" if last else "?"
        readout(c, right.cx, right.cy, "Minutes waited", shown, None, right.w - 8, 30)
        if self.measures:
            long = self.measures["long_wait"]
            words, colour = ("A long wait", c.theme.warm) if long else ("Not a long wait", c.theme.good)
            badge(c, right.cx, ground - 104 * unit, words, colour, m.ending)


def _sawtooth(c: Canvas, box: Box, period: float, calls: list[float], title: str, colour: QColor) -> None:
    """The wait against the moment of arrival, for buses at these shares of the period."""
    gaps = [(start * period, end * period) for start, end in pairwise([*calls, 1.0])]
    mean = sum((end - start) ** 2 for start, end in gaps) / 2 / period
    top = min(1.0, 2 / len(calls)) * period
    graph = Graph(box.inset(0, 20, 0, 0), (0, period), (0, top), "minute of arrival", "wait", 30)
    graph.frame(c)
    for start, end in gaps:
        c.polygon(
            [graph(start, 0), graph(start, end - start), graph(end, 0)], translucent(colour, 0.3), colour
        )
    graph.curve(c, [(0, mean), (period, mean)], c.theme.ink, 1.5, dashed=True)
    c.text(
        graph.plot.x, box.y + 9, f"{title}: mean wait {number(mean, 3)}", 14, colour, bold=True, align="left"
    )


def explain(facts: Facts) -> list[Page]:
    p, n = facts.p, facts.p.lines
    period, threshold = float(p.period_minutes), float(min(p.threshold_minutes, p.period_minutes))
    length = tex_decimal(p.period_minutes)

    def survival(c: Canvas) -> None:
        graph = Graph(c.area, (0, period), (0, 1), "t, in minutes", "chance of waiting longer than t", 42)
        graph.frame(c, y_text=percent_tick)
        points = [(period * part / 200, (1 - part / 200) ** n) for part in range(201)]
        c.polygon([graph(0, 0), *(graph(*point) for point in points)], translucent(c.theme.cool, 0.16))
        graph.curve(c, points, c.theme.cool, 2.5)
        chance = facts.exact["long_wait"].mean
        graph.curve(c, [(threshold, 0), (threshold, chance), (0, chance)], c.theme.warm, 1.5, dashed=True)
        token(c, *graph(threshold, chance), 6, c.theme.warm)
        words = f"shaded area = mean wait = {number(period / (n + 1), 4)}"
        c.text(graph.plot.right - 6, graph.plot.y + 28, words, 14, c.theme.cool, bold=True, align="right")

    def timetables(c: Canvas) -> None:
        even, uneven = c.area.rows(1, 1, gap=8)
        count = max(n, 2)
        _sawtooth(c, even, period, [k / count for k in range(count)], f"{count} even gaps", c.theme.good)
        _sawtooth(
            c, uneven, period, [(k / count) ** 2 for k in range(count)], "An uneven example", c.theme.warm
        )

    long_wait, spaced = facts.exact["long_wait"], tex_result(p.period_minutes / (2 * n))
    mean = rf"\frac{{{length}}}{{{n} + 1}} {tex_result(p.period_minutes / (n + 1))}"
    return [
        Page(
            "Every line has to be late",
            f"The wait for any one line is spread evenly over {minutes(p.period_minutes)}, whatever the "
            "other lines do. You wait longer than t only if every line keeps you that long, so the "
            "chances multiply.\n\nThe mean wait is the area under that curve.",
            [
                rf"P(\text{{wait}} > {tex_decimal(threshold)}) = \left(1 - \frac{{{tex_decimal(threshold)}}}"
                rf"{{{length}}}\right)^{{{n}}} {tex_result(long_wait.fraction or long_wait.mean)}",
                rf"E(\text{{wait}}) = {mean}",
            ],
            survival,
        ),
        Page(
            "Long gaps catch more riders",
            "It is tempting to say that you wait half of the average gap. That holds for a single line, or "
            "for buses that are evenly spaced.\n\nRandom timetables leave some gaps long and some short. You "
            "are more likely to arrive in a long one, and you wait longer in it too. With many lines, the "
            "wait is nearly twice what even spacing would give.",
            [
                rf"\text{{evenly spaced:}}\quad \frac{{{length}}}{{2 \times {n}}} {spaced}",
                rf"\text{{at random:}}\quad {mean}",
            ],
            timetables,
        ),
    ]


EXHIBIT = Exhibit(BusStage, explain)
