"""Stops rules in plain Python that never end: loops that make no draws, and trials that never finish."""

import ast
import itertools
import sys
import time
import traceback
from collections.abc import Callable
from contextvars import ContextVar

from chancelab.errors import RulesError
from chancelab.model import stream
from chancelab.model.remarks import SOURCE
from chancelab.model.trial import DRAW_CAP, SetAside, Trial, Unfinished
from chancelab.runners.source_code import file_text, parsed

PATIENCE_SECONDS = 5.0
_LATER_PATIENCE = 0.1
"""The share of that which other trials get, once one has been stuck."""

_SLOW_SECONDS = 1.0
_PROBE_SEED = 0xE2D
_SHORT_PROBES, _SHORT_CAP, _FULL_PROBES = 100, 5_000, 5

tick = itertools.cycle([not turn for gap in range(40, 90) for turn in range(gap)]).__next__
"""Loops in puzzle files call `look` when this is true. Its gaps vary, so that it misses no loop."""


class Stuck(BaseException):
    """Not an `Exception`, so that rules cannot swallow it."""


class Clock:
    """Times how long one play has gone without a draw. `place` is where it is stuck, if it is."""

    place: tuple[str, int] | None = None
    _draws = -1
    _since = 0.0
    _outermost: tuple[int, int, str] | None = None

    def __init__(self, trial: Trial, patience: float) -> None:
        self._trial, self._patience = trial, patience

    def look(self) -> None:
        if self.place:
            raise Stuck
        now, draws = time.monotonic(), min(self._trial._draws, self._trial._cap)
        if draws != self._draws:
            self._draws, self._since, self._outermost = draws, now, None
        elif now - self._since > self._patience / 2:
            # Of the loops that still turn, the inner ones do end.
            frame = sys._getframe(2)
            loop = sum(1 for _ in traceback.walk_stack(frame)), frame.f_lineno, frame.f_code.co_filename
            self._outermost = min(loop, self._outermost or loop)
            if now - self._since > self._patience:
                self.place = self._outermost[2], self._outermost[1]
                raise Stuck


clock: ContextVar[Clock | None] = ContextVar("clock", default=None)
"""That of the play under way. `prepare` and `solve` have none, and may take their time."""


def look() -> bool:
    if running := clock.get():
        running.look()
    return True


class Patience:
    """What is known about whether some rules end. It spares each stage of a run from waiting in turn."""

    def __init__(self, cap: int) -> None:
        self._cap = cap
        self.ends = False
        """Whether any trial has ended."""
        self._error: RulesError | None = None
        self._stuck: dict[int, RulesError] = {}

    def clock_for(self, trial: Trial, number: int | None) -> Clock:
        """Raises `RulesError` at once where there is no point in playing."""
        if self._error is None:
            return Clock(trial, PATIENCE_SECONDS)
        known = self._stuck.get(trial._start) if number else self._error
        if known and not trial.showing:
            raise RulesError(known.cause, known.file, known.line, number or known.trial)
        return Clock(trial, PATIENCE_SECONDS * _LATER_PATIENCE)

    def stuck(self, trial: Trial, timer: Clock, number: int | None) -> RulesError:
        assert timer.place
        cause = (
            "this loop seems never to end: it goes on and on without a draw. "
            "Check its condition, or move long work into prepare."
        )
        return self._remember(trial, RulesError(cause, *timer.place, number))

    def unfinished(
        self,
        trial: Trial,
        stop: Unfinished,
        began: float,
        number: int | None,
        play: Callable[[Trial], object],
    ) -> None:
        """Raise `RulesError` if `trial` passed a large cap, and no other trial ends either."""
        cap = self._cap
        if self.ends or trial._draws <= cap or (cap < DRAW_CAP and time.monotonic() - began < _SLOW_SECONDS):
            return
        if self._error is None:
            # Trials that end mostly do so early, so many short tries tell more than a few long ones.
            caps = [min(cap, _SHORT_CAP)] * _SHORT_PROBES + [cap] * _FULL_PROBES
            for probe, short in enumerate(caps, 1):
                if _ends(play, Trial(stream.trial_state(_PROBE_SEED, probe), short)):
                    self.ends = True
                    return
                if time.monotonic() - began > PATIENCE_SECONDS * (1 if probe > _SHORT_PROBES + 1 else 2):
                    break
        cause = (
            f"this seems never to end: the trial passed the cap of {cap:,} draws, and no other that was "
            "tried ended. Check the loop's condition. To have trials cut off, set a smaller DRAW_CAP."
        )
        raise self._remember(trial, RulesError(cause, *_loop_behind(stop), number))

    def _remember(self, trial: Trial, error: RulesError) -> RulesError:
        self._error = self._stuck[trial._start] = RulesError(error.cause, error.file, error.line, error.trial)
        return error


def _ends(play: Callable[[Trial], object], trial: Trial) -> bool:
    before = clock.set(Clock(trial, PATIENCE_SECONDS))
    try:
        play(trial)
    except (Unfinished, Stuck):
        return False
    except (SetAside, Exception, SystemExit):
        return True  # If with a mistake, the run will report it.
    finally:
        clock.reset(before)
    return trial._draws <= trial._cap


def _loop_behind(stop: BaseException) -> tuple[str | None, int | None]:
    """The outermost `while` that `stop` came through, or else the draw that raised it."""
    place: tuple[str | None, int | None] = None, None
    for frame, line in traceback.walk_tb(stop.__traceback__):
        if SOURCE in frame.f_globals:
            place = frame.f_code.co_filename, line
            for node in ast.walk(parsed(file_text(frame.f_globals, frame.f_code.co_filename))):
                if isinstance(node, ast.While) and node.lineno <= line <= (node.end_lineno or 0):
                    return place[0], node.lineno
    return place
