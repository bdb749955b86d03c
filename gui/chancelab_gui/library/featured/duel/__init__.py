"""The duel on screen."""

from typing import TYPE_CHECKING

from chancelab.solvers.duel import both_rules, highlights
from chancelab_gui.library.featured.duel.stage import DuelStage
from chancelab_gui.window.tab import TabSpec
from chancelab_gui.window.tab_list import lazily

if TYPE_CHECKING:
    from chancelab.facts import Facts
    from chancelab_gui.explain.page import Page

STAGE = DuelStage
EXPLAIN_DATA = both_rules
HIGHLIGHTS = highlights
PANELS = [TabSpec("scores", "Scores", lazily(f"{__name__}.scores", "ScoresTab"))]


def explain(facts: "Facts") -> "list[Page]":
    from chancelab_gui.library.featured.duel import pages

    return pages.explain(facts)
