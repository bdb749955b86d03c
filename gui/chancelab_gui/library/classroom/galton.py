"""A ball that bounces down through pegs into a slot, beside a count of its bounces each way."""

import math
from typing import NamedTuple

from chancelab.wording import number, percent, plural
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Point,
    badge,
    blend,
    bounce,
    clamp,
    ease,
    legend,
    lerp,
    percent_tick,
    phase,
    pop,
    pulse,
    readout,
    token,
    translucent,
)
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.drawing.stage.base import Poster
from chancelab_gui.state.exhibit import Exhibit

_HOP = 0.9
"""How fast the ball leaves a peg upwards, in rows for each bounce."""

_FALL = 0.3
"""The part of the first step in which the ball falls on to the top peg."""

_TRIANGLE_ROWS = 12
"""The most rows of Pascal's triangle whose numbers fit the picture."""


class Board(NamedTuple):
    """Rows count from 0, and the one after the last is the mouths of the slots."""

    rows: int
    x: float
    top: float
    across: float
    down: float
    floor: float

    @classmethod
    def filling(cls, box: Box, rows: int) -> "Board":
        down = min((box.h - 76) / rows, 46)
        across = min(box.w / (rows + 1), max(2.4 * down, 9), 74)
        spare = (box.h - 76 - rows * down) / 2
        return cls(rows, box.cx, box.y + 30 + spare, across, down, box.bottom - 19 - spare)

    @property
    def peg(self) -> float:
        return clamp(0.17 * self.down, 1.1, 4.5)

    @property
    def ball(self) -> float:
        return clamp(0.42 * self.down, 3.6, 10)

    def at(self, row: float, rights: float) -> Point:
        return self.x + (rights - row / 2) * self.across, self.top + row * self.down

    def flight(self, row: int, rights: int, right: bool, t: float) -> Point:
        """The ball's centre on its parabola from the top of one peg to the top of the next."""
        x, y = self.at(row, rights)
        drop = (1 + _HOP) * t * t - _HOP * t
        return x + (t if right else -t) * self.across / 2, y - self.peg - self.ball + drop * self.down


