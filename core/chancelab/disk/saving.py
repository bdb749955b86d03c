"""Writing files so that a failure, a full disk or a kill never damages what was there."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from chancelab.errors import InputError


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
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write, which takes the place of `path` only if the block succeeds."""
    draft = None
    try:
        target = check_writable(path)
        draft = target.with_name(f".chancelab-{uuid.uuid4().hex[:12]}.part")
        draft.touch(exist_ok=False)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {(error.strerror or str(error)).lower()}.") from error
    finally:
        if draft:
            with suppress(OSError):
                draft.unlink()


def save_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)
