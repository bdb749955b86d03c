"""The desk's answers, as pictures, as words and as tables. None stands for one that is on its way."""

from collections.abc import Mapping, Sequence

from chancelab import Params
from chancelab.parsing import Number
from chancelab.solvers.risk import desk
from chancelab.solvers.risk.armies import counted
from chancelab.solvers.risk.desk import TARGETS, Chance, Judgement, Luck, Needed, Odds, mean_text
from chancelab.solvers.risk.explained import Position
from chancelab.solvers.risk.rule_sets import held_by
from chancelab.tables import Table
from chancelab.wording import one_in, percent, plural, rarity, short_percent
from chancelab_gui.drawing.kit import Box, Canvas, meter
from chancelab_gui.library.featured.risk.panel import WAITING, paint_heading
from chancelab_gui.library.featured.risk.stage import flag
from chancelab_gui.library.featured.risk.tray import ATTACK, DEFENCE, side_colour

_MOST_BARS = 60


def _outcomes(several: bool) -> tuple[str, str]:
    return ("Every territory falls", "One holds") if several else ("The territory falls", "It holds")


def chance_words(chance: Chance | None, several: bool = False) -> str:
    if chance is None:
        return ""
    falls, holds = _outcomes(several)
    return f"{falls}: {percent(*chance)}. {holds}: {percent(*chance[::-1])}. {rarity(*chance)}"


def paint_chance(c: Canvas, chance: Chance | None, several: bool = False) -> None:
    """Needs an area about 120 high."""
    theme, box = c.theme, Box.around(c.area.cx, c.area.cy, c.area.w - 2, 118)
    falls, holds = (percent(*chance), percent(*chance[::-1])) if chance else (WAITING, WAITING)
    paint_heading(c, box.x, box.y + 8, _outcomes(several)[0])
    c.text(box.right, box.y + 8, _outcomes(several)[1].upper(), 11, theme.muted, bold=True, align="right")
    ink, quiet = (theme.good, theme.ink) if chance else (theme.ghost, theme.ghost)
    c.text(box.x, box.y + 49, falls, 62, ink, bold=True, align="left", room=0.6 * box.w)
    remark = rarity(*chance) if chance else ""
    c.text(
        box.right,
        box.y + (38 if remark else 49),
        holds,
        30,
        quiet,
        bold=True,
        align="right",
        room=0.37 * box.w,
    )
    if chance and remark:
        words = remark if chance.value > 0.5 else f"falls {remark}"
        c.text(box.right, box.y + 66, words, 14, align="right", room=0.38 * box.w)
    bar = Box(box.x, box.y + 86, box.w, 10)
    meter(c, bar, chance.value if chance else 0, theme.good)
    for target in TARGETS:
        x, reached = bar.x + target * bar.w, bool(chance and desk.reaches(chance.value, target))
        c.line((x, bar.y - 3), (x, bar.bottom + 3), theme.ink, 1.2)
        words = ("✓ " if reached else "") + short_percent(target)
        c.text(x, bar.bottom + 14, words, 11, theme.ink if reached else theme.muted, bold=reached)


def ending_words(start: Position, end: Position, beyond: int = 0) -> tuple[str, str]:
    """The path has so many territories `beyond` this one."""
    lost = f"The attacker lost {start[0] - end[0] or 'none'} and the defender {start[1] - end[1] or 'none'}."
    if end[1]:
        return f"Held, with {plural(end[1], 'defender')} left", lost
    if beyond:
        lost = f"Too few are left to attack the next territory. {lost}"
    return f"Conquered, with {plural(end[0], 'attacker')} left", lost


def paint_ending(c: Canvas, start: Position, end: Position, beyond: int = 0) -> None:
    side, box = DEFENCE if end[1] else ATTACK, c.area.inset(84, 0, 0, 0)
    headline, detail = ending_words(start, end, beyond)
    flag(c, 34, box.cy, 80, side)
    c.text(box.x, box.cy - 22, headline, 26, side_colour(c, side), bold=True, align="left", room=box.w)
    c.text(box.x, box.cy + 8, detail, 14, align="left", room=box.w)
    c.text(box.x, box.cy + 30, "Undo, or type the next battle.", 13, c.theme.muted, align="left")


