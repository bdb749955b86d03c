"""The one figure that needs widgets: the whole window, at a size and in a theme of the export's own."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QSize
from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.features.export.options import WINDOW
from chancelab_gui.widgets.style import wearing
from chancelab_gui.window.frame import Window

_SIZE = (1440, 900)
_LAYOUT_PASSES = 3


def window_figure(window: Window) -> Figure:
    return Figure(WINDOW, "Whole window", "", _SIZE, partial(_paint, window), margin=0)


def _paint(window: Window, c: Canvas) -> None:
    """The window is back as it was before the screen is next painted."""
    page, appearance = window.centralWidget(), window.session.appearance
    assert page
    try:
        with _laid_out(window, QSize(round(c.area.w), round(c.area.h))) as lay_out, wearing(page, c.theme):
            appearance.borrow(c.theme)
            lay_out()
            page.render(c.painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    finally:
        appearance.borrow(None)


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
