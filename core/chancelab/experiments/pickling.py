"""How an experiment goes to another process: by its puzzle's ref, and never with any code."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from chancelab.building.storing import is_built_ref
from chancelab.errors import InputError
from chancelab.experiments.facade import Experiment
from chancelab.model.puzzle import ONLY_HERE, Puzzle
from chancelab.questions.inquiry import Inquiry
from chancelab.sources import catalogue
from chancelab.sources.catalogue import find_puzzle
from chancelab.sources.loading import has_run
from chancelab.sources.outline import is_outline, outline

Settings: TypeAlias = tuple[tuple[str, Any], ...]


def reduced(experiment: Experiment) -> tuple[Any, ...]:
    if experiment.inquiry:
        return _asked_again, (experiment.unasked, experiment.inquiry)
    puzzle, params = experiment.puzzle, tuple(experiment.params.items())
    if not puzzle.origin.lasting:
        raise InputError(ONLY_HERE)
    if puzzle.origin.trusted or is_outline(puzzle):
        return restored, (puzzle.entry.ref, params)
    return _returned, (outline(puzzle), params, os.getpid())


def restored(ref: str, params: Settings) -> Experiment:
    found = _remembered(
        find_puzzle(ref if ref in catalogue.entries() or is_built_ref(ref) else Path(ref)), params
    )
    found._strategist.look_again()
    return found


def _returned(sketch: Puzzle, params: Settings, sender: int) -> Experiment:
    """A worker runs the file. What comes back from one must not run it in a window that never has."""
    import multiprocessing

    if has_run(sketch.entry.ref) or sender == os.getppid() or multiprocessing.parent_process():
        return restored(sketch.entry.ref, params)
    return Experiment(sketch, dict(params))


@lru_cache(maxsize=2)
def _asked_again(unasked: Experiment, inquiry: Inquiry) -> Experiment:
    return unasked.asking(inquiry)


@lru_cache(maxsize=2)
def _remembered(puzzle: Puzzle, params: Settings) -> Experiment:
    """A worker gets the same experiment again and again, and should prepare it only once."""
    return Experiment(puzzle, dict(params))
