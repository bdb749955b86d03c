"""A quick run of random rules. `benchmarks/agreement.py` makes the long one."""

from pathlib import Path

from support import random_rules_check
from support.random_rules import Shape, file_text, shape
from support.random_rules_check import UNCOMPILED, Checker

import chancelab
from chancelab.model.trial import DRAWS
from chancelab.runners.simulate.plain import PlainKernel


def disagreements(finds):
    return "\n".join(str(find) for find in finds if find.kind != UNCOMPILED)


def test_the_rules_follow_from_their_seed_and_use_every_draw():
    text = file_text([shape(seed) for seed in range(500)])
    assert text == file_text([shape(seed) for seed in range(500)])
    assert [draw for draw in DRAWS if f"trial.{draw}(" not in text] == []


def test_compiled_rules_agree_with_their_replays(tmp_path):
    checker = Checker(tmp_path, variants=20)
    assert not disagreements(checker.check([shape(seed) for seed in range(4)]))
    assert checker.totals["shapes compiled"] == 4


def test_counting_and_plain_rules_agree_with_their_replays(tmp_path):
    checker = Checker(tmp_path, variants=2)
    assert not disagreements(checker.check([shape(seed) for seed in range(64)], compiled=False))
    assert checker.totals["programs counted"] >= 32


def test_a_fault_is_found_and_cut_down_to_a_file_that_runs(tmp_path, monkeypatch):
    def faulty(rules, seed):
        source = Path(rules.puzzle.file).read_text(encoding="utf-8")
        if "n += 404" in source:
            raise TypeError("refused")
        return PlainKernel(rules, seed + ("n *= 7" in source))

    monkeypatch.setattr(random_rules_check, "CompiledKernel", faulty)
    monkeypatch.setattr(random_rules_check, "whole_run", lambda *_: "")
    checker = Checker(tmp_path, variants=1)
    refused, wrong = checker.check([Shape(1, ("n += 404",)), Shape(2, ("n += 1", "n *= 7", "x += 1"))])
    assert (refused.kind, refused.shape.seed, wrong.kind) == (UNCOMPILED, 1, "simulation")
    (kept := tmp_path / "kept.py").write_text(str(checker.smallest(wrong)), encoding="utf-8")
    assert chancelab.experiment(kept).count()["n"].distribution.keys() == {7, 14, 21}
