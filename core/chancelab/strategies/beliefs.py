"""A game with something hidden, for one player, as a process whose states are what the player can believe."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import gmpy2
import numpy as np
from gmpy2 import mpq

from chancelab.runners.count.merging.flow import EXACT, Row, Work, finished, flow
from chancelab.runners.count.meter import Meter
from chancelab.strategies.process import Process

_BELIEF_BYTES, _PART_BYTES = 600, 150

Belief = tuple[tuple[int, Any], ...]
"""The states that play may be in, each with its chance."""


class Spread(NamedTuple):
    """Where chance takes play before the next decision: the chance of each stop, and the mean gain."""

    stops: dict[int, Any]
    gain: Any
    may_stick: bool


def spread(process: Process, starts: Mapping[int, Any], meter: Meter) -> Spread:
    places = {state: at for at, state in enumerate(starts)}
    states, rows = list(starts), list[Row | None]()
    for state in states:
        targets, chances = process.rows[state]
        if process.signs[state] or not targets:
            rows.append(None)
            continue
        for target in targets:
            if places.setdefault(target, len(states)) == len(states):
                states.append(target)
        rows.append(([places[target] for target in targets], chances))
    meter.spend(10 + 2 * len(states))
    visits = finished(flow(rows, len(rows), dict(enumerate(starts.values())), EXACT, meter)).visits
    if any(type(each) is not mpq and gmpy2.is_infinite(each) for each in visits):
        return Spread({}, 0, True)
    stops, gain = {}, mpq(0)
    for state, row, amount in zip(states, rows, visits, strict=True):
        if row is None:
            stops[state] = amount
            gain += amount * process.ends.get(state, 0)
        elif process.rewards:
            gains = (process.rewards.get(arrow, 0) for arrow in process.arrows(state))
            gain += amount * sum(map(gmpy2.mul, gains, row[1]))
    return Spread(stops, gain, False)


class Beliefs:
    """Equal beliefs are merged. State 1 is the end, and state 2 a game that never ends.

    Attributes:
        keys: What is seen in each of its states that is a decision.
        onward: As in `Memory`.
    """

    def __init__(self, game: Process, keys: Mapping[int, int], meter: Meter) -> None:
        self._game, self._seen, self._meter = game, keys, meter
        self._rows: list[Row] = [([], []), ([], []), ([2], [mpq(1)])]
        self._gains: dict[tuple[int, int], Any] = {}
        self._numbers: dict[Belief, int] = {}
        self._waiting: list[tuple[int, Belief]] = []
        self.keys: dict[int, int] = {}
        self.onward: dict[tuple[int, int, int], int] = {}

    def process(self, sign: int) -> Work[Process]:
        game = self._game
        self._rows[0] = [self._after(-1, 0, {0: mpq(1)}, mpq(0))], [mpq(1)]
        for number, belief in self._waiting:
            targets = []
            for option in range(len(game.arrows(belief[0][0]))):
                starts, gain = defaultdict[int, Any](mpq), mpq(0)
                for state, chance in belief:
                    starts[game.rows[state][0][option]] += chance
                    gain += chance * game.rewards.get(game.arrows(state)[option], 0)
                targets.append(self._after(number, option, starts, gain))
            self._rows[number] = targets, [mpq(1)] * len(targets)
            yield
        firsts = np.cumsum([0, *(len(row[0]) for row in self._rows)])
        signs = np.zeros(len(self._rows), np.int8)
        signs[list(self.keys)] = sign
        every = np.array([target for row in self._rows for target in row[0]], np.int32)
        rewards = {int(firsts[max(state, 0)]) + option: gain for (state, option), gain in self._gains.items()}
        tables, table_of = [row[1] for row in self._rows], np.arange(len(signs), dtype=np.int32)
        return Process(firsts, every, signs, tables, table_of, {1: mpq(0)}, rewards)

    def _after(self, belief: int, option: int, starts: Mapping[int, Any], gain: Any) -> int:
        """The draw that follows a choice."""
        found = spread(self._game, starts, self._meter)
        if found.may_stick:
            return 2
        self._gains[belief, option] = gain + found.gain
        by_key = defaultdict[int | None, dict[int, Any]](dict)
        for state, chance in found.stops.items():
            by_key[self._seen.get(state)][state] = chance
        row: Row = [], []
        for key, chances in by_key.items():
            total = sum(chances.values())
            row[0].append(1 if key is None else self._number(key, chances, total))
            row[1].append(total)
            if key is not None:
                self.onward[belief, option, key] = row[0][-1]
        self._rows.append(row)
        return len(self._rows) - 1

    def _number(self, key: int, chances: Mapping[int, Any], total: Any) -> int:
        belief = tuple((state, chances[state] / total) for state in sorted(chances))
        size = sum(1 + chance.denominator.bit_length() // 500 for _, chance in belief)
        self._meter.spend(3 * size)
        if belief not in self._numbers:
            self._meter.spend(0, _BELIEF_BYTES + _PART_BYTES * size)
            self._numbers[belief], self.keys[len(self._rows)] = len(self._rows), key
            self._waiting.append((len(self._rows), belief))
            self._rows.append(([], []))
        return self._numbers[belief]
