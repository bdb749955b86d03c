"""Building, saving and opening lessons in the real window."""

import os
from dataclasses import replace

import pytest
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from support.lessons import answer, asking, choose_file, drop, duel, titles
from support.puzzle_files import write_telltale

import chancelab
from chancelab import lessons
from chancelab.lessons import Lesson, Slide, View
from chancelab_gui.features.lessons.sources import bundled_path


def test_a_lesson_built_at_home_gives_the_same_numbers_next_term(open_window, tmp_path):
    app = open_window(seed=7)
    app.tally.run_to(1234)
    app.player.show(36, 1)
    app.lab.set_view(measure="score_a", log=True)
    app.settle()
    caption = app.play.stage.accessibleDescription()
    app.press("Ctrl+D")
    app.press("F2")
    app.type(app.dialog.field, "<b>=Tom & Jerry</b>")
    QTest.keyClicks(app.window.lessons.panel.notes, "Ask first")
    app.set_parameter("p", "1/3")
    app.press("H")
    app.press("Ctrl+D")
    assert titles(app) == ["<b>=Tom & Jerry</b>", "Weighted dice duel"] and app.window.isWindowModified()
    app.press("Ctrl+S")
    choose_file(app, tmp_path / "mine")
    assert not app.window.isWindowModified() and app.window.windowTitle() == "mine – Chancelab"
    app.window.close()  # Two live windows cannot share the workers.

    later = open_window("wirefly")
    later.window.lessons.recent.aboutToShow.emit()
    later.window.lessons.recent.actions()[0].trigger()
    later.settle()
    assert later.tally.run["score_a"].histogram == duel().experiment().simulate(1234, 7)["score_a"].histogram
    assert (later.player.trial, later.player.position, later.lab.view.log) == (36, 1, True)
    assert later.play.stage.accessibleDescription() == caption
    assert later.window.lessons.panel.notes.toPlainText() == "Ask first"
    later.press("Ctrl+PgDown")
    assert later.lab.hidden and later.lab.experiment == chancelab.experiment("duel", p="1/3")


def test_save_with_no_lesson_keeps_the_experiment_even_in_the_middle_of_a_run(open_window, tmp_path):
    app, path = open_window(), tmp_path / "one.toml"
    app.tally.run_to(paced=True)
    app.until(lambda: app.tally.trials > 10)
    shown = app.tally.run
    app.window.commands["save"].trigger()
    choose_file(app, path)
    assert app.tally.running
    app.window.lessons.opener.go(0)
    app.settle()
    assert lessons.load(path).slides[0].trials == app.tally.trials == shown.trials
    assert app.tally.run["winner"].histogram == shown["winner"].histogram
    app.set_parameter("p", "0.5")
    app.press("Ctrl+S")
    assert [slide.params["p"] for slide in lessons.load(path).slides] == [0.5]


def test_saving_says_when_what_is_on_show_was_left_out(open_window, three):
    app = open_window()
    drop(app, three)
    app.set_parameter("p", "0.5")
    app.press("Ctrl+S")
    assert lessons.load(three).slides[0].params["p"] == 0.1 and "differs" in app.notice
    app.click(app.window.banner.action)
    first = lessons.load(three).slides[0]
    assert (first.params["p"], first.title, first.notes) == (0.5, "A", "On A")


def test_every_edit_can_be_undone(open_window, three):
    app = open_window()
    drop(app, three)
    panel, document = app.window.lessons.panel, app.window.lessons.document
    app.press("Alt+Down")
    assert titles(app) == ["B", "A", "C"]
    panel.list.model().moveRow(QModelIndex(), 2, QModelIndex(), 0)  # What a drag ends in.
    assert titles(app) == [slide.title for slide in document.slides] == ["C", "B", "A"]
    app.press("Del")
    assert titles(app) == ["B", "A"] and app.lab.experiment == duel(p=0.2).experiment()
    QTest.keyClicks(panel.notes, "More. ")
    app.set_parameter("p", "0.9")
    app.click(panel.renew)
    edited = document.lesson
    assert (edited.slides[0].params["p"], edited.slides[0].notes) == (0.9, "More. On B")
    for _ in range(6):  # Five edits, and a change of parameter.
        assert app.window.isWindowModified()
        app.press("Ctrl+Z")
    assert document.lesson == lessons.load(three) and not app.window.isWindowModified()
    for _ in range(6):
        app.press("Ctrl+Shift+Z")
    assert document.lesson == edited


