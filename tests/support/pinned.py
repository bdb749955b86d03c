"""What is pinned of each puzzle's random stream."""

import chancelab
from support.truth import DATA, reference_cases

PINS = DATA / "streams.json"
SEED = 20261225
TRIALS = (1, 2, 3, 10**12)
TALLIED = 500


def pin(puzzle, params):
    experiment = chancelab.experiment(puzzle, **params)
    histograms = {name: estimate.histogram for name, estimate in experiment.simulate(TALLIED, SEED).items()}
    return {
        "params": params,
        "trials": [dict(experiment.replay(SEED, trial).measures) for trial in TRIALS],
        "steps": [len(experiment.replay(SEED, trial).steps) for trial in TRIALS],
        "axes": {name: [h.axis.low, h.axis.width] for name, h in histograms.items()},
        "counts": {name: list(histogram.counts) for name, histogram in histograms.items()},
    }


def pins_of(puzzle):
    """The defaults, and every other case of the reference."""
    return [pin(puzzle, params) for params in [{}, *(params for params, _ in reference_cases(puzzle)[1:])]]
