import copy
import dataclasses
import enum
import functools
import gc
import importlib
import pickle
import random
import runpy
import sys
import threading
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from support.defining import defined_like
from support.puzzle_files import RESOURCES, write_rules

import chancelab
from chancelab import Amount, Count, Goal, Integer, RulesError, SlowRules, YesNo, define, experiment
from chancelab.lessons import Slide
from chancelab.sweep import Sweep, run_sweep

DATA = RESOURCES.parent / "tests" / "data"
X = [Amount("x")]
BONUS = 1
PRIZES = [0, 10]
LOCK = threading.Lock()


def mean(play, **more):
    return experiment(define(play, measures=X, **more)).exact()["x"].fraction


def line_marked(marker):
    """The line of this file that ends in the comment."""
    with open(__file__, encoding="utf-8") as file:  # noqa: PTH123
        return next(at for at, line in enumerate(file, 1) if line.rstrip().endswith(f"# {marker}"))


@pytest.mark.parametrize(
    "name",
    ["everyday/craps", "exact/trap_setorder", "meaning/doors", "decisions/monty"],
)
def test_a_file_and_its_functions_are_the_same_puzzle(name):
    file, defined = experiment(DATA / f"{name}.py"), experiment(defined_like(DATA / f"{name}.py"))
    for number in range(1, 30):
        assert defined.replay(5, number) == file.replay(5, number)
    fractions = [{name: each.fraction for name, each in e.solved().items()} for e in (file, defined)]
    assert fractions[0] == fractions[1] != {}


class Throw(NamedTuple):
    low: int
    high: int


def prize(face):
    return PRIZES[face == 6] + BONUS


def test_all_three_runners_keep_what_define_saw(monkeypatch):
    def made(sides):
        def throw(trial):
            one, other = trial.die(sides), trial.die(sides)
            return Throw(min(one, other), max(one, other))

        def play(trial, game):
            assert sides > 1
            return prize(throw(trial).high)

        return experiment(define(play, measures=[Count("x")]))

    monkeypatch.setitem(globals(), "PRIZES", [0, 10])
    first = made(6)
    PRIZES[1] = 100
    monkeypatch.setitem(globals(), "BONUS", 2)
    second = made(6)
    PRIZES[1] = -1
    for each, low, high in [(first, 1, 11), (second, 2, 102)]:
        run, played = each.simulate(500, seed=3), [each.replay(3, n).measures["x"] for n in range(1, 51)]
        assert each.count()["x"].distribution == {low: Fraction(25, 36), high: Fraction(11, 36)}
        assert run["x"].firsts[:50].tolist() == played and set(played) == {low, high}


def test_the_users_own_things_are_left_alone():
    seen = []

    def play(trial, game):
        seen.append(1)
        return ~(trial.die() == 6) + 0 * len(seen)

    before = play.__code__, dict(globals())
    assert mean(play) == Fraction(5, 6)
    assert (play.__code__, dict(globals())) == before and seen == []


class Side(enum.Enum):
    HEADS = 1
    TAILS = 0

    def worth(self):
        return self.value * BONUS


@dataclasses.dataclass(frozen=True)
class Stake:
    size: int

    @property
    def paid(self):
        return self.size * BONUS


class Doubled(Stake):
    @property
    def paid(self):
        return 2 * super().paid


@functools.cache
def tripled(n):
    return 3 * n * BONUS


def test_classes_objects_and_caches_are_copied_with_their_code(monkeypatch):
    stakes, table, counts = {Side.HEADS: Doubled(5), Side.TAILS: Stake(1)}, np.array([4, 8]), Counter("aab")
    add = functools.partial(lambda a, b: a + b * BONUS, 0)

    def play(trial, game):
        side = Side.HEADS if trial.coin() else Side.TAILS
        return side.worth() + stakes[side].paid + tripled(side.value) + table[side.value] + add(counts["a"])

    puzzle = define(play, measures=X)
    monkeypatch.setitem(globals(), "BONUS", 1000)
    table[:], counts["a"] = 0, 0
    stakes.clear()
    assert experiment(puzzle).count()["x"].distribution == dict.fromkeys([24, 7], Fraction(1, 2))
    assert tripled.cache_info().currsize == 0


def test_a_users_module_is_copied_too(tmp_path, monkeypatch):
    (tmp_path / "my_dice.py").write_text("SIDES = 4\ndef miss(trial):\n    return ~(trial.die(SIDES) == 1)\n")
    monkeypatch.syspath_prepend(tmp_path)
    my_dice = importlib.import_module("my_dice")

    def late(trial, game):
        import my_dice

        return my_dice.miss(trial)

    try:
        puzzle = define(lambda trial, game: my_dice.miss(trial) * my_dice.SIDES, measures=X)
        my_dice.SIDES = 100
        assert experiment(puzzle).exact()["x"].fraction == 3
        with pytest.raises(RulesError, match="Import it at the top"):
            define(late, measures=X)
    finally:
        del sys.modules["my_dice"]


def test_what_is_looked_up_by_its_name_or_its_type_is_copied_or_refused(tmp_path, monkeypatch):
    (tmp_path / "my_rules.py").write_text("BONUS = 5\ndef low(dice):\n    return min(dice)\n")
    monkeypatch.syspath_prepend(tmp_path)
    my_rules, factor = importlib.import_module("my_rules"), 1
    del sys.modules["my_rules"]
    worth = functools.singledispatch(lambda value: 0)
    worth.register(int, lambda value: value * factor)

    def play(trial, game):
        rule = getattr(my_rules, "LOW".lower())
        return worth(rule([trial.die(), trial.die()])) + getattr(my_rules, "BONUS", 0)

    puzzle = define(play, measures=X)
    my_rules.BONUS = factor = 100
    assert experiment(puzzle).exact()["x"].fraction == Fraction(91, 36) + 5
    with pytest.raises(RulesError, match=r"cannot tell what globals\(\) will use"):
        define(lambda trial, game: trial.die() * globals().get("K", 1), measures=X)
    with pytest.raises(ValueError, match=r"with chancelab\.define"):
        experiment(play)


