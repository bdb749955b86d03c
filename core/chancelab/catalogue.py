"""Finds the built-in puzzles. Listing them reads only their docstrings; a module loads when asked for."""

import importlib
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from chancelab.errors import InputError, unknown
from chancelab.parsing import normal_name
from chancelab.puzzle import Entry, Puzzle, from_module

FEATURED = "Featured"
DIGITAL_DICE = "Digital Dice"
_FOLDERS = {"featured": FEATURED, "digital_dice": DIGITAL_DICE}
_HEADER_BYTES = 2000


def read_header(path: Path) -> dict[str, str]:
    """The first line of a module's docstring as "title", and its "Key: value" lines, without running it."""
    with path.open("rb") as file:
        start = file.read(_HEADER_BYTES).decode("utf-8-sig", "replace")
    match = re.match(r"(?:\s*#.*\n)*\s*[rR]?(\"\"\"|''')((?s:.*?))(?:\1|\Z)", start)
    lines = match[2].strip().splitlines() if match else []
    fields = (re.fullmatch(r"(Order|Number|Tags): *(.*)", line.strip()) for line in lines[1:])
    header = {field[1].lower(): field[2] for field in fields if field}
    return header | {"title": lines[0].strip().removesuffix(".")} if lines else header


def header_tags(header: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(filter(None, (tag.strip() for tag in header.get("tags", "").split(","))))


@cache
def entries() -> Mapping[str, Entry]:
    """Every built-in puzzle by id, in the order of the library."""
    found: dict[str, Entry] = {}
    for folder, group in _FOLDERS.items():
        paths = (Path(__file__).parent / "library" / folder).glob("[!_]*.py")
        headers = {path.stem: read_header(path) for path in paths}
        for name, header in sorted(headers.items(), key=lambda item: _place(item[1])):
            key = name.replace("_", "-")
            if key in found:
                raise RuntimeError(f"Two built-in puzzles have the id '{key}'.")
            module = f"chancelab.library.{folder}.{name}"
            number = header.get("number", "")
            found[key] = Entry(key, key, header["title"], group, number, header_tags(header), module)
    return found


def _place(header: Mapping[str, str]) -> tuple[bool, int]:
    """Problems in order, then appendices."""
    place = header.get("order") or header.get("number", "0")
    return place.startswith("A"), int(place.lstrip("A"))


@cache
def _load(key: str) -> Puzzle:
    entry = entries()[key]
    return from_module(importlib.import_module(entry.module), entry)


def built_in(name: str) -> Puzzle:
    """The built-in puzzle with this id, in any letter case."""
    if normal_name(name) not in entries():
        raise InputError(unknown("puzzle", name, entries()))
    return _load(normal_name(name))


class Catalogue(Mapping[str, Puzzle]):
    """Id → puzzle, loading each on first use."""

    def __getitem__(self, key: str) -> Puzzle:
        if key not in self:
            raise KeyError(unknown("puzzle", str(key), entries()))
        return _load(key)

    def __contains__(self, key: object) -> bool:
        return key in entries()

    def __iter__(self) -> Iterator[str]:
        return iter(entries())

    def __len__(self) -> int:
        return len(entries())

    def __repr__(self) -> str:
        return f"Catalogue({', '.join(self)})"
