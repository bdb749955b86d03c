"""The one figure that needs widgets: the whole window, at a size and in a theme of the export's own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QRegion
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QScrollBar, QWidget

from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.drawing.theme import Theme
from chancelab_gui.features.export.options import WINDOW
from chancelab_gui.widgets.style import counting_as_applied, wearing
from chancelab_gui.window.frame import Window
from chancelab_gui.window.tab_host import TabHost

_SIZE = (1440, 900)
_LAYOUT_PASSES = 3


def window_figure(window: Window) -> Figure:
    return Figure(
        WINDOW,
        "Whole window",
        "",
        _SIZE,
        partial(_paint, window),
        margin=0,
        readied=partial(_dressed, window),
    )


@contextmanager
def _dressed(window: Window, theme: Theme) -> Iterator[None]:
    """Meanwhile the screen keeps the window's last picture. Only the dialog offers another theme, and
    behind that nothing moves.
    """
    page = window.centralWidget()
    assert page
    with ExitStack() as undo:
        if theme is not window.session.appearance.theme:
            undo.callback(window.setUpdatesEnabled, True)
            window.setUpdatesEnabled(False)
            undo.enter_context(wearing(_in_sight(page), theme))
        yield


def _paint(window: Window, c: Canvas) -> None:
    """The window is back as it was before the screen is next painted."""
    page, appearance = window.centralWidget(), window.session.appearance
    assert page
    with ExitStack() as undo:
        undo.callback(window.setUpdatesEnabled, window.updatesEnabled())
        window.setUpdatesEnabled(True)
        undo.callback(appearance.borrow, None)
        lay_out = undo.enter_context(_laid_out(window, QSize(round(c.area.w), round(c.area.h))))
        if c.theme is not appearance.theme:
            undo.enter_context(wearing(_in_sight(page), c.theme))
            undo.enter_context(counting_as_applied(c.theme))
            appearance.borrow(c.theme)
        lay_out()
        if not (wanted := _on_device(c.painter) & page.rect()).isEmpty():
            page.render(c.painter, wanted.topLeft(), QRegion(wanted), QWidget.RenderFlag.DrawChildren)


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
    areas = page.findChildren(QAbstractScrollArea)
    for _ in range(_LAYOUT_PASSES):  # Text that wraps anew asks for another.
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        for area in areas:  # It shows and hides its scroll bars by a queued call.
            QApplication.sendPostedEvents(area, QEvent.Type.MetaCall)
