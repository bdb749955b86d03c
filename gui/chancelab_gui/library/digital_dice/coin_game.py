"""Three players with their stacks and their coins, beside the history of their fortunes."""

import math

from chancelab.library.digital_dice.coin_game import decisive, mean_rounds, stakes
from chancelab.wording import number, short_percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex, tex_result
from chancelab_gui.drawing.kit import (
    Box,
    Canvas,
    Graph,
    Point,
    badge,
    between,
    blend,
    coin,
    ease,
    flipping_coin,
    hop,
    percent_tick,
    person,
    phase,
    pop,
    token,
)
from chancelab_gui.drawing.kit.charts import curve_chart
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.state.exhibit import Exhibit

_LANDED, _PAID = 0.45, 0.95
_COLOURS = (1, 0, 3)


def stack(c: Canvas, x: float, base: float, coins: int, thickness: float) -> None:
    """Coins seen edge on. Thin ones merge into a column."""
    edge = blend(c.theme.gold, c.theme.card, 0.45)
    if thickness < 3.5:
        c.rect(Box(x - 19, base - coins * thickness, 38, coins * thickness), c.theme.gold, radius=2)
        for level in range(5, coins, 5):
            c.line((x - 18, base - level * thickness), (x + 18, base - level * thickness), edge, 1)
        return
    for level in range(coins):
        disc = Box(x - 20 + level * 5 % 3, base - (level + 1) * thickness, 38, thickness - 1)
        c.rect(disc, c.theme.gold, radius=3)


