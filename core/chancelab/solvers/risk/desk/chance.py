"""A probability that keeps its digits near 0 and near 1."""

from typing import NamedTuple

from chancelab.parsing import Number


class Chance(NamedTuple):
    """A probability and 1 minus it, each with its own digits: `wording.percent(*chance)`."""

    value: float
    complement: float

    @classmethod
    def of(cls, value: Number, complement: Number) -> "Chance":
        return cls(float(value), float(complement))
