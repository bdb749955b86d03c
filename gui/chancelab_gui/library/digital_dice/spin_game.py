"""Two spinners, and a pawn that stays, crosses over or leaves by one of two exits."""

from collections.abc import Sequence
from fractions import Fraction

from PySide6.QtGui import QColor

from chancelab.library.digital_dice.spin_game import END, determinant, wheels, winning_chances
from chancelab.wording import percent, short_percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_factor, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Point,
    badge,
    ease,
    ease_out,
    hop,
    lerp,
    pawn,
    phase,
    spinner,
    token,
)
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.state.exhibit import Exhibit

_STOPPED = 0.62
_WORDS = (("stay", "to 2", "win"), ("to 1", "stay", "lose"))


def sectors(c: Canvas, wheel: int, chances: Sequence[Fraction]) -> list[tuple[float, QColor, str]]:
    """A sector has the colour of the place that it leads to."""
    colours = (c.theme.cool, c.theme.purple, (c.theme.good, c.theme.warm)[wheel])
    return list(zip(map(float, chances), colours, _WORDS[wheel], strict=True))


class SpinStage(Stage):
    def prepare(self) -> None:
        self.wheels = wheels(self.p)
        shares = [[float(chance) for chance in wheel] for wheel in self.wheels]
        self.needles = [[0.0, 0.0]]
        for step in self.steps:
            wheel, needles = shares[step.spinner - 1], self.needles[-1].copy()
            depth = lerp(0.1, 0.9, step.depth)
            needles[step.spinner - 1] = sum(wheel[: step.sector - 1]) + depth * wheel[step.sector - 1]
            self.needles.append(needles)

    def seconds(self, index: int) -> float:
        return 2.2

    def place(self, m: Moment) -> str:
        return f"spin {m.at + 1:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        area, theme = c.area, c.theme
        radius = min((area.h - 84) / 2, 0.145 * area.w)
        y = area.cy - 42 + 4
        floor = y + radius + 58
        xs = (area.cx - radius - 52, area.cx + radius + 52)
        exits = (area.x + 44, area.right - 44)
        move = phase(m.t, _STOPPED + 0.05, 1)
        for wheel, x in enumerate(xs):
            colour, way = (theme.cool, theme.purple)[wheel], (1, -1)[wheel]
            chances = self.wheels[wheel]
            c.circle(x, y, radius + 2, theme.tint(colour, 0.5))
            spinner(c, x, y, radius - 2, sectors(c, wheel, chances), self._needle(m, wheel))
            self._pad(c, x, floor, f"Spinner {wheel + 1}", colour)
            ending = (theme.good, theme.warm)[wheel]
            self._pad(c, exits[wheel], floor, ("Win", "Lose")[wheel], ending)
            across = y - way * 22
            start, end = (x + way * (radius + 8), across), (xs[1 - wheel] - way * (radius + 8), across)
            c.arrow(start, end, (theme.purple, theme.cool)[wheel], 2.5, bend=8)
            c.text(area.cx, across - way * 22, short_percent(chances[1 - wheel]), 14, bold=True, room=90)
            start, end = (x - way * (radius + 8), y + 10), (exits[wheel], floor - 56)
            c.arrow(start, end, ending, 2.5, bend=-way * 16)
            c.text(exits[wheel] + way * 14, y - 8, short_percent(chances[2]), 14, bold=True, room=80)
        stands: list[Point] = [(x, floor - 23) for x in (*xs, *exits)]
        if m.hurried:
            c.text(area.cx, floor - 12, "spinning on…", 13, theme.muted)
            return
        self._trail(c, m, Box(xs[0] + 50, floor - 2, xs[1] - xs[0] - 100, 18))
        here = stands[0]
        if m.step:
            wheel = m.step.spinner - 1
            target = stands[2 + wheel if m.step.sector == END else m.step.sector - 1]
            here = hop(stands[wheel], target, move, 14)
        pawn(c, *here, 44, theme.ink)
        if self.measures:
            won = self.measures["win"]
            words, colour = ("You win", theme.good) if won else ("You lose", theme.warm)
            badge(c, exits[not won], y - 52, words, colour, m.ending, 17)

    def _needle(self, m: Moment, wheel: int) -> float:
        if m.hurried:
            return 9 * (m.at + m.t) / len(self.steps) + wheel / 3
        before, after = self.needles[max(m.at, 0)][wheel], self.needles[m.at + 1][wheel]
        if m.step is None or m.step.spinner != wheel + 1:
            return after
        return lerp(before, after + 3, ease_out(m.t / _STOPPED))

    def _pad(self, c: Canvas, x: float, y: float, name: str, colour: QColor) -> None:
        c.rect(Box(x - 42, y - 3, 84, 22), colour, radius=6)
        c.text(x, y + 8, name, 13, c.theme.on_colour, bold=True)

    def _trail(self, c: Canvas, m: Moment, box: Box) -> None:
        """The spinners used so far, latest last."""
        fits, count = int(box.w / 20), m.at + ease(phase(m.t, 0, 0.3))
        left = box.cx - (min(count, fits) - 1) * 10 - max(0, count - fits) * 20
        for index in range(max(0, m.at - fits), m.at + 1):
            used = self.steps[index].spinner
            with c.faded(min(count - index, index + 1 - (count - fits))):
                token(c, left + 20 * index, box.cy, 10, (c.theme.cool, c.theme.purple)[used - 1], str(used))


