"""Users' rules in a simulation: what compiles, what falls back to Python, and what fails mid-run."""

import warnings

import pytest
from support.puzzle_files import marked_line, write_rules

import chancelab
from chancelab.sources.copying import copy_puzzle

TRIALS = 600
CONSTANTS = """
import math
import numpy as np
WEIGHTS = [1, 2.5]
NAMES = ["ace", "king"]
PRIZES = {1: 5, 2: 50}
DECK = list(range(200))
CARDS = [(rank, suit) for rank in range(3) for suit in range(2)]
def name(card):
    return f"{NAMES[card].title():>8}"
"""


def assert_same_as_python(experiment, run):
    truth = sum(experiment.outcome(1, number)["x"] for number in range(1, TRIALS + 1)) / TRIALS
    assert run["x"].mean == pytest.approx(truth, rel=1e-12)


def simulate_compiled(experiment):
    with warnings.catch_warnings():
        warnings.simplefilter("error", chancelab.SlowRules)
        return experiment.simulate(TRIALS, 1)


@pytest.mark.parametrize(
    "body",
    [
        """
        x = trial.weighted([1, 2]) + trial.weighted(WEIGHTS) + trial.shuffle([1, 2, 3])[0]
        x += sum(trial.dice(3)) + (6 in trial.dice(4)) + PRIZES[trial.die(2)]
        trial.show(f"{x / 3:.2f} {name(1)} {trial.die()}")
        print("debugging", x)
        if game.how == "switch":
            x += 100
        return x + trial.die()
        """,
        """
        x = any(trial.die() == 6 for _ in range(4)) + all(trial.coin() for _ in range(3))
        x += sum(die * x for die in trial.dice(3) if die > 2) + max(trial.die() for _ in range(2))
        rank, suit = trial.sample(CARDS, 2)[1]
        seen = np.zeros(DECK[-1] * trial.die(9), int)
        seen[3] += 1
        for step in range(2):
            last = step
        return x + rank * suit + seen[3] + last + trial.die()
        """,
    ],
    ids=["draws", "loops"],
)
def test_everyday_python_compiles(tmp_path, body):
    path = write_rules(tmp_path, body, CONSTANTS, parameters='Choice("how", "switch", ["stay", "switch"])')
    experiment = chancelab.experiment(path)
    assert_same_as_python(experiment, simulate_compiled(experiment))


def test_a_copy_of_a_built_in_puzzle_compiles(tmp_path):
    run = simulate_compiled(chancelab.experiment(copy_puzzle(chancelab.puzzles()["duel"], tmp_path)))
    assert run["winner"].histogram == chancelab.experiment("duel").simulate(TRIALS, 1)["winner"].histogram


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("def f(n):\n    return n and 1 + f(n - 1)  # here", "return f(trial.die())"),
        ("import statistics", "x = trial.die()\nreturn statistics.mean([x, 2])  # here"),
        ("", "x = trial.dice(2)\nreturn x.flat[1]  # here"),
    ],
    ids=["recursion", "library", "unchecked index"],
)
def test_rules_that_do_not_compile_run_in_python_with_a_note(tmp_path, top, body):
    path = write_rules(tmp_path, body, top)
    experiment = chancelab.experiment(path)
    with pytest.warns(chancelab.SlowRules, match=f"(?s)rules.py, line {marked_line(path)}, .*slower"):
        assert_same_as_python(experiment, experiment.simulate(TRIALS, 1))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return np.zeros(3)[far]  # here", "index is outside"),
        ("cells = np.zeros(3)\ncells[np.array([far])] = 1  # here\nreturn 1", "index is outside"),
        ("cells = [1, 2]\ncells[-far] = 1  # here\nreturn 1", "index is outside"),
        ("if not far:\n    cells = [1, 2]\nreturn cells[0]  # here", "before it has been given a value"),
        ("return math.inf if far else 0.0  # here", "must be a finite number"),
    ],
    ids=["read", "write", "list", "unset", "return"],
)
def test_a_rare_mistake_in_compiled_rules_gives_its_line_and_trial(tmp_path, body, cause):
    path = write_rules(tmp_path, f"far = 10**12 * trial.chance(1e-4)\n{body}", CONSTANTS)
    experiment = chancelab.experiment(path)
    with pytest.raises(chancelab.RulesError, match=cause) as raised, warnings.catch_warnings():
        warnings.simplefilter("error", chancelab.SlowRules)
        experiment.simulate(10**6, 1)
    error = raised.value
    assert error.line == marked_line(path)
    assert error.trial > experiment.check_rules(1) + 1, "it must be the compiled rules that meet the mistake"
    assert experiment.simulate(error.trial - 1, 1).trials == error.trial - 1
    with pytest.raises(chancelab.RulesError, match=cause):
        experiment.replay(1, error.trial)
