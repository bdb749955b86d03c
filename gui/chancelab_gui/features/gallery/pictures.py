"""What a thumbnail shows: a stage at a telling moment, or a sheet of code for a user's file."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QColor, QPainter, QPixmap

from chancelab.model.puzzle import Entry
from chancelab_gui.drawing.kit import Box, Canvas, coin, die, noise
from chancelab_gui.drawing.stage.base import Moment, Stage
from chancelab_gui.drawing.theme import Theme

_AREA = Box(0, 0, 660, 300)
_LEAST_TYPE = 6.0


class _Miniature(Canvas):
    """Leaves out words that would be too small to read."""

    def text(
        self, x: float, y: float, text: str, size: float = 14, colour: QColor | None = None, **style: Any
    ) -> float:
        onto = self.painter.worldTransform()
        readable = size * math.hypot(onto.m11(), onto.m12()) >= _LEAST_TYPE
        with self.faded(readable):
            return super().text(x, y, text, size, colour, **style)


def paint_stage(c: Canvas, stage: Stage) -> None:
    poster, area = stage.poster, _AREA
    left, top, right, bottom = poster.crop
    part = Box(left * area.w, top * area.h, (right - left) * area.w, (bottom - top) * area.h)
    size, moment = (part.w, part.h), Moment.of(stage.replay, round(poster.at * len(stage.steps)))
    with c.fitted(c.area, size, size) as view, view.clipped(view.area), view.moved(-part.x, -part.y):
        stage.paint(_Miniature(c.painter, area, c.theme), moment)


def paint_file(canvas: Canvas, entry: Entry) -> None:
    """A picture that needs only the puzzle's name, and differs with it."""
    key, theme = entry.id.encode(), canvas.theme
    hue = int(6 * noise(*key))
    with canvas.fitted(canvas.area, (240, 120), (240, 120)) as c:
        c.rect(Box(44, 6, 112, 108), theme.field, theme.ghost, radius=9)
        for line, indent in enumerate((0, 1, 1, 2, 2, 1)):
            x, y = 59 + 10 * indent, 24 + 14.5 * line
            word = 10 + 12 * noise(line, *key)
            c.line((x, y), (x + word, y), theme.series(hue + line % 2), 5)
            c.line((x + word + 9, y), (112 + 28 * noise(*key, line), y), theme.ghost, 5)
        coin(c, 180, 32, 19, True)
        die(c, 170, 82, 46, 1 + int(6 * noise(1, *key)), theme.series(hue), angle=14)


def rendered(paint: Callable[[Canvas], None], size: tuple[int, int], density: float, theme: Theme) -> QPixmap:
    """`density` is the screen's pixels to a unit of `size`."""
    pixmap = QPixmap(math.ceil(size[0] * density), math.ceil(size[1] * density))
    pixmap.setDevicePixelRatio(density)
    pixmap.fill(theme.card)
    with QPainter(pixmap) as painter:
        paint(Canvas(painter, Box(0, 0, *size), theme))
    return pixmap
