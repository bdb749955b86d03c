"""The walker at her street corner, beside a map of the whole walk."""

import math
from itertools import accumulate

from chancelab.library.digital_dice.stoplights import likely_waits
from chancelab.wording import number, plural
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_decimal, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Point,
    Scale,
    badge,
    between,
    ease,
    house,
    noise,
    phase,
    readout,
    ticks,
    token,
    translucent,
    walker,
)
from chancelab_gui.drawing.kit.charts import chance_bars, flag_value
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_ROAD = 26
_BRISK = 0.03
_SLOW_STEPS = 4


def signal(c: Canvas, x: float, y: float, way: str, green: bool | None) -> None:
    """A stoplight, which is dark if `green` is None."""
    c.rect(Box.around(x, y, 34, 64), c.theme.ghost, c.theme.muted, radius=10)
    c.circle(x, y - 15, 12, c.theme.warm if green is False else c.theme.faint)
    c.circle(x, y + 15, 12, c.theme.good if green else c.theme.faint)
    if green is False:
        c.line((x - 6, y - 15), (x + 6, y - 15), c.theme.on_colour, 3)
    dx, dy = (-7, 0) if way == "west" else (0, 7)
    c.arrow((x - dx, y + 15 - dy), (x + dx, y + 15 + dy), c.theme.on_colour if green else c.theme.ghost)
    c.text(x, y + 44, way, 12, c.theme.muted)


