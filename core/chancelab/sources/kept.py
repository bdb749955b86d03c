"""The file in which a built experiment is kept. It is data, and opening it runs nothing."""

import itertools
import re
from os import PathLike
from pathlib import Path

from chancelab import toml_text
from chancelab.building.design import Design
from chancelab.building.storing import as_toml, from_table
from chancelab.disk.saving import save_bytes
from chancelab.errors import InputError
from chancelab.parsing import normal_name, parse_whole

SUFFIX = ".experiment"
FORMAT = 1
MAX_BYTES = 3_000_000
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
"""Windows has no files of these names."""


def is_kept_file(ref: str | PathLike[str]) -> bool:
    return str(ref).strip().lower().endswith(SUFFIX)


def read_design(path: Path) -> Design:
    """Raises `InputError` naming the file, the place and the cause."""
    try:
        too_large = InputError(f"A built experiment may take up {MAX_BYTES // 10**6} MB at most.")
        text = toml_text.decoded(toml_text.read_bytes(path.expanduser(), MAX_BYTES, too_large))
        if text is None or "\0" in text:
            raise InputError("This is not text in UTF-8, so it is not a built experiment.")
        table = toml_text.parsed(text)
        for key in [key for key in table if normal_name(key) == "format"]:
            if (number := parse_whole(table.pop(key), "format", 1, 10**6)) > FORMAT:
                raise InputError(f"It is in format {number}. Update Chancelab to open it.")
        if not table:
            raise InputError("It is empty.")
        return from_table(table)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RuntimeError) as error:
        raise InputError(f"Cannot open {str(path)[:200]!r}: {error}.") from None


def write_design(design: Design, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write in {path.parent}: {(error.strerror or str(error)).lower()}."
        ) from error
    text = f"# An experiment built in Chancelab\nformat = {FORMAT}\n{as_toml(design)}"
    save_bytes(path, text.encode(errors="replace"))


def stem_for(title: str) -> str:
    stem = "_".join(re.findall(r"[^\W_]+", title.casefold()))[:60] or "experiment"
    return f"{stem}_" if _DEVICES.fullmatch(stem) else stem


def free_path(title: str, folder: Path) -> Path:
    """One that no puzzle in the folder has the name of."""
    stem = stem_for(title)
    names = (stem if number == 1 else f"{stem}_{number}" for number in itertools.count(1))
    free = next(
        name for name in names if not any((folder / (name + end)).exists() for end in (SUFFIX, ".py"))
    )
    return folder / (free + SUFFIX)
