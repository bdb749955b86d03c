"""The stage on screen."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent

from chancelab import ParameterError
from chancelab.model.labelling import with_labels
from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.drawing.stage.options import Row, keys_of, paint_row
from chancelab_gui.state.session import Session
from chancelab_gui.state.watchdog import STILL_RUNNING
from chancelab_gui.widgets.surface import Surface

_ANOTHER = Row("The game is over", "Step back to go through it.", ["New game"], "N")


class StageView(Surface):
    """Its accessible description is the caption."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Stage")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(400, 130)
        self.setMouseTracking(True)
        self._standing = ""
        self.options: list[Box] = []
        self._pointed: int | None = None
        for signal in (session.player.moved, session.player.changed, session.lab.view_changed):
            signal.connect(self._refresh)
        session.tally.changed.connect(self._follow_tally)
        session.watchdog.changed.connect(self._refresh)

    def standing(self) -> str:
        return self.session.player.standing

    def _labelled(self, problem: Exception | None) -> Exception:
        """In the words of its notice, which names parameters by their labels."""
        assert problem
        if isinstance(problem, ParameterError):
            return ParameterError(with_labels(str(problem), self.session.lab.puzzle.parameters))
        return problem

    def _follow_tally(self) -> None:
        if self.standing() != self._standing:
            self._refresh()

    def _refresh(self) -> None:
        player = self.session.player
        if self.session.watchdog.overdue or player.problem:
            self.setAccessibleDescription(
                STILL_RUNNING if self.session.watchdog.overdue else str(self._labelled(player.problem))
            )
        elif player.scene and not player.loading:
            player.scene.stage.answers_shown = self.session.lab.shows_outlook
            self._standing = self.standing()
            caption = player.scene.caption(player.position)
            if player.at_end and (waiting := player.scene.replay.waiting):
                offered = ", ".join(
                    f"{key} for {each}" for key, each in zip(keys_of(waiting), waiting.options, strict=False)
                )
                caption = f"{caption} {player.scene.stage.prompt(waiting)} Press {offered}."
            if caption != self.accessibleDescription():
                self.setAccessibleDescription(caption)
        elif player.scene is None or self.accessibleDescription() == STILL_RUNNING:
            self.setAccessibleDescription("")
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().x() / self.zoom, event.position().y() / self.zoom
        self._point(next((at for at, box in enumerate(self.options) if box.holds(point)), None))
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self._pointed is not None and event.button() == Qt.MouseButton.LeftButton:
            games = self.session.games
            games.start_another() if self._is_over else games.choose(self._pointed)

    @property
    def _is_over(self) -> bool:
        player = self.session.player
        return bool(player.at_end and player.replay and player.replay.match and not player.replay.waiting)

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def _point(self, option: int | None) -> None:
        if option != self._pointed:
            self._pointed = option
            self.unsetCursor() if option is None else self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.update()

    def paint(self, c: Canvas) -> None:
        player, self.options = self.session.player, []
        if player.scene:
            zoom = max(1.0, min(c.area.w / 800, c.area.h / 350))
            player.scene.paint_trial(c, player.position, self._standing, zoom)
            if self._is_over:
                self.options = paint_row(c, _ANOTHER, zoom, self._pointed)
            else:
                self.options = player.scene.paint_options(c, player.position, zoom, self._pointed)
        elif player.problem:
            from chancelab_gui.drawing.stage.general import paint_problem

            paint_problem(c, c.area.inset(18, 18), self._labelled(player.problem))
        else:
            words = (
                ("Setting up the game…" if self.session.lab.is_playing else "Playing the trial…")
                if player.loading
                else "Press Play to replay this trial."
            )
            c.paragraph(c.area, words, 14, c.theme.muted)
        if self.session.watchdog.overdue:
            card = Box.around(c.area.cx, c.area.cy, min(c.area.w - 36, 440), 72)
            c.rect(card, c.theme.tint(c.theme.gold, 0.2), c.theme.gold, radius=12)
            c.paragraph(card.inset(16, 6), STILL_RUNNING, 15, bold=True)
