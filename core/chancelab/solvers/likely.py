"""Histogram ranges taken from a known distribution."""

from collections.abc import Mapping

from chancelab.parsing import Number


def likely_span(distribution: Mapping[int, Number], negligible: float = 1e-4) -> tuple[int, int]:
    """The lowest and highest value, leaving out those whose chance is a `negligible` share of the highest."""
    least = negligible * float(max(distribution.values()))
    values = [value for value, chance in distribution.items() if float(chance) >= least]
    return min(values), max(values)
