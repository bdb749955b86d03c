"""Digital Dice problems 1 to 8, against small cases, formulas and brute force."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import permutations, product

import numpy as np
import pytest
from support.truth import assert_within_error, possible, share_tolerance, shares

import chancelab
from chancelab import ParameterError, experiment
from chancelab.library.digital_dice.toilet_paper import leftover_curve
from chancelab.solvers import coin_game
from chancelab.sweep.ranges import parse_range

PUZZLES = [
    "dishwasher",
    "malt-shop",
    "parking",
    "coin-game",
    "gamow-stern",
    "steves-elevator",
    "pipe-smoker",
    "toilet-paper",
]


def test_dishwasher_matches_every_way_to_share_the_blame():
    blames = list(product(range(3), repeat=7))
    largest = [max(Counter(blame).values()) for blame in blames]
    exact = experiment("dishwasher", workers=3, dishes=7, threshold=4).exact()
    assert possible(exact["named_breaks"]) == shares(blame.count(0) for blame in blames)
    assert possible(exact["most_breaks"]) == shares(largest)
    assert exact["named_reaches"].fraction == shares(blame.count(0) >= 4 for blame in blames)[True]
    assert exact["anyone_reaches"].fraction == shares(most >= 4 for most in largest)[True]


def test_dishwasher_keeps_the_digits_of_a_near_certainty():
    exact = experiment("dishwasher", workers=50, dishes=100, threshold=3).exact()["anyone_reaches"]
    assert 1 - exact.fraction == Fraction(math.factorial(100), 2**50 * 50**100)
    assert 0 < exact.complement < 1e-20


def test_malt_shop_on_paper():
    # The corners have legs of 45 and 60 minutes.
    exact = experiment("malt-shop", window=60, lil_wait=15, bill_wait=0).exact()
    assert exact["met"].fraction == Fraction(7, 32)
    assert (exact["gap"].fraction, exact["gap"].cdf(15)) == (20, 7 / 16)


@pytest.mark.parametrize("cars", [5, 6, 8])
def test_parking_matches_every_order_of_the_gaps(cars):
    def pairs(gaps):
        spots = np.cumsum([0, *gaps]).tolist()
        nearest = {spot: min(set(spots) - {spot}, key=lambda other: abs(other - spot)) for spot in spots}
        return sum(nearest[nearest[spot]] == spot for spot in spots) // 2

    truth = shares(map(pairs, permutations(range(1, cars))))
    exact = experiment("parking", cars=cars).exact()
    assert exact["mutual_pairs"].distribution == truth
    assert exact["all_paired"].fraction == truth.get(cars / 2, 0)


def test_coin_game_on_paper():
    # From 2, 1, 1 the first decisive round ends the game, and A cannot lose more than one coin.
    exact = experiment("coin-game", coins_a=2, coins_b=1, coins_c=1, heads_prob="1/3").exact()
    assert (exact["rounds"].fraction, exact["a_ruined"].fraction) == (Fraction(3, 2), 0)
    assert exact["rounds"].distribution[3] == pytest.approx(2 / 27)
    assert exact["rounds"].cdf(3.5) == pytest.approx(26 / 27)


@pytest.mark.parametrize("start", [(1, 2, 2), (2, 5, 6), (12, 1, 2)])
def test_the_coin_games_two_methods_agree(start):
    assert coin_game.endings(start).ruined == pytest.approx(float(coin_game.exact_ruin(start)), rel=1e-12)


def test_the_coin_games_chain_gives_the_known_mean_for_large_stakes():
    after = coin_game.endings((50, 20, 31)).after
    assert np.arange(len(after)) @ after == pytest.approx(50 * 20 * 31 / 99, rel=1e-10)


def test_gamow_stern_on_paper():
    # The loop of 8 has arcs of 2 and 6. Both elevators miss the two even stretches one time in 4.
    exact = experiment("gamow-stern", floors=5, wait_floor=4, elevators=2).exact()
    assert exact["going_down"].fraction == Fraction(3, 8)
    assert exact["wait_time"].fraction == Fraction(3, 2)
    assert exact["wait_time"].cdf(2) == 3 / 4


def test_steves_elevator_matches_every_choice_of_floors():
    truth = shares(len({4, *chosen} - {5, 6}) for chosen in product(range(1, 7), repeat=4))
    exact = experiment("steves-elevator", floors=6, steve_floor=4, other_riders=4).exact()
    assert exact["stops"].distribution == truth
    assert exact["stops"].fraction == sum(stops * chance for stops, chance in truth.items())
    assert exact["nonstop"].fraction == truth[1]


def test_pipe_smoker_on_paper():
    # With one match in each, he uses only one if he picks the same booklet twice: 1/9 + 4/9.
    exact = experiment("pipe-smoker", matches=1, left_prob="1/3").exact()
    assert exact["used_until_empty"].fraction == 1
    assert exact["used_until_discovery"].distribution == {1: Fraction(5, 9), 2: Fraction(4, 9)}


def test_the_largest_booklets_and_rolls_match_their_closed_forms():
    exact = experiment("pipe-smoker", matches=500).exact()
    level = math.comb(1000, 500) / 4**500
    assert exact["used_until_empty"].mean == pytest.approx(1000 * (1 - level), rel=1e-12)
    assert exact["used_until_discovery"].mean == pytest.approx(1001 * (1 - level), rel=1e-12)
    leftover = experiment("toilet-paper", sheets=1000).exact()["leftover"]
    assert leftover.mean == pytest.approx(2000 * math.comb(2000, 1000) / 4**1000, rel=1e-12)


@pytest.mark.parametrize("sheets", [1, 2, 9, 30])
def test_toilet_paper_matches_knuths_recurrence(sheets):
    big = Fraction(7, 20)

    @cache
    def mean(larger, smaller):
        if smaller == 0:
            return larger
        if larger == smaller:
            return mean(larger, smaller - 1)
        return big * mean(larger - 1, smaller) + (1 - big) * mean(larger, smaller - 1)

    rolls = experiment("toilet-paper", sheets=sheets, big_prob=big)
    truth = pytest.approx(float(mean(sheets, sheets)), rel=1e-12)
    assert rolls.exact()["leftover"].mean == truth
    assert dict(leftover_curve(rolls.values))[0.35] == truth


@pytest.mark.parametrize(
    ("puzzle", "params"),
    [
        ("dishwasher", {"workers": 3, "dishes": 4, "threshold": 2}),
        ("steves-elevator", {"floors": 4, "steve_floor": 3, "other_riders": 3}),
        ("pipe-smoker", {"matches": 3, "left_prob": "2/7"}),
        ("toilet-paper", {"sheets": 4, "big_prob": "2/7"}),
    ],
)
def test_counting_the_rules_gives_the_solvers_fractions(puzzle, params):
    small = experiment(puzzle, **params)
    counted = small.count()
    for name, exact in small.exact().items():
        assert counted[name].bounds == (exact.fraction, exact.fraction)


@pytest.mark.parametrize(
    ("puzzle", "params", "message"),
    [
        ("dishwasher", {"threshold": 6}, r"threshold \(6\) must be at most dishes \(5\)"),
        ("gamow-stern", {"wait_floor": 7}, r"wait_floor \(7\) must be below floors \(7\)"),
        ("steves-elevator", {"floors": 8}, r"steve_floor \(9\) must be at most floors \(8\)"),
        ("coin-game", {"heads_prob": 1}, r"heads_prob must be a probability from 0\.01 to 0\.99"),
    ],
)
def test_impossible_parameters_are_named(puzzle, params, message):
    with pytest.raises(ParameterError, match=message):
        experiment(puzzle, **params)


@pytest.mark.parametrize(
    ("puzzle", "params"),
    [
        ("dishwasher", {"workers": 50, "dishes": 100, "threshold": 6}),
        ("malt-shop", {"window": 1.5, "lil_wait": 0, "bill_wait": 240}),
        ("parking", {"cars": 301}),
        ("coin-game", {"coins_a": 1, "coins_b": 30, "coins_c": 20, "heads_prob": 0.97}),
        ("gamow-stern", {"floors": 100, "wait_floor": 99, "elevators": 50}),
        ("steves-elevator", {"floors": 100, "steve_floor": 100, "other_riders": 100}),
        ("pipe-smoker", {"matches": 500, "left_prob": 0.51}),
        ("toilet-paper", {"sheets": 1000, "big_prob": 0.49}),
    ],
)
def test_simulation_meets_the_solver_at_an_awkward_corner(puzzle, params):
    corner = experiment(puzzle, **params)
    run = corner.simulate(10_000, seed=1)
    assert run.unfinished == 0
    for name, exact in corner.exact().items():
        assert_within_error(run[name], exact.mean)
        histogram = run[name].histogram
        assert histogram.shares[0] + histogram.shares[-1] < 0.03
        for share, chance in zip(histogram.shares, histogram.axis.exact_shares(exact), strict=True):
            assert abs(share - chance) <= share_tolerance(chance, run.trials), name


@pytest.mark.parametrize("name", PUZZLES)
def test_every_point_of_the_ready_made_sweeps_is_allowed(name):
    puzzle = chancelab.puzzles()[name]
    assert puzzle.sweeps
    for sweep in puzzle.sweeps:
        ranges = [parse_range(puzzle, text) for text in sweep.ranges]
        for point in product(*(each.values for each in ranges)):
            given = {key: value for each, value in zip(ranges, point, strict=True) for key in each.names}
            assert experiment(name, **{**sweep.params, **given}).params.items() >= given.items()
