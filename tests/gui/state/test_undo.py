"""A change of parameters, Defaults and Reset can be undone, with the tally that they took away."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import chancelab

CHANGES = {
    "Change of A's chance of it": lambda app: app.set_parameter("p", "0.9"),
    "Defaults": lambda app: app.window.commands["defaults"].trigger(),
    "Reset": lambda app: app.press("0"),
    "Change of Seed": lambda app: app.press("S"),
}


@pytest.fixture
def app(open_window):
    app = open_window(seed=7, p=0.4)
    app.tally.run_to(1234)
    app.player.show(36, 1)
    app.settle()
    return app


@pytest.mark.parametrize("edit", CHANGES)
def test_it_comes_back_at_once_and_can_be_redone(app, edit):
    before, run = app.session.capture(), app.tally.run
    CHANGES[edit](app)
    app.settle()
    after = app.session.capture()
    assert app.tally.trials == 0 and app.window.commands["undo"].iconText() == f"Undo {edit}"
    app.press("Ctrl+Z")
    assert app.tally.run is run
    app.settle()
    assert app.session.capture() == before
    app.press("Ctrl+Shift+Z")
    app.settle()
    assert app.session.capture() == after


def test_a_tally_that_has_come_back_goes_on_with_the_right_trials(app):
    app.press("0")
    app.press("Ctrl+Z")
    app.press("2")
    app.settle()
    truth = chancelab.experiment("duel", p=0.4).simulate(1244, 7)
    assert app.tally.run["winner"].histogram == truth["winner"].histogram


def test_a_change_to_another_puzzle_is_undone_in_sight(app):
    app.set_parameter("p", "0.9")
    app.pick_puzzle("Wirefly Hive")
    app.press("Ctrl+Z")
    assert app.lab.experiment == chancelab.experiment("duel", p=0.4) and app.tally.trials == 1234


def test_one_drag_of_a_slider_is_one_change(app):
    slider, seen = app.window.sidebar.parameters.controls["p"].slider, set()
    handle = app.window.windowHandle()
    places = [slider.mapTo(app.window, QPoint(x, slider.height() // 2)) for x in (20, 50, 130, 160)]
    QTest.mousePress(handle, Qt.MouseButton.LeftButton, pos=places[0])
    for place in places:
        QTest.mouseMove(handle, place)
        seen.add(app.lab.experiment.params["p"])
    QTest.mouseRelease(handle, Qt.MouseButton.LeftButton, pos=places[-1])
    app.press("Ctrl+Z")
    assert len(seen) == 4 and app.lab.experiment == chancelab.experiment("duel", p=0.4)
    assert not app.window.commands["undo"].isEnabled()
