"""What the three pictures share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from PySide6.QtGui import QColor

from chancelab.model.listing import Way
from chancelab_gui.drawing.kit import Box, Canvas, Point
from chancelab_gui.drawing.outcomes.marking import Marking
from chancelab_gui.drawing.theme import Theme

Places: TypeAlias = dict[int, Box]
"""Where each outcome is, by its index."""

Painter: TypeAlias = Callable[[Canvas, Box, Marking, int | None], Places]
"""Its last argument is the outcome that is pointed at."""


@contextmanager
def scaled(c: Canvas, box: Box, least: Point, largest: float, places: Places) -> Iterator[Box]:
    """`box` in units that give it the size `least` or more. `places` are then put into the canvas's units."""
    scale = max(min(box.w / least[0], box.h / least[1], largest), 1e-3)
    with c.moved(box.x, box.y, scale=scale):
        yield Box(0, 0, box.w / scale, box.h / scale)
    for key, (x, y, w, h) in places.items():
        places[key] = Box(box.x + scale * x, box.y + scale * y, scale * w, scale * h)


class Shading:
    """Favourable outcomes are gold. With no event, the others darken as their value grows."""

    def __init__(self, theme: Theme, marking: Marking, pointed: int | None) -> None:
        self._theme, self._marking = theme, marking
        self._values = sorted(marking.listing.words[marking.measure])
        self._pointed = None if pointed is None else marking.listing.ways[pointed]

    def fill(self, way: Way) -> QColor:
        theme, marking, pointed = self._theme, self._marking, self._pointed
        name = marking.measure
        is_alike = pointed is not None and pointed.measures.get(name) == way.measures.get(name)
        if not way.kept:
            return theme.card
        if marking.is_favourable(way):
            return theme.tint(theme.gold, 0.55 if is_alike else 0.38)
        if pointed or marking.event:
            return theme.tint(theme.cool, 0.3 if is_alike else 0.08)
        rank = self._values.index(way.measures[name]) / max(len(self._values) - 1, 1)
        return theme.tint(theme.cool, 0.07 + 0.33 * rank)

    def paint(self, c: Canvas, box: Box, way: Way, radius: float = 6) -> QColor:
        """The ground of an outcome. Gives the ink to write on it."""
        outline = None if way.kept else self._theme.ghost
        c.rect(box, self.fill(way), outline, 1, radius, dashed=True)
        return self._theme.ink if way.kept else self._theme.muted


def heading(c: Canvas, x: float, y: float, text: str, room: float) -> None:
    c.text(x, y, text, 12, c.theme.muted, bold=True, room=room)
