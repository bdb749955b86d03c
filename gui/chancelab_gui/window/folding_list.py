"""A list of rows of one height, some of which are headings that fold. Its owner says what is in each."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRectF,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from chancelab.wording import plural
from chancelab_gui.drawing.theme import font
from chancelab_gui.widgets.keys import held

ROW_HEIGHT = 26
_COUNT, _FOLDED, _MARKED = (Qt.ItemDataRole.UserRole + offset for offset in range(3))
_SPOKEN = Qt.ItemDataRole.AccessibleTextRole
_TOGGLING = {Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space}
_TRIM = 42
"""The room at a heading's right for its count and chevron."""


class Heading(NamedTuple):
    """`marked` says that the selected row is folded away under it."""

    name: str
    count_under: int
    folded: bool
    marked: bool


def set_heading(item: QListWidgetItem, heading: Heading) -> None:
    name, count, folded, marked = heading
    set_plain(item, name.upper())
    spoken = f"{name}, {plural(count, 'puzzle')}, {'folded' if folded else 'unfolded'}"
    for role, value in ((_COUNT, count), (_FOLDED, folded), (_MARKED, marked), (_SPOKEN, spoken)):
        item.setData(role, value)


def set_plain(item: QListWidgetItem, text: str, bold: bool = False) -> None:
    item.setText(text)
    item.setFont(font(13, bold))
    item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
    for role in (_COUNT, _SPOKEN):
        item.setData(role, None)


def set_notice(item: QListWidgetItem, text: str) -> None:
    set_plain(item, text)
    item.setFlags(Qt.ItemFlag.NoItemFlags)


def is_heading(item: QListWidgetItem | None) -> bool:
    return item is not None and item.data(_COUNT) is not None


class _Rows(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, ROW_HEIGHT)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        if index.data(_COUNT) is None:
            super().paint(painter, option, index)
            return
        option.widget.style().drawControl(
            QStyle.ControlElement.CE_ItemViewItem, option, painter, option.widget
        )
        palette, box, folded = QApplication.palette(), QRectF(option.rect), index.data(_FOLDED)
        colour = (palette.link() if index.data(_MARKED) else palette.placeholderText()).color()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colour, 1.5, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.setFont(font(11, True))
        room = box.adjusted(10, 0, -_TRIM, 0)
        name = painter.fontMetrics().elidedText(index.data(), Qt.TextElideMode.ElideRight, int(room.width()))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, name)
        if folded:
            painter.setFont(font(11))
            right = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
            painter.drawText(box.adjusted(0, 0, -24, 0), right, f"{index.data(_COUNT):,}")
        corners = [(-1.6, -3.2), (1.6, 0), (-1.6, 3.2)] if folded else [(-3.2, -1.6), (0, 1.6), (3.2, -1.6)]
        painter.drawPolyline([QPointF(box.right() - 13 + x, box.center().y() + y) for x, y in corners])
        painter.restore()


class FoldingList(QListWidget):
    """The keyboard's place moves freely, and only the owner selects. It never ends on half a row."""

    toggled = Signal(int)
    """The user wants the heading in this row folded, or unfolded."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "library")
        self.setItemDelegate(_Rows(self))
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # The room for the bar is always kept, so that a chevron stays put when its group unfolds.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerItem)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.verticalScrollBar().rangeChanged.connect(self._follow_range)
        self._follow_range(0, 0)

    def set_length(self, rows: int) -> None:
        """Items are used again, so that the list keeps its place and the pointer its row."""
        with self._unheard():
            while self.count() > rows:
                self.takeItem(self.count() - 1)
            while self.count() < rows:
                QListWidgetItem(self)

    def put_marks(self, selected: int | None, cursor: int | None) -> None:
        """Select one row, and put the keyboard's place on one."""
        model, marks, flag = self.model(), self.selectionModel(), QItemSelectionModel.SelectionFlag
        with self._unheard():
            marks.setCurrentIndex(model.index(-1 if cursor is None else cursor, 0), flag.NoUpdate)
            marks.select(model.index(-1 if selected is None else selected, 0), flag.ClearAndSelect)

    @contextmanager
    def _unheard(self) -> Iterator[None]:
        """The keyboard's place may move, with no signal and no scrolling."""
        self.setAutoScroll(False)
        with QSignalBlocker(self):
            yield
        self.setAutoScroll(True)

    def _follow_range(self, low: int, high: int) -> None:
        self.verticalScrollBar().setEnabled(high > low)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        if item is None or not is_heading(item):
            super().mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.toggled.emit(self.row(item))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click may have moved the rows, and the second must not open one by accident."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():  # Nor must a slip of the hand.
            super().mouseMoveEvent(event)

    def event(self, event: QEvent) -> bool:
        """On a heading, Enter is not the window's shortcut."""
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self._toggles(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def _toggles(self, event: QKeyEvent) -> bool:
        if not is_heading(item := self.currentItem()) or held(event):
            return False
        return event.key() in (*_TOGGLING, Qt.Key.Key_Right if item.data(_FOLDED) else Qt.Key.Key_Left)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        at = self.currentRow()
        if self._toggles(event):
            self.toggled.emit(at)
        elif event.key() == Qt.Key.Key_Left:
            self.setCurrentRow(next((row for row in range(at, -1, -1) if is_heading(self.item(row))), at))
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        spare = self.contentsRect().height() % ROW_HEIGHT
        if spare != self.viewportMargins().bottom():
            self.setViewportMargins(0, 0, 0, spare)
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())
