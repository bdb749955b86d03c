"""The duel on screen."""

from chancelab_gui.library.featured.duel.stage import DuelStage

STAGE = DuelStage
