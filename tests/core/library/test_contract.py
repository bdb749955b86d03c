"""What every puzzle must do."""

import math
import pickle
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.parameters import boundary_experiments, experiments
from support.truth import assert_within_error, reference_cases, share_tolerance

import chancelab
from chancelab.model.measures import YesNo
from chancelab.runners.count import meter
from chancelab.runners.simulate.simulation import Simulation
from chancelab.sources.built import Built

pytestmark = pytest.mark.parametrize("puzzle", chancelab.puzzles())
SEED = 2026


def affordable_trials(experiment, steps=20_000_000):
    """As many trials as fit a budget of steps, judging by a few replays."""
    length = np.mean([experiment.replay(SEED, trial).end for trial in range(1, 6)])
    return int(np.clip(steps / length, 2_000, 400_000))


def assert_same_run(run, other):
    assert (run.trials, run.unfinished) == (other.trials, other.unfinished)
    for name, estimate in run.items():
        assert estimate.histogram == other[name].histogram
        assert (estimate.lowest, estimate.highest) == (other[name].lowest, other[name].highest)
        assert estimate.mean == pytest.approx(other[name].mean, rel=1e-11, abs=1e-11)


def assert_replays_match_compiled(experiment, trials):
    """Compares trial by trial: the compiled run grows by one trial at a time."""
    totals = dict.fromkeys(experiment.axes, 0.0)
    with Simulation(experiment.rules, SEED, threads=1) as simulation:
        for trial in range(1, trials + 1):
            simulation.run_to(trial)
            run, replay = simulation.wait(), experiment.replay(SEED, trial)
            assert not simulation.status().note, "the rules must compile"
            for name, value in replay.measures.items():
                totals[name] += value
                total = run[name].mean * run[name].finished
                assert total == pytest.approx(totals[name], rel=1e-12, abs=1e-10), (experiment, trial, name)
            for position in {*range(min(replay.end, 200)), replay.end - 1, replay.end}:
                assert replay.caption(position).strip() and "{" not in replay.caption(position)


