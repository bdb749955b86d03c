"""Stating what must be so."""

import hashlib
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from bundling.tools import Failure, files_in

T = TypeVar("T")
_PATIENCE_SECONDS = 240


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def eventually(look: Callable[[], T | None], awaited: str) -> T:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := look()):
        expect(time.monotonic() < deadline, f"Waited {_PATIENCE_SECONDS} s in vain for {awaited}.")
        time.sleep(0.3)
    return found


def digests(folder: Path) -> dict[str, bytes]:
    return {
        str(file.relative_to(folder)): hashlib.sha256(file.read_bytes()).digest() for file in files_in(folder)
    }


def expect_same(found: Mapping[str, object], wanted: Mapping[str, object], otherwise: str) -> None:
    differing = sorted(name for name in {*found, *wanted} if found.get(name) != wanted.get(name))
    expect(not differing, f"{otherwise}: {', '.join(differing[:5])} ({len(differing)} in all).")
