"""A deli counter with its line, above a trace of the line's length through the day."""

from bisect import bisect_right

import numpy as np

from chancelab.library.digital_dice.deli_queue import Arrived, duration_text, visits_by_crowd
from chancelab.model.axis import value_text
from chancelab.wording import plural, short_percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_decimal, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Point,
    badge,
    between,
    blend,
    clock,
    ease,
    legend,
    lerp,
    person,
    phase,
    readout,
    token,
    translucent,
)
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_COLUMNS = 160
_CLERK, _PLACE = 40, 24
"""The width of a clerk's station, and of a place in the line."""


def counter(c: Canvas, box: Box, stations: list[float], busy: list[bool]) -> None:
    """An awning, the clerks and their display of salads."""
    theme = c.theme
    c.rect(box.inset(5, 4, 5, 0), theme.field)
    stripes = round(box.w / 20) | 1
    for stripe, part in enumerate(box.columns(*[1] * stripes)):
        colour = theme.tint(theme.good, 0.3) if stripe % 2 else theme.good
        c.circle(part.cx, box.y + 13, part.w / 2, colour)
        c.rect(Box(part.x, box.y, part.w, 13), colour)
    top = box.bottom - 0.48 * box.h
    for x, serving in zip(stations, busy, strict=True):
        person(c, x, top - 17, 36, theme.good if serving else theme.ghost)
        c.rect(Box(x - 6, top - 40, 12, 9), theme.card, theme.muted, 1, radius=3)
    case = Box(box.x + 2, top, box.w - 4, box.bottom - top)
    c.rect(case, theme.tint(theme.sky, 0.2), theme.ghost, radius=4)
    c.rect(case.inset(0, 28, 0, 0), theme.faint, theme.ghost)
    for dish, part in enumerate(case.inset(4, 0).columns(*[1] * int(case.w / 30))):
        c.sector(part.cx, top + 15, 8, -0.25, 0.5, (theme.gold, theme.good, theme.purple)[dish % 3])
        c.rect(Box.around(part.cx, top + 17, 21, 5), theme.card, radius=2)


def shelf(c: Canvas, box: Box) -> None:
    """The shop's name, and jars of pickles."""
    jars = box.inset(c.text(box.x, box.cy, "Deli", 22, c.theme.good, bold=True, align="left") + 14, 0, 0, 0)
    c.line((jars.x, jars.bottom), (jars.right, jars.bottom), c.theme.ghost, 3)
    for jar, part in enumerate(jars.columns(*[1] * int(jars.w / 30))):
        height = 15 + 5 * (jar % 2)
        body = Box(part.cx - 8, part.bottom - 2 - height, 16, height)
        c.rect(body, c.theme.tint(c.theme.series(2 + jar % 3), 0.35), radius=4)
        c.rect(Box(body.x + 2, body.y - 3, 12, 3), c.theme.ghost, radius=1)


