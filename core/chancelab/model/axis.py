"""The bars of a histogram, fixed before a run so that memory never grows with the trials."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chancelab.model.exact import Exact, as_float
from chancelab.model.lattice import Lattice, lattice_of, usual_lattice
from chancelab.model.measures import Amount, Category, Count, Measure, Tone, YesNo, given, limits_of
from chancelab.model.params import Params

MAX_BARS = 64
_CONTINUOUS_BARS = 48
_AMPLE_PILOT = 200


@dataclass(frozen=True)
class Axis:
    """`bars` equal bars from the value `low` on, between two more for values off either end.

    A *slot* is a place in an array of counts: 0 for values below the axis, 1 to `bars` for the
    bars, and `bars + 1` for values above. `step` is the spacing of the measure's values, or 0 for
    a continuous measure. `limits` are the lowest and highest value that it can take, if they are known.
    A step that is `guessed` may have rare values between its own, which count towards the nearest bar.
    """

    low: float
    width: float
    bars: int
    step: float = 0
    names: Mapping[int, str] = field(default_factory=dict)
    tones: Mapping[int, Tone] = field(default_factory=dict)
    sides: tuple[str, str] | None = None
    limits: tuple[float, ...] = field(default=(), compare=False)
    guessed: bool = False

    @property
    def edge(self) -> float:
        """Where the first bar begins. Spaced values sit mid-bar, safe from rounding."""
        return self.low - self.step / 2

    def slots(self, values: Any) -> NDArray[np.intp]:
        """The slot of each value. The last bar of a continuous measure includes its upper edge."""
        place = (np.asarray(values, dtype=float) - self.edge) / self.width
        slot = np.clip(np.floor(place), -1, self.bars) + 1
        return np.where(place == self.bars, self.bars, slot).astype(np.intp)

    def slot(self, value: float) -> int:
        """As `slots`, and quicker for one value."""
        place = (value - self.edge) / self.width
        return 0 if place < 0 else self.bars if place == self.bars else int(min(place, self.bars)) + 1

    def extent(self, slot: int) -> tuple[float, float]:
        """The lowest and highest value that a slot can hold."""
        first, last = self._values(slot)
        margin = self.step / 2 if self.guessed else 0
        return first - margin, last + margin

    def _values(self, slot: int) -> tuple[float, float]:
        first = self.low + (slot - 1) * self.width
        last = first + self.width - self.step
        return -math.inf if slot == 0 else first, math.inf if slot > self.bars else last

    def only_value(self, slot: int) -> float | None:
        """The value of a slot off the axis, if its limits leave room for just one."""
        if not (self.step and self.limits) or self.guessed or 1 <= slot <= self.bars:
            return None
        nearest, limit = self.extent(slot)[slot == 0], self.limits[slot != 0]
        return limit if abs(nearest - limit) < 1e-6 * self.step else None

    def within(self, limits: tuple[float, ...], seen: Iterable[float] = ()) -> "Axis":
        """With these limits, or with none if a value that was `seen` belies them."""
        holds = limits and all(limits[0] <= value <= limits[1] for value in seen)
        return replace(self, limits=limits if holds else ())

    def label(self, slot: int) -> str:
        """A slot's values in words, such as "3", "10 to 14" or "over 30"."""
        first, last = self._values(slot)
        if (only := self.only_value(slot)) is not None:
            first = last = only
        elif slot == 0:
            return self._beyond(self.low, below=True)
        elif slot > self.bars:
            return self._beyond(first - self.step, below=False)
        if (self.width == self.step or first == last) and first in self.names:
            return self.names[int(first)]
        side = ""
        if self.sides and (first >= 0 or last < 0):
            side = self.sides[first >= 0] + ": "
            if first == 0 and 0 in self.names:  # A tie belongs to neither side.
                side, first = f"{self.names[0]}, or {side}", self.step
            first, last = sorted((abs(first), abs(last)))
        if self.width == self.step or first == last:
            return side + self.text(first)
        return f"{side}{self.text(first)} to {self.text(last)}"

    def text(self, value: float) -> str:
        """A value with enough digits to tell it from those of the next bar."""
        widths = abs(value) / self.width
        if (self.step >= 1 and not self.guessed) or value == round(value):
            return value_text(value)
        if widths < 1e-9:  # What rounding leaves of 0.
            return "0"
        digits = 6 if self.bars == 1 else min(max(6, math.ceil(math.log10(widths)) + 3), 15)
        return f"{value:,.{digits}g}".replace("-", "−")

    def _beyond(self, end: float, below: bool) -> str:
        """The values past one end of the axis. A signed count says which side they are on."""
        if not self.sides:
            return f"{'under' if below else 'over'} {self.text(end)}"
        side, other = self.sides[end >= 0], self.sides[end < 0]
        if below == (end < 0):
            return f"{side}: over {self.text(abs(end))}"
        if abs(end) > self.step:
            return f"{side}: under {self.text(abs(end))}, or {other}"
        return f"{self.names[0]}, or {other}" if end and 0 in self.names else other

    def exact_shares(self, exact: Exact) -> NDArray[np.float64] | None:
        """The true probability of each slot, if it is known. Trials that never end are in none."""
        if exact.cdf is not None:
            edges = self.edge + self.width * np.arange(self.bars + 1)
            edges[:-1] = np.nextafter(edges[:-1], -np.inf)  # A value on an edge belongs to the bar above.
            reached = np.clip([0.0, *(exact.cdf(float(edge)) for edge in edges), 1.0], 0.0, 1.0)
            shares = np.asarray(np.diff(np.maximum.accumulate(reached)), dtype=np.float64)
        elif exact.distribution is not None:
            values = [float(value) for value in exact.distribution]
            chances = [as_float(chance) * exact.ending for chance in exact.distribution.values()]
            shares = np.bincount(self.slots(values), chances, self.bars + 2).astype(np.float64)
        else:
            return None
        # Rounding must not make one of several possible slots certain.
        return np.minimum(shares, math.nextafter(1, 0)) if np.count_nonzero(shares) > 1 else shares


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


