"""What a solver knows about one measure."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from chancelab import wording
from chancelab.model import spread
from chancelab.model.displayed import Tabular
from chancelab.parsing import Number, parse_share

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


class Exact(Tabular):
    """The true mean of a measure, and whatever else is known.

    Attributes:
        mean: The expected value; for a yes/no measure, the probability.
        fraction: The mean as a `Fraction`, if the solver worked in fractions.
        complement: For a probability, 1 − mean, worked out separately so that it keeps its digits.
        cdf: For a continuous measure, the function x → P(measure ≤ x).
        note: What a reader should know of an answer from the rules, such as that it is rounded.
        ending: The share of trials that end, of those not set aside. All else is over these.
        joint: A function that lists all the measures together, as pairs of their values and a chance. It may
            give None, and may leave out what is negligible.
        whole: Whether it is known to take whole numbers alone. `limits` are the ends that it cannot pass.
        formula: What `same_as` has said.
        strategy: For the goal of a game, a solver's function that lists the worth of every option.
        error: How far `mean` may be off, if it is only known between bounds.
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
        joint: Callable[[], Sequence[tuple[Mapping[str, Any], Number]] | None] | None = None,
    ) -> None:
        """Pass a slow `distribution` as a function: it is called only when someone looks."""
        self.mean = as_float(mean)
        self.fraction = Fraction(mean) if isinstance(mean, int | Fraction) else None
        self.complement = None if complement is None else as_float(complement)
        self.cdf, self.note, self.ending = cdf, note, ending
        self._distribution, self.joint, self.whole, self.formula = distribution, joint, False, ""
        self.limits, self.error = (-math.inf, math.inf), 0.0
        self.strategy: Callable[[], Any] | None = None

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

    @cached_property
    def listed(self) -> spread.Listed | None:
        """The distribution in order, or that of a whole number with a `cdf`."""
        chances = self.distribution
        if chances is None and self.cdf and self.whole:
            chances = spread.wholes_listed(self.cdf, self._size)
        return spread.Listed.of(chances) if chances else None

    def same_as(self, formula: str) -> "Exact":
        """Say how the measure follows from another, as in a question. The two then need no counting."""
        self.formula = formula
        return self

    def listed_by(self, distribution: Callable[[], Distribution | None] | None) -> "Exact":
        self._distribution = distribution
        return self

    def with_law_of(self, other: "Exact") -> "Exact":
        self._distribution, self.listed = other.distribution, other.listed
        return self

    @property
    def rarity(self) -> str:
        """A remark such as "1 in 149" on a chance that is near 0 or 1, if it is known that closely."""
        is_known = self.complement is not None and 100 * self.error <= min(self.mean, self.complement)
        return wording.rarity(self.mean, self.complement) if is_known else ""

    @cached_property
    def together(self) -> tuple["Exact", list[Mapping[str, Any]]] | None:
        """The values in `joint`, the likeliest first, and the law of the place among them."""
        ways = sorted((self.joint and self.joint()) or (), key=lambda way: -way[1])
        return (
            (Exact.of({at: p for at, (_, p) in enumerate(ways)}), [values for values, _ in ways])
            if ways
            else None
        )

    @property
    def _size(self) -> float:
        return self.mean if math.isfinite(self.mean) else 1.0

    @cached_property
    def sd(self) -> float | None:
        """The standard deviation. None if only the mean is known, or if a far tail could change it."""
        if math.isinf(self.mean):
            return math.inf
        if self.complement is not None:
            return math.sqrt(self.mean * self.complement)
        if self.listed:
            return self.listed.sd(self.mean if self.fraction is None else self.fraction)
        found = spread.cdf_moments(self.cdf, self.mean) if self.cdf else None
        return found.sd if found and abs(found.mean - self.mean) <= 1e-4 * found.sd else None

    def quantile(self, share: Number | str) -> Any:
        """The least value with that chance of it or less. None if it is not known."""
        wanted = parse_share(share)
        if self.distribution is None and self.cdf:
            value = spread.cdf_quantile(self.cdf, float(wanted), self._size)
            return round(value) if self.whole and value is not None else value
        return self.listed.quantile(wanted) if self.listed else None

    @property
    def median(self) -> Any:
        return self.quantile(0.5)

    def summary(self) -> "Exact":
        """A small copy of plain data, without the distribution."""
        mean = self.mean if self.fraction is None else self.fraction
        small = Exact(mean, complement=self.complement, note=self.note, ending=self.ending)
        small.error = self.error
        return small

    def __repr__(self) -> str:
        return f"Exact(mean={self.mean!r})"
