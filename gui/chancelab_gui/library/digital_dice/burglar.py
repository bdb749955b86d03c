"""A burglar who leaps from roof to roof."""

from fractions import Fraction

from chancelab.wording import number, percent, plural, signed
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex, tex_result
from chancelab_gui.drawing.kit import (
    HOUSE_HEIGHT,
    Box,
    Canvas,
    badge,
    blend,
    clamp,
    ease,
    house,
    lerp,
    noise,
    phase,
    pop,
    pulse,
    readout,
    translucent,
    walker,
)
from chancelab_gui.drawing.kit.charts import chance_bars
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_LANDED = 0.7
_FEWEST, _MOST = 9, 21
"""How many houses are in view."""

_ARCS = 8


def burglar(c: Canvas, x: float, feet: float, height: float, loot: int, facing: int, stride: float) -> None:
    """A masked figure whose sack grows with the `loot`."""
    with c.moved(x, feet - height / 2, scale=height / 40):
        sack = min(6 + 0.5 * loot, 11)
        c.circle(-facing * (4 + sack), -4, sack, c.theme.gold)
        c.line((-facing * (3 + sack / 2), -2 - sack / 1.5), (-facing * 3, -8), c.theme.gold, 3)
        walker(c, 0, 0, 40, c.theme.ink, stride)
        for y in (-5, -1.5, 2):
            c.line((-3.4, y), (3.4, y), c.theme.card, 1.2)
        c.dots([(facing - 1.8, -15.5), (facing + 1.8, -15.5)], 1.1, c.theme.card)


def night(c: Canvas, sky: Box) -> None:
    dusk = c.theme.tint(c.theme.cool, 0.1)
    c.rect(sky, dusk, radius=10)
    stars = (
        (
            sky.x + sky.w * (0.16 + 0.58 * (star + noise(star, 1)) / 14),
            sky.y + 12 + 0.4 * sky.h * noise(star, 2),
        )
        for star in range(14)
    )
    c.dots(stars, 1.6, blend(dusk, c.theme.gold, 0.7))
    x, y = sky.x + 0.21 * sky.w, sky.y + 36
    c.circle(x, y, 18, c.theme.gold)
    c.circle(x + 9, y - 5, 16, dusk)


