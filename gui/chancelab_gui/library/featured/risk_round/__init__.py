"""One throw of RISK on screen."""

from chancelab_gui.library.featured.risk_round.stage import RoundStage

STAGE = RoundStage
