"""Stands in for a `QPainter`, and keeps what is drawn as plain data for `resources/web/drawing.js`."""

import operator
from collections.abc import Callable, Hashable
from typing import Any, cast

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTransform,
)

from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.drawing.measuring import width_of
from chancelab_gui.drawing.theme import Theme
from chancelab_gui.features.export.vector import path_data

RECT, ELLIPSE, POLYLINE, POLYGON, PATH, TEXT = range(6)
"""The kinds of mark."""

_NONE = -1
_LONG = 20
_A_MARK = 10
"""So many numbers in a long line take as long to record as a mark does."""


class Register(dict[Any, int]):
    """Numbers each distinct thing from 0, as it is first met."""

    def __missing__(self, key: Hashable) -> int:
        self[key] = number = len(self)
        return number


def _css(colour: QColor) -> str:
    return colour.name() + (f"{colour.alpha():02x}" if colour.alpha() < 255 else "")


def _short(value: Any, places: int) -> Any:
    if not isinstance(value, float):
        return value
    value = round(float(value), places)
    return int(value) if value.is_integer() else value


def _brief(mark: tuple[Any, ...], places: int) -> list[Any]:
    """Corners become steps from the one before, which pack well. A long line needs a place less."""
    if mark[0] not in (POLYLINE, POLYGON):
        return [_short(value, places) for value in mark]
    scale = 10 ** (places - (len(mark) > _LONG))
    corners = [round(value * scale) for value in mark[4:]]
    steps = map(operator.sub, corners, [0, 0, *corners])
    return [*mark[:4], *(step / scale if step % scale else step // scale for step in steps)]


class Recorder:
    """Frames of one size. Each distinct mark is kept once, and a frame is a list of marks.

    It has the methods that our drawing uses and no others, so that a new one cannot go missing in silence.
    """

    def __init__(self, width: float, height: float, theme: Theme) -> None:
        self.area, self.theme, self.drawn = Box(0, 0, width, height), theme, 0
        self._marks, self._places, self._clips, self._frames = Register(), Register(), Register(), Register()
        self._fills, self._pens, self._paths = Register(), Register(), Register()
        # The kit uses the same few objects again and again. Each is held here, so that its id stays its own.
        self._met: dict[int, tuple[object, int]] = {}
        self._outlines: dict[tuple[float, ...], tuple[QPainterPath, int]] = {}
        self._frame: list[int] = []
        self._reused: dict[Hashable, list[int]] = {}
        self._saved: list[tuple[Any, ...]] = []
        self._matrix, self._opacity, self._font = QTransform(), 1.0, (12, False)
        self._fill = self._pen = self._clip = self._place = _NONE

    def frame(self, paint: Callable[[Canvas], object]) -> int:
        """Record what `paint` draws, and give the number of that frame."""
        self._frame = []
        self.save()
        paint(Canvas(cast(QPainter, self), self.area, self.theme))
        self.restore()
        return self._frames[tuple(self._frame)]

    def reuse(self, what: Hashable, draw: Callable[[], object]) -> None:
        """For `Canvas.unchanging`."""
        if (key := (what, self._here())) in self._reused:
            self._frame += self._reused[key]
            return
        start = len(self._frame)
        draw()
        self._reused[key] = self._frame[start:]

    @property
    def words(self) -> list[str]:
        """Every text drawn, in order."""
        return [mark[-1] for mark in self._marks if mark[0] == TEXT]

    def reel(self) -> dict[str, Any]:
        places = [[*(_short(v, 4) for v in p[:4]), *(_short(v, 2) for v in p[4:])] for p in self._places]
        digits = [2 if max(map(abs, place[:4])) < 2 else 4 for place in places]
        return {
            "size": [self.area.w, self.area.h],
            "fills": list(self._fills),
            "pens": list(self._pens),
            "paths": list(self._paths),
            "places": places,
            "clips": [[_short(value, 2) for value in clip] for clip in self._clips],
            "marks": [_brief(mark, digits[mark[1]]) for mark in self._marks],
            "frames": list(map(_runs, self._frames)),
        }

    def save(self) -> None:
        state = self._fill, self._pen, self._clip, self._place, self._opacity, self._font
        self._saved.append((QTransform(self._matrix), *state))

    def restore(self) -> None:
        self._matrix, self._fill, self._pen, self._clip, self._place, self._opacity, self._font = (
            self._saved.pop()
        )

    def setRenderHints(self, hints: QPainter.RenderHint) -> None:
        """A browser always smooths."""

    def paintEngine(self) -> "Recorder":
        return self

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.Picture

    def opacity(self) -> float:
        return self._opacity

    def setOpacity(self, opacity: float) -> None:
        self._opacity, self._place = opacity, _NONE

    def translate(self, x: float, y: float) -> None:
        self._matrix.translate(x, y)
        self._place = _NONE

    def rotate(self, degrees: float) -> None:
        self._matrix.rotate(degrees)
        self._place = _NONE

    def scale(self, x: float, y: float) -> None:
        self._matrix.scale(x, y)
        self._place = _NONE

    def setClipRect(self, box: QRectF, operation: Qt.ClipOperation) -> None:
        assert operation == Qt.ClipOperation.IntersectClip
        self._clip, self._place = self._clips[self._here(), *_sides(box)], _NONE

    def setBrush(self, brush: QBrush) -> None:
        if (met := self._met.get(id(brush))) is None:
            is_empty = brush.style() == Qt.BrushStyle.NoBrush
            met = self._met[id(brush)] = brush, _NONE if is_empty else self._fills[_css(brush.color())]
        self._fill = met[1]

    def setPen(self, pen: QPen) -> None:
        if (met := self._met.get(id(pen))) is None:
            width, join = pen.widthF(), "round" if pen.joinStyle() == Qt.PenJoinStyle.RoundJoin else "bevel"
            dashes = tuple(round(length * width, 3) for length in pen.dashPattern())
            is_empty = pen.style() == Qt.PenStyle.NoPen
            number = _NONE if is_empty else self._pens[_css(pen.color()), round(width, 3), join, dashes]
            met = self._met[id(pen)] = pen, number
        self._pen = met[1]

    def setFont(self, font: QFont) -> None:
        self._font = font.pixelSize(), font.bold()

    def drawRect(self, box: QRectF) -> None:
        self._add(RECT, self._fill, self._pen, *_sides(box))

    def drawRoundedRect(self, box: QRectF, radius: float, _: float) -> None:
        self._add(RECT, self._fill, self._pen, *_sides(box), radius)

    def fillRect(self, box: QRectF, colour: QColor) -> None:
        self._add(RECT, self._fills[_css(colour)], _NONE, *_sides(box))

    def drawEllipse(self, middle: QPointF, radius: float, _: float) -> None:
        self._add(ELLIPSE, self._fill, self._pen, middle.x(), middle.y(), abs(radius))

    def drawLine(self, line: QLineF) -> None:
        self._add(POLYLINE, _NONE, self._pen, line.x1(), line.y1(), line.x2(), line.y2())

    def drawPolyline(self, corners: QPolygonF) -> None:
        self._add(POLYLINE, _NONE, self._pen, *_flat(corners))

    def drawPolygon(self, corners: QPolygonF) -> None:
        self._add(POLYGON, self._fill, self._pen, *_flat(corners))

    def drawPath(self, path: QPainterPath) -> None:
        key = _sides(path.controlPointRect())
        if (known := self._outlines.get(key)) is None or known[0] != path:
            rule = "nonzero" if path.fillRule() == Qt.FillRule.WindingFill else "evenodd"
            places = 2 if max(key[2:]) > 10 else 4
            known = self._outlines[key] = QPainterPath(path), self._paths[path_data(path, places), rule]
        self._add(PATH, self._fill, self._pen, known[1])

    def drawText(self, start: QPointF, text: str) -> None:
        size, bold = self._font
        self._add(
            TEXT, _NONE, self._pen, start.x(), start.y(), size, int(bold), width_of(text, size, bold), text
        )

    def _here(self) -> int:
        if self._place == _NONE:
            m = self._matrix
            key = m.m11(), m.m12(), m.m21(), m.m22(), m.dx(), m.dy(), round(self._opacity, 2), self._clip
            self._place = self._places[key]
        return self._place

    def _add(self, kind: int, *rest: Any) -> None:
        if self._opacity > 0.004:
            self.drawn += 1 + len(rest) // _A_MARK
            self._frame.append(self._marks[kind, self._here(), *rest])


def _sides(box: QRectF) -> tuple[float, ...]:
    return cast(tuple[float, ...], box.getRect())


def _flat(corners: QPolygonF) -> list[float]:
    return [each for corner in corners.toList() for each in (corner.x(), corner.y())]


def _runs(numbers: tuple[int, ...]) -> list[int]:
    """Each stretch of consecutive numbers as its first and its length."""
    runs: list[int] = []
    expected = None
    for number in numbers:
        if number == expected:
            runs[-1] += 1
        else:
            runs += (number, 1)
        expected = number + 1
    return runs
