"""Histogram ranges taken from a known distribution."""

from collections.abc import Mapping

from chancelab.params import Number

_NEGLIGIBLE = 1e-4


def likely_span(distribution: Mapping[int, Number]) -> tuple[int, int]:
    """The lowest and highest value, leaving out those far rarer than the commonest."""
    least = _NEGLIGIBLE * float(max(distribution.values()))
    values = [value for value, chance in distribution.items() if float(chance) >= least]
    return min(values), max(values)