class CoinGameStage(Stage):
    poster = Poster(0.5)

    def prepare(self) -> None:
        self.coins = [stakes(self.p), *(step.coins for step in self.steps)]
        self.rounds = [0, *(step.round for step in self.steps)]
        self.richest = max(map(max, self.coins))

    def seconds(self, index: int) -> float:
        return 0.8 if self.steps[index].winner is None else 1.4

    def place(self, m: Moment) -> str:
        return f"round {m.step.round:,}" if m.step else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        table, history = c.area.columns(3, 2, gap=14)
        theme, t = c.theme, 1 if m.hurried else m.t
        base = table.bottom - 32
        thickness = min(10, (base - 76) / self.richest)
        seats = table.columns(1, 1, 1)
        winner = m.step.winner if m.step and not m.hurried else None
        before, after = self.coins[max(m.at, 0)], self.coins[m.at + 1]
        paying = winner is not None and _LANDED < t < _PAID
        held = after if t >= _PAID else tuple(map(min, before, after)) if paying else before
        c.rect(Box(table.x, base, table.w, 6), theme.ghost, radius=3)
        for player, seat in enumerate(seats):
            colour = theme.series(_COLOURS[player])
            broke = not after[player] and m.ending > 0
            with c.faded(1 - 0.6 * m.ending * broke):
                person(c, seat.cx - 26, base - 38, 76, colour, "ABC"[player])
            stack(c, seat.cx + 24, base, held[player], thickness)
            c.text(seat.cx, base + 20, str(held[player]), 20, colour, bold=True)
            if broke:
                badge(c, seat.cx, base - 96, "Broke", colour, m.ending)
            if m.step is None or m.hurried:
                coin(c, seat.cx, 40, 23, True, "??")
            else:
                if player == winner and t > _LANDED:
                    c.circle(seat.cx, 40, 23 + 6 * pop(phase(t, _LANDED, 0.7)), None, colour, 3)
                flipping_coin(c, seat.cx, 40, 23, m.step.heads[player], phase(t, 0, _LANDED))
        if paying and winner is not None:
            for order, loser in enumerate(player for player in range(3) if player != winner):
                start = (seats[loser].cx + 24, base - after[loser] * thickness)
                end = (seats[winner].cx + 24, base - (before[winner] + order) * thickness)
                stack(c, *hop(start, end, phase(t, _LANDED, _PAID), 40), 1, max(thickness, 5))
        self._history(c, m, history, m.t if m.hurried else ease(phase(t, _LANDED, _PAID)))

    def _history(self, c: Canvas, m: Moment, box: Box, moved: float) -> None:
        done = max(m.at, 0)
        kept = [*range(0, done, 1 + len(self.steps) // 90), done]
        now = self.rounds[done] + moved * (self.rounds[m.at + 1] - self.rounds[done])
        last = max(10, 1.1 * now)
        graph = Graph(box, (-0.04 * last, last), (0, self.richest + 1), "round", "coins", 26)
        graph.frame(c, whole_x=True, whole_y=True)
        tips: list[Point] = []
        for player, hue in enumerate(_COLOURS):
            points = [graph(self.rounds[at], self.coins[at][player]) for at in kept]
            tips.append(
                between(points[-1], graph(self.rounds[m.at + 1], self.coins[m.at + 1][player]), moved)
            )
            c.polyline([*points, tips[-1]], c.theme.series(hue), 2 if len(self.steps) < 90 else 1)
        for player, (x, y) in enumerate(tips):
            covered = any(abs(y - other) < 12 for _, other in tips[player + 1 :])
            token(c, x, y, 9, c.theme.series(_COLOURS[player]), "" if covered else "ABC"[player])


def explain(facts: Facts) -> list[Page]:
    p = facts.p
    a, b, third = held = stakes(p)
    total, mean = sum(held), mean_rounds(p)
    moves = mean * decisive(p)

    def triangle(c: Canvas) -> None:
        side = min(c.area.w - 70, (c.area.h - 64) / 0.866)
        base = c.area.cy + 0.433 * side
        tips = [(c.area.cx, base - 0.866 * side), (c.area.cx - side / 2, base), (c.area.cx + side / 2, base)]

        def at(coins: tuple[float, ...]) -> Point:
            x, y = (sum(n * tip[axis] for n, tip in zip(coins, tips, strict=True)) / total for axis in (0, 1))
            return x, y

        c.polygon(tips, c.theme.field, c.theme.muted, 2)
        parts = min(total, 24)
        for i in range(1, parts):
            for j in range(1, parts - i):
                share = (i / parts, j / parts, 1 - (i + j) / parts)
                size = math.sqrt(27 * math.prod(share))
                spot = at(tuple(total * part for part in share))
                c.circle(
                    *spot, min(0.42 * side / parts, 12) * size, c.theme.tint(c.theme.good, 0.2 + 0.4 * size)
                )
        for player, hue in enumerate(_COLOURS):
            colour, (x, y) = c.theme.series(hue), tips[player]
            won = tuple(n + (2 if other == player else -1) for other, n in enumerate(held))
            c.arrow(at(held), at(won), colour, 2.5)
            c.text(x, y + (16 if player else -14), f"{'ABC'[player]} has all", 13, colour, bold=True)
        token(c, *at(held), 6, c.theme.ink)
        c.text(c.area.cx, base + 16, "A is broke on this edge", 12, c.theme.muted)

    def rounds(heads: float) -> Point:
        return heads, float(moves) / (3 * heads * (1 - heads))

    edge = min(0.05, float(min(p.heads_prob, 1 - p.heads_prob)))
    return [
        Page(
            "A product that runs down like a clock",
            "The three fortunes wander in a triangle until they hit an edge. Watch their product, abc. "
            "Average it over the three possible winners, and it has fallen by a + b + c − 2, which is "
            f"always {total - 2}.\n\n"
            f"It starts at {a * b * third:,} and is 0 just when somebody is broke. Dividing gives the mean "
            "number of rounds in which coins move. Larger dots mean a longer game ahead.",
            [
                rf"\frac{{abc}}{{a + b + c - 2}} = \frac{{{a} \times {b} \times {third}}}{{{total - 2}}} "
                + tex_result(moves)
            ],
            triangle,
        ),
        Page(
            "Biased coins only slow it down",
            "Whatever the chance p of heads, each player is as likely as the others to be the odd one out. "
            "So the bias has no say in who goes broke.\n\n"
            "It only sets how many rounds have an odd one out, which here is "
            f"{short_percent(decisive(p))}. The game lasts {number(mean, 4)} rounds on average, and fair "
            "coins make it shortest.",
            [
                r"E = \frac{abc}{3p(1 - p)(a + b + c - 2)}",
                rf"E = {tex(moves)} \div {tex(decisive(p))} {tex_result(mean)}",
            ],
            lambda c: curve_chart(
                c,
                [rounds(edge + (1 - 2 * edge) * step / 100) for step in range(101)],
                rounds(float(p.heads_prob)),
                ("chance of heads", "mean number of rounds"),
                1.05 * rounds(edge)[1],
                x_text=percent_tick,
            ),
        ),
    ]


EXHIBIT = Exhibit(CoinGameStage, explain)
