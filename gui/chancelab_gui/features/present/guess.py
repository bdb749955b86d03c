"""Where the class's guess is typed, while the answer is hidden."""

from PySide6.QtWidgets import QWidget

from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import button, row, set_tip
from chancelab_gui.widgets.field import Field

_LONGEST = 300


class GuessBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._lab = session.lab
        self.field = Field("The class’s guess", self._lab.set_guess, session.notices.confirm)
        self.field.setPlaceholderText("The class’s guess")
        self.field.setMaxLength(_LONGEST)
        self.reveal = button("Reveal", self._reveal, "primary", "Reveal the answer (H)")
        self.simulate = button(
            "Simulate", self._simulate, tip="Show the trials, and keep the exact answer hidden (Shift+H)"
        )
        set_tip(self.field, "Several guesses, with spaces between them, are each marked on the plot")
        self.setLayout(row((self.field, 1), self.simulate, self.reveal))
        self._lab.view_changed.connect(self._refresh)

    def follow(self) -> None:
        """Call once it has a parent, or it would show as a window of its own."""
        self._refresh()

    def _simulate(self) -> None:
        self._reveal(but_exact=True)

    def _reveal(self, but_exact: bool = False) -> None:
        self._lab.set_guess(
            self.field.text()
        )  # A click leaves the keyboard in the field, so it has not told.
        self._lab.set_hidden(False, but_exact)

    def _refresh(self) -> None:
        if not self._lab.hidden:
            self.simulate.clearFocus()
        if not self._lab.veiled:
            self.field.clearFocus()  # Or Qt would hand the keyboard to the next control.
            self.reveal.clearFocus()
        if not (self.field.hasFocus() and self.field.isModified()):
            self.field.show_value(self._lab.guess)
        self.simulate.setVisible(self._lab.hidden)
        self.setVisible(self._lab.veiled)
