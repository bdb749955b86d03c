"""Words and numbers on a stage: read-outs, badges and marks."""

from PySide6.QtGui import QColor

from chancelab_gui.drawing.kit.canvas import Box, Canvas
from chancelab_gui.drawing.kit.motion import clamp, pop


def readout(
    c: Canvas,
    x: float,
    y: float,
    label: str,
    value: str,
    colour: QColor | None = None,
    room: float = 150,
    size: float = 34,
) -> None:
    """A large number under a small label; together about `size` + 24 high, centred on (x, y)."""
    c.text(x, y - size / 2 - 5, label, 13, colour or c.theme.muted, bold=colour is not None, room=room)
    c.text(x, y + 9, value, size, bold=True, room=room)


def badge(
    c: Canvas,
    x: float,
    y: float,
    text: str,
    colour: QColor,
    t: float = 1,
    size: float = 14,
    solid: bool = True,
) -> None:
    """Words in a pill that pops in as `t` goes to 1. It slides sideways to stay inside the area."""
    if t <= 0:
        return
    words = min(c.text_width(text, size, True), c.area.w - 2 * size)
    width = words + 1.4 * size
    x = clamp(x, c.area.x + width / 2, c.area.right - width / 2)
    with c.moved(x, y, scale=pop(t)):
        c.rect(Box.around(0, 0, width, 1.8 * size), colour if solid else c.theme.tint(colour), radius=size)
        c.text(0, 0, text, size, c.theme.on_colour if solid else colour, bold=True, room=words + 1)


def mark(c: Canvas, x: float, y: float, radius: float, right: bool, t: float = 1) -> None:
    """A tick on green or a cross on orange, popping in as `t` goes to 1."""
    if t <= 0:
        return
    with c.moved(x, y, scale=pop(t) * radius / 10):
        c.circle(0, 0, 10, c.theme.good if right else c.theme.warm, c.theme.card, 1.5)
        if right:
            c.polyline([(-4.5, 0.5), (-1.5, 3.5), (4.5, -3.5)], c.theme.on_colour, 2.2)
        else:
            for side in (-3.6, 3.6):
                c.line((side, -3.6), (-side, 3.6), c.theme.on_colour, 2.2)


def meter(c: Canvas, box: Box, share: float, colour: QColor) -> None:
    """A rounded bar filled from the left."""
    c.rect(box, c.theme.faint, radius=box.h / 2)
    if share > 0:
        c.rect(box._replace(w=box.w * clamp(share)), colour, radius=box.h / 2)


def legend(c: Canvas, x: float, y: float, entries: list[tuple[str, QColor]], size: float = 12) -> None:
    """A row of coloured dots with their names, centred on (x, y)."""
    widths = [c.text_width(name, size) + 2.2 * size for name, _ in entries]
    x -= (sum(widths) - size) / 2
    for (name, colour), width in zip(entries, widths, strict=True):
        c.circle(x + 0.35 * size, y, 0.35 * size, colour)
        c.text(x + 1.1 * size, y, name, size, c.theme.muted, align="left")
        x += width
