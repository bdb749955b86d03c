"""Listing every outcome of a small experiment, and replaying one of them."""

import math
import pickle
from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import pytest
from support.puzzle_files import write_rules

import chancelab
from chancelab.model.steps import Drawn
from chancelab.runners.count.listing import list_outcomes
from chancelab.runners.replay.scripted import replay_way


@pytest.fixture
def rules(tmp_path):
    return lambda body, **parts: chancelab.experiment(write_rules(tmp_path, body, **parts)).rules


def written(listing):
    return {way.name: [f"{b.top}/{b.bottom}" for b in way.branches] for way in listing.ways}


def test_two_dice_are_two_stages_and_make_a_grid(rules):
    listing = list_outcomes(rules("return sum(trial.dice(2))"))
    pairs = list(product(range(1, 7), repeat=2))
    assert [(way.name, way.measures["x"]) for way in listing.ways] == [(f"{a}, {b}", a + b) for a, b in pairs]
    assert listing.stages == ["Die 1", "Die 2"] and listing.is_even
    assert [[branch.label for branch in side] for side in listing.grid] == [list("123456")] * 2


def test_equal_items_share_a_branch_whose_fraction_is_not_reduced(rules):
    listing = list_outcomes(rules("return trial.sample(['red'] * 3 + ['blue'] * 2, 2).count('red')"))
    assert written(listing) == {
        "red, red": ["3/5", "2/4"],
        "red, blue": ["3/5", "2/4"],
        "blue, red": ["2/5", "3/4"],
        "blue, blue": ["2/5", "1/4"],
    }
    assert listing.grid is None and listing.mean("x") == Fraction(6, 5)


def test_a_shuffle_has_each_different_order_once(rules):
    listing = list_outcomes(rules("return trial.shuffle(list('ANNA')).index('N')"))
    orders = Counter(map("".join, permutations("ANNA")))
    assert {way.name: way.chance for way in listing.ways} == {k: Fraction(n, 24) for k, n in orders.items()}
    assert all(way.measures["x"] == way.name.index("N") for way in listing.ways)


@pytest.mark.parametrize(
    ("body", "mean"),
    [
        ("return type(trial.choice([1, 1.0, True, 1])) is int", Fraction(1, 2)),
        ("pots = [[], [], []]\ntrial.choice(pots).append(1)\nreturn len(pots[0])", Fraction(1, 3)),
        ("pots = [[], [], []]\nreturn trial.sample(pots, 2)[1] is pots[0]", Fraction(1, 3)),
    ],
)
def test_items_that_the_rules_can_tell_apart_are_not_merged(rules, body, mean):
    assert list_outcomes(rules(body)).mean("x") == mean


def test_stages_are_named_after_the_variables_that_receive_them():
    listing = list_outcomes(chancelab.experiment("monty-hall").rules)
    assert listing.stages == ["Car", "Pick", "Opened", "Switched"] and len(listing.ways) == 12
    assert listing.mean("switch_wins") == Fraction(2, 3)


def test_outcomes_that_are_set_aside_stay_in_the_list(rules):
    listing = list_outcomes(rules("a, b = trial.coin(), trial.coin()\ntrial.given(a or b)\nreturn a and b"))
    assert [(way.name, way.kept) for way in listing.ways] == list(
        zip(("HH", "HT", "TH", "TT"), (True, True, True, False), strict=True)
    )
    assert listing.mean("x") == Fraction(1, 3)