@pytest.mark.parametrize("leave", ["new", "close-lesson", "lesson-wirefly", "quit", "drop"])
def test_unsaved_work_is_never_lost_without_a_question(open_window, three, leave):
    app = open_window()
    drop(app, three)
    document = app.window.lessons.document
    app.press("Del")

    def go():
        drop(app, bundled_path("duel")) if leave == "drop" else app.window.commands[leave].trigger()

    go()
    answer(app, "Cancel")
    assert titles(app) == ["B", "C"] and app.window.isVisible()
    go()
    answer(app, "Save")
    assert [slide.title for slide in lessons.load(three).slides] == ["B", "C"]
    assert not app.window.isVisible() if leave == "quit" else document.path is None


def test_a_failed_save_keeps_the_window_and_the_work(open_window, three):
    app = open_window()
    drop(app, three)
    app.press("Del")
    three.unlink()
    three.mkdir()
    app.window.close()
    answer(app, "Save")
    assert app.window.isVisible() and app.window.isWindowModified() and "Cannot write" in app.notice
    app.window.close()
    answer(app, "Don’t save")
    assert not app.window.isVisible()


def test_broken_files_and_images_leave_the_open_lesson_alone(open_window, three, tmp_path):
    app = open_window()
    drop(app, three)
    app.press("Del")
    broken, image = tmp_path / "broken.toml", tmp_path / "figure.png"
    for padding in ("", "# Long enough for a worker to read it.\n" * 1000):
        broken.write_text(f'{padding}[[experiment]]\npuzzle = "dual"\n')
        app.session.notices.clear()
        drop(app, broken)
        app.settle()
        assert "broken.toml, experiment 1" in app.notice
    blank = QImage(4, 4, QImage.Format.Format_RGB32)
    blank.save(str(image))
    drop(app, image)
    assert "figure.png" in app.notice and app.lab.experiment == duel(p=0.2).experiment()
    slide = duel(p=0.6, seed=3, trials=50, trial=9, step=1, view=View(cumulative=True))
    image.write_bytes(lessons.embed_png(image.read_bytes(), slide))
    drop(app, image)
    app.settle()
    assert app.session.capture() == slide
    assert not asking(app) and titles(app) == ["B", "C"] and app.window.lessons.document.path == three


def test_a_bundled_lesson_opens_as_a_copy(open_window, tmp_path):
    app, original = open_window(), bundled_path("duel").read_bytes()
    app.window.commands["lesson-duel"].trigger()
    assert not app.window.isWindowModified()
    app.press("Del")
    app.press("Ctrl+S")
    choose_file(app, tmp_path / "copy.toml")
    assert lessons.load(tmp_path / "copy.toml").slides == lessons.loads(original).slides[1:]
    assert bundled_path("duel").read_bytes() == original


def test_a_puzzle_file_runs_only_with_consent_and_only_in_a_worker(open_window, tmp_path):
    rules, runs = write_telltale(tmp_path)
    own, path = Slide(str(rules), {"sides": 4}, step=0), tmp_path / "lesson.toml"
    lessons.save(Lesson(slides=[duel(), own, replace(own, params={"sides": 9})]), path)
    app = open_window()
    drop(app, path)
    assert not asking(app)
    app.press("Ctrl+PgDown")
    assert str(rules) in app.dialog.words.text()
    QTest.keyClick(app.dialog, Qt.Key.Key_Return)
    app.settle()
    assert not runs() and app.lab.puzzle.id == "duel" and "was not run" in app.notice
    app.window.lessons.opener.go(1)
    answer(app, "Run it")
    app.settle()
    assert app.lab.experiment.params == {"sides": 4}
    app.press("Ctrl+PgDown")
    assert not asking(app)
    app.settle()
    assert app.lab.experiment.params == {"sides": 9}
    assert runs() and os.getpid() not in runs()


def test_a_dropped_puzzle_file_opens_at_once(open_window, tmp_path):
    rules, runs = write_telltale(tmp_path)
    app = open_window()
    drop(app, rules)
    app.until(lambda: app.lab.puzzle.entry.ref == str(rules))
    assert os.getpid() not in runs()
