"""A strategy, and the choices of a played game, as tables."""

from collections.abc import Sequence

from chancelab.model.replay import Replay
from chancelab.model.sheet_view import Line
from chancelab.tables.table import Table


def strategy_table(title: str, lines: Sequence[Line]) -> Table:
    """A row for each situation, with the worth of each option."""
    seen = list(dict.fromkeys(name for line in lines for name, _ in line.seen))
    options = list(dict.fromkeys(option for line in lines for option in line.options))
    rows = [
        [
            line.where,
            *(_number(dict(line.seen).get(name)) for name in seen),
            " or ".join(line.options[at] for at in line.best),
            *map(dict(zip(line.options, line.worths, strict=True)).get, options),
        ]
        for line in lines
    ]
    return Table(
        title, ["Decision", *seen, "Best", *(f"Worth of {each}" for each in options)], rows
    ).trimmed()


def _number(text: str | None) -> str | int | None:
    digits = (text or "").replace(",", "").replace("−", "-")
    return int(digits) if digits.removeprefix("-").isdecimal() else text


def choices_table(title: str, replay: Replay) -> Table:
    match, rows = replay.match, []
    for each in replay.decisions:
        if match and each.choice is not None:
            best = (
                [each.options[each.best[0]], each.worths[each.choice], each.worths[each.best[0]]]
                if each.best
                else [None] * 3
            )
            rows.append([match.name(each.player), each.seen_text, each.chosen, *best])
    return Table(
        title, ["Player", "Saw", "Chose", "Best", "Worth of the choice", "Worth of the best"], rows
    ).trimmed()
