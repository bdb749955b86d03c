"""What a count has proved, in words and as tables."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from chancelab import Exact, Experiment, wording
from chancelab.model.measures import Measure, is_averaged
from chancelab.runners.count.results import Counted, Enclosure, Stop
from chancelab.runners.count.walk import Budget
from chancelab.tables import Table
from chancelab.tables.builders import in_words
from chancelab.workers.counts import Progress
from chancelab.workers.jobs import Solution

_LONGEST_FRACTION = 10**20
UNSEEN = 1e-9
_SOLVER_ROUNDING = 1e-12


class Line(NamedTuple):
    """One measure. `agrees` is None unless there are both bounds and a solver's value."""

    label: str
    found: Enclosure
    solver: Exact | None

    @property
    def fraction(self) -> str:
        """Nothing unless there is one that can be read."""
        return "" if self.in_full is None else fraction_text(self.in_full)

    @property
    def in_full(self) -> Fraction | None:
        bounds = self.found.bounds
        return bounds[0] if bounds and bounds[0] == bounds[1] and not self.found.rounded else None

    @property
    def no_fraction(self) -> str:
        """Why an answer that is known has no fraction beside it."""
        if self.found.rounded_text:
            return "none: in floating point"
        is_long = self.in_full is not None and self.in_full.denominator > 1 and not self.fraction
        return "too long: in the exported table" if is_long else ""

    @property
    def no_bounds(self) -> str:
        if self.found.bounds or self.found.infinite:
            return ""
        return "none, as no trial ends" if self.found.is_empty else "none, as the measure has no limits"

    @property
    def agrees(self) -> bool | None:
        if self.solver and self.found.infinite:
            return self.solver.mean == self.found.infinite * math.inf
        if not (self.solver and self.found.bounds):
            return None
        low, high = self.found.bounds
        if self.solver.fraction is not None:
            return low <= self.solver.fraction <= high
        slack = _SOLVER_ROUNDING * max(1, abs(self.solver.mean))
        return low - slack <= self.solver.mean <= high + slack


def fraction_text(value: Fraction) -> str:
    readable = 1 < value.denominator < _LONGEST_FRACTION and abs(value.numerator) < _LONGEST_FRACTION
    return wording.signed(str(value)) if readable else ""


def lines_of(
    experiment: Experiment, counted: Counted, labels: Mapping[str, str], solution: Solution
) -> list[Line]:
    solved = {name: exact for name, exact in solution.exact.items() if name in solution.from_solver}
    return [
        Line(labels[m.name], counted[m.name], solved.get(m.name))
        for m in experiment.measures
        if is_averaged(m)
    ]


def answer_text(measure: Measure, found: Enclosure) -> str:
    """The mean in one line, beside a picture."""
    if not (is_averaged(measure) and (found.bounds or found.infinite)):
        return ""
    fraction, value = (
        Line("", found, None).fraction,
        wording.exact_text(e) if (e := found.exact) else found.text,
    )
    return ("" if found.is_chance else "mean ") + value + (f"  ({fraction})" if fraction else "")


def resolved_text(counted: Counted) -> str:
    return f"{wording.percent(1 - counted.unresolved, counted.unresolved)} of the probability is resolved"


def has_gaps(counted: Counted) -> bool:
    """Whether a distribution leaves out enough to be seen, though its mean may be known."""
    return any(found.tail > UNSEEN for found in counted.values())


def status_text(counted: Counted, budget: Budget, running: bool) -> str:
    """How far the count has come, and why it stopped."""
    ways = counted.extent
    if counted.complete:
        exact = "" if any(found.rounded for found in counted.values()) else ", so the answers are exact"
        bars = " The bars are still being counted." if running and has_gaps(counted) else ""
        return f"Complete: {ways}{exact}.{counted.remarks}{bars}"
    rest = f"{ways}, with {wording.percent(counted.unresolved, 1 - counted.unresolved)} unresolved."
    reasons = {
        Stop.RUNNING: "Stopped by you",
        Stop.TOLERANCE: f"Within the tolerance of {wording.scientific(budget.tolerance, 1)}",
        Stop.UNFINISHED: "The rest passes the cap on draws",
        Stop.WORK: "Stopped at its budget of work",
        Stop.TIME: f"Stopped at its budget of {budget.seconds:,g} seconds",
        Stop.MEMORY: f"Stopped at its budget of {budget.megabytes:,g} MB of memory",
    }
    return f"{'Counting' if running else reasons[counted.stop]}: {rest}{counted.remarks}"


def slot_text(progress: Progress, measure: str, slot: int) -> str:
    """The probability of one bar, or its bounds."""
    found = progress.counted[measure]
    low = _slot_chance(progress, measure, slot)
    fraction = fraction_text(low) if _has_fractions(progress, measure) else ""
    return f"{found.axis.label(slot)}: {found.share_text(low)}" + (f" = {fraction}" if fraction else "")


def _has_fractions(progress: Progress, measure: str) -> bool:
    found = progress.counted[measure]
    return measure in progress.slots and not (found.tail or found.error)


def _in_full(value: Fraction | None) -> str:
    return "" if value is None or value.denominator == 1 else wording.signed(wording.fraction_in_full(value))


def _slot_chance(progress: Progress, measure: str, slot: int) -> Fraction:
    if measure in progress.slots:
        return progress.slots[measure].get(slot, Fraction(0))
    return Fraction(progress.counted[measure].shares[slot])


def shown_slots(found: Enclosure) -> list[int]:
    """The bars of the axis, and those beyond its ends if anything has been counted there."""
    return [slot for slot, share in enumerate(found.shares) if share or 0 < slot <= found.axis.bars]


def count_table(title: str, lines: list[Line], progress: Progress, measure: str, chart: str) -> Table:
    """Each measure's mean, then each bar of one measure. Fractions are text."""
    rows: list[tuple[object, ...]] = [
        (
            line.label,
            "mean",
            *(
                line.found.bounds
                or [in_words(line.found.infinite * math.inf) if line.found.infinite else None] * 2
            ),
            _in_full(line.in_full),
            line.solver and in_words(line.solver.mean),
        )
        for line in lines
    ]
    found = progress.counted[measure]
    for slot in shown_slots(found):
        low = _slot_chance(progress, measure, slot)
        fraction = _in_full(low if _has_fractions(progress, measure) else None)
        rows.append((chart, found.axis.label(slot), *found.around(low), fraction, None))
    counted = progress.counted
    is_exact = counted.complete and not any(each.rounded for each in counted.values())
    for name, share in (("Set aside", counted.rejected), ("Never ends", counted.endless)):
        if share:
            most = share + counted.unresolved * (1 - counted.rejected - counted.endless)
            rows.append(
                (name, "share of all trials", share, most, _in_full(share if is_exact else None), None)
            )
    return Table(title, ("measure", "value", "at least", "at most", "fraction", "solver"), rows).trimmed()
