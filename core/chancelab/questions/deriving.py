"""Exact answers to questions from the exact laws that are known already, with no counting."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from chancelab.errors import QuestionError
from chancelab.model.exact import Distribution, Exact, Unknown
from chancelab.model.measures import Measure, YesNo
from chancelab.model.spread import CLEAR, Listed, total
from chancelab.questions.cumulative import from_cdf, scaled_cdf
from chancelab.questions.formula import Formula, Values, Within, linear_terms
from chancelab.questions.inquiry import Asked, worked_out

NEVER = Unknown("Every trial is set aside.")

_MOST_UNLISTED = 20_000


def derived(
    asked: Asked,
    measure: Measure,
    known: Mapping[str, Exact],
    counted: Callable[[], Distribution | None] | None = None,
    whole_lists: bool = False,
) -> Exact | Unknown | None:
    """None if `known` does not settle it. `counted` lists the values where only a mean can be found here.

    With `whole_lists`, a mean is taken only from a law that is complete and in fractions.
    """
    formula, is_chance = asked.formulas[measure.name], isinstance(measure, YesNo)
    if not asked.given and measure.name in known:
        return known[measure.name]
    terms = None if asked.given or is_chance else linear_terms(formula)
    is_linear = terms is not None and all(
        name in known and math.isfinite(known[name].mean) for name in terms if name
    )
    try:
        found = _from_laws(asked, measure, known, whole_lists and not is_linear)
    except QuestionError as error:
        return Unknown(str(error))
    if terms is None or not is_linear:
        return found
    used = {name: known[name] for name in terms if name}
    means = {name: each.mean if each.fraction is None else each.fraction for name, each in used.items()}
    answer = Exact(
        total([factor * means.get(name, 1) for name, factor in terms.items()]),
        note=" ".join(dict.fromkeys(each.note for each in used.values())).strip(),
        ending=min((each.ending for each in used.values()), default=1.0),
        cdf=scaled_cdf(terms, used),
    )
    return (
        answer.with_law_of(found)
        if isinstance(found, Exact)
        else answer.listed_by(None if answer.cdf else counted)
    )


def _from_laws(
    asked: Asked, measure: Measure, known: Mapping[str, Exact], whole_lists: bool
) -> Exact | Unknown | None:
    found: Exact | Unknown | None
    plain = asked.in_terms_of({name: exact.formula for name, exact in known.items() if exact.formula})
    for each, source, exact, ways in _laws_of((asked, plain), measure.name, known):
        if exact.cdf and exact.distribution is None and not whole_lists:
            found = from_cdf(each.given, each.formulas[measure.name], source, exact, exact.cdf)
        elif (listed := exact.listed) and not (whole_lists and not listed.is_whole):
            found = _List(each, source, exact, listed, ways).answer(measure)
        else:
            continue
        if found:
            return found
    return None


def _laws_of(
    forms: Sequence[Asked], name: str, known: Mapping[str, Exact]
) -> Iterator[tuple[Asked, str, Exact, Sequence[Values]]]:
    """A measure that settles both the condition and the question, or else a list of all measures together."""
    needs = [each.formulas[name].names | (each.given.names if each.given else set()) for each in forms]
    for asked, needed in zip(forms, needs, strict=True):
        for source, exact in known.items():
            if needed == {source} and not (asked.given and exact.ending < 1):
                yield asked, source, exact, ()
    for exact in known.values():
        if exact.together and needs[0] <= set(exact.together[1][0]):
            yield forms[0], "", *exact.together


class _List:
    """The listed law of the measure `source`. It may stop short, and no answer may rest on what it lacks."""

    def __init__(
        self, asked: Asked, source: str, exact: Exact, listed: Listed, ways: Sequence[Values]
    ) -> None:
        """With `ways`, the listed values are places among those."""
        self._ways = ways
        self._asked, self._source, self._exact, self._listed = asked, source, exact, listed
        self._open = listed.open_ends(exact.limits)

    def _kept(self, value: Any) -> Values | None:
        """The measures that go with a value of the source, if they meet the condition."""
        values = self._ways[value] if self._ways else {self._source: value}
        given = self._asked.given
        return values if not given or worked_out(self._asked.inquiry.given, given, values, True) else None

    def _unlisted(self, name: str, formula: Formula) -> set[Any] | None:
        """The formula's results for the values beyond the list that meet the condition. None if unknown."""
        (low, high), pairs = self._exact.limits, self._listed.pairs
        beyond = [(low, pairs[0][0] - 1), (pairs[-1][0] + 1, high)]
        beyond = [ends for ends, is_open in zip(beyond, self._open, strict=True) if is_open]
        if not beyond:
            return set()
        if self._exact.whole and sum(end - start for start, end in beyond) < _MOST_UNLISTED:
            values = (
                value for start, end in beyond for value in range(math.ceil(start), math.floor(end) + 1)
            )
            return {worked_out(name, formula, kept, True) for kept in map(self._kept, values) if kept}
        given = self._asked.given
        ranges = given.ranges if isinstance(given, Within) and given.measure == self._source else None
        if ranges is not None and not self._reaches(ranges):
            return set()
        if not (isinstance(formula, Within) and formula.measure == self._source):
            return None
        sides = (formula.denied(), formula)
        return {answer for answer, side in enumerate(sides) if self._reaches(side.among(ranges))}

    def _reaches(self, ranges: list[tuple[float, float]]) -> bool:
        first, last, step = self._listed.pairs[0][0], self._listed.pairs[-1][0], self._exact.whole or 1e-9
        return any(
            (self._open[0] and low < first) or (self._open[1] and high > last + step) for low, high in ranges
        )

    def answer(self, measure: Measure) -> Exact | Unknown | None:
        name, formula, given = measure.name, self._asked.formulas[measure.name], self._asked.given
        terms: dict[Any, list[Any]] = defaultdict(list)
        for value, p in self._listed.pairs:
            if values := self._kept(value):
                terms[worked_out(name, formula, values, True)].append(p)
        chances = {value: total(terms[value]) for value in sorted(terms)}
        others, kept = self._unlisted(name, formula), total(list(chances.values()))
        missing = 0.0 if others == set() else self._listed.doubt
        if kept <= CLEAR * missing:
            return None if missing else NEVER
        if others is not None and len(only := {*others, *chances}) == 1:
            chances, kept, missing = {only.pop(): 1}, 1, 0.0
        elif missing:
            chances, kept = {value: float(p) for value, p in chances.items()}, float(kept)
        if others and len(others) == 1 and not given:  # All that is not listed belongs here.
            chances[min(others)] = chances.get(min(others), 0) + max(1 - kept, 0)
        if given:
            chances, missing = {value: Fraction(1) * p / kept for value, p in chances.items()}, missing / kept
        found = (
            self._chance(chances, missing, others)
            if isinstance(measure, YesNo)
            else self._mean(chances, missing)
        )
        if found:
            found.note, found.ending = self._exact.note, self._exact.ending
        return found

    def _chance(self, chances: Mapping[Any, Any], missing: float, others: set[Any] | None) -> Exact | None:
        no, yes = (chances.get(value, 0) for value in (0, 1))
        if any(p < CLEAR * missing for side, p in enumerate((no, yes)) if others is None or side in others):
            return None
        return Exact.chance(*((yes, no) if yes and no else (int(not no), int(not yes))))

    def _mean(self, chances: Mapping[Any, Any], missing: float) -> Exact | None:
        pairs = [pair for pair in chances.items() if pair[1]]
        by_rarity = Listed(sorted(pairs, key=lambda pair: pair[1]), missing, (True, False))
        is_flat = missing and not any(value for value, _ in pairs)
        if is_flat or not by_rarity.settles(lambda value: abs(float(value))):
            return None
        found = Exact.of(chances)
        if missing and any(self._listed.cut):
            found.listed = Listed(pairs, missing, (pairs[0][1] < 1e-3, pairs[-1][1] < 1e-3))
        return found
