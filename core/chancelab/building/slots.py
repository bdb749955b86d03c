"""The numbers in a sentence, each of which can become a slider."""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from chancelab.building.contents import Contents, Item, Span, entries, read_contents, read_items
from chancelab.building.design import COMPARED, MATCHING, Record, Sentence, Source, Step, Threshold, one_line
from chancelab.errors import InputError
from chancelab.parsing import number_text, parse_number
from chancelab.questions import syntax

S = TypeVar("S", bound=Sentence)

COUNT, WHOLE, CHANCE, AMOUNT, REAL = "count", "whole", "chance", "amount", "real"
"""What a number is. An `AMOUNT` may be any number, and its slider keeps to whole ones if it starts so."""

VALUE, BOTTOM, TOP, HOW_MANY = "value", "bottom", "top", "amount"
"""The parts that a number can play in an item of a list."""

_SETTINGS = {"even": ("from", "to"), "bell": ("centre", "spread"), "wait": ("average wait",)}
_VALUES = {"coin": "side value", "die": "face value", "spinner": "slice value"}
_MOST_ITEMS = 100
"""In a longer list, only so many values and ranges are offered."""
_RESERVED = ("and", "or", "not", "true", "false")


class Slot(NamedTuple):
    """Where a number is written: in which field, and where in its text. `name` suits its slider.

    In a list, it plays a `role` in the `item` with this index.
    """

    field: str
    span: Span
    sort: str
    name: str
    item: int = -1
    role: str = ""

    def text(self, sentence: Sentence) -> str:
        return str(getattr(sentence, self.field)[slice(*self.span)])


def slots_of(sentence: Sentence) -> dict[str, Slot]:
    """Those that it has in use, as far as it can be read."""
    with suppress(InputError):
        if isinstance(sentence, Source):
            return _in_source(sentence)
        if isinstance(sentence, Threshold):
            return _field(sentence, "value", AMOUNT, "threshold")
        return _in_step(sentence) if isinstance(sentence, Step) else _in_record(sentence)
    return {}


def _field(sentence: Sentence, field: str, sort: str, name: str) -> dict[str, Slot]:
    text = getattr(sentence, field)
    return {field: Slot(field, (0, len(text)), sort, name)}


def _compared(sentence: Step | Record) -> dict[str, Slot]:
    if sentence.relation == "among":
        with suppress(InputError):
            found = _in_list(read_items(sentence.value), "value", "target", "highest target", "lowest target")
            return {
                key: slot
                for key, slot in found.items()
                if not read_items(sentence.value)[slot.item].amount_span
            }
    return _field(sentence, "value", AMOUNT, "target") if sentence.relation in COMPARED else {}


@lru_cache(maxsize=32)
def _in_source(source: Source) -> dict[str, Slot]:
    if source.kind in _SETTINGS:
        fields = zip(("first", "second"), _SETTINGS[source.kind], strict=False)
        return {
            key: slot for field, name in fields for key, slot in _field(source, field, REAL, name).items()
        }
    if source.kind == "cards":
        return {}
    items, sliding = read_items(source.holds, source.kind == "data"), {each.slot for each in source.sliders}
    is_usual_die = source.kind == "die" and len(items) == 1 and items[0].thing == 1
    top = "sides" if is_usual_die else "highest number"
    values = _in_list(items, "holds", _VALUES.get(source.kind, "value"), top, "lowest number")
    counted = {at: item for at, item in enumerate(items) if item.amount_span}
    moving = {slot.item for key, slot in values.items() if key in sliding}
    times = Counter(item.name.casefold() for at, item in enumerate(items) if counted and at not in moving)
    amounts = {}
    for at, item in counted.items():
        assert item.amount_span
        key = item_slot(HOW_MANY, at)
        if key not in sliding and at not in moving and times[item.name.casefold()] == 1:
            key = amount_slot(item.name)
        sort, lead = (CHANCE, "chance of ") if item.is_share else (COUNT, "")
        lead = lead or "how many " * (not isinstance(item.thing, str))
        amounts[key] = Slot("holds", item.amount_span, sort, lead + item.name, at, HOW_MANY)
    return amounts | values


