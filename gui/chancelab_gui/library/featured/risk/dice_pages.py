"""The Explain pages about a single throw."""

from fractions import Fraction
from functools import partial

from chancelab import Params
from chancelab.library.featured._risk import dice
from chancelab.solvers.risk.dice import defending_dice
from chancelab.solvers.risk.explained import Throws, mean_losses
from chancelab.wording import percent
from chancelab_gui.drawing.explanation import Page, tex_decimal, tex_result
from chancelab_gui.drawing.kit import Box, Canvas, Graph, blend, die, legend, percent_tick
from chancelab_gui.library.featured.risk.chances import rough_percent, tex_chance
from chancelab_gui.library.featured.risk.tray import MODIFIERS, NAMES, side_colour


def tex_share(ways: int, throws: int) -> str:
    """The end of a formula: a count over its total, not cancelled, and its value."""
    return rf"= \frac{{{ways}}}{{{throws}}} {tex_chance(Fraction(ways, throws), 1 - Fraction(ways, throws))}"


def one_die_page(p: Params, throws: Throws) -> Page:
    wins, cells = sum(map(sum, throws.duel)), p.attack_sides * p.defence_sides
    modifier = "" if p.modifier == "none" else f" The {p.modifier.replace('-', ' ')} is allowed for."
    return Page(
        "One die against one",
        f"Start with one die each. They can land in {p.attack_sides} × {p.defence_sides} = {cells} ways, all "
        "equally likely, so a probability is just a count of squares.\n\n"
        f"The higher die wins, and a tie goes to the {p.ties}.{modifier} That gives the attacker {wins} of "
        f"the squares and the defender {cells - wins}.",
        [rf"P(\text{{attacker wins}}) {tex_share(wins, cells)}"],
        partial(_outcomes, p=p, duel=throws.duel),
    )


def _outcomes(c: Canvas, p: Params, duel: list[list[bool]]) -> None:
    columns, rows = p.defence_sides + 1, p.attack_sides + 1
    cell = min((c.area.w - 60) / columns, (c.area.h - 52) / rows, 64)
    grid = Box.around(c.area.cx + 6, c.area.cy - 2, columns * cell, rows * cell)
    rule = MODIFIERS[p.modifier].partition(":")[0]
    heading = f"defender's die, as thrown ({rule})" if rule else "defender's die"
    c.text(grid.cx + cell / 2, grid.y - 11, heading, 13, c.theme.cool, bold=True)
    with c.moved(grid.x - 12, grid.cy + cell / 2, -90):
        c.text(0, 0, "attacker's die", 13, c.theme.warm, bold=True)
    for face in range(1, columns):
        die(c, grid.x + (face + 0.5) * cell, grid.y + cell / 2, 0.76 * cell, face, c.theme.cool, columns - 1)
    for face, wins in enumerate(duel, 1):
        y = grid.y + (face + 0.5) * cell
        die(c, grid.x + cell / 2, y, 0.76 * cell, face, c.theme.warm, rows - 1)
        for other, won in enumerate(wins, 1):
            x, colour = grid.x + (other + 0.5) * cell, side_colour(c, not won)
            c.rect(Box.around(x, y, cell - 3, cell - 3), c.theme.tint(colour, 0.2), radius=cell / 7)
            c.text(x, y, "DA"[won], max(12, 0.36 * cell), colour, bold=True)
    key = [("A: the attacker wins", c.theme.warm), ("D: the defender wins", c.theme.cool)]
    legend(c, grid.cx + cell / 2, grid.bottom + 16, key)


def highest_page(p: Params, throws: Throws) -> Page:
    count, sides = p.attack_dice, p.attack_sides
    share = rf"\left(\frac{{k}}{{{sides}}}\right)"
    formulas = [rf"P(\text{{highest}} \le k) = {share}^{{{count}}}"]
    if count == 1:
        formulas = [rf"P(\text{{die}} \le k) = \frac{{k}}{{{sides}}}"]
        words = "A lone die is at most k on k of its faces. With more dice, every one would have to be."
    else:
        words = f"The highest of the attacker's {count} dice is at most k only if every one of them is."
    if min(count, defending_dice(p)) > 1:
        words += " The second-highest is at most k if no die is above k, or just one."
        power = f"^{{{count - 1}}}" if count > 2 else ""
        formulas.append(
            rf"P(\text{{second}} \le k) = {share}^{{{count}}} + {count} \cdot \frac{{{sides} - k}}{{{sides}}}"
            + share
            + power
        )
    modifier = "" if p.modifier == "none" else f", after the {p.modifier.replace('-', ' ')}"
    return Page(
        "Sorting favours more dice",
        f"{words}\n\nThe step from k − 1 to k is the chance of exactly k. The bars show it for both "
        f"sides{modifier}, with the attacker's on the left.",
        formulas,
        partial(_ranks, ranked=throws.ranked),
    )


