"""Whether a simulation and an exact answer disagree beyond any chance.

A correct pair fails one comparison with a chance of about e⁻⁴⁰, or 4 in 10¹⁸, so a live run may be looked
at as often as anyone likes. Shares are judged by Chernoff's bound and means by the empirical Bernstein
bound. Neither assumes that anything is near normal.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from chancelab import wording
from chancelab.model.axis import Axis, value_text
from chancelab.model.exact import Exact
from chancelab.model.notes import Note, Topic
from chancelab.model.results import Estimate, Run

WRONG = "Something is wrong"

_SURPRISE = 40

# How far a correct solver's floats may be off: in proportion, in a list of chances, and in a cdf.
_RELATIVE_ERROR = 1e-5
_LISTED_ERROR = 1e-9
_CDF_ERROR = 1e-5

# A chance of 0 may be rounding, or a tail that was cut off. Not so if it happens this early.
_ROUNDING = 1e-15
_CDF_ROUNDING = 1e-10
_TOO_EARLY = 1e-7

# Where a measure's range is unknown, no bound holds: a value too rare to be seen may carry the mean.
# The range is then taken to be far wider than what was seen, and a tail that is still growing is let be.
_WIDER = 10
_FEWEST_TRIALS = 1000
_HEAVY_TAIL = 0.02


@dataclass(frozen=True)
class Expected:
    """What the exact answer says that a run must show of one measure, as plain data.

    Attributes:
        shares: The probability of each slot of the axis, if that is known.
        error: How far each share may be off.
        unlisted: The most probability that can lie where the answer has none.
        blurred: Whether rounding can move a whole value across the edge of a bar.
        ends: The lowest and highest value that the measure is known to reach, or to stay within.
        bounded: Whether it stays within `ends`.
        excuse: Words that point to a known cause of disagreement.
    """

    mean: float
    shares: tuple[float, ...] = ()
    error: float = _LISTED_ERROR
    unlisted: float = _ROUNDING
    blurred: bool = False
    ends: tuple[float, ...] = ()
    bounded: bool = False
    excuse: str = ""

    @classmethod
    def of(cls, exact: Exact, axis: Axis) -> "Expected":
        """This works out the distribution, which may be slow."""
        found = axis.exact_shares(exact)
        if found is None:
            return cls(exact.mean)
        shares = tuple(found.tolist())
        if exact.cdf is not None or not exact.distribution:
            return cls(exact.mean, shares, _CDF_ERROR, _CDF_ROUNDING)
        unlisted = abs(1 - math.fsum(shares)) + _ROUNDING
        blurred = not (axis.step >= 1 or (axis.step and axis.width == axis.step and axis.bars > 1))
        listed = cls(exact.mean, shares, _LISTED_ERROR + unlisted, unlisted, blurred)
        return listed.reaching((value for value, chance in exact.distribution.items() if chance), True)

    def reaching(self, values: Iterable[float], bounded: bool) -> "Expected":
        """With `ends` that take in these values too."""
        known = [*self.ends, *map(float, values)]
        return replace(self, ends=(min(known), max(known)), bounded=bounded) if known else self

    def given_notes(self, notes: Iterable[Note]) -> "Expected":
        """With the `excuse` that a note about rounding gives."""
        line = next((note.line for note in notes if note.topic is Topic.ROUNDING), None)
        return replace(self, excuse=f"See the note on rounding in line {line}. ") if line else self

    @property
    def limits(self) -> tuple[float, ...]:
        """`ends`, if nothing at all lies beyond them."""
        return self.ends if self.bounded and self.unlisted < 2 * _ROUNDING else ()


def disagreements(run: Run, expected: Mapping[str, Expected]) -> dict[str, str]:
    """For each measure on which the two cannot both be right, a sentence that says how they differ."""
    found = {name: disagreement(run[name], each) for name, each in expected.items() if name in run.measures}
    return {name: words for name, words in found.items() if words}


@lru_cache(maxsize=16)
def disagreement(estimate: Estimate, expected: Expected) -> str:
    if not estimate.finished:
        return ""
    how = _ruled_out(estimate, expected) or _in_the_mean(estimate, expected) or _in_a_bar(estimate, expected)
    return how and expected.excuse + how


def _ruled_out(estimate: Estimate, expected: Expected) -> str:
    histogram = estimate.histogram
    seen = [
        (histogram.examples[slot][0], f"“{histogram.axis.label(slot)}”")
        for slot in range(len(expected.shares))
        if histogram.counts[slot] and _most(expected, slot) <= _ROUNDING
    ]
    if expected.bounded and expected.shares:
        low, high = expected.ends
        margin = _RELATIVE_ERROR * max(abs(low), abs(high)) + _LISTED_ERROR
        records = filter(None, (estimate.lowest, estimate.highest))
        seen += [
            (r.trial, value_text(r.value)) for r in records if not low - margin <= r.value <= high + margin
        ]
    trial, what = min(seen, key=lambda each: each[0], default=(0, ""))
    if trial and trial * expected.unlisted < _TOO_EARLY:
        return f"Trial {trial:,} gave {what}, which the exact answer rules out."
    return ""


def _most(expected: Expected, slot: int) -> float:
    return sum(expected.shares[max(0, slot - expected.blurred) : slot + 1 + expected.blurred])


def _in_a_bar(estimate: Estimate, expected: Expected) -> str:
    """An unfinished trial might have ended in any bar, or been set aside."""
    histogram, trials = estimate.histogram, estimate.histogram.trials
    for slot in reversed(range(len(expected.shares))):
        count, share = histogram.counts[slot], expected.shares[slot]
        near = sum(histogram.counts[max(0, slot - expected.blurred) : slot + 1 + expected.blurred])
        too_many = _too_many(count, trials, _most(expected, slot), expected.error)
        if too_many or _too_many(estimate.finished - near, trials, 1 - share, expected.error):
            return (
                f"“{histogram.axis.label(slot)}” came up in {wording.percent(count / trials, decimals=3)} "
                f"of the trials, and its exact chance is {wording.percent(share, decimals=3)}."
            )
    return ""


def _too_many(count: int, trials: int, chance: float, error: float) -> bool:
    seen, most = count / trials, chance + error + _RELATIVE_ERROR * min(chance, 1 - chance)
    if seen <= most or most <= 0:
        return seen > most
    rest = (1 - seen) * math.log1p((most - seen) / (1 - most)) if seen < 1 else 0
    return trials * (seen * math.log1p((seen - most) / most) + rest) > _SURPRISE


def _in_the_mean(estimate: Estimate, expected: Expected) -> str:
    count, trials, mean = estimate.finished, estimate.histogram.trials, estimate.mean
    if count < 2 or not (estimate.lowest and estimate.highest) or (estimate.is_chance and expected.shares):
        return ""
    if math.isinf(expected.mean):
        return ""
    values = (estimate.lowest.value, estimate.highest.value, *expected.ends)
    width, gap = max(values) - min(values), expected.mean - mean
    spread = estimate.stderr * math.sqrt(count)
    if not expected.bounded:
        furthest = (estimate.highest if gap > 0 else estimate.lowest).value - mean
        if (
            count < max(trials, _FEWEST_TRIALS)
            or furthest * furthest >= _HEAVY_TAIL * count * spread * spread
        ):
            return ""
        width *= _WIDER
    chance = estimate.stderr * math.sqrt(2 * _SURPRISE) + width * 7 / 3 * _SURPRISE / (count - 1)
    unfinished = width * (1 - count / trials)
    error = _RELATIVE_ERROR * (spread + abs(expected.mean) / 10) + expected.error * width + _LISTED_ERROR
    if not abs(gap) > chance + unfinished + error:
        return ""
    seen, exact = wording.estimate_text(estimate), wording.number(expected.mean, 7)
    doubt = "" if expected.bounded else " Only a rare, extreme value could explain that."
    return f"The trials average {seen}, and the exact mean is {exact}.{doubt}"


def warning(label: str, how: str) -> str:
    return f"{WRONG}: simulation and exact answer disagree beyond any chance. {label}: {how}"
