"""Solves a chain: how often, on average, each state is visited.

Strongly connected components are taken in order, and within one the cheapest state is eliminated first. A
pivot is the sum of what leaves a state, as in the method of Grassmann, Taksar and Heyman, so nothing is ever
subtracted from a rounded number, and each result keeps nearly all its digits.
"""

import heapq
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

import gmpy2
from gmpy2 import mpfr, mpq

from chancelab.runners.count.meter import Meter

T = TypeVar("T")

Row: TypeAlias = tuple[list[int], list[Any]]
"""The targets of a state's arrows, and their weights: exact, and above 0."""

Work: TypeAlias = Generator[None, None, T]
"""Something worked out in short stretches, between which other work may go on."""

EXACT, ROUNDED = mpq, mpfr

_BITS = 128
ERROR = mpq(1, 2**80)
"""A bound on the relative error of a rounded result. Each operation adds at most 2⁻¹²⁵ to it."""

_STRETCH = 3_000


class NeedsFractions(Exception):
    """Weights add up to more than 1 within a cycle, so `ERROR` would not hold."""


class Flow(NamedTuple):
    """`visits` are infinite in a cycle that is never left. `stuck` is all that flows into such cycles."""

    visits: list[Any]
    stuck: Any


def finished(work: Work[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]


def flow(
    rows: Sequence[Row | None],
    size: int,
    sources: dict[int, Any],
    number: Any,
    meter: Meter,
    proven: bool = True,
) -> Work[Flow]:
    """Of `size` states, those without a row keep what comes to them. `number` is `EXACT` or `ROUNDED`."""
    solver = _Solver([*rows, *[None] * (size - len(rows))], number, meter, proven)
    work = solver.run(sources)
    try:
        while True:
            with gmpy2.context(precision=_BITS):
                if next(work, False) is False:
                    return Flow(solver.visits, solver.stuck)
            yield
    finally:
        meter.bytes -= solver.bytes


class _Solver:
    def __init__(self, rows: list[Row | None], number: Any, meter: Meter, proven: bool) -> None:
        self._rows, self._number, self._meter, self._proven = rows, number, meter, proven
        self.visits: list[Any] = [0] * len(rows)
        self.stuck: Any = 0
        self.bytes = 0

    def _pay(self, operations: int, sample: Any, stored: int) -> None:
        """Fractions cost more as they grow."""
        thousands = sample.denominator.bit_length() / 1000 if type(sample) is mpq else 0
        self.bytes += (memory := int(stored * (100 + 250 * thousands)))
        self._meter.spend(operations * (0.4 + 1.5 * thousands**1.4), memory)

    def run(self, sources: dict[int, Any]) -> Iterator[None]:
        rows, visits, meter = self._rows, self.visits, self._meter
        for state, amount in sources.items():
            visits[state] = self._number(amount)
        components = yield from components_of(rows, sources, meter)
        arrows = states = 0
        due = meter.work + _STRETCH
        for members in reversed(components):
            state = members[0]
            if (row := rows[state]) is None:
                continue
            if len(members) == 1 and state not in row[0]:
                amount = visits[state]
                for target, weight in zip(*row, strict=False):
                    visits[target] += amount * weight
                arrows += len(row[0])
                states += 1
                if arrows < 200:
                    continue
                self._pay(arrows, amount, states)
                arrows = states = 0
            else:
                yield from self._cycle(members)
            if meter.work > due:
                yield
                due = meter.work + _STRETCH

    def _cycle(self, members: list[int]) -> Iterator[None]:
        rows, visits, number = self._rows, self.visits, self._number
        out: dict[int, dict[int, Any]] = {state: {} for state in members}
        into: dict[int, set[int]] = {state: set() for state in members}
        leak: dict[int, Any] = {}
        for state in members:
            weights, staying = out[state], 0
            for target, weight in zip(*rows[state] or (), strict=False):
                if target in out:
                    staying += weight
                    if target != state:
                        weights[target] = weights.get(target, 0) + number(weight)
                        into[target].add(state)
            if staying > 1 and number is ROUNDED and self._proven:
                raise NeedsFractions
            leak[state] = number(1 - staying)
            self._pay(2 + 2 * len(weights), None, 3 + len(weights))
        inflow = sum(visits[state] for state in members)
        is_left = any(value > 0 for value in leak.values()) and not gmpy2.is_infinite(mpfr(inflow))
        order = (yield from self._eliminate(out, into, leak)) if is_left else None
        if order is None:
            self.stuck += inflow
            for state in members:
                visits[state] = gmpy2.inf()
        for count, (state, pivot, feeders) in enumerate(reversed(order or ())):
            visits[state] = (visits[state] + sum(visits[each] * weight for each, weight in feeders)) / pivot
            self._pay(1 + len(feeders), visits[state], 1)
            if count % 256 == 255:
                yield
        for state in members:
            for target, weight in zip(*rows[state] or (), strict=False):
                if target not in into:
                    visits[target] += visits[state] * weight

    def _eliminate(
        self, out: dict[int, dict[int, Any]], into: dict[int, set[int]], leak: dict[int, Any]
    ) -> Work[list[tuple[int, Any, list[tuple[int, Any]]]] | None]:
        """Each state in turn, with its pivot and the arrows into it then. None if the visits are endless."""
        visits, order, meter = self.visits, [], self._meter
        heap = [(len(into[state]) * len(out[state]), -state) for state in out]
        heapq.heapify(heap)
        due = meter.work + _STRETCH
        while heap:
            cost, state = heapq.heappop(heap)
            if (state := -state) not in out or cost != len(into[state]) * len(out[state]):
                continue
            onward = out.pop(state)
            pivot = sum(onward.values(), leak[state])
            if pivot <= 0:
                return None
            shares = [(target, weight / pivot) for target, weight in onward.items()]
            lost, feeders = (
                leak[state] / pivot,
                [(each, out[each].pop(state)) for each in sorted(into[state])],
            )
            for target, share in shares:
                into[target].discard(state)
                visits[target] += visits[state] * share
            for feeder, weight in feeders:
                row = out[feeder]
                leak[feeder] += weight * lost
                for target, share in shares:
                    if target in row:
                        row[target] += weight * share
                    elif target != feeder:
                        row[target] = weight * share
                        into[target].add(feeder)
            for each in into[state].union(onward):
                heapq.heappush(heap, (len(into[each]) * len(out[each]), -each))
            order.append((state, pivot, feeders))
            meter.spend(3)
            self._pay((len(feeders) + 2) * (len(shares) + 1), pivot, 2 * len(feeders))
            if meter.work > due:
                yield
                due = meter.work + _STRETCH
        return order


def components_of(rows: Sequence[Row | None], starts: Iterable[int], meter: Meter) -> Work[list[list[int]]]:
    """Tarjan's method, without recursion. A component comes after all those that it leads to."""
    done = len(rows) + 1
    low, found, waiting = [0] * len(rows), [], []
    visited = 0
    for start in starts:
        if low[start]:
            continue
        low[start] = visited = visited + 1
        waiting.append(start)
        path = [(start, visited, iter((rows[start] or ((),))[0]))]
        while path:
            state, number, targets = path[-1]
            for target in targets:
                if not low[target]:
                    low[target] = visited = visited + 1
                    waiting.append(target)
                    path.append((target, visited, iter((rows[target] or ((),))[0])))
                    if not visited % _STRETCH:
                        meter.spend(_STRETCH)
                        yield
                    break
                if low[target] < low[state]:
                    low[state] = low[target]
            else:
                path.pop()
                if low[state] == number:
                    members: list[int] = []
                    while not members or members[-1] != state:
                        members.append(waiting.pop())
                        low[members[-1]] = done
                    found.append(members)
                elif low[state] < low[path[-1][0]]:
                    low[path[-1][0]] = low[state]
    return found
