"""What sources and measures are called when the user has given them no name."""

from chancelab.building.design import Design, Record, one_line
from chancelab.building.slots import free_name, identifier, value_names
from chancelab.wording import capitalised

NOUNS = {"cards": "pack", "even": "number", "bell": "number", "wait": "wait"}
_LABELS = {
    "share": "Share",
    "best": "Best total",
    "different": "Kinds",
    "alike": "Most alike",
    "run": "Longest run",
    "draw": "Pick",
    "last": "Last",
    "gap": "Difference",
    "top": "Reaches the top",
    "formula": "Result",
}


def source_names(design: Design) -> list[tuple[str, str]]:
    """Each as a heading and in a sentence: "Bag" and "the bag", "Die 2" and "die 2", or its own name."""
    nouns, names = [NOUNS.get(each.kind, each.kind) for each in design.sources], []
    for at, (source, noun) in enumerate(zip(design.sources, nouns, strict=True)):
        usual = f"{noun} {nouns[: at + 1].count(noun)}" if nouns.count(noun) > 1 else f"the {noun}"
        own = one_line(source.name)
        names.append((own, f"“{own}”") if own else (capitalised(usual.removeprefix("the ")), usual))
    return names


def record_labels(design: Design) -> list[str]:
    taken = [slider.name for slider in design.sliders]
    taken += [each.id for each in design.records if each.id]
    sliders = {name.casefold() for each in design.sources for name in value_names(each).values()}
    taken += [each.name for each in design.records if one_line(each.name)]
    labels = []
    for record in design.records:
        labels.append(one_line(record.name) or free_name(_usual_label(record, sliders), taken))
        taken.append(labels[-1])
    return labels


def record_ids(design: Design) -> list[str]:
    """What questions, formulas and commands call each measure."""
    pairs = zip(design.records, record_labels(design), strict=True)
    return [identifier(record.id or label) for record, label in pairs]


def _usual_label(record: Record, sliders: set[str]) -> str:
    value = one_line(record.value)
    word = capitalised(value)[:40] if record.relation == "is" and value.casefold() not in sliders else ""
    if record.kind == "count" and word[:1].isalpha():
        return word if word.endswith(("s", "e", "y", "h", "l")) and word not in _COLOURS else f"{word}s"
    if record.kind == "any":
        return word if word[:1].isalpha() else "Seen"
    label = _LABELS.get(record.kind, capitalised(record.kind))
    return f"{label} {record.group}" if record.group else label


_COLOURS = ("Blue", "White", "Orange", "Purple", "Grey")
