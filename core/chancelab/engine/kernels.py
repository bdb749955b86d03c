"""Chooses how an experiment's trials are played: as machine code if possible, else as plain Python."""

from typing import Any, Protocol

from chancelab.engine import fallback, tally
from chancelab.errors import RulesError
from chancelab.experiments import Experiment
from chancelab.measures import is_whole


class Kernel(Protocol):
    note: str
    """Something that the user should know about this kernel's speed, or nothing."""

    parallel: bool

    def run(self, first: int, count: int, stop: Any, batch: tally.Batch) -> None:
        """Record `count` trials from number `first` on. Once `stop[0]` is set, the batch is void."""


class PlainKernel:
    """The slow, obvious kernel."""

    parallel = False

    def __init__(self, experiment: Experiment, seed: int, note: str = "") -> None:
        self._experiment, self._seed, self.note = experiment, seed, note

    def run(self, first: int, count: int, stop: Any, batch: tally.Batch) -> None:
        for number in range(first, first + count):
            if stop[0]:
                return
            outcome = self._experiment.outcome(self._seed, number)
            if not outcome:
                tally.record_at(batch.counts, batch.examples, tally.UNFINISHED, number)
                continue
            for row, measure in enumerate(self._experiment.puzzle.measures):
                record = tally.record_whole if is_whole(measure) else tally.record_amount
                record(*batch, row, outcome[measure.name], number)


def load_kernel(experiment: Experiment, seed: int) -> Kernel:
    """Compile the rules, or fetch them from the cache. The first call also loads Numba.

    A user's rules run as plain Python if they do not compile, or then give other results.
    """
    puzzle = experiment.puzzle
    if puzzle.entry.built_in:
        return _compiled(experiment, seed)
    checked, plain = experiment.check_rules(seed), PlainKernel(experiment, seed)
    try:
        truth = fallback.first_trials(puzzle, plain, checked + 1)
    except RulesError:
        return plain  # The run is about to stop at this mistake, so compiling would be wasted.
    try:
        compiled = _compiled(experiment, seed)
    except Exception as error:
        plain.note = fallback.compile_note(puzzle, error)
    else:
        plain.note = fallback.disagreement(puzzle, compiled, truth)
    return plain if plain.note else compiled


def _compiled(experiment: Experiment, seed: int) -> Kernel:
    from chancelab.engine.compiler import CompiledKernel

    return CompiledKernel(experiment, seed)
