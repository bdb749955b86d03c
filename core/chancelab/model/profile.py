"""The values of a measure as finely as they are known, which is finer than its bars."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab.model.axis import Axis

MOST_PARTS = 20

Floats = NDArray[np.float64]


def parts_of(axis: Axis) -> int:
    """How many parts each bar is tallied in. Each holds equally many of a spaced measure's values."""
    values = round(axis.width / axis.step) if axis.step else MOST_PARTS
    return next(parts for parts in range(MOST_PARTS, 0, -1) if values % parts == 0)


def finest(axis: Axis) -> Axis:
    """The axis with a bar for each part."""
    parts = parts_of(axis)
    is_single = axis.step and round(axis.width / axis.step) == parts
    return replace(axis, width=axis.step if is_single else axis.width / parts, bars=axis.bars * parts)


class Quantile(NamedTuple):
    """It is certainly from `low` to `high`."""

    value: float
    low: float
    high: float


class Weight(NamedTuple):
    least: float
    likely: float
    most: float


@dataclass(frozen=True, eq=False)
class Profile:
    """Groups of values, in rising order. Each reaches from `low` to `high`, and `values` stand for them.

    `weights` are trials or chances, and `examples` the first trial of each group. Values are `smooth` if they
    are spread through their groups.
    """

    values: Floats
    low: Floats
    high: Floats
    weights: NDArray[Any]
    examples: NDArray[np.int64]
    smooth: bool = False

    @classmethod
    def of(cls, values: Any, weights: Any, examples: Any = None) -> "Profile":
        """With every value known."""
        order = np.argsort(values := np.asarray(values, dtype=np.float64), kind="stable")
        firsts = np.zeros(len(values), np.int64) if examples is None else np.asarray(examples, np.int64)
        values = values[order]
        return cls(values, values, values, np.asarray(weights)[order], firsts[order])

    @classmethod
    def of_slots(
        cls, axis: Axis, slots: Any, weights: Any, examples: Any, ends: tuple[float, float]
    ) -> "Profile":
        """With one group for each of these slots. No value is beyond `ends`."""
        first = axis.low + (np.asarray(slots) - 1) * axis.width
        last, margin = first + axis.width - axis.step, axis.step / 2 if axis.guessed else 0
        low = np.clip(np.where(slots == 0, -math.inf, first - margin), *ends)
        high = np.clip(np.where(slots > axis.bars, math.inf, last + margin), *ends)
        values = (low + high) / 2
        if axis.step:
            values = np.clip(
                axis.low + axis.step * np.floor((values - axis.low) / axis.step + 0.5), low, high
            )
        if axis.step and axis.step % 1:  # 0.3, not 0.30000000000000004.
            values = np.array([float(f"{round(value, 15):.14g}") for value in values.tolist()])
            low, high = np.where(low == high, values, low), np.where(low == high, values, high)
        return cls(values, low, high, np.asarray(weights), np.asarray(examples, np.int64), not axis.step)

    def __add__(self, other: "Profile") -> "Profile":
        columns = [np.concatenate([getattr(each, name) for each in (self, other)]) for name in _COLUMNS]
        order = np.argsort(columns[0], kind="stable")
        values, low, high, weights, examples = (column[order] for column in columns)
        return Profile(values, low, high, weights, examples, self.smooth or other.smooth)

    @property
    def is_sharp(self) -> bool:
        return bool((self.low == self.high).all())

    def quantile(self, share: Fraction) -> Quantile:
        """For weights that are trials."""
        if not len(self.weights):
            return Quantile(math.nan, math.nan, math.nan)
        rank = max(1, math.ceil(share * int(self.weights.sum())))

        def ranked(ends: Floats) -> float:
            order = np.argsort(ends, kind="stable")
            return float(ends[order[np.searchsorted(np.cumsum(self.weights[order]), rank)]])

        low, value, high = ranked(self.low), ranked(self.values), ranked(self.high)
        reached = np.cumsum(self.weights)
        if rank in (1, reached[-1]):  # The extremes are on record.
            value = low = high = low if rank == 1 else high
        elif self.smooth:
            at = np.searchsorted(reached, rank)
            value = high - (high - low) * float(reached[at] - rank + 0.5) / float(self.weights[at])
        return Quantile(value, low, high)

    def within(self, cuts: Sequence[float], below: bool) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For each group, whether its value is in a set of ranges, and whether all of its values agree."""
        points = np.array(cuts, dtype=np.float64)
        low, value, high = (
            np.searchsorted(points, ends, "right") for ends in (self.low, self.values, self.high)
        )
        return (value % 2 == 1) != below, low == high

    def weight_within(self, cuts: Sequence[float], below: bool) -> Weight:
        inside, sure = self.within(cuts, below)
        return Weight(*(self.weights[each].sum().item() for each in (inside & sure, inside, inside | ~sure)))

    def binned(self, axis: Axis) -> NDArray[Any]:
        """The weight in each slot of an axis whose bars are whole numbers of groups."""
        totals = np.zeros(axis.bars + 2, self.weights.dtype)
        np.add.at(totals, axis.slots(self.values), self.weights)
        return totals


_COLUMNS = ("values", "low", "high", "weights", "examples")
NO_VALUES = Profile.of([], np.zeros(0, np.int64))
