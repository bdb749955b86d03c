"""A small dialog that asks for one entry, and stays open until it is acceptable."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from chancelab import InputError
from chancelab_gui.widgets.basics import STRETCH, button, column, label, row


class Prompt(QDialog):
    """`entered` gets the text, and may raise `InputError`. Call `open`: nothing waits for the answer."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        question: str,
        entered: Callable[[str], object],
        text: str = "",
        verb: str = "OK",
    ) -> None:
        super().__init__(parent)
        self._entered = entered
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.field, self.problem = QLineEdit(text), label(role="error", wrap=True)
        self.field.setAccessibleName(question)
        self.field.selectAll()
        self.problem.hide()
        confirm = button(verb, self.accept, "primary")
        confirm.setDefault(True)
        buttons = row(STRETCH, button("Cancel", self.reject), confirm)
        self.setLayout(
            column(label(question, wrap=True), self.field, self.problem, buttons, gap=10, margins=(18,))
        )
        self.setMinimumWidth(360)

    def accept(self) -> None:
        try:
            self._entered(self.field.text())
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            self.adjustSize()
        else:
            super().accept()
