"""The histogram: simulated bars, exact rings, and a real trial behind every column."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from chancelab import wording
from chancelab_gui.drawing.kit import Box, Canvas, Point, clamp, percent_tick, ticks, translucent
from chancelab_gui.drawing.plots.bars import UNFINISHED, Bars, Column
from chancelab_gui.drawing.plots.base import Chart, Ticks, left_margin
from chancelab_gui.drawing.theme import Theme

_EASING = 0.28
_DEEPEST_EXACT = 1e-8


@dataclass(frozen=True)
class HistogramData:
    """`marked` is the slot and the name of the trial on the stage. `hint` fills an empty plot."""

    bars: Bars | None = None
    x_label: str = ""
    log: bool = False
    cumulative: bool = False
    marked: tuple[int, str] | None = None
    ghost: Bars | None = None
    ghost_label: str = ""
    hint: str = ""


class HistogramChart(Chart):
    """`cursor` is the index of the column that the keyboard is on, if it is on any."""

    def __init__(self, data: HistogramData, interactive: bool = False) -> None:
        super().__init__(interactive)
        self.data = data
        self.cursor: int | None = None
        self._heights, self._top = self._goal()

    def grow_from(self, before: "HistogramChart") -> bool:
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
        others = [*np.nan_to_num(exact), *(height for _, _, height in self._ghost())]
        return shares, min(1.0, max(1.15 * max(others), 1.04 * shares.max())) or 1.0

    def ease(self) -> bool:
        """Move the bars towards their true heights, and say whether they have further to go."""
        heights, top = self._goal()
        gap = max(np.abs(heights - self._heights).max(initial=0), abs(top - self._top))
        if gap * self.plot.h < 1.5 * top or self.data.log:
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

    def lay_out(self) -> None:
        bars = self.data.bars
        if bars is None:
            self.set_axes((0, 1), (0, 1), [], [], (20, 24, 20, 24))
            return
        ends = [bars.columns[0].x - 0.6, bars.columns[-1].x + 0.6]
        ends += [end for left, right, height in self._ghost() if height > 1e-3 for end in (left, right)]
        spare = max(0.0, 3 - (max(ends) - min(ends))) / 2
        span = (min(ends) - spare, max(ends) + spare)
        bottom = 42 if self.data.x_label or bars.axis.sides else 26
        y_range, y_ticks = self._y_axis(bars, self.area.h - bottom - 36)
        left = left_margin(y_ticks)
        unit = max(self.area.w - left - 20, 1) / (span[1] - span[0])
        x_ticks = bars.ticks((span[0] + spare, span[1] - spare), unit)
        self.set_axes(span, y_range, x_ticks, y_ticks, (left, 36, 20, bottom))

    def _y_axis(self, bars: Bars, height: float) -> tuple[Point, Ticks]:
        if not self.data.log:
            return (0, self._top), [
                (value, percent_tick(value)) for value in ticks(0, self._top, height / 32)
            ]
        exact = [column.exact for column in bars.columns if column.exact > 0]
        least = min(0.05, 0.7 / max(bars.trials, 1), max(min(exact, default=1), _DEEPEST_EXACT))
        depth = math.floor(math.log10(least))
        powers = ticks(depth, 0, height / 24, whole=True)
        return (depth, 0), [(p, percent_tick(10**p) if p > -5 else wording.one_in(10**p)) for p in powers]

    def _y_of(self, share: float) -> float:
        value = math.log10(max(share, 1e-300)) if self.data.log else share
        return self.y(clamp(value, self.y.low, self.y.high))

    def _colour(self, theme: Theme, bars: Bars, column: Column) -> QColor:
        axis = bars.axis
        if column.slot == UNFINISHED:
            return theme.gold
        low, high = axis.extent(column.slot)
        if axis.sides:
            return theme.warm if high > 0 else theme.cool
        tone = axis.tones.get(int(low)) if low == high else "neutral" if math.isinf(high - low) else None
        return {"warm": theme.warm, "neutral": theme.muted}.get(tone or "", theme.cool)

    def pointed(self) -> int | None:
        """The index of the column under the mouse or the keyboard's cursor. All of its height counts."""
        bars = self.data.bars
        if bars and self.pointer and self.plot.x <= self.pointer[0] <= self.plot.right:
            x = self.value_at(self.pointer)[0]
            nearest = min(range(len(bars.columns)), key=lambda index: abs(bars.columns[index].x - x))
            return nearest if abs(bars.columns[nearest].x - x) <= 0.8 else None
        return self.cursor if bars and (self.cursor or 0) < len(bars.columns) else None

    def paint_marks(self, c: Canvas) -> None:
        bars, data, plot, theme = self.data.bars, self.data, self.plot, c.theme
        if bars is None:
            self.paint_hint(c, data.hint or "Working it out…")
            return
        width, pointed = min(0.82 * self.x.unit, 120), self.pointed()
        if pointed is not None:
            band = Box.around(self.x(bars.columns[pointed].x), plot.cy, min(self.x.unit, width + 24), plot.h)
            c.rect(band, translucent(theme.muted, 0.12), radius=4)
        exact = bars.heights(data.cumulative)[1]
        for column, height, chance in zip(bars.columns, self._heights, exact, strict=True):
            if not bars.trials and chance > 0:  # Room for the bars to come.
                top = self._y_of(chance)
                c.rect(
                    Box(self.x(column.x) - width / 2, top, width, plot.bottom - top), theme.faint, radius=3
                )
            if column.trials or height > 0:
                tall = max(plot.bottom - self._y_of(height), 1.5)
                box = Box(self.x(column.x) - width / 2, plot.bottom - tall, width, tall)
                colour = self._colour(theme, bars, column)
                if data.marked and data.marked[0] == column.slot:
                    c.rect(box, colour, theme.ink, 1.5, radius=min(4, width / 5))
                else:
                    c.rect(box, theme.tint(colour, 0.72), radius=min(4, width / 5))
        c.line((plot.x, plot.bottom), (plot.right, plot.bottom), theme.ghost, 1)
        self._paint_ghost(c)
        radius = clamp(0.3 * self.x.unit, 2.2, 4.2)
        for column, chance in zip(bars.columns, exact, strict=True):
            if chance > (10**self.y.low if data.log else 0) and (column.exact > 0 or not data.cumulative):
                c.circle(self.x(column.x), self._y_of(chance), radius, theme.card, theme.ink, 1.3)
        rings = [
            (self.x(at.x), self._y_of(chance))
            for at, chance in zip(bars.columns, exact, strict=True)
            if chance > 0
        ]
        hint = "" if bars.trials else "Every trial so far was set aside" if bars.rejected else data.hint
        self._paint_labels(c, bars, exact, "" if hint and self.paint_hint(c, hint, rings) else hint)
        if pointed is not None:
            self.paint_readout(c, self.x(bars.columns[pointed].x), bars.describe(pointed, data.cumulative))

    def _paint_ghost(self, c: Canvas) -> None:
        with c.clipped(self.plot.inset(0, -2)):
            for left, right, height in self._ghost():
                if height > 0:
                    top, wide = self._y_of(height), min(self.x(right) - self.x(left), 140) * 0.92
                    box = Box(self.x((left + right) / 2) - wide / 2, top, wide, self.plot.bottom - top)
                    c.rect(box, translucent(c.theme.purple, 0.1), c.theme.purple, 1.2, 2, dashed=wide > 12)

    def _paint_labels(self, c: Canvas, bars: Bars, exact: NDArray[np.float64], hint: str) -> None:
        """A `hint` that found no room among the rings takes the place of the key to the bars."""
        data, plot, theme = self.data, self.plot, c.theme
        simulated = (
            f"bars: the {bars.trials:,} not set aside" if bars.rejected and bars.trials else "bars: simulated"
        )
        key = [hint or simulated] + ["rings: exact"] * (not math.isnan(exact[0]))
        key += ["click a bar to replay a trial from it"] * bool(
            self.interactive and bars.trials and not (data.ghost or bars.rejected)
        )
        taken = c.text(plot.right, 9, "     ".join(key), 12, theme.muted, align="right", room=c.area.w - 40)
        if data.ghost:
            room = c.area.w - taken - 56
            c.text(18, 9, f"outlines: pinned, {data.ghost_label}", 12, theme.purple, align="left", room=room)
        y = plot.bottom + 32
        if bars.axis.sides:
            zero = clamp(self.x(bars.x_of(0)), plot.x, plot.right)
            for side, start, end, colour in zip(
                bars.axis.sides, (plot.x, zero), (zero, plot.right), (theme.cool, theme.warm), strict=True
            ):
                if end - start > 0.8 * c.text_width(side, 12):
                    c.text((start + end) / 2, y, side, 12, colour, room=end - start)
        else:
            c.text(plot.cx, y, data.x_label, 12, theme.muted, room=plot.w)
        for index, column in enumerate(bars.columns):
            if data.marked and data.marked[0] == column.slot:
                half = c.text_width(data.marked[1], 12, True) / 2
                x = clamp(self.x(column.x), plot.x + half, c.area.right - half - 4)
                reach = half + max(8, 0.41 * self.x.unit)  # To the edge of a neighbour's ring or bar.
                near = [i for i, other in enumerate(bars.columns) if abs(self.x(other.x) - x) < reach]
                top = self._y_of(max(self._heights[index], *self._heights[near], *np.nan_to_num(exact[near])))
                c.text(x, max(top - 14, plot.y - 12), data.marked[1], 12, bold=True)
