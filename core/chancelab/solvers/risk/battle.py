"""The exact outcome of one battle, and of a row of them."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from chancelab.parsing import Number
from chancelab.solvers.risk import chain
from chancelab.solvers.risk.chain import Chances
from chancelab.solvers.risk.dice import Ruleset
from chancelab.solvers.risk.plan import plan_for

MAX_FRACTIONS = 150
"""Battles with at most this many positions are solved in `Fraction`s."""


class Result(NamedTuple):
    """`won` goes by the attackers left after a conquest, and `held` by the defenders left otherwise."""

    won: dict[int, Number]
    held: dict[int, Number]
    rounds: Number

    @property
    def conquest(self) -> Number:
        return total(self.won.values())

    @property
    def failure(self) -> Number:
        return total(self.held.values())


def total(chances: Iterable[Number]) -> Number:
    """A sum of probabilities, which rounding must not take above 1."""
    terms = list(chances)
    return min(math.fsum(terms), 1.0) if any(isinstance(term, float) for term in terms) else sum(terms)


def _certain(attackers: int, defenders: int) -> Chances:
    """A start with exactly this many attackers."""
    exact = attackers * defenders <= MAX_FRACTIONS
    start = np.zeros(attackers + 1, object if exact else float)
    start[attackers] = Fraction(1)
    return start


def _possible(chances: Chances) -> dict[int, Number]:
    return {armies: chance for armies, chance in enumerate(chances.tolist()) if chance}


@lru_cache(maxsize=8)
def result(rules: Ruleset, attackers: int, defenders: int) -> Result:
    plan = plan_for(rules, attackers, defenders)
    won, held, rounds = chain.endings(plan, _certain(attackers, defenders), defenders)
    return Result(_possible(won), _possible(held), rounds if isinstance(rounds, Fraction) else float(rounds))


def lengths(rules: Ruleset, attackers: int, defenders: int) -> dict[int, float] | None:
    """The distribution of the number of rounds, unless it would take too long."""
    mean = float(result(rules, attackers, defenders).rounds)
    return chain.lengths(plan_for(rules, attackers, defenders), attackers, defenders, mean)


@lru_cache(maxsize=4)
def chances(rules: Ruleset, attackers: int, defenders: int, *, conquest: bool = True) -> Chances:
    """[a, d] → the chance of conquest, or else of failure, from every position up to this one."""
    prize = np.full(attackers + 1, float(conquest))
    grid = chain.values(plan_for(rules, attackers, defenders), prize, not conquest, defenders)
    grid.flags.writeable = False
    return grid


@lru_cache(maxsize=8)
def campaign(rules: Ruleset, attackers: int, territories: tuple[int, ...]) -> tuple[Number, ...]:
    """The chance of taking exactly 0, 1, 2, … of the territories."""
    plan = plan_for(rules, attackers, max(territories))
    start = _certain(attackers, sum(territories))
    taken: list[Number] = []
    for defenders in territories:
        won, held, _ = chain.endings(plan, start, defenders) if len(start) > 1 else (start[:0], start[:0], 0)
        taken.append(total([*start[:1].tolist(), *held.tolist()]))
        start = won[1:]  # One army stays behind.
    return (*taken, total(start.tolist()))


def passing(rules: Ruleset, attackers: int, territories: tuple[int, ...]) -> list[tuple[Number, Number]]:
    """For each territory, the chance of getting past it and the chance of not."""
    taken = campaign(rules, attackers, territories)
    return [(total(taken[past:]), total(taken[:past])) for past in range(1, len(taken))]


def campaign_chances(
    rules: Ruleset,
    attackers: int,
    territories: tuple[int, ...],
    positions: Sequence[tuple[int, int, int]],
    *,
    conquest: bool = True,
) -> list[float]:
    """The chance of taking them all, or else of failing, from each (territory, attackers, defenders)."""
    plan = plan_for(rules, attackers, max(territories))
    places = np.array(positions, np.int64).reshape(-1, 3)
    found = np.zeros(len(places))
    prize = np.full(attackers + 1, float(conquest))
    for territory in reversed(range(len(territories))):
        grid = chain.values(plan, prize, not conquest, territories[territory])
        here = places[:, 0] == territory
        found[here] = grid[places[here, 1], places[here, 2]]
        prize = np.concatenate([[float(not conquest)], grid[:-1, -1]])
    return [float(chance) for chance in found]


def vouched(conquests: Sequence[float], failures: Callable[[], Sequence[float]]) -> list[Number]:
    """Chances of conquest, with a whole 1 where failure is impossible. A float may only be rounded up."""
    if max(conquests) < 1 - 1e-9:
        return list(conquests)
    return [chance if failure else 1 for chance, failure in zip(conquests, failures(), strict=True)]
