"""`chancelab open`, and coming back to where the app was left."""

import os

import pytest
from PySide6.QtWidgets import QApplication, QDialog, QPushButton
from support.puzzle_files import write_rules, write_telltale

import chancelab
from chancelab import InputError, lessons
from chancelab.disk.folders import puzzle_folder
from chancelab.lessons import Lesson, Slide, View
from chancelab_gui.cli import main
from chancelab_gui.features.lessons.place import KEY
from chancelab_gui.state.settings import Settings


def offers(app):
    return [each for each in app.window.menuBar().findChildren(QPushButton) if each.isVisible()]


def test_the_first_launch_plays_a_duel_and_offers_the_lessons(start):
    app = start()
    assert app.lab.puzzle.id == "duel" and app.player.playing and not QApplication.activeModalWidget()
    app.click(offers(app)[2])
    assert app.lab.puzzle.id == "wirefly"
    app.press("Ctrl+PgDown")
    app = start()
    document = app.window.lessons.document
    assert (document.name, document.index, document.modified) == ("Wirefly Hive", 1, False)
    assert not offers(app)


def test_the_app_reopens_where_it_was_left(start, tmp_path):
    path = tmp_path / "lesson.toml"
    lessons.save(Lesson("Mine", [Slide("duel"), Slide("duel", {"p": 0.4})]), path)
    app = start(path)
    app.press("Ctrl+PgDown")
    app.lab.change(q="1/3")
    app.lab.set_view(measure="score_b", log=True)
    app.tally.run_to(4321)
    app.player.show(17, 1)
    app.window.resize(app.window.width(), 700)
    app.settle()
    left, counts = app.session.capture(), app.tally.run["score_b"].histogram
    app = start()
    app.settle()
    document = app.window.lessons.document
    assert app.session.capture() == left and app.tally.run["score_b"].histogram == counts
    assert (document.path, document.index, app.window.height()) == (path, 1, 700)

    app.press("Del")  # The app is then ended with no chance to ask.
    document = start("wirefly").window.lessons.document
    assert len(document.slides) == 1 and document.modified and document.path == path


def test_a_small_tally_is_refilled_unasked(start):
    app = start("duel")
    app.tally.add(10)
    app.settle()
    app = start()
    app.settle()
    assert app.tally.trials == 10 and not app.notice


def test_a_huge_tally_waits_to_be_asked_for(start):
    app = start("duel")
    app.session.restore(Slide("duel", trials=10**12), app.lab.experiment)
    app.until(lambda: app.tally.trials)
    app = start()
    app.settle()
    assert app.tally.trials == 0 and "1,000,000,000,000 trials" in app.notice
    app.click(app.window.banner.action)
    assert app.tally.goal == 10**12


@pytest.mark.parametrize(
    "damage",
    [7, {"experiment": "[[", "geometry": "é?", "index": "x", "path": "\0", "lesson": 3, "unsaved": True}],
)
def test_damaged_settings_fall_back_quietly(start, damage):
    Settings().set(KEY, damage)
    Settings().set("recent", [1, None, "\0"])
    app = start()
    assert app.lab.puzzle.id == "duel" and not app.notice and not app.window.lessons.storage.recent


def test_an_image_opens_at_its_trial_with_changes_from_the_command_line(start, tmp_path):
    slide = Slide("duel", {"p": 0.4}, seed=5, trials=30, trial=8, step=1, view=View(log=True))
    image = tmp_path / "figure.svg"
    image.write_text(lessons.embed_svg("<svg></svg>", slide), encoding="utf-8")
    app = start(image, q="50%")
    app.settle()
    assert app.lab.experiment == chancelab.experiment("duel", p=0.4, q=0.5)
    assert (app.lab.seed, app.tally.trials, app.player.trial, app.player.position) == (5, 30, 8, 1)
    assert not app.window.lessons.document.is_open


def test_a_personal_puzzle_opens_by_name_and_never_runs_in_the_window(start):
    puzzle_folder().mkdir(parents=True)
    rules, runs = write_telltale(puzzle_folder())
    with pytest.raises(InputError, match="sides must be"):
        start("rules", sides="99")
    assert start("Rules", sides="8").lab.experiment.params == {"sides": 8}
    app = start()
    app.until(lambda: app.lab.puzzle.entry.ref == str(rules))
    assert app.lab.experiment.params == {"sides": 8} and os.getpid() not in runs()


def test_a_refused_puzzle_file_does_not_run_at_the_next_launch(start, tmp_path):
    rules, runs = write_telltale(tmp_path)
    lessons.save(Lesson(slides=[Slide(str(rules))]), tmp_path / "lesson.toml")
    start(tmp_path / "lesson.toml").dialog.reject()
    app = start()
    app.settle()
    assert app.window.lessons.document.slides and not app.window.findChildren(QDialog) and not runs()


def test_a_puzzle_file_with_a_mistake_still_opens_the_window(start, tmp_path):
    app = start(write_rules(tmp_path, "return ("))
    app.until(lambda: app.notice)
    assert "rules.py, line" in app.notice


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("dual", "Did you mean 'duel'?"),
        ("duel p=2", "p must be"),
        ("duel p", "name=value"),
        ("absent.toml", "no such file"),
        ("absent.py", "no such file"),
        ("broken.toml", "line 1"),
        ("good.toml life=3", "no parameter 'life'"),
    ],
)
def test_bad_input_exits_before_any_window(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("chancelab_gui.app.display.start_qt", pytest.fail)
    (tmp_path / "broken.toml").write_text("[[experiment")
    lessons.save(Lesson(slides=[Slide("duel")]), tmp_path / "good.toml")
    assert main(["open", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err
