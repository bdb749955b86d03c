"""Exact answers, counts and trials agree on what a question means."""

import math
import random
import threading
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from support import asking
from support.puzzle_files import write_rules

import chancelab
from chancelab import NeverMet, QuestionError, RulesNote, Unknown
from chancelab.questions.held import carried
from chancelab.runners.simulate import compiler, tally
from chancelab.runners.simulate import simulation as simulating
from chancelab.runners.simulate.plain import PlainKernel
from chancelab.runners.simulate.simulation import Simulation
from chancelab.sweep import Sweep, SweepResult, fill

RISK, DUEL = chancelab.experiment("risk"), chancelab.experiment("duel")


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return chancelab.experiment(asking.write_game(tmp_path_factory.mktemp("game")))


def test_the_duel_without_its_ties():
    assert DUEL.ask("a_wins", given="not tie").exact()["a_wins"].fraction == Fraction(4613, 10973)


def test_the_survivors_of_a_conquest():
    asked = RISK.ask("attackers_left", given="conquered")
    assert round(asked.exact()["attackers_left"].mean, 4) == 4.7432
    assert asked.exact()["attackers_left"].fraction == asked.count()["attackers_left"].bounds[0]


def test_a_large_battle_needs_no_counting():
    large = chancelab.experiment("risk", attackers=300, defenders=300)
    found = next(large.ask("attackers_left >= 50", given="conquered").answering(["attackers_left >= 50"]))
    chances = large.exact()["attackers_left"].distribution
    truth = sum(p for left, p in chances.items() if left >= 50) / large.exact()["conquered"].mean
    assert found["attackers_left >= 50"].mean == pytest.approx(truth, rel=1e-12)


def test_tails_of_an_endless_score():
    def chance(text):
        return DUEL.ask(text).exact()[text].mean

    assert chance("score_a >= 6") == pytest.approx(0.04, rel=1e-14)
    assert (chance("score_a == 1"), chance("score_a >= 0")) == (0, 1)
    assert chance("score_a >= 30") == pytest.approx(0.2**10, rel=1e-8)
    assert chance("score_a > score_b") == pytest.approx(4613 / 24973, rel=1e-12)
    assert DUEL.ask("score_a - score_b").exact()["score_a - score_b"].fraction == Fraction(3, 4) - Fraction(
        6, 7
    )


def test_a_tail_beyond_the_solvers_list_is_not_called_impossible():
    found = DUEL.ask("score_a >= 90")._answers.from_solver["score_a >= 90"]
    assert isinstance(found, Unknown)


def test_a_continuous_measure_at_any_threshold():
    shop = chancelab.experiment("malt-shop")  # The gap between two even times in 30 minutes.
    asked = shop.ask("gap > 7.3", "2 <= gap <= 4.01", "gap == 3")
    exact = asked.exact()
    assert exact["gap > 7.3"].mean == pytest.approx((22.7 / 30) ** 2, rel=1e-12)
    assert exact["2 <= gap <= 4.01"].mean == pytest.approx((28**2 - 25.99**2) / 900, rel=1e-11)
    assert exact["gap == 3"].mean == 0
    late = shop.ask("gap > 20", given="gap > 12").exact()
    assert late["gap > 20"].mean == pytest.approx(100 / 324) and late["gap"].mean == pytest.approx(
        18, rel=1e-6
    )
    assert "continuous" in shop.ask("gap > 3", given="met").unsolved()["gap > 3"]


def test_what_a_cdf_settles():
    wait = chancelab.experiment("exponential")
    exact = wait.ask("value != 1", "value < 0", "2 * value > 1", "3 - 2 * value").exact()
    assert [exact[text].mean for text in ("value != 1", "value < 0", "2 * value > 1")] == [
        1,
        0,
        pytest.approx(math.exp(-0.5)),
    ]
    assert exact["3 - 2 * value"].sd == pytest.approx(2) and exact["3 - 2 * value"].median == pytest.approx(
        3 - math.log(4)
    )
    assert wait.ask("value > 1", given="value > 2").exact()["value > 1"].mean == 1
    assert "1 <= value <= 1.0000000005" in wait.ask("1 <= value <= 1.0000000005").unsolved()
    atom = chancelab.experiment("harmonic-sums", terms=16).ask("total == 1355479/720720")
    assert atom.exact()["total == 1355479/720720"].mean == pytest.approx(6 / 2**16)


