"""Groups under their lamps, and the committee table that their members walk to."""

from itertools import accumulate

from PySide6.QtGui import QColor

from chancelab.library.digital_dice.inclusion_exclusion import LETTERS, sums_of_misses
from chancelab.wording import exact_text, number
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_factor, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Point,
    badge,
    blend,
    ease,
    hop,
    lerp,
    on_circle,
    pack,
    person,
    phase,
    token,
)
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.state.exhibit import Exhibit

_FIGURES = 12
"""A larger group is drawn as this many figures, which empty in proportion."""

_CHAIRS = 24
"""A larger committee is drawn as a bar."""

_SEATED = 0.8


def lamp(c: Canvas, x: float, y: float, lit: float) -> None:
    colour = blend(c.theme.ghost, c.theme.gold, lit)
    c.circle(x, y, 7, blend(c.theme.card, c.theme.gold, lit), colour)
    c.rect(Box(x - 3, y + 7, 6, 5), c.theme.muted, radius=1.5)
    for ray in range(-2, 3) if lit else ():
        c.line(on_circle(x, y, 10, ray / 8), on_circle(x, y, 10 + 3.5 * lit, ray / 8), colour, 1.6)


class CommitteeStage(Stage):
    def prepare(self) -> None:
        self.starts = [0, *accumulate(self.p.group_sizes)]
        self.drawn_at = {step.person: index for index, step in enumerate(self.steps)}
        self.first = {step.group: index for index, step in enumerate(self.steps) if step.members == 1}
        self.members = [[0] * len(self.p.group_sizes)]
        for step in self.steps:
            self.members.append(list(self.members[-1]))
            self.members[-1][step.group] = step.members

    def seconds(self, index: int) -> float:
        return 1.4 if self.steps[index].members == 1 else min(1.3, 8 / len(self.steps))

    def place(self, m: Moment) -> str:
        return f"seat {m.at + 1:,} of {self.p.committee_size:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        faculty, meeting = c.area.inset(2, 2).rows(56, 44, gap=8)
        rooms = faculty.columns(*[1] * len(self.p.group_sizes), gap=8)
        figures = [min(size, _FIGURES) for size in self.p.group_sizes]
        _, size = pack(max(figures), rooms[0].inset(4, 36, 4, 4), 0.62, 52)
        seated = self.members[m.at + (m.t >= _SEATED or m.hurried)]
        start = (0.0, 0.0)
        for group, room in enumerate(rooms):
            places, _ = pack(figures[group], room.inset(4, 36, 4, 4), 0.62, size)
            self._room(c, m, group, room, places, 0.88 * size)
            if m.step is not None and m.step.group == group:
                whole = self.p.group_sizes[group]
                place = (
                    m.step.person - self.starts[group]
                    if whole <= _FIGURES
                    else -1 - (m.step.members - 1) * _FIGURES // whole
                )
                start = places[place]
        end, height = self._table(c, m, meeting, seated)
        if m.step is not None and m.t < _SEATED and not m.hurried:
            t = m.t / _SEATED
            person(
                c,
                *hop(start, end, t, 16),
                lerp(0.88 * size, height, ease(t)),
                c.theme.series(m.step.group),
                LETTERS[m.step.group],
            )

    def _room(self, c: Canvas, m: Moment, group: int, box: Box, places: list[Point], height: float) -> None:
        colour, whole = c.theme.series(group), self.p.group_sizes[group]
        c.rect(box, c.theme.tint(colour, 0.08), radius=10)
        if self.measures and group not in self.first:
            with c.faded(m.ending):
                c.rect(box, None, c.theme.ink, 2, radius=10, dashed=True)
        name = f"Group {LETTERS[group]} · {whole}" if box.w > 135 else LETTERS[group]
        c.text(box.x + 10, box.y + 19, name, 14, colour, bold=True, align="left")
        lit = phase(m.progress(self.first[group]), _SEATED - 0.1, 1) if group in self.first else 0
        lamp(c, box.right - 19, box.y + 19, lit)
        for index, (x, y) in enumerate(places):
            if whole <= _FIGURES:
                gone = self.drawn_at.get(self.starts[group] + index, m.at + 1) <= m.at
            else:
                gone = (_FIGURES - index) * whole <= self.members[m.at + 1][group] * _FIGURES
            person(c, x, y, height, c.theme.tint(colour, 0.2) if gone else colour)

    def _table(self, c: Canvas, m: Moment, box: Box, seated: list[int]) -> tuple[Point, float]:
        """Returns where the newest member is heading, and their height there."""
        seats = self.p.committee_size
        pitch = min((box.w - 24) / seats, 84)
        width = max(seats * pitch + 24, 300)
        table = Box(box.cx - width / 2, box.bottom - 34, width, 34)
        height = min(box.h - 36, 1.5 * pitch) if seats <= _CHAIRS else 40
        y, left = table.y - 0.46 * height, box.cx - seats * pitch / 2
        if seats <= _CHAIRS:
            for seat in range(seats):
                x = left + (seat + 0.5) * pitch
                c.rect(
                    Box(x - 0.32 * height, y - 0.22 * height, 0.64 * height, 0.8 * height),
                    c.theme.faint,
                    radius=8,
                )
                if seat < sum(seated):
                    group = self.steps[seat].group
                    person(c, x, y, height, c.theme.series(group), LETTERS[group])
            end = left + (m.at + 0.5) * pitch
        else:
            c.rect(Box(left, y - 16, seats * pitch, 32), c.theme.faint)
            for group, members in enumerate(seated):
                share = Box(left + sum(seated[:group]) * pitch, y - 16, members * pitch, 32)
                self._share(c, share, f"{LETTERS[group]} {members}", c.theme.series(group))
            end = left + (sum(seated[: m.step.group + 1]) if m.step else 0) * pitch
        c.rect(table, c.theme.tint(c.theme.gold, 0.25), radius=6)
        groups = len(seated)
        missing = [LETTERS[group] for group in range(groups) if not seated[group]]
        ending = m.ending if self.measures else 0
        with c.faded(1 - phase(ending, 0, 0.3)):
            c.text(
                table.cx, table.cy, f"Committee: {groups - len(missing)} of {groups} groups", 14, bold=True
            )
        words = f"Left out: {', '.join(missing)}" if missing else "Every group has a seat"
        badge(c, table.cx, table.cy, words, c.theme.warm if missing else c.theme.good, ending)
        return (end, y), height

    def _share(self, c: Canvas, box: Box, label: str, colour: QColor) -> None:
        if box.w:
            c.rect(box, colour, c.theme.card, min(1, box.w / 4))
        if c.text_width(label, 13, True) + 4 < box.w:
            c.text(box.cx, box.cy, label, 13, c.theme.on_colour, bold=True)