class GaltonStage(Stage):
    continuous = True
    poster = Poster(crop=(0, 0, 0.68, 1))

    def seconds(self, index: int) -> float:
        return (0.55 if self.p.rows <= 16 else 0.3) / (1 - _FALL if index == 0 else 1)

    def place(self, m: Moment) -> str:
        return f"row {m.at + 1} of {self.p.rows}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        left, right = c.area.columns(68, 32, gap=12)
        board = Board.filling(left, self.p.rows)
        t = phase(m.t, _FALL, 1) if m.at == 0 else m.t
        self._slots(c, m, board)
        self._pegs(c, m, board, t)
        self._trail(c, m, board, t)
        x, y = self._ball(m, board, t)
        token(c, x, y, board.ball + 0.8, c.theme.gold)
        c.circle(
            x - 0.3 * board.ball, y - 0.3 * board.ball, 0.25 * board.ball, translucent(c.theme.on_colour, 0.6)
        )
        self._counts(c, m, right, t)

    def _ball(self, m: Moment, board: Board, t: float) -> Point:
        if m.step is None or t == 0:
            fallen = phase(m.t, 0, _FALL) ** 2 if m.step else 0
            return board.x, lerp(board.top - 29 + board.ball, board.top - board.peg - board.ball, fallen)
        x, y = board.flight(m.at, m.step.rights - m.step.right, m.step.right, t)
        if not self.measures:
            return x, y
        rest = board.floor - board.ball - 1
        return x, lerp(rest, y, bounce(m.ending))

    def _slots(self, c: Canvas, m: Moment, board: Board) -> None:
        theme, rows = c.theme, board.rows
        mouth, landed = board.floor - 28, self.measures.get("slot") if m.ending else None
        done = m.step.rights if m.step else 0
        stride = next(each for each in (1, 2, 5, 10) if each * board.across >= 21)
        for slot in range(rows + 1):
            x = board.at(rows, slot)[0]
            # The slots that the ball can no longer reach fade, one with each bounce.
            lit = float(done <= slot <= done + rows - m.at - 1)
            if m.step and slot == (done - 1 if m.step.right else done + rows - m.at):
                lit = 1 - ease(m.t)
            fill = blend(theme.field, theme.tint(theme.gold, 0.24), lit)
            width = board.across - min(3, 0.16 * board.across)
            cell = Box(x - width / 2, mouth, width, board.floor - mouth)
            c.rect(cell, fill, translucent(theme.gold, m.ending) if slot == landed else None, radius=5)
            crowded = landed is not None and abs(slot - landed) * board.across < 21
            if slot == landed:
                c.text(x, board.floor + 11, str(slot), 13, bold=True)
            elif slot % stride == 0 and not crowded:
                c.text(x, board.floor + 11, str(slot), 12, theme.muted)

    def _pegs(self, c: Canvas, m: Moment, board: Board, t: float) -> None:
        pegs = (board.at(row, rights) for row in range(board.rows) for rights in range(row + 1))
        c.dots(pegs, board.peg, blend(c.theme.ghost, c.theme.muted, 0.45))
        for step in self.steps[: m.at + (t > 0)]:
            x, y = board.at(step.row - 1, step.rights - step.right)
            colour = c.theme.warm if step.right else c.theme.cool
            if step is m.step and t < 1:
                c.circle(x, y, board.peg + 1.6 * board.ball * t, translucent(colour, 0.35 * (1 - t)))
            c.circle(x, y, board.peg * (1.25 + 0.5 * pulse(t) * (step is m.step)), colour)

    def _trail(self, c: Canvas, m: Moment, board: Board, t: float) -> None:
        for step in self.steps[: m.at + (t > 0)]:
            reach, start = t if step is m.step else 1, (step.row - 1, step.rights - step.right)
            arc = [board.flight(*start, step.right, reach * piece / 10) for piece in range(11)]
            colour = c.theme.tint(c.theme.warm if step.right else c.theme.cool, 0.7)
            c.polyline(arc, colour, min(2, board.ball / 2.5))

    def _counts(self, c: Canvas, m: Moment, box: Box, t: float) -> None:
        theme, rows = c.theme, self.p.rows
        seen = self.steps[: m.at + (t > 0)]
        rights = seen[-1].rights if seen else 0
        sides = (("Left", len(seen) - rights, theme.cool), ("Right", rights, theme.warm))
        for side, (name, count, colour) in zip((-1, 1), sides, strict=True):
            readout(c, box.cx + side * 48, box.cy - 66, name, str(count), colour, room=90)
        columns = min(rows, 6 if rows <= 18 else 10)
        pitch, lines = min(30, (box.w - 8) / columns), math.ceil(rows / columns)
        for index in range(rows):
            x = box.cx + (index % columns - (columns - 1) / 2) * pitch
            y = box.cy + 20 + (index // columns - (lines - 1) / 2) * pitch
            c.circle(x, y, 0.41 * pitch, theme.field)
            if index < len(seen):
                way, grown = 1 if seen[index].right else -1, pop(phase(t, 0, 0.5)) if index == m.at else 1
                with c.moved(x, y, scale=grown * pitch / 30):
                    c.circle(0, 0, 12.5, theme.warm if way > 0 else theme.cool)
                    c.polyline([(-2 * way, -5), (3 * way, 0), (-2 * way, 5)], theme.on_colour, 2.2)
        if self.measures:
            badge(c, box.cx, box.cy + 90, f"Slot {self.measures['slot']}", theme.good, m.ending, 16)


def _triangle(c: Canvas, rows: int, slot: int | None) -> None:
    """The pegs from which `slot` of the last row can be reached are tinted. Without a slot, all are."""
    across, down = min(c.area.w / (rows + 1), 70), min((c.area.h - 8) / (rows + 1), 56)
    height = min(0.86 * down, 36)
    for row in range(rows + 1):
        for k in range(row + 1):
            x, y = c.area.cx + (k - row / 2) * across, c.area.cy + (row - rows / 2) * down
            is_end = (row, k) == (rows, slot)
            leads_there = slot is None or (k <= slot and row - k <= rows - slot)
            fill = c.theme.warm if is_end else c.theme.tint(c.theme.cool) if leads_there else c.theme.field
            c.rect(Box.around(x, y, across - 3, height), fill, radius=height / 2)
            ink = c.theme.on_colour if is_end else c.theme.ink if leads_there else c.theme.muted
            c.text(
                x,
                y,
                str(math.comb(row, k)),
                min(17, 0.58 * height, 0.36 * across),
                ink,
                bold=row == rows,
                room=across - 6,
            )


def _paths_page(facts: Facts) -> Page:
    p, chances = facts.p, facts.exact["slot"].distribution or {}
    rows, slot = p.rows, min(p.rows, math.floor((p.rows + 1) * p.chance))
    drawn, paths = min(rows, _TRIANGLE_ROWS), math.comb(rows, slot)
    cut = f" The picture stops after {drawn} of the {rows} rows." if drawn < rows else ""
    text = (
        "A ball reaches a peg from one of the two above it. So the number of paths to it is the sum of "
        f"their numbers: this is Pascal's triangle.{cut}\n\n"
        f"No slot is likelier than slot {slot}, which has {plural(paths, 'path')}. A path there takes "
        f"{plural(slot, 'bounce')} to the right and {rows - slot} to the left, and the order does not change "
        "its chance. So the slot has a binomial distribution."
    )
    ways = ((p.chance, slot), (1 - p.chance, rows - slot))
    powers = r" \times ".join(rf"\left({tex(chance)}\right)^{{{times}}}" for chance, times in ways if times)
    formulas = [
        r"P(k) = \binom{n}{k}\, p^k\, (1 - p)^{n - k}",
        rf"P({slot}) = \binom{{{rows}}}{{{slot}}} \times {powers} {tex_result(chances.get(slot, 0))}",
    ]
    return Page(
        "Count the paths",
        text,
        formulas,
        lambda c: _triangle(c, drawn, slot if drawn == rows else None),
    )


def _bell_page(facts: Facts) -> Page:
    p, chances = facts.p, facts.exact["slot"].distribution or {}
    mean, variance = p.rows * p.chance, p.rows * p.chance * (1 - p.chance)
    sd = math.sqrt(variance)
    central = {slot for slot in chances if (slot - mean) ** 2 <= 4 * variance}
    share = sum(chances[slot] for slot in central)

    def bell(x: float) -> float:
        return math.exp(-(((x - float(mean)) / sd) ** 2) / 2) / (sd * math.sqrt(math.tau))

    def picture(c: Canvas) -> None:
        top = min(1.05, 1.12 * max(*map(float, chances.values()), bell(float(mean)) if sd else 0))
        graph = Graph(c.area.inset(0, 28, 0, 0), (-0.6, p.rows + 0.6), (0, top), "slot", "chance", 40)
        graph.frame(c, whole_x=True, y_text=percent_tick)
        hues = (c.theme.tint(c.theme.cool, 0.75), c.theme.tint(c.theme.gold, 0.9))
        for slot, chance in chances.items():
            graph.bar(c, slot, float(chance), hues[slot not in central])
        names = [("within two SDs", hues[0]), ("further out", hues[1])]
        if sd:
            places = (lerp(-0.6, p.rows + 0.6, index / 200) for index in range(201))
            with c.clipped(graph.plot):
                graph.curve(c, [(x, min(bell(x), 2)) for x in places], c.theme.good, 2.5)
            names.append(("bell curve", c.theme.good))
        legend(c, c.area.cx, 10, names)

    if not variance:
        fit = "Here every bounce goes the same way, so there is no spread, and no bell."
    else:
        fit = (
            f"Here {percent(share, decimals=1)} of the balls land within two standard deviations (SDs) of "
            "the mean. For the bell curve it is 95.4%."
        )
    text = (
        "The slot is a sum of independent bounces, each worth 0 or 1. The more rows there are, the closer "
        "such a sum comes to the bell curve, or normal distribution: this is the central limit theorem.\n\n"
        f"The mean slot is {number(mean, 4)}. {fit}"
    )
    formulas = [
        rf"\text{{mean: }} n\,p {tex_result(mean)}",
        rf"\text{{SD: }} \sqrt{{n\,p\,(1 - p)}} {tex_result(sd)}",
    ]
    return Page("The bell curve", text, formulas, picture)


def explain(facts: Facts) -> list[Page]:
    return [_paths_page(facts), _bell_page(facts)]


EXHIBIT = Exhibit(GaltonStage, explain)
