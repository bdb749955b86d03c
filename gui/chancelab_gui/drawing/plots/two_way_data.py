"""What a two-way table shows, with no drawing."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chancelab import wording
from chancelab.model.axis import Axis
from chancelab.model.two_way import TwoWay
from chancelab.tables.questions import out_of

Slots = tuple[list[int], list[int]]
"""Those of the rows and of the columns."""

_VISIBLE = 5e-4
_ALL_NAMED = 12


@dataclass(frozen=True)
class TwoWayData:
    """Attributes:
    way: One of `TABLE_VIEWS`.
    wants_exact: Whether to show the chances even if there are trials.
    points: The two measures in each of the first trials, for a scatter plot.
    asked: The cells, by their slots, in which the question holds.
    """

    seen: TwoWay | None = None
    exact: TwoWay | None = None
    labels: tuple[str, str] = ("", "")
    way: str = "counts"
    wants_exact: bool = False
    points: tuple[NDArray[np.float64], ...] = ()
    asked: NDArray[np.bool_] | None = None
    hint: str = ""
    marked_trial: int = 0

    @cached_property
    def trials(self) -> int:
        return int(self.seen.cells.sum()) if self.seen else 0

    @property
    def is_exact(self) -> bool:
        return self.exact is not None and (self.wants_exact or not self.trials)

    @property
    def source(self) -> TwoWay | None:
        return self.exact if self.is_exact else self.seen if self.trials else None

    @property
    def axes(self) -> tuple[Axis, Axis]:
        assert self.source
        return self.source.axes

    @cached_property
    def cells(self) -> NDArray[Any]:
        """Whole numbers, or else shares."""
        assert self.source
        if self.way == "thousand":
            return np.asarray(out_of(self.source.cells))
        is_counted = self.way != "shares" and not self.is_exact
        return self.source.cells if is_counted else self.source.cells / (1 if self.is_exact else self.trials)

    @cached_property
    def slots(self) -> Slots:
        """Those to show: from the first to the last that is not negligible."""
        found = []
        for side, axis in enumerate(self.axes):
            totals = self.cells.sum(axis=1 - side)
            used = totals > (_VISIBLE if self.is_exact and self.way != "thousand" else 0)
            if self.exact and self.way != "thousand":
                used |= self.exact.cells.sum(axis=1 - side) > 10 * _VISIBLE
            if len(axis.names) == axis.bars <= _ALL_NAMED:
                used[1:-1] = True
            first, last = np.flatnonzero(used)[[0, -1]].tolist()
            found.append(list(range(first, last + 1)))
        return found[0], found[1]

    @cached_property
    def used_slots(self) -> Slots:
        """Those of `slots` that a trial has landed in, or is known to be able to."""
        used = self.cells + (self.exact.cells if self.exact else 0)
        rows, columns = self.slots
        return [row for row in rows if used[row].any()], [each for each in columns if used[:, each].any()]

    @property
    def heading(self) -> str:
        if self.way == "thousand":
            return f"out of 1,000, {'exact' if self.is_exact else f'from {self.trials:,} trials'}"
        return "exact chances" if self.is_exact else f"of {wording.plural(self.trials, 'trial')}"

    def spellings(self, value: Any) -> tuple[str, str]:
        """A cell's number in full, and in short."""
        if not value:
            return "·", "·"
        if self.cells.dtype.kind == "f":
            value = round(value, 13) or value
            return (
                ("<0.1%", "<1%")
                if value < 5e-4
                else (f"{value:.1%}" if value < 1 else "100%", "<1%" if value < 0.005 else f"{value:.0%}")
            )
        power = min(int(math.log10(value + 0.5) + 2e-4) // 3, 5)
        scaled = value / 1000**power
        return f"{value:,}", f"{scaled:.{1 if power and scaled < 9.95 else 0}f}{' kMBTQ'[power]}".strip()

    def describe(self, row: int | None, column: int | None) -> list[str]:
        """A cell, or with None a whole row or column."""
        named = zip(self.labels, self.axes, (row, column), strict=True)
        lines = [", ".join(f"{label}: {axis.label(slot)}" for label, axis, slot in named if slot is not None)]
        part = tuple(slice(None) if slot is None else slot for slot in (row, column))
        if self.seen and self.trials:
            count = int(self.seen.cells[part].sum())
            lines.append(f"{count:,} of {self.trials:,}: {wording.percent(count / self.trials)}")
        if self.exact:
            chance = float(self.exact.cells[part].sum())
            lines.append(f"exact: {wording.percent(round(chance, 13) or chance)}")
        return lines
