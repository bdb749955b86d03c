"""The compiled engine against plain Python, the tally against NumPy, and the threads' promises."""

import itertools
import math
import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from support.truth import assert_within_error

import chancelab
from chancelab.runners.simulate import simulation as engine
from chancelab.runners.simulate.compiler import CompiledKernel
from chancelab.runners.simulate.plain import PlainKernel
from chancelab.runners.simulate.simulation import Simulation
from chancelab.runners.simulate.tally import Tally

EVERY_DRAW = """
    import numpy as np
    from chancelab import Amount, Count, Integer, Probability, YesNo

    PARAMETERS = [Integer("count", 3, 1, 8), Integer("sides", 6, 1, 100), Probability("p", 0.3)]
    MEASURES = [
        YesNo("coin"), YesNo("chance"), Count("die"), Count("dice"),
        Count("top"), Count("low"), Count("beats"),
        Count("turned"), Count("huge", span=(0, 10)), Count("weighted"), Count("first"), Count("sampled"),
        Count("streak"), Count("capped"), Amount("uniform"), Amount("normal"), Amount("exponential"),
    ]

    def play(trial, game):
        roll = trial.sorted_dice(game.count, game.sides)
        other = trial.sorted_dice(trial.die(8), game.sides)
        turned = roll.replaced(trial.integer(0, game.count - 1), trial.die(game.sides))
        code = 0
        for index in range(len(turned)):
            code = (code * 101 + turned[index]) % 1000003
        return (
            trial.coin(), trial.chance(game.p), trial.die(game.sides),
            trial.dice(game.count, game.sides).sum(),
            roll[0], roll[-1], roll.beats(other) + 10 * other.beats(roll, True), code,
            trial.integer(0, 3 * 2**61 - 1) % 999, trial.weighted(np.array([1.0, 0.0, 3.0])),
            trial.shuffle(5)[4], trial.sample(10, 3)[2],
            trial.streak(0.9 * game.p + 0.05), trial.streak(game.p, 2),
            trial.uniform(-1, 3), trial.normal(2, 3), trial.exponential(4),
        )
"""


@pytest.fixture
def write(tmp_path):
    def write_(source):
        path = tmp_path / "rules.py"
        path.write_text(textwrap.dedent(source), encoding="utf-8")
        return path

    return write_


def run_on(kernel, experiment, trials):
    tally = Tally(experiment.puzzle.measures, experiment.axes, 5)
    batch = tally.new_batch()
    kernel(experiment.rules, 5).run(1, trials, np.zeros(1, np.uint8), batch)
    tally.add(batch, trials)
    return tally.snapshot()


@pytest.mark.parametrize(
    ("count", "sides", "p"), [(3, 6, 0.3), (4, 12, 0.5), (1, 1, 0), (8, 100, 1), (5, 13, 0.999)]
)
def test_every_draw_compiles_to_what_python_gives(write, count, sides, p):
    experiment = chancelab.experiment(write(EVERY_DRAW), count=count, sides=sides, p=p)
    compiled, plain = (run_on(kernel, experiment, 400) for kernel in (CompiledKernel, PlainKernel))
    outcomes = [experiment.outcome(5, trial) for trial in range(1, 401)]
    for name, estimate in compiled.items():
        values = np.array([outcome[name] for outcome in outcomes], dtype=float)
        assert estimate.histogram == plain[name].histogram, name
        assert estimate.mean == pytest.approx(values.mean(), rel=1e-12), name
        assert estimate.stderr == pytest.approx(values.std(ddof=1) / 20, rel=1e-9, abs=1e-15), name
        assert estimate.highest == (pytest.approx(values.max()), values.argmax() + 1), name
        assert estimate.lowest == (pytest.approx(values.min()), values.argmin() + 1), name
        slots = estimate.histogram.axis.slots(values)
        assert estimate.histogram.counts == tuple(
            np.bincount(slots, minlength=estimate.histogram.axis.bars + 2)
        )


def test_every_draw_has_its_textbook_mean(write):
    run = chancelab.experiment(write(EVERY_DRAW)).simulate(500_000)
    top = sum(1 - ((face - 1) / 6) ** 3 for face in range(1, 7))
    means = {
        "coin": 0.5,
        "chance": 0.3,
        "die": 3.5,
        "dice": 10.5,
        "top": top,
        "low": 7 - top,
        "weighted": 1.5,
    }
    means |= {"first": 2, "sampled": 4.5, "streak": 0.32 / 0.68, "capped": 0.39}
    for name, mean in (means | {"uniform": 1, "normal": 2, "exponential": 0.25}).items():
        assert_within_error(run[name], mean)
    assert run["normal"].stderr * math.sqrt(run.trials) == pytest.approx(3, rel=0.01)
    assert run["weighted"].histogram.counts[run["weighted"].histogram.axis.slots(2)] == pytest.approx(
        375_000, rel=0.01
    )


@pytest.mark.filterwarnings("error")
def test_trials_past_the_cap_are_counted_as_unfinished(write):
    rules = """
        from chancelab import Count
        PARAMETERS, MEASURES, DRAW_CAP = [], [Count("tries")], 600

        def play(trial, game):
            tries = 1
            while not trial.chance(0.002):
                tries += 1
            return tries
    """
    experiment = chancelab.experiment(write(rules))
    run = experiment.simulate(2000)
    unfinished = [trial for trial in range(1, 2001) if not experiment.outcome(1, trial)]
    assert (run.unfinished, list(run.unfinished_examples)) == (len(unfinished), unfinished[:5])
    assert run.unfinished / 2000 == pytest.approx(0.998**600, abs=0.05)
    assert sum(run["tries"].histogram.counts) + run.unfinished == 2000 and run["tries"].highest.value <= 600
    assert "Unfinished" in experiment.replay(1, unfinished[0]).verdict


