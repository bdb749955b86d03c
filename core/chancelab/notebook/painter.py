"""Has the application's own code draw in a worker, so that the kernel never loads Qt or falls with it."""

import atexit
import queue
import threading
import time
from importlib import import_module
from typing import Any

from chancelab.errors import ChancelabError
from chancelab.workers.process import Job, Kind, Worker

_DRAWING = "chancelab_gui.app.notebook"
_MOST_SECONDS = 90

_lock = threading.Lock()
_answers: queue.SimpleQueue[tuple[Job, Kind, Any]] = queue.SimpleQueue()
_workers: list[Worker] = []


def drawn(what: str, *data: Any) -> Any:
    """Raises `ChancelabError` with the reason if it cannot be drawn. The worker stays for the next call."""
    with _lock:
        if not _workers:
            _workers.append(Worker("notebook", lambda *answer: _answers.put(answer)))
        job, deadline = Job(_draw, what, *data), time.monotonic() + _MOST_SECONDS
        _workers[0].submit(job)
        try:
            while time.monotonic() < deadline:
                try:
                    answered, kind, value = _answers.get(timeout=0.2)  # Briefly, for Ctrl-C on Windows.
                except queue.Empty:
                    continue
                if answered is job and kind == "value":
                    return value
                if answered is job and kind == "error":
                    raise value
            raise ChancelabError(f"It took more than {_MOST_SECONDS} seconds.")
        except BaseException:
            stop()
            raise


@atexit.register
def stop() -> None:
    while _workers:
        _workers.pop().close()


def _draw(what: str, *data: Any) -> Any:
    return import_module(_DRAWING).draw(what, *data)
