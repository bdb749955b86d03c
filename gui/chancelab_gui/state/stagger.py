"""Spreads the redrawing after a snapshot over several frames, so that no one frame is long."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from chancelab_gui.state.session import Session

_FRAME_MS = 17


class Stagger(QObject):
    """Calls `redraw` when the tally changes: during a run `frames` frames later, and otherwise at once.

    While a trial plays, that is at the start of one of its frames, where it cannot delay the next.
    """

    def __init__(self, session: Session, frames: int, redraw: Callable[[], object], parent: QObject) -> None:
        super().__init__(parent)
        self._tally, self._frames, self._redraw = session.tally, frames, redraw
        self._left = 0
        self._timer = QTimer(self, singleShot=True, interval=(frames + 1) * _FRAME_MS)
        self._timer.timeout.connect(self._fire)
        session.tally.changed.connect(self._follow)
        session.player.ticked.connect(self._count_down)

    def _follow(self) -> None:
        if not (self._tally.running and self._tally.trials):
            self._fire()
        elif not self._left:
            self._left = self._frames
            self._timer.start()

    def _count_down(self) -> None:
        if self._left == 1:
            self._fire()
        elif self._left:
            self._left -= 1

    def _fire(self) -> None:
        self._left = 0
        self._timer.stop()
        self._redraw()
