"""What each choice was worth, how much of a result was luck, and the user's record."""

import statistics
from collections.abc import Sequence

from chancelab import Replay, wording
from chancelab.model.decisions import By, Decided, Match
from chancelab_gui.drawing.kit import Box, Canvas, mark
from chancelab_gui.state.games import Result

RECORD_HEIGHT = 104
_ROW, _SPLIT = 46, 92


def change_text(match: Match, change: float, signed: bool = True) -> str:
    """A difference in the goal. For a chance it is in percentage points."""
    size = abs(change) * (100 if match.is_chance else 1)
    text = "0" if size < 1e-9 else wording.number(size, 2 if size < 1 else 3)
    return (
        ("" if size < 1e-9 or not signed else "+" if change > 0 else "−") + text + " points" * match.is_chance
    )


def verdict_on(match: Match, decision: Decided) -> str:
    if not decision.best or decision.choice is None:
        return ""
    worth, best = match.worth_text(decision.worths[decision.choice]), decision.best[0]
    if decision.choice not in decision.best:
        return f"{worth}, where “{decision.options[best]}” gives {match.worth_text(decision.worths[best])}"
    others = [at for at, each in enumerate(decision.worths) if at not in decision.best and each is not None]
    if not others:
        return f"{worth}, as good as any" if decision.best[1:] else worth
    sign = match.goal.sign(decision.player)
    second = max(others, key=lambda at: sign * (decision.worths[at] or 0))
    return f"{worth}, and “{decision.options[second]}” gives {match.worth_text(decision.worths[second])}"


def made_by_people(replay: Replay, position: float) -> list[Decided]:
    return [
        d for d in replay.decisions if d.by is By.PERSON and d.choice is not None and d.position <= position
    ]


def luck_and_skill(match: Match, result: Result) -> list[tuple[str, str]]:
    """The best play's mean, what the choices changed and what luck did add up to the result."""
    if match.best is None or result.costs is None:
        return []
    skill = -sum(match.goal.sign(player) * cost for player, cost in enumerate(result.costs))
    luck = change_text(match, result.value - match.best - skill)
    return [
        ("Best play", match.worth_text(match.best)),
        ("Choices", change_text(match, skill)),
        ("Luck", luck),
    ]


