"""Everyday Python compiles, and then plays each trial exactly as Python does."""

import textwrap
from pathlib import Path

import numpy as np
import pytest
from support.constructs import COMPILING, MISTAKES, RARE, REFUSED, TOP
from support.puzzle_files import marked_line, write_rules

import chancelab
from chancelab.runners.simulate import tally
from chancelab.runners.simulate.compiler import CompiledKernel
from chancelab.runners.simulate.kernels import load_kernel
from chancelab.runners.simulate.plain import PlainKernel

EVERYDAY = Path(__file__).parents[2] / "data" / "everyday"
PLAIN = {"misanthropes": (16, "fill calls itself"), "truel": (21, "Duellist is a class")}


def experiment_of(folder, body, start=""):
    text = start + textwrap.dedent(body).strip("\n") + "\nreturn x"
    return chancelab.experiment(write_rules(folder, text, TOP + "from fractions import Fraction"))


def assert_same_as_python(experiment, trials=300):
    """Gives the compiled kernel. The sums of the values and of their squares must match to the last bit."""
    kernels = CompiledKernel(experiment.rules, 1), PlainKernel(experiment.rules, 1)
    batches = [tally.Tally(experiment.puzzle.measures, experiment.axes, 1).new_batch() for _ in kernels]
    for kernel, batch in zip(kernels, batches, strict=True):
        kernel.run(1, trials, np.zeros(1, np.uint8), batch)
    np.testing.assert_array_equal(*(batch.counts for batch in batches))
    np.testing.assert_array_equal(*(batch.sums for batch in batches))
    return kernels[0]


@pytest.mark.parametrize("name", sorted({path.stem for path in EVERYDAY.glob("*.py")} - PLAIN.keys()))
def test_an_everyday_file_compiles_unchanged(name):
    assert assert_same_as_python(chancelab.experiment(EVERYDAY / f"{name}.py")).strays == []


@pytest.mark.parametrize("name", PLAIN)
def test_the_other_files_are_told_what_stops_them(name):
    line, construct = PLAIN[name]
    note = load_kernel(chancelab.experiment(EVERYDAY / f"{name}.py").rules, 1).note
    assert f"line {line}, cannot be compiled ({construct}" in note


@pytest.mark.parametrize("name", COMPILING)
def test_a_construct_compiles(tmp_path, name):
    assert assert_same_as_python(experiment_of(tmp_path, COMPILING[name])).strays == []


def test_powers_and_lengths_are_the_same_to_the_last_bit(tmp_path):
    """LLVM's own forms differ in about one trial in a thousand. The factor lifts the last bits into view."""
    forms = (
        "u**2, u**0.5, 2**u, u**-1, pow(u, 2), math.pow(2, u), math.hypot(u, 1), math.dist((u, 0), (1, u))"
    )
    body = f"u = trial.uniform()\nx = 0\nfor y in ({forms}):\n    x += math.fabs(y * 2.0**53) % 8"
    assert assert_same_as_python(experiment_of(tmp_path, body), 8000).strays == []


def test_a_game_that_cannot_be_compiled_is_blamed_on_prepare(tmp_path):
    path = write_rules(tmp_path, "return len(game)", "def prepare(params):\n    return [1, 'a']  # here")
    note = load_kernel(chancelab.experiment(path).rules, 1).note
    assert f"line {marked_line(path)}, cannot be compiled (part of game" in note


@pytest.mark.parametrize("name", RARE)
def test_python_plays_the_trials_that_machine_code_would_get_wrong(tmp_path, name):
    kernel = assert_same_as_python(experiment_of(tmp_path, RARE[name], "rare = trial.chance(0.02)\n"))
    assert 0 < len(kernel.strays) < 20


@pytest.mark.parametrize("name", MISTAKES)
def test_a_rare_mistake_stops_the_run_at_its_line_and_trial(tmp_path, name):
    body, cause = MISTAKES[name]
    experiment = experiment_of(tmp_path, body, "rare = trial.chance(1e-4)\n")
    with pytest.raises(chancelab.RulesError, match=cause) as raised:
        experiment.simulate(10**6, 1)
    assert raised.value.line == marked_line(tmp_path / "rules.py")
    assert raised.value.trial > 200
    assert experiment.simulate(raised.value.trial - 1, 1).trials == raised.value.trial - 1


@pytest.mark.parametrize("name", REFUSED)
def test_a_note_names_the_line_the_construct_and_a_way_round(tmp_path, name):
    body, words = REFUSED[name]
    experiment = experiment_of(tmp_path, body)
    with pytest.warns(chancelab.SlowRules, match=f"line {marked_line(tmp_path / 'rules.py')}, .*{words}"):
        assert experiment.simulate(50, 1).trials == 50


def test_rules_whose_trials_mostly_stray_say_where(tmp_path):
    experiment = experiment_of(tmp_path, "x = (trial.die() + 20) ** 20 % 1000  # here")
    with pytest.warns(chancelab.SlowRules, match=f"line {marked_line(tmp_path / 'rules.py')}, often needs"):
        mean = experiment.simulate(300, 1)["x"].mean
    assert mean == pytest.approx(np.mean([experiment.outcome(1, number)["x"] for number in range(1, 301)]))
