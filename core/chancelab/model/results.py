"""A run: the immutable tally of trials 1 to N of one seed."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab.model.axis import Axis
from chancelab.model.by_measure import ByMeasure
from chancelab.model.displayed import Tabular
from chancelab.model.notes import Note
from chancelab.model.profile import NO_VALUES, Profile
from chancelab.model.statistics import student, wilson
from chancelab.model.two_way import TwoWay
from chancelab.parsing import Number, parse_share


class Record(NamedTuple):
    """An extreme value, and the first trial that reached it."""

    value: float
    trial: int


class Bar(NamedTuple):
    """One bar of a histogram. It holds the values from `low` to `high`."""

    label: str
    low: float
    high: float
    trials: int
    share: float


@dataclass(frozen=True)
class Histogram(Tabular):
    """`counts` and `examples` (the earliest few trial numbers) have one entry per slot of the axis.

    `trials` leaves out those set aside. Shares are of these, so with the unfinished ones they sum to 1.
    """

    axis: Axis
    counts: tuple[int, ...]
    examples: tuple[tuple[int, ...], ...]
    trials: int

    @property
    def shares(self) -> NDArray[np.float64]:
        return np.array(self.counts, dtype=np.float64) / max(self.trials, 1)

    def __iter__(self) -> Iterator[Bar]:
        """The bars in order, with those for values off the axis only if they hold any."""
        for slot, (count, share) in enumerate(zip(self.counts, self.shares, strict=True)):
            if count or 1 <= slot <= self.axis.bars:
                yield Bar(self.axis.label(slot), *self.axis.extent(slot), count, float(share))


class Convergence(NamedTuple):
    """The estimate and its 95% interval after each of a fixed series of counts of trials played."""

    trials: NDArray[np.float64]
    mean: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Estimate(Tabular):
    """What a run says about one measure. Before any trial has finished, the numbers are NaN."""

    finished: int
    mean: float
    stderr: float
    is_chance: bool
    histogram: Histogram
    lowest: Record | None
    highest: Record | None
    history: NDArray[np.float64]
    """Rows of trials, finished trials, mean and standard error."""
    rejected: int = 0
    profile: Profile = field(default=NO_VALUES, repr=False)
    firsts: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0), repr=False)
    """Its value in each of the first trials, or NaN where it has none."""

    @property
    def sd(self) -> float:
        """The standard deviation of the values seen, with n − 1."""
        return self.stderr * math.sqrt(self.finished)

    def quantile(self, share: Number | str) -> float:
        """The least value with that share of the trials at it or below, to within `resolution(share)`."""
        return self.profile.quantile(parse_share(share)).value

    @property
    def median(self) -> float:
        return self.quantile(0.5)

    def resolution(self, share: Number | str = 0.5) -> float:
        """How far `quantile(share)` may be from that of the very trials. It is 0 where it is exactly that."""
        found = self.profile.quantile(parse_share(share))
        return found.high - found.low

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval: Wilson's for a yes/no measure, Student's for a mean."""
        if not self.finished:
            return (0.0, 1.0) if self.is_chance else (-math.inf, math.inf)
        if self.is_chance:
            low, high = wilson(self.mean, self.finished)
        else:
            low, high = student(self.mean, self.stderr, self.finished)
        return float(low), float(high)

    @property
    def convergence(self) -> Convergence:
        """How the estimate got here. Without `history=True`, only its last point."""
        played = self.histogram.trials + self.rejected
        rows = self.history[self.history[:, 0] < played]
        rows = np.vstack([rows, [played, self.finished, self.mean, self.stderr]])
        trials, finished, mean, stderr = rows[rows[:, 1] > 0].T
        low, high = wilson(mean, finished) if self.is_chance else student(mean, stderr, finished)
        return Convergence(trials, mean, low, high)


@dataclass(frozen=True, eq=False)
class Run(ByMeasure[Estimate], Tabular):
    """Maps each measure's name to its `Estimate`.

    Of the `trials`, `rejected` were set aside by a condition, and `unfinished` passed the cap on draws.
    Neither kind has measures, so means are over the rest. `notes` are about a user's rules.
    """

    seed: int
    trials: int
    unfinished: int
    unfinished_examples: tuple[int, ...]
    measures: Mapping[str, Estimate]
    rejected: int = 0
    rejected_examples: tuple[int, ...] = ()
    notes: tuple[Note, ...] = ()
    two_way: TwoWay | None = None

    __hash__ = object.__hash__

    @property
    def kept(self) -> int:
        """The trials that were not set aside. Shares are of these."""
        return self.trials - self.rejected

    def __repr__(self) -> str:
        means = ", ".join(f"{name}={estimate.mean:.6g}" for name, estimate in self.items())
        aside = f", {self.rejected:,} set aside" if self.rejected else ""
        return f"Run({self.trials:,} trials{aside}, seed {self.seed}: {means})"
