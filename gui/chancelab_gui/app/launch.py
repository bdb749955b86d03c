"""Runs the application."""

import itertools
import signal
import socket
import sys
import traceback
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QEventLoop, QMargins, QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication

import chancelab
from chancelab import Experiment, Puzzle
from chancelab.lessons import Slide
from chancelab.workers import jobs
from chancelab_gui.app.collecting import collecting_between_events
from chancelab_gui.app.request import FIRST_PUZZLE, Request
from chancelab_gui.app.warm_up import warm_up
from chancelab_gui.features.lessons.place import Place
from chancelab_gui.library import exhibit_of
from chancelab_gui.state.carrying import as_remembered
from chancelab_gui.state.lanes import Lanes
from chancelab_gui.state.session import Session
from chancelab_gui.state.settings import Settings

if TYPE_CHECKING:
    from chancelab_gui.app.main_window import MainWindow
    from chancelab_gui.features.lessons.memory import Memory

_FRAME = QMargins(0, 36, 0, 0)
_PATIENCE_MS = 8000


def eventful_seed(experiment: Experiment) -> int:
    """The first seed whose first duel has several scoring rolls on each side, and a narrow win."""
    for seed in itertools.count(1):
        outcome = experiment.outcome(seed, 1)
        if min(outcome["score_a"], outcome["score_b"]) >= 4 and outcome["a_wins"]:
            return seed
    raise AssertionError


def run(app: QApplication, request: Request) -> int:
    """Show the window until it is closed."""
    lanes = Lanes()
    try:
        window, memory = launch(request, lanes, Settings())
        _report_bugs_in(window.session)
        warm_up(window)
        with collecting_between_events():
            status = _exec_until_interrupted(app)
        memory.close()
        window.session.workbench.close()
        window.hide()  # After a signal it is still open, and its tabs must leave while the session lives.
        return status
    finally:
        lanes.close()


def launch(request: Request, lanes: Lanes, settings: Settings) -> tuple["MainWindow", "Memory"]:
    """Open on what was asked for, else where the app was left, else on a duel that plays by itself."""
    place = Place(settings)
    resuming = request == Request()
    resumed = place.slide if resuming else None
    slide = request.slide or resumed
    first = _first_experiment(request, slide, lanes)
    if request.bare:
        first = as_remembered(first, exhibit_of(first.puzzle), settings)
    seed = slide.seed if slide else eventful_seed(first)
    # The workers start on the first trial and its answer while the widgets are still being imported.
    session = Session(first, exhibit_of, lanes, settings, seed)
    if request.slide and not request.source:
        session.lab.set_view(tab=request.slide.view.tab)
    from chancelab_gui.app.main_window import MainWindow
    from chancelab_gui.features.lessons.memory import Memory

    window = MainWindow(session)
    memory = Memory(window, window.lessons)
    window.resize(window.size().boundedTo(window.screen().availableSize().shrunkBy(_FRAME)))
    memory.restore_geometry(place)
    memory.restore_lesson(place, resuming)
    if place.is_first_launch and not window.lessons.document.is_open:
        window.lessons.offer_bundled()
    if resumed:
        memory.restore_experiment(resumed, place.refills_quickly)
    window.show()
    if request.source:
        window.lessons.storage.take(request.source, request.slide)
    elif slide is None or (request.slide and slide.view.tab == "build"):
        session.player.play()
    elif request.slide and slide.is_file and first.puzzle.origin.trusted:
        window.lessons.opener.allow(slide.puzzle)
        window.lessons.opener.show(slide)
    return window, memory


def _first_experiment(request: Request, slide: Slide | None, lanes: Lanes) -> Experiment:
    if slide and not slide.is_file:
        return slide.experiment()
    if slide and request.slide and not request.source and (puzzle := _outline(slide.puzzle, lanes)):
        return Experiment(puzzle, slide.params)
    return chancelab.experiment(FIRST_PUZZLE)


def _outline(file: str, lanes: Lanes) -> Puzzle | None:
    """Waits for a worker to run the file, so that bad parameters are refused before any window opens.

    A file that is slow or has a mistake gives None, and is left for the window to deal with.
    """
    found: list[Puzzle] = []
    loop = QEventLoop()
    QTimer.singleShot(_PATIENCE_MS, loop, loop.quit)
    lanes["loader"].request(
        jobs.load, file, on_value=found.append, on_error=lambda _: loop.quit(), on_done=loop.quit
    )
    loop.exec()
    lanes.cancel("loader")
    return found[0] if found else None


def _report_bugs_in(session: Session) -> None:
    """An exception in a slot becomes a message, and the app lives on."""

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if sys.stderr and not isinstance(error, chancelab.ChancelabError):
            traceback.print_exception(error)
        session.notices.report(error)

    sys.excepthook = report


def _exec_until_interrupted(app: QApplication) -> int:
    """Qt's loop sleeps through Ctrl-C, unless the signal also arrives on a socket that it watches."""
    listening, ringing = socket.socketpair()
    with listening, ringing:
        ringing.setblocking(False)
        signal.set_wakeup_fd(ringing.fileno())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, _: app.exit(128 + number))
        bell = QSocketNotifier(listening.fileno(), QSocketNotifier.Type.Read)
        bell.activated.connect(lambda: listening.recv(1))
        try:
            return app.exec()
        finally:
            bell.setEnabled(False)
            signal.set_wakeup_fd(-1)
