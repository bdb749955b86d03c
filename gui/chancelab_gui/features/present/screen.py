"""What the class sees. It is laid out on a small imaginary screen and enlarged to fill the real one."""

from PySide6.QtCore import QEvent, QRectF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.features.lessons.feature import Lessons
from chancelab_gui.features.present.boards import Heading, Numbers, TabBoard
from chancelab_gui.features.present.strip import Strip
from chancelab_gui.tabs.game.panel import GamePanel
from chancelab_gui.tabs.play.flight import Flight
from chancelab_gui.tabs.play.live_plots import LiveHistogram, LiveTable
from chancelab_gui.tabs.play.stage_view import StageView
from chancelab_gui.tabs.tab_list import PLAY
from chancelab_gui.window.frame import Window

SMALLEST = (720, 540)
_HEADING, _GAP = 68, 8
_STRIP_ZOOM = 0.8
_LINGER_MS = 2500
_TAB_PRESSED = (QEvent.Type.KeyPress, Qt.Key.Key_Tab)


class Screen(QWidget):
    def __init__(self, window: Window, lessons: Lessons) -> None:
        super().__init__()
        session = window.session
        self._session, self._actions, self._banner = session, window.commands, window.banner
        self.zoom, self._cards = 1.0, dict[QWidget, Box]()
        self.setAccessibleName("Presentation")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.heading, self.numbers = Heading(session, lessons), Numbers(session)
        self.stage, self.board = StageView(session), TabBoard(session, window.tabs)
        self.histogram, self.table = LiveHistogram(session, titled=True), LiveTable(session)
        self.game = GamePanel(session)
        for part in (
            self.heading,
            self.numbers,
            self.stage,
            self.board,
            self.histogram,
            self.table,
            self.game,
        ):
            part.setParent(self)
            part.setMinimumSize(0, 0)
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.flight = Flight(session, self.stage, self.histogram, self)
        self.strip: Strip | None = None
        self._linger = QTimer(self, singleShot=True, interval=_LINGER_MS)
        self._linger.timeout.connect(self._put_away_if_idle)
        lab = session.lab
        lab.view_changed.connect(self._choose_parts)
        lab.puzzle_changed.connect(self._drop_strip)
        session.appearance.changed.connect(self._rebuild)
        self._parts = self._wanted_parts()
        self._choose_parts()
        self._linger.start()

    def pop_up(self, guessing: bool = False) -> Strip:
        """Show the strip. It goes when neither the mouse nor the keyboard has been in it for a moment."""
        if self.strip is None:
            self.strip = Strip(self._session, self._actions, max(1.0, _STRIP_ZOOM * self.zoom), self)
        self.unsetCursor()
        is_typing = self.strip.guessing and self.strip.guess.field.hasFocus()
        if self.strip.isHidden() or (guessing != self.strip.guessing and not is_typing):
            self.strip.set_guessing(guessing)
            self.strip.show()
            self.strip.raise_()
            self._place_strip()
        self._linger.start()
        return self.strip

    def put_away(self) -> None:
        self.setFocus()
        self._linger.stop()
        self.setCursor(Qt.CursorShape.BlankCursor)
        if self.strip:
            self.strip.hide()

    def _put_away_if_idle(self) -> None:
        strip, focused = self.strip, QApplication.focusWidget()
        in_use = strip and (strip.underMouse() or (focused and strip.isAncestorOf(focused)))
        if in_use or QApplication.activePopupWidget() or QApplication.mouseButtons():
            self._linger.start()
        else:
            self.put_away()

    def _drop_strip(self) -> None:
        if self.strip:
            self.put_away()
            self.strip.deleteLater()
            self.strip = None

    def _place_strip(self) -> None:
        """At the top, so that the plots stay in sight while a slider moves. A guess is typed at the foot."""
        if self.strip:
            height = max(self.strip.heightForWidth(self.width()), self.strip.minimumSizeHint().height())
            self.strip.setGeometry(0, (self.height() - height) * self.strip.guessing, self.width(), height)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Qt also calls this when a widget is hidden, which must not bring up the strip."""
        if self.strip and self.strip.isVisible():
            self.tab(forward)
        else:
            self.setFocus()
        return True

    def tab(self, forward: bool = True) -> None:
        """Bring up the strip, and move the keyboard round inside it."""
        strip = self.pop_up()
        start = QApplication.focusWidget() or self
        after = QWidget.nextInFocusChain if forward else QWidget.previousInFocusChain
        widget = after(start)
        while widget and widget is not start:
            usable = widget.isVisible() and widget.isEnabled()
            if usable and strip.isAncestorOf(widget) and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                widget.setFocus(Qt.FocusReason.TabFocusReason)
                break
            widget = after(widget)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place_strip()
        if isinstance(event, QKeyEvent) and (event.type(), event.key()) == _TAB_PRESSED:
            self.tab()
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rebuild()

    def _rebuild(self) -> None:
        self._drop_strip()
        self._lay_out()
        if not self.isHidden():
            self._banner.set_zoom(max(1.0, self.zoom))

    def _lay_out(self) -> None:
        self._parts = self._wanted_parts()
        is_hidden, is_asked, is_game = self._parts
        self.zoom = zoom = max(0.5, min(self.width() / SMALLEST[0], self.height() / SMALLEST[1]))
        area = Box(0, 0, self.width() / zoom, self.height() / zoom).inset(_GAP, _GAP)
        body = area.inset(0, _HEADING + 2, 0, 0)
        top, foot = body.rows(*((45, 55) if is_asked else (60, 40)), gap=_GAP)
        if is_game:
            stage, numbers = (
                body.columns(68, 32, gap=_GAP) if area.w > 1.55 * area.h else body.rows(68, 32, gap=_GAP)
            )
            histogram = foot
        elif is_hidden:  # The histogram would be empty.
            (stage, numbers), histogram = body.rows(84, 16, gap=_GAP), foot
        elif area.w > 1.55 * area.h:
            (stage, numbers), histogram = top.columns(71, 29, gap=_GAP), foot
        else:
            stage, (histogram, numbers) = top, foot.columns(63, 37, gap=_GAP)
        self._cards = {
            self.board: body,
            self.stage: stage,
            self.numbers: numbers,
            self.game: numbers,
            self.histogram: histogram,
            self.table: histogram,
        }
        places = {part: card.inset(3, 3) for part, card in self._cards.items()}
        for surface in (self.heading, self.board, self.stage, self.numbers, self.game):
            surface.zoom = zoom
        for part, box in (places | {self.heading: area._replace(h=_HEADING)}).items():
            part.setGeometry(QRectF(*(zoom * length for length in box)).toRect())
        for plot in (self.histogram, self.table):
            plot.set_look(self._session.appearance.theme, zoom)
        self.flight.setStyleSheet(f"font-size: {round(13 * zoom)}px")
        self.update()

    def _choose_parts(self) -> None:
        lab = self._session.lab
        in_play = lab.view.tab == PLAY.key
        if self.board.isVisibleTo(self) == (in_play or lab.is_playing):
            self.update()
        self.board.setVisible(not (in_play or lab.is_playing))
        self.stage.setVisible(in_play or lab.is_playing)
        self.numbers.setVisible(in_play)
        self.game.setVisible(lab.is_playing)
        self.histogram.setVisible(in_play and not (lab.hidden or lab.pair))
        self.table.setVisible(in_play and not lab.hidden and bool(lab.pair))
        if self._parts != self._wanted_parts():
            self._lay_out()

    def _wanted_parts(self) -> tuple[bool, bool, bool]:
        """Whether there is no plot, it needs more room, or a game is on. A drag must not change that."""
        lab = self._session.lab
        return (
            lab.hidden,
            bool(lab.pair or lab.observed or lab.view.dots or lab.view.percentiles),
            lab.is_playing,
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._session.appearance.theme
        with QPainter(self) as painter:
            painter.scale(self.zoom, self.zoom)
            c = Canvas(painter, Box(0, 0, self.width() / self.zoom, self.height() / self.zoom), theme)
            for part, card in self._cards.items():
                if part.isVisible():
                    c.rect(card, theme.card, theme.border, 1, radius=9)
