"""The Wirefly walk on screen."""

from typing import TYPE_CHECKING

from chancelab.solvers.wirefly.explained import worked_example
from chancelab_gui.library.featured.wirefly.stage import WireflyStage

if TYPE_CHECKING:
    from chancelab.facts import Facts
    from chancelab_gui.explain.page import Page

STAGE = WireflyStage
EXPLAIN_DATA = worked_example


def explain(facts: "Facts") -> "list[Page]":
    from chancelab_gui.library.featured.wirefly import pages

    return pages.explain(facts)
