"""Which of a released puzzle's settings are newer than format 1."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from chancelab.errors import InputError
from chancelab.model.puzzle import Puzzle
from chancelab.parsing import normal_name
from chancelab.sources import catalogue
from chancelab.sweep.ranges import parse_range


def _grown(ref: str) -> Puzzle | None:
    """The puzzle, if the first release had it and its parameters or rule sets have grown since."""
    puzzle = catalogue.trusted(ref) if catalogue.is_first_id(ref) else None
    grown = puzzle and (puzzle.presets or any(p.added or p.as_released is not p for p in puzzle.parameters))
    return puzzle if grown else None


def worth_writing(ref: str, params: Mapping[str, Any]) -> dict[str, Any]:
    """`params` without the added parameters that are at their defaults, which format 1 would refuse."""
    puzzle = _grown(ref)
    idle = {p.name: p.plain(p.parse(p.default)) for p in (puzzle.parameters if puzzle else ()) if p.added}
    if puzzle and puzzle.presets and puzzle.presets.name in params:
        idle = {}  # A default may then be overruling the set.
    return {name: value for name, value in params.items() if name not in idle or value != idle[name]}


def uses_new(ref: str, params: Mapping[str, Any], sweep: Sequence[str] = ()) -> bool:
    """Whether the parameters, or the ranges of a sweep, have a name or a value that format 1 lacks."""
    if not (puzzle := _grown(ref)):
        return False
    with suppress(InputError):  # Reading reports a mistake, in any format.
        settings = [worth_writing(ref, params)]
        for text in sweep:
            swept = parse_range(puzzle, text)
            if puzzle.presets and puzzle.presets.aliases.keys() & re.split(
                "[=,;]", text.lower().replace(" ", "")
            ):
                return True
            settings += ({name: value} for name in swept.names for value in swept.values)
        return any(_is_new(puzzle, name, value) for each in settings for name, value in each.items())
    return False


def _is_new(puzzle: Puzzle, name: str, value: object) -> bool:
    if (presets := puzzle.presets) and name == presets.name:
        chosen = presets.choice.parse(value)
        is_named = chosen in presets.sets and normal_name(str(value)) not in presets.aliases
        return not is_named or any(puzzle.parameter(n).added for n in presets.changes(chosen))
    return not puzzle.parameter(name).was_allowed(value)
