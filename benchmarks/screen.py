"""Runs the real application in a child process, on a virtual X display, under a script."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Script = Callable[..., Iterator[Any]]
"""A generator that gets the window. It yields seconds to wait, or a condition to wait for."""


@contextmanager
def display() -> Iterator[dict[str, str]]:
    """The environment of a fresh Xvfb display; where there is no Xvfb, that of the desktop."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Users have Python's usual cache.
    if not shutil.which("Xvfb"):
        yield dict(os.environ)
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


def drive(script: Script, environment: dict[str, str], *arguments: str) -> dict[str, Any]:
    """What the script `tell`s, with the clock's time when the app was "launched" and had "exited"."""
    module = Path(sys.modules[script.__module__].__file__).stem
    code = f"import screen; screen.serve({module!r}, {script.__name__!r})"
    launched = time.time()
    done = subprocess.run(
        [sys.executable, "-X", "faulthandler", "-c", code, *arguments],
        env=environment,
        cwd=Path(__file__).parent,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        timeout=7200,
    )
    told = {"launched": launched, "exited": time.time()}
    for line in done.stdout.splitlines():
        told |= json.loads(line)
    return told


def tell(**figures: Any) -> None:
    print(json.dumps(figures), flush=True)


def serve(module: str, name: str) -> None:
    from chancelab_gui.app.display import start_qt
    from chancelab_gui.cli import main

    app = start_qt()
    from PySide6.QtCore import QTimer

    def steps() -> Iterator[Any]:
        def windows() -> list[Any]:
            return [w for w in app.topLevelWidgets() if hasattr(w, "session") and w.isVisible()]

        yield (
            lambda: (
                windows() and windows()[0].windowHandle().isExposed() and windows()[0].session.player.replay
            )
        )
        tell(ready=time.time())
        window = windows()[0]
        yield from getattr(__import__(module), name)(window)
        tell(closing=time.time())
        window.close()

    def advance(script: Iterator[Any], condition: Any = None) -> None:
        try:
            if condition is None or condition():
                condition = next(script, "done")
        except BaseException:
            sys.__excepthook__(*sys.exc_info())
            os._exit(1)
        if isinstance(condition, int | float):
            QTimer.singleShot(round(1000 * condition), lambda: advance(script))
        elif condition != "done":
            QTimer.singleShot(2, lambda: advance(script, condition))

    QTimer.singleShot(0, lambda: advance(steps()))
    sys.exit(main(sys.argv[1:]))