def test_counts_add_up_past_32_bits():
    duel = chancelab.experiment("duel")
    tally = Tally(duel.puzzle.measures, duel.axes, 1)
    batch = tally.new_batch()
    CompiledKernel(duel.rules, 1).run(2**40, 1000, np.zeros(1, np.uint8), batch)
    wins = sum(duel.outcome(1, 2**40 + k)["a_wins"] for k in range(1000))
    batch.counts[:] *= 10**7
    tally.add(batch, 10**10)
    estimate = tally.snapshot()["a_wins"]
    assert estimate.histogram.counts[1:3] == ((1000 - wins) * 10**7, wins * 10**7)
    assert estimate.mean == wins / 1000


def test_convergence_points_fall_at_fixed_counts_and_are_true_prefixes():
    duel = chancelab.experiment("duel")
    points = duel.simulate(50_000, threads=3, history=True)["score_a"].convergence
    assert list(points.trials[:12]) == list(range(1, 13)) and points.trials[-1] == 50_000
    for index in (0, 9, 60, len(points.trials) - 2):
        prefix = duel.simulate(int(points.trials[index]))["score_a"]
        assert (points.mean[index], points.high[index]) == pytest.approx((prefix.mean, prefix.interval[1]))
    with Simulation(duel.rules, 1, threads=1) as simulation:
        for target in (7, 8, 1234, 50_000):
            simulation.run_to(target)
            stepped = simulation.wait()["score_a"].convergence
    assert np.array_equal(stepped.trials, points.trials) and np.array_equal(stepped.mean, points.mean)


def test_the_watching_pace_reaches_a_million_in_fifteen_seconds(monkeypatch):
    clock = type("Clock", (), {"now": 0.0, "perf_counter": staticmethod(engine.time.perf_counter)})
    clock.monotonic = lambda: clock.now
    with Simulation(chancelab.experiment("duel").rules, 1, threads=1) as simulation:
        simulation.wait()
        monkeypatch.setattr(engine, "time", clock)
        simulation.run_to(2_000_000, paced=True)
        for seconds, trials in ((0.001, 10), (3.001, 100), (12.001, 100_000)):
            clock.now = seconds
            next(_ for _ in itertools.count() if simulation.status().trials >= 0.98 * trials)
            assert simulation.status().trials <= trials and simulation.status().paced
        clock.now = 15.1
        assert simulation.wait().trials == 2_000_000 and not simulation.status().paced
        monkeypatch.undo()


def simulate_in_a_new_process(cache):
    """It prints every trial's value. The last bits of a mean depend on the sizes of the batches."""
    code = (
        "import chancelab; print(chancelab.experiment('exponential').simulate(1000)['value'].firsts.tolist())"
    )
    return subprocess.Popen(
        [sys.executable, "-c", code],
        env=os.environ | {"CHANCELAB_CACHE": str(cache)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_the_cache_is_used_and_survives_rivals_damage_and_absence(tmp_path):
    expected = f"{chancelab.experiment('exponential').simulate(1000)['value'].firsts.tolist()}\n"
    cache = tmp_path / "cache"
    rivals = [simulate_in_a_new_process(cache) for _ in range(2)]
    assert [rival.communicate()[0] for rival in rivals] == [expected] * 2
    assert simulate_in_a_new_process(cache).communicate()[0] == expected
    code = next(cache.rglob("*.nbc"))
    written = code.stat().st_mtime_ns
    assert simulate_in_a_new_process(cache).communicate()[0] == expected
    assert code.stat().st_mtime_ns == written, "the rules were compiled again"

    data = code.read_bytes()
    code.write_bytes(data[:900] + bytes(600) + data[1500:])
    (tmp_path / "a file").touch()
    others = [simulate_in_a_new_process(folder) for folder in (cache, tmp_path / "a file" / "cache")]
    assert [other.communicate()[0] for other in others] == [expected] * 2


def test_a_paced_run_after_a_finished_one_keeps_the_pace(monkeypatch):
    clock = type("Clock", (), {"now": 0.0, "perf_counter": staticmethod(engine.time.perf_counter)})
    clock.monotonic = lambda: clock.now
    with Simulation(chancelab.experiment("duel").rules, 1, threads=1) as simulation:
        simulation.wait()
        monkeypatch.setattr(engine, "time", clock)
        simulation.run_to(10, paced=True)
        simulation.wait()
        clock.now = 60.0
        simulation.run_to(2_000_000, paced=True)
        clock.now = 63.001
        next(_ for _ in itertools.count() if simulation.status().trials >= 98)
        assert simulation.status().trials <= 100 and simulation.status().paced
        monkeypatch.undo()


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda trial: trial.integer(0, 10**20), "2⁶⁴"),
        (lambda trial: trial.die(2**64 + 1), "2⁶⁴"),
        (lambda trial: trial.sample(range(10**7 + 1), 2), "10,000,000 items"),
    ],
)
def test_a_draw_from_too_many_values_is_refused(draw, message):
    with pytest.raises(ValueError, match=message):
        draw(chancelab.Trial(1, cap=100))


def test_small_numpy_integers_draw_as_plain_ones_do():
    for state in range(20):
        assert chancelab.Trial(state).sorted_dice(3, np.uint8(6)) == chancelab.Trial(state).sorted_dice(3, 6)
