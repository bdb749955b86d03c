"""A bundle in its place, and how its system runs it."""

import subprocess
from abc import ABC, abstractmethod
from pathlib import Path

from bundling import tools
from bundling.places import LINUX, WINDOWS
from checking.expecting import expect
from checking.screen import Screen
from checking.wine import Wine

_INSIDE = Path(__file__).parent / "inside"
_LONGEST_SECONDS = 3600
_OTHER_PYTHON = {"PYTHONHOME": "nowhere", "PYTHONPATH": "nowhere"}
"""What another Python may have left on the computer. A bundle must pay it no heed."""


class Copy(ABC):
    """Programs start in `documents`."""

    name: str
    screen: Screen
    environment: dict[str, str]
    site: Path
    documents: Path
    settings: Path
    cache: Path

    @abstractmethod
    def command(self, *arguments: str) -> str:
        """What `chancelab` prints."""

    @abstractmethod
    def script(self, name: str, *arguments: tools.Word) -> str:
        """What a script of `inside` prints."""

    @abstractmethod
    def open_window(self, *arguments: str) -> None: ...

    def _run(self, *command: tools.Word) -> str:
        """Python under Wine 8 needs all three streams to be pipes."""
        said = " ".join(map(str, command))
        try:
            done = subprocess.run(
                command,
                cwd=self.documents,
                env=self.environment,
                input=b"",
                capture_output=True,
                timeout=_LONGEST_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise tools.Failure(f"{said} did not end.") from None
        complaints = done.stderr.decode(errors="replace")
        expect(
            not (done.returncode or complaints), f"{said} ended with status {done.returncode}:\n{complaints}"
        )
        return done.stdout.decode(errors="replace")

    def _start(self, *command: tools.Word) -> None:
        quiet = subprocess.DEVNULL
        subprocess.Popen(
            command, cwd=self.documents, env=self.environment, stdin=quiet, stdout=quiet, stderr=quiet
        )


class OnLinux(Copy):
    def __init__(self, folder: Path, home: Path, screen: Screen) -> None:
        self.name, self.screen, self._folder, self.site = "linux", screen, folder, folder / LINUX.site
        self.environment = screen.environment | _OTHER_PYTHON | {"HOME": str(home)}
        self.documents = home / "Documents"
        self.settings, self.cache = home / ".config" / "chancelab", home / ".cache" / "chancelab"

    def command(self, *arguments: str) -> str:
        return self._run(self._folder / "chancelab", *arguments)

    def script(self, name: str, *arguments: tools.Word) -> str:
        return self._run(self._folder / LINUX.python, _INSIDE / name, *arguments)

    def open_window(self, *arguments: str) -> None:
        self._start(self._folder / "chancelab-window", *arguments)


class OnWindows(Copy):
    """`launcher` is Chancelab.exe, or a shortcut to it."""

    def __init__(self, name: str, folder: Path, launcher: Path, wine: Wine) -> None:
        self.name, self.screen, self._wine, self.site = name, wine.screen, wine, folder / WINDOWS.site
        self._folder, self._launcher = folder, launcher
        self.environment = wine.environment | _OTHER_PYTHON
        self.documents = wine.user / "Documents"
        self.settings = wine.user / "AppData" / "Local" / "chancelab"
        self.cache = self.settings / "Cache"

    def command(self, *arguments: str) -> str:
        return self._run(
            *self._wine.words("cmd", "/c", "call", self._folder / "chancelab-cli.cmd", *arguments)
        )

    def script(self, name: str, *arguments: tools.Word) -> str:
        return self._run(*self._wine.words(self._folder / WINDOWS.python, _INSIDE / name, *arguments))

    def open_window(self, *arguments: str) -> None:
        program = (self._folder / "Chancelab.exe",) if arguments else ("start", self._launcher)
        self._start(*self._wine.words(*program, *arguments))
