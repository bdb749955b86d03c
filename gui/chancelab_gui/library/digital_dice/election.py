"""Ballots fly from the voters to the candidates' stacks, and the chimney gives the result."""

import math

from PySide6.QtGui import QColor

from chancelab.library.digital_dice.election import likely_top_votes
from chancelab.wording import exact_text, plural
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Scale,
    badge,
    blend,
    ease,
    hop,
    lerp,
    pack,
    person,
    phase,
    pop,
)
from chancelab_gui.drawing.kit.charts import chance_bars, flag_value
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.state.exhibit import Exhibit

_LANDED = 0.85


def elector(c: Canvas, x: float, y: float, height: float, colour: QColor, label: str = "") -> None:
    """A figure in a mitre, if there is room to see one."""
    person(c, x, y + 0.08 * height, 0.84 * height, colour, label)
    if height > 24:
        with c.moved(x, y, scale=height / 48):
            c.polygon([(-6, -12), (-7, -18), (0, -25), (7, -18), (6, -12)], c.theme.gold, c.theme.card, 0.8)


def chapel(c: Canvas, box: Box, elected: bool, t: float) -> None:
    """Its smoke rises as `t` goes to 1."""
    dark, light = sorted((c.theme.on_colour, c.theme.ink), key=QColor.lightness)
    with c.moved(box.cx, box.bottom, scale=min(box.w / 104, box.h / 196)):
        c.rect(Box(12, -108, 11, 36), c.theme.muted, radius=2)
        c.rect(Box(-40, -64, 80, 64), c.theme.tint(c.theme.gold, 0.3))
        c.polygon([(-48, -62), (0, -94), (48, -62)], c.theme.tint(c.theme.warm, 0.65))
        c.circle(0, -48, 7, c.theme.card, c.theme.gold)
        c.rect(Box(-11, -32, 22, 22), c.theme.muted, radius=11)
        c.rect(Box(-11, -21, 22, 21), c.theme.muted)
        for puff, (x, y, radius) in enumerate(((17, -117, 7), (11, -131, 11), (-2, -148, 15), (8, -170, 19))):
            if grown := pop(phase(t, 0.15 * puff, 0.15 * puff + 0.5)):
                c.circle(x, y, radius * grown, light if elected else dark.darker(200), c.theme.muted)


class ElectionStage(Stage):
    def prepare(self) -> None:
        self.tallies = [[0] * self.p.candidates]
        for step in self.steps:
            self.tallies.append(list(self.tallies[-1]))
            self.tallies[-1][step.candidate] = step.tally
        self.tallest = max(self.p.votes_needed, *self.tallies[-1], 3)

    def seconds(self, index: int) -> float:
        return 1.2 if index < 3 else min(1.2, 12 / self.p.voters)

    def place(self, m: Moment) -> str:
        return f"vote {m.at + 1} of {self.p.voters}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        college, table, outside = c.area.inset(0, 2).columns(15, 38, 11, gap=14)
        c.rect(college, c.theme.field, radius=10)
        c.text(college.cx, college.y + 16, "Voters", 13, c.theme.muted)
        seats, size = pack(self.p.voters, college.inset(6, 30, 6, 6), 0.66, 66)
        for voter, seat in enumerate(seats):
            colour = c.theme.purple if voter < self.p.candidates else c.theme.muted
            colour = blend(colour, c.theme.ghost, 0.75 * phase(m.progress(voter), 0.5, 1))
            elector(c, seat[0], seat[1], 0.92 * size, colour, str(voter + 1))

        pitch = min(table.w / self.p.candidates, 96)
        figure = max(min(1.5 * pitch, 0.23 * table.h), 18)
        x = Scale(0, 1, *(table.cx + (place - (self.p.candidates - 1) / 2) * pitch for place in (0, 1)))
        y = Scale(0, self.tallest, table.bottom - figure - 8, table.y + 38)
        self._stacks(c, m, table, x, y, figure)
        if m.step is not None and m.t < _LANDED and not m.hurried:
            t = m.t / _LANDED
            target = x(m.step.candidate), y(m.step.tally - 0.5)
            with c.moved(*hop(seats[m.at], target, t, 24), angle=-180 * (1 - ease(t))):
                width, height = lerp(14, 0.74 * pitch, ease(t)), lerp(10, y.unit, ease(t))
                self._ballot(c, Box.around(0, 0, width, height), c.theme.cool)
        elected = bool(self.measures.get("elected"))
        chapel(c, outside.inset(0, 0, 0, 34), elected, m.ending if self.measures else 0)
        if self.measures:
            words, colour = ("Elected", c.theme.good) if elected else ("No winner", c.theme.warm)
            badge(c, outside.cx, outside.bottom - 14, words, colour, m.ending)

    def _stacks(self, c: Canvas, m: Moment, box: Box, x: Scale, y: Scale, figure: float) -> None:
        needed, pitch = self.p.votes_needed, x.unit
        tallies = self.tallies[m.at + (m.t >= _LANDED or m.hurried)]
        c.line((box.x, y(0) + 2), (box.right, y(0) + 2), c.theme.ghost, 3)
        c.line((box.x, y(needed)), (box.right, y(needed)), c.theme.good, 1.5, dashed=True)
        c.line((box.x, box.y + 9), (box.x + 22, box.y + 9), c.theme.good, 1.5, dashed=True)
        words = f"{plural(needed, 'vote')} needed"
        c.text(box.x + 30, box.y + 9, words, 13, c.theme.good, bold=True, align="left")
        c.text(box.right, box.y + 9, f"Largest tally: {max(tallies)}", 13, bold=True, align="right")
        if pitch < 11:
            c.text(box.cx, box.bottom - 9, f"{self.p.candidates} candidates", 13, c.theme.muted)
        for candidate, votes in enumerate(tallies):
            colour = c.theme.good if votes >= needed else c.theme.cool
            stack = Box(x(candidate) - 0.37 * pitch, y(votes), 0.74 * pitch, y(0) - y(votes))
            if pitch >= 11:
                elector(c, x(candidate), box.bottom - figure / 2, figure, c.theme.purple, str(candidate + 1))
            if not votes:
                continue
            if y.unit >= 5 and pitch >= 11 and self.p.voters <= 60:
                for paper in stack.rows(*[1] * votes):
                    self._ballot(c, paper, colour)
            else:
                c.rect(stack, colour)
            if pitch >= 18:
                c.text(x(candidate), stack.y - 10, str(votes), 13, colour, bold=True, room=pitch)

    def _ballot(self, c: Canvas, box: Box, colour: QColor) -> None:
        paper = box.inset(0, min(1.5, box.h / 8))
        c.rect(paper, c.theme.tint(colour, 0.2), colour, 1.2, radius=2)
        if (arm := min(paper.h, paper.w) / 5) > 2:
            for side in (-arm, arm):
                c.line((box.cx + side, box.cy - arm), (box.cx - side, box.cy + arm), colour, 1.8)


