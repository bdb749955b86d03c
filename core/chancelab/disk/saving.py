"""Writing files so that a failure, a full disk or a kill never damages what was there."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from chancelab.disk.drafts import drafting
from chancelab.errors import InputError

_PAUSES = (0.01, 0.03, 0.06, 0.1, 0.2, 0.3, 0.3)
"""Seconds between tries. A virus scanner or a syncing program lets go of a file within that time."""


def check_writable(path: Path) -> Path:
    """The file that `path` leads to. Call it before long work, to refuse a hopeless path early."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {path}: it is {'a folder' if target.is_dir() else 'not a file'}.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError(f"Cannot write {path}: the file is read-only.")
    return target


@contextmanager
def replacing_all(path: Path) -> Iterator[Callable[[Path], Path]]:
    """Give a function from a path to a temporary one to write. All take their places if the block succeeds.

    A failure is reported for the latest of them, or before the first for `path`.
    """
    drafters: dict[Path, Callable[[], Path]] = {}
    drafts: list[tuple[Path, Path, Path]] = []

    def draft_for(wanted: Path) -> Path:
        nonlocal path
        target = check_writable(path := wanted)
        if target.parent not in drafters:
            drafters[target.parent] = folders.enter_context(drafting(target.parent))
        drafts.append((path, target, drafters[target.parent]()))
        return drafts[-1][-1]

    try:
        with ExitStack() as folders:
            yield draft_for
            for wanted, target, draft in drafts:
                path = wanted
                _put_in_place(draft, target, wanted)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {(error.strerror or str(error)).lower()}.") from error


def _put_in_place(draft: Path, target: Path, name: Path) -> None:
    for pause in (0, *_PAUSES):
        time.sleep(pause)
        try:
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        except OSError as error:
            if not _is_in_use(error):
                raise
        else:
            return
    if target.exists():
        raise InputError(
            f"Cannot write {name}: another program seems to have it open. "
            f"Close {target.name} there, or choose another name."
        )
    raise InputError(
        f"Cannot write {name}: another program, such as a virus scanner, is holding it. Try again."
    )


def _is_in_use(error: OSError) -> bool:
    """Windows only denies access, though the draft was let into that folder. A shared disk says busy."""
    is_denied_by_windows = sys.platform == "win32" and isinstance(error, PermissionError)
    return is_denied_by_windows or error.errno in (errno.EBUSY, errno.ETXTBSY)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write, which takes the place of `path` only if the block succeeds."""
    with replacing_all(path) as draft_for:
        yield draft_for(path)


def save_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)