def test_a_solver_may_say_how_one_measure_follows_from_another(tmp_path):
    top = """
    def solve(p):
        even = Exact(0.5, cdf=lambda x: min(max(x, 0), 1))
        return {"x": even, "y": Exact(5).same_as("10 * x"), "high": Exact.chance(0.25).same_as("x > 3/4")}
    """
    path = write_rules(
        tmp_path,
        "x = trial.uniform()\nreturn x, 10 * x, x > 0.75",
        top,
        'Amount("x"), Amount("y"), YesNo("high")',
    )
    exact = chancelab.experiment(path).ask("x > 0.5", given="not high").exact()
    assert (exact["x > 0.5"].mean, exact["x"].mean, exact["high"].mean) == pytest.approx((1 / 3, 0.375, 0))
    assert exact.get("y") is None or exact["y"].mean == pytest.approx(3.75)


@pytest.mark.parametrize("puzzle", chancelab.puzzles())
def test_what_a_built_in_solver_says_follows_does_so_in_every_trial(puzzle):
    experiment = chancelab.experiment(puzzle)
    answers = experiment._answers.from_solver
    said = {name: each.formula for name, each in answers.items() if getattr(each, "formula", "")}
    asked = experiment.ask(*said.values())
    for values in (asked.outcome(1, number) for number in range(1, 100 if said else 2)):
        assert [values[text] for text in said.values()] == pytest.approx([values[name] for name in said])
    for name, text in said.items():
        if isinstance(found := asked._answers.from_solver[text], chancelab.Exact):
            assert found.mean == pytest.approx(answers[name].mean, rel=1e-7)


def test_a_list_of_floats_may_lack_what_rounding_hides():
    rare = chancelab.experiment("duel", a=1, b=1, p=1e-20, q=1e-20)
    found = rare.ask("score_a > score_b", "(score_a > 3) * score_a")._answers.from_solver
    assert isinstance(found["score_a > score_b"], Unknown) and isinstance(
        found["(score_a > 3) * score_a"], Unknown
    )
    assert rare.ask(given="score_a > 0")._answers.from_solver["score_a"] != Unknown(
        "Every trial is set aside."
    )
    assert rare.exact()["score_a"].sd is None
    assert DUEL.ask(given="score_a > 0").exact()["score_a"].quantile(1) is None


@pytest.mark.parametrize(
    ("body", "measures", "text", "truth"),
    [
        ("k = trial.die()\nreturn 2**0.5 * k**0.5, (2 * k) ** 0.5", 'Amount("x"), Amount("y")', "x == y", 1),
        ("return trial.die() - 1", 'Count("k")', "(k + 10000) / 10 - 1000 == 0.3", 1 / 6),
        ("return 10**14 + trial.die(), 10**14", 'Count("n"), Count("m")', "n / 10 > m / 10", 1),
    ],
)
def test_rounding_does_not_decide_a_comparison(tmp_path, body, measures, text, truth):
    asked = chancelab.experiment(write_rules(tmp_path, body, measures=measures)).ask(text)
    assert asked.exact()[text].mean == truth
    assert np.mean([asked.outcome(1, number)[text] for number in range(1, 601)]) == pytest.approx(
        truth, abs=0.07 * (truth < 1)
    )


def test_a_question_about_a_huge_prize():
    doubling = chancelab.experiment(Path(__file__).parents[2] / "data" / "exact" / "petersburg.py")
    assert doubling.ask("prize > 4").exact()["prize > 4"].mean == pytest.approx(0.4**3)
    assert doubling.exact()["prize"].sd is None


