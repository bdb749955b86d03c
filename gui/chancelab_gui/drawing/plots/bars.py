"""A histogram's columns: their places, heights, labels and words, with no drawing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab import Run, wording
from chancelab.model.axis import Axis
from chancelab.model.regrouping import first_trials, regrouped, with_width
from chancelab.workers.jobs import Solution
from chancelab_gui.drawing.kit import ticks
from chancelab_gui.drawing.measuring import elided
from chancelab_gui.drawing.plots.base import TICK_SIZE, Ticks, tick_width

UNFINISHED = -1
"""The slot of the column for trials that passed the cap on draws."""

_VISIBLE_TAIL = 1e-9
_NARROWEST_NAME = 38
_APART = 0.6

MOST_DOTS = 300


def _nudge(cut: float, axis: Axis) -> float:
    """A cut lies a hair to one side of its threshold. Dividing by the step must not lose which."""
    return 0.0 if cut % 1 == 0 == axis.step % 1 else 1e-15 * max(abs(cut), abs(axis.low)) / axis.step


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
    dotted: bool = False
    """Whether each column has all of its trials as its examples."""

    @classmethod
    def of(
        cls,
        measure: str,
        solution: Solution,
        run: Run | None,
        width: float = 0,
        dotted: bool = False,
        others: Sequence[float] = (),
    ) -> "Bars | None":
        """With bars as near to `width` as the tally allows. `dotted` ones are of the first trials alone.

        There is a column for each of the `others` values too.
        """
        run = run if run is not None and measure in run.measures else None
        histogram = run[measure].histogram if run is not None else None
        axis = histogram.axis if histogram else solution.axes.get(measure)
        if axis is None:
            return None
        if (expected := solution.expected.get(measure)) and expected.limits:
            records = (run[measure].lowest, run[measure].highest) if run is not None and histogram else ()
            axis = axis.within(expected.limits, (record.value for record in records if record))
        exact = solution.shares.get(measure)
        if (wider := with_width(axis, width)) is not axis:
            axis, law = wider, solution.laws.get(measure)
            exact = law.ending * law.profile.binned(axis) if law and law.profile else None
            histogram = regrouped(run[measure], axis) if run is not None else None
        if dotted and run is not None:
            histogram = first_trials(run[measure], axis, MOST_DOTS)
        slots, trials = axis.bars + 2, histogram.trials if histogram else 0
        exact = np.full(slots, math.nan) if exact is None else exact
        columns, needed = [], set(axis.slots(others).tolist())
        for slot in range(slots):
            count, examples = (histogram.counts[slot], histogram.examples[slot]) if histogram else (0, ())
            outside = _APART * ((slot > axis.bars) - (slot == 0))
            if count or not outside or exact[slot] > _VISIBLE_TAIL or slot in needed:
                columns.append(
                    Column(slot, slot + outside, count, count / max(trials, 1), exact[slot], examples)
                )
        if run is not None and run.unfinished and not dotted:
            x = columns[-1].x + 1 + _APART
            columns.append(
                Column(
                    UNFINISHED, x, run.unfinished, run.unfinished / trials, math.nan, run.unfinished_examples
                )
            )
        return cls(axis, tuple(columns), trials, tuple(exact.tolist()), run.rejected if run else 0, dotted)

    def heights(self, cumulative: bool) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The simulated and the exact height of each column."""
        shares, exact = np.array([(column.share, column.exact) for column in self.columns]).T
        return (np.cumsum(shares), np.cumsum(exact)) if cumulative else (shares, exact)

    def x_of(self, value: float) -> float:
        return (value - self.axis.edge) / self.axis.width + 0.5

    def value_at(self, x: float) -> float:
        return self.axis.edge + (x - 0.5) * self.axis.width

    def x_of_cut(self, cut: float) -> float:
        """Where the values from `cut` up begin. Off the axis, that is somewhere in the column there."""
        axis = self.axis
        if math.isinf(cut):
            return cut
        if axis.step:
            cut = axis.low + axis.step * (math.ceil((cut - axis.low) / axis.step - _nudge(cut, axis)) - 0.5)
        x = self.x_of(cut)
        if x > axis.bars + 0.5 + 1e-6:
            return axis.bars + 1 + _APART if self.columns[-1].x > axis.bars else min(x, axis.bars + 0.6)
        return x if x > 0.5 - 1e-6 else -_APART if self.columns[0].x < 1 else max(x, 0.4)

    def touched(self, left: float, right: float) -> tuple[float, float]:
        """The outer edges of the bars that reach between these. One at the last bar is infinitely far."""
        first, last = math.floor(left + 0.5), math.floor(right + 0.5)
        first, last = min(first, self.axis.bars + 1), max(last, 0)
        low = -math.inf if first < 1 or (first == 1 < last and self.columns[0].x >= 1) else first - 0.5
        is_last = last > self.axis.bars or (first < last == self.axis.bars >= self.columns[-1].x)
        return low, math.inf if is_last else last + 0.5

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
        is_named = len(axis.names) >= axis.bars and not axis.sides
        wanted = [(c.x, self._short_label(c.slot)) for c in self.columns if not 1 <= c.slot <= axis.bars]
        if axis.step == axis.width:
            values = [
                axis.low + axis.width * bar for bar in range(math.ceil(span[0]) - 1, math.floor(span[1]))
            ]
            wanted += [(self.x_of(value), axis.names[int(value)]) for value in values if value in axis.names]
            if is_named:  # A number would be only a place in the list.
                clear = _clear_of_each_other(wanted, unit)
                if len(clear) == len(wanted) or unit < _NARROWEST_NAME:
                    return clear
                return sorted((x, elided(text, unit - 5, TICK_SIZE)) for x, text in wanted)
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
        return _clear_of_each_other(wanted, unit)

    def _value_label(self, value: float) -> str:
        return self.axis.text(abs(value) if self.axis.sides else value)

    def _short_label(self, slot: int) -> str:
        if slot != UNFINISHED and (only := self.axis.only_value(slot)) is not None:
            return self._value_label(only)
        if self.axis.sides and slot != UNFINISHED:
            return "more"
        return self.label(slot).replace("under ", "<").replace("over ", ">")


def _clear_of_each_other(wanted: Ticks, unit: float) -> Ticks:
    kept: list[tuple[float, str]] = []
    for x, text in wanted:
        if all(abs(x - at) * unit >= (tick_width(text) + tick_width(other)) / 2 + 5 for at, other in kept):
            kept.append((x, text))
    return sorted(kept)
