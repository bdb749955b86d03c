"""The estimate against the number of trials, inside its 95% band."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from chancelab import wording
from chancelab.model.axis import value_text
from chancelab.model.results import Convergence
from chancelab_gui.drawing.kit import Canvas, Point, clamp, percent_tick, ticks, translucent
from chancelab_gui.drawing.plots.base import Chart, left_margin, tick_width

_NAMES = {6: "million", 9: "billion", 12: "trillion"}
_FIRST_SETTLED = 10


@dataclass(frozen=True)
class ConvergenceData:
    """`ghost` is a pinned result's curve, and `ghost_exact` its exact value. Both values are finite."""

    points: Convergence | None = None
    exact: float | None = None
    is_chance: bool = True
    ghost: Convergence | None = None
    ghost_exact: float | None = None
    hint: str = ""
    infinite: bool = False
    guesses: tuple[float, ...] = ()


class _Estimate(NamedTuple):
    finished: int
    mean: float
    interval: tuple[float, float]
    is_chance: bool


def power_label(power: int) -> str:
    if power < 6:
        return f"{10**power:,}"
    return f"{10 ** (power % 3)} {_NAMES[power // 3 * 3]}" if power < 15 else f"1e{power}"


class ConvergenceChart(Chart):
    def __init__(self, data: ConvergenceData) -> None:
        super().__init__()
        self.data = data

    def lay_out(self) -> None:
        data = self.data
        ends = [curve.trials[-1] for curve in (data.points, data.ghost) if curve and len(curve.trials)]
        last = math.log10(max([100, *ends]))
        settled = self._settled(10**last)
        # The trials before that slide out of view as the run grows.
        span = (clamp(last - 2, 0, max(1, math.log10(settled) - 1)), last + 0.02)
        low, high = self._y_range(settled)
        text = percent_tick if data.is_chance else value_text
        known = data.points is not None or data.exact is not None or data.guesses
        y_ticks = (
            [(value, text(value)) for value in ticks(low, high, (self.area.h - 66) / 32)] if known else []
        )
        left = left_margin(y_ticks)
        decade = max(self.area.w - left - 30, 1) / (span[1] - span[0])
        powers = range(math.ceil(span[0]), math.floor(span[1]) + 1)
        widest = max(tick_width(power_label(power)) for power in powers) + 8
        every = next(stride for stride in (1, 2, 3, 6, 15) if stride * decade >= widest or stride == 15)
        x_ticks = [(power, power_label(power)) for power in powers if power % every == 0]
        x_ticks = [(x, label) for x, label in x_ticks if (span[1] - x) * decade + 30 > tick_width(label) / 2]
        self.set_axes(span, (low, high), x_ticks, y_ticks, (left, 24, 30, 42))

    def _settled(self, trials: float) -> float:
        """The trial from which the curve sets the scale. A rare event's early band would flatten the rest."""
        data = self.data
        if not (data.points and len(data.points.trials)):
            return _FIRST_SETTLED
        # Where most trials are set aside, the curve starts late and settles as much later.
        first = max(_FIRST_SETTLED, min(_FIRST_SETTLED * float(data.points.trials[0]), trials / 3))
        if not data.is_chance:
            return first
        chance = float(data.points.mean[-1]) if data.exact is None else data.exact
        rarer = min(chance, 1 - chance)
        if rarer <= 0:
            return first
        latest = 1e4 if chance > 0.5 else math.inf  # Ticks nearer 100% would need too many digits.
        return max(first, min(1 / rarer, trials / 30, latest))

    def _y_range(self, settled: float) -> Point:
        data = self.data
        values = [value for value in (data.exact, data.ghost_exact) if value is not None] + [*data.guesses]
        for curve in (data.points, data.ghost):
            if curve and len(curve.trials):
                first = min(np.searchsorted(curve.trials, settled), len(curve.trials) - 1)
                later = min(np.searchsorted(curve.trials, 2 * settled), len(curve.trials) - 1)
                shown = np.concatenate([curve.mean[first:], curve.low[later:], curve.high[later:]])
                shown = shown[np.isfinite(shown)]
                values += [shown.min(), shown.max()]
        low, high = float(min(values, default=0)), float(max(values, default=1))
        pad = (
            0.06 * (high - low)
            if high - low > 1e-9 * abs(high)
            else 0.25
            if data.is_chance
            else abs(high) / 2 or 1
        )
        return (max(0.0, low - pad), min(1.0, high + pad)) if data.is_chance else (low - pad, high + pad)

    def _placed(self, trials: Any, values: Any) -> list[Point]:
        """Points on the plot, no closer together than can be seen."""
        reach = self.y.high - self.y.low
        xs = self.x(np.log10(trials))
        ys = self.y(np.clip(values, self.y.low - reach, self.y.high + reach))
        every = max(1, round(1.5 * len(trials) / max(self.plot.w, 1)))
        kept = [*range(0, len(trials) - 1, every), len(trials) - 1]
        return list(zip(np.take(xs, kept).tolist(), np.take(ys, kept).tolist(), strict=True))

    def paint_marks(self, c: Canvas) -> None:
        data, plot, theme = self.data, self.plot, c.theme
        points = data.points if data.points and len(data.points.trials) else None
        with c.clipped(plot.inset(0, -1)):
            if points:
                band = (
                    self._placed(points.trials, points.low) + self._placed(points.trials, points.high)[::-1]
                )
                c.polygon(band, translucent(theme.cool, 0.17))
            if data.ghost and len(data.ghost.trials):
                c.polyline(
                    self._placed(data.ghost.trials, data.ghost.mean), translucent(theme.purple, 0.7), 1.2
                )
            for value, colour in ((data.ghost_exact, theme.purple), (data.exact, theme.good)):
                if value is not None:
                    c.line((plot.x, self.y(value)), (plot.right, self.y(value)), colour, 1.8, dashed=True)
            if points:
                curve = self._placed(points.trials, points.mean)
                c.polyline(curve, theme.cool, 1.7)
        if points and plot.y <= curve[-1][1] <= plot.bottom:
            c.circle(*curve[-1], 3, theme.cool)
        for guess, count in Counter(data.guesses).items():
            y = self.y(clamp(guess, self.y.low, self.y.high))
            c.line((plot.x, y), (plot.right, y), translucent(theme.warm, 0.5), 1, dashed=True)
            for x in (plot.right + 7 * (1 - at) for at in range(min(count, 20))):
                c.polygon([(x + 4, y - 5), (x + 4, y + 5), (x - 5, y)], theme.warm, theme.card, 0.8)
        c.text(plot.cx, plot.bottom + 32, "trials", 12, theme.muted)
        key = ["band: 95% interval"] if points else []
        if data.exact is not None:
            key.append("dashes: exact")
        key += ["◂ guesses"] * bool(data.guesses)
        if data.infinite:
            key = ["the exact mean is infinite, so no estimate can settle"]
        line = [] if data.exact is None else [(plot.cx, self.y(data.exact))]
        if not points and data.hint and not self.paint_hint(c, data.hint, line):
            key = [data.hint]
        c.text(plot.right, 9, "     ".join(key), 12, theme.muted, align="right", room=c.area.w - 40)
        if points and self.pointer and plot.x <= self.pointer[0] <= plot.right:
            self._paint_pointed(c, points, self.value_at(self.pointer)[0])

    def _paint_pointed(self, c: Canvas, points: Convergence, power: float) -> None:
        index = int(np.abs(np.log10(points.trials) - power).argmin())
        trials, mean, low, high = (float(column[index]) for column in points)
        x = self.x(math.log10(trials))
        c.line((x, self.plot.y), (x, self.plot.bottom), c.theme.muted, 1)
        then = _Estimate(1, mean, (low, high), self.data.is_chance)
        lines = [wording.estimate_text(then), wording.interval_text(then)]
        self.paint_readout(c, x, [f"after {wording.plural(round(trials), 'trial')}", *lines])