def test_a_count_with_no_upper_limit_gives_fractions(tmp_path):
    body = "n = 1\nwhile trial.die() < 6:\n    n += 1\nreturn n, n % 2 == 0"
    waiting = chancelab.experiment(write_rules(tmp_path, body, measures='Count("n"), YesNo("even")'))
    assert waiting.ask("n >= 40").exact()["n >= 40"].fraction == Fraction(5, 6) ** 39
    assert waiting.ask("n", given="n > 3").exact()["n"].fraction == 9
    exact = waiting.ask("n * n", "n / 3").exact()
    assert exact["n * n"].mean == pytest.approx(66) and exact["n / 3"].sd == pytest.approx(math.sqrt(30) / 3)


@pytest.mark.parametrize("seed", range(12))
def test_random_questions_are_solved_as_python_answers_them(game, seed):
    rolls = random.Random(seed)
    given = asking.random_truth(rolls) if seed % 3 else ""
    questions = [asking.random_truth(rolls) for _ in range(4)] + [
        asking.random_number(rolls, 3) for _ in range(2)
    ]
    kept = [each for each in asking.outcomes() if not given or asking.answer(given, each)]
    asked = game.ask(*questions, given=given)
    if not kept:
        assert set(asked.unsolved().values()) == {"Every trial is set aside."}
        return
    exact, counted = asked.exact(), asked.count()
    assert counted.rejected == 1 - Fraction(len(kept), 144)
    for text in (*questions, "total"):
        truth = sum(asking.answer(text, each) for each in kept) / len(kept)
        assert exact[text].mean == pytest.approx(float(truth), rel=1e-12, abs=1e-14), text
        assert counted[text].bounds == (truth, truth), text


@pytest.mark.parametrize("seed", range(2))
def test_compiled_questions_agree_with_python_in_every_trial(game, seed):
    rolls = random.Random(seed)
    given = f"total > 5 or {asking.random_truth(rolls)}"
    questions = [asking.random_truth(rolls) for _ in range(6)] + [
        asking.random_number(rolls, 3) for _ in range(2)
    ]
    asked = game.ask(*questions, given=given)
    kernel = compiler.CompiledKernel(asked.rules, 3)
    tallied = tally.Tally(asked.rules.measures, asked.axes, 3)
    kernel.run(1, 600, np.zeros(1, np.uint8), batch := tallied.new_batch())
    tallied.add(batch, 600)
    run, aside = tallied.snapshot(), 0
    assert not kernel.strays
    for number in range(1, 601):
        values = asking.meant(game.outcome(3, number))
        if not asking.answer(given, values):
            aside += 1
            assert math.isnan(run["total"].firsts[number - 1]) and not asked.outcome(3, number)
            continue
        for text in questions:
            truth = pytest.approx(float(asking.answer(text, values)), rel=1e-12, abs=1e-12)
            assert run[text].firsts[number - 1] == truth == asked.outcome(3, number)[text], text
    assert run.rejected == aside


def test_plain_and_compiled_rules_fill_the_same_tally():
    asked = chancelab.experiment("malt-shop").ask("gap > 7.3", given="gap < 25")
    batches, pair = [], ("gap > 7.3", "gap")
    compiled = [compiler.CompiledKernel(asked.rules, 2, pair=pair, prompt=prompt) for prompt in (True, False)]
    assert [each.can_be_quicker for each in compiled] == [True, False]
    for kernel in (PlainKernel(asked.rules, 2), *compiled):
        batches.append(tally.Tally(asked.rules.measures, asked.axes, 2, pair).new_batch())
        kernel.run(1, 2500, np.zeros(1, np.uint8), batches[-1])
    for part in ("counts", "sums", "firsts", "table"):
        plain, *others = (getattr(batch, part) for batch in batches)
        for other in others:
            np.testing.assert_array_equal(plain, other)


def test_a_condition_changes_no_trial():
    asked = RISK.ask("rounds >= 10", given="conquered")
    run, trials = asked.simulate(400, seed=5), [RISK.outcome(5, number) for number in range(1, 401)]
    kept = [each for each in trials if each["conquered"]]
    assert (run.trials, run.rejected) == (400, 400 - len(kept))
    assert run["rounds >= 10"].mean == sum(each["rounds"] >= 10 for each in kept) / len(kept)
    assert run["attackers_left"].mean == pytest.approx(np.mean([each["attackers_left"] for each in kept]))
    lost, won = run.rejected_examples[0], run["rounds >= 10"].histogram.examples[2][0]
    assert asked.replay(5, lost).rejected and asked.replay(5, lost).steps == RISK.replay(5, lost).steps
    assert asked.replay(5, won).measures == {**trials[won - 1], "rounds >= 10": 1}
    assert not asked.disagreements(asked.simulate(200_000, seed=5, threads=2))


