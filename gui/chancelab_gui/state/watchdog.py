"""Notices when a user's rules do not come back, and stops them."""

from PySide6.QtCore import QObject, QTimer, Signal

from chancelab_gui.state.lab import Lab
from chancelab_gui.state.lanes import Lane, Lanes, Stopped
from chancelab_gui.state.notices import Notices
from chancelab_gui.state.player import Player
from chancelab_gui.state.tally import LiveTally

STILL_RUNNING = "The rules are still running, perhaps in an endless loop. Press Pause or Esc to stop them."
PATIENCE_SECONDS = 3.0
COMPILING_SECONDS = 15.0

_LOOK_MS = 250
_RULES_LANES = ("solver", "replay", "pin", "sweep", "explain", "tab", "tab2")


class Watchdog(QObject):
    """`overdue` is true while a user's code has been silent for too long. An idle window is not polled."""

    changed = Signal()

    def __init__(
        self, lab: Lab, tally: LiveTally, player: Player, lanes: Lanes, notices: Notices, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._lab, self._tally, self._player, self._lanes, self._notices = (
            lab,
            tally,
            player,
            lanes,
            notices,
        )
        self.overdue = False
        self._timer = QTimer(self, singleShot=True, interval=_LOOK_MS)
        self._timer.timeout.connect(self._look)
        lanes.requested.connect(self._wake)
        lanes.answered.connect(self._reconsider)
        player.interrupted.connect(self.stop)
        tally.interrupted.connect(self.stop)
        lab.restarted.connect(self._look)
        self._wake()

    @property
    def busy(self) -> bool:
        """Whether any of a user's code is running."""
        return bool(self._watched()) or self._tally.silence is not None

    def stop(self) -> None:
        """Kill every process that is running a user's code. Whoever asked for the work hears `Stopped`."""
        tally = self._tally
        if not self._lab.puzzle.origin.trusted:
            # A healthy engine keeps its tally to go on from. One that does not pause is killed then.
            tally.abandon() if tally.compiling or tally.run is None else tally.pause()
        elif tally.silence is not None:
            tally.abandon()
        for lane in self._watched():
            lane.abort()
        if self.overdue:
            self._notices.report(Stopped())
        self._look()

    def close(self) -> None:
        QObject.disconnect(self._lanes, None, self, None)  # type: ignore[call-overload]
        self._timer.stop()

    def _watched(self) -> list[Lane]:
        names = ("loader", *(() if self._lab.puzzle.origin.trusted else _RULES_LANES))
        return [self._lanes[name] for name in self._lanes.busy() if name in names]

    def _wake(self) -> None:
        if not self._timer.isActive() and self.busy:
            self._timer.start()

    def _reconsider(self) -> None:
        if self.overdue:
            self._look()

    def _look(self) -> None:
        tally = self._tally
        silence = min(tally.silence, self._lanes["engine"].worker.warm_seconds) if tally.silence else 0
        overdue = any(lane.silence > PATIENCE_SECONDS for lane in self._watched()) or (
            silence > (COMPILING_SECONDS if tally.compiling else PATIENCE_SECONDS)
        )
        if overdue != self.overdue:
            self.overdue = self._player.stuck = overdue
            self.changed.emit()
        self._wake()
