"""Exact answers to questions about one measure whose cdf is known."""

import math
from collections.abc import Mapping
from fractions import Fraction

from chancelab.model.exact import TINY, Exact
from chancelab.model.spread import CLEAR, Cdf, cdf_moments, total
from chancelab.questions.formula import Formula, Value, Within, blur

Ranges = list[tuple[float, float]]

_ERROR = 1e-13
_NO_JUMP = 1e-11


def scaled_cdf(terms: Mapping[str, Fraction], used: Mapping[str, Exact]) -> Cdf | None:
    """That of a multiple of one measure plus a constant."""
    if len(used) != 1:
        return None
    ((name, exact),) = used.items()
    cdf, factor, shift = exact.cdf, float(terms[name]), float(terms.get("", 0))
    if cdf is None or not factor:
        return None

    def scaled(end: float) -> float:
        value = (end - shift) / factor
        return (
            cdf(value + blur(value))
            if factor > 0
            else 1 - cdf(math.nextafter(value - blur(value), -math.inf))
        )

    return scaled


def _are_points(ranges: Ranges) -> bool:
    return bool(ranges) and all(high - low <= 3 * blur(low) + 1e-300 < math.inf for low, high in ranges)


class _Narrowed:
    """A cdf, and the ranges of its values that meet a condition."""

    def __init__(self, exact: Exact, cdf: Cdf, given: Within | None) -> None:
        low, high = exact.limits
        if low < 0 < exact.mean < math.inf and cdf(-TINY) == 0 < cdf(exact.mean / 1000):
            low = 0  # It plainly begins there.
        possible = [
            (low - blur(low), high + 1 if exact.whole else math.nextafter(high + blur(high), math.inf))
        ]
        self._cdf, self._whole, self._mean = cdf, exact.whole, exact.mean
        self.kept = given.among(possible) if given else possible
        self.size = self.chance(self.kept)

    def _under(self, end: float) -> float:
        if math.isinf(end):
            return float(end > 0)
        return min(
            max(self._cdf(math.ceil(end) - 1 if self._whole else math.nextafter(end, -math.inf)), 0.0), 1.0
        )

    def chance(self, ranges: Ranges) -> float:
        return math.fsum(max(0.0, self._under(high) - self._under(low)) for low, high in ranges)

    def cdf(self, end: float) -> float:
        past = math.floor(end) + 1 if self._whole else math.nextafter(end, math.inf)
        return self.chance([(low, min(high, past)) for low, high in self.kept if low < past]) / self.size

    def is_never(self, ranges: Ranges) -> bool:
        """Whether these hold no value, or only single ones at which the cdf does not jump."""
        if not ranges:
            return True
        is_slight = _are_points(ranges) and self.chance(ranges) < _NO_JUMP
        return not self._whole and (is_slight or self._has_ended_by(ranges[0][0]))

    def _has_ended_by(self, end: float) -> bool:
        """Whether the cdf reaches 1 abruptly before this. An endless tail creeps up to it by rounding."""
        low, high = self._mean, end
        if not (-math.inf < low < high < math.inf and self._cdf(high) >= 1):
            return False
        while low < (middle := (low + high) / 2) < high:
            low, high = (low, middle) if self._cdf(middle) >= 1 else (middle, high)
        return 1 - self._cdf(high - (high - self._mean) / 1000) > _NO_JUMP


def from_cdf(given: Formula | None, formula: Formula, source: str, exact: Exact, cdf: Cdf) -> Exact | None:
    if formula.names != {source} or not (
        given is None or (isinstance(given, Within) and given.measure == source)
    ):
        return None
    law = _Narrowed(exact, cdf, given)
    if law.size < CLEAR * _ERROR:
        return None
    if isinstance(formula, Within) and formula.measure:
        sides = formula.among(law.kept), formula.denied().among(law.kept)
        for answer, ranges in enumerate(sides):
            if law.is_never(ranges):
                found = Exact.chance(answer)
                found.note = "No single value there has a chance of its own." * _are_points(ranges)
                return found
        yes, no = map(law.chance, sides)
        return Exact.chance(yes / law.size, no / law.size) if min(yes, no) > CLEAR * _ERROR else None
    is_bounded = all(math.isfinite(end) for each in law.kept for end in each)
    if not isinstance(formula, Value) or not (is_bounded or exact.sd is not None):
        return None
    start = exact.mean if math.isfinite(exact.mean) else 1.0
    found = Exact(start, cdf=law.cdf, note="Integrated numerically, to about five digits.")
    found.whole, found.fraction = exact.whole, None
    if listed := found.listed:
        found.mean = total([value * p for value, p in listed.pairs])
    elif moments := cdf_moments(law.cdf, start):
        found.mean = moments.mean
    else:
        return None
    return found
