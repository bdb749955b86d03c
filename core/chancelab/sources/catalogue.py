"""Finds a puzzle by its id, name or file. Listing reads only docstrings; code loads when asked for."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from os import PathLike
from pathlib import Path

from chancelab.building.storing import is_built_ref, ref_of
from chancelab.errors import InputError, unknown
from chancelab.model.puzzle import ONLY_HERE, Entry, Puzzle
from chancelab.parsing import normal_name
from chancelab.sources.built import Built, built_puzzle
from chancelab.sources.built_in import Shipped, built_in_entries
from chancelab.sources.defined.puzzles import is_defined_ref
from chancelab.sources.examples import Example, example_entries
from chancelab.sources.kept import is_kept_file, read_design
from chancelab.sources.loading import run_file
from chancelab.sources.puzzle_files import file_entry, is_puzzle_file, personal_entries

_BUILT_IN = "built-in:"
"""Typed before an id, it means the built-in puzzle even if the user has one of that name."""

_FIRST_IDS = (
    "antithetic appeals-court branching burglar buses coin-game deli-queue dishwasher duel election "
    "exponential fair-coin gamow-stern harmonic-sums inclusion-exclusion malt-shop marathon montmort "
    "optimal-stopping parking parrondo patrol pipe-smoker risk-campaign risk risk-round senators "
    "spin-game steves-elevator stoplights test-guessing toilet-paper umbrella wirefly "
)


@cache
def entries() -> Mapping[str, Entry]:
    """Every puzzle that comes with Chancelab, by id, in the order of the library."""
    found: dict[str, Entry] = {}
    for entry in (*built_in_entries(), *example_entries()):
        if found.setdefault(entry.id, entry) is not entry:
            raise RuntimeError(f"Two built-in puzzles have the id '{entry.id}'.")
    return found


@cache
def _load(key: str) -> Puzzle:
    entry = entries()[key]
    assert isinstance(entry.origin, Shipped | Built)
    return entry.origin.load(entry)


def built_in(name: str) -> Puzzle:
    """The built-in puzzle with this id, in any letter case."""
    if is_defined_ref(name):
        raise InputError(ONLY_HERE)
    if normal_name(name) not in entries():
        raise InputError(unknown("puzzle", name, entries()))
    return _load(normal_name(name))


def trusted(ref: str) -> Puzzle:
    """The built-in puzzle or the built experiment with this ref. It never looks at a user's file."""
    return built_puzzle(ref) if is_built_ref(ref) else built_in(ref)


def find_puzzle(puzzle: str | PathLike[str] | Puzzle) -> Puzzle:
    """The puzzle with this id or ref, or the one in this file. A puzzle file is run if its text is new."""
    if isinstance(puzzle, Puzzle):
        return puzzle
    if callable(puzzle):
        raise InputError("A function is not yet a puzzle. Make one of it with chancelab.define.")
    if isinstance(puzzle, str | PathLike) and is_kept_file(puzzle):
        return built_puzzle(ref_of(read_design(Path(puzzle))))
    if not (isinstance(puzzle, str | PathLike) and is_puzzle_file(puzzle)):
        return trusted(str(puzzle))
    try:
        file = Path(puzzle).expanduser().resolve()
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"Cannot open {puzzle!r:.200}: {error}.") from None
    key = usual_ref(str(file))
    return _load(key) if key in entries() else run_file(file, file_entry)


def usual_ref(ref: str) -> str:
    """`ref`, or the example's id if it is the path of an example."""
    with suppress(OSError, ValueError, RuntimeError):
        origin = is_puzzle_file(ref) and Example(Path(ref).expanduser().resolve())
        return next((entry.id for entry in entries().values() if entry.origin == origin), ref)
    return ref


def is_first_id(name: str) -> bool:
    """Whether release 1.0 had a puzzle with this id."""
    return normal_name(name) in _FIRST_IDS.split()


def typed_ref(name: str) -> str:
    """The ref of a puzzle that the user asked for by name: a file, a built-in id or a personal puzzle.

    A personal puzzle wins over an id added after release 1.0, so that no name changes its meaning.
    Only for what the user types. A name in a lesson must never come to mean a file.
    """
    key = normal_name(name)
    if is_built_ref(name):
        return name
    if is_kept_file(name):
        return ref_of(read_design(Path(name)))
    if is_puzzle_file(name) or is_first_id(name):
        return usual_ref(name)
    if key.startswith(_BUILT_IN):
        return built_in(key.removeprefix(_BUILT_IN)).id
    refs = {entry.id: entry.ref for entry in (*entries().values(), *personal_entries(asked=True))}
    if key not in refs:
        raise InputError(unknown("puzzle", name, refs))
    return typed_ref(refs[key]) if is_kept_file(refs[key]) else refs[key]


def name_to_type(ref: str) -> str:
    """What a command must say to get this puzzle."""
    if is_built_ref(ref):
        kept = (each.origin for each in personal_entries() if each.ref == ref)
        return next((str(each.kept) for each in kept if isinstance(each, Built)), ref)
    return ref if typed_ref(ref) == ref else _BUILT_IN + ref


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
