"""`chancelab export`, and the command that the window copies."""

import os
import re
import shlex
import subprocess
import sys
from functools import partial

import pytest
from support.exports import export, picture, subject_of
from support.puzzle_files import DOCS, write_rules

from chancelab import lessons
from chancelab.lessons import Lesson, Slide
from chancelab_gui.app import offscreen
from chancelab_gui.cli import main
from chancelab_gui.features.export.command_line import arguments_for, quoted_line
from chancelab_gui.features.export.options import Options

MANUAL = DOCS / "export.md"


@pytest.fixture
def run(lanes, monkeypatch, tmp_path, capsys):
    """Runs the command in `tmp_path` with the shared workers, and gives its status and its messages."""
    monkeypatch.setattr(offscreen, "studio", partial(offscreen.studio, lanes=lanes))
    monkeypatch.chdir(tmp_path)

    def run_(line):
        status = main(["export", *shlex.split(line)])
        return status, capsys.readouterr().err

    yield run_
    lanes.close(keep=("solver", "replay", "engine"))


def assert_reproduced(app, run, tmp_path, jobs):
    made = []
    for view, options in jobs:
        (path,) = export(app, view, tmp_path / f"{view}.png", **options)
        words = arguments_for(subject_of(app, view), Options(**options), "again.png")
        made.append((picture(path), quoted_line(words[2:], windows=False)))
    app.session.close()
    for original, line in made:
        assert run(line) == (0, "")
        assert (picture(tmp_path / "again.png") == original).all(), line


def test_a_copied_command_makes_the_same_pixels(open_window, run, tmp_path):
    app = open_window("duel", seed=11, p="1/3")
    app.session.appearance.reduce_motion(True)
    for batch in (7, 1000, 230):
        app.tally.add(batch)
        app.settle()
    app.player.show(5, 1)
    app.lab.set_view(measure="score_a", log=True)
    app.settle()
    jobs = [
        ("stage", {"title": '-It\'s "$5" & <more>', "width": 700, "height": 500}),
        ("histogram", {"look": "transparent", "title": ""}),
        ("convergence", {"look": "dark", "width": 900}),
        ("results", {}),
        ("window", {"width": 1440}),
    ]
    assert_reproduced(app, run, tmp_path, jobs)


@pytest.mark.parametrize(
    "view",
    [{"tab": "explain", "page": 2}, {"tab": "sweep", "sweep": ("p=0.1,0.2,0.3",), "sweep_trials": 500}],
    ids=lambda view: view["tab"],
)
def test_other_tabs_are_reproduced_too(open_window, run, tmp_path, view):
    app = open_window("duel", seed=3, q="0.4")
    app.lab.set_view(**view)
    app.settle()
    assert_reproduced(app, run, tmp_path, [(view["tab"], {"width": 800})])


def test_words_are_quoted_for_powershell():
    words = [
        "chancelab",
        r"C:\My puzzles\a.py",
        "p=1/3",
        "a,b=1..3",
        "-o",
        "--title=50% & up",
        "It’s $5 'now'",
    ]
    assert quoted_line(words, windows=True) == (
        r'chancelab "C:\My puzzles\a.py" p=1/3 "a,b=1..3" -o "--title=50% & up" ' + "'It’’s $5 ''now'''"
    )


def test_it_needs_no_display_and_says_nothing(tmp_path):
    env = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "chancelab_gui.cli", "export", "risk", "-o", "risk.png"]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert picture(tmp_path / "risk.png").shape == (1800, 2880, 4)
    assert lessons.open_any(tmp_path / "risk.png").slides[0].trials == 10_000


def test_the_manuals_examples_work(run, tmp_path):
    lines = re.findall(r"(?m)^chancelab export (.*)$", MANUAL.read_text(encoding="utf-8"))
    assert len(lines) > 5
    for line in lines:
        before = set(tmp_path.iterdir())
        assert run(line) == (0, ""), line
        assert set(tmp_path.iterdir()) > before


def test_an_image_or_a_lesson_is_exported_again(run, tmp_path):
    assert run("duel p=0.5 --seed 4 --trial 9 --step 1 --view stage --title Mine -o a.png") == (0, "")
    assert run("a.png --view stage -o b.png") == (0, "")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()

    lessons.save(Lesson("", (Slide("risk"), Slide("duel", {"p": 0.5}, trials=50, hidden=True))), "a.toml")
    status, message = run("a.toml --experiment 2 -o a.csv")
    assert status == 2 and "hidden" in message
    assert run("a.toml --experiment 2 q=0.1 --reveal -o a.svg") == (0, "")
    (slide,) = lessons.open_any("a.svg").slides
    assert (slide.params["p"], slide.params["q"], slide.trials, slide.hidden) == (0.5, 0.1, 50, False)


def test_a_lesson_runs_a_puzzle_file_only_with_permission(run, tmp_path):
    trace = tmp_path / "ran"
    rules = write_rules(tmp_path, "return trial.die(6)", top=f"open({str(trace)!r}, 'w').close()")
    lessons.save(Lesson("", (Slide(str(rules), trials=20),)), "a.toml")
    status, message = run("a.toml --per-trial -o a.csv")
    assert status == 2 and str(rules) in message and "--run-puzzle-file" in message and not trace.exists()
    assert run("a.toml --per-trial --run-puzzle-file -o a.csv") == (0, "")
    assert len((tmp_path / "a.csv").read_text(encoding="utf-8").splitlines()) == 21 and trace.exists()


def test_an_error_in_a_worker_is_one_message(run, tmp_path):
    rules = write_rules(tmp_path, "return 1 // 0")
    status, message = run("rules.py -o a.png")
    assert status == 2 and "rules.py, line" in message and message.count("\n") == 1
    assert [path for path in tmp_path.iterdir() if path.is_file()] == [rules]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("risk -o a.bmp", ".png, .svg"),
        ("risk -o missing/a.png", "does not exist"),
        ("risc -o a.png", "Did you mean 'risk'"),
        ("duel p=1 -o a.png", "p "),
        ("risk --view histogramm -o a.png", "Did you mean 'histogram'"),
        ("risk --size 100000x100000 -o a.png", "12,000"),
        ("risk --size 12000 --trials 1e14 -o a.png", "80 million"),
        ("risk --view window --trials 1e14 -o a.svg", "can be saved as .png"),
        ("risk --step 5000 -o a.png", "no step 5,000"),
        ("risk --per-trial --trials 1e7 -o a.csv", "1,000,000"),
        ("risk --theme transparent -o a.gif", "light or dark"),
        ("risk --view histogram --frames -o a.png", "Only the stage"),
        ("risk attackers=1000 defenders=1000 attack_dice=1 --frames -o a.png", "limit is 1,000"),
        ("risk --view explain --hide -o a.png", "--reveal"),
        ("duel --page 99 -o a.png", "no page 99"),
        ("duel --sweep p=1..0 -o a.png", "p"),
    ],
)
def test_bad_input_gets_one_message_and_no_file(run, tmp_path, line, cause):
    status, message = run(line)
    assert status == 2 and cause in message and message.count("\n") == 1
    assert not list(tmp_path.iterdir())
