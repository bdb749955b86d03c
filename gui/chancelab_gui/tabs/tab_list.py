"""Which tabs a puzzle has. Their modules load only when they are opened."""

from typing import NamedTuple

from chancelab_gui.state.exhibit import Exhibit, Lazy, TabSpec

PLAY = TabSpec("play", "Play", Lazy(f"{__package__}.play.tab", "PlayTab"), tells=False)
BUILD = TabSpec("build", "Build", Lazy(f"{__package__}.build.tab", "BuildTab"), tells=False)
GAME = TabSpec(
    "game",
    "Your turn",
    Lazy(f"{__package__}.game.tab", "GameTab"),
    Lazy(f"{__package__}.game.figures", "work_out"),
    tells=False,
)
STRATEGY = TabSpec(
    "strategy",
    "Strategy",
    Lazy(f"{__package__}.strategy.tab", "StrategyTab"),
    Lazy(f"{__package__}.strategy.figures", "work_out"),
)
EXPLAIN = TabSpec(
    "explain",
    "Explain",
    Lazy(f"{__package__}.explain.tab", "ExplainTab"),
    Lazy(f"{__package__}.explain.figures", "work_out"),
)
SWEEP = TabSpec(
    "sweep",
    "Sweep",
    Lazy(f"{__package__}.sweep.tab", "SweepTab"),
    Lazy(f"{__package__}.sweep.figures", "work_out"),
)
COUNT = TabSpec(
    "count",
    "Count",
    Lazy(f"{__package__}.count.tab", "CountTab"),
    Lazy(f"{__package__}.count.figures", "work_out"),
)
RULES = TabSpec("rules", "Rules in code", Lazy(f"{__package__}.rules.tab", "RulesTab"), tells=False)
STAGED = (PLAY.key, BUILD.key)
"""The tabs that show the stage and the tally, and have the same figures."""


class TabShortcut(NamedTuple):
    """A command that opens one puzzle's own tab from anywhere, and gives it the keyboard."""

    puzzle: str
    tab: str
    text: str
    keys: str


def tabs_for(exhibit: Exhibit) -> list[TabSpec]:
    playing = [GAME, STRATEGY] if exhibit.playable else []
    tabs = [exhibit.first, PLAY, *playing, *exhibit.tabs, exhibit.explain and EXPLAIN, SWEEP, COUNT, RULES]
    return [each for each in tabs if each]
