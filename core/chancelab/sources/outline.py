"""A puzzle without its code, for a process that must not run a user's file."""

import dataclasses
from typing import NoReturn

from chancelab.errors import ChancelabError
from chancelab.model.plain_data import without_code
from chancelab.model.puzzle import Puzzle


def _left_out(*_: object) -> NoReturn:
    raise ChancelabError("This is only the outline of a puzzle. Open its file to run the rules.")


def is_outline(puzzle: Puzzle) -> bool:
    return puzzle.play is _left_out


def outline(puzzle: Puzzle) -> Puzzle:
    """A picklable copy of the declaration. An `Experiment` on it unpickles as one on the real puzzle.

    Words and ranges that were functions are left blank, and `check` is dropped. The other functions
    raise, so that `solve is None` still tells whether there is a solver.
    """
    values = {field.name: getattr(puzzle, field.name) for field in dataclasses.fields(puzzle)}
    data = {
        name: without_code(value) for name, value in values.items() if name != "entry" and not callable(value)
    }
    raising = ("play", "prepare", "solve", "outlook", "verdict")
    data |= {name: values[name] and _left_out for name in raising}
    return Puzzle(puzzle.entry, **data)
