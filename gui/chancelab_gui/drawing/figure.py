"""Something on show that can be exported."""

from collections.abc import Callable, Container
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, NamedTuple

from chancelab import Experiment
from chancelab.model.statement import shown_settings
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.drawing.theme import Theme

if TYPE_CHECKING:
    from chancelab.tables import Table
    from chancelab_gui.drawing.stage.scene import Scene


class Figure(NamedTuple):
    """A picture, a table or both, frozen at the moment it was asked for.

    Attributes:
        view: Its name for `chancelab export --view`.
        name: Its name in menus.
        title: The title that an export starts with. `paint` does not draw it.
        size: A good width and height, in the units of the canvas.
        paint: Fills the canvas's area, on whatever ground is there, in the canvas's theme.
        note: A line of small print under the title, such as the parameters.
        scene: The trial that it shows one step of, for animations and numbered steps.
        margin: The room that an export leaves around it. Set 0 if `paint` leaves its own.
        readied: Does ahead of time what `paint` would do for a theme, and undoes it at its end.
    """

    view: str
    name: str
    title: str
    size: tuple[int, int] = (800, 420)
    paint: Callable[[Canvas], None] | None = None
    table: "Callable[[], Table] | None" = None
    note: str = ""
    scene: "Scene | None" = None
    margin: int = 18
    readied: Callable[[Theme], AbstractContextManager[object]] = nullcontext


def small_print(experiment: Experiment, without: Container[str] = (), played: bool = False) -> str:
    """The `shown_settings` and the condition, for a `Figure.note`."""
    shown = (p for p in experiment.puzzle.parameters if p.name not in without)
    settings = shown_settings(shown, experiment.params, played)
    return ", ".join(settings + [f"given {experiment.inquiry.given}"] * bool(experiment.inquiry.given))
