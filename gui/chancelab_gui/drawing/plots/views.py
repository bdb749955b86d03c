"""Charts on screen, in pyqtgraph's view, with the mouse and the keyboard.

There is no `pg.PlotItem` here. Each builds a menu of a hundred widgets, even when told not to, and gives it
no parent. That slows every change of theme, and crashes one during which the menu is collected as garbage.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame

from chancelab.sweep import At
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.drawing.plots.base import Chart
from chancelab_gui.drawing.plots.convergence import ConvergenceChart, ConvergenceData
from chancelab_gui.drawing.plots.items import Layer, Scatter, SelectingBox, is_on_screen
from chancelab_gui.drawing.plots.sweep import SweepChart
from chancelab_gui.drawing.plots.sweep_data import SweepData
from chancelab_gui.drawing.theme import Theme, load_theme

C = TypeVar("C", bound=Chart)

_Key = Qt.Key
_MOVES = {_Key.Key_Left: (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Down: (0, -1), _Key.Key_Up: (0, 1)}
_PICKS = (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Space)


class Plot(pg.GraphicsView, Generic[C]):
    """Shows a `chart`. `zoom` enlarges its type and lines for a projector.

    `view_box` lies over the chart's plot and has its ranges, so items added to it take data coordinates.
    The chart's dots are a scatter item there, while the plot `scatters`: on screen, and not in an export.
    """

    def __init__(self, chart: C, name: str) -> None:
        super().__init__(background=None)
        self.chart, self.theme, self.zoom = chart, load_theme("light"), 1.0
        self.scatters = True
        self._layers = Layer(self._paint_under), Layer(self._paint_over)
        self.view_box, self._scatter = SelectingBox(), Scatter()
        self.view_box.addItem(self._scatter, ignoreBounds=True)
        self.view_box.clicked.connect(self.pick)
        items: tuple[Any, ...] = self._layers[0], self.view_box, self._layers[1]
        for height, item in enumerate(items):
            item.setZValue(height)
            self.scene().addItem(item)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if chart.interactive else Qt.FocusPolicy.NoFocus)
        self.setMouseTracking(True)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(160, 96)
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
        for layer in self._layers:
            layer.set_bounds(QRectF(0, 0, self.width(), self.height()))
        self.view_box.setGeometry(QRectF(*(self.zoom * length for length in chart.plot)))
        if (ranges := [sorted(chart.x[:2]), sorted(chart.y[:2])]) != self.view_box.viewRange():
            self.view_box.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)
        self._scatter.show_dots(chart.dots, chart.x, chart.y, self.theme, self.zoom)
        self._layers[0].update()

    @contextmanager
    def _canvas(self, painter: QPainter) -> Iterator[Canvas]:
        painter.save()
        painter.scale(self.zoom, self.zoom)
        yield Canvas(painter, self.chart.area, self.theme)
        painter.restore()

    def _paint_under(self, painter: QPainter) -> None:
        self.scatters = is_on_screen(painter)
        with self._canvas(painter) as c:
            self.chart.paint_under(c)
            if self.chart.dots and not self.scatters:
                self.chart.dots.paint(c)

    def _paint_over(self, painter: QPainter) -> None:
        with self._canvas(painter) as c:
            self.chart.paint_over(c)

    def show_cursor(self, shown: bool) -> None:
        """The keyboard has come or gone."""

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.show_cursor(True)
        self.refresh()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.show_cursor(False)
        self.refresh()

    def pick(self) -> None:
        """Act on what the mouse or the keyboard points at."""

    def move_cursor(self, across: int, up: int) -> bool:
        """An arrow key was pressed. Gives whether it means anything here."""
        return False

    def _point(self, position: QPointF | None) -> None:
        pointer = None if position is None else (position.x() / self.zoom, position.y() / self.zoom)
        if pointer != self.chart.pointer:
            self.chart.pointer = pointer
            self._layers[0].update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(None if event.buttons() else event.position())  # A readout would hide what is dragged.
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """What lies in the view box may be dragged, so a click there waits for the release."""
        self._point(event.position())
        if self._drags and self.view_box.geometry().contains(event.position()):
            super().mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.pick()
        event.accept()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._drags and self.view_box.geometry().contains(event.position()):
            super().mouseDoubleClickEvent(event)
        else:
            self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._point(event.position())
        if self._drags:
            super().mouseReleaseEvent(event)
        event.accept()

    def wheelEvent(self, event: QWheelEvent) -> None:
        super().wheelEvent(event) if self._drags else event.ignore()

    @property
    def _drags(self) -> bool:
        return bool(self.view_box.mouseEnabled()[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = _Key(event.key())
        if key in _MOVES and self.move_cursor(*_MOVES[key]):
            self._point(None)
            self._layers[0].update()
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

    def show_cursor(self, shown: bool) -> None:
        self.chart.cursor = self._cursor if shown else None
