"""A RISK campaign on screen."""

from chancelab.solvers.risk.explained import campaign_data
from chancelab_gui.library.featured.risk_campaign.pages import explain
from chancelab_gui.library.featured.risk_campaign.stage import CampaignStage
from chancelab_gui.window.tab import TabSpec
from chancelab_gui.window.tab_list import lazily

__all__ = ["EXPLAIN_DATA", "PANELS", "REMEMBERED", "STAGE", "explain"]

STAGE = CampaignStage
EXPLAIN_DATA = campaign_data
PANELS = [TabSpec("territories", "Territories", lazily(f"{__name__}.passing", "PassingTab"))]
REMEMBERED = ("counting",)
