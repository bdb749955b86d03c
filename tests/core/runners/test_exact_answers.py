"""Exact answers from the rules alone, against closed forms, published values and the solvers."""

import functools
import json
import math
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from support.puzzle_files import marked_line, write_rules

import chancelab
from chancelab.model.measures import is_whole
from chancelab.runners.count import meter
from chancelab.runners.count.solving import Solving
from chancelab.sweep import Sweep, run_sweep

DATA = Path(__file__).parents[2] / "data"
PUBLISHED = {
    each["file"][:-3]: each for each in json.loads((DATA / "everyday/values.json").read_text("utf-8"))
}


def case(name, **params):
    return chancelab.experiment(next(DATA.glob(f"e*/{name}.py")), **params)


@pytest.fixture
def rules(tmp_path):
    return lambda body, **more: chancelab.experiment(write_rules(tmp_path, body, **more))


@pytest.fixture
def little_work(monkeypatch):
    monkeypatch.setattr(meter, "WORK", 30_000)


def ruin(start, goal, p):
    ratio = (1 - p) / p
    wins = (1 - ratio**start) / (1 - ratio**goal)
    return {"wins": wins, "bets": (start - goal * wins) / (1 - 2 * p)}


MIDDLE = F(sum((-1) ** k * math.comb(100, k) * math.comb(349 - 6 * k, 99) for k in range(42)), 6**100)


@pytest.mark.filterwarnings("ignore::chancelab.RulesNote")
@pytest.mark.parametrize(
    ("name", "params", "truth"),
    [
        ("alias", {}, {"hit": F(1, 4)}),
        ("all_even", {}, {"throws": F(3, 2)}),
        ("craps", {}, {"win": F(244, 495), "throws": F(557, 165)}),
        ("dice_loop", {}, {"total": 350, "middle": MIDDLE}),
        ("dice_sum", {}, {"total": 350, "middle": MIDDLE}),
        ("first_ace", {}, {"place": F(53, 5)}),
        ("first_ace", {"ranks": True}, {"place": F(53, 5)}),
        ("knuth_yao", {}, {"six": F(1, 6), "flips": F(11, 3)}),
        ("petersburg", {}, {"prize": 3}),
        ("poker", {}, {"flush": F(33, 16660), "quads": F(1, 4165)}),
        ("red_run", {}, {"run": F(2654254797813, 9183676536076)}),
        ("ruin", {}, ruin(50, 100, F(49, 100))),
        ("stuck", {}, {"wins": F(3, 4)}),
        ("trap_booltype", {}, {"x": 3}),
        ("trap_setorder", {}, {"x": F(11, 2)}),
    ],
)
def test_the_sample_files_give_their_fractions(name, params, truth):
    assert {measure: exact.fraction for measure, exact in case(name, **params).solved().items()} == truth


@pytest.mark.parametrize(
    "name", ["ability", "chutes", "craps", "exploding", "misanthropes", "newton", "poker", "truel"]
)
def test_everyday_files_give_the_published_values(name):
    known = PUBLISHED[name]
    assert case(name, **known["params"]).solved()[known["measure"]].fraction == F(known["value"])


SOLVED = """duel risk risk-round risk-campaign dishwasher coin-game steves-elevator pipe-smoker toilet-paper
    umbrella senators parrondo appeals-court stoplights election optimal-stopping branching test-guessing
    inclusion-exclusion spin-game fair-coin coupon-collector de-mere monty-hall penney"""


@pytest.mark.parametrize("puzzle", SOLVED.split())
def test_built_in_rules_alone_give_what_their_solvers_do(puzzle):
    experiment = chancelab.experiment(puzzle)
    work = Solving(experiment.rules, [measure.name for measure in experiment.puzzle.measures])
    list(work.work())
    for name, truth in experiment.exact().items():
        low, high = work.count.finding(name).bounds
        assert high - low <= 1e-12 and work.answers[name].mean == pytest.approx(
            truth.mean, rel=1e-9, abs=1e-12
        )
        if truth.fraction is not None and is_whole(experiment.puzzle.measure(name)):
            assert low <= truth.fraction <= high


def test_a_battle_of_a_hundred_a_side_is_counted_in_fractions():
    battle = chancelab.experiment("risk", attackers=100, defenders=100)
    counted = battle.count(60, measures=["conquered"])
    assert (list(counted), counted.complete) == (["conquered"], True)
    assert counted["conquered"].exact.fraction == pytest.approx(battle.exact()["conquered"].mean, rel=1e-12)


def test_a_counter_has_an_exact_mean_and_a_distribution_with_a_proven_tail():
    throws = case("craps").count()["throws"]
    assert throws.bounds == (F(557, 165),) * 2 and not throws.unresolved
    assert [throws.distribution[n] for n in (1, 2)] == [F(1, 3), F(61, 324)]
    assert 0 < throws.tail == 1 - sum(throws.distribution.values()) <= 1e-12


