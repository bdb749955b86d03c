"""The table of each draw's outcomes, worked out once for each set of arguments."""

import ast
import math
from collections import Counter
from typing import Any, NamedTuple, NoReturn

import numpy as np
from gmpy2 import mpq

from chancelab.model.rational import rational
from chancelab.model.roll import MAX_DICE, MAX_SIDES, Roll
from chancelab.model.trial import MAX_POOL, Trial, pool
from chancelab.runners.count.merging import decks
from chancelab.runners.count.merging.constants import Constants
from chancelab.runners.count.merging.decks import MAX_OUTCOMES, Deck, Outcomes, Stock
from chancelab.runners.count.merging.frozen import UNSET, Freezer, thaw
from chancelab.runners.count.merging.graph import Node
from chancelab.runners.count.merging.lowering.scopes import text_of
from chancelab.runners.count.merging.order import ITEM, Needs
from chancelab.runners.count.merging.signals import ContinuousDraw, TooMany, Unmergeable
from chancelab.runners.count.meter import Meter

_OUTCOME_BYTES = 250
_DECK_BYTES = 200
_KEYED = 100_000


class Table(NamedTuple):
    """`values` are frozen. A draw that sets several variables has a tuple of forms for each outcome."""

    values: list[Any]
    chances: list[Any]


CERTAIN = Table([()], [mpq(1)])


class Opening(NamedTuple):
    """The `detail` of a node that starts a deck."""

    needs: Needs
    listed: bool
    remembers: bool


def _refuse(method: str, *arguments: Any) -> NoReturn:
    """In the trial's own words, if it has any."""
    getattr(Trial(0), method)(*arguments)
    raise Unmergeable(f"trial.{method} is given unusual arguments")


def _whole(*numbers: Any) -> bool:
    return all(isinstance(number, int | np.integer) for number in numbers)


def _exactly(number: Any) -> Any:
    return mpq(*rational(number).as_integer_ratio())


def _even(first: int, count: int) -> Outcomes:
    if count > MAX_OUTCOMES:
        raise TooMany
    chance = mpq(1, count)
    return ((value, chance) for value in range(first, first + count))


