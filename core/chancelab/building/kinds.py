"""Every kind of thing that an experiment can draw, numbered. The rules know a thing by that number."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from chancelab.building.contents import Contents, entries, read_contents, thing_of
from chancelab.errors import InputError
from chancelab.parsing import number_text
from chancelab.wording import number, signed

RANKS = ("ace", *map(str, range(2, 11)), "jack", "queen", "king")
SUITS = ("spades", "hearts", "diamonds", "clubs")
PACK = 52
CARD_WORDS = (*SUITS, "red", "black", "face cards", *(f"{rank}s" for rank in RANKS))

_OWN_PLACE = 1000
"""Whole numbers from 0 to this are their own kinds, which makes the rules easier to read."""
_MOST_UNITS = 4 * 10**12
"""A million of these still add up within 64 bits."""


class Kinds:
    """First the numbers in rising order, then any cards, then the words.

    Values are whole multiples of 1 / `scale`, so that totals and ties are exact. Only if they are too fine
    or too large for that are they `rounded`.
    """

    def __init__(self, lists: Sequence[Contents], cards: bool) -> None:
        self.scale = math.lcm(*(each.scale for each in lists))
        numbers = {t * (self.scale // c.scale) for c in lists for t in c.things if isinstance(t, int)}
        self.units = sorted(numbers)
        if numbers and self.scale == 1 and self.units[0] >= 0 and self.units[-1] <= _OWN_PLACE:
            self.units = list(range(self.units[-1] + 1))
        self.numbers = len(self.units)
        self._places: dict[int | str, int] = {unit: at for at, unit in enumerate(self.units)}
        self.cards = range(self.numbers, self.numbers + PACK * cards)
        self.units += [(card % len(RANKS) + 1) * self.scale for card in range(len(self.cards))]
        self.words: list[str] = []
        for word in (thing for each in lists for thing in each.things if isinstance(thing, str)):
            if self._places.setdefault(word.casefold(), len(self)) == len(self):
                self.words.append(word)
        self.rounded = max([self.scale, *map(abs, self.units)]) > _MOST_UNITS

    def __len__(self) -> int:
        return len(self.units) + len(self.words)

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

    def listed(self, text: str) -> dict[str, set[int]]:
        """The kinds of each entry in a list, which may have ranges. Raises `InputError`."""
        found = {}
        for entry, _ in entries(text):
            if (held := read_contents(entry)).spans:  # “2 of clubs” is one card here, and no count.
                found[entry] = self.named(entry)
                continue
            numbers = [Fraction(each, held.scale) for each in held.things if isinstance(each, int)]
            ranks = {card for card in self.cards if self.value(card) in numbers[:PACK]}
            found[entry] = self.named(entry) | self.named(held.name(0)) | self._numbered(numbers) | ranks
        return found

    def _numbered(self, things: Iterable[Fraction | int | str]) -> set[int]:
        units = (each * self.scale for each in things if not isinstance(each, str))
        return {self._places[int(unit)] for unit in units if unit.denominator == 1 and unit in self._places}


def _colour(suit: int) -> str:
    return "red" if suit in (1, 2) else "black"


@lru_cache(maxsize=8)
def kinds_of(texts: tuple[tuple[str, bool], ...], cards: bool) -> Kinds:
    """From the arguments of `read_contents` for each source."""
    return Kinds([read_contents(*each) for each in texts], cards)
