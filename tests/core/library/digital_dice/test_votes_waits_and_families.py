"""The court, buses, stoplights, election, stopping, branching and committee, against brute force."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product

import pytest
from support.truth import assert_within_error, share_tolerance, shares

import chancelab
from chancelab.library.digital_dice import branching, optimal_stopping
from chancelab.model.exact import TINY


def exact(puzzle, **params):
    return chancelab.experiment(puzzle, **params).exact()


def possible(answer):
    return {value: chance for value, chance in answer.distribution.items() if chance}


def test_three_equal_judges_become_one_when_a_vote_is_copied():
    answers = exact("appeals-court", accuracies="0.8 0.8 0.8", copier=1, leader=2)
    assert answers["wrong_independent"].fraction == Fraction(3 * 4 + 1, 125)
    assert answers["wrong_copying"].fraction == Fraction(1, 5)
    assert answers["wrong_votes"].distribution == {k: Fraction(n, 25) for k, n in enumerate((16, 4, 4, 1))}


def test_three_bus_lines_worked_on_paper():
    answers = exact("buses", lines=3, period_minutes=10, threshold_minutes=4)
    assert answers["wait_minutes"].fraction == Fraction(5, 2)
    assert answers["wait_minutes"].cdf(5) == 7 / 8
    assert answers["long_wait"].fraction == Fraction(27, 125)
    assert exact("buses", period_minutes=10, threshold_minutes=11)["long_wait"].fraction == 0


@pytest.mark.parametrize(("west", "south"), [(4, 3), (0, 5), (2, 0), (0, 0)])
def test_stoplights_match_every_sequence_of_lights(west, south):
    def waits(lights):
        left, reds = {"west": west, "south": south}, 0
        for green in lights:
            reds += not left[green]
            left[green if left[green] else max(left, key=left.get)] -= 1
        return reds

    truth = shares(map(waits, product(["west", "south", "south"], repeat=west + south)))
    answers = exact("stoplights", blocks_west=west, blocks_south=south, p_west="1/3")
    assert possible(answers["red_lights"]) == truth
    assert answers["no_wait"].fraction == truth[0]


def test_a_walk_that_almost_surely_waits_is_not_called_certain_to():
    answers = exact("stoplights", blocks_west=1000, blocks_south=1000, p_west=0.011)
    assert answers["no_wait"].mean == TINY
    assert answers["red_lights"].mean == pytest.approx(1000 - 2000 * 0.011)


@pytest.mark.parametrize("self_vote", [True, False])
@pytest.mark.parametrize(("voters", "candidates"), [(2, 2), (5, 5), (7, 3), (6, 4), (9, 2)])
def test_the_election_matches_every_ballot(voters, candidates, self_vote):
    choices = [[name for name in range(candidates) if self_vote or name != voter] for voter in range(voters)]
    truth = shares(max(Counter(ballot).values()) for ballot in product(*choices))
    answers = exact("election", voters=voters, candidates=candidates, votes_needed=2, self_vote=self_vote)
    assert answers["top_votes"].distribution == truth
    assert answers["elected"].fraction == 1 - truth.get(1, 0)


def test_150_voters_all_get_one_vote_only_in_a_derangement():
    derangements = sum((-1) ** k * math.perm(150, 150 - k) for k in range(151))
    elected = exact("election", voters=150, candidates=150, votes_needed=2, self_vote=False)["elected"]
    assert 1 - elected.fraction == Fraction(derangements, 149**150)


@pytest.mark.parametrize("passed", range(6))
def test_stopping_matches_every_order(passed):
    def stop(order):
        mark = min(order[:passed], default=7)
        return next((place for place in range(passed, 6) if order[place] < mark), 5)

    orders = list(permutations(range(1, 7)))
    ranks = shares(order[stop(order)] for order in orders)
    experiment = chancelab.experiment("optimal-stopping", candidates=6, sample_size=passed, top=2)
    answers = experiment.exact()
    assert answers["success"].fraction == ranks[1] + ranks[2]
    assert answers["chosen_rank"].fraction == sum(rank * chance for rank, chance in ranks.items())
    assert answers["chosen_rank"].distribution == pytest.approx(ranks)
    assert answers["interviews"].distribution == shares(stop(order) + 1 for order in orders)
    assert optimal_stopping.success_curve(experiment.values)[passed] == float(ranks[1] + ranks[2])


def test_a_family_of_none_or_two_sons_worked_on_paper():
    family = chancelab.experiment("branching", p_none="1/3", p_one=0, max_sons=2, generations=2, target=2)
    sizes = {0: Fraction(11, 27), 2: Fraction(8, 27), 4: Fraction(8, 27)}
    assert family.exact()["males"].distribution == sizes
    assert family.exact()["hit_target"].fraction == sizes[2]
    assert branching.eventual_extinction(family.values) == pytest.approx(1 / 2, rel=1e-12)


def test_a_large_family_matches_adding_up_one_father_at_a_time():
    sizes = {1: 1.0}
    for _ in range(7):
        grown, brood = Counter(), {0: 1.0}
        for fathers in range(max(sizes) + 1):
            grown.update({sons: sizes.get(fathers, 0) * chance for sons, chance in brood.items()})
            brood = {
                k: 0.2 * brood.get(k, 0) + 0.3 * brood.get(k - 1, 0) + 0.5 * brood.get(k - 2, 0)
                for k in range(2 * fathers + 3)
            }
        sizes = grown
    family = chancelab.experiment("branching", p_none=0.2, p_one=0.3, max_sons=2, generations=7)
    for target in (0, 9, 128, 129):
        hit = family.changed(target=target).exact()["hit_target"]
        assert hit.mean == pytest.approx(sizes[target], rel=1e-11, abs=0)
    found = family.exact()["males"].distribution
    assert [found.get(size, 0) for size in sizes] == pytest.approx(list(sizes.values()), abs=1e-12)


def test_rare_families_keep_their_digits():
    rare = exact("branching", p_none=0.999, p_one=0.001, ratio=0, generations=20, target=1)
    assert rare["extinct"].complement == pytest.approx(1e-60, rel=1e-11, abs=0)
    assert rare["males"].distribution == pytest.approx({0: 1, 1: 1e-60}, rel=1e-11, abs=0)
    doubling = chancelab.experiment("branching", p_none=0, p_one=0, max_sons=2, generations=7, target=128)
    assert doubling.exact()["hit_target"].complement == 0
    assert doubling.changed(p_none=1e-40, target=127).exact()["hit_target"].mean == 0
    assert doubling.changed(p_none=1e-40, generations=13, target=2).exact()["hit_target"].mean == TINY
    assert doubling.changed(generations=13).exact()["males"].distribution == pytest.approx({0: 0, 8192: 1})


@pytest.mark.parametrize("seats", [1, 3, 5, 10])
def test_the_committee_matches_every_draw(seats):
    truth = shares(len(set(committee)) for committee in combinations("ABBCCCDDDD", seats))
    answers = exact("inclusion-exclusion", group_sizes="1, 2, 3, 4", committee_size=seats)
    assert possible(answers["groups_represented"]) == truth
    assert answers["all_represented"].fraction == truth.get(4, 0)


@pytest.mark.parametrize(
    ("puzzle", "params", "message"),
    [
        ("appeals-court", {"accuracies": [0.9] * 6}, "accuracies must have an odd number"),
        ("appeals-court", {"accuracies": [0.9] * 3}, r"copier \(5\) .* accuracies \(3\)"),
        ("appeals-court", {"leader": 6}, r"leader \(6\) .* accuracies \(5\)"),
        ("appeals-court", {"leader": 5}, "copier and leader must be different"),
        ("election", {"candidates": 8}, r"candidates \(8\) .* voters \(7\)"),
        ("election", {"votes_needed": 8}, r"votes_needed \(8\) .* voters \(7\)"),
        ("optimal-stopping", {"sample_size": 11}, r"sample_size \(11\) must be below candidates"),
        ("optimal-stopping", {"top": 12}, r"top \(12\) .* candidates \(11\)"),
        ("branching", {"ratio": 0.9}, "p_none, p_one and ratio .* more than 1"),
        ("branching", {"p_none": 0, "p_one": 0, "generations": 5}, r"generations \(5\) must be at most 4"),
        ("inclusion-exclusion", {"committee_size": 35}, r"committee_size \(35\) .* group_sizes \(34\)"),
    ],
)
def test_conflicts_are_named(puzzle, params, message):
    with pytest.raises(chancelab.ParameterError, match=message):
        chancelab.experiment(puzzle, **params)


@pytest.mark.parametrize(
    ("puzzle", "params"),
    [
        ("appeals-court", {"accuracies": [0, 1, 0.5, 0.3, 0.6], "copier": 2, "leader": 4}),
        ("buses", {"lines": 50, "period_minutes": 1.5, "threshold_minutes": 0.02}),
        ("stoplights", {"blocks_west": 1, "blocks_south": 90, "p_west": 0.01}),
        ("election", {"voters": 60, "candidates": 45, "votes_needed": 5, "self_vote": False}),
        ("optimal-stopping", {"candidates": 90, "sample_size": 89, "top": 30}),
        ("branching", {"p_none": 0.9, "p_one": 0, "max_sons": 15, "generations": 6, "target": 15}),
        ("inclusion-exclusion", {"group_sizes": [1] * 9 + [100], "committee_size": 100}),
    ],
)
def test_simulation_agrees_with_the_solver_in_an_awkward_corner(puzzle, params):
    experiment = chancelab.experiment(puzzle, **params)
    run = experiment.simulate(50_000, seed=16)
    assert not run.unfinished and not experiment.unsolved()
    for name, answer in experiment.exact().items():
        assert_within_error(run[name], answer.mean)
        histogram = run[name].histogram
        for share, chance in zip(histogram.shares, histogram.axis.exact_shares(answer), strict=True):
            assert abs(share - chance) <= share_tolerance(chance, run.trials), name
