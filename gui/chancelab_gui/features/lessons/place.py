"""Where the app was left. Whatever cannot be read back is quietly left out.

The launch reads it before any widget is imported.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QByteArray

from chancelab import InputError, lessons
from chancelab.lessons import Lesson
from chancelab_gui.features.lessons import sources
from chancelab_gui.features.lessons.drafts import Draft, DraftFile
from chancelab_gui.features.lessons.sources import Source
from chancelab_gui.state.settings import Settings

T = TypeVar("T")
KEY = "place"


class Place:
    """What the last launch left in the settings."""

    def __init__(self, settings: Settings) -> None:
        self._saved: dict[str, Any] = settings.get(KEY, {})
        self.is_first_launch = not self._saved
        self.slide = next(iter((self._lesson("experiment") or Lesson()).slides), None)
        if self.slide and self.slide.is_file and not os.path.isfile(self.slide.puzzle):  # noqa: PTH113
            self.slide = None  # Unlike Path.is_file, that test raises nothing for a path gone bad.
        self.refills_quickly = self._get("refills_quickly", False)
        self.geometry = QByteArray.fromBase64(self._get("geometry", "").encode(errors="ignore"))
        self.index, self._path = self._get("index", 0), self._get("path", "")
        if self._get("unsaved", False):
            self._move_draft(settings)

    def source(self) -> Source | None:
        """A bundled lesson as it was left; otherwise the file as it is now."""
        with suppress(InputError):
            if lesson := self._lesson("lesson"):
                return Source(lesson)
            if self._path and "\0" not in self._path:
                return sources.read(Path(self._path))
        return None

    def _move_draft(self, settings: Settings) -> None:
        """Release 1.0 kept unsaved work here, where every window overwrote it."""
        file = DraftFile()
        with suppress(InputError):
            if text := self._get("lesson", ""):
                file.write(Draft(text, self.index, self._path))
            self._saved = self._saved | {"lesson": "", "unsaved": False}
            settings.set(KEY, self._saved)
        file.release()

    def _get(self, key: str, default: T) -> T:
        value = self._saved.get(key)
        return value if isinstance(value, type(default)) else default

    def _lesson(self, key: str) -> Lesson | None:
        with suppress(InputError):
            return lessons.loads(self._get(key, ""))
        return None
