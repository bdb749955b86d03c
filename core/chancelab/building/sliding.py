"""Makes a slider of a number in a design, changes it, or takes it away."""

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from chancelab.building import slots
from chancelab.building.contents import read_items
from chancelab.building.design import MAX_THINGS, Design, Sentence, Slider, Source, Threshold
from chancelab.building.editing import (
    changed,
    following_measures,
    looking_for,
    reworded,
    with_part,
    without_idle_thresholds,
)
from chancelab.building.names import record_ids
from chancelab.building.slots import Slot, free_name, held_in, identifier, slots_of, value_names
from chancelab.errors import InputError
from chancelab.parsing import parse_number
from chancelab.questions import syntax
from chancelab.questions.sentences import signed_tokens


def usual_slider(design: Design, sentence: Sentence, key: str) -> Slider:
    """With a free name, and a range around its number. Raises `InputError` if that cannot be read."""
    slot = slots_of(sentence)[key]
    value = parse_number(slot.text(sentence))
    reach = next(each for each in (10, 20, 50, 100, 1000, 2 * abs(value)) if each >= 2 * abs(value))
    low: Fraction | int = -reach if value < 0 or (value == 0 and slot.field == "low") else 0
    if slot.sort == slots.CHANCE:
        reach = 1
    elif slot.sort == slots.COUNT:
        low, reach = int(slot.field != "holds"), min(reach, MAX_THINGS)
    elif slot.role in (slots.BOTTOM, slots.TOP):
        item = read_items(getattr(sentence, slot.field))[slot.item]
        first, length = int(item.thing), min(max(len(item.things), 10), MAX_THINGS - len(item.things))
        if slot.role == slots.TOP:
            low, reach = first, min(reach, first + MAX_THINGS - 1)
        else:
            low, reach = 0 if 0 < first <= length else first - length, item.last
    taken = [*record_ids(design), *(slider.name for slider in design.sliders)]
    ends = (slots.written(end, slot.sort == slots.CHANCE) for end in (low, reach))
    return Slider(key, free_name(slot.name[:40], taken), *ends)


def with_slider(design: Design, part: str, index: int, key: str, slider: Slider | None) -> Design:
    """None makes the number a fixed one again."""
    sentence = design.part(part)[index]
    others = tuple(each for each in sentence.sliders if each.slot != key)
    sliders = (*others, slider) if slider else others
    if isinstance(sentence, Threshold):
        return _with_threshold(design, index, replace(sentence, sliders=sliders))
    if not isinstance(sentence, Source):
        return changed(design, part, index, sliders=sliders)
    source = _keeping_amounts(sentence, replace(sentence, sliders=sliders))
    if slider and slots_of(sentence)[key].sort == slots.CHANCE:
        source = replace(source, **_with_a_rest(source))
    after = with_part(
        design, part, (source if at == index else each for at, each in enumerate(design.sources))
    )
    if key in slots_of(sentence) and (slot := slots_of(sentence)[key]).role == slots.VALUE:
        after = _following_value(after, index, sentence, slot.item)
    return following_measures(design, after)


def numbers_asked(design: Design) -> list[Slot]:
    """Those in the question and in its condition. Each is named as it is written, without spaces."""
    found = []
    for field in ("ask", "given"):
        text = getattr(design, field)
        with suppress(InputError):
            tokens = signed_tokens(text)
            for token, end in zip(tokens, [*(each.place for each in tokens[1:]), len(text)], strict=False):
                if token.kind == syntax.NUMBER:
                    span = token.place, len(text[:end].rstrip())
                    found.append(Slot(field, span, slots.AMOUNT, token.text))
    return found


def asking_by_slider(design: Design, number: Slot, reach: tuple[float, float] | None) -> Design:
    """With a slider's name for one of `numbers_asked`. It is the last slider, and covers any `reach`."""
    threshold, text = Threshold(number.name), getattr(design, number.field)
    slider = usual_slider(without_idle_thresholds(design), threshold, "value")
    if reach and reach[0] < reach[1]:
        slider = replace(slider, low=str(math.floor(reach[0])), high=str(math.ceil(reach[1])))
    parts = text[: number.span[0]].rstrip(), identifier(slider.name), text[number.span[1] :].lstrip()
    worded: dict[str, Any] = {number.field: " ".join(parts).strip()}
    thresholds = (*without_idle_thresholds(design).thresholds, replace(threshold, sliders=(slider,)))
    return replace(design, thresholds=thresholds, **worded)


def _with_threshold(design: Design, index: int, threshold: Threshold) -> Design:
    """One that has lost its slider goes back into the question as a number."""
    others = list(design.thresholds)
    if threshold.sliders:
        others[index] = threshold
        return following_measures(design, with_part(design, "thresholds", others))
    names, value, texts = [identifier(each.name) for each in others.pop(index).sliders], threshold.value, []
    for text in (design.ask, design.given):
        needs_brackets = "/" in value and bool(set(text) & set("/÷"))
        texts.append(reworded(text, dict.fromkeys(names, f"({value})" if needs_brackets else value)))
    return replace(design, thresholds=tuple(others), ask=texts[0], given=texts[1])


def _keeping_amounts(was: Source, source: Source) -> Source:
    """A count or a chance goes by its thing's name only while that is fixed."""
    old = {key: slot.item for key, slot in slots_of(was).items() if slot.role == slots.HOW_MANY}
    new = {slot.item: key for key, slot in slots_of(source).items() if slot.role == slots.HOW_MANY}
    sliders = (
        replace(each, slot=new[old[each.slot]]) if each.slot in old else each for each in source.sliders
    )
    return replace(source, sliders=tuple(sliders))


def _following_value(design: Design, index: int, was: Source, item: int) -> Design:
    """What looked for a number now looks for its slider, or the reverse, unless the number is still there."""
    source = design.sources[index]
    items, sliding = read_items(source.holds, source.kind == "data"), value_names(source)
    old, new = (names.get(item, items[item].name) for names in (value_names(was), sliding))
    fixed = (each for at, each in enumerate(items) if at not in sliding)
    if item not in value_names(was) and any(items[item].thing in each.things for each in fixed):
        return design
    return looking_for(design, index, {old.casefold(): new}, ("is", "not", "among"))


def _with_a_rest(source: Source) -> dict[str, Any]:
    """When one chance moves, another must give way."""
    held, sliding = held_in(source), slots.sliding_items(source)
    fixed = [
        slot for key, slot in slots_of(source).items() if slot.sort == slots.CHANCE and key not in sliding
    ]
    if None in held.amounts or not fixed:
        return {}
    before, after = source.holds[: fixed[-1].span[0]], source.holds[fixed[-1].span[1] :]
    is_first = not before.strip() or before.rstrip()[-1] in ",;"
    return {"holds": before + after.lstrip() if is_first else before.rstrip(" :") + after}
