"""The Wirefly walk on screen."""

from typing import TYPE_CHECKING

from chancelab.solvers.wirefly.explained import worked_example
from chancelab_gui.library.featured.wirefly.stage import WireflyStage
from chancelab_gui.play.stage_tool import ToolSpec
from chancelab_gui.window.tab import TabSpec
from chancelab_gui.window.tab_list import lazily

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from chancelab.facts import Facts
    from chancelab_gui.explain.page import Page
    from chancelab_gui.state.session import Session

STAGE = WireflyStage
EXPLAIN_DATA = worked_example
PANELS = [
    TabSpec("digits", "Digits", lazily(f"{__name__}.digits", "DigitsTab")),
    TabSpec("paths", "Paths", lazily(f"{__name__}.paths", "PathsTab")),
    TabSpec("walks", "Walks", lazily(f"{__name__}.walks", "WalksTab")),
]


def flip_entry(session: "Session") -> "QWidget":
    from chancelab_gui.library.featured.wirefly.flips import FlipEntry

    return FlipEntry(session)


STAGE_TOOL = ToolSpec("Your flips", flip_entry)


def explain(facts: "Facts") -> "list[Page]":
    from chancelab_gui.library.featured.wirefly import pages

    return pages.explain(facts)
