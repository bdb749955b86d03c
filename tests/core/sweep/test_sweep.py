import pickle
import subprocess
import sys
import threading
from fractions import Fraction as F
from itertools import islice

import numpy as np
import pytest
from support.toy import TOY, write_toy
from support.truth import assert_within_error

import chancelab
from chancelab import InputError
from chancelab.sweep import Sampled, Solved, Sweep, SweepResult, fill, is_range, parse_range, run_sweep

PUZZLES = chancelab.puzzles()


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return str(write_toy(tmp_path_factory.mktemp("toy")))


@pytest.fixture
def uncountable_toy(tmp_path):
    text = TOY.replace("trial.die(game.sides)", "1 + int(trial.uniform() * game.sides)")
    (path := tmp_path / "toy.py").write_text(text, encoding="utf-8")
    return str(path)


@pytest.mark.parametrize(
    ("puzzle", "text", "values"),
    [
        ("wirefly", "life=1..4", (1, 2, 3, 4)),
        ("wirefly", " Life = 3 .. 3 ", (3,)),
        ("risk", "attackers=10..1,000:400", (10, 410, 810)),
        ("duel", "p=0..0.3:0.1", (0, F(1, 10), F(1, 5), F(3, 10))),
        ("duel", "p=0..70%:1/3", (0, F(1, 3), F(2, 3))),
        ("duel", "p=0..0.9", tuple(F(k, 20) for k in range(19))),
        ("duel", "p=0.013..0.999", (F(13, 1000), *(F(k, 20) for k in range(1, 20)), F(999, 1000))),
        ("wirefly", "heads=0.3,0.5,70%", (F(3, 10), F(1, 2), F(7, 10))),
        ("risk", "defence=Most, one", ("most", "one")),
        ("risk", "rules=classic,capital", ("classic", "capital")),
        ("duel", "first-roll-scores=no,yes", (False, True)),
    ],
)
def test_range_values(puzzle, text, values):
    assert parse_range(PUZZLES[puzzle], text).values == values


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("attackers=5", False),
        ("attackers=1,000", False),
        ("territories=3,4,5", False),
        ("attackers=100,200", True),
        ("attackers=1..2", True),
        ("attack_dice,defence_dice=2", True),
    ],
)
def test_ranges_are_told_from_fixed_values(setting, expected):
    assert is_range(PUZZLES["risk-campaign"], setting) is expected


@pytest.mark.parametrize(
    ("puzzle", "ranges", "reason"),
    [
        ("duel", [], "needs a range"),
        ("duel", ["a"], "Write a range"),
        ("duel", ["a=5..1"], "empty"),
        ("duel", ["a="], "empty"),
        ("duel", ["a=1.."], "low..high"),
        ("duel", ["p=0...5"], "low..high"),
        ("duel", ["p=0..1"], "p must be a probability from 0 to 0.999"),
        ("duel", ["p=0..nan"], "not a number"),
        ("duel", ["p=0..0.5:0"], "above 0"),
        ("duel", ["a=1..5:0.5"], "whole number"),
        ("duel", ["p=0..0.9:1e-30"], "5,000 at most"),
        ("duel", ["p=0.2,20%"], "lists 0.2 twice"),
        ("duel", ["a=" + "1," * 100_000], "more than the 5,000"),
        ("duel", ["a=1..2", "b,a=1..2"], "a is swept twice"),
        ("duel", ["a,A=1..2"], "a is swept twice"),
        ("duel", ["a=1..2", "b=1..2", "p=0,0.1"], "one range or two"),
        ("duel", ["a,first_roll_scores=1,0"], "cannot move together"),
        ("duel", ["side=2..4"], "Did you mean 'sides'"),
        ("risk", ["attackers=1..1000", "defenders=1..1000"], "1,000,000 points"),
        ("risk", ["defence=most..one"], "list the values"),
        ("risk-campaign", ["territories=1..3"], "cannot be swept"),
    ],
)
def test_bad_ranges_are_refused_with_the_reason(puzzle, ranges, reason):
    with pytest.raises(InputError, match=reason):
        Sweep.of(puzzle, ranges)


def test_bad_measures_and_fixed_values_are_refused():
    with pytest.raises(InputError, match="no mean"):
        Sweep.of("duel", "a=1..3", ["winner"])
    with pytest.raises(InputError, match="both swept and fixed"):
        Sweep.of("duel", "a=1..3", params={"A": 2})
    with pytest.raises(InputError, match="q must be"):
        Sweep.of("duel", "a=1..3", params={"q": 2})


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_every_preset_parses_and_has_points_to_play(puzzle):
    base = chancelab.experiment(puzzle)
    for preset in base.puzzle.sweeps:
        sweep = Sweep.of(base, preset.ranges, preset.measures, params=preset.params, trials=0)
        assert sweep.size > 1
        assert any(isinstance(update, Solved) for update in fill(sweep)), preset.title


def test_kinds():
    assert Sweep.of("duel", "a,b=1..3").kind == "curve"
    assert Sweep.of("duel", ["a=1..3", "p=0.1,0.2"]).kind == "curves"
    assert Sweep.of("duel", ["a=1..3", "b=1..2"]).kind == "heatmap"


def test_a_swept_rule_set_overrides_the_experiment_but_not_a_fixed_value():
    base = chancelab.experiment("risk", attackers=7, rules="bunker")
    capital = Sweep.of(base, "rules=classic,capital").experiment((1,))
    assert capital == chancelab.experiment("risk", attackers=7, defence_dice=3)
    fixed = Sweep.of("risk", "rules=classic,capital", params={"ties": "attacker"}).experiment((1,))
    assert fixed == chancelab.experiment("risk", defence_dice=3, ties="attacker")