def fitted_axis(measure: Amount, params: Params, values: Sequence[float], snug: bool = True) -> Axis:
    """An axis wide enough for nearly every trial, judging by a pilot run's `values`.

    A `snug` one follows the lattice that the values lie on, and ends where they plainly do.
    """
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
    if snug and not (step and limits):
        length = seen[-1] - seen[0]
        start = max(low, seen[0]) if _ends_abruptly(seen) else low
        end = min(high, seen[-1]) if _ends_abruptly(seen[::-1]) else high
        # Saved counts depend on a count's bars, so these stay unless they reach far too far.
        if start < end and (not step or max(start - low, high - end) > length / 4):
            low, high = start, end
        margin = length / 10 if len(seen) >= _AMPLE_PILOT else math.inf
        near = max(low, seen[0] - margin), min(high, seen[-1] + margin)
        if not step and (axis := _on_lattice(seen, *near)):
            return axis
    if step:
        origin = floor if limits and math.isfinite(floor) else seen[0]
        low = origin + step * math.ceil((low - origin) / step - 1e-9)
        high = origin + step * math.floor((high - origin) / step + 1e-9)
    return _laid_out(measure, params, low, high, step)


def spanned_axis(measure: Amount, params: Params, values: Sequence[float]) -> Axis:
    """The axis of a measure with a `span` and no `step`, on the lattice of a pilot run's `values` if any."""
    low, high = map(float, given(measure.span, params) or ())
    even = _laid_out(measure, params, low, high, 0)
    axis = _on_lattice(np.sort(np.array(values, dtype=float)), low, high)
    if axis is None:
        return even
    # Saved counts depend on the bars of a span that is worked out. They stay where they mislead nobody:
    # with hundreds of values to a bar, or with a few lone values in a span that was not cut to fit them.
    fine = 0 < 100 * axis.step < even.width
    few = 3 * len(set(axis.slots(values).tolist())) < even.bars
    lone = few and not math.isclose(axis.low, low, abs_tol=1e-9 * axis.step)
    return even if callable(measure.span) and (fine or lone) else axis


