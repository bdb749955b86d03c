"""Each sentence of a design as words, lists to choose from and fields to fill in. Needs no Qt."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from chancelab import InputError
from chancelab.building import data
from chancelab.building import design as words
from chancelab.building.design import COMPARED, CONTINUOUS, EMPTIED, Design, Record, Source, Step
from chancelab.building.editing import drawn_from, has_numbers, looked_at, things_in
from chancelab.building.names import record_labels, source_names
from chancelab.building.slots import slots_of

LONGEST_INLINE = 400
"""Data longer than this is edited in its dialog."""
_MOST_LISTED = 60
_HOLDS = {
    "coin": ("with", "heads, tails"),
    "die": ("with", "1-6"),
    "spinner": ("with", "hit 70%, miss"),
    "bag": ("with", "5 red, 3 blue"),
}
_SETTINGS = {"even": ("from", "to"), "bell": ("with mean", "and SD"), "wait": ("that averages",)}


class Words(NamedTuple):
    text: str


class Choice(NamedTuple):
    """`fields` gives what the choice of an option changes."""

    field: str
    name: str
    options: Mapping[str, str]
    current: str
    fields: Callable[[str], dict[str, Any]]


class Entry(NamedTuple):
    field: str
    name: str
    hint: str = ""
    is_number: bool = False


class DataLink(NamedTuple):
    text: str


Part: TypeAlias = Words | Choice | Entry | DataLink


def parts_of(design: Design, part: str, index: int) -> list[Part]:
    sentence = design.part(part)[index]
    if isinstance(sentence, Source):
        return _source(design, index, sentence)
    if isinstance(sentence, Step):
        return _step(design, index, sentence)
    return _record(design, index, design.records[index])


def _choice(sentence: Any, field: str, name: str, options: Mapping[Any, str]) -> Choice:
    values = {str(each): each for each in options}
    listed = {str(each): text for each, text in options.items()}
    return Choice(field, name, listed, str(getattr(sentence, field)), lambda key: {field: values[key]})


def _number(field: str, name: str, hint: str = "") -> Entry:
    return Entry(field, name, hint, is_number=True)


def _source(design: Design, index: int, source: Source) -> list[Part]:
    parts: list[Part] = [_choice(source, "kind", "kind", words.SOURCES)]
    if source.kind in _HOLDS:
        parts += [Words(_HOLDS[source.kind][0]), Entry("holds", "contents", _HOLDS[source.kind][1])]
    elif source.kind in _SETTINGS:
        for field, lead in zip(("first", "second"), _SETTINGS[source.kind], strict=False):
            parts += [Words(lead), _number(field, f"{field} number")]
    elif source.kind == "data" and len(source.holds) <= LONGEST_INLINE:
        parts += [Words("is"), Entry("holds", "contents", "25, 31, 28"), DataLink("Paste or open…")]
    elif source.kind == "data":
        with suppress(InputError):
            parts.append(Words(f"is {data.summary(source.holds)}"))
        parts.append(DataLink("Change…"))
    if design.sources[1:] or source.name:
        parts += [Words("called"), Entry("name", "name", source_names(design)[index][0])]
    return parts


def _sources(design: Design) -> dict[int, str]:
    return {at: title if name[0] == "“" else name for at, (title, name) in enumerate(source_names(design), 1)}


def _match(design: Design, sentence: Step | Record, same: bool = False) -> list[Part]:
    sources = looked_at(design, sentence)
    names = list(dict.fromkeys(name for source in sources for name in things_in(source)))[:_MOST_LISTED]
    relations = ["same"] * same
    if any(map(has_numbers, sources)):
        is_discrete = any(each.kind not in CONTINUOUS for each in sources)
        relations += ["at-least", "at-most"] + ["exactly", "even", "odd"] * is_discrete
    relations += ["among"] * any(each.kind not in CONTINUOUS for each in sources)
    options = {f"is {name}": name for name in names}
    options |= {each: words.RELATIONS[each] for each in relations}
    options |= {f"not {name}": f"not {name}" for name in names if len(names) > 2}
    current = sentence.relation
    if current in ("is", "not"):
        typed = f"{current} {sentence.value}"
        current = next((key for key in options if key.casefold() == typed.casefold()), typed)
        options |= {current: current.removeprefix("is ")} if sentence.value and current not in options else {}

    def fields(key: str) -> dict[str, Any]:
        relation, _, value = key.partition(" ")
        return {"relation": relation, "value": value or sentence.value}

    parts: list[Part] = [Choice("relation", "what to look for", options, current, fields)]
    if sentence.relation in COMPARED:
        parts.append(_number("value", "number to compare with"))
    elif sentence.relation == "among":
        parts.append(Entry("value", "things to look for", ", ".join(names[:2]) or "1-6"))
    return parts


def _likeness(design: Design, sentence: Step | Record) -> list[Part]:
    has_cards = any(each.kind == "cards" for each in looked_at(design, sentence))
    return [_choice(sentence, "by", "what makes cards alike", words.LIKENESSES)] * has_cards


def _step(design: Design, index: int, step: Step) -> list[Part]:
    kinds = {kind: text for kind, text in words.STEPS.items() if kind != "if" or index or step.kind == "if"}
    parts: list[Part] = [_choice(step, "kind", "kind", kinds)]
    source, count = _choice(step, "source", "source", _sources(design)), _number("count", "how many")
    manner: list[Part] = []
    if any(each.kind in EMPTIED for each in drawn_from(design, index + 1)):
        ways = {False: "without putting back", True: "putting each back"}
        manner = [_choice(step, "put_back", "putting back", ways)]
    if step.kind == "groups":
        return [*parts, source, Words("into groups of"), Entry("groups", "sizes of the groups", "6, rest")]
    if step.kind == "draw":
        return [*parts, count, Words("from"), source, *manner]
    if step.kind == "if":
        earlier = {
            at: f"step {at}"
            if each.kind != "until" and each.count.strip() == "1"
            else f"the last of step {at}"
            for at, each in enumerate(design.steps[:index], 1)
        }
        otherwise = {0: "nothing"} | {at: f"from {name}" for at, name in _sources(design).items()}
        parts += [_choice(step, "after", "earlier step", earlier), Words("is"), *_match(design, step)]
        parts += [Words("draw"), count, Words("from"), source, Words("otherwise")]
        return [*parts, _choice(step, "otherwise", "other source", otherwise), *manner]
    parts += [
        Words("from"),
        source,
        *manner,
        Words("until"),
        _choice(step, "until", "when to stop", words.STOPS),
    ]
    if step.until == "total":
        parts += [Words("start at"), _number("start", "start"), Words("stop at or below")]
        return [
            *parts,
            _number("low", "lower end", "never"),
            Words("or at or above"),
            _number("high", "upper end", "never"),
        ]
    if step.until in ("all", "repeat"):
        return parts + _likeness(design, step)
    times = "time" if step.count.strip() == "1" else "times"
    parts += _match(design, step, same=step.until == "row")
    parts += _likeness(design, step) * (step.relation == "same")
    return [*parts, count, Words(f"{times} in a row" if step.until == "row" else times)]


def _scope(design: Design, record: Record) -> list[Part]:
    whole = "step" if design.steps[1:] else "group"
    options = {"0 0": f"in any {whole}" if record.kind == "any" else f"in all {whole}s"}
    for at, step in enumerate(design.steps, 1):
        options |= {f"{at} 0": f"in step {at}"} if design.steps[1:] else {}
        groups = len(slots_of(step)) + ("rest" in step.groups.casefold()) if step.kind == "groups" else 0
        place = f" of step {at}" if sum(each.kind == "groups" for each in design.steps) > 1 else ""
        options |= {f"{at} {group}": f"in group {group}{place}" for group in range(1, groups + 1)}
    current = f"{record.step} {record.group}"
    if len(options) == 1 and not record.group and record.step <= 1:
        return []

    def fields(key: str) -> dict[str, Any]:
        return dict(zip(("step", "group"), map(int, key.split()), strict=True))

    return [Choice("step", "which draws", options, current, fields)]


def _record(design: Design, index: int, record: Record) -> list[Part]:
    needs = {
        "gap": any(each.kind == "groups" for each in design.steps),
        "top": any(each.kind == "until" and each.until == "total" for each in design.steps),
    }
    kinds = {
        kind: text for kind, text in words.RECORDS.items() if needs.get(kind, True) or kind == record.kind
    }
    name = Entry("name", "name", record_labels(design)[index])
    parts: list[Part] = [name, Words("is"), _choice(record, "kind", "kind", kinds)]
    if record.kind == "formula":
        return [*parts, Entry("formula", "formula", "a formula of the other measures")]
    if record.kind in words.MATCHING:
        parts += _match(design, record, same=record.kind == "run")
    if record.kind in ("best", "draw"):
        parts.append(_number("count", "how many" if record.kind == "best" else "which draw"))
    if record.kind in ("different", "alike", "draw", "last") or (
        record.kind == "run" and record.relation == "same"
    ):
        parts += _likeness(design, record)
    return parts + _scope(design, record) * (record.kind not in needs)
