"""What a solved chain proves about one measure."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from typing import Any

from gmpy2 import mpq

from chancelab import wording
from chancelab.errors import RulesError
from chancelab.model.measures import Measure, expectation
from chancelab.model.rational import rational
from chancelab.runners.count.ledger import check_within, limits_for
from chancelab.runners.count.merging.chain import Chain
from chancelab.runners.count.merging.flow import ERROR
from chancelab.runners.count.merging.graph import Kind, mention
from chancelab.runners.count.merging.signals import Caution, Retry
from chancelab.runners.count.merging.totals import Totals
from chancelab.runners.count.results import Finding
from chancelab.runners.game import returns_at
from chancelab.runners.rules import Rules

_MANY_STATES = 100
_SAMPLED_STATES = 30_000


def fraction(number: Any) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))


def shortened(number: Any) -> Fraction:
    """A rounded result as a float's fraction, unless it is too small for one."""
    return Fraction(float(number)) if abs(number) > 1e-300 else fraction(number)


def finding(rules: Rules, measure: Measure, totals: Totals, rounded: bool, states: int) -> Finding:
    limits, kept = limits_for(rules, measure), totals.finished + totals.open
    found = Finding(
        None, Fraction(0), fraction(totals.rejected), fraction(totals.endless), 0, rounded, states
    )
    if not kept:
        return replace(found, distribution={}, tail=Fraction(0))
    error, chances = ERROR if rounded else 0, _by_value(rules, measure, limits, totals)
    found = replace(found, unresolved=min(Fraction(1), fraction(totals.open / kept * (1 + error))))
    if totals.sides is None:
        shares = {
            value: (shortened if rounded else fraction)(chances[value] / kept) for value in sorted(chances)
        }
        found = replace(found, distribution=shares, tail=found.unresolved, error=Fraction(rounded, 2**52))
    terms = [mpq(*value.as_integer_ratio()) * chance for value, chance in chances.items()]
    gained, lost = totals.sides or (sum(t for t in terms if t > 0), -sum(t for t in terms if t < 0))
    if gained is None or lost is None:
        if limits or totals.open or gained is lost:
            raise Retry(Caution.STATE)  # Endless gains and losses may cancel. Only their values can tell.
        return replace(found, infinite=1 if gained is None else -1)
    if totals.open and not limits:
        return found
    low, high = (totals.open * mpq(*each.as_integer_ratio()) for each in limits or (0, 0))
    slack = error * (gained + lost + abs(low) + abs(high))
    least, most = (
        fraction((gained - lost + low - slack) / kept),
        fraction((gained - lost + high + slack) / kept),
    )
    if ends := (min(chances), max(chances)) if chances and not totals.open else limits:
        least, most = max(least, Fraction(ends[0])), min(most, Fraction(ends[1]))
    return replace(found, bounds=(least, most))


def _by_value(rules: Rules, measure: Measure, limits: Any, totals: Totals) -> dict[Any, Any]:
    chances: dict[Any, Any] = defaultdict(int)
    for returned, chance in totals.values:
        value = measure.accept(returned)
        if value is None:
            given = "nothing" if returned is None else f"{returned!r:.80}"
            cause = f"play returned {given} for {measure.name}, which must be {expectation(measure)}."
            raise RulesError(cause, rules.puzzle.file, returns_at(rules.puzzle))
        value = value if type(value) is int else rational(value)
        check_within(rules, measure, limits, value)
        chances[value] += chance
    return chances


def why_so_many(chain: Chain) -> str:
    """In the user's terms: the draw, or the variable that takes the most values."""
    if chain.done and chain.blocked:
        return f"The draw on line {chain.blocked.place.line} has too many outcomes to list."
    stops, layouts = chain.machine.stops, chain.machine.layouts
    values: dict[str, set[Any]] = defaultdict(set)
    for state in chain.states[:: 1 + len(chain.states) // _SAMPLED_STATES]:
        stop = stops[state[0]]
        for name, form in zip(layouts[stop].names, state[1:], strict=True):
            words = mention(name) or f"a value on line {stop.place.line}"
            values["the result" if stop.kind is Kind.END else words].add(form)
    start = f"The rules have more than {wording.plural(len(chain.states), 'state')}"
    if len(chain.states) < _MANY_STATES or not values:
        return ""
    name = max(values, key=lambda each: len(values[each]))
    return f"{start}, mostly because {name} takes so many values: at least {len(values[name]):,}."
