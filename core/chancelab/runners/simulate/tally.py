"""Counts outcomes in fixed memory.

The `record_*` functions run once per measure of every trial; `native/recording` has their compiled twins.
Small whole numbers each have a cell, so they cost one increment, and their sums and extremes are
worked out from the cells afterwards. Any other value goes to one of the parts of its bar.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from chancelab.model.axis import MAX_BARS, Axis
from chancelab.model.measures import Category, Measure, YesNo
from chancelab.model.profile import MOST_PARTS, Profile, finest, parts_of
from chancelab.model.results import Estimate, Histogram, Record, Run
from chancelab.model.two_way import TwoWay

EXAMPLES = 5
"""How many of its earliest trials each bar remembers."""

CELLS = 768
LOWEST_CELL = -128
ROW = CELLS + (MAX_BARS + 2) * MOST_PARTS + 4
"""A measure's counters: its cells, then its finest slots. The last two count trials without measures."""

SLOTS = MAX_BARS + 4
FIRSTS = 2000
"""So many first trials have their values kept."""

SET_ASIDE, UNFINISHED = ROW - 2, ROW - 1

EDGE, WIDTH, GROUPS, PARTS, CENTRE, TOTAL, SQUARES, LOWEST, LOWEST_AT, HIGHEST, HIGHEST_AT = range(11)
FIELDS = 11
"""A measure's row of floats. `GROUPS` counts the parts of all its bars.

Sums are taken about `CENTRE`, which keeps the variance accurate.
"""

TABLE_HEAD = 2
_CELLS_START = TABLE_HEAD + 2 * ROW

_VALUES = np.arange(LOWEST_CELL, LOWEST_CELL + CELLS, dtype=np.float64)


def record_at(counts: Any, examples: Any, counter: int, trial: int) -> int:
    """Each of these gives the place in the measure's row."""
    seen = counts[counter]
    counts[counter] = seen + 1
    if seen < EXAMPLES:
        examples[counter * EXAMPLES + seen] = trial
    return counter % ROW


def record_amount(counts: Any, examples: Any, sums: Any, measure: int, value: float, trial: int) -> int:
    row = measure * FIELDS
    # Rounding cannot take this product across a whole number of bars, so the part is always in its bar.
    place, groups = (value - sums[row + EDGE]) / sums[row + WIDTH] * sums[row + PARTS], sums[row + GROUPS]
    slot = int(min(place, groups)) + (0 if place == groups else 1) if place >= 0 else 0
    offset = value - sums[row + CENTRE]
    sums[row + TOTAL] += offset
    sums[row + SQUARES] += offset * offset
    if value < sums[row + LOWEST]:
        sums[row + LOWEST], sums[row + LOWEST_AT] = value, trial
    if value > sums[row + HIGHEST]:
        sums[row + HIGHEST], sums[row + HIGHEST_AT] = value, trial
    return record_at(counts, examples, measure * ROW + CELLS + slot, trial)


def record_whole(counts: Any, examples: Any, sums: Any, measure: int, value: Any, trial: int) -> int:
    if LOWEST_CELL <= value < LOWEST_CELL + CELLS and value == int(value):
        return record_at(counts, examples, measure * ROW + int(value) - LOWEST_CELL, trial)
    # NaN marks the batch as failed, as for any measure that is not a finite number.
    return record_amount(
        counts, examples, sums, measure, float(value) if value == int(value) else math.nan, trial
    )


def record_pair(table: Any, places: Sequence[int], trial: int) -> None:
    cell = table[TABLE_HEAD + places[table[0]]] + table[TABLE_HEAD + ROW + places[table[1]]]
    table[cell : cell + 2] = table[cell] + 1, table[cell + 1] or trial


class Batch(NamedTuple):
    """The flat arrays that a stretch of consecutive trials is recorded in.

    All batches share `firsts`, the values of the first trials. `table` is empty, or has: the rows of two
    measures; for each place in either row, its part of a cell's index; and the cells, each a
    count and a first trial.
    """

    counts: NDArray[np.int64]
    examples: NDArray[np.int64]
    sums: NDArray[np.float64]
    firsts: NDArray[np.float64]
    table: NDArray[np.int64]


