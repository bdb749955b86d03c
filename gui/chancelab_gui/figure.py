"""Something on show that can be exported."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import Qt

from chancelab_gui.kit import Canvas

if TYPE_CHECKING:
    from chancelab.tables import Table


class Figure(NamedTuple):
    """A picture, a table or both, frozen at the moment it was asked for.

    Attributes:
        view: Its name for `chancelab export --view`.
        name: Its name in menus.
        title: The title that an export starts with. `paint` does not draw it.
        size: A good width and height, in the units of the canvas.
        paint: Fills the canvas's area, on whatever ground is there, in the canvas's theme.
    """

    view: str
    name: str
    title: str
    size: tuple[int, int] = (800, 420)
    paint: Callable[[Canvas], None] | None = None
    table: "Callable[[], Table] | None" = None


def plot_painter(build: Callable[[], Any], data: object) -> Callable[[Canvas], None]:
    """A `Figure.paint` that draws `data` with a `Plot` of its own, whatever the size of the one on screen."""

    def paint(c: Canvas) -> None:
        plot = build()
        plot.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        try:
            plot.set_look(c.theme, transparent=True)
            plot.show_data(data)
            plot.paint_onto(c.painter, c.area)
        finally:
            plot.close()

    return paint
