"""Whether to defend with one die or two, before the attack is seen."""

from fractions import Fraction

from chancelab.library.featured._risk import dice
from chancelab.solvers.risk.desk import OneOrTwo, Throw
from chancelab.tables import Table
from chancelab.wording import listed, percent
from chancelab_gui.drawing.kit import Box, Canvas, meter
from chancelab_gui.library.featured.risk.panel import paint_heading


def _unharmed(throw: Throw) -> Fraction:
    return throw.chances[0]


def _trade(throw: Throw) -> Fraction:
    return 1 - throw.defender_share


def choice_words(table: OneOrTwo) -> tuple[str, str]:
    """The answer, and its reason."""
    edges = [_trade(two) - _trade(one) for one, two in zip(*table, strict=True)]
    two, one = ([attack for attack, edge in enumerate(edges, 1) if sign * edge > 0] for sign in (1, -1))
    if one and two:
        answer, reason = (
            "It depends",
            f"Two trade better against {listed(two)}, and one against {listed(one)}.",
        )
    elif one or two:
        answer = "Two dice" if two else "One die"
        reason = f"With {answer.lower()}, the attacker bears more of the losses."
    else:
        answer, reason = "Either", "The attacker bears the same share of the losses."
    points = f"{abs(100 * float(table.mean_gain)):.1f} points"
    effect = f"{'raises' if table.mean_gain > 0 else 'lowers'} the chance of losing nothing by {points}"
    effect = effect if table.mean_gain else "does nothing for the chance of losing no army"
    return answer, f"{reason} Averaged over 1 to 3 attacking dice, a second die {effect}."


def choice_table(title: str, table: OneOrTwo) -> Table:
    rows = [
        (t.attack_dice, t.defence_dice, _unharmed(t), t.defender_losses, t.attacker_losses, _trade(t))
        for pair in zip(*table, strict=True)
        for t in pair
    ]
    means = ("Defender's mean loss", "Attacker's mean loss", "Attacker's share of the losses")
    return Table(title, ("Attacking dice", "Defending dice", "Defender loses nothing", *means), rows)


def paint_choice(c: Canvas, table: OneOrTwo) -> None:
    box, (answer, reason) = c.area.inset(1, 0), choice_words(table)
    paint_heading(c, box.x, 10, "One defending die or two?")
    c.text(box.x, 40, answer, 32, c.theme.good, bold=True, align="left")
    taken = c.paragraph(Box(box.x, 62, box.w, 76), reason, 13, align="left", top=True)
    parts = box.inset(0, 72 + taken, 0, 0).rows(1, 1, gap=8)
    measures = (("The attacker's share of the losses", _trade), ("The defender loses nothing", _unharmed))
    for part, (title, measure) in zip(parts, measures, strict=True):
        c.line((part.x, part.y), (part.right, part.y), c.theme.border, 1)
        c.text(part.x, part.y + 17, title, 13, bold=True, align="left")
        for line, pair in zip(part.inset(0, 30, 0, 0).rows(1, 1, 1), zip(*table, strict=True), strict=True):
            c.text(line.x, line.cy - 8, "against", 12, c.theme.muted, align="left")
            c.text(line.x, line.cy + 8, dice(pair[0].attack_dice), 13, c.theme.warm, bold=True, align="left")
            for throw, y in zip(pair, (line.cy - 9, line.cy + 9), strict=True):
                best = measure(throw) > min(map(measure, pair))
                c.text(line.x + 98, y, dice(throw.defence_dice), 12, bold=best, align="right")
                bar = Box(line.x + 106, y - 5, line.w - 158, 10)
                meter(c, bar, float(measure(throw)), c.theme.tint(c.theme.cool, 1 if best else 0.45))
                c.text(
                    line.right, y, percent(measure(throw), decimals=1), 13, bold=best, align="right", room=48
                )
