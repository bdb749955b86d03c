"""Users' names in whatever room there is: made smaller as far as is legible, and then cut short."""

from collections.abc import Sequence

from PySide6.QtGui import QColor

from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.drawing.kit.canvas import Align
from chancelab_gui.drawing.measuring import SMALL, elided, width_of

LINE = 20
"""The height of a line of small type."""


def fitting(wordings: Sequence[str], room: float) -> str:
    """The first that fits whole, even in bold; or else the last."""
    return next((each for each in wordings if width_of(each, bold=True) <= room), wordings[-1])


def size_for(text: str, room: float, largest: float, bold: bool = False) -> int:
    return max(SMALL, int(min(largest, 100 * room / max(width_of(text, 100, bold), 1))))


def write(
    c: Canvas,
    x: float,
    y: float,
    text: str,
    room: float,
    size: float = SMALL,
    colour: QColor | None = None,
    *,
    bold: bool = False,
    align: Align = "center",
) -> float:
    """Gives its width."""
    size = size_for(text, room, size, bold)
    return c.text(x, y, elided(text, room + 0.5, size, bold), size, colour, bold=bold, align=align)
