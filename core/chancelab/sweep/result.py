"""Collects a sweep's updates into something that can be drawn at any moment."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab.model.agreement import WRONG
from chancelab.model.displayed import Tabular
from chancelab.model.exact import Exact
from chancelab.model.notes import Note, Topic, distinct, warn_of
from chancelab.sweep.filling import Gap, Sample, Solved, Update, Worded, fill
from chancelab.sweep.plan import Sweep


@dataclass(frozen=True)
class Point:
    """All that is known so far of one point. `gap` says why it cannot be played, if it cannot."""

    solved: bool = False
    exact: Mapping[str, Exact] = field(default_factory=dict)
    unsolved: Mapping[str, str] = field(default_factory=dict)
    trials: int = 0
    unfinished: int = 0
    estimates: Mapping[str, Sample] = field(default_factory=dict)
    gap: str = ""
    wrong: Mapping[str, str] = field(default_factory=dict)
    rejected: int = 0
    notes: tuple[Note, ...] = ()

    def reason(self, measure: str) -> str:
        """Why a value of `measure` is missing or wrong here, or nothing."""
        if measure in self.wrong:
            return f"{WRONG}. {self.wrong[measure]}"
        if self.rejected and self.rejected == self.trials:
            return "Every trial was set aside."
        return self.gap or self.unsolved.get(measure, "")


class Series(NamedTuple):
    """One measure as arrays of the sweep's shape, with NaN where nothing is known."""

    exact: NDArray[np.float64]
    mean: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]

    @property
    def best(self) -> NDArray[np.float64]:
        """The exact value where there is one, else the estimate."""
        return np.where(np.isnan(self.exact), self.mean, self.exact)


class SweepResult(Tabular):
    """`points` maps each point to what is known of it, and `series` each measure to its arrays."""

    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self.points = dict.fromkeys(sweep.points(), Point())
        self.series = {
            name: Series(*(np.full(sweep.shape, np.nan) for _ in Series._fields)) for name in sweep.labels
        }
        self._notes: tuple[Note, ...] = ()
        self._solved = self._sampled = 0
        self._any_exact = False

    def apply(self, update: Update) -> None:
        if isinstance(update, Worded):
            self.sweep = replace(self.sweep, labels=update.labels)
            return
        at, before = update.at, self.points[update.at]
        if isinstance(update, Gap):
            point = replace(before, solved=True, gap=update.reason)
        elif isinstance(update, Solved):
            point = replace(before, solved=True, exact=update.exact, unsolved=update.unsolved)
            for name, exact in update.exact.items():
                self.series[name].exact[at], self._any_exact = exact.mean, True
        else:
            point = replace(
                before,
                trials=update.trials,
                unfinished=update.unfinished,
                estimates=update.estimates,
                wrong=dict(update.wrong),
                rejected=update.rejected,
                notes=update.notes,
            )
            self._notes = distinct([*self._notes, *update.notes])
            for name, sample in update.estimates.items():
                series = self.series[name]
                series.mean[at], (series.low[at], series.high[at]) = sample.mean, sample.interval
        self.points[at] = point
        self._solved += point.solved - before.solved
        self._sampled += self._settled_trials(point) - self._settled_trials(before)

    @property
    def rejected(self) -> int:
        """The trials set aside, at all points together."""
        return sum(point.rejected for point in self.points.values())

    @property
    def notes(self) -> tuple[Note, ...]:
        """About a user's rules. A condition that is unmet at only some points is a `reason` there."""
        is_empty = self.done and not any(point.estimates for point in self.points.values())
        return tuple(note for note in self._notes if is_empty or note.topic is not Topic.CONDITION)

    @property
    def progress(self) -> float:
        """From 0 to 1. Solving and simulating count for half each, where there are both."""
        size, trials = self.sweep.size, self.sweep.trials
        if not trials:
            return self._solved / size
        sampled = self._sampled / (size * trials)
        return (self._solved / size + sampled) / 2 if self._any_exact else sampled

    @property
    def done(self) -> bool:
        return self._solved == self.sweep.size and self._sampled == self.sweep.size * self.sweep.trials

    def _settled_trials(self, point: Point) -> int:
        return self.sweep.trials if point.gap else point.trials


def run_sweep(sweep: Sweep, threads: int | None = None) -> SweepResult:
    """Fill a sweep to the end. Each note about a user's rules gives a `RulesNote` warning."""
    result = SweepResult(sweep)
    with closing(fill(sweep, threads)) as updates:
        for update in updates:
            result.apply(update)
    warn_of(result.notes)
    return result
