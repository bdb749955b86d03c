"""Unsaved lessons, kept on disk against a crash. Each window has a file of its own, and holds its lock."""

import json
import uuid
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QLockFile

from chancelab import InputError, lessons
from chancelab.disk.folders import settings_folder
from chancelab.disk.saving import save_bytes
from chancelab_gui.features.lessons.sources import Source


class Draft(NamedTuple):
    """A lesson's text, its current experiment, and the file that it came from with that file's stamp."""

    text: str
    place: int = 0
    path: str = ""
    stamp: str = ""

    @classmethod
    def of(cls, fields: Any) -> "Draft":
        """From whatever was read back, with a default for each field that is missing or damaged."""
        blank, found = cls("")._asdict(), fields if isinstance(fields, dict) else {}
        return cls(
            **{
                name: found[name] if type(found.get(name)) is type(usual) else usual
                for name, usual in blank.items()
            }
        )

    def source(self) -> Source:
        """Raises `InputError`."""
        path = Path(self.path) if self.path and "\0" not in self.path else None
        return Source(lessons.loads(self.text, "The unsaved lesson"), path, stamp=self.stamp)


class DraftFile:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or _folder() / f"{uuid.uuid4().hex}.json"
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # It is held for as long as its process lives.

    def claim(self) -> bool:
        """False if a living window has it."""
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def read(self) -> Draft:
        with suppress(OSError, ValueError, RecursionError):
            return Draft.of(json.loads(self.path.read_bytes()))
        return Draft("")

    def write(self, draft: Draft) -> None:
        """Raises `InputError`."""
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        self.claim()
        save_bytes(self.path, json.dumps(draft._asdict()).encode())

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()

    def set_aside(self) -> Path:
        """Keep a draft that will not open as plain text, for its author to mend. Gives its file."""
        text, kept = self.read().text, self.path.with_suffix(".toml")
        with suppress(OSError, InputError):
            save_bytes(kept, text.encode(errors="replace") if text else self.path.read_bytes())
            self.discard()
            return kept
        self.release()
        return self.path


def _folder() -> Path:
    return settings_folder() / "drafts"


def claim_orphan(besides: Container[Path]) -> DraftFile | None:
    """The newest draft whose window has gone, if there is one."""
    dated = []
    with suppress(OSError):
        for path in _folder().glob("*.json"):
            with suppress(OSError):
                dated.append((path.stat().st_mtime, path))
    for _, path in sorted(dated, reverse=True):
        if path not in besides and (file := DraftFile(path)).claim():
            if path.exists():
                return file
            file.release()
    return None