def test_a_changed_threshold_compiles_nothing(monkeypatch):
    DUEL.ask("score_a > 1", given="score_b > 1").simulate(10)
    monkeypatch.setattr(compiler, "_kernel", None)
    for text in ("score_a >= 6", "score_a < 3 or score_a > 7", "score_a / 2 != 4.5"):
        for given in ("score_b == 2", "2 <= score_b <= 8"):
            assert DUEL.ask(text, given=given).simulate(50).trials == 50


def test_the_window_starts_on_any_sentence_without_compiling(monkeypatch):
    DUEL.simulate(10)
    monkeypatch.setattr(compiler, "_kernel", None)
    for text, given in (("score_b >= 6", ""), ("not tie", "score_a > 0"), ("winner != 'Tie'", "b_wins")):
        asked = DUEL.ask(text, given=given)
        with Simulation(asked.rules, 1, pair=("tie", "score_a"), prompt=True) as simulation:
            simulation.run_to(200)
            run = simulation.wait()
        kept = [each[text] for number in range(1, 201) if (each := asked.outcome(1, number))]
        assert run[text].mean == np.mean(kept) and run.two_way.cells.sum() == len(kept)


def test_a_long_run_changes_to_quicker_code_and_keeps_its_counts(monkeypatch):
    monkeypatch.setattr(simulating, "_LONG_RUN", 1000)
    asked, changed = DUEL.ask("score_a >= 3", given="score_b > 0"), threading.Event()
    quicken = compiler.CompiledKernel.quicken
    monkeypatch.setattr(compiler.CompiledKernel, "quicken", lambda kernel: (quicken(kernel), changed.set()))
    with Simulation(asked.rules, 1, prompt=True) as simulation:
        simulation.run_to(100_000)
        assert changed.wait(60)
        simulation.run_to(300_000)
        run = simulation.wait()
    assert run["score_a >= 3"].histogram == asked.simulate(300_000)["score_a >= 3"].histogram


def test_whole_numbers_beyond_a_float_are_compared_as_they_are(tmp_path):
    path = write_rules(tmp_path, "return 2**60 + trial.die(2)", measures='Count("n", span=(0, 9))')
    asked = chancelab.experiment(path).ask(text := f"n == {2**60 + 1}")
    ones = sum(asked.outcome(1, number)["n"] % 2 for number in range(1, 41))
    with pytest.warns(chancelab.SlowRules):
        assert asked.simulate(40)[text].mean == ones / 40 != 0
    assert asked.exact()[text].fraction == Fraction(1, 2)


def test_a_division_by_zero_is_named_and_can_be_guarded():
    ratio = DUEL.ask("score_a / score_b")
    first = next(number for number in range(1, 99) if not DUEL.outcome(1, number)["score_b"])
    with pytest.raises(QuestionError, match=f"divides by zero in trial {first}, where .* score_b is 0"):
        ratio.simulate(100)
    assert "divides by zero" in ratio.unsolved()["score_a / score_b"]
    # B's streak is geometric, given that it is not empty.
    truth = 0.75 * sum(0.7 * 0.3 ** (k - 1) / (2 * k) for k in range(1, 60))
    assert ratio.ask(given="score_b > 0").exact()["score_a / score_b"].mean == pytest.approx(truth)
    assert (
        DUEL.ask("score_b > 0 and score_a / score_b > 1").outcome(1, first)[
            "score_b > 0 and score_a / score_b > 1"
        ]
        == 0
    )


def test_a_condition_that_nothing_meets(game):
    never = game.ask(given="total > 16")
    assert set(never.unsolved().values()) == {"Every trial is set aside."}
    with pytest.raises(NeverMet, match="total > 16"):
        never.count()
    with pytest.warns(RulesNote, match="none has met the condition “score_a == 1”"):
        assert DUEL.ask(given="score_a == 1").simulate(200).kept == 0


