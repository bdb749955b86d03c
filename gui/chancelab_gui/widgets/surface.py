"""A widget painted with the stage kit."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.state.session import Session


class Surface(QWidget):
    """Subclasses draw in `paint`, on the card's colour. `zoom` enlarges all of it."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.session, self.zoom = session, 1.0
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        session.appearance.changed.connect(self.update)

    def paint(self, c: Canvas) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.session.appearance.theme
        with QPainter(self) as painter:
            painter.fillRect(QRectF(self.rect()), theme.card)
            painter.scale(self.zoom, self.zoom)
            self.paint(Canvas(painter, Box(0, 0, self.width() / self.zoom, self.height() / self.zoom), theme))
