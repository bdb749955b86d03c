"""Users' data: a few values as chips, more as dots, a great many as a histogram, and words as bars."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chancelab_gui.drawing.kit import Box, Canvas, Scale, clamp, ease, lerp, phase
from chancelab_gui.drawing.kit.graphs import tick_step
from chancelab_gui.drawing.measuring import width_of
from chancelab_gui.library.built.history import Floats, Indices
from chancelab_gui.library.built.looks import colours
from chancelab_gui.library.built.pieces import paint_piece, paint_place, piece_width
from chancelab_gui.library.built.sources.axis import AXIS, FLAG, paint_axis, paint_flag
from chancelab_gui.library.built.sources.base import LEAVES, SourceView, Spot, Turn
from chancelab_gui.library.built.words import LINE, write

_MOST_CHIPS, _MOST_DOTS = 40, 200


class Bins(NamedTuple):
    """`of` has the bin of each different value, and `counts` how many values are in each bin."""

    low: float
    high: float
    of: Indices
    counts: Floats


class Numbers(SourceView):
    @cached_property
    def _held(self) -> tuple[Indices, Floats]:
        """The kinds in rising order, and how many there are of each."""
        kinds = np.fromiter(self.amounts, np.int64)
        order = self.history.worths[kinds].argsort()
        return kinds[order], np.fromiter(self.amounts.values(), float)[order]

    @cached_property
    def _binnings(self) -> list[Bins]:
        """From coarse to fine."""
        kinds, amounts = self._held
        values, found = self.history.worths[kinds], []
        is_whole, span = self.history.table.scale == 1, float(values[-1] - values[0])
        for most in (3, 5, 8, 14, 36):
            step = tick_step(span or max(1.0, abs(float(values[0])) / 10), most, is_whole)
            low = math.floor(values[0] / step + 1e-9) * step - 0.5 * (step == 1 and is_whole)
            of = np.maximum(np.floor((values - low) / step + 1e-9), 0).astype(np.int64)
            found.append(
                Bins(low, low + step * (int(of[-1]) + 1), of, np.bincount(of, amounts).astype(float))
            )
        return found

    @cached_property
    def _dots(self) -> list[tuple[int, float]]:
        """For each value in order, the place of its kind and the step that takes it, top ones first."""
        dots = []
        for place, kind in enumerate(self._held[0].tolist()):
            steps = self.taken[self.taken_kinds == kind].tolist()
            steps += [math.inf] * (int(self.amounts[kind]) - len(steps))
            dots += [(place, step) for step in reversed(steps)]
        return dots

    def height(self, width: float) -> float:
        return min(0.7 * width, 190) + AXIS + FLAG + LINE

    def _chips(self, plot: Box) -> tuple[Bins, float, float] | None:
        """The bins that let labelled chips be largest, with the chips' height and width."""
        longest = max((self.look(kind).short for kind in self.amounts), key=width_of)
        for size in range(34, 18, -2):
            width = piece_width("chip", longest, size)
            for bins in reversed(self._binnings):
                if (width + 3) * len(bins.counts) <= plot.w and (size + 3) * bins.counts.max() <= plot.h:
                    return bins, size, width
        return None

    def paint(self, c: Canvas, box: Box, turn: Turn) -> Spot:
        box = self.paint_count(c, box, turn, "value" if self.total == 1 else "values")
        plot, is_counted = box.inset(8, 0, 8, AXIS if box.h >= 45 else 3), not self.supply.shares
        chips = self._chips(plot) if is_counted and self.total <= _MOST_CHIPS else None
        bins = chips[0] if chips else self._binnings[-1 if plot.w > 110 else -2]
        scale = Scale(bins.low, bins.high, plot.x, plot.right)
        paint_axis(c, box, scale, plot.bottom, self.history.table.scale == 1, len(bins.counts))
        if chips:
            return self._paint_stacks(c, plot, turn, *chips)
        plot = plot.inset(0, FLAG * (box.h >= 70), 0, 0)
        size = min(plot.w / len(bins.counts), plot.h / float(bins.counts.max()), 18) - 1
        if is_counted and self.total <= _MOST_DOTS and size >= 4:
            self._paint_stacks(c, plot, turn, bins, size, size)
        else:
            self._paint_bars(c, plot, turn, bins)
        if turn.at < 0:
            return Spot(plot.cx, plot.bottom, 4)
        start, end = (scale(self.history.worths[int(self.drawn(at))]) for at in (self.before(turn), turn.at))
        x = lerp(start, end, ease(phase(turn.t, 0, LEAVES)))
        paint_flag(c, box, x, plot.bottom, self.look(self.drawn(turn.at)).name * (turn.t >= LEAVES))
        return Spot(x, box.y + 10, 20)

    def _paint_stacks(self, c: Canvas, plot: Box, turn: Turn, bins: Bins, size: float, width: float) -> Spot:
        kinds, heights = self._held[0], [0] * len(bins.counts)
        gap, chosen = 3 if size > 18 else 1, None
        for place, step in self._dots:
            column, look = int(bins.of[place]), self.look(int(kinds[place]))
            x = plot.x + plot.w * (column + 0.5) / len(heights)
            cell = Box.around(x, plot.bottom - 2 - (size + gap) * (heights[column] + 0.5), width, size)
            heights[column] += 1
            if turn.is_now and kinds[place] == self.drawn(turn.at) and step >= turn.at:
                chosen = cell
            if step < turn.done:
                paint_place(c, "chip", cell)
                c.text(cell.cx, cell.cy, look.short * (size > 18), 12, c.theme.tint(c.theme.muted, 0.55))
            else:
                paint_piece(c, look, cell, look.short * (size > 18))
        if chosen is None:
            return Spot(plot.cx, plot.cy, size)
        with c.faded(phase(turn.t, 0, 0.25) - phase(turn.t, 0.7, 1)):
            c.rect(chosen.inset(-2, -2), None, c.theme.ink, 2, size)
        return Spot(chosen.cx, chosen.cy, size)

    def _paint_bars(self, c: Canvas, plot: Box, turn: Turn, bins: Bins) -> None:
        gone = np.bincount(self._columns(bins)[self.gone(turn)], minlength=len(bins.counts))
        hue = colours(c.theme, self.look(self.drawn(-1)).hue)[0]
        width, unit = plot.w / len(bins.counts), plot.h / float(bins.counts.max())
        for counts, fill in ((bins.counts, c.theme.faint), (bins.counts - gone, c.theme.tint(hue, 0.8))):
            for column in np.flatnonzero(counts).tolist():
                height = max(1.5, unit * float(counts[column]))
                c.rect(Box(plot.x + column * width + 0.5, plot.bottom - 1 - height, width - 1, height), fill)

    def _columns(self, bins: Bins) -> Indices:
        """The bin of each kind."""
        columns = np.zeros(len(self.supply.table), np.int64)
        columns[self._held[0]] = bins.of
        return columns


