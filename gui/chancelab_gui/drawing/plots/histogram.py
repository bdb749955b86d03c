"""The histogram: simulated bars, exact rings, and a real trial behind every column."""

import math
from contextlib import nullcontext

import numpy as np
from numpy.typing import NDArray

from chancelab_gui.drawing.kit import Box, Canvas, Point, clamp, translucent
from chancelab_gui.drawing.plots import histogram_marks as marks
from chancelab_gui.drawing.plots.bars import UNFINISHED, Bars
from chancelab_gui.drawing.plots.histogram_layout import HistogramLayout, hue_of


class HistogramChart(HistogramLayout):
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
                top, fill = (
                    self._y_of(chance),
                    theme.tint(theme.good, 0.5) if data.only_exact else theme.faint,
                )
                c.rect(Box(x - width / 2, top, width, plot.bottom - top), fill, radius=3)
            if column.trials or height > 0:
                tall = max(plot.bottom - self._y_of(height), 1.5)
                box, radius = Box(x - width / 2, plot.bottom - tall, width, tall), min(4, width / 5)
                parts = [
                    (max(left, box.x), min(right, box.right))
                    for left, right in asked
                    if left < box.right and right > box.x and column.slot != UNFINISHED
                ]
                is_asked = parts == [(box.x, box.right)]
                colour = theme.gold if is_asked else getattr(theme, hue_of(bars, column))
                pale = colour if is_asked else theme.tint(colour, 0.45 if asked else 0.72)
                if data.marked and data.marked[0] == column.slot:
                    c.rect(box, pale if asked else colour, theme.ink, 1.5, radius=radius)
                else:
                    c.rect(box, pale, radius=radius)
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
            marks.paint_answer(c, frame, data.answer, tops + rings, data.ranges)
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
        key = ["exact chances"] if data.only_exact else key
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
                y = max(top - 14, plot.y + 6 if any(data.boxes) else 22)
                is_on_bar = y > top - 8 and 0.8 * self.x.unit > 2 * half + 8  # No room above a full one.
                c.text(x, plot.bottom - 14 if is_on_bar else y, data.marked[1], 12, bold=True)