def test_a_condition_joins_that_of_the_rules(tmp_path):
    body = "a, b = trial.die(), trial.die()\ntrial.given(a != b)\nreturn a + b, a"
    asked = chancelab.experiment(write_rules(tmp_path, body, measures='Count("total"), Count("a")')).ask(
        "a > 4", given="total >= 10"
    )
    assert asked.exact()["a > 4"].fraction == Fraction(3, 4) and asked.count().rejected == Fraction(32, 36)


def test_two_measures_together(game):
    asked = game.ask(given="not six")
    exact, seen = asked.two_way("kind", "total"), asked.simulate(300, 2, two_way=("kind", "total")).two_way
    truth = Counter(
        (asking.KINDS.index(each["kind"]), each["total"]) for each in asking.outcomes() if not each["six"]
    )
    assert (
        all(exact.at(*pair) == Fraction(count, 100) for pair, count in truth.items())
        and exact.cells.sum() == 1
    )
    trials = {number: each for number in range(1, 301) if (each := asked.outcome(2, number))}
    for pair, count in Counter((each["kind"], each["total"]) for each in trials.values()).items():
        first = min(number for number, each in trials.items() if (each["kind"], each["total"]) == pair)
        assert seen.at(*pair) == count and seen.examples[pair[0] + 1, seen.axes[1].slot(pair[1])] == first
    assert seen.cells.sum() == len(trials)
    assert isinstance(chancelab.experiment("malt-shop").two_way("met", "gap"), Unknown)


@pytest.mark.parametrize(
    ("puzzle", "trials", "text", "is_held"),
    [
        ("duel", 50_000, "score_a >= 21", True),
        ("duel", 50_000, "winner != 'Tie'", True),
        ("duel", 50_000, "score_a > score_b", False),
        ("malt-shop", 1500, "gap > 7.123", True),
        ("malt-shop", 50_000, "gap > 7.123", False),
    ],
)
def test_what_a_run_already_holds_is_what_its_trials_give(puzzle, trials, text, is_held):
    experiment = chancelab.experiment(puzzle)
    asked = experiment.ask(text)
    held = carried(experiment.simulate(trials), asked.rules.asked).measures.get(text)
    assert (held is not None) == is_held
    if held:
        real = asked.simulate(trials)[text]
        assert (held.histogram.counts, held.lowest, held.highest) == (
            real.histogram.counts,
            real.lowest,
            real.highest,
        )
        assert held.interval == real.interval and held.stderr == pytest.approx(real.stderr)
        np.testing.assert_array_equal(held.firsts, real.firsts)


def test_a_sweep_asks_at_every_point():
    asked = RISK.ask("rounds >= attackers", given="conquered")
    result = SweepResult(sweep := Sweep.of(asked, "attackers=4..6", trials=2000))
    for update in fill(sweep):
        result.apply(update)
    assert sweep.measures == ("rounds >= attackers",) and "given “The territory falls”" in sweep.title
    for at, point in result.points.items():
        text = f"rounds >= {4 + at[0]}"
        same = RISK.changed(attackers=4 + at[0]).ask(text, given="conquered")
        assert point.exact["rounds >= attackers"].mean == same.exact()[text].mean
        assert (
            point.estimates["rounds >= attackers"].mean == same.simulate(2000, sweep.seed_at(at))[text].mean
        )


def test_a_threshold_past_the_end_of_a_cdf_is_certain_unless_the_tail_is_endless():
    shop = chancelab.experiment("malt-shop")
    assert shop.ask("gap <= 45").exact()["gap <= 45"].mean == 1
    assert shop.ask("gap > 30").exact()["gap > 30"].mean == 0
    assert shop.ask("gap > 29.7").exact()["gap > 29.7"].mean == pytest.approx(0.01**2)
    assert "value > 900" not in chancelab.experiment("exponential").ask("value > 900").exact()


def test_a_range_across_both_sides_names_each():
    question = RISK.ask("-6 <= margin <= 3").statement.question
    assert "from 6 defenders left to 3 attackers left" in question
