"""Works a window as a user does: by mouse and keyboard."""

import time

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

PATIENCE_MS = 90_000
"""Only a hang takes this long, even when the rules must first be compiled on a busy machine."""
_BETWEEN_MOVES = 0.012
"""pyqtgraph passes over moves that come faster than a hundred a second."""


def drag(widget, places, button=Qt.MouseButton.LeftButton, meanwhile=lambda: None):
    """Press at the first of the places, move through the rest, and let go."""

    def send(kind, place, changed, held):
        event = QMouseEvent(
            kind,
            QPointF(place),
            widget.mapToGlobal(QPointF(place)),
            changed,
            held,
            Qt.KeyboardModifier.NoModifier,
        )
        QApplication.sendEvent(widget, event)

    none = Qt.MouseButton.NoButton
    time.sleep(_BETWEEN_MOVES)
    send(QEvent.Type.MouseMove, places[0], none, none)
    send(QEvent.Type.MouseButtonPress, places[0], button, button)
    for place in places[1:]:
        time.sleep(_BETWEEN_MOVES)
        send(QEvent.Type.MouseMove, place, none, button)
        meanwhile()
    send(QEvent.Type.MouseButtonRelease, places[-1], button, none)


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session
        self.lab, self.tally, self.player = self.session.lab, self.session.tally, self.session.player
        self.play = window.play

    @property
    def notice(self):
        """The message on show, or nothing."""
        return self.window.banner.text.text() if self.window.banner.isVisible() else ""

    @property
    def dialog(self):
        return next(dialog for dialog in reversed(self.window.findChildren(QDialog)) if dialog.isVisible())

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        self.until(lambda: self.session.settled)

    def click(self, widget, x=None, y=None):
        place = widget.rect().center() if x is None else QPoint(round(x), round(y))
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=place)

    def press(self, keys):
        """Press a shortcut, such as "Ctrl+S", wherever the keyboard is."""
        if not QApplication.activeModalWidget() and not self.window.isActiveWindow():
            self.window.activateWindow()
            self.until(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))

    def type(self, field, text):
        """Replace a field's text and press Enter."""
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def choose(self, picker, text):
        assert picker.isVisible() and picker.findText(text) >= 0
        picker.setCurrentIndex(index := picker.findText(text))
        picker.activated.emit(index)

    def set_parameter(self, name, text):
        panel = self.window.sidebar.parameters
        if name not in panel.controls:
            self.click(panel.more)
        self.type(panel.controls[name].editor, text)

    def pick_puzzle(self, title):
        """Click its row, after its group's heading if that is folded."""
        library = self.window.sidebar.library
        (entry,) = [each for each in library.entries if each.title.endswith(title)]
        name = f"{entry.number}  {entry.title}".strip()
        exactly = Qt.MatchFlag.MatchExactly
        if not library.list.findItems(name, exactly):
            self.click_row(*library.list.findItems(entry.group.upper(), exactly))
        self.click_row(*library.list.findItems(name, exactly))

    def click_row(self, item):
        library = item.listWidget()
        library.scrollToItem(item)
        centre = library.visualItemRect(item).center()
        self.click(library.viewport(), centre.x(), centre.y())
