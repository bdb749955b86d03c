import itertools
import math
import pickle
from collections import Counter
from fractions import Fraction as F

import icepool
import pytest
from support.puzzle_files import marked_line, write_rules

import chancelab
from chancelab.runners.count import counting, outcomes
from chancelab.runners.count.results import bounds_text


@pytest.fixture
def rules(tmp_path):
    return lambda body, **more: chancelab.experiment(write_rules(tmp_path, body, **more))


def test_one_throw_of_risk_gives_the_known_table():
    found = chancelab.experiment("risk-round").count()["defender_losses"]
    assert found.distribution == {0: F(2275, 7776), 1: F(2611, 7776), 2: F(2890, 7776)}
    assert found.bounds == (F(2611 + 2 * 2890, 7776),) * 2
    assert found.exact.fraction == found.bounds[0]


def test_the_endless_duel_is_enclosed_and_its_scores_are_exact():
    counted = chancelab.experiment("duel").count()
    low, high = counted["a_wins"].bounds
    assert low < F(4613, 24973) < high < low + 1e-9
    assert (counted.stop, counted.complete, counted["a_wins"].exact) == ("tolerance", False, None)
    assert counted["score_a"].bounds == (F(3, 4),) * 2
    low, high = counted["score_a"].chance(3)
    assert low <= F(1, 5) * F(4, 5) <= high


def even(values):
    values = list(values)
    return {value: F(times, len(values)) for value, times in Counter(values).items()}


@pytest.mark.parametrize(
    ("expression", "truth"),
    [
        ("7", {7: 1}),
        ("trial.coin()", even([0, 1])),
        ("trial.chance(0.1)", {0: F(9, 10), 1: F(1, 10)}),
        ("trial.chance(1 - 0.9)", {0: F(9, 10), 1: F(1, 10)}),
        ("trial.chance(1 / 3) + trial.chance(1) + trial.chance(0)", {1: F(2, 3), 2: F(1, 3)}),
        ("trial.chance(1e-20) + trial.die(1)", {1: 1 - F(1, 10**20), 2: F(1, 10**20)}),
        ("trial.die(3) / 3", even([F(1, 3), F(2, 3), 1])),
        ("trial.integer(-2, 1)", even(range(-2, 2))),
        ("sum(trial.dice(2, 3))", even(map(sum, itertools.product((1, 2, 3), repeat=2)))),
        ("trial.weighted([1, 0, 0.5])", {0: F(2, 3), 2: F(1, 3)}),
        (
            "trial.shuffle(4) @ [1, 2, 3, 0]",
            even(a + 2 * b + 3 * c for a, b, c in itertools.permutations(range(4), 3)),
        ),
        ("sum(trial.sample([1, 2, 2, 5], 2))", even(map(sum, itertools.combinations([1, 2, 2, 5], 2)))),
        ("sum(b for a, b in trial.shuffle([(0, 1), (0, 10), (0, 100)]))", {111: 1}),
        ("trial.streak(0.9, 2)", {0: F(1, 10), 1: F(9, 100), 2: F(81, 100)}),
        ("trial.streak(1, 5) + trial.streak(0) + trial.streak(0.5, 0)", {5: 1}),
    ],
)
def test_each_discrete_draw_is_counted_exactly(rules, expression, truth):
    counted = rules(f"return {expression}").count()
    assert counted.complete and counted["x"].distribution == truth
    assert counted["x"].bounds == (sum(value * chance for value, chance in truth.items()),) * 2


@pytest.mark.parametrize(("count", "sides"), [(3, 6), (4, 14)])
def test_sorted_dice_are_counted_once_for_each_multiset(rules, count, sides):
    counted = rules(f"return sum(trial.sorted_dice({count}, {sides})[:2])").count()
    truth = icepool.d(sides).highest(count, 2)
    assert counted["x"].distribution == {value: truth.probability(value) for value in truth}
    assert counted.paths == math.comb(count + sides - 1, count)


@pytest.mark.parametrize("p", [F(1, 10), F(1, 2), F(7, 10), F(99, 100)])
@pytest.mark.parametrize("limit", [1, 4, 40])
def test_a_streak_lists_every_length_likeliest_first(p, limit):
    streak = outcomes.streak(p, limit)
    listed = [streak.at(rank) for rank in range(streak.size)]
    chances = [F(each.top, each.bottom) for each in listed]
    assert sorted(each.value for each in listed) == list(range(limit + 1))
    assert chances == sorted(chances, reverse=True) and sum(chances) == 1


def test_a_huge_range_does_not_hold_up_the_likely_branch(rules):
    body = "return trial.chance(0.999) or trial.integer(1, 10**15) == 7"
    counted = rules(body, measures='YesNo("x")').count(tolerance=0.01, seconds=0.3)
    assert counted["x"].bounds[0] >= F(999, 1000)


def test_a_loop_whose_likeliest_branch_never_ends_is_still_counted(rules):
    counted = rules("n = 0\nwhile trial.chance(0.9):\n    n += 1\nreturn n").count(tolerance=1e-6)
    assert counted.unresolved <= 1e-6
    assert counted["x"].distribution[3] == F(9, 10) ** 3 / 10


