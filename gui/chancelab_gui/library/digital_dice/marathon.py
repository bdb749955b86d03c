"""Runners stream past a spectator, whose bibs go onto a number line."""

from itertools import pairwise

from PySide6.QtGui import QColor

from chancelab.library.digital_dice.marathon import Spotted, miss_text, sample_size
from chancelab.wording import number, percent, plural
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Scale,
    badge,
    between,
    blend,
    clamp,
    ease,
    ease_out,
    lerp,
    noise,
    number_line,
    person,
    phase,
    readout,
    translucent,
)
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_CROWD = [(noise(index, 1) / 2 + index, noise(index, 2)) for index in range(9)]
_MOST_TICKS = 300


def runner(c: Canvas, x: float, y: float, height: float, colour: QColor, stride: float) -> None:
    """Someone running to the right, whose limbs swap once for each whole `stride`."""
    swing = abs(stride % 2 - 1)
    with c.moved(x, y, scale=height / 40):
        for u in (swing, 1 - swing):
            c.polyline([(-1, 3), between((-5, 11), (8, 7), u), between((-14, 12), (7, 18), u)], colour, 4.2)
            c.polyline([(2, -7), between((-6, -4), (7, -1), u), between((-7, 2), (13, -5), u)], colour, 3.2)
        c.line((2, -6), (-1, 2), colour, 8)
        c.circle(5, -15, 4.8, colour)


def bib(c: Canvas, x: float, y: float, label: int, size: float = 13) -> None:
    c.rect(
        Box.around(x, y, c.text_width(str(label), size, True) + 10, 1.5 * size),
        c.theme.card,
        c.theme.cool,
        radius=3,
    )
    c.text(x, y, str(label), size, bold=True)


