"""What the window asks about a game that can be played."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from chancelab.experiments import Experiment
from chancelab.model.replay import Replay
from chancelab.model.sheet_view import Overview, overview
from chancelab.model.strategy import Progress
from chancelab.runners.replay.played import replay_game
from chancelab.strategies import keeping

LONGER = {"seconds": 120, "megabytes": 1500}
"""The budget of a longer search."""

_FIRST_TRIAL = 10**14
_DEALS = 1000
_TELL_SECONDS = 0.1


def play(
    experiment: Experiment, seed: int, game: int, choices: Sequence[str], people: Sequence[int]
) -> Replay:
    """A game has the draws of a trial far beyond any run. One that is set aside at once is dealt again."""
    for deal in range(_DEALS):
        replay = replay_game(experiment.rules, seed, _FIRST_TRIAL + game * _DEALS + deal, choices, people)
        if replay.decisions or not replay.rejected:
            break
    return replace(replay, trial=0, title="Your game")


def strategy(
    experiment: Experiment, settings: Sequence[str], longer: bool = False
) -> Iterator[Progress | Overview]:
    """What a `longer` search finds is kept for the other workers."""
    due = time.monotonic() + _TELL_SECONDS
    for progress in experiment.searching(**LONGER if longer else {}):
        if time.monotonic() > due:
            yield progress
            due = time.monotonic() + _TELL_SECONDS
    found = experiment.rules.adviser.strategy()
    if longer:
        keeping.keep(experiment.puzzle, experiment.values, found)
    yield overview(found, settings)
