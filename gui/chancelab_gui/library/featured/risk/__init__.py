"""A RISK battle on screen, and the drawing that the three RISK puzzles share."""

from chancelab.solvers.risk.explained import battle_data
from chancelab_gui.library.featured.risk.pages import explain
from chancelab_gui.library.featured.risk.stage import BattleStage

__all__ = ["EXPLAIN_DATA", "STAGE", "explain"]

STAGE = BattleStage
EXPLAIN_DATA = battle_data