def _in_list(items: Sequence[Item], field: str, value: str, top: str, bottom: str) -> dict[str, Slot]:
    """The values and the ends of ranges. The last three arguments name their sliders."""
    found = []
    for at, item in enumerate(items[:_MOST_ITEMS]):
        if item.last_span:
            found.append(Slot(field, item.span, WHOLE, bottom, at, BOTTOM))
            found.append(Slot(field, item.last_span, WHOLE, top, at, TOP))
        elif not isinstance(item.thing, str):
            found.append(Slot(field, item.span, AMOUNT, value, at, VALUE))
    return {item_slot(slot.role, slot.item, len(items) == 1): slot for slot in found}


def item_slot(role: str, index: int, is_alone: bool = False) -> str:
    return role if is_alone and role in (BOTTOM, TOP) else f"{role} {index + 1}"


def item_of(key: str) -> tuple[str, int] | None:
    """The role and the index that `item_slot` made a key of."""
    found = re.fullmatch(rf"({BOTTOM}|{TOP})|({VALUE}|{BOTTOM}|{TOP}|{HOW_MANY}) ([0-9]{{1,6}})", key)
    return found and (found[1] or found[2], int(found[3] or 1) - 1)


def sliding_items(sentence: Sentence) -> dict[str, Slot]:
    """The slots in its list that have sliders."""
    keys = {each.slot for each in sentence.sliders}
    found = slots_of(sentence) if keys else {}
    return {key: slot for key, slot in found.items() if key in keys and slot.role}


def value_names(source: Source) -> dict[int, str]:
    """An item whose value is a slider goes by that slider's name. These are by the item's index."""
    names = {each.slot: one_line(each.name) for each in source.sliders}
    return {slot.item: names[key] for key, slot in sliding_items(source).items() if slot.role == VALUE}


def reading_of(source: Source) -> tuple[str, bool, frozenset[int]]:
    """The arguments of `read_contents`. What a slider moves is kept apart from what it may equal."""
    apart = frozenset(slot.item for key, slot in sliding_items(source).items() if not key.startswith("of "))
    return source.holds, source.kind == "data", apart


def held_in(source: Source) -> Contents:
    """Raises `InputError`."""
    return read_contents(*reading_of(source))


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
    text, whole = written(value, slot.sort == CHANCE), getattr(sentence, slot.field)
    changed = whole[: slot.span[0]] + text + whole[slot.span[1] :]
    if slot.role:
        changed = _reading_right(changed, whole, slot, value, sentence.kind == "data")
    changes: dict[str, Any] = {slot.field: changed}
    return replace(sentence, **changes)


def _reading_right(changed: str, was: str, slot: Slot, value: Fraction | int, literal: bool) -> str:
    """`changed`, or the list in its plainest form if that would be misread, as “3 of 0.5” would."""
    items = list(read_items(was, literal))
    part: dict[str, Any] = {{TOP: "last", HOW_MANY: "amount"}.get(slot.role, "thing"): value}
    items[slot.item] = items[slot.item]._replace(**part)

    def meaning(items: Iterable[Item]) -> list[object]:
        return [(each.thing, each.amount, each.is_share, each.last) for each in items]

    with suppress(InputError):
        if meaning(read_items(changed, literal)) == meaning(items):
            return changed
    return ", ".join(_plainly(item, was) for item in items)


def _plainly(item: Item, text: str) -> str:
    name = text[slice(*item.span)] if isinstance(item.thing, str) else item.name
    if item.last_span:
        return f"{name} to {item.last}"
    if not item.amount_span:
        return name
    return f"{name} {written(item.amount, True)}" if item.is_share else f"{item.amount} × {name}"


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
