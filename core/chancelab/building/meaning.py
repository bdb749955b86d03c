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


@dataclass(frozen=True, eq=False)
class Supply:
    """A source.

    Attributes:
        title: Its own name, or one such as "Bag" or "Die 2". `name` is that as it stands in a sentence.
        kinds: The different things in it.
        written: The count or chance of each, as in `Contents.amounts`. `sliders` replace some, by place.
        top: For a range, its upper end. `kinds` then go as far as that end's slider does.
        settings: Those of a random number.
        once_each: Whether it is a mere list of different words, with no number in it that could change.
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
    top: Number | None = None
    settings: tuple[Number, ...] = ()
    once_each: bool = False

    @property
    def continuous(self) -> bool:
        return self.kind in CONTINUOUS

    @property
    def numeric(self) -> bool:
        return self.continuous or max(self.kinds) < len(self.table.units)

    def amounts(self, params: Params) -> dict[int, Fraction | int]:
        """Kind → its count or chance, for those that can be drawn."""
        written = list(self.written)
        for place, name in self.sliders.items():
            written[place] = getattr(params, name)
        if self.top and self.top.slider:
            written = written[: max(0, int(self.top.of(params) - self.table.value(self.kinds[0])) + 1)]
        if self.shares and (others := sum(each is None for each in written)):
            rest = Fraction(1 - sum(each or 0 for each in written), others)
            written = [rest if each is None else each for each in written]
        return {kind: amount for kind, amount in zip(self.kinds, written, strict=False) if amount}

    def size(self, params: Params) -> int:
        return int(sum(self.amounts(params).values()))


class Match(NamedTuple):
    """What a draw may be: one of `kinds`, or a value that is compared with `number`, or the same again."""

    relation: str
    words: str
    kinds: frozenset[int] = frozenset()
    number: Number | None = None

    def among(self, supply: Supply, params: Params) -> dict[int, Fraction | int]:
        """The part of a source's `amounts` that it covers."""
        amounts = supply.amounts(params)
        if self.number is None:
            return {kind: each for kind, each in amounts.items() if kind in self.kinds}
        sign, units = COMPARED[self.relation], supply.table.units
        mark = self.number.of(params) * supply.table.scale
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
