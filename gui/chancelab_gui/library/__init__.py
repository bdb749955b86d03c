"""Each built-in puzzle's own pictures, in a module or package named like its core module.

It provides `STAGE`, a `Stage` class, and `explain(facts)`, which gives the pages of its Explain tab.
It may add:

- `EXPLAIN_DATA`, as described in `Facts`;
- `HIGHLIGHTS`, a core function from the parameters to more exact results, as label → text;
- `PANELS`, a list of `TabSpec` for tabs of its own;
- `REMEMBERED`, the names of choices that the app keeps from one launch to the next.
"""

import importlib
from typing import Any

from chancelab import Puzzle
from chancelab_gui.stage.base import Stage


def part(puzzle: Puzzle, name: str) -> Any:
    """A top-level name of the puzzle's GUI module, or None. A user's puzzle has no such module."""
    if not puzzle.entry.built_in:
        return None
    module = importlib.import_module(puzzle.entry.module.replace("chancelab.", "chancelab_gui.", 1))
    return getattr(module, name, None)


def stage_class(puzzle: Puzzle) -> type[Stage]:
    if not puzzle.entry.built_in:
        from chancelab_gui.stage.general import general_stage

        return general_stage(puzzle)
    stage: type[Stage] = part(puzzle, "STAGE")
    return stage
