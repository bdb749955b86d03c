"""Exact answers to questions from the exact laws that are known already, with no counting."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from chancelab.errors import QuestionError
from chancelab.model.exact import Distribution, Exact, Unknown
from chancelab.model.measures import Measure, YesNo
from chancelab.model.spread import Cdf, Listed, cdf_moments, total
from chancelab.questions.formula import Formula, Value, Within, linear_terms
from chancelab.questions.inquiry import Asked, worked_out

NEVER = Unknown("Every trial is set aside.")

_CLEAR = 1e6
"""A chance is trusted if it is this many times what the law may leave out of it."""
_CDF_ERROR = 1e-13


def derived(
    asked: Asked,
    measure: Measure,
    known: Mapping[str, Exact],
    counted: Callable[[], Distribution | None] | None = None,
    whole_lists: bool = False,
) -> Exact | Unknown | None:
    """None if `known` does not settle it. `counted` lists the values where only a mean can be found here.

    With `whole_lists`, only a law that is complete and in fractions is used.
    """
    formula, is_chance = asked.formulas[measure.name], isinstance(measure, YesNo)
    if not asked.given and measure.name in known:
        return known[measure.name]
    try:
        found = _from_laws(asked, measure.name, formula, is_chance, known, whole_lists)
    except QuestionError as error:
        return Unknown(str(error))
    terms = None if asked.given or is_chance else linear_terms(formula)
    if terms is None or not all(name in known and math.isfinite(known[name].mean) for name in terms if name):
        return found
    means = {name: each.mean if each.fraction is None else each.fraction for name, each in known.items()}
    note = " ".join(dict.fromkeys(known[name].note for name in terms if name)).strip()
    mean = total([factor * means.get(name, 1) for name, factor in terms.items()])
    ending = min(each.ending for each in known.values()) if known else 1.0
    return Exact(mean, found.distribution if isinstance(found, Exact) else counted, note=note, ending=ending)


def _from_laws(
    asked: Asked, name: str, formula: Formula, is_chance: bool, known: Mapping[str, Exact], whole_lists: bool
) -> Exact | Unknown | None:
    found: Exact | Unknown | None
    for source, exact in _laws_of(asked, formula, known):
        if exact.cdf and exact.distribution is None and not whole_lists:
            found = _from_cdf(asked.given, formula, exact, exact.cdf)
        elif (listed := exact.listed) and not (whole_lists and not _is_whole(listed)):
            found = _from_list(asked, name, formula, is_chance, source, exact, listed)
        else:
            continue
        if found:
            return found
    return None


def _laws_of(asked: Asked, formula: Formula, known: Mapping[str, Exact]) -> Iterator[tuple[str, Exact]]:
    """The measures whose value settles both the condition and the formula."""
    needed = formula.names | (asked.given.names if asked.given else frozenset())
    for name, exact in sorted(known.items(), key=lambda each: bool(each[1].fixes)):
        if needed <= {name, *exact.fixes} and not (asked.given and exact.ending < 1):
            yield name, exact
    for exact in known.values():
        if exact.together and needed <= set(exact.together.fixes):
            yield "", exact.together


def _is_whole(listed: Listed) -> bool:
    return not listed.missing and not any(isinstance(p, float) for _, p in listed.pairs)


def _kept_values(
    asked: Asked, source: str, exact: Exact, listed: Listed
) -> Iterator[tuple[dict[str, Any], Any]]:
    """The measures that go with each value of `source` that meets the condition, and its chance."""
    for value, p in listed.pairs:
        values = {source: value} | {name: _plain(fix(value)) for name, fix in exact.fixes.items()}
        if not asked.given or worked_out(asked.inquiry.given, asked.given, values, True):
            yield values, p


def _plain(value: Any) -> Any:
    return int(value) if isinstance(value, bool) else value


def _may_miss(test: Formula | None, wanted: bool, source: str, listed: Listed) -> bool:
    """Whether a test may have the `wanted` result for values that are not listed."""
    if not isinstance(test, Within) or test.measure != source:
        return bool(listed.missing) and (wanted or test is not None)
    first, last = listed.pairs[0][0], listed.pairs[-1][0]
    ranges = (test if wanted else test.denied()).ranges
    return any(
        (listed.cut[0] and low < first) or (listed.cut[1] and high > last + 1e-9) for low, high in ranges
    )


def _from_list(
    asked: Asked, name: str, formula: Formula, is_chance: bool, source: str, exact: Exact, listed: Listed
) -> Exact | Unknown | None:
    terms: dict[Any, list[Any]] = defaultdict(list)
    for values, p in _kept_values(asked, source, exact, listed):
        terms[worked_out(name, formula, values, True)].append(p)
    chances = {value: total(terms[value]) for value in sorted(terms)}
    missing = listed.missing * _may_miss(asked.given, True, source, listed)
    kept = total(list(chances.values()))
    if kept <= _CLEAR * missing:
        return None if missing else NEVER
    unsure = [_may_miss(formula, answer, source, listed) for answer in (False, True)]
    if is_chance and missing and not asked.given and unsure[0] != unsure[1]:
        chances[unsure[1]] = chances.get(unsure[1], 0) + max(1 - kept, 0)
    if missing:
        chances, kept = {value: float(p) for value, p in chances.items()}, float(kept)
    if asked.given:
        chances, missing = {value: p / kept for value, p in chances.items()}, missing / kept
    if is_chance:
        no, yes = (chances.get(value, 0) for value in (0, 1))
        if any(p < _CLEAR * missing * doubt for p, doubt in zip((no, yes), unsure, strict=True)):
            return None
        found = Exact.chance(*((yes, no) if yes and no else (int(not no), int(not yes))))
    else:
        by_rarity = Listed(sorted(chances.items(), key=lambda each: each[1]), missing, (True, False))
        if not by_rarity.settles(lambda value: abs(float(value))):
            return None
        found = Exact.of(chances)
    found.note, found.ending = exact.note, exact.ending
    return found


def _from_cdf(given: Formula | None, formula: Formula, exact: Exact, cdf: Cdf) -> Exact | None:
    if not (given is None or (isinstance(given, Within) and given.measure)):
        return None
    kept = given.ranges if given else [(-math.inf, math.inf)]

    def under(end: float) -> float:
        if math.isinf(end):
            return float(end > 0)
        return min(max(cdf(end - 1 if isinstance(end, int) else math.nextafter(end, -math.inf)), 0.0), 1.0)

    def chance(ranges: list[tuple[float, float]]) -> float:
        shared = ((max(low, start), min(high, end)) for low, high in ranges for start, end in kept)
        return math.fsum(max(0.0, under(high) - under(low)) for low, high in shared if low < high)

    whole = chance(kept)
    if whole < _CLEAR * _CDF_ERROR:
        return None
    if isinstance(formula, Within) and formula.measure:
        yes, no = chance(formula.ranges), chance(formula.denied().ranges)
        is_point = not exact.whole and all(
            high - low < 1e-9 * abs(low) + 1e-300 for low, high in formula.ranges
        )
        if is_point and yes < _CLEAR * _CDF_ERROR * 1000:
            return Exact(
                Fraction(0), {0: 1, 1: 0}, complement=1, note="A continuous measure is never exactly that."
            )
        return Exact.chance(yes / whole, no / whole) if min(yes, no) > _CLEAR * _CDF_ERROR else None
    if not isinstance(formula, Value) or exact.sd is None:
        return None

    def narrowed(end: float) -> float:
        return (
            chance([(-math.inf, math.floor(end) + 1 if exact.whole else math.nextafter(end, math.inf))])
            / whole
        )

    found = Exact(0.0, cdf=narrowed, note="Integrated numerically, to about five digits.")
    found.whole, found.mean = exact.whole, exact.mean
    if listed := found.listed:
        found.mean = total([value * p for value, p in listed.pairs])
    elif moments := cdf_moments(narrowed, exact.mean):
        found.mean = moments.mean
    else:
        return None
    return found
