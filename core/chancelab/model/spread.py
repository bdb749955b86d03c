"""The standard deviation and the quantiles of a known law: a list of chances, or a cdf.

Each gives None where the law does not settle the answer, as when a list is cut short in a heavy tail.
"""

import heapq
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from chancelab.parsing import Number

Cdf = Callable[[float], float]

CLEAR = 1e6
"""A chance is trusted if it is this many times what a law may leave out of it."""

_FADING = 1e-9
"""A list whose last chance is below this may have been cut there."""
_CUT = 1e-15
_FLOATS = 1e-12
_SETTLED = 1e-3
_CDF_TAIL = 1e-12
_DOUBLINGS = 200
_LISTED_WHOLES = 5_000
_CDF_CALLS = 3_000
_INTEGRAL_ERROR = 1e-5


class Listed(NamedTuple):
    """A list of chances in rising order of value, without those of 0.

    `missing` is the most that it may leave out, and `cut` says for each end whether that may lie beyond it.
    """

    pairs: list[tuple[Any, Number]]
    missing: float
    cut: tuple[bool, bool]

    @classmethod
    def of(cls, distribution: Mapping[Any, Number]) -> "Listed":
        pairs = sorted(((value, p) for value, p in distribution.items() if p), key=lambda pair: pair[0])
        rest = 1 - total([p for _, p in pairs])
        if not rest and not isinstance(rest, float):
            return cls(pairs, 0.0, (False, False))
        cut = (pairs[0][1] < _FADING, pairs[-1][1] < _FADING) if pairs else (True, True)
        if not any(cut) and (rest > _FLOATS or not isinstance(rest, float)):
            cut = (True, True)
        return cls(pairs, max(float(rest), _CUT) if any(cut) else 0.0, cut)

    @property
    def is_whole(self) -> bool:
        """Whether it is in fractions that add up to 1."""
        return not self.missing and not any(isinstance(p, float) for _, p in self.pairs)

    @property
    def doubt(self) -> float:
        """As `missing`, with what could hide in the rounding of floats."""
        return 0.0 if self.is_whole else max(self.missing, 1 - float(total([p for _, p in self.pairs])), _CUT)

    def open_ends(self, limits: tuple[float, float]) -> tuple[bool, bool]:
        """Whether values may lie beyond each end. A list that begins firmly at 0 or 1 does begin there."""
        if self.is_whole:
            return False, False
        first, last = self.pairs[0][0], self.pairs[-1][0]
        return first > limits[0] and (self.cut[0] or first not in (0, 1)), last < limits[1]

    def settles(self, size: Callable[[Any], float]) -> bool:
        """Whether the mean of `size` owes next to nothing to the ends where the list is cut."""
        whole = math.fsum(size(value) * float(p) for value, p in self.pairs)
        for is_cut, pairs in zip(self.cut, (self.pairs, self.pairs[::-1]), strict=True):
            weight = part = 0.0
            for value, p in pairs if is_cut and self.missing else ():
                weight, part = weight + float(p), part + size(value) * float(p)
                if weight > 10 * self.missing:
                    break
            if part > _SETTLED**2 * whole and weight < _SETTLED:
                return False
        return True

    def sd(self, mean: Any) -> float | None:
        with suppress(OverflowError):
            if self.settles(lambda value: (float(value) - float(mean)) ** 2):
                sd = math.sqrt(total([(value - mean) ** 2 * p for value, p in self.pairs]))
                off = abs(total([value * p for value, p in self.pairs]) - mean)
                return sd if off <= _SETTLED * sd + _FADING * abs(mean) else None
        return None

    def quantile(self, share: Fraction) -> Any:
        if self.missing and any(
            cut and near < 1000 * self.missing for cut, near in zip(self.cut, (share, 1 - share), strict=True)
        ):
            return None
        if share == 1:
            return self.pairs[-1][0]
        reached: Number = 0
        for value, p in self.pairs:
            reached += p
            if reached >= (share * (1 - _FLOATS) if isinstance(reached, float) else share):
                return value
        return self.pairs[-1][0]


