"""Temporary files beside their targets, and clearing away those that a killed process has left.

The drafts of one save share a claim: an empty file that their process keeps open and locked. The system lets
go of it however that process ends, so a claim that can be taken is one whose drafts nobody will finish.
"""

import itertools
import re
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_NAME = re.compile(r"\.chancelab-([0-9a-f]{12})(-\d+)?\.part")
_UNTOUCHED_SECONDS = 24 * 3600
"""After this long, drafts count as abandoned where no lock can tell."""

_mine: set[str] = set()
"""On a network disk a lock belongs to the process, and does not keep out its other threads."""


@contextmanager
def drafting(folder: Path) -> Iterator[Callable[[], Path]]:
    """Gives a function that makes an empty draft in `folder`. Any still there at the end are removed."""
    _clear_abandoned(folder)
    owner, claim = _claim(folder)
    made, numbers = [_path(folder, owner, 0)], itertools.count(1)

    def new_draft() -> Path:
        made.append(_path(folder, owner, next(numbers)))
        made[-1].touch(exist_ok=False)
        return made[-1]

    try:
        yield new_draft
    finally:
        claim.close()
        _remove(made)
        _mine.discard(owner)


def _path(folder: Path, owner: str, number: int) -> Path:
    """Number 0 is the claim."""
    return folder / f".chancelab-{owner}-{number}.part"


def _claim(folder: Path) -> tuple[str, BinaryIO]:
    while True:
        owner = uuid.uuid4().hex[:12]
        path = _path(folder, owner, 0)
        _mine.add(owner)
        try:
            claim = path.open("xb")
        except OSError:
            _mine.discard(owner)
            raise
        # Another process may have taken it for abandoned before it was locked.
        if _lock(claim) is not False and path.exists():
            return owner, claim
        claim.close()
        _remove([path])
        _mine.discard(owner)


def _lock(claim: BinaryIO) -> bool | None:
    """False if another holds it, and None if this disk has no locks."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(claim.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        return None
    return True


def _clear_abandoned(folder: Path) -> None:
    owned: dict[str, list[Path]] = {}
    with suppress(OSError):
        for file in folder.iterdir():
            if (match := _NAME.fullmatch(file.name)) and match[1] not in _mine:
                owned.setdefault(match[1], []).append(file)
    for owner, files in owned.items():
        with suppress(OSError):
            _clear(_path(folder, owner, 0), files)


def _clear(claim_path: Path, files: list[Path]) -> None:
    if claim_path.exists():
        with claim_path.open("rb+") as claim:
            taken = _lock(claim)
            if taken:
                _remove([claim_path, *files])  # While it is held, or its maker might go on with it.
        if taken is False or (taken is None and not _untouched(files)):
            return
    elif files[0].stem.count("-") == 1 and not _untouched(files):  # Release 1.0 made no claims.
        return
    _remove([claim_path, *files])  # Windows removes no file that is open.


def _untouched(files: list[Path]) -> bool:
    return all(time.time() - file.stat().st_mtime > _UNTOUCHED_SECONDS for file in files)


def _remove(files: list[Path]) -> None:
    for file in files:
        with suppress(OSError):
            file.unlink()
