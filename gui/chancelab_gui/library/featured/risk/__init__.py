"""A RISK battle on screen, and the drawing that the three RISK puzzles share."""

from chancelab.solvers.risk.desk import highlights
from chancelab.solvers.risk.explained import battle_data
from chancelab_gui.library.featured.risk.pages import explain
from chancelab_gui.library.featured.risk.stage import BattleStage
from chancelab_gui.window.tab import TabSpec
from chancelab_gui.window.tab_list import lazily

__all__ = ["EXPLAIN_DATA", "HIGHLIGHTS", "PANELS", "REMEMBERED", "STAGE", "explain"]

STAGE = BattleStage
EXPLAIN_DATA = battle_data
HIGHLIGHTS = highlights
PANELS = [TabSpec("odds", "Odds desk", lazily(f"{__name__}.desk.tab", "DeskTab"))]
REMEMBERED = ("counting",)
