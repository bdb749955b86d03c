"""What counting has proved so far."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Any

from chancelab import wording
from chancelab.model.axis import Axis
from chancelab.model.by_measure import ByMeasure
from chancelab.model.exact import Exact
from chancelab.model.notes import Note
from chancelab.runners.count.outcomes import rational

_MOST_DECIMALS = 12


class Stop(StrEnum):
    """Why counting stopped."""

    RUNNING = "running"
    COMPLETE = "complete"
    TOLERANCE = "tolerance"
    UNFINISHED = "unfinished"
    TIME = "time"
    MEMORY = "memory"


_REASONS = {
    Stop.TOLERANCE: " That is within the tolerance.",
    Stop.UNFINISHED: " It belongs to trials that pass the cap on draws.",
    Stop.TIME: " Counting stopped at its budget of time.",
    Stop.MEMORY: " Counting stopped at its budget of memory.",
}


@dataclass(frozen=True)
class Enclosure:
    """What counting says about one measure.

    Attributes:
        bounds: The lowest and highest that the mean can be; equal if fully counted. None while any
            probability is unresolved, unless the measure is known to be bounded.
        unresolved: The probability not yet counted, any of which may belong to any value.
        shares: The probability counted into each slot of `axis`.
        distribution: Value → the probability counted for it. None while counting goes on.
    """

    bounds: tuple[Fraction, Fraction] | None
    unresolved: Fraction
    is_chance: bool
    axis: Axis
    shares: tuple[float, ...]
    distribution: Mapping[Any, Fraction] | None

    def chance(self, value: Any) -> tuple[Fraction, Fraction]:
        """The bounds on the probability of one value."""
        low = self._counted.get(rational(value), Fraction(0))
        return low, low + self.unresolved

    def slot_chances(self) -> dict[int, Fraction]:
        """`shares` as exact fractions, for the slots that hold anything."""
        chances: dict[int, Fraction] = {}
        slots = self.axis.slots([float(value) for value in self._counted]).tolist()
        for slot, chance in zip(slots, self._counted.values(), strict=True):
            chances[slot] = chances.get(slot, 0) + chance
        return chances

    @property
    def _counted(self) -> Mapping[Any, Fraction]:
        if self.distribution is None:
            raise ValueError("Only the last snapshot of a count has the distribution.")
        return self.distribution

    @property
    def slot_bounds(self) -> list[tuple[float, float]]:
        """The bounds on the probability of each slot of `axis`, as floats for drawing."""
        return [(share, min(1.0, share + float(self.unresolved))) for share in self.shares]

    @property
    def exact(self) -> Exact | None:
        """The answer as a solver would give it, if it is fully counted."""
        if self.unresolved or self.bounds is None:
            return None
        mean = self.bounds[0]
        return Exact.chance(mean) if self.is_chance else Exact(mean, self.distribution)

    @property
    def text(self) -> str:
        """The mean or its bounds, for people."""
        return "no proven bounds" if self.bounds is None else bounds_text(*self.bounds, self.is_chance)


@dataclass(frozen=True)
class Counted(ByMeasure[Enclosure]):
    """Maps each measure's name to its `Enclosure`.

    Attributes:
        paths: How many ways through the rules have been counted, without those set aside.
        unresolved: The probability of all that is not yet counted.
        unfinished: The part of `unresolved` that belongs to trials found to pass the cap on draws.
        rejected: The probability found to be set aside. Every other probability is a share of the rest.
        notes: About a user's rules.
    """

    measures: Mapping[str, Enclosure]
    stop: Stop
    paths: int
    unresolved: Fraction
    unfinished: Fraction
    rejected: Fraction = Fraction(0)
    notes: tuple[Note, ...] = ()

    @property
    def complete(self) -> bool:
        return not self.unresolved

    @property
    def rejected_text(self) -> str:
        """How much was set aside, as a sentence to follow another. Nothing if none was."""
        if not self.rejected:
            return ""
        share = wording.percent(self.rejected, 1 - self.rejected)
        if not self.complete:
            share = "At least " + bounds_text(self.rejected, Fraction(1), is_chance=True).split(" to ")[0]
        elif fraction := wording.fraction_text(self.rejected):
            share += f" ({fraction})"
        return f" {share} of trials are set aside, and the answers are over the rest."

    @property
    def summary(self) -> str:
        """How far counting got, for people."""
        ways = wording.plural(self.paths, "way")
        if self.complete:
            return f"Counted in full: {ways} through the rules.{self.rejected_text}"
        rest = wording.percent(self.unresolved, 1 - self.unresolved)
        why = _REASONS.get(self.stop, "")
        return f"Counted {ways} through the rules, which leaves {rest} unresolved.{why}{self.rejected_text}"

    def __repr__(self) -> str:
        return (
            f"Counted({'; '.join(f'{name}: {found.text}' for name, found in self.items())}. {self.summary})"
        )


def bounds_text(low: Fraction, high: Fraction, is_chance: bool) -> str:
    """One number, or two rounded outwards so that they still enclose the truth."""
    if low == high:
        return wording.percent(low, 1 - low, 4) if is_chance else wording.number(low, 7)
    scale, unit = (100, "%") if is_chance else (1, "")
    gap = (high - low) * scale
    places = min(
        _MOST_DECIMALS, max(0, 1 - math.floor(math.log10(gap.numerator) - math.log10(gap.denominator)))
    )
    ends = math.floor(low * scale * 10**places), math.ceil(high * scale * 10**places)
    return " to ".join(_decimal(end, places) + unit for end in ends)


def _decimal(scaled: int, places: int) -> str:
    whole, part = divmod(abs(scaled), 10**places)
    return f"{'−' if scaled < 0 else ''}{whole:,}" + (f".{part:0{places}}" if part else "")
