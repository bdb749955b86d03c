"""The check of a simulation against its exact answer: silent when both are right, and loud when not."""

import math
from dataclasses import replace

import numpy as np
import pytest
from support.puzzle_files import write_rules

import chancelab
from chancelab import Amount, Exact, YesNo
from chancelab.model.agreement import Expected, disagreement
from chancelab.model.axis import Axis, declared_axis
from chancelab.model.results import Estimate, Histogram, Record
from chancelab.sweep import Sweep, run_sweep

YES_NO = declared_axis(YesNo("x"), None)
FACES = declared_axis(Amount("x", span=(1, 6), step=1), None)


def tally(values, axis=FACES, unfinished=0):
    values, slots = np.asarray(values, float), axis.slots(values)
    places = [np.flatnonzero(slots == slot) + 1 for slot in range(axis.bars + 2)]
    firsts = tuple(tuple(each[:1].tolist()) for each in places)
    histogram = Histogram(axis, tuple(map(len, places)), firsts, len(values) + unfinished)
    records = (Record(values[at], int(at) + 1) for at in (values.argmin(), values.argmax()))
    stderr = values.std(ddof=1) / math.sqrt(len(values))
    return Estimate(len(values), values.mean(), stderr, False, histogram, *records, np.empty((0, 4)))


def on_chance(wins, trials, p, first=1, unfinished=0):
    finished = trials - unfinished
    histogram = Histogram(YES_NO, (0, finished - wins, wins, 0), ((), (1,), (first,), ()), trials)
    estimate = Estimate(finished, wins / finished, 0, True, histogram, None, None, np.empty((0, 4)))
    return disagreement(estimate, Expected.of(Exact.chance(p), YES_NO))


@pytest.mark.parametrize("p", [1e-12, 1e-7, 0.003, 0.5, 1 - 1e-9])
def test_a_live_run_may_be_looked_at_thousands_of_times(p):
    steps = np.geomspace(1, 1e12, 3000).astype(int)
    wins = np.random.default_rng(1).binomial(steps, p).cumsum()
    assert not any(on_chance(int(k), int(n), p) for k, n in zip(wins, steps.cumsum(), strict=True))


def test_chances():
    assert not on_chance(1, 10, 1e-9) and not on_chance(20, 20, 0.5)
    assert not on_chance(3 * 10**14, 10**15, 0.3000004)
    assert not on_chance(1, 10**12, 0.0, first=10**11)
    assert not on_chance(100, 10_000, 0.5, unfinished=4900)
    assert "rules out" in on_chance(1, 10, 0, first=7) and "rules out" in on_chance(9, 10, 1)
    assert on_chance(5000, 10_000, 0.44) and on_chance(0, 10_000, 0.01) and on_chance(50, 10**6, 1e-6)
    assert on_chance(100, 10_000, 0.5, unfinished=100)


@pytest.mark.parametrize("trials", [2, 30, 1000, 30_000])
def test_heavy_tails_raise_no_alarm(trials):
    random = np.random.default_rng(2)
    for _ in range(40):
        for values, mean in (
            (random.pareto(1.01, trials), 100),
            (-random.lognormal(0, 5, trials), -math.exp(12.5)),
            (2.0 ** np.minimum(random.geometric(0.5, trials), 60), 61),
            (1e9 * (random.random(trials) < 1e-9), 1),
        ):
            assert not disagreement(tally(values), Expected(mean))


def test_means_and_bars():
    rolls = tally(np.random.default_rng(3).integers(1, 7, 100_000))
    fair = Expected.of(Exact.of(dict.fromkeys(range(1, 7), 1 / 6)), FACES)
    assert not disagreement(rolls, fair) and not disagreement(rolls, Expected(3.5))
    assert "average" in disagreement(rolls, Expected(3.7)) and disagreement(rolls, replace(fair, mean=3.4))
    humped = Exact.of({1: 0.15, 2: 0.15, 3: 0.2, 4: 0.2, 5: 0.15, 6: 0.15})
    assert "came up in" in disagreement(rolls, Expected.of(humped, FACES))
    assert "Trial 3 gave" in disagreement(tally([1, 2, 7]), fair)


def test_rounding_may_move_a_value_across_the_edge_of_a_bar():
    axis, expected = Axis(0, 0.25, 8), Exact.of({1: 1})
    assert not disagreement(tally([1 - 1e-16] * 5000, axis), Expected.of(expected, axis))
    assert disagreement(tally([0.1] * 5000, axis), Expected.of(expected, axis))


@pytest.mark.parametrize("puzzle", chancelab.puzzles())
def test_no_built_in_puzzle_raises_the_alarm(puzzle):
    experiment = chancelab.experiment(puzzle)
    assert experiment.disagreements(experiment.simulate(5000)) == {}


def test_a_jackpot_that_no_trial_has_won_is_no_disagreement(tmp_path):
    body = "return trial.integer(1, 6) + (10**9 if trial.chance(1e-9) else 0)"
    lottery = chancelab.experiment(write_rules(tmp_path, body, "def solve(p): return {'x': 4.5}"))
    run = lottery.simulate(100_000)
    assert run["x"].highest.value == 6 and not lottery.disagreements(run)


def test_a_sweep_finds_the_points_and_measures_that_are_wrong(tmp_path):
    path = write_rules(
        tmp_path,
        "face = trial.integer(1, game.n)\nreturn face == 1, face",
        "def solve(p): return {'one': 0 if p.n == 2 else 1 / p.n, 'x': 2 if p.n == 4 else (p.n + 1) / 2}",
        "YesNo('one'), Count('x')",
        "Integer('n', 2, 1, 9)",
    )
    result = run_sweep(Sweep.of(chancelab.experiment(path), "n=1..5"))
    assert [list(point.wrong) for point in result.points.values()] == [[], ["one"], [], ["x"], []]
