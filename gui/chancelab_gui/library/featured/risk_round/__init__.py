"""One throw of RISK on screen."""

from chancelab.solvers.risk.explained import throw_data
from chancelab_gui.library.featured.risk_round.pages import explain
from chancelab_gui.library.featured.risk_round.stage import RoundStage

__all__ = ["EXPLAIN_DATA", "STAGE", "explain"]

STAGE = RoundStage
EXPLAIN_DATA = throw_data
