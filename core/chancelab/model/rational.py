"""The fraction that a float stands for."""

import numbers
from fractions import Fraction
from functools import lru_cache
from typing import Any

from chancelab.parsing import as_fraction

_ROUNDING = 2e-15


def rational(number: Any) -> Fraction:
    """The exact number that the rules mean."""
    if isinstance(number, numbers.Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    return _meant(float(number))


@lru_cache(maxsize=4096)
def _meant(number: float) -> Fraction:
    """As `as_fraction`, but a float that has been through arithmetic, such as 1 − 0.9, is a tenth too."""
    simple = Fraction(number).limit_denominator(10**6)
    return simple if abs(simple - number) <= _ROUNDING * abs(number) else as_fraction(number)
