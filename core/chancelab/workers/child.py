"""The worker process itself. It ends as soon as its parent does, however that happens."""

import ctypes
import inspect
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import Any, BinaryIO

from chancelab.errors import ChancelabError
from chancelab.model.pulse import Cancelled, pulse
from chancelab.strategies import keeping

_PR_SET_PDEATHSIG = 1
_PULSE_SECONDS = 0.5
_LOADING_SECONDS = 0.1


def for_users(error: BaseException) -> ChancelabError:
    """Any error as one that can be sent and shown. The details of a bug go to the terminal."""
    if isinstance(error, ChancelabError):
        return error
    if sys.stderr:
        traceback.print_exception(error)
    return ChancelabError(f"Something went wrong: {type(error).__name__}: {error}")


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":  # Also covers code so stuck that the listening thread never runs.
        with suppress(OSError, AttributeError):
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    incoming, outgoing = _take_pipes()
    requests: queue.SimpleQueue[tuple[bytes, threading.Event]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()

    sending = threading.RLock()

    def send(kind: str, payload: bytes) -> None:
        try:
            with sending:
                pickle.dump((kind, payload), outgoing)
                outgoing.flush()
        except OSError:
            os._exit(0)

    keeping.is_shared = True
    send("ready", b"")
    sys.meta_path.insert(0, _Loading(lambda: send("loading", b"")))
    while True:
        request, cancelled = requests.get()
        pulse.set(_Pulse(cancelled, lambda: send("pulse", pickle.dumps(None))))
        try:
            with suppress(Cancelled):
                for value in _values(request, cancelled):
                    send("value", pickle.dumps(value))
        except BaseException as error:
            send("error", pickle.dumps(for_users(error)))
        else:
            send("done", pickle.dumps(None))


class _Pulse:
    def __init__(self, cancelled: threading.Event, tell: Callable[[], None]) -> None:
        self._cancelled, self._tell, self._told = cancelled, tell, time.monotonic()

    def __call__(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        if time.monotonic() > self._told + _PULSE_SECONDS:
            self._told = time.monotonic()
            self._tell()


class _Loading:
    """Finds no module, but tells of each new one that is looked for: a slow disk is no endless loop."""

    def __init__(self, tell: Callable[[], None]) -> None:
        self._tell, self._told = tell, time.monotonic()
        self._seen: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name not in self._seen and time.monotonic() > self._told + _LOADING_SECONDS:
            self._told = time.monotonic()
            self._tell()
        self._seen.add(name)


def _values(request: bytes, cancelled: threading.Event) -> Iterator[Any]:
    function, args = pickle.loads(request)
    result = function(*args)
    if not inspect.isgenerator(result):
        yield result
        return
    with closing(result):
        for value in result:
            yield value
            if cancelled.is_set():
                return


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Keep the pipes to ourselves, so that a puzzle's `print` or `input` cannot disturb them."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.stderr else nothing, 1)
    sys.stdout = sys.stderr
    return incoming, outgoing


def _listen(incoming: BinaryIO, requests: "queue.SimpleQueue[tuple[bytes, threading.Event]]") -> None:
    cancelled = threading.Event()
    try:
        while True:
            request = pickle.load(incoming)
            if request is None:
                cancelled.set()
            else:
                cancelled = threading.Event()
                requests.put((request, cancelled))
    finally:
        os._exit(0)
