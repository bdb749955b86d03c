"""A small drawing surface over `QPainter`, in logical units with y pointing down."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPaintEngine, QPainter, QPainterPath, QPen, QPolygonF

from chancelab_gui.drawing.kit.motion import Point
from chancelab_gui.drawing.theme import Theme, font, metrics

Align = Literal["left", "center", "right"]
_SHIFT = {"left": 0.0, "center": 0.5, "right": 1.0}
_SMALLEST_TYPE = 9
_LONG_LINE = 12
_NO_BRUSH, _NO_PEN = QBrush(), QPen(Qt.PenStyle.NoPen)


class Box(NamedTuple):
    """A rectangle by its top left corner and its size."""

    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, x: float, y: float, w: float, h: float) -> "Box":
        return cls(x - w / 2, y - h / 2, w, h)

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def cx(self) -> float:
        return self.x + self.w / 2

    @property
    def cy(self) -> float:
        return self.y + self.h / 2

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def inset(
        self, left: float, top: float, right: float | None = None, bottom: float | None = None
    ) -> "Box":
        """A smaller box. The right and bottom margins default to the left and top ones."""
        right, bottom = left if right is None else right, top if bottom is None else bottom
        return Box(self.x + left, self.y + top, self.w - left - right, self.h - top - bottom)

    def columns(self, *weights: float, gap: float = 0) -> list["Box"]:
        """Side-by-side boxes with widths in proportion to `weights`."""
        unit, x, boxes = (self.w - gap * (len(weights) - 1)) / sum(weights), self.x, []
        for weight in weights:
            boxes.append(Box(x, self.y, weight * unit, self.h))
            x += weight * unit + gap
        return boxes

    def rows(self, *weights: float, gap: float = 0) -> list["Box"]:
        turned = Box(self.y, self.x, self.h, self.w).columns(*weights, gap=gap)
        return [Box(box.y, box.x, box.h, box.w) for box in turned]


class _Saved:
    """Puts a painter back as it was, at the end of a `with` block."""

    def __init__(self, painter: QPainter) -> None:
        self._painter = painter
        painter.save()

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._painter.restore()


@lru_cache(maxsize=512)
def _brush(rgba: int) -> QBrush:
    return QBrush(QColor.fromRgba(rgba))


@lru_cache(maxsize=512)
def _pen(rgba: int, width: float, dashed: bool) -> QPen:
    pen = QPen(
        _brush(rgba),
        width,
        c=Qt.PenCapStyle.RoundCap,
        j=Qt.PenJoinStyle.RoundJoin if width > 2 else Qt.PenJoinStyle.BevelJoin,
    )
    if dashed:
        pen.setDashPattern([2.5, 2.8])
    return pen


@lru_cache(maxsize=4096)
def _advance(text: str, size: int, bold: bool) -> float:
    return metrics(size, bold).horizontalAdvance(text)


class Canvas:
    """`area` is the room to draw in. With an `audit` list, each text and its place on the device is added."""

    def __init__(
        self, painter: QPainter, area: Box, theme: Theme, audit: list[tuple[str, QRectF]] | None = None
    ) -> None:
        self.painter, self.area, self.theme, self.audit = painter, area, theme, audit
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)

    def faded(self, opacity: float) -> AbstractContextManager[None]:
        saved = _Saved(self.painter)
        self.painter.setOpacity(self.painter.opacity() * max(0.0, min(opacity, 1.0)))
        return saved

    def moved(
        self, x: float, y: float, angle: float = 0, scale: float = 1, squash: float = 1
    ) -> AbstractContextManager[None]:
        """Draw around the origin (x, y), turned clockwise by `angle` degrees; `squash` scales y alone."""
        saved = _Saved(self.painter)
        self.painter.translate(x, y)
        if angle:
            self.painter.rotate(angle)
        self.painter.scale(max(scale, 1e-3), max(scale * squash, 1e-3))
        return saved

    def clipped(self, box: Box) -> AbstractContextManager[None]:
        saved = _Saved(self.painter)
        self.painter.setClipRect(QRectF(*box), Qt.ClipOperation.IntersectClip)
        return saved

    @contextmanager
    def fitted(self, box: Box, least: Point, most: Point) -> Iterator["Canvas"]:
        """A canvas scaled into `box`, whose area has a width and height between `least` and `most`."""
        scale = min(box.w / least[0], box.h / least[1])
        width, height = min(box.w / scale, most[0]), min(box.h / scale, most[1])
        with self.moved(box.cx - width * scale / 2, box.cy - height * scale / 2, scale=scale):
            yield Canvas(self.painter, Box(0, 0, width, height), self.theme, self.audit)

    def unchanging(self, paint: Callable[..., object], *arguments: Hashable) -> None:
        """Call `paint` with this canvas. It must draw from its arguments alone: a recording reuses it."""
        drawing = partial(paint, self, *arguments)
        reuse = getattr(self.painter, "reuse", None)
        reuse((paint, *arguments), drawing) if reuse else drawing()

    def _style(self, fill: QColor | None, outline: QColor | None, width: float, dashed: bool = False) -> None:
        self.painter.setBrush(_NO_BRUSH if fill is None else _brush(fill.rgba()))
        self.painter.setPen(_NO_PEN if outline is None else _pen(outline.rgba(), width, dashed))

    def line(
        self, start: Point, end: Point, colour: QColor, width: float = 1.5, dashed: bool = False
    ) -> None:
        self._style(None, colour, width, dashed)
        self.painter.drawLine(QLineF(*start, *end))

    def polyline(
        self, points: Iterable[Point], colour: QColor, width: float = 2, dashed: bool = False
    ) -> None:
        """Joined lines. Wide strokes are slow, so thin out a curve of more than a few hundred points."""
        self._style(None, colour, width, dashed)
        painter, corners = self.painter, [QPointF(x, y) for x, y in points]
        solid = not dashed and colour.alpha() == 255 and painter.opacity() == 1
        if solid and len(corners) > _LONG_LINE and painter.paintEngine().type() == QPaintEngine.Type.Raster:
            # Filling one long outline is much slower than filling it in pieces, and looks no different.
            for first in range(0, len(corners) - 1, _LONG_LINE):
                painter.drawPolyline(QPolygonF(corners[first : first + _LONG_LINE + 1]))
        else:
            painter.drawPolyline(QPolygonF(corners))

    def polygon(
        self, points: Iterable[Point], fill: QColor | None, outline: QColor | None = None, width: float = 1.5
    ) -> None:
        self._style(fill, outline, width)
        self.painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in points]))

    def rect(
        self,
        box: Box,
        fill: QColor | None,
        outline: QColor | None = None,
        width: float = 1.5,
        radius: float = 0,
        dashed: bool = False,
    ) -> None:
        self._style(fill, outline, width, dashed)
        radius = min(radius, abs(box.w) / 2, abs(box.h) / 2)
        if radius > 0:
            self.painter.drawRoundedRect(QRectF(*box), radius, radius)
        else:
            self.painter.drawRect(QRectF(*box))

    def circle(
        self,
        x: float,
        y: float,
        radius: float,
        fill: QColor | None,
        outline: QColor | None = None,
        width: float = 1.5,
    ) -> None:
        self._style(fill, outline, width)
        self.painter.drawEllipse(QPointF(x, y), radius, radius)

    def dots(self, points: Iterable[Point], radius: float, fill: QColor) -> None:
        """Many equal discs, faster than `circle` for each."""
        self._style(fill, None, 0)
        for x, y in points:
            self.painter.drawEllipse(QPointF(x, y), radius, radius)

    def path(
        self, path: QPainterPath, fill: QColor | None, outline: QColor | None = None, width: float = 1.5
    ) -> None:
        self._style(fill, outline, width)
        self.painter.drawPath(path)

    def sector(
        self, x: float, y: float, radius: float, start: float, sweep: float, fill: QColor, hole: float = 0
    ) -> None:
        """A slice of a disc, or of a ring around a `hole`. Angles are in turns, clockwise from the top."""
        outer, inner = (QRectF(x - r, y - r, 2 * r, 2 * r) for r in (radius, max(hole, 1e-3)))
        shape = QPainterPath()
        shape.arcMoveTo(outer, 90 - 360 * start)
        shape.arcTo(outer, 90 - 360 * start, -360 * sweep)
        shape.arcTo(inner, 90 - 360 * (start + sweep), 360 * sweep)
        shape.closeSubpath()
        self.path(shape, fill)

    def arrow(
        self, start: Point, end: Point, colour: QColor, width: float = 2, bend: float = 0, t: float = 1
    ) -> None:
        """An arrow, drawn as far as `t`. Its middle bows `bend` units to the left of its direction."""
        dx, dy = end[0] - start[0], end[1] - start[1]
        length = math.hypot(dx, dy)
        if length * t < 1:
            return

        def at(u: float) -> Point:
            lift = 4 * bend * u * (1 - u) / length
            return start[0] + dx * u + dy * lift, start[1] + dy * u - dx * lift

        head = min(3 + 2.2 * width, length * t)
        tip, near = at(t), at(max(0.0, t - head / (length + 2 * abs(bend))))
        pieces = 20 if bend else 1
        reach = max(0.0, t - 0.6 * head / (length + 2 * abs(bend)))
        self.polyline([at(reach * piece / pieces) for piece in range(pieces + 1)], colour, width)
        with self.moved(*tip, angle=math.degrees(math.atan2(tip[1] - near[1], tip[0] - near[0]))):
            self.polygon([(0, 0), (-head, 0.55 * head), (-head, -0.55 * head)], colour)

    def text_width(self, text: str, size: float = 14, bold: bool = False) -> float:
        return _advance(text, round(size), bold)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 14,
        colour: QColor | None = None,
        *,
        bold: bool = False,
        align: Align = "center",
        room: float | None = None,
    ) -> float:
        """One line of plain text with its capitals centred on `y`, shrunk to fit `room`. Gives its width."""
        if not text:
            return 0
        size = round(size)
        width = self.text_width(text, size, bold)
        if room is not None and width > room:
            size = max(min(size, _SMALLEST_TYPE), int(size * room / width))
            text = metrics(size, bold).elidedText(text, Qt.TextElideMode.ElideRight, room + 0.5)
            width = self.text_width(text, size, bold)
        left, height = x - width * _SHIFT[align], metrics(size, bold).capHeight()
        self.painter.setFont(font(size, bold))
        self.painter.setPen(_pen((self.theme.ink if colour is None else colour).rgba(), 1, False))
        self.painter.drawText(QPointF(left, y + height / 2), text)
        if self.audit is not None and text.strip() and self.painter.opacity() > 0.3:
            place = QRectF(left, y - height / 2, width, height)
            self.audit.append((text, self.painter.transform().mapRect(place)))
        return width

    def wrap(self, text: str, room: float, size: float, bold: bool = False) -> list[str]:
        lines = []
        for block in text.split("\n"):
            line = ""
            for word in block.split(" "):
                if line and self.text_width(f"{line} {word}", size, bold) > room:
                    lines.append(line)
                    line = word
                else:
                    line = f"{line} {word}" if line else word
            lines.append(line)
        return lines

    def paragraph(
        self,
        box: Box,
        text: str,
        size: float = 14,
        colour: QColor | None = None,
        *,
        bold: bool = False,
        align: Align = "center",
        top: bool = False,
        leading: float = 1.35,
    ) -> float:
        """Wrapped text, centred in the box or from its `top`, shrunk to fit. Returns its height."""
        size = round(size)
        lines: Sequence[str] = self.wrap(text, box.w, size, bold)
        while len(lines) * size * leading > box.h + 1 and size > _SMALLEST_TYPE:
            size -= 1
            lines = self.wrap(text, box.w, size, bold)
        pitch = size * leading
        fitting = max(1, int((box.h + 1) / pitch))
        if len(lines) > fitting:
            lines = [*lines[: fitting - 1], lines[fitting - 1] + "…"]
        y = box.y if top else box.cy - len(lines) * pitch / 2
        for row, line in enumerate(lines):
            x = box.x + box.w * _SHIFT[align]
            self.text(x, y + (row + 0.5) * pitch, line, size, colour, bold=bold, align=align, room=box.w)
        return len(lines) * pitch
