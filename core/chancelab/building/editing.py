"""Changes to a design that keep its sentences in step with each other."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from fractions import Fraction
from typing import Any

from chancelab.building import slots
from chancelab.building.contents import as_entry, entries
from chancelab.building.design import (
    COMPARED,
    CONTINUOUS,
    EMPTIED,
    EVERY_PART,
    Design,
    Record,
    Sentence,
    Source,
    Step,
)
from chancelab.building.kinds import CARD_WORDS
from chancelab.building.names import record_ids, record_labels
from chancelab.building.readings import with_identifiers
from chancelab.building.slots import held_in, identifier, value_names
from chancelab.errors import InputError
from chancelab.parsing import normal_name, number_text, parse_number
from chancelab.questions import syntax

USUAL_SOURCES = {
    "coin": Source("coin", "heads, tails"),
    "die": Source("die", "1-6"),
    "spinner": Source("spinner", "hit 70%, miss"),
    "bag": Source("bag", "3 red, 2 blue"),
    "cards": Source("cards"),
    "data": Source("data", "12, 15, 15, 18, 21, 30"),
    "even": Source("even", first="0", second="1"),
    "bell": Source("bell", first="100", second="15"),
    "wait": Source("wait", first="5"),
}
STARTER = Design(
    "My experiment",
    sources=(USUAL_SOURCES["bag"],),
    steps=(Step("draw", count="2", put_back=False),),
    records=(Record("count", value="red"),),
    ask="reds >= 1",
)
MOST_OFFERED = 24
"""A source with more kinds than this has them typed, and not listed."""


def with_part(design: Design, part: str, sentences: Any) -> Design:
    changes: dict[str, Any] = {part: tuple(sentences)}
    return replace(design, **changes)


def with_values(design: Design, values: Mapping[str, Any]) -> Design:
    """With each slider's number as in `values`."""
    for part in EVERY_PART:
        design = with_part(design, part, (slots.with_values(each, values) for each in design.part(part)))
    return design


# What a sentence can be about


def things_in(source: Source) -> list[str]:
    """The names to choose among, as far as it can be read."""
    if source.kind == "cards":
        return list(CARD_WORDS)
    with suppress(InputError):
        if source.kind not in CONTINUOUS:
            held = held_in(source)
            places, sliding = range(len(held.things)), value_names(source)
            names = {held.places[item]: name for item, name in sliding.items()}
            return [
                names.get(at) or held.name(at)
                for at in places
                if len(places) <= MOST_OFFERED or isinstance(held.things[at], str) or at in names
            ]
    return []


def has_numbers(source: Source) -> bool:
    with suppress(InputError):
        is_listed = source.kind not in (*CONTINUOUS, "cards")
        return not is_listed or str not in map(type, held_in(source).things)
    return False


def drawn_from(design: Design, step: int) -> list[Source]:
    """The sources of one step, counted from 1, or with 0 of all."""
    steps = design.steps[step - 1 : step] if step else design.steps
    numbers = (n for each in steps for n in (each.source, each.otherwise if each.kind == "if" else 0))
    return [design.sources[n - 1] for n in dict.fromkeys(numbers) if 1 <= n <= len(design.sources)]


def looked_at(design: Design, sentence: Step | Record) -> list[Source]:
    """The sources of the draws that its `relation` and `value` are about."""
    if isinstance(sentence, Record):
        return drawn_from(design, sentence.step)
    if sentence.kind == "if":
        return drawn_from(design, sentence.after) if sentence.after else []
    return list(design.sources[sentence.source - 1 : sentence.source]) if sentence.source else []


