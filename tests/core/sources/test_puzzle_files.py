"""Loading users' files, their mistakes, and what the window may hold of them."""

import os
import pickle
import subprocess
import sys

import pytest
from support.puzzle_files import RESOURCES, marked_line, write_rules

import chancelab
from chancelab.disk import folders
from chancelab.model import replay
from chancelab.model.steps import Chose, Drawn, Shown
from chancelab.runners.source_code import rules_source
from chancelab.sources import loading
from chancelab.sources.built_in import Shipped
from chancelab.sources.catalogue import entries, name_to_type, typed_ref
from chancelab.sources.copying import copy_puzzle, new_puzzle
from chancelab.sources.outline import outline
from chancelab.sources.puzzle_files import personal_entries

RUNNERS = {
    "replay": lambda experiment: experiment.replay(),
    "simulate": lambda experiment: experiment.simulate(100),
    "count": lambda experiment: experiment.count(),
}
SAVED = '''"""Café

Tags: dés
"""
from chancelab import Count
PARAMETERS = []
MEASURES = [Count("x")]
def play(trial, game):
    trial.show("déjà vu")
    return 3
'''


@pytest.mark.parametrize(
    "data",
    [
        SAVED.encode("utf-8-sig"),
        SAVED.encode("utf-16"),
        SAVED.replace("\n", "\r\n").encode(),
        SAVED.replace("\n", "\r").encode(),
        SAVED.replace("    ", "\t").rstrip().encode(),
        f"# -*- coding: latin-1 -*-\n{SAVED}".encode("latin-1"),
    ],
)
def test_files_load_as_people_save_them(tmp_path, data):
    path = tmp_path / "Mon jeu.PY"
    path.write_bytes(data)
    for each in (path, copy_puzzle(chancelab.experiment(str(path)).puzzle, tmp_path)):
        experiment = chancelab.experiment(each)
        assert experiment.puzzle.title.startswith("Café") and experiment.puzzle.entry.ref == str(
            each.resolve()
        )
        assert experiment.replay().steps == (Shown("déjà vu"),)
        assert rules_source(experiment.puzzle)[0].text.endswith("return 3\n")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (SAVED.encode("cp1252"), "Save the file as UTF-8"),
        (b"x = 1\0", "not a text file"),
        (b"#" * (loading.MAX_BYTES + 1), "1,000,000 bytes at most"),
        (b"", "PARAMETERS is missing"),
        (SAVED.replace("trial, game", "trial").encode(), r"line 8: .* play\(trial, game\)"),
        (SAVED.replace("[]", "{'n': 3}").encode(), "line 6: PARAMETERS must be a list"),
        (f"{SAVED}HISTOGRAM = 'y'".encode(), "line 11: HISTOGRAM must name a measure"),
        (f"{SAVED}QUESTION = 3".encode(), "QUESTION must be text"),
        (None, "no such file"),
    ],
    ids=range(9),
)
def test_an_unusable_file_is_refused_with_the_cause(tmp_path, data, message):
    path = tmp_path / "bad.py"
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(chancelab.ChancelabError, match=message):
        chancelab.experiment(path)


def test_an_edit_counts_even_with_the_same_size_and_date(tmp_path):
    (tmp_path / "beside.py").write_text("BONUS = [0]\n")
    top = "import beside\nBASE = [1]\ndef extra():\n    return 10\n"
    path = write_rules(tmp_path, "return BASE[0] + extra() + beside.BONUS[0]", top)
    before = chancelab.experiment(path)
    assert chancelab.experiment(path) == before
    edits = [(path, "[1]", "[2]", 12), (path, "10", "20", 22), (tmp_path / "beside.py", "0", "5", 27)]
    for file, old, new, result in edits:
        dates = file.stat()
        file.write_text(file.read_text(encoding="utf-8").replace(old, new))
        os.utime(file, ns=(dates.st_atime_ns, dates.st_mtime_ns))
        edited = chancelab.experiment(path)
        assert edited.replay().measures["x"] == edited.simulate(10)["x"].mean == result
        assert edited.puzzle.version != before.puzzle.version
    assert before.simulate(10)["x"].mean == 11


