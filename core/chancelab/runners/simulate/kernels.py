"""Chooses how an experiment's trials are played: as machine code if possible, else as plain Python."""

from typing import Any

from chancelab.errors import RulesError
from chancelab.model.ending import Ending
from chancelab.model.measures import is_whole
from chancelab.runners.repeatability import check_rules
from chancelab.runners.rules import Rules
from chancelab.runners.simulate import fallback, tally


class PlainKernel:
    """The slow, obvious kernel."""

    parallel = False

    def __init__(self, rules: Rules, seed: int, note: str = "") -> None:
        self._rules, self._seed, self.note = rules, seed, note

    def run(self, first: int, count: int, stop: Any, batch: tally.Batch) -> None:
        for number in range(first, first + count):
            if stop[0]:
                return
            played = self._rules.trial(self._seed, number)
            if not played.finished:
                counter = tally.SET_ASIDE if played.ending is Ending.SET_ASIDE else tally.UNFINISHED
                tally.record_at(batch.counts, batch.examples, counter, number)
                continue
            for row, measure in enumerate(self._rules.puzzle.measures):
                record = tally.record_whole if is_whole(measure) else tally.record_amount
                record(*batch, row, played.measures[measure.name], number)


def load_kernel(rules: Rules, seed: int) -> tally.Kernel:
    """Compile the rules, or fetch them from the cache. The first call also loads Numba.

    A user's rules run as plain Python if they do not compile, or then give other results.
    """
    puzzle = rules.puzzle
    if puzzle.origin.trusted:
        return _compiled(rules, seed)
    checked, plain = check_rules(rules, seed), PlainKernel(rules, seed)
    try:
        truth = fallback.first_trials(puzzle, plain, checked + 1)
    except RulesError:
        return plain  # The run is about to stop at this mistake, so compiling would be wasted.
    try:
        compiled = _compiled(rules, seed)
    except Exception as error:
        plain.note = fallback.compile_note(puzzle, error)
    else:
        plain.note = fallback.disagreement(puzzle, compiled, truth)
    return plain if plain.note else compiled


def _compiled(rules: Rules, seed: int) -> tally.Kernel:
    from chancelab.runners.simulate.compiler import CompiledKernel

    return CompiledKernel(rules, seed)
