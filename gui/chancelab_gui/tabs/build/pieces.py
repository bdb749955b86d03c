"""The widgets that sentences are made of."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QSizePolicy, QWidget

from chancelab.building.design import MAX_TYPED
from chancelab_gui.state.history import History

LINE = 30
_GAP, _LEAST_FIELD = 6, 150
_BETWEEN_KEYS_MS = 60


class LiveField(QLineEdit):
    """Tells of its text as it is typed. Its Undo is that of the whole experiment."""

    typed = Signal()
    finished = Signal()
    table_pasted = Signal(str)

    def __init__(self, history: History) -> None:
        super().__init__()
        self._history = history
        self.takes_tables = False
        self.setMaxLength(MAX_TYPED)
        self._pause = QTimer(self, singleShot=True, interval=_BETWEEN_KEYS_MS)
        self._pause.timeout.connect(self.typed)
        self.textEdited.connect(self._wait)

    @property
    def is_ahead(self) -> bool:
        """Whether it has text that it has yet to tell of."""
        return self._pause.isActive()

    def _wait(self) -> None:
        self._pause.start()

    def _tell(self) -> None:
        if self.is_ahead:
            self._pause.stop()
            self.typed.emit()
        self.finished.emit()

    def undo(self) -> None:
        self._tell()
        self._history.undo()

    def redo(self) -> None:
        self._tell()
        self._history.redo()

    def paste(self) -> None:
        """A column of a spreadsheet becomes a list, and not one long word."""
        text = QGuiApplication.clipboard().text().strip()
        cells = [each.strip() for line in text.splitlines() for each in line.split("\t")]
        if cells[1:] and self.takes_tables:
            self.table_pasted.emit(text)
        else:
            self.insert(("; " if any("," in each for each in cells) else ", ").join(filter(None, cells)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = QKeySequence.StandardKey
        for sequence, act in ((keys.Undo, self.undo), (keys.Redo, self.redo), (keys.Paste, self.paste)):
            if event.matches(sequence):
                act()
                return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._tell()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.setCursorPosition(0)
            self._tell()

    def fit_to_text(self, least: str) -> int:
        """The width that it would like."""
        self.ensurePolished()
        texts = (self.text()[:200] or self.placeholderText(), least)
        return max(map(self.fontMetrics().horizontalAdvance, texts)) + 26


class Flow(QWidget):
    """Lays widgets out as words, in as many lines as they need. A word stays with what follows it."""

    def __init__(self) -> None:
        super().__init__()
        self._items: Sequence[tuple[QWidget, int]] = ()
        self._right = False
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(LINE)

    def set_items(self, items: Sequence[tuple[QWidget, int]], right: bool = False) -> None:
        """Its own children, each with the width that it wants. If they fit a line, they may go `right`."""
        self._items, self._right = items, right
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        room, y = max(self.width(), 120), 0
        x = max(room - sum(width + _GAP for _, width in self._items), 0) * self._right
        for at, (widget, width) in enumerate(self._items):
            is_lead = isinstance(widget, QLabel) and at + 1 < len(self._items)
            following, more = self._items[at + is_lead]
            more = _LEAST_FIELD if isinstance(following, QLineEdit) and more > room - width else more
            if x and x + (width + _GAP) * is_lead + more > room:
                x, y = 0, y + LINE + _GAP - 1
            width = min(width, room - x)
            widget.setGeometry(x, y + 1, width, LINE - 2)
            x += width + _GAP
        self.setFixedHeight(y + LINE)
