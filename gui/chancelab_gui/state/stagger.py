"""Spreads the redrawing after a snapshot over several frames, so that no one frame is long."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer

from chancelab_gui.state.runner import Runner

_FRAME_MS = 17


class Stagger(QObject):
    """Calls `redraw` when the tally changes: during a run `frames` frames later, and otherwise at once."""

    def __init__(self, runner: Runner, frames: int, redraw: Callable[[], object], parent: QObject) -> None:
        super().__init__(parent)
        self._runner = runner
        self._timer = QTimer(
            self, singleShot=True, interval=frames * _FRAME_MS, timerType=Qt.TimerType.PreciseTimer
        )
        self._timer.timeout.connect(redraw)
        self._redraw = redraw
        runner.changed.connect(self._follow)

    def _follow(self) -> None:
        if not (self._runner.running and self._runner.trials):
            self._timer.stop()
            self._redraw()
        elif not self._timer.isActive():
            self._timer.start()
