"""After any dialog the keyboard is where it was, and no key lands on a control by accident."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

DIALOGS = [
    "export",
    "gallery",
    "exactly",
    "go-to",
    "lesson-rename",
    "shortcuts",
    "about",
    "open",
    "save",
    "new",
]


def after_a_number(app):
    app.type(app.play.run_controls.exactly, "1000")


def after_notes(app):
    app.window.lessons.panel.notes.setFocus()
    app.press("Esc")


def in_notes(app):
    app.window.lessons.panel.notes.setFocus()


def on_a_button(app):
    app.window.sidebar.new_seed.setFocus()


def come_back(app):
    app.window.activateWindow()
    app.until(app.window.isActiveWindow)


@pytest.fixture
def app(open_window):
    app = open_window()
    app.set_parameter("p", "0.4")
    app.press("Ctrl+D")
    return app


@pytest.mark.parametrize("place", [after_a_number, after_notes, in_notes, on_a_button])
def test_every_dialog_gives_the_keyboard_back(app, place):
    place(app)
    before = app.window.focusWidget() or app.window
    for key in DIALOGS:
        app.window.commands[key].trigger()
        app.dialog.activateWindow()
        app.until(app.dialog.isActiveWindow)
        app.dialog.reject()
        come_back(app)
        assert QApplication.focusWidget() is before, key


def test_space_and_r_work_the_stage_after_another_window_has_had_the_keyboard(app):
    after_a_number(app)
    other = QWidget()
    other.show()
    other.activateWindow()
    app.until(other.isActiveWindow)
    other.close()
    other.deleteLater()
    come_back(app)
    app.settle()
    app.press("Space")
    assert app.player.playing and (app.lab.experiment.plain_params()["p"], app.tally.trials) == (0.4, 1000)
    app.press("R")
    assert app.tally.running


@pytest.mark.parametrize(
    "go", [QWidget.hide, lambda widget: widget.setEnabled(False)], ids=["hidden", "disabled"]
)
def test_a_control_that_goes_does_not_pass_the_keyboard_to_its_neighbour(app, go):
    on_a_button(app)
    go(app.window.sidebar.new_seed)
    QTest.keyClicks(QApplication.focusWidget(), " ")
    assert app.player.playing and not app.lab.hidden
