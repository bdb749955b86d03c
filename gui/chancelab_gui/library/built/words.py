"""Users' names in whatever room there is: made smaller as far as is legible, and then cut short."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.drawing.kit.canvas import Align
from chancelab_gui.drawing.theme import metrics

SMALL = 12
LINE = 20
"""The height of a line of small type."""


@lru_cache(maxsize=4096)
def width_of(text: str, size: int = SMALL, bold: bool = False) -> float:
    return metrics(size, bold).horizontalAdvance(text)


@lru_cache(maxsize=1024)
def elided(text: str, room: float, size: int = SMALL, bold: bool = False) -> str:
    """Never cut within a number, which would read as a smaller one."""
    if width_of(text, size, bold) <= room:
        return text
    kept = metrics(size, bold).elidedText(text, Qt.TextElideMode.ElideRight, room).removesuffix("…")
    while kept and (kept[-1].isdigit() or kept[-1] in " ,.−"):
        kept = kept[:-1]
    return f"{kept}…" if kept or width_of("…", size, bold) <= room else ""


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
