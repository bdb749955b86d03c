"""The number line under data and under a density, and the flag that marks a draw on it."""

from chancelab.wording import signed
from chancelab_gui.drawing.kit import Box, Canvas, Scale, clamp, ticks
from chancelab_gui.drawing.measuring import width_of

AXIS, FLAG = 20, 24
"""The room that each takes."""


def tick_text(value: float) -> str:
    is_round = abs(value) >= 1e7 and float(f"{value:.3g}") == value
    return signed(f"{value:,.{3 if is_round else 13}g}".replace("e+0", "e").replace("e+", "e"))


def paint_axis(c: Canvas, box: Box, scale: Scale, y: float, whole: bool, most: float = 99) -> None:
    """In `most` pieces or fewer. Its numbers stay within `box`, and clear of each other."""
    theme, length = c.theme, scale.end - scale.start
    c.line((scale.start, y), (scale.end, y), theme.ghost, 2)
    widest = max((width_of(tick_text(each)) for each in ticks(scale.low, scale.high, 5, whole)), default=0)
    free = box.x
    for value in ticks(scale.low, scale.high, max(2, min(most, length / (widest + 12))), whole):
        x, half = scale(value), width_of(tick_text(value)) / 2
        c.line((x, y), (x, y + 4), theme.ghost, 1.5)
        if free <= x - half and x + half <= box.right and y + AXIS <= box.bottom + 1:
            c.text(x, y + 13, tick_text(value), 12, theme.muted)
            free = x + half + 6


def paint_flag(c: Canvas, box: Box, x: float, foot: float, text: str) -> None:
    """A line up from `foot`, with its words at the top of `box`."""
    theme, width = c.theme, width_of(text, 12, True) + 14
    has_words = bool(text) and width <= box.w and box.h >= 70
    c.line((x, foot), (x, box.y + 10), theme.ink, 1.5)
    c.circle(x, foot, 3.5, theme.ink, theme.card, 1)
    if has_words:
        middle = clamp(x, box.x + width / 2, box.right - width / 2)
        c.rect(Box.around(middle, box.y + 10, width, 20), theme.ink, radius=10)
        c.text(middle, box.y + 10, text, 12, theme.card, bold=True)