class Dealer:
    """Serves one node, which starts a deck or makes a draw."""

    def __init__(self, node: Node, constants: Constants, freezer: Freezer, meter: Meter) -> None:
        self._node, self._freezer, self._meter = node, freezer, meter
        self._opening = node.detail if isinstance(node.detail, Opening) else None
        needs = self._opening.needs if self._opening else node.detail
        self._needs = needs if isinstance(needs, Needs) else Needs()
        self._decks: dict[Any, Deck] = {}
        self._key = None
        if self._needs.keys is not None and not self._needs.summed:
            keys = text_of(ast.Tuple(list(self._needs.keys), ast.Load()), node.place)
            self._key = eval(f"lambda {ITEM}: {keys}", constants.namespace)

    def table(self, *arguments: Any) -> Table:
        values, chances, freeze = [], [], self._freezer.freeze
        size = _OUTCOME_BYTES + sum(
            _DECK_BYTES + 8 * len(each.counts) for each in arguments if type(each) is Deck
        )
        for value, chance in self._outcomes(*arguments):
            if chance:
                bulk = self._freezer.bulk
                seen: dict[Any, Any] = {}
                values.append(
                    tuple(freeze(each, seen) for each in value)
                    if self._node.targets[1:]
                    else freeze(value, seen)
                )
                chances.append(chance)
                self._meter.spend(1 if type(value) is int else 4, size + self._freezer.bulk - bulk)
        return Table(values, chances)

    def _outcomes(self, *given: Any) -> Outcomes:
        method = self._node.method
        call: list[Any] = [method, *given]
        match call:
            case ["coin"]:
                return iter([(True, mpq(1, 2)), (False, mpq(1, 2))])
            case ["chance", p] if 0 <= p <= 1:
                return iter([(True, _exactly(p)), (False, 1 - _exactly(p))])
            case ["die", sides] if _whole(sides) and sides >= 1:
                return _even(1, int(sides))
            case ["integer", low, high] if _whole(low, high) and 0 <= high - low < 2**64:
                return _even(int(low), int(high - low + 1))
            case ["decide", options]:
                return ((place, mpq(1)) for place in range(len(options)))
            case ["place", count, None]:
                return _even(0, count)
            case ["weighted", weights] | ["place", _, weights]:
                return self._weighted(weights.tolist() if isinstance(weights, np.ndarray) else list(weights))
            case ["sorted_dice", count, sides] if (
                _whole(count, sides) and 1 <= count <= MAX_DICE and 1 <= sides <= MAX_SIDES
            ):
                return decks.falling(int(count), int(sides), Roll)
            case ["read" | "pop", deck, place]:
                return decks.card(deck, place, removed=method == "pop")
            case ["cut", deck, part]:
                return decks.cut(deck, part, self._is_ordered(deck))
            case ["dice" | "shuffle" | "sample", *_]:
                deck = self.open(*given)
                return decks.whole(deck, self._is_ordered(deck), self._needs.summed)
            case ["uniform" | "normal" | "exponential", *_]:
                raise ContinuousDraw(self._node.place.line)
        _refuse(method, *given)

    def _weighted(self, weights: list[Any]) -> Outcomes:
        if not (any(weights) and all(0 <= weight < math.inf for weight in weights)):
            _refuse("weighted", weights)
        shares = list(map(_exactly, weights))
        total = sum(shares)
        return ((place, share / total) for place, share in enumerate(shares))

    def _is_ordered(self, deck: Deck) -> bool:
        """A sum of floats depends on their order."""
        return self._needs.ordered or deck.stock.has_floats

    def open(self, *given: Any) -> Deck:
        """The deck of which nothing has been read."""
        if self._node.method != "dice":
            given = (pool(given[0]).view(np.ndarray), *given[1:])
            if given[0].size > _KEYED:
                return self._opened(*given)
        if (key := self._freezer.freeze(given, {})) not in self._decks:
            self._decks[key] = self._opened(*given)
        return self._decks[key]

    def _opened(self, *given: Any) -> Deck:
        method, fixed = self._node.method, self._freezer.fixed
        if method == "dice":
            size, sides = given
            if not (_whole(size, sides) and sides >= 1 and 0 <= size <= MAX_POOL):
                _refuse(method, *given)
            items, dtype = [face for face, _ in _even(1, int(sides))], np.dtype(np.int64)
        else:
            items, dtype = given[0].tolist(), given[0].dtype
            size = given[1] if given[1:] else len(items)
            if not (_whole(size) and 0 <= size <= len(items)):
                _refuse(method, *given)
        forms = Counter(items if dtype.kind == "i" else map(fixed, items))
        if UNSET in forms:
            raise Unmergeable("the rules shuffle things that they may change")
        self._meter.spend(len(items) / 10 + 2 * len(forms))
        kinds, counts = [thaw(form, []) for form in forms], tuple(forms.values())
        keys = list(map(self._key_of, kinds)) if self._key else []
        has_floats = _has_floats(kinds) or _has_floats([thaw(key, []) for key in keys])
        if self._key:
            kinds, counts = decks.grouped(kinds, counts, keys)
        stock = Stock(kinds, dtype, method == "dice", has_floats)
        if self._opening:
            stock.variable, stock.listed, stock.remembers = self._node.targets[0], *self._opening[1:]
        return Deck(stock, int(size), counts)

    def _key_of(self, item: Any) -> Any:
        """An item on which a key fails is like no other, and fails again if it is drawn."""
        assert self._key
        try:
            key = self._freezer.fixed((True, self._key(item)))
        except (Exception, Unmergeable):
            key = UNSET
        return self._freezer.fixed((False, item)) if key is UNSET else key


def _has_floats(items: Any) -> bool:
    return any(isinstance(item, float) or (isinstance(item, tuple) and _has_floats(item)) for item in items)