def _ends_abruptly(seen: NDArray[np.float64]) -> bool:
    """Whether values crowd right up to the first of these sorted ones, where a tail would thin out."""
    if len(seen) < _AMPLE_PILOT:
        return False
    depth, bulk = np.abs(seen - seen[0]), len(seen) * 9 // 10
    return bool(depth[5] <= 1e-9 * depth[bulk] or depth[20] <= 2.5 * 20 / bulk * depth[bulk])


def _on_lattice(seen: NDArray[np.float64], low: float, high: float) -> Axis | None:
    """Bars from `low` to `high` that each hold equally many points of the lattice, if `seen` has one."""
    seen = seen[(seen >= low - 1e-9 * (high - low)) & (seen <= high + 1e-9 * (high - low))]
    if len(seen) < 2:
        return None
    whole, usual = lattice_of(seen), usual_lattice(seen)
    if whole and (not usual or usual.step < 1.5 * whole.step or len(whole.between(low, high)) <= MAX_BARS):
        first, group, bars = _grouped(whole, whole.between(low, high), seen)
        return Axis(whole.at(first), float(group * whole.step), bars, float(whole.step), guessed=True)
    if usual is None:
        return None
    # Rare values lie between the usual ones, so each bar is a range, with the usual ones clear of its edges.
    points = range(round(usual.place(low)), round(usual.place(high)) + 1)
    first, group, bars = _grouped(usual, points, seen)
    return Axis(usual.at(first - Fraction(1, 2)), float(group * usual.step), bars)


def _grouped(lattice: Lattice, points: range, seen: NDArray[np.float64]) -> tuple[int, int, int]:
    """The first point, the points to a bar, and the bars."""
    group = _group(len(points))
    # Bars begin at round values, unless the first would then be low for being partly impossible.
    abrupt = points.start >= 0 and group <= 20 and lattice.place(seen[0]) == points.start
    first = points.start if abrupt else points.start // group * group
    return first, group, math.ceil((points.stop - first) / group)


def _group(values: int) -> int:
    return 1 if values <= MAX_BARS else round(_round_up(values / (MAX_BARS - 2), (1, 2, 4, 5)))


def _laid_out(measure: Amount, params: Params, low: float, high: float, step: float) -> Axis:
    if not step:
        if high - low <= 1e-9 * abs(high):
            return Axis(low, abs(low) / 1e6 or 1e-6, 1, abs(low) / 1e6 or 1e-6)
        width = _round_up((high - low) / _CONTINUOUS_BARS, (1, 2, 2.5, 4, 5))
        first = math.floor(low / width + 1e-9)
        return Axis(first * width, width, max(1, math.ceil(high / width - 1e-9) - first))
    values = max(1, round((high - low) / step) + 1)
    group = _group(values)
    # Bars begin at round values, but a count that starts at 1 must not get a bar that is partly impossible.
    # A bar also begins at the first value from 0 up, so that none mixes losses with gains.
    if group > 1 and (low < 0 <= high or (low % step == 0 and not 0 < low < group * step)):
        origin = low % step if 1e-9 < low % step / step < 1 - 1e-9 else 0
        low = origin + math.floor((low - origin) / (group * step)) * group * step
        values = round((high - low) / step) + 1
    axis = Axis(float(low), group * step, math.ceil(values / group), step, limits=limits_of(measure, params))
    if isinstance(measure, Count):
        names = dict(given(measure.names, params))
        return replace(axis, names=names, tones=dict.fromkeys(names, "neutral"), sides=measure.sides)
    return axis


def _round_up(value: float, leads: Sequence[float]) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next(lead * power for lead in (*leads, 10) if lead * power >= value * (1 - 1e-9))
