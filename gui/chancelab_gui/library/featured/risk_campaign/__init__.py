"""A RISK campaign on screen."""

from chancelab.solvers.risk.explained import campaign_data
from chancelab_gui.library.featured.risk_campaign.pages import explain
from chancelab_gui.library.featured.risk_campaign.stage import CampaignStage

__all__ = ["EXPLAIN_DATA", "STAGE", "explain"]

STAGE = CampaignStage
EXPLAIN_DATA = campaign_data
