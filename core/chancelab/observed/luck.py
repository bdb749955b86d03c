"""How often chance alone does as much as the class did."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab.errors import InputError
from chancelab.observed.tails.binomial import log_astray, log_tail
from chancelab.observed.tails.floats import SMALLEST, Floats
from chancelab.observed.tails.pearson import chi_square, listed_fit, simulated_fit
from chancelab.observed.tails.sums import MOST_POINTS, listed_tail, step_of, sum_tail, within_reach

_MOST_TALLIES = 45_000


class Luck(NamedTuple):
    """The chance of as high or higher if `high`, else of as low or lower.

    `rough` says that the chance is approximate, and `below` that it is only an upper bound.
    """

    chance: float
    high: bool
    rough: bool
    below: bool


def _luck(log_chance: float, high: bool, rough: bool = False, below: bool = False) -> Luck:
    """For something that can happen."""
    if log_chance < math.log(SMALLEST):
        return Luck(SMALLEST, high, rough, True)
    return Luck(math.exp(min(log_chance, 0.0)), high, rough, below)


def luck_of_count(hits: int, results: int, p: float) -> Luck:
    """For `hits` among `results` trials that each have the chance `p`."""
    if not (0 <= hits <= results and -1e-9 <= p <= 1 + 1e-9):
        raise InputError("The hits must be from 0 to the number of results, and the chance from 0 to 1.")
    p = min(max(float(p), 0.0), 1.0)
    if p in (0, 1):
        return Luck(float(hits == results * p), bool(hits >= results * p), False, False)
    high = bool(hits >= results * p * (1 - 1e-15))
    return _luck(log_tail(hits, results, p, high), high)


def luck_of_mean(
    values: Sequence[float] | Floats,
    counts: Sequence[int] | NDArray[np.int64],
    law_values: Sequence[float] | Floats,
    law_chances: Sequence[float] | Floats,
    *,
    binned: bool = False,
) -> Luck:
    """For the mean of as many independent draws from the law, ties included.

    `binned` says that the law's values are the midpoints of narrow bins.
    """
    seen, times = np.asarray(values, dtype=float), np.asarray(counts, dtype=float)
    given = np.asarray(law_chances, dtype=float)
    points, index = np.unique(np.asarray(law_values, dtype=float)[given > 0], return_inverse=True)
    n = int(times.sum())
    if n < 1 or not len(points):
        raise InputError("A mean needs at least one result, and a law with at least one value.")
    chances = np.bincount(index, given[given > 0]).astype(float)
    missing = 1 - float(chances.sum())
    chances /= chances.sum()
    total = float((seen * times).sum())
    high = bool(total / n >= (points * chances).sum() - 1e-13 * (np.abs(points) * chances).sum())
    points, chances = within_reach(points, chances, n, total)
    noise = n * 1e-13 * float(np.abs(points).max())
    if not high:
        seen, points, chances = -seen, -points[::-1], chances[::-1]
    seen, points = seen - points[0], points - points[0]

    step = step_of(points)
    if step:
        places = seen / step
        places = np.where(np.abs(places - np.rint(places)) < 1e-6, np.rint(places), places)
        target, points = float((places * times).sum()), np.rint(points / step)
        target, noise = (target if binned else float(math.ceil(target - 1e-6))), 0.0
    else:
        target = float((seen * times).sum()) - noise

    if target > n * points[-1]:
        if binned:
            return _luck(n * math.log(chances[-1]), high, True, True)
        if missing > 1e-13:  # The law was cut short, and what it lacks may lie out there.
            return _luck(math.log(n * missing), high, False, True)
        return Luck(0.0, high, False, False)
    if len(points) == 1 or (target <= 0 and not binned):
        return Luck(1.0, high, binned, False)
    too_wide = not step or (n * points[-1] > MOST_POINTS and not binned)
    if too_wide and (chance := listed_tail(points, chances, n, target)):
        return _luck(math.log(chance), high, binned)
    log_chance, rough, below = sum_tail(points, chances, n, target, bool(step), binned)
    return _luck(log_chance, high, rough or binned, below)


def luck_of_fit(counts: Sequence[int] | NDArray[np.int64], chances: Sequence[float] | Floats) -> Luck:
    """The chance of counts as far from those expected, or further, by Pearson's statistic."""
    seen, law = np.asarray(counts, dtype=float), np.asarray(chances, dtype=float)
    if seen.shape != law.shape or not (law > 0).any():
        raise InputError("Each category needs a count and a chance.")
    if seen[law <= 0].any():
        return Luck(0.0, True, False, False)
    n = int(seen.sum())
    seen, law = seen[law > 0], np.maximum(law[law > 0] / law[law > 0].sum(), 1e-280)
    expected = n * law
    distance = float(((seen - expected) ** 2 / expected).sum()) * (1 - 1e-11) if n else 0.0
    if len(law) == 1 or distance < 1e-18:
        return Luck(1.0, True, False, False)
    if len(law) == 2:
        p = float(law.min())
        return _luck(log_astray(n, p, math.sqrt(distance * n * p * (1 - p))), True)
    if n <= 300 and math.comb(n + (len(law) + 1) // 2, n) * max(1, len(law) // 8) <= _MOST_TALLIES:
        return _luck(math.log(max(listed_fit(expected, n, distance), SMALLEST / 10)), True)

    if expected.min() >= 5:
        # The chi-square law fails in the far tail, and the sooner the fewer are expected.
        chance, bound = chi_square(distance, len(law) - 1), 1e-5 if expected.min() >= 100 else 1e-3
        if chance >= bound / 5:
            return Luck(chance, True, True, False)
    else:
        hits, trials = simulated_fit(law, n, distance)
        if hits >= 10:
            return Luck(min(hits, trials - 1) / trials, True, True, False)
        bound = (hits + 3 * math.sqrt(hits) + 6) / trials
    log_bound = math.log(bound)
    if len(law) <= 50:  # Some one category must bear its share of the distance.
        each = [log_astray(n, p, math.sqrt(distance / len(law) * n * p)) for p in law.tolist()]
        log_bound = min(log_bound, float(np.logaddexp.reduce(each)))
    return _luck(log_bound, True, True, True)
