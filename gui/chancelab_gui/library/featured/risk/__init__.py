"""A RISK battle on screen, and the drawing that the three RISK puzzles share."""

from chancelab_gui.library.featured.risk.stage import BattleStage

STAGE = BattleStage
