"""The puzzles of `chancelab.library`, each with a solver and a stage of its own."""

import importlib
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from chancelab.model.puzzle import Entry, Origin, Puzzle
from chancelab.sources.built import shelf_entries
from chancelab.sources.declaration import from_module
from chancelab.sources.headers import header_tags, read_header

LIBRARY = Path(__file__).parent.parent / "library"
_GROUPS = {"featured": "Featured", "classroom": "Classroom", "digital_dice": "Digital Dice"}


@dataclass(frozen=True)
class Shipped(Origin):
    """A puzzle that comes with Chancelab, and is named by an id that never changes."""

    path: Path
    trusted = proven = True

    @abstractmethod
    def load(self, entry: Entry) -> Puzzle: ...

    def editable_source(self) -> str:
        from chancelab.sources.standalone import standalone_source

        return standalone_source(self.path)


class BuiltIn(Shipped):
    @property
    def exhibit(self) -> str:
        return f"{self.path.parent.name}.{self.path.stem}"

    def load(self, entry: Entry) -> Puzzle:
        return from_module(importlib.import_module(f"chancelab.library.{self.exhibit}"), entry)


def shipped_entry(origin: Shipped, group: str, header: Mapping[str, str]) -> Entry:
    key = origin.path.stem.replace("_", "-")
    return Entry(key, key, header["title"], group, origin, header.get("number", ""), *header_tags(header))


def built_in_entries() -> Iterator[Entry]:
    for folder, group in _GROUPS.items():
        yield from shelf_entries(group) if folder == "classroom" else ()
        headers = {path: read_header(path) for path in (LIBRARY / folder).glob("[!_]*.py")}
        for path, header in sorted(headers.items(), key=lambda item: _place(item[1])):
            yield shipped_entry(BuiltIn(path), group, header)


def _place(header: Mapping[str, str]) -> tuple[bool, int]:
    """Problems in order, then appendices."""
    place = header.get("order") or header.get("number", "0")
    return place.startswith("A"), int(place.lstrip("A"))
