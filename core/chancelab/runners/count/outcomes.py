"""The outcomes of each kind of draw, likeliest first and worked out only when they are reached."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from chancelab.model.rational import rational

_LISTED_DICE = 16_000
_LONGEST_POWER_BITS = 1_000_000


class Outcome(NamedTuple):
    """A value with the probability `top / bottom`, whose logarithm is `-cost`."""

    value: Any
    top: int
    bottom: int
    cost: float


class Outcomes(Protocol):
    @property
    def size(self) -> int:
        """How many outcomes have a probability above 0."""

    def at(self, rank: int) -> Outcome: ...


def _outcome(value: Any, top: int, bottom: int) -> Outcome:
    return Outcome(value, top, bottom, math.log(bottom) - math.log(top))


class Even:
    """0 to `size` − 1."""

    def __init__(self, size: int) -> None:
        self.size, self._cost = size, math.log(size)

    def at(self, rank: int) -> Outcome:
        return Outcome(rank, 1, self.size, self._cost)


class Listed:
    def __init__(self, weights: Iterable[tuple[Any, Fraction | int]]) -> None:
        possible = sorted((pair for pair in weights if pair[1]), key=lambda pair: -pair[1])
        scale = math.lcm(*(weight.denominator for _, weight in possible))
        total = int(scale * sum(weight for _, weight in possible))
        self._outcomes = [_outcome(value, int(weight * scale), total) for value, weight in possible]
        self.size = len(possible)

    def at(self, rank: int) -> Outcome:
        return self._outcomes[rank]


class Streak:
    """The lengths 0, 1, 2, …, with `limit` slotted in where it is as likely. Needs 0 < p < 1."""

    def __init__(self, p: Fraction, limit: int) -> None:
        self.size, self._p, self._limit = limit + 1, p, limit
        self._limit_rank = limit
        if limit * p.denominator.bit_length() < _LONGEST_POWER_BITS and 0 < float(p) < 1:
            self._limit_rank = max(0, limit - math.floor(math.log1p(-p) / math.log(p)))

    def at(self, rank: int) -> Outcome:
        top, bottom = self._p.as_integer_ratio()
        if rank == self._limit_rank:
            return _outcome(self._limit, top**self._limit, bottom**self._limit)
        length = rank - (rank > self._limit_rank)
        return _outcome(length, top**length * (bottom - top), bottom ** (length + 1))


class TopFace:
    """The dice, if any, that show the highest of their `sides`."""

    def __init__(self, count: int, sides: int) -> None:
        self.size, self._count, self._sides = count + 1, count, sides
        self._copies = sorted(range(self.size), key=self._rarity)

    def _rarity(self, copies: int) -> float:
        return math.lgamma(copies + 1) + math.lgamma(self.size - copies) + copies * math.log(self._sides - 1)

    def at(self, rank: int) -> Outcome:
        count, sides, copies = self._count, self._sides, self._copies[rank]
        ways = math.comb(count, copies) * (sides - 1) ** (count - copies)
        return _outcome((sides,) * copies, ways, sides**count)


def chance(p: Any) -> Outcomes:
    return Listed([(True, rational(p)), (False, 1 - rational(p))])


def weighted(*weights: Any) -> Outcomes:
    return Listed(enumerate(map(rational, weights)))


def streak(p: Any, limit: int) -> Outcomes:
    p = rational(p)
    return Streak(p, limit) if 0 < p < 1 and limit > 0 else Listed([(min(limit, limit * int(p)), 1)])


def highest_dice(count: int, sides: int) -> Outcomes:
    """The dice in falling order; or, if there are too many such rolls, just those on the highest face."""
    if count * math.comb(count + sides - 1, count) <= _LISTED_DICE or sides == 1:
        rolls = itertools.combinations_with_replacement(range(sides, 0, -1), count)
        return Listed((roll, _orders(roll)) for roll in rolls)
    return TopFace(count, sides)


def _orders(roll: tuple[int, ...]) -> int:
    return math.factorial(len(roll)) // math.prod(map(math.factorial, Counter(roll).values()))
