"""Counts outcomes in fixed memory.

The `record_*` functions run once per measure of every trial; `native_tally` has their compiled twins.
Small whole numbers each have a cell, so they cost one increment, and their sums and extremes are
worked out from the cells afterwards. Any other value goes straight to its bar.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from chancelab.model.axis import MAX_BARS, Axis
from chancelab.model.measures import Category, Measure, YesNo
from chancelab.model.results import Estimate, Histogram, Record, Run

EXAMPLES = 5
"""How many of its earliest trials each bar remembers."""

CELLS = 768
LOWEST_CELL = -128
ROW = CELLS + MAX_BARS + 6
"""A measure's counters: its cells, then the slots of its axis. The last two count trials without measures."""

SET_ASIDE, UNFINISHED = ROW - 2, ROW - 1

EDGE, WIDTH, BARS, CENTRE, TOTAL, SQUARES, LOWEST, LOWEST_AT, HIGHEST, HIGHEST_AT = range(10)
FIELDS = 10
"""A measure's row of floats. Sums are taken about `CENTRE`, which keeps the variance accurate."""

_VALUES = np.arange(LOWEST_CELL, LOWEST_CELL + CELLS, dtype=np.float64)


def record_at(counts: Any, examples: Any, counter: int, trial: int) -> None:
    seen = counts[counter]
    counts[counter] = seen + 1
    if seen < EXAMPLES:
        examples[counter * EXAMPLES + seen] = trial


def record_amount(counts: Any, examples: Any, sums: Any, measure: int, value: float, trial: int) -> None:
    row = measure * FIELDS
    place = (value - sums[row + EDGE]) / sums[row + WIDTH]
    bars = sums[row + BARS]
    slot = 0
    if place >= 0:
        slot = int(min(place, bars)) + (0 if place == bars else 1)
    record_at(counts, examples, measure * ROW + CELLS + slot, trial)
    offset = value - sums[row + CENTRE]
    sums[row + TOTAL] += offset
    sums[row + SQUARES] += offset * offset
    if value < sums[row + LOWEST]:
        sums[row + LOWEST], sums[row + LOWEST_AT] = value, trial
    if value > sums[row + HIGHEST]:
        sums[row + HIGHEST], sums[row + HIGHEST_AT] = value, trial


def record_whole(counts: Any, examples: Any, sums: Any, measure: int, value: Any, trial: int) -> None:
    if LOWEST_CELL <= value < LOWEST_CELL + CELLS and value == int(value):
        record_at(counts, examples, measure * ROW + int(value) - LOWEST_CELL, trial)
    else:
        # NaN marks the batch as failed, as for any measure that is not a finite number.
        record_amount(
            counts, examples, sums, measure, float(value) if value == int(value) else math.nan, trial
        )


class Batch(NamedTuple):
    """The flat arrays that a stretch of consecutive trials is recorded in."""

    counts: NDArray[np.int64]
    examples: NDArray[np.int64]
    sums: NDArray[np.float64]


class Kernel(Protocol):
    note: str
    """Something that the user should know about this kernel's speed, or nothing."""

    parallel: bool

    def run(self, first: int, count: int, stop: Any, batch: Batch) -> None:
        """Record `count` trials from number `first` on. Once `stop[0]` is set, the batch is void."""