def test_personal_puzzles_are_listed_and_named_without_being_run():
    assert personal_entries() == []
    folder = folders.puzzle_folder()
    folder.mkdir(parents=True)
    for name in ("my_game.py", "duel.py", "_helper.py"):
        (folder / name).write_text(f'"""Title of {name}"""\nraise RuntimeError')
    assert [(entry.id, entry.title) for entry in personal_entries()] == [
        ("duel", "Title of duel.py"),
        ("my-game", "Title of my_game.py"),
    ]
    assert typed_ref("My game") == str((folder / "my_game.py").resolve())
    assert typed_ref("duel") == "duel"
    with pytest.raises(chancelab.InputError, match="no puzzle 'my-game'"):
        chancelab.experiment("my-game")


def test_a_personal_puzzle_keeps_its_name_when_a_later_built_in_one_has_it_too():
    assert typed_ref("Birthday") == name_to_type("birthday") == "birthday"
    folders.puzzle_folder().mkdir(parents=True)
    mine = write_rules(folders.puzzle_folder(), "return 1", name="birthday.py").resolve()
    assert typed_ref("birthday") == str(mine)
    assert typed_ref(name_to_type("birthday")) == "birthday"
    assert chancelab.experiment("birthday").puzzle.title == "The birthday problem"


@pytest.mark.parametrize("runner", RUNNERS)
@pytest.mark.parametrize(
    ("top", "body", "cause"),
    [
        ("", "x = 1\nif x  # here\n    return 1", "Python cannot read this line"),
        ("import nothing_such  # here", "return 1", "cannot be imported"),
        ("import sys\nsys.exit()  # here", "return 1", "calls exit"),
        ("import sys", "sys.exit(3)  # here", "calls exit"),
        ("", "return math.pi  # here", "Add 'import math'"),
        ("", "total = 1\nreturn totl  # here", "Did you mean 'total'"),
        ("", "return trial.roll()  # here", "trial has no draw called 'roll'"),
        ("", "return game.size  # here", "PARAMETERS declares nothing called 'size'"),
        ("def third(items):\n    return items[3]  # here", "return third(trial.dice(3))", "index is outside"),
        ("", "x = 1\nreturn x, x  # here", r"one value for each measure \(x\)"),
        ("", "return 'yes'  # here", "'yes' for x, which must be a finite number"),
        ("import random", "x = 1\nreturn random.random()  # here", "randomness from random"),
        ("from random import random as r", "return r()  # here", "randomness from random"),
        ("import numpy as np", "return np.random.rand()  # here", "randomness from numpy.random"),
        ("import numpy\nRNG = numpy.random.default_rng()", "return RNG.random()  # here", "numpy.random"),
        ("import random\nX = random.random()  # here", "return X", "randomness from random"),
        (
            "def f():\n    import secrets  # here\n    return secrets.randbelow(2)",
            "return f()",
            "from secrets",
        ),
        ("N = 0", "global N\nN += 1  # here\nreturn N", "two different results"),
        (
            "",
            "if trial.showing:\n    trial.coin()  # here\nreturn trial.die()",
            "differently when it is shown",
        ),
    ],
)
def test_a_mistake_is_explained_with_its_line(tmp_path, top, body, cause, runner):
    path = write_rules(tmp_path, body, top)
    with pytest.raises(chancelab.RulesError, match=cause) as raised:
        RUNNERS[runner](chancelab.experiment(path))
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.file, error.line) == (str(path.resolve()), marked_line(path))


@pytest.mark.parametrize(
    ("line", "advice"),
    [("trial.shuffle(deck)", r"shuffled = trial.shuffle\(deck\)"), ("trial.choices(deck)", "choice")],
)
def test_habits_from_the_random_module_are_explained(tmp_path, line, advice):
    path = write_rules(tmp_path, f"deck = [1, 2, 3]\n{line}  # here\nreturn deck[0]")
    with pytest.raises(chancelab.RulesError, match=advice) as raised:
        chancelab.experiment(path).count()
    assert raised.value.line == marked_line(path)


