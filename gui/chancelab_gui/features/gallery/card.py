"""One puzzle in the gallery."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from chancelab.model.puzzle import Entry
from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.drawing.theme import metrics
from chancelab_gui.features.gallery.thumbnails import Look, Thumbnails
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import set_tip

_MARGIN, _WORDS = 12, 54


def height_for(width: int) -> int:
    return width // 2 + _MARGIN + _WORDS


class Card(QAbstractButton):
    def __init__(self, entry: Entry, session: Session, thumbnails: Thumbnails, parent: QWidget) -> None:
        super().__init__(parent)
        self.entry, self._session, self._thumbnails = entry, session, thumbnails
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def describe(self, entry: Entry) -> None:
        """A user's file may have a new title or tags each time."""
        self.entry = entry
        self.setAccessibleName(f"{entry.number} {entry.title}".strip())
        self.setAccessibleDescription(", ".join([entry.group, *entry.tags]))
        set_tip(self, f"{entry.title}\n{entry.ref}" if entry.origin.file else entry.title)

    @property
    def look(self) -> Look:
        size = self.width() - 2 * _MARGIN, self.height() - _MARGIN - _WORDS
        return Look(size, self.devicePixelRatioF(), self._session.appearance.theme)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            event.ignore()  # The grid moves the focus, and the gallery takes what is typed.

    def paintEvent(self, event: QPaintEvent) -> None:
        entry, look = self.entry, self.look
        theme, picture = look.theme, Box(_MARGIN, _MARGIN, *look.size)
        with QPainter(self) as painter:
            c = Canvas(painter, Box(0, 0, self.width(), self.height()), theme)
            edge = theme.cool if self.hasFocus() or self.underMouse() else theme.border
            width = 3 if self.hasFocus() else 1
            c.rect(c.area.inset(width / 2, width / 2), theme.card, edge, width, radius=10)
            if pixmap := self._thumbnails.picture(entry, look):
                painter.drawPixmap(QRectF(*picture), pixmap, QRectF(pixmap.rect()))
            else:
                c.rect(picture, theme.field, radius=6)
            x, y, right = picture.x + 2, picture.bottom + 17, picture.right
            is_open = entry.ref == self._session.lab.puzzle.entry.ref
            badge, gap = ("open now", 4) if is_open else ("", 0)
            taken = c.text(right, y + 20, badge, 12, theme.cool, bold=True, align="right")
            self._line(c, x, y + 20, " · ".join(entry.tags) or entry.id, right - taken - gap, 12)
            if entry.number:
                x += c.text(x, y, entry.number[:6], 14, theme.cool, bold=True, align="left") + 7
            self._line(c, x, y, entry.title, right, 14)

    @staticmethod
    def _line(c: Canvas, x: float, y: float, text: str, right: float, size: int) -> None:
        """Shortened rather than shrunk, so that all the cards have the same type."""
        bold = size > 12
        text = metrics(size, bold).elidedText(text, Qt.TextElideMode.ElideRight, right - x)
        c.text(x, y, text, size, c.theme.ink if bold else c.theme.muted, bold=bold, align="left")
