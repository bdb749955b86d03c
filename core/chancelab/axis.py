"""The bars of a histogram, fixed before a run so that memory never grows with the trials."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chancelab.exact import Exact
from chancelab.measures import Amount, Category, Count, Measure, Tone, YesNo, given
from chancelab.params import Params

MAX_BARS = 64
_CONTINUOUS_BARS = 48


@dataclass(frozen=True)
class Axis:
    """`bars` equal bars from the value `low` on, between two more for values off either end.

    A *slot* is a place in an array of counts: 0 for values below the axis, 1 to `bars` for the
    bars, and `bars + 1` for values above. `step` is the spacing of the measure's values, or 0 for
    a continuous measure.
    """

    low: float
    width: float
    bars: int
    step: float = 0
    names: Mapping[int, str] = field(default_factory=dict)
    tones: Mapping[int, Tone] = field(default_factory=dict)
    sides: tuple[str, str] | None = None

    @property
    def edge(self) -> float:
        """Where the first bar begins. Spaced values sit mid-bar, safe from rounding."""
        return self.low - self.step / 2

    def slots(self, values: Any) -> NDArray[np.intp]:
        """The slot of each value. The last bar of a continuous measure includes its upper edge."""
        place = (np.asarray(values, dtype=float) - self.edge) / self.width
        slot = np.clip(np.floor(place), -1, self.bars) + 1
        return np.where(place == self.bars, self.bars, slot).astype(np.intp)

    def extent(self, slot: int) -> tuple[float, float]:
        """The lowest and highest value in a slot."""
        first = self.low + (slot - 1) * self.width
        last = first + self.width - self.step
        return -math.inf if slot == 0 else first, math.inf if slot > self.bars else last

    def label(self, slot: int) -> str:
        """A slot's values in words, such as "3", "10 to 14" or "over 30"."""
        first, last = self.extent(slot)
        if slot == 0:
            return f"under {value_text(self.low)}"
        if slot > self.bars:
            return f"over {value_text(first - self.step)}"
        if self.width == self.step and first in self.names:
            return self.names[int(first)]
        side = ""
        if self.sides and (first >= 0 or last < 0):
            side = self.sides[first >= 0] + ": "
            first, last = sorted((abs(first), abs(last)))
        if self.width == self.step:
            return side + value_text(first)
        return f"{side}{value_text(first)} to {value_text(last)}"

    def exact_shares(self, exact: Exact) -> NDArray[np.float64] | None:
        """The true probability of each slot, if the solver gave a distribution."""
        if exact.cdf is not None:
            edges = self.edge + self.width * np.arange(self.bars + 1)
            edges[:-1] = np.nextafter(edges[:-1], -np.inf)  # A value on an edge belongs to the bar above.
            reached = np.clip([0.0, *(exact.cdf(float(edge)) for edge in edges), 1.0], 0.0, 1.0)
            return np.asarray(np.diff(np.maximum.accumulate(reached)), dtype=np.float64)
        if exact.distribution is None:
            return None
        values = [float(value) for value in exact.distribution]
        chances = [float(chance) for chance in exact.distribution.values()]
        return np.bincount(self.slots(values), chances, self.bars + 2).astype(np.float64)


def value_text(value: float) -> str:
    text = f"{round(value):,}" if abs(value) >= 1 and value == round(value) else f"{round(value, 14) + 0:.6g}"
    return text.replace("-", "−")


def declared_axis(measure: Measure, params: Params) -> Axis | None:
    """The axis that follows from the declaration alone, or None if it takes a pilot run."""
    if isinstance(measure, YesNo):
        return Axis(0, 1, 2, 1, {0: measure.no, 1: measure.yes}, {0: "cool", 1: "warm"})
    if isinstance(measure, Category):
        names, tones = dict(enumerate(measure.names)), dict(enumerate(measure.tones))
        return Axis(0, 1, len(names), 1, names, tones)
    assert isinstance(measure, Amount)
    step = float(given(measure.step, params) or isinstance(measure, Count))
    span, limits = given(measure.span, params), given(measure.limits, params)
    if span is None and limits and step and (limits[1] - limits[0]) / step < MAX_BARS * 2 / 3:
        span = limits
    return span and _laid_out(measure, params, float(span[0]), float(span[1]), step)


def fitted_axis(measure: Amount, params: Params, values: Sequence[float]) -> Axis:
    """An axis wide enough for nearly every trial, judging by a pilot run's `values`."""
    seen = np.sort(np.array(values or [0], dtype=float))
    limits = given(measure.limits, params)
    floor, ceiling = map(float, limits or (0 if seen[0] >= 0 else -math.inf, math.inf))
    step = float(given(measure.step, params) or 0)
    if isinstance(measure, Count) and not step:
        step = 1 if limits else math.gcd(*(int(value - seen[0]) for value in seen)) or 1
    trim = len(seen) // 500  # A heavy tail belongs in the overflow bar.
    core = seen[trim : len(seen) - trim]
    middle, spread = float(np.median(core)), float(core.std())
    low = max(floor, min(core[0] - (middle - core[0]) / 4, middle - 3.5 * spread))
    high = min(ceiling, max(core[-1] + (core[-1] - middle) / 4, middle + 3.5 * spread))
    if step:
        origin = floor if limits and math.isfinite(floor) else seen[0]
        low = origin + step * math.ceil((low - origin) / step - 1e-9)
        high = origin + step * math.floor((high - origin) / step + 1e-9)
    return _laid_out(measure, params, low, high, step)


def _laid_out(measure: Amount, params: Params, low: float, high: float, step: float) -> Axis:
    if not step:
        if high - low <= 1e-9 * abs(high):
            return Axis(low, abs(low) / 1e6 or 1e-6, 1, abs(low) / 1e6 or 1e-6)
        width = _round_up((high - low) / _CONTINUOUS_BARS, (1, 2, 2.5, 4, 5))
        first = math.floor(low / width + 1e-9)
        return Axis(first * width, width, max(1, math.ceil(high / width - 1e-9) - first))
    values = max(1, round((high - low) / step) + 1)
    group = 1 if values <= MAX_BARS else round(_round_up(values / (MAX_BARS - 2), (1, 2, 4, 5)))
    # Bars begin at round values, but a count that starts at 1 must not get a bar that is partly impossible.
    if group > 1 and low % step == 0 and not 0 < low < group * step:
        low = math.floor(low / (group * step)) * group * step
        values = round((high - low) / step) + 1
    axis = Axis(float(low), group * step, math.ceil(values / group), step)
    if isinstance(measure, Count):
        names = dict(given(measure.names, params))
        return replace(axis, names=names, tones=dict.fromkeys(names, "neutral"), sides=measure.sides)
    return axis


def _round_up(value: float, leads: Sequence[float]) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next(lead * power for lead in (*leads, 10) if lead * power >= value * (1 - 1e-9))
