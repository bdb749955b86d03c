"""Every kind of thing that an experiment can draw, numbered. The rules know a thing by that number."""

import copy
import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from chancelab.building.contents import Contents, read_contents, read_items, thing_of
from chancelab.errors import InputError
from chancelab.model.params import Params
from chancelab.parsing import number_text
from chancelab.wording import number, signed

RANKS = ("ace", *map(str, range(2, 11)), "jack", "queen", "king")
SUITS = ("spades", "hearts", "diamonds", "clubs")
PACK = 52
CARD_WORDS = (*SUITS, "red", "black", "face cards", *(f"{rank}s" for rank in RANKS))

_OWN_PLACE = 1000
"""Whole numbers from 0 to this are their own kinds, which makes the rules easier to read."""
MOST_UNITS = 4 * 10**12
"""A million of these still add up within 64 bits."""


class Sliding(NamedTuple):
    """A thing whose value is a `parameter`, which sentences know by its `name`, and the list it is in."""

    parameter: str
    name: str
    is_whole: bool
    held_in: int


class Kinds:
    """First the numbers in rising order, then those that are `sliding`, then any cards, then the words.

    Values are whole multiples of 1 / `scale`. Those that slide have values only in the table that `at` gives.

    The rules add up whole multiples of 1 / `exact_scale`, so that totals and ties are exact. It serves as
    many lists as it can, the simplest first. The table is `rounded` if any is too fine or too large for it.
    """

    def __init__(self, lists: Sequence[Contents], cards: bool, sliding: Sequence[Sliding] = ()) -> None:
        self.scale = math.lcm(*(each.scale for each in lists))
        numbers = {t * (self.scale // c.scale) for c in lists for t in c.things if isinstance(t, int)}
        self.units = sorted(numbers)
        if numbers and self.scale == 1 and self.units[0] >= 0 and self.units[-1] <= _OWN_PLACE:
            self.units = list(range(self.units[-1] + 1))
        self._places: dict[int | str, int] = {unit: at for at, unit in enumerate(self.units)}
        self.sliding = dict(enumerate(sliding, len(self.units)))
        self.exact_scale = 1
        self._largest = Fraction(len(RANKS) if cards else 1)
        for each in sorted(lists, key=lambda each: each.scale * _largest(each)):
            scale, largest = math.lcm(self.exact_scale, each.scale), max(self._largest, _largest(each))
            if scale * largest <= MOST_UNITS:
                self.exact_scale, self._largest = scale, largest
        self.rounded = any(map(self.rounds, lists))
        self.exact_sliding = {k: s for k, s in self.sliding.items() if not self.rounds(lists[s.held_in])}
        self.is_whole = self.exact_scale == 1 and all(each.is_whole for each in self.exact_sliding.values())
        self.units += [0] * len(sliding)
        self.numbers = len(self.units)
        self._same: dict[int, int] = {}
        self.cards = range(self.numbers, self.numbers + PACK * cards)
        self.units += [(card % len(RANKS) + 1) * self.scale for card in range(len(self.cards))]
        self.words: list[str] = []
        for word in (thing for each in lists for thing in each.things if isinstance(thing, str)):
            if self._places.setdefault(word.casefold(), len(self)) == len(self):
                self.words.append(word)

    def __len__(self) -> int:
        return len(self.units) + len(self.words)

    def at(self, params: Params) -> "Kinds":
        """With the sliders' values. Every kind keeps its number."""
        values = tuple(getattr(params, each.parameter) for each in self.sliding.values())
        return _settled(self, values) if values else self

    def _settle(self, values: Sequence[Fraction | int]) -> None:
        scale = math.lcm(self.scale, *(each.denominator for each in values))
        self.units, self.scale = [unit * (scale // self.scale) for unit in self.units], scale
        for kind, value in zip(self.sliding, values, strict=True):
            self.units[kind] = int(value * scale)
        self._same = {kind: self.units.index(self.units[kind]) for kind in self.sliding}

    def rounds(self, contents: Contents) -> bool:
        """Whether the values of one of its lists are added up in floating point."""
        return bool(self.exact_scale % contents.scale) or _largest(contents) > self._largest

    @property
    def exact_units(self) -> list[int]:
        """On the `exact_scale`. Those of a rounded list may be cut off or capped, and are not to be used."""
        units = (unit * self.exact_scale // self.scale for unit in self.units)
        return [max(min(unit, MOST_UNITS), -MOST_UNITS) for unit in units] if self.rounded else list(units)

    def overflows(self, params: Params) -> bool:
        """Whether its sliders stand at values too fine or too large to be added up exactly."""
        values = [getattr(params, each.parameter) for each in self.exact_sliding.values()]
        scale = math.lcm(self.exact_scale, *(each.denominator for each in values))
        return bool(scale * max([self._largest, *map(abs, values)]) > MOST_UNITS)

    def same(self, kind: int) -> int:
        """A thing that has slid to the value of an earlier one is drawn as that one."""
        return self._same.get(kind, kind)

    def of(self, contents: Contents) -> tuple[int, ...]:
        times = self.scale // contents.scale
        return tuple(self._places[t.casefold() if isinstance(t, str) else t * times] for t in contents.things)

    def value(self, kind: int) -> Fraction:
        """An ace is 1, and a king 13."""
        return Fraction(self.units[kind], self.scale)

    def card(self, kind: int) -> tuple[int, int]:
        """The places of its suit and its rank."""
        return divmod(kind - self.cards.start, len(RANKS))

    def name(self, kind: int) -> str:
        if kind in self.sliding and not self._same:
            return self.sliding[kind].name
        if kind < self.numbers:
            text = number_text(self.value(kind))
            return signed(text) if len(text) <= 10 else number(self.value(kind), 6)
        if kind in self.cards:
            suit, rank = self.card(kind)
            return f"{RANKS[rank]} of {SUITS[suit]}"
        return self.words[kind - len(self.units)]

    def likeness(self, kind: int, by: str) -> str:
        """The name of all that are alike to this one."""
        if kind not in self.cards or by == "card":
            return self.name(kind)
        suit, rank = self.card(kind)
        return RANKS[rank] if by == "rank" else SUITS[suit] if by == "suit" else _colour(suit)

    def alike(self, kind: int, by: str) -> int:
        """The first kind that is alike to this one."""
        if kind not in self.cards or by == "card":
            return kind
        suit, rank = self.card(kind)
        first = rank if by == "rank" else len(RANKS) * (suit if by == "suit" else _colour(suit) == "red")
        return self.cards.start + first

    def named(self, name: str) -> set[int]:
        """The kinds that go by a name: one thing, or cards such as “hearts” or “ace of spades”."""
        found = {self._places[word]} if (word := name.strip().casefold()) in self._places else set()
        for card in self.cards:
            suit, rank = self.card(card)
            words = (SUITS[suit], RANKS[rank], _colour(suit), "face card" * (rank > 9), self.name(card))
            if word.removesuffix("s") in (each.removesuffix("s") for each in words if each):
                found.add(card)
        try:
            return found | self._numbered([thing_of(name.strip())])
        except InputError:
            return found

    def listed(self, entry: str) -> set[int]:
        """The kinds of one entry in a list, which may be a range. Raises `InputError`."""
        held = read_contents(entry)
        if any(
            item.amount_span for item in read_items(entry)
        ):  # “2 of clubs” is one card here, and no count.
            return self.named(entry)
        numbers = [Fraction(each, held.scale) for each in held.things if isinstance(each, int)]
        ranks = {card for card in self.cards if self.value(card) in numbers[:PACK]}
        return self.named(entry) | self.named(held.name(0)) | self._numbered(numbers) | ranks

    def _numbered(self, things: Iterable[Fraction | int | str]) -> set[int]:
        units = (each * self.scale for each in things if not isinstance(each, str))
        return {self._places[int(unit)] for unit in units if unit.denominator == 1 and unit in self._places}


def _largest(contents: Contents) -> Fraction:
    """How far its values reach from 0, and 1 at least."""
    units = (abs(each) for each in contents.things if isinstance(each, int))
    return Fraction(max([contents.scale, *units]), contents.scale)


def _colour(suit: int) -> str:
    return "red" if suit in (1, 2) else "black"


@lru_cache(maxsize=8)
def _settled(table: Kinds, values: tuple[Fraction | int, ...]) -> Kinds:
    settled = copy.copy(table)
    settled._settle(values)
    return settled


@lru_cache(maxsize=8)
def kinds_of(
    texts: tuple[tuple[str, bool, frozenset[int]], ...], cards: bool, sliding: tuple[Sliding, ...]
) -> Kinds:
    """From the arguments of `read_contents` for each source."""
    return Kinds([read_contents(*each) for each in texts], cards, sliding)
