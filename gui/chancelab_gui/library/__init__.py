"""Each built-in puzzle's own pictures, in a module or package named like its core module."""

import importlib

from chancelab import Puzzle
from chancelab_gui.drawing.stage.general import general_stage
from chancelab_gui.state.exhibit import Exhibit
from chancelab_gui.tabs.tab_list import TabShortcut

SHORTCUTS = [TabShortcut("risk", "odds", "RISK &Odds Desk", "Ctrl+K")]
"""Listed here, as the menus are built before any puzzle's module is loaded."""


def exhibit_of(puzzle: Puzzle) -> Exhibit:
    if not puzzle.origin.exhibit:
        return Exhibit(general_stage(puzzle.measures), playable=bool(puzzle.players))
    exhibit: Exhibit = importlib.import_module(f"{__name__}.{puzzle.origin.exhibit}").EXHIBIT
    return exhibit._replace(playable=True) if puzzle.players else exhibit
