"""`Trial`: where the rules get their randomness, and where they report their steps.

The public draws are written once. The compiler turns these same methods into machine code, and
supplies its own version only of `sorted_dice`, `decide` and the private methods at the end of the class.
"""

import math
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice
from types import CodeType
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from chancelab.model import stream
from chancelab.model.decisions import Offer, chooser
from chancelab.model.fingerprint import place_of
from chancelab.model.hand import Deck, Hand, hand, packed
from chancelab.model.roll import MAX_DICE, MAX_SIDES, TABLE_DICE, TABLE_SIDES, Roll

DRAW_CAP = 1_000_000
MAX_POOL = 10_000_000
NO_LIMIT = 2**62

Items: TypeAlias = int | Sequence[Any] | NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])


class Unfinished(BaseException):
    """A trial passed its cap on draws. Not an `Exception`, so that rules cannot swallow it."""


class SetAside(BaseException):
    """A trial failed a condition of `given`. Not an `Exception` either."""


class Waiting(BaseException):
    """A game has come to a decision that nobody has made yet. Not an `Exception` either."""


def _whole(number: Any) -> int:
    """As Python's own `int`, which unlike NumPy's cannot overflow."""
    if number != int(number):
        raise TypeError(f"a whole number is needed here, not {number}")
    return int(number)


def pool(items: Items) -> NDArray[Any]:
    """A fresh array to draw from: a copy of `items`, or 0 to n − 1 for a number n."""
    if (isinstance(items, int | np.integer) and items > MAX_POOL) or (
        isinstance(items, range) and items[MAX_POOL:]
    ):
        raise ValueError("shuffle and sample take 10,000,000 items at most")
    if isinstance(items, int | np.integer):
        return np.arange(items, dtype=np.int64).view(Deck)
    if isinstance(items, np.ndarray) and items.ndim == 1:
        return np.array(items).view(Deck)
    return packed(sorted(items) if isinstance(items, set | frozenset) else list(items)).view(Deck)


def indexed(items: Any) -> Sequence[Any]:
    """`items` as something to pick from by position: a set in sorted order, and 0 to n − 1 for a number n."""
    if type(items) is Hand:
        # A hand gives Python's own values already, and a long one is too slow to copy for each draw.
        kept: Any = items
        is_long = len(kept) > 100 and kept.ndim == 1 and kept.dtype.kind in "if"
        return kept if is_long else list(items.tolist())
    if isinstance(items, int | np.integer):
        return range(items)
    if isinstance(items, list | tuple | range | str):
        return items
    if isinstance(items, np.ndarray):
        return list(items.tolist())
    return sorted(items) if isinstance(items, set | frozenset) else list(items)


class Draw(NamedTuple):
    """How a replay records a draw: as a step of this `kind`, with what `arguments` makes of the call's."""

    kind: str
    arguments: Callable[..., Sequence[Any]]


DRAWS: dict[str, Draw] = {}
"""Every draw, by its name. The compiler, the recording, the checks and the listing all go by this."""


def draw(kind: str = "", arguments: Callable[..., Sequence[Any]] = lambda *given: given) -> Callable[[F], F]:
    """Declare a method of `Trial` a draw. One built on `_below` can then be counted as it is."""

    def declare(method: F) -> F:
        DRAWS[method.__name__] = Draw(kind or method.__name__, arguments)
        return method

    return declare


def _size(items: Items) -> int:
    return int(items) if isinstance(items, int | np.integer) else len(items)