def test_a_grid_holds_the_values_worked_out_on_paper():
    result = run_sweep(Sweep.of("risk", ["attackers=1..2", "defenders=1..3"], trials=0))
    exact = result.series["conquered"].exact
    assert exact.shape == (2, 3) and result.done and result.progress == 1
    assert exact[0, 0] == pytest.approx(15 / 36)
    assert exact[0, 1] == pytest.approx(55 / 216 * 15 / 36)
    assert exact[1, 0] == pytest.approx(125 / 216 + 91 / 216 * 15 / 36)


def test_exact_values_come_first_and_coarse_to_fine():
    updates = list(fill(Sweep.of("duel", "p=0..0.8:0.1", trials=100)))
    assert [update.at[0] for update in updates[:9]] == [0, 8, 4, 2, 6, 1, 3, 5, 7]
    assert {type(update) for update in updates[:9]} == {Solved}
    assert {type(update) for update in updates[9:]} == {Sampled}


def test_exact_values_load_no_numba():
    code = (
        "import sys, itertools; from chancelab.sweep import Sweep, fill;"
        "list(itertools.islice(fill(Sweep.of('risk', 'attackers=1..5')), 5));"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0


def test_a_sweep_and_its_updates_are_small_and_picklable():
    sweep = Sweep.of("duel", ["a=97..100"], params={"sides": 100, "b": 99, "p": "0.987"}, trials=1000)
    result = SweepResult(pickle.loads(pickle.dumps(sweep)))
    progress = []
    for update in fill(result.sweep):
        sent = pickle.dumps(update)
        assert len(sent) < 3000
        result.apply(pickle.loads(sent))
        progress.append(result.progress)
    assert result.sweep == sweep and result.done
    assert progress == sorted(progress) and progress[-1] == 1


def test_opening_a_point_reproduces_its_estimates():
    sweep = Sweep.of("risk", ["attackers,defenders=5,900", "defence=most,one"], trials=300, seed=7)
    for at, point in run_sweep(sweep).points.items():
        run = sweep.experiment(at).simulate(sweep.trials, sweep.seed_at(at))
        for name, sample in point.estimates.items():
            assert sample.mean == run[name].mean
            assert sample.interval == pytest.approx(run[name].interval, rel=1e-9)
        assert len(point.estimates) == 4


def test_errors_at_neighbouring_points_are_independent():
    result = run_sweep(Sweep.of("duel", "p=0.3..0.31:0.0001", trials=2000))
    series = result.series["a_wins"]
    errors = (series.mean - series.exact) / np.sqrt(series.exact * (1 - series.exact) / 2000)
    limit = 5 / np.sqrt(len(errors))
    assert abs(errors.mean()) < limit
    assert abs(errors.std() - 1) < limit / np.sqrt(2)
    assert abs(np.corrcoef(errors[1:], errors[:-1])[0, 1]) < limit


def test_conflicting_points_are_gaps_even_where_the_defaults_conflict():
    result = run_sweep(Sweep.of("duel", "a=1..3", params={"sides": 2}, trials=100))
    assert np.isnan(result.series["tie"].best).tolist() == [False, False, True]
    assert result.points[2,].gap == "a (3) must be at most sides (2)."
    assert result.done


def test_a_point_too_hard_for_the_solver_is_worked_out_from_the_rules(toy):
    result = run_sweep(Sweep.of(toy, "sides=8..9", trials=100))
    assert [result.points[at,].exact["one"].fraction for at in (0, 1)] == [F(1, 8), F(1, 9)]


def test_a_point_too_hard_to_solve_is_still_simulated(uncountable_toy):
    result = run_sweep(Sweep.of(uncountable_toy, "sides=8..9", params={"stall": 0.1}, trials=5000))
    hard = result.points[1,]
    assert result.points[0,].exact["one"].fraction == F(1, 8)
    assert hard.reason("one") == "Nine sides take too long." and not hard.exact
    assert_within_error(hard.estimates["one"], 1 / 9)
    assert 400 < hard.unfinished == 5000 - hard.estimates["one"].finished


def test_a_label_that_quotes_the_swept_parameter_has_a_letter_for_it(toy):
    assert Sweep.of(toy, "sides=2..5").labels["top"] == "Rolls n"
    assert Sweep.of("montmort", "target=1,2").labels["hit_target"] == "Exactly n matches"
    assert Sweep.of("exponential", "threshold=0..1:0.5").labels["exceeds"] == "Longer than x"
    assert Sweep.of("optimal-stopping", "top=1,2").labels["success"] == "Success"
    assert Sweep.of(toy, "stall=0,0.1").labels["top"] == "Rolls 4"


def test_progress_starts_from_nothing_where_there_is_nothing_to_solve(uncountable_toy):
    result = SweepResult(Sweep.of(uncountable_toy, "stall=0,0.1", params={"sides": 9}, trials=100))
    for update in islice(fill(result.sweep), 2):
        result.apply(update)
    assert result.progress == 0


def test_an_endless_point_keeps_reporting_and_can_be_cancelled():
    before = threading.active_count()
    updates = fill(Sweep.of("duel", "a=1..1", trials=10**15))
    partial = list(islice((each for each in updates if isinstance(each, Sampled) and each.trials), 2))
    updates.close()
    assert 0 < partial[0].trials <= partial[1].trials < 10**15
    assert threading.active_count() == before
