"""Reads what a step or a measure looks for: a thing, a list of things, or a comparison."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from chancelab.building import slots
from chancelab.building.contents import as_entry, entries, read_items, thing_of
from chancelab.building.design import COMPARED, RELATIONS, Flaw, Record, Step, one_line
from chancelab.building.kinds import Kinds
from chancelab.building.meaning import Ends, Match, Number, Site, Supply
from chancelab.errors import InputError
from chancelab.parsing import quoted
from chancelab.wording import capitalised


class _Named(NamedTuple):
    """One thing that is looked for. If it is a number or a range, it has `ends`."""

    text: str
    kinds: set[int]
    ends: Ends | None = None


def read_match(
    sentence: Step | Record, sites: Sequence[Site], same: bool, number: Callable[[str], Number]
) -> Match:
    """With `same`, the draw may be asked to be like the one before. `number` reads one of its slots."""
    relation, value = sentence.relation, one_line(sentence.value)
    supplies = list(dict.fromkeys(site.supply for site in sites))
    if relation == "same" and same:
        check_kinds(supplies, "relation")
        return Match(relation, RELATIONS[relation])
    if relation in COMPARED:
        if not any(each.numeric for each in supplies):
            raise Flaw("Words cannot be compared with a number. Choose one of them.", "relation")
        if relation == "exactly" and all(each.continuous for each in supplies if each.numeric):
            raise Flaw("A random number is never exactly anything. Choose at least or at most.", "relation")
        return Match(relation, RELATIONS[relation], number=number("value"))
    if all(each.continuous for each in supplies):
        raise Flaw("For a random number, choose at least or at most.", "relation")
    table = supplies[0].table
    if relation in ("even", "odd"):
        rest = table.scale * (relation == "odd")
        found = {kind for kind, unit in enumerate(table.units) if unit % (2 * table.scale) == rest}
        return _match(relation, relation, [_Named(f"{relation} number", found)], supplies)
    if not value or relation == "same":
        raise Flaw("Choose what to look for.", "value" if relation == "among" else "relation")
    try:
        named = list(_listed(sentence, table, number)) if relation == "among" else [_one(value, table)]
    except InputError as error:
        raise Flaw(capitalised(str(error)), "value") from None
    return _match(relation, f"{RELATIONS[relation]} {value}".strip(), named, supplies)


def check_kinds(supplies: Sequence[Supply], field: str) -> None:
    if any(each.continuous for each in supplies):
        raise Flaw("A random number never repeats, so it has no kinds.", field)


def _slider_called(text: str, table: Kinds) -> _Named | None:
    for kind, each in table.sliding.items():
        if text.casefold() in (each.name.casefold(), as_entry(each.name).casefold()):
            value = Number(0, each.parameter)
            return _Named(text, {kind}, Ends(value, value))
    return None


def _one(text: str, table: Kinds) -> _Named:
    with suppress(InputError):
        if not isinstance(thing := thing_of(text), str):
            return _Named(text, table.named(text), Ends(Number(thing), Number(thing)))
    return _slider_called(text, table) or _Named(text, table.named(text))


def _listed(sentence: Step | Record, table: Kinds, number: Callable[[str], Number]) -> Iterator[_Named]:
    given = {(slot.item, slot.role): number(key) for key, slot in slots.sliding_items(sentence).items()}
    for at, (entry, _) in enumerate(entries(sentence.value if given else one_line(sentence.value))):
        if found := _slider_called(entry, table):
            yield found
            continue
        kinds, item = table.listed(entry), read_items(entry)[0]
        if item.amount_span or isinstance(item.thing, str):
            yield _Named(entry, kinds)
            continue
        low = given.get((at, slots.BOTTOM if item.last_span else slots.VALUE), Number(item.thing))
        ends = Ends(low, given.get((at, slots.TOP), Number(item.last)) if item.last_span else low)
        yield _Named(entry, set() if ends.slides else kinds, ends)


def _match(relation: str, words: str, named: list[_Named], supplies: list[Supply]) -> Match:
    """A number need not be there now if a slider may bring it."""
    table, held = supplies[0].table, {kind for each in supplies for kind in each.kinds}
    values_slide = any(each.has_sliding_values for each in supplies)
    for text, kinds, ends in named:
        may_come = values_slide and (ends is not None or relation in ("even", "odd"))
        may_come = may_come or bool(ends and ends.slides and min(held) < len(table.units))
        if not (kinds & held or may_come):
            where = supplies[0].name if len(supplies) == 1 else "what is drawn"
            raise Flaw(
                f"There is no {quoted(text)} in {where}.", "value" if relation == "among" else "relation"
            )
    found = set().union(*(each.kinds for each in named))
    ranges = tuple(each.ends for each in named if each.ends)
    if not (values_slide or any(ends.slides for ends in ranges)):
        return Match(relation, words, frozenset(held - found if relation == "not" else held & found))
    others = frozenset(kind for kind in held & found if kind >= table.numbers)
    told = tuple(_told(relation, named)) if any(ends.slides for ends in ranges) else ()
    return Match(relation, words, others, ranges=ranges, told=told)


def _told(relation: str, named: list[_Named]) -> Iterator[str | Number]:
    for at, (text, _, ends) in enumerate(named):
        yield ", " if at else f"{RELATIONS[relation]} ".lstrip()
        if ends and ends.slides:
            yield ends.low
            yield from (" to ", ends.high) if ends.low != ends.high else ()
        else:
            yield text
