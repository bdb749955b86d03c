"""A sweep: exact curves with simulated points, or a heat map."""

import math
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from chancelab import wording
from chancelab.model.agreement import WRONG
from chancelab.model.axis import value_text
from chancelab.sweep import At, Range, Series, SweepResult
from chancelab_gui.drawing.kit import Box, Canvas, Point, clamp, percent_tick, ticks, translucent
from chancelab_gui.drawing.kit.heat import heat_ink, heat_key, heat_map
from chancelab_gui.drawing.plots.base import Chart, Ticks, left_margin, tick_width
from chancelab_gui.drawing.plots.sweep_data import Curve, SweepData, setting_text

_MOST_MARKERS = 400
_NAME_ROOM = 150
_ADVICE, _INTERVALS = "click a point to open it", ", with 95% intervals"
_SCALE_ROOM = 40


def _certainty(curves: tuple[Curve, ...]) -> float:
    """The height that stands for 100% where chances share the plot with amounts, or else 0."""
    values = np.concatenate([[], *(curve.series.best for curve in curves if not curve.is_chance)])
    top = float(np.abs(values[np.isfinite(values)]).max(initial=0))
    # A little higher, or a near certainty would lie along the largest amount.
    return 1.15 * top if any(curve.is_chance for curve in curves) else 0.0


def _cell_ticks(each: Range, length: float, room: float | None = None) -> Ticks:
    """Labels for cells at 0, 1, 2 …, at round values where there is no room for all."""
    room = room or max(map(tick_width, each.labels)) + 14
    if len(each) * room <= length or not each.numeric or each.listed:
        return list(enumerate(each.labels))[:: math.ceil(len(each) * room / max(length, 1))]
    round_values = set(np.round(ticks(each.positions[0], each.positions[-1], length / room / 1.3), 10))
    chosen = [(i, each.labels[i]) for i, at in enumerate(each.positions) if round(at, 10) in round_values]
    return (
        chosen if len(chosen) > 1 else list(enumerate(each.labels))[:: math.ceil(len(each) * room / length)]
    )


