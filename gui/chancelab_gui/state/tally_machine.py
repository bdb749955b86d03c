"""What the window wants of a run, what its engine holds, and the orders that bring the two together.

There is no Qt and no waiting here. At most one order is under way, so a fast run cannot flood the window.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from chancelab import Experiment, QuestionError, Run
from chancelab.parsing import MAX_TRIALS
from chancelab.questions.held import carried
from chancelab.runners.simulate.simulation import PACE_END, Status
from chancelab.workers.host import PAUSE, Order

POLL_SECONDS = 0.062
NOTICED_SECONDS = 0.3
DEAF_SECONDS = 0.3
WARM_UP_SECONDS = 0.25
"""How long the controls must rest before the rules are compiled ahead of need."""
_BATCH_POLL_SECONDS = 0.01

Pair = tuple[str, str] | None


class Aim(Enum):
    """How the goal is to be reached."""

    BATCH = auto()
    """At once. Its trials count as added already."""
    RUN = auto()
    WATCHED_RUN = auto()
    """At the watching pace, until that has become full speed."""
    PAUSE = auto()
    """Wherever the engine stops is the goal."""


class Engine(Enum):
    """What the engine holds, compared with the tally on show."""

    OTHER = auto()
    """Another experiment, or none."""
    BEHIND = auto()
    """This experiment, which it is running again from trial 1. The tally on show stays meanwhile."""
    CURRENT = auto()


@dataclass
class _Exchange:
    """An order under way. One that is `outdated` was for an earlier tally."""

    sent_at: float
    outdated: bool = False


class TallyMachine:
    """`goal` is the number of trials asked for; `MAX_TRIALS` means until stopped.

    One that `warms_up` has the rules compiled before any trial is asked for.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self.threads: int | None = None
        self.warms_up = True
        self.goal, self._unmet = 0, 0
        self._aim, self._engine, self._status = Aim.BATCH, Engine.OTHER, Status()
        self._subject: tuple[Experiment, int] | None = None
        self._pair: Pair = None
        self._owed = 0  # The trials that were in the tally when its question changed, until they are again.
        self._exchange: _Exchange | None = None
        self._must_tell = False  # Whether the engine has yet to hear of the goal and the aim.
        self._hosts_user_code = False
        self._asked_at = self._advanced_at = self._warm_at = 0.0
        self._heard_trials = 0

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
    def paced(self) -> bool:
        return self._aim is Aim.WATCHED_RUN

    @property
    def long_run(self) -> bool:
        return self._aim in (Aim.RUN, Aim.WATCHED_RUN)

    @property
    def pausable(self) -> bool:
        """Whether trials have been coming for long enough that Run should read Pause."""
        return self.running and (self.long_run or self._clock() - self._asked_at > NOTICED_SECONDS)

    @property
    def preparing(self) -> bool:
        """Whether trials are wanted, and the engine cannot give new ones yet."""
        return self.pausable and (self.run is None or self._engine is not Engine.CURRENT)

    @property
    def compiling(self) -> bool:
        """Whether the engine has the experiment, and is not yet ready to tally it."""
        unready = self.run is None or (self._engine is Engine.BEHIND and self.running)
        return self._engine is not Engine.OTHER and unready and not self._status.error

    @property
    def silence(self) -> float | None:
        """The seconds since a user's rules last gave a trial; None if the engine is not at work on any."""
        working = self._hosts_user_code and (self.running or self.refilling or self.compiling)
        return self._clock() - self._advanced_at if working else None

    @property
    def refilling(self) -> bool:
        """Whether the trials are being played again for a new question."""
        return bool(self._owed) and not self._status.error

    @property
    def unanswered(self) -> bool:
        """Whether a trial has no answer to the question. The trials come back with another."""
        return isinstance(self._status.error, QuestionError)

    @property
    def refilled(self) -> float:
        """The share of them that is done."""
        return min(1.0, self._heard_trials / self._owed) if self._owed else 1.0

    @property
    def settled(self) -> bool:
        return not (self.running or self.refilling) and self._aim is not Aim.PAUSE

    @property
    def counted(self) -> int:
        """N: the trials in the tally, with a batch that is on its way."""
        return self.trials if self.long_run and self.running else self.goal

    def begin(self, experiment: Experiment, seed: int, run: Run | None = None, pair: Pair = None) -> None:
        """Start a fresh tally, or go on from an earlier `run` of this experiment and seed."""
        delay = 0 if self.running else WARM_UP_SECONDS
        if self._exchange:
            self._exchange.outdated = True
        self._subject, self._engine, self._status = (experiment, seed), Engine.OTHER, Status(run)
        self._advanced_at, self._warm_at = self._clock(), self._clock() + delay
        self.goal, self._unmet, self._aim, self._must_tell = self.trials, 0, Aim.BATCH, False
        self._pair, self._owed = pair, 0
        if run is not None and not self._is_complete(run):
            self.reask(experiment, pair)
            return
        if run is not None:  # The engine may be running another.
            self._order(Aim.PAUSE)
            return
        self._wake_in(delay)
        self._tell_change()

    def _is_complete(self, run: Run) -> bool:
        assert self._subject
        found = (run.measures.get(each.name) for each in self._subject[0].measures)
        has_table = self._pair in (None, run.two_way and run.two_way.names)
        return has_table and all(each and len(each.history) for each in found)

    def reask(self, experiment: Experiment, pair: Pair, delay: float = 0) -> None:
        """Have the same trials answer other questions. What the tally already holds stays on show."""
        assert self._subject
        (before, seed), run = self._subject, self.run
        if self._aim is Aim.PAUSE:
            self._rest()
        owed = max(self._owed, self.trials)
        run = (
            carried(run, experiment.rules.asked)
            if run and before.inquiry.given == experiment.inquiry.given
            else None
        )
        if run and run.two_way and run.two_way.names != pair:
            run = replace(run, two_way=None)
        if experiment == before and pair is None and self._engine is not Engine.OTHER:
            self._pair, self._status = None, self._status._replace(run=run)  # A table in vain costs little.
            self._tell_change()
            return
        if self._exchange:
            self._exchange.outdated = True
        self._subject, self._pair, self._engine = (experiment, seed), pair, Engine.OTHER
        self._status = Status(run if run and run.trials else None, note=self._status.note)
        self.goal, self._owed, self._heard_trials = max(self.goal, owed), owed, 0
        self._advanced_at = self._asked_at = self._clock()
        self._warm_at = self._clock() + delay
        self._wake_in(delay)
        self._tell_change()

    def reset(self) -> None:
        assert self._subject
        self.begin(*self._subject, pair=self._pair)

    def run_to(self, trials: int = MAX_TRIALS, paced: bool = False, long_run: bool = True) -> None:
        """Make the tally hold exactly `trials`. Fewer than it has are run again from the first."""
        if trials < max(self.trials, self._owed):
            self.reset()
        if self.silence is None:
            self._advanced_at = self._clock()
        self.goal, self._unmet, self._asked_at = min(trials, MAX_TRIALS), 0, self._clock()
        self._order(Aim.WATCHED_RUN if paced else Aim.RUN if long_run else Aim.BATCH)

    def add(self, trials: int) -> None:
        self.run_to(self.counted + trials, long_run=False)

    def full_speed(self) -> None:
        self.run_to(self.goal if self.pausable else MAX_TRIALS)

    def pause(self) -> None:
        if self.running and self._hosts_user_code and self.compiling and self.run is None:
            self._tell_stuck()
        elif self.running:
            self._unmet, self.goal = self.goal if self.goal < MAX_TRIALS else 0, self.trials
            self._owed = min(self._owed, self.trials) if self._engine is not Engine.CURRENT else 0
            self._order(Aim.PAUSE)

    def toggle(self) -> None:
        """Pause; or go on to the number asked for before the pause; or run until stopped."""
        if self.pausable:
            self.pause()
        elif self._unmet > self.trials:
            self.run_to(self._unmet)
        else:
            self.run_to(paced=self.trials < PACE_END)

    def abandon(self) -> None:
        """Kill the engine. The tally on show stays, and is run again if more is asked for."""
        self._wake_in(None)
        self._kill()
        self._must_tell, self._owed = False, 0
        self._rest()
        self._tell_change()

    def wake(self) -> None:
        """Send the next order, if there is anything to say or to fetch."""
        if self._exchange:
            self._insist(self._exchange)
        is_fresh = self._engine is Engine.OTHER
        is_wanted = self._must_tell or self.running or self.refilling
        if self._exchange or (is_fresh and (self.run is not None or not self.warms_up) and not is_wanted):
            return
        if is_fresh and self.refilling and self._clock() < self._warm_at:
            self._wake_in(self._warm_at - self._clock())
            return
        assert self._subject
        target = (PAUSE if self._aim is Aim.PAUSE else self.goal) if self._must_tell or is_fresh else None
        if not self.refilling:
            self._owed = 0
        elif target is not None:  # First at full speed to where it was. It then hears of the goal.
            target = self._owed
        if is_fresh:
            self._engine = Engine.CURRENT if self.run is None else Engine.BEHIND
            self._status, self._advanced_at = self._status._replace(error=None), self._clock()
            self._hosts_user_code = self._hosts_user_code or not self._subject[0].puzzle.origin.trusted
        self._must_tell, self._exchange = False, _Exchange(self._clock())
        self._send(
            Order(
                (*self._subject, self.threads) if is_fresh else None,
                target,
                self.paced and not self._owed,
                self._pair,
            )
        )

    def answered(self, status: Status | None) -> None:
        """None is the answer of an engine that is stuck."""
        exchange, self._exchange = self._exchange, None
        assert exchange and self._subject
        if status is None:
            self._kill()
            if self._aim is Aim.PAUSE and not self._must_tell:
                self._rest()
        elif not exchange.outdated:
            self._hosts_user_code = not self._subject[0].puzzle.origin.trusted
            self._take(status)
        self._plan()
        self._tell_change()

    def lost(self, error: Exception) -> None:
        """The engine has died, or could not read the order."""
        exchange = self._exchange
        assert exchange
        self._kill()
        if not exchange.outdated:
            self._take(Status(self.run, error=error))
        self._plan()
        self._tell_change()

    def _order(self, aim: Aim) -> None:
        self._aim, self._must_tell = aim, True
        self._wake_in(0)
        self._tell_change()

    def _rest(self) -> None:
        self.goal, self._aim = self.trials, Aim.BATCH

    def _kill(self) -> None:
        self._kill_engine()
        self._engine, self._exchange, self._hosts_user_code = Engine.OTHER, None, False

    def _insist(self, exchange: _Exchange) -> None:
        """One huge sum in a user's rules can keep the engine from ever answering."""
        is_fresh = self._engine is Engine.OTHER
        if not (self._hosts_user_code and (is_fresh or self._aim is Aim.PAUSE)):
            return
        if self._clock() - exchange.sent_at < DEAF_SECONDS:
            self._wake_in(POLL_SECONDS)
        elif is_fresh:
            self._kill()
        else:
            self.abandon()

    def _take(self, status: Status) -> None:
        if status.run and (self.run is None or status.trials != self._heard_trials):
            self._advanced_at, self._heard_trials = self._clock(), status.trials
        if status.note and status.note != self._status.note:
            self._tell_note(status.note)
        if self._engine is Engine.BEHIND and (status.trials >= self.trials or (status.error and status.run)):
            self._engine = Engine.CURRENT
        if self._engine is not Engine.BEHIND:
            self._status = status
        if self._owed and not status.error:
            if status.trials >= self._owed:
                self._owed, self._must_tell = 0, self.running or self._aim is Aim.PAUSE
            return
        if self._must_tell:
            return  # This snapshot is older than the latest order.
        if status.error:
            was_asked = self.running or bool(self._owed)
            self._engine, self._status = Engine.OTHER, self._status._replace(error=status.error)
            self._rest()
            if was_asked:
                self._tell_error(status.error)
        elif self._aim is Aim.PAUSE:
            self._rest()
        elif self.long_run and self.trials > self.goal:  # It was past the goal when it heard of it.
            self.run_to(self.goal)
        else:
            self.goal = max(self.goal, self.trials)
            self._aim = Aim.RUN if self.paced and not status.paced else self._aim

    def _plan(self) -> None:
        """When to wake next, after an answer."""
        if self._must_tell or (self.running and self._engine is Engine.OTHER):
            self._wake_in(0)
        elif self.refilling:
            is_long = self._clock() - self._asked_at > NOTICED_SECONDS
            self._wake_in(POLL_SECONDS if is_long else _BATCH_POLL_SECONDS)
        elif self.running:
            self._wake_in(POLL_SECONDS if self.long_run and self.trials else _BATCH_POLL_SECONDS)
        elif self.run is None and self._engine is Engine.OTHER and not self._status.error:
            self._wake_in(max(0.0, self._warm_at - self._clock()))
        elif self.run is None and self._hosts_user_code and self.compiling:
            self._wake_in(WARM_UP_SECONDS)

    # A subclass joins the machine to an engine, a timer and the user.

    def _send(self, order: Order) -> None:
        """Pass an order to the engine. Its outcome goes to `answered` or `lost`."""
        raise NotImplementedError

    def _kill_engine(self) -> None:
        """No answer to an earlier order may come after this."""
        raise NotImplementedError

    def _wake_in(self, seconds: float | None) -> None:
        """Call `wake` then, in place of any earlier wish. None is never."""
        raise NotImplementedError

    def _tell_change(self) -> None:
        raise NotImplementedError

    def _tell_note(self, note: str) -> None:
        raise NotImplementedError

    def _tell_error(self, error: Exception) -> None:
        raise NotImplementedError

    def _tell_stuck(self) -> None:
        """Pause was pressed while a user's rules would not give way."""
        raise NotImplementedError
