"""The error of estimating a field of runners from the highest bib in a sample."""

import math
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

_FEW_FIELDS = 12
_MOST_VALUES = 20_000
_NEGLIGIBLE = 1e-16


class Errors:
    """Errors in per cent, over equally likely `fields`: pairs of a number of runners and of bibs seen."""

    def __init__(self, fields: list[tuple[int, int]]) -> None:
        self.fields = fields
        self._runners, self._seen = np.array(fields).T
        self._log_factorial = np.array([math.lgamma(k + 1) for k in range(fields[-1][0] + 1)])

    def _average(self, term: Callable[[int, int], Fraction]) -> Fraction | float:
        terms = [term(*field) for field in self.fields]
        return (sum(terms, Fraction()) if len(terms) <= _FEW_FIELDS else math.fsum(terms)) / len(terms)

    @staticmethod
    def _low(runners: int, seen: int) -> tuple[int, Fraction]:
        """How many top bibs would give too high an estimate, and the chance that none is seen."""
        top = runners - seen * (runners + 1) // (seen + 1)
        return top, Fraction(math.perm(runners - seen, top), math.perm(runners, top))

    def too_high(self) -> Fraction | float:
        return self._average(lambda *field: 1 - self._low(*field)[1])

    def mean_size(self) -> Fraction | float:
        """Errors up and down balance, and the sum of those down telescopes to the product of `_low`."""
        return self._average(lambda runners, n: Fraction(200, runners) * math.prod(self._low(runners, n)))

    def mean_square(self) -> Fraction | float:
        return self._average(
            lambda runners, n: Fraction(100**2 * (runners - n) * (runners + 1), n * (n + 2) * runners**2)
        )

    def below(self, error: float) -> float:
        """The chance of an error below `error`, and not within rounding of it."""
        return self._highest_at_most(np.ceil(self._bib_for(error) - 1e-9) - 1)

    def within(self, size: float) -> float:
        """The chance of an error below `size` either way."""
        return max(0.0, self.below(size) - self._highest_at_most(np.floor(self._bib_for(-size) + 1e-9)))

    def at_most(self, error: float) -> float:
        """Compares the very floats that a trial gives, as an error can fall exactly on the edge of a bar."""
        runners, seen, bibs = self._runners, self._seen, np.round(self._bib_for(error))
        nearest = 100 * ((seen + 1) * bibs - seen * (runners + 1)) / (seen * runners)
        return self._highest_at_most(bibs - (nearest > error))

    def size_at_most(self, size: float) -> float:
        return max(0.0, self.at_most(size) - self.at_most(math.nextafter(-size, -math.inf)))

    def square_at_most(self, square: float) -> float:
        size = math.sqrt(max(square, 0))
        return self.size_at_most(math.nextafter(size, -math.inf) if size * size > square else size)

    def _bib_for(self, error: float) -> NDArray[np.float64]:
        return np.asarray(self._seen * (self._runners * (1 + error / 100) + 1) / (self._seen + 1))

    def _highest_at_most(self, bibs: NDArray[np.float64]) -> float:
        runners, seen, logs = self._runners, self._seen, self._log_factorial
        top = np.clip(bibs, seen, runners).astype(int)
        chances = np.exp((logs[top] - logs[runners]) + (logs[runners - seen] - logs[top - seen]))
        return float(np.mean(chances * (bibs >= seen)))

    def distribution(self, measure: Callable[[float], float]) -> dict[float, float] | None:
        """The chances of each value of `measure(error)`, or None if there are too many to list."""
        chances: dict[float, float] = defaultdict(float)
        for runners, seen in self.fields:
            chance = seen / runners
            for highest in range(runners, seen - 1, -1):
                excess = (seen + 1) * highest - seen * (runners + 1)
                chances[measure(100 * excess / (seen * runners))] += chance / len(self.fields)
                chance *= (highest - seen) / max(highest - 1, 1)
                if chance < _NEGLIGIBLE:
                    break
            if len(chances) > _MOST_VALUES:
                return None
        return dict(chances)
