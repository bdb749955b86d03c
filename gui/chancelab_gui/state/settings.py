"""Preferences, in one JSON file. A file that is missing, damaged or read-only only loses them."""

import json
from contextlib import suppress
from typing import Any, TypeVar

from chancelab.disk.folders import settings_folder
from chancelab.disk.saving import save_bytes
from chancelab.errors import InputError

T = TypeVar("T")
_MAX_BYTES = 4_000_000


class Settings:
    def __init__(self, persistent: bool = True) -> None:
        """Settings that are not `persistent` start from the defaults and leave the file alone."""
        self.persistent = persistent
        self._path = settings_folder() / "settings.json"
        self._values = self._read()

    def get(self, key: str, default: T) -> T:
        """The saved value, if it is of the default's type."""
        value = self._values.get(key)
        return value if isinstance(value, type(default)) else default

    def set(self, key: str, value: Any) -> None:
        if self._values.get(key) == value:
            return
        self._values[key] = value
        if self.persistent:
            with suppress(OSError, InputError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                # Another copy of the app may have saved since this one started.
                save_bytes(self._path, json.dumps(self._read() | {key: value}, indent=1).encode())

    def _read(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, RecursionError):
            if self.persistent and self._path.is_file() and self._path.stat().st_size < _MAX_BYTES:
                values = json.loads(self._path.read_bytes())
                return values if isinstance(values, dict) else {}
        return {}
