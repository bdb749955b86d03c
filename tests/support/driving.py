"""Works a window as a user does: by mouse and keyboard."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

PATIENCE_MS = 90_000
"""Only a hang takes this long, even when the rules must first be compiled on a busy machine."""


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

    def set_parameter(self, name, text):
        panel = self.window.sidebar.parameters
        if name not in panel.controls:
            self.click(panel.more)
        self.type(panel.controls[name].editor, text)

    def pick_puzzle(self, title):
        library = self.window.sidebar.library.list
        (item,) = library.findItems(title, Qt.MatchFlag.MatchEndsWith)
        library.scrollToItem(item)
        centre = library.visualItemRect(item).center()
        self.click(library.viewport(), centre.x(), centre.y())