class DeliStage(Stage):
    poster = Poster(0.5, params={"arrival_rate": 39})

    continuous = True

    def prepare(self) -> None:
        self.visits = [step for step in self.steps if isinstance(step, Arrived)]
        self.times = [0.0, *(step.time for step in self.steps)]
        self.arrives, self.called, self.leaves = np.array([v[:3] for v in self.visits]).reshape(-1, 3).T
        self.closing, self.rate = float(self.p.hours), float(self.p.arrival_rate)
        self.end = max(self.closing, self.times[-1])
        self.walk = 0.45 / max(self.rate, 0.5 * float(self.p.service_rate))
        # Each column of the trace has the longest line in it, so that no peak is lost.
        self.edges = np.linspace(0, self.end, _COLUMNS + 1).tolist()
        self.peaks = [self._line(edge) for edge in self.edges]
        for visit in self.visits:
            column = int(visit.time / self.end * _COLUMNS)
            self.peaks[column] = max(self.peaks[column], visit.line)

    def _line(self, now: float) -> int:
        return int(self.arrives.searchsorted(now, "right") - self.called.searchsorted(now, "right"))

    def seconds(self, index: int) -> float:
        return min(0.25 + 0.8 * self.rate * (self.times[index + 1] - self.times[index]), 3)

    def place(self, m: Moment) -> str:
        return f"customer {m.at + 1:,}" if isinstance(m.step, Arrived) else "closing time" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        now = lerp(self.times[max(m.at, 0)], self.times[m.at + 1], m.t) if m.t < 1 else self.times[m.at + 1]
        shop, below = c.area.rows(1.25, 1, gap=8)
        self._shop(c, shop, now, m.hurried)
        chart, dial, count = below.columns(5.4, 1, 1, gap=6)
        self._trace(c, chart, now)
        clock(c, dial.cx, dial.cy - 12, 28, now % 12 / 12)
        hours, minutes = divmod(int(60 * now + 1e-9), 60)
        c.text(dial.cx, dial.cy + 31, f"{hours:,} h {minutes:02} min", 13, c.theme.muted, room=dial.w + 8)
        readout(c, count.cx, count.cy - 6, "In line", f"{self._line(now):,}", c.theme.cool, count.w - 8)
        if self.measures:
            mean = duration_text(self.measures["mean_visit_seconds"] / 3600)
            words = f"Average visit: {mean}" if self.visits else "No customers"
            badge(c, shop.x + 0.7 * shop.w, shop.y + 0.65 * shop.h, words, c.theme.warm, m.ending, 15)

    def _shop(self, c: Canvas, box: Box, now: float, hurried: bool) -> None:
        theme, clerks = c.theme, self.p.clerks
        stall = Box(box.x + 20, box.y, max(190, _CLERK * clerks + 12), box.h - 3)
        stations = [part.cx for part in stall.inset(6, 0).columns(*[1] * clerks)]
        floor, tall = box.bottom - 3, 42
        door = Box(box.right - 46, floor - 78, 44, 78)
        c.rect(Box(box.x, floor, box.w, 3), theme.ghost, radius=1.5)
        c.rect(door, theme.field, theme.ghost, 2, radius=3)
        sign, tone = ("Open", theme.good) if now < self.closing else ("Closed", theme.warm)
        c.text(door.cx, door.y - 10, sign, 13, tone, bold=True)
        c.circle(door.x + 8, door.cy + 4, 2.2, theme.muted)

        def done(time: float) -> float:
            """How far a walk that ends at `time` has come."""
            return (
                float(now >= time)
                if hurried or now >= time
                else ease(phase(now, max(0, time - self.walk), time))
            )

        front = stall.right + 16
        places = int((door.x - 8 - front) / _PLACE)
        shelf(c, Box(front - 6, box.y + 2, door.x - front - 14, 28))
        inside = np.flatnonzero((self.arrives - self.walk < now) & (self.leaves > now))
        busy, ahead, figures = [False] * clerks, 0.0, []
        for index in inside[: clerks + places + 2].tolist():
            visit, y = self.visits[index], floor - tall / 2
            entered, called, gone = done(visit.time), done(visit.called), done(visit.leaves)
            busy[visit.clerk] |= visit.called <= now
            point: Point = (lerp(door.cx, front + _PLACE * min(ahead, places), entered), y)
            point = between(point, (stations[visit.clerk], y), called)
            point = between(point, (box.x + 12, y), gone)
            shown = min(5 * entered, 2 - 2 * gone, 1 if called else places - ahead)
            figures.append((point, blend(theme.cool, theme.warm, called), shown))
            ahead += entered - called
        counter(c, stall, stations, busy)
        for point, colour, shown in reversed(figures):
            with c.faded(shown):
                person(c, *point, tall, colour)
        if (outside := self._line(now) - places) > 0:
            c.text(
                door.x - 10,
                floor - tall - 14,
                f"and {outside:,} more",
                14,
                theme.cool,
                bold=True,
                align="right",
            )

    def _trace(self, c: Canvas, box: Box, now: float) -> None:
        graph = Graph(box, (0, self.end), (0, max(4, *self.peaks)), "", "line", 34)
        graph.frame(c, whole_y=True, x_text=lambda hour: f"{value_text(hour)} h")
        if self.end > 1.02 * self.closing:
            c.line(graph(self.closing, 0), graph(self.closing, graph.y.high), c.theme.warm, 1.5, dashed=True)
        passed, line = bisect_right(self.edges, now) - 1, self._line(now)
        points = [graph(0, 0)]
        for column in range(passed):
            points += [graph(edge, self.peaks[column]) for edge in self.edges[column : column + 2]]
        points += [graph(self.edges[passed], line), graph(now, line), graph(now, 0)]
        c.polygon(points, translucent(c.theme.cool, 0.45))
        token(c, *graph(now, line), 5, c.theme.cool)


def explain(facts: Facts) -> list[Page]:
    p, visit = facts.p, facts.exact["mean_visit_seconds"].mean
    capacity = p.clerks * p.service_rate
    load, rate = p.arrival_rate / capacity, float(p.arrival_rate)

    def picture(c: Canvas) -> None:
        top = 1.1 * max(seconds for _, seconds in facts.data) / 60
        x = 0, facts.data[-1][0]
        graph = Graph(
            c.area.inset(0, 24, 0, 0), x, (0, top), "customers an hour", "average visit, in minutes", 50
        )
        graph.frame(c)
        graph.curve(c, [(arrivals, seconds / 60) for arrivals, seconds in facts.data], c.theme.good, 2.5)
        entries = [("exact, for one day", c.theme.good), ("this deli", c.theme.warm)]
        if capacity < x[1]:
            c.line(graph(float(capacity), 0), graph(float(capacity), top), c.theme.muted, 1.5, dashed=True)
            entries.append(("dashed: full capacity", c.theme.muted))
        token(c, *graph(rate, visit / 60), 7, c.theme.warm)
        legend(c, c.area.cx, c.area.y + 10, entries)

    serving = 3600 / p.service_rate
    start = (
        f"Customers bring {short_percent(load)} of the work that {plural(p.clerks, 'clerk')} can do, so why "
        "is there ever a line? Because they come in clumps, and a clerk's idle minutes cannot be saved up "
        "for the rush."
        if load < 1
        else "Customers bring work at least as fast as it can be done, so the line tends to grow all day."
    )
    text = (
        f"{start} Being served takes {duration_text(serving / 3600)} on average, and the visit "
        f"{duration_text(visit / 3600)}.\n\nThe exact answer follows the chance of each head count through "
        "the day. Textbook formulas describe a shop that has been open for ever; a real day starts empty, "
        "so its waits are shorter."
    )
    formulas = [
        rf"\text{{load}} = \frac{{\lambda}}{{c\,\mu}} = \frac{{{tex_decimal(p.arrival_rate)}}}"
        rf"{{{p.clerks} \times {tex_decimal(p.service_rate)}}} {tex_result(load)}"
    ]
    if p.clerks == 1 and load < 1:
        forever = 3600 / (p.service_rate - p.arrival_rate)
        formulas.append(
            r"\text{visit if open for ever} = \frac{3600}{\mu - \lambda} "
            rf"{tex_result(forever)}\text{{ s}}"
        )
    formulas.append(rf"\text{{visit on one day}} {tex_result(visit)}\text{{ s}}")
    return [Page("Why lines form", text, formulas, picture)]


EXHIBIT = Exhibit(DeliStage, explain, visits_by_crowd)