class Tally:
    """Trials 1 to N. Batches must be added in order, so that the examples are the earliest."""

    def __init__(self, measures: Sequence[Measure], axes: Mapping[str, Axis], seed: int) -> None:
        self.trials = 0
        self._measures, self._seed = measures, seed
        self._axes = [axes[measure.name] for measure in measures]
        self._blank = np.zeros((len(measures), FIELDS))
        self._blank[:, :TOTAL] = [
            (a.edge, a.width, a.bars, a.low + a.width * (a.bars // 2)) for a in self._axes
        ]
        self._blank[:, LOWEST], self._blank[:, HIGHEST] = math.inf, -math.inf
        self._sums = self._blank.copy()
        self._counts = np.zeros((len(measures), ROW), np.int64)
        self._examples = np.zeros((len(measures) * ROW, EXAMPLES), np.int64)
        self._slots = [np.concatenate([a.slots(_VALUES), np.arange(a.bars + 2)]) for a in self._axes]
        self._offsets = _VALUES - self._blank[:, CENTRE, None]
        self._history: list[NDArray[np.float64]] = []
        impossible = np.zeros((len(measures), ROW), bool)
        for row, (measure, slots, axis) in enumerate(zip(measures, self._slots, self._axes, strict=True)):
            if isinstance(measure, YesNo | Category):
                impossible[row, : len(slots)] = (slots == 0) | (slots > axis.bars)
        self._impossible = np.flatnonzero(impossible)

    def new_batch(self) -> Batch:
        size = self._counts.size
        return Batch(np.zeros(size, np.int64), np.empty(size * EXAMPLES, np.int64), self._blank.flatten())

    def is_sound(self, batch: Batch) -> bool:
        """Whether every value in the batch was one that its measure can hold."""
        return bool(np.isfinite(batch.sums[TOTAL::FIELDS]).all()) and not batch.counts[self._impossible].any()

    def add(self, batch: Batch, trials: int) -> None:
        counts, examples = self._counts.reshape(-1), batch.examples.reshape(-1, EXAMPLES)
        for counter in np.flatnonzero((batch.counts > 0) & (counts < EXAMPLES)):
            held = counts[counter]
            fresh = min(batch.counts[counter], EXAMPLES - held)
            self._examples[counter, held : held + fresh] = examples[counter, :fresh]
        counts += batch.counts
        mine, theirs = self._sums, batch.sums.reshape(-1, FIELDS)
        mine[:, TOTAL:LOWEST] += theirs[:, TOTAL:LOWEST]
        lower, higher = theirs[:, LOWEST] < mine[:, LOWEST], theirs[:, HIGHEST] > mine[:, HIGHEST]
        mine[lower, LOWEST:HIGHEST] = theirs[lower, LOWEST:HIGHEST]
        mine[higher, HIGHEST:] = theirs[higher, HIGHEST:]
        self.trials += trials

    def mark(self) -> None:
        """Keep the present estimates as a point of the convergence plot."""
        self._history.append(self._moments())

    def _moments(self) -> NDArray[np.float64]:
        """For each measure: trials, finished trials, mean and standard error."""
        finished = self.trials - int(self._counts[0, SET_ASIDE:].sum())
        moments = np.full((len(self._measures), 4), math.nan)
        moments[:, :2] = self.trials, finished
        if finished:
            cells, sums = self._counts[:, :CELLS], self._sums
            direct = self._counts[:, CELLS:SET_ASIDE].sum(axis=1)
            moments[:, 2] = (
                (cells * _VALUES).sum(axis=1) + sums[:, TOTAL] + direct * sums[:, CENTRE]
            ) / finished
        if finished > 1:
            weighted = cells * self._offsets
            total = weighted.sum(axis=1) + sums[:, TOTAL]
            squares = (weighted * self._offsets).sum(axis=1) + sums[:, SQUARES]
            moments[:, 3] = np.sqrt(
                np.maximum(squares - total * total / finished, 0) / (finished - 1) / finished
            )
        return moments

    def snapshot(self) -> Run:
        history = np.array(self._history).reshape(-1, len(self._measures), 4)
        moments = self._moments()
        estimates = {
            measure.name: self._estimate(row, moments[row], history[:, row])
            for row, measure in enumerate(self._measures)
        }
        unfinished = int(self._counts[0, UNFINISHED]), tuple(self._earliest(UNFINISHED))
        rejected = self._rejected, tuple(self._earliest(SET_ASIDE))
        return Run(self._seed, self.trials, *unfinished, estimates, *rejected)

    @property
    def _rejected(self) -> int:
        return int(self._counts[0, SET_ASIDE])

    def _earliest(self, counter: int) -> list[int]:
        return self._examples[counter, : self._counts.flat[counter]].tolist()  # type: ignore[no-any-return]

    def _estimate(self, row: int, moments: NDArray[np.float64], history: NDArray[np.float64]) -> Estimate:
        axis, slots, sums = self._axes[row], self._slots[row], self._sums[row]
        counts = [0] * (axis.bars + 2)
        examples: list[list[int]] = [[] for _ in counts]
        records = [Record(float(sums[at]), int(sums[at + 1])) for at in (LOWEST, HIGHEST) if sums[at + 1]]
        used = np.flatnonzero(self._counts[row, : len(slots)])
        for counter in used.tolist():
            counts[slots[counter]] += int(self._counts[row, counter])
            examples[slots[counter]] += self._earliest(row * ROW + counter)
        cells = used[used < CELLS].tolist()
        records += [Record(c + LOWEST_CELL, self._earliest(row * ROW + c)[0]) for c in cells[:1] + cells[-1:]]
        lowest, highest = min(records, default=None), max(records, default=None)
        _, finished, mean, stderr = moments.tolist()
        if lowest and highest and lowest.value == highest.value:  # No rounding error in a constant.
            mean, stderr = float(lowest.value), 0.0 if finished > 1 else math.nan
        earliest = tuple(tuple(sorted(trials)[:EXAMPLES]) for trials in examples)
        histogram = Histogram(
            axis.within(axis.limits, (record.value for record in records)),
            tuple(counts),
            earliest,
            self.trials - self._rejected,
        )
        is_chance = isinstance(self._measures[row], YesNo)
        return Estimate(
            int(finished), mean, stderr, is_chance, histogram, lowest, highest, history, self._rejected
        )
