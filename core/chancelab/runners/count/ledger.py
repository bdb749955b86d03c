"""Adds up the probabilities of the paths that have been counted."""

import math
from collections import defaultdict
from fractions import Fraction
from typing import Any

import numpy as np

from chancelab.errors import RulesError
from chancelab.model.ending import Ending, Played
from chancelab.model.measures import Amount, Category, Measure, YesNo, given
from chancelab.model.params import Params
from chancelab.parsing import number_text
from chancelab.runners.count.outcomes import rational
from chancelab.runners.count.results import Counted, Enclosure, Stop
from chancelab.runners.failures import blaming
from chancelab.runners.rules import Rules

_VALUE_BYTES = 300


def _limits(measure: Measure, params: Params) -> tuple[Fraction, Fraction] | None:
    if isinstance(measure, Amount):
        limits = given(measure.limits, params)
        known = limits is not None and all(map(math.isfinite, limits))
        return (rational(limits[0]), rational(limits[1])) if limits and known else None
    return Fraction(0), Fraction(len(measure.names) - 1 if isinstance(measure, Category) else 1)


class _Account:
    """One measure."""

    def __init__(self, rules: Rules, measure: Measure) -> None:
        self._measure, self._file = measure, rules.puzzle.file
        self._axis = rules.axes[measure.name]
        with blaming(self._file):
            self._limits = _limits(measure, rules.values)
        self._total = Fraction(0)
        self._shares = np.zeros(self._axis.bars + 2)
        self.chances: dict[Any, Fraction] = {}

    def add(self, tops: dict[Any, int], bottom: int) -> None:
        total: Any = 0
        for returned, top in tops.items():
            value = returned if type(returned) is int else rational(returned)
            self._check(value)
            self.chances[value] = self.chances.get(value, 0) + Fraction(top, bottom)
            total += value * top
        self._total += Fraction(total, bottom)
        slots = self._axis.slots([float(value) for value in tops])
        self._shares += np.bincount(slots, [top / bottom for top in tops.values()], len(self._shares))

    def _check(self, value: Any) -> None:
        if self._limits and not self._limits[0] <= value <= self._limits[1]:
            low, high = map(number_text, self._limits)
            cause = f"play returned {number_text(value)} for {self._measure.name}, outside its limits"
            raise RulesError(f"{cause} of {low} to {high}.", self._file)

    def enclosure(self, unresolved: Fraction, last: bool) -> Enclosure:
        bounds = None
        if self._limits or not unresolved:
            low, high = self._limits or (0, 0)
            bounds = self._total + unresolved * low, self._total + unresolved * high
        distribution = dict(sorted(self.chances.items(), key=lambda item: float(item[0]))) if last else None
        is_chance = isinstance(self._measure, YesNo)
        return Enclosure(
            bounds, unresolved, is_chance, self._axis, tuple(self._shares.tolist()), distribution
        )


class Ledger:
    """Fractions are slow, so paths wait as whole numbers over their denominators until `settle`."""

    def __init__(self, rules: Rules) -> None:
        self._accounts = {m.name: _Account(rules, m) for m in rules.puzzle.measures}
        self._pending: dict[tuple[Ending, tuple[Any, ...], int], int] = defaultdict(int)
        self._paths = 0
        self._unresolved, self._unfinished = Fraction(1), Fraction(0)

    def add(self, played: Played, top: int, bottom: int) -> None:
        """Count a path with the probability `top / bottom`."""
        self._pending[played.ending, tuple(played.measures.values()), bottom] += top
        self._paths += played.finished

    def settle(self) -> Fraction:
        """Bring the accounts up to date. Gives the probability that is still to be explored."""
        common = math.lcm(*{bottom for *_, bottom in self._pending})
        columns: list[dict[Any, int]] = [defaultdict(int) for _ in self._accounts]
        unfinished = 0
        for (ending, values, bottom), top in self._pending.items():
            top *= common // bottom
            unfinished += top if ending is Ending.UNFINISHED else 0
            for column, value in zip(columns, values, strict=False):
                column[value] += top
        self._pending.clear()
        for account, column in zip(self._accounts.values(), columns, strict=True):
            account.add(column, common)
        self._unresolved -= Fraction(sum(columns[0].values()), common)
        self._unfinished += Fraction(unfinished, common)
        return self._unresolved - self._unfinished

    @property
    def bytes(self) -> int:
        each = _VALUE_BYTES + self._unresolved.denominator.bit_length() // 4
        return each * sum(len(account.chances) for account in self._accounts.values())

    def snapshot(self, stop: Stop) -> Counted:
        self.settle()
        if stop is Stop.COMPLETE and self._unresolved:
            stop = Stop.UNFINISHED
        last = stop is not Stop.RUNNING
        found = {name: account.enclosure(self._unresolved, last) for name, account in self._accounts.items()}
        return Counted(found, stop, self._paths, self._unresolved, self._unfinished)
