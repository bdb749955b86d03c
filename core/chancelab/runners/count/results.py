"""What counting has proved so far."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Any

import numpy as np

from chancelab import wording
from chancelab.model.axis import Axis
from chancelab.model.by_measure import ByMeasure
from chancelab.model.displayed import Tabular
from chancelab.model.exact import Exact, as_float
from chancelab.model.notes import Note
from chancelab.model.rational import rational
from chancelab.parsing import Number

TOLERANCE = 1e-12

_MOST_DECIMALS = 12
_NEGLIGIBLE = 1e-9


class Stop(StrEnum):
    """Why counting stopped."""

    RUNNING = "running"
    COMPLETE = "complete"
    TOLERANCE = "tolerance"
    UNFINISHED = "unfinished"
    WORK = "work"
    TIME = "time"
    MEMORY = "memory"


_REASONS = {
    Stop.TOLERANCE: " That is within the tolerance.",
    Stop.UNFINISHED: " It belongs to trials that pass the cap on draws.",
    Stop.WORK: " Counting stopped at its budget of work.",
    Stop.TIME: " Counting stopped at its budget of time.",
    Stop.MEMORY: " Counting stopped at its budget of memory.",
}


@dataclass(frozen=True)
class Finding:
    """What counting proves about one measure.

    `rejected` and `endless` are chances among all trials. Every other chance is a share of the rest.

    Attributes:
        bounds: The lowest and highest that the mean can be; equal if it is known as a fraction. None if it is
            infinite, or while any probability is unresolved and the measure is not known to be bounded.
        unresolved: The probability not yet counted, any of which may belong to any value.
        rejected, endless: The chances found of being set aside, and of never ending.
        infinite: The sign of the mean, if that is infinite.
        rounded: Whether it was worked out in floating point. The bounds allow for that.
        states: How many the rules were merged into; 0 if each way was followed by itself.
        distribution: Value → the probability counted for it. None while counting goes on.
        tail: The probability that `distribution` leaves out, with `unresolved`.
        error: How far each probability in `distribution` may be off, in proportion to itself.
        why: What has kept the mean from being known, in the user's terms.
    """

    bounds: tuple[Fraction, Fraction] | None
    unresolved: Fraction = Fraction(1)
    rejected: Fraction = Fraction(0)
    endless: Fraction = Fraction(0)
    infinite: int = 0
    rounded: bool = False
    states: int = 0
    distribution: Mapping[Any, Fraction] | None = None
    tail: Fraction = Fraction(1)
    error: Fraction = Fraction(0)
    why: str = ""

    @property
    def is_empty(self) -> bool:
        """Whether it is proven that no trial has a result."""
        return not (self.unresolved or self.bounds or self.infinite)

    def is_within(self, tolerance: float) -> bool:
        """Whether the mean is known that closely, and to several digits even if it is tiny."""
        if not self.bounds or not self.unresolved:
            return not self.unresolved
        low, high = self.bounds
        size = min(Fraction(1), 1000 * max(low, -high))
        return self.unresolved <= tolerance and high - low <= tolerance * size

    @property
    def endless_text(self) -> str:
        if not self.endless:
            return ""
        chance = chance_text(self.endless, self.rounded, at_least=bool(self.unresolved))
        rest = " The answers are over the trials that end." if self.bounds or self.infinite else ""
        return f"Play never ends, with chance {chance}.{rest}"

    @property
    def rounded_text(self) -> str:
        is_rounded = self.rounded and self.bounds and not self.unresolved
        return "Worked out in floating point, as fractions would take too long." if is_rounded else ""

    def answer(self, is_chance: bool, distribution: Any) -> Exact | None:
        """As a solver would give it, if it is known to the tolerance. `distribution` may be a function."""
        if not self.is_within(TOLERANCE) or not (self.bounds or self.infinite):
            return None
        low, high = self.bounds or (self.infinite * math.inf,) * 2
        mean = low if low == high else as_float((low + high) / 2)
        said = [self.endless_text, self.rounded_text, "The mean is infinite." if self.infinite else ""]
        if self.unresolved and low != high:
            said.append(f"Proven to within {wording.scientific(1.1 * as_float(high - low))}.")
        note = " ".join(filter(None, said))
        ending = float(1 - self.endless / (1 - self.rejected))
        if not is_chance:
            return Exact(mean, distribution, note=note, ending=ending)
        rest = (self.distribution or {}).get(0) if self.rounded and not self.unresolved else None
        other = 1 - mean if low == high else as_float(rest or 1 - (low + high) / 2)
        found = Exact(mean, {0: other, 1: mean}, complement=other, note=note, ending=ending)
        found.error = as_float(high - low) if self.unresolved else 0.0
        return found

    @property
    def listed(self) -> Mapping[Any, Number] | None:
        """The distribution as a solver would give it, if what it leaves out is negligible."""
        if self.distribution is None or self.tail > _NEGLIGIBLE:
            return None
        if not self.error:
            return self.distribution
        return {value: as_float(chance) for value, chance in self.distribution.items()}


@dataclass(frozen=True, kw_only=True)
class Enclosure(Finding, Tabular):
    """A finding with its histogram. `shares` is the probability counted into each slot of `axis`."""

    is_chance: bool
    axis: Axis
    shares: tuple[float, ...]

    @classmethod
    def of(cls, found: Finding, is_chance: bool, axis: Axis) -> "Enclosure":
        chances = found.distribution or {}
        slots = axis.slots([float(value) for value in chances])
        shares = np.bincount(slots, [as_float(each) for each in chances.values()], axis.bars + 2)
        return cls(**vars(found), is_chance=is_chance, axis=axis, shares=tuple(shares.astype(float).tolist()))

    def chance(self, value: Any) -> tuple[Fraction, Fraction]:
        """The bounds on the probability of one value."""
        return self.around(self._counted.get(rational(value), Fraction(0)))

    def around(self, counted: Fraction) -> tuple[Fraction, Fraction]:
        """The bounds on a probability of which so much has been counted."""
        return counted * (1 - self.error), min(Fraction(1), counted * (1 + self.error) + self.tail)

    def share_text(self, counted: Fraction) -> str:
        """A probability of which so much has been counted: one number if the mean is known, or its bounds."""
        low, high = self.around(counted)
        is_sharp = not self.unresolved and high - low <= _NEGLIGIBLE and counted > 1000 * self.tail
        return bounds_text(counted if is_sharp else low, counted if is_sharp else high, is_chance=True)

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
        return [(share, min(1.0, share + float(self.tail))) for share in self.shares]

    @property
    def exact(self) -> Exact | None:
        """The answer as a solver would give it, if it is fully counted."""
        return None if self.unresolved else self.answer(self.is_chance, self.listed)

    @property
    def text(self) -> str:
        """The mean or its bounds, for people."""
        if self.infinite:
            return wording.number(self.infinite * math.inf)
        if self.bounds and self.rounded and not self.unresolved:
            return bounds_text(self.bounds[0], self.bounds[0], self.is_chance)
        return "no proven bounds" if self.bounds is None else bounds_text(*self.bounds, self.is_chance)


@dataclass(frozen=True)
class Counted(ByMeasure[Enclosure], Tabular):
    """Maps each measure's name to its `Enclosure`.

    Attributes:
        paths: How many ways through the rules have been followed one by one, without those set aside.
        unresolved: The most probability that is not yet counted, for any measure.
        unfinished: The part of `unresolved` that belongs to trials found to pass the cap on draws.
        rejected: The probability found to be set aside. Every other probability is a share of the rest.
        notes: About a user's rules.
        unchecked: Lines that no measure depends on, in which a rare mistake may have been missed.
    """

    measures: Mapping[str, Enclosure]
    stop: Stop
    paths: int
    unresolved: Fraction
    unfinished: Fraction
    rejected: Fraction = Fraction(0)
    notes: tuple[Note, ...] = ()
    unchecked: tuple[int, ...] = ()

    @property
    def states(self) -> int:
        """The most that any measure has needed; 0 if each way was followed by itself."""
        return max(found.states for found in self.values())

    @property
    def endless(self) -> Fraction:
        """The probability found of never ending."""
        return max(found.endless for found in self.values())

    @property
    def complete(self) -> bool:
        return not self.unresolved

    @property
    def rejected_text(self) -> str:
        """How much was set aside, as a sentence to follow another. Nothing if none was."""
        if not self.rejected:
            return ""
        rounded = all(found.rounded for found in self.values())
        share = wording.capitalised(chance_text(self.rejected, rounded, at_least=not self.complete))
        return f" {share} of trials are set aside, and the answers are over the rest."

    @property
    def extent(self) -> str:
        """The states or the ways, for people."""
        if self.states:
            return f"{wording.plural(self.states, 'state')} of the rules"
        return f"{wording.plural(self.paths, 'way')} through the rules"

    @property
    def remarks(self) -> str:
        """All else that a reader should know, as sentences to follow another."""
        found = sorted(self.values(), key=lambda each: each.unresolved)
        said = [each.why for each in found if each.why][-1:]
        said += [found[0].endless_text, *(each.rounded_text for each in found)]
        said = list(filter(None, dict.fromkeys([*said, unchecked_text(self.unchecked)])))
        return self.rejected_text + "".join(f" {each}" for each in said)

    @property
    def summary(self) -> str:
        """How far counting got, for people."""
        ways, more = self.extent, self.remarks
        if self.complete:
            return f"Counted in full: {ways}.{more}"
        rest = wording.percent(self.unresolved, 1 - self.unresolved)
        return f"Counted {ways}, which leaves {rest} unresolved.{_REASONS.get(self.stop, '')}{more}"

    def __repr__(self) -> str:
        return (
            f"Counted({'; '.join(f'{name}: {found.text}' for name, found in self.items())}. {self.summary})"
        )


def unchecked_text(lines: tuple[int, ...]) -> str:
    if not lines:
        return ""
    which = f"Lines {wording.listed(lines)} affect" if lines[1:] else f"Line {lines[0]} affects"
    return f"{which} no result, and could not be checked for mistakes in every case."


def chance_text(chance: Fraction, rounded: bool, at_least: bool) -> str:
    if at_least and chance < 1:
        return "at least " + bounds_text(chance, Fraction(1), is_chance=True).split(" to ")[0]
    fraction = "" if rounded else wording.fraction_text(chance)
    return wording.percent(chance, 1 - chance) + (f" ({fraction})" if fraction else "")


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
