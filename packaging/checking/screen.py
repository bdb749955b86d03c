"""A virtual screen, with a keyboard and a camera."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bundling import tools
from checking.expecting import eventually, expect

_OF_THE_USER = ("CHANCELAB_", "QT_", "XDG_", "WINE", "WAYLAND_", "DBUS_", "NUMBA_", "PYTHON")


class Screen:
    """`environment` is for programs that should appear here, and take none of the user's settings."""

    def __init__(self, display: str, pictures: Path) -> None:
        self.pictures = pictures
        kept = {name: value for name, value in os.environ.items() if not name.startswith(_OF_THE_USER)}
        self.environment = kept | {"DISPLAY": display, "LC_ALL": "C.UTF-8"}

    def _do(self, *words: str) -> str:
        return tools.run("xdotool", *words, env=self.environment)

    def find(self, title: str) -> str | None:
        """A window whose title matches a regular expression."""
        with suppress(tools.Failure):
            return self._do("search", "--onlyvisible", "--name", title).split()[-1]
        return None

    def wait_for(self, title: str) -> None:
        try:
            eventually(lambda: self.find(title), f"a window named '{title}'")
        except tools.Failure:
            self.photograph("failure")
            raise

    def press(self, title: str, *keys: str) -> None:
        self.wait_for(title)
        self._do("windowactivate", "--sync", self.find(title) or "")
        for key in keys:
            time.sleep(1)
            self._do("key", key)

    def close(self, title: str, key: str) -> None:
        """A window that is busy may miss the key, so it is pressed until the window has gone."""

        def is_gone() -> bool:
            if window := self.find(title):
                with suppress(tools.Failure):
                    self._do("windowactivate", window, "key", key)
                time.sleep(1)
            return not window

        eventually(is_gone, f"'{title}' to close")

    def photograph(self, name: str) -> None:
        time.sleep(1)
        tools.run("import", "-window", "root", "-trim", self.pictures / f"{name}.png", env=self.environment)


@contextmanager
def _running(process: "subprocess.Popen[str]") -> Iterator["subprocess.Popen[str]"]:
    with process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def screen_on(display: str | None, pictures: Path) -> Iterator[Screen]:
    command = [
        "Xvfb",
        *filter(None, [display]),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1600x1000x24",
        "-noreset",
    ]
    quiet = subprocess.DEVNULL
    with _running(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=quiet, text=True)) as server:
        number = server.stdout.readline().strip() if server.stdout else ""
        expect(number, f"Xvfb did not start. Is the display {display or ''} taken?")
        screen = Screen(f":{number}", pictures)
        with _running(
            subprocess.Popen(["openbox"], env=screen.environment, stdout=quiet, stderr=quiet, text=True)
        ):
            yield screen
