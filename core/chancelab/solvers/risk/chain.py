"""A battle as a Markov chain, swept forwards for its endings and backwards for each position's chance.

The sweeps work alike on floats, on `Fraction`s and on booleans. With booleans, sums are "or" and
products are "and", which tells what is possible where floats have underflowed to 0. Floats are left to
`tiles`, which is quicker, unless the defender's choice keeps changing with the armies.
"""

from collections.abc import Container, Iterator
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from chancelab.model.exact import TINY
from chancelab.solvers.risk import tiles
from chancelab.solvers.risk.plan import Plan, diagonal

Chances: TypeAlias = NDArray[Any]

MAX_FLOW = 12_000_000
"""The most positions, summed over the rounds, that the distribution of rounds may visit."""

NEGLIGIBLE = 1e-18


class Endings(NamedTuple):
    """won[a] is the chance of conquest with a attackers left; held[d] of failure with d defenders left."""

    won: Chances
    held: Chances
    rounds: Any


class Outcomes(NamedTuple):
    """As `Endings`. stopped[k, d] is the chance of failure with d defenders left, and k attackers fewer than
    the plan's `retreat`.
    """

    won: Chances
    stopped: Chances
    rounds: Any


class _Weights:
    """The chance of each move, as floats, `Fraction`s or booleans."""

    def __init__(self, plan: Plan, kind: np.dtype[Any]) -> None:
        self._plan = plan
        self._by_row: Chances = plan.ways > 0 if kind == np.bool_ else plan.ways / plan.throws
        if kind == np.object_:
            self._by_row = plan.ways.astype(object) / Fraction(plan.throws)
        self._by_attackers = self._by_row.take(plan.table[:, -1], axis=1)

    def along(self, total: int, low: int, high: int) -> Chances:
        """A new array [move, attackers − low] for part of a diagonal."""
        weights = self._by_attackers[:, low:high].copy()
        few = max(low, total - self._plan.settled + 1)
        if few < high:
            weights[:, few - low :] = self._by_row.take(diagonal(self._plan.table, total, few, high), axis=1)
        return weights


def _forwards(plan: Plan, start: Chances, defenders: int, until: int = 0) -> tuple[Outcomes, Chances]:
    """Plays on while more than `until` armies are left. Also gives [until − armies, attackers] → chance."""
    attackers, pad, retreat = len(start) - 1, sum(plan.moves[-1]), plan.retreat
    weights = _Weights(plan, start.dtype)
    won, visits = np.zeros_like(start), np.zeros_like(start)
    stopped = np.zeros((min(pad, retreat + 1), defenders + 1), start.dtype)
    # ahead[k] is the diagonal k after this one, by pad + attackers.
    ahead = [np.zeros(pad + max(attackers, retreat) + 1, start.dtype) for _ in range(pad + 1)]
    for total in range(attackers + defenders, until, -1):
        here = ahead[0]
        if total > defenders:
            here[pad + total - defenders] += start[total - defenders]
        for short in range(len(stopped)):
            if 0 < total - retreat + short <= defenders:
                stopped[short, total - retreat + short] = here[pad + retreat - short]
        if total <= attackers:
            won[total] = here[pad + total]
        low, high = max(retreat + 1, total - defenders), min(attackers, total - 1) + 1
        mass = here[pad + low : pad + high]
        if mass.any():
            visits[low:high] += mass
            flows = weights.along(total, low, high)
            flows *= mass
            for (lost, killed), flow in zip(plan.moves, flows, strict=True):
                target = ahead[lost + killed][pad + low - lost : pad + high - lost]
                target += flow
        here.fill(0)
        ahead.append(ahead.pop(0))
    return Outcomes(won, stopped, visits.sum()), np.array(ahead)[:, pad:]


def _by_tiles(plan: Plan, chances: Chances) -> bool:
    return chances.dtype == np.float64 and plan.steady and chances.shape[-1] > plan.retreat + 1


def outcomes(plan: Plan, start: Chances, defenders: int) -> Outcomes:
    """How a battle ends, and its mean length, if start[a] is the chance that a attackers begin it.

    A chance is 0 only if that ending is impossible.
    """
    if _by_tiles(plan, start):
        return Outcomes(*tiles.forwards(plan, start, defenders))
    found = _forwards(plan, start, defenders)[0]
    if start.dtype == np.float64 and not (found.won[1:].all() and found.stopped[:, 1:].all()):
        possible = _forwards(plan, start > 0, defenders)[0]
        return Outcomes(
            _floored(found.won, possible.won), _floored(found.stopped, possible.stopped), found[2]
        )
    return found


def endings(plan: Plan, start: Chances, defenders: int) -> Endings:
    """As `outcomes`, however many attackers a failure leaves."""
    won, stopped, rounds = outcomes(plan, start, defenders)
    return Endings(won, stopped.sum(axis=0), rounds)


