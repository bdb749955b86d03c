"""A RISK campaign on screen."""

from chancelab.solvers.risk.explained import campaign_data
from chancelab_gui.library.featured.risk import DESK
from chancelab_gui.library.featured.risk_campaign.stage import CampaignStage
from chancelab_gui.state.exhibit import Exhibit, Lazy, TabSpec

EXHIBIT = Exhibit(
    CampaignStage,
    Lazy(f"{__name__}.pages", "explain"),
    campaign_data,
    tabs=(
        DESK,
        TabSpec(
            "territories",
            "Territories",
            Lazy(f"{__name__}.passing", "PassingTab"),
            Lazy(f"{__name__}.passing", "work_out"),
        ),
    ),
    remembered=("counting",),
)
