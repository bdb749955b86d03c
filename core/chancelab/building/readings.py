"""Reads the measures of a design."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, cast

from chancelab.building.design import MATCHING, MAX_NAME, OF_NUMBERS, Flaw, Record
from chancelab.building.matching import check_kinds
from chancelab.building.meaning import Reading, Site
from chancelab.building.reader import Reader, at
from chancelab.building.slots import slots_of
from chancelab.model.axis import MAX_BARS
from chancelab.model.measures import Amount, Category, Count, Measure, YesNo
from chancelab.model.params import Integer
from chancelab.model.puzzle import Puzzle
from chancelab.parsing import normal_name, quoted
from chancelab.questions import syntax
from chancelab.questions.binding import bind

_SORTS = {
    "any": "yes-no",
    "top": "yes-no",
    "share": "amount",
    "mean": "amount",
    "median": "amount",
    "gap": "amount",
}


def read_records(reader: Reader) -> tuple[Reading, ...]:
    """A formula may use any measure but the formulas after it."""
    records, found = reader.design.records, dict[int, Reading]()
    for index in sorted(range(len(records)), key=lambda index: records[index].kind == "formula"):
        record, label, name = records[index], reader.labels[index], reader.ids[index]
        with at("records", index):
            if max(len(label), len(record.id)) > MAX_NAME:
                raise Flaw(f"A name may have {MAX_NAME} characters at most.", "name")
            if name in (each.name for each in found.values()):
                raise Flaw(
                    f"Another measure is called “{label}”, or nearly. Give this one its own name.", "name"
                )
            blank = Reading(index, record.kind, name, label, _SORTS.get(record.kind, "count"))
            if record.kind == "formula":
                found[index] = _formula(reader, record, blank, list(found.values()))
            else:
                found[index] = _of_draws(reader, record, blank)
    return tuple(found[index] for index in sorted(found))


def measure_of(reading: Reading, **options: Any) -> Measure:
    """Its label is a function, as braces in a text would stand for parameters."""
    kind = {"yes-no": YesNo, "count": Count, "amount": Amount, "category": Category}[reading.sort]
    options = {"names": reading.names} if reading.names else options if issubclass(kind, Amount) else {}
    measure: Measure = kind(reading.name, lambda _: reading.label, **options)
    return measure


def _covered(reader: Reader, record: Record) -> list[Site]:
    if not 0 <= record.step <= len(reader.actions):
        raise Flaw("Choose which draws it is about.", "step")
    sites = [
        site for action in reader.actions for site in action.sites if record.step in (0, action.index + 1)
    ]
    if record.kind == "gap":
        sites = [site for site in sites if site.action.groups][:2]
        if not sites:
            raise Flaw("This needs a step that shuffles into groups.", "kind")
    elif record.kind == "top":
        sites = [site for site in sites if site.action.high][-1:]
        if not sites:
            raise Flaw("This needs a step that keeps drawing until the total reaches an upper end.", "kind")
    elif record.group:
        sites = [
            site for site in sites if record.step and site.action.groups and site.branch == record.group - 1
        ]
        if not sites:
            raise Flaw(f"There is no group {record.group}. Choose which draws it is about.", "step")
    if record.kind in ("run", "draw", "last") and any(site.action.groups for site in sites):
        raise Flaw("Things that are shuffled into groups have no order. Choose another measure.", "kind")
    return sites


def _of_draws(reader: Reader, record: Record, reading: Reading) -> Reading:
    sites, table = _covered(reader, record), reader.table
    more: dict[str, Any] = {"by": record.by}
    if record.kind in OF_NUMBERS:
        for supply in (site.supply for site in sites if not site.supply.numeric):
            if min(supply.kinds) < len(table.units):
                words = [table.name(kind) for kind in supply.kinds if kind >= len(table.units)]
                raise Flaw(f"This needs numbers, and {supply.name} also has {quoted(words[0])}.", "kind")
        sites = [site for site in sites if site.supply.numeric]
        if not sites:
            raise Flaw("This needs numbers, and what is drawn has words. Try “how many are”.", "kind")
    supplies = [site.supply for site in sites]
    if record.kind in MATCHING:
        more["match"] = reader.match(record, sites, same=record.kind == "run")
    if record.kind in ("different", "alike"):
        check_kinds(supplies, "kind")
    if "count" in slots_of(record):
        more["count"] = reader.number(record, "count")
    is_pick = record.kind in ("draw", "last")
    if is_pick and not all(each.numeric and each.kind != "cards" for each in supplies):
        kinds = dict.fromkeys(kind for each in supplies for kind in each.kinds)
        if len(kinds) > MAX_BARS or any(each.continuous for each in supplies):
            raise Flaw(
                f"A draw that is a word may have {MAX_BARS} values at most. Choose one step, or count.",
                "kind",
            )
        if any(each.has_sliding_values for each in supplies):
            raise Flaw(
                "A draw that may be a word has fixed values, so none can be a slider. Try “whether any is”.",
                "kind",
            )
        names = list(dict.fromkeys(table.likeness(kind, record.by) for kind in kinds))
        places = {kind: names.index(table.likeness(kind, record.by)) for kind in kinds}
        more |= {"sort": "category", "names": tuple(names), "places": places}
    elif is_pick or (record.kind in OF_NUMBERS and reading.sort == "count"):
        more["sort"] = "count" if table.is_whole and all(each.is_exact for each in supplies) else "amount"
    return replace(reading, sites=tuple(sites), **more)


def with_identifiers(formula: str, labels: Mapping[str, str]) -> str:
    """With `mean_1` for “Mean 1”, as `labels` has it. Every other character stays in its place."""
    for label in sorted(labels, key=len, reverse=True):
        if not label.isidentifier() and label[:1].isalpha() and len(name := labels[label]) <= len(label):
            pattern = rf'"[^"]*"|(?<!\w)({re.escape(label)})(?!\w)'
            formula = re.sub(
                pattern,
                lambda found: name.ljust(len(found[1])) if found[1] else found[0],
                formula,
                flags=re.IGNORECASE,
            )
    return formula


def _formula(reader: Reader, record: Record, reading: Reading, others: list[Reading]) -> Reading:
    if not others:
        raise Flaw("A formula needs other measures to work with. Add one.", "formula")
    if not record.formula.strip():
        example = " - ".join([each.label for each in others[:2]] + ["1"] * (len(others) < 2))
        raise Flaw(f"Type a formula of the other measures, such as {example}.", "formula")
    labels = {each.label: each.name for each in others} | {p.label: p.name for p in reader.parameters}
    text = with_identifiers(record.formula, labels)
    record = replace(record, formula=text)
    with at("records", reading.index, "formula"):
        known = SimpleNamespace(measures=list(map(measure_of, others)), parameters=list(reader.parameters))
        values = SimpleNamespace(**{each.name: each.default for each in reader.parameters})
        term, tree = bind(text, cast(Puzzle, known), values), syntax.parse(text)
    numbers = {slot.span[0]: reader.number(record, key) for key, slot in slots_of(record).items()}
    wholes = {normal_name(each.name) for each in others if each.sort != "amount"} | {"true", "false"}
    wholes |= {normal_name(each.name) for each in reader.parameters if isinstance(each, Integer)}

    def is_whole(part: syntax.Part) -> bool:
        if part.kind == syntax.NUMBER:
            number = numbers[part.place]
            return normal_name(number.slider) in wholes if number.slider else number.value.denominator == 1
        return normal_name(part.text) in wholes if part.kind == syntax.NAME else part.kind != "/"

    sort = "yes-no" if term.truth else "count" if all(map(is_whole, _arithmetic(tree))) else "amount"
    return replace(reading, sort=sort, formula=tree, numbers=numbers)


def _arithmetic(part: syntax.Part) -> Iterator[syntax.Part]:
    """The parts that make a number, without those inside a yes or no."""
    if part.kind not in (syntax.COMPARISON, "and", "or", "not"):
        yield part
        for inner in part.parts:
            yield from _arithmetic(inner)
