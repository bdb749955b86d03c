"""The rows of a lesson's list: a number in the margin, and a title that wraps beside it."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

_SIDE, _ABOVE = 8, 6
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap

Index = QModelIndex | QPersistentModelIndex


class NumberedRows(QStyledItemDelegate):
    def __init__(self, rows: QListWidget) -> None:
        super().__init__(rows)
        self._rows = rows

    @property
    def _indent(self) -> int:
        return 2 * _SIDE + self._rows.fontMetrics().horizontalAdvance("0" * len(str(self._rows.count())))

    @property
    def _room(self) -> int:
        """For a title. It allows for a scroll bar, so that no row wraps anew when one appears."""
        return self._rows.width() - self._rows.verticalScrollBar().sizeHint().width() - self._indent - 4

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        room = QRect(0, 0, self._room, 0)
        title = self._rows.fontMetrics().boundingRect(room, _WRAPPED, index.data() or " ")
        return QSize(1, title.height() + 2 * _ABOVE)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._rows.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, self._rows
        )
        is_current = bool(option.state & QStyle.StateFlag.State_Selected)
        roles, box = QPalette.ColorRole, option.rect.adjusted(_SIDE, _ABOVE, 0, 0)
        painter.save()
        painter.setPen(option.palette.color(roles.HighlightedText if is_current else roles.Text))
        painter.drawText(box, _WRAPPED, str(index.row() + 1))
        box.setLeft(option.rect.left() + self._indent)
        box.setWidth(self._room)
        painter.drawText(box, _WRAPPED, index.data())
        painter.restore()
