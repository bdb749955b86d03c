"""A real window with real worker processes. The workers are shared, as starting them takes a while."""

import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from support.driving import Driver

import chancelab
from chancelab_gui.app.launch import launch
from chancelab_gui.app.main_window import MainWindow
from chancelab_gui.app.request import read_request
from chancelab_gui.library import exhibit_of
from chancelab_gui.state.lanes import Lanes
from chancelab_gui.state.session import Session
from chancelab_gui.state.settings import Settings

SHARED = ("solver", "replay", "engine", "sweep", "explain", "tab", "tab2")
"""The other workers start when a test needs them, as in the app, and so see that test's folders."""


@pytest.fixture(autouse=True)
def collected_on_this_thread():
    """As in the app. pytest-qt leaves Qt objects in cycles, which no other thread may free."""
    gc.disable()
    yield
    gc.collect(0)
    gc.enable()


@pytest.fixture(scope="session")
def shared_lanes(qapp):
    shared = Lanes()
    for name in SHARED:
        shared[name]
    yield shared
    shared.close()


@pytest.fixture
def lanes(shared_lanes):
    yield shared_lanes
    shared_lanes.close(keep=SHARED)


@pytest.fixture
def open_window(qtbot, lanes):
    """Call with a built-in puzzle's id and parameters to get a `Driver` of a new window."""
    windows = []

    def open_(puzzle="duel", seed=1, **params):
        window = MainWindow(
            Session(chancelab.experiment(puzzle, **params), exhibit_of, lanes, Settings(), seed)
        )
        windows.append(window)
        window.show()
        window.activateWindow()
        driver = Driver(qtbot, window)
        driver.settle()
        return driver

    yield open_
    for window in windows:
        window.session.close()
        window.hide()
        window.deleteLater()
        window.session.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def start(qtbot, lanes, open_window):
    """Call with the arguments of `chancelab open`. The app before is quit first."""
    running = []

    def quit_():
        for window, memory in running:
            memory.close()
            window.session.close()
            window.hide()
            window.deleteLater()
            window.session.deleteLater()
        running.clear()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def start_(name=None, seed=None, **params):
        quit_()
        running.append(launch(read_request(name and str(name), params, seed), lanes, Settings()))
        return Driver(qtbot, running[0][0])

    yield start_
    quit_()
