"""Elevators shuttling in their shafts, beside the same elevators going round one loop."""

from PySide6.QtGui import QColor

from chancelab import Params
from chancelab.library.digital_dice.gamow_stern import Seen, chance_down, tilt
from chancelab.wording import exact_text, plural
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Point,
    badge,
    clamp,
    ease,
    on_circle,
    percent_tick,
    person,
    pop,
    readout,
    token,
    translucent,
)
from chancelab_gui.drawing.kit.charts import curve_chart
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.library.digital_dice._elevators import building, car, pointer, shaft
from chancelab_gui.state.exhibit import Exhibit


def loop(c: Canvas, x: float, y: float, radius: float, p: Params) -> None:
    """A round trip as a ring, clockwise, cut at the two places where it passes Gamow's floor."""
    theme = c.theme
    above = (p.floors - p.wait_floor) / (p.floors - 1)
    for start, sweep, colour in ((-above / 2, above, theme.warm), (above / 2, 1 - above, theme.cool)):
        c.sector(x, y, radius + 7, start, sweep, theme.tint(colour, 0.4), radius - 7)
    for side, colour in ((1, theme.warm), (-1, theme.cool)):
        ends = [on_circle(x, y, radius + reach, side * above / 2) for reach in (-12, 12)]
        c.line(ends[0], ends[1], colour, 3)
        bow = [on_circle(x, y, radius + 20, side * 0.25 + turn) for turn in (-0.04, 0.04)]
        c.arrow(bow[0], bow[1], theme.muted, 1.5, 0.03 * radius)
    c.text(x, y - radius - 20, "above him: will come down", 13, theme.warm, bold=True)
    c.text(x, y + radius + 20, "below him: will come up", 13, theme.cool, bold=True)


class GamowSternStage(Stage):
    poster = Poster(0.5, params={"elevators": 3})

    def prepare(self) -> None:
        self.seen = [step for step in self.steps if isinstance(step, Seen)]
        later = self.steps[len(self.seen) :]
        self.wait = later[0].time if later else 0
        self.arrival = later[1] if len(later) > 1 else None

    def seconds(self, index: int) -> float:
        if index < self.p.elevators:
            return max(0.2, min(1.3, 4 / int(self.p.elevators)))
        return clamp(2 + 6 * self.wait / self.p.floors, 2, 8) if index == self.p.elevators else 1.4

    def place(self, m: Moment) -> str:
        return "" if m.step is None else "finding the elevators" if isinstance(m.step, Seen) else "waiting"

    def _turns(self, seen: Seen, time: float) -> float:
        """How far round the loop an elevator is from the top."""
        fallen = self.p.floors - seen.height
        return float(((-fallen if seen.rising else fallen) + time) / (2 * (self.p.floors - 1)) % 1)

    def paint(self, c: Canvas, m: Moment) -> None:
        theme, p = c.theme, self.p
        tower, side = c.area.columns(3, 2, gap=16)
        waited = m.progress(p.elevators)
        time = self.wait * (waited + ease(waited)) / 2
        arrived = m.progress(p.elevators + 1)
        y = building(c, tower, 1, p.floors, p.wait_floor, theme.good)
        height = clamp(0.86 * y.unit, 16, 54)
        hall = tower.inset(108, 0, 14, 0)
        pitch = min(hall.w / p.elevators, 96)
        tall = min(height, 2.4 * pitch)
        radius = min(side.w / 2 - 30, side.h / 2 - 32)
        loop(c, side.cx, side.cy, radius, p)
        for number in range(p.elevators):
            x, width = hall.cx + (number - (p.elevators - 1) / 2) * pitch, min(0.78 * pitch, 1.1 * height + 8)
            shown = m.progress(number) if number < len(self.seen) else 0
            turns = self._turns(self.seen[number], time) if shown else 0
            level = y(1 + (p.floors - 1) * abs(1 - 2 * turns))
            if pitch > 12:
                shaft(c, x, width, tower, level - tall / 2 if shown else tower.y + 9)
            else:
                c.line((x, tower.y + 9), (x, tower.bottom - 4), theme.ghost, 1)
            if not shown:
                continue
            first = self.arrival is not None and self.arrival.elevator == number
            colour = theme.warm if self.seen[number].height > p.wait_floor else theme.cool
            with c.faded(1 if first else 1 - 0.65 * arrived):
                size = pop(shown)
                body = Box.around(x, level, (width - 4 * (pitch > 12)) * size, tall * size)
                car(c, body, colour, ease(arrived) * first)
                self._lamp(c, body, pitch - width, turns > 0.5, colour)
                token(c, *on_circle(side.cx, side.cy, radius, turns), (9 if pitch > 20 else 5) * size, colour)
            if first and arrived:
                c.rect(body.inset(-3, -3), None, translucent(theme.ink, arrived), 1.5, radius=5)
        self._gamow(c, (tower.x + 60, y(p.wait_floor)), height, arrived)
        readout(c, side.cx, side.cy - 12 * ease(m.ending), "Waited", f"{time:.2f}", None, radius, 28)
        if self.measures:
            down = self.measures["going_down"]
            words, colour = ("Going down", theme.warm) if down else ("Going up", theme.cool)
            badge(c, side.cx, side.cy + 32, words, colour, m.ending, 13)

    def _lamp(self, c: Canvas, body: Box, gap: float, rising: bool, colour: QColor) -> None:
        if gap >= 16:
            pointer(c, body.right + 10, body.cy, 11, rising, colour)
        else:
            pointer(c, body.cx, body.y - 4 if rising else body.bottom + 4, min(body.w, 8), rising, colour)

    def _gamow(self, c: Canvas, place: Point, height: float, arrived: float) -> None:
        x, y = place
        person(c, x, y, max(height, 22), c.theme.good)
        c.rect(Box.around(x + 32, y, 18, 30), c.theme.card, c.theme.muted, 1.2, radius=4)
        for up, colour in ((True, c.theme.cool), (False, c.theme.warm)):
            lit = arrived > 0.2 and self.arrival is not None and self.arrival.going_down != up
            pointer(c, x + 32, y + (-7 if up else 7), 11, up, colour if lit else c.theme.ghost)