def test_a_long_distribution_is_given_in_floats_whose_bounds_allow_for_rounding():
    found = case("ruin", start=20, goal=40, p="1/2").count(60, measures="bets")["bets"]
    assert found.bounds == (400, 400) and found.error
    for bets, truth in {20: F(2, 2**20), 22: F(40, 2**22), 21: 0}.items():
        low, high = found.chance(bets)
        assert low <= truth <= high < low + 1e-9


def test_floats_stand_in_where_fractions_would_take_too_long_and_say_so():
    experiment, truth = case("ruin", start=5000, goal=10_000), ruin(5000, 10_000, F(49, 100))
    wins = experiment.solved()["wins"]
    assert wins.fraction is None and "floating point" in wins.note
    assert wins.mean == pytest.approx(float(truth["wins"]), rel=1e-15, abs=0) and wins.mean < 1e-30
    low, high = experiment._answers.solving.count.finding("wins").bounds
    assert low < truth["wins"] < high


def test_an_endless_chain_is_enclosed():
    low, high = case("tennis").count()["wins"].bounds
    assert low < F(29889, 40625) < high < low + 1e-12
    exact = case("tennis").solved()["wins"]
    assert exact.fraction is None and "Proven to within" in exact.note


def test_what_escapes_stays_unresolved_and_the_variable_is_named(little_work):
    low, high = case("drift").count(megabytes=12)["home"].bounds
    assert F(2, 3) - 1e-9 < low <= F(2, 3) and high == 1
    reason = case("drift").unsolved()["home"]
    assert "“x” takes so many values" in reason and "66% to 100%" in reason


def test_only_a_name_that_stands_in_the_rules_is_quoted(rules, little_work):
    body = "n = 0\nfor card in trial.shuffle(30):\n    n = (2 * n + card) % 31\nreturn n"
    assert "because the deck takes so many values" in rules(body).unsolved()["x"]


def test_the_budget_of_work_gives_the_same_answer_every_time(little_work):
    assert case("relabel").unsolved() == case("relabel").unsolved() != {}


@pytest.mark.parametrize("p", ["1/2", 0.6])
def test_an_infinite_mean_is_an_answer(p):
    experiment = case("petersburg", p=p)
    assert experiment.exact()["prize"].mean == math.inf
    found = experiment.count()["prize"]
    assert (found.infinite, found.bounds, found.text) == (1, None, "∞")
    assert found.distribution[4] == F(p if p == "1/2" else "0.6") ** 2 * (1 - F(str(p)))


def test_endless_gains_and_losses_that_cancel_are_not_called_infinite(rules):
    body = "stake, lost = 1, 0\nwhile trial.coin():\n    lost += stake\n    stake *= 2\nreturn stake - lost"
    found = rules(body, measures='Count("x", limits=(0, 2))').count()["x"]
    assert not found.infinite and found.bounds[0] < 1 < found.bounds[1] < 1 + 1e-12
    # With no limits the count would go on to the end of any budget.
    unlimited = rules(body).count(megabytes=4)
    assert not unlimited["x"].infinite and unlimited.unresolved < F(1, 2**500)


@pytest.mark.parametrize(
    "loop", ["while face < 3:\n    face = trial.die(2)", "while face < 3:\n    trial.coin()"]
)
def test_never_ending_is_an_answer_and_the_rest_is_about_the_trials_that_end(rules, loop):
    body, more = (
        f"face = trial.die()\n{loop}\nreturn face > 3",
        {"top": "DRAW_CAP = 50", "measures": 'YesNo("x")'},
    )
    experiment = rules(body, **more)
    exact, run = experiment.exact()["x"], experiment.simulate(20_000)
    assert exact.fraction == F(3, 4) and "never ends, with chance 33.33% (1/3)" in exact.note
    assert run["x"].histogram.shares == pytest.approx(experiment.axes["x"].exact_shares(exact), abs=0.02)
    assert not experiment.disagreements(run)


def test_a_mistake_that_feeds_no_measure_is_reported():
    for way in ("count", "solved"):
        with pytest.raises(chancelab.RulesError, match="index") as raised:
            getattr(case("trap_deaderror"), way)()
        assert raised.value.line == 16


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("unused = 1 // (money - 77)", "divided by zero"),
        ("assert money != 77", "assert"),
        ("trial.die(77 - money)", "at least one side"),
        ("money += 0 * later if money == 77 else 0", "before it has been given a value.*'later'"),
    ],
)
def test_a_mistake_deep_in_a_chain_names_its_line(tmp_path, mistake, words):
    body = f"money = 1\nwhile 0 < money < 99:\n    money += trial.choice([-1, 1])\n    {mistake}  # here\n"
    path = write_rules(tmp_path, body + "later = 0\nreturn money")
    with pytest.raises(chancelab.RulesError, match=words) as raised:
        chancelab.experiment(path).solved()
    assert raised.value.line == marked_line(path)


