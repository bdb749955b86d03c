"""Saving keeps all that is on show, and never overwrites a change made elsewhere without asking."""

import os
from dataclasses import replace

import pytest
from PySide6.QtTest import QTest
from support.lessons import answer, asking, choose_file, drop, duel, titles
from support.puzzle_files import write_rules, write_telltale

import chancelab
from chancelab import lessons
from chancelab.lessons import Lesson, Slide


def add_elsewhere(path, title="D"):
    """As an editor would, and with the file's date unchanged."""
    before = path.stat()
    with path.open("a", encoding="utf-8") as file:
        file.write(f'\n[[experiment]]\ntitle = "{title}"\npuzzle = "risk"\n')
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def saved_titles(path):
    return [slide.title for slide in lessons.load(path).slides]


@pytest.fixture
def conflict(open_window, three):
    """A has been removed here and D added elsewhere, and Ctrl+S has been pressed."""
    app = open_window()
    drop(app, three)
    app.press("Del")
    add_elsewhere(three)
    app.press("Ctrl+S")
    assert asking(app) and saved_titles(three) == ["A", "B", "C", "D"]
    return app


def test_with_nothing_changed_here_saving_reloads_what_was_changed_elsewhere(open_window, three):
    app = open_window()
    drop(app, three)
    add_elsewhere(three)
    app.press("Ctrl+S")
    assert titles(app) == saved_titles(three) == ["A", "B", "C", "D"] and "reloaded" in app.notice
    app.press("Del")
    app.press("Ctrl+S")
    assert not asking(app) and saved_titles(three) == ["B", "C", "D"]


def test_a_conflict_can_be_cancelled_and_is_then_asked_again(conflict, three):
    answer(conflict, "Cancel")
    conflict.press("Ctrl+S")
    answer(conflict, "Overwrite it")
    assert saved_titles(three) == ["B", "C"] and not conflict.window.isWindowModified()


def test_a_change_made_while_the_question_waits_is_asked_about_too(conflict, three):
    add_elsewhere(three, "E")
    answer(conflict, "Overwrite it")
    assert asking(conflict) and saved_titles(three)[-1] == "E"
    answer(conflict, "Cancel")


def test_reloading_can_be_undone(conflict, three):
    answer(conflict, "Reload it")
    assert titles(conflict) == ["A", "B", "C", "D"] and not conflict.window.isWindowModified()
    conflict.press("Ctrl+Z")
    assert titles(conflict) == ["B", "C"] and conflict.window.isWindowModified()


def test_a_copy_keeps_both(conflict, three):
    answer(conflict, "Save a copy…")
    conflict.dialog.accept()
    assert saved_titles(three) == ["A", "B", "C", "D"]
    assert saved_titles(three.with_name("three (copy).toml")) == ["B", "C"]


def test_a_file_that_is_half_edited_elsewhere_is_not_overwritten(open_window, three):
    app = open_window()
    drop(app, three)
    three.write_text("[[experiment", encoding="utf-8")
    app.press("Ctrl+S")
    answer(app, "Reload it")
    assert "line 1" in app.notice and titles(app) == ["A", "B", "C"]
    assert three.read_text(encoding="utf-8") == "[[experiment"


def test_a_title_still_being_typed_is_saved(open_window, three):
    app = open_window()
    drop(app, three)
    field = app.window.lessons.panel.title
    app.until(app.window.isActiveWindow)
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "Year 9")
    app.press("Ctrl+S")
    assert lessons.load(three).title == "Year 9"


def test_a_pinned_result_comes_back_with_its_experiment_and_goes_with_it(open_window, tmp_path):
    app, path = open_window(seed=7), tmp_path / "pin.toml"
    app.press("Ctrl+D")
    app.tally.run_to(1500)
    app.settle()
    app.press("P")
    app.set_parameter("p", "0.5")
    app.lab.set_seed(8)
    app.press("Ctrl+D")
    ghost = app.play.histogram.plot.data.ghost
    app.press("Ctrl+S")
    choose_file(app, path)
    app.window.close()

    later = open_window("risk")
    drop(later, path)
    assert later.lab.pinned is None
    later.press("Ctrl+PgDown")
    later.settle()
    shown = later.play.histogram.plot.data
    assert (shown.ghost, shown.ghost.trials, shown.ghost_label) == (ghost, 1500, "p=0.2")
    assert later.session.capture() == lessons.load(path).slides[1]
    later.press("Ctrl+PgUp")
    assert later.lab.pinned is None


def test_a_pin_that_a_lesson_cannot_keep_is_named(open_window, tmp_path):
    app = open_window()
    app.window.open_puzzle(str(write_rules(tmp_path, "return 1")))
    app.settle()
    app.press("P")
    version = app.lab.puzzle.version
    write_rules(tmp_path, "return 22")
    app.until(lambda: app.lab.puzzle.version != version)
    app.press("Ctrl+D")
    assert "cannot keep the result pinned under earlier rules" in app.notice


def test_a_lesson_with_an_example_travels_and_opens_without_a_question(open_window, tmp_path):
    app = open_window()
    app.pick_puzzle("The birthday problem")
    app.set_parameter("people", "30")
    app.press("Ctrl+S")
    choose_file(app, tmp_path / "class.toml")
    (tmp_path / "stick").mkdir()
    moved = (tmp_path / "class.toml").rename(tmp_path / "stick" / "class.toml")
    app.window.open_puzzle("duel")
    drop(app, moved)
    assert not asking(app) and app.lab.experiment == chancelab.experiment("birthday", people=30)


@pytest.mark.parametrize("reply", ["Run it", "Don’t run"])
def test_a_puzzle_file_is_asked_about_before_the_class_is_looking(open_window, tmp_path, reply):
    rules, runs = write_telltale(tmp_path)
    lessons.save(Lesson(slides=[duel(), Slide(str(rules))]), tmp_path / "lesson.toml")
    app = open_window()
    drop(app, tmp_path / "lesson.toml")
    app.press("F5")
    assert not app.window.isFullScreen()
    answer(app, reply)
    app.press("Ctrl+PgDown")
    app.settle()
    assert app.window.isFullScreen() and not asking(app)
    assert bool(runs()) == (app.lab.puzzle.id == "rules") == (reply == "Run it")


def test_hidden_notes_stay_hidden_while_a_puzzle_file_is_asked_about(open_window, tmp_path):
    slide = replace(Slide(str(write_rules(tmp_path, "return 1"))), notes="It is 1.", hidden=True)
    lessons.save(Lesson(slides=[slide]), tmp_path / "lesson.toml")
    app = open_window()
    drop(app, tmp_path / "lesson.toml")
    assert asking(app) and not app.window.lessons.panel.notes.toPlainText()
    app.dialog.reject()
