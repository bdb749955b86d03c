"""A chamber whose seats empty one by one."""

import math

from chancelab.library.digital_dice.senators import nearby_defeats
from chancelab.wording import plural
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Point,
    badge,
    between,
    ease,
    legend,
    lerp,
    meter,
    noise,
    person,
    phase,
    pulse,
    readout,
    translucent,
)
from chancelab_gui.drawing.kit.charts import chance_bars
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_INNER = 0.42
_FIGURES = 200
"""A larger senate is drawn as dots."""


def seating(count: int) -> tuple[list[Point], float]:
    """Seats from left to right in a half ring of radius 1, and the room that each has."""
    rows = max(1, round(math.sqrt(count / 4)))
    depth = (1 - _INNER) / rows
    radii = [_INNER + (row + 0.5) * depth for row in range(rows)]
    filled = [round(count * sum(radii[:row]) / sum(radii)) for row in range(rows + 1)]
    seats = sorted(
        (math.pi * (seat + 0.5) / (last - first), radius)
        for radius, first, last in zip(radii, filled, filled[1:], strict=False)
        for seat in range(last - first)
    )
    room = min(depth, math.pi * sum(radii) / count, 0.3)
    return [(-radius * math.cos(angle), -radius * math.sin(angle)) for angle, radius in seats], room


class SenatorsStage(Stage):
    poster = Poster(crop=(0, 0, 0.7, 1))

    def prepare(self) -> None:
        self.seats, self.room = seating(self.p.senators)
        self.support = self.p.senators - self.p.against
        # Which member of a side stays away changes nothing, so the stage picks.
        order = sorted(range(self.p.senators), key=lambda seat: noise(self.replay.trial, seat))
        sides = {side: [s for s in order if (s < self.support) == side] for side in (True, False)}
        self.leavers = [sides[step.supporter].pop() for step in self.steps]

    def seconds(self, index: int) -> float:
        return 1.7

    def place(self, m: Moment) -> str:
        return f"absentee {m.at + 1:,} of {self.p.absent:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        chamber, board = c.area.columns(2.3, 1, gap=24)
        counted = m.at if m.t > 0.55 else m.at - 1
        ayes, noes = self.steps[counted][1:] if counted >= 0 else (self.support, self.p.against)
        self._chamber(c, m, chamber, self.p.senators - ayes - noes)
        rows = board.inset(0, 4).rows(3, 3, 1.6)
        for row, name, votes, colour in zip(
            rows, ("For", "Against"), (ayes, noes), (c.theme.warm, c.theme.cool), strict=False
        ):
            readout(c, row.cx, row.cy - 10, name, f"{votes:,}", colour, size=38)
            meter(c, Box(row.x, row.cy + 25, row.w, 8), votes / max(self.support, self.p.against), colour)
        lead = (
            f"{'For' if ayes > noes else 'Against'} leads by {abs(ayes - noes):,}"
            if ayes != noes
            else "Level"
        )
        if not (self.measures and m.ending):
            c.text(rows[2].cx, rows[2].cy, lead, 15, c.theme.muted)
        if self.measures:
            results = {1: ("The bill passes", c.theme.warm), -1: ("Defeated", c.theme.cool)}
            words, colour = results.get((ayes > noes) - (ayes < noes), ("A tie", c.theme.muted))
            badge(c, rows[2].cx, rows[2].cy, words, colour, m.ending, 17)

    def _chamber(self, c: Canvas, m: Moment, box: Box, missing: int) -> None:
        theme, radius = c.theme, min(box.w / 2, box.h - 8)
        floor, size = box.cy + radius / 2, radius * self.room
        c.sector(box.cx, floor, radius, -0.25, 0.5, theme.field, radius * (_INNER - 0.02))
        if 4 * self.support >= self.p.senators:  # A smaller side does not reach its corner.
            c.text(box.cx - radius, floor - 0.85 * radius, "For", 15, theme.warm, bold=True, align="left")
        if 4 * self.p.against >= self.p.senators:
            c.text(
                box.cx + radius, floor - 0.85 * radius, "Against", 15, theme.cool, bold=True, align="right"
            )
        places = [(box.cx + radius * x, floor + radius * y) for x, y in self.seats]
        door = Box.around(box.cx, floor - 0.09 * radius, 0.13 * radius, 0.18 * radius)
        c.rect(door, theme.faint, theme.muted, 2, radius=3)
        c.circle(door.right - 6, door.cy + 2, 1.8, theme.muted)
        c.text(box.cx, door.y - 14, f"{missing:,} missing", 14, bold=True)

        gone = set(self.leavers[: m.at + 1])
        if self.p.senators <= _FIGURES:
            for seat in gone:
                c.circle(*places[seat], 0.34 * size, theme.card, theme.ink, 1.5)
        else:
            c.dots((places[seat] for seat in gone), 0.2 * size, theme.ghost)
        for seats, colour in (
            (range(self.support), theme.warm),
            (range(self.support, len(places)), theme.cool),
        ):
            present = [places[seat] for seat in seats if seat not in gone]
            if self.p.senators <= _FIGURES:
                for x, y in present:
                    person(c, x, y, 0.9 * size, colour)
            else:
                c.dots(present, 0.4 * size, colour)
        if m.step and not m.hurried and m.t < 1:
            start, colour = places[self.leavers[m.at]], theme.warm if m.step.supporter else theme.cool
            x, y = between(start, (door.cx, door.cy + 3), ease(phase(m.t, 0.2, 0.85)))
            tall = lerp(0.9 * size, max(size, 36), ease(phase(m.t, 0, 0.25)))
            with c.faded(1 - phase(m.t, 0.85, 1)):
                c.circle(x, y, 0.7 * tall, translucent(theme.card, min(0.9, 3 * pulse(m.t))))
                person(c, x, y, tall, colour)


def explain(facts: Facts) -> list[Page]:
    p, defeated = facts.p, facts.exact["defeated"]
    support, chances = p.senators - p.against, facts.data
    needed = max(0, (support - p.against + p.absent) // 2 + 1)

    def picture(c: Canvas) -> None:
        box, labels = c.area.inset(0, 26, 0, 0), ("senators missing", "chance of defeat")
        graph = chance_bars(
            c,
            box,
            chances,
            labels,
            lambda absent: c.theme.purple if (p.senators - absent) % 2 else c.theme.cool,
        )
        across, up = graph(p.absent, chances[p.absent])
        c.arrow((across, up - 26), (across, up - 4), c.theme.ink)
        legend(c, c.area.cx, c.area.y + 8, [("odd turnout", c.theme.purple), ("even turnout", c.theme.cool)])

    text = (
        f"Every group of {plural(p.absent, 'absentee')} is equally likely. If j of them are supporters, the "
        f"vote is {support:,} − j for and {p.against:,} − ({p.absent:,} − j) against, so defeat needs j to "
        f"be at least {needed:,}. Count those groups.\n\nOne more absentee does not always make an upset "
        "likelier. With an even turnout the closest votes are ties, and a tie is not a defeat, so in a "
        "close senate the chance goes up and down like a saw."
    )
    formulas = [
        rf"P = \sum_{{j \geq {needed}}} \frac{{\binom{{{support}}}{{j}} "
        rf"\binom{{{p.against}}}{{{p.absent} - j}}}}"
        rf"{{\binom{{{p.senators}}}{{{p.absent}}}}} "
        + tex_result(defeated.mean if defeated.fraction is None else defeated.fraction)
    ]
    return [Page("Who stays away?", text, formulas, picture)]


EXHIBIT = Exhibit(SenatorsStage, explain, nearby_defeats)