def test_other_randomness_outside_the_rules_is_allowed(tmp_path):
    top = "import random\ndef own_check():\n    return random.random()\n"
    assert chancelab.experiment(write_rules(tmp_path, "random = 2\nreturn random", top)).count().complete


def test_print_is_heard_once_in_a_replay_and_never_in_a_count(tmp_path, capsys):
    experiment = chancelab.experiment(write_rules(tmp_path, "print('hello')\nreturn trial.die()"))
    experiment.replay()
    experiment.count()
    assert capsys.readouterr() == ("", "hello\n")


def test_a_replay_records_every_draw_and_a_snapshot_of_what_is_shown(tmp_path):
    body = """
        hand = [trial.coin()]
        trial.show(hand)
        hand += [trial.chance(0.25), trial.die(), trial.dice(2, 8), trial.sorted_dice(3), trial.integer(0, 1)]
        hand += [trial.weighted([0, 2]), trial.shuffle(["a"]), trial.sample(500, 200), trial.streak(1, 2)]
        hand += [trial.uniform(), trial.normal(), trial.exponential(2)]
        hand[3][0] = 99
        trial.show(Step(trial.display.die(1)))
        return hand[2]
    """
    top = "from typing import NamedTuple\nclass Step(NamedTuple):\n    n: int\n"
    top += "    def caption(self, params):\n        return f'Step {self.n}'"
    played = chancelab.experiment(write_rules(tmp_path, body, top)).replay()
    coin, shown, *draws, last = played.steps
    assert (shown, last) == (Shown(str([coin.result])), Shown("Step 1"))
    kinds = "chance die dice dice integer weighted shuffle sample streak uniform normal exponential"
    assert [draw.kind for draw in draws] == kinds.split()
    assert draws[1] == Drawn("die", (6,), played.measures["x"]) and max(draws[2].result) <= 8
    assert draws[5].caption() == "The spinner stops on 1, which had a chance of 100%."
    assert draws[7].caption().endswith(" and 188 more.")
    assert draws[8].caption() == "At 100% a try, the streak reaches its limit after 2 successes."
    assert all(played.caption(position) for position in range(played.end + 1))
    assert b"numpy" not in (sent := pickle.dumps(played)) and b"chancelab_file" not in sent


def test_a_flood_of_steps_is_cut_short(tmp_path):
    body = "for _ in range(50_000):\n    trial.show('x' * 5000)\nreturn 1"
    played = chancelab.experiment(write_rules(tmp_path, body)).replay()
    assert played.skipped and len(played.steps) + played.skipped == 50_000 < replay.MAX_STEPS
    assert sum(len(step.text) for step in played.steps) < 20_000_000


def test_an_outlook_holds_still_over_the_draws(tmp_path):
    top = "def outlook(params, steps):\n    return [0.5, *steps]"
    path = write_rules(tmp_path, "heads = trial.coin()\ntrial.show(heads)\nreturn heads", top, 'YesNo("x")')
    played = chancelab.experiment(path).replay(outlook=True)
    assert played.outlook == (0.5, 0.5, played.measures["x"], played.measures["x"])


def in_a_worker(expression, given):
    """The value of `expression` in another process, with `given` pickled there and the value pickled back."""
    program = (
        "import pickle, sys, chancelab; from chancelab.sources.outline import outline; "
        f"given = pickle.load(sys.stdin.buffer); pickle.dump({expression}, sys.stdout.buffer)"
    )
    sent = pickle.dumps(given)
    return pickle.loads(subprocess.check_output([sys.executable, "-c", program], input=sent))