@pytest.mark.parametrize(
    "body",
    [
        "return trial.chance(0.3) + 2 * trial.chance(1e-6) + trial.chance(1) + trial.integer(-2, 1)",
        "return trial.streak(0.3, 5) + 7 * trial.streak(0.5, 4) + trial.streak(0.5, 0)",
        "return trial.weighted([1, 0, 2.5]) + trial.choice([5, 7, 5, 9], [0, 0.1, 0.2, 0.7]) * trial.die(3)",
        "return trial.sorted_dice(3, 4)[1] * trial.sorted_dice(2, 3)[0] + trial.sorted_dice(2, 1)[0]",
        "deck = trial.shuffle([1, 2, 2, 3])\nreturn deck[0] * 10 + deck[3] + trial.sample(4, 2)[1] / 2",
        "if trial.coin():\n    return 0\ntrial.given(trial.die(3) > 1)\nreturn sum(trial.dice(2, 3))",
    ],
)
def test_every_draw_agrees_with_counting_and_replays_as_listed(tmp_path, body):
    experiment = chancelab.experiment(write_rules(tmp_path, body))
    listing = pickle.loads(pickle.dumps(list_outcomes(experiment.rules)))
    chances = Counter()
    for way in listing.ways:
        replay = replay_way(experiment.rules, way)
        assert way.chance == math.prod(Fraction(branch.top, branch.bottom) for branch in way.branches)
        assert (replay.trial, replay.ending, replay.measures) == (0, way.ending, way.measures)
        if way.kept:
            chances[way.measures["x"]] += way.chance / listing.kept
    assert chances == experiment.count(tolerance=0)["x"].distribution


def test_a_replay_shows_the_draws_of_its_outcome(rules):
    made = rules("return trial.coin() + len(trial.choice(['a', 'bb', 'a'])) + trial.sample([4, 4, 5], 2)[0]")
    way = next(way for way in list_outcomes(made).ways if way.name == "T, bb, 5, 4")
    replay = replay_way(made, way)
    assert [step.result for step in replay.steps if type(step) is Drawn] == [False, "bb", (5, 4)]
    assert replay.title == "Outcome T, bb, 5, 4"


@pytest.mark.parametrize(
    ("puzzle", "params"),
    [
        ("risk-round", {"attack_dice": 2, "defence_dice": 1}),
        ("montmort", {"guests": 4, "target": 2}),
        ("appeals-court", {}),
        ("senators", {"senators": 7, "against": 3, "absent": 3}),
    ],
)
def test_built_in_puzzles_agree_with_their_solvers_and_replay_with_their_own_steps(puzzle, params):
    experiment = chancelab.experiment(puzzle, **params)
    listing, name = list_outcomes(experiment.rules), experiment.puzzle.headline.name
    assert listing.mean(name) == pytest.approx(experiment.exact()[name].mean, abs=1e-12)
    for way in listing.ways:
        replay = replay_way(experiment.rules, way)
        assert replay.measures == pytest.approx(dict(way.measures))
        assert replay.steps and Drawn not in map(type, replay.steps)


@pytest.mark.parametrize(
    "body",
    [
        "return trial.integer(1, 10**18)",
        "return trial.choice(range(10**18))",
        "return sum(trial.dice(4))",
        "return trial.shuffle(52)[0]",
        "return trial.sorted_dice(1000, 100)[0]",
        "return trial.streak(0.5)",
        "while trial.chance(1):\n    pass",
        "return trial.uniform()",
        "return 3",
        "trial.given(trial.die() > 6)",
    ],
)
def test_what_is_large_endless_or_no_experiment_is_not_listed(rules, body):
    assert list_outcomes(rules(body)) is None


def test_the_limit_on_outcomes_is_sharp(rules):
    assert len(list_outcomes(rules("return trial.die(20) + trial.die(20)")).ways) == 400
    assert list_outcomes(rules("return trial.coin() if trial.die(400) == 400 else 0", name="more.py")) is None


def test_a_mistake_in_one_outcome_is_reported(rules):
    with pytest.raises(chancelab.RulesError, match="zero"):
        list_outcomes(rules("return 1 / (trial.die(100) - 77)"))


def test_an_outcome_that_rounding_would_change_is_not_replayed(rules):
    made = rules(
        "return trial.die(3) * game.p <= game.q", parameters='Probability("p", 0.1), Probability("q", 0.3)'
    )
    with pytest.raises(chancelab.ChancelabError, match="floating point"):
        replay_way(made, list_outcomes(made).ways[2])
