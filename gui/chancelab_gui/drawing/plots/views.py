"""Charts on screen, in pyqtgraph's view, with the mouse and the keyboard.

There is no `pg.PlotItem` here. Each builds a menu of a hundred widgets, even when told not to, and gives it
no parent. That slows every change of theme, and crashes one during which the menu is collected as garbage.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame

from chancelab.sweep import At
from chancelab_gui.drawing.kit import Canvas, Point
from chancelab_gui.drawing.plots.base import Chart
from chancelab_gui.drawing.plots.convergence import ConvergenceChart, ConvergenceData
from chancelab_gui.drawing.plots.histogram import HistogramChart, HistogramData
from chancelab_gui.drawing.plots.sweep import SweepChart
from chancelab_gui.drawing.plots.sweep_data import SweepData
from chancelab_gui.drawing.theme import Theme, load_theme

C = TypeVar("C", bound=Chart)

_Key = Qt.Key
_MOVES = {_Key.Key_Left: (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Down: (0, -1), _Key.Key_Up: (0, 1)}
_PICKS = (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Space)


class _Marks(pg.GraphicsObject):
    """One item over the whole scene, which asks its plot to paint."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint, self._bounds = paint, QRectF()

    def set_bounds(self, bounds: QRectF) -> None:
        self.prepareGeometryChange()
        self._bounds = bounds

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: Any) -> None:
        self._paint(painter)


class Plot(pg.GraphicsView, Generic[C]):
    """Shows a `chart`. `zoom` enlarges its type and lines for a projector.

    `view_box` lies over the chart's plot and has its ranges, so items added to it take data coordinates.
    """

    def __init__(self, chart: C, name: str) -> None:
        super().__init__(background=None)
        self.chart, self.theme, self.zoom = chart, load_theme("light"), 1.0
        self._marks = _Marks(self._paint_scene)
        self.view_box = pg.ViewBox(enableMouse=False, enableMenu=False)
        for height, item in enumerate((self._marks, self.view_box)):
            item.setZValue(height)
            self.scene().addItem(item)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if chart.interactive else Qt.FocusPolicy.NoFocus)
        self.setMouseTracking(True)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(160, 110)
        self._ready = True
        self.set_look(self.theme)

    def set_look(self, theme: Theme, zoom: float = 1.0) -> None:
        self.theme, self.zoom = theme, zoom
        self.setBackground(theme.card)
        self.refresh()

    def show_chart(self, chart: C) -> None:
        chart.pointer, self.chart = self.chart.pointer, chart
        self.refresh()

    def refresh(self) -> None:
        """Lay out and paint again."""
        chart = self.chart
        chart.fit(self.width() / self.zoom, self.height() / self.zoom)
        self._marks.set_bounds(QRectF(0, 0, self.width(), self.height()))
        self.view_box.setGeometry(QRectF(*(self.zoom * length for length in chart.plot)))
        if (ranges := [[*chart.x[:2]], [*chart.y[:2]]]) != self.view_box.viewRange():
            self.view_box.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)
        self._marks.update()

    def _paint_scene(self, painter: QPainter) -> None:
        painter.save()
        painter.scale(self.zoom, self.zoom)
        self.chart.paint(Canvas(painter, self.chart.area, self.theme))
        painter.restore()

    def pick(self) -> None:
        """Act on what the mouse or the keyboard points at."""

    def move_cursor(self, across: int, up: int) -> bool:
        """An arrow key was pressed. Gives whether it means anything here."""
        return False

    def _point(self, position: QPointF | None) -> None:
        self.chart.pointer = (
            None if position is None else (position.x() / self.zoom, position.y() / self.zoom)
        )
        self._marks.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._point(event.position())
            self.pick()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = _Key(event.key())
        if key in _MOVES and self.move_cursor(*_MOVES[key]):
            self._point(None)
        elif key in _PICKS:
            self.pick()
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if vars(self).get("_ready"):
            self.refresh()


class ConvergencePlot(Plot[ConvergenceChart]):
    def __init__(self) -> None:
        super().__init__(ConvergenceChart(ConvergenceData()), "Convergence plot")

    @property
    def data(self) -> ConvergenceData:
        return self.chart.data

    def show_data(self, data: ConvergenceData) -> None:
        self.show_chart(ConvergenceChart(data))


class HistogramPlot(Plot[HistogramChart]):
    picked = Signal(object)
    """A `Column` was clicked, or chosen by keyboard."""

    def __init__(self) -> None:
        super().__init__(HistogramChart(HistogramData(), interactive=True), "Histogram")
        self._cursor = 0
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._ease)

    @property
    def data(self) -> HistogramData:
        return self.chart.data

    def show_data(self, data: HistogramData, animate: bool = False) -> None:
        """With `animate`, bars grow to their new heights instead of jumping."""
        chart = HistogramChart(data, interactive=True)
        chart.cursor = self.chart.cursor
        growing = animate and self.isVisible() and chart.grow_from(self.chart)
        self.show_chart(chart)
        if not growing:
            self._timer.stop()
        elif not self._timer.isActive():
            self._ease()

    def bar_top(self, slot: int) -> Point | None:
        """Where a slot's bar ends, in the widget's pixels."""
        top = self.chart.bar_top(slot)
        return top and (top[0] * self.zoom, top[1] * self.zoom)

    def _ease(self) -> None:
        self._timer.start() if self.chart.ease() else self._timer.stop()
        self.refresh()

    def pick(self) -> None:
        if self.data.bars and (index := self.chart.pointed()) is not None:
            self.picked.emit(self.data.bars.columns[index])

    def move_cursor(self, across: int, up: int) -> bool:
        bars = self.data.bars
        if bars and across:
            self.chart.cursor = self._cursor = (self._cursor + across) % len(bars.columns)
            self.setAccessibleDescription(". ".join(bars.describe(self._cursor, self.data.cumulative)))
        return bool(bars and across)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.chart.cursor = self._cursor
        self.refresh()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.chart.cursor = None
        self.refresh()


class SweepPlot(Plot[SweepChart]):
    picked = Signal(object)
    """A point was clicked, or chosen by keyboard. Carries its `At` in a list."""

    def __init__(self) -> None:
        super().__init__(SweepChart(SweepData(), interactive=True), "Sweep plot")
        self._cursor: At | None = None

    @property
    def data(self) -> SweepData:
        return self.chart.data

    def show_data(self, data: SweepData) -> None:
        chart = SweepChart(data, interactive=True)
        if data.result is self.data.result:
            chart.cursor = self.chart.cursor
        else:
            self._cursor = None
        self.show_chart(chart)

    def pick(self) -> None:
        if self.data.result and (at := self.chart.pointed()) is not None:
            self.picked.emit(list(at))

    def move_cursor(self, across: int, up: int) -> bool:
        if self.data.result is None:
            return False
        move, start = (across, up), self._cursor or (-across, -up)
        shape = self.data.result.sweep.shape
        self.chart.cursor = self._cursor = tuple((start[i] + move[i]) % size for i, size in enumerate(shape))
        self.setAccessibleDescription(". ".join(self.chart.describe(self._cursor)))
        return True

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.chart.cursor = self._cursor
        self.refresh()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.chart.cursor = None
        self.refresh()
