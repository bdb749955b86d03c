"""The window's end of a worker process."""

import json
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, TypeAlias

from chancelab.errors import ChancelabError
from chancelab.workers.sending import packed

Kind: TypeAlias = Literal["value", "pulse", "done", "error"]
Listener: TypeAlias = Callable[["Job", Kind, Any], None]

GRACE_SECONDS = 0.15
"""How long a cancelled job may take to end before its process is killed."""

_CLOSING_SECONDS = 0.5

# A fresh interpreter with the parent's import path, which never runs the parent's main script again.
_START = (
    "import json, os, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "hasattr(os, 'nice') and os.nice(10); "  # The window's frames come first.
    "from chancelab.workers.child import serve; serve()"
)

_WINDOWS_FLAGS = ("CREATE_NO_WINDOW", "BELOW_NORMAL_PRIORITY_CLASS")


class Job:
    """A call of a top-level function. If that is a generator, each value is sent as it comes."""

    def __init__(self, function: Callable[..., Any], *args: Any) -> None:
        self.function, self.args = function, args
        self.cancelled = False


class Worker:
    """Runs one job at a time in a process of its own. A newer job cancels the older one.

    `listener` is called on the worker's thread with each value, and then with "done" or "error".
    Long work also sends a "pulse" now and then.
    """

    def __init__(self, name: str, listener: Listener) -> None:
        self._listener = listener
        self._changed = threading.Condition()
        self._next: Job | None = None
        self._current: Job | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._executioner: threading.Timer | None = None
        self._writing = threading.Lock()
        self._closed = self._killed = self._greeted = False
        self._loaded_at = 0.0
        self._thread = threading.Thread(target=self._serve, name=f"chancelab-{name}", daemon=True)
        self._thread.start()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    @property
    def warm_seconds(self) -> float:
        """How long it is since the process was last starting or loading modules."""
        return time.monotonic() - self._loaded_at if self._greeted else 0.0

    def submit(self, job: Job) -> None:
        with self._changed:
            self.cancel()
            self._next = job
            self._changed.notify()

    def cancel(self) -> None:
        with self._changed:
            self._next = None
            self._cancel_current()

    def _cancel_current(self) -> None:
        with self._changed:
            job = self._current
            if job and not job.cancelled:
                job.cancelled = True
                self._executioner = threading.Timer(GRACE_SECONDS, self._kill_if_running, (job,))
                self._executioner.daemon = True
                self._executioner.start()
                if self._process and self._writing.acquire(blocking=False):
                    with suppress(OSError, ValueError):
                        self._send(self._process, None)
                    self._writing.release()

    def restart(self) -> None:
        """Kill the process now. The next job gets a new one."""
        with self._changed:
            self._next = None
            if self._current:
                self._current.cancelled = True
            if self._process:
                self._killed = True
                self._process.kill()
            self._changed.notify()

    def stop(self) -> None:
        """Kill the process for good, without waiting."""
        with self._changed:
            self._closed = True
            self.restart()

    def close(self) -> None:
        """Stop, and wait a moment for the end. A process that something else holds up is left behind."""
        self.stop()
        self._thread.join(_CLOSING_SECONDS)

    def _kill_if_running(self, job: Job) -> None:
        with self._changed:
            if self._current is job and self._process:
                self._killed = True
                self._process.kill()

    def _serve(self) -> None:
        while not self._closed:
            trouble = None
            try:
                self._serve_one_process()
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                trouble = error
            status = self._bury()
            with self._changed:
                if trouble and not self._killed and not self._current:
                    # It never started or died idle. Tell whoever asks next, rather than retry for ever.
                    self._changed.wait_for(lambda: self._next or self._closed)
                    if status is None or not self._greeted:
                        self._current, self._next = self._next, None
                job = self._finish()
            if job and not job.cancelled:
                cause = trouble if status is None else f"exit status {status}"
                self._listener(
                    job, "error", ChancelabError(f"A worker process stopped unexpectedly ({cause}).")
                )

    def _serve_one_process(self) -> None:
        self._greeted = False
        with self._changed:
            self._killed = False
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, json.dumps([str(folder) for folder in sys.path])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # With no console, Windows would hand the worker a broken pipe, on which every `print` fails.
            stderr=None if sys.stderr else subprocess.DEVNULL,
            creationflags=sum(getattr(subprocess, flag, 0) for flag in _WINDOWS_FLAGS),
            env={
                "OPENBLAS_NUM_THREADS": "1",
                **os.environ,
            },  # Its idle threads spin, and no solver needs them.
        )
        assert process.stdout
        with self._changed:
            self._process = process
            if self._closed:
                return
        pickle.load(process.stdout)
        self._loaded_at, self._greeted = time.monotonic(), True
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._next or self._killed)
                if self._killed or process.poll() is not None:
                    return
                job = self._current = self._next
                self._next = None
            assert job
            kind, value = self._run(process, job)
            with self._changed:
                self._finish()
            if not job.cancelled:
                self._listener(job, kind, value)

    def _run(self, process: "subprocess.Popen[bytes]", job: Job) -> tuple[Kind, Any]:
        assert process.stdout
        try:
            request = packed((job.function, job.args))
        except Exception as error:
            return "error", ChancelabError(f"A task could not be sent to its worker: {error}")
        with self._writing:
            self._send(process, request)
        while True:
            kind, payload = pickle.load(process.stdout)
            if kind == "loading":
                self._loaded_at = time.monotonic()
                continue
            try:
                value = None if job.cancelled else pickle.loads(payload)
            except Exception as error:
                self._listener(job, "error", ChancelabError(f"A worker's answer could not be read: {error}"))
                self._cancel_current()
            if kind not in ("value", "pulse"):
                return kind, None if job.cancelled else value
            if not job.cancelled:
                self._listener(job, kind, value)

    @staticmethod
    def _send(process: "subprocess.Popen[bytes]", request: bytes | None) -> None:
        assert process.stdin
        pickle.dump(request, process.stdin)
        process.stdin.flush()

    def _finish(self) -> Job | None:
        if self._executioner:
            self._executioner.cancel()
        job, self._current, self._executioner = self._current, None, None
        return job

    def _bury(self) -> int | None:
        with self._changed:
            process, self._process = self._process, None
        if process is None:
            return None
        process.kill()
        for pipe in (process.stdin, process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()
        return process.wait()
