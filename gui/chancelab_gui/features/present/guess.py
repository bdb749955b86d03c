"""Where the class's guess is typed, while the answer is hidden."""

from PySide6.QtWidgets import QWidget

from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import button, row
from chancelab_gui.widgets.field import Field

_LONGEST = 40


class GuessBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._lab = session.lab
        self.field = Field("The class’s guess", self._lab.set_guess, session.notices.confirm)
        self.field.setPlaceholderText("The class’s guess")
        self.field.setMaxLength(_LONGEST)
        self.reveal = button("Reveal", self._reveal, "primary", "Reveal the answer (H)")
        self.setLayout(row((self.field, 1), self.reveal))
        self._lab.view_changed.connect(self._refresh)

    def follow(self) -> None:
        """Call once it has a parent, or it would show as a window of its own."""
        self._refresh()

    def _reveal(self) -> None:
        self._lab.set_guess(
            self.field.text()
        )  # A click leaves the keyboard in the field, so it has not told.
        self._lab.set_hidden(False)

    def _refresh(self) -> None:
        if not self._lab.hidden:
            self.field.clearFocus()  # Or Qt would hand the keyboard to the next control.
            self.reveal.clearFocus()
        if not (self.field.hasFocus() and self.field.isModified()):
            self.field.show_value(self._lab.guess)
        self.setVisible(self._lab.hidden)
