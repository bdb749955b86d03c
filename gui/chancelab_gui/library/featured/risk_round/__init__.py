"""One throw of RISK on screen."""

from chancelab.solvers.risk.explained import throw_data
from chancelab_gui.library.featured.risk_round.pages import explain
from chancelab_gui.library.featured.risk_round.stage import RoundStage
from chancelab_gui.window.tab import TabSpec
from chancelab_gui.window.tab_list import lazily

__all__ = ["EXPLAIN_DATA", "PANELS", "STAGE", "explain"]

STAGE = RoundStage
EXPLAIN_DATA = throw_data
PANELS = [TabSpec("tables", "Tables", lazily(f"{__name__}.tables", "TablesTab"))]
