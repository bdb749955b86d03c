"""The searchable list of puzzles in the sidebar."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from chancelab.model.puzzle import Entry
from chancelab.sources.search import best_match, matching
from chancelab_gui.drawing.theme import font
from chancelab_gui.widgets.basics import column, row
from chancelab_gui.widgets.slot import Slot

_ENTRY = Qt.ItemDataRole.UserRole


class _WholeRows(QListWidget):
    """Never ends on half a row."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        spare = self.contentsRect().height() % max(self.sizeHintForRow(0), 1)
        if spare != self.viewportMargins().bottom():
            self.setViewportMargins(0, 0, 0, spare)
        super().resizeEvent(event)


class LibraryList(QWidget):
    """`tools` is beside the search field."""

    chosen = Signal(str)
    """Carries the `ref` of an entry."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self._current = ""
        self.search = QLineEdit(placeholderText="Find a puzzle")
        self.search.setProperty("role", "search")
        self.search.setAccessibleName("Find a puzzle")
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self._open_first)
        self.list = _WholeRows()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setAccessibleName("Puzzles")
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerItem)
        self.list.currentItemChanged.connect(self._choose)
        self.tools = Slot(row((self.search, 1), margins=(14, 0)), self.search)
        self.setLayout(column(self.tools.layout, row(self.list, margins=(9, 0, 4, 0)), gap=2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.list.scrollTo(self.list.currentIndex())

    def offer(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._fill()

    def select(self, ref: str) -> None:
        self._current = ref
        self.list.blockSignals(True)
        self.list.setCurrentRow(-1)
        for index in range(self.list.count()):
            item = self.list.item(index)
            if item.data(_ENTRY) is not None:
                item.setFont(font(13, item.data(_ENTRY) == ref))
                if item.data(_ENTRY) == ref:
                    self.list.setCurrentItem(item)
        self.list.blockSignals(False)

    def _fill(self) -> None:
        self.list.blockSignals(True)
        self.list.clear()
        group = None
        found = matching(self.entries, self.search.text())
        for entry in found:
            if entry.group != group:
                group = entry.group
                self._add_heading(group.upper())
            item = QListWidgetItem(f"{entry.number}  {entry.title}".strip(), self.list)
            item.setData(_ENTRY, entry.ref)
        if not found:
            self._add_heading("No puzzle matches")
        self.select(self._current)

    def _add_heading(self, text: str) -> None:
        heading = QListWidgetItem(text, self.list)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setFont(font(11, True))

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item:
            self.chosen.emit(item.data(_ENTRY))

    def _open_first(self) -> None:
        if found := matching(self.entries, self.search.text()):
            self.chosen.emit(best_match(found, self.search.text()).ref)
            self.search.clear()
            self.search.clearFocus()
