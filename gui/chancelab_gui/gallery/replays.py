"""Chooses the trial that a thumbnail shows. A worker runs this, so it needs no Qt."""

from chancelab import Experiment, Replay, YesNo
from chancelab.experiments import DEFAULT_SEED

_TRIED = 24


def telling_replay(experiment: Experiment) -> Replay:
    """A rather long one of the first few trials, in which the event asked about happens if it does in any."""
    headline = experiment.puzzle.headline
    replays = [experiment.replay(DEFAULT_SEED, trial) for trial in range(1, _TRIED + 1)]
    if isinstance(headline, YesNo):
        replays = [replay for replay in replays if replay.measures.get(headline.name)] or replays
    return sorted(replays, key=lambda replay: len(replay.steps))[len(replays) * 4 // 5]
