"""`chancelab export`, and the command that the window copies."""

import csv
import os
import re
import shlex
import subprocess
import sys
from functools import partial

import pytest
from PySide6.QtWidgets import QApplication
from support.exports import export, picture, subject_of
from support.puzzle_files import DOCS, write_rules

from chancelab import lessons
from chancelab.lessons import Lesson, Slide
from chancelab.sources.catalogue import find_puzzle
from chancelab_gui.app import offscreen
from chancelab_gui.cli import main
from chancelab_gui.features.export.command_line import arguments_for, quoted_line
from chancelab_gui.features.export.options import Options
from chancelab_gui.library import exhibit_of
from chancelab_gui.tabs.tab_list import tabs_for

MANUAL = DOCS / "export.md"


@pytest.fixture
def run(lanes, monkeypatch, tmp_path, capsys):
    """Runs the command in `tmp_path` with the shared workers, and gives its status and its messages."""
    monkeypatch.setattr(offscreen, "studio", partial(offscreen.studio, lanes=lanes))
    monkeypatch.chdir(tmp_path)

    def run_(line):
        status = main(["export", *shlex.split(line)])
        return status, capsys.readouterr().err

    return run_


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


def test_a_question_and_its_marks_are_reproduced(open_window, run, tmp_path):
    app = open_window("duel", seed=11)
    view = {
        "dots": True,
        "normal": True,
        "percentiles": True,
        "zoom": (-1.5, 10.25),
        "table": ("tie", "score_a"),
    }
    app.lab.ask("-1 < score_a <= 3", given='winner != "Tie"', measure="score_a", table_as="shares", **view)
    app.tally.run_to(700)
    app.settle()
    assert_reproduced(app, run, tmp_path, [(view, {}) for view in ("histogram", "table", "results")])


def test_an_image_keeps_the_question_and_the_classs_results(run, tmp_path):
    (tmp_path / "class.csv").write_text("0\n0\n3\n6\n")
    line = (
        "duel --ask score_a>=3 --class-results class.csv --hide-exact --bar-width 6 --view histogram -o a.svg"
    )
    status, said = run(line)
    assert status == 0 and "4 results" in said
    slide = lessons.open_any(tmp_path / "a.svg").slides[0]
    assert (slide.ask, slide.observed.counts, slide.exact_hidden) == (("score_a>=3",), (2, 1, 1), True)
    assert run("a.svg --reveal --view histogram -o a.csv") == (0, "")
    first = next(csv.DictReader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (first["Bar"], first["Our class"], float(first["Exact share"])) == (
        "0 to 3",
        "3",
        pytest.approx(0.96),
    )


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


@pytest.mark.parametrize(
    ("puzzle", "tab", "views"),
    [
        ("duel", "scores", ["scores", "scores-fractions", "scores-rule"]),
        ("risk", "odds", ["odds", "odds-map"]),
        ("risk-campaign", "territories", ["territories"]),
        ("risk-round", "count", ["count"]),
        ("wirefly", "paths", ["paths", "paths-sum"]),
    ],
)
def test_figures_are_reproduced_with_no_widget(open_window, run, tmp_path, monkeypatch, puzzle, tab, views):
    app = open_window(puzzle)
    app.lab.set_view(tab=tab)
    app.settle()
    widgets, save = [], offscreen.Studio.save
    before = set(QApplication.allWidgets())

    def saving(*arguments):
        save(*arguments)
        widgets.extend(set(QApplication.allWidgets()) - before)

    monkeypatch.setattr(offscreen.Studio, "save", saving)
    assert_reproduced(app, run, tmp_path, [(view, {"width": 500}) for view in views])
    assert not widgets


@pytest.mark.parametrize("puzzle", ["duel", "birthday", "rules.py"])
def test_every_tab_can_be_pictured_in_the_window(run, tmp_path, puzzle):
    write_rules(tmp_path, "return trial.die(6)")
    tabs = [spec.key for spec in tabs_for(exhibit_of(find_puzzle(puzzle)))]
    small = "people=3 days=4 --sweep people=2,3" if puzzle == "birthday" else ""
    for tab in tabs:
        assert run(f"{puzzle} {small} --view window --tab {tab} --trials 0 --size 720 -o {tab}.png") == (
            0,
            "",
        )
        assert lessons.open_any(f"{tab}.png").slides[0].view.tab == tab
    assert "rules" in tabs and len({picture(tmp_path / f"{tab}.png").tobytes() for tab in tabs}) == len(tabs)


@pytest.mark.parametrize(
    ("view", "tab"), [("histogram", "play"), ("convergence", "play"), ("sweep", "sweep")]
)
def test_an_image_brings_its_pinned_result_back(open_window, run, tmp_path, view, tab):
    app = open_window("duel", seed=5)
    app.lab.set_view(tab=tab, sweep=("p=0.1,0.3",), sweep_trials=200)
    app.tally.run_to(300)
    app.settle()
    app.lab.pin(app.tally.run)
    app.lab.change(q=0.6)
    app.tally.run_to(500)
    app.settle()
    pinned = picture(export(app, view, tmp_path / "a.png")[0])
    export(app, view, tmp_path / "a.svg")
    app.lab.unpin()
    assert (picture(export(app, view, tmp_path / "plain.png")[0]) != pinned).any()
    app.session.close()
    for name in ("a.png", "a.svg"):
        assert run(f"{name} --view {view} -o again.png") == (0, "")
        assert (picture(tmp_path / "again.png") == pinned).all()
        assert lessons.open_any("again.png").slides[0].pinned.trials == 300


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
