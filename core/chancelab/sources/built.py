"""Built experiments: the user's own, and those of the classroom shelf.

What is needed to read and to write their rules is imported when one is opened, to keep the launch quick.
"""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from chancelab.building.design import MAX_TITLE, Design, one_line
from chancelab.building.storing import design_in, ref_of
from chancelab.disk.resources import resource
from chancelab.errors import InputError
from chancelab.model.puzzle import Entry, Origin, Puzzle
from chancelab.parsing import normal_name
from chancelab.sources.kept import SUFFIX, read_design, stem_for

UNKEPT = "Not kept yet"
UNTITLED = "My experiment"
_SHOWN_TAGS = 2
_LISTED = 2048
"""Each key typed in a search goes through the whole library, so a cache smaller than that never hits."""
_SHELF = "dice-sum marbles donors cereal free-throws screening ruin guessing sample-means two-groups"


@dataclass(frozen=True)
class Built(Origin):
    """`kept` is the file that the library has it from."""

    design: Design
    kept: Path | None = None
    trusted = True

    @property
    def exhibit(self) -> str:
        return "built"

    @property
    def opening(self) -> tuple[tuple[str, ...], str]:
        ask = self.design.ask.strip()
        return (ask,) * bool(ask), self.design.given.strip()

    @property
    def story(self) -> str:
        return _story_of(self.design)

    def load(self, entry: Entry) -> Puzzle:
        """Raises `Flaw`."""
        from chancelab.sources.built_rules import puzzle_of

        return puzzle_of(self.design, entry, hashlib.sha256(ref_of(self.design).encode()).hexdigest()[:16])

    def rules_text(self) -> str:
        from chancelab.building.code.copying import rules_text
        from chancelab.building.plan import plan_of

        return rules_text(plan_of(self.design))

    def editable_source(self) -> str:
        from chancelab.building.code.copying import puzzle_text
        from chancelab.building.plan import plan_of

        return puzzle_text(plan_of(self.design), title_of(self.design))


def title_of(design: Design) -> str:
    return one_line(design.title)[:MAX_TITLE] or UNTITLED


def built_entry(design: Design, group: str = UNKEPT, kept: Path | None = None) -> Entry:
    """Its ref is the whole design, so that it needs no file, and equal experiments are one."""
    key = normal_name(kept.stem if kept else stem_for(title_of(design)).rstrip("_"))
    return Entry(key, ref_of(design), title_of(design), group, Built(design, kept), tags=design.tags)


@lru_cache(maxsize=16)
def built_puzzle(ref: str) -> Puzzle:
    """Raises `InputError`."""
    design = design_in(ref)
    if ref != ref_of(design):
        return built_puzzle(ref_of(design))
    return Built(design).load(built_entry(design))


@lru_cache(maxsize=_LISTED)
def _story_of(design: Design) -> str:
    from chancelab.sources.built_rules import statement_of

    with suppress(InputError):
        return statement_of(design)
    return title_of(design)


def kept_entry(path: Path, group: str) -> Entry:
    """That of a file which cannot be read has its path for a ref, so that opening it says why."""
    with suppress(OSError, InputError):
        status = path.stat()
        return built_entry(_design_at(path, status.st_mtime_ns, status.st_size), group, path)
    return built_entry(Design(path.stem), group, path)._replace(ref=str(path))


@lru_cache(maxsize=_LISTED)
def _design_at(path: Path, _modified: int, _size: int) -> Design:
    return read_design(path)


def shelf_entries(group: str) -> Iterator[Entry]:
    for key in _SHELF.split():
        design = read_design(resource("classroom", key + SUFFIX))
        shown, searched = design.tags[:_SHOWN_TAGS], design.tags[_SHOWN_TAGS:]
        yield built_entry(design, group)._replace(id=key, ref=key, tags=shown, course_words=searched)
