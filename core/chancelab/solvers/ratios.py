"""Ratios of whole numbers that may be thousands of digits long."""

from fractions import Fraction

from chancelab.model.exact import TINY

LONGEST_BITS = 2000


def ratio(part: int, whole: int) -> Fraction | float:
    """A `Fraction` if it is short enough to print, or else the nearest float that is not a false 0."""
    if whole.bit_length() <= LONGEST_BITS or part in (0, whole):
        return Fraction(part, whole)
    return part / whole or TINY
