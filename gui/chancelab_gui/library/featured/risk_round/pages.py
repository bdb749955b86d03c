"""The Explain pages of one throw."""

from fractions import Fraction
from functools import partial

from chancelab import Params
from chancelab.library.featured._risk import dice
from chancelab.solvers.risk.explained import Throws, mean_losses
from chancelab.wording import percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_decimal
from chancelab_gui.drawing.kit import Box, Canvas, die
from chancelab_gui.library.featured.risk.chances import rough_percent, tex_chance
from chancelab_gui.library.featured.risk.dice_pages import highest_page, one_die_page, table_page


def explain(facts: Facts) -> list[Page]:
    return [page(facts.p, facts.data) for page in (one_die_page, highest_page, table_page, _choice_page)]


def _unharmed(ways: list[int]) -> Fraction:
    return Fraction(ways[0], sum(ways))


def _trade(ways: list[int]) -> Fraction:
    """The attacker's share of all the armies lost."""
    return mean_losses(ways)[0] / (len(ways) - 1)


def _choice_page(p: Params, throws: Throws) -> Page:
    rows = [throws.table[p.attack_dice, count] for count in (1, 2)]
    one, two = (percent(_unharmed(ways), decimals=1) for ways in rows)
    gain = _trade(rows[1]) - _trade(rows[0])
    verdict = "two dice are" if gain > 0 else "one die is" if gain < 0 else "neither is"
    stake = "also put a second army at stake" if p.attack_dice > 1 else "still risk only one army"
    return Page(
        "One defending die or two?",
        f"Against {dice(p.attack_dice)}, two defending dice {stake}. The defender comes through unharmed "
        f"in {one} of throws with one die, and in {two} with two.\n\nOver a long fight, what counts is the "
        "attacker's share of the losses: its mean loss over the armies at stake. Chosen before the attack "
        f"is seen, {verdict} the better trade.",
        [
            rf"\text{{{name}: }} \frac{{{tex_decimal(mean_losses(ways)[0])}}}{{{len(ways) - 1}}} "
            + tex_chance(_trade(ways), 1 - _trade(ways))
            for name, ways in zip(("one die", "two dice"), rows, strict=True)
        ],
        partial(_choices, p=p, throws=throws),
    )


def _choices(c: Canvas, p: Params, throws: Throws) -> None:
    pitch = min((c.area.h - 44) / p.attack_dice, 92)
    box = Box.around(c.area.cx, c.area.cy + 18, c.area.w - 4, pitch * p.attack_dice)
    names, *columns = box.columns(3, 4, 4, gap=12)
    measures = (("the defender loses nothing", _unharmed), ("the attacker's share of the losses", _trade))
    for column, (title, _) in zip(columns, measures, strict=True):
        c.paragraph(Box(column.x, box.y - 40, 130, 36), title, 13, bold=True, align="left")
    for attack in range(1, p.attack_dice + 1):
        top = box.y + (attack - 1) * pitch
        c.line((box.x, top), (box.right, top), c.theme.faint, 1)
        c.text(names.x, top + pitch / 2 - 9, "against", 13, c.theme.muted, align="left")
        c.text(names.x, top + pitch / 2 + 9, dice(attack), 14, c.theme.warm, bold=True, align="left")
        for count in (1, 2):
            y = top + pitch / 2 + (count - 1.5) * 28
            for number in range(count):
                die(c, names.right - 10 - 23 * number, y, 20, number + 1, c.theme.cool)
            for column, (_, measure) in zip(columns, measures, strict=True):
                value, other = (measure(throws.table[attack, each]) for each in (count, 3 - count))
                bar = Box(column.x, y - 10, (column.w - 48) * float(value), 20)
                c.rect(bar, c.theme.tint(c.theme.cool, 1 if value > other else 0.4), radius=4)
                words = rough_percent(float(value), float(1 - value))
                c.text(bar.right + 6, y, words, 13, bold=value > other, align="left")
