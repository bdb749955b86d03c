"""The exact outcome of one battle, and of a row of them."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from chancelab.model.params import Params
from chancelab.parsing import Number
from chancelab.solvers.risk import chain
from chancelab.solvers.risk.armies import fighters
from chancelab.solvers.risk.chain import Chances
from chancelab.solvers.risk.dice import Ruleset
from chancelab.solvers.risk.plan import Plan, plan_for
from chancelab.solvers.risk.rule_sets import battles, held_by

Position: TypeAlias = tuple[int, int]
"""Attackers and defenders, or the losses of each."""

Rulesets: TypeAlias = Ruleset | tuple[Ruleset, ...]
"""The rules of every territory, or of each in turn."""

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


def _certain(attackers: int, defenders: int, fractions: bool = True) -> Chances:
    """A start with exactly this many attackers."""
    exact = fractions and attackers * defenders <= MAX_FRACTIONS
    start = np.zeros(attackers + 1, object if exact else float)
    start[attackers] = Fraction(1)
    return start


def possible(chances: Chances) -> dict[int, Number]:
    return {armies: chance for armies, chance in enumerate(chances.tolist()) if chance}


@lru_cache(maxsize=8)
def result(rules: Ruleset, attackers: int, defenders: int) -> Result:
    won, _, stopped, rounds = march(rules, attackers, (defenders,))[0]
    rounds = rounds if isinstance(rounds, Fraction) else float(rounds)
    return Result(possible(won), possible(stopped.sum(axis=0)), rounds)


def failures(rules: Ruleset, attackers: int, defenders: int) -> dict[Position, Number]:
    """The chance of each position at which the attack can end without a conquest."""
    stopped = march(rules, attackers, (defenders,))[0].stopped
    return {(rules.retreat - k, d): c for k, row in enumerate(stopped) for d, c in possible(row).items()}


def beaten(rules: Ruleset, attackers: int, defenders: int) -> dict[int, Number]:
    """The chance of failing with each number of attackers left, from the fewest up."""
    stopped = march(rules, attackers, (defenders,))[0].stopped
    found = {rules.retreat - short: total(row.tolist()) for short, row in enumerate(stopped)}
    return {left: chance for left, chance in reversed(found.items()) if chance or left == rules.retreat}


@lru_cache(maxsize=8)
def standings(rules: Ruleset, attackers: int, defenders: int, armies: int) -> dict[Position, Number]:
    """The chance of each position at which the battle first has at most this many armies, or ends sooner."""
    if armies >= attackers + defenders:
        return {(attackers, defenders): 1}
    plan = plan_for(rules, attackers, defenders)
    return chain.standings(plan, _certain(attackers, defenders), defenders, armies)


def lengths(rules: Ruleset, attackers: int, defenders: int) -> dict[int, float] | None:
    """The distribution of the number of rounds, unless it would take too long."""
    mean = float(result(rules, attackers, defenders).rounds)
    return chain.lengths(plan_for(rules, attackers, defenders), attackers, defenders, mean)


@lru_cache(maxsize=4)
def chances(rules: Ruleset, attackers: int, defenders: int, *, conquest: bool = True) -> Chances:
    """[a, d] → the chance of conquest, or else of failure, from every position up to this one."""
    grid = np.empty((attackers + 1, defenders + 1))
    for _, left, sides in prospects(rules, attackers, (defenders,), [range(defenders + 1)]):
        grid[:, left] = sides[0 if conquest else 1]
    grid[0, 0] = not conquest
    grid.flags.writeable = False
    return grid


def _plans(rules: Rulesets, attackers: int, territories: Sequence[int]) -> list[Plan]:
    """One for each territory. Those under the same rules share it."""
    each = [rules] * len(territories) if isinstance(rules, Ruleset) else rules
    most = dict(sorted(zip(each, territories, strict=True)))
    plans = {own: plan_for(own, attackers, defenders) for own, defenders in most.items()}
    return [plans[own] for own in each]


class Leg(NamedTuple):
    """One territory of a campaign.

    Attributes:
        won: [a] → the chance of taking it with a attackers left.
        unfought: [a] → the chance that the campaign ends before it, as a attackers are too few to go on.
        stopped: As in `chain.Outcomes`.
        rounds: What it adds to the mean number of rounds.
    """

    won: Chances
    unfought: Chances
    stopped: Chances
    rounds: Number

    @property
    def ends_here(self) -> Number:
        return total([*self.unfought.tolist(), *self.stopped.ravel().tolist()])


@lru_cache(maxsize=8)
def march(rules: Rulesets, attackers: int, territories: tuple[int, ...], fractions: bool = True) -> list[Leg]:
    """The survivors of each battle go on to the next."""
    start, legs = _certain(attackers, sum(territories), fractions), []
    for plan, defenders in zip(_plans(rules, attackers, territories), territories, strict=True):
        unfought = start[: plan.retreat + 1].copy()
        start[: plan.retreat + 1] = 0
        won, stopped, rounds = chain.outcomes(plan, start, defenders)
        legs.append(Leg(won, unfought, stopped, rounds))
        start = np.append(won[1:], won[:1] * 0)  # One army stays behind.
    return legs


@lru_cache(maxsize=8)
def campaign(rules: Rulesets, attackers: int, territories: tuple[int, ...]) -> tuple[Number, ...]:
    """The chance of taking exactly 0, 1, 2, … of the territories."""
    legs = march(rules, attackers, territories)
    return (*(leg.ends_here for leg in legs), total(legs[-1].won.tolist()))


def passing(rules: Rulesets, attackers: int, territories: tuple[int, ...]) -> list[tuple[Number, Number]]:
    """For each territory, the chance of getting past it and the chance of not."""
    taken = campaign(rules, attackers, territories)
    return [(total(taken[past:]), total(taken[:past])) for past in range(1, len(taken))]


def prospects(
    rules: Rulesets, attackers: int, territories: Sequence[int], wanted: Sequence[Collection[int]]
) -> Iterator[tuple[int, int, Chances]]:
    """A territory, a number of its defenders, and [success or failure, attackers] → the chance from there.

    Success is to take it and all that follow. `wanted` has the numbers for each of the first territories.
    """
    prizes = np.array([np.ones(attackers + 1), np.zeros(attackers + 1)])
    for territory, plan in reversed(list(enumerate(_plans(rules, attackers, territories)))):
        defenders, asked = territories[territory], wanted[territory] if territory < len(wanted) else ()
        for left, sides in chain.prospects(plan, prizes, defenders, {*asked, defenders}):
            if left in asked:
                yield territory, left, sides
        prizes = np.concatenate([[[0.0], [1.0]], sides[:, :-1]], axis=1)  # One army stays behind.


def chances_at(
    rules: Rulesets, attackers: int, territories: Sequence[int], positions: Sequence[tuple[int, int, int]]
) -> Chances:
    """[success or failure, n] → the chance from the nth (territory, attackers, defenders)."""
    places: list[dict[int, list[int]]] = [{} for _ in territories]
    for number, (territory, _, defenders) in enumerate(positions):
        places[territory].setdefault(defenders, []).append(number)
    found, armies = np.zeros((2, len(positions))), np.array([position[1] for position in positions])
    for territory, left, sides in prospects(rules, attackers, territories, places):
        numbers = places[territory][left]
        found[:, numbers] = sides[:, armies[numbers]]
    return found


def campaign_chances(
    rules: Rulesets,
    attackers: int,
    territories: tuple[int, ...],
    positions: Sequence[tuple[int, int, int]],
    *,
    conquest: bool = True,
) -> list[float]:
    """The chance of taking them all, or else of failing, from each (territory, attackers, defenders)."""
    return list(chances_at(rules, attackers, territories, positions)[0 if conquest else 1].tolist())


def outlook(
    rules: Rulesets, attackers: int, territories: Sequence[int], positions: Sequence[tuple[int, int, int]]
) -> list[Number]:
    """The chance of taking them all from each (territory, attackers, defenders), `vouched` for."""
    conquests, lost = chances_at(rules, attackers, territories, positions).tolist()
    return vouched(conquests, lambda: lost)


def route(p: Params) -> tuple[Rulesets, int, tuple[int, ...]]:
    """The rules, the attackers and the territories of a campaign, or of a battle."""
    rules = tuple(map(Ruleset.of, battles(p)))
    return rules if len(set(rules)) > 1 else rules[0], fighters(p), held_by(p)


def vouched(conquests: Sequence[float], failures: Callable[[], Sequence[float]]) -> list[Number]:
    """Chances of conquest, with a whole 1 where failure is impossible. A float may only be rounded up."""
    if max(conquests) < 1 - 1e-9:
        return list(conquests)
    return [chance if failure else 1 for chance, failure in zip(conquests, failures(), strict=True)]