def total(terms: list[Any]) -> Any:
    """Exact unless a term is a float."""
    return math.fsum(terms) if any(isinstance(term, float) for term in terms) else sum(terms)


def cdf_quantile(cdf: Cdf, share: float, start: float) -> float | None:
    """By halving, from a `start` that is about as large as the values."""
    if not _CDF_TAIL <= share <= 1 - _CDF_TAIL:
        return None
    wanted, first = share * (1 - _CUT), abs(start) / 4 or 1.0
    steps = [first * 2**power for power in range(_DOUBLINGS)]
    low = next((start - step for step in steps if cdf(start - step) < wanted), None)
    high = next((start + step for step in steps if cdf(start + step) >= wanted), None)
    if low is None or high is None:
        return None
    while high - low > 1e-14 * max(abs(high), 1e-9 * first):
        middle = (low + high) / 2
        low, high = (low, middle) if cdf(middle) >= wanted else (middle, high)
    return 0.0 if abs(high) < 1e-13 * first else float(f"{high:.12g}")


def wholes_listed(cdf: Cdf, start: float) -> dict[int, float] | None:
    """The chances of a whole number, unless it has too many values."""
    low, high = (cdf_quantile(cdf, share, start) for share in (_CDF_TAIL, 1 - _CDF_TAIL))
    if low is None or high is None or high - low > _LISTED_WHOLES:
        return None
    reached = {value: cdf(value) for value in range(round(low) - 1, round(high) + 1)}
    return {value: max(0.0, reached[value] - reached[value - 1]) for value in list(reached)[1:]}


class Moments(NamedTuple):
    mean: float
    sd: float


def cdf_moments(cdf: Cdf, start: float) -> Moments | None:
    """By Simpson's rule on ever smaller pieces, outwards from the median. Good to about five digits."""
    cdf = cache(cdf)
    first, middle, last = (cdf_quantile(cdf, share, start) for share in (0.001, 0.5, 0.999))
    if first is None or middle is None or last is None:
        return None
    scale = (last - first) / 8 or abs(middle) or 1.0

    def piece(side: int, near: float, far: float) -> tuple[float, int, float, float, float, float]:
        """Minus its error, itself, and what it adds to the first two moments about the median."""
        distances = [near + (far - near) * at / 4 for at in range(5)]
        tails = [
            max(0.0, 1 - cdf(middle + scale * d) if side > 0 else cdf(middle - scale * d)) for d in distances
        ]
        sums, error = [], 0.0
        for y in (tails, [2 * d * tail for d, tail in zip(distances, tails, strict=True)]):
            sums.append((y[0] + 4 * y[1] + 2 * y[2] + 4 * y[3] + y[4]) * (far - near) / 12)
            error += abs(sums[-1] - (y[0] + 4 * y[2] + y[4]) * (far - near) / 6)
        return -error, side, near, far, side * sums[0], sums[1]

    pieces = []
    for side in (-1, 1):
        ends = [0.0, 1.0]
        while (
            1 - cdf(middle + scale * ends[-1]) if side > 0 else cdf(middle - scale * ends[-1])
        ) > 100 * _CDF_TAIL:
            ends.append(2 * ends[-1])
            if len(ends) > _DOUBLINGS // 5:
                return None
        pieces += [piece(side, near, far) for near, far in zip(ends, [*ends[1:], 2 * ends[-1]], strict=True)]
        if pieces[-1][-1] > _INTEGRAL_ERROR * sum(each[-1] for each in pieces):
            return None
    heapq.heapify(pieces)
    for _ in range(_CDF_CALLS // 4):
        if pieces[0][0] > -_FLOATS * 100:
            break
        _, side, near, far, *_ = heapq.heappop(pieces)
        for half in ((near, (near + far) / 2), ((near + far) / 2, far)):
            heapq.heappush(pieces, piece(side, *half))
    offset, square = (math.fsum(each[at] for each in pieces) for at in (4, 5))
    if (
        math.hypot(*(each[0] for each in pieces)) > _INTEGRAL_ERROR * square
    ):  # The errors at jumps are unrelated.
        return None
    return Moments(middle + scale * offset, scale * math.sqrt(max(0.0, square - offset * offset)))
