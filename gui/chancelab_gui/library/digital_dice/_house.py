"""A house, for the puzzles that are set in a street."""

from PySide6.QtGui import QColor

from chancelab_gui.kit import Box, Canvas

HEIGHT = 1.15
"""A house's height, roof included, over its width."""


def house(c: Canvas, x: float, ground: float, width: float, colour: QColor, label: str = "") -> None:
    """A house that stands on `ground`. A `label` takes the place of its door and window."""
    with c.moved(x, ground, scale=width / 40):
        c.rect(Box(8, -43, 5, 12), colour)
        c.rect(Box(-17, -28, 34, 28), c.theme.tint(colour, 0.3))
        c.polygon([(-20, -28), (0, -45), (20, -28)], colour, colour, 1.5)
        if label:
            c.text(0, -13, label, 18, bold=True, room=31)
        else:
            c.rect(Box(2, -18, 10, 18), colour, radius=1)
            c.rect(Box(-12, -19, 9, 9), c.theme.card, radius=1)
