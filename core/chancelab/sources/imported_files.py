"""The files that make up a puzzle, found without running any of them."""

import re
from pathlib import Path

from chancelab.sources.loading import MAX_BYTES

_IMPORT = re.compile(r"\bfrom[ \t]+(\w+)[ \t]+import\b|\bimport[ \t]+([\w ,\t]+)")
_MOST_FILES = 100


def contents(file: Path) -> dict[Path, bytes | None]:
    """A puzzle file and those beside it that it may import, at any remove. None marks one that is missing."""
    found: dict[Path, bytes | None] = {}
    waiting = [file]
    while waiting and len(found) < _MOST_FILES:
        path = waiting.pop(0)
        if path not in found:
            data = found[path] = _read(path)
            text = (data or b"").replace(b"\0", b"").decode(errors="ignore")
            for module, modules in _IMPORT.findall(text):
                names = [part.split()[0] for part in (module or modules).split(",") if part.strip()]
                waiting += [file.with_name(f"{name}.py") for name in names]
    return found


def _read(path: Path) -> bytes | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as opened:
            return opened.read(MAX_BYTES + 1)
    except (OSError, ValueError):
        return None
