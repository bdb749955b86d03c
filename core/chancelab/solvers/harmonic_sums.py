"""The distribution of S = ±1 ± 1/2 ± … ± 1/N.

Sign patterns are counted wherever few enough of them matter. Otherwise there are so many that S is
as good as continuous, and its characteristic function, the product of cos(t/k), is inverted.
"""

import math
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chancelab.model.params import Params
from chancelab.parsing import Number
from chancelab.solvers import fourier

LISTED_TERMS = 12
"""Up to here every value of the sum is listed."""

_COUNTED_CDF_TERMS = 30
_WHOLE_TERMS = 42
"""Up to here the terms have a common denominator small enough for 64-bit sums."""

_FREE_TERMS = 22
_MOST_SUBSETS = 2**_FREE_TERMS


def largest(terms: int) -> float:
    return math.fsum(1 / k for k in range(1, terms + 1))


def mean_square(terms: int) -> Number:
    if terms <= _WHOLE_TERMS:
        return sum(Fraction(1, k * k) for k in range(1, terms + 1))
    return math.fsum(1 / k**2 for k in range(1, terms + 1))


def distribution(terms: int, power: int = 1) -> dict[float, Fraction]:
    """Every value of S raised to `power`, with its chance."""
    scale = math.lcm(*range(1, terms + 1))
    sums = [0]
    for k in range(1, terms + 1):
        sums = [total + sign * scale // k for total in sums for sign in (-1, 1)]
    counts = Counter(total**power for total in sums)
    return {value / scale**power: Fraction(counts[value], len(sums)) for value in sorted(counts)}


def above(terms: int, level: Fraction) -> Number:
    """P(S > level), for a level above 0. It keeps its leading digits however small it is."""
    counted = _counted_above(terms, level)
    return _inverted_above(terms, float(level)) if counted is None else counted


def cdf(terms: int) -> Callable[[float], float]:
    if terms <= _COUNTED_CDF_TERMS:
        return lambda x: float(1 - (_counted_above(terms, Fraction(x)) or 0))
    return fourier.inverted(lambda t: _waves(terms, t, 0), largest(terms), _frequencies(terms))


def densities(p: Params) -> list[tuple[float, float]]:
    """The middle of each bar 0.2 wide from −4 to 4, and its chance per unit of width."""
    below = cdf(p.terms)
    edges = [(index / 5, below(index / 5)) for index in range(-20, 21)]
    return [(x + 0.1, 5 * max(end - start, 0.0)) for (x, start), (_, end) in pairwise(edges)]


def _counted_above(terms: int, level: Fraction) -> Number | None:
    """S is above `level` if the terms with a minus sign add up to little enough. None if too many ways do."""
    scale = math.lcm(*range(1, terms + 1)) if terms <= _WHOLE_TERMS else 2**58
    sizes = [scale // k for k in range(terms, 0, -1)]
    allowance = math.ceil((sum(sizes) - level * scale) / 2)
    if allowance <= 0:
        return Fraction(0)
    halves = []
    for half in (sizes[0::2], sizes[1::2]):
        if len(half) > _FREE_TERMS and sum(half[: _FREE_TERMS + 1]) < allowance:
            return None  # Every subset of these fits, and that is too many already.
        subsets = np.zeros(1, np.int64)
        for size in half:
            subsets = np.concatenate([subsets, subsets[subsets < allowance - size] + size])
            if len(subsets) > _MOST_SUBSETS:
                return None
        halves.append(np.sort(subsets))
    ways = int(np.searchsorted(halves[0], allowance - halves[1][::-1]).sum())
    return Fraction(ways, 2**terms) if terms <= _WHOLE_TERMS else ways / 2**terms


def _inverted_above(terms: int, level: float) -> float:
    """Tilting the coins until `level` is a typical sum means that nothing cancels in a far tail."""
    sizes = 1 / np.arange(1, terms + 1)
    low, tilt = 0.5, 2000.0
    for _ in range(20):
        middle = math.sqrt(low * tilt)
        low, tilt = (middle, tilt) if np.sum(sizes * np.tanh(middle * sizes)) < level else (low, middle)
    # The chance that two tilted trials agree in every sign: the grainier S is, the longer the series.
    grain = np.prod((1 + np.tanh(tilt * sizes) ** 2) / 2)
    count = 500_000 if grain > 1e-16 else 50_000 if grain > 1e-26 else _frequencies(terms)
    period = float(sizes.sum()) + level + 1
    t = np.arange(1, count) * math.tau / period
    series = 1 / tilt + 2 * np.sum(_waves(terms, t, tilt) * np.exp(-1j * t * level) / (tilt + 1j * t)).real
    log_weight = np.sum(np.logaddexp(tilt * sizes, -tilt * sizes) - math.log(2)) - tilt * level
    wrapped = math.exp(-tilt * period) / -math.expm1(
        -tilt * period
    )  # What earlier periods add to the series.
    return float(math.exp(log_weight) * series / period - wrapped)


def _frequencies(terms: int) -> int:
    return max(600, 400_000 // terms)


def _waves(terms: int, t: NDArray[np.float64], tilt: float) -> NDArray[Any]:
    """E exp(itS), when each pattern of signs is weighted by exp(tilt × S)."""
    product = np.ones(len(t), complex)
    for k in range(1, terms + 1):
        product *= np.cos(t / k) + 1j * math.tanh(tilt / k) * np.sin(t / k) if tilt else np.cos(t / k)
    return product