class Kernel(Protocol):
    note: str
    """Something that the user should know about this kernel's speed, or nothing."""

    parallel: bool

    @property
    def can_be_quicker(self) -> bool: ...

    def quicken(self) -> None: ...

    def run(self, first: int, count: int, stop: Any, batch: Batch) -> None:
        """Record `count` trials from number `first` on. Once `stop[0]` is set, the batch is void."""


class Tally:
    """Trials 1 to N. Batches must be added in order, so that the examples are the earliest."""

    def __init__(
        self,
        measures: Sequence[Measure],
        axes: Mapping[str, Axis],
        seed: int,
        pair: tuple[str, str] | None = None,
    ) -> None:
        self.trials = 0
        self._measures, self._seed = measures, seed
        self._axes = [axes[measure.name] for measure in measures]
        self._blank = np.zeros((len(measures), FIELDS))
        self._blank[:, :TOTAL] = [
            (a.edge, a.width, a.bars * parts_of(a), parts_of(a), a.low + a.width * (a.bars // 2))
            for a in self._axes
        ]
        self._blank[:, LOWEST], self._blank[:, HIGHEST] = math.inf, -math.inf
        self._sums = self._blank.copy()
        self._counts = np.zeros((len(measures), ROW), np.int64)
        self._examples = np.zeros((len(measures) * ROW, EXAMPLES), np.int64)
        self._slots = [np.concatenate([a.slots(_VALUES), _slots_of_parts(a)]) for a in self._axes]
        self._firsts = np.full((FIRSTS, len(measures)), math.nan)
        self._pair, self._rows = pair, [[m.name for m in measures].index(name) for name in pair or ()]
        self._table = np.zeros((SLOTS * SLOTS if pair else 0, 2), np.int64)
        self._offsets = _VALUES - self._blank[:, CENTRE, None]
        self._history: list[NDArray[np.float64]] = []
        impossible = np.zeros((len(measures), ROW), bool)
        for row, (measure, slots, axis) in enumerate(zip(measures, self._slots, self._axes, strict=True)):
            if isinstance(measure, YesNo | Category):
                impossible[row, : len(slots)] = (slots == 0) | (slots > axis.bars)
        self._impossible = np.flatnonzero(impossible)

    def new_batch(self) -> Batch:
        size = self._counts.size
        table = np.zeros(_CELLS_START + self._table.size if self._pair else 0, np.int64)
        table[:2] = self._rows
        for side, row in enumerate(self._rows):
            slots = self._slots[row]
            table[TABLE_HEAD + side * ROW :][: len(slots)] = (
                2 * slots if side else _CELLS_START + 2 * SLOTS * slots
            )
        counters = np.zeros(size, np.int64), np.empty(size * EXAMPLES, np.int64)
        return Batch(*counters, self._blank.flatten(), self._firsts.reshape(-1), table)

    def is_sound(self, batch: Batch) -> bool:
        """Whether every value in the batch was one that its measure can hold."""
        return bool(np.isfinite(batch.sums[TOTAL::FIELDS]).all()) and not batch.counts[self._impossible].any()

    def add(self, batch: Batch, trials: int) -> None:
        counts, examples = self._counts.reshape(-1), batch.examples.reshape(-1, EXAMPLES)
        wanting = np.flatnonzero((batch.counts > 0) & (counts < EXAMPLES))
        for nth in range(EXAMPLES if len(wanting) else 0):
            wanting = wanting[(batch.counts[wanting] > nth) & (counts[wanting] + nth < EXAMPLES)]
            self._examples[wanting, counts[wanting] + nth] = examples[wanting, nth]
        counts += batch.counts
        if self._pair:
            cells, fresh = batch.table[_CELLS_START:].reshape(-1, 2), self._table[:, 0] == 0
            self._table[fresh, 1] = cells[fresh, 1]
            self._table[:, 0] += cells[:, 0]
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
        return Run(self._seed, self.trials, *unfinished, estimates, *rejected, two_way=self._two_way())

    def _two_way(self) -> TwoWay | None:
        if not self._pair:
            return None
        down, across = (self._axes[row] for row in self._rows)
        cells = self._table.reshape(SLOTS, SLOTS, 2)[: down.bars + 2, : across.bars + 2]
        return TwoWay(self._pair, (down, across), cells[..., 0].copy(), cells[..., 1].copy())

    @property
    def _rejected(self) -> int:
        return int(self._counts[0, SET_ASIDE])

    def _earliest(self, counter: int) -> list[int]:
        return self._examples[counter, : self._counts.flat[counter]].tolist()  # type: ignore[no-any-return]

    def _estimate(self, row: int, moments: NDArray[np.float64], history: NDArray[np.float64]) -> Estimate:
        axis, slots, sums = self._axes[row], self._slots[row], self._sums[row]
        records = [Record(float(sums[at]), int(sums[at + 1])) for at in (LOWEST, HIGHEST) if sums[at + 1]]
        used = np.flatnonzero(self._counts[row, : len(slots)])
        weights, examples = self._counts[row, used], self._examples[row * ROW + used]
        counts = np.zeros(axis.bars + 2, np.int64)
        np.add.at(counts, slots[used], weights)
        cells = used[used < CELLS].tolist()
        records += [Record(c + LOWEST_CELL, self._earliest(row * ROW + c)[0]) for c in cells[:1] + cells[-1:]]
        lowest, highest = min(records, default=None), max(records, default=None)
        _, finished, mean, stderr = moments.tolist()
        if lowest and highest and lowest.value == highest.value:  # No rounding error in a constant.
            mean, stderr = float(lowest.value), 0.0 if finished > 1 else math.nan
        firsts = self._firsts[: self.trials, row].copy()
        histogram = Histogram(
            axis.within(axis.limits, (record.value for record in records)),
            tuple(counts.tolist()),
            _earliest_by_slot(slots[used], examples, len(counts)),
            self.trials - self._rejected,
        )
        is_chance = isinstance(self._measures[row], YesNo)
        profile = self._profile(row, used, firsts)
        return Estimate(
            int(finished),
            mean,
            stderr,
            is_chance,
            histogram,
            lowest,
            highest,
            history,
            self._rejected,
            profile,
            firsts,
        )

    def _profile(self, row: int, used: NDArray[np.intp], firsts: NDArray[np.float64]) -> Profile:
        cells, parts = used[used < CELLS], used[used >= CELLS]
        if len(parts) and len(firsts) == self.trials:
            trials = np.flatnonzero(~np.isnan(firsts))
            values, at, weights = np.unique(firsts[trials], return_index=True, return_counts=True)
            return Profile.of(values, weights, trials[at] + 1)
        weights, examples = self._counts[row], self._examples[row * ROW : (row + 1) * ROW, 0]
        small = Profile.of(_VALUES[cells], weights[cells], examples[cells])
        if not len(parts):
            return small
        ends = float(self._sums[row, LOWEST]), float(self._sums[row, HIGHEST])
        return small + Profile.of_slots(
            finest(self._axes[row]), parts - CELLS, weights[parts], examples[parts], ends
        )


def _slots_of_parts(axis: Axis) -> NDArray[np.intp]:
    return np.concatenate([[0], np.repeat(np.arange(1, axis.bars + 1), parts_of(axis)), [axis.bars + 1]])


def _earliest_by_slot(
    slots: NDArray[np.intp], examples: NDArray[np.int64], size: int
) -> tuple[tuple[int, ...], ...]:
    """`examples` has a row for each of `slots`, with 0 where there is no trial."""
    owners, trials = np.repeat(slots, EXAMPLES)[examples.ravel() > 0], examples[examples > 0]
    order = np.lexsort((trials, owners))
    starts, ordered = np.searchsorted(owners[order], np.arange(size + 1)).tolist(), trials[order]
    return tuple(
        tuple(ordered[start : min(end, start + EXAMPLES)].tolist()) for start, end in pairwise(starts)
    )
