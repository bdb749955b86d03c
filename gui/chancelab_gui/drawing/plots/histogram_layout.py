"""Where the parts of a histogram are, and how its bars grow."""

import math
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from chancelab import wording
from chancelab_gui.drawing.kit import Point, clamp, percent_tick, ticks
from chancelab_gui.drawing.plots import histogram_marks as marks
from chancelab_gui.drawing.plots.bars import UNFINISHED, Bars, Column
from chancelab_gui.drawing.plots.base import Chart, Ticks, left_margin
from chancelab_gui.drawing.plots.dots import Dots, packed
from chancelab_gui.drawing.plots.histogram_data import HistogramData

_EASING = 0.28
_DEEPEST_EXACT = 1e-8
_FEWEST_BARS = 3
_SHORT, _LEAST_FOR_FOOT = 230, 110
_HUES = ("cool", "warm", "muted", "gold")


def hue_of(bars: Bars, column: Column) -> str:
    axis = bars.axis
    if column.slot == UNFINISHED:
        return "gold"
    low, high = axis.extent(column.slot)
    if axis.sides:
        return "warm" if high > 0 else "cool"
    tone = axis.tones.get(int(low)) if low == high else "neutral" if math.isinf(high - low) else None
    return {"warm": "warm", "neutral": "muted"}.get(tone or "", "cool")


