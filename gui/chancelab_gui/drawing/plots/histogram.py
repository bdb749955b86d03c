"""The histogram: simulated bars, exact rings, and a real trial behind every column."""

import math
from contextlib import nullcontext
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from chancelab import wording
from chancelab_gui.drawing.kit import Box, Canvas, Point, clamp, percent_tick, ticks, translucent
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


def _hue(bars: Bars, column: Column) -> str:
    axis = bars.axis
    if column.slot == UNFINISHED:
        return "gold"
    low, high = axis.extent(column.slot)
    if axis.sides:
        return "warm" if high > 0 else "cool"
    tone = axis.tones.get(int(low)) if low == high else "neutral" if math.isinf(high - low) else None
    return {"warm": "warm", "neutral": "muted"}.get(tone or "", "cool")


def count_tick(count: float) -> str:
    power = min(int(math.log10(count + 0.5)) // 3, 4) if count >= 1e6 else 0
    return f"{count / 1000**power:,g}{('', '', ' M', ' bn', ' tn')[power]}"


class HistogramChart(Chart):
    """`cursor` is the index of the column that the keyboard is on, if it is on any."""

    def __init__(self, data: HistogramData, interactive: bool = False) -> None:
        super().__init__(interactive)
        self.data = data
        self.cursor: int | None = None
        self._foot = data.foot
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
        top = max(28 if is_short else 36, 22 + marks.BOX_ROW * sum(map(bool, data.boxes)))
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
            return (0, self._top), [(count / trials, count_tick(count)) for count in counts]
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
            return (depth, 0), [(p - math.log10(trials), count_tick(10**p)) for p in powers]
        powers = ticks(depth, 0, height / 24, whole=True)
        return (depth, 0), [(p, percent_tick(10**p) if p > -5 else wording.one_in(10**p)) for p in powers]

    def _bar(self, column: Column) -> Point:
        """Its middle and its width. The class's results take some of its room."""
        width = min(0.82 * self.x.unit, 120)
        ours = min(0.3 * width, 16) if self.data.ours else 0
        return self.x(column.x) - ours / 2, width - ours

    def _dotted(self, bars: Bars) -> Dots:
        rise = self.y.unit / bars.trials
        across, size = packed(self._bar(bars.columns[0])[1], rise)
        spans, places, trials, shades = self._frame(bars).spans(self.data.ranges), [], [], []
        for column in bars.columns:
            x, shade = self._bar(column)[0], _HUES.index(_hue(bars, column))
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

    def paint_marks(self, c: Canvas) -> None:
        bars, data, plot, theme = self.data.bars, self.data, self.plot, c.theme
        if bars is None:
            self.paint_hint(c, data.hint or "Working it out…")
            return
        frame, pointed = self._frame(bars), self.pointed()
        marks.paint_ranges(c, frame, data.ranges)
        with c.clipped(plot.inset(0, -8)) if data.zoom else nullcontext():
            if pointed is not None:
                wide = min(self.x.unit, min(0.82 * self.x.unit, 120) + 24)
                c.rect(
                    Box.around(self.x(bars.columns[pointed].x), plot.cy, wide, plot.h),
                    translucent(theme.muted, 0.12),
                    radius=4,
                )
            if not self.dots:
                self._paint_bars(c, bars, frame.spans(data.ranges))
            if data.ours:
                middle, wide = self._bar(bars.columns[0])
                room = 2 * (self.x(bars.columns[0].x) - middle)
                places = [
                    self._bar(column)[0] + (wide + room) / 2 + min(1.5, room / 6) for column in bars.columns
                ]
                heights = list(zip(places, self._ours(), self._our_shares(), strict=True))
                marks.paint_class(
                    c, frame, heights, room - min(2, room / 4), not (data.log or data.cumulative)
                )
        c.line((plot.x, plot.bottom), (plot.right, plot.bottom), theme.ghost, 1)
        self._paint_ghost(c)

    def _paint_bars(self, c: Canvas, bars: Bars, asked: list[Point]) -> None:
        data, plot, theme = self.data, self.plot, c.theme
        exact = bars.heights(data.cumulative)[1]
        for column, height, chance in zip(bars.columns, self._heights.tolist(), exact.tolist(), strict=True):
            x, width = self._bar(column)
            if not plot.x - width < x < plot.right + width:
                continue
            if not bars.trials and chance > 0:  # Room for the bars to come.
                top = self._y_of(chance)
                c.rect(Box(x - width / 2, top, width, plot.bottom - top), theme.faint, radius=3)
            if column.trials or height > 0:
                tall = max(plot.bottom - self._y_of(height), 1.5)
                box, radius = Box(x - width / 2, plot.bottom - tall, width, tall), min(4, width / 5)
                parts = [
                    (max(left, box.x), min(right, box.right))
                    for left, right in asked
                    if left < box.right and right > box.x and column.slot != UNFINISHED
                ]
                is_asked = parts == [(box.x, box.right)]
                colour = theme.gold if is_asked else getattr(theme, _hue(bars, column))
                if data.marked and data.marked[0] == column.slot:
                    c.rect(box, colour, theme.ink, 1.5, radius=radius)
                else:
                    c.rect(box, colour if is_asked else theme.tint(colour, 0.72), radius=radius)
                for left, right in () if is_asked else parts:
                    with c.clipped(Box(left, box.y, right - left, box.h)):
                        c.rect(box, theme.gold, radius=radius)

    def paint_over(self, c: Canvas) -> None:
        bars, data, plot, theme = self.data.bars, self.data, self.plot, c.theme
        if bars is None:
            return
        frame, exact = self._frame(bars), bars.heights(data.cumulative)[1]
        seen = [at for at, column in enumerate(bars.columns) if plot.x <= self.x(column.x) <= plot.right]
        radius, rings = clamp(0.3 * self.x.unit, 1.2 if self.x.unit < 5 else 2.2, 4.2), []
        for at in (at for at in seen if exact[at] > 0):
            rings.append((self._bar(bars.columns[at])[0], self._y_of(exact[at])))
            if exact[at] > (10**self.y.low if data.log else 0) and (
                bars.columns[at].exact > 0 or not data.cumulative
            ):
                c.circle(*rings[-1], radius, theme.card, theme.ink, min(1.3, radius * 0.6))
        with (
            c.clipped(Box(plot.x, 0, plot.w, plot.bottom))
            if data.normal or any(data.boxes)
            else nullcontext()
        ):
            if data.normal:
                marks.paint_normal(c, frame, *data.normal, data.cumulative)
            boxes = [each for each in zip(data.boxes, (theme.cool, theme.good), strict=True) if each[0]]
            for row, (spread, colour) in enumerate(boxes):
                assert spread
                marks.paint_box(c, frame, spread, plot.y - marks.BOX_ROW * (len(boxes) - row - 0.4), colour)
        marks.paint_guesses(c, frame, data.guesses)
        marks.paint_edges(c, frame, data.ranges, grips=self.interactive)
        hint = "" if bars.trials else "Every trial so far was set aside" if bars.rejected else data.hint
        is_busy = data.ours or data.answer or data.guesses
        self._paint_labels(
            c, bars, exact, "" if hint and not is_busy and self.paint_hint(c, hint, rings) else hint
        )
        if data.answer:
            tallest = np.maximum(self._heights, self._our_shares()).tolist()
            tops = [(self.x(bars.columns[at].x), self._y_of(tallest[at]) - 18) for at in seen]
            spans = frame.spans(data.ranges)
            marks.paint_answer(
                c, frame, data.answer, tops + rings, leftward=bool(spans) and spans[-1][1] < plot.cx
            )
        for row, runs in enumerate(self._foot):
            y = c.area.bottom - self._foot_height + marks.FOOT_LINE * row
            marks.paint_foot(c, Box(14, y, c.area.w - 28, marks.FOOT_LINE), runs)
        self._paint_pointed(c, bars)

    def _paint_pointed(self, c: Canvas, bars: Bars) -> None:
        trial = self.pointed_trial()
        for index in (
            np.flatnonzero(np.isin(self.dots.trials, (trial, self.data.marked_trial))) if self.dots else ()
        ):
            assert self.dots
            self.dots.ring(c, int(index))
        if (pointed := self.pointed()) is not None:
            lines = [f"trial {trial:,}"] * bool(trial) + self.describe(pointed)
            self.paint_readout(c, self.x(bars.columns[pointed].x), lines)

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
        marks_are, trials = "dots" if bars.dotted else "bars", f"{bars.trials:,}"
        if bars.dotted and bars.trials:
            simulated = f"dots: the first {trials} trials {data.kept}".strip()
        elif bars.rejected and bars.trials:
            simulated = f"bars: the {trials} {f'trials {data.kept}' if data.kept else 'not set aside'}"
        else:
            simulated = f"{marks_are}: simulated"
        key = [hint or simulated] + ["rings: exact"] * (not math.isnan(exact[0]))
        key += ["purple: our class" + ", to scale" * (data.counts or bars.dotted)] * bool(data.ours) + [
            "curve: normal"
        ] * bool(data.normal)
        key += ["▾ guesses"] * bool(data.guesses) + ["boxes: middle half and 90%"] * any(data.boxes)
        advice = (
            f"click a {marks_are[:-1]} to replay it"
            if bars.dotted
            else "click a bar to replay a trial from it"
        )
        for words in (advice, "drag to ask") if self.interactive and bars.trials and not data.ghost else ():
            key += [words] * (c.text_width("     ".join([*key, words]), 12) < c.area.w - 40)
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
        elif y < c.area.bottom - self._foot_height:
            c.text(plot.cx, y, data.x_label, 12, theme.muted, room=plot.w)
        for index, column in enumerate(bars.columns):
            if (
                data.marked
                and data.marked[0] == column.slot
                and plot.x <= self.x(column.x) <= plot.right
                and not self.dots
            ):
                half = c.text_width(data.marked[1], 12, True) / 2
                x = clamp(self.x(column.x), plot.x + half, c.area.right - half - 4)
                reach = half + max(8, 0.41 * self.x.unit)  # To the edge of a neighbour's ring or bar.
                near = [i for i, other in enumerate(bars.columns) if abs(self.x(other.x) - x) < reach]
                top = self._y_of(max(self._heights[index], *self._heights[near], *np.nan_to_num(exact[near])))
                c.text(x, max(top - 14, plot.y + 6 if any(data.boxes) else 22), data.marked[1], 12, bold=True)
