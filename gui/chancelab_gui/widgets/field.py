"""A text field that explains what is wrong with its entry, and keeps it for correcting."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from chancelab import InputError
from chancelab_gui.widgets.style import set_style_property


class Field(QLineEdit):
    """`entered` gets the text and may raise `InputError`. `complain` gets its message, or later nothing."""

    def __init__(
        self, name: str, entered: Callable[[str], object], complain: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._entered, self._complain, self._good = entered, complain, ""
        self.setAccessibleName(name)
        self.setMaxLength(1000)
        self.editingFinished.connect(self._commit)

    @property
    def invalid(self) -> bool:
        return bool(self.property("invalid"))

    def show_value(self, text: str) -> None:
        """Show the value in force."""
        self._good = text
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
        self.mark("")

    def mark(self, problem: str) -> None:
        if problem or self.invalid:
            set_style_property(self, "invalid", bool(problem))
            self.setAccessibleDescription(problem)
            self._complain(problem)

    def _commit(self) -> None:
        if self.text() == self._good and not self.invalid:
            return
        try:
            self._entered(self.text())
        except InputError as error:
            self.mark(str(error))
        else:
            self._good = self.text()
            self.mark("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter and Escape give the keyboard back to the window, where Space plays the trial."""
        if event.key() == Qt.Key.Key_Escape and (self.text() != self._good or not self.window().isModal()):
            self.setText(self._good)
            self._commit()
            self.clearFocus()
            return
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.invalid:
            self.clearFocus()
            event.setAccepted(not self.window().isModal())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.ShortcutFocusReason:
            self.selectAll()
