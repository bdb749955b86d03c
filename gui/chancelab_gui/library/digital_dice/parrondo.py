"""Three gamblers, the coins that they flip, and their fortunes."""

from PySide6.QtGui import QColor

from chancelab.library.digital_dice.parrondo import capital_text
from chancelab.solvers.parrondo import gamblers, mean_paths
from chancelab.wording import percent, plural, short_percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_factor, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    badge,
    coin,
    ease,
    flipping_coin,
    legend,
    lerp,
    meter,
    person,
    phase,
    token,
)
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.state.exhibit import Exhibit

_NAMES = ("Always A", "Always B", "Switcher")
_MEASURES = ("capital_a", "capital_b", "capital_mixed")
_LETTERS = "ABS"
_LANDED = 0.6
_MOST_POINTS = 120


def _colours(c: Canvas) -> tuple[QColor, QColor, QColor]:
    return c.theme.cool, c.theme.purple, c.theme.warm


class ParrondoStage(Stage):
    def prepare(self) -> None:
        self.paths = [[0, *(step[gambler] for step in self.steps)] for gambler in range(3)]
        low, high = min(map(min, self.paths)), max(map(max, self.paths))
        margin = 0.08 * (high - low) + 1
        self.range = low - margin, high + margin
        # An odd stride keeps the zigzag of a capital that goes up and down by turns.
        self.stride = self.p.flips // _MOST_POINTS | 1

    def seconds(self, index: int) -> float:
        return 1.3

    def place(self, m: Moment) -> str:
        return f"flip {m.at + 1:,} of {self.p.flips:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        table, chart = c.area.columns(1, 1.5, gap=14)
        move = m.t if m.hurried else ease(phase(m.t, _LANDED - 0.1, 1))
        before, after = max(m.at, 0), m.at + 1
        graph = Graph(chart, (-0.03 * self.p.flips, self.p.flips), self.range, "flips", "capital", 40)
        graph.frame(c, whole_x=True, whole_y=True)
        c.line(graph(0, 0), graph(self.p.flips, 0), c.theme.muted, 1)
        heads = []
        for gambler, (path, colour, row) in enumerate(
            zip(self.paths, _colours(c), table.rows(1, 1, 1, gap=8), strict=True)
        ):
            heads.append(graph(lerp(before, after, move), lerp(path[before], path[after], move)))
            flips = [*range(0, before, self.stride), before]
            c.polyline([*(graph(flip, path[flip]) for flip in flips), heads[-1]], colour, 2)
            self._gambler(c, m, gambler, row, path[after if move > 0.3 else before])
        for gambler, head in enumerate(heads):
            hidden = any(abs(head[1] - other[1]) < 11 for other in heads[gambler + 1 :])
            token(c, *head, 10, _colours(c)[gambler], "" if hidden else _LETTERS[gambler])

    def _gambler(self, c: Canvas, m: Moment, gambler: int, row: Box, capital: int) -> None:
        theme, p, path, colour = c.theme, self.p, self.paths[gambler], _colours(c)[gambler]
        c.rect(row, theme.field, radius=10)
        person(c, row.x + 24, row.cy, 46, colour, _LETTERS[gambler])
        c.text(row.x + 48, row.cy - 11, _NAMES[gambler], 15, colour, bold=True, align="left")
        x = row.right - 0.36 * row.w - 1
        if m.step is None or m.hurried:
            coin(c, x, row.cy, 19, True, "??")
            words = ("one coin", "two coins", "three coins")[gambler]
        else:
            flipping_coin(c, x, row.cy, 19, path[m.at + 1] > path[m.at], phase(m.t, 0, _LANDED), ("+1", "−1"))
            name, chance = ("bad B", p.p_bad) if path[m.at] % p.modulus == 0 else ("good B", p.p_good)
            if (True, False, m.step.picks_a)[gambler]:
                name, chance = "coin A", p.p_a
            words = f"{name}: {short_percent(chance - p.epsilon)}"
        c.text(row.x + 48, row.cy + 12, words, 13, theme.muted, align="left", room=x - row.x - 70)
        ended = ease(m.ending) if self.measures else 0
        c.text(row.right - 38, row.cy - 12 * ended, capital_text(capital), 26, bold=True, room=60)
        result, tone = ("up", theme.good) if capital > 0 else ("down" if capital else "level", theme.muted)
        badge(c, row.right - 38, row.cy + 17, result, tone, ended, 12)


