"""What a count has proved, in words and as tables."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from chancelab import Exact, Puzzle, wording
from chancelab.model.measures import Measure, is_averaged
from chancelab.runners.count.results import Counted, Enclosure, Stop, bounds_text
from chancelab.runners.count.walk import Budget
from chancelab.tables import Table
from chancelab.workers.counts import Progress

_LONGEST_FRACTION = 10**20
_SOLVER_ROUNDING = 1e-12


class Line(NamedTuple):
    """One measure. `agrees` is None unless there are both bounds and a solver's value."""

    label: str
    found: Enclosure
    solver: Exact | None

    @property
    def fraction(self) -> str:
        bounds = self.found.bounds
        return fraction_text(bounds[0]) if bounds and bounds[0] == bounds[1] else ""

    @property
    def agrees(self) -> bool | None:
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
    puzzle: Puzzle, counted: Counted, labels: Mapping[str, str], exact: Mapping[str, Exact]
) -> list[Line]:
    solved = exact if puzzle.solve else {}
    return [
        Line(labels[m.name], counted[m.name], solved.get(m.name)) for m in puzzle.measures if is_averaged(m)
    ]


def answer_text(measure: Measure, found: Enclosure) -> str:
    """The mean in one line, beside a picture."""
    if not (is_averaged(measure) and found.bounds):
        return ""
    fraction, value = (
        Line("", found, None).fraction,
        wording.exact_text(e) if (e := found.exact) else found.text,
    )
    return ("" if found.is_chance else "mean ") + value + (f"  ({fraction})" if fraction else "")


def resolved_text(counted: Counted) -> str:
    return f"{wording.percent(1 - counted.unresolved, counted.unresolved)} of the probability is resolved"


def status_text(counted: Counted, budget: Budget, running: bool) -> str:
    """How far the count has come, and why it stopped."""
    ways = f"{wording.plural(counted.paths, 'way')} through the rules"
    if counted.complete:
        return f"Complete: {ways}, so the answers are exact.{counted.rejected_text}"
    rest = f"{ways}, with {wording.percent(counted.unresolved, 1 - counted.unresolved)} unresolved."
    reasons = {
        Stop.RUNNING: "Stopped by you",
        Stop.TOLERANCE: f"Within the tolerance of {wording.scientific(budget.tolerance, 1)}",
        Stop.UNFINISHED: "The rest passes the cap on draws",
        Stop.TIME: f"Stopped at its budget of {budget.seconds:,g} seconds",
        Stop.MEMORY: f"Stopped at its budget of {budget.megabytes:,g} MB of memory",
    }
    return (
        f"{'Counting, likeliest first' if running else reasons[counted.stop]}: {rest}{counted.rejected_text}"
    )


def slot_text(progress: Progress, measure: str, slot: int) -> str:
    """The probability of one bar, or its bounds."""
    found = progress.counted[measure]
    low = _slot_chance(progress, measure, slot)
    fraction = fraction_text(low) if measure in progress.slots and not found.unresolved else ""
    bounds = bounds_text(low, min(Fraction(1), low + found.unresolved), is_chance=True)
    return f"{found.axis.label(slot)}: {bounds}" + (f" = {fraction}" if fraction else "")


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
            *(line.found.bounds or (None, None)),
            line.fraction,
            line.solver and line.solver.mean,
        )
        for line in lines
    ]
    found = progress.counted[measure]
    for slot in shown_slots(found):
        low = _slot_chance(progress, measure, slot)
        fraction = "" if found.unresolved else fraction_text(low)
        rows.append(
            (chart, found.axis.label(slot), low, min(Fraction(1), low + found.unresolved), fraction, None)
        )
    if (counted := progress.counted).rejected:
        most = counted.rejected + counted.unresolved * (1 - counted.rejected)
        fraction = fraction_text(counted.rejected) if counted.complete else ""
        rows.append(("Set aside", "share of all trials", counted.rejected, most, fraction, None))
    return Table(title, ("measure", "value", "at least", "at most", "fraction", "solver"), rows).trimmed()
