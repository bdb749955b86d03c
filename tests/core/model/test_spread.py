"""SD and quantiles, exact and simulated, and other bars for the same trials."""

import math
from fractions import Fraction

import numpy as np
import pytest
from support.puzzle_files import write_rules

import chancelab
from chancelab import Exact, InputError
from chancelab.model.law import Law
from chancelab.model.regrouping import first_trials, regrouped, widths_for, with_width
from chancelab.tables.questions import out_of

SHARES = (0, 0.05, 0.25, 0.5, 0.9, 0.999, 1)


def values_of(experiment, name, trials):
    return np.array([experiment.outcome(1, number)[name] for number in range(1, trials + 1)], float)


def test_the_duels_score():
    score = chancelab.experiment("duel").exact()["score_a"]
    assert score.sd == pytest.approx(3 * math.sqrt(0.2) / 0.8, rel=1e-11) and round(score.sd, 3) == 1.677
    assert [score.quantile(share) for share in (0, 0.8, 0.81, "96%", 0.961, 1)] == [0, 0, 3, 3, 6, None]


def test_a_quantile_is_the_least_value_with_that_chance():
    die = Exact.of({face: Fraction(1, 10) for face in range(1, 11)})
    assert [die.quantile(share) for share in (0, 0.1, 0.3, 0.30001, "9/10", 1)] == [1, 1, 3, 4, 9, 10]
    assert Exact.of(dict.fromkeys(range(1, 11), 0.1)).quantile(0.8) == 8
    assert die.median == 5 and die.sd == math.sqrt(8.25) and Exact.chance(0.2).sd == pytest.approx(0.4)
    for share in (90, -0.1, "half"):
        with pytest.raises(InputError, match="from 0 to 1"):
            die.quantile(share)


@pytest.mark.parametrize(
    ("puzzle", "name", "sd", "ninetieth"),
    [
        ("exponential", "value", 1, math.log(10)),
        ("exponential", "value_squared", math.sqrt(20), math.log(10) ** 2),
        ("malt-shop", "gap", math.sqrt(50), 30 * (1 - math.sqrt(0.1))),
    ],
)
def test_a_continuous_law(puzzle, name, sd, ninetieth):
    exact = chancelab.experiment(puzzle).exact()[name]
    assert exact.sd == pytest.approx(sd, rel=1e-7) and exact.quantile(0.9) == pytest.approx(
        ninetieth, rel=1e-10
    )


def test_a_law_with_many_jumps():
    exact = chancelab.experiment("marathon").exact()
    square = exact["squared_percent_error"].mean - exact["percent_error"].mean ** 2
    assert exact["percent_error"].sd == pytest.approx(math.sqrt(square), rel=5e-5)


def test_an_sd_that_a_far_tail_carries_is_not_made_up():
    assert Exact(2, cdf=lambda x: 1 - max(x, 1) ** -2).sd is None
    assert Exact(3, {2**k: 0.75 * 0.25 ** (k - 1) for k in range(1, 24)}).sd is None
    assert Exact(3).sd is None and Exact(3).median is None and Exact(math.inf).sd == math.inf


@pytest.mark.parametrize(
    ("puzzle", "name", "trials", "resolution"),
    [
        ("duel", "score_a", 3000, 0),
        ("parking", "mutual_fraction", 2500, 0),
        ("malt-shop", "gap", 900, 0),
        ("malt-shop", "gap", 5000, 0.05),
    ],
)
def test_simulated_spread_is_that_of_the_trials(puzzle, name, trials, resolution):
    experiment = chancelab.experiment(puzzle)
    seen, values = experiment.simulate(trials)[name], values_of(experiment, name, trials)
    assert seen.sd == pytest.approx(values.std(ddof=1)) and seen.resolution() == pytest.approx(resolution)
    for share in SHARES:
        truth = np.sort(values)[max(1, math.ceil(round(share * trials, 9))) - 1]
        assert abs(seen.quantile(share) - truth) <= seen.resolution(share) + 1e-12


def test_large_whole_numbers_keep_to_their_stated_resolution(tmp_path):
    path = write_rules(tmp_path, "return trial.die(3000) - trial.die(700)", measures='Count("n")')
    experiment = chancelab.experiment(path)
    seen, values = experiment.simulate(4000)["n"], np.sort(values_of(experiment, "n", 4000))
    for share in np.linspace(0.01, 0.99, 99).round(2):
        assert abs(seen.quantile(share) - values[round(share * 4000) - 1]) <= seen.resolution(share) <= 10


@pytest.mark.parametrize(
    ("puzzle", "name"), [("malt-shop", "gap"), ("risk", "margin"), ("coin-game", "rounds")]
)
def test_bars_of_any_width_hold_the_same_trials(puzzle, name):
    experiment = chancelab.experiment(puzzle)
    seen, values, exact = (
        experiment.simulate(2600)[name],
        values_of(experiment, name, 2600),
        experiment.exact()[name],
    )
    usual = seen.histogram.axis
    assert len(widths_for(usual)) > 3 and with_width(usual, 0) is usual
    for axis in (with_width(usual, width) for width in widths_for(usual)):
        histogram = regrouped(seen, axis)
        assert list(histogram.counts) == np.bincount(axis.slots(values), minlength=axis.bars + 2).tolist()
        assert all(
            axis.slot(values[trial - 1]) == slot
            for slot, each in enumerate(histogram.examples)
            for trial in each
        )
        np.testing.assert_allclose(
            Law.of(exact, usual).profile.binned(axis), axis.exact_shares(exact), atol=1e-9
        )
        assert (
            not axis.sides or axis.width == 1 or 0 in (axis.extent(slot)[0] for slot in range(axis.bars + 1))
        )
    dots = first_trials(seen, usual, 300)
    assert sorted(trial for each in dots.examples for trial in each) == list(range(1, 301))


def test_out_of_a_thousand_adds_up():
    assert out_of([[0.009, 0.001], [0.0891, 0.9009]]).tolist() == [[9, 1], [89, 901]]
    assert out_of([[1.4, 1.4], [3.6, 3.6]], 10).sum(axis=1).tolist() == [3, 7]
    assert out_of([1, 1, 1]).sum() == 1000 and not out_of([0, 0]).any()