def explain(facts: Facts) -> list[Page]:
    p, means = facts.p, [facts.exact[name].mean for name in _MEASURES]
    players = gamblers(p)
    b, mixed = players["capital_b"], players["capital_mixed"]
    shares = [float(player.share_on_multiples(p.flips)) for player in (b, mixed)]

    def curves(c: Canvas) -> None:
        values = [mean for path in facts.data.values() for _, mean in path]
        margin = 0.08 * (max(values) - min(values)) or 1
        y = min(values) - margin, max(values) + margin
        graph = Graph(c.area.inset(0, 24, 0, 0), (0, p.flips), y, "flips", "average capital", 46)
        graph.frame(c, whole_x=True)
        for name, colour in zip(_MEASURES, _colours(c), strict=True):
            graph.curve(c, facts.data[name], colour, 2.5)
        taken: list[float] = []
        for mean, colour, letter in zip(means, _colours(c), _LETTERS, strict=True):
            x, up = graph(p.flips, mean)
            token(c, x - 22 * sum(abs(up - other) < 14 for other in taken), up, 10, colour, letter)
            taken.append(up)
        legend(c, c.area.cx, c.area.y + 10, list(zip(_NAMES, _colours(c), strict=True)))

    def meters(c: Canvas) -> None:
        heading, *rows = c.area.inset(10, 10).rows(0.5, 1, 1, 1)
        c.text(
            heading.x, heading.cy, f"Flips made from a multiple of {p.modulus}", 17, bold=True, align="left"
        )
        names, colours = (
            ("If all remainders were equally common", *_NAMES[1:]),
            (c.theme.muted, *_colours(c)[1:]),
        )
        for row, name, share, colour in zip(rows, names, (1 / p.modulus, *shares), colours, strict=True):
            c.text(row.x, row.cy - 18, name, 14, align="left")
            c.text(row.right, row.cy - 18, percent(share, decimals=1), 16, colour, bold=True, align="right")
            meter(c, Box(row.x, row.cy, row.w, 18), share, colour)

    paradox = max(means[:2]) < 0 < means[2]
    result = (
        "Each game loses on its own, yet switching between them at random wins."
        if paradox
        else "There is no paradox with these settings: it takes two losing games whose mixture wins."
    )
    overview = (
        f"{result}\n\nGame A is one coin, so its average is easy. Game B depends on the remainder of the "
        f"capital on dividing by {p.modulus}, which is a Markov chain with {p.modulus} states. Following "
        f"that chain for {plural(p.flips, 'flip')} gives the other two averages."
    )
    reason = (
        f"It is tempting to think that game B uses its bad coin for one flip in {p.modulus}. But the coins "
        f"steer the capital: a loss from a multiple of {p.modulus} is often won straight back, which lands "
        "on the bad coin again. Flips of game A pay no heed to the capital, and so can shake it out of that "
        "trap.\n\nFor game B alone, and then for the switcher, weigh the chance of winning from a multiple, "
        "and from elsewhere, by how often each is met."
    )
    totals = [
        rf"E_A = {p.flips}\,(2 \times {tex_factor(p.p_a - p.epsilon)} - 1) "
        + tex_result(players["capital_a"].mean(p.flips)),
        rf"E_B {tex_result(means[1])} \qquad E_S {tex_result(means[2])}",
    ]
    weighed = [
        rf"w_{letter} = {tex_factor(share)} \times {tex_factor(player.on_multiple)} "
        rf"+ {tex_factor(1 - share)} \times {tex_factor(player.otherwise)} "
        + tex_result((1 + mean / p.flips) / 2)
        for letter, player, share, mean in zip("BS", (b, mixed), shares, means[1:], strict=True)
    ]
    return [
        Page("Can two losing games win?", overview, totals, curves),
        Page("The trap in game B", reason, weighed, meters),
    ]


EXHIBIT = Exhibit(ParrondoStage, explain, mean_paths)
