"""The Explain pages of Wirefly."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import partial

from chancelab.solvers.wirefly.explained import Worked
from chancelab.solvers.wirefly.series import Game, chance_text
from chancelab.wording import listed, short_percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex
from chancelab_gui.drawing.kit import Canvas, Graph, badge, legend, token, translucent
from chancelab_gui.library.featured.wirefly import path_pictures as pictures
from chancelab_gui.widgets.picture import still


def explain(facts: Facts) -> list[Page]:
    data: Worked = facts.data
    game, own = data.game, Game.of(facts.p)
    pages = [page(data) for page in (_grid, _recurrence, _not_enough, _enclosure, _paths, _sum, _doubling)]
    if not (settled := own.settled()):
        return pages
    example = f"life {game.life}, power {game.power} and gain {game.gain}"
    opening = f"{settled[1]} Your chance is exactly {settled[0]}, so these pages use {example} instead."
    return [
        page._replace(text=f"{f'This example has {example}.' if number else opening}\n\n{page.text}")
        for number, page in enumerate(pages)
    ]


def _tex(value: Decimal, digits: int = 4) -> str:
    lead, _, power = chance_text(value, digits).partition("e")
    return rf"{lead} \times 10^{{{power}}}" if power else lead


def _times(factor: int, letter: str) -> str:
    return letter if factor == 1 else f"{factor}{letter}"


def _needed(game: Game, life: str) -> str:
    return life if game.edge == 1 else rf"\lceil {life} / {game.edge} \rceil"


def _is_default(game: Game) -> bool:
    return game.fair and (game.power, game.gain) == (2, 1)


def _grid(data: Worked) -> Page:
    game = data.game
    return Page(
        "The game is a walk on a grid",
        "Across, x is the life that the opponent had before this streak. Up, y is your wireflies. Heads "
        "moves up one. Tails slides down to the right, because the opponent keeps the life gained.\n\nYou "
        f"win on reaching the lethal line. From life {game.life} that takes {game.needed():,} heads in a "
        "row, and failed streaks push you towards where the line is higher.",
        [
            rf"\text{{tails: }} (x,\, y) \to (x + {_times(game.gain, 'y')},\, 0)",
            rf"\text{{lethal: }} {_times(game.power, 'y')} \geq x + {_times(game.gain, 'y')}",
        ],
        partial(_grid_picture, data=data),
    )


def _grid_picture(c: Canvas, data: Worked) -> None:
    game, paths = data.game, data.paths
    path = paths[paths.count - 1]
    graph = pictures.walk_graph(c, c.area.inset(0, 24, 0, 0), game, paths.heads, max(path))
    pictures.draw_finish(c, graph, game, paths.heads)
    pictures.draw_walk(c, graph, game, path)
    token(c, *graph(game.life, 0), 7, c.theme.ink)
    names = [("heads: up", c.theme.cool), ("tails: down", c.theme.warm), ("a winning streak", c.theme.good)]
    legend(c, c.area.cx, 10, names, 13)


def _recurrence(data: Worked) -> Page:
    game = data.game
    army, heads = game.needed(), game.heads

    short = (heads ** (army - 1)).denominator <= 1024

    def weight(chance: Fraction) -> str:
        return tex(chance) if short else _tex(Decimal(chance.numerator) / chance.denominator)

    def branch(streak: int) -> str:
        return rf"{weight(heads ** (streak - 1) * (1 - heads))}\, p({game.life_after(streak)})"

    branches = [branch(1), r"\cdots", branch(army - 1)] if army > 3 else map(branch, range(1, army))
    return Page(
        "One streak gives a recurrence",
        "Let p(L) be the chance of winning from life L with no wireflies, h the chance of heads, and m the "
        "heads in a row that win. Tails changes nothing yet, so the first heads is sure to come.\n\nThen "
        "either m − 1 more follow and you win, or the streak fails after k heads. That leaves the same game "
        f"with more life. Add up the cases. Here h = {short_percent(heads)} and m = {army}.",
        [
            rf"p(L) = h^{{m-1}} + \sum_{{k=1}}^{{m-1}} h^{{k-1}} (1 - h)\, p(L + {_times(game.gain, 'k')})",
            f"p({game.life}) "
            + ("= " if short else r"\approx ")
            + " + ".join([weight(heads ** (army - 1)), *branches]),
        ],
        partial(_recurrence_picture, game=game),
    )


def _recurrence_picture(c: Canvas, game: Game) -> None:
    army = game.needed()
    graph = pictures.walk_graph(c, c.area, game, army - 1, army + 1)
    pictures.draw_finish(c, graph, game, 0)
    streaks = sorted({1 + round((army - 2) * place / 3) for place in range(4)})
    for streak in streaks:
        start, end = graph(game.life, streak), graph(game.life_after(streak), 0)
        c.arrow(start, end, c.theme.warm, 2)
        token(c, *start, 5, c.theme.cool)
    for streak in streaks:
        x, y = graph(game.life_after(streak), 0)
        badge(c, x + 12, y - 30, f"p({game.life_after(streak)})", c.theme.warm, size=12)
    x, y = graph(game.life, army)
    badge(c, x + 32, max(y, graph.plot.y + 4) + 4, "win", c.theme.good, size=13)
    token(c, *graph(game.life, 0), 7, c.theme.ink)


def _not_enough(data: Worked) -> Page:
    return Page(
        "The recurrence is not enough",
        "Each p(L) depends on larger lives only, so there is no base case to start from.\n\nWorse, the "
        "recurrence has other solutions. The chances of its cases add up to 1, so “p = 1 at every life” "
        "satisfies it, and so does any mixture of that with the truth. Those count some endless games as "
        "wins. The true chance is the smallest solution that is never negative.",
        [r"1 = h^{m-1} + \sum_{k=1}^{m-1} h^{k-1} (1 - h) \cdot 1"],
        partial(_solutions_picture, data=data),
    )


def _solutions_picture(c: Canvas, data: Worked) -> None:
    graph = Graph(c.area, (0, max(data.curve)), (0, 1.1), "life L", "solutions of the recurrence", 30)
    graph.frame(c, whole_x=True)
    for share in (1 / 3, 2 / 3):
        mixed = [(life, chance + share * (1 - chance)) for life, chance in data.curve.items()]
        graph.curve(c, mixed, c.theme.muted, 1.5, dashed=True)
    graph.curve(c, [(0, 1), (max(data.curve), 1)], c.theme.warm, 2.5, dashed=True)
    graph.curve(c, list(data.curve.items()), c.theme.good, 2.5)
    c.dots([graph(*point) for point in data.curve.items()], 3.5, c.theme.good)
    right, last = graph.plot.right - 2, data.curve[max(data.curve)]
    c.text(right, graph.y(1) - 12, "p = 1", 13, c.theme.warm, bold=True, align="right")
    y = graph.y(last) + (18 if last > 0.3 else -16)
    c.text(right, y, "the true chance", 13, c.theme.good, bold=True, align="right")


def _enclosure(data: Worked) -> Page:
    game, last = data.game, data.terms[-1]
    far = last.life + game.gain
    low, high = last.enclosure()
    lead = "" if game.edge == 1 else rf"{game.edge}\,"
    power = f"^{{{game.gain}}}" if game.gain > 1 else ""
    bound = rf"\frac{{{lead}h^{{{_needed(game, 'M')} - 1}}}}{{1 - h{power}}}"
    return Page(
        "Trap the answer between two bounds",
        "Choose a far life M. Pretend that p = 0 from M on, and work backwards: that gives a lower bound."
        "\n\nIt misses only the wins that begin at M or later. Each life starts one streak at most, so "
        "those add up to no more than a geometric series, B(M). Adding it gives an upper bound. As M grows "
        "the bounds close in, and any digit that they share is proven.",
        [
            f"B(M) = {bound}" + (" = 2^{2 - M}" if _is_default(game) else ""),
            rf"M = {far}: \quad {_outwards(low, False)} \leq p({game.life}) \leq {_outwards(high, True)}",
        ],
        partial(_enclosure_picture, data=data),
    )


def _outwards(bound: Decimal, upper: bool) -> str:
    """A bound in few digits, rounded so that it is still a bound."""
    short = Context(4, ROUND_CEILING if upper else ROUND_FLOOR).normalize(bound)
    if short >= Decimal("1e-4"):
        return f"{short:f}"
    return rf"{short.scaleb(-short.adjusted())} \times 10^{{{short.adjusted()}}}"


def _enclosure_picture(c: Canvas, data: Worked) -> None:
    unit, name = pictures.scale_of(data.chance)
    lives = [term.life + data.game.gain for term in data.terms]
    lows, highs = (
        [(life, float(term.enclosure()[side] / unit)) for life, term in zip(lives, data.terms, strict=True)]
        for side in (0, 1)
    )
    truth = float(data.chance / unit)
    bottom, top = lows[0][1], min(highs[0][1], 3 * truth)
    margin = 0.08 * max(top - bottom, 0.01 * truth)
    box = c.area.inset(0, 24, 0, 0)
    graph = Graph(box, (lives[0], lives[-1]), (max(0, bottom - margin), top + margin), "far life M", name, 44)
    graph.frame(c, whole_x=True)
    highs = [(life, min(high, 100 * top)) for life, high in highs]
    with c.clipped(graph.plot.inset(-5, 0)):
        c.polygon([graph(*point) for point in [*lows, *highs[::-1]]], translucent(c.theme.good, 0.12))
        graph.curve(c, [(lives[0], truth), (lives[-1], truth)], c.theme.good, 1.5, dashed=True)
        for points, colour, fill in ((highs, c.theme.warm, c.theme.card), (lows, c.theme.cool, c.theme.cool)):
            graph.curve(c, points, colour)
            for point in points:
                c.circle(*graph(*point), 3.2, fill, colour)
    names = [
        ("lower bound", c.theme.cool),
        (f"p({data.game.life})", c.theme.good),
        ("upper bound", c.theme.warm),
    ]
    legend(c, c.area.cx, 10, names, 13)


def _paths(data: Worked) -> Page:
    game, paths = data.game, data.paths
    end = game.life_after(paths.heads)
    odds = (
        "Every one of them has the same number of heads. With a fair coin, each streak's first heads is free "
        "but its tails costs a half, so they are all equally likely."
        if game.fair
        else "Every one has the same number of heads, j. But with this coin they are not equally likely: "
        "the chance depends on the number of streaks, s, as each has a free first heads and a tails."
    )
    steps = "N - L" if game.gain == 1 else f"(N - L) / {game.gain}"
    each = rf"2^{{-({steps})}}" if game.gain == 1 else rf"2^{{-{steps}}}"
    return Page(
        "Count the paths",
        "Let a(L, N) count the paths from (L, 0) to (N, 0) that stay below the line. Each arrives from an "
        f"earlier foot n by one streak that is too short to win, so add up those counts.\n\n{odds}",
        [
            rf"a(L, N) = \sum_{{n}} a(L, n), \quad a({game.life}, {end}) = {paths.count}",
            rf"P(\text{{one path}}) = {each if game.fair else 'h^{j - s} (1 - h)^s'}",
        ],
        partial(pictures.path_grid, paths=paths, number=None),
    )


def _sum(data: Worked) -> Page:
    game = data.game
    counts = listed([f"{count:,}" for count in data.counts[:8]])
    named = ", the Narayana-Zidek-Capell numbers" if _is_default(game) and game.life == 2 else ""
    grouped = data.terms[1].life - data.terms[0].life > game.gain
    return Page(
        "Add up the wins",
        "A win is a path to some life N, and then one streak that reaches the line. No game wins twice, so "
        f"these chances add up to p(L).\n\nFrom life {game.life} the path counts begin {counts}{named}. "
        "The counts grow, but the terms shrink in the end. No closed form for the sum is known."
        + (" Each bar here adds several terms." if grouped else ""),
        [
            r"p(L) = \sum_{N = L}^{\infty} a(L, N)\, 2^{L + 1 - 2N}"
            if _is_default(game)
            else rf"p(L) = \sum_{{N}} P(\text{{a path to }} N)\, h^{{{_needed(game, 'N')} - 1}}",
            rf"p({game.life}) \approx {_tex(data.chance, 8)}",
        ],
        still(partial(pictures.staircase, game=game, terms=data.terms, chance=data.chance)),
    )


def _doubling(data: Worked) -> Page:
    game = data.game
    before, landing = f"N - {game.gain}", f"n + {_times(game.gain, _needed(game, 'n'))}"
    if game.edge == 1:
        landing = _times(game.power, "n")
    return Page(
        "A shorter way to count",
        "Give a path one more head. It can lengthen the last streak, or be a new streak, so the count "
        "doubles.\n\nThat fails only if the last streak then wins. It began at the life n whose winning "
        "streak would land on N, so take those paths away. With no such n, nothing is lost. This holds "
        f"from N = {game.life_after(2)} on.",
        [
            rf"a(L, N) = 2\, a(L, {before}) - a(L, n)",
            rf"\text{{where }} {landing} = N",
        ],
        partial(pictures.doubling_grid, game=game, steps=data.doublings),
    )