@lru_cache(maxsize=256)
def _place_of_call(file: str, code: CodeType, instruction: int) -> int:
    _, line, _, column = next(islice(code.co_positions(), instruction // 2, None))
    return place_of(file, line, column)


class Trial:
    """One play of the rules. Take all randomness from here, so that the trial can be replayed."""

    showing = False
    """True only in a replay. Work under `if trial.showing:` costs a simulation nothing."""

    playing = False
    """True only in a game that a person plays, and in the search for its best strategy. Never in a run."""

    _waiting = False

    def __init__(self, state: int, cap: int = DRAW_CAP) -> None:
        self._state = state
        self._cap = cap
        self._draws = 0
        self._start = state
        self._display: Trial | None = None
        self._set_aside = False

    def show(self, step: object, *pictures: object) -> None:
        """Report a step to the stage: a `NamedTuple` or plain words, and any pictures. Simulations skip this.

        Pictures alone make no step of their own, and join the one before.
        """

    @property
    def display(self) -> "Trial":
        """A separate stream for detail that affects no measure.

        Use it only inside `show(...)` or under `if trial.showing:`.
        """
        if self._display is None:
            self._display = Trial(stream.display_state(self._start), NO_LIMIT)
        return self._display

    @draw()
    def coin(self) -> bool:
        """A fair coin: True for heads."""
        return self._below(2) == 1

    @draw()
    def chance(self, p: float) -> bool:
        """True with probability `p`."""
        if not 0 <= p <= 1:
            raise ValueError("a chance must be from 0 to 1")
        return self._under(p)

    @draw()
    def die(self, sides: int = 6) -> int:
        """A fair die: 1 to `sides`."""
        if sides < 1:
            raise ValueError("a die needs at least one side")
        return 1 + self._below(sides)

    @draw()
    def dice(self, count: int, sides: int = 6) -> Any:
        """An array of `count` fair dice, in the order thrown."""
        if sides < 1 or not 0 <= count <= MAX_POOL:
            raise ValueError("dice need at least one side, and their number must be from 0 to 10,000,000")
        faces = np.empty(count, np.int64)
        for index in range(count):
            faces[index] = 1 + self._below(sides)
        return hand(faces)

    @draw("dice")
    def sorted_dice(self, count: int, sides: int = 6) -> Roll:
        """Up to 1,000 fair dice of up to 100 sides, highest first. Much faster than sorting `dice`."""
        if not (1 <= count <= MAX_DICE and 1 <= sides <= MAX_SIDES):
            raise ValueError("sorted_dice takes 1 to 1,000 dice of 1 to 100 sides")
        if count <= TABLE_DICE and sides <= TABLE_SIDES:
            # Four dice are drawn whatever the count, so a battle's next draw never waits for its last result.
            sides = _whole(sides)
            digits = self._below(sides**TABLE_DICE)
            faces = [1 + digits // sides**place % sides for place in range(count)]
        else:
            faces = [1 + self._below(sides) for _ in range(count)]
        return Roll(sorted(faces, reverse=True))

    @draw()
    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        if high < low:
            raise ValueError("integer(low, high) needs low <= high")
        return low + self._below(high - low + 1)

    @draw(arguments=list)
    def weighted(self, weights: Sequence[float] | NDArray[Any]) -> int:
        """An index into `weights`, each with a chance in proportion to its weight."""
        return self._pick(weights)

    @draw()
    def choice(self, items: Items, weights: Sequence[float] | NDArray[Any] | None = None) -> Any:
        """One of `items`: all equally likely, or each with a chance in proportion to its weight."""
        options = indexed(items)
        if len(options) == 0:
            raise ValueError("there is nothing to choose from")
        if weights is None:
            return options[self._below(len(options))]
        if len(weights) != len(options):
            raise ValueError("choice needs one weight for each item")
        return options[self._pick(indexed(weights))]

    def given(self, condition: object) -> None:
        """Set this trial aside unless `condition` holds. Results are over the other trials."""
        if not condition:
            self._put_aside()

    def decide(self, options: Items, sees: Any = (), player: int = 0) -> Any:
        """One of `options`, as the best strategy or a person chooses. Either knows only them and `sees`."""
        caller = sys._getframe(1)
        place = _place_of_call(caller.f_code.co_filename, caller.f_code, caller.f_lasti)
        offer = Offer.checked(place, player, indexed(options), sees)
        return offer.options[self._decision(offer)]

    def _decision(self, offer: Offer) -> int:
        return chooser.get()(offer)

    @draw(arguments=lambda items: (_size(items),))
    def shuffle(self, items: Items) -> Any:
        """A new array of `items` in random order. A number n stands for 0 to n − 1."""
        deck = pool(items)
        self._deal(deck, len(deck) - 1)
        return hand(deck)

    @draw(arguments=lambda items, count: (_size(items), count))
    def sample(self, items: Items, count: int) -> Any:
        """`count` of `items`, without replacement, in the order drawn. A number n stands for 0 to n − 1."""
        deck = pool(items)
        if not 0 <= count <= len(deck):
            raise ValueError("a sample cannot be negative, or larger than what it is drawn from")
        self._deal(deck, count)
        return hand(deck[:count])

    @draw()
    def streak(self, p: float, limit: int = NO_LIMIT) -> int:
        """How many tries succeed, each with probability `p`, before the first failure; `limit` at most."""
        if not 0 <= p <= 1:
            raise ValueError("a streak's chance must be from 0 to 1")
        if p == 0.5:
            return min(self._fair_streak(), limit)
        length = self._up_to_four(p)
        last = length
        while last == 4 and length < limit and self._may_go_on():
            last = self._up_to_four(p)
            length += last
        return min(length, limit)

    @draw()
    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        """A number spread evenly from `low` up to `high`."""
        return low + (high - low) * self._unit()

    @draw()
    def normal(self, mean: float = 0.0, sd: float = 1.0) -> float:
        """A number from the bell curve, by the Box-Muller method."""
        if not sd >= 0:
            raise ValueError("a standard deviation cannot be negative")
        radius = math.sqrt(-2.0 * math.log(1.0 - self._unit()))
        return mean + sd * radius * math.cos(2.0 * math.pi * self._unit())

    @draw()
    def exponential(self, rate: float = 1.0) -> float:
        """The wait for an event that happens `rate` times per unit of time."""
        if not rate > 0:
            raise ValueError("a rate must be above 0")
        return 0.0 - math.log(1.0 - self._unit()) / rate

    def _pick(self, weights: Sequence[float] | NDArray[Any]) -> int:
        total = 0.0
        for weight in weights:
            if not weight >= 0:
                raise ValueError("weights cannot be negative")
            total += weight
        if not 0 < total < math.inf:
            raise ValueError("at least one weight must be above 0, and all must be finite")
        mark = self._unit() * total
        passed = 0.0
        index = 0
        for weight in weights:
            passed += weight
            index += 1 if passed <= mark else 0
        return index

    def _deal(self, deck: NDArray[Any], count: int) -> None:
        """Fisher-Yates: bring `count` random items to the front."""
        for index in range(count):
            other = index + self._below(len(deck) - index)
            deck[index], deck[other] = deck[other], deck[index]

    # The compiler has its own version of everything from here on.

    def _put_aside(self) -> None:
        self._set_aside = True
        raise SetAside

    def _word(self) -> int:
        self._draws += 1
        if self._draws > self._cap:
            raise Unfinished
        self._state = self._state + stream.GAMMA & stream.MASK
        return stream.mix(self._state)

    def _unit(self) -> float:
        return (self._word() >> 11) * 2.0**-53

    def _under(self, p: float) -> bool:
        return self._unit() < p

    def _below(self, bound: int) -> int:
        """0 to `bound` − 1 with no bias, by Lemire's multiply-and-reject method."""
        bound = _whole(bound)
        if bound > 2**64:
            raise ValueError("a draw can choose among 2⁶⁴ values at most")
        product = self._word() * bound
        while product & stream.MASK < 2**64 % bound:
            product = self._word() * bound
        return product >> 64

    def _fair_streak(self) -> int:
        """The trailing zeros of a word."""
        word = self._word()
        return (word & -word).bit_length() - 1 if word else 64

    def _up_to_four(self, p: float) -> int:
        """A streak cut off at four, from one word."""
        unit, square = self._unit(), float(p) * float(p)
        return sum(unit < float(power) for power in (p, square, square * p, square * square))

    def _may_go_on(self) -> bool:
        """False once compiled rules must leave their loops. Plain Python raises `Unfinished` instead."""
        return True
