"""A needle that falls on floorboards, beside the rectangle of all the ways in which it can lie."""

import math
from fractions import Fraction
from typing import Any

from PySide6.QtGui import QColor

from chancelab.wording import number, percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_decimal, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Point,
    Scale,
    badge,
    blend,
    bounce,
    clamp,
    ease,
    ease_out,
    legend,
    lerp,
    noise,
    phase,
    pop,
    readout,
    token,
    translucent,
)
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.drawing.stage.base import Poster
from chancelab_gui.state.exhibit import Exhibit

_BLACK = QColor("black")
_HELD, _SPUN = 0.5, 2 * math.pi
"""The needle's angle in the hand, and the one at which it lands."""

_SURE = 1.96
"""The standard errors on each side of an interval that holds 95% of estimates."""


def paint_ways(c: Canvas, box: Box, length: float, shaded: float = 1) -> Graph:
    """Every angle against every distance. Needles under the sine curve cross."""
    theme, graph = c.theme, Graph(box, (0, 180), (0, 0.5), "angle", "distance", 26)
    plot = graph.plot
    c.rect(plot, theme.field)
    arch = [(degrees, length / 2 * math.sin(math.radians(degrees))) for degrees in range(0, 181, 3)]
    with c.faded(shaded):
        c.polygon([graph(*point) for point in arch], theme.tint(theme.warm, 0.24))
        graph.curve(c, arch, theme.warm, 2)
    c.rect(plot, None, theme.ghost, 1)
    for degrees in (0, 90, 180):
        c.text(graph.x(degrees) - (degrees == 180) * 2, plot.bottom + 13, f"{degrees}°", 12, theme.muted)
    for distance, words in ((0, "0"), (0.5, "0.5")):
        c.text(plot.x - 6, graph.y(distance) - 4 * (not distance), words, 12, theme.muted, align="right")
    c.text(plot.cx, plot.bottom + 30, "angle to the cracks", 12, theme.muted)
    with c.moved(plot.x - 16, plot.cy, -90):
        c.text(0, 0, "distance", 12, theme.muted, room=plot.h - 24)
    return graph


def _needle(c: Canvas, at: Point, length: float, angle: float, colour: QColor, eye: QColor | None) -> None:
    with c.moved(*at, 180 - math.degrees(angle)):
        half, thick = length / 2, clamp(length / 45, 1.3, 3)
        c.polygon(
            [
                (half, 0),
                (0.6 * half, -0.7 * thick),
                (-half + thick, -thick),
                (-half + thick, thick),
                (0.6 * half, 0.7 * thick),
            ],
            colour,
        )
        c.circle(-half + thick, 0, thick, colour)
        if eye and length > 60:
            c.line((-half + 4.5, 0), (-half + 11, 0), eye, 0.55 * thick)


