"""Runs an export between the window's frames."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from chancelab_gui.features.export.steps import Steps, give_back_memory

_SLICE_SECONDS = 0.012
_REST_MS = 4
"""Long enough for the window to have its turn first."""

_TIDY_MS = 200


class Task(QObject):
    """One export at a time. `share` is how much of it is done."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.share = 0.0
        self._work: tuple[Steps[Any], Callable[[Any], object], Callable[[Exception], object]] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)
        self._tidying = QTimer(self, singleShot=True, interval=_TIDY_MS)
        self._tidying.timeout.connect(give_back_memory)

    @property
    def running(self) -> bool:
        return self._work is not None

    def start(
        self, steps: Steps[Any], done: Callable[[Any], object], failed: Callable[[Exception], object]
    ) -> None:
        self.cancel()
        self._work, self.share = (steps, done, failed), 0.0
        self._advance()

    def cancel(self) -> None:
        work, self._work = self._work, None
        self._timer.stop()
        if work:
            work[0].close()
            self.changed.emit()
            self._tidying.start()

    def _advance(self) -> None:
        assert self._work
        steps, done, failed = self._work
        until = time.monotonic() + _SLICE_SECONDS
        try:
            while (share := next(steps)) is not None:
                self.share = share
                if time.monotonic() > until:
                    break
        except StopIteration as finished:
            self.cancel()
            done(finished.value)
        except Exception as error:
            self.cancel()
            failed(error)
        else:
            self._timer.start(_REST_MS)
            self.changed.emit()