def explain(facts: Facts) -> list[Page]:
    (p11, p12, win), (p21, p22, lose) = both = wheels(facts.p)
    chances = winning_chances(facts.p)

    def picture(c: Canvas) -> None:
        theme, y = c.theme, c.area.cy - 30
        for wheel, (stay, cross, leave) in enumerate(((p11, p12, win), (p22, p21, lose))):
            way = (1, -1)[wheel]
            x, hues = c.area.cx - way * 125, [colour for _, colour, _ in sectors(c, wheel, both[wheel])]
            c.arrow((x - 22, y - 58), (x + 22, y - 58), hues[wheel], 2.2, bend=34)
            c.text(x, y - 108, short_percent(stay), 14, bold=True)
            level = y - way * 20
            c.arrow((x + way * 62, level), (x + way * 188, level), hues[1 - wheel], 2.2, bend=12)
            c.text(c.area.cx, level - way * 28, short_percent(cross), 14, bold=True)
            c.arrow((x, y + 64), (x, y + 138), hues[2], 2.2)
            c.text(x + 10, y + 98, short_percent(leave), 14, bold=True, align="left")
            badge(c, x, y + 160, ("Win", "Lose")[wheel], hues[2], size=16)
            c.circle(x, y, 58, theme.tint(hues[wheel]), hues[wheel], 2.5)
            c.text(x, y - 24, f"Spinner {wheel + 1}", 14, hues[wheel], bold=True)
            c.text(x, y + 2, percent(chances[wheel], decimals=1), 24, bold=True, room=104)
            c.text(x, y + 26, "to win", 12, theme.muted)

    a, b, w, d, e = map(tex_factor, (p11, p12, win, p21, p22))
    text = (
        "There is no need to list the ways a game can go. All that matters is which spinner you are on, so "
        "there are just two unknowns: the chances of winning from each. One spin links them.\n\n"
        f"The first spin wins {short_percent(win)} of games. With all the second chances that staying and "
        f"coming back give, you win {percent(chances[0])}."
    )
    formulas = [
        rf"W_1 = {w} + {a}\,W_1 + {b}\,W_2",
        rf"W_2 = {d}\,W_1 + {e}\,W_2",
        rf"W_1 = \frac{{{w} \times {tex_factor(1 - p22)}}}{{{tex_factor(determinant(facts.p))}}} "
        + tex_result(chances[0]),
    ]
    return [Page("Two spinners, two equations", text, formulas, picture)]


EXHIBIT = Exhibit(SpinStage, explain)
