"""No live Qt object is left to Python's collector, which may free it in the middle of a change of theme."""

import gc
import os
import subprocess
import sys
import threading

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QDialog
from support.garbage import keeping_garbage, live_garbage

from chancelab_gui.app.collecting import collecting_between_events

CRASH = """
import gc
import chancelab
from chancelab_gui.app.display import start_qt

app = start_qt(headless=True)
from PySide6.QtCore import QEvent, QObject
from chancelab_gui.app.main_window import MainWindow
from chancelab_gui.features.export.options import Options
from chancelab_gui.features.export.sheet import Sheet
from chancelab_gui.features.export.subjects import subjects
from chancelab_gui.library import exhibit_of
from chancelab_gui.state.lanes import Lanes
from chancelab_gui.state.session import Session
from chancelab_gui.state.settings import Settings

class Collector(QObject):
    armed = False

    def eventFilter(self, watched, event):
        if self.armed and event.type() == QEvent.Type.StyleChange:
            self.armed = False
            print("collected", gc.collect() >= 0)
        return False

gc.disable()
lanes, collector = Lanes(), Collector()
window = MainWindow(Session(chancelab.experiment("duel"), exhibit_of, lanes, Settings(persistent=False)))
window.show()
app.installEventFilter(collector)
for theme in ("dark", "light"):
    Sheet(next(s.figure for s in subjects(window) if s.figure.view == "histogram"), Options()).image()
    window.presenter.enter()
    window.presenter.leave()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    collector.armed = True
    window.session.appearance.choose(theme)
app.removeEventFilter(collector)
lanes.close()
"""


def test_a_collection_during_a_change_of_theme_is_survived():
    scribbling = os.environ | {"MALLOC_PERTURB_": "165"}  # Freed memory is overwritten at once.
    done = subprocess.run([sys.executable, "-c", CRASH], env=scribbling, capture_output=True, timeout=120)
    assert (done.returncode, done.stdout.count(b"collected")) == (0, 2), done.stderr


def test_a_cycle_is_freed_on_the_windows_thread_whichever_thread_is_busy(qtbot):
    freed_on = []

    class Cycle:
        def __del__(self):
            freed_on.append(threading.current_thread())

    def busy():
        cycle = Cycle()
        cycle.itself = cycle
        del cycle
        kept.extend([] for _ in range(50_000))

    kept = []
    gc.enable()
    with collecting_between_events(0.01):
        (thread := threading.Thread(target=busy)).start()
        thread.join()
        qtbot.waitUntil(lambda: freed_on == [threading.main_thread()])


def test_a_live_object_in_a_cycle_is_noticed(qapp):
    with keeping_garbage():
        orphan = QObject()
        orphan.itself = orphan
        del orphan
        assert live_garbage() == ["QObject"] and not live_garbage()


def test_nothing_that_comes_and_goes_leaves_one(open_window):
    app = open_window()
    window = app.window
    with keeping_garbage():
        for puzzle in ("wirefly", "risk", "risk-round", "risk-campaign", "duel"):
            window.open_puzzle(puzzle)
            for _ in range(window.tabs.bar.count()):
                window.tabs.cycle(1)
        for key in ("present", "present", "export", "gallery", "shortcuts", "about", "open"):
            window.commands[key].trigger()
            app.qtbot.wait(20)
            for dialog in window.findChildren(QDialog):
                dialog.reject()
        app.session.appearance.choose("dark")
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert not live_garbage()
