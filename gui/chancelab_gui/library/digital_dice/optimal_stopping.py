"""A line of candidates, each under a bar that shows how good they prove to be."""

import math

from PySide6.QtGui import QColor

from chancelab.library.digital_dice.optimal_stopping import Met, success_curve
from chancelab.wording import percent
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
    ease_out,
    lerp,
    on_circle,
    percent_tick,
    person,
    phase,
    pop,
    pulse,
    token,
)
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.library.digital_dice._stopping_game import StoppingGame
from chancelab_gui.state.exhibit import Exhibit

_MOST_BARS = 200


def star(c: Canvas, x: float, y: float, radius: float) -> None:
    corners = [on_circle(x, y, radius * (0.45 if corner % 2 else 1), corner / 10) for corner in range(10)]
    c.polygon(corners, c.theme.gold)


class StoppingStage(Stage):
    def prepare(self) -> None:
        self.ranks = [step.rank for step in self.steps if isinstance(step, Met)]
        self.met = len(self.ranks)
        last = self.steps[self.met - 1]
        stopped = last.place > self.p.sample_size and last.rank < last.to_beat
        self.chosen = self.met - 1 if stopped or self.met == self.p.candidates else -1
        self.ranks += [rank for step in self.steps[self.met :] for rank in step.ranks]
        # In a long line, one bar stands for a few neighbours and shows the chosen one or the best.
        self.group = math.ceil(self.p.candidates / _MOST_BARS)

    def seconds(self, index: int) -> float:
        if index >= self.met - 1:
            return 1.8
        return 1.1 if index < 2 else min(1.1, 10 / self.met)

    def place(self, m: Moment) -> str:
        return f"interview {min(m.at + 1, self.met):,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        n, r, box = self.p.candidates, self.p.sample_size, c.area.inset(6, 0)
        pitch = min(box.w / n, 110)
        x = Scale(0, n, box.cx - n * pitch / 2, box.cx + n * pitch / 2)
        figure = clamp(1.4 * pitch, 21, 0.2 * box.h)
        y = Scale(n + 1 + n / 12, 1, box.bottom - figure - 26, box.y + 46)
        if r:
            c.rect(Box(x(0), box.y + 26, r * pitch, box.h - 26), c.theme.field, radius=8)
        passing = f"Pass over {r:,}" if r else ""
        end = x(0) + 8 + c.text(x(0) + 8, box.bottom - 10, passing, 12, c.theme.muted, align="left")
        words = "then take the first above the mark" if r else "Take the first"
        start = clamp(x(r) + 8, end + 10, box.right - c.text_width(words, 12))
        c.text(start, box.bottom - 10, words, 12, c.theme.muted, align="left")
        if r and m.step is not None:
            step = self.steps[min(m.at, r - 1)]
            rise = 1 if m.hurried else ease(phase(m.progress(step.place - 1), 0.5, 1))
            level = y(lerp(step.to_beat, min(step.rank, step.to_beat), rise))
            with c.faded(phase(m.progress(0), 0.5, 0.8)):
                c.line((x(0), level), (x(n), level), c.theme.warm, 1.5, dashed=True)
        self._bars(c, m, x, y)
        self._line(c, m, x, y.start + 4 + figure / 2, figure)
        if self.chosen >= 0:
            words, colour, t = "Chosen", c.theme.cool, phase(m.progress(self.chosen), 0.6, 1)
            if m.ending > 0 and self.measures:
                success, t = self.measures["success"], m.ending
                words = f"{'Success' if success else 'A miss'}: rank {self.ranks[self.chosen]:,}"
                colour = c.theme.good if success else c.theme.warm
            badge(c, x(self.chosen + 0.5), box.y + 14, words, colour, t, 13)

    def _colour(self, c: Canvas, m: Moment, index: int) -> QColor:
        if index == self.chosen and m.progress(index) > 0.6:
            return c.theme.cool
        if index >= self.met:
            return c.theme.ghost
        return c.theme.tint(c.theme.warm if index < self.p.sample_size else c.theme.cool, 0.45)

    def _bars(self, c: Canvas, m: Moment, x: Scale, y: Scale) -> None:
        known = len(self.ranks) if m.at >= self.met else m.at + 1
        told = phase(m.progress(len(self.steps) - 1), 0.6, 1) if len(self.ranks) == self.p.candidates else 0
        width = 0.68 * x.unit * self.group
        for first in range(0, self.p.candidates, self.group):
            middle = (
                x(first + self.group / 2) if first + self.group <= self.p.candidates else x.end - width / 2
            )
            grown = 0.0
            if first < known:
                index = min(range(first, min(first + self.group, known)), key=self.ranks.__getitem__)
                if first <= self.chosen < min(first + self.group, known):
                    index = self.chosen
                grown = 1 if m.hurried else ease_out(phase(m.progress(min(first, self.met)), 0, 0.7))
                top = lerp(y.start, y(self.ranks[index]), grown)
                colour = self._colour(c, m, index)
                c.rect(Box(middle - width / 2, top, width, y.start - top), colour, radius=4 * (width > 10))
                if told and self.ranks[index] <= self.p.top and (width > 6 or self.ranks[index] == 1):
                    star(c, middle, top - 10, pop(told) * clamp(width / 2, 6, 9))
                if told and width > 20:
                    with c.faded(told):
                        ink = c.theme.on_colour if index == self.chosen else c.theme.ink
                        c.text(
                            middle,
                            top + min(12, (y.start - top) / 2),
                            str(self.ranks[index]),
                            13,
                            ink,
                            bold=True,
                        )
            if grown < 0.3 and x.unit > 24:
                with c.faded(1 - grown / 0.3):
                    slot = Box(middle - width / 2, y.end, width, y.start - y.end)
                    c.rect(slot, None, c.theme.ghost, 1, radius=4)
                    c.text(middle, y.start - 20, "?", min(24, 1.2 * x.unit), c.theme.muted)
        c.line((x.start, y.start), (x.end, y.start), c.theme.ghost, 1.5)

    def _line(self, c: Canvas, m: Moment, x: Scale, y: float, figure: float) -> None:
        """The candidates themselves; of a long line, as many as fit."""
        every = math.ceil(0.58 * figure / x.unit)
        for first in range(0, self.p.candidates, every):
            last = min(first + every, self.p.candidates)
            index = self.chosen if first <= self.chosen < last else first
            t = m.progress(index) if index < self.met else 0
            colour = c.theme.muted if t < 0.6 else self._colour(c, m, index)
            lift = 0 if m.hurried else 5 * pulse(t)
            person(c, x((first + last) / 2), y - lift, figure, colour)


