"""A painted picture whose parts can be pointed at, by mouse or by keyboard."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy

from chancelab_gui.drawing.kit import Box, Canvas, clamp
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import Item, column, frame, label, row
from chancelab_gui.widgets.surface import Surface

_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Spot(NamedTuple):
    """A part of a picture, and what is read out for it. Where there are many, `told` may be a function."""

    box: Box
    told: str | Callable[[], str]
    radius: float = 3

    @property
    def words(self) -> str:
        return self.told if isinstance(self.told, str) else self.told()


Spots = Mapping[Any, Spot]
Painter = Callable[[Canvas], Spots | None]


def still(painter: Callable[[Canvas], object]) -> Callable[[Canvas], None]:
    """`painter` for an exported figure or an Explain page, where nothing is pointed at."""

    def paint(c: Canvas) -> None:
        painter(c)

    return paint


class Picture(Surface):
    """With a `hint`, a line at the foot shows that, or the words of the spot pointed at."""

    picked = Signal(object)
    """A spot was clicked, or Enter was pressed on it. Carries its key."""

    def __init__(self, session: Session, name: str, hint: str = "") -> None:
        super().__init__(session, name)
        self.hint = hint
        self.spots: Spots = {}
        self.pointed: Any = None
        self._painter: Painter | None = None
        self.setMinimumSize(240, 100)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if hint else Qt.FocusPolicy.NoFocus)

    def show_picture(self, painter: Painter | None) -> None:
        self._painter = painter
        self.update()

    def paintEvent(self, event: Any) -> None:
        grown = clamp(min(self.window().width() / 1400, self.window().height() / 800), 1, 1.5)
        self.zoom = 0.85 if self.session.room.narrow else grown
        super().paintEvent(event)

    def paint(self, c: Canvas) -> None:
        if self._painter is None:
            self.spots = {}
            c.paragraph(c.area, "Working it out…", 14, c.theme.muted)
            return
        foot = Box(0, c.area.bottom - 32, c.area.w, 32) if self.hint else c.area._replace(h=0)
        self.spots = self._painter(Canvas(c.painter, c.area.inset(0, 0, 0, foot.h), c.theme, c.audit)) or {}
        spot = self.spots.get(self.pointed)
        if spot:
            c.rect(spot.box, None, c.theme.ink, 1.5, radius=spot.radius)
        if self.hint and self.spots:
            c.paragraph(
                foot,
                spot.words if spot else self.hint,
                12,
                c.theme.ink if spot else c.theme.muted,
                leading=1.3,
            )

    def _point(self, key: Any) -> None:
        if key != self.pointed:
            self.pointed = key
            self.setAccessibleDescription(self.spots[key].words if key in self.spots else "")
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = event.position().x() / self.zoom, event.position().y() / self.zoom
        self._point(next((key for key, spot in self.spots.items() if spot.box.holds((x, y))), None))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self.pointed is not None and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(self.pointed)

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def focusInEvent(self, event: Any) -> None:
        self._point(next(iter(self.spots), None))

    def focusOutEvent(self, event: Any) -> None:
        self._point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, here = Qt.Key(event.key()), self.spots.get(self.pointed)
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and here:
            self.picked.emit(self.pointed)
        elif key in _ARROWS:
            self._point(self._neighbour(here.box, *_ARROWS[key]) if here else next(iter(self.spots), None))
        else:
            super().keyPressEvent(event)

    def _neighbour(self, start: Box, dx: int, dy: int) -> Any:
        """The nearest spot in a direction, with a strong liking for those straight ahead."""
        distances = {}
        for key, (box, *_) in self.spots.items():
            x, y = box.cx - start.cx, box.cy - start.cy
            if x * dx + y * dy > 0.5:
                distances[key] = x * dx + y * dy + 10 * abs(x * dy + y * dx)
        return min(distances, key=distances.__getitem__, default=self.pointed)


def heading(text: str = "") -> QLabel:
    """A card's title, which gives way rather than widen the window."""
    made = label(text, "heading")
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    made.setMinimumHeight(26)
    return made


def picture_card(title: QLabel, picture: Picture, *tools: Item, foot: Item = 0) -> QFrame:
    """A card with `tools` beside its title, and `foot` under its picture."""
    return frame("card", column(row((title, 1), *tools), (picture, 1), foot, gap=4, margins=(16, 8, 16, 10)))
