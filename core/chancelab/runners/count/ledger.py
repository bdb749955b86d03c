"""Adds up the probabilities of the paths that have been counted.

What is reported is divided by the probability that has not been set aside. Bounds then hold however much
more is set aside later, as they are widest if none is.
"""

import math
from collections import defaultdict
from fractions import Fraction
from typing import Any, TypeAlias

from chancelab.errors import RulesError
from chancelab.model.ending import Ending, Played
from chancelab.model.measures import Amount, Category, Measure, given
from chancelab.model.rational import rational
from chancelab.parsing import number_text
from chancelab.runners.count.results import Finding
from chancelab.runners.failures import blaming
from chancelab.runners.rules import Rules

_VALUE_BYTES = 300


Limits: TypeAlias = tuple[Fraction, Fraction] | None


def limits_for(rules: Rules, measure: Measure) -> Limits:
    if isinstance(measure, Amount):
        with blaming(rules.puzzle.file):
            limits = given(measure.limits, rules.values)
            known = limits is not None and all(map(math.isfinite, limits))
            return (rational(limits[0]), rational(limits[1])) if limits and known else None
    return Fraction(0), Fraction(len(measure.names) - 1 if isinstance(measure, Category) else 1)


def check_within(rules: Rules, measure: Measure, limits: Limits, value: Any) -> None:
    if limits and value is not None and not limits[0] <= value <= limits[1]:
        low, high = map(number_text, limits)
        cause = f"play returned {number_text(value)} for {measure.name}, outside its limits"
        raise RulesError(f"{cause} of {low} to {high}.", rules.puzzle.file)


class _Account:
    """One measure."""

    def __init__(self, rules: Rules, measure: Measure) -> None:
        self._rules, self._measure, self._limits = rules, measure, limits_for(rules, measure)
        self._total = Fraction(0)
        self.chances: dict[Any, Fraction] = {}

    def add(self, tops: dict[Any, int], bottom: int) -> None:
        total: Any = 0
        for returned, top in tops.items():
            value = returned if type(returned) is int else rational(returned)
            check_within(self._rules, self._measure, self._limits, value)
            self.chances[value] = self.chances.get(value, 0) + Fraction(top, bottom)
            total += value * top
        self._total += Fraction(total, bottom)

    def finding(self, unresolved: Fraction, kept: Fraction) -> Finding:
        bounds, total = None, self._total / kept
        if self._limits or not unresolved:
            low, high = self._limits or (0, 0)
            bounds = total + unresolved * low, total + unresolved * high
        distribution = dict(sorted(self.chances.items(), key=lambda item: float(item[0])))
        if kept != 1:
            distribution = {value: chance / kept for value, chance in distribution.items()}
        return Finding(bounds, unresolved, 1 - kept, distribution=distribution, tail=unresolved)


class Ledger:
    """Fractions are slow, so paths wait as whole numbers over their denominators until `settle`."""

    def __init__(self, rules: Rules) -> None:
        self._accounts = {m.name: _Account(rules, m) for m in rules.measures}
        self._pending: dict[tuple[Ending, tuple[Any, ...], int], int] = defaultdict(int)
        self.paths = 0
        self._unresolved, self._unfinished, self._kept = Fraction(1), Fraction(0), Fraction(1)

    def add(self, played: Played, top: int, bottom: int) -> None:
        """Count a path with the probability `top / bottom`."""
        self._pending[played.ending, tuple(played.measures.values()), bottom] += top
        self.paths += played.finished

    def settle(self) -> Fraction:
        """Bring the accounts up to date. Gives the share of what is kept that is still to be explored."""
        common = math.lcm(*{bottom for *_, bottom in self._pending})
        columns: list[dict[Any, int]] = [defaultdict(int) for _ in self._accounts]
        endings = dict.fromkeys(Ending, 0)
        for (ending, values, bottom), top in self._pending.items():
            top *= common // bottom
            endings[ending] += top
            for column, value in zip(columns, values, strict=False):
                column[value] += top
        self._pending.clear()
        for account, column in zip(self._accounts.values(), columns, strict=True):
            account.add(column, common)
        self._unresolved -= Fraction(endings[Ending.FINISHED] + endings[Ending.SET_ASIDE], common)
        self._unfinished += Fraction(endings[Ending.UNFINISHED], common)
        self._kept -= Fraction(endings[Ending.SET_ASIDE], common)
        return (self._unresolved - self._unfinished) / (self._kept or 1)

    @property
    def bytes(self) -> int:
        each = _VALUE_BYTES + self._unresolved.denominator.bit_length() // 4
        return each * sum(len(account.chances) for account in self._accounts.values())

    @property
    def unfinished(self) -> Fraction:
        return self._unfinished / (self._kept or 1)

    def finding(self, measure: str) -> Finding:
        """As of the last `settle`. With all set aside nothing is known, and the count will say why."""
        if not self._kept:
            return self._accounts[measure].finding(Fraction(1), Fraction(1))
        return self._accounts[measure].finding(self._unresolved / self._kept, self._kept)
