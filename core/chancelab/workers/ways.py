"""One outcome of a listing, as the window asks for it."""

from collections.abc import Iterator
from contextlib import suppress

from chancelab.errors import TooHard
from chancelab.experiments import Experiment
from chancelab.model.listing import Listing
from chancelab.model.replay import Replay
from chancelab.runners.replay.retelling import with_outlook
from chancelab.runners.replay.scripted import replay_way


def replay(experiment: Experiment, listing: Listing, index: int) -> Iterator[Replay]:
    """The outcome at once, and then again with its outlook, which may take a solver's time."""
    puzzle, rules, way = experiment.puzzle, experiment.rules, listing.ways[index]
    if experiment.inquiry:  # As any trial on the stage, it is told in full even if it is set aside.
        yield replay_way(rules, way, answers=False)
        return
    yield (first := replay_way(rules, way))
    if puzzle.outlook:
        with suppress(TooHard):
            yield replay_way(rules, way, outlook=True)
    elif puzzle.follows_rules:
        means = listing.means_along(way, puzzle.headline.name)
        yield with_outlook(rules, first, [means[drawn] for drawn in first.drawn[:-1]])