def paint_message(c: Canvas, words: str) -> None:
    c.paragraph(c.area.inset(12, 4), words, 15, c.theme.muted)


def paint_details(
    c: Canvas, odds: Odds | None, needed: Sequence[Needed] | None, blank: str = WAITING
) -> None:
    """The fewest attackers and the survivors. Needs an area about 84 high."""
    theme = c.theme
    left, right = Box.around(c.area.cx, c.area.cy, c.area.w - 2, 82).columns(9, 11, gap=24)
    paint_heading(c, left.x, left.y + 8, "Fewest attackers for a chance of", left.w)
    for index, (target, box) in enumerate(zip(TARGETS, left.columns(1, 1, 1), strict=True)):
        found = needed[index] if needed else None
        c.text(box.x, box.y + 28, short_percent(target), 13, align="left")
        ink = theme.good if found else theme.ghost
        c.text(
            box.x,
            box.y + 52,
            found.text if found else blank,
            26,
            ink,
            bold=True,
            align="left",
            room=box.w - 6,
        )
        if found and found.enough:
            c.text(box.x, box.y + 75, percent(*found.chance), 11, theme.muted, align="left", room=box.w - 4)
    c.line((right.x - 12, right.y + 2), (right.x - 12, right.bottom), theme.border, 1)
    paint_heading(c, right.x, right.y + 8, "Survivors, on average")
    ends = (right.right - 108, right.right)
    for x, head in zip(ends, ("overall", "if that side wins"), strict=True):
        c.text(x, right.y + 28, head, 12, theme.muted, align="right")
    for side, name in enumerate(("Attackers", "Defenders")):
        y = right.y + 50 + 23 * side
        c.text(right.x, y, name, 13, side_colour(c, side), bold=True, align="left")
        means = [mean_text(mean) for mean in _survivors(odds)[side]] if odds else [blank, blank]
        for x, mean in zip(ends, means, strict=True):
            c.text(x, y, mean, 16, theme.good if odds else theme.ghost, bold=True, align="right", room=74)


def _survivors(odds: Odds) -> list[tuple[float, float | None]]:
    return [
        (odds.attackers_left, odds.attackers_given_conquest),
        (odds.defenders_left, odds.defenders_given_hold),
    ]


def detail_words(odds: Odds | None, needed: Sequence[Needed] | None) -> str:
    parts = [f"{short_percent(each.target)} takes {each.text} attackers." for each in needed or ()]
    for name, (overall, winning) in zip(
        ("Attackers", "Defenders"), _survivors(odds) if odds else (), strict=False
    ):
        parts.append(f"{name} left: {mean_text(overall)} overall, {mean_text(winning)} if they win.")
    return " ".join(parts)


def paint_summary(c: Canvas, odds: Odds, needed: Sequence[Needed] | None, several: bool) -> None:
    """The chance above the details, for export."""
    with c.fitted(c.area, (540, 230), (640, 260)) as page:
        top, bottom = page.area.rows(3, 2, gap=10)
        with page.fitted(top, top[2:], top[2:]) as part:
            paint_chance(part, odds.conquest, several)
        with page.fitted(bottom, bottom[2:], bottom[2:]) as part:
            paint_details(part, odds, needed)


def odds_table(title: str, p: Params, odds: Odds, needed: Sequence[Needed] | None) -> Table:
    attackers = f"attackers {counted(p)}"
    several = len(held_by(p)) > 1
    falls, holds = map(str.lower, _outcomes(several))
    rows: list[tuple[str, object]] = [
        (f"Chance that {falls}", odds.conquest.value),
        (f"Chance that {holds}", odds.conquest.complement),
        (f"Mean {attackers} left, overall", odds.attackers_left),
        (f"Mean {attackers} left, if {'all fall' if several else 'it falls'}", odds.attackers_given_conquest),
        ("Mean defenders left, overall", odds.defenders_left),
        (f"Mean defenders left, if {holds}", odds.defenders_given_hold),
    ]
    for each in needed or ():
        rows.append(
            (
                f"Fewest {attackers} for {short_percent(each.target)}",
                each.attackers if each.enough else each.text,
            )
        )
    return Table(title, ("Result", "Value"), rows)


