"""Gives the notice of a mistake its next move, and lets Esc stop the rules."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from chancelab import RulesError
from chancelab_gui.state.notices import Notice
from chancelab_gui.state.session import Session


class Mistakes(QObject):
    def __init__(self, session: Session, window: QWidget, edit: Callable[[Path], object]) -> None:
        super().__init__(window)
        self._session, self._window, self._edit = session, window, edit
        self._waiting = Notice(
            "The rules are still running.", action=("Stop them (Esc)", session.watchdog.stop)
        )
        session.notices.failed.connect(self._offer_editor)
        # Only these two fail at a trial of the experiment on show. A sweep's trials have other seeds.
        session.tally.failed.connect(self._offer_replay)
        session.player.failed.connect(self._offer_replay)
        session.watchdog.changed.connect(self._warn)
        session.lab.view_changed.connect(self._warn)
        window.installEventFilter(self)

    def _offer_editor(self, error: BaseException) -> None:
        if isinstance(error, RulesError) and error.file and not self._is_built_in(error.file):
            self._show(error, "Edit", partial(self._edit, Path(error.file)))

    def _is_built_in(self, file: str) -> bool:
        puzzle = self._session.lab.puzzle
        return puzzle.origin.trusted and file == puzzle.file

    def _offer_replay(self, error: BaseException) -> None:
        if isinstance(error, RulesError) and error.trial:
            self._show(error, f"Replay trial {error.trial:,}", partial(self._replay, error.trial))

    def _show(self, error: RulesError, label: str, action: Callable[[], object]) -> None:
        brief = RulesError(error.cause, error.file and Path(error.file).name, error.line, error.trial)
        self._session.notices.show(Notice(str(brief), True, (label, action)))

    def _replay(self, trial: int) -> None:
        self._session.lab.set_view(tab="play")
        self._session.player.show(trial)

    def _warn(self) -> None:
        """The stage says so itself, when it is in sight."""
        session = self._session
        if session.watchdog.overdue and session.lab.view.tab != "play":
            session.notices.show(self._waiting)
        elif session.notices.current is self._waiting:
            session.notices.clear()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Plots and fields swallow Esc, but they first pass on the offer to treat it as a shortcut."""
        offered = event.type() == QEvent.Type.ShortcutOverride
        if offered and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            watchdog = self._session.watchdog
            has_other_use = self._window.isFullScreen() or isinstance(self._window.focusWidget(), QLineEdit)
            if watchdog.overdue or (watchdog.busy and not has_other_use):
                watchdog.stop()
        return False