class Words(SourceView):
    @cached_property
    def _commonest(self) -> list[int]:
        return sorted(self.amounts, key=self.amounts.__getitem__, reverse=True)

    def height(self, width: float) -> float:
        return 30 * min(len(self.amounts), 8) + LINE + 6

    def paint(self, c: Canvas, box: Box, turn: Turn) -> Spot:
        box, theme = self.paint_count(c, box, turn, "value" if self.total == 1 else "values"), c.theme
        rows = int(clamp(box.h // 17, 1, min(len(self.amounts), 10)))
        kinds = self._commonest[: rows - (rows < len(self.amounts))]
        pitch, most = box.h / rows, self.amounts[self._commonest[0]]
        names = min(0.42 * box.w, max((width_of(self.look(kind).name) for kind in kinds), default=0) + 2)
        counts = width_of("88.88%" if self.supply.shares else f"{most:,}", bold=True) + 6
        full, spot = max(2, box.w - names - counts - 12), Spot(box.cx, box.bottom - pitch / 2, 4)
        for row, kind in enumerate(kinds):
            look, y, x = self.look(kind), box.y + (row + 0.5) * pitch, box.x + names + 10
            left = self.amounts[kind] if self.supply.shares else self.left_of(kind, turn)
            bar = Box(x, y - 0.3 * pitch, full * float(self.amounts[kind] / most), 0.6 * pitch)
            if turn.is_now and kind == self.drawn(turn.at):
                spot = Spot(x + full * float(left / most), y, 4)
                with c.faded(phase(turn.t, 0.2, LEAVES)):
                    c.rect(Box(box.x, y - pitch / 2, box.w, pitch), theme.tint(theme.gold, 0.25), radius=5)
            fill, _, rim = colours(theme, look.hue, look.shade)
            c.rect(bar, theme.faint, radius=3)
            if left:
                c.rect(bar._replace(w=full * float(left / most)), fill, rim, 1, 3)
            write(c, x - 6, y, look.name, names, align="right")
            count = self.chance(kind) if self.supply.shares else f"{left:,}"
            write(c, bar.right + 4, y, count, box.right - bar.right - 4, bold=True, align="left")
        if others := len(self.amounts) - len(kinds):
            text = f"{others:,} {'other ' * bool(kinds)}kind{'s' * (others > 1)}"
            write(c, box.cx, box.bottom - pitch / 2, text, box.w, colour=theme.muted)
        return spot