def test_declared_limits_bound_a_mean_and_are_checked(rules):
    body = "return min(trial.streak(0.5), 3)"
    low, high = rules(body, measures='Count("x", limits=(0, 3))').count()["x"].bounds
    assert low < F(7, 8) <= high < low + 1e-9
    with pytest.raises(chancelab.RulesError, match="3 for x, outside its limits of 0 to 2"):
        rules(body, measures='Count("x", limits=(0, 2))').count()


@pytest.mark.parametrize("endless", ["while True:\n        trial.die(1)", "trial.streak(1)"])
def test_unfinished_trials_stay_unresolved(rules, endless):
    body = f"if trial.die(4) == 1:\n    {endless}\nreturn True"
    counted = rules(body, top="DRAW_CAP = 100", measures='YesNo("x")').count()
    assert (counted.stop, counted.unfinished, counted["x"].bounds) == ("unfinished", F(1, 4), (F(3, 4), 1))


@pytest.mark.parametrize("use", ["pass", "trial.show(f'{game.p:.2f}')", "np.sqrt(game.p)"])
def test_rules_may_do_arithmetic_on_their_parameters(rules, use):
    body = f"{use}\nreturn trial.chance(1 - game.p * 0.5)"
    counted = rules(body, top="import numpy as np", parameters='Probability("p", "1/7")').count()
    assert counted["x"].bounds == (F(13, 14),) * 2


def test_rules_that_swallow_every_exception_are_counted_rightly(rules):
    body = """
        n = 0
        try:
            while trial.coin():
                n += 1
        except:
            n = -1
        return n
    """
    assert min(rules(body).count()["x"].distribution) == 0


@pytest.mark.parametrize("draw", ["uniform()", "normal()", "exponential()"])
def test_a_continuous_draw_cannot_be_counted(tmp_path, draw):
    path = write_rules(tmp_path, f"trial.coin()\nreturn trial.{draw}  # here")
    with pytest.raises(chancelab.NotCountable, match=f"cannot be counted.* line {marked_line(path)}"):
        chancelab.experiment(path).count()


def test_rules_that_change_on_a_rare_branch_are_refused(tmp_path):
    body = """
        if trial.chance(1e-9):
            SEEN.append(1)  # here
            return trial.die(1 + len(SEEN))
        return 0
    """
    path = write_rules(tmp_path, body, top="SEEN = []")
    with pytest.raises(chancelab.RulesError, match="two different results") as raised:
        chancelab.experiment(path).count()
    assert raised.value.line == marked_line(path)


@pytest.mark.parametrize(
    "draw", ["chance(2)", "weighted([0, 0])", "weighted([-1, 2])", "die(2.5)", "streak(-1)"]
)
def test_a_bad_draw_is_refused_as_in_a_replay(rules, draw):
    experiment = rules(f"return trial.{draw}")
    with pytest.raises(chancelab.RulesError) as replayed:
        experiment.replay()
    with pytest.raises(chancelab.RulesError) as counted:
        experiment.count()
    assert (counted.value.cause, counted.value.line) == (replayed.value.cause, replayed.value.line)


@pytest.mark.parametrize(("budget", "stop"), [({"seconds": 0.05}, "time"), ({"megabytes": 1}, "memory")])
def test_counting_stops_at_its_budget_with_sound_bounds(budget, stop):
    wirefly = chancelab.experiment("wirefly")
    counted = wirefly.count(**budget)
    low, high = counted["wins"].bounds
    assert counted.stop == stop and stop in counted.summary
    assert low <= wirefly.exact()["wins"].mean <= high


@pytest.mark.parametrize("budget", [{"seconds": 0}, {"megabytes": "lots"}, {"tolerance": 2}])
def test_a_bad_budget_is_named(budget):
    with pytest.raises(chancelab.InputError, match=next(iter(budget))):
        chancelab.experiment("duel").counting(**budget)


def test_snapshots_are_small_and_tighten_around_the_exact_bars(monkeypatch):
    monkeypatch.setattr(counting, "SNAPSHOT_SECONDS", -1)
    duel = chancelab.experiment("duel")
    truth = duel.axes["score_b"].exact_shares(duel.exact()["score_b"])
    *early, last = duel.counting()
    assert len({each.unresolved for each in early}) > 2 and last["score_b"].distribution
    for snapshot, following in itertools.pairwise([*early, last]):
        assert snapshot.stop == "running" and snapshot["score_b"].distribution is None
        assert len(sent := pickle.dumps(snapshot)) < 10_000 and pickle.loads(sent) == snapshot
        assert following.unresolved <= snapshot.unresolved
        for (low, high), share in zip(snapshot["score_b"].slot_bounds, truth, strict=True):
            assert low - 1e-9 <= share <= high + 1e-9


@pytest.mark.parametrize(
    ("low", "high", "is_chance", "text"),
    [
        (F(1, 3), F(2, 3), True, "33% to 67%"),
        (F(-1, 3), F(-33, 100), False, "−0.3334 to −0.3300"),
        (F(1, 10**400), F(2, 10**400), True, "0% to 0.000000000001%"),
        (1 - F(1, 10**30), 1 - F(1, 10**30), True, ">99.9999%"),
    ],
)
def test_bounds_are_rounded_outwards(low, high, is_chance, text):
    assert bounds_text(low, high, is_chance) == text
