"""What the sentences of a design mean, once they have been read. Nothing here is text to be parsed."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from chancelab.building.design import COMPARED, CONTINUOUS, EMPTIED
from chancelab.building.kinds import Kinds
from chancelab.model.params import Params
from chancelab.questions.syntax import Part


class Number(NamedTuple):
    """`slider` names the parameter that takes its place, if any does."""

    value: Fraction | int
    slider: str = ""

    def of(self, params: Params) -> Fraction | int:
        found: Fraction | int = getattr(params, self.slider) if self.slider else self.value
        return found


_ZERO, _ONE = Number(0), Number(1)


class Ends(NamedTuple):
    """The whole numbers from `low` to `high`; or if these are one and the same, that number."""

    low: Number
    high: Number

    @property
    def slides(self) -> bool:
        return bool(self.low.slider or self.high.slider)

    def holds(self, value: Fraction | int, params: Params) -> bool:
        low, high = self.low.of(params), self.high.of(params)
        return low <= value <= high and (low == high or value.denominator == 1)


class Stretch(NamedTuple):
    """A range in a source. It has `places` there for all the `numbers` that its sliders can reach."""

    ends: Ends
    places: range
    numbers: range


@dataclass(frozen=True, eq=False)
class Supply:
    """A source.

    Attributes:
        title: Its own name, or one such as "Bag" or "Die 2". `name` is that as it stands in a sentence.
        kinds: The things in it. Only a slider makes one stand here twice.
        written: The count or chance of each, as in `Contents.amounts`. `sliders` replace some, by place.
        stretches: The ranges that have sliders, or the one that is all it holds.
        settings: Those of a random number.
        once_each: Whether it is a mere list of different words, with no number in it that could change.
        rounded: Whether its values are too fine or too large to be added up exactly.
    """

    index: int
    kind: str
    title: str
    name: str
    table: Kinds
    kinds: tuple[int, ...] = ()
    written: tuple[Fraction | int | None, ...] = ()
    shares: bool = False
    sliders: Mapping[int, str] = field(default_factory=dict)
    stretches: tuple[Stretch, ...] = ()
    settings: tuple[Number, ...] = ()
    once_each: bool = False
    rounded: bool = False

    @property
    def continuous(self) -> bool:
        return self.kind in CONTINUOUS

    @property
    def is_exact(self) -> bool:
        return not (self.continuous or self.rounded)

    @property
    def numeric(self) -> bool:
        return self.continuous or max(self.kinds) < len(self.table.units)

    @property
    def is_range(self) -> bool:
        return any(len(each.places) == len(self.kinds) for each in self.stretches)

    @property
    def has_sliding_values(self) -> bool:
        return bool(self.table.sliding) and not self.table.sliding.keys().isdisjoint(self.kinds)

    def amounts(self, params: Params) -> dict[int, Fraction | int]:
        """Kind → its count or chance, for those that can be drawn."""
        written = list(self.written)
        for place, name in self.sliders.items():
            written[place] = getattr(params, name)
        for ends, places, numbers in self.stretches:
            low, high = ends.low.of(params), ends.high.of(params)
            for place, number in zip(places, numbers, strict=True) if ends.slides else ():
                written[place] = written[place] if low <= number <= high else 0
        if self.shares and (others := sum(each is None for each in written)):
            rest = Fraction(1 - sum(each or 0 for each in written), others)
            written = [rest if each is None else each for each in written]
        found: dict[int, Fraction | int] = {}
        for kind, amount in zip(map(self.table.at(params).same, self.kinds), written, strict=True):
            if amount:
                found[kind] = found.get(kind, 0) + amount
        return found

    def size(self, params: Params) -> int:
        return int(sum(self.amounts(params).values()))


class Match(NamedTuple):
    """What a draw may be: one of `kinds`, or a value that is compared with `number`, or the same again.

    Attributes:
        ranges: Where sliders decide which kinds are meant, the numbers that it names. `kinds` then has the
            other things that it names, even if its relation is "not".
        told: `words` in pieces, if some are sliders.
    """

    relation: str
    words: str
    kinds: frozenset[int] = frozenset()
    number: Number | None = None
    ranges: tuple[Ends, ...] | None = None
    told: tuple[str | Number, ...] = ()

    def valued(self, table: Kinds) -> int:
        """So many kinds go by their values when it has `ranges`. An ace is among 1 to 4, but is not 1."""
        return table.numbers if self.relation in ("is", "not") else len(table.units)

    def _names(self, kind: int, table: Kinds, params: Params) -> bool:
        if kind in self.kinds or kind >= self.valued(table):
            return kind in self.kinds
        if self.relation in ("even", "odd"):
            return table.value(kind) % 2 == (self.relation == "odd")
        return any(ends.holds(table.value(kind), params) for ends in self.ranges or ())

    def among(self, supply: Supply, params: Params) -> dict[int, Fraction | int]:
        """The part of a source's `amounts` that it covers."""
        amounts, table = supply.amounts(params), supply.table.at(params)
        if self.ranges is not None:
            is_not = self.relation == "not"
            return {k: each for k, each in amounts.items() if self._names(k, table, params) != is_not}
        if self.number is None:
            return {kind: each for kind, each in amounts.items() if kind in self.kinds}
        sign, units = COMPARED[self.relation], table.units
        mark = self.number.of(params) * table.scale
        low, high = (
            -math.inf if sign == "<=" else math.ceil(mark),
            math.inf if sign == ">=" else math.floor(mark),
        )
        return {k: each for k, each in amounts.items() if supply.numeric and low <= units[k] <= high}


@dataclass(frozen=True, eq=False)
class Action:
    """A step, with the fields of `Step`. A group's size is None if it takes the rest."""

    index: int
    kind: str
    supply: Supply
    put_back: bool
    count: Number = _ONE
    until: str = ""
    match: Match | None = None
    start: Number = _ZERO
    low: Number | None = None
    high: Number | None = None
    after: int = -1
    otherwise: Supply | None = None
    groups: tuple[Number | None, ...] = ()
    by: str = "card"

    @property
    def sites(self) -> list["Site"]:
        if self.groups:
            return [Site(self, self.supply, group) for group in range(len(self.groups))]
        others = [Site(self, self.otherwise, 1)] if self.otherwise else []
        return [Site(self, self.supply, 0), *others]


class Site(NamedTuple):
    """One place in the rules that draws. `branch` is the group, or 1 for what is drawn otherwise."""

    action: Action
    supply: Supply
    branch: int

    @property
    def keeps(self) -> bool:
        """Whether what it draws stays out of its source."""
        return not self.action.put_back and self.supply.kind in EMPTIED


@dataclass(frozen=True, eq=False)
class Reading:
    """A measure, with the fields of `Record`.

    Attributes:
        sites: The draws that it covers.
        sort: "yes-no", "count", "amount" or "category".
        names: Those of a category, and in `places` which of them each kind has.
        numbers: Those in a `formula`, by their place in its text.
    """

    index: int
    kind: str
    name: str
    label: str
    sort: str
    sites: tuple[Site, ...] = ()
    match: Match | None = None
    count: Number = _ONE
    by: str = "card"
    names: tuple[str, ...] = ()
    places: Mapping[int, int] = field(default_factory=dict)
    formula: Part | None = None
    numbers: Mapping[int, Number] = field(default_factory=dict)
