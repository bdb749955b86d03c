"""A test paper on which a pencil joins each question to a guess."""

from fractions import Fraction

from chancelab.library.digital_dice.test_guessing import letter, scores
from chancelab.wording import percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Point,
    Scale,
    badge,
    between,
    ease,
    hop,
    legend,
    lerp,
    mark,
    percent_tick,
    phase,
    readout,
    ticks,
    translucent,
)
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_LIFTED, _JOINED = 0.3, 0.75
_KEPT = 24
"""How many of the latest wrong guesses keep their lines."""


def pencil(c: Canvas, x: float, y: float, angle: float) -> None:
    """Placed by its point, and leaning `angle` degrees to the right."""
    with c.moved(x, y, angle):
        c.polygon([(0, 0), (-5, -14), (5, -14)], c.theme.tint(c.theme.gold, 0.45))
        c.polygon([(0, 0), (-2, -5.5), (2, -5.5)], c.theme.ink)
        c.rect(Box(-5, -62, 10, 14), c.theme.warm, radius=3)
        c.rect(Box(-5, -54, 10, 40), c.theme.gold)
        c.rect(Box(-5, -55, 10, 4), c.theme.ghost)


class GuessingStage(Stage):
    poster = Poster(crop=(0, 0, 0.84, 1), params={"items": 8})

    def prepare(self) -> None:
        self.right = [index for index, step in enumerate(self.steps) if step.answer == step.question]

    def seconds(self, index: int) -> float:
        return 1.5 if index in self.right else 0.9

    def place(self, m: Moment) -> str:
        return f"question {m.at + 1} of {self.p.items}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        paper = c.area.inset(1, 2, 112, 2)
        c.rect(paper, c.theme.field, c.theme.border, 1, radius=8)
        c.text(paper.x + 14, paper.y + 17, "Match each question…", 13, bold=True, align="left")
        c.text(paper.x + 14, paper.bottom - 16, "…to its answer", 13, bold=True, align="left")
        across = Scale(0.5, self.p.items + 0.5, paper.x + 12, paper.right - 12)
        top, bottom = paper.y + 62, paper.bottom - 62
        right = [index for index in self.right if m.progress(index) >= _JOINED]
        for question in right:
            c.line((across(question + 1), top), (across(question + 1), bottom), c.theme.good, 3)
        for index in range(max(0, m.at - _KEPT), m.at):
            if index not in right:
                shade = translucent(c.theme.muted, 0.55 * phase(index - m.at - m.t, -_KEPT - 1, -_KEPT + 2))
                c.line((across(index + 1), top), (across(self.steps[index].answer), bottom), shade, 1)
        self._row(c, m, across, top - 15, {index + 1 for index in right}, answers=False)
        self._row(c, m, across, bottom + 15, {index + 1 for index in right}, answers=True)
        tip = self._stroke(c, m, across, top, bottom, m.at in right)
        for index in right:
            mark(c, across(index + 1), paper.cy, 11, True, phase(m.progress(index), _JOINED, 1))
        with c.faded(1 - phase(m.ending, 0, 0.4)):
            pencil(c, *tip, lerp(125, 50, phase(tip[1], top, bottom)))
        x = c.area.right - 52
        readout(c, x, paper.cy - 24, "Right", str(len(right)), c.theme.good, 96, 48)
        c.text(x, paper.cy + 22, f"out of {m.at + (m.t >= _JOINED)}", 13, c.theme.muted)
        if self.measures:
            words = f"Score: {len(right)}" if right else "None right"
            badge(c, x, paper.cy + 58, words, c.theme.good if right else c.theme.warm, m.ending)

    def _stroke(self, c: Canvas, m: Moment, across: Scale, top: float, bottom: float, right: bool) -> Point:
        """Draw the line under way, and say where the pencil is."""
        if m.step is None or m.hurried:
            return across(max(1, m.at + m.t)), top
        start, end = (across(m.step.question), top), (across(m.step.answer), bottom)
        if m.t < _LIFTED:
            before = (across(self.steps[m.at - 1].answer), bottom) if m.at else start
            return hop(before, start, m.t / _LIFTED, 8)
        tip = between(start, end, ease(phase(m.t, _LIFTED, _JOINED)))
        if not right:
            c.line(start, tip, translucent(c.theme.cool, 1 - 0.7 * m.ending), 2.5 - 1.5 * m.ending)
            mark(c, *between(start, end, 0.5), 9 * (1 - m.ending), False, phase(m.t, _JOINED, 1))
        return tip

    def _row(self, c: Canvas, m: Moment, across: Scale, y: float, right: set[int], answers: bool) -> None:
        """The questions or the answers: a box each, or a ruler when there are too many."""
        name, items = (letter if answers else str), self.p.items
        if items > 28:
            c.rect(
                Box(across.start, y - 14, across.end - across.start, 28), c.theme.card, c.theme.ghost, 1, 5
            )
            for item in (1, *map(int, ticks(items / 14, items - items / 40, 12, whole=True))):
                x = max(across(item), across.start + 9)
                c.text(x, y, name(item), 12, c.theme.muted)
            return
        width = min(across.unit - 2, 64)
        current = m.step and not m.ending and (m.step.answer if answers else m.step.question)
        lit = not m.hurried and m.t >= (_JOINED if answers else 0)
        for item in range(1, items + 1):
            fill = c.theme.good if item in right else c.theme.cool if item == current and lit else None
            c.rect(Box.around(across(item), y, width, 28), fill or c.theme.card, radius=5)
            ink = c.theme.on_colour if fill else c.theme.ink
            c.text(across(item), y, name(item), 12 if items > 14 else 16, ink, bold=True, room=width)


def explain(facts: Facts) -> list[Page]:
    n = facts.p.items
    ways = {"independent": "Repeats allowed", "permutation": "Each answer once", "same": "Always the same"}
    chances = [scores(n, way) for way in ways]
    zeros = [chance.get(0, Fraction(0)) for chance in chances]

    def picture(c: Canvas) -> None:
        most = min(n, 5)
        graph = Graph(c.area.inset(0, 30, 0, 0), (-0.5, most + 0.5), (0, 1), "right answers", "chance", 42)
        graph.frame(c, whole_x=True, y_text=percent_tick)
        for way, chance in enumerate(chances):
            for score in range(most + 1):
                graph.bar(c, score + 0.27 * (way - 1), float(chance.get(score, 0)), c.theme.series(way), 0.3)
        c.text(graph.x(1.45), graph.y(0.94), "all three average 1", 14, bold=True, align="left")
        legend(c, c.area.cx, 10, [(name, c.theme.series(way)) for way, name in enumerate(ways.values())])

    text = (
        f"However the student guesses, each question has one chance in {n} of being right. Averages add up "
        "even when the guesses depend on each other, so the average score is 1, on a test of any length.\n\n"
        f"Only the risk changes. A zero has a chance of {percent(zeros[0])} with repeats allowed, and "
        f"{percent(zeros[1])} with each answer used once. One answer given throughout scores exactly 1."
    )
    formulas = [
        rf"\text{{average score}} = {n} \times \frac{{1}}{{{n}}} = 1",
        rf"P(\text{{zero, with repeats}}) = \left(1 - \frac{{1}}{{{n}}}\right)^{{{n}}} "
        + tex_result(zeros[0]),
    ]
    return [Page("No way of guessing beats one mark", text, formulas, picture)]


EXHIBIT = Exhibit(GuessingStage, explain)