def explain(facts: Facts) -> list[Page]:
    p, down = facts.p, facts.exact["going_down"]
    above, lean = p.floors - p.wait_floor, tilt(p)
    counts = range(1, max(12, p.elevators) + 1)

    def ring(c: Canvas) -> None:
        x, y, radius = c.area.cx, c.area.cy, c.area.h / 2 - 36
        loop(c, x, y, radius, p)
        readout(c, x, y - 38, "Floors above", str(above), c.theme.warm)
        readout(c, x, y + 38, "Floors below", str(p.wait_floor - 1), c.theme.cool)

    return [
        Page(
            "With one elevator",
            "Unroll the elevator's round trip into a loop. At a random moment it is equally likely to be "
            "anywhere on it. If it is above Gamow, it reaches him going down, whichever way it is moving "
            f"now.\n\nHe has {plural(above, 'floor')} of the shaft above him and {p.wait_floor - 1} below. "
            "It passes him going up as often as going down, but he is more likely to arrive during the "
            "longer of the two gaps between its visits.",
            [
                rf"P_1 = \frac{{{p.floors} - {p.wait_floor}}}{{{p.floors} - 1}} "
                + tex_result(chance_down(p, 1))
            ],
            ring,
        ),
        Page(
            "More elevators even things out",
            "Gamow and Stern thought that more elevators would change nothing. Knuth showed otherwise. "
            "Take the shorter arc of the loop, and an equal piece at the end of the longer. Any elevator "
            "in those beats all the rest, and is as likely to come up as down.\n\n"
            f"An elevator misses both with chance {abs(lean)}, and only if all of them do is the longer "
            f"arc sure to win. With {plural(p.elevators, 'elevator')}, the first is going down with chance "
            f"{exact_text(down)}.",
            [
                rf"P_{{{p.elevators}}} = \frac{{1}}{{2}} {'-' if lean < 0 else '+'} \frac{{1}}{{2}} "
                rf"\left({tex(abs(lean))}\right)^{{{p.elevators}}} " + tex_result(chance_down(p, p.elevators))
            ],
            lambda c: curve_chart(
                c,
                [(count, float(chance_down(p, count))) for count in counts],
                (p.elevators, down.mean),
                ("elevators", "chance that the first is going down"),
                1,
                level=(0.5, "an even chance"),
                y_text=percent_tick,
            ),
        ),
    ]


EXHIBIT = Exhibit(GamowSternStage, explain)
