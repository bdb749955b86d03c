import errno
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.parameters import boundary_experiments
from support.puzzle_files import DOCS

import chancelab
from chancelab import InputError, lessons
from chancelab.lessons import Lesson, Slide, View

TYPED = """\
title = "Dés pipés"

[[experiment]]
title = "One"
notes = \"\"\"
Ask – then run.
[[Experiment]] stays text here.\"\"\"
puzzle = "duel"
trials = 1000
step = 2
hidden = true

[experiment.params]
p = 0.2

[experiment.view]
measure = "score_a"

[[experiment]]
puzzle = "risk"

[experiment.params]
rules = "capital"
"""

MEANT = Lesson(
    "Dés pipés",
    [
        Slide.of(
            chancelab.experiment("duel"),
            title="One",
            notes="Ask – then run.\n[[Experiment]] stays text here.",
            trials=1000,
            step=2,
            hidden=True,
            view=View(measure="score_a"),
        ),
        Slide.of(chancelab.experiment("risk", defence_dice=3)),
    ],
)


def one(lines):
    return f'[[experiment]]\npuzzle = "duel"\n{lines}\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_any_encoding_and_line_ending(tmp_path, encoding, newline):
    (tmp_path / "a.toml").write_bytes(TYPED.replace("\n", newline).encode(encoding))
    assert lessons.open_any(tmp_path / "a.toml") == MEANT


