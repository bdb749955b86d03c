"""The duel on screen."""

from chancelab.solvers.duel import both_rules, highlights
from chancelab_gui.library.featured.duel.stage import DuelStage
from chancelab_gui.state.exhibit import Exhibit, Lazy, TabSpec

EXHIBIT = Exhibit(
    DuelStage,
    Lazy(f"{__name__}.pages", "explain"),
    both_rules,
    highlights,
    tabs=(
        TabSpec(
            "scores",
            "Scores",
            Lazy(f"{__name__}.scores", "ScoresTab"),
            Lazy(f"{__name__}.scores", "work_out"),
        ),
    ),
)
