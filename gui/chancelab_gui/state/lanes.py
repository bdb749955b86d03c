"""Worker processes as the window sees them: ask, and be called back on the window's own thread."""

import time
from collections import deque
from collections.abc import Callable, Container
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from chancelab.errors import ChancelabError
from chancelab.workers.process import Job, Kind, Worker

_OPENING = ("loader", "lessons")
"""Their answers replace what is on show."""
_DIALOG_MS = 50


class Stopped(ChancelabError):
    """The user ended a request."""

    def __init__(self) -> None:
        super().__init__("The rules were stopped. If they never end, look for a loop with no way out.")


class Lane(QObject):
    """One worker, for one kind of request. A newer request cancels the older, whose answers are dropped."""

    answered = Signal()
    requested = Signal()
    _arrived = Signal(object)

    def __init__(self, name: str, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._job: Job | None = None
        self._heard = 0.0
        self.waits_for_dialogs = False
        self._handlers: dict[str, Callable[..., object] | None] = {}
        self._answers: deque[tuple[Job, Kind, Any]] = deque()
        self._turn = QTimer(self, singleShot=True)
        self._turn.timeout.connect(self._deliver_all)
        self._arrived.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self.worker = Worker(name, lambda *answer: self._arrived.emit([*answer]))

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def silence(self) -> float:
        """The seconds since the request under way was made or last answered, not counting a cold start."""
        is_silent = self.busy and not any(job is self._job for job, _, _ in self._answers)
        return min(time.monotonic() - self._heard, self.worker.warm_seconds) if is_silent else 0.0

    def request(
        self,
        function: Callable[..., Any],
        *args: Any,
        on_value: Callable[[Any], object],
        on_error: Callable[[Exception], object],
        on_done: Callable[[], object] | None = None,
    ) -> None:
        """Call a top-level function that needs no Qt. `on_value` gets its result, or each value it yields."""
        self._job = Job(function, *args)
        self._handlers = {"value": on_value, "error": on_error, "done": on_done}
        self._heard = time.monotonic()
        self.worker.submit(self._job)
        self.requested.emit()

    def cancel(self) -> None:
        self._job, self._handlers = None, {}
        self.worker.cancel()

    def restart(self) -> None:
        self.cancel()
        self.worker.restart()

    def abort(self) -> None:
        """Kill the request under way, which ends with the error `Stopped`."""
        if handler := self._handlers.get("error"):
            self.restart()
            handler(Stopped())

    def _receive(self, answer: tuple[Job, Kind, Any]) -> None:
        """Qt paints only after its queued calls, so handling an answer here would lengthen that frame."""
        self._answers.append(answer)
        self._turn.start(0)

    @property
    def _is_held(self) -> bool:
        return self.waits_for_dialogs and QGuiApplication.modalWindow() is not None

    def _deliver_all(self) -> None:
        try:
            while self._answers and not self._is_held:
                self._deliver(self._answers.popleft())
        finally:
            if self._answers:
                self._turn.start(_DIALOG_MS if self._is_held else 0)

    def _deliver(self, answer: tuple[Job, Kind, Any]) -> None:
        job, kind, value = answer
        if job is not self._job:
            return
        handler, self._heard = self._handlers.get(kind), time.monotonic()
        if kind in ("done", "error"):
            self._job, self._handlers = None, {}
        if handler:
            handler() if kind == "done" else handler(value)
        self.answered.emit()


class Lanes(QObject):
    """`lanes["solver"]` and so on. Each process starts when it is first named."""

    answered = Signal()
    """Some lane has delivered something."""
    requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._lanes: dict[str, Lane] = {}
        self._waiting: Container[str] = ()

    def serve_a_window(self) -> None:
        """A dialog is about what is on show, so what would replace that waits until the dialog closes.

        Lanes that work behind a dialog, as an export's do, must not wait for it.
        """
        self._waiting = _OPENING
        for name, lane in self._lanes.items():
            lane.waits_for_dialogs = name in self._waiting

    def __getitem__(self, name: str) -> Lane:
        if name not in self._lanes:
            self._lanes[name] = Lane(name, self)
            self._lanes[name].waits_for_dialogs = name in self._waiting
            self._lanes[name].requested.connect(self.requested)
            self._lanes[name].answered.connect(self.answered)
        return self._lanes[name]

    def busy(self) -> list[str]:
        return [name for name, lane in self._lanes.items() if lane.busy]

    def cancel(self, *names: str) -> None:
        """Cancel the named lanes, or all, without starting any."""
        for name, lane in self._lanes.items():
            if name in names or not names:
                lane.cancel()

    def close(self, keep: Container[str] = ()) -> None:
        closing = [self._lanes.pop(name) for name in list(self._lanes) if name not in keep]
        for lane in closing:
            lane.cancel()
            lane.worker.stop()
        for lane in closing:
            lane.worker.close()