def explain(facts: Facts) -> list[Page]:
    p, answer = facts.p, facts.exact["all_represented"]
    sums = facts.data[: max(2, sum(map(bool, facts.data)))]
    people, seats = sum(p.group_sizes), p.committee_size
    partial = [float(total) for total in accumulate((-1) ** j * term for j, term in enumerate(sums))]

    def picture(c: Canvas) -> None:
        low, high = min(*partial, 0), max(partial)
        ranges = (-0.5, len(partial) - 0.5), (low - 0.14 * (high - low), high + 0.14 * (high - low))
        graph = Graph(c.area.inset(0, 24, 0, 0), *ranges, "corrections made", "running total")
        graph.frame(c, whole_x=True)
        graph.curve(
            c, [(graph.x.low, answer.mean), (graph.x.high, answer.mean)], c.theme.good, 1.5, dashed=True
        )
        graph.curve(c, list(enumerate(partial)), c.theme.muted, 1.5)
        for j, total in enumerate(partial):
            x, y = graph(j, total)
            colour = c.theme.good if j == len(partial) - 1 else c.theme.warm if j % 2 else c.theme.cool
            token(c, x, y, 6.5, colour)
            c.text(
                x,
                y + (17 if j % 2 else -17),
                number(total, 4),
                12,
                colour,
                bold=True,
                room=1.9 * graph.x.unit,
            )
        c.text(
            graph.plot.right, 10, f"exact: {exact_text(answer)}", 14, c.theme.good, bold=True, align="right"
        )

    terms = "".join(f" {'+-'[j % 2]} {tex_factor(term)}" for j, term in enumerate(sums[:5]) if j)
    text = (
        "It is easy to find the chance A(s) that the committee misses s given people. So start from 1, "
        "and take away the chance of missing each group.\n\nA committee that misses two groups has now "
        "been taken away twice, so add each pair back, then take away each triple, and so on. The totals "
        "fall on either side of the truth in turn, and the last is exact."
    )
    formulas = [
        rf"A(s) = \binom{{{people} - s}}{{{seats}}} \div \binom{{{people}}}{{{seats}}}",
        f"1{terms}" + (r" - \cdots" if len(sums) > 5 else ""),
        rf"P(\text{{every group}}) {tex_result(answer.fraction or answer.mean)}",
    ]
    return [Page("Too much, too little, just right", text, formulas, picture)]


EXHIBIT = Exhibit(CommitteeStage, explain, sums_of_misses)
