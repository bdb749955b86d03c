"""Reads the sources and the steps of a design, and says where the first one makes no sense."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from chancelab.building import design as limits
from chancelab.building import slots
from chancelab.building.contents import entries, read_items
from chancelab.building.design import Design, Flaw, Record, Sentence, Source, Step, one_line
from chancelab.building.kinds import Sliding, kinds_of
from chancelab.building.matching import check_kinds, read_match
from chancelab.building.meaning import Action, Ends, Match, Number, Site, Stretch, Supply
from chancelab.building.names import record_ids, record_labels, source_names
from chancelab.building.slots import identifier, sliding_items, slots_of, with_number
from chancelab.errors import InputError
from chancelab.model.params import Integer, Numeric, Probability, Real
from chancelab.parsing import parse_number, quoted
from chancelab.wording import capitalised

_LARGEST = 10**12
_EXAMPLES = {
    "coin": "heads, tails",
    "die": "1-6",
    "spinner": "hit 70%, miss",
    "bag": "5 red, 3 blue",
    "data": "25, 31, 28",
}


@contextmanager
def at(part: str, index: int, field: str = "") -> Iterator[None]:
    """Gives any complaint its place."""
    try:
        yield
    except Flaw as flaw:
        raise Flaw(flaw.cause, flaw.field or field, part, index) from None
    except InputError as error:
        raise Flaw(capitalised(str(error)), field, part, index) from None


class Reader:
    """Making one reads the sources and the steps."""

    def __init__(self, design: Design) -> None:
        self.design, self.labels, self.ids = design, record_labels(design), record_ids(design)
        self.parameters: list[Numeric] = []
        _check_size(design)
        numbers, widest = [], []
        for index, source in enumerate(design.sources):
            with at("sources", index, "holds" * (source.kind in _EXAMPLES)):
                numbers.append(self._numbers(source))
                widest.append(self._widest(source, numbers[-1]))
        texts = tuple(slots.reading_of(each) for each in widest if each.kind in _EXAMPLES)
        cards = any(source.kind == "cards" for source in design.sources)
        self.table = kinds_of(texts, cards, tuple(self._sliding()))
        self.supplies: tuple[Supply, ...] = ()
        for index, name in enumerate(source_names(design)):
            with at("sources", index):
                self.supplies += (self._supply(index, name, widest[index], numbers[index]),)
        self.actions: tuple[Action, ...] = ()
        for index, step in enumerate(design.steps):
            with at("steps", index):
                self.actions += (self._action(index, step),)

    # Numbers

    def number(self, sentence: Sentence, key: str) -> Number:
        slot = slots_of(sentence)[key]
        is_whole = slot.sort in (slots.COUNT, slots.WHOLE)
        if not slot.text(sentence).strip():
            raise Flaw("A number is missing here.", slot.field)
        value = _parsed(slot.text(sentence), is_whole, slot.field)
        slider = next((each for each in sentence.sliders if each.slot == key), None)
        if slider is None:
            return Number(value)
        name, label = identifier(slider.name), capitalised(one_line(slider.name))
        if not label or len(label) > limits.MAX_NAME:
            raise Flaw(f"A slider needs a name of up to {limits.MAX_NAME} characters.", slot.field)
        if name in (*(each.name for each in self.parameters), *self.ids):
            raise Flaw(f"The name “{label}” is taken. Give this slider another.", slot.field)
        if len(self.parameters) == limits.MAX_SLIDERS:
            raise Flaw(f"An experiment may have {limits.MAX_SLIDERS} sliders at most.", slot.field)
        low, high = (_parsed(end, is_whole, slot.field) for end in (slider.low, slider.high))
        low, high = min(low, value), max(high, value)
        most = {slots.CHANCE: 1, slots.COUNT: limits.MAX_THINGS}.get(slot.sort)
        if low >= high or (most and (low < 0 or high > most)):
            within = f", within 0 to {most:,}" if most else ""
            raise Flaw(f"The slider “{label}” must run from a lower to a higher number{within}.", slot.field)
        is_whole = is_whole or (slot.sort == slots.AMOUNT and all(type(n) is int for n in (value, low, high)))
        kind = Integer if is_whole else Probability if slot.sort == slots.CHANCE else Real
        self.parameters.append(kind(name, value, low, high, label=label))
        return Number(value, name)

    def read_thresholds(self) -> None:
        for index, threshold in enumerate(self.design.thresholds):
            with at("thresholds", index):
                if not self.number(threshold, "value").slider:
                    raise Flaw("It needs a slider, whose slot is “value”.", "value")

    # Sources

    def _parameter(self, name: str) -> Numeric:
        return next(each for each in self.parameters if each.name == name)

    def _numbers(self, source: Source) -> dict[str, Number]:
        """The settings of a random number, or those in a list that are sliders."""
        if source.kind in _EXAMPLES and not slots.held_in(source).things:
            raise InputError(f"Say what it holds, as in “{_EXAMPLES[source.kind]}”.")
        keys = sliding_items(source) if source.kind in _EXAMPLES else slots_of(source)
        return {key: self.number(source, key) for key in keys}

    def _widest(self, source: Source, numbers: dict[str, Number]) -> Source:
        """With each range as long as its sliders can make it."""
        for key, slot in sliding_items(source).items():
            if slot.role in (slots.BOTTOM, slots.TOP):
                parameter = self._parameter(numbers[key].slider)
                source = with_number(
                    source, key, int(parameter.high if slot.role == slots.TOP else parameter.low)
                )
                try:
                    slots.held_in(source)
                except InputError as error:
                    raise InputError(f"The slider “{parameter.label}” reaches too far. {error}") from None
        return source

    def _sliding(self) -> Iterator[Sliding]:
        for index, source in enumerate(each for each in self.design.sources if each.kind in _EXAMPLES):
            for name in slots.value_names(source).values():
                parameter = self._parameter(identifier(name))
                yield Sliding(parameter.name, name, isinstance(parameter, Integer), index)

    def _supply(
        self, index: int, names: tuple[str, str], widest: Source, numbers: dict[str, Number]
    ) -> Supply:
        source, table = self.design.sources[index], self.table
        if len(names[0]) > limits.MAX_NAME:
            raise Flaw(f"A name may have {limits.MAX_NAME} characters at most.", "name")
        if source.kind == "cards":
            return Supply(index, "cards", *names, table, tuple(table.cards), (1,) * len(table.cards))
        if source.kind not in _EXAMPLES:
            return Supply(index, source.kind, *names, table, settings=tuple(numbers.values()))
        held, items = slots.held_in(widest), read_items(widest.holds, source.kind == "data")
        words = [thing for thing in held.things if isinstance(thing, str)]
        if source.kind == "coin" and len(held.things) != 2:
            raise Flaw("A coin has two sides, as in “heads 60%, tails”. For more, choose a spinner.", "holds")
        if source.kind == "data" and 0 < 2 * len(words) <= len(held.things) - 1:
            raise Flaw(f"{quoted(words[0])} is not a number, as the other values are.", "holds")
        given = {(slot.item, slot.role): numbers[key] for key, slot in sliding_items(source).items()}
        sliders = {
            held.places[at]: each.slider for (at, role), each in given.items() if role == slots.HOW_MANY
        }
        if sliders and held.shares and None not in held.amounts:
            raise Flaw("With a slider, one kind must take the rest, as in “hit 70%, miss”.", "holds")
        kinds, stretches = list(table.of(held)), []
        for item, name in slots.value_names(source).items():
            if table.named(name) or not any(map(str.isalpha, name)):
                raise Flaw(
                    f"“{name}” could be something that is drawn. Give this slider another name.", "holds"
                )
            kinds[held.places[item]] = next(kind for kind, each in table.sliding.items() if each.name == name)
        for item, (place, each) in enumerate(zip(held.places, items, strict=True)):
            if each.last_span:
                low, high = given.get((item, slots.BOTTOM)), given.get((item, slots.TOP))
                ends = Ends(low or Number(int(each.thing)), high or Number(each.last))
                reach = range(int(each.thing), each.last + 1)
                stretches += [Stretch(ends, range(place, place + len(reach)), reach)] * (
                    ends.slides or len(items) == 1
                )
        is_plain = not any(each.amount_span for each in items) and held.amounts == (1,) * len(words)
        supply = Supply(index, source.kind, *names, table, tuple(kinds), held.amounts, held.shares, sliders)
        once_each = is_plain and source.kind != "coin"
        return replace(supply, stretches=tuple(stretches), once_each=once_each, rounded=table.rounds(held))

    # Steps

    def _source(self, number: int, field: str) -> Supply:
        if not 1 <= number <= len(self.supplies):
            raise Flaw("Choose what to draw from.", field)
        return self.supplies[number - 1]

    def _action(self, index: int, step: Step) -> Action:
        supply, more = self._source(step.source, "source"), dict[str, Any]()
        if step.kind == "groups":
            if supply.kind not in limits.EMPTIED:
                raise Flaw("Only a bag, a pack of cards or your data can be shuffled into groups.", "source")
            more = {"groups": self._groups(step)}
        elif step.kind == "if":
            if not 1 <= step.after <= index:
                cause = "Choose which earlier step to look at." if index else "“If” needs a step before it."
                raise Flaw(cause, "after")
            earlier = self.actions[step.after - 1]
            if earlier.groups:
                raise Flaw("A shuffle into groups has no last draw to look at.", "after")
            more = {"after": earlier.index, "match": self.match(step, earlier.sites)}
            more["otherwise"] = self._source(step.otherwise, "otherwise") if step.otherwise else None
        elif step.kind == "until":
            more = self._stop(step, Action(index, "until", supply, True))
        if "count" in slots_of(step):
            more["count"] = self.number(step, "count")
        action = Action(index, step.kind, supply, step.put_back and step.kind != "groups", **more)
        for site in action.sites:
            if site.keeps and site.supply.shares:
                advice = "Give counts, as in “7 red, 3 blue”, or put each one back."
                raise Flaw(f"{capitalised(site.supply.name)} has chances, so it cannot be emptied. {advice}")
        return action

    def _groups(self, step: Step) -> tuple[Number | None, ...]:
        with at("steps", 0, "groups"):
            sizes = [entry for entry, _ in entries(step.groups)]
        is_rest = bool(sizes) and bool(re.fullmatch(r"(?i)(?:and )?(?:the )?rest", sizes[-1]))
        if not 2 <= len(sizes) <= limits.MAX_GROUPS or len(slots_of(step)) != len(sizes) - is_rest:
            raise Flaw(
                f"Give the sizes of 2 to {limits.MAX_GROUPS} groups, as in “6, 6” or “6, rest”.", "groups"
            )
        return (*(self.number(step, key) for key in slots_of(step)), *[None] * is_rest)

    def _stop(self, step: Step, action: Action) -> dict[str, Any]:
        supply, more = action.supply, dict[str, Any](until=step.until, by=step.by)
        if step.until in ("shows", "row"):
            return more | {"match": self.match(step, action.sites, same=step.until == "row")}
        if step.until != "total":
            check_kinds([supply], "until")
            return more
        if not supply.numeric:
            raise Flaw(f"{capitalised(supply.name)} has words, which have no total.", "until")
        if len(slots_of(step)) == 1:
            raise Flaw("Say how low or how high the total may go, or both.", "high")
        return more | {key: self.number(step, key) for key in slots_of(step)}

    def match(self, sentence: Step | Record, sites: Sequence[Site], same: bool = False) -> Match:
        """With `same`, the draw may be asked to be like the one before."""
        return read_match(sentence, sites, same, partial(self.number, sentence))


def _parsed(text: str, whole: bool, field: str) -> Fraction | int:
    try:
        value = parse_number(text, whole)
    except InputError as error:
        raise Flaw(f"{capitalised(str(error))}.", field) from None
    if whole and value.denominator != 1:
        raise Flaw(f"This must be a whole number, not {text.strip()}.", field)
    if abs(value) > _LARGEST:
        raise Flaw(f"A number may be {_LARGEST:,} at most, either way.", field)
    return int(value) if value.denominator == 1 else value


def _check_size(design: Design) -> None:
    wanted = {"sources": "something to draw from", "steps": "a step", "records": "a measure"}
    for part, most in limits.MOST.items():
        if not design.part(part):
            raise Flaw(f"Add {wanted[part]}.", part=part)
        if len(design.part(part)) > most:
            raise Flaw(f"An experiment may have {most} {limits.PARTS[part].lower()}s at most.", part=part)
    if sum(len(each.holds) for each in design.sources) > limits.MAX_TEXT:
        raise Flaw(f"The sources may have {limits.MAX_TEXT:,} characters in all.", part="sources")
    for name, most in (("title", limits.MAX_TITLE), ("story", limits.MAX_STORY)):
        if len(getattr(design, name)) > most:
            raise Flaw(f"The {name} may have {most:,} characters at most.", name)
