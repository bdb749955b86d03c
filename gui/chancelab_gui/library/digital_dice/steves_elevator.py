"""The building, the inside of the car with its riders, and the panel of buttons."""

from fractions import Fraction
from itertools import accumulate

from PySide6.QtGui import QColor

from chancelab.library.digital_dice.steves_elevator import Pressed, mean_stops
from chancelab.wording import exact_text, plural
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    badge,
    clamp,
    ease,
    lerp,
    pack,
    person,
    phase,
    pop,
    pulse,
    readout,
)
from chancelab_gui.drawing.kit.charts import curve_chart, distribution_chart
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.library.digital_dice._elevators import building, car, pointer, shaft
from chancelab_gui.state.exhibit import Exhibit

_THERE = 0.5
"""How far a stop's step has come when the car reaches the floor."""


class StevesElevatorStage(Stage):
    poster = Poster(0.6, params={"other_riders": 5})

    def prepare(self) -> None:
        self.riders = [step for step in self.steps if isinstance(step, Pressed)]
        self.lit_at = {step.floor: step.rider for step in self.riders if not step.lit}
        self.stop_at = {step.floor: at for at, step in enumerate(self.steps) if at >= len(self.riders)}
        floors = (step.floor * (at >= len(self.riders)) for at, step in enumerate(self.steps))
        self.levels = [0, *accumulate(floors, max)]

    def seconds(self, index: int) -> float:
        return 2.4 if index >= len(self.riders) else 1.4 if index < 4 else 0.6

    def place(self, m: Moment) -> str:
        return "" if m.step is None else "boarding" if isinstance(m.step, Pressed) else f"stop {m.step.stops}"

    def _colour(self, c: Canvas, floor: int) -> QColor:
        steve = self.p.steve_floor
        return c.theme.warm if floor == steve else c.theme.cool if floor < steve else c.theme.muted

    def paint(self, c: Canvas, m: Moment) -> None:
        theme, p = c.theme, self.p
        tower, cabin, side = c.area.columns(3, 5, 3.4, gap=20)
        moved = m.t if m.hurried else ease(phase(m.t, 0, _THERE))
        level = lerp(self.levels[max(m.at, 0)], self.levels[m.at + 1], moved)
        riding = m.at >= len(self.riders)
        opened = ease(phase(m.t, _THERE, 0.7)) if not m.hurried else 0
        if riding and not m.hurried:
            opened = max(opened, 1 - phase(m.t, 0, 0.12))
        opened = opened if riding else 1

        y = building(c, tower, 0, p.floors, p.steve_floor, theme.warm)
        x, height = tower.x + 60, clamp(0.9 * y.unit, 16, 44)
        shaft(c, x, 34, tower, y(level))
        car(c, Box.around(x, y(level), 28, height), theme.cool, opened)
        for floor, at in self.stop_at.items():
            if out := ease(phase(m.progress(at), 0.6, 1)):
                size, across = clamp(0.8 * y.unit, 4, 30), lerp(x + 20, x + 44, out)
                if floor == p.steve_floor:
                    person(c, across + 16 * out, y(floor), max(size, 18), theme.warm)
                elif y.unit >= 8:
                    person(c, across, y(floor), size, theme.cool)
                else:
                    c.line((x + 20, y(floor)), (across, y(floor)), theme.cool, 1)

        self._cabin(c, m, cabin, level, opened, riding and moved < 1)
        counter, panel = side.rows(1, 2.7, gap=4)
        stops = max(0, m.at - len(self.riders) + (m.t >= _THERE))
        readout(c, counter.cx, counter.cy, "Stops", str(stops), theme.cool)
        self._buttons(c, m, panel)

    def _cabin(self, c: Canvas, m: Moment, box: Box, level: float, opened: float, rising: bool) -> None:
        theme = c.theme
        c.rect(box.inset(1, 2), theme.field, theme.muted, 2, radius=8)
        sign = Box.around(box.cx, box.y + 24, 88, 30)
        with c.faded(1 - 3 * m.ending if self.measures else 1):
            c.rect(sign, theme.card, theme.ghost, radius=6)
            pointer(c, sign.x + 17, sign.cy, 13, True, theme.good if rising else theme.ghost)
            c.text(sign.cx + 12, sign.cy, str(round(level) or "L"), 20, bold=True)
        doorway = box.inset(0.16 * box.w, 48, 0.16 * box.w, 4)
        c.rect(doorway, theme.tint(theme.gold, 0.18), theme.ghost)
        leaf = doorway.w / 2 * (1 - 0.86 * opened)
        for left in (doorway.x, doorway.right - leaf):
            c.rect(Box(left, doorway.y, leaf, doorway.h), theme.faint, theme.ghost)
        floor = box.inset(10, 54, 10, 6)
        places, size = pack(self.p.other_riders + 1, floor, 0.66, 104)
        drop = floor.bottom - places[-1][1] - size / 2
        back = places[0][1] + drop + 0.3 * size  # The floor reaches back to the furthest row.
        c.rect(Box(box.x + 2, back, box.w - 4, box.bottom - 3 - back), theme.ghost, radius=6)
        for rider in self.riders:
            come, stop = m.progress(rider.rider), self.stop_at.get(rider.floor)
            gone = 0 if stop is None else ease(phase(m.progress(stop), 0.6, 1))
            grown = (pop(come / 0.6) if rider.rider else 1 + 0.06 * pulse(come)) * (1 - gone)
            if grown < 0.01:
                continue
            colour = self._colour(c, rider.floor)
            if rider.rider and rider.floor == self.p.steve_floor:
                colour = theme.purple
            x, y = places[rider.rider]
            y = lerp(y + drop, doorway.cy + 20, gone)
            x = lerp(x, doorway.cx, gone)
            person(c, x, y, 0.9 * size * grown, colour, str(rider.floor) if come > 0.3 and not gone else "")
            if not rider.rider and not gone and size >= 50:
                c.text(x, y - size / 2 - 6, "Steve", 13, colour, bold=True)
        if self.measures:
            words = "Non-stop" if self.measures["nonstop"] else f"{self.measures['stops']} stops"
            badge(c, box.cx, sign.cy, words, theme.warm, phase(m.ending, 0.3, 1), 17)

    def _buttons(self, c: Canvas, m: Moment, box: Box) -> None:
        c.rect(box.inset(1, 2), c.theme.field, c.theme.ghost, radius=8)
        places, size = pack(self.p.floors, box.inset(7, 8), largest=48)
        dark = []
        for floor, (x, y) in enumerate(places, 1):
            y = 2 * box.cy - y  # Low floors go at the bottom, as on a real panel.
            lit = phase(m.progress(self.lit_at[floor]), 0.35, 0.8) if floor in self.lit_at else 0
            served = floor in self.stop_at and m.progress(self.stop_at[floor]) >= _THERE
            colour = self._colour(c, floor)
            if size < 22 and not lit:
                dark.append((x, y))
                continue
            fill = c.theme.card if not lit else c.theme.tint(colour, 0.25) if served else colour
            c.circle(x, y, 0.42 * size * (1 + 0.15 * pulse(lit)), fill, colour if lit else c.theme.ghost, 1.2)
            if size >= 22:
                ink = c.theme.on_colour if lit and not served else c.theme.muted
                c.text(x, y, str(floor), min(15, 0.5 * size), ink, bold=bool(lit))
        c.dots(dark, 0.36 * size, c.theme.ghost)


