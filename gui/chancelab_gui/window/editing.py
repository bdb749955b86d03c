"""The standard entries of the Edit menu. They act on the text being typed; Undo otherwise on the history."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QMenuBar, QPlainTextEdit, QTextEdit
from shiboken6 import isValid

from chancelab_gui.state.history import History
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import literal

Editor = QLineEdit | QPlainTextEdit | QTextEdit

_Keys = QKeySequence.StandardKey
_ON_TEXT = {
    "cut": ("Cu&t", _Keys.Cut),
    "copy": ("&Copy", _Keys.Copy),
    "paste": ("&Paste", _Keys.Paste),
    "selectAll": ("Select &All", _Keys.SelectAll),
}


class Editing(QObject):
    def __init__(self, window: QMainWindow, actions: Actions, history: History) -> None:
        super().__init__(window)
        self._window, self._actions, self._history = window, actions, history
        self._typed_in: Editor | None = None
        actions.add("undo", ("Edit", 0), "&Undo", partial(self._apply, "undo"), "Ctrl+Z")
        actions.add("redo", ("Edit", 0), "&Redo", partial(self._apply, "redo"), ("Ctrl+Shift+Z", "Ctrl+Y"))
        for name, (text, keys) in _ON_TEXT.items():
            usual = QKeySequence(keys).toString()
            actions.add(f"text-{name}", ("Edit", 1), text, partial(self._apply, name), usual)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)
        history.changed.connect(self._refresh)
        self._refresh()

    def _follow_focus(self) -> None:
        """The menu bar takes the keyboard while it is in use, and that must not count."""
        if not isValid(self._window):  # The keyboard moves once more as the window is destroyed.
            return
        focused = self._window.focusWidget()
        if not isinstance(focused, QMenuBar):
            self._typed_in = focused if isinstance(focused, Editor) else None
            self._refresh()

    def _apply(self, command: str) -> None:
        if self._typed_in is not None and not isValid(self._typed_in):  # Its puzzle has been left.
            self._typed_in = None
            self._refresh()
        if self._typed_in is not None or command not in _ON_TEXT:
            getattr(self._typed_in or self._history, command)()

    def _refresh(self) -> None:
        history, typing = self._history, self._typed_in is not None
        for key, edit in (("undo", history.undoable), ("redo", history.redoable)):
            self._actions[key].setText(f"&{key.capitalize()} {'' if typing else literal(edit[:60])}".strip())
            self._actions[key].setEnabled(typing or bool(edit))
        for name in _ON_TEXT:
            self._actions[f"text-{name}"].setEnabled(typing)
