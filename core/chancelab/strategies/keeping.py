"""Hands a strategy that took a longer search from one of the window's workers to the others, on disk.

A program that uses the library never reads these, so its answers do not depend on what was solved before.
"""

import hashlib
import pickle
from contextlib import suppress
from functools import cache
from pathlib import Path

from chancelab.disk.folders import cache_folder
from chancelab.disk.saving import save_bytes
from chancelab.errors import ChancelabError
from chancelab.model.params import Params
from chancelab.model.puzzle import Puzzle
from chancelab.model.strategy import Strategy

_MOST_KEPT = 8

is_shared = False
"""Set in a worker."""


@cache
def _own_code() -> bytes:
    return hashlib.sha256(
        b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[1].rglob("*.py"))))
    ).digest()


def _path(puzzle: Puzzle, values: Params) -> Path:
    which = repr((puzzle.entry.ref, puzzle.version, vars(values))).encode(errors="replace")
    return cache_folder() / "strategies" / hashlib.sha256(_own_code() + which).hexdigest()[:24]


def kept(puzzle: Puzzle, values: Params) -> Strategy | None:
    with suppress(OSError):
        if (
            is_shared
            and (data := _path(puzzle, values).read_bytes())[:32] == hashlib.sha256(data[32:]).digest()
        ):
            return pickle.loads(data[32:])  # type: ignore[no-any-return]
    return None


def keep(puzzle: Puzzle, values: Params, strategy: Strategy) -> None:
    """Raises `ChancelabError` if it cannot."""
    path, data = _path(puzzle, values), pickle.dumps(strategy)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for old in sorted(path.parent.iterdir(), key=lambda each: -each.stat().st_mtime)[_MOST_KEPT - 1 :]:
            with suppress(PermissionError):  # On Windows, while another worker reads it.
                old.unlink(missing_ok=True)
    except OSError as error:
        raise ChancelabError(f"The strategy cannot be kept in {path.parent}: {error.strerror}.") from None
    save_bytes(path, hashlib.sha256(data).digest() + data)
