"""The generator: published vectors, no correlation, and honest intervals."""

import math

import numpy as np
import pytest
from support.truth import SIGMAS, share_tolerance

import chancelab
from chancelab.model import stream
from chancelab.model.trial import Trial


@pytest.mark.parametrize(
    ("state", "words"),
    [
        # The SplitMix64 task on Rosetta Code, which follows Vigna's reference code.
        (
            1234567,
            [
                6457827717110365317,
                3203168211198807973,
                9817491932198370423,
                4593380528125082431,
                16408922859458223821,
            ],
        ),
        # The tests of the Rust crate rand_xoshiro, made with that same code.
        (
            1477776061723855037,
            [
                1985237415132408290,
                2979275885539914483,
                13511426838097143398,
                8488337342461049707,
                15141737807933549159,
            ],
        ),
    ],
)
def test_the_generator_gives_its_published_outputs(state, words):
    trial = Trial(state)
    assert [trial._word() for _ in words] == words


def draws(addresses, count=3):
    trials = [Trial(stream.trial_state(seed, number)) for seed, number in addresses]
    return np.array([[trial.uniform() for _ in range(count)] for trial in trials])


SIZE = 20_000


@pytest.mark.parametrize(
    "addresses",
    [
        [(1, k) for k in range(1, SIZE + 1)],
        [(0, 10**12 + k) for k in range(SIZE)],
        [(seed, 1) for seed in range(SIZE)],
        [(k, SIZE - k) for k in range(SIZE)],
        [(k, k + 1) for k in range(SIZE)],
    ],
    ids=["trials", "far trials", "seeds", "seed up and trial down", "both up"],
)
def test_neighbours_are_not_correlated(addresses):
    values = draws(addresses)
    for lag in (1, 2, 64):
        correlations = np.corrcoef(values[:-lag].T, values[lag:].T) - np.eye(6)
        assert np.abs(correlations).max() < SIGMAS / math.sqrt(SIZE)
        pairs = np.bincount((values[:-lag, 0] * 8).astype(int) * 8 + (values[lag:, 0] * 8).astype(int))
        assert np.abs(pairs / (SIZE - lag) - 1 / 64).max() < share_tolerance(1 / 64, SIZE - lag)


def test_the_display_stream_is_apart_from_the_trials_own():
    trials = [Trial(stream.trial_state(1, number)) for number in range(1, SIZE + 1)]
    shown = [trial.display.uniform() for trial in trials]
    own = [trial.uniform() for trial in trials]
    assert own == list(draws([(1, k) for k in range(1, SIZE + 1)], 1)[:, 0])
    assert abs(np.corrcoef(shown, own)[0, 1]) < SIGMAS / math.sqrt(SIZE)


def test_bounded_integers_have_no_bias_where_it_would_be_plain():
    """Without rejection, multiples of 3 below 3·2⁶¹ would turn up 3 times in 8."""
    trial = Trial(1)
    thirds = np.bincount([trial.integer(0, 3 * 2**61 - 1) % 3 for _ in range(SIZE)]) / SIZE
    assert np.abs(thirds - 1 / 3).max() < share_tolerance(1 / 3, SIZE)


@pytest.mark.parametrize(("puzzle", "measure"), [("duel", "a_wins"), ("risk", "attackers_left")])
def test_95_percent_intervals_cover_the_truth_95_times_in_100(puzzle, measure):
    experiment, seeds = chancelab.experiment(puzzle), 2000
    truth = experiment.exact()[measure].mean
    intervals = (experiment.simulate(2000, seed, threads=1)[measure].interval for seed in range(seeds))
    covered = sum(low <= truth <= high for low, high in intervals) / seeds
    assert covered == pytest.approx(0.95, abs=4 * math.sqrt(0.95 * 0.05 / seeds))
