"""One outcome of a listing, as the window asks for it."""

from collections.abc import Iterator
from contextlib import suppress

from chancelab.errors import TooHard
from chancelab.experiments import Experiment
from chancelab.model.listing import Way
from chancelab.model.replay import Replay
from chancelab.runners.replay.scripted import replay_way


def replay(experiment: Experiment, way: Way) -> Iterator[Replay]:
    """The outcome at once, and then again with its outlook, which may take a solver's time."""
    yield replay_way(experiment.rules, way)
    if experiment.puzzle.outlook:
        with suppress(TooHard):
            yield replay_way(experiment.rules, way, outlook=True)
