"""How often chance alone does as much as the class did."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from chancelab.errors import InputError
from chancelab.model.lattice import lattice_of

Floats: TypeAlias = NDArray[np.float64]

SMALLEST = 1e-300
"""Any chance under this is given as this bound."""

_MOST_POINTS = 330_000
_COARSE_POINTS = 60_000
_MOST_SUMS = 60_000
_MOST_TALLIES = 45_000
_SIMULATED_CELLS = 80_000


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
    return _luck(_log_tail(hits, results, p, high), high)


def _log_tail(hits: int, results: int, p: float, high: bool) -> float:
    """A binomial tail that leads away from the mean."""
    log_p, log_q = math.log(p), math.log1p(-p)
    if not high:
        hits, log_p, log_q = results - hits, log_q, log_p
    first = math.lgamma(results + 1) - math.lgamma(hits + 1) - math.lgamma(results - hits + 1)
    first += hits * log_p + (results - hits) * log_q
    further = np.arange(hits, min(results, hits + 60 + 5 * math.isqrt(results)))
    ratios = np.log((results - further) / (further + 1)) + log_p - log_q
    return first + math.log1p(np.exp(np.cumsum(ratios)).sum())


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
    points, chances = _within_reach(points, chances, n, total)
    noise = n * 1e-13 * float(np.abs(points).max())
    if not high:
        seen, points, chances = -seen, -points[::-1], chances[::-1]
    seen, points = seen - points[0], points - points[0]

    step = _step(points)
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
    too_wide = not step or (n * points[-1] > _MOST_POINTS and not binned)
    if too_wide and (chance := _listed_tail(points, chances, n, target)):
        return _luck(math.log(chance), high, binned)
    log_chance, rough, below = _sum_tail(points, chances, n, target, bool(step), binned)
    return _luck(log_chance, high, rough or binned, below)


def _within_reach(points: Floats, chances: Floats, n: int, total: float) -> tuple[Floats, Floats]:
    """Gathers the values that settle the matter alone, so that a huge rare one cannot blur the rest."""
    last = min(int(np.searchsorted(points, total - (n - 1) * points[0])) + 2, len(points) - 1)
    first = max(min(int(np.searchsorted(points, total - (n - 1) * points[last])), last) - 3, 0)
    gathered = np.bincount(np.clip(np.arange(len(points)), first, last) - first, chances)
    return points[first : last + 1], gathered.astype(float)


def _step(points: Floats) -> float:
    """The spacing of sorted points that begin at 0, or 0 if it is uneven. A few of them mostly settle it."""
    sample = np.unique(np.concatenate([points[:8], points[-1:]]))
    if len(sample) <= 2:
        return float(sample[-1])
    for _ in range(6):
        if not (lattice := lattice_of(sample)):
            break
        places = points / float(lattice.step)
        astray = points[np.abs(places - np.rint(places)) > 1e-7]
        if not len(astray):
            return float(lattice.step)
        sample = np.union1d(sample, astray[:4])
    # Rounding in values far from 0 can hide a plain spacing from the search above.
    places = points / points[-1] * round(min(points[-1] / np.diff(points).min(), 1e9))
    is_even = places[-1] <= 1e6 and np.abs(places - np.rint(places)).max() < 1e-7
    return float(points[-1] / places[-1]) if is_even else 0.0


def _listed_tail(points: Floats, chances: Floats, n: int, target: float) -> float:
    """The chance that `n` draws reach `target`, by listing their sums. It is 0 if they are too many."""
    sums, weights, work = np.zeros(1), np.ones(1), 0
    for _ in range(n - 1):
        work += len(sums) * len(points) + 300
        if work > _MOST_SUMS or n > 100:
            return 0.0
        every = np.add.outer(points, sums).ravel()
        order = np.argsort(every, kind="stable")
        starts = np.flatnonzero(np.diff(every[order], prepend=-math.inf) > 1e-13 * points[-1])
        sums = every[order][starts]
        weights = np.add.reduceat(np.outer(chances, weights).ravel()[order], starts)
    tails = np.append(np.cumsum(chances[::-1])[::-1], 0)
    return float((weights * tails[np.searchsorted(points, target - sums)]).sum())


def _sum_tail(
    points: Floats, chances: Floats, n: int, target: float, whole: bool, binned: bool
) -> tuple[float, bool, bool]:
    """The log of the chance that `n` draws reach `target`, whether it is rough, and whether it is a bound.

    The law is first tilted so that the target is its mean. The tail then lies where the transform is
    accurate, however small it is.
    """
    # A draw that reaches the target alone need be no larger, and one too low to make up for plays no part.
    points = np.minimum(points, math.ceil(target) + 1 if whole else target)
    useful = points >= target - (n - 1) * points[-1] - (1 if whole and binned else 1e-13 * target)
    points, chances = points[useful], chances[useful]
    if points[0] == points[-1]:
        return n * math.log(chances.sum()), False, False
    points, target = points - points[0], target - n * float(points[0])
    tilt, tilted, log_scale = _tilted(points, chances, n, min(target, n * points[-1] - 0.25 * whole))
    log_bound = n * log_scale + tilt * (n * float(points[-1]) - target)

    matters = n * tilted > 1e-18
    points, tilted = points[matters], tilted[matters]
    points, target = points - points[0], target - n * float(points[0])
    mean = float((points * tilted).sum())
    variance = float(((points - mean) ** 2 * tilted).sum())
    spread, span = math.sqrt(n * variance), float(points[-1])
    # By Bernstein's inequality, under 1e-14 of the sum's law lies outside a window this wide.
    width = min(n * span, 17 * spread + 46 * span)
    exact = whole and width <= _MOST_POINTS
    if exact:
        law = np.bincount(points.astype(np.intp), tilted).astype(float)
    elif not span:
        return log_bound, True, True
    elif float(((points - mean) ** 4 * tilted).sum()) < 0.02 * n * variance**2:
        return _saddlepoint(log_bound + tilt * whole * (not binned) / 2, tilt * spread), True, False
    else:
        # Each value is shared among three points of a grid, which keeps mean and variance but blurs ties.
        step = width / (_COARSE_POINTS if n <= 100 else _MOST_POINTS / 2)
        nearest = np.rint(points / step)
        off = points / step - nearest
        parts = np.concatenate([off * (off - 1) / 2, 1 - off * off, off * (off + 1) / 2]) * np.tile(tilted, 3)
        law = np.bincount(np.concatenate([nearest, nearest + 1, nearest + 2]).astype(np.intp), parts).astype(
            float
        )
        slack = 0 if binned else max(whole / 2, min(step * math.sqrt(n), spread / 200))
        log_bound += tilt * slack
        target, mean, tilt, width = (
            (target - slack) / step + n,
            mean / step + 1,
            tilt * step,
            width / step + 2 * n,
        )

    sums, weights = _convolved(law, n, n * mean, min(width, _MOST_POINTS))
    beyond = sums - target
    near = beyond > -0.5
    shares = np.minimum(beyond[near] + 0.5, 1) if binned or not exact else 1
    tail = float((weights[near] * shares * np.exp(-tilt * beyond[near])).sum())
    floor = 1e-11 + 1e-14 * n
    return log_bound + math.log(max(tail, floor) + floor * (tail < floor)), not exact, tail < floor


def _tilted(points: Floats, chances: Floats, n: int, target: float) -> tuple[float, Floats, float]:
    """The tilt that gives `n` draws the mean sum `target`, the tilted law, and the log of its divisor."""
    logs, drops, span = np.log(chances), points - points[-1], float(points[-1])
    low, high, following = 0.0, math.inf, 0.0
    for _ in range(100):
        tilt = following
        powers = logs + tilt * drops
        law = np.exp(powers - powers.max())
        log_scale = float(powers.max()) + math.log(law.sum())
        law /= law.sum()
        mean = float((drops * law).sum())
        variance, short = float(((drops - mean) ** 2 * law).sum()), target / n - span - mean
        if n * short**2 <= 1e-10 * variance or (short <= 0 and not tilt):
            break
        low, high = (tilt, high) if short > 0 else (low, tilt)
        following = min(tilt + short / max(variance, SMALLEST), 4 * tilt + 8 / span)
        if not low < following < high:
            following = (low + min(high, 4 * tilt + 8 / span)) / 2
    return tilt, law, log_scale


def _convolved(law: Floats, n: int, centre: float, width: float) -> tuple[Floats, Floats]:
    """The sums of `n` draws that lie in a window about `centre`, and their chances."""
    needed = max(math.ceil(width) + 2, len(law))
    size = min(odd << (-(-needed // odd) - 1).bit_length() for odd in (1, 3, 5, 9, 15))
    spectrum = np.fft.rfft(law, size)
    lasting = np.abs(spectrum) > math.exp(-50 / n)
    powers = np.zeros_like(spectrum)
    powers[lasting] = spectrum[lasting] ** n
    start = max(0, min(round(centre) - size // 2, n * (len(law) - 1) + 1 - size))
    return np.arange(start, start + size, dtype=float), np.roll(np.fft.irfft(powers, size), -start)


def _saddlepoint(log_bound: float, reach: float) -> float:
    """Barndorff-Nielsen's approximation, from Chernoff's bound and the tilt times the spread."""
    root = math.sqrt(max(0.0, -2 * log_bound))
    z = root + math.log(reach / root) / root if min(root, reach) > 0.02 else reach
    return math.log(max(math.erfc(z / math.sqrt(2)) / 2, SMALLEST / 10))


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
        return _luck(_log_astray(n, p, math.sqrt(distance * n * p * (1 - p))), True)
    if n <= 300 and math.comb(n + (len(law) + 1) // 2, n) * max(1, len(law) // 8) <= _MOST_TALLIES:
        return _luck(math.log(max(_listed_fit(expected, n, distance), SMALLEST / 10)), True)

    if expected.min() >= 5:
        # The chi-square law fails in the far tail, and the sooner the fewer are expected.
        chance, bound = _chi_square(distance, len(law) - 1), 1e-5 if expected.min() >= 100 else 1e-3
        if chance >= bound / 5:
            return Luck(chance, True, True, False)
    else:
        hits, trials = _simulated_fit(law, n, distance)
        if hits >= 10:
            return Luck(min(hits, trials - 1) / trials, True, True, False)
        bound = (hits + 3 * math.sqrt(hits) + 6) / trials
    log_bound = math.log(bound)
    if len(law) <= 50:  # Some one category must bear its share of the distance.
        each = [_log_astray(n, p, math.sqrt(distance / len(law) * n * p)) for p in law.tolist()]
        log_bound = min(log_bound, float(np.logaddexp.reduce(each)))
    return _luck(log_bound, True, True, True)


def _log_astray(n: int, p: float, gap: float) -> float:
    """The log of the chance that a binomial count is `gap` or more from its mean."""
    if p >= 1:
        return -math.inf
    gap -= min(gap / 2, 1e-15 * n * p)
    above, under = math.ceil(n * p + gap), math.floor(n * p - gap)
    upper = _log_tail(above, n, p, True) if above <= n else -math.inf
    lower = _log_tail(under, n, p, False) if under >= 0 else -math.inf
    return float(np.logaddexp(upper, lower))


def _listed_fit(expected: Floats, n: int, distance: float) -> float:
    """Lists the tallies of each half of the categories, and pairs those that add up to `n`."""
    half = len(expected) // 2
    chance = 0.0
    for (near, weights), (far, others) in zip(
        _tallies(expected[half:], n), reversed(_tallies(expected[:half], n)), strict=True
    ):
        order = np.argsort(far)
        tails = np.append(np.cumsum(others[order][::-1])[::-1], 0)
        chance += float((weights * tails[np.searchsorted(far[order], distance - near)]).sum())
    return chance / math.exp(n * math.log(n) - n - math.lgamma(n + 1))


def _tallies(expected: Floats, n: int) -> list[tuple[Floats, Floats]]:
    """For each total up to `n`, the distance of every tally, and its chance as independent Poisson counts."""
    each = np.arange(n + 1)
    log_factorials = np.cumsum(np.log(np.maximum(each, 1)))
    totals, distances, weights = np.zeros(1, dtype=np.intp), np.zeros(1), np.ones(1)
    for mean in expected.tolist():
        room = n + 1 - totals
        old = np.repeat(np.arange(len(totals)), room)
        added = np.arange(len(old)) - (np.cumsum(room) - room)[old]
        totals = totals[old] + added
        distances = distances[old] + ((each - mean) ** 2 / mean)[added]
        weights = weights[old] * np.exp(each * math.log(mean) - mean - log_factorials)[added]
    order = np.argsort(totals.astype(np.int16), kind="stable")
    cuts = np.cumsum(np.bincount(totals))[:-1]
    return list(zip(np.split(distances[order], cuts), np.split(weights[order], cuts), strict=True))


def _chi_square(distance: float, freedom: int) -> float:
    half = distance / 2
    powers = (freedom / 2 - 1 - index for index in range(freedom // 2))
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, math.fsum(terms) + freedom % 2 * math.erfc(math.sqrt(half)))


def _simulated_fit(law: Floats, n: int, distance: float) -> tuple[int, int]:
    """How many simulated classes were as far off, and of how many."""
    random, expected = np.random.default_rng(0), n * law
    trials = max(100, _SIMULATED_CELLS // min(n, len(law)))
    if n >= len(law):
        distances = ((random.multinomial(n, law, trials) - expected) ** 2 / expected).sum(axis=1)
    else:
        # The jth result in a category adds 2j − 1 to the square of its count.
        draws = np.searchsorted(np.cumsum(law)[:-1], np.sort(random.random((trials, n))), side="right")
        firsts = np.maximum.accumulate(np.where(np.diff(draws, prepend=-1) > 0, np.arange(n), 0), axis=1)
        distances = ((2 * (np.arange(n) - firsts) + 1) / expected[draws]).sum(axis=1) - n
    return int((distances >= distance).sum()), trials
