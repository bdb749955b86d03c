"""The Explain pages of a campaign."""

from functools import partial
from itertools import pairwise

from chancelab import Params
from chancelab.library.featured._risk import armies
from chancelab.solvers.risk.armies import bystanders, fighters, on_territory, retreat
from chancelab.solvers.risk.explained import Campaigns
from chancelab.wording import plural
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page
from chancelab_gui.drawing.kit import Box, Canvas, Graph, Scale, number_line, pack, pawn, percent_tick
from chancelab_gui.library.featured.risk.chances import rough_percent, tex_chance

_MOST_BARS = 100


def explain(facts: Facts) -> list[Page]:
    pages = (_first_page, _chained_page, _passing_page) if facts.data.passing else ()
    return [_route_page(facts.p, facts.data), *(page(facts.p, facts.data) for page in pages)]


def _counted(p: Params, data: Campaigns) -> Campaigns:
    """The survivors as the player counts them."""
    return data._replace(survivors=[[0.0] * bystanders(p) + chances for chances in data.survivors])


def _route_page(p: Params, data: Campaigns) -> Page:
    reserve = f" The {p.stop_at:,} held back never fight, and are left out here." if p.stop_at else ""
    if on_territory(p):
        reserve = " Both count all on the attacking territory."
    if retreat(p):
        reserve += f" The attack ends at {retreat(p) + bystanders(p):,} or fewer."
    beyond = "" if data.passing else " With optimal defence, this campaign is too large to work out."
    return Page(
        "A campaign is a chain of battles",
        "Each battle is fought by the survivors of the one before, less the army that stays behind. So the "
        "battles are not independent: a costly win makes the next one harder.\n\nBattle t starts with A "
        f"attackers and ends with S survivors, and that one number is all that it hands on.{reserve}{beyond}",
        [rf"A_1 = {fighters(p) + bystanders(p)}, \qquad A_{{t+1}} = S_t - 1"],
        partial(_route, attackers=fighters(p) + bystanders(p), held=p.territories),
    )


def _route(c: Canvas, attackers: int, held: list[int]) -> None:
    """The first few battles, one under another."""
    shown = held[:4]
    more = len(held) - len(shown)
    foot = 26 if more else 0
    pitch = min((c.area.h - foot) / len(shown), 110)
    top = c.area.cy - (pitch * len(shown) + foot) / 2
    for number, defenders in enumerate(shown):
        y, x = top + (number + 0.5) * pitch, c.area.cx
        tile = Box.around(x, y, 190, 46)
        c.rect(tile, c.theme.tint(c.theme.cool, 0.14), radius=10)
        c.text(tile.x + 12, y - 9, f"Territory {number + 1}", 13, bold=True, align="left")
        c.text(tile.x + 12, y + 10, plural(defenders, "defender"), 12, c.theme.cool, align="left")
        places, size = pack(min(defenders, 30), Box(tile.x + 108, tile.y + 5, 74, 36), 0.62, 26)
        for place in places:
            pawn(c, *place, 0.86 * size, c.theme.cool)
        c.arrow((tile.x - 36, y), (tile.x - 5, y), c.theme.warm)
        c.arrow((tile.right + 5, y), (tile.right + 36, y), c.theme.warm)
        c.text(
            tile.x - 44,
            y,
            "one fewer" if number else armies(attackers),
            13,
            c.theme.warm,
            bold=True,
            align="right",
            room=80,
        )
        c.text(tile.right + 44, y, "survivors", 13, c.theme.warm, bold=True, align="left")
        if number + 1 < len(shown):
            start, end, middle = tile.right + 74, tile.x - 76, y + pitch / 2
            c.polyline([(start, y + 13), (start, middle), (end, middle)], c.theme.ghost, 1.6)
            c.arrow((end, middle), (end, y + pitch - 12), c.theme.ghost, 1.6)
    if more:
        c.text(c.area.cx, top + pitch * len(shown) + 6, f"and {more} more", 13, c.theme.muted)


def _first_page(p: Params, data: Campaigns) -> Page:
    attackers, defenders = fighters(p) + bystanders(p), p.territories[0]
    return Page(
        "How the first battle ends",
        f"The first battle is {armies(attackers)} against {defenders:,}. It is a Markov chain on (attackers, "
        "defenders): follow the probability forwards, round by round, until it is over.\n\nKeep more "
        "than who won. Write B(n, d, s) for the chance that n attackers beat d defenders and have s left.",
        [
            rf"P(S_1 = s) = B({attackers}, {defenders}, s)",
            rf"P(\text{{past }} 1) = \sum_{{s}} P(S_1 = s) {tex_chance(*data.passing[0])}",
        ],
        partial(_first_survivors, chances=_counted(p, data).survivors[0]),
    )


