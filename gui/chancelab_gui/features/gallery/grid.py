"""The cards in rows under their sources' names."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from chancelab.model.puzzle import Entry
from chancelab_gui.features.gallery.card import Card, height_for
from chancelab_gui.features.gallery.thumbnails import Look, Thumbnails
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import label

_NARROWEST, _GAP, _HEADING = 250, 12, 30
_ROWS_MOVED: dict[int, int] = {
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_PageUp: -3,
    Qt.Key.Key_PageDown: 3,
}


class Grid(QScrollArea):
    """Tab reaches one card, and the arrow keys the rest."""

    chosen = Signal(str)
    left_upwards = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.thumbnails = Thumbnails(session, self._in_sight, self)
        self.cards: list[Card] = []
        self._rows: list[list[Card]] = []
        self._made: dict[str, Card] = {}
        self._headings: dict[str, QLabel] = {}
        self._sheet = QWidget()
        self.setWidget(self._sheet)
        self.setAccessibleName("Puzzles")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(32)
        self.thumbnails.drawn.connect(self._redraw)

    def offer(self, entries: Sequence[Entry]) -> None:
        for widget in (*self.cards, *self._headings.values()):
            widget.hide()
        self.cards = [self._card(entry) for entry in entries]
        for card in self.cards:
            card.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        if self.cards:
            self.cards[0].setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._arrange()
        self.verticalScrollBar().setValue(0)

    def keep_only(self, entries: Sequence[Entry]) -> None:
        """Forget the cards of any others. Each edit of a built experiment makes it another entry."""
        self.offer(())
        for ref in self._made.keys() - {entry.ref for entry in entries}:
            self._made.pop(ref).deleteLater()
            self.thumbnails.forget(ref)

    def focus(self, card: Card) -> None:
        for other in self.cards:
            other.setFocusPolicy(Qt.FocusPolicy.StrongFocus if other is card else Qt.FocusPolicy.ClickFocus)
        card.setFocus()
        self.ensureWidgetVisible(card, 0, _HEADING + _GAP)

    def _card(self, entry: Entry) -> Card:
        if entry.ref not in self._made:
            self._made[entry.ref] = Card(entry, self._session, self.thumbnails, self._sheet)
            self._made[entry.ref].clicked.connect(partial(self._choose, entry.ref))
        self._made[entry.ref].describe(entry)
        return self._made[entry.ref]

    def _choose(self, ref: str, _: bool = False) -> None:
        self.chosen.emit(ref)

    def _redraw(self, ref: str) -> None:
        self._made[ref].update()

    def _in_sight(self) -> Iterator[tuple[Entry, Look]]:
        seen = QRect(-self._sheet.pos(), self.viewport().size())
        for card in self.cards if self.isVisible() else ():
            if card.geometry().intersects(seen):
                yield card.entry, card.look

    def _arrange(self) -> None:
        room = self.viewport().width()
        columns = max(1, room // (_NARROWEST + _GAP))
        width, y = room // columns - _GAP, 0
        self._rows = []
        for group in dict.fromkeys(card.entry.group for card in self.cards):
            cards = [card for card in self.cards if card.entry.group == group]
            if group not in self._headings:
                self._headings[group] = label(role="section")
                self._headings[group].setParent(self._sheet)
            heading = self._headings[group]
            heading.setText(f"{group.upper()}  ·  {len(cards)}")
            heading.setGeometry(2, y, room, _HEADING)
            heading.show()
            y += _HEADING
            for first in range(0, len(cards), columns):
                self._rows.append(cards[first : first + columns])
                for column, card in enumerate(self._rows[-1]):
                    card.setGeometry(column * (width + _GAP), y, width, height_for(width))
                    card.show()
                y += height_for(width) + _GAP
        self._sheet.resize(room, y)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        card, key, last = self.focusWidget(), event.key(), len(self.cards) - 1
        if not isinstance(card, Card) or card not in self.cards:
            event.ignore()
            return
        at = self.cards.index(card)
        places: dict[int, int] = {
            Qt.Key.Key_Left: at - 1,
            Qt.Key.Key_Right: at + 1,
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: last,
        }
        row = next(number for number, cards in enumerate(self._rows) if card in cards)
        if key in places:
            self.focus(self.cards[min(max(places[key], 0), last)])
        elif key == Qt.Key.Key_Up and row == 0:
            self.left_upwards.emit()
        elif key in _ROWS_MOVED:
            reached = self._rows[min(max(row + _ROWS_MOVED[key], 0), len(self._rows) - 1)]
            self.focus(reached[min(self._rows[row].index(card), len(reached) - 1)])
        else:
            event.ignore()
