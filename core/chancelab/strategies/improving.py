"""Solves a process in fractions: evaluates a strategy, and switches choices until none helps.

It starts from a strategy that ends, and only one side switches at a time, and only for a gain. Every strategy
on the way therefore ends too, unless some loop pays for ever.
"""

from typing import Any

import gmpy2
import numpy as np
from numpy.typing import NDArray

from chancelab.errors import NoStrategy
from chancelab.runners.count.merging.flow import EXACT, Row, Work, components_of, flow
from chancelab.runners.count.meter import Meter
from chancelab.strategies.process import FAR, Mask, Process

_STRETCH = 3_000
_ENDLESS = "This game has no best strategy, as a player can go on gaining for ever by never ending it."
_CIRCLING = "This game has no best strategy that ends, as each player would rather wait for the other."


def worths_in_fractions(
    process: Process, allowed: Mask, distances: NDArray[np.int32], meter: Meter
) -> Work[list[Any]]:
    """The mean of the goal from each state, along the allowed arrows. None where play might not end."""
    solver = _Solver(process, allowed, distances, meter)
    meter.spend(len(process.targets) / 5, 200 * len(process))
    starts = np.flatnonzero(distances < FAR).tolist()
    due = meter.work + _STRETCH
    for members in (yield from components_of(solver.rows, starts, meter)):
        if members[1:] or members[0] in solver.rows[members[0]][0]:
            yield from solver.cycle(members)
        elif members[0] not in process.ends:
            solver.single(members[0])
        if meter.work > due:
            yield
            due = meter.work + _STRETCH
    return solver.values


class _Solver:
    """`rows` have only the allowed arrows, and `_gains` what each of those adds."""

    def __init__(self, process: Process, allowed: Mask, distances: NDArray[np.int32], meter: Meter) -> None:
        self._meter, self._signs, self._distances = meter, process.signs.tolist(), distances.tolist()
        self.values: list[Any] = [process.ends.get(state) for state in range(len(process))]
        self.rows: list[Row] = list(process.rows)
        self._gains: dict[int, list[Any]] = {}
        for state in {*process.sources[~allowed].tolist(), *process.sources[list(process.rewards)].tolist()}:
            arrows, (targets, chances) = process.arrows(state), self.rows[state]
            kept = np.flatnonzero(allowed[arrows.start : arrows.stop]).tolist()
            self.rows[state] = [targets[at] for at in kept], [chances[at] for at in kept]
            self._gains[state] = [process.rewards.get(arrows[at], 0) for at in kept]

    def _worths(self, state: int) -> list[Any]:
        worths = [self.values[target] for target in self.rows[state][0]]
        size = worths[0].denominator.bit_length() / 1000
        self._meter.spend(len(worths) * (0.5 + 1.5 * size**1.4))
        gains = self._gains.get(state)
        return [worth + gain for worth, gain in zip(worths, gains, strict=True)] if gains else worths

    def single(self, state: int) -> None:
        worths, sign = self._worths(state), self._signs[state]
        if sign:
            self.values[state] = max(worths) if sign > 0 else min(worths)
        else:
            self.values[state] = sum(map(gmpy2.mul, worths, self.rows[state][1]))

    def cycle(self, members: list[int]) -> Work[None]:
        picks = {}
        for state in filter(self._signs.__getitem__, members):
            far = [self._distances[target] for target in self.rows[state][0]]
            picks[state] = far.index(min(far))
        tried = set()
        while True:
            yield from self._evaluate(members, picks)
            better = self._better(picks, -1) or self._better(picks, 1)
            if not better:
                return
            tried.add(tuple(picks.values()))
            picks |= better
            if tuple(picks.values()) in tried:
                raise NoStrategy(_CIRCLING)

    def _better(self, picks: dict[int, int], sign: int) -> dict[int, int]:
        found = {}
        for state in (state for state in picks if self._signs[state] == sign):
            worths = self._worths(state)
            if (best := max(worths) if sign > 0 else min(worths)) != worths[picks[state]]:
                found[state] = worths.index(best)
        return found

    def _evaluate(self, members: list[int], picks: dict[int, int]) -> Work[None]:
        """What leaves the cycle flows back along its arrows."""
        places = {state: at for at, state in enumerate(members)}
        backwards: list[Row] = [([], []) for _ in members]
        sources, leaves = dict.fromkeys(places.values(), EXACT(0)), []
        for state, at in places.items():
            (targets, chances), gains = self.rows[state], self._gains.get(state)
            for arrow in [picks[state]] if state in picks else range(len(targets)):
                target, chance = targets[arrow], chances[arrow]
                sources[at] += chance * gains[arrow] if gains else 0
                if target in places:
                    backwards[places[target]][0].append(at)
                    backwards[places[target]][1].append(chance)
                else:
                    sources[at] += chance * self.values[target]
                    leaves.append(at)
            self._meter.spend(len(targets))
        if not _all_reached(backwards, leaves):
            raise NoStrategy(_ENDLESS)
        found = yield from flow(backwards, len(members), sources, EXACT, self._meter)
        for state, value in zip(members, found.visits, strict=True):
            self.values[state] = value


def _all_reached(rows: list[Row], starts: list[int]) -> bool:
    seen = set(starts)
    waiting = list(seen)
    for state in waiting:
        waiting += (new := set(rows[state][0]) - seen)
        seen |= new
    return len(seen) == len(rows)