def paint_choices(c: Canvas, box: Box, replay: Replay, position: float, veiled: bool) -> None:
    """The newest first, and then the split of the result once the game is over."""
    match, theme = replay.match, c.theme
    assert match
    made, is_judged = made_by_people(replay, position), match.best is not None and not veiled
    c.text(
        box.x, box.y + 10, "The choices" if match.people[1:] else "Your choices", 14, bold=True, align="left"
    )
    if is_judged:
        aim = {1: "higher is better", -1: "lower is better"}[match.goal.sign(match.people[0])]
        about = f"{match.label}: {aim}" + " for player 1" * len(match.people[1:])
        c.text(box.x, box.y + 30, about, 12, theme.muted, align="left", room=box.w)
    rest = box.inset(0, 44 if is_judged else 26, 0, 0)
    if is_judged and replay.measures and position >= replay.end and rest.h > _SPLIT:
        _paint_split(c, Box(rest.x, rest.bottom - _SPLIT + 8, rest.w, _SPLIT - 8), match, Result.of(replay))
        rest = rest.inset(0, 0, 0, _SPLIT)
    excuse = match.excuse.removesuffix(" It can still be played.")
    if excuse:
        excuse += " The computer chooses at random." * (len(match.people) < len(match.players))
        taken = c.paragraph(
            rest._replace(h=min(rest.h, 110)), excuse, 12, theme.muted, align="left", top=True
        )
        rest = rest.inset(0, taken + 8, 0, 0)
    elif not made:
        words = (
            "Each choice is weighed against the best one here."
            if is_judged
            else "What they were worth is hidden."
        )
        c.paragraph(rest.inset(0, 6), words, 13, theme.muted, align="left", top=True)
    pitch = _ROW if is_judged else 28
    for row, decision in enumerate(made[::-1][: max(0, int(rest.h // pitch))]):
        y, x = rest.y + row * pitch, rest.x + 26 * is_judged
        c.line((rest.x, y), (rest.right, y), theme.faint, 1)
        who = f"{match.name(decision.player)}: " * len(match.people[1:])
        taken = c.text(x, y + 14, who + decision.chosen, 14, bold=True, align="left", room=0.6 * rest.w)
        c.text(
            rest.right,
            y + 14,
            decision.seen_text,
            12,
            theme.muted,
            align="right",
            room=rest.right - x - taken - 10,
        )
        if is_judged and decision.best:
            is_best = decision.choice in decision.best
            mark(c, rest.x + 9, y + pitch / 2, 9, is_best)
            ink = theme.good if is_best else theme.warm
            c.text(x, y + 33, verdict_on(match, decision), 13, ink, align="left", room=rest.right - x)


def _paint_split(c: Canvas, box: Box, match: Match, result: Result) -> None:
    if parts := luck_and_skill(match, result):
        c.rect(box, c.theme.field, radius=10)
        outcome = (
            ("yes = 100%" if result.value else "no = 0%")
            if match.is_chance
            else wording.number(result.value, 4)
        )
        c.text(
            box.x + 12,
            box.y + 17,
            f"The result ({outcome}) is the sum of",
            12,
            c.theme.muted,
            align="left",
            room=box.w - 24,
        )
        for cell, (name, value) in zip(box.inset(12, 30, 6, 6).columns(3, 4, 4, gap=4), parts, strict=True):
            c.text(cell.x, cell.y + 11, name, 12, c.theme.muted, align="left", room=cell.w)
            c.text(cell.x, cell.y + 31, value, 15, bold=True, align="left", room=cell.w)


def record_words(match: Match, results: Sequence[Result], veiled: bool) -> tuple[str, str, str, str]:
    """The user's rate and what it is of, the best play's, and what the choices have cost."""
    mean = statistics.fmean(each.value for each in results) if results else None
    games = wording.plural(len(results), "game")
    count = (
        f"{sum(each.value for each in results):,.0f} of {games}"
        if match.is_chance
        else f"the mean of {games}"
    )
    best = "?" if veiled else "–" if match.best is None else match.worth_text(match.best)
    costs, cost = [sum(each.costs) for each in results if each.costs], ""
    if costs and not veiled:
        lost = change_text(match, statistics.fmean(costs), signed=False)
        cost = (
            f"The choices cost {lost} a game. The rest is luck."
            if any(costs)
            else "No choice has cost anything. Any gap is luck."
        )
    return "–" if mean is None else match.worth_text(mean), count if results else "no games yet", best, cost


def paint_record(c: Canvas, box: Box, match: Match, results: Sequence[Result], veiled: bool) -> None:
    theme, (rate, count, best, cost) = c.theme, record_words(match, results, veiled)
    c.text(box.x, box.y + 10, match.label, 14, bold=True, align="left", room=box.w)
    c.text(box.x, box.y + 42, rate, 30, theme.cool, bold=True, align="left", room=box.w / 2 - 6)
    c.text(box.x, box.y + 69, count, 12, theme.muted, align="left", room=box.w / 2)
    c.text(box.right, box.y + 42, best, 30, theme.good, bold=True, align="right", room=box.w / 2 - 6)
    c.text(box.right, box.y + 69, "with the best play", 12, theme.muted, align="right", room=box.w / 2)
    c.text(box.x, box.y + 91, cost, 12, theme.muted, align="left", room=box.w)


def paint_report(
    c: Canvas, box: Box, replay: Replay, position: float, results: Sequence[Result], veiled: bool
) -> None:
    """The record above the choices, or beside them in a wide box."""
    assert replay.match
    if box.w > 2.4 * box.h:
        record, choices = box.columns(2, 3, gap=32)
    else:
        record, choices = box._replace(h=RECORD_HEIGHT), box.inset(0, RECORD_HEIGHT + 10, 0, 0)
        c.line((box.x, record.bottom + 2), (box.right, record.bottom + 2), c.theme.border, 1)
    paint_record(c, record, replay.match, results, veiled)
    paint_choices(c, choices, replay, position, veiled)
