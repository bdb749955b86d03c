"""The Explain pages of the duel."""

import math
from fractions import Fraction
from functools import partial

from chancelab import Params
from chancelab.solvers.duel import Scores
from chancelab.wording import number, percent, plural, short_percent
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_result
from chancelab_gui.drawing.kit import Box, Canvas, Scale, die, meter
from chancelab_gui.library.featured.duel.pictures import joint_grid, rule_bars
from chancelab_gui.widgets.picture import still


def explain(facts: Facts) -> list[Page]:
    p, scores = facts.p, facts.data
    return [_streak(p), _answer(p), _remainders(p, scores), _ties(p, scores), _first_roll(p, scores)]


def _reduced(p: Params) -> tuple[int, int]:
    common = math.gcd(p.a, p.b)
    return p.a // common, p.b // common


def _needed(p: Params, streak: int) -> int:
    return int(-(-streak * p.a // p.b))


def _term(p: Params, streak: int) -> Fraction:
    """The chance that A scores `streak` times and B at least draws level."""
    return Fraction(p.p**streak * (1 - p.p) * p.q ** _needed(p, streak))


def _power(base: str, exponent: int) -> str:
    return "" if exponent == 0 else base if exponent == 1 else f"{base}^{{{exponent}}}"


def _short(value: Fraction) -> str:
    return "< 1e-300" if value and not float(value) else number(value, 3)


def _aside(p: Params) -> str:
    return " The first-roll rule is left out until the last page." if p.first_roll_scores else ""


def _streak(p: Params) -> Page:
    return Page(
        "A turn is a streak",
        f"Each of A's rolls shows {p.a} with chance p = {short_percent(p.p)}. To score exactly n times, A "
        "must roll it n times in a row and then miss. Rolls are independent, so their chances multiply.\n\n"
        f"Each row is p times as likely as the one above: a geometric distribution. B's turn is the same, "
        f"with q = {short_percent(p.q)} and {plural(p.b, 'point')} a roll.{_aside(p)}",
        [
            rf"P(\text{{A scores }} {p.a if p.a > 1 else ''}n) = p^n (1 - p)",
            rf"P(\text{{A scores }} {2 * p.a}) = p^2 (1 - p) {tex_result(p.p**2 * (1 - p.p))}",
        ],
        partial(_streak_picture, p=p),
    )


def _streak_picture(c: Canvas, p: Params) -> None:
    head, *rows = c.area.rows(0.5, 1, 1, 1, 1, 1)
    left = c.area.right - 196
    for x, words in ((10, "n"), (left, "score"), (c.area.right - 80, "chance")):
        c.text(x, head.cy, words, 13, c.theme.muted)
    for streak, row in enumerate(rows):
        c.text(10, row.cy, str(streak), 16, bold=True)
        for roll in range(streak):
            die(c, 48 + 38 * roll, row.cy, 32, p.a, c.theme.warm, p.sides)
        miss = Box.around(48 + 38 * streak, row.cy, 32, 32)
        c.rect(miss, None, c.theme.ghost, radius=7, dashed=True)
        c.text(miss.cx, miss.cy, "miss", 11, c.theme.muted)
        c.text(left, row.cy, f"{streak * p.a:,}", 16, bold=True)
        chance = p.p**streak * (1 - p.p)
        meter(c, Box(c.area.right - 160, row.cy + 4, 158, 10), float(p.p**streak), c.theme.warm)
        c.text(c.area.right - 160, row.cy - 10, percent(chance), 13, align="left")


def _answer(p: Params) -> Page:
    return Page(
        "What B needs",
        "It is easier to find the chance that A does not win. Say A scores n times. To draw level or go "
        f"ahead, B needs k rolls of {p.b}, where k is A's score divided by {p.b} and rounded up.\n\nWhat B "
        "rolls after those does not matter, so B succeeds with chance q to the power k. Adding over every n "
        "gives 1 − W, where W is the chance that A wins.",
        [
            rf"k = \left\lceil \frac{{{p.a if p.a > 1 else ''}n}}{{{p.b}}} \right\rceil",
            r"1 - W = \sum_{n=0}^{\infty} p^n (1 - p)\, q^{k}",
        ],
        partial(_answer_picture, p=p),
    )


def _answer_picture(c: Canvas, p: Params) -> None:
    along = Scale(0, _needed(p, 4) * p.b, 64, c.area.right - 86)
    for streak, row in enumerate(c.area.rows(1, 1, 1, 1, gap=14), 1):
        rolls, x = _needed(p, streak), along(streak * p.a) - 1
        c.line((x, row.cy - 32), (x, row.cy + 32), c.theme.ink, 1.5)
        sides = (("n", "A", streak, p.a, c.theme.warm), ("k", "B", rolls, p.b, c.theme.cool))
        for y, (letter, name, count, face, tone) in zip((row.cy - 13, row.cy + 13), sides, strict=True):
            c.text(0, y, f"{letter} = {count}", 14, tone, bold=True, align="left", room=60)
            blocks, size = (count, face) if face * along.unit >= 5 else (1, count * face)
            for block in range(blocks):
                box = Box(along(block * size), y - 11, max(size * along.unit - 2, 1.5), 22)
                c.rect(box, tone, radius=4)
                if box.w > 28 and size == face:
                    c.text(box.cx, y, str(face), 12, c.theme.on_colour, bold=True)
            c.text(c.area.right, y, f"{name} has {count * face:,}", 13, align="right", room=80)


def _remainders(p: Params, scores: Scores) -> Page:
    answer, period = _reduced(p)
    ratio = f"{_power('p', period)} {_power('q', answer)}"
    firsts = [f"{_power('p', r)} {_power('q', _needed(p, r))}".strip() or "1" for r in range(period)]
    top = " + ".join(firsts if period <= 3 else [*firsts[:2], r"\cdots", firsts[-1]])
    split = (
        "So the whole sum is one geometric series, which comes to"
        if period == 1
        else f"So sort the terms by the remainder of n divided by {period}. Each of the {period} groups is a "
        "geometric series, which comes to"
    )
    return Page(
        "Split the sum by remainder",
        ("Rounding up spoils the pattern from one term to the next, but it repeats. " if period > 1 else "")
        + f"When n rises by {period}, A gains {plural(period * p.a, 'point')}, and B needs exactly "
        f"{plural(answer, 'more roll')}. That multiplies a term by the same ratio each time.\n\n{split} its "
        "first term divided by 1 minus the ratio.",
        [
            rf"1 - W = \frac{{(1 - p){f'({top})' if period > 1 else ''}}}{{1 - {ratio}}}",
            f"W {tex_result(scores.splits[False][0])}",
        ],
        partial(_remainder_picture, p=p),
    )


def _remainder_picture(c: Canvas, p: Params) -> None:
    answer, period = _reduced(p)
    ratio = p.p**period * p.q**answer
    shown = list(range(period)) if period <= 3 else [0, 1, period - 1]
    body = Box.around(c.area.cx, c.area.cy - 10, c.area.w, min(c.area.h - 60, 112 * len(shown)))
    for place, (remainder, row) in enumerate(zip(shown, body.rows(*[1] * len(shown)), strict=True)):
        tone = c.theme.series(place + 2)
        title = f"remainder {remainder}" if period > 1 else "every n"
        if place == 2 and period > 3:
            title = f"and so on, up to {title}"
        c.text(0, row.cy - 34, title, 13, tone, bold=True, align="left")
        *cells, total = Box(1, row.cy - 22, row.w - 2, 54).columns(1, 1, 1, 1.35, gap=24)
        for lap, cell in enumerate(cells):
            streak = remainder + lap * period
            c.rect(cell, c.theme.tint(tone, 0.34 - 0.11 * lap), radius=8)
            c.text(cell.cx, cell.y + 16, f"n = {streak}", 12)
            c.text(cell.cx, cell.y + 37, _short(_term(p, streak)), 14, bold=True, room=cell.w - 6)
            c.arrow((cell.right + 3, cell.cy), (cell.right + 21, cell.cy), tone)
        total = total.inset(22, 0, 0, 0)
        c.text(total.x - 13, total.cy - 4, "…", 14, c.theme.muted)
        c.rect(total, None, tone, 2, radius=8)
        c.text(total.cx, total.y + 16, "sum", 12)
        c.text(
            total.cx, total.y + 37, _short(_term(p, remainder) / (1 - ratio)), 14, bold=True, room=total.w - 6
        )
    words = f"Each arrow multiplies by the ratio, {_short(ratio)}."
    c.text(c.area.cx, body.bottom + 14, words, 14, c.theme.muted, room=c.area.w)


def _ties(p: Params, scores: Scores) -> Page:
    answer, period = _reduced(p)
    _, tie, losses = scores.splits[False]
    blank = (1 - p.p) * (1 - p.q)
    return Page(
        "Where the ties are",
        "The turns are independent, so a pair of scores has the product of their chances. A tie needs a "
        f"score that both can make: 0, or any multiple of {period * p.a:,}. Those cells are one "
        f"more geometric series, with the same ratio.\n\nTies, T, take {percent(tie, decimals=1)} of all "
        f"games, and {percent(blank / tie, decimals=1)} of them are at 0–0. B wins whatever is left.",
        [
            rf"T = \frac{{(1 - p)(1 - q)}}{{1 - {_power('p', period)} {_power('q', answer)}}} "
            + tex_result(tie),
            rf"P(\text{{B wins}}) = 1 - W - T {tex_result(losses)}",
        ],
        still(partial(joint_grid, grid=scores.grids[False])),
    )


def _first_roll(p: Params, scores: Scores) -> Page:
    (_, before, _), (wins, after, _) = scores.splits[False], scores.splits[True]
    ties = [percent(tie, decimals=1) for tie in (before, after)]
    effect = f"stay near {ties[0]}" if ties[0] == ties[1] else f"go from {ties[0]} to {ties[1]}"
    return Page(
        "If the first roll always scores",
        f"Under this rule, which is {'on' if p.first_roll_scores else 'off'} now, a turn that ends at once "
        "scores the face shown. Nobody scores 0: that chance is shared equally by the die's "
        f"{plural(p.sides - 1, 'other face')}.\n\nOnly scores up to {p.sides} change. Add those terms one by "
        f"one, and the rest is the same geometric series as before. Ties {effect}.",
        [
            rf"P(\text{{each other face}}) = \frac{{1 - p}}{{{p.sides - 1}}} "
            + tex_result((1 - p.p) / (p.sides - 1)),
            f"W {tex_result(wins)}",
        ],
        partial(rule_bars, scores=scores, chosen=p.first_roll_scores),
    )
