"""Which tabs a puzzle has. Their modules load only when they are opened."""

import importlib
from collections.abc import Callable

from chancelab import Puzzle
from chancelab_gui.library import part
from chancelab_gui.state.session import Session
from chancelab_gui.window.actions import Actions
from chancelab_gui.window.tab import Tab, TabSpec


def lazily(module: str, name: str) -> Callable[[Session, Actions], Tab]:
    def build(session: Session, actions: Actions) -> Tab:
        tab: Tab = getattr(importlib.import_module(module), name)(session, actions)
        return tab

    return build


PLAY = TabSpec("play", "Play", lazily("chancelab_gui.play.tab", "PlayTab"), tells=False)
EXPLAIN = TabSpec("explain", "Explain", lazily("chancelab_gui.explain.tab", "ExplainTab"))
SWEEP = TabSpec("sweep", "Sweep", lazily("chancelab_gui.sweep.tab", "SweepTab"))
COUNT = TabSpec("count", "Count", lazily("chancelab_gui.count.tab", "CountTab"))
RULES = TabSpec("rules", "Rules in code", lazily("chancelab_gui.rules.tab", "RulesTab"), tells=False)


def shared_tabs(puzzle: Puzzle) -> list[TabSpec]:
    """The tabs that follow the puzzle's own panels."""
    tabs = [EXPLAIN] if puzzle.entry.built_in else []
    return [*tabs, SWEEP, COUNT, RULES]


def tabs_for(puzzle: Puzzle) -> list[TabSpec]:
    return [PLAY, *(part(puzzle, "PANELS") or ()), *shared_tabs(puzzle)]
