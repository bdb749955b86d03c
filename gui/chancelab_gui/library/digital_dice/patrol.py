"""Two copies of a divided road, and the nearest police car's route on each."""

import math
from itertools import pairwise

from PySide6.QtGui import QColor

from chancelab.library.digital_dice.patrol import Located, Responded, mean_drives
from chancelab.wording import number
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
    blend,
    ease,
    legend,
    lerp,
    on_circle,
    phase,
    pop,
    readout,
    token,
    translucent,
)
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit


def police_car(c: Canvas, x: float, y: float, length: float, angle: float, colour: QColor) -> None:
    """Seen from above, facing east at an `angle` of 0."""
    if length < 24:  # One of a crowd, too small for detail.
        c.rect(Box.around(x, y, length, length / 2), colour)
        c.rect(Box.around(x, y, length / 4, length / 3), c.theme.card)
        return
    with c.moved(x, y, angle, length / 40):
        c.rect(Box(-20, -10, 40, 20), colour, c.theme.card, 1.2, radius=6)
        c.rect(Box(-11, -7.5, 21, 15), blend(colour, c.theme.ink, 0.55), radius=3)
        c.rect(Box(-8, -8, 12, 16), c.theme.card, radius=2)
        c.rect(Box(-4, -7, 4, 7), c.theme.warm)
        c.rect(Box(-4, 0, 4, 7), c.theme.cool)
        c.dots([(17, -6), (17, 6)], 1.8, c.theme.gold)


def crash(c: Canvas, x: float, y: float, radius: float) -> None:
    spikes = (on_circle(x, y, radius * (0.6 if spike % 2 else 1), spike / 18) for spike in range(18))
    c.polygon(spikes, c.theme.warm, c.theme.gold, 1.5)
    if radius > 12:
        c.text(x, y, "!", 15, c.theme.on_colour, bold=True)


def travelled(route: list[Point], share: float, short: float = 0) -> list[Point]:
    """The first `share` of a route that stops `short` of its end."""
    lengths = [math.dist(*leg) for leg in pairwise(route)]
    left = share * max(0.0, sum(lengths) - short)
    for leg, length in enumerate(lengths):
        if left < length:
            return [*route[: leg + 1], between(route[leg], route[leg + 1], left / length)]
        left -= length
    return route


class Road:
    """The eastbound lane is the lower one."""

    def __init__(self, box: Box, concrete: bool) -> None:
        self.box, self.concrete, self.lane = box, concrete, 0.29 * box.h
        self.x = Scale(0, 1, box.x + box.h / 2, box.right - box.h / 2)

    def at(self, spot: float, eastbound: bool) -> Point:
        return self.x(spot), self.box.cy + (self.lane if eastbound else -self.lane)

    def paint(self, c: Canvas) -> None:
        box, theme = self.box, c.theme
        c.rect(box, theme.faint, theme.ghost, radius=box.h / 2)
        middle = Box.around(box.cx, box.cy, self.x.unit + 12, 0.16 * box.h)
        c.rect(middle, theme.muted if self.concrete else theme.tint(theme.good, 0.4), radius=4)
        for piece in range(1, 24):
            x = self.x(piece / 24)
            if self.concrete:
                c.line((x, middle.y), (x, middle.bottom), theme.faint, 1)
            else:
                c.polyline([(x - 3, box.cy - 2), (x, box.cy + 3), (x + 3, box.cy - 3)], theme.good, 1.3)
        for spot in (0.1, 0.5, 0.9):
            for way in (1, -1):
                c.arrow(
                    self.at(spot - 0.025 * way, way > 0), self.at(spot + 0.025 * way, way > 0), theme.ghost
                )

    def _turn(self, spot: float, eastbound: bool) -> list[Point]:
        """A half circle into the other lane."""
        start = 0.5 if eastbound else 0
        return [on_circle(self.x(spot), self.box.cy, self.lane, start - part / 24) for part in range(13)]

    def route(self, car: Located, spot: float, eastbound: bool) -> list[Point]:
        points, here, facing = [self.at(car.spot, car.eastbound)], car.spot, car.eastbound
        if self.concrete:
            while facing != eastbound or (spot < here if facing else spot > here):
                points += self._turn(float(facing), facing)
                here, facing = float(facing), not facing
        else:
            if (spot > here) != facing:
                points += self._turn(here, facing)
                facing = not facing
            if facing != eastbound:
                points += self._turn(spot, facing)
        return [*points, self.at(spot, eastbound)]


