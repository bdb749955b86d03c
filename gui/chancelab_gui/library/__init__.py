"""Each built-in puzzle's own pictures, in a module or package named like its core module.

It provides `STAGE`, a `Stage` class, and `explain(facts)`, which gives the pages of its Explain tab.
It may add:

- `EXPLAIN_DATA`, as described in `Facts`;
- `HIGHLIGHTS`, a core function from the parameters to more exact results, as label → text;
- `PANELS`, a list of `TabSpec` for tabs of its own;
- `STAGE_TOOL`, a `ToolSpec` for a row of controls that opens under the stage;
- `REMEMBERED`, the names of choices that the app keeps from one launch to the next.
"""

import importlib
from typing import Any, NamedTuple

from chancelab import Puzzle
from chancelab_gui.stage.base import Stage


class Shortcut(NamedTuple):
    """A command that opens one puzzle's own tab from anywhere, and gives it the keyboard."""

    puzzle: str
    tab: str
    text: str
    keys: str


SHORTCUTS = [Shortcut("risk", "odds", "RISK &Odds Desk", "Ctrl+K")]
"""Listed here, as the menus are built before any puzzle's module is loaded."""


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
