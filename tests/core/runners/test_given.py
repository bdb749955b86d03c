"""`trial.given` and `trial.choice` in the results of all three runners."""

import csv
import math
from fractions import Fraction
from pathlib import Path

import pytest
from support.puzzle_files import marked_line, write_rules

import chancelab
from chancelab import NeverMet, RulesNote, tables
from chancelab.runners.count import counting
from chancelab.runners.count.meter import Meter
from chancelab.sweep import Sweep, run_sweep

TWO_DICE = """
a, b = trial.die(), trial.die()
trial.given(a == 6 or b == 6)  # here
return a == b, a + b
"""
BOTH = 'YesNo("both"), Count("total")'
MEANING = Path(__file__).parents[2] / "data" / "meaning"
pytestmark = pytest.mark.filterwarnings("ignore::chancelab.SlowRules")


@pytest.fixture(scope="module")
def two_dice(tmp_path_factory):
    return chancelab.experiment(write_rules(tmp_path_factory.mktemp("given"), TWO_DICE, measures=BOTH))


@pytest.fixture(scope="module")
def run(two_dice):
    return two_dice.simulate(3000, seed=5, history=True)


def test_every_estimate_is_over_the_trials_that_are_kept(two_dice, run):
    outcomes = [two_dice.outcome(5, number) for number in range(1, 3001)]
    totals = [each["total"] for each in outcomes if each]
    assert (run.trials, run.rejected, run.unfinished) == (3000, 3000 - len(totals), 0)
    assert run.rejected_examples == tuple(n for n, each in enumerate(outcomes, 1) if not each)[:5]
    total, mean = run["total"], sum(totals) / len(totals)
    assert total.mean == pytest.approx(mean)
    squares = sum((each - mean) ** 2 for each in totals)
    assert total.stderr == pytest.approx(math.sqrt(squares / (len(totals) - 1) / len(totals)))
    assert sum(total.histogram.counts) == len(totals) and total.histogram.shares.sum() == pytest.approx(1)
    low, high = run["both"].interval
    assert high - low == pytest.approx(2 * 1.96 * math.sqrt(10 / 121 / len(totals)), rel=0.15)
    for trials, estimate in zip(*total.convergence[:2], strict=True):
        early = [each["total"] for each in outcomes[: int(trials)] if each]
        assert estimate == pytest.approx(sum(early) / len(early))


@pytest.mark.parametrize(("answer", "wrong"), [("1 / 11", False), ("1 / 3", True)])
def test_a_solver_is_held_to_the_conditional_chance(tmp_path, run, answer, wrong):
    top = f"def solve(p):\n    return {{'both': {answer}}}"
    assert bool(chancelab.experiment(write_rules(tmp_path, TWO_DICE, top, BOTH)).disagreements(run)) == wrong


def test_tables_say_how_many_were_set_aside(two_dice, run, tmp_path):
    *bars, aside = tables.histogram_table(two_dice, run, "total").rows
    assert sum(row[4] for row in bars) == pytest.approx(1)
    assert (aside[0], aside[3]) == ("Set aside", run.rejected)
    results = tables.results_table(two_dice, run)
    assert results.rows[0][results.columns.index("Set aside")] == run.rejected
    tables.save_trials(two_dice, 5, 3000, tmp_path / "trials.csv")
    rows = list(csv.DictReader((tmp_path / "trials.csv").read_text().splitlines()))
    assert sum(int(row["set aside"]) for row in rows) == run.rejected
    assert all((row["total"] == "") == (row["set aside"] == "1") for row in rows)


def test_a_trial_that_was_set_aside_says_why(two_dice, run):
    replay = two_dice.replay(5, run.rejected_examples[0])
    assert replay.rejected and not replay.unfinished and not replay.measures and len(replay.steps) == 2
    assert f"line {replay.unmet.line}, “a == 6 or b == 6”" in replay.verdict


def test_a_condition_in_a_helper_is_found_among_others(tmp_path):
    top = "def ask(trial, n):\n    trial.given(n > 0); trial.given(condition=n >  # here\n        9)"
    path = write_rules(tmp_path, "ask(trial, trial.die())\nreturn 1", top)
    assert chancelab.experiment(path).replay().unmet == ("n > 9", str(path), marked_line(path))


def test_counting_gives_conditional_fractions(two_dice):
    counted = two_dice.count()
    assert counted.complete and counted.rejected == Fraction(25, 36) and "25/36" in counted.summary
    assert counted["both"].exact.fraction == Fraction(1, 11)
    assert counted["total"].distribution == {n: Fraction(1 if n == 12 else 2, 11) for n in range(7, 13)}
    assert sum(counted["total"].shares) == pytest.approx(1)


@pytest.mark.parametrize("tolerance", [0.5, 1e-3, 1e-12])
def test_bounds_enclose_a_conditional_chance(tmp_path, tolerance):
    body = "n = trial.streak(0.99)\ntrial.given(n >= 300 and n % 2 == 0)\nreturn n % 4 == 0"
    counted = chancelab.experiment(write_rules(tmp_path, body, measures='YesNo("x")')).count(
        tolerance=tolerance
    )
    p = Fraction(99, 100)
    low, high = counted["x"].bounds
    assert low < 1 / (1 + p * p) < high <= low + tolerance
    assert counted["x"].chance(1) == (low, high) and counted.rejected < 1 - p**300 / (1 + p)


