"""Two measures together: a table with totals where its numbers fit, else a heat map, or a scatter plot."""

from typing import Any

import numpy as np
from PySide6.QtGui import QColor

from chancelab.model.axis import Axis
from chancelab_gui.drawing.kit import Box, Canvas, clamp, ticks, translucent
from chancelab_gui.drawing.kit.heat import paint_cells
from chancelab_gui.drawing.plots.base import Chart, tick_width
from chancelab_gui.drawing.plots.dots import Dots
from chancelab_gui.drawing.plots.two_way_data import Slots, TwoWayData

Place = tuple[int | None, int | None]
"""The slots of a row and a column. With None for one, it is all of the other."""

_SMALLEST_CELL = (24, 13)
_LARGEST_CELL = (200, 110)
_KEY, _HEADS = 20, 34
_JITTERS = (0.7548776662, 0.5698402910)


def _short(axis: Axis, slot: int) -> str:
    label = axis.label(slot).replace("under ", "<").replace("over ", ">").replace(" to ", "–")
    if axis.sides and 1 <= slot <= axis.bars and axis.width == axis.step:
        return axis.text(axis.extent(slot)[0])
    return label


class TwoWayChart(Chart):
    """x counts the columns from 0, and y the rows: downwards in a table, and upwards otherwise."""

    def __init__(self, data: TwoWayData, interactive: bool = False) -> None:
        super().__init__(interactive)
        self.data, self.is_table = data, False
        self.cursor: Place | None = None
        self.slots: Slots = data.slots if data.source else ([], [])

    def lay_out(self) -> None:
        data, area = self.data, self.area
        if data.source is None:
            self.set_axes((0, 1), (0, 1), [], [], (20, 24, 20, 24))
            return
        for rows, columns in () if data.way == "scatter" else (data.slots, data.used_slots):
            if plot := self._table_of(rows, columns):
                self.is_table, self.slots = True, (rows, columns)
                margins = plot.x, plot.y, area.w - plot.right, area.h - plot.bottom
                self.set_axes((0, len(columns)), (len(rows), 0), [], [], margins)
                return
        self.is_table, self.slots = False, data.slots
        rows, columns = self.slots
        up = _ticks(data.axes[0], rows, area.h - _KEY - 48, False)
        left = 34 + clamp(max((tick_width(text) for _, text in up), default=0), 10, 0.27 * area.w)
        across = _ticks(data.axes[1], columns, area.w - left - 16, True)
        self.set_axes((0, len(columns)), (0, len(rows)), across, up, (left, _KEY + 6, 16, 42))
        self.dots = self._scattered() if data.way == "scatter" and data.points else None

    def _table_of(self, rows: list[int], columns: list[int]) -> Box | None:
        """Where its cells go, if their numbers fit."""
        data, area = self.data, self.area
        widest = max(tick_width(_short(data.axes[0], slot)) for slot in rows)
        left = 30 + clamp(widest + 8, 20, 0.27 * area.w)
        total = clamp(tick_width(data.spellings(data.cells.sum())[0]) + 16, 44, 0.2 * area.w)
        room = area.inset(left, _KEY + _HEADS, total + 8, 26)
        wide = min(room.w / len(columns), _LARGEST_CELL[0])
        high = min(room.h / len(rows), _LARGEST_CELL[1], max(1.2 * wide, 40))
        if wide < _SMALLEST_CELL[0] or high < _SMALLEST_CELL[1]:
            return None
        return Box.around(room.cx, room.cy, wide * len(columns), high * len(rows))

    def _scattered(self) -> Dots:
        """Spaced values are shaken apart, or their dots would lie on each other."""
        trials = np.flatnonzero(~np.isnan(self.data.points[0]))
        places, slots = [], []
        for axis, shown, values, turn in zip(
            self.data.axes, self.data.slots, self.data.points, _JITTERS, strict=True
        ):
            jitter = (trials * turn % 1 - 0.5) * 0.7
            slots.append(axis.slots(values[trials]))
            exact = (values[trials] - axis.edge) / axis.width + 1 + jitter * axis.step / axis.width
            places.append(
                np.where((slots[-1] == 0) | (slots[-1] > axis.bars), slots[-1] + 0.5 + jitter, exact)
                - shown[0]
            )
        spots: Any = places
        asked = np.zeros(len(trials)) if self.data.asked is None else self.data.asked[slots[0], slots[1]]
        at = np.column_stack([self.x(spots[1]), self.y(spots[0])])
        inside = (spots[0] >= 0) & (spots[0] <= self.y.high) & (spots[1] >= 0) & (spots[1] <= self.x.high)
        radius = clamp(0.2 * (self.plot.w * self.plot.h / max(len(trials), 1)) ** 0.5, 1.5, 4)
        return Dots(
            at[inside], trials[inside] + 1, radius, asked.astype(np.intp)[inside], ("cool", "gold"), 0.6
        )

    def pointed(self) -> Place | None:
        """What the mouse or the keyboard's cursor is on. A row's name and its total stand for the row."""
        if self.data.source is None:
            return None
        rows, columns = self.slots
        if self.pointer is None:
            is_there = self.cursor and self.cursor[0] in (None, *rows) and self.cursor[1] in (None, *columns)
            return self.cursor if is_there else None
        x, y = self.value_at(self.pointer)
        row = rows[int(y)] if 0 <= y < len(rows) else None
        column = columns[int(x)] if 0 <= x < len(columns) else None
        return None if (row is None and column is None) or self.pointer[1] < _KEY else (row, column)

    def _box(self, place: Place) -> Box:
        ys, xs = (
            (0, len(shown)) if slot is None else (shown.index(slot), shown.index(slot) + 1)
            for slot, shown in zip(place, self.slots, strict=True)
        )
        (left, right), (top, bottom) = (self.x(x) for x in xs), sorted(self.y(y) for y in ys)
        return Box(left, top, right - left, bottom - top)

    def paint_marks(self, c: Canvas) -> None:
        data, plot, theme = self.data, self.plot, c.theme
        if data.source is None:
            self.paint_hint(c, data.hint or "Working it out…")
            return
        rows, columns = self.slots
        shown = data.cells[np.ix_(rows, columns)]
        strength = np.sqrt(shown / (shown.max() or 1))
        asked = np.zeros(shown.shape, bool) if data.asked is None else data.asked[np.ix_(rows, columns)]
        hue = theme.good if data.is_exact else theme.cool
        if self.is_table:
            self._paint_table(c, strength, asked, hue)
        elif self.dots is None:
            paint_cells(c, plot, _washed(strength, asked, (hue, theme.gold), theme.card)[::-1])
        heading = f"the first {len(self.dots.trials):,} trials" if self.dots else data.heading
        heading += "" if self.is_table or self.dots else ", likelier in stronger colour"
        taken = c.text(
            c.area.right - 14,
            9,
            heading,
            12,
            hue if data.is_exact and not self.dots else theme.muted,
            align="right",
            room=c.area.w - 28,
        )
        advice = "click a row for “given that”"
        if self.interactive and c.text_width(advice, 12) < c.area.w - taken - 44:
            c.text(14, 9, advice, 12, theme.muted, align="left")
        y = plot.y - _HEADS + 8 if self.is_table else plot.bottom + 32
        c.text(plot.cx, y, data.labels[1], 12, theme.muted, bold=self.is_table, room=c.area.w - plot.x)
        names = max(tick_width(_short(data.axes[0], slot)) for slot in rows)
        room = c.area.h - _KEY - 4
        half = min(c.text_width(data.labels[0], 12, self.is_table), room) / 2
        y = clamp(plot.cy, _KEY + 2 + half, c.area.h - 2 - half)
        with c.moved(max(16, plot.x - names - 24) if self.is_table else 16, y, angle=-90):
            c.text(0, 0, data.labels[0], 12, theme.muted, bold=self.is_table, room=room)

    def _paint_table(self, c: Canvas, strength: Any, asked: Any, hue: QColor) -> None:
        data, plot, theme = self.data, self.plot, c.theme
        (rows, columns), wide, high = self.slots, self.x.unit, self.y.unit
        size = round(clamp(min(high * 0.42, wide * 0.2), 11 if high > 16 else 10, 24))
        across, down = data.cells.sum(axis=0), data.cells.sum(axis=1)
        brief = max(c.text_width(data.spellings(each)[0], size) for each in across.tolist()) > wide - 7
        both = data.exact is not None and not data.is_exact and data.way == "shares" and high >= 34
        gap = min(2.0, high / 14)
        for i, row in enumerate(rows):
            y = self.y(i + 0.5)
            c.text(
                plot.x - 7,
                y,
                _short(data.axes[0], row),
                min(size, 14),
                theme.muted,
                align="right",
                room=plot.x - 34,
            )
            for j, column in enumerate(columns):
                box, colour = self._box((row, column)).inset(gap, gap), theme.gold if asked[i, j] else hue
                c.rect(
                    box,
                    theme.tint(colour, 0.05 + 0.06 * asked[i, j] + 0.42 * strength[i, j]),
                    radius=min(5, high / 5),
                )
                value = data.cells[row, column].item()
                c.text(box.cx, y - 8 * both, data.spellings(value)[brief], size, room=box.w - 2)
                if both and data.exact:
                    chance = data.spellings(data.exact.cells[row, column].item())[brief]
                    c.text(box.cx, y + 9, chance, min(size, 12), theme.good, bold=True, room=box.w - 2)
            self._paint_total(c, y, down[row].item(), size)
        foot = plot.bottom + 13
        for j, column in enumerate(columns):
            c.text(
                self.x(j + 0.5),
                plot.y - 9,
                _short(data.axes[1], column),
                min(size, 14),
                theme.muted,
                room=wide - 2,
            )
            c.text(
                self.x(j + 0.5),
                foot,
                data.spellings(across[column].item())[brief],
                size,
                theme.muted,
                room=wide - 2,
            )
        c.text(plot.x - 7, foot, "total", 11, theme.muted, align="right")
        c.text(plot.right + 8, plot.y - 9, "total", 11, theme.muted, align="left")
        self._paint_total(c, foot, data.cells.sum().item(), size, bold=True)

    def _paint_total(self, c: Canvas, y: float, value: Any, size: int, bold: bool = False) -> None:
        room = c.area.right - self.plot.right - 12
        is_long = c.text_width(self.data.spellings(self.data.cells.sum().item())[0], 11, True) > room
        ink = c.theme.ink if bold else c.theme.muted
        c.text(
            self.plot.right + 8,
            y,
            self.data.spellings(value)[is_long],
            size,
            ink,
            bold=bold,
            align="left",
            room=room,
        )

    def paint_over(self, c: Canvas) -> None:
        place = self.pointed()
        if self.dots and (marked := np.flatnonzero(self.dots.trials == self.data.marked_trial)).size:
            self.dots.ring(c, int(marked[0]))
        if self.dots and (index := self.dots.near(self.pointer)) is not None:
            self.dots.ring(c, index)
            trial = int(self.dots.trials[index])
            values = (
                f"{label}: {each[trial - 1]:.5g}"
                for label, each in zip(self.data.labels, self.data.points, strict=True)
            )
            self.paint_readout(c, float(self.dots.places[index, 0]), [f"trial {trial:,}", *values])
        elif place:
            box = self._box(place)
            c.rect(box, translucent(c.theme.ink, 0.05), c.theme.ink, 1.3, radius=4)
            action = "click to replay a trial" if None not in place else "click to ask “given that”"
            is_high = box.cy < self.plot.cy
            top = c.area.bottom - 84 if is_high else 0
            self.paint_readout(c, box.cx, [*self.data.describe(*place), action], top)