def _ranks(c: Canvas, ranked: list[list[list[float]]]) -> None:
    pairs = list(zip(*ranked, strict=False))
    faces = max(map(len, pairs[0]))
    boxes = c.area.inset(0, 4).rows(*[1] * len(pairs), gap=10)
    for name, pair, box in zip(("Highest die", "Second-highest"), pairs, boxes, strict=False):
        c.text(box.x + 2, box.y + 8, name, 14, bold=True, align="left")
        means = [sum(face * chance for face, chance in enumerate(side, 1)) for side in pair]
        key = [(f"{NAMES[side].lower()}, mean {means[side]:.2f}", side_colour(c, side)) for side in (0, 1)]
        legend(c, box.right - 152, box.y + 8, key)
        graph = Graph(box.inset(0, 22, 0, 0), (0.4, faces + 0.6), (0, 1.05 * max(map(max, pair))))
        graph.frame(c, whole_x=True, y_text=percent_tick, x_text=lambda _: "")
        for face in range(1, faces + 1):
            c.text(graph.x(face), graph.plot.bottom + 13, str(face), 12, c.theme.muted)
        for side, chances in enumerate(pair):
            for face, chance in enumerate(chances, 1):
                graph.bar(c, face + 0.38 * (side - 0.5), chance, side_colour(c, side), 0.44)


def table_page(p: Params, throws: Throws) -> Page:
    ways = throws.table[p.attack_dice, defending_dice(p)]
    total, pairs = sum(ways), len(ways) - 1
    shares = r",\ ".join(rf"\frac{{{each}}}{{{total}}}" for each in ways)
    shares = f"= {shares}"
    if pairs > 2:  # So many long fractions would be too small to read.
        shares = r"\approx " + r",\ ".join(tex_decimal(each / total, 3) for each in ways)
    losses = ", ".join(map(str, range(pairs + 1)))
    table = {row: each for row, each in throws.table.items() if row[1] <= defending_dice(p)}
    tangled = " The pairs come from the same sorted dice, so their chances cannot just be multiplied."
    return Page(
        "The table of one throw",
        f"With {dice(p.attack_dice)} against {defending_dice(p)} there are {total:,} equally likely throws."
        f"{tangled * (pairs > 1)}\n\nSort each throw, pair off its dice, and count K, the armies that the "
        f"defender loses. The attacker loses the rest of the {pairs} at stake. K is 0 in "
        f"{percent(Fraction(ways[0], total), decimals=1)} of throws.",
        [
            rf"P(K = {losses}) {shares}",
            rf"\text{{mean of }} K {tex_result(mean_losses(ways)[1])}",
        ],
        partial(_table, table=table),
    )


def _table(c: Canvas, table: dict[tuple[int, int], list[int]]) -> None:
    """A bar for each number of dice, cut by the defender's losses. The last is the one in play."""
    pitch = min((c.area.h - 52) / len(table), 46)
    box = Box.around(c.area.cx, c.area.cy + 2, c.area.w - 8, pitch * len(table))
    bars = box.inset(56, 0, 6, 0)
    c.text(box.x + 8, box.y - 14, "dice", 13, c.theme.muted, align="left")
    c.text(bars.cx, box.y - 14, "armies the defender loses, and how often", 13, c.theme.muted)
    for number, ((attack, defence), ways) in enumerate(table.items()):
        y, x, chosen = box.y + (number + 0.5) * pitch, bars.x, number == len(table) - 1
        if chosen:
            c.rect(Box.around(box.cx, y, box.w + 4, pitch), None, c.theme.ink, 1.2, radius=pitch / 5)
        c.text(box.x + 8, y, f"{attack} v {defence}", 13, bold=chosen, align="left")
        for kills, each in enumerate(ways):
            share, lean = each / sum(ways), kills / (len(ways) - 1)
            part = Box(x, y - 0.38 * pitch, max(bars.w * share - 2, 0), 0.76 * pitch)
            x += bars.w * share
            hue = blend(c.theme.muted, side_colour(c, lean < 0.5), abs(2 * lean - 1))
            c.rect(part, c.theme.tint(hue, 0.3), radius=4)
            wordings = (f"{kills}: {rough_percent(share, 1 - share)}", str(kills))
            fitting = [words for words in wordings if c.text_width(words, 13) + 4 < part.w]
            c.text(part.cx, y, fitting[0] if fitting else "", 13 if pitch > 24 else 12)
