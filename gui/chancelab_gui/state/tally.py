"""The tally on show. A timer fetches it from the engine, so a fast run cannot flood the window."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from chancelab import Run
from chancelab.parsing import MAX_TRIALS
from chancelab.runners.simulate.simulation import PACE_END, Status
from chancelab.workers import host
from chancelab_gui.state.lab import Lab
from chancelab_gui.state.lanes import Lanes
from chancelab_gui.state.notices import Notice, Notices

_POLL_MS = 62
_NOTICED_SECONDS = 0.3
_DEAF_SECONDS = 0.3
_WARM_UP_MS = 250
"""How long the controls must rest before the rules are compiled ahead of need."""


class LiveTally(QObject):
    """`goal` is the number of trials asked for; `MAX_TRIALS` means until stopped."""

    changed = Signal()
    failed = Signal(object)
    """The run has stopped at an error, which has just been reported."""
    interrupted = Signal()
    """Pause was pressed while a user's rules would not give way."""

    def __init__(self, lab: Lab, lanes: Lanes, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self._lab, self._lanes, self._notices = lab, lanes, notices
        self.threads: int | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._poll)
        self._asking = self._hosting_file = False
        self._advanced_at, self._heard_trials = 0.0, 0
        self._epoch = self.goal = 0
        self._status = Status()
        lab.restarted.connect(self.reset)
        self.reset()

    @property
    def run(self) -> Run | None:
        return self._status.run

    @property
    def trials(self) -> int:
        return self._status.trials

    @property
    def rate(self) -> float:
        return self._status.rate

    @property
    def running(self) -> bool:
        return self.trials < self.goal

    @property
    def pausable(self) -> bool:
        """Whether trials have been coming for long enough that Run should read Pause."""
        return self.running and (self.long_run or time.monotonic() - self._asked_at > _NOTICED_SECONDS)

    @property
    def preparing(self) -> bool:
        """Whether trials are wanted and the rules are still being compiled."""
        return self.pausable and (self.run is None or self._catching_up)

    @property
    def compiling(self) -> bool:
        """Whether the engine has the experiment, and is not yet ready to tally it."""
        return (
            not self._fresh
            and (self.run is None or (self._catching_up and self.running))
            and not self._status.error
        )

    @property
    def silence(self) -> float | None:
        """The seconds since a user's rules last gave a trial; None if the engine is not at work on any."""
        working = self._hosting_file and (self.running or self.compiling)
        return time.monotonic() - self._advanced_at if working else None

    @property
    def settled(self) -> bool:
        return not self.running and self._order != host.PAUSE and not self._pausing

    @property
    def counted(self) -> int:
        """N: the trials in the tally, with a batch that is on its way."""
        return self.trials if self.long_run and self.running else self.goal

    def reset(self) -> None:
        """Start a fresh tally."""
        was_running = self.running
        self._epoch += 1
        self._status = Status()
        self.goal, self.paced, self.long_run = 0, False, False
        self._fresh, self._pausing, self._catching_up = True, False, False
        self._order: int | None = None
        self._asked_at, self._unmet, self._advanced_at = 0.0, 0, time.monotonic()
        self._timer.start(0 if was_running else _WARM_UP_MS)
        self.changed.emit()

    def run_to(self, trials: int = MAX_TRIALS, paced: bool = False, long_run: bool = True) -> None:
        """Make the tally hold exactly `trials`. Fewer than it has are run again from the first."""
        if trials < self.trials:
            self.reset()
        if self.silence is None:
            self._advanced_at = time.monotonic()
        self.goal, self.paced, self.long_run, self._pausing = min(trials, MAX_TRIALS), paced, long_run, False
        self._asked_at, self._unmet = time.monotonic(), 0
        self._send(self.goal)

    def add(self, trials: int) -> None:
        self.run_to(self.counted + trials, long_run=False)

    def full_speed(self) -> None:
        self.run_to(self.goal if self.pausable else MAX_TRIALS)

    def abandon(self) -> None:
        """Kill the engine. The tally on show stays, and is run again if more is asked for."""
        self._timer.stop()
        self._drop_engine()
        self.goal, self.paced, self._order = self.trials, False, None
        self.changed.emit()

    def pause(self) -> None:
        if self.running and self._hosting_file and self.compiling and self._status.run is None:
            self.interrupted.emit()
        elif self.running:
            self._unmet = self.goal if self.goal < MAX_TRIALS else 0
            self.goal, self.paced, self._pausing = self.trials, False, True
            self._send(host.PAUSE)

    def toggle(self) -> None:
        """Pause; or go on to the number asked for before the pause; or run until stopped."""
        if self.pausable:
            self.pause()
        elif self._unmet > self.trials:
            self.run_to(self._unmet)
        else:
            self.run_to(paced=self.trials < PACE_END)

    def close(self) -> None:
        self._timer.stop()

    def _send(self, order: int) -> None:
        self._order = order
        self._timer.start(0)
        self.changed.emit()

    def _poll(self) -> None:
        if self._asking and self._hosting_file and (self._fresh or self._order == host.PAUSE):
            # One huge sum in a user's rules can keep the engine from ever answering.
            if self._lanes["engine"].silence < _DEAF_SECONDS:
                self._timer.start(_POLL_MS)
            elif self._fresh:
                self._drop_engine()
            else:
                self.abandon()
        if self._asking or (
            self._fresh and self._order is None and self.run is not None and not self.running
        ):
            return  # The answer on its way schedules the next exchange.
        fresh = (self._lab.experiment, self._lab.seed, self.threads) if self._fresh else None
        target, self._order, self._fresh = self._order, None, False
        if fresh and target != host.PAUSE:
            target = self.goal
        if fresh:
            self._status, self._catching_up = self._status._replace(error=None), self.run is not None
            self._advanced_at = time.monotonic()
            self._hosting_file = self._hosting_file or not self._lab.puzzle.origin.trusted
        epoch, self._asking = self._epoch, True
        self._lanes["engine"].request(
            host.attend,
            host.Order(fresh, target, self.paced),
            on_value=lambda status: self._accept(epoch, status),
            on_error=lambda error: self._accept(epoch, Status(self.run, error=error), lost=True),
            on_done=self._schedule,
        )

    def _accept(self, epoch: int, status: Status | None, lost: bool = False) -> None:
        if status is None or lost:
            self._drop_engine()
        if epoch == self._epoch and status is not None:
            self._hosting_file = not lost and not self._lab.puzzle.origin.trusted
            self._take(status)
        if (status is None and (self.running or self.run is None)) or (lost and epoch != self._epoch):
            self._timer.start(0)
        elif (status is None or lost) and self._order is not None:
            self._timer.start(0)  # The dropped engine never heard this order.
        self.changed.emit()

    def _drop_engine(self) -> None:
        """The tally on show stays. A new engine runs it again if more is asked for."""
        self._lanes["engine"].restart()
        self._fresh, self._catching_up = True, self.run is not None
        self._asking = self._pausing = self._hosting_file = False

    def _take(self, status: Status) -> None:
        if status.run and (self.run is None or status.trials != self._heard_trials):
            self._advanced_at, self._heard_trials = time.monotonic(), status.trials
        shown = self._notices.current
        if status.note and status.note != self._status.note and not (shown and shown.is_error):
            self._notices.show(Notice(status.note))
        self._catching_up = (
            self._catching_up and status.trials < self.trials and not (status.error and status.run)
        )
        if not self._catching_up:
            self._status = status
        if self._order is not None:
            return  # This snapshot is older than the latest order.
        # The engine may have been past the goal already when it heard of it.
        if self.long_run and self.trials > self.goal and not (self._pausing or status.error):
            self.run_to(self.goal)
            return
        self.goal, self.paced = max(self.goal, self.trials), status.paced
        if self._pausing or status.error:
            asked, self._pausing, self.goal = self.running, False, self.trials
            self._fresh = self._fresh or bool(status.error)
            if status.error and asked:
                self._notices.report(status.error)
                self.failed.emit(status.error)

    def _schedule(self) -> None:
        self._asking = False
        if self._order is not None or (self._fresh and not self._status.error and not self._timer.isActive()):
            self._timer.start(0)
        elif self.running:
            self._timer.start(_POLL_MS if self.long_run and self.trials else 10)
        elif self._hosting_file and self.compiling and self.run is None:
            self._timer.start(_WARM_UP_MS)
