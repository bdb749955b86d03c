"""A list of rows of one height, some of which are headings that fold. Its owner hides what is folded."""

from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRectF, QSize, Qt, Signal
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

ROW_HEIGHT = 26
_COUNT, _FOLDED, _MARKED = (Qt.ItemDataRole.UserRole + offset for offset in range(3))
_TOGGLING = {Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space}
_TRIM = 42
"""The room at a heading's right for its count and chevron."""


class Heading(NamedTuple):
    """`marked` says that the selected row is folded away under it."""

    count_under: int
    folded: bool
    marked: bool


def set_heading(item: QListWidgetItem, heading: Heading | None) -> None:
    """Make the item a heading, or with None a plain row."""
    for role, value in zip((_COUNT, _FOLDED, _MARKED), heading or (None,) * 3, strict=True):
        item.setData(role, value)
    spoken = None
    if heading:
        state = "folded" if heading.folded else "unfolded"
        spoken = f"{item.text().capitalize()}, {plural(heading.count_under, 'puzzle')}, {state}"
    item.setData(Qt.ItemDataRole.AccessibleTextRole, spoken)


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

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, at = event.key(), self.currentRow()
        if is_heading(item := self.currentItem()):
            if key in _TOGGLING or key == (Qt.Key.Key_Right if item.data(_FOLDED) else Qt.Key.Key_Left):
                self.toggled.emit(at)
                return
        elif key == Qt.Key.Key_Left:
            self.setCurrentRow(next((row for row in range(at, -1, -1) if is_heading(self.item(row))), at))
            return
        super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        spare = self.contentsRect().height() % ROW_HEIGHT
        if spare != self.viewportMargins().bottom():
            self.setViewportMargins(0, 0, 0, spare)
        super().resizeEvent(event)
