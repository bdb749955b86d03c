"""What a puzzle brings to the window besides its rules."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from chancelab import Params, Puzzle
from chancelab.workers.facts import Facts
from chancelab.workers.jobs import Highlights
from chancelab_gui.drawing.explanation import Page
from chancelab_gui.drawing.stage import Stage


@dataclass(frozen=True)
class Lazy:
    """A class or function whose module is imported when it is first called, to keep the launch quick."""

    module: str
    name: str

    def __call__(self, *arguments: Any) -> Any:
        return getattr(importlib.import_module(self.module), self.name)(*arguments)


class TabSpec(NamedTuple):
    """`key` is what a lesson saves, and `build` the `Tab` class.

    A tab that `tells` the answer is veiled while the answer is hidden. `figures` gives the tab's figures
    with no tab, from a `Situation` and a `Work`.
    """

    key: str
    title: str
    build: Lazy
    figures: Lazy | None = None
    tells: bool = True


class ToolSpec(NamedTuple):
    """`title` is a button's, and must be short. `build` makes a widget one row high from the `Session`."""

    title: str
    build: Lazy


class Exhibit(NamedTuple):
    """A built-in puzzle's module in `chancelab_gui.library` names one `EXHIBIT`.

    Attributes:
        explain: Writes the pages of the Explain tab.
        explain_data: A top-level core function that works out `Facts.data`, in a worker.
        highlights: A top-level core function that gives more exact results, as label → text.
        tabs: Its own, which follow Play. The `first` comes before Play, and the puzzle opens in it.
        stage_tool: A row of controls that opens under the stage.
        remembered: The names of choices that the app keeps from one launch to the next.
        game_stage: For a game that someone plays, if `stage` will not do.
        playable: Whether the puzzle has decisions, and so the tabs for them. It is set for every exhibit.
    """

    stage: type[Stage]
    explain: Callable[[Facts], Sequence[Page]] | None = None
    explain_data: Callable[[Params], Any] | None = None
    highlights: Highlights | None = None
    tabs: tuple[TabSpec, ...] = ()
    stage_tool: ToolSpec | None = None
    remembered: tuple[str, ...] = ()
    first: TabSpec | None = None
    game_stage: type[Stage] | None = None
    playable: bool = False


Exhibits = Callable[[Puzzle], Exhibit]
