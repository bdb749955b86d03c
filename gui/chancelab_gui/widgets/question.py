"""A dialog that offers a few answers."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from chancelab_gui.widgets.basics import STRETCH, button, column, label, row


class Question(QDialog):
    """Enter gives the last of the `answers`, and Escape none. Call `open`: nothing waits."""

    def __init__(
        self, parent: QWidget, title: str, text: str, answers: Mapping[str, Callable[[], object] | None]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Chancelab")
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.words = label(text, wrap=True)
        self.buttons: dict[str, QPushButton] = {}
        for name, then in answers.items():
            role = "primary" if len(self.buttons) == len(answers) - 1 else ""
            self.buttons[name] = button(name, self._answer(then), role)
            self.buttons[name].setAutoDefault(True)
        buttons = row(STRETCH, *self.buttons.values(), gap=8)
        self.setLayout(
            column(label(title, "heading", wrap=True), self.words, 6, buttons, gap=8, margins=(20,))
        )
        self.setMinimumWidth(460)
        *_, usual = self.buttons.values()
        usual.setDefault(True)
        usual.setFocus()

    def _answer(self, then: Callable[[], object] | None) -> Callable[[], None]:
        def answer() -> None:
            self.done(QDialog.DialogCode.Accepted if then else QDialog.DialogCode.Rejected)
            if then:
                then()

        return answer
