"""Chooses the trial that a thumbnail shows. A worker runs this, so it needs no Qt."""

from chancelab import Experiment, Replay, YesNo
from chancelab.experiments import DEFAULT_SEED

_MOST_TRIALS, _MOST_STEPS = 150, 3000


def telling_replay(experiment: Experiment) -> Replay:
    """The longest of the first few trials in which the event asked about happens, or else of them all."""
    headline = experiment.puzzle.headline
    replays: list[Replay] = []
    while len(replays) < _MOST_TRIALS and sum(len(replay.steps) for replay in replays) < _MOST_STEPS:
        replays.append(experiment.replay(DEFAULT_SEED, len(replays) + 1))
    if isinstance(headline, YesNo):
        replays = [replay for replay in replays if replay.measures.get(headline.name)] or replays
    return max(replays, key=lambda replay: len(replay.steps))
