"""Exporting from the window's menus and dialog."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QPushButton
from support.exports import export, picture
from support.pictures import pixels

from chancelab import lessons
from chancelab_gui.features.export.dialog import ExportDialog
from chancelab_gui.features.export.exporter import Waiting


@pytest.fixture
def app(open_window):
    app = open_window("risk", seed=7, attackers=3, defenders=2)
    app.tally.run_to(1000)
    app.settle()
    return app


def choose(menu, text):
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == text).trigger()


def open_dialog(app, name, form=""):
    app.click(app.window.export.button)
    dialog = app.dialog
    dialog.views.setCurrentItem(*dialog.views.findItems(name, Qt.MatchFlag.MatchExactly))
    if form:
        pick(dialog.format, form)
    return dialog


def pick(picker, text):
    picker.setCurrentText(text)
    assert picker.currentText() == text
    picker.activated.emit(picker.currentIndex())


def fill(entry, text):
    entry.selectAll()
    QTest.keyClicks(entry, text)


def name_the_file(app, path):
    chooser = app.dialog
    assert isinstance(chooser, QFileDialog)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()


def test_a_teacher_saves_and_copies_screenshots_from_the_menu(app, tmp_path):
    menus = app.window.export
    choose(menus.save, "Whole window")
    name_the_file(app, tmp_path / "class")
    app.until(lambda: "Saved" in app.notice)
    assert picture(tmp_path / "class.png").shape == (1800, 2880, 4)
    assert lessons.open_any(tmp_path / "class.png").slides[0].trials == 1000

    choose(menus.copy, "Histogram")
    app.until(lambda: "Copied" in app.notice)
    saved = picture(export(app, "histogram", tmp_path / "a.png")[0])
    assert (pixels(QApplication.clipboard().image()) == saved).all()
    assert bytes(QApplication.clipboard().mimeData().data("image/png")).startswith(b"\x89PNG")

    for action, start in zip(menus.tables.actions(), ("Measure\tEstimate", "**RISK", r"\begin"), strict=True):
        choose(action.menu(), "Results")
        assert QApplication.clipboard().text().startswith(start)


def test_the_dialog_previews_what_it_saves(app, tmp_path):
    dialog = open_dialog(app, "Histogram", "SVG drawing")
    pick(dialog.look, "Dark")
    pick(dialog.preset, "Square")
    fill(dialog.title, "Mine & yours")
    app.until(lambda: dialog.preview.shown.title == "Mine & yours")
    preview = pixels(dialog.preview.image)
    app.click(dialog.save)
    name_the_file(app, tmp_path / "a.svg")
    app.until(lambda: "Saved" in app.notice)
    saved = picture(tmp_path / "a.svg")
    assert saved.shape == (1200, 1200, 4) and preview.shape[0] == preview.shape[1]
    assert saved.mean(axis=(0, 1)) == pytest.approx(preview.mean(axis=(0, 1)), abs=1)
    assert not [each for each in app.window.findChildren(ExportDialog) if each.isVisible()]


@pytest.mark.parametrize("wait", [False, True])
def test_a_preview_in_the_other_theme_leaves_the_window_as_it_was(app, wait):
    app.until(lambda: not app.play.histogram.plot._timer.isActive())
    before = pixels(app.window.sidebar.grab().toImage())
    dialog = open_dialog(app, "Whole window")
    pick(dialog.look, "Dark")
    if wait:
        app.until(lambda: not dialog.preview.image.isNull())
        assert pixels(dialog.preview.image)[..., :3].mean() < 70
    dialog.reject()
    assert app.window.updatesEnabled() and (pixels(app.window.sidebar.grab().toImage()) == before).all()


def test_bad_entries_get_a_message_and_cannot_be_saved(app):
    dialog = open_dialog(app, "Stage")
    for entry, text, message in [
        (dialog.wide, "1e9", "12,000"),
        (dialog.wide, "wide", "not a number"),
        (dialog.wide, "12000", "80 million"),
    ]:
        fill(entry, text)
        app.until(lambda message=message: message in dialog.status.text())
        assert not dialog.save.isEnabled() and not dialog.command.isEnabled()
    fill(dialog.wide, "2,000")
    app.until(dialog.save.isEnabled)
    pick(dialog.format, "Animated GIF")
    assert "1,920" in dialog.status.text() and not dialog.save.isEnabled()
    dialog.reject()


def test_a_path_that_cannot_be_written_gets_a_message(app, tmp_path):
    dialog = open_dialog(app, "Stage")
    app.click(dialog.save)
    name_the_file(app, tmp_path / "missing" / "a.png")
    assert "does not exist" in dialog.status.text() and dialog.isVisible() and dialog.save.isEnabled()
    dialog.reject()


def test_a_long_export_shows_progress_and_can_be_cancelled(app, tmp_path):
    dialog = open_dialog(app, "One row per trial")
    fill(dialog.rows, "1e6")
    app.click(dialog.save)
    name_the_file(app, tmp_path / "a.csv")
    app.until(lambda: isinstance(app.dialog, Waiting) and app.dialog.bar.value() > 0)
    app.click(app.dialog.cancel)
    assert not list(tmp_path.iterdir()) and app.dialog is dialog
    dialog.reject()


def test_numbered_steps_replace_files_only_when_the_user_agrees(app, tmp_path):
    (old := tmp_path / "a-01.svg").write_text("old")
    dialog = open_dialog(app, "Stage", "One SVG for each step")
    for answer in ("Cancel", "Replace"):
        assert old.read_text(encoding="utf-8") == "old" and list(tmp_path.iterdir()) == [old]
        app.click(dialog.save)
        name_the_file(app, tmp_path / "a.svg")
        app.click(next(each for each in app.dialog.findChildren(QPushButton) if each.text() == answer))
    app.until(lambda: "Saved" in app.notice)
    assert lessons.open_any(old).slides[0].step == 1


def test_a_run_waits_for_the_dialog_and_then_goes_on(app):
    app.tally.run_to(paced=True)
    app.press("Ctrl+E")
    dialog = app.dialog
    app.settle()
    app.until(lambda: "Still" not in dialog.status.text())
    dialog.views.setCurrentRow(1)
    app.click(dialog.command)
    assert f"--trials {app.tally.trials} " in QApplication.clipboard().text()
    dialog.reject()
    assert app.tally.running


def test_what_a_command_cannot_bring_back_is_said(app):
    app.lab.pin(app.tally.run)
    choose(app.window.export.command, "Stage")
    assert app.notice == "Copied the command."
    choose(app.window.export.command, "Histogram")
    assert "The command leaves out the pinned result" in app.notice and "Neither" not in app.notice
    app.player.load(app.lab.experiment.replay, 7, 2, position=0)
    app.settle()
    choose(app.window.export.command, "Stage")
    assert "entered or chose yourself" in app.notice
