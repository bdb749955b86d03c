"""Takes the user's own data: pasted, typed or from a CSV file."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QPlainTextEdit, QWidget

from chancelab import InputError
from chancelab.building import data
from chancelab.building.contents import entries
from chancelab.observed.sheet import read_file
from chancelab_gui.widgets.basics import STRETCH, Picker, button, column, label, row
from chancelab_gui.widgets.style import set_style_property

_PAUSE_MS = 150
_PREVIEW = 70


class DataDialog(QDialog):
    """`use` gets the contents of a source."""

    def __init__(self, parent: QWidget, text: str, use: Callable[[str], object]) -> None:
        super().__init__(parent)
        self._use, self._holds = use, ""
        self._headed: bool | None = None
        self._column: int | None = None
        self.setWindowTitle("My data")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QPlainTextEdit(tabChangesFocus=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setAccessibleName("Your data")
        self.text.setPlainText(_in_lines(text))
        self.text.selectAll()
        self.columns = Picker("Which column", self._pick)
        self.headed = QCheckBox("The first line is a heading")
        self.headed.clicked.connect(self._set_headed)
        self.found = label(wrap=True)
        self.found.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self.found.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.confirm = button("Use these values", self.accept, "primary")
        self.confirm.setDefault(True)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._read)
        self.text.textChanged.connect(self._pause.start)
        self.setLayout(
            column(
                label(
                    "Paste a column or a table from a spreadsheet, or type one value to a line.", wrap=True
                ),
                (self.text, 1),
                row(self.headed, STRETCH, self.columns),
                self.found,
                row(
                    button("Open a CSV file…", self._choose_file),
                    STRETCH,
                    button("Cancel", self.reject),
                    self.confirm,
                ),
                gap=10,
                margins=(18,),
            )
        )
        self.resize(520, 440)
        self._read()

    def _pick(self, place: str) -> None:
        self._column = int(place)
        self._read()

    def _set_headed(self, headed: bool) -> None:
        self._headed = headed
        self._read()

    def _read(self) -> None:
        self._pause.stop()
        self._holds = ""
        try:
            table = data.read_table(self.text.toPlainText(), self._headed)
            place = (
                table.usual if self._column is None or self._column >= len(table.columns) else self._column
            )
            self.columns.offer({str(at): each.name for at, each in enumerate(table.columns)})
            self.columns.select(str(place))
            self.columns.fit_to_choice(260)
            self.columns.setVisible(len(table.columns) > 1)
            self.headed.setChecked(table.headed)
            self._holds = data.contents_text(table.columns[place].cells)
            shown = (
                self._holds
                if len(self._holds) <= _PREVIEW
                else self._holds[:_PREVIEW].rpartition(" ")[0] + " …"
            )
            self._tell(f"{data.summary(self._holds)}:\n{shown}")
        except InputError as error:
            self._tell(str(error))

    def _tell(self, words: str) -> None:
        self.found.setText(words)
        set_style_property(self.found, "role", "muted" if self._holds else "error")
        self.confirm.setEnabled(bool(self._holds))

    def _choose_file(self) -> None:
        dialog = QFileDialog(self, "Open your data", "", "Tables (*.csv *.tsv *.txt);;All files (*)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(self.open_file)
        dialog.open()

    def open_file(self, path: str) -> None:
        try:
            text = read_file(path)
        except InputError as error:
            self.found.setText(str(error))
            set_style_property(self.found, "role", "error")
            return
        self._headed = self._column = None
        self.text.setPlainText(text)
        self._read()

    def accept(self) -> None:
        if self._pause.isActive():
            self._read()
        if self._holds:
            self._use(self._holds)
            super().accept()


def _in_lines(text: str) -> str:
    """A long list gets a line for each value, as one endless line is slow to show."""
    if "\n" in text or len(text) < 60:
        return text
    try:
        return "\n".join(entry for entry, _ in entries(text))
    except InputError:
        return text
