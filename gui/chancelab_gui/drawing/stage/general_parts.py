"""What the general stage's pictures of draws have in common."""

from typing import Any

from chancelab import wording
from chancelab.model.picture_arguments import shortened
from chancelab_gui.drawing.kit import Box, Canvas, phase


def item_text(item: Any) -> str:
    """A number or a dealt item, in short."""
    if isinstance(item, float):
        return wording.number(item, 4)
    if isinstance(item, tuple):
        text = " ".join(map(item_text, item[:41]))
        return text if len(text) <= 40 else shortened(text, 39)
    if type(item) is int:
        return wording.signed(f"{item:,}") if abs(item) < 10**15 else wording.scientific(item, 4)
    return " ".join(str(item)[:40].split()) + "…" * (len(str(item)) > 40)


def room_for(c: Canvas, box: Box, hidden: int, t: float, word: str = "more") -> Box:
    """Says how many are not drawn, and gives the rest of the box."""
    if hidden <= 0:
        return box
    with c.faded(phase(t, 0.7, 1)):
        c.text(box.cx, box.bottom - 6, f"and {hidden:,} {word}", 12, c.theme.muted)
    return box.inset(0, 0, 0, 18)
