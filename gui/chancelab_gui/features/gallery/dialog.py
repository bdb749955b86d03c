"""The gallery's window: a search field, the topics and the cards."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from chancelab.model.puzzle import Entry
from chancelab.sources.search import best_match, matching
from chancelab.wording import capitalised, plural
from chancelab_gui.features.gallery.grid import Grid
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import STRETCH, button, column, frame, label, row

_TOPIC = Qt.ItemDataRole.UserRole
_SIDE = 226


class Gallery(QDialog):
    chosen = Signal(str)
    """Carries the `ref` of an entry."""

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._entries: Sequence[Entry] = ()
        self.setWindowTitle("Gallery")
        self.search = QLineEdit(placeholderText="Find by title, story, topic or number")
        self.search.setMinimumWidth(280)
        self.search.setAccessibleName("Find a puzzle")
        self.topics = QListWidget()
        self.topics.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.topics.setAccessibleName("Topics")
        self.count, self.grid = label(role="muted"), Grid(session)
        everything = button("Show all puzzles", self._show_all)
        words = (row(STRETCH, part, STRETCH) for part in (label("No puzzle matches.", "heading"), everything))
        self.nothing = QWidget()
        self.nothing.setLayout(column(STRETCH, *words, STRETCH, gap=14))
        side = frame(
            "sidebar",
            column(row(label("TOPICS", "section"), margins=(9, 6)), self.topics, margins=(9, 16, 6, 8)),
        )
        side.setFixedWidth(_SIDE)
        close = button("Close", self.reject)
        top = row(
            label("Gallery", "title"), self.count, STRETCH, self.search, close, gap=12, margins=(0, 0, 22, 0)
        )
        page = column(top, (self.grid, 1), (self.nothing, 1), margins=(20, 14, 4, 0))
        self.setLayout(row(side, (page, 1), gap=0))
        self.setMinimumSize(760, 420)
        self.search.textChanged.connect(self._filter)
        self.topics.currentRowChanged.connect(self._filter)
        self.grid.chosen.connect(self._choose)
        self.grid.left_upwards.connect(self.search.setFocus)

    def browse(self, entries: Sequence[Entry]) -> None:
        """Open afresh, with all of `entries`."""
        self._entries = entries
        self.grid.keep_only(entries)
        counts = Counter(tag for entry in entries for tag in _topics(entry))
        self.topics.blockSignals(True)
        self.topics.clear()
        QListWidgetItem("All topics", self.topics)
        for topic, count in sorted(counts.items()):
            QListWidgetItem(f"{capitalised(topic)}  ·  {count}", self.topics).setData(_TOPIC, topic)
        self.topics.blockSignals(False)
        self._show_all()
        self.resize(self._window.width() - 48, self._window.height() - 56)
        self.open()

    def _show_all(self) -> None:
        self.search.clear()
        self.topics.setCurrentRow(0)
        self.search.setFocus()

    def _filter(self) -> None:
        topic = self.topics.currentItem().data(_TOPIC) if self.topics.currentRow() > 0 else None
        found = [e for e in matching(self._entries, self.search.text()) if not topic or topic in _topics(e)]
        whole = plural(len(self._entries), "puzzle")
        self.count.setText(whole if len(found) == len(self._entries) else f"{len(found):,} of {whole}")
        self.nothing.setVisible(not found)
        self.grid.setVisible(bool(found))
        self.grid.offer(found)

    def _choose(self, ref: str) -> None:
        self.accept()
        self.chosen.emit(ref)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cards = event.key(), self.grid.cards
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and cards and self.search.hasFocus():
            self._choose(best_match([card.entry for card in cards], self.search.text()).ref)
        elif key in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter) and cards:
            self.grid.focus(cards[0])
        elif not self.search.hasFocus() and (event.text().isalnum() or key == Qt.Key.Key_Backspace):
            self.search.setFocus()
            self.search.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.grid.thumbnails.stop()
        super().hideEvent(event)


def _topics(entry: Entry) -> set[str]:
    return {tag.casefold() for tag in entry.tags}