def test_a_condition_that_is_only_rare_is_counted(tmp_path):
    body = "for _ in range(400):\n    trial.given(trial.chance(0.1))\nreturn trial.die()"
    rare = chancelab.experiment(write_rules(tmp_path, body))
    counted = rare.count()
    assert counted["x"].exact.fraction == Fraction(7, 2) and 1 - counted.rejected == Fraction(1, 10**400)
    assert sum(counted["x"].shares) == pytest.approx(1) and not rare.notes


def test_a_condition_that_is_never_met_is_reported(tmp_path):
    path = write_rules(tmp_path, "trial.given(trial.die() > 6)  # here\nreturn 1")
    never, place = chancelab.experiment(path), f"line {marked_line(path)}: no trial can meet .*die"
    with pytest.raises(NeverMet, match=place):
        never.count()
    with pytest.warns(RulesNote, match=place):
        run = never.simulate(500)
    assert run.rejected == 500 and math.isnan(run["x"].mean) and len(run.notes) == 1


def test_a_condition_that_cannot_be_proved_unmet_is_reported_as_seen(tmp_path):
    path = write_rules(tmp_path, "trial.given(trial.streak(0.5) ** 2 < 0)\nreturn 1", measures='YesNo("x")')
    with pytest.warns(RulesNote, match="no way counted so far"):
        assert chancelab.experiment(path).count(0.05)["x"].bounds == (0, 1)
    with pytest.warns(RulesNote, match="every trial was set aside"):
        chancelab.experiment(path).simulate(500)


def test_a_sweep_has_a_gap_where_every_trial_is_set_aside(tmp_path):
    body = "die = trial.die()\ntrial.given(die >= game.least)\nreturn die"
    path = write_rules(tmp_path, body, parameters='Integer("least", 1, 1, 7)')
    result = run_sweep(Sweep.of(path, ["least=1,6,7"], trials=600))
    every, six, none = result.points.values()
    assert (every.rejected, six.estimates["x"].mean, none.rejected) == (0, 6, 600)
    assert "set aside" in none.reason("x") and not result.notes


@pytest.mark.parametrize(
    ("call", "item", "chance", "words"),
    [
        ('["car", "goat", "goat"]', "'goat'", Fraction(2, 3), "3 items: goat, which had a chance of 66.67%."),
        ('"aba", [0.1, 0.6, 0.3]', "'a'", Fraction(2, 5), "3 items: a, which had a chance of 40%."),
        ("[(1, 2), (3, 4)], weights=[3, 1]", "(1, 2)", Fraction(3, 4), "(1, 2), which had a chance of 75%."),
        ("np.array([0.5, 2.5])", "0.5", Fraction(1, 2), "2 items: 0.5, which had a chance of 50%."),
        ("range(200), [0] * 150 + [1] * 50", "199", Fraction(1, 50), "Chosen from 200 items: 199."),
    ],
)
def test_a_choice_is_counted_and_names_its_item(tmp_path, call, item, chance, words):
    body = f"return trial.choice({call}) == {item}"
    choice = chancelab.experiment(write_rules(tmp_path, body, "import numpy as np", 'YesNo("x")'))
    assert choice.count()["x"].exact.fraction == chance
    replay = choice.replay(1, next(n for n in range(1, 999) if choice.outcome(1, n)["x"]))
    _, items, _, place = replay.steps[0].arguments
    assert replay.caption(1).endswith(words) and items[place] == replay.steps[0].result


@pytest.mark.parametrize(("count", "sides"), [(7, 7), (200, 2), (30, 3)])
def test_large_pools_of_sorted_dice_are_counted_exactly(tmp_path, count, sides):
    body = f"roll = trial.sorted_dice({count}, {sides})\nreturn sum(roll), roll[0] == {sides}"
    counted = chancelab.experiment(write_rules(tmp_path, body, measures='Count("sum"), YesNo("top")')).count(
        60, tolerance=0
    )
    assert counted["sum"].exact.fraction == Fraction(count * (sides + 1), 2)
    assert counted["top"].exact.fraction == 1 - Fraction(sides - 1, sides) ** count


def test_ten_sorted_dice_match_as_often_as_they_should():
    counted = chancelab.experiment(MEANING / "ten_sorted.py").count(seconds=300)
    assert counted["x"].exact.fraction == 1 - Fraction(math.factorial(10), 10**10)


def test_captions_hold_plain_numbers(tmp_path):
    body = "a = np.arange(2)\ntrial.show(f'{list(a)} {[a]} {(a[0] == 0, a.mean())}')\nreturn 1"
    replay = chancelab.experiment(write_rules(tmp_path, body, "import numpy as np")).replay()
    assert replay.caption(1) == "[0, 1] [[0, 1]] (True, 0.5)"


def test_a_snapshot_may_come_after_the_last_way_is_set_aside():
    for dice in range(1, 5):
        never = chancelab.experiment("dice-sum", dice=dice, sides=4).ask(given="total > 99")
        count = counting.Count(never.rules, 0, ["total"])
        with pytest.raises(chancelab.NeverMet):
            for _ in count.run(Meter(), 10**6, distributions=True):
                assert count.snapshot().unresolved == 1
        assert count.snapshot().unresolved == 1
