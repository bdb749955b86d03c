"""What `print` does in a puzzle file."""

import sys
import time
from contextvars import ContextVar
from typing import Any

_MOST_PRINTS, _PAUSE_SECONDS = 2000, 0.5

printing = ContextVar("printing", default=True)
"""Whether it is heard. It is in a replay, but not in each of a million trials."""


def puzzle_print(*values: object, file: Any = None, **options: Any) -> None:
    """Standard output is for results, which may be JSON."""
    if file is not None:
        print(*values, file=file, **options)
    elif printing.get():
        lines = _flood.count()
        if lines <= _MOST_PRINTS:
            print(*values, file=sys.stderr, **options)
        elif lines == _MOST_PRINTS + 1:
            print("(The rules go on printing. The rest is left out.)", file=sys.stderr)


class _Flood:
    """Counts prints that follow each other without a pause, so that a loop cannot swamp the terminal."""

    def __init__(self) -> None:
        self._prints, self._last = 0, 0.0

    def count(self) -> int:
        now = time.monotonic()
        self._prints, self._last = 1 + self._prints * (now - self._last < _PAUSE_SECONDS), now
        return self._prints


_flood = _Flood()
