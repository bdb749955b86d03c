"""One dot for each trial."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from chancelab_gui.drawing.kit import Canvas, Point, translucent
from chancelab_gui.drawing.theme import Theme

_LARGEST = 15


class Dots(NamedTuple):
    """`places` are on the canvas, one row for each of `trials`. `shades` index the theme's `hues`."""

    places: NDArray[np.float64]
    trials: NDArray[np.int64]
    radius: float
    shades: NDArray[np.intp]
    hues: Sequence[str]
    opacity: float = 0.85

    def colours_in(self, theme: Theme) -> list[QColor]:
        return [translucent(getattr(theme, hue), self.opacity) for hue in self.hues]

    def near(self, point: Point | None) -> int | None:
        """The index of the dot at a point."""
        if point is None or not len(self.trials):
            return None
        distances = np.hypot(*(self.places - point).T)
        return int(distances.argmin()) if distances.min() <= self.radius + 3 else None

    def ring(self, c: Canvas, index: int) -> None:
        x, y = self.places[index].tolist()
        c.circle(x, y, self.radius + 1.5, None, c.theme.ink, 1.6)

    def paint(self, c: Canvas) -> None:
        for shade, colour in enumerate(self.colours_in(c.theme)):
            c.dots(self.places[self.shades == shade].tolist(), self.radius, colour)


def packed(wide: float, rise: float) -> tuple[int, float]:
    """The dots in each row of a column that is `wide` and grows by `rise` for each, and their size."""
    across = max(1, math.floor(math.sqrt(wide / max(rise, 1e-6))))

    def size(count: int) -> float:
        return min(wide / count, rise * count, _LARGEST)

    across = max(range(1, across + 2), key=lambda count: (size(count), -count))
    return across, size(across)