def assert_sound_answers(experiment):
    """A built experiment has no solver. Its largest cases take the whole budget, so it gets a small one."""
    is_built = isinstance(experiment.puzzle.origin, Built)
    with mock.patch.object(meter, "WORK", meter.WORK // 25 if is_built else meter.WORK):
        assert_sound(experiment)


def assert_sound(experiment):
    answers = experiment.exact()
    assert answers.keys() | experiment.unsolved().keys() == {m.name for m in experiment.puzzle.measures}
    for name, exact in answers.items():
        assert math.isfinite(exact.mean), (experiment, name)
        if isinstance(experiment.puzzle.measure(name), YesNo):
            assert 0 <= exact.mean <= 1 and 0 <= exact.complement <= 1, (experiment, name)
            assert exact.mean + exact.complement == pytest.approx(1, abs=1e-9), (experiment, name)
        if exact.distribution is not None:
            chances = [float(chance) for chance in exact.distribution.values()]
            assert min(chances) >= 0 and math.fsum(chances) == pytest.approx(1, abs=1e-8), (experiment, name)
            mean = math.fsum(float(value) * float(chance) for value, chance in exact.distribution.items())
            assert mean == pytest.approx(exact.mean, rel=1e-6, abs=1e-7), (experiment, name)


def test_it_is_described(puzzle):
    experiment = chancelab.experiment(puzzle)
    statement = experiment.statement
    assert statement.story and statement.question.endswith("?") and experiment.puzzle.entry.tags
    assert "{" not in statement.story + statement.question + "".join(statement.labels.values())
    assert chancelab.experiment(puzzle, **experiment.plain_params()) == experiment
    assert pickle.loads(pickle.dumps(experiment.replay(SEED, 1))) == experiment.replay(SEED, 1)


def test_exact_values_match_the_reference(puzzle):
    cases = reference_cases(puzzle)
    assert cases
    for params, rows in cases:
        answers = chancelab.experiment(puzzle, **params).exact()
        for name, row in rows.items():
            if row["kind"] == "exact":
                assert answers[name].mean == pytest.approx(row["value"], rel=1e-9, abs=1e-11), (params, name)


def test_simulation_agrees_with_the_reference_and_the_exact_bars(puzzle):
    for params, rows in reference_cases(puzzle):
        experiment = chancelab.experiment(puzzle, **params)
        run = experiment.simulate(affordable_trials(experiment), SEED)
        assert run.unfinished == 0
        for name, row in rows.items():
            assert_within_error(run[name], row["value"], row.get("stderr", 0))
        for name, exact in experiment.exact().items():
            assert_within_error(run[name], exact.mean)
            histogram = run[name].histogram
            assert sum(histogram.counts) == run.trials
            assert histogram.shares[0] + histogram.shares[-1] < 0.05, f"{name} mostly misses its axis"
            truth = histogram.axis.exact_shares(exact)
            for share, chance in zip(histogram.shares, [] if truth is None else truth, strict=False):
                assert abs(share - chance) <= share_tolerance(chance, run.trials), (params, name)


def test_a_replay_has_the_measures_of_the_compiled_trial(puzzle):
    assert_replays_match_compiled(chancelab.experiment(puzzle), 40)


def test_counts_depend_on_neither_threads_nor_pauses(puzzle):
    experiment = chancelab.experiment(puzzle)
    alone = experiment.simulate(20_000, SEED, threads=1)
    assert_same_run(alone, experiment.simulate(20_000, SEED, threads=3))
    with Simulation(experiment.rules, SEED, threads=2) as simulation:
        for target in (1, 2, 777, 9_000, 15_000):
            simulation.run_to(target)
            simulation.wait()
            simulation.run_to(target + 3_000)
            simulation.pause()
        simulation.run_to(20_000)
        assert_same_run(alone, simulation.wait())


def test_each_bar_remembers_trials_that_landed_in_it(puzzle):
    experiment = chancelab.experiment(puzzle)
    for name, estimate in experiment.simulate(5_000, SEED).items():
        histogram = estimate.histogram
        for slot, examples in enumerate(histogram.examples):
            assert bool(examples) == bool(histogram.counts[slot])
            for trial in examples[:1]:
                assert histogram.axis.slots(experiment.outcome(SEED, trial)[name]) == slot
        for record in (estimate.lowest, estimate.highest):
            assert experiment.outcome(SEED, record.trial)[name] == pytest.approx(record.value, rel=1e-12)


def test_boundary_parameters_work(puzzle):
    for experiment in boundary_experiments(puzzle):
        assert experiment.statement.story
        assert_sound_answers(experiment)
        assert_replays_match_compiled(experiment, 2)


def test_the_outlook_runs_from_the_exact_answer_to_the_result(puzzle):
    experiment = chancelab.experiment(puzzle)
    replay, headline = experiment.replay(SEED, 1, outlook=True), experiment.puzzle.headline.name
    assert len(replay.outlook) == (replay.end + 1 if experiment.puzzle.outlook else 0)
    if replay.outlook:
        assert replay.outlook[0] == pytest.approx(experiment.exact()[headline].mean, rel=1e-9)
        last = experiment.puzzle.outlook(experiment.values, replay.steps)[-1]
        assert last == pytest.approx(replay.measures[headline], abs=1e-9) and replay.outlook[-1] == round(
            last
        )
        assert all(0 <= chance <= 1 for chance in replay.outlook)


@settings(max_examples=8)
@given(data=st.data())
def test_any_parameters_in_range_work(puzzle, data):
    experiment = data.draw(experiments(puzzle))
    assert_sound_answers(experiment)
    try:
        replay = experiment.replay(SEED, 1)
    except chancelab.TooHard as refusal:
        assert str(refusal) in experiment.unsolved().values()
    else:
        assert replay.caption(replay.end) and replay.caption(replay.end // 2)