def explain(facts: Facts) -> list[Page]:
    p, curve, success = facts.p, facts.data, facts.exact["success"]
    n, r, top = p.candidates, p.sample_size, p.top
    best = curve.index(max(curve))

    def picture(c: Canvas) -> None:
        ranges = (-0.6, n - 0.4), (0, min(1, 1.15 * curve[best]))
        graph = Graph(c.area.inset(0, 26, 0, 0), *ranges, "candidates passed over", "chance of success", 42)
        graph.frame(c, whole_x=True, y_text=percent_tick)
        if n <= 60:
            for passed, chance in enumerate(curve):
                graph.bar(c, passed, chance, c.theme.tint(c.theme.cool, 1 if passed == r else 0.4))
        else:
            graph.curve(c, list(enumerate(curve)), c.theme.cool, 2.5)
            token(c, *graph(r, curve[r]), 6, c.theme.cool)
        x, y = graph(best, curve[best])
        star(c, x, y - 14, 9)
        c.text(
            graph.plot.x,
            9,
            f"Yours: {r:,}, for {percent(curve[r])}",
            13,
            c.theme.cool,
            bold=True,
            align="left",
        )
        width = c.text(
            graph.plot.right, 9, f"Best: {best:,}, for {percent(curve[best])}", 13, bold=True, align="right"
        )
        star(c, graph.plot.right - width - 11, 9, 7)

    result = tex_result(success.fraction or success.mean)
    total = rf"\sum_{{j={r + 1}}}^{{{n}}}"
    if not r:
        method = (
            f"With nobody passed over, your choice is a blind one: any of the {n:,} is as likely as another."
        )
        formulas = [rf"P(\text{{success}}) = {top} \div {n} {result}"]
    elif top == 1:
        method = (
            f"The best is at place j with chance 1/{n}. You get that far only if the best of the j − 1 "
            f"before was among the {r:,} passed over."
        )
        formulas = [rf"P(\text{{success}}) = {total} \frac{{1}}{{{n}}} \cdot \frac{{{r}}}{{j-1}} {result}"]
    else:
        method = (
            "You stop at place j if that candidate is the best so far, and the best before was passed "
            f"over. It is a success unless the first j hold none of the top {top:,}. The last term is for "
            "a forced choice."
        )
        hit = rf"\left(1 - \binom{{{n - top}}}{{j}} / \binom{{{n}}}{{j}}\right)"
        forced = rf"\frac{{{r}}}{{{n}}} \cdot \frac{{{top - 1}}}{{{n - 1}}}"
        formulas = [rf"{total} \frac{{{r}}}{{j(j-1)}} {hit} + {forced}", rf"P(\text{{success}}) {result}"]
    text = (
        f"{method}\n\nPass over too few and the mark is low; too many, and the best may be gone. However "
        "long the line, passing over about 37% of it, or 1/e, finds the very best about 37% of the time."
    )
    return [Page("Look, then leap", text, formulas, picture)]


EXHIBIT = Exhibit(StoppingStage, explain, success_curve, game_stage=StoppingGame)