def _usual_match(sources: list[Source]) -> dict[str, Any]:
    for source in sources[:1]:
        if names := things_in(source):
            is_die = has_numbers(source) and source.kind != "cards"
            return {"relation": "is", "value": names[-1] if is_die else names[source.kind == "cards"]}
        with suppress(InputError, IndexError):
            if source.kind == "even":
                middle = (parse_number(source.first) + parse_number(source.second)) / 2
                return {"relation": "at-least", "value": number_text(middle)}
            if source.kind in CONTINUOUS:
                return {"relation": "at-least", "value": source.first}
            held = held_in(source)
            middle = Fraction(sorted(map(int, held.things))[len(held.things) // 2], held.scale)
            return {"relation": "at-least", "value": number_text(middle)}
    return {}


def _refitted(design: Design, sentence: Any) -> Any:
    """With something to look for that is there."""
    sources = looked_at(design, sentence)
    if sentence.relation in ("is", "not"):
        names = {name.casefold() for source in sources for name in things_in(source)}
        fits = sentence.value.casefold() in names
    elif sentence.relation in COMPARED:
        fits = any(map(has_numbers, sources)) and bool(sentence.value)
    elif sentence.relation == "same":
        fits = sentence.kind == "run" or (sentence.kind == "until" and sentence.until == "row")
    else:
        fits = sentence.relation == "among" or any(map(has_numbers, sources))
    return sentence if fits else replace(sentence, **_usual_match(sources))


# Edits


def added(design: Design, part: str, kind: str = "") -> Design:
    """With one more sentence, which makes sense if it can."""
    sentence: Sentence
    if part == "sources":
        sentence = USUAL_SOURCES[kind]
    elif part == "steps":
        used = drawn_from(design, 0)
        unused = (n for n, each in enumerate(design.sources, 1) if not any(each is other for other in used))
        sentence = Step("draw", next(unused, len(design.sources)), put_back=False, after=len(design.steps))
        sentence = _refitted(design, sentence)
    else:
        has = {each.kind for each in design.records}
        numeric = any(map(has_numbers, drawn_from(design, 0)))
        kinds = ["total", "highest", "mean"] if numeric else ["count", "different", "last"]
        is_shuffled = any(each.kind == "groups" for each in design.steps)
        kinds = ["mean" if numeric else "count"] if is_shuffled else kinds
        sentence = _refitted(design, Record(next((each for each in kinds if each not in has), kinds[0])))
    return with_part(design, part, (*design.part(part), sentence))


def removed(design: Design, part: str, index: int) -> Design:
    """What referred to it is left to be chosen anew, unless there is only one choice."""
    after = with_part(design, part, (each for at, each in enumerate(design.part(part)) if at != index))

    def moved(number: int, lost: int = 0) -> int:
        return lost if number == index + 1 else number - (number > index + 1)

    if part == "sources":
        lost = int(len(after.sources) == 1)
        steps = (replace(s, source=moved(s.source, lost), otherwise=moved(s.otherwise)) for s in after.steps)
        return _refit_all(with_part(after, "steps", steps))
    if part == "steps":
        after = with_part(after, "steps", (replace(s, after=moved(s.after)) for s in after.steps))
        records = (replace(r, step=moved(r.step), group=r.group * bool(moved(r.step))) for r in after.records)
        return _refit_all(with_part(after, "records", records))
    return after


def changed(design: Design, part: str, index: int, **fields: Any) -> Design:
    """With other fields in one sentence."""
    old: Any = design.part(part)[index]
    new = replace(old, **fields)
    if isinstance(new, Source) and "kind" in fields and new.kind != old.kind:
        is_own = old.holds != USUAL_SOURCES[old.kind].holds and {old.kind, new.kind} <= {
            "die",
            "spinner",
            "bag",
            "data",
        }
        new = new if is_own else replace(USUAL_SOURCES[new.kind], name=old.name)
    if "sliders" not in fields and (field := "holds" if isinstance(new, Source) else "value") in fields:
        new = _following_items(new, getattr(old, field), getattr(new, field))
    if isinstance(new, Step):
        new = _completed(design, index, new, fields)
    if isinstance(new, Record) and new.name != old.name:
        new = replace(new, id="")
    if isinstance(new, Record) and fields.get("kind") == "formula" and not new.formula:
        others = [label for at, label in enumerate(record_labels(design)) if at != index]
        new = replace(
            new, formula=" - ".join(others[:2]) if others[1:] else "".join(f"2 * {o}" for o in others)
        )
    sentences = list(design.part(part))
    sentences[index] = new
    after = with_part(design, part, sentences)
    if isinstance(new, Step) and new.kind != old.kind:
        after = _worth_recording(after)
    if "holds" in fields and "sliders" not in fields:
        after = _following_things(after, index, old)
    elif fields.keys() & {"kind", "source", "otherwise", "after", "step", "until"}:
        after = _refit_all(after)
    return following_measures(design, _still_asked(design, after))


def _worth_recording(design: Design) -> Design:
    """A lone, unnamed measure that a lone step would make the same in every trial gives way to another."""
    match design.steps, design.records:
        case (Step(kind="until"),), (Record(kind="count", name="") as record,):
            kind = "draws"
        case (Step(kind="draw"),), (Record(kind="draws", name="") as record,):
            kind = "count"
        case _:
            return design
    return with_part(design, "records", [replace(record, kind=kind)])


def _still_asked(before: Design, after: Design) -> Design:
    """Without a question about a measure that has become another, where its threshold would mean nothing."""
    kinds = [[each.kind for each in drawn_from(design, 0)] for design in (before, after)]
    pairs = zip(record_ids(before), before.records, after.records, strict=True)
    gone = {name: "gone" for name, old, new in pairs if old.kind != new.kind or kinds[0] != kinds[1]}
    ask, given = (text if reworded(text, gone) == text else "" for text in (after.ask, after.given))
    return without_idle_thresholds(replace(after, ask=ask, given=given))


def without_idle_thresholds(design: Design) -> Design:
    asked, kept = f"{design.ask} {design.given}", []
    for threshold in design.thresholds:
        if reworded(asked, {identifier(each.name): "?" for each in threshold.sliders}) != asked:
            kept.append(threshold)
    return with_part(design, "thresholds", kept)


def _completed(design: Design, index: int, step: Step, fields: Mapping[str, Any]) -> Step:
    source = design.sources[step.source - 1] if 1 <= step.source <= len(design.sources) else None
    if fields.get("kind") in ("until", "if") or "until" in fields:
        is_row = step.kind == "until" and step.until == "row"
        step = replace(
            step, count="2" if is_row else "1", after=step.after if 0 < step.after <= index else index
        )
    if fields.get("kind") == "if" and not step.otherwise and step.source < len(design.sources):
        step = replace(step, otherwise=step.source + 1)
    if fields.get("until") == "total" and not (step.low or step.high):
        step = replace(step, high="20")
    if step.kind == "groups" and not step.groups and source:
        size = 52
        with suppress(InputError):
            if source.kind in EMPTIED and source.kind != "cards":
                size = int(sum(each or 0 for each in held_in(source).amounts))
        step = replace(step, groups=f"{max(size // 2, 1)}, rest")
    return step


def _refit_all(design: Design) -> Design:
    design = with_part(design, "steps", (_refitted(design, each) for each in design.steps))
    records = []
    for record in design.records:
        sources = drawn_from(design, record.step)
        is_usual = not record.name and record.kind in ("count", "total") and bool(sources)
        if is_usual and record.kind == "total" and not any(map(has_numbers, sources)):
            record = replace(record, kind="count")
        records.append(_refitted(design, record))
    return with_part(design, "records", records)


def _following_items(sentence: Any, was: str, now: str) -> Any:
    """A slider in a list stays with its item when others are typed in or out, and goes when that goes."""
    if not sentence.sliders:
        return sentence
    try:
        old, new = ([entry for entry, _ in entries(text)] for text in (was, now))
    except InputError:
        return sentence
    moves: dict[int, int] = {}
    for _, start, stop, to, end in SequenceMatcher(None, old, new).get_opcodes():
        moves |= dict(zip(range(start, stop), range(to, end), strict=False))
    for at in set(range(len(old))) - moves.keys():
        if old[at] in new and new.index(old[at]) not in moves.values():
            moves[at] = new.index(old[at])
    sliders = []
    for slider in sentence.sliders:
        if (place := slots.item_of(slider.slot)) is None or not new:
            sliders.append(slider)
        elif place[1] in moves:
            sliders.append(replace(slider, slot=slots.item_slot(place[0], moves[place[1]], len(new) == 1)))
    return replace(sentence, sliders=tuple(sliders))


def _following_things(design: Design, index: int, was: Source) -> Design:
    """Where a name has taken the place of another, whatever was about the old one is about the new."""
    source = design.sources[index]
    old, new = things_in(was), things_in(source)
    if not new:
        return (
            _refit_all(design)
            if has_numbers(source) and source.holds.strip() and not has_numbers(was)
            else design
        )
    left = {name.casefold() for each in design.sources for name in things_in(each)}
    kept, earlier = {name.casefold() for name in new}, {name.casefold() for name in old}
    renamed = {
        a.casefold(): b
        for a, b in zip(old, new, strict=False)
        if a.casefold() not in kept and b.casefold() not in earlier
    }
    keys = {slots.amount_slot(a): slots.amount_slot(b) for a, b in renamed.items()}
    sliders = tuple(replace(each, slot=keys.get(each.slot, each.slot)) for each in source.sliders)
    sources = (replace(s, sliders=sliders) if at == index else s for at, s in enumerate(design.sources))
    gone = {old: new for old, new in renamed.items() if old not in left}
    return looking_for(with_part(design, "sources", sources), index, gone, ("is", "not"))


def looking_for(design: Design, index: int, renamed: Mapping[str, str], relations: tuple[str, ...]) -> Design:
    """With other names for the things of one source, wherever one of these relations looks for them."""

    def followed(sentence: Any) -> Any:
        is_mine = any(each is design.sources[index] for each in looked_at(design, sentence))
        value = sentence.value
        if not (is_mine and sentence.relation in relations):
            return sentence
        if sentence.relation != "among":
            return replace(sentence, value=renamed.get(value.casefold(), value))
        sliding = {slot.item for slot in slots.sliding_items(sentence).values()}
        with suppress(InputError):
            for at, (entry, start) in reversed(list(enumerate(entries(value)))):
                if at not in sliding and (name := renamed.get(entry.strip('"').casefold())):
                    value = value[:start] + as_entry(name) + value[start + len(entry) :]
        return replace(sentence, value=value)

    return with_part(
        with_part(design, "steps", map(followed, design.steps)), "records", map(followed, design.records)
    )


def renames(before: Design, after: Design) -> dict[str, str]:
    """Old identifier → new, for the measures and sliders that an edit has given another name."""
    found = {}
    if len(before.records) == len(after.records):
        found = dict(zip(record_ids(before), record_ids(after), strict=True))
    for part in EVERY_PART:
        if len(before.part(part)) == len(after.part(part)):
            for old, new in zip(before.part(part), after.part(part), strict=True):
                names = {each.slot: identifier(each.name) for each in new.sliders}
                found |= {
                    identifier(each.name): names[each.slot] for each in old.sliders if each.slot in names
                }
    return {old: new for old, new in found.items() if old != new}


def reworded(text: str, names: Mapping[str, str]) -> str:
    """A question or a formula with other names for its measures."""
    spelled = {normal_name(old): new for old, new in names.items()}
    with suppress(InputError):
        for token in reversed(syntax.tokens(text)):
            if token.kind == syntax.NAME and (new := spelled.get(normal_name(token.text))):
                text = text[: token.place] + new + text[token.place + len(token.text) :]
    return text


def following_measures(before: Design, after: Design) -> Design:
    """Formulas follow a name, unless it now means two things."""
    labels = record_ids(after)
    if not (names := renames(before, after)) or len(set(labels)) < len(labels):
        return after

    def followed(record: Record) -> Record:
        plain = with_identifiers(
            record.formula, dict(zip(record_labels(before), record_ids(before), strict=True))
        )
        formula = reworded(plain, names)
        return record if formula == plain else replace(record, formula=" ".join(formula.split()))

    after = with_part(after, "records", map(followed, after.records))
    return replace(after, ask=reworded(after.ask, names), given=reworded(after.given, names))
