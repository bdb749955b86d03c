"""What a class really got, and how that compares with chance. It never joins a run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chancelab import wording
from chancelab.model.axis import Axis, value_text
from chancelab.model.law import Law
from chancelab.model.measures import Category, Measure, YesNo, is_whole
from chancelab.model.profile import Profile
from chancelab.observed.luck import Luck, luck_of_count, luck_of_fit, luck_of_mean
from chancelab.questions.formula import Formula
from chancelab.questions.inquiry import Asked, worked_out

_NAMED = 6


@dataclass(frozen=True)
class Observed:
    """Each of the `values` of one measure came up so many `counts` of times.

    `given` is the condition that was in force when they were entered, and `guesses` are marks for the plot.
    """

    measure: str
    values: tuple[float, ...] = ()
    counts: tuple[int, ...] = ()
    given: str = ""
    guesses: tuple[float, ...] = ()

    def under(self, asked: Asked) -> Profile | None:
        """Those that meet the condition. None if the one measure cannot tell which do."""
        pairs, text = list(zip(self.values, self.counts, strict=True)), asked.inquiry.given
        if text != self.given:
            if self.given or not (asked.given and asked.given.names <= {self.measure}):
                return None
            pairs = [pair for pair in pairs if worked_out(text, asked.given, {self.measure: pair[0]}, False)]
        return Profile.of([value for value, _ in pairs], np.array([count for _, count in pairs], np.int64))


class Comparison(NamedTuple):
    """`seen` is the class's result in short, and `verdict` says how often chance alone does as much.

    `value` is its share or its mean, which answers the measure or question named `about`.
    """

    about: str
    results: int
    value: float
    seen: str
    verdict: str = ""
    luck: Luck | None = None


def impossible(values: Sequence[float], measure: Measure, axis: Axis | None, law: Law | None) -> str:
    """A sentence that names the values that cannot happen, or nothing."""
    low, high = axis.limits if axis and axis.limits else (-math.inf, math.inf)
    never = [
        _value_words(value, measure)
        for value in values
        if (is_whole(measure) and value % 1) or not low <= value <= high or (law and law.rules_out(value))
    ]
    named = never[:_NAMED] + [f"{len(never) - _NAMED:,} more"] * bool(never[_NAMED:])
    return f"{wording.listed(named)} cannot happen." if never else ""


def _value_words(value: float, measure: Measure) -> str:
    words = (measure.no, measure.yes) if isinstance(measure, YesNo) else getattr(measure, "names", ())
    is_named = isinstance(measure, YesNo | Category) and value in range(len(words))
    return f"“{words[int(value)]}”" if is_named else value_text(value)


def by_count(
    about: str, formula: Formula, measure: str, seen: Profile, chance: float | None, sure: bool
) -> Comparison:
    """For a question of yes or no. Its `chance` is `sure` if it is exact, and not simulated."""
    pairs = zip(seen.values.tolist(), seen.weights.tolist(), strict=True)
    hits = sum(count for value, count in pairs if worked_out(about, formula, {measure: value}, False))
    results = int(seen.weights.sum())
    found = Comparison(about, results, hits / results, f"{hits:,} of {results:,}")
    if chance is None:
        return found
    luck = luck_of_count(hits, results, chance)
    side = "or more" if luck.high else "or fewer"
    return _judged(found, luck, f"{hits:,}" if hits == results * luck.high else f"{hits:,} {side}", sure)


def by_values(
    measure: Measure, seen: Profile, law: Profile | None, sure: bool, missing: float = 0
) -> Comparison:
    """By the mean, or for a category by how far off its counts are. The law may lack `missing`."""
    results = int(seen.weights.sum())
    mean = float(seen.values @ seen.weights / results)
    is_named = isinstance(measure, Category)
    words = wording.plural(results, "result")
    found = Comparison(
        measure.name, results, mean, words if is_named else f"mean {wording.number(mean, 3)} from {words}"
    )
    if law is None or not law.weights.sum():
        return found
    chances = law.weights / law.weights.sum() * (1 - (missing and max(missing, 1e-11)))
    if isinstance(measure, Category):
        size = len(measure.names)
        counts, shares = (
            np.bincount(p.values.astype(int), w, size) for p, w in ((seen, seen.weights), (law, chances))
        )
        return _judged(
            found, luck_of_fit(counts.astype(int).tolist(), shares.tolist()), "counts this far off", sure
        )
    luck = luck_of_mean(
        seen.values.tolist(), seen.weights.tolist(), law.values, chances, binned=not law.is_sharp
    )
    return _judged(found, luck, f"a mean this {'high' if luck.high else 'low'}", sure)


def _judged(found: Comparison, luck: Luck, what: str, sure: bool) -> Comparison:
    if not luck.chance:
        never = f"Chance alone never gives {what}." if sure else f"The simulation has never given {what}."
        return found._replace(verdict=never, luck=luck)
    hedge = "under " if luck.below else "about " if luck.rough or not sure else ""
    often = (
        wording.one_in(luck.chance)
        if luck.chance < wording.RARE
        else wording.percent(luck.chance, decimals=0) + " of"
    )
    often = often.removeprefix("under ") if hedge == "under " else often
    return found._replace(verdict=f"Chance alone gives {what} in {hedge}{often} classes.", luck=luck)