def _washed(strength: Any, asked: Any, hues: tuple[QColor, QColor], ground: QColor) -> Any:
    """Red, green, blue and alpha for each cell."""
    card, *inks = (np.array([each.red(), each.green(), each.blue(), 255], float) for each in (ground, *hues))
    weight = np.where(strength > 0, 0.1 + 0.9 * strength, 0.06 * asked)[..., None]
    return (card + weight * (np.where(asked[..., None], inks[1], inks[0]) - card)).round().astype(np.uint8)


def _ticks(axis: Axis, slots: list[int], length: float, across: bool) -> list[tuple[float, str]]:
    """At every few bars that have one value each, and otherwise at round values."""
    inner = [slot for slot in slots if 1 <= slot <= axis.bars]
    if not inner:
        return [(slot - slots[0] + 0.5, _short(axis, slot)) for slot in slots]
    widest = max(tick_width(_short(axis, slot).partition("–")[0]) for slot in inner)
    needed = (widest + 12 if across else 20) * len(slots) / max(length, 1)
    if axis.step != axis.width:
        low, high = (axis.edge + (slot - 1) * axis.width for slot in (inner[0], inner[-1] + 1))
        values = ticks(low, high, len(inner) / needed / 1.5, whole=axis.step >= 1)
        return [((value - axis.edge) / axis.width + 1 - slots[0], axis.text(value)) for value in values]
    every = next(stride for stride in (1, 2, 5, 10, 20, 50, 100) if stride >= needed or stride == 100)
    shown = (slot for slot in inner if round(axis.low / axis.width + slot - 1) % every == 0)
    return [(slot - slots[0] + 0.5, _short(axis, slot)) for slot in shown]
