"""What a solver knows about one measure."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from chancelab.parsing import Number

Distribution: TypeAlias = Mapping[Any, Number]

TINY = math.ulp(0.0)
"""Stands for a probability that is above 0 but too small for a float."""


def as_float(value: Number) -> float:
    """`value` as a float that is 0 only if `value` is not above 0."""
    return float(value) or (TINY if value > 0 else 0.0)


class Unknown(NamedTuple):
    """A solver's entry for a measure that it cannot give, with the reason."""

    reason: str
    may_go_on: bool = False
    """Whether counting ran out of its budget, so that a longer count might do."""


class Exact:
    """The true mean of a measure, and whatever else is known.

    Attributes:
        mean: The expected value; for a yes/no measure, the probability.
        fraction: The mean as a `Fraction`, if the solver worked in fractions.
        complement: For a probability, 1 − mean, worked out separately so that it keeps its digits.
        cdf: For a continuous measure, the function x → P(measure ≤ x).
        note: What a reader should know of an answer from the rules, such as that it is rounded.
        ending: The share of trials that end, of those not set aside. All else is over these.
    """

    def __init__(
        self,
        mean: Number,
        distribution: Distribution | Callable[[], Distribution | None] | None = None,
        *,
        cdf: Callable[[float], float] | None = None,
        complement: Number | None = None,
        note: str = "",
        ending: float = 1.0,
    ) -> None:
        """Pass a slow `distribution` as a function: it is called only when someone looks."""
        self.mean = as_float(mean)
        self.fraction = Fraction(mean) if isinstance(mean, int | Fraction) else None
        self.complement = None if complement is None else as_float(complement)
        self.cdf, self.note, self.ending = cdf, note, ending
        self._distribution = distribution

    @classmethod
    def chance(cls, p: Number, complement: Number | None = None) -> "Exact":
        """A probability. Give `complement` too if `p` is a float that can come close to 1."""
        if complement is None:
            complement = 1 - p
        if isinstance(p, float):  # Only rounding can take a sum of probabilities outside 0..1.
            p, complement = min(max(p, 0.0), 1.0), min(max(float(complement), 0.0), 1.0)
        return cls(p, {0: complement, 1: p}, complement=complement)

    @classmethod
    def of(cls, distribution: Distribution) -> "Exact":
        """A measure known by its whole distribution."""
        terms = [value * chance for value, chance in distribution.items()]
        rational = all(isinstance(term, int | Fraction) for term in terms)
        return cls(sum(terms) if rational else math.fsum(terms), distribution)

    @property
    def distribution(self) -> Distribution | None:
        """Value → probability. One with endless values is cut where the rest is negligible."""
        if callable(self._distribution):
            self._distribution = self._distribution()
        return self._distribution

    def summary(self) -> "Exact":
        """A small copy of plain data, without the distribution."""
        mean = self.mean if self.fraction is None else self.fraction
        return Exact(mean, complement=self.complement, note=self.note, ending=self.ending)

    def __repr__(self) -> str:
        return f"Exact(mean={self.mean!r})"
