"""Experiments: the way in to every runner."""

import copyreg

from chancelab.experiments import pickling
from chancelab.experiments.facade import DEFAULT_SEED, Experiment, experiment
from chancelab.sources.catalogue import find_puzzle

__all__ = ["DEFAULT_SEED", "Experiment", "experiment", "find_puzzle"]

copyreg.pickle(Experiment, pickling.reduced)

_restore = pickling.restored
"""Named in the pickles of release 1.0."""