def test_a_line_that_cannot_be_checked_everywhere_is_named(tmp_path):
    body = "n = 0\nwhile trial.chance(0.99):\n    n += 1\nunused = 1 // (n - 10**9)  # here\nreturn n"
    path = write_rules(tmp_path, body)
    exact = chancelab.experiment(path).solved()["x"]
    assert exact.fraction == 99 and f"Line {marked_line(path)} affects no result" in exact.note


@pytest.mark.parametrize(
    ("body", "truth"),
    [
        ("return max(Counter(trial.dice(18)).values()) == 3", F(math.factorial(18), 6**6 * 6**18)),
        ("return best(trial.dice(18)) == 18", F(6, 6**18)),
        ("return [trial.die() for _ in range(12)].count(6) == 0", F(5, 6) ** 12),
        (
            "return list(trial.sample(['red'] * 4000 + ['blue'] * 6000, 6)).count('red') == 2",
            F(math.comb(4000, 2) * math.comb(6000, 4), math.comb(10_000, 6)),
        ),
        ("return sum(n <= 6 for n in trial.sample(range(1, 50), 6)) == 6", F(1, math.comb(49, 6))),
        ("deck = trial.shuffle(list('AK') * 26)\nreturn deck.pop() == deck.pop() == 'A'", F(25, 102)),
        (
            "deck = trial.shuffle([1, 2] * 26)\nreturn len(set(deck[:5])) == 1",
            F(2 * math.comb(26, 5), math.comb(52, 5)),
        ),
        ("deck = trial.shuffle([1, 2] * 26)\nreturn deck[0] == 1 and deck[1] == deck[0]", F(25, 102)),
        ("return all(a != b for a, b in pairwise([trial.die() for _ in range(5)]))", F(5, 6) ** 4),
        (
            "kept = []\nfor _ in range(3):\n    dice = kept + list(trial.dice(5 - len(kept)))\n"
            "    face, copies = max(Counter(dice).items(), key=lambda pair: pair[::-1])\n"
            "    kept = [face] * copies\nreturn len(kept) == 5",
            F(347897, 7558272),
        ),
    ],
)
def test_pools_urns_and_decks_are_no_obstacle(rules, body, truth):
    top = "from collections import Counter\nfrom itertools import pairwise\n"
    top += "def best(dice):\n    return max(Counter(dice).values())"
    assert rules(body, top=top, measures='YesNo("x")').solved()["x"].fraction == truth


@pytest.mark.parametrize(
    "draw", ["trial.integer(1, 10**18)", "trial.dice(40)[::-1].tolist()[0]", "trial.shuffle(30).argmax()"]
)
def test_a_draw_with_too_many_outcomes_keeps_to_the_budget_and_is_named(tmp_path, little_work, draw):
    path = write_rules(tmp_path, f"return trial.coin() and {draw} == 3  # here", measures='YesNo("x")')
    assert f"line {marked_line(path)} has too many outcomes" in chancelab.experiment(path).unsolved()["x"]


@pytest.mark.parametrize(
    ("top", "body", "cause"),
    [
        ("", "roll = trial.die\nreturn sum(roll() for _ in range(20))", "hands the trial"),
        (
            "POT = [0]",
            "POT[0] = 0\nfor _ in range(20):\n    POT[0] += trial.die()\nreturn POT[0]",
            "change POT",
        ),
        (
            "",
            "a = iter(range(99))\nfor _ in range(20):\n    trial.coin() and next(a)\nreturn next(a)",
            "keep a",
        ),
    ],
)
def test_what_cannot_be_merged_goes_to_the_tree_and_says_why(rules, little_work, top, body, cause):
    assert cause in rules(body, top=top).unsolved()["x"]
    small = rules(body.replace("20", "2"), top=top, name="small.py").solved()["x"]
    assert small.fraction == (1 if "iter" in body else 7)


def test_a_solver_that_gives_up_keeps_its_reason_unless_the_rules_answer(rules):
    top = "def solve(params):\n    raise TooHard('Too long.')"
    assert rules("return trial.die()", top=top).exact()["x"].mean == 3.5
    assert rules("return trial.uniform()", top=top, name="other.py").unsolved() == {"x": "Too long."}


def test_a_sweep_has_the_exact_value_at_each_point():
    result = run_sweep(Sweep.of(DATA / "exact/ruin.py", ["start=10,50,90"], trials=0))
    truth = [float(ruin(start, 100, F(49, 100))["wins"]) for start in (10, 50, 90)]
    assert result.series["wins"].exact == pytest.approx(truth, rel=1e-12)


def test_the_mean_of_a_large_sample_has_its_distribution():
    coins, size = [1, 1, 1, 5, 5, 10, 25, 25], 100
    totals = functools.reduce(np.convolve, [np.bincount(coins) / len(coins)] * size)
    found = chancelab.experiment("sample-means", size=size).exact()["mean"].distribution
    assert all((value * size).denominator == 1 for value in found)
    assert [float(found.get(F(total, size), 0)) for total in range(len(totals))] == pytest.approx(
        totals, rel=1e-10, abs=1e-15
    )