def flag(c: Canvas, x: float, ground: float, height: float) -> None:
    """A chequered flag."""
    c.line((x, ground), (x, ground - height), c.theme.good, 2.5)
    c.rect(Box(x, ground - height, 20, 15), c.theme.card, c.theme.good, 1)
    for square in range(12):
        if (square % 4 + square // 4) % 2 == 0:
            c.rect(Box(x + 5 * (square % 4), ground - height + 5 * (square // 4), 5, 5), c.theme.good)


class MarathonStage(Stage):
    poster = Poster(0.5, (0, 0, 0.64, 0.64))

    def prepare(self) -> None:
        self.spotted = [step for step in self.steps if isinstance(step, Spotted)]
        self.ending = self.steps[len(self.spotted) :]
        self.estimate = self.ending[0].estimate if self.ending else 0
        self.runners = self.ending[1].runners if len(self.ending) > 1 else 0
        # Bibs too close to tell apart share the tick of the first one seen.
        self.ticks: dict[int, tuple[int, int]] = {}
        for index, step in enumerate(self.spotted):
            self.ticks.setdefault(step.bib * _MOST_TICKS // self.spotted[-1].highest, (index, step.bib))

    def seconds(self, index: int) -> float:
        return 1.3 if index < len(self.spotted) else 2.2

    def place(self, m: Moment) -> str:
        return f"bib {m.at + 1:,}" if isinstance(m.step, Spotted) else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        top, bottom = c.area.rows(1.7, 1, gap=6)
        road, numbers = top.columns(1.8, 1, gap=12)
        count = len(self.spotted)
        noted = min(m.at + (m.t > 0.8), count) if m.step else 0
        guessed, revealed = (ease(phase(m.progress(count + later), 0, 0.8)) for later in (0, 1))
        highest = self.spotted[noted - 1].highest if noted else 0
        self._road(c, m, road)
        for box, label, value, colour in zip(
            numbers.columns(1, 1, 1),
            ("Bibs seen", "Highest", "Estimate"),
            (noted, highest, round(highest * (1 + 1 / noted) - 1) if noted else 0),
            (None, c.theme.cool, c.theme.warm),
            strict=True,
        ):
            readout(c, box.cx, box.cy - 12, label, f"{value:,}" if noted else "–", colour, box.w - 16, 28)
        if self.measures:
            error = self.measures["percent_error"]
            words = miss_text(error) if error else "Exactly right"
            badge(
                c,
                numbers.cx,
                numbers.bottom - 22,
                words,
                c.theme.warm if error else c.theme.good,
                m.ending,
                15,
            )

        # The scale closes in only once the last bib is seen, so that it gives nothing away.
        end = 1.08 * lerp(self.p.max_runners, max(self.estimate, self.runners, 1), guessed)
        scale, line = Scale(0, end, bottom.x + 16, bottom.right - 24), bottom.bottom - 26
        number_line(c, scale, line, whole=True)
        for index, seen in self.ticks.values():
            if index < noted:
                c.line((scale(seen), line - 20), (scale(seen), line), c.theme.cool, 2 if count < 100 else 1)
        if noted:
            earlier = self.spotted[noted - 2].highest * (1 + 1 / (noted - 1)) - 1 if noted > 1 else highest
            settled = ease(phase(m.progress(noted - 1), 0.8, 1)) if m.at == noted - 1 else 1
            estimate = min(lerp(earlier, highest * (1 + 1 / noted) - 1, settled), end)
            gap = Box(scale(highest), line - 20, max(0, scale(estimate) - scale(highest)), 20)
            c.rect(gap, translucent(c.theme.warm, 0.2 + 0.2 * guessed))
            c.line((scale(estimate), line), (scale(estimate), line - 26), c.theme.warm, 2.5)
        if revealed:
            with c.faded(revealed):
                height = (line - bottom.y) * revealed
                flag(c, scale(self.runners), line, height)
                words, x = plural(self.runners, "runner"), scale(self.runners) - 8
                side = x > bottom.x + 130
                c.text(
                    x if side else x + 36,
                    bottom.y + 8,
                    words,
                    15,
                    c.theme.good,
                    bold=True,
                    align="right" if side else "left",
                )
        if noted:
            badge(c, scale(estimate), line - 35, "estimate", c.theme.warm, size=12)
        if isinstance(m.step, Spotted) and not m.hurried and 0.5 <= m.t < 0.9:
            x, y = between(
                (road.cx + 3, road.cy + 12), (scale(m.step.bib), line - 12), ease(phase(m.t, 0.5, 0.82))
            )
            with c.faded(1 - phase(m.t, 0.8, 0.9)):
                bib(c, x, y, m.step.bib)

    def _road(self, c: Canvas, m: Moment, box: Box) -> None:
        theme, size = c.theme, 0.6 * box.h
        spectator, box = Box(box.x, box.y, 52, box.h), box.inset(54, 0, 0, 0)
        person(c, spectator.cx - 4, box.bottom - 0.35 * size, 0.7 * size, theme.purple)
        c.rect(
            Box.around(spectator.cx + 10, box.bottom - 0.22 * size, 14, 18), theme.card, theme.muted, radius=2
        )
        c.rect(box, theme.field, radius=12)
        c.line(
            (box.x + 12, box.bottom - 0.2 * box.h),
            (box.right - 12, box.bottom - 0.2 * box.h),
            theme.ghost,
            2,
            True,
        )
        c.line((box.x + 10, box.y + 6), (box.right - 10, box.y + 6), theme.ghost, 1)
        for hue, pennant in enumerate(box.inset(12, 6).columns(*[1] * 14, gap=8)):
            corners = [(pennant.x, pennant.y), (pennant.right, pennant.y), (pennant.cx, pennant.y + 14)]
            c.polygon(corners, blend(theme.field, theme.series(hue), 0.7))
        time = 0 if m.hurried else m.at + m.t
        with c.clipped(box):
            for hue, (start, depth) in sorted(enumerate(_CROWD), key=lambda each: each[1][1]):
                x = box.x - 20 + (box.w + 40) * ((start / len(_CROWD) + 0.25 * time) % 1)
                y = box.y + box.h * (0.38 + 0.26 * depth)
                tall = size * (0.5 + 0.2 * depth)
                runner(c, x, y, tall, blend(theme.field, theme.series(1 + hue % 4), 0.45), 4 * time + start)
                c.rect(Box.around(x + 0.02 * tall, y - 0.06 * tall, 0.16 * tall, 0.13 * tall), theme.card)
            if not isinstance(m.step, Spotted):
                return
            # The runner last seen makes way for the next.
            arrived = 1 if m.hurried else ease_out(phase(m.t, 0, 0.5))
            for index in range(max(0, m.at - (arrived < 1)), m.at + 1):
                x = box.cx - 24 + (arrived - 1 + m.at - index) * 0.7 * box.w
                runner(c, x, box.cy + 18, size, theme.cool, 4 * time)
                if box.x < x < box.right - 16:
                    bib(c, x, box.cy + 12, self.spotted[index].bib)


def explain(facts: Facts) -> list[Page]:
    p = facts.p
    runners = (p.min_runners + p.max_runners) // 2
    seen = sample_size(runners, p.sample_percent)
    highest = clamp(round(seen * (runners + 1) / (seen + 1)), seen, runners)

    def picture(c: Canvas) -> None:
        for row, box in enumerate(c.area.inset(10, 0, 26, 0).rows(1, 1, 1, 1)):
            scale, y = Scale(0, 1, box.x, box.right), box.bottom - 22
            cuts = sorted(noise(row, cut, 3) for cut in range(4)) if row < 3 else [0.2, 0.4, 0.6, 0.8]
            for left, right in pairwise([0, *cuts, 1]):
                gap = Box(scale(left) + 1.5, y - 14, max(scale(right) - scale(left) - 3, 0), 14)
                c.rect(gap, c.theme.warm if right == 1 else c.theme.tint(c.theme.cool, 0.3), radius=3)
            for cut in cuts:
                c.line((scale(cut), y - 20), (scale(cut), y + 4), c.theme.cool, 3)
            flag(c, box.right, y, 36)
            words = (
                "Four bibs cut the field into five gaps",
                "Another sample",
                "And another",
                "On average, all equal",
            )
            c.text(box.x, y - 34, words[row], 14, bold=row == 3, align="left")
        c.text(scale(0.9), y + 14, "unseen gap", 13, c.theme.warm, bold=True)

    miss, high = facts.exact["abs_percent_error"].mean, facts.exact["overestimate"].mean
    text = (
        "The n bibs that she sees cut the field into n + 1 gaps, which are all equally long on average. She "
        "can measure every gap but the last, so she adds their average to her highest bib, M. In a field of "
        f"{runners:,} she sees {plural(seen, 'bib')}, and the highest is typically near "
        f"{highest:,.0f}.\n\nHer errors cancel exactly in the long run, and their average size is "
        f"{number(miss, 3)}%."
    )
    if high > 0.505:
        often = percent(high, decimals=0)
        text += f" Yet she is too high {often} of the time: the misses on the low side are larger."
    formulas = [
        r"\hat{N} = M + \frac{M - n}{n} = \frac{n+1}{n}\,M - 1",
        rf"\hat{{N}} = \frac{{{seen + 1}}}{{{seen}}} \times {highest:.0f} - 1 "
        + tex_result((seen + 1) * highest / seen - 1, 5),
    ]
    return [Page("Mind the last gap", text, formulas, picture)]


EXHIBIT = Exhibit(MarathonStage, explain)
