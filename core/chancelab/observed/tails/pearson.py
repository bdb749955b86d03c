"""The tail of Pearson's statistic: listed, from the chi-square law, or simulated."""

import math

import numpy as np

from chancelab.observed.tails.floats import Floats

_SIMULATED_CELLS = 80_000


def listed_fit(expected: Floats, n: int, distance: float) -> float:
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


def chi_square(distance: float, freedom: int) -> float:
    half = distance / 2
    powers = (freedom / 2 - 1 - index for index in range(freedom // 2))
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, math.fsum(terms) + freedom % 2 * math.erfc(math.sqrt(half)))


def simulated_fit(law: Floats, n: int, distance: float) -> tuple[int, int]:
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