class BuffonStage(Stage):
    poster = Poster(crop=(0, 0, 0.56, 1))

    def prepare(self) -> None:
        self.length = float(self.p.length)
        steps: list[Any] = [*self.steps, None, None]
        self.fell, self.settled = steps[:2]

    def seconds(self, index: int) -> float:
        return 2.4

    def place(self, m: Moment) -> str:
        return ("", "the fall", "the spin")[m.at + 1]

    def paint(self, c: Canvas, m: Moment) -> None:
        floor, side = c.area.inset(4, 4).columns(56, 44, gap=18)
        width = 0.62 * floor.h
        # The view follows the needle just enough to keep it whole, with both cracks in sight.
        aside = (self.fell.across - 0.5) * ease(phase(m.progress(0), 0, 0.5)) if self.fell else 0
        top = floor.cy - width * (0.5 + 0.41 * aside)
        across = Scale(0, 1, top, top + width)
        self._boards(c, floor, across)
        self._fall(c, m, floor, across)
        self._numbers(c, m, side)

    def _boards(self, c: Canvas, floor: Box, across: Scale) -> None:
        theme = c.theme
        timber = blend(theme.gold, theme.warm, 0.3)
        c.rect(floor, theme.tint(timber, 0.22), radius=10)
        c.rect(Box(floor.x, across(0), floor.w, across.unit), theme.tint(timber, 0.13))
        for index in range(20):
            y = across((index + 0.5) / 10 - 0.5)
            start = floor.x + 34 + 0.55 * floor.w * noise(index, 1)
            end = min(start + floor.w * (0.15 + 0.3 * noise(index, 2)), floor.right - 12)
            if floor.y + 3 < y < floor.bottom - 3:
                c.line((start, y), (end, y), translucent(timber, 0.16), 1)
        for crack in (0, 1):
            c.line(
                (floor.x + 1, across(crack)),
                (floor.right - 1, across(crack)),
                blend(timber, theme.ink, 0.4),
                2,
            )
        x = floor.x + 20
        for crack, way in ((0, -1), (1, 1)):
            c.arrow((x, across(0.5) + 12 * way), (x, across(crack) - 2 * way), theme.muted, 1.2)
        c.text(x, across(0.5), "1", 13, theme.muted)

    def _angle(self, m: Moment) -> float:
        """It turns as it falls, and again on the floor."""
        if m.at < 1 or not self.settled:
            return lerp(_HELD, _SPUN, ease(m.progress(0))) - _SPUN
        return lerp(0, math.pi + self.settled.angle, ease(phase(m.t, 0, 0.7)))

    def _fall(self, c: Canvas, m: Moment, floor: Box, across: Scale) -> None:
        theme, t = c.theme, phase(m.progress(0), 0, 0.75)
        landing = across(self.fell.across) if self.fell else floor.cy
        x, y = lerp(floor.cx - 10, floor.cx + 30, ease_out(t)), lerp(floor.cy + 14, landing, ease_out(t))
        height, angle, length = bounce(t), self._angle(m), self.length * across.unit
        if self.fell:
            self._measures(c, m, (x, y), across, angle)
        _needle(
            c,
            (x + 1 + 10 * height, y + 2 + 12 * height),
            length,
            angle,
            translucent(_BLACK, 0.2 - 0.1 * height),
            None,
        )
        crosses = self.measures.get("crosses")
        steel = blend(blend(theme.ink, theme.muted, 0.4), theme.warm, m.ending if crosses else 0)
        at = (x, y - 22 * height)
        _needle(c, at, length * (1 + 0.3 * height), angle, steel, theme.tint(theme.gold, 0.11))
        if t == 1:
            token(c, x, y, min(4.5, 1.5 + length / 8) * pop(phase(m.progress(0), 0.75, 1)), theme.cool)
        if self.measures:
            words, colour = ("It crosses", theme.warm) if crosses else ("On one board", theme.cool)
            y = floor.y + 20 if self.fell.across < 0.5 else floor.bottom - 20
            badge(c, floor.x + 66, y, words, colour, m.ending)

    def _measures(self, c: Canvas, m: Moment, middle: Point, across: Scale, angle: float) -> None:
        """Two bars from the level of the needle's middle: to the crack, and to the level of its tip."""
        theme, (x, y) = c.theme, middle
        way, half = -1 if self.fell.across < 0.5 else 1, self.length * across.unit / 2
        bars = x + max(half, 20) + 16
        shown = ease(phase(m.progress(0), 0.75, 1))
        with c.faded(shown):
            c.line((x, y), (bars + 14, y), theme.muted, 1, dashed=True)
            self._bar(c, bars, y, way * self.fell.distance * across.unit * shown, theme.cool)
        if m.at < 1 or not self.settled:
            return
        shown, reach = ease(phase(m.t, 0.7, 1)), way * self.settled.reach * across.unit
        with c.faded(shown):
            turns, radius = self.settled.angle / math.tau * shown, clamp(0.5 * half, 16, 34)
            c.sector(x, y, radius, 0.25 - turns, turns, translucent(theme.purple, 0.3))
            c.sector(x, y, radius, 0.25 - turns, turns, theme.purple, radius - 1.6)
            c.line(
                (x - way * half * math.cos(angle), y + reach),
                (bars + 14, y + reach),
                theme.warm,
                1,
                dashed=True,
            )
            self._bar(c, bars + 11, y, reach * shown, theme.warm)

    def _bar(self, c: Canvas, x: float, y: float, height: float, colour: QColor) -> None:
        c.rect(Box(x - 3, min(y, y + height), 6, abs(height)), colour, radius=2)

    def _numbers(self, c: Canvas, m: Moment, box: Box) -> None:
        theme = c.theme
        landed = phase(m.progress(0), 0.75, 1) if self.fell else 0
        spun = phase(m.progress(1), 0, 0.7) if self.settled else 0
        still = self.settled and spun == 1
        cells = (
            ("Distance", f"{self.fell.distance:.3f}" if landed else "?", theme.cool),
            ("Angle", f"{math.degrees(self.settled.angle):.0f}°" if still else "?", theme.purple),
            ("Reach", f"{self.settled.reach:.3f}" if still else "?", theme.warm),
        )
        for cell, (name, value, colour) in zip(box.inset(14, 0, 0).columns(1, 1, 1), cells, strict=True):
            readout(c, cell.cx, box.y + 28, name, value, colour, cell.w - 6, 24)
        # The area under the curve is the answer, so it is left out while the class is guessing.
        graph = paint_ways(c, box.inset(0, 60, 0, 0), self.length, float(self.answers_shown))
        if self.answers_shown and self.length > 0.3:
            c.text(graph.plot.cx, graph.plot.bottom - 13, "crosses", 12, theme.warm, bold=True)
        if not landed:
            return
        y = graph.y(self.fell.distance)
        c.line((graph.plot.x, y), (lerp(graph.plot.x, graph.plot.right, ease(landed)), y), theme.cool, 1.5)
        if spun:
            x = graph.x(math.degrees(self._angle(m)) % 180)
            c.line((graph.plot.x, graph.plot.bottom), (x, graph.plot.bottom), theme.purple, 3)
            colour = blend(theme.ink, theme.warm if self.measures.get("crosses") else theme.cool, m.ending)
            token(c, x, y, 6.5 * pop(phase(spun, 0, 0.3)), colour)


