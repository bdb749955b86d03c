"""The one figure that needs widgets: the whole window, at a size and in a theme of the export's own."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QRegion
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.features.export.options import WINDOW
from chancelab_gui.widgets.style import wearing
from chancelab_gui.window.frame import Window
from chancelab_gui.window.tab_host import TabHost

_SIZE = (1440, 900)
_LAYOUT_PASSES = 3


def window_figure(window: Window) -> Figure:
    return Figure(WINDOW, "Whole window", "", _SIZE, partial(_paint, window), margin=0)


def _paint(window: Window, c: Canvas) -> None:
    """The window is back as it was before the screen is next painted."""
    page, appearance = window.centralWidget(), window.session.appearance
    assert page
    try:
        with (
            _laid_out(window, QSize(round(c.area.w), round(c.area.h))) as lay_out,
            wearing(_in_sight(page), c.theme),
        ):
            appearance.borrow(c.theme)
            lay_out()
            wanted = _on_device(c.painter) & page.rect()
            if not wanted.isEmpty():
                page.render(c.painter, wanted.topLeft(), QRegion(wanted), QWidget.RenderFlag.DrawChildren)
    finally:
        appearance.borrow(None)


def _on_device(painter: QPainter) -> QRect:
    """What the painter can reach, in its own units. That may be one band of a large picture."""
    device = painter.device()
    pixels = QRectF(0, 0, device.width(), device.height())
    return painter.deviceTransform().inverted()[0].mapRect(pixels).toAlignedRect().adjusted(-2, -2, 2, 2)


def _in_sight(widget: QWidget) -> list[QWidget]:
    """The parts to dress for a picture of `widget`. Tabs out of sight would more than double the work."""
    if not (isinstance(widget, TabHost) or widget.findChild(TabHost)):
        return [widget]
    parts = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return [each for part in parts if part.isVisible() for each in _in_sight(part)]


@contextmanager
def _laid_out(window: Window, size: QSize) -> Iterator[partial[None]]:
    """Gives a function that lays the window's contents out at `size`, until the block ends."""
    page, layout = window.centralWidget(), window.layout()
    assert page and layout
    before, scrolled = page.size(), {bar: bar.value() for bar in page.findChildren(QScrollBar)}
    layout.setEnabled(False)
    try:
        yield partial(_resize, page, size)
    finally:
        _resize(page, before)
        layout.setEnabled(True)
        for bar, value in scrolled.items():
            bar.setValue(value)


def _resize(page: QWidget, size: QSize) -> None:
    page.resize(size)
    for _ in range(_LAYOUT_PASSES):  # Text that wraps anew asks for another.
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
