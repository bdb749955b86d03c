"""Puts a strategy into words, where a simple rule is as good as the whole table."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chancelab import wording
from chancelab.model.sheet import Column, Sheet, titles_of

_MOST_CONDITIONS = 3

Span = tuple[int, int]
"""The first and the last of a column's codes."""


def in_words(sheets: Sequence[Sheet]) -> list[str]:
    """For each decision that has a choice to make, its rule, or nothing if it has no simple one."""
    places = defaultdict[str, list[Sheet]](list)
    for sheet, title in zip(sheets, titles_of(sheets), strict=True):
        if sheet.options[1:]:
            places[title].append(sheet)
    rules = {title: wording.capitalised(_rule(same)) for title, same in places.items()}
    return [f"{title}: {rule}" if rule and len(rules) > 1 else rule for title, rule in rules.items()]


def _rule(sheets: list[Sheet]) -> str:
    if all(sheet.is_best.all() and not sheet.choices.any() for sheet in sheets):
        return f"{_among(sheets)} as good as any other."
    for text in sheets[0].texts:
        if all(each.texts[choice] == text for each in sheets for choice in set(each.choices.tolist())):
            return f"always {_doing(text)}."
    for at, name in enumerate(sheets[0].names):
        if all(_avoids(sheet, at) for sheet in sheets):
            return f"choose anything but “{name}”."
    if sheets[1:] or len(set(sheets[0].choices.tolist())) != 2:
        return ""
    rules = [
        _threshold(sheets[0], option) for option in sorted(set(sheets[0].choices.tolist()), reverse=True)
    ]
    return min(filter(None, rules), key=lambda rule: rule[0], default=(0, ""))[1]


def _among(sheets: list[Sheet]) -> str:
    texts = sheets[0].texts
    return f"each of {wording.listed(texts)} is" if not (sheets[1:] or texts[4:]) else "each option is"


def _doing(text: str) -> str:
    """A word is taken for a verb, as in “hold”."""
    return f"say {text}" if text in ("yes", "no") else text if text[0].islower() else f"choose {text}"


def _avoids(sheet: Sheet, part: int) -> bool:
    return len(sheet) < 1000 and all(
        [option != sheet.seen_at(row)[part] for option in sheet.options] == sheet.is_best[row].tolist()
        for row in range(len(sheet))
    )


def _threshold(sheet: Sheet, option: int) -> tuple[int, str] | None:
    """How long the rule is and its words, if an option is taken just where some bounds all hold."""
    taken, columns = sheet.choices == option, sheet.columns
    spans = {at: (int(c.codes[taken].min()), int(c.codes[taken].max())) for at, c in enumerate(columns)}

    def inside(bounds: dict[int, Span]) -> NDArray[np.bool_]:
        holds = [
            (low <= columns[at].codes) & (columns[at].codes <= high) for at, (low, high) in bounds.items()
        ]
        return np.logical_and.reduce([np.ones(len(sheet), bool), *holds])  # type: ignore[no-any-return]

    if (inside(spans) != taken).any():
        return None
    for at in reversed(range(len(columns))):  # Drop each bound that the others make needless.
        last = len(columns[at].values) - 1
        for low, high in ((0, None), (None, last)):
            wider = spans | {
                at: (spans[at][0] if low is None else low, spans[at][1] if high is None else high)
            }
            spans = wider if (inside(wider) == taken).all() else spans
        if spans[at] == (0, last):
            del spans[at]
    said = [_condition(columns[at], span) for at, span in spans.items()]
    if len(said) > _MOST_CONDITIONS or not all(said):
        return None
    other, when = int(sheet.choices[~taken][0]), f"when {wording.listed(said)}"
    if len(columns) == 1 and columns[0].is_numeric:
        when = "at " + said[0].removeprefix(f"{columns[0].name} is ")
    rule = f"{_doing(sheet.texts[option])} {when}, and otherwise {_doing(sheet.texts[other])}."
    ties = np.flatnonzero(sheet.is_best[:, option] & sheet.is_best[:, other])
    if len(ties) == 1 and len(columns) == 1:
        rule += f" At {columns[0].text(columns[0].codes[ties[0]])}, either is as good."
    return len(said) + sum(" from " in each for each in said), rule


def _condition(column: Column, span: Span) -> str:
    (low, high), last = span, len(column.values) - 1
    if not column.is_numeric:
        return f"{column.name} is {column.text(low)}" if low == high else ""
    if low == high:
        return f"{column.name} is {column.text(low)}"
    if low and high < last:
        return f"{column.name} is from {column.text(low)} to {column.text(high)}"
    return f"{column.name} is " + (f"{column.text(low)} or more" if low else f"{column.text(high)} or less")
