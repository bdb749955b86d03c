"""A histogram's columns: their places, heights, labels and words, with no drawing."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab import Run, wording
from chancelab.model.axis import Axis
from chancelab.workers.jobs import Solution
from chancelab_gui.drawing.kit import ticks
from chancelab_gui.drawing.plots.base import Ticks, tick_width

UNFINISHED = -1
"""The slot of the column for trials that passed the cap on draws."""

_VISIBLE_TAIL = 1e-9
_APART = 0.6


def _strides(width: float) -> list[int]:
    """How many bars apart the labels may be. Thirds and quarters are labelled at whole numbers."""
    parts = round(1 / width)
    unit = parts if 2 < parts < 25 and parts % 5 and math.isclose(parts * width, 1) else 1
    return [1, *(unit * stride for stride in (1, 2, 5, 10, 20, 50, 100, 10**9))]


class Column(NamedTuple):
    """`x` is 1 for the axis's first bar. `exact` is NaN where it is not known."""

    slot: int
    x: float
    trials: int
    share: float
    exact: float
    examples: tuple[int, ...]


@dataclass(frozen=True)
class Bars:
    """One measure of one experiment, from whatever is known of it so far."""

    axis: Axis
    columns: tuple[Column, ...]
    trials: int
    exact: tuple[float, ...]
    """The exact share of every slot, also of one too small to have a column."""
    rejected: int = 0
    """The trials set aside. They are in no column, and not among `trials`."""

    @classmethod
    def of(cls, measure: str, solution: Solution, run: Run | None) -> "Bars | None":
        histogram = run[measure].histogram if run is not None and measure in run.measures else None
        axis = histogram.axis if histogram else solution.axes.get(measure)
        if axis is None:
            return None
        if (expected := solution.expected.get(measure)) and expected.limits:
            records = (run[measure].lowest, run[measure].highest) if run is not None and histogram else ()
            axis = axis.within(expected.limits, (record.value for record in records if record))
        slots, trials = axis.bars + 2, run.kept if run is not None else 0
        exact = solution.shares.get(measure, np.full(slots, math.nan))
        columns = []
        for slot in range(slots):
            count, examples = (histogram.counts[slot], histogram.examples[slot]) if histogram else (0, ())
            outside = _APART * ((slot > axis.bars) - (slot == 0))
            if count or not outside or exact[slot] > _VISIBLE_TAIL:
                columns.append(
                    Column(slot, slot + outside, count, count / max(trials, 1), exact[slot], examples)
                )
        if run is not None and run.unfinished:
            x = columns[-1].x + 1 + _APART
            columns.append(
                Column(
                    UNFINISHED, x, run.unfinished, run.unfinished / trials, math.nan, run.unfinished_examples
                )
            )
        return cls(axis, tuple(columns), trials, tuple(exact.tolist()), run.rejected if run else 0)

    def heights(self, cumulative: bool) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The simulated and the exact height of each column."""
        shares, exact = np.array([(column.share, column.exact) for column in self.columns]).T
        return (np.cumsum(shares), np.cumsum(exact)) if cumulative else (shares, exact)

    def x_of(self, value: float) -> float:
        return (value - self.axis.edge) / self.axis.width + 0.5

    def label(self, slot: int) -> str:
        return "unfinished" if slot == UNFINISHED else self.axis.label(slot)

    def describe(self, index: int, cumulative: bool) -> list[str]:
        column = self.columns[index]
        share, exact = (heights[index] for heights in self.heights(cumulative))
        lines = [f"up to {self.label(column.slot)}" if cumulative else self.label(column.slot)]
        if self.trials:
            count = round(share * self.trials)
            lines.append(f"{count:,} of {self.trials:,}: {wording.percent(count / self.trials)}")
        if not math.isnan(exact):
            below, above = sum(self.exact[: column.slot]), sum(self.exact[column.slot + 1 :])
            exact, rest = (below + column.exact, above) if cumulative else (exact, below + above)
            odds = wording.rarity(exact, rest) if exact < 0.5 else ""
            lines.append(f"exact: {wording.percent(exact, rest)}" + (f", {odds}" if odds else ""))
        return lines

    def ticks(self, span: tuple[float, float], unit: float) -> Ticks:
        """Labels that stay clear of each other, when one bar is `unit` wide and the plot covers `span`."""
        axis = self.axis
        wanted = [(c.x, self._short_label(c.slot)) for c in self.columns if not 1 <= c.slot <= axis.bars]
        if axis.step == axis.width:
            values = [
                axis.low + axis.width * bar for bar in range(math.ceil(span[0]) - 1, math.floor(span[1]))
            ]
            wanted += [(self.x_of(value), axis.names[int(value)]) for value in values if value in axis.names]
            needed = (max(tick_width(self._value_label(value)) for value in values) + 7) / unit
            every = next(stride for stride in _strides(axis.width) if stride >= needed)
            values = [value for value in values if math.floor(value / axis.width + 1e-3) % every == 0]
        else:
            low, high = (axis.edge + (end - 0.5) * axis.width for end in span)
            widest = max(tick_width(self._value_label(value)) for value in ticks(low, high, 12))
            values = ticks(
                low, high, min(12, (span[1] - span[0]) * unit / (widest + 16)), whole=axis.step >= 1
            )
        beyond = [c.x for c in self.columns if not 1 <= c.slot <= axis.bars]
        first = 0.5 - 1e-6 if beyond and min(beyond) < 1 else -math.inf
        last = axis.bars + 0.5 + 1e-6 if beyond and max(beyond) > 1 else math.inf
        numbered = [
            value for value in values if first <= self.x_of(value) <= last and not (axis.sides and not value)
        ]
        wanted += [(self.x_of(value), self._value_label(value)) for value in numbered]
        kept: list[tuple[float, str]] = []
        for x, text in wanted:
            if all(
                abs(x - at) * unit >= (tick_width(text) + tick_width(other)) / 2 + 5 for at, other in kept
            ):
                kept.append((x, text))
        return sorted(kept)

    def _value_label(self, value: float) -> str:
        return self.axis.text(abs(value) if self.axis.sides else value)

    def _short_label(self, slot: int) -> str:
        if slot != UNFINISHED and (only := self.axis.only_value(slot)) is not None:
            return self._value_label(only)
        if self.axis.sides and slot != UNFINISHED:
            return "more"
        return self.label(slot).replace("under ", "<").replace("over ", ">")
