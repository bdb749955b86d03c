"""A commuter between two umbrella stands, in sun and rain."""

from fractions import Fraction

from PySide6.QtGui import QColor

from chancelab.library.digital_dice.umbrella import mean_dry_walks
from chancelab.wording import number, plural, short_percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_decimal, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    badge,
    blend,
    ease,
    house,
    lerp,
    noise,
    on_circle,
    pack,
    percent_tick,
    phase,
    token,
    tree,
    walker,
)
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_DROPS = [(noise(drop, 1), noise(drop, 2)) for drop in range(46)]
_SOAKED_AT = 0.4
"""How far along the path he stops when he is soaked."""


def umbrella(c: Canvas, x: float, y: float, size: float, colour: QColor) -> None:
    """An open umbrella, `size` high and wide."""
    with c.moved(x, y, scale=size / 40):
        c.polyline([(0, -20), (0, 16), (-1.5, 19), (-4.5, 19), (-6, 16)], c.theme.muted, 2.2)
        with c.moved(0, -3, squash=0.8):
            c.sector(0, 0, 19, -0.25, 0.5, colour)
        with c.moved(0, -3, scale=0.4, squash=2):
            c.sector(0, 0, 19, -0.25, 0.5, c.theme.tint(colour, 0.6))


def office(c: Canvas, x: float, ground: float, width: float) -> None:
    with c.moved(x, ground, scale=width / 40):
        c.rect(Box(-17, -50, 34, 50), c.theme.tint(c.theme.cool, 0.3))
        c.rect(Box(-19, -52, 38, 4), c.theme.cool, radius=1)
        c.rect(Box(-5, -13, 10, 13), c.theme.cool, radius=1)
        for window in range(9):
            c.rect(Box(-13 + window % 3 * 10, -44 + window // 3 * 10, 6, 6), c.theme.card, radius=1)


def weather(c: Canvas, sky: Box, wet: float, time: float) -> None:
    """Sun that gives way to cloud and rain as `wet` goes to 1."""
    with c.faded(1 - wet):
        c.circle(sky.cx, sky.y + 36, 19, c.theme.gold)
        for ray in range(12):
            inner, outer = (on_circle(sky.cx, sky.y + 36, reach, ray / 12 + time / 40) for reach in (25, 32))
            c.line(inner, outer, c.theme.gold, 2.5)
    if wet <= 0:
        return
    with c.faded(wet):
        for across, down in _DROPS:
            x, y = sky.x + sky.w * across, sky.y + 56 + (sky.h - 68) * ((down + 2 * time) % 1)
            c.line((x, y), (x - 2, y + 10), c.theme.sky, 1.6)
    grey = blend(c.theme.ghost, c.theme.muted, 0.3)
    for part in (-1, 0, 1):
        with c.moved(sky.cx + part * 0.33 * sky.w, sky.y + 40, scale=wet * (1 - 0.15 * abs(part))):
            c.rect(Box(-52, -6, 104, 24), grey, radius=12)
            c.circle(-18, -6, 17, grey)
            c.circle(12, -10, 22, grey)


class UmbrellaStage(Stage):
    poster = Poster(0.5, params={"rain_prob": 0.9, "home_umbrellas": 2})

    def seconds(self, index: int) -> float:
        return 1.7 if self.steps[index].rain else 1.1

    def place(self, m: Moment) -> str:
        return f"walk {m.step.number:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        theme, step = c.theme, m.step
        home, sky, work = c.area.inset(0, 0, 0, 26).columns(1, 2.7, 1, gap=14)
        ground, width = sky.bottom, min(0.42 * sky.h, 0.85 * home.w)
        c.rect(Box(c.area.x, ground, c.area.w, 4), theme.ghost, radius=2)
        for across, tall in ((0.1, 0.36), (0.28, 0.28), (0.72, 0.4), (0.9, 0.3)):
            tree(c, sky.x + across * sky.w, ground, tall * sky.h)
        house(c, home.cx, ground, width, theme.cool)
        office(c, work.cx, ground, 0.9 * width)

        along = ease(phase(m.t, 0.15, 0.9))
        stocks = [self.p.home_umbrellas, self.p.office_umbrellas]
        outward = not step or step.number % 2 == 1
        carrying = bool(step and step.rain and not step.soaked and not m.hurried)
        if step:
            stocks = [step.behind, step.ahead - (carrying and m.t < 0.95)][:: 1 if outward else -1]
        for name, box, stock in zip(("Home", "Office"), (home, work), stocks, strict=True):
            self._stand(c, Box(box.x, box.y + 2, box.w, box.h - 1.17 * width - 10), stock)
            c.text(box.cx, ground + 18, f"{name}: {plural(stock, 'umbrella')}", 13, room=box.w)

        # At speed the weather would strobe, so its average is shown.
        was_wet = m.at > 0 and self.steps[m.at - 1].rain
        wet = lerp(was_wet, bool(step and step.rain), ease(phase(m.t, 0, 0.2)))
        weather(
            c, sky, float(self.p.rain_prob >= 0.5) if m.hurried else wet, 0 if m.hurried else m.t + m.ending
        )
        start, goal = (home.cx + 0.175 * width, work.cx)[:: 1 if outward else -1]
        size = 0.3 * sky.h
        if m.hurried:
            for ghost in range(5):
                x = lerp(sky.x, sky.right, (ghost + 0.5) / 5)
                walker(c, x, ground - size / 2, size, theme.ink if ghost == 2 else theme.ghost, ghost + 0.5)
        else:
            soaked = bool(step and step.soaked)
            x = lerp(start, goal, along * (_SOAKED_AT if soaked else 1)) if step else start
            if soaked:
                with c.moved(x, ground + 1, scale=along, squash=0.14):
                    c.circle(0, 0, 0.6 * size, theme.sky)
            if carrying:
                opened = phase(m.t, 0, 0.15) * (1 - phase(m.t, 0.9, 1))
                umbrella(c, x + 0.13 * size, ground - 0.98 * size, 1.05 * size * opened, theme.purple)
            colour = blend(theme.ink, theme.cool, along * soaked)
            walker(c, x, ground - size / 2, size, colour, along * (3 if soaked else 7))
        dry = step.number - (step.soaked or m.t < 0.9) if step else 0
        c.text(sky.cx, ground + 18, f"Dry walks: {dry:,}", 16, bold=True)
        if self.measures:
            badge(c, lerp(start, goal, _SOAKED_AT), ground - size - 24, "Soaked!", theme.warm, m.ending, 16)

    def _stand(self, c: Canvas, box: Box, stock: int) -> None:
        """Every umbrella has a place at each end, so the empty places show what is elsewhere."""
        c.rect(box, c.theme.field, radius=10)
        places, size = pack(self.p.home_umbrellas + self.p.office_umbrellas, box.inset(6, 6), 1, 54)
        for index, (x, y) in enumerate(places):
            if index < stock:
                umbrella(c, x, y, 0.92 * size, c.theme.purple)
            else:
                c.circle(x, y, 0.1 * size, c.theme.ghost)
        if not places:
            c.text(box.cx, box.cy, "no umbrellas", 13, c.theme.muted)


def explain(facts: Facts) -> list[Page]:
    x, y, rain = facts.p.home_umbrellas, facts.p.office_umbrellas, facts.p.rain_prob
    curve = [(k / 100, float(mean_dry_walks(x, y, Fraction(k, 100)))) for k in range(1, 100)]
    worst, fewest = min(curve, key=lambda point: point[1])
    mean = mean_dry_walks(x, y, rain)

    def picture(c: Canvas) -> None:
        top = max(5 * fewest, 1.2 * float(mean), 8)
        graph = Graph(c.area, (0, 1), (0, top), "chance of rain", "dry walks, on average", 48)
        graph.frame(c, x_text=percent_tick)
        with c.clipped(graph.plot):
            graph.curve(c, [(chance, min(walks, 2 * top)) for chance, walks in curve], c.theme.good, 2.5)
        across, up = graph(float(rain), float(mean))
        token(c, across, up, 7, c.theme.warm)
        badge(c, max(across, graph.plot.x + 36), up - 24, number(mean, 4), c.theme.warm, size=13)

    surprise = (
        "A very wet climate is almost as safe as a very dry one: when it nearly always rains, he nearly "
        f"always has an umbrella with him. The worst chance of rain is about {short_percent(worst)}."
        if x
        else "With none at home, more rain is always worse. Give him just one there, and a very wet climate "
        "becomes almost as safe as a very dry one."
    )
    text = (
        "All that matters is how many umbrellas are where he is. Umbrellas drift to one end only when it "
        "rains one way and not the other, so the stock at home takes a random walk. Solving it, for x "
        f"umbrellas at home, y at the office and a chance p of rain, gives the mean below.\n\n{surprise}"
    )
    formulas = [
        r"E = (y+1)\left(\frac{x+1}{p} + \frac{x}{1-p}\right) - 1",
        rf"E = {y + 1}\left(\frac{{{x + 1}}}{{{tex_decimal(rain)}}} + \frac{{{x}}}{{{tex_decimal(1 - rain)}}}"
        rf"\right) - 1 {tex_result(mean)}",
    ]
    return [Page("Changeable weather is the danger", text, formulas, picture)]


EXHIBIT = Exhibit(UmbrellaStage, explain)