def _luck_lines(luck: Luck) -> list[tuple[str, Chance]]:
    return [
        ("that or worse for the attacker", luck.attacker),
        ("that or worse for the defender", luck.defender),
        ("exactly that result", luck.exactly),
    ]


def luck_words(judged: Judgement) -> str:
    lines = (f"{words.capitalize()}: {percent(*chance)}." for words, chance in _luck_lines(judged.luck))
    return " ".join([*lines, judged.basis])


def paint_luck(c: Canvas, endings: Mapping[int, Number] | None, judged: Judgement | None, words: str) -> None:
    """What has been `judged`, or else `words` beside how battles end. Needs an area about 60 high."""
    theme = c.theme
    text, bars = c.area.inset(1, 0).columns(7, 4, gap=16)
    bars = Box.around(bars.cx, bars.cy, bars.w, min(bars.h - 2, 110))
    if judged is None:
        if endings:
            _paint_endings(c, bars, endings, None)
        c.paragraph(text, words, 13, theme.muted, align="left")
        return
    _paint_endings(
        c, bars, judged.margins, judged.margin, "" if judged.over else f"after {judged.fallen:,} losses"
    )
    for line, (name, chance) in enumerate(_luck_lines(judged.luck)):
        y, rare = text.cy + 20 * (line - 1), 0 < chance.value < 0.1
        if line == 2 and not (judged.over or chance.value):
            c.text(
                text.x,
                y,
                "No round ends here: judged by the next",
                13,
                theme.muted,
                align="left",
                room=text.w,
            )
            continue
        shown = percent(*chance) + (f", {one_in(chance.value)}" if rare and chance.value > 1e-5 else "")
        taken = c.text(text.right, y, shown, 14, theme.good, bold=True, align="right", room=0.45 * text.w)
        c.text(text.x, y, name.capitalize(), 13, align="left", room=text.w - taken - 8)


def _paint_endings(
    c: Canvas, box: Box, endings: Mapping[int, Number], margin: int | None, midway: str = ""
) -> None:
    """From the defender's best result to the attacker's, with a pointer above the one that was entered.

    `midway` labels a battle that is not over, whose bars have no winner.
    """
    marked = [*endings, margin or 0]
    low, high = min(marked), max(marked)
    width = (high - low) // _MOST_BARS + 1
    heights = dict.fromkeys(range(low // width, high // width + 1), 0.0)
    for each, chance in endings.items():
        heights[each // width] += float(chance)
    plot, tallest = box.inset(0, 9, 0, 15), max(heights.values())
    pitch = plot.w / len(heights)
    c.line((plot.x, plot.bottom), (plot.right, plot.bottom), c.theme.ghost, 1)
    for place, (bar, chance) in enumerate(heights.items()):
        x, height = plot.x + (place + 0.5) * pitch, plot.h * chance / tallest
        chosen, colour = margin is not None and bar == margin // width, side_colour(c, bar < 0)
        colour = c.theme.muted if midway else colour
        shape = Box(x - 0.4 * pitch, plot.bottom - height, 0.8 * pitch, height)
        c.rect(shape, colour if chosen else c.theme.tint(colour, 0.45), radius=1.5)
        if chosen:
            c.polygon([(x, shape.y - 2), (x - 4, shape.y - 9), (x + 4, shape.y - 9)], c.theme.ink)
    if midway:
        c.text(box.cx, box.bottom - 6, midway, 11, c.theme.muted)
        return
    if low < 0:
        c.text(box.x, box.bottom - 6, "holds", 11, c.theme.cool, align="left")
    if high > 0:
        c.text(box.right, box.bottom - 6, "falls", 11, c.theme.warm, align="right")