def test_lambdas_on_one_line_are_told_apart():
    one, other = (lambda trial, game: trial.die(2)), (lambda trial, game: trial.die(4))
    assert [mean(one), mean(other)] == [Fraction(3, 2), Fraction(5, 2)]


def test_decisions_in_a_helper_of_an_enclosing_function():
    def stops(trial, face):
        return trial.decide(("keep", "again"), sees=face) == "keep"

    def play(trial, game):
        face = trial.die()
        return face if stops(trial, face) else trial.die()

    assert [mean(play), mean(play, aim=Goal("x", lowest=True))] == [Fraction(17, 4), Fraction(11, 4)]


def test_words_questions_and_sweeps():
    def two_dice(trial, game):
        """Two dice.

        Throw two dice of {sides} sides.
        """
        return sum(trial.dice(2, game.sides))

    puzzle = define(two_dice, [Integer("sides", 6, 2, 20)], [Count("total")])
    assert (puzzle.title, experiment(puzzle).statement.story) == ("Two dice", "Throw two dice of 6 sides.")
    asked = experiment(puzzle).ask("total == 2")
    assert asked.exact()["total == 2"].fraction == Fraction(1, 36)
    result = pickle.loads(pickle.dumps(run_sweep(Sweep.of(asked, "sides=2..4", trials=0))))
    assert result.series["total == 2"].exact.tolist() == [1 / 4, 1 / 9, 1 / 16]
    assert copy.deepcopy(asked) == asked
    leaving = [pickle.dumps, lambda e: pickle.dumps(e.puzzle), lambda e: Slide.of(e).experiment()]
    for leave in [*leaving, lambda _: run_sweep(result.sweep)]:
        with pytest.raises(chancelab.InputError, match="only in the program that made it"):
            leave(asked)


def test_mistakes_name_their_lines():
    def foreign():
        return random.random()  # foreign

    def divides(trial, game):
        return 1 / (trial.die(1) - 1)  # divides

    def unknown(trial, game):
        return later  # noqa: F821  # unknown

    def counts(trial, game):
        tally[0] += 1  # counts
        return tally[0]

    tally = [0]
    for play, marker, cause in [
        (lambda trial, game: foreign(), "foreign", "takes randomness from random"),
        (divides, "divides", "divided by zero"),
        (unknown, "unknown", "'later' had no value when define was called"),
        (counts, "counts", "changes"),
    ]:
        with pytest.raises(RulesError, match=cause) as raised:
            experiment(define(play, measures=X)).simulate(10)
        assert (raised.value.file, raised.value.line) == (__file__, line_marked(marker))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"play": 3}, "^play must be a function of trial and game"),
        ({"play": lambda trial: 1}, r"line \d+: Chancelab calls this function as play\(trial, game\)"),
        ({"measures": []}, "^measures needs at least one"),
        ({"parameters": ["n"]}, "^parameters must be a list of declarations"),
        ({"solve": {"x": 1}}, "^solve must be a function"),
        ({"aim": "x"}, "^aim must be a Goal"),
        ({"aim": Goal("y")}, "^aim must name a measure"),
        ({"draw_cap": 0}, "^draw_cap must be from 1"),
        ({"play": lambda trial, game: LOCK.locked()}, r"line \d+: .* LOCK cannot be copied"),
    ],
)
def test_bad_declarations(given, message):
    with pytest.raises(RulesError, match=message):
        define(**{"play": lambda trial, game: 1, "measures": X} | given)


def without_text(source):
    exec(source, names := {})
    return names["play"]


def test_rules_with_no_text_run_as_plain_python():
    dice = experiment(define(without_text("def play(t, g): return t.die() > 4"), measures=[YesNo("x")]))
    assert dice.exact()["x"].fraction == Fraction(1, 3)
    with pytest.warns(SlowRules, match="has not kept the text of play"):
        assert dice.simulate(20)["x"].firsts.tolist() == [dice.outcome(1, n)["x"] for n in range(1, 21)]
    for body in ("~t.coin()", "t.decide((1, 2))"):
        with pytest.raises(RulesError, match="needs the text of play"):
            define(without_text(f"def play(t, g): return {body}"), measures=X)
    counting = without_text("n = 0\ndef play(t, g):\n global n\n n += t.die(50) == 1\n return n")
    with pytest.raises(RulesError, match="changes n"):
        experiment(define(counting, measures=X)).simulate(1000)


def test_a_script_that_was_edited_since_keeps_the_rules_that_it_ran(tmp_path):
    path = write_rules(tmp_path, "return trial.die(4) - 1")
    play = runpy.run_path(str(path))["play"]
    early = define(play, measures=X)
    write_rules(tmp_path, "return 1 - trial.die(4)")
    assert [experiment(early).exact()["x"].fraction, mean(play)] == [Fraction(3, 2)] * 2
    with pytest.warns(SlowRules, match="edited since"):
        experiment(define(play, measures=X)).simulate(10)


def test_a_puzzle_that_is_dropped_leaves_no_module():
    name = define(lambda trial, game: 1, measures=X).play.__globals__["__name__"]
    gc.collect()
    assert name not in sys.modules
