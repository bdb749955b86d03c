"""Leaves out of a picture the states in the middle of a round, such as that between two players' throws."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import TypeAlias

Rows: TypeAlias = dict[int, dict[int, Fraction]]
"""State → target → chance. The first state is the start."""

_FEW = 12


def by_rounds(rows: Rows, stops: Sequence[Hashable]) -> Rows:
    """While there are more than a few states, drops all those at one stop that a loop passes through.

    Each loop keeps a stop, so an arrow is then one whole round, with the chance of all the ways through it.
    """
    start = stops[next(iter(rows))]
    while len(rows) > _FEW:
        onward: dict[Hashable, set[Hashable]] = defaultdict(set)
        for source, row in rows.items():
            onward[stops[source]].update(stops[target] for target in row)
        crowds = Counter(stops[state] for state in rows).most_common()
        midway = [stop for stop, _ in crowds if stop != start and _is_midway(stop, onward)]
        if not midway:
            break
        dropped = {state: row for state, row in rows.items() if stops[state] == midway[0]}
        rows = {state: _through(row, dropped) for state, row in rows.items() if state not in dropped}
    return rows


def _is_midway(stop: Hashable, onward: dict[Hashable, set[Hashable]]) -> bool:
    """Whether play comes back to it, but only by way of another."""
    reached = set(onward[stop])
    while more := set().union(*(onward[each] for each in reached)) - reached:
        reached |= more
    return stop in reached and stop not in onward[stop]


def _through(row: dict[int, Fraction], dropped: Rows) -> dict[int, Fraction]:
    chances: dict[int, Fraction] = defaultdict(Fraction)
    for between, first in row.items():
        for target, second in dropped.get(between, {between: Fraction(1)}).items():
            chances[target] += first * second
    return dict(chances)
