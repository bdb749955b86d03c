"""While a game is being played, the digits choose among its options."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from chancelab_gui.drawing.stage.options import keys_of
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.keys import held

GAME_KEYS = {"Choose an Option": "1 to 9", "New Game": "N"}
"""For the shortcut sheet."""


class GameKeys(QObject):
    """It hears only the keys that no field has taken."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._session = session
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.text().isdecimal() and self._session.lab.is_playing):
            return False
        if held(event) & ~Qt.KeyboardModifier.ShiftModifier:  # A French keyboard needs Shift for its digits.
            return False
        games = self._session.games
        keys = keys_of(games.waiting) if games.waiting else []
        if event.type() == QEvent.Type.KeyPress and event.text() in keys and not event.isAutoRepeat():
            games.choose(keys.index(event.text()))
        event.accept()
        return True
