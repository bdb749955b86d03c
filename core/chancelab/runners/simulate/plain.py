"""Plays trials into a batch as plain Python."""

from typing import Any

from chancelab.model.ending import Ending, Played
from chancelab.model.measures import is_whole
from chancelab.runners.rules import Rules
from chancelab.runners.simulate import tally


class PlainKernel:
    """The slow, obvious kernel."""

    parallel = can_be_quicker = False

    def __init__(self, rules: Rules, seed: int, note: str = "") -> None:
        self._rules, self._seed, self.note = rules, seed, note

    def run(self, first: int, count: int, stop: Any, batch: tally.Batch) -> None:
        for number in range(first, first + count):
            if stop[0]:
                return
            self.record(self._rules.trial(self._seed, number), number, batch)

    def record(self, played: Played, number: int, batch: tally.Batch) -> None:
        if not played.finished:
            counter = tally.SET_ASIDE if played.ending is Ending.SET_ASIDE else tally.UNFINISHED
            tally.record_at(batch.counts, batch.examples, counter, number)
            return
        values, places = list(played.measures.values()), []
        for row, measure in enumerate(self._rules.measures):
            record = tally.record_whole if is_whole(measure) else tally.record_amount
            places.append(record(batch.counts, batch.examples, batch.sums, row, values[row], number))
        if number <= tally.FIRSTS:
            batch.firsts[(number - 1) * len(values) : number * len(values)] = values
        if len(batch.table):
            tally.record_pair(batch.table, places, number)

    def quicken(self) -> None:
        pass
