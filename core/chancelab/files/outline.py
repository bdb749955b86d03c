"""A puzzle without its code, for a process that must not run a user's file."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NoReturn

from chancelab.errors import ChancelabError
from chancelab.params import Parameter
from chancelab.puzzle import Puzzle, SweepPreset
from chancelab.steps import plain


def _left_out(*_: object) -> NoReturn:
    raise ChancelabError("This is only the outline of a puzzle. Open its file to run the rules.")


def is_outline(puzzle: Puzzle) -> bool:
    return puzzle.play is _left_out


def outline(puzzle: Puzzle) -> Puzzle:
    """A picklable copy of the declaration. An `Experiment` on it unpickles as one on the real puzzle.

    Words and ranges that were functions are left blank, and `check` is dropped. The other functions
    raise, so that `solve is None` still tells whether there is a solver.
    """
    copy: Puzzle = without_code(dataclasses.replace(puzzle, entry=None, play=_left_out))  # type: ignore[arg-type]
    raising = ("play", "prepare", "solve", "outlook", "verdict")
    functions: dict[str, Any] = {name: getattr(puzzle, name) and _left_out for name in raising}
    return dataclasses.replace(copy, entry=puzzle.entry, **functions)


def without_code(value: Any) -> Any:
    """A declaration, or other data, with no function and no instance of a user's class in it."""
    if isinstance(value, SweepPreset):
        return SweepPreset(*map(without_code, value))
    if isinstance(value, Mapping):
        return {plain(key): without_code(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return tuple(map(without_code, value))
    ours = next((kind for kind in type(value).__mro__ if kind.__module__.startswith("chancelab.")), None)
    if not (ours and dataclasses.is_dataclass(ours)):
        return plain(value)
    fields = {
        field.name: without_code(getattr(value, field.name))
        for field in dataclasses.fields(ours)
        if not callable(getattr(value, field.name))
    }
    if isinstance(value, Parameter):
        fields["default"] = plain(value.plain(value.parse(value.default)))
    return ours(**({"play": _left_out} if ours is Puzzle else {}), **fields)
