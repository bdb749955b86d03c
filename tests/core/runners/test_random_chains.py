"""A quick run of random rules through both ways of counting. `benchmarks/merging.py` makes the long one."""

from collections import Counter

import pytest
from support import random_chains
from support.random_chains import written

import chancelab
from chancelab.runners.count.merging import effects

pytestmark = pytest.mark.filterwarnings("ignore::chancelab.RulesNote")


def test_merged_states_agree_with_the_tree_walk(tmp_path):
    verdicts = Counter(random_chains.compare(written(tmp_path, seed), 20_000) for seed in range(60))
    assert verdicts["equal"] >= 20 and verdicts["enclosed"] >= 10


def test_exact_answers_agree_with_trials(tmp_path):
    compared = 0
    for seed in range(60, 80):
        experiment = chancelab.experiment(written(tmp_path, seed))
        try:
            low, high = experiment.count(0.5, measures=["second"])["second"].bounds
        except chancelab.RulesError:
            continue
        seen = [each["second"] for n in range(1, 401) if (each := experiment.outcome(1, n))]
        margin = 2.5 / len(seen) ** 0.5  # Five standard errors at least.
        assert low - margin <= sum(seen) / len(seen) <= high + margin, seed
        compared += 1
    assert compared >= 15


SHARED = """
from chancelab import Count

PARAMETERS = []
MEASURES = [Count("first")]


def play(trial, game):
    xs = [1]
    ys = xs
    ys[0] += trial.die(2)
    return xs[0]
"""


def test_the_comparison_notices_when_shared_objects_are_overlooked(tmp_path, monkeypatch):
    (path := tmp_path / "shared.py").write_text(SHARED, encoding="utf-8")
    assert random_chains.compare(path) == "equal"
    monkeypatch.setattr(effects.Effects, "_reach", lambda _, names: frozenset(names))
    with pytest.raises(AssertionError):
        random_chains.compare(path)
