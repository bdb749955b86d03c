"""A random number, as its density with the draw marked."""

import math

from chancelab_gui.drawing.kit import Box, Canvas, Scale, clamp, ease, lerp, phase, translucent
from chancelab_gui.drawing.measuring import width_of
from chancelab_gui.library.built.looks import colours
from chancelab_gui.library.built.sources.axis import AXIS, FLAG, paint_axis, paint_flag, tick_text
from chancelab_gui.library.built.sources.base import LEAVES, SourceView, Spot, Turn
from chancelab_gui.library.built.words import LINE

_PIECES, _RUG = 48, 40


class Density(SourceView):
    def _curve(self) -> tuple[float, float, list[tuple[float, float]], str]:
        """The ends of the axis, the outline with heights up to 1, and what its settings are."""
        first, *others = (float(each.of(self.history.params)) for each in self.supply.settings)
        said = [tick_text(float(f"{each:.6g}")) for each in (first, *others)]
        shares = [at / _PIECES for at in range(_PIECES + 1)]
        if self.supply.kind == "even":
            margin = 0.08 * (others[0] - first)
            outline = [(first, 0.0), (first, 0.62), (others[0], 0.62), (others[0], 0.0)]
            return first - margin, others[0] + margin, outline, f"evenly from {said[0]} to {said[1]}"
        if self.supply.kind == "bell":
            outline = [
                (first + (7 * u - 3.5) * others[0], math.exp(-((7 * u - 3.5) ** 2) / 2)) for u in shares
            ]
            return outline[0][0], outline[-1][0], outline, f"mean {said[0]}, SD {said[1]}"
        outline = [(0.0, 0.0), *((5 * u * first, math.exp(-5 * u)) for u in shares)]
        return -0.2 * first, 5 * first, outline, f"{said[0]} on average"

    def height(self, width: float) -> float:
        return min(0.6 * width, 150) + AXIS + FLAG + LINE

    def paint(self, c: Canvas, box: Box, turn: Turn) -> Spot:
        low, high, outline, settings = self._curve()
        if box.h >= 100 and width_of(settings, 13) <= box.w:
            c.text(box.cx, box.bottom - 8, settings, 13, c.theme.muted)
            box = box.inset(0, 0, 0, LINE)
        plot = box.inset(4, FLAG if box.h >= 70 else 4, 4, AXIS if box.h >= 45 else 4)
        scale, hue = Scale(low, high, plot.x, plot.right), colours(c.theme, self.look(0).hue)[0]
        points = [(scale(value), plot.bottom - height * plot.h) for value, height in outline]
        c.polygon(
            [(points[0][0], plot.bottom), *points, (points[-1][0], plot.bottom)], c.theme.tint(hue, 0.2)
        )
        c.polyline(points, hue, 2)
        paint_axis(c, box, scale, plot.bottom, False)
        if turn.at < 0:
            return Spot(plot.cx, plot.bottom, 4)

        def across(index: int) -> float:
            """A value beyond the axis stands at its end."""
            return clamp(scale(self.drawn(index)), plot.x, plot.right) if index >= 0 else plot.x

        earlier = self.before(turn)
        x = lerp(across(earlier), across(turn.at), ease(phase(turn.t, 0, LEAVES)))
        for _ in range(_RUG):
            if earlier >= 0:
                c.line(
                    (across(earlier), plot.bottom - 1),
                    (across(earlier), plot.bottom - 8),
                    translucent(hue, 0.6),
                    1,
                )
                earlier = self.history.latest(self.sites, earlier)
        paint_flag(c, box, x, plot.bottom, self.look(self.drawn(turn.at)).name * (turn.t >= LEAVES))
        return Spot(x, box.y + 10, 20)
