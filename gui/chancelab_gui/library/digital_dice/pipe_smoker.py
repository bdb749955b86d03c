"""The smoker between his two booklets of matches."""

import math
from fractions import Fraction

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from chancelab.library.digital_dice.pipe_smoker import SIDES, FoundEmpty
from chancelab.wording import number, plural
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_factor, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Point,
    Scale,
    badge,
    ease,
    hop,
    lerp,
    meter,
    person,
    phase,
    pop,
    pulse,
    token,
    translucent,
)
from chancelab_gui.drawing.kit.charts import distribution_chart
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_MOST_DRAWN = 60


def _flame() -> QPainterPath:
    shape = QPainterPath(QPointF(0, -17))
    shape.cubicTo(10, -4, 7, 4, 0, 4)
    shape.cubicTo(-7, 4, -10, -4, 0, -17)
    return shape


_FLAME = _flame()


def match(c: Canvas, x: float, y: float, length: float, width: float) -> None:
    """An upright match with its head at (x, y)."""
    c.line((x, y), (x, y + length), c.theme.tint(c.theme.gold, 0.7), 0.65 * width)
    c.line((x, y), (x, y + 0.6 * width), c.theme.warm, width)


class PipeSmokerStage(Stage):
    poster = Poster(0.55)

    def prepare(self) -> None:
        self.held = [(self.p.matches, self.p.matches), *((step.left, step.right) for step in self.steps)]
        self.ran_out = next((at for at, step in enumerate(self.steps) if not step.left * step.right), None)
        # In a large booklet, each match that is drawn stands for several.
        self.each = math.ceil(self.p.matches / _MOST_DRAWN)
        self.drawn = math.ceil(self.p.matches / self.each)

    def seconds(self, index: int) -> float:
        return 2.0 if index == self.ran_out or isinstance(self.steps[index], FoundEmpty) else 1.1

    def place(self, m: Moment) -> str:
        return f"pipe {m.at + 1:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        scene = c.area.inset(0, 0, 0, 58)
        left, middle, right = scene.columns(1, 1, 1, gap=12)
        bowl = self._smoker(c, m, middle)
        for side, box in enumerate((left, right)):
            self._booklet(c, m, side, box, bowl)
        self._count(c, m, Box(0, scene.bottom + 4, c.area.w, 54))

    def _smoker(self, c: Canvas, m: Moment, box: Box) -> Point:
        """Gives the place of the pipe's bowl."""
        theme, scale = c.theme, min(box.h / 180, 1.3)
        found = isinstance(m.step, FoundEmpty)
        with c.moved(box.cx - 8 * scale, box.bottom - 2, scale=scale):
            person(c, 0, -72, 144, theme.tint(theme.cool, 0.75))
            c.rect(Box(-22, -163, 44, 28), theme.muted, radius=8)
            c.line((-35, -135), (35, -135), theme.muted, 6)
            c.dots([(-3, -121), (14, -121)], 2.6, theme.card)
            c.polyline([(12, -104), (30, -99), (42, -90), (52, -90)], theme.ink, 4)
            c.rect(Box(46, -108, 18, 22), theme.ink, radius=6)
            c.rect(Box(46, -109, 18, 5), theme.ghost if found or not m.step else theme.warm, radius=2)
            if found:
                with c.moved(58, -146, 10, pop(phase(m.t, 0.4, 0.9))):
                    c.text(0, 0, "!", 40, theme.warm, bold=True)
            elif m.step:
                for puff in range(3):
                    rise = (puff + (0.5 if m.hurried else m.t)) / 3
                    smoke = translucent(theme.muted, 0.35 * pulse(rise))
                    c.circle(56 + 7 * math.sin(6 * rise), -116 - 50 * rise, 4 + 8 * rise, smoke)
        return box.cx + 47 * scale, box.bottom - 118 * scale

    def _booklet(self, c: Canvas, m: Moment, side: int, box: Box, bowl: Point) -> None:
        theme, colour = c.theme, (c.theme.purple, c.theme.good)[side]
        held = self.held[m.at + 1][side]
        picked = m.step is not None and m.step.side == side and not m.hurried
        book = box.inset(14, 6 - 4 * pulse(m.t) * picked, 14, 2 + 4 * pulse(m.t) * picked)
        flap, inside, strip = book.rows(1, 3.2, 1.3)
        c.polygon(
            [
                (flap.x + 10, flap.y),
                (flap.right - 10, flap.y),
                (flap.right, flap.bottom),
                (flap.x, flap.bottom),
            ],
            theme.tint(colour, 0.4),
            colour,
        )
        name = "booklet" if self.each == 1 else f"(1 drawn for {self.each})"
        c.text(flap.cx, flap.cy, f"{SIDES[side].capitalize()} {name}", 13, bold=True)
        c.rect(inside._replace(h=inside.h + 4), theme.tint(colour, 0.1), colour)
        rows = math.ceil(self.drawn / 20)
        across = math.ceil(self.drawn / rows)
        pitch = min((inside.w - 16) / across, 22)
        width = min(0.7 * pitch, 9)

        def head(number: int) -> Point:
            row, column = divmod(number, across)
            y = inside.y + 14 + row * (inside.h - 24) / max(rows, 2.5)
            return inside.cx + (column - (across - 1) / 2 + 0.4 * (row % 2)) * pitch, y

        for number_drawn in range(math.ceil(held / self.each)):
            x, y = head(number_drawn)
            match(c, x, y, inside.bottom - y, width)
        c.rect(strip, colour, radius=5)
        c.rect(Box(strip.x + 10, strip.bottom - 11, strip.w - 20, 6), translucent(theme.ink, 0.45), radius=2)
        words = plural(held, "match", "matches") if held else "empty"
        c.text(strip.cx, strip.cy - 5, words, 16, theme.on_colour, bold=True)
        if picked and isinstance(m.step, FoundEmpty):
            badge(c, inside.cx, inside.cy, "Found empty", theme.warm, phase(m.t, 0.3, 0.8), 15)
        elif picked and m.t < 1:
            flight = phase(m.t, 0, 0.65)
            with c.faded(1 - phase(m.t, 0.8, 1)):
                with c.moved(
                    *hop(head(held // self.each), bowl, flight, 22), (1 - 2 * side) * 60 * ease(flight)
                ):
                    match(c, 0, 0, lerp(0.7 * inside.h, 44, ease(flight)), width)
                with c.moved(*bowl, scale=pop(phase(m.t, 0.6, 0.8))):
                    c.path(_FLAME, theme.gold)

    def _count(self, c: Canvas, m: Moment, box: Box) -> None:
        theme, total = c.theme, 2 * self.p.matches
        used = total - sum(self.held[m.at + 1])
        x = Scale(0, total, box.x + 112, box.right - 14)
        c.text(box.x + 14, box.cy, f"{used:,} used", 18, bold=True, align="left", room=92)
        meter(c, Box(x.start, box.cy - 5, x.end - x.start, 10), used / total, theme.cool)
        if self.ran_out is not None and (shown := m.progress(self.ran_out)):
            at = x(self.ran_out + 1)
            c.line((at, box.cy - 20), (at, box.cy + 5), theme.ink, 2 * shown)
            words = f"one ran out at {self.ran_out + 1:,}"
            with c.faded(shown):
                c.text(at - 7, box.cy - 16, words, 13, bold=True, align="right")
        if self.measures and m.ending:
            token(c, x(used), box.cy, 9 * pop(m.ending), theme.warm)
            with c.faded(m.ending):
                words = f"he found out at {used:,}"
                c.text(x(used) + 8, box.cy + 19, words, 13, theme.warm, bold=True, align="right")


def explain(facts: Facts) -> list[Page]:
    p, n = facts.p, facts.p.matches
    empty, found = facts.exact["used_until_empty"], facts.exact["used_until_discovery"]
    fair = p.left_prob == Fraction(1, 2)
    left, right = tex_factor(p.left_prob), tex_factor(1 - p.left_prob)
    either = (
        rf"\frac{{2}}{{2^{{{n}+j}}}}"
        if fair
        else rf"\left({left}^{{{n}}} \, {right}^j + {right}^{{{n}}} \, {left}^j\right)"
    )
    level = rf"\left(1 - \binom{{{2 * n}}}{{{n}}} / 2^{{{2 * n}}}\right)"

    def mean(factor: int, value: float) -> str:
        return f"E = {factor} {level} {tex_result(value)}" if fair else f"E {tex_result(value)}"

    def first(c: Canvas) -> None:
        distribution_chart(c, c.area, empty, "matches used when a booklet runs out")

    def second(c: Canvas) -> None:
        distribution_chart(c, c.area, found, "matches used when he finds one empty")

    return [
        Page(
            f"A race to {n}",
            f"A booklet runs out once he has picked it {plural(n, 'time')}. If he has picked the other j "
            "times by then, those picks can fall anywhere before the last. Either booklet may be the "
            "one.\n\n"
            f"On average the other booklet still holds {number(2 * n - empty.mean, 3)}. "
            + (
                "Even picks do not keep the two level: the gap grows like the square root of their size."
                if fair
                else "The favoured booklet tends to run out well ahead of the other."
            ),
            [rf"P({n} + j) = \binom{{{n - 1} + j}}{{j}} {either}", mean(2 * n, empty.mean)],
            first,
        ),
        Page(
            "Finding out takes one more pick",
            "He learns that a booklet is empty only when he picks it once more. That is the same race, run "
            f"to {n + 1}, except that its last pick uses no match. This is Banach's matchbox problem.\n\n"
            f"Meanwhile he goes on using the other booklet, for {number(found.mean - empty.mean, 3)} more "
            "matches on average, and may even empty that too.",
            [rf"E_{{\text{{found}}}}({n}) = E_{{\text{{empty}}}}({n + 1}) - 1", mean(2 * n + 1, found.mean)],
            second,
        ),
    ]


EXHIBIT = Exhibit(PipeSmokerStage, explain)
