"""The simulation threads: they tally trials in order, and give a snapshot at any time."""

import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, Self

import numpy as np

from chancelab.errors import RulesError
from chancelab.model.axis import Axis
from chancelab.model.results import Run
from chancelab.parsing import MAX_TRIALS, parse_seed, parse_threads
from chancelab.runners.rules import Rules
from chancelab.runners.simulate.kernels import load_kernel
from chancelab.runners.simulate.plain import PlainKernel
from chancelab.runners.simulate.tally import UNFINISHED, Batch, Kernel, Tally

BATCH_SECONDS = 0.02
POINTS_PER_DECADE = 48

# The watching pace: ten trials at once, ten times as many every three seconds, flat out from a million.
PACE_START = 10
PACE_DECADE_SECONDS = 3.0
PACE_END = 1_000_000
_PACE_TICK = 0.02

_LONG_RUN, _LONG_BATCHES = 50_000_000, 250
"""Quicker code pays with so many trials to go, if so many batches hold them: slow rules gain nothing."""


def _try(quicken: Callable[[], None]) -> None:
    with suppress(Exception):  # The run goes on as it is.
        quicken()


def default_threads() -> int:
    """All cores but one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, (cores or 1) - 1)


def next_checkpoint(trials: int) -> int:
    """The first count after `trials` that has a point in the convergence plot."""
    index = math.floor(POINTS_PER_DECADE * math.log10(trials)) if trials else 0
    while (point := round(10 ** (index / POINTS_PER_DECADE))) <= trials:
        index += 1
    return int(point)


class Status(NamedTuple):
    """A simulation at one instant. `run` is None until the rules are compiled."""

    run: Run | None = None
    target: int = 0
    paced: bool = False
    rate: float = 0.0
    note: str = ""
    error: Exception | None = None

    @property
    def trials(self) -> int:
        return 0 if self.run is None else self.run.trials

    @property
    def running(self) -> bool:
        return self.error is None and self.trials < self.target


class _Claim(NamedTuple):
    first: int
    trials: int
    stop: Any


class Simulation:
    """Tallies one experiment and seed in the background. Use it in a `with` block, or call `close`.

    Threads claim consecutive batches and add them in order, so the counts never depend on timing.
    """

    def __init__(
        self,
        rules: Rules,
        seed: int,
        threads: int | None = None,
        *,
        history: bool = True,
        axes: Mapping[str, Axis] | None = None,
        pair: tuple[str, str] | None = None,
        prompt: bool = False,
    ) -> None:
        """Ready-made `axes` spare the pilot run. The two measures of a `pair` are also tallied together.

        A `prompt` one starts on a question without compiling if it can, and compiles during a long run.
        """
        self._axes, self._pair, self._prompt = axes, pair, prompt
        self._quicken: Callable[[], None] | None = None
        self._rules, self._seed, self._history = rules, parse_seed(seed), history
        self._wanted_threads = default_threads() if threads is None else parse_threads(threads)
        self._lock = threading.RLock()
        self._work, self._settled = threading.Condition(self._lock), threading.Condition(self._lock)
        self._tally: Tally | None = None
        self._snapshot: Run | None = None
        self._error: Exception | None = None
        self._note = ""
        self._target = self._claimed = self._playing = 0
        self._size = 64
        self._stop = np.zeros(1, np.uint8)
        self._waiting: dict[int, tuple[Batch, int, Exception | None]] = {}
        self._pace: tuple[float, int] | None = None
        self._samples: deque[tuple[float, int]] = deque(maxlen=16)
        self._closed = False
        self._threads = [threading.Thread(target=self._prepare, name="chancelab-simulation", daemon=True)]
        self._threads[0].start()

    def run_to(self, trials: int = MAX_TRIALS, paced: bool = False) -> None:
        """Go on until `trials` are tallied, at the watching pace if `paced`."""
        with self._lock:
            if trials < self._claimed:
                self.pause()
            resting = self._done >= self._target
            self._target = max(min(trials, MAX_TRIALS), self._done)
            if not paced or self._pace is None or resting:
                self._pace = (time.monotonic(), max(self._done, PACE_START)) if paced else None
            self._samples.clear()
            self._work.notify_all()

    def pause(self) -> None:
        """Stop at the trials tallied so far. Batches under way are dropped."""
        with self._lock:
            self._stop[0] = 1
            self._stop = np.zeros(1, np.uint8)
            self._waiting.clear()
            self._target = self._claimed = self._done
            self._pace = None
            self._settled.notify_all()

    def status(self) -> Status:
        with self._lock:
            if self._tally and (self._snapshot is None or self._snapshot.trials != self._done):
                self._snapshot = self._tally.snapshot()
            self._samples.append((time.monotonic(), self._done))
            (then, before), (now, after) = self._samples[0], self._samples[-1]
            rate = (after - before) / (now - then) if now > then else 0.0
            return Status(self._snapshot, self._target, self._pace is not None, rate, self._note, self._error)

    def wait(self, progress: Callable[[int], object] | None = None) -> Run:
        """The run once it reaches its target. Raises whatever stopped it."""
        while not self._has_settled():
            if progress:
                progress(self._done)
        status = self.status()
        if status.error:
            raise status.error
        assert status.run is not None
        return status.run

    def follow(self) -> Iterator[Run | None]:
        """As `wait`, with the run so far ten times a second before it; None while the rules compile."""
        while not self._has_settled():
            yield self.status().run
        yield self.wait()

    def _has_settled(self) -> bool:
        """Waits only briefly, which lets Ctrl-C through on every system."""
        with self._lock:
            return bool(
                self._settled.wait_for(
                    lambda: self._error or (self._tally and self._done >= self._target), 0.1
                )
            )

    def wait_idle(self, seconds: float) -> bool:
        """Whether every thread is out of the rules within `seconds`."""
        with self._lock:
            return self._settled.wait_for(lambda: not self._playing, seconds)

    def close(self, seconds: float = 0.5) -> bool:
        """End the threads. False if one is still busy after `seconds`, compiling or stuck in the rules."""
        with self._lock:
            self._closed = True
            self.pause()
            self._work.notify_all()
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))
        return not any(thread.is_alive() for thread in self._threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _done(self) -> int:
        return self._tally.trials if self._tally else 0

    def _prepare(self) -> None:
        try:
            tally = Tally(self._rules.measures, self._axes or self._rules.axes, self._seed, self._pair)
            kernel = load_kernel(self._rules, self._seed, self._pair, self._prompt)
        except Exception as error:
            self._fail(error)
            return
        with self._lock:
            self._tally, self._note = tally, kernel.note
            self._quicken = kernel.quicken if kernel.can_be_quicker else None
            if self._pace:
                self._pace = time.monotonic(), PACE_START
            for _ in range(self._wanted_threads - 1 if kernel.parallel and not self._closed else 0):
                helper = threading.Thread(
                    target=self._play, args=(kernel, tally), name="chancelab-simulation"
                )
                helper.daemon = True
                helper.start()
                self._threads.append(helper)
            self._settled.notify_all()
        self._play(kernel, tally)

    def _fail(self, error: Exception) -> None:
        with self._lock:
            self._error = error
            self.pause()

    def _play(self, kernel: Kernel, tally: Tally) -> None:
        while claim := self._claim():
            started = time.perf_counter()
            parts = self._play_claim(kernel, tally, claim)
            seconds = time.perf_counter() - started
            with self._lock:
                self._playing -= 1
                if not claim.stop[0]:
                    rate = claim.trials / max(seconds, 1e-6)
                    if claim.trials == self._size or seconds > BATCH_SECONDS:
                        self._size = max(1, min(int(rate * BATCH_SECONDS), 16 * claim.trials))
                    self._waiting |= parts
                    self._merge(tally)
                if claim.stop[0] or self._done >= self._target:
                    self._settled.notify_all()

    def _claim(self) -> _Claim | None:
        with self._lock:
            while not self._closed:
                limit = self._claimed if self._error else min(self._target, self._allowance())
                if self._quicken and min(limit - self._claimed, _LONG_BATCHES * self._size) > _LONG_RUN:
                    threading.Thread(target=_try, args=(self._quicken,), daemon=True).start()
                    self._quicken = None
                if self._claimed < limit:
                    end = min(limit, self._claimed + self._size)
                    if self._history:
                        end = min(end, next_checkpoint(self._claimed))
                    claim = _Claim(self._claimed + 1, end - self._claimed, self._stop)
                    self._claimed = end
                    self._playing += 1
                    return claim
                self._work.wait(_PACE_TICK if self._pace and self._claimed < self._target else None)
            return None

    def _allowance(self) -> int:
        if self._pace:
            began, start = self._pace
            ticks = (time.monotonic() - began) // _PACE_TICK
            allowed = start * 10 ** min(ticks * _PACE_TICK / PACE_DECADE_SECONDS, 6)
            if allowed < PACE_END:
                return int(allowed)
            self._pace = None
        return MAX_TRIALS

    def _play_claim(
        self, kernel: Kernel, tally: Tally, claim: _Claim
    ) -> dict[int, tuple[Batch, int, Exception | None]]:
        """The claim as batches by first trial. A failure is narrowed down to its trial by halving."""
        batch = tally.new_batch()
        error: Exception | None = None
        try:
            kernel.run(claim.first, claim.trials, claim.stop, batch)
            if tally.is_sound(batch):
                return {claim.first: (batch, claim.trials, None)}
        except Exception as raised:
            error = raised
        if claim.stop[0]:
            return {}
        if claim.trials == 1:
            return {claim.first: self._explain(tally, claim, error)}
        half = claim.trials // 2
        parts = self._play_claim(kernel, tally, _Claim(claim.first, half, claim.stop))
        if not any(failure for _, _, failure in parts.values()):
            parts |= self._play_claim(
                kernel, tally, _Claim(claim.first + half, claim.trials - half, claim.stop)
            )
        return parts

    def _explain(
        self, tally: Tally, claim: _Claim, error: Exception | None
    ) -> tuple[Batch, int, Exception | None]:
        """Play a failed trial in Python, which knows the line. Rules cut short at the cap may also fail."""
        batch = tally.new_batch()
        try:
            PlainKernel(self._rules, self._seed).run(claim.first, 1, claim.stop, batch)
        except Exception as explained:
            return batch, 0, explained
        if batch.counts[UNFINISHED]:
            return batch, 1, None
        cause = f"the compiled rules failed where Python does not: {error or 'a measure is out of range'}."
        return batch, 0, RulesError(cause, self._rules.puzzle.file, None, claim.first)

    def _merge(self, tally: Tally) -> None:
        while part := self._waiting.pop(tally.trials + 1, None):
            batch, trials, error = part
            if error:
                self._fail(error)
                return
            point = next_checkpoint(tally.trials) if self._history else 0
            tally.add(batch, trials)
            if tally.trials == point:
                tally.mark()
