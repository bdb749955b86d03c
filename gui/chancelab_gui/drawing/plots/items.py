"""The parts of pyqtgraph that work a plot on screen. An export paints the same marks with our kit."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from chancelab_gui.drawing.kit import Scale
from chancelab_gui.drawing.plots.dots import Dots
from chancelab_gui.drawing.theme import Theme


def is_on_screen(painter: QPainter) -> bool:
    """False while the window is painted into a picture of another size."""
    return abs(painter.deviceTransform().m11() - painter.device().devicePixelRatioF()) < 1e-6


class Layer(pg.GraphicsObject):
    """One item over the whole scene, which asks its plot to paint."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint, self._bounds = paint, QRectF()
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def set_bounds(self, bounds: QRectF) -> None:
        if bounds != self._bounds:
            self.prepareGeometryChange()
            self._bounds = bounds

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: Any) -> None:
        self._paint(painter)


class SelectingBox(pg.ViewBox):
    """The left button selects and clicks. The wheel zooms, and any other button slides the view."""

    selected = Signal(float, float, bool)
    """From one x to another, and whether the button is still down."""
    clicked = Signal()

    def __init__(self) -> None:
        super().__init__(enableMouse=False, enableMenu=False)
        self.disableAutoRange()

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.clicked.emit()

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        start, last, here = (
            self.mapToView(at).x() for at in (event.buttonDownPos(), event.lastPos(), event.pos())
        )
        if event.button() == Qt.MouseButton.LeftButton:
            self.selected.emit(start, here, not event.isFinish())
        else:
            self.translateBy(x=last - here)
            self.sigRangeChangedManually.emit(self.state["mouseEnabled"])


class Handles(pg.LinearRegionItem):
    """Lets the edges of a range be dragged, or all of one that has two. The chart paints it."""

    def __init__(self) -> None:
        clear = pg.mkPen(None)
        unseen = pg.mkPen((0, 0, 0, 0), width=6)  # Its width is that of the grip.
        super().__init__(
            brush=pg.mkBrush(None), hoverBrush=pg.mkBrush(None), pen=clear, hoverPen=unseen, swapMode="block"
        )
        for line in self.lines:
            line.setCursor(Qt.CursorShape.SizeHorCursor)

    @property
    def held(self) -> bool:
        return bool(self.moving or any(line.moving for line in self.lines))

    def place(self, ends: tuple[float, float], closed: tuple[bool, bool], slides: bool) -> None:
        self.blockSignals(True)
        self.swapMode = "sort"
        self.setRegion(ends)
        self.swapMode, self.movable = "block", slides
        for line, is_closed in zip(self.lines, closed, strict=True):
            line.setVisible(is_closed)
        self.blockSignals(False)

    def mouseClickEvent(self, event: Any) -> None:
        """It is for the bar beneath."""


class Scatter(pg.ScatterPlotItem):
    def __init__(self) -> None:
        super().__init__(pxMode=True, pen=None, antialias=True)
        self._shown: tuple[Any, ...] = ()
        self.hide()

    def show_dots(self, dots: Dots | None, x: Scale, y: Scale, theme: Theme, zoom: float) -> None:
        shown = (dots.places.tobytes(), dots.shades.tobytes(), dots.radius, x, y, theme, zoom) if dots else ()
        if shown != self._shown:
            self._shown = shown
            self.setVisible(dots is not None)
            if dots is None or not len(dots.trials):
                self.clear()
                return
            across, up = (Scale(scale.start, scale.end, scale.low, scale.high) for scale in (x, y))
            brushes = np.array([pg.mkBrush(colour) for colour in dots.colours_in(theme)], dtype=object)
            places: Any = dots.places.T
            self.setData(
                x=across(places[0]),
                y=up(places[1]),
                size=2 * dots.radius * zoom,
                brush=brushes[dots.shades],
                pen=None,
            )

    def mouseClickEvent(self, event: Any) -> None:
        """The chart finds the dot, as it does for the pointer."""

    def paint(self, painter: QPainter, *rest: Any) -> None:
        if self.scene().views()[0].scatters:
            super().paint(painter, *rest)