def explain(facts: Facts) -> list[Page]:
    p, elected = facts.p, facts.exact["elected"]
    voters, n, needed = p.voters, p.candidates, p.votes_needed
    chances = facts.exact["top_votes"].distribution or {}

    def picture(c: Canvas) -> None:
        low, high = likely_top_votes(p)
        x = min(low, needed) - 0.8, max(high, needed) + 0.6
        shown = {top: chance for top, chance in chances.items() if x[0] <= top <= x[1]}
        box, labels = c.area.inset(0, 26, 0, 0), ("largest tally", "chance")
        graph = chance_bars(
            c, box, shown, labels, lambda top: c.theme.good if top >= needed else c.theme.cool, x
        )
        flag_value(c, graph, needed - 0.5, f"{needed} or more: {exact_text(elected)}", c.theme.good)

    tally = rf"X \sim \text{{Bin}}({voters}, \tfrac{{1}}{{{n}}})"
    if not p.self_vote:
        rest = rf" + \text{{Bin}}({voters - n}, \tfrac{{1}}{{{n}}})" if voters > n else ""
        tally = rf"X \sim \text{{Bin}}({n - 1}, \tfrac{{1}}{{{n - 1}}}){rest}"
    if 2 * needed > voters:
        sign, method = "=", "Two candidates cannot both have a majority, so their chances simply add up."
    else:
        sign = r"\geq"
        method = (
            "Several candidates can get there at once, so adding their chances gives only an upper bound. "
            "The exact answer counts the ballots in which everyone falls short."
        )
    free = voters if p.self_vote else voters - n
    spread = math.sqrt(free * (n - 1) / n**2 + (0 if p.self_vote else (n - 2) / (n - 1)))
    text = (
        f"One candidate's tally X averages {voters / n:.3g}, give or take about {spread:.2g}, and has to "
        f"reach {needed}. {method}\n\nRandom votes spread themselves evenly, and more so in a larger "
        "college. A ban on voting for oneself leaves the average tally as it is, but narrows the spread "
        "a little."
    )
    result = tex_result(elected.fraction or elected.mean)
    formulas = [tally, rf"{n} \times P(X \geq {needed}) {sign} P(\text{{elected}}) {result}"]
    return [Page("Agreement by accident", text, formulas, picture)]


EXHIBIT = Exhibit(ElectionStage, explain)