@pytest.mark.parametrize(
    ("usual", "typed"),
    [
        ("p = 0.2", 'P = "20%"'),
        ("p = 0.2", 'p = "1/5"'),
        ("p = 0.2", "p\u00a0=\u00a00.2"),
        ("trials = 1000", 'Trials = "1,000"'),
        ("trials = 1000", "trials = 1e3"),
        ("hidden = true", 'hidden = "Yes"'),
        ('"duel"', '" Duel "'),
        ('"score_a"', '"Score A"'),
        ("[experiment.view]", "[Experiment.View]"),
        ('[[experiment]]\npuzzle = "risk"', '[[EXPERIMENT]]\npuzzle = "RISK"\nstep = "End"'),
    ],
)
def test_other_spellings(usual, typed):
    assert usual in TYPED
    assert lessons.loads(TYPED.replace(usual, typed)) == MEANT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a.toml: It is empty"),
        ("format = 3\nnew_key = 1", "a.toml: It is in format 3.*Update"),
        ('titel = "x"', "a.toml: There is no key 'titel'. Did you mean 'title'"),
        ('title = "x"\nTitle = "y"', "title is given twice"),
        ("experiment = 3", r"begins with \[\[experiment\]\]"),
        ("[[experiment]]", "experiment 1: It names no puzzle"),
        ('[[experiment]]\npuzzle = "dule"', "experiment 1: There is no puzzle 'dule'. Did you mean 'duel'"),
        (one("params.p = 20%"), "a.toml, line 3: This is not valid TOML.*straight quotes"),
        (one("seed = 1\nseed = 2"), "line 4: .*Each key may appear once"),
        (one('notes = """never closed'), "not valid TOML: unterminated string"),
        (one("") + one('title = "Two"\nparams.p = 1'), r"experiment 2 \('Two'\): p must be a probability"),
        (one("params.p = nan"), "p must be"),
        (one("params.p.q = 1"), "must be a number, a word or a list"),
        (one("params.a = 7"), "must be at most sides"),
        (one("q = 0.1"), r"Parameters belong under \[experiment.params\]"),
        (one("[experiment.params]\nseed = 4"), r"Move it above \[experiment.params\]"),
        (one("trials = -1"), "number of trials must be"),
        (one("step = 1.5"), "The step"),
        (one("title = true"), "title must be text"),
        (one('view.tab = "<b>"'), "tab must be one word"),
        (one('view.measure = "ties"'), "Did you mean 'tie'"),
        (one('view.sweep = "a=5..1"'), "is empty"),
        (one("") * 501, "500 experiments at most"),
        ("#" * 1_000_001, "1 MB at most"),
        ("a = " + "[" * 900_000, "line 1: .*nested 8 deep"),
        ("\n" + "a." * 400_000 + "a = 1", "line 2: .*nested 8 deep"),
        (one("seed = 0x" + "f" * 9000), "200 characters at most"),
        ("\0\0\0\1", "not a text file"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_bad_lesson_names_the_place_and_the_cause(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(InputError, match=message) as caught:
        lessons.open_any(tmp_path / "a.toml")
    assert str(caught.value).startswith(str(tmp_path / "a.toml")) and len(str(caught.value)) < 500


@settings(max_examples=300)
@given(st.integers(0, len(TYPED)), st.integers(0, 6), st.text("[]{}\"'=.,#\\\n 0a-", max_size=4))
def test_any_slip_of_the_keyboard_opens_or_gets_a_message(place, removed, inserted):
    try:
        assert isinstance(lessons.loads(TYPED[:place] + inserted + TYPED[place + removed :]), Lesson)
    except InputError as error:
        assert str(error).startswith("The lesson")


def test_what_is_not_a_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        lessons.open_any(tmp_path / "missing.toml")
    with pytest.raises(InputError, match="a folder"):
        lessons.open_any(tmp_path)
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        with pytest.raises(InputError, match="not a regular file"):
            lessons.open_any(tmp_path / "pipe")


@given(st.text(), st.text(), st.integers(0, 2**63 - 1), st.none() | st.integers(0, 99), st.booleans())
def test_any_words_and_settings_come_back(title, notes, seed, step, flag):
    view = View("odds", "tie", flag, not flag, 3, ("p=0..0.9", "a,b=1,2"), ("tie", "a_wins"), 0)
    duel = chancelab.experiment("duel", p="1/3")
    slide = Slide.of(
        duel, title=title, notes=notes, seed=seed, trials=10**15, step=step, hidden=flag, view=view
    )
    assert lessons.loads(lessons.dumps(Lesson(title, [slide]))) == Lesson(title, [slide])


@pytest.mark.parametrize("puzzle", chancelab.puzzles())
def test_every_puzzle_comes_back_with_all_its_parameters(puzzle):
    experiments = [chancelab.experiment(puzzle), *boundary_experiments(puzzle)]
    text = lessons.dumps(Lesson("", map(Slide.of, experiments)))
    assert [slide.experiment() for slide in lessons.loads(text).slides] == experiments
    released = [parameter.name for parameter in experiments[0].puzzle.parameters if not parameter.added]
    assert list(tomllib.loads(text)["experiment"][0]["params"]) == released


def test_the_text_is_pleasant_to_edit():
    duel, campaign = chancelab.experiment("duel", p="1/3"), chancelab.experiment("risk-campaign")
    lines = lessons.dumps(Lesson("", [Slide.of(duel, notes="a\nb", trials=10**6), Slide.of(campaign)])).split(
        "\n"
    )
    assert {'p = "1/3"', "q = 0.3", "trials = 1_000_000", 'notes = """', "territories = [3, 4, 1, 10]"} <= {
        *lines
    }


def test_a_puzzle_file_is_not_run_and_moves_with_its_lesson(tmp_path):
    puzzle = tmp_path / "old" / "rules" / "mine.py"
    puzzle.parent.mkdir(parents=True)
    puzzle.write_text("raise ValueError('it ran')")
    slide = Slide(str(puzzle), {"Odd name": "20%"}, view=View(measure="m", sweep=("x=1..2",)))
    lessons.save(Lesson("", [slide]), tmp_path / "old" / "a.toml")
    assert 'puzzle = "rules/mine.py"' in (tmp_path / "old" / "a.toml").read_text(encoding="utf-8")
    (tmp_path / "old").rename(tmp_path / "new")
    [opened] = lessons.load(tmp_path / "new" / "a.toml").slides
    assert opened.is_file and Path(opened.puzzle) == tmp_path / "new" / "rules" / "mine.py"
    assert (opened.params, opened.view) == (slide.params, slide.view)
    with pytest.raises(chancelab.RulesError, match="it ran"):
        opened.experiment()


def test_a_full_disk_leaves_the_previous_file(tmp_path, monkeypatch):
    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[: len(data) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    lessons.save(MEANT, tmp_path / "a.toml")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(InputError, match="no space left"):
        lessons.save(Lesson("New"), tmp_path / "a.toml")
    assert lessons.load(tmp_path / "a.toml") == MEANT
    assert [path.name for path in tmp_path.iterdir()] == ["a.toml"]


def test_a_kill_while_saving_leaves_the_previous_file(tmp_path):
    lessons.save(MEANT, tmp_path / "a.toml")
    code = (
        "import os, sys; from chancelab import lessons; os.fsync = lambda _: os._exit(9);"
        "lessons.save(lessons.Lesson('New'), sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "a.toml"], timeout=60).returncode == 9
    assert lessons.load(tmp_path / "a.toml") == MEANT


@pytest.mark.parametrize("slides", [[Slide("duel")] * 501, [Slide("duel", notes="é" * 600_000)]])
def test_a_lesson_that_would_not_open_is_not_saved(tmp_path, slides):
    with pytest.raises(InputError, match=r"Cannot save .* at most"):
        lessons.save(Lesson("", slides), tmp_path / "a.toml")
    assert not list(tmp_path.iterdir())


def test_the_documented_example_opens():
    page = (DOCS / "lessons.md").read_text(encoding="utf-8")
    first, second = lessons.loads(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]).slides
    assert first.experiment() == chancelab.experiment("duel", p=0.25) and first.hidden
    assert second.view.sweep == ("attackers,defenders=1..30",)


def test_a_puzzle_with_no_file_is_refused_before_it_is_saved():
    def play(trial, game):
        return trial.die(6)

    defined = chancelab.experiment(chancelab.define(play, parameters=[], measures=[chancelab.Count("face")]))
    with pytest.raises(chancelab.InputError, match="write it as a puzzle file"):
        Slide.of(defined)
