"""The entry under the stage for the flips of a real coin."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from chancelab import InputError
from chancelab.library.featured._wirefly_replays import parse_flips, play_flips
from chancelab_gui.state.notices import Notice
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import button, row, set_tip
from chancelab_gui.widgets.style import set_style_property


class FlipEntry(QWidget):
    """Every change plays at once, going on from where the stage stands."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._played = session, ""
        self.field = QLineEdit(placeholderText="Type a real coin's flips, such as HTHHT")
        self.field.setAccessibleName("Your own flips")
        set_tip(self.field, "They play on the stage and are not counted. Enter plays them from the start.")
        self.field.textEdited.connect(self._play)
        self.field.returnPressed.connect(self._play_again)
        self.heads = button("Heads", partial(self._add, "H"), tip="Add a flip of heads")
        self.tails = button("Tails", partial(self._add, "T"), tip="Add a flip of tails")
        self.undo = button("Undo", self._undo, tip="Take back the last flip")
        self.clear = button("Clear", partial(self._set, ""), tip="Start a new game")
        buttons = (self.heads, self.tails, self.undo, self.clear)
        self.setLayout(row((self.field, 1), *buttons, gap=5))
        self.setFocusProxy(self.field)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.field.clearFocus()
        else:
            super().keyPressEvent(event)

    def _add(self, flip: str) -> None:
        self._set(self.field.text() + flip)

    def _undo(self) -> None:
        self._set(self.field.text().rstrip(", ")[:-1])

    def _set(self, text: str) -> None:
        self.field.setText(text)
        self._play(text)

    def _play_again(self) -> None:
        player = self._session.player
        if player.trial or not player.playing:
            self._played = ""
        self._play(self.field.text())

    def _play(self, text: str) -> None:
        session, player = self._session, self._session.player
        try:
            flips = parse_flips(text)
        except InputError as error:
            set_style_property(self.field, "invalid", True)
            session.notices.show(Notice(str(error), True))
            return
        if self.field.property("invalid"):
            set_style_property(self.field, "invalid", False)
            session.notices.clear()
        if player.trial:
            # Another trial has had the stage. The flips before the newest have been seen already.
            start: float = len(self._played) if flips.startswith(self._played) else 0
        else:
            pairs = enumerate(zip(flips, self._played, strict=False))
            same = next((at for at, (new, old) in pairs if new != old), min(len(flips), len(self._played)))
            start = min(player.resting_position, same)
        self._played = flips
        player.set_repeating(False)
        player.load(play_flips, session.lab.experiment, flips, position=start)
        player.play()