def test_a_window_can_set_parameters_without_running_the_file(tmp_path):
    top = """
        class Size(Integer):
            pass
        class Word(str):
            pass
        PARAMETERS = [Size("n", 2, 1, 10, hint=lambda p: Word("a hint")), Choice("c", "a", [Word("a")])]
        MEASURES = [Count("x", lambda p: "label", limits=lambda p: (1, p.n), names=lambda p: {1: Word()})]
        SWEEPS = [SweepPreset("All", ("n=1..10",))]
        def story(p):
            return "A story."
    """
    path = write_rules(tmp_path, "return trial.die(game.n)", top)
    chosen = chancelab.Experiment(
        in_a_worker("outline(chancelab.experiment(given).puzzle)", path), {"n": "5"}
    )
    returned, played, statement, axes = in_a_worker(
        "(given, given.replay(), given.statement, given.axes)", chosen
    )
    assert returned.params == {"n": 5, "c": "a"}
    assert (played.steps[0].arguments, statement.story, axes["x"].bars) == ((5,), "A story.", 5)
    for refused in (lambda: chosen.changed(n=11), chosen.replay, returned.replay):
        with pytest.raises(chancelab.ChancelabError, match=r"from 1 to 10|only the outline"):
            refused()
    assert not loading.has_run(chosen.puzzle.entry.ref)


@pytest.mark.parametrize(
    "puzzle", [key for key, each in entries().items() if isinstance(each.origin, Shipped)]
)
def test_a_copy_has_the_same_trials_and_no_solver(puzzle, tmp_path):
    # A copy finds its strategy from the rules, which for Pig to 100 takes the longer search.
    values = {"goal": 20} if puzzle == "pig" else {}
    original = chancelab.experiment(puzzle, **values)
    path = copy_puzzle(pickle.loads(pickle.dumps(outline(original.puzzle))), tmp_path)
    copy = chancelab.experiment(path, **values)
    assert "chancelab.library" not in path.read_text(encoding="utf-8")
    assert (copy.puzzle.solve, copy.puzzle.outlook, copy.statement) == (None, None, original.statement)
    assert copy.puzzle.title == f"{original.puzzle.title} (copy)"
    assert copy.axes == original.axes
    for trial in (1, 2):
        mine, theirs = copy.replay(5, trial), original.replay(5, trial)
        assert (mine.measures, mine.verdict) == (theirs.measures, theirs.verdict)
        shown = [step.text for step in mine.steps if isinstance(step, Shown)]
        told = [step for step in theirs.steps if not isinstance(step, Drawn | Chose)]
        assert shown == [step.caption(theirs.params) for step in told]
    assert {excerpt.file for excerpt in rules_source(copy.puzzle)} == {str(path)}


def test_new_files_never_replace_old_ones(tmp_path):
    first = new_puzzle(tmp_path / "new", RESOURCES / "template.py")
    first.write_text(first.read_text(encoding="utf-8") + "\n\ndef solve(params):\n    return {'wins': 0.5}\n")
    work, puzzle = first.read_text(encoding="utf-8"), chancelab.experiment(first).puzzle
    others = [new_puzzle(first.parent, RESOURCES / "template.py")]
    others += [copy_puzzle(puzzle, first.parent) for _ in range(2)]
    made = [chancelab.experiment(path) for path in others]
    assert [each.puzzle.title for each in made] == ["My puzzle (2)", "My puzzle (copy)", "My puzzle (copy 2)"]
    assert first.read_text(encoding="utf-8") == work and not any(each.puzzle.solve for each in made)
    with pytest.raises(chancelab.InputError, match="Cannot write"):
        copy_puzzle(puzzle, first)


def test_the_source_of_the_rules_is_play_and_what_it_calls():
    excerpts = rules_source(chancelab.puzzles()["duel"])
    assert [excerpt.name for excerpt in excerpts] == ["play", "turn", "other_face", "show_rolls"]
    for excerpt in excerpts:
        with open(excerpt.file, encoding="utf-8") as file:  # noqa: PTH123
            assert "".join(file.readlines()[excerpt.line - 1 :]).startswith(excerpt.text)