def explain(facts: Facts) -> list[Page]:
    p, stops = facts.p, facts.exact["stops"]
    lower, riders = p.steve_floor - 1, p.other_riders
    missed = rf"\left({tex(Fraction(p.floors - 1, p.floors))}\right)^{{{riders}}}"
    high = Fraction(p.floors - lower, p.floors)
    most = max(riders + 5, min(4 * p.floors, 100))

    def bars(c: Canvas) -> None:
        distribution_chart(c, c.area, stops, "stops, with Steve's own")

    return [
        Page(
            "Count floors, not riders",
            "Following the riders is hard, because they may share floors. Ask instead about one floor: the "
            "car passes it only if every rider chose somewhere else.\n\n"
            f"Steve has {plural(lower, 'floor')} below his own. Whether the car stops at one affects the "
            "others, but means add up regardless. Add one for his own stop.",
            [
                rf"P(\text{{passes a floor}}) = {missed}",
                rf"E = 1 + {lower} \left(1 - {missed}\right) " + tex_result(mean_stops(p, riders)),
            ],
            bars,
        ),
        Page(
            "Each rider costs less than the last",
            "A new rider delays Steve only by choosing a lower floor whose button is still dark. As the car "
            "fills there are fewer of those, so the curve flattens, and never passes Steve's own floor "
            "number.\n\n"
            "For a non-stop ride, everyone must choose his floor or a higher one. Here that has chance "
            f"{exact_text(facts.exact['nonstop'])}.",
            [rf"P(\text{{non-stop}}) = \left({tex(high)}\right)^{{{riders}}} {tex_result(high**riders)}"],
            lambda c: curve_chart(
                c,
                [(count, float(mean_stops(p, count))) for count in range(most + 1)],
                (riders, stops.mean),
                ("other riders", "mean number of stops"),
                1.15 * p.steve_floor,
                level=(p.steve_floor, "a stop at every floor"),
            ),
        ),
    ]


EXHIBIT = Exhibit(StevesElevatorStage, explain)
