"""A family tree that grows one row at a time, beside the chances of each number of sons."""

from collections import defaultdict

from chancelab.library.digital_dice.branching import (
    FOLLOWED,
    Fathered,
    Grown,
    chances_of_sons,
    eventual_extinction,
)
from chancelab.solvers.branching import mean_sons
from chancelab.wording import number, percent, plural
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_factor, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Scale,
    badge,
    between,
    blend,
    clamp,
    ease,
    ease_out,
    person,
    phase,
    pop,
    readout,
    token,
    translucent,
)
from chancelab_gui.drawing.kit.charts import chance_bars, flag_value
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_ROWS = 4


def _spread(wanted: list[float]) -> list[float]:
    """Places from 0 to 1 in the same order, as near to `wanted` as leaves room between them."""
    gap = min(0.2, 1 / max(len(wanted), 1))
    runs: list[list[float]] = []
    for index, place in enumerate(wanted):  # Neighbours that would collide move as one.
        runs.append([place - index * gap])
        while len(runs) > 1 and sum(runs[-2]) / len(runs[-2]) > sum(runs[-1]) / len(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    starts = [clamp(sum(run) / len(run), gap / 2, 1 - (len(wanted) - 0.5) * gap) for run in runs for _ in run]
    return [start + index * gap for index, start in enumerate(starts)]


class BranchingStage(Stage):
    poster = Poster(
        params={"generations": 3, "target": 8, "p_none": 0.1, "p_one": 0.45, "ratio": 0.5, "max_sons": 3}
    )

    def prepare(self) -> None:
        self.chances = [float(chance) for chance in chances_of_sons(self.p)]
        self.grown = {step.generation: i for i, step in enumerate(self.steps) if isinstance(step, Grown)}
        self.broods: dict[int, list[int]] = defaultdict(list)
        for index, step in enumerate(self.steps):
            if isinstance(step, Fathered):
                self.broods[step.generation].append(index)
        # For each row: its size, each figure's place, and the step at which each is born.
        self.sizes, self.places, self.births = [1], [[0.5]], [[-2]]
        self.opened = [-2]
        for row in range(1, self.steps[-1].generation + 1):
            broods = self.broods[row]
            births = [index for index in broods for _ in range(self.steps[index].sons)]
            size = len(births) if broods else self.steps[self.grown[row]].males
            if not broods:
                births = [self.grown[row]] * size
            wanted = [
                self.places[-1][self.steps[index].father] if broods else 0.5 for index in births[:FOLLOWED]
            ]
            if size > FOLLOWED:
                births = [births[figure * size // FOLLOWED] for figure in range(FOLLOWED)]
            self.sizes.append(size)
            self.places.append(_spread(wanted))
            self.births.append(births)
            self.opened.append(broods[0] if broods else self.grown[row])

    def seconds(self, index: int) -> float:
        step = self.steps[index]
        return min(1.5, 5 / step.men) if isinstance(step, Fathered) else 1.1

    def place(self, m: Moment) -> str:
        return f"generation {m.step.generation} of {self.p.generations}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        tree, side = c.area.columns(50, 15, gap=16)
        shown = min(self.p.generations + 1, _ROWS)
        latest = m.step.generation if m.step else 0
        first = max(0.0, latest - shown + ease(phase(m.progress(self.opened[latest]), 0, 0.5)))
        pitch = tree.h / shown
        y = Scale(first, first + 1, tree.y + pitch / 2, tree.y + 1.5 * pitch)
        x = Scale(0, 1, tree.x + 104, tree.right - 4)
        rows = range(int(first), min(int(first + shown - 1e-9), self.p.generations) + 1)
        with c.clipped(tree):
            for row in rows:
                self._label(c, m, Box(tree.x, y(row) - pitch / 2, tree.w, pitch).inset(0, 3), row)
            for row in rows:
                if row <= latest:
                    self._links(c, m, row, x, y)
            for row in rows:
                if row <= latest:
                    self._men(c, m, row, x, y)
        self._side(c, m, side)

    def _label(self, c: Canvas, m: Moment, box: Box, row: int) -> None:
        asked = row == self.p.generations
        c.rect(box, c.theme.tint(c.theme.gold, 0.13) if asked else c.theme.field, radius=8)
        c.text(box.x + 8, box.cy - 9, f"Generation {row}", 12, c.theme.muted, align="left")
        if not row or (row in self.grown and m.progress(self.grown[row])):
            with c.faded(ease_out(m.progress(self.grown.get(row, -2)))):
                c.text(
                    box.x + 8,
                    box.cy + 10,
                    plural(self.sizes[row], "male"),
                    14,
                    bold=True,
                    align="left",
                    room=94,
                )
                if not self.sizes[row]:
                    c.text(box.cx + 50, box.cy, "Nobody carries the name on", 14, c.theme.muted)

    def _height(self, row: int, x: Scale, y: Scale) -> float:
        return min(0.58 * y.unit, 1.6 * x.unit / clamp(self.sizes[row], 1, FOLLOWED))

    def _links(self, c: Canvas, m: Moment, row: int, x: Scale, y: Scale) -> None:
        if not row or not self.sizes[row]:
            return
        top = y(row - 1) + self._height(row - 1, x, y) / 2
        bottom = y(row) - self._height(row, x, y) / 2 - 1
        above, places = self.places[row - 1], self.places[row]
        if not self.broods[row]:
            corners = [
                (x(above[0]), top),
                (x(above[-1]), top),
                (x(places[-1]), bottom),
                (x(places[0]), bottom),
            ]
            c.polygon(corners, translucent(c.theme.cool, 0.15 * m.progress(self.grown[row])))
            return
        for place, birth in zip(places, self.births[row], strict=True):
            if t := ease(phase(m.progress(birth), 0, 0.6)):
                start = x(above[self.steps[birth].father]), top
                c.line(start, between(start, (x(place), bottom), t), c.theme.muted, 1)

    def _men(self, c: Canvas, m: Moment, row: int, x: Scale, y: Scale) -> None:
        height, broods = self._height(row, x, y), self.broods.get(row + 1, [])
        for man, (place, birth) in enumerate(zip(self.places[row], self.births[row], strict=True)):
            if not (grown := pop(phase(m.progress(birth), 0.4, 1))):
                continue
            childless = man < len(broods) and not self.steps[broods[man]].sons
            ended = ease(m.progress(broods[man])) if childless else 0
            if self.sizes[row] > FOLLOWED:  # A crowd stands several deep.
                person(
                    c,
                    x(place) + 0.2 * height,
                    y(row) - 0.25 * height,
                    height * grown,
                    c.theme.tint(c.theme.cool, 0.4),
                )
            person(c, x(place), y(row), height * grown, blend(c.theme.cool, c.theme.ghost, ended))
            if ended:
                foot, reach = y(row) + height / 2 + 4, 0.3 * height * ended
                c.line((x(place) - reach, foot), (x(place) + reach, foot), c.theme.warm, 2.5)

    def _side(self, c: Canvas, m: Moment, box: Box) -> None:
        chart, result = box.rows(1, 1)
        c.text(chart.cx, chart.y + 12, "Chances of a man's sons", 12, c.theme.muted, room=chart.w)
        x = Scale(0, len(self.chances), chart.x, chart.right - 4)
        y = Scale(0, max(self.chances), chart.bottom - 22, chart.y + 28)
        drawn = m.step.sons if isinstance(m.step, Fathered) and not m.hurried else -1
        for sons, chance in enumerate(self.chances):
            colour = c.theme.cool if sons else c.theme.warm
            colour = c.theme.tint(colour, 0.35 + 0.65 * ease_out(m.t) * (sons == drawn))
            c.rect(Box(x(sons + 0.1), y(chance), 0.8 * x.unit, y(0) - y(chance) + 1), colour, radius=2)
            if x.unit > 15 or sons % 3 == 0:
                c.text(x(sons + 0.5), y(0) + 12, str(sons), 12, c.theme.muted)
        label = f"Target, generation {self.p.generations}"
        readout(c, result.cx, result.cy - 16, label, plural(self.p.target, "male"), None, result.w, 26)
        if self.measures:
            hit = self.measures["hit_target"]
            words = "On target" if hit else "Died out" if self.measures["extinct"] else "Off target"
            badge(c, result.cx, result.cy + 32, words, c.theme.good if hit else c.theme.warm, m.ending)


def explain(facts: Facts) -> list[Page]:
    p, chances, doom = facts.p, chances_of_sons(facts.p), facts.data
    mean, weights = mean_sons(chances), [float(chance) for chance in chances]
    hit, extinct, males = (facts.exact[name] for name in ("hit_target", "extinct", "males"))

    def f(x: float) -> float:
        return sum(weight * x**sons for sons, weight in enumerate(weights))

    def sizes(c: Canvas) -> None:
        known = {**(males.distribution or {}), 0: extinct.mean, p.target: hit.mean}
        last = max(p.target + 2, 12)
        shown = {size: float(known.get(size, 0)) for size in range(last + 1)}
        labels = f"males in generation {p.generations}", "chance"
        box = c.area.inset(0, 26, 0, 0)
        graph = chance_bars(
            c, box, shown, labels, lambda size: c.theme.warm if size == p.target else c.theme.cool
        )
        flag_value(
            c, graph, p.target, f"exactly {p.target}: {percent(hit.mean, hit.complement)}", c.theme.warm
        )

    def staircase(c: Canvas) -> None:
        graph = Graph(c.area, (0, 1), (0, 1), "x: died out by one generation", "f(x): died out by the next")
        graph.frame(c, grid=True)
        graph.curve(c, [(0, 0), (1, 1)], c.theme.muted, 1.5, dashed=True)
        graph.curve(c, [(part / 80, f(part / 80)) for part in range(81)], c.theme.cool, 2.5)
        stairs, x = [(0.0, 0.0)], 0.0
        for _ in range(30):
            stairs += [(x, f(x)), (f(x), f(x))]
            x = f(x)
        graph.curve(c, stairs, c.theme.warm, 1.5)
        token(c, *graph(doom, doom), 6, c.theme.warm)
        words = f"dies out in the end: {percent(doom)}"
        c.text(graph.plot.x + 12, graph.plot.y + 14, words, 14, c.theme.warm, bold=True, align="left")

    terms = [
        tex_factor(chance) + power for chance, power in zip(chances, ("", r"\,x", r"\,x^2"), strict=False)
    ]
    average, gone = (tex_result(exact.fraction or exact.mean) for exact in (males, extinct))
    if mean > 1:
        moral = (
            "so the average generation grows without limit. Even so, the name dies out with chance "
            f"{percent(doom)}."
        )
    else:
        moral = (
            "and so the name is sure to die out."
            if doom
            else "and never any other number, so the name lives on."
        )
    return [
        Page(
            "A function inside itself",
            "Write the chances of 0, 1, 2, … sons as the coefficients of a polynomial f. Every son "
            "starts a family just like his father's, so f(f(x)) holds the chances for generation 2, and "
            f"so on.\n\nFor generation {p.generations}, read off the coefficient of x to the power "
            f"{p.target}. The same sums describe neutrons in a chain reaction.",
            [
                "f(x) = " + " + ".join(terms) + (r" + \cdots" if p.max_sons > 2 else ""),
                rf"P(\text{{males}} = {p.target}) {tex_result(hit.fraction or hit.mean)}",
                rf"E(\text{{males}}) = {tex_factor(mean)}^{{{p.generations}}} {average}",
            ],
            sizes,
        ),
        Page(
            "Will the name die out?",
            "A man's line is gone by one generation if all his sons' lines are gone one sooner. So each step "
            "of the staircase applies f once more, and it climbs to the first point where f(x) = x.\n\n"
            f"The mean number of sons is {number(mean, 4)}, {moral}",
            [
                rf"P(\text{{gone by generation {p.generations}}}) {gone}",
                rf"f(q) = q \quad\Rightarrow\quad q {tex_result(doom)}",
            ],
            staircase,
        ),
    ]


EXHIBIT = Exhibit(BranchingStage, explain, eventual_extinction)
