"""Digital Dice problems 9 to 15, against slow and obvious methods."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from support.truth import assert_within_error, share_tolerance

import chancelab
from chancelab.solvers.burglar import safe_walks, still_free


def exact(puzzle, **params):
    return chancelab.experiment(puzzle, **params).exact()


def routes(reach, moves, route=(0,)):
    if not moves:
        return 1
    houses = set(range(route[-1] - reach, route[-1] + reach + 1)) - set(route)
    return sum(routes(reach, moves - 1, (*route, house)) for house in houses)


@pytest.mark.parametrize(("reach", "most"), [(1, 6), (2, 11), (3, 7), (4, 6), (6, 5)])
def test_the_burglars_safe_routes_are_those_found_by_search(reach, most):
    assert list(safe_walks(reach)[: most + 1]) == [routes(reach, moves) for moves in range(most + 1)]


@pytest.mark.parametrize("reach", [1, 2])
def test_the_burglars_closed_forms_are_the_sums_of_their_series(reach):
    assert exact("burglar", max_step=reach)["steps"].mean == pytest.approx(sum(still_free(reach)), rel=1e-14)


def test_the_burglars_second_move_must_undo_his_first():
    assert exact("burglar", max_step=5, target_step=2)["caught_at_target"].fraction == Fraction(1, 10)


def test_without_umbrellas_the_first_rain_soaks_him():
    walks = exact("umbrella", home_umbrellas=0, office_umbrellas=0, rain_prob="1/4")["dry_walks"]
    assert walks.fraction == 3
    assert [walks.distribution[k] for k in range(3)] == pytest.approx([1 / 4, 3 / 16, 9 / 64])
    assert walks.cdf(1.5) == pytest.approx(7 / 16)


def test_a_long_commute_is_shown_in_part_but_to_its_end():
    commute = chancelab.experiment("umbrella", home_umbrellas=20, office_umbrellas=20, rain_prob=0.01)
    replay = commute.replay(1, 1)
    assert len(replay.steps) < replay.measures["dry_walks"] == replay.steps[-1].number - 1
    assert all(step.behind + step.ahead == 40 for step in replay.steps)


def test_the_senate_agrees_with_every_group_of_absentees():
    votes = [1] * 5 + [-1] * 4
    margins = Counter(sum(votes) - sum(group) for group in combinations(votes, 3))
    answers = exact("senators", senators=9, against=4, absent=3)
    assert answers["margin"].distribution == {margin: Fraction(n, 84) for margin, n in margins.items()}
    assert (answers["defeated"].fraction, answers["tied"].fraction) == (Fraction(10, 84), Fraction(40, 84))


def test_the_marathon_agrees_with_every_sample():
    errors = Counter()
    for runners, seen in ((7, 2), (8, 2), (9, 3)):
        for bibs in combinations(range(1, runners + 1), seen):
            estimate = Fraction((seen + 1) * max(bibs), seen) - 1
            errors[100 * (estimate - runners) / runners] += Fraction(1, 3 * math.comb(runners, seen))
    answers = exact("marathon", min_runners=7, max_runners=9, sample_percent=30)
    for name, measure in (
        ("percent_error", lambda error: error),
        ("abs_percent_error", abs),
        ("squared_percent_error", lambda error: error**2),
        ("overestimate", lambda error: error > 0),
    ):
        assert answers[name].fraction == sum(measure(error) * chance for error, chance in errors.items())


@pytest.mark.parametrize(
    ("cars", "placement", "grass", "concrete"),
    [(4, "roaming", Fraction(7, 60), Fraction(2, 5)), (2, "parked", Fraction(1, 8), Fraction(5, 8))],
)
def test_the_patrols_means_are_the_areas_above_its_curves(cars, placement, grass, concrete):
    answers = exact("patrol", cars=cars, placement=placement)
    for name, mean in (("grass_distance", grass), ("concrete_distance", concrete)):
        assert answers[name].fraction == mean
        area = sum(1 - answers[name].cdf((strip + 0.5) / 1000) for strip in range(2000)) / 1000
        assert area == pytest.approx(mean, abs=1e-5)


def test_two_flips_of_parrondos_games():
    # The switcher wins 0.3 of flips from 0, and 0.625 from ±1.
    answers = exact("parrondo", flips=2, epsilon=0)
    assert answers["capital_mixed"].fraction == Fraction(-2, 5) + Fraction(1, 4)
    assert answers["capital_b"].distribution == pytest.approx({-2: 0.225, 0: 0.7, 2: 0.075})


def evolved(rates, hours):
    """The chances of each state after `hours`, from state 0, and their averages over that time."""
    fastest = rates.sum(axis=1).max()
    step = np.eye(len(rates)) + (rates - np.diag(rates.sum(axis=1))) / fastest
    now, poisson, beyond, final, total = np.eye(len(rates))[0], math.exp(-fastest * hours), 1.0, 0, 0
    for events in range(1, 200):
        beyond -= poisson
        final, total = final + poisson * now, total + beyond * now / fastest
        now, poisson = now @ step, poisson * fastest * hours / events
    return final, total / hours


def test_the_deli_agrees_with_its_chain_stepped_through_time():
    arrivals, service, clerks, hours, people = 7, 2, 3, 1.5, np.arange(60)
    rates = arrivals * np.eye(60, k=1) + np.diag(service * np.minimum(people[1:], clerks), k=-1)
    average = evolved(rates, hours)[1]
    longest = 0
    for level in range(clerks + 1, 50):
        absorbing = rates[: level + 1, : level + 1].copy()
        absorbing[level] = 0
        longest += evolved(absorbing, hours)[0][level]
    answers = exact("deli-queue", arrival_rate=arrivals, service_rate=service, clerks=clerks, hours=hours)
    assert answers["mean_queue"].mean == pytest.approx(average @ np.maximum(people - clerks, 0), rel=1e-10)
    assert answers["idle_fraction"].mean == pytest.approx(average[:3] @ [1, 2 / 3, 1 / 3], rel=1e-10)
    assert answers["max_queue"].mean == pytest.approx(longest, rel=1e-10)


def test_a_swamped_deli_is_idle_only_at_the_start():
    # Served at half the rate of arrival, the shop is empty twice on average, for 1/200 h each time.
    answers = exact("deli-queue", arrival_rate=200, service_rate=100, hours=24)
    assert answers["first_clerk_idle"].mean == pytest.approx(0.01 / 24, rel=1e-10)
    assert answers["max_queue"].mean == pytest.approx(2401, rel=1e-10)


@pytest.mark.parametrize(
    ("puzzle", "params", "message"),
    [
        ("senators", {"senators": 40}, r"against \(49\) must be at most senators \(40\)"),
        ("senators", {"absent": 101}, r"absent \(101\) must be at most senators \(100\)"),
        ("marathon", {"max_runners": 99}, r"min_runners \(100\) must be at most max_runners \(99\)"),
        ("parrondo", {"p_bad": 0.001}, r"p_bad \(0.001\) must be at least epsilon \(0.005\)"),
        ("umbrella", {"rain_prob": 1}, "rain_prob must be a probability from 0.01 to 0.99"),
    ],
)
def test_conflicts_are_named(puzzle, params, message):
    with pytest.raises(chancelab.ParameterError, match=message):
        chancelab.experiment(puzzle, **params)


@pytest.mark.parametrize(
    ("puzzle", "params", "trials"),
    [
        ("burglar", {"max_step": 7, "target_step": 20}, 200_000),
        ("umbrella", {"home_umbrellas": 0, "office_umbrellas": 20, "rain_prob": 0.97}, 50_000),
        ("senators", {"senators": 1000, "against": 499, "absent": 900}, 10_000),
        ("marathon", {"min_runners": 1, "max_runners": 400, "sample_percent": 1}, 100_000),
        ("marathon", {"min_runners": 1, "max_runners": 30, "sample_percent": 33}, 100_000),
        ("patrol", {"cars": 50, "placement": "parked"}, 100_000),
        ("parrondo", {"flips": 999, "epsilon": 0.1, "p_bad": 0.12, "p_good": 1, "modulus": 10}, 10_000),
        ("deli-queue", {"arrival_rate": 2, "service_rate": 1, "clerks": 3, "hours": 1}, 200_000),
        ("deli-queue", {"arrival_rate": 200, "service_rate": 24, "clerks": 8, "hours": 3}, 5_000),
    ],
)
def test_simulation_agrees_with_the_solver_in_an_awkward_corner(puzzle, params, trials):
    experiment = chancelab.experiment(puzzle, **params)
    run = experiment.simulate(trials, 2026)
    assert run.unfinished == 0
    for name, answer in experiment.exact().items():
        assert_within_error(run[name], answer.mean)
        histogram = run[name].histogram
        truth = histogram.axis.exact_shares(answer)
        for share, chance in zip(histogram.shares, [] if truth is None else truth, strict=False):
            assert abs(share - chance) <= share_tolerance(chance, trials), name


@pytest.mark.parametrize("params", [{}, {"min_runners": 1, "max_runners": 700, "sample_percent": 1}])
def test_a_marathon_error_on_the_edge_of_a_bar_counts_where_a_trial_puts_it(monkeypatch, params):
    experiment = chancelab.experiment("marathon", **params)
    answers = []
    for most in (0, 10**9):
        monkeypatch.setattr("chancelab.solvers.marathon._MOST_VALUES", most)
        answers.append(experiment.puzzle.solve(experiment.values))
    for name, axis in experiment.axes.items():
        summed, listed = (axis.exact_shares(each[name]) for each in answers)
        assert summed == pytest.approx(listed, abs=1e-12), name
