"""Dice, shuffles and samples as pools of items, of which only those that are looked at are drawn."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from gmpy2 import mpq, mpz

from chancelab.model.hand import Hand
from chancelab.runners.count.merging.signals import Caution, Retry, TooMany

MAX_OUTCOMES = 400_000
"""Of one draw."""

_MAX_ITEMS = 12_000_000
"""In all the outcomes of one draw."""

Outcomes: TypeAlias = Iterator[tuple[Any, Any]]
"""Values with their chances."""


@dataclass(eq=False)
class Stock:
    """The kinds of item in a pool.

    Attributes:
        items: One of each kind.
        replaced: Whether an item is put back, as a die's face is.
        listed: Whether the rules hold it as a list, and not as an array.
        variable: Theirs, if they read it card by card.
        remembers: Whether the cards that have been read are kept.
    """

    items: list[Any]
    dtype: Any
    replaced: bool
    has_floats: bool = False
    listed: bool = False
    variable: str = ""
    remembers: bool = False

    def hand(self, items: Sequence[Any]) -> Any:
        if self.listed:
            return list(items)
        return Hand(np.fromiter(items, self.dtype, len(items)), not self.replaced)


class Deck(NamedTuple):
    """Attributes:
    size: How many cards it holds.
    counts: How many of each kind are unread, in it or left out of it.
    read: A bit for each place whose card has been read and forgotten.
    known: The place and kind of each card that is remembered.
    """

    stock: Stock
    size: int
    counts: tuple[int, ...]
    read: int = 0
    known: tuple[tuple[int, int], ...] = ()
    resized: bool = False


def size(deck: Deck) -> int:
    return deck.size


def any_left(deck: Deck) -> bool:
    if deck.size == 1 and not (deck.resized or deck.stock.listed):  # An array of one item is as true as that.
        raise Retry(Caution.WHOLE, deck.stock.variable)
    return deck.size > 0


def dealt(hand: Hand, listed: bool) -> Deck:
    """A hand that has really been drawn, as a deck whose cards are all known."""
    items = hand.tolist()
    stock = Stock(items, hand._array.dtype, not hand._dealt, listed=listed)
    return Deck(stock, len(items), (), known=tuple((place, place) for place in range(len(items))))


# One card


def card(deck: Deck, place: Any, removed: bool) -> Outcomes:
    """The card at a place, with the deck as it then is."""
    stock = deck.stock
    if type(place) is bool or not isinstance(place, int | np.integer):
        raise Retry(Caution.WHOLE, stock.variable)
    if not -deck.size <= place < deck.size:
        raise IndexError(f"index {place} is out of bounds for {deck.size} items")
    place = int(place) % deck.size
    if (known := dict(deck.known).get(place)) is not None:
        yield (stock.items[known], _without(deck, place) if removed else deck), mpq(1)
        return
    if deck.read >> place & 1:
        raise Retry(Caution.REMEMBER, stock.variable)
    total, counts = sum(deck.counts), deck.counts
    after = (
        _without(deck, place)
        if removed
        else deck
        if stock.remembers
        else deck._replace(read=deck.read | 1 << place)
    )
    for kind, copies in enumerate(counts):
        if copies:
            left = counts if stock.replaced else (*counts[:kind], copies - 1, *counts[kind + 1 :])
            cards = (
                tuple(sorted([*after.known, (place, kind)]))
                if stock.remembers and not removed
                else after.known
            )
            yield (
                (stock.items[kind], Deck(stock, after.size, left, after.read, cards, after.resized)),
                mpq(copies, total),
            )


def _without(deck: Deck, place: int) -> Deck:
    read = deck.read >> place + 1 << place | deck.read & (1 << place) - 1
    known = tuple((at - (at > place), kind) for at, kind in deck.known if at != place)
    return Deck(deck.stock, deck.size - 1, deck.counts, read, known, True)


# Several cards


def cut(deck: Deck, part: slice, ordered: bool) -> Outcomes:
    """The cards of a slice, with the deck as it then is."""
    stock, places = deck.stock, range(deck.size)[part]
    if not deck.counts:
        known = dict(deck.known)
        yield (stock.hand([stock.items[known[place]] for place in places]), deck), mpq(1)
        return
    bits = sum(1 << place for place in places)
    if stock.remembers or deck.read & bits:
        raise Retry(Caution.WHOLE, stock.variable)
    for (items, left), chance in _hands(stock, deck.counts, len(places), ordered):
        yield (stock.hand(items), deck._replace(counts=left, read=deck.read | bits)), chance


def whole(deck: Deck, ordered: bool, summed: bool) -> Outcomes:
    """Every hand that the deck can be. If only its total matters, a hand of one item stands for it."""
    stock = deck.stock
    if summed and stock.replaced:
        return ((stock.hand([total]), chance) for total, chance in _totals(deck.size, len(stock.items)))
    return (
        (stock.hand(items), chance) for (items, _), chance in _hands(stock, deck.counts, deck.size, ordered)
    )


def falling(count: int, sides: int, make: Callable[[Any], Any]) -> Outcomes:
    """Every roll of sorted dice."""
    stock = Stock(list(range(sides, 0, -1)), None, True)
    return ((make(items), chance) for (items, _), chance in _hands(stock, (1,) * sides, count, False))


def _totals(count: int, sides: int) -> Outcomes:
    """The ways to each total are the digits of one power, in a base that is larger than any of them."""
    width = math.ceil(count * math.log2(sides) / 8) + 1
    totals = count * (sides - 1) + 1
    if totals > MAX_OUTCOMES or totals * width > _MAX_ITEMS:
        raise TooMany
    base = mpz(1) << 8 * width
    digits = int(((base**sides - 1) // (base - 1)) ** count).to_bytes(totals * width, "little")
    rolls = mpz(sides) ** count
    for total in range(totals):
        yield count + total, mpq(int.from_bytes(digits[total * width : (total + 1) * width], "little"), rolls)


def _hands(stock: Stock, counts: tuple[int, ...], length: int, ordered: bool) -> Outcomes:
    """The items of each hand, with the counts that it leaves."""
    kinds = [kind for kind, copies in enumerate(counts) if copies]
    most = [length if stock.replaced else min(length, counts[kind]) for kind in kinds]
    number = _how_many(most, length, ordered)
    if number > MAX_OUTCOMES or number * length > _MAX_ITEMS:
        raise TooMany
    total = sum(counts)
    ways = mpz(total) ** length if stock.replaced else math.perm(total, length)
    for taken in _choices(most, length):
        weight, orders, left, items = 1, math.factorial(length), list(counts), []
        for at, copies in taken:
            kind = kinds[at]
            weight *= counts[kind] ** copies if stock.replaced else math.perm(counts[kind], copies)
            orders //= math.factorial(copies)
            left[kind] -= 0 if stock.replaced else copies
            items += [kind] * copies
        rest, chance = tuple(left), mpq(weight if ordered else weight * orders, ways)
        for order in _orders(items) if ordered else [items]:
            yield ([stock.items[kind] for kind in order], rest), chance


def _how_many(most: list[int], length: int, ordered: bool) -> float:
    """The hands with at most so many of each kind; or more than `MAX_OUTCOMES`, if they are."""
    if len(most) < 2 or not length or (length == sum(most) and not ordered):
        return 1
    if min(most) == length:
        few = min(length, len(most) - 1)
        if (length if ordered else few) > 40:
            return math.inf
        return len(most) ** length if ordered else math.comb(length + len(most) - 1, few)
    if length * sum(most) > 2_000_000:
        return math.inf
    ways = [1] + [0] * length
    for copies in most:
        ways = [
            sum(ways[n - c] * (math.comb(n, c) if ordered else 1) for c in range(min(copies, n) + 1))
            for n in range(length + 1)
        ]
        ways = [min(each, MAX_OUTCOMES + 1) for each in ways]
    return ways[length]


def _choices(most: list[int], length: int) -> Iterator[tuple[tuple[int, int], ...]]:
    """Each way to take `length` items, as pairs of a kind and how many of it."""
    room = [0] * (len(most) + 1)
    for at in reversed(range(len(most))):
        room[at] = room[at + 1] + most[at]
    waiting: list[tuple[int, int, tuple[tuple[int, int], ...]]] = [(0, length, ())]
    while waiting:
        at, wanted, taken = waiting.pop()
        if not wanted:
            yield taken
            continue
        for copies in range(max(0, wanted - room[at + 1]), min(most[at], wanted) + 1):
            waiting.append((at + 1, wanted - copies, (*taken, (at, copies)) if copies else taken))


def _orders(kinds: list[int]) -> Iterator[list[int]]:
    """The distinct orders of a sorted list, each changed from the last in place."""
    while True:
        yield kinds
        turn = next((at for at in reversed(range(len(kinds) - 1)) if kinds[at] < kinds[at + 1]), None)
        if turn is None:
            return
        swap = next(at for at in reversed(range(len(kinds))) if kinds[at] > kinds[turn])
        kinds[turn], kinds[swap] = kinds[swap], kinds[turn]
        kinds[turn + 1 :] = kinds[:turn:-1]


def grouped(items: list[Any], counts: Sequence[int], keys: list[Any]) -> tuple[list[Any], tuple[int, ...]]:
    """The first item with each key, and how many have it."""
    firsts: dict[Any, Any] = {}
    totals: Counter[Any] = Counter()
    for item, copies, key in zip(items, counts, keys, strict=True):
        firsts.setdefault(key, item)
        totals[key] += copies
    return list(firsts.values()), tuple(totals.values())
