"""The Wirefly walk on screen."""

from chancelab.solvers.wirefly.explained import worked_example
from chancelab_gui.library.featured.wirefly.stage import WireflyStage
from chancelab_gui.state.exhibit import Exhibit, Lazy, TabSpec, ToolSpec

EXHIBIT = Exhibit(
    WireflyStage,
    Lazy(f"{__name__}.pages", "explain"),
    worked_example,
    tabs=(
        TabSpec(
            "digits",
            "Digits",
            Lazy(f"{__name__}.digits", "DigitsTab"),
            Lazy(f"{__name__}.digits", "work_out"),
        ),
        TabSpec(
            "paths", "Paths", Lazy(f"{__name__}.paths", "PathsTab"), Lazy(f"{__name__}.paths", "work_out")
        ),
        TabSpec(
            "walks", "Walks", Lazy(f"{__name__}.walks", "WalksTab"), Lazy(f"{__name__}.walks", "work_out")
        ),
    ),
    stage_tool=ToolSpec("Your flips", Lazy(f"{__name__}.flips", "FlipEntry")),
)
