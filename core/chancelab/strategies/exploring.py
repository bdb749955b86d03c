"""Finds every state that any play can come to. It keeps far less for each than a chain does."""

from array import array
from collections import defaultdict
from itertools import islice
from typing import Any

import numpy as np
from gmpy2 import mpq

from chancelab.errors import RulesError
from chancelab.model.measures import Measure, expectation
from chancelab.model.rational import rational
from chancelab.runners.count.merging.chain import Chain, Looker
from chancelab.runners.count.merging.counters import ONE, terms_of
from chancelab.runners.count.merging.frozen import thaw
from chancelab.runners.count.merging.graph import Kind
from chancelab.runners.count.merging.machine import Machine
from chancelab.runners.count.merging.signals import Caution, Retry
from chancelab.runners.game import returns_at
from chancelab.strategies.process import Process

_BATCH = 50
_STATE_BYTES, _ARROW_BYTES, _EFFECT_BYTES, _ITEM_BYTES = 280, 45, 90, 10


class Exploration(Chain):
    """Raises `TooMany` at a draw with too many outcomes. `effects` has one entry for each arrow."""

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self._sizes, self._targets, self._table_of = array("i"), array("i"), array("i")
        self._tables: list[list[Any]] = [[]]
        self._numbered: dict[int, int] = {}

    @property
    def done(self) -> bool:
        return len(self._sizes) == len(self.states)

    def _explore_some(self, looker: Looker) -> None:
        machine, states, numbers, numbered = self.machine, self.states, self.numbers, self._numbered
        steps, freezer, number = machine.steps, machine.setting.freezer, numbers.setdefault
        first, frozen, bulk, looping = len(self._sizes), freezer.size, freezer.bulk, 0
        reached, sizes, tables = list[Any](), [], []
        for state in states[first : first + _BATCH]:
            step = steps[state[0]]
            if step is None:
                sizes.append(0)
                tables.append(0)
                continue
            table, found, effects, turns = step(state)
            reached += found
            looping += turns
            sizes.append(len(found))
            if id(table) not in numbered:
                numbered[id(table)] = len(self._tables)
                self._tables.append(table.chances)
            tables.append(numbered[id(table)])
            if effects:
                self.effects += effects
            if len(reached) > 20 * _BATCH or looker.looks:
                break
        self._targets.extend([number(each, len(numbers)) for each in reached])
        self._sizes.extend(sizes)
        self._table_of.extend(tables)
        new, items, arrows = len(numbers) - len(states), freezer.size - frozen, len(reached)
        states += reversed(list(islice(reversed(numbers), new)))
        each = _STATE_BYTES + (_ITEM_BYTES * items + freezer.bulk - bulk) // (arrows or 1)
        memory = new * each + arrows * (_ARROW_BYTES + _EFFECT_BYTES * machine.counts)
        machine.setting.meter.spend(len(sizes) + arrows + looping / 8 + items / 6, memory)

    def by_stop(self) -> dict[int, list[int]]:
        """The states at each stop."""
        stops = np.array([state[0] for state in self.states])
        return {stop: np.flatnonzero(stops == stop).tolist() for stop in np.unique(stops).tolist()}

    def process(self, measure: Measure, endings: dict[Kind, list[int]]) -> Process:
        """With no signs yet. Raises `Retry` unless the counters only add to the goal."""
        firsts = np.concatenate([[0], np.cumsum(self._sizes, dtype=np.int64)])
        ends = {at: self._result(measure, at) for at in endings[Kind.END]}
        ends |= dict.fromkeys(endings[Kind.REJECT], mpq(0))
        targets, table_of = np.array(self._targets, np.int32), np.array(self._table_of, np.int32)
        process = Process(firsts, targets, np.zeros(len(self.states), np.int8), self._tables, table_of, ends)
        if self.machine.counts:
            if endings[Kind.REJECT]:
                raise Retry(Caution.STATE)
            process.rewards = self._rewards(process)
        return process

    def _result(self, measure: Measure, state: int) -> Any:
        if not self.states[state][1:]:
            return mpq(0)
        returned = thaw(self.states[state][1], [])
        if (value := measure.accept(returned)) is None:
            puzzle, given = (
                self.machine.setting.puzzle,
                "nothing" if returned is None else f"{returned!r:.80}",
            )
            cause = f"play returned {given} for {measure.name}, which must be {expectation(measure)}."
            raise RulesError(cause, puzzle.file, returns_at(puzzle))
        return mpq(*rational(value).as_integer_ratio())

    def _rewards(self, process: Process) -> dict[int, Any]:
        """What a counter is worth at the end must not depend on what happens until then."""
        into = defaultdict(list)
        for arrow, target in enumerate(self._targets):
            into[target].append(arrow)
        factors = {at: {} if self.states[at][1:] else {0: 1} for at in process.ends}
        waiting, rewards, sources = list(factors), {}, process.sources.tolist()
        for state in waiting:
            for arrow in into[state]:
                total: dict[int, Any] = defaultdict(int)
                for counter, factor in factors[state].items():
                    for place, each in terms_of(self.effects[arrow][counter]).items():
                        total[place] += factor * each
                if reward := total.pop(ONE, 0):
                    rewards[arrow] = mpq(reward)
                before = {place: each for place, each in total.items() if each}
                waiting += [] if sources[arrow] in factors else [sources[arrow]]
                if factors.setdefault(sources[arrow], before) != before:
                    raise Retry(Caution.STATE)
            self.machine.setting.meter.spend(2 * len(into[state]))
        return rewards
