"""One throw of RISK on screen."""

from chancelab.solvers.risk.explained import throw_data
from chancelab_gui.library.featured.risk_round.stage import RoundStage
from chancelab_gui.state.exhibit import Exhibit, Lazy, TabSpec

EXHIBIT = Exhibit(
    RoundStage,
    Lazy(f"{__name__}.pages", "explain"),
    throw_data,
    tabs=(
        TabSpec(
            "tables",
            "Tables",
            Lazy(f"{__name__}.tables", "TablesTab"),
            Lazy(f"{__name__}.tables", "work_out"),
        ),
    ),
)
