"""A long dinner table that fills up, place card by place card."""

import math
from fractions import Fraction

from chancelab.solvers.derangements import chance_of_matches
from chancelab.wording import percent, plural
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Scale,
    badge,
    clamp,
    ease,
    lerp,
    mark,
    meter,
    percent_tick,
    person,
    phase,
    pulse,
    readout,
    token,
)
from chancelab_gui.drawing.kit.charts import chance_bars
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_SEATED = 0.7
_COLUMNS = 11
"""How many places of each side are in view. A longer table slides past."""


class MontmortStage(Stage):
    poster = Poster(crop=(0, 0, 0.82, 1), params={"guests": 10})

    def prepare(self) -> None:
        self.matches = [index for index, step in enumerate(self.steps) if step.guest == step.place]
        self.columns = math.ceil(self.p.guests / 2)

    def seconds(self, index: int) -> float:
        return 1.6 if index in self.matches else 1.0

    def place(self, m: Moment) -> str:
        return f"place {m.at + 1:,} of {self.p.guests:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        hall = c.area.inset(0, 0, 122, 0)
        found = [index for index in self.matches if m.progress(index) >= _SEATED]
        if self.columns > _COLUMNS:
            self._overview(c, m, Box(hall.x + 10, hall.bottom - 13, hall.w - 20, 6), found)
            hall = hall.inset(0, 0, 0, 24)
        width = min(self.columns, _COLUMNS) * 44 + 24
        with c.fitted(hall, (width + 20, 216), (840, 216)) as inner:
            self._table(inner, m)
        x = c.area.right - 57
        readout(c, x, c.area.cy - 40, "In own place", str(len(found)), c.theme.good, 108, 48)
        standing = self.p.guests - m.at - (m.t >= _SEATED)
        c.text(x, c.area.cy + 10, f"{standing:,} standing" if standing else "all seated", 13, c.theme.muted)
        if self.measures:
            words = plural(len(found), "match", "matches") if found else "No match"
            badge(c, x, c.area.cy + 46, words, c.theme.good if found else c.theme.warm, m.ending)

    def _overview(self, c: Canvas, m: Moment, bar: Box, found: list[int]) -> None:
        """The whole of a long table, with its matches."""
        meter(c, bar, (m.at + m.t) / self.p.guests, c.theme.cool)
        along = Scale(0, self.p.guests, bar.x, bar.right)
        for index in found:
            mark(c, along(index + 0.5), bar.cy, 9, True, phase(m.progress(index), _SEATED, 1))

    def _table(self, c: Canvas, m: Moment) -> None:
        area, theme, shown = c.area, c.theme, min(self.columns, _COLUMNS)
        pitch = min((area.w - 44) / shown, 76)
        slid = clamp((m.at + ease(m.t)) / 2 - (shown - 3), 0, self.columns - shown)
        if m.hurried:  # The view jumps by whole places, so that the furniture stands still.
            slid = math.floor(slid)
            if 0 < slid < self.columns - shown:
                m = m._replace(at=2 * (slid + shown - 3) - 1, t=1)
        left = area.cx - (shown - 1) * pitch / 2
        cloth = Box.around(area.cx, area.cy, shown * pitch + 24, 104)
        c.rect(cloth, theme.tint(theme.gold, 0.2), theme.tint(theme.gold, 0.6), 1.5, radius=18)
        c.line((cloth.x + 14, cloth.cy), (cloth.right - 14, cloth.cy), theme.tint(theme.gold, 0.4), 5)
        places = range(2 * math.floor(slid), min(self.p.guests, 2 * math.ceil(slid + shown)))
        for index in places:
            column = index // 2 - slid
            with c.faded(min(1 + 2 * column, 2 * (shown - column) - 1)):
                self._setting(c, m, index, left + column * pitch, 1 if index % 2 else -1)
        if m.step and m.t < _SEATED and not m.hurried:
            side, t = (1 if m.at % 2 else -1), m.t / _SEATED
            x = lerp(area.right - 14, left + (m.at // 2 - slid) * pitch, ease(phase(t, 0, 0.85)))
            y = area.cy + side * lerp(85, 76, ease(phase(t, 0.7, 1))) - 2.5 * pulse(4 * t % 1)
            with c.faded(phase(t, 0, 0.15)):
                self._guest(c, x, y, m.step.guest, False)

    def _setting(self, c: Canvas, m: Moment, index: int, x: float, side: int) -> None:
        """A chair, a plate and a place card, on the far (−1) or the near (1) side."""
        theme, y = c.theme, c.area.cy
        seated = index < len(self.steps) and m.progress(index) >= _SEATED
        match = seated and index in self.matches and not m.hurried
        c.rect(Box.around(x, y + side * 75, 36, 34), theme.faint, radius=9)
        c.rect(Box.around(x, y + side * 91, 38, 7), theme.ghost, radius=3.5)
        c.circle(x, y + side * 38, 10.5, theme.ghost)
        c.circle(x, y + side * 38, 8, theme.card)
        for cutlery in (-15, 15):
            c.rect(Box.around(x + cutlery, y + side * 38, 1.2, 15), theme.muted)
        fill = theme.good if match else theme.card
        c.rect(Box.around(x, y + side * 15, 34, 18), fill)
        if not m.hurried:
            ink = theme.on_colour if match else theme.ink
            c.text(x, y + side * 15, str(index + 1), 12, ink, bold=True, room=32)
        if seated:
            self._guest(c, x, y + side * 76, None if m.hurried else self.steps[index].guest, match)
        if match:
            mark(c, x, y + side * 38, 11, True, phase(m.progress(index), _SEATED, 1))

    def _guest(self, c: Canvas, x: float, y: float, number: int | None, match: bool) -> None:
        person(c, x, y, 44, c.theme.good if match else c.theme.cool)
        if number:
            c.text(x, y + 12, str(number), 12, c.theme.on_colour, bold=True, room=23)


def explain(facts: Facts) -> list[Page]:
    n, target = facts.p.guests, facts.p.target

    def settling(c: Canvas) -> None:
        graph = Graph(c.area, (0.5, 12.5), (0, 0.6), "guests", "chance of no match", 42)
        graph.frame(c, whole_x=True, y_text=percent_tick)
        graph.curve(c, [(0.5, 1 / math.e), (12.5, 1 / math.e)], c.theme.good, 1.5, dashed=True)
        c.text(
            graph.plot.right,
            graph.y(1 / math.e) - 18,
            "1/e ≈ 36.79%",
            14,
            c.theme.good,
            bold=True,
            align="right",
        )
        points = [(size, float(chance_of_matches(size, 0))) for size in range(1, 13)]
        graph.curve(c, points, c.theme.cool)
        for size, chance in points:
            token(c, *graph(size, chance), 8 if size == n else 5, c.theme.warm if size == n else c.theme.cool)

    def spread(c: Canvas) -> None:
        chances = {k: float(chance_of_matches(n, k)) for k in range(min(n, 6) + 1)}
        box, labels = c.area.inset(0, 12, 0, 0), ("matches", "chance")
        graph = chance_bars(c, box, chances, labels, lambda k: c.theme.warm if k == target else c.theme.cool)
        for k, chance in chances.items():
            c.text(graph.x(k), graph.y(chance) - 11, percent(chance, decimals=1), 12, bold=k == target)

    terms = [rf"{'+-'[k % 2]} \frac{{1}}{{{k}!}}" for k in range(1, n + 1)]
    series = " ".join(terms if n <= 4 else [*terms[:3], r"+ \cdots", terms[-1]])
    return [
        Page(
            "The size of the party hardly matters",
            "To find the chance d of no match, start with all seatings. For each guest, take away those "
            "with that guest in the right place. Seatings with two matches went twice, so put them back; "
            "then correct for three, and so on.\n\n"
            "The corrections shrink so fast that six guests or a thousand give nearly the same answer, 1/e. "
            "More guests have more chances of a match, but each chance is smaller.",
            [rf"d_{{{n}}} = 1 {series} {tex_result(chance_of_matches(n, 0))}"],
            settling,
        ),
        Page(
            "One match, on average",
            f"Each guest has one chance in {n:,} of the right place, so the average is always one match.\n\n"
            "For exactly k matches, choose the k lucky guests, and ask that none of the others match. It can "
            "never be all but one: the last guest would have only their own place left.",
            [
                rf"P({target} \text{{ in their own place}}) = \frac{{d_{{{n - target}}}}}{{{target}!}} "
                + _ending(chance_of_matches(n, target))
            ],
            spread,
        ),
    ]


def _ending(chance: Fraction) -> str:
    return "< 10^{-300}" if 0 < chance < 1e-300 else tex_result(chance)


EXHIBIT = Exhibit(MontmortStage, explain)