def _bars(chances: list[float]) -> tuple[list[tuple[float, float]], int]:
    """The middle and the chance of each bar, and the number of values that a bar holds."""
    width = -(-len(chances) // _MOST_BARS) or 1
    starts = range(1, len(chances), width)
    return [(start + (width - 1) / 2, sum(chances[start : start + width])) for start in starts], width


def _first_survivors(c: Canvas, chances: list[float]) -> None:
    bars, width = _bars(chances)
    tallest = max(chance for _, chance in bars)
    label = "attackers left after a conquest" + (f", in groups of {width}" if width > 1 else "")
    top = 1.05 * max(tallest, 0.001)
    graph = Graph(c.area.inset(0, 8), (0, len(chances) - 1 + 0.6 * width), (0, top), label, "chance", 42)
    graph.frame(c, whole_x=True, y_text=percent_tick)
    for middle, chance in bars:
        graph.bar(c, middle, chance, c.theme.warm, width)
    if tallest < 1e-5:
        words = "too rare to see" if tallest else "a conquest is impossible"
        c.text(graph.plot.cx, graph.plot.cy - 12, words, 14, c.theme.muted)


def _chained_page(p: Params, data: Campaigns) -> Page:
    formulas = [r"P(S_{t+1} = s) = \sum_{n} P(S_t = n + 1) \cdot B(n, d_{t+1}, s)"]
    if len(p.territories) > 1:
        formulas.append(rf"P(\text{{past }} 2) = \sum_{{s}} P(S_2 = s) {tex_chance(*data.passing[1])}")
    alone = " Add a second territory to see it happen." if len(p.territories) == 1 else ""
    return Page(
        "Pass the survivors on",
        "The next battle may start with any number of attackers n. Fight it for every n, weight each result "
        "by the chance of that start, and add. This is the law of total probability.\n\nWith each territory "
        f"the heap slides to the left, and whatever falls off its end is a campaign that has stopped.{alone}",
        formulas,
        partial(_heaps, data=_counted(p, data), held=p.territories),
    )


def _heaps(c: Canvas, data: Campaigns, held: list[int]) -> None:
    """The survivors of each battle, one row under another, all to the same scale."""
    box = c.area.inset(112, 4, 16, 44)
    width = _bars(data.survivors[0])[1]
    scale = Scale(0, len(data.survivors[0]) - 1 + 0.6 * width, box.x, box.right)
    padded = [chances + [0.0] * (len(data.survivors[0]) - len(chances)) for chances in data.survivors]
    heaps = [_bars(chances)[0] for chances in padded]
    tallest = max(0.001, *(chance for heap in heaps for _, chance in heap))
    number_line(c, scale, box.bottom, whole=True)
    for number, (heap, row) in enumerate(zip(heaps, box.rows(*[1] * len(heaps), gap=8), strict=True)):
        c.line((row.x, row.bottom), (row.right, row.bottom), c.theme.ghost, 1)
        c.text(2, row.bottom - 42, f"Territory {number + 1}", 13, bold=True, align="left")
        c.text(2, row.bottom - 24, plural(held[number], "defender"), 12, c.theme.cool, align="left")
        taken = f"{rough_percent(*data.passing[number])} get past"
        c.text(2, row.bottom - 7, taken, 12, c.theme.good, bold=True, align="left")
        for middle, chance in heap:
            span, height = 0.8 * width * scale.unit, row.h * chance / tallest
            c.rect(Box(scale(middle) - span / 2, row.bottom - height, span, height), c.theme.warm, radius=2)
    c.text(box.cx, box.bottom + 35, "attackers left after the conquest", 12, c.theme.muted)


def _passing_page(p: Params, data: Campaigns) -> Page:
    reach = [1.0, *(past for past, _ in data.passing)]
    count, drops = len(data.passing), [before - after for before, after in pairwise(reach)]
    worst = drops.index(max(drops))
    hardest = (
        f" Failure comes most often at territory {worst + 1}." if count > 1 and drops[worst] > 1e-9 else ""
    )
    mean = sum(reach[1:])
    return Page(
        "How far it gets",
        "What is left of each heap is the chance of getting past that territory, and the last of them "
        f"answers the question.{hardest}\n\nEach territory passed adds one to the number taken, so these "
        "chances add up to its mean.",
        [
            rf"P(\text{{all taken}}) {tex_chance(*data.passing[-1])}",
            r"\text{mean taken} = \sum_{t} P(\text{past } t) "
            + (tex_chance(mean, 1) if mean < 0.5 else rf"\approx {mean:.3f}"),
        ],
        partial(_passing, passing=data.passing),
    )


def _passing(c: Canvas, passing: list[tuple[float, float]]) -> None:
    count = len(passing)
    graph = Graph(
        c.area.inset(0, 18, 0, 4), (0.4, count + 0.6), (0, 1), "territory", "chance of getting past"
    )
    graph.frame(c, whole_x=True, y_text=percent_tick)
    for number, (past, short) in enumerate(passing, 1):
        last = number == count
        graph.bar(c, number, past, c.theme.tint(c.theme.good, 1 if last else 0.5), min(1, count / 3))
        if count <= 7:
            c.text(graph.x(number), graph.y(past) - 11, rough_percent(past, short), 13, bold=last)
