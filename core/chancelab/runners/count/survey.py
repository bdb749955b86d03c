"""A short look at a user's rules, so that a simulation too hears of what only a rare trial would show."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from chancelab.errors import ChancelabError
from chancelab.model.notes import Note
from chancelab.runners.count.walk import Walk
from chancelab.runners.noting import PATIENCE, Notebook
from chancelab.runners.rules import Rules
from chancelab.runners.tracing import giving_up_after

_SEED = 1
_STRETCH_SECONDS = 0.03


class Effort(NamedTuple):
    """How many first trials to play and ways to count, the draws for counting, and the seconds for each."""

    trials: int
    ways: int
    draws: int
    seconds: float


THOROUGH = Effort(100, 1500, 6000, PATIENCE)
GLANCE = Effort(6, 4, 200, 0.05)
"""For each of a sweep's many points."""


def survey(rules: Rules, effort: Effort = THOROUGH) -> tuple[Note, ...]:
    """The notes about a user's rules. Their mistakes are left for a runner to report."""
    return deque(surveying(rules, effort), maxlen=1)[0]


def surveying(rules: Rules, effort: Effort = THOROUGH) -> Iterator[tuple[Note, ...]]:
    """As `survey`, with the notes so far after each short stretch of work."""
    rules = rules.unasked
    if not _is_playable(rules):
        yield ()
        return
    notebook = Notebook(rules)
    notebook.try_trials(_SEED, range(1, effort.trials + 1), effort.draws // 4, effort.seconds)
    fractions = notebook.rounding.fractions
    walk = Walk(rules, rules.game if fractions is None else fractions, notebook)
    deadline, going, unmet = time.monotonic() + effort.seconds, True, list[Note]()
    while going:
        yield notebook.notes
        going, now = False, time.monotonic()
        with suppress(ChancelabError), notebook.listening(), giving_up_after(deadline - now):
            while not walk.done and walk.plays < effort.ways and walk.draws < effort.draws and not going:
                walk.step()
                going = time.monotonic() > now + _STRETCH_SECONDS
            if walk.done and not (going or notebook.rounding.notes):  # Floats may meet what fractions cannot.
                unmet += walk.unmet()
    yield (*notebook.notes, *unmet)


def survey_trials(rules: Rules, seed: int, numbers: Iterable[int]) -> tuple[Note, ...]:
    """The notes from particular trials of a user's rules."""
    notebook = Notebook(rules.unasked)
    notebook.try_trials(seed, numbers, THOROUGH.draws // 4)
    return notebook.notes


def _is_playable(rules: Rules) -> bool:
    if not rules.puzzle.origin.trusted:
        with suppress(ChancelabError):
            _ = rules.game
            return True
    return False
