"""A built experiment as data: its sentences just as they were typed, whether or not they make sense yet."""

from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from chancelab.errors import InputError

MAX_SOURCES, MAX_STEPS, MAX_RECORDS, MAX_SLIDERS, MAX_GROUPS = 8, 12, 8, 12, 6
MAX_THINGS = 20_000
"""In one source, and drawn in one step."""
MAX_NAME, MAX_TITLE, MAX_STORY = 60, 100, 1000
MAX_TEXT = 500_000
"""The characters of all that the sources hold, so that a lesson has room for them."""
MAX_TYPED = 2 * MAX_TEXT
"""What any field can keep. Text that is too long is thus refused in place, and neither cut short nor lost."""

# Each table goes from what a file says to what the builder offers.

SOURCES = {
    "coin": "A coin",
    "die": "A die",
    "spinner": "A spinner",
    "bag": "A bag",
    "cards": "A pack of cards",
    "data": "My data",
    "even": "An evenly spread number",
    "bell": "A bell-shaped number",
    "wait": "A waiting time",
}
CONTINUOUS = ("even", "bell", "wait")
EMPTIED = ("bag", "cards", "data")
"""The sources whose things need not be put back."""

STEPS = {"draw": "Draw", "until": "Keep drawing", "if": "If", "groups": "Shuffle"}
STOPS = {
    "shows": "something shows",
    "row": "something shows in a row",
    "all": "every kind is seen",
    "repeat": "one repeats",
    "total": "the total leaves a range",
}
RELATIONS = {
    "is": "",
    "not": "not",
    "among": "any of",
    "exactly": "exactly",
    "at-least": "at least",
    "at-most": "at most",
    "even": "even",
    "odd": "odd",
    "same": "the same kind",
}
COMPARED = {"exactly": "==", "at-least": ">=", "at-most": "<="}
RECORDS = {
    "count": "how many are",
    "share": "the share that are",
    "any": "whether any is",
    "total": "the total",
    "mean": "the mean",
    "median": "the median",
    "highest": "the highest",
    "lowest": "the lowest",
    "best": "the total of the best",
    "different": "the number of different kinds",
    "alike": "the most alike",
    "run": "the longest run of",
    "draws": "the number of draws",
    "draw": "draw number",
    "last": "the last draw",
    "gap": "the first group’s mean less the second’s",
    "top": "whether the total ends at the top",
    "formula": "a formula",
}
MATCHING = ("count", "share", "any", "run")
OF_NUMBERS = ("total", "mean", "median", "highest", "lowest", "best", "gap")
LIKENESSES = {"rank": "by rank", "suit": "by suit", "colour": "by colour", "card": "card by card"}


@dataclass(frozen=True)
class Slider:
    """Makes a parameter of the number in one `slot` of its sentence. That number is the default."""

    slot: str
    name: str
    low: str
    high: str


@dataclass(frozen=True)
class Source:
    """`holds` lists its things. A random number has a `first` and perhaps a `second` setting instead."""

    kind: str
    holds: str = ""
    first: str = ""
    second: str = ""
    name: str = ""
    sliders: tuple[Slider, ...] = ()


@dataclass(frozen=True)
class Step:
    """Sources and steps count from 1. Fields that its `kind` has no use for are kept, and ignored.

    Attributes:
        count: How many to draw, or how many times something must show.
        relation, value: What must show, or what the last draw of the step `after` must be.
        start, low, high: The total at first, and where it stops. Either end may be left out.
        otherwise: The source if the earlier draw is something else, or 0 for none.
        by: What makes two cards alike.
    """

    kind: str
    source: int = 1
    count: str = "1"
    put_back: bool = True
    until: str = "shows"
    relation: str = "is"
    value: str = ""
    start: str = "0"
    low: str = ""
    high: str = ""
    after: int = 1
    otherwise: int = 0
    groups: str = ""
    by: str = "rank"
    sliders: tuple[Slider, ...] = ()


@dataclass(frozen=True)
class Record:
    """A measure. It covers one `step` or with 0 all, and of a shuffle one `group` or with 0 all.

    Questions and commands call it by its `id`, or with none by the identifier of its name.
    """

    kind: str
    name: str = ""
    relation: str = "is"
    value: str = ""
    count: str = "1"
    step: int = 0
    group: int = 0
    by: str = "rank"
    formula: str = ""
    id: str = ""
    sliders: tuple[Slider, ...] = ()


@dataclass(frozen=True)
class Threshold:
    """A number that the question or its condition calls by the name of its slider. No trial depends on it."""

    value: str
    sliders: tuple[Slider, ...] = ()
    kind: ClassVar[str] = "threshold"


Sentence: TypeAlias = Source | Step | Record | Threshold


@dataclass(frozen=True)
class Design:
    """With no `story`, one is written from the sentences. The window opens with `ask` and `given`."""

    title: str = ""
    story: str = ""
    tags: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    steps: tuple[Step, ...] = ()
    records: tuple[Record, ...] = ()
    ask: str = ""
    given: str = ""
    thresholds: tuple[Threshold, ...] = ()

    @property
    def sliders(self) -> list[Slider]:
        return [slider for part in EVERY_PART for each in self.part(part) for slider in each.sliders]

    def part(self, name: str) -> tuple[Sentence, ...]:
        sentences: tuple[Sentence, ...] = getattr(self, name)
        return sentences


PARTS = {"sources": "Source", "steps": "Step", "records": "Measure"}
EVERY_PART = PARTS | {"thresholds": "Threshold"}
MOST = {"sources": MAX_SOURCES, "steps": MAX_STEPS, "records": MAX_RECORDS}


class Flaw(InputError):
    """What is wrong with a design: in which of its parts, at which index there, and in which field."""

    def __init__(self, cause: str, field: str = "", part: str = "", index: int = -1) -> None:
        super().__init__(cause, field, part, index)
        self.cause, self.field, self.part, self.index = cause, field, part, index

    def __str__(self) -> str:
        return f"{EVERY_PART[self.part]} {self.index + 1}: {self.cause}" if self.index >= 0 else self.cause


def one_line(text: str) -> str:
    """A name as it is shown: with single spaces, and nothing that cannot be printed but joiners."""
    return " ".join("".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text).split())
