"""Users' words in whatever room a picture has for them."""

import re

from PySide6.QtGui import QColor

from chancelab import wording
from chancelab.model.picture_arguments import shortened
from chancelab_gui.drawing.kit import Box, Canvas

SMALLEST = 9


def fits(c: Canvas, text: str, room: float, bold: bool = False) -> bool:
    return c.text_width(text, SMALLEST, bold) <= room


def size_for(c: Canvas, text: str, room: float, largest: float, bold: bool = False) -> int:
    width = c.text_width(text, 100, bold) / 100
    return max(SMALLEST, int(min(largest, room / max(width, 0.01))))


def cut(c: Canvas, text: str, room: float, bold: bool = False) -> str:
    """As much as fits in the smallest type. A long number is rounded."""
    if fits(c, text, room, bold):
        return text
    if re.fullmatch(r"−?\d+(,\d{3})+", text):
        rounded = wording.scientific(int(text.replace(",", "").replace("−", "-")))
        return rounded if fits(c, rounded, room, bold) else cut(c, "…", room, bold)
    shorter = (shortened(text, length) for length in range(len(text) - 1, -1, -1))
    return next((each for each in shorter if fits(c, each, room, bold)), "")


def line(
    c: Canvas, x: float, y: float, text: str, size: float, colour: QColor, room: float, bold: bool = False
) -> None:
    text = cut(c, text, room, bold)
    c.text(x, y, text, size_for(c, text, room, size, bold), colour, bold=bold)


def block(c: Canvas, box: Box, text: str, size: float, colour: QColor) -> None:
    """Bold words in the middle of a box, on several lines if that lets them be larger."""
    if box.h < SMALLEST:
        return
    size = min(size, box.h)
    if " " in text and size_for(c, text, box.w, size, True) < min(int(size), 14):
        for smaller in range(min(int(size), 16), SMALLEST - 1, -1):
            lines = c.wrap(text, box.w, smaller, True)
            widest = max(c.text_width(each, smaller, True) for each in lines)
            if 1.2 * smaller * len(lines) <= box.h and widest <= box.w:
                for row, each in enumerate(lines):
                    y = box.cy + 1.2 * smaller * (row - (len(lines) - 1) / 2)
                    c.text(box.cx, y, each, smaller, colour, bold=True)
                return
    line(c, box.cx, box.cy, text, size, colour, box.w, True)
