"""A RISK battle on screen, and the drawing that the three RISK puzzles share."""

from chancelab.solvers.risk.desk import highlights
from chancelab.solvers.risk.explained import battle_data
from chancelab_gui.library.featured.risk.stage import BattleStage
from chancelab_gui.state.exhibit import Exhibit, Lazy, TabSpec

DESK = TabSpec(
    "odds", "Odds desk", Lazy(f"{__name__}.desk.tab", "DeskTab"), Lazy(f"{__name__}.desk.figures", "work_out")
)
"""A campaign has it too, so it stays open as a battle is typed into a path."""

EXHIBIT = Exhibit(
    BattleStage,
    Lazy(f"{__name__}.pages", "explain"),
    battle_data,
    highlights,
    tabs=(DESK,),
    remembered=("counting",),
)