class StoplightStage(Stage):
    poster = Poster(0.9, params={"blocks_west": 10, "blocks_south": 10})

    def prepare(self) -> None:
        self.path: list[Point] = [(self.p.blocks_west, self.p.blocks_south)]
        self.path += [(step.west, step.south) for step in self.steps]
        self.reds = [0, *accumulate(step.waited for step in self.steps)]
        self.waits = [index for index, step in enumerate(self.steps) if step.waited]
        self.edge = next((index for index, place in enumerate(self.path) if 0 in place), len(self.steps))

    def seconds(self, index: int) -> float:
        if self._blurred(index):
            return min(_BRISK, 4 / len(self.steps))
        return 1.2 if self.steps[index].waited else 0.9 if index < _SLOW_STEPS else 0.55

    def _blurred(self, index: int) -> bool:
        """Nothing can hold her up in the middle of the grid, so a long stretch of it flies by."""
        return self.edge > 16 and _SLOW_STEPS <= index < self.edge - 1

    def place(self, m: Moment) -> str:
        return f"crossing {m.at + 1:,} of {self.p.blocks_west + self.p.blocks_south:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        street, lights, chart = c.area.inset(0, 2).columns(29, 13, 24, gap=8)
        waiting = m.step is not None and m.step.waited
        move = m.t if m.hurried else ease(phase(m.t, 0.55 if waiting else 0.15, 1))
        here = between(self.path[max(m.at, 0)], self.path[m.at + 1], move)
        self._street(c, m, street, here, move)
        self._map(c, m, chart, here)
        green_west = None if m.step is None or m.hurried or m.ending else m.step.goes_west
        if waiting and green_west is not None and m.t < 0.5:
            green_west = not green_west
        top = lights.cy - 68
        signal(c, lights.cx - 25, top, "west", green_west)
        signal(c, lights.cx + 25, top, "south", None if green_west is None else not green_west)
        readout(
            c,
            lights.cx,
            lights.cy + 34,
            "Waits at red",
            f"{self.reds[m.at + 1]:,}",
            c.theme.warm,
            lights.w,
            40,
        )
        if self.measures:
            badge(c, lights.cx, lights.cy + 92, "Home", c.theme.good, m.ending)

    def _street(self, c: Canvas, m: Moment, box: Box, here: Point, move: float) -> None:
        """The view follows her. It holds still while steps fly by, as the blocks would only flicker."""
        west, south = (5000, 5000) if m.hurried else here
        pitch = box.h / 2.5
        x = Scale(west, west + 1, box.cx, box.cx + pitch)
        y = Scale(south, south + 1, box.cy, box.cy - pitch)
        with c.clipped(box):
            c.rect(box, c.theme.faint)
            for column in range(math.floor(west) - 2, math.floor(west) + 3):
                for row in range(math.floor(south) - 2, math.floor(south) + 2):
                    block = Box(x(column), y(row + 1), pitch, pitch).inset(_ROAD / 2, _ROAD / 2)
                    self._block(c, block, column, row)
            if not m.hurried:
                trail = [*self.path[max(m.at - 4, 0) : max(m.at, 0) + 1], here]
                c.polyline([(x(a), y(b)) for a, b in trail], translucent(c.theme.cool, 0.55), 4)
                for index in range(max(m.at - 3, 0), m.at + 1):
                    if self.steps[index].waited:
                        token(c, x(self.path[index][0]), y(self.path[index][1]), 7, c.theme.warm)
                house(c, x(0) - 0.5 * pitch, y(0) + 0.78 * pitch, 0.52 * pitch, c.theme.purple)
        c.rect(box, None, c.theme.border)
        walker(c, box.cx, box.cy - 16, 50, c.theme.cool, 0.5 if m.hurried else 3 * move)
        if m.step is not None and m.step.waited and not m.hurried:
            with c.faded(1 - phase(m.t, 0.5, 0.65)):
                badge(c, box.cx, box.cy - 58, "waits", c.theme.warm, phase(m.t, 0, 0.2), 13)

    def _block(self, c: Canvas, box: Box, column: int, row: int) -> None:
        """Buildings, or parkland past the last street that she needs."""
        if column < 0 or row < 0:
            c.rect(box, c.theme.tint(c.theme.good, 0.14), radius=6)
            trees = [
                (box.x + a * box.w, box.y + b * box.h) for a, b in ((0.28, 0.3), (0.72, 0.42), (0.4, 0.74))
            ]
            c.dots(trees if (column, row) != (-1, -1) else [], 0.13 * box.w, c.theme.tint(c.theme.good, 0.35))
            return
        c.rect(box, c.theme.card, radius=6)
        split = 0.6 + noise(column, row)
        for index, plot in enumerate(box.inset(6, 6).columns(split, 1, gap=4)):
            for floor, roof in enumerate(plot.rows(*((1, split), (split, 1))[index], gap=4)):
                hue = (c.theme.sky, c.theme.gold, c.theme.muted)[int(3 * noise(column, row, index, floor))]
                c.rect(roof, c.theme.tint(hue, 0.28), radius=2)

    def _map(self, c: Canvas, m: Moment, box: Box, here: Point) -> None:
        plot = box.inset(14, 10, 8, 36)
        wide, high = max(self.p.blocks_west, 1), max(self.p.blocks_south, 1)
        x, y = Scale(0, wide, plot.x, plot.right), Scale(0, high, plot.bottom, plot.y)
        for street in ticks(0, wide, 12, whole=True):
            c.line((x(street), plot.y), (x(street), plot.bottom), c.theme.faint, 1.5)
        for street in ticks(0, high, 12, whole=True):
            c.line((plot.x, y(street)), (plot.right, y(street)), c.theme.faint, 1.5)
        c.polyline(
            [(plot.x, plot.y), (x(0), y(0)), (plot.right, plot.bottom)], c.theme.tint(c.theme.warm, 0.4), 4
        )
        house(c, x(0), y(0) + 12, 22, c.theme.purple)
        route = [*self.path[: max(m.at, 0) + 1 : 1 + len(self.path) // 130], self.path[max(m.at, 0)], here]
        c.polyline([(x(a), y(b)) for a, b in route], c.theme.cool, 2)
        stops = [self.path[index] for index in self.waits[: self.reds[m.at + 1] : 1 + len(self.waits) // 60]]
        c.dots([(x(a), y(b)) for a, b in stops], 3.2, c.theme.warm)
        token(c, x(here[0]), y(here[1]), 6, c.theme.cool)
        left = f"To go: {round(here[0]):,} west, {round(here[1]):,} south"
        c.text(plot.cx, box.bottom - 9, left, 13, c.theme.muted, room=box.w - 8)


def explain(facts: Facts) -> list[Page]:
    p, a = facts.p, facts.p.blocks_west
    n, chance, reds = a + p.blocks_south, float(p.p_west), facts.exact["red_lights"]

    def binomial(c: Canvas) -> None:
        reach = max(likely_waits(p)[1], 1)
        greens = range(max(0, a - reach), min(n, a + reach) + 1)
        ways = [math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1) for k in greens]
        logs = [k * math.log(chance) + (n - k) * math.log(1 - chance) for k in greens]
        chances = {k: math.exp(count + log) for k, count, log in zip(greens, ways, logs, strict=True)}
        box, labels = c.area.inset(0, 26, 0, 0), ("W, the lights that are green for west", "chance")
        graph = chance_bars(c, box, chances, labels, lambda k: c.theme.good if k == a else c.theme.warm)
        flag_value(c, graph, a, f"W = {a:,}: no wait", c.theme.good)

    def growth(c: Canvas) -> None:
        most = max(n // 2, 10)
        graph = Graph(
            c.area, (0, most), (0, 1.15 * math.sqrt(most / math.pi)), "m, the blocks each way", "mean waits"
        )
        graph.frame(c, whole_x=True)
        points, level = [(0.0, 0.0)], 1.0
        for m in range(1, most + 1):
            level *= 1 - 1 / (2 * m)
            points.append((m, m * level))
        graph.curve(c, points, c.theme.cool, 2.5)
        for m in (most // 4, most // 4 * 4):
            x, y = graph(*points[m])
            token(c, x, y, 6, c.theme.cool)
            words = f"{number(points[m][1], 3)} at m = {m:,}"
            c.text(
                min(x + 50, graph.plot.right) if m > most / 2 else x + 10,
                y + (-18 if m > most / 2 else 14),
                words,
                13,
                bold=True,
                align="right" if m > most / 2 else "left",
            )

    return [
        Page(
            "Count the greens for west",
            f"She meets {plural(n, 'light')} in all. Say that W of them are green for west, where she needs "
            f"exactly {a:,}.\n\nIf W is larger, each spare one comes after she has gone far enough west, and "
            "makes her wait. If it is smaller, the spare greens for south do the same. So her waits are "
            f"simply the distance of W from {a:,}, and W is binomial.",
            [
                rf"W \sim \text{{Binomial}}({n},\ {tex_decimal(p.p_west)})",
                rf"E(\text{{waits}}) = E\,|W - {a}| {tex_result(reds.fraction or reds.mean)}",
            ],
            binomial,
        ),
        Page(
            "Four times as far, twice the waits",
            "While she needs both directions, either green will do. She can be held up only along the "
            "last street.\n\nWith fair lights and m blocks each way, she reaches that street close to "
            "home. So the waits grow only like the square root of m: a walk of 2,000 crossings has fewer "
            "than 18 on average.",
            [r"E(\text{waits}) = \frac{m}{4^m} \binom{2m}{m} \approx \sqrt{\frac{m}{\pi}}"],
            growth,
        ),
    ]


EXHIBIT = Exhibit(StoplightStage, explain)
