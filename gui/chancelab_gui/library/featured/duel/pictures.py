"""The duel's exact results as pictures: the grid of joint scores, and the three-way split."""

import math
from fractions import Fraction

from PySide6.QtGui import QColor

from chancelab.solvers.duel import Grid, Scores, Split, decided_share
from chancelab.wording import percent, whole_text
from chancelab_gui.drawing.kit import Box, Canvas, clamp, legend
from chancelab_gui.drawing.kit.canvas import Align
from chancelab_gui.widgets.picture import Spot, Spots

OUTCOMES = ("A wins", "Tie", "B wins")
RULES = {False: "Only the weighted face scores", True: "The first roll always scores"}
_LONGEST_NUMBER = 14


def tones(c: Canvas) -> tuple[QColor, QColor, QColor]:
    return c.theme.warm, c.theme.muted, c.theme.cool


def outcome(a: int, b: int) -> int:
    return (a <= b) + (a < b)


def _cell_text(chance: Fraction) -> str:
    if chance < Fraction(1, 10_000):
        return ""
    return percent(chance, decimals=1 if chance >= Fraction(1, 100) else 2).removesuffix("%")


def joint_grid(c: Canvas, grid: Grid) -> Spots:
    """One cell for each pair of scores, darker where it is likelier."""
    theme, area = c.theme, c.area
    margin = 28 + max(c.text_width(f"{score:,}", 12) for score in grid.b)
    room = area.inset(margin, 26, 4, 40)
    wide, tall = min(room.w / len(grid.a), 110), min(room.h / len(grid.b), 80)
    plot = Box.around(room.cx, room.cy, wide * len(grid.a), tall * len(grid.b))
    likeliest, spots = max(grid.a.values()) * max(grid.b.values()), {}
    for across, (a, chance_a) in enumerate(grid.a.items()):
        for up, (b, chance_b) in enumerate(grid.b.items()):
            box = Box(plot.x + across * wide, plot.bottom - (up + 1) * tall, wide, tall)
            # Floats are much quicker here than fractions with hundreds of digits.
            chance, result = Fraction(float(chance_a) * float(chance_b)) or chance_a * chance_b, outcome(a, b)
            strength = clamp(1 + math.log10(max(float(chance) / float(likeliest), 1e-9)) / 5)
            fill = theme.tint(tones(c)[result], 0.1 + 0.9 * strength**2)
            c.rect(box.inset(1, 1), fill, theme.ink if a == b else None, 1.5, radius=3)
            words = _cell_text(chance) if wide >= 30 and tall >= 14 else ""
            ink = theme.on_colour if strength > 0.82 else theme.ink
            if words or (a == b and min(wide, tall) >= 12):
                c.text(box.cx, box.cy, words or "=", 12, ink, bold=a == b, room=wide - 2)
            read_out = f"A scores {a:,} and B scores {b:,}: {OUTCOMES[result].replace('Tie', 'a tie')}."
            sum_up = f"{percent(chance_a)} × {percent(chance_b)} = {percent(chance)}"
            spots[a, b] = Spot(box, f"{read_out} {sum_up}")
    every = math.ceil((c.text_width(f"{max(grid.a):,}", 12) + 6) / wide)
    for across, a in list(enumerate(grid.a))[::every]:
        c.text(plot.x + (across + 0.5) * wide, plot.bottom + 12, f"{a:,}", 12, theme.muted, room=wide * every)
    for up, b in list(enumerate(grid.b))[:: math.ceil(13 / tall)]:
        c.text(plot.x - 6, plot.bottom - (up + 0.5) * tall, f"{b:,}", 12, theme.muted, align="right")
    note = f"A's score · cells in % · {percent(grid.covered, decimals=1)} of games end on this grid"
    c.text(area.cx, plot.bottom + 31, note, 12, theme.muted, room=area.w)
    with c.moved(plot.x - margin + 8, plot.cy, -90):
        c.text(0, 0, "B's score", 12, theme.muted)
    names = ("A wins (lower right)", "Tie (outlined)", "B wins (upper left)")
    legend(c, area.cx, plot.y - 15, list(zip(names, tones(c), strict=True)))
    return spots


def _abbreviated(number: int) -> str:
    text = whole_text(number)
    return text if len(text) <= _LONGEST_NUMBER else f"{text[:6]}…{text[-6:]}"


def fractions(c: Canvas, split: Split) -> None:
    """Each outcome's percentage above its fraction."""
    top = c.area.cy - 82
    for name, chance, tone, box in zip(
        OUTCOMES, split, tones(c), c.area.columns(1, 1, 1, gap=6), strict=True
    ):
        c.text(box.cx, top + 12, name, 14, tone, bold=True)
        c.text(box.cx, top + 44, percent(chance), 30, bold=True, room=box.w - 8)
        if chance.denominator == 1:
            c.text(box.cx, top + 104, f"exactly {chance}", 17, c.theme.good)
            continue
        width = max(
            c.text(box.cx, top + y, _abbreviated(part), 17, c.theme.good, room=box.w - 8)
            for part, y in ((chance.numerator, 89), (chance.denominator, 119))
        )
        c.line((box.cx - width / 2 - 2, top + 104), (box.cx + width / 2 + 2, top + 104), c.theme.good, 1.4)
        above, below = (len(whole_text(part)) for part in chance.as_integer_ratio())
        if below > _LONGEST_NUMBER:
            c.text(box.cx, top + 146, f"{above:,} over {below:,} digits", 12, c.theme.muted, room=box.w)


def rule_bars(c: Canvas, scores: Scores, chosen: bool) -> None:
    """The split without and with the first-roll rule."""
    for rule, band in zip((False, True), c.area.rows(1, 1), strict=True):
        split, thick = scores.splits[rule], clamp(band.h - 72, 14, 44)
        box = Box.around(band.cx, band.cy, band.w - 2, thick + 64)
        title = RULES[rule] + (" (in force)" if rule == chosen else "")
        c.text(box.x, box.y + 8, title, 14, bold=rule == chosen, align="left", room=box.w)
        x, y = box.x, box.y + 21
        for chance, tone in zip(split, tones(c), strict=True):
            width = box.w * float(chance)
            if chance:
                c.rect(Box(x, y, max(width - 1.5, 1), thick), tone, radius=3)
            x += width
        places: list[tuple[float, Align]] = [(box.x, "left"), (box.cx, "center"), (box.right, "right")]
        for (x, align), name, chance, tone in zip(places, OUTCOMES, split, tones(c), strict=True):
            words = f"{name} {percent(chance, decimals=1)}"
            c.text(x, y + thick + 13, words, 13, tone, bold=True, align=align, room=box.w / 3)
        share = decided_share(split)
        words = (
            "No game is decided" if share is None else f"A wins {percent(share, decimals=1)} of decided games"
        )
        c.text(box.cx, y + thick + 32, words, 12, c.theme.muted, room=box.w)