class PatrolStage(Stage):
    poster = Poster(crop=(0, 0, 0.84, 1), params={"cars": 2})

    def prepare(self) -> None:
        self.cars = [step for step in self.steps if isinstance(step, Located)]
        self.drives = {s.concrete: (i, s) for i, s in enumerate(self.steps) if isinstance(s, Responded)}

    def seconds(self, index: int) -> float:
        step = self.steps[index]
        if isinstance(step, Responded):
            return 2.2 + 1.5 * step.distance
        return min(1.3, 3 / self.p.cars) if isinstance(step, Located) else 1.4

    def place(self, m: Moment) -> str:
        return ("grass", "concrete")[m.step.concrete] if isinstance(m.step, Responded) else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        for concrete, row in zip((False, True), c.area.inset(2, 4).rows(1, 1, gap=14), strict=True):
            box, side = row.columns(5.2, 1, gap=12)
            road = Road(Box.around(box.cx, box.cy, box.w, min(box.h, 124)), concrete)
            road.paint(c)
            share = (
                ease(phase(m.progress(self.drives[concrete][0]), 0, 0.95)) if concrete in self.drives else 0
            )
            self._traffic(c, m, road, share)
            distance = f"{share * self.drives[concrete][1].distance:.3f}" if share else ""
            colour = c.theme.muted if concrete else c.theme.good
            readout(
                c, side.cx, side.cy - 14, "Concrete" if concrete else "Grass", distance, colour, side.w, 30
            )
            if not share:
                police_car(c, side.cx, side.cy - 4, 46, 0, c.theme.cool)
            if concrete and self.measures and m.ending:
                extra = self.measures["concrete_distance"] - self.measures["grass_distance"]
                words = f"+{extra:.3f}" if extra > 1e-12 else "the same"
                badge(
                    c, side.cx, side.cy + 30, words, c.theme.warm if extra > 1e-12 else c.theme.good, m.ending
                )
            else:
                c.text(side.cx, side.cy + 26, "road lengths" if share else "on call", 12, c.theme.muted)

    def _traffic(self, c: Canvas, m: Moment, road: Road, share: float) -> None:
        theme, accident = c.theme, self.steps[0]
        length = min(0.46 * road.box.h, max(18, 1.1 * road.x.unit / self.p.cars - 4))
        sent = self.cars[self.drives[road.concrete][1].car - 1] if share else None
        with c.faded(1 - 0.6 * phase(share, 0, 0.05)):
            for car in self.cars[: max(m.at, 0)]:
                grown = length if car.car < m.at else length * pop(m.t * 1.5)
                police_car(c, *road.at(car.spot, car.eastbound), grown, 180 * (not car.eastbound), theme.cool)
        place = road.at(accident.spot, accident.eastbound)
        if sent:
            route = road.route(sent, accident.spot, accident.eastbound)
            trail = travelled(route, share, 32)
            c.polyline(travelled(route, share), translucent(theme.cool, 0.8), 3.5)
            behind = next((point for point in reversed(trail) if math.dist(point, trail[-1]) > 0.01), None)
            angle = 180.0 * (not sent.eastbound)
            if behind:
                angle = math.degrees(math.atan2(trail[-1][1] - behind[1], trail[-1][0] - behind[0]))
            police_car(c, *trail[-1], lerp(length, max(length, 38), phase(share, 0, 0.05)), angle, theme.cool)
        if m.step:
            t = m.progress(0)
            c.circle(*place, 44 * t, translucent(theme.warm, 0.5 * (1 - t)))
            crash(c, *place, 18 * pop(1.5 * t))


def explain(facts: Facts) -> list[Page]:
    n, parked = facts.p.cars, facts.p.placement == "parked"
    grass, concrete = mean_drives(n, parked)
    fleets = range(1, max(10, n + 2) + 1)

    def picture(c: Canvas) -> None:
        graph = Graph(
            c.area.inset(0, 44, 0, 0),
            (0.5, fleets[-1] + 0.3),
            (0, 1.05),
            "police cars",
            "average drive, in road lengths",
        )
        graph.frame(c, whole_x=True)
        colours = c.theme.good, c.theme.warm
        for divider, colour in enumerate(colours):
            for still in (False, True):
                points = [(cars, float(mean_drives(cars, still)[divider])) for cars in fleets]
                graph.curve(c, points, colour, 2.2, dashed=still)
            token(c, *graph(n, float((grass, concrete)[divider])), 7, colour)
        legend(
            c,
            c.area.cx,
            c.area.y + 10,
            [("concrete (upper pair)", colours[1]), ("grass (lower pair)", colours[0])],
        )
        c.text(c.area.cx, c.area.y + 30, "solid: roaming      dashed: parked", 12, c.theme.muted)

    if parked:
        reason = (
            "With grass, each of the n cars looks after its own stretch of road from the middle of it. With "
            "concrete, the lanes form one loop of length 2, and the last car must cover all of the far lane "
            "alone."
        )
        forms = r"\frac{1}{4n}", r"\frac{n+3}{4n}"
    else:
        reason = (
            "With concrete, the lanes form one loop of length 2. The n cars and the accident cut it into n "
            "+ 1 arcs, equal on average, and the drive is one of them. With grass, a car can come from "
            "either side."
        )
        forms = r"\frac{n+3}{2(n+1)(n+2)}", r"\frac{2}{n+1}"
    text = (
        f"{reason}\n\nWith n = {n}, the barrier makes the average drive "
        f"{number(concrete / grass, 3)} times as long. With grass, it always pays to park. With concrete, "
        "parking along one side is worse than roaming once there are four cars or more."
    )
    formulas = [
        rf"\text{{grass: }} {forms[0]} {tex_result(grass)}",
        rf"\text{{concrete: }} {forms[1]} {tex_result(concrete)}",
    ]
    return [Page("The price of a barrier", text, formulas, picture)]


EXHIBIT = Exhibit(PatrolStage, explain)
