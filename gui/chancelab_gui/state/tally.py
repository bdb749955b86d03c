"""The tally on show: its state machine, joined to the engine's worker and to Qt's timers and signals."""

from PySide6.QtCore import QObject, QTimer, Signal

from chancelab.model.notes import Topic
from chancelab.runners.simulate.simulation import Status
from chancelab.workers import host
from chancelab_gui.state.lab import Lab
from chancelab_gui.state.lanes import Lanes
from chancelab_gui.state.notices import Notices
from chancelab_gui.state.tally_machine import TallyMachine


class LiveTally(QObject, TallyMachine):
    """It starts afresh whenever the lab does."""

    changed = Signal()
    failed = Signal(object)
    """The run has stopped at an error, which has just been reported."""
    interrupted = Signal()
    """Pause was pressed while a user's rules would not give way."""

    def __init__(self, lab: Lab, lanes: Lanes, notices: Notices, parent: QObject) -> None:
        QObject.__init__(self, parent)
        TallyMachine.__init__(self)
        self._lab, self._lanes, self._notices = lab, lanes, notices
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.wake)
        lab.restarted.connect(self._follow_lab)
        lab.reasked.connect(self._follow_question)
        self._follow_lab()

    def close(self) -> None:
        self._timer.stop()

    def _follow_lab(self) -> None:
        self.begin(self._lab.asked, self._lab.seed, pair=self._lab.pair)

    def _follow_question(self, delay: float) -> None:
        self.reask(self._lab.asked, self._lab.pair, delay)

    def _send(self, order: host.Order) -> None:
        answers: list[Status | None] = []
        self._lanes["engine"].request(
            host.attend,
            order,
            on_value=answers.append,
            on_done=lambda: self.answered(*answers),
            on_error=self.lost,
        )

    def _kill_engine(self) -> None:
        self._lanes["engine"].restart()

    def _wake_in(self, seconds: float | None) -> None:
        self._timer.stop() if seconds is None else self._timer.start(round(1000 * seconds))

    def _tell_change(self) -> None:
        is_proved = any(note.topic is Topic.CONDITION for note in self._lab.solution.notes)
        self._notices.note("run", self.run.notes if self.run and not is_proved else ())
        self.changed.emit()

    def _tell_note(self, note: str) -> None:
        self._notices.note("speed", [note])

    def _tell_error(self, error: Exception) -> None:
        self._notices.report(error)
        self.failed.emit(error)

    def _tell_stuck(self) -> None:
        self.interrupted.emit()