class SweepChart(Chart):
    """`cursor` is the point that the keyboard is on, if it is on any."""

    def __init__(self, data: SweepData, interactive: bool = False) -> None:
        super().__init__(interactive)
        self.cursor: At | None = None
        curves = tuple(data.curves())
        self._certain = _certainty((*curves, *data.ghost))
        self.data, self._curves, self._ghost = data, self._scaled(curves), self._scaled(data.ghost)

    def _scaled(self, curves: tuple[Curve, ...]) -> tuple[Curve, ...]:
        return tuple(
            curve._replace(series=Series(*(values * self._certain for values in curve.series)))
            if curve.is_chance and self._certain
            else curve
            for curve in curves
        )

    @property
    def _in_percent(self) -> bool:
        return self.data.is_chance and not self._certain

    @property
    def _scale_room(self) -> int:
        return _SCALE_ROOM if self._certain else 0

    def _text(self, value: float) -> str:
        return percent_tick(value) if self._in_percent else value_text(value)

    def lay_out(self) -> None:
        if self.data.result is None:
            self.set_axes((0, 1), (0, 1), [], [], (20, 24, 20, 24))
            return
        first, *others = self.data.result.sweep.ranges
        height = self.area.h - 72
        if self.data.is_map:
            y_ticks = _cell_ticks(others[0], height, 22)
            left = left_margin(y_ticks) + 16
            x_ticks = _cell_ticks(first, self.area.w - left - 96)
            self.set_axes(
                (-0.5, len(first) - 0.5), (-0.5, len(others[0]) - 0.5), x_ticks, y_ticks, (left, 28, 96, 44)
            )
            return
        low, high = self._y_range()
        y_ticks = [(value, self._text(value)) for value in ticks(low, high, height / 44)]
        left = left_margin(y_ticks)
        names = [tick_width(curve.name) + 26 for curve in self._curves] if len(self._curves) > 1 else [0]
        right = clamp(max(names), 26, _NAME_ROOM + 26) + self._scale_room
        start, end = min(first.positions), max(first.positions)
        pad = 0.025 * (end - start) if first.numeric and end > start else 0.5
        width = self.area.w - left - right
        if first.numeric:
            whole = all(isinstance(value, int) for value in first.values)
            x_ticks = [
                (value, value_text(value)) for value in ticks(start, end, width / 70, whole) if end > start
            ]
        else:
            x_ticks = _cell_ticks(first, width)
        x_ticks = x_ticks or [(start, first.labels[0])]
        self.set_axes((start - pad, end + pad), (low, high), x_ticks, y_ticks, (left, 28, right, 44))

    def _y_range(self) -> Point:
        arrays = [values for curve in (*self._curves, *self._ghost) for values in curve.series]
        values = np.concatenate([*arrays, [0, self._certain] if self._certain else []])
        values = values[np.isfinite(values)]
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        low = 0.0 if 0 <= low < 0.6 * high else low
        pad = 0.06 * (high - low) if high - low > 1e-9 * abs(high) else abs(high) / 10 or 1
        top = min(high + pad, 1.02) if self._in_percent else high + pad
        return (low - pad if low else low), top

    def paint_marks(self, c: Canvas) -> None:
        result, plot = self.data.result, self.plot
        if result is None:
            self.paint_hint(c, self.data.hint)
            return
        sweep = result.sweep
        c.text(plot.cx, plot.bottom + 33, sweep.ranges[0].title, 12, c.theme.muted, room=plot.w)
        key = self._paint_map(c, result) if self.data.is_map else self._paint_curves(c, result)
        if wrong := self.data.disagreements:  # It takes the place of the key and the heading.
            band = Box(plot.x, 1, c.area.right - 20 - plot.x, 20)
            words = f"{WRONG}: simulation and exact answer disagree at {wording.plural(wrong, 'point')}"
            c.rect(band, c.theme.warm, radius=5)
            c.text(band.cx, band.cy, words, 12, c.theme.on_colour, bold=True, room=band.w - 10)
        else:
            self._paint_key(c, key)
        if self.data.hint:
            self.paint_hint(c, self.data.hint)
        if (at := self.pointed()) is not None:
            self._paint_pointed(c, result, at)

    def _paint_key(self, c: Canvas, key: list[str]) -> None:
        """The advice gives way to the heading first, and then the key's detail."""
        room = c.area.right - 40 - self.plot.x
        brief = [each.removesuffix(_INTERVALS) for each in key]
        wordings = ["     ".join(each) for each in (key + [_ADVICE] * self.interactive, key, brief)]
        spare = room - c.text_width(self.data.heading, 12, True)
        words = next((each for each in wordings if c.text_width(each, 12) <= spare), "   ".join(brief))
        taken = c.text(
            c.area.right - 20, 11, words, 12, c.theme.muted, align="right", room=max(spare, 0.55 * room)
        )
        c.text(self.plot.x, 11, self.data.heading, 12, bold=True, align="left", room=max(room - taken, 1))

    def _paint_map(self, c: Canvas, result: SweepResult) -> list[str]:
        series, plot = result.series[self.data.measures[0]], self.plot
        values = series.best
        known = values[np.isfinite(values)]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
        shares = (values - low) / (high - low or 1)
        c.rect(plot, c.theme.field)
        heat_map(c, plot, shares)
        heat_key(c, Box(plot.right + 14, plot.y, 78, plot.h), low, high, self._text)
        with c.moved(14, plot.cy, -90):
            c.text(0, 0, result.sweep.ranges[1].title, 12, c.theme.muted, room=plot.h)
        if self.x.unit >= 44 and self.y.unit >= 17 and values.size <= 256:
            decimals = 1 if high - low < 0.2 else 0
            for x, y in np.argwhere(np.isfinite(values)).tolist():
                point = result.points[x, y]
                exact = point.exact.get(self.data.measures[0])
                if self.data.is_chance:
                    words = wording.percent(values[x, y], exact.complement if exact else None, decimals)
                else:
                    words = wording.number(values[x, y], 3)
                c.text(self.x(x), self.y(y), words, 11, heat_ink(shares[x, y]), room=self.x.unit - 4)
        for x, y in np.argwhere(np.isinf(values)).tolist():
            c.rect(Box.around(self.x(x), self.y(y), self.x.unit, self.y.unit), c.theme.field)
            if self.x.unit >= 12 and self.y.unit >= 9:
                c.text(self.x(x), self.y(y), wording.number(values[x, y]), 13, room=self.x.unit)
        simulated = np.isnan(series.exact) & ~np.isnan(series.mean)
        key = ["colours: " + ("simulated where no exact value is known" if simulated.any() else "exact")]
        if np.isinf(values).any():
            key.append("∞: an infinite mean")
        if any(point.gap for point in result.points.values()):
            key.append("blank: cannot be played")
        return key

    def _paint_curves(self, c: Canvas, result: SweepResult) -> list[str]:
        plot, theme, joined = self.plot, c.theme, result.sweep.ranges[0].numeric
        if self.data.here is not None and self.x.low <= self.data.here <= self.x.high:
            c.line(
                (self.x(self.data.here), plot.y),
                (self.x(self.data.here), plot.bottom),
                theme.ghost,
                1.2,
                True,
            )
        with c.clipped(plot.inset(-6, -6)):
            for curve in self._ghost:
                self._paint_line(
                    c, curve, curve.series.best, translucent(theme.muted, 0.7), joined, dashed=True
                )
        ends = []
        solved = any(np.isfinite(curve.series.exact).any() for curve in self._curves)
        for index, curve in enumerate(self._curves):
            colour = theme.series(index)
            self._paint_line(
                c, curve, curve.series.exact, colour if len(self._curves) > 1 else theme.good, joined
            )
            if joined and not solved and len(self._curves) > 1:  # Leads the eye from a point to its name.
                self._paint_line(c, curve, curve.series.mean, translucent(colour, 0.3), joined)
            every = math.ceil(len(curve.xs) * len(self._curves) / _MOST_MARKERS)
            for x, mean, low, high in list(zip(curve.xs, *curve.series[1:], strict=True))[::every]:
                if not math.isnan(mean):
                    top, bottom = (self.y(clamp(end, self.y.low, self.y.high)) for end in (high, low))
                    c.line((self.x(x), top), (self.x(x), bottom), colour, 1.4)
                    c.circle(
                        self.x(x),
                        self.y(mean),
                        clamp(plot.w * every / len(curve.xs) / 4, 2, 3.8),
                        colour,
                        theme.card,
                        1,
                    )
            known = curve.series.best[np.argsort(curve.xs)]
            if len(self._curves) > 1 and np.isfinite(known).any():
                ends.append((self.y(known[np.isfinite(known)][-1]), curve.name, colour))
        self._paint_names(c, ends)
        key = ["∞: an infinite mean"] if self._paint_infinite(c) else []
        if self._certain:
            self._paint_chance_scale(c)
            key.append("chances: right scale")
        if solved:
            key.append("lines: exact")
        if result.sweep.trials:
            key.append(f"points: simulated{_INTERVALS}")
        if self.data.ghost:
            key.append("dashes: pinned")
        return key

    def _paint_infinite(self, c: Canvas) -> bool:
        """Marks along the top, or the foot, where a mean is infinite. Gives whether there are any."""
        taken: list[Point] = []
        for index, curve in enumerate(self._curves):
            colour = c.theme.series(index) if len(self._curves) > 1 else c.theme.good
            for place, value in zip(curve.xs, curve.series.exact, strict=True):
                x = self.x(place)
                y = self.plot.y + 8 + 14 * index if value > 0 else self.plot.bottom - 8 - 14 * index
                if math.isinf(value) and all(y != other or abs(x - at) > 28 for at, other in taken):
                    c.text(x, y, wording.number(value), 16, colour, bold=True)
                    taken.append((x, y))
        return bool(taken)

    def _paint_chance_scale(self, c: Canvas) -> None:
        x, tall = self.plot.right, self.y(0) - self.y(self._certain)
        for share in (0, 0.25, 0.5, 0.75, 1) if tall > 120 else (0, 1):
            y = self.y(share * self._certain)
            c.line((x - 3, y), (x + 2, y), c.theme.muted, 1)
            c.text(x + 6, y, percent_tick(share), 12, c.theme.muted, align="left")

    def _paint_line(
        self,
        c: Canvas,
        curve: Curve,
        values: NDArray[np.float64],
        colour: QColor,
        joined: bool,
        dashed: bool = False,
    ) -> None:
        """It breaks off where a mean is infinite."""
        for _, stretch in groupby(np.argsort(curve.xs), lambda index: math.isinf(values[index])):
            order = [index for index in stretch if math.isfinite(values[index])]
            order = [*order[:-1][:: max(1, len(order) // 300)], *order[-1:]]
            points = [(self.x(curve.xs[index]), self.y(values[index])) for index in order]
            if joined and len(points) > 1:
                c.polyline(points, colour, 1.5 if dashed else 2.2, dashed)
                continue
            for x, y in points:
                c.line((x - 16, y), (x + 16, y), colour, 2.2, dashed)

    def _paint_names(self, c: Canvas, ends: list[tuple[float, str, QColor]]) -> None:
        """Each curve is named at its end, with the names pushed apart."""
        ends.sort(key=lambda end: end[0])
        places: list[float] = []
        for y, _, _ in ends:
            places.append(max(y, places[-1] + 15) if places else y)
        limit, x = self.plot.bottom - 4, self.plot.right + self._scale_room
        for index in reversed(range(len(ends))):
            y, name, colour = ends[index]
            limit = min(places[index], limit)
            if not self._certain:
                c.line((x - 4, y), (x + 7, limit), translucent(colour, 0.6), 1)
            c.text(x + 10, limit, name, 12, colour, align="left", room=_NAME_ROOM + 8)
            limit -= 15

    def pointed(self) -> At | None:
        result, plot = self.data.result, self.plot
        if result is None or self.pointer is None:
            return self.cursor
        if not (plot.x <= self.pointer[0] <= plot.right and plot.y <= self.pointer[1] <= plot.bottom):
            return None
        x, y = self.value_at(self.pointer)
        if self.data.is_map:
            return tuple(
                int(clamp(round(v), 0, n - 1)) for v, n in zip((x, y), result.sweep.shape, strict=True)
            )
        index = int(np.abs(self._curves[0].xs - x).argmin())
        nearest = min(
            self._curves, key=lambda curve: np.nan_to_num(abs(curve.series.best[index] - y), nan=math.inf)
        )
        return (index, *nearest.second)

    def describe(self, at: At) -> list[str]:
        assert self.data.result
        sweep, point = self.data.result.sweep, self.data.result.points[at]
        lines = ["; ".join(setting_text(each, index) for each, index in zip(sweep.ranges, at, strict=True))]
        for measure in self.data.measures[: 1 if self.data.is_map else None]:
            found = [f"exact {wording.exact_text(point.exact[measure])}"] if measure in point.exact else []
            if sample := point.estimates.get(measure):
                found.append(f"simulated {wording.estimate_text(sample)} ({wording.interval_text(sample)})")
            lines.append(f"{sweep.labels[measure]}: {', '.join(found) or point.reason(measure)[:90] or '…'}")
        shown = (point.exact[name] for name in self.data.measures if name in point.exact)
        lines += dict.fromkeys(exact.note.partition(". ")[0][:90] for exact in shown if exact.note)
        lines += [f"{WRONG}: {sweep.labels[name]}" for name in point.wrong]
        if point.rejected:
            lines.append(f"{point.rejected:,} of {point.trials:,} trials set aside")
        if point.unfinished:
            lines.append(f"{point.unfinished:,} trials unfinished")
        return lines

    def _paint_pointed(self, c: Canvas, result: SweepResult, at: At) -> None:
        if self.data.is_map:
            x = self.x(at[0])
            cell = Box.around(x, self.y(at[1]), self.x.unit, self.y.unit)
            c.rect(cell, None, c.theme.card, 4)
            c.rect(cell, None, c.theme.ink, 1.6)
        else:
            x = self.x(result.sweep.ranges[0].positions[at[0]])
            for curve in self._curves:
                if curve.second == at[1:] and math.isfinite(value := curve.series.best[at[0]]):
                    c.circle(x, self.y(value), 7, None, c.theme.ink, 1.6)
        self.paint_readout(c, x, self.describe(at))