def _area_page(facts: Facts) -> Page:
    length, chance = facts.p.length, facts.exact["crosses"].mean

    def picture(c: Canvas) -> None:
        graph = paint_ways(c, c.area.inset(0, 6), float(length))
        c.text(graph.plot.x + 12, graph.plot.y + 18, "misses", 15, c.theme.muted, bold=True, align="left")
        peak = graph.y(float(length) / 2)
        y = (peak + graph.plot.bottom) / 2 + 8 if length > 0.25 else peak - 22
        c.text(graph.plot.cx, y, f"crosses: {percent(chance, decimals=1)}", 18, c.theme.warm, bold=True)

    text = (
        "A needle has an angle θ, from 0 to π, and a distance from its middle to the nearest crack, up to "
        "half a board. All points of this rectangle are equally likely.\n\n"
        "Each half of a needle of length L reaches (L/2) sin θ across the boards, so it crosses at the "
        "points under that curve. One arch of the sine has area 2, which makes the shaded area just L."
    )
    formulas = [
        r"\text{shaded: } \int_0^{\pi} \frac{L}{2} \sin\theta \, d\theta = L",
        rf"P = \frac{{L}}{{\pi / 2}} = \frac{{2 \times {tex_decimal(length)}}}{{\pi}} {tex_result(chance)}",
    ]
    return Page("The area under a sine", text, formulas, picture)


def _pi_page(facts: Facts) -> Page:
    length, chance = facts.p.length, facts.exact["crosses"].mean
    spread = _SURE * math.pi * math.sqrt((1 - chance) / chance)
    # Enough needles for some hundreds to cross, so that the estimate is close to normal.
    power = 3 + math.ceil(-math.log10(length))
    needles = 10**power
    crossings = round(needles * chance)
    estimate = 2 * Fraction(length) * needles / crossings

    def picture(c: Canvas) -> None:
        powers = [power + index / 20 for index in range(41)]
        reaches = [spread / 10 ** (each / 2) for each in powers]
        y = (math.pi - 1.15 * reaches[0], math.pi + 1.15 * reaches[0])
        graph = Graph(c.area.inset(0, 28, 8, 0), (power, power + 2.1), y, "needles", "estimate")
        graph.frame(c, whole_x=True, x_text=lambda each: f"{10 ** round(each):,}")
        edges = [[(x, math.pi + way * r) for x, r in zip(powers, reaches, strict=True)] for way in (1, -1)]
        band = translucent(c.theme.cool, 0.2)
        c.polygon([graph(*point) for point in (*edges[0], *reversed(edges[1]))], band)
        for edge in edges:
            graph.curve(c, edge, c.theme.cool)
        graph.curve(c, [(power, math.pi), (power + 2, math.pi)], c.theme.good, 2, dashed=True)
        legend(c, c.area.cx, 10, [("where 95% of estimates fall", c.theme.cool), ("π", c.theme.good)])

    text = (
        "The chance has π in it, so needles can measure π. Drop n of them, count the c that cross, and turn "
        f"the formula round. Of {needles:,} needles, about {crossings:,} cross.\n\n"
        f"It is a slow way. With that many, 95% of estimates are within about "
        f"{number(spread / math.sqrt(needles), 2)} of π, and each further digit takes a hundred times as "
        "many needles."
    )
    top = rf"2 \times {tex_decimal(length)} \times {tex_decimal(needles, 7)}"
    worked = rf"\frac{{{top}}}{{{tex_decimal(crossings)}}}"
    formulas = [rf"\text{{estimate: }} \frac{{2\,L\,n}}{{c}} = {worked} {tex_result(float(estimate), 5)}"]
    return Page("Estimating π", text, formulas, picture)


def explain(facts: Facts) -> list[Page]:
    return [_area_page(facts), _pi_page(facts)]


EXHIBIT = Exhibit(BuffonStage, explain)
