"""A class's results from typed or pasted text, with an account of how they were read."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from chancelab.errors import InputError
from chancelab.model.measures import Measure, is_whole
from chancelab.observed import sheet
from chancelab.observed.text.cells import by_place, words_of
from chancelab.observed.text.layouts import Plan, plans_for
from chancelab.observed.text.numerals import EITHER, has_decimal_commas, number_of
from chancelab.observed.text.styles import styles_of
from chancelab.observed.text.tallying import MAX_RESULTS, MAX_VALUES, carry_out
from chancelab.parsing import quoted, split_list

__all__ = ["MAX_GUESSES", "MAX_RESULTS", "MAX_VALUES", "Reading", "as_text", "read_guesses", "read_results"]

MAX_GUESSES = 60


class Reading(NamedTuple):
    """Distinct sorted `values` with their `counts`. `layout` is the key in `layouts` that was used."""

    values: tuple[float, ...]
    counts: tuple[int, ...]
    problems: tuple[str, ...]
    how: str
    layouts: Mapping[str, str]
    layout: str


def read_results(text: str, measure: Measure, label: str = "", layout: str = "") -> Reading:
    """Reads in the given layout if it applies, else in the likeliest. Raises `InputError` past a limit."""
    offered: dict[str, tuple[str, Plan, str]] = {}
    for index, (style, rows, cells) in enumerate(styles_of(sheet.tidied(text), measure, label)):
        for plan in plans_for(rows, cells):
            key = f"{style.key}/{plan.key}" if index else plan.key
            offered[key] = (f"{plan.label}, {style.label}" if index else plan.label, plan, style.note)
    if layout not in offered:
        layout = next(iter(offered))
    _, plan, note = offered[layout]
    tally, problems, how = carry_out(plan)
    values = tuple(sorted(tally))
    layouts = {key: each[0] for key, each in offered.items()}
    return Reading(values, tuple(map(tally.__getitem__, values)), problems, how + note, layouts, layout)


def as_text(values: Sequence[float], counts: Sequence[int], measure: Measure) -> str:
    """Text that `read_results` reads back to the same results."""

    def lines(texts: Sequence[str], between: str = ": ") -> str:
        return "\n".join(f"{text}{between}{count}" for text, count in zip(texts, counts, strict=True))

    words = words_of(measure)
    if not words:
        return lines([_number_text(float(value), measure, len(values) < 200) for value in values])
    names = [words[int(value)] for value in values]
    in_quotes = ['"' + name.replace('"', '""') + '"' for name in names]
    for text in (lines(names), "Value\tCount\n" + lines(in_quotes, "\t")):
        with suppress(InputError):
            if read_results(text, measure)[:3] == (tuple(values), tuple(counts), ()):
                return text
    # Names that are blank or alike can only be told apart by their places.
    return lines([by_place(words, int(value)) for value in values])


def _number_text(value: float, measure: Measure, fractions: bool) -> str:
    text = repr(value).removesuffix(".0")
    if fractions and len(text) > 12 and float(simple := Fraction(value).limit_denominator(1000)) == value:
        return min(text, str(simple), key=len)
    return text + "0" if is_whole(measure) and EITHER.fullmatch(text) else text


def read_guesses(text: str) -> tuple[float, ...]:
    """Numbers in a list, in their order. Raises `InputError` for an entry that is not one."""
    too_many = InputError(f"There may be {MAX_GUESSES} guesses at most.")
    if len(text) > 100 * MAX_GUESSES:
        raise too_many
    text = re.sub(r"\s*[\n\t]\s*", ";", sheet.tidied(text).strip())
    text = re.sub(r" */ *", "/", re.sub(r"\s+%", "%", text))
    if re.fullmatch(r"0,[0-9]+%?(?: +0,[0-9]+%?)*|[0-9]+,[0-9]+%", text):
        text = text.replace(" ", ";") + ";"
    try:
        if re.fullmatch(r"[+−-]?[0-9]+,[0-9]+", text) and not re.search(",0[0-9]", text):
            raise InputError(f"{quoted(text)} could be one number or two, so use a point or a semicolon")
        entries = split_list(text, whole=False)
        if len(entries) <= MAX_GUESSES:
            comma = has_decimal_commas(entries)
            return tuple(number_of(entry, comma and "," in entry) for entry in entries)
    except InputError as error:
        raise InputError(f"{error}.") from None
    raise too_many
