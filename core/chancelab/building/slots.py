"""The numbers in a sentence, each of which can become a slider."""

import keyword
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from chancelab.building.contents import Span, entries, read_contents
from chancelab.building.design import COMPARED, MATCHING, Record, Sentence, Source, Step, one_line
from chancelab.errors import InputError
from chancelab.parsing import number_text, parse_number
from chancelab.questions import syntax

S = TypeVar("S", bound=Sentence)

COUNT, WHOLE, CHANCE, AMOUNT, REAL = "count", "whole", "chance", "amount", "real"
"""What a number is. An `AMOUNT` may be any number, and its slider keeps to whole ones if it starts so."""

_SETTINGS = {"even": ("from", "to"), "bell": ("centre", "spread"), "wait": ("average wait",)}
_RESERVED = ("and", "or", "not", "true", "false")


class Slot(NamedTuple):
    """Where a number is written: in which field, and where in its text. `name` suits its slider."""

    field: str
    span: Span
    sort: str
    name: str

    def text(self, sentence: Sentence) -> str:
        return str(getattr(sentence, self.field)[slice(*self.span)])


def slots_of(sentence: Sentence) -> dict[str, Slot]:
    """Those that it has in use, as far as it can be read."""
    with suppress(InputError):
        if isinstance(sentence, Source):
            return _in_source(sentence)
        return _in_step(sentence) if isinstance(sentence, Step) else _in_record(sentence)
    return {}


def _field(sentence: Sentence, field: str, sort: str, name: str) -> dict[str, Slot]:
    text = getattr(sentence, field)
    return {field: Slot(field, (0, len(text)), sort, name)}


def _compared(sentence: Step | Record) -> dict[str, Slot]:
    return _field(sentence, "value", AMOUNT, "target") if sentence.relation in COMPARED else {}


def _in_source(source: Source) -> dict[str, Slot]:
    if source.kind in _SETTINGS:
        fields = zip(("first", "second"), _SETTINGS[source.kind], strict=False)
        return {
            key: slot for field, name in fields for key, slot in _field(source, field, REAL, name).items()
        }
    if source.kind in ("cards", "data"):
        return {}
    held = read_contents(source.holds)
    if held.top:
        return {"top": Slot("holds", held.top, WHOLE, "sides" if source.kind == "die" else "highest number")}
    sort, lead = (CHANCE, "chance of ") if held.shares else (COUNT, "")
    return {
        amount_slot(held.name(place)): Slot("holds", span, sort, lead + held.name(place))
        for place, span in held.spans.items()
    }


def amount_slot(name: str) -> str:
    return f"of {name.casefold()}"


def _in_step(step: Step) -> dict[str, Slot]:
    if step.kind == "groups":
        return {
            f"group {at}": Slot("groups", (start, start + len(entry)), COUNT, f"group {at}")
            for at, (entry, start) in enumerate(entries(step.groups), 1)
            if entry[0].isdigit()
        }
    if step.kind != "until":
        return _field(step, "count", COUNT, "draws") | (_compared(step) if step.kind == "if" else {})
    if step.until == "total":
        ends = (
            _field(step, end, AMOUNT, f"{end} end") for end in ("low", "high") if getattr(step, end).strip()
        )
        return _field(step, "start", WHOLE, "start") | {
            key: slot for end in ends for key, slot in end.items()
        }
    return _field(step, "count", COUNT, "times") | _compared(step) if step.until in ("shows", "row") else {}


def _in_record(record: Record) -> dict[str, Slot]:
    if record.kind == "formula":
        numbers = (each for each in syntax.tokens(record.formula) if each.kind == syntax.NUMBER)
        return {
            f"number {at}": Slot("formula", (each.place, each.place + len(each.text)), AMOUNT, "factor")
            for at, each in enumerate(numbers, 1)
        }
    if record.kind in ("best", "draw"):
        return _field(record, "count", COUNT, "how many best" if record.kind == "best" else "which draw")
    return _compared(record) if record.kind in MATCHING else {}


def with_number(sentence: S, key: str, value: Fraction | int) -> S:
    """With another number in one slot, written in the same way."""
    slot = slots_of(sentence)[key]
    with suppress(InputError):
        if parse_number(slot.text(sentence)) == value:
            return sentence
    text = written(value, slot.sort == CHANCE)
    whole = getattr(sentence, slot.field)
    changes: dict[str, Any] = {slot.field: whole[: slot.span[0]] + text + whole[slot.span[1] :]}
    return replace(sentence, **changes)


def with_values(sentence: S, values: Mapping[str, Any]) -> S:
    """With each slider's number as in `values`, which go by parameter."""
    for slider in sentence.sliders:
        if slider.slot in slots_of(sentence) and (name := identifier(slider.name)) in values:
            sentence = with_number(sentence, slider.slot, values[name])
    return sentence


def written(value: Fraction | int, is_chance: bool = False) -> str:
    percent = number_text(100 * value)
    return f"{percent}%" if is_chance and "/" not in percent else number_text(value)


def identifier(name: str) -> str:
    """What commands, questions and formulas call a measure or a slider: “Longest run” is `longest_run`."""
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", one_line(name)).casefold())
    word = "_".join("".join(c if f"a{c}".isidentifier() and c.isalnum() else " " for c in plain).split())
    if not (word.isidentifier() and re.match(r"[^\W\d]", word)):
        word = f"n_{word}".rstrip("_")
    return f"the_{word}" if keyword.iskeyword(word) or word in _RESERVED else word


def free_name(name: str, taken: Iterable[str]) -> str:
    """`name`, with a number after it if one of the others has its identifier."""
    used, found, number = set(map(identifier, taken)), name, 1
    while identifier(found) in used:
        found = f"{name} {(number := number + 1)}"
    return found