def standings(plan: Plan, start: Chances, defenders: int, armies: int) -> dict[tuple[int, int], Any]:
    """The chance of each position at which a battle first has at most this many armies, or ends sooner."""

    def positions(start: Chances) -> dict[tuple[int, int], Any]:
        (won, stopped, _), ahead = _forwards(plan, start, defenders, armies)
        return (
            {(a, 0): won[a] for a in np.flatnonzero(won).tolist()}
            | {(plan.retreat - k, d): stopped[k, d] for k, d in np.argwhere(stopped).tolist()}
            | {(a, armies - k - a): ahead[k, a] for k, a in np.argwhere(ahead).tolist()}
        )

    found = positions(start)
    return dict.fromkeys(positions(start > 0), TINY) | found if start.dtype == np.float64 else found


def _floored(chances: Chances, possible: Chances) -> Chances:
    return np.where(possible & (chances == 0), TINY, chances)


def _backwards(plan: Plan, prize: Chances, failure: bool, defenders: int) -> Chances:
    attackers, pad = len(prize) - 1, sum(plan.moves[-1])
    weights = _Weights(plan, prize.dtype)
    grid = np.zeros((attackers + 1, defenders + 1), prize.dtype)
    grid[: plan.retreat + 1] = failure
    grid[1:, 0] = prize[1:]
    behind = [np.zeros(pad + attackers + 1, prize.dtype) for _ in range(pad + 1)]
    for total in range(1, attackers + defenders + 1):
        behind.insert(0, behind.pop())
        here = behind[0]
        here[pad : pad + plan.retreat + 1] = failure
        if total <= attackers:
            here[pad + total] = prize[total]
        low, high = max(plan.retreat + 1, total - defenders), min(attackers, total - 1) + 1
        if low < high:
            terms = weights.along(total, low, high)
            for (lost, killed), term in zip(plan.moves, terms, strict=True):
                term *= behind[lost + killed][pad + low - lost : pad + high - lost]
            value = terms.sum(axis=0, dtype=prize.dtype)
            here[pad + low : pad + high] = diagonal(grid, total, low, high)[:] = value
    return grid


def values(plan: Plan, prize: Chances, failure: bool, defenders: int) -> Chances:
    """[attackers, defenders] → the chance of an event, which is 0 only where it is impossible.

    The event has chance prize[a] after a conquest with a attackers left, and `failure` says whether a
    failed attack brings it about.
    """
    grid = _backwards(plan, prize, failure, defenders)
    if not grid[plan.retreat + 1 :, 1:].all():
        grid = _floored(grid, _backwards(plan, prize > 0, failure, defenders))
    return np.minimum(grid, 1.0)


def prospects(
    plan: Plan, prizes: Chances, defenders: int, wanted: Container[int]
) -> Iterator[tuple[int, Chances]]:
    """Each `wanted` number of defenders, from 0 up, with [success or failure, attackers] → chance.

    `prizes` is the same for a conquest. A chance is 0 only where it is impossible.
    """
    if 0 in wanted:
        yield 0, prizes
    if _by_tiles(plan, prizes):
        yield from tiles.backwards(plan, prizes, defenders, wanted)
        return
    sides = [
        values(plan, prize, failure, defenders) for prize, failure in zip(prizes, (False, True), strict=True)
    ]
    for left in range(1, defenders + 1):
        if left in wanted:
            yield left, np.array([side[:, left] for side in sides])


def lengths(plan: Plan, attackers: int, defenders: int, mean: float) -> dict[int, float] | None:
    """The distribution of the number of rounds, or None if it would take more than about two seconds.

    A large battle follows only the positions whose chance is more than `NEGLIGIBLE`.
    """
    weights, width = plan.ways / plan.throws, attackers + 1
    floor = NEGLIGIBLE if attackers * defenders > 10_000 else 0.0
    # Numbered diagonal by diagonal, the positions of one round lie close together.
    shifts = np.array([(lost + killed) * width + lost for lost, killed in plan.moves])[:, None]
    places, mass = np.array([(attackers + defenders) * width + attackers]), np.ones(1)
    found: dict[int, float] = {}
    rounds = work = 0
    while True:
        totals, left = np.divmod(places, width)
        live = (left > plan.retreat) & (totals > left)
        if not live.all():
            found[rounds] = float(mass[~live].sum())
            places, mass, totals, left = places[live], mass[live], totals[live], left[live]
        if not len(places):
            return found
        rounds, work = rounds + 1, work + len(places)
        if work + len(places) * max(mean - rounds, 0) > MAX_FLOW:
            return None
        flows = weights.take(plan.row(left, totals - left), axis=1) * mass
        first = places[0] - shifts.max()
        landed = np.bincount((places - first - shifts).ravel(), flows.ravel())
        places = np.flatnonzero(landed > floor)
        places, mass = places + first, landed[places]
