"""What all plots share. pyqtgraph holds the ranges and axes; the marks are painted with the stage kit.

Marks are drawn in the scene's own units and never with cosmetic pens. So one call, `paint_onto`, gives
a true figure at any scale and in any format, which pyqtgraph's exporters do not.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from chancelab_gui.drawing.kit import Box, Canvas, Point, Scale, clamp
from chancelab_gui.drawing.theme import Theme, font, load_theme, metrics

Ticks = Sequence[tuple[float, str]]
TICK_SIZE = 12


class _Marks(pg.GraphicsObject):
    """One item over the whole scene, which asks its plot to paint."""

    def __init__(self, plot: "Plot") -> None:
        super().__init__()
        self._paint, self._bounds = plot.paint_scene, QRectF()

    def set_bounds(self, bounds: QRectF) -> None:
        self.prepareGeometryChange()
        self._bounds = bounds

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: Any) -> None:
        self._paint(painter)


class Plot(pg.GraphicsView):
    """Subclasses call `set_axes` in `lay_out`, and draw in `paint_marks`, both in unzoomed units.

    `zoom` enlarges type and lines for a projector. `pointer` is where the mouse is, or None.
    """

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, background=None)
        self.theme, self.zoom = load_theme("light"), 1.0
        self.pointer: Point | None = None
        self.plot = Box(0, 0, 1, 1)
        self.x = self.y = Scale(0, 1, 0, 1)
        self._x_ticks: Ticks = ()
        self._y_ticks: Ticks = ()
        self._shown_ticks: dict[str, Any] = {}
        self._item = pg.PlotItem(enableMenu=False)
        self._item.hideButtons()
        self._item.setMouseEnabled(False, False)
        self._item.disableAutoRange()
        self.setCentralItem(self._item)
        self._marks = _Marks(self)
        self._marks.setZValue(10)
        self.scene().addItem(self._marks)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseTracking(True)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(160, 110)
        self._ready = True
        self.set_look(self.theme)

    @property
    def area(self) -> Box:
        return Box(0, 0, self.width() / self.zoom, self.height() / self.zoom)

    def set_look(self, theme: Theme, zoom: float = 1.0, transparent: bool = False) -> None:
        self.theme, self.zoom = theme, zoom
        self.setBackground(None if transparent else theme.card)
        for side in ("left", "bottom"):
            axis = self._item.getAxis(side)
            axis.setPen(pg.mkPen(None))
            axis.setTextPen(pg.mkPen(theme.muted))
            axis.setStyle(
                tickFont=font(round(TICK_SIZE * zoom)),
                tickLength=0,
                tickAlpha=0,
                tickTextOffset=round(6 * zoom),
                hideOverlappingLabels=round(40 * zoom),  # How far a label may overhang the axis.
                textFillLimits=[(0, 100.0)],
            )
        self.refresh()

    def refresh(self) -> None:
        """Lay out and paint again, after the data has changed."""
        self._marks.set_bounds(QRectF(0, 0, self.width(), self.height()))
        self.lay_out()
        self._marks.update()

    def lay_out(self) -> None:
        raise NotImplementedError

    def paint_marks(self, c: Canvas) -> None:
        raise NotImplementedError

    def set_axes(self, x: Point, y: Point, x_ticks: Ticks, y_ticks: Ticks, margins: Sequence[float]) -> None:
        """Set the ranges and ticks. `margins` (left, top, right, bottom) hold the axes."""
        left, top, right, bottom = margins
        self.plot = self.area.inset(left, top, right, bottom)
        self.x, self.y = Scale(*x, self.plot.x, self.plot.right), Scale(*y, self.plot.bottom, self.plot.y)
        self._x_ticks, self._y_ticks, zoom = x_ticks, y_ticks, self.zoom
        shape = (tuple(margins), zoom)
        if self._shown_ticks.get("shape") != shape:
            self._shown_ticks["shape"] = shape
            self._item.layout.setContentsMargins(0, top * zoom, right * zoom, 0)
            self._item.getAxis("left").setWidth(left * zoom)
            self._item.getAxis("bottom").setHeight(bottom * zoom)
            self._item.layout.activate()
        for side, ticks in (("left", list(y_ticks)), ("bottom", list(x_ticks))):
            if self._shown_ticks.get(side) != ticks:
                self._shown_ticks[side] = ticks
                self._item.getAxis(side).setTicks([ticks])
        if self._shown_ticks.get("ranges") != (x, y):
            self._shown_ticks["ranges"] = (x, y)
            self._item.setRange(xRange=x, yRange=y, padding=0)

    def paint_scene(self, painter: QPainter) -> None:
        painter.save()
        painter.scale(self.zoom, self.zoom)
        self._paint_plot(Canvas(painter, self.area, self.theme))
        painter.restore()

    def _paint_plot(self, c: Canvas) -> None:
        for value, _ in self._y_ticks:
            c.line((self.plot.x, self.y(value)), (self.plot.right, self.y(value)), self.theme.faint, 1)
        self.paint_marks(c)

    def paint_onto(self, c: Canvas) -> None:
        """Fill the canvas's area with this plot, which must not be on screen.

        The ticks' labels are drawn here too: pyqtgraph's axes scale with the device's resolution,
        and so part from the marks in an SVG or a PDF.
        """
        self.resize(round(c.area.w), round(c.area.h))
        self.lay_out()
        with c.moved(c.area.x, c.area.y):
            own, plot = Canvas(c.painter, self.area, self.theme, c.audit), self.plot
            for value, text in self._x_ticks:
                if plot.x - 0.5 <= self.x(value) <= plot.right + 0.5:
                    own.text(self.x(value), plot.bottom + 13, text, TICK_SIZE, self.theme.muted)
            for value, text in self._y_ticks:
                if plot.y - 0.5 <= self.y(value) <= plot.bottom + 0.5:
                    own.text(plot.x - 7, self.y(value), text, TICK_SIZE, self.theme.muted, align="right")
            self._paint_plot(own)

    def paint_hint(self, c: Canvas, words: str, at: float = 0.5) -> None:
        """Words in an empty plot, `at` a share of its height from the top."""
        width = min(c.text_width(words, 14) + 28, self.plot.w)
        lines = len(c.wrap(words, width - 20, 14))
        box = Box.around(self.plot.cx, self.plot.y + at * self.plot.h, width, 16 + 19 * lines)
        c.rect(box, self.theme.card, self.theme.ghost, 1, radius=9)
        c.paragraph(box.inset(10, 4), words, 14, self.theme.muted)

    def paint_readout(self, c: Canvas, x: float, lines: Sequence[str]) -> None:
        """A floating box beside `x`, with its first line in bold."""
        width = max(c.text_width(line, 12, not row) for row, line in enumerate(lines)) + 20
        left = x + 16 if x + 16 + width < c.area.right else x - 16 - width
        box = Box(clamp(left, 0, c.area.right - width), self.plot.y, width, 10 + 17 * len(lines))
        c.rect(box, self.theme.ink, radius=7)
        for row, line in enumerate(lines):
            c.text(box.x + 10, box.y + 13.5 + 17 * row, line, 12, self.theme.card, bold=not row, align="left")

    def value_at(self, point: Point) -> Point:
        """The data coordinates under a point."""
        x, y = (Scale(scale.start, scale.end, scale.low, scale.high) for scale in (self.x, self.y))
        return x(point[0]), y(point[1])

    def clicked(self, point: Point) -> None:
        """A left click, in unzoomed units."""

    def _unzoomed(self, position: QPointF) -> Point:
        return position.x() / self.zoom, position.y() / self.zoom

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = self._unzoomed(event.position())
        self._marks.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self._marks.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked(self._unzoomed(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if vars(self).get("_ready"):
            self.refresh()


@lru_cache(maxsize=2048)
def tick_width(text: str) -> float:
    return metrics(TICK_SIZE).horizontalAdvance(text)


def left_margin(ticks: Ticks) -> float:
    """Room for the y axis's labels, in steps, so that the plot does not twitch as they change."""
    widest = max((tick_width(text) for _, text in ticks), default=0)
    return max(48, 12 * ((widest + 16) // 12 + 1))
