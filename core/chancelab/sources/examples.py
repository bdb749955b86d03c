"""The examples: plain puzzle files that ship with Chancelab, shown on the general stage."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from chancelab.disk.resources import resource
from chancelab.errors import ChancelabError
from chancelab.model.puzzle import Entry, Puzzle
from chancelab.sources.built_in import Shipped, shipped_entry
from chancelab.sources.headers import read_header
from chancelab.sources.loading import read_source, run_file

GROUP = "Examples"

_AS_RELEASED = {
    "birthday.py": "bd3c64e5c1fb938d",
    "coupon_collector.py": "75fb8860be1dd779",
    "de_mere.py": "a1884a88bc1923fb",
    "monty_hall.py": "a2e041545deac40c",
    "penney.py": "7593f71ff990ddfd",
}
"""The start of the SHA-256 of each example in release 1.0."""


class Example(Shipped):
    def load(self, entry: Entry) -> Puzzle:
        return run_file(self.path, lambda _: entry)


def example_entries() -> Iterator[Entry]:
    for path in sorted(resource("examples").resolve().glob("*.py")):
        yield shipped_entry(Example(path), GROUP, read_header(path))


def example_at(path: str) -> str | None:
    """The id of the example that release 1.0 saved as this path into its install folder, on any computer.

    A file that is still there and has been edited is the user's own. One on a server is not looked at.
    """
    written = PureWindowsPath(path)  # Splits at either kind of slash.
    if written.parts[-3:-1] != ("resources", "examples") or written.name not in _AS_RELEASED:
        return None
    with suppress(ChancelabError, OSError, ValueError):
        if not written.drive.startswith("\\") and Path(path).is_absolute():
            text = read_source(path)
            is_released = hashlib.sha256(text.encode()).hexdigest().startswith(_AS_RELEASED[written.name])
            if not is_released and text != read_source(resource("examples", written.name)):
                return None
    return written.stem.replace("_", "-")
