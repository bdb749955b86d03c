"""Runs the application."""

import gc
import itertools
import signal
import socket
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QMargins, QSocketNotifier
from PySide6.QtWidgets import QApplication

import chancelab
from chancelab import Experiment
from chancelab_gui.state.lanes import Lanes
from chancelab_gui.state.session import Session
from chancelab_gui.state.settings import Settings

FIRST_PUZZLE = "duel"
_FRAME = QMargins(0, 36, 0, 0)


def eventful_seed(experiment: Experiment) -> int:
    """The first seed whose first duel has several scoring rolls on each side, and a narrow win."""
    for seed in itertools.count(1):
        outcome = experiment.outcome(seed, 1)
        if min(outcome["score_a"], outcome["score_b"]) >= 4 and outcome["a_wins"]:
            return seed
    raise AssertionError


def run(app: QApplication, experiment: Experiment | None, seed: int | None) -> int:
    """Show the window until it is closed. With no experiment, start with a duel that plays by itself."""
    lanes = Lanes()
    try:
        first = experiment or chancelab.experiment(FIRST_PUZZLE)
        if seed is None:
            seed = chancelab.experiments.DEFAULT_SEED if experiment else eventful_seed(first)
        # The workers start on the first trial and its answer while the widgets are still being imported.
        session = Session(first, lanes, Settings(), seed)
        from chancelab_gui.window.main_window import MainWindow

        window = MainWindow(session)
        window.resize(window.size().boundedTo(window.screen().availableSize().shrunkBy(_FRAME)))
        window.show()
        if experiment is None:
            session.player.play()
        _report_bugs_in(session)
        gc.freeze()  # Otherwise each full collection walks all of Qt's classes, and drops a frame.
        return _exec_until_interrupted(app)
    finally:
        lanes.close()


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
        signal.signal(signal.SIGINT, lambda *_: app.exit(130))
        bell = QSocketNotifier(listening.fileno(), QSocketNotifier.Type.Read)
        bell.activated.connect(lambda: listening.recv(1))
        try:
            return app.exec()
        finally:
            bell.setEnabled(False)
            signal.set_wakeup_fd(-1)