class BurglarStage(Stage):
    poster = Poster(crop=(0.14, 0.04, 0.86, 0.93))

    def prepare(self) -> None:
        self.route = [0, *(step.house for step in self.steps)]
        self.first_call = {place: call for call, place in reversed(list(enumerate(self.route)))}
        low, high = min(self.route) - 1, max(self.route) + 1
        self.count = int(clamp(high - low + 1, _FEWEST, _MOST))
        # The view stands still if the whole route fits, and otherwise follows him.
        slack = max(0, high - low + 1 - self.count) / 2
        middle = (low + high) / 2 if slack or (high - low + self.count) % 2 else (low + high + 1) / 2
        self.views = [clamp(place, middle - slack, middle + slack) for place in self.route]

    def seconds(self, index: int) -> float:
        return 1.6

    def place(self, m: Moment) -> str:
        return f"move {m.at + 1:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        area, theme = c.area, c.theme
        leap, landed = ease(phase(m.t, 0, _LANDED)), phase(m.t, _LANDED - 0.1, 0.95)
        before, after = max(m.at, 0), m.at + 1
        done = after if landed > 0 else before
        pitch, view = area.w / self.count, lerp(self.views[before], self.views[after], leap)
        ground = area.bottom - 26
        roof = ground - HOUSE_HEIGHT * 0.86 * pitch
        size = clamp(pitch * 0.75, 42, 56)

        def x(place: float) -> float:
            return area.cx + (place - view) * pitch

        def lift(hop: int) -> float:
            return (roof - area.y - 60 - size / 2) * (0.3 + 0.55 * abs(hop) / int(self.p.max_step))

        caught = bool(m.step and m.step.caught)
        night(c, Box(area.x, area.y, area.w, ground - area.y + 2))
        c.rect(Box(area.x, ground, area.w, 4), theme.ghost, radius=2)
        with c.clipped(area):
            for place in range(round(view - self.count / 2), round(view + self.count / 2) + 1):
                call, inside = self.first_call.get(place, after + 1), abs(place - view) < self.count / 2 - 0.4
                colour = theme.cool if call <= done else theme.ghost
                if m.step and place == m.step.house:
                    colour = (
                        blend(theme.cool, theme.warm, landed)
                        if caught
                        else blend(theme.ghost, colour, landed)
                    )
                label = str(call or "★") if call <= done and inside else ""
                house(c, x(place), ground, 0.86 * pitch, colour, label)
                if inside:
                    c.text(x(place), ground + 17, signed(str(place)), 12, theme.muted)
            for index in range(max(0, m.at - _ARCS), after):
                step, last = self.steps[index], index == m.at
                ends = (x(self.route[index]), roof - 3), (x(step.house), roof - 3)
                colour = blend(theme.cool, theme.warm, landed * (caught and last))
                with c.faded(1 - (m.at + m.t - index - 1) / _ARCS):
                    c.arrow(
                        *ends, colour, 2, lift(step.hop) * (1 if step.hop > 0 else -1), leap if last else 1
                    )
        hop = m.step.hop if m.step else 1
        here, feet = x(lerp(self.route[before], self.route[after], leap)), roof - lift(hop) * pulse(leap)
        if caught:
            c.circle(here, feet - size / 2, 0.75 * size * pop(landed), translucent(theme.warm, 0.2))
        burglar(c, here, feet, size, done, 1 if hop > 0 else -1, 0.5 * pulse(leap))
        if self.measures:
            self._bars(c, Box.around(here, roof - size / 2 - 2, 1.3 * size, size + 6), m.ending)
        self._numbers(c, m, done, caught and done == after)

    def _bars(self, c: Canvas, cage: Box, t: float) -> None:
        with c.faded(phase(t, 0, 0.3)), c.moved(0, -30 * (1 - ease(t))):
            c.rect(cage, None, c.theme.warm, 2.5, radius=5)
            for bar in cage.columns(1, 1, 1, 1, 1)[1:]:
                c.line((bar.x, cage.y), (bar.x, cage.bottom), c.theme.warm, 2)

    def _numbers(self, c: Canvas, m: Moment, done: int, caught: bool) -> None:
        area, reach, here = c.area, self.p.max_step, self.route[done]
        readout(c, area.x + 50, area.y + 36, "Moves", f"{done:,}", size=30)
        if not caught:
            near = (here + hop for hop in range(-reach, reach + 1))
            robbed = sum(self.first_call.get(place, done) < done for place in near)
            readout(
                c, area.right - 84, area.y + 36, "Risk on the next move", f"{robbed} in {2 * reach}", size=30
            )
        if self.measures:
            badge(
                c,
                area.cx,
                area.y + 24,
                f"Caught on move {self.measures['steps']}",
                c.theme.warm,
                m.ending,
                16,
            )


def explain(facts: Facts) -> list[Page]:
    p, steps = facts.p, facts.exact["steps"]
    chances = steps.distribution or {}
    k, moves = p.target_step, 2 * p.max_step
    last, chance = max(k, 6 + 2 * p.max_step), chances[k]
    peak = max(chances, key=lambda move: chances[move])

    def picture(c: Canvas) -> None:
        shown = {move: chances[move] for move in range(1, last + 1)}
        labels = "move", "caught on that move"
        graph = chance_bars(
            c,
            c.area.inset(0, 10, 0, 0),
            shown,
            labels,
            lambda move: c.theme.warm if move == k else c.theme.cool,
        )
        x, y = graph(k, float(chance))
        badge(c, x, y - 16, percent(chance), c.theme.warm, size=12)

    counted = ""
    if isinstance(chance, Fraction) and moves**k < 10**9:
        after = (1 - sum(chances[move] for move in range(1, k + 1))) * moves**k
        before = (after + chance * moves**k) / moves
        counted = rf"= \frac{{{moves} \times {tex(before)} - {tex(after)}}}{{{moves}^{{{k}}}}}"
    text = (
        f"He has {moves} equally likely moves each time. Write c(k) for the number of routes of k moves that "
        "never call at a house twice. To be caught on move k, he must extend a safe route of k − 1 moves, "
        "but not into a safe one.\n\n"
        "The street is endless, yet he soon runs out of luck, because the houses he has robbed are the ones "
        f"close by. He lasts {number(steps.mean, 4)} moves on average, and is likeliest to be caught after "
        f"just {plural(peak, 'move')}."
    )
    formulas = [
        rf"P(k) = \frac{{{moves}\,c(k-1) - c(k)}}{{{moves}^k}}",
        rf"P({k}) {counted} {tex_result(chance)}",
    ]
    return [Page("Count the safe routes", text, formulas, picture)]


EXHIBIT = Exhibit(BurglarStage, explain)