def _count_tick(count: float) -> str:
    power = min(int(math.log10(count + 0.5)) // 3, 4) if count >= 1e6 else 0
    return f"{count / 1000**power:,g}{('', '', ' M', ' bn', ' tn')[power]}"


class HistogramLayout(Chart):
    """`cursor` is the index of the column that the keyboard is on, if it is on any."""

    def __init__(self, data: HistogramData, interactive: bool = False) -> None:
        super().__init__(interactive)
        self.data = data
        self.cursor: int | None = None
        self._foot = data.foot
        self._heights, self._top = self._goal()

    def grow_from(self, before: "HistogramLayout") -> bool:
        """Start the bars at the heights that they have in `before`, if it is alike enough for that."""
        old, new = before.data.bars, self.data.bars
        if not (old and new and old.axis == new.axis and before.data.log == self.data.log):
            return False
        heights = {column.slot: height for column, height in zip(old.columns, before._heights, strict=True)}
        self._heights = np.array([heights.get(column.slot, 0.0) for column in new.columns])
        self._top = before._top
        return True

    def bar_top(self, slot: int) -> Point | None:
        """Where a slot's bar ends."""
        columns = self.data.bars.columns if self.data.bars else ()
        for column, height in zip(columns, self._heights, strict=True):
            if column.slot == slot:
                return self.x(column.x), self._y_of(height)
        return None

    def _goal(self) -> tuple[NDArray[np.float64], float]:
        """The bars' true heights, and a top for the axis that holds them with all else in the plot."""
        bars = self.data.bars
        if bars is None:
            return np.zeros(0), 1.0
        shares, exact = bars.heights(self.data.cumulative)
        first, last = self._span(bars)
        seen = np.array([first - 0.5 < column.x < last + 0.5 for column in bars.columns])
        others = [
            0.0,
            *np.nan_to_num(exact)[seen],
            *(h for left, right, h in self._ghost() if right > first and left < last),
        ]
        if self.data.normal and not self.data.cumulative and not self.data.zoom:
            others.append(math.erf(bars.axis.width / self.data.normal[1] / math.sqrt(8)) / 1.1)
        tallest = np.maximum(shares, self._our_shares())[seen].max(initial=0)
        top = max(1.15 * max(others), 1.04 * tallest)
        return shares, (max(top, 10 / bars.trials) if bars.dotted and bars.trials else min(1.0, top)) or 1.0

    def ease(self) -> bool:
        """Move the bars towards their true heights, and say whether they have further to go."""
        heights, top = self._goal()
        gap = max(np.abs(heights - self._heights).max(initial=0), abs(top - self._top))
        if gap * self.plot.h < 1.5 * top or self.data.log or self.dots:
            self._heights, self._top = heights, top
            return False
        self._top += (top - self._top) * _EASING
        self._heights = self._heights + (heights - self._heights) * _EASING
        return True

    def _ghost(self) -> list[tuple[float, float, float]]:
        """The pinned bars as left, right and height here: exact if known, scaled for the bars' widths."""
        bars, ghost = self.data.bars, self.data.ghost
        if not bars or not ghost:
            return []
        shares, exact = ghost.heights(self.data.cumulative)
        heights = shares if math.isnan(exact[0]) else exact
        single = all(axis.step == axis.width for axis in (bars.axis, ghost.axis))
        width = 1 if single else ghost.axis.width / bars.axis.width
        scale = 1 if self.data.cumulative else 1 / width
        steps = []
        for column, height in zip(ghost.columns, heights, strict=True):
            x = bars.x_of(ghost.axis.edge + (column.slot - 0.5) * ghost.axis.width)
            if 1 <= column.slot <= ghost.axis.bars and -bars.axis.bars - 10 < x < 2 * bars.axis.bars + 10:
                steps.append((x - width / 2, x + width / 2, float(height * scale)))
        return steps

    def _whole_span(self, bars: Bars) -> Point:
        ends = [bars.columns[0].x - 0.6, bars.columns[-1].x + 0.6]
        ends += [end for left, right, height in self._ghost() if height > 1e-3 for end in (left, right)]
        return min(ends), max(ends)

    def _span(self, bars: Bars) -> Point:
        return (
            self._within(bars, *map(bars.x_of, self.data.zoom)) if self.data.zoom else self._whole_span(bars)
        )

    def _within(self, bars: Bars, left: float, right: float) -> Point:
        first, last = self._whole_span(bars)
        length = min(max(right - left, _FEWEST_BARS), last - first)
        start = clamp((left + right - length) / 2, first, last - length)
        return start, start + length

    def zoom_for(self, left: float, right: float) -> tuple[float, ...]:
        """The values that are in sight between these x, kept within the bars. Nothing if all are."""
        if (bars := self.data.bars) is None:
            return ()
        (start, end), (first, last) = self._within(bars, left, right), self._whole_span(bars)
        places = 2 - math.floor(math.log10(bars.axis.width))
        values = tuple(round(bars.value_at(x), places) for x in (start, end))
        return values if end - start < last - first - 0.05 else ()

    def lay_out(self) -> None:
        data, bars = self.data, self.data.bars
        if bars is None:
            self.set_axes((0, 1), (0, 1), [], [], (20, 24, 20, 24))
            return
        first, last = self._span(bars)
        spare = max(0.0, 3 - (last - first)) / 2
        self._foot = data.foot[: max(0, int((self.area.h - _LEAST_FOR_FOOT) // (2 * marks.FOOT_LINE)))]
        is_short = self.area.h < _SHORT
        labelled = bars.axis.sides or (data.x_label and not (is_short and self._foot))
        bottom = (42 if labelled else 26) + self._foot_height
        # A bar may reach 100%, as the first trial's does. The trial's name must fit between it and the key.
        headroom = (28 if is_short else 36) + (12 if is_short else 4) * min(max(10 * self._top - 9, 0), 1)
        top = max(headroom, 22 + marks.BOX_ROW * sum(map(bool, data.boxes)))
        y_range, y_ticks = self._y_axis(bars, self.area.h - bottom - top)
        left = left_margin(y_ticks)
        unit = max(self.area.w - left - 20, 1) / (last - first + 2 * spare)
        x_ticks = bars.ticks((first, last), unit)
        self.set_axes((first - spare, last + spare), y_range, x_ticks, y_ticks, (left, top, 20, bottom))
        self.dots = self._dotted(bars) if bars.dotted and bars.trials else None

    @property
    def _foot_height(self) -> float:
        return marks.FOOT_LINE * len(self._foot) + 6 * (bool(self._foot) and not self.interactive)

    def _y_axis(self, bars: Bars, height: float) -> tuple[Point, Ticks]:
        trials = bars.trials if self.data.counts or bars.dotted else 0
        if not self.data.log and trials:
            counts = ticks(0, self._top * trials, height / 32, whole=True)
            return (0, self._top), [(count / trials, _count_tick(count)) for count in counts]
        if not self.data.log:
            return (0, self._top), [
                (value, percent_tick(value)) for value in ticks(0, self._top, height / 32)
            ]
        exact = [column.exact for column in bars.columns if column.exact > 0]
        least = min(0.05, 0.7 / max(bars.trials, 1), max(min(exact, default=1), _DEEPEST_EXACT))
        depth = math.floor(math.log10(least))
        if trials:
            powers = ticks(
                0, math.log10(trials) + 1e-9, height / 24 * math.log10(trials) / -depth + 1, whole=True
            )
            return (depth, 0), [(p - math.log10(trials), _count_tick(10**p)) for p in powers]
        powers = ticks(depth, 0, height / 24, whole=True)
        return (depth, 0), [(p, percent_tick(10**p) if p > -5 else wording.one_in(10**p)) for p in powers]

    def _bar(self, column: Column) -> Point:
        """Its middle and its width. The class's results take some of its room."""
        width = min(0.82 * self.x.unit, 120)
        ours = min(0.38 * width, 16) if self.data.ours else 0
        return self.x(column.x) - ours / 2, width - ours

    def _dotted(self, bars: Bars) -> Dots:
        rise = self.y.unit / bars.trials
        across, size = packed(self._bar(bars.columns[0])[1], rise)
        spans, places, trials, shades = self._frame(bars).spans(self.data.ranges), [], [], []
        for column in bars.columns:
            x, shade = self._bar(column)[0], _HUES.index(hue_of(bars, column))
            for at, trial in enumerate(column.examples if self.plot.x < x < self.plot.right else ()):
                places.append(
                    (
                        x + (at % across - (across - 1) / 2) * size,
                        self.plot.bottom - (at // across + 0.5) * across * rise,
                    )
                )
                trials.append(trial)
                shades.append(
                    _HUES.index("gold") if any(left < x < right for left, right in spans) else shade
                )
        radius = max(1.0, size / 2 - min(0.6, size / 14))
        return Dots(
            np.reshape(places, (-1, 2)), np.array(trials, np.int64), radius, np.array(shades, np.intp), _HUES
        )

    def _frame(self, bars: Bars) -> marks.Frame:
        return marks.Frame(bars, self.plot, self.x, self._y_of)

    def _y_of(self, share: float) -> float:
        value = math.log10(max(share, 1e-300)) if self.data.log else share
        return self.y(clamp(value, self.y.low, self.y.high))

    def pointed(self) -> int | None:
        """The index of the column under the mouse or the keyboard's cursor. All of its height counts."""
        bars = self.data.bars
        if bars and self.pointer and self.plot.x <= self.pointer[0] <= self.plot.right:
            x = self.value_at(self.pointer)[0]
            nearest = min(range(len(bars.columns)), key=lambda index: abs(bars.columns[index].x - x))
            return nearest if abs(bars.columns[nearest].x - x) <= 0.8 else None
        return self.cursor if bars and (self.cursor or 0) < len(bars.columns) else None

    def describe(self, index: int) -> list[str]:
        assert self.data.bars
        lines, ours = self.data.bars.describe(index, self.data.cumulative), self.data.ours
        return lines + ([f"our class: {self._ours()[index]:,} of {sum(ours):,}"] if ours else [])

    def _ours(self) -> list[int]:
        """The class's count for each column."""
        data, columns = self.data, self.data.bars.columns if self.data.bars else ()
        counts = [data.ours[each.slot] if data.ours and each.slot != UNFINISHED else 0 for each in columns]
        return list(accumulate(counts)) if data.cumulative else counts

    def _our_shares(self) -> list[float]:
        whole = sum(self.data.ours) or 1
        return [count / whole for count in self._ours()]
