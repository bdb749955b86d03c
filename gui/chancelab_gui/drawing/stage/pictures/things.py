"""What is on the face of a card or behind a door: its words, with a drawing for a few well-known ones."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainterPath

from chancelab_gui.drawing.kit import Box, Canvas, blend
from chancelab_gui.drawing.stage.pictures import lettering

_HUES = {
    "red": "warm",
    "blue": "cool",
    "green": "good",
    "yellow": "gold",
    "gold": "gold",
    "purple": "purple",
    "silver": "ghost",
}


def paint_thing(c: Canvas, box: Box, text: str) -> None:
    theme, word = c.theme, text.lower()
    is_drawn = word in ("car", "goat") or word in _HUES
    if not is_drawn:
        ink = theme.warm if "♥" in text or "♦" in text else theme.ink
        lettering.block(c, box, text, min(0.42 * box.h + 3, 0.34 * box.w + 5, 34), ink)
        return
    has_word = lettering.fits(c, text, box.w, True) and box.h >= 30
    type_size = min(0.16 * box.h + 3, 15) if has_word else 0
    size = min(box.w, box.h - 1.4 * type_size)
    with c.moved(box.cx, box.cy - 0.7 * type_size, scale=size / 100):
        if word in _HUES:
            c.circle(0, 0, 38, getattr(theme, _HUES[word]))
        else:
            (_car if word == "car" else _goat)(c)
    if has_word:
        lettering.line(c, box.cx, box.cy + size / 2, text, type_size, theme.ink, box.w, True)


def _car(c: Canvas) -> None:
    theme = c.theme
    body = QPainterPath(QPointF(-48, 20))
    body.lineTo(-48, 3)
    body.quadTo(-48, -5, -37, -6)
    body.cubicTo(-29, -22, -24, -25, -8, -25)
    body.cubicTo(10, -25, 14, -21, 24, -7)
    body.cubicTo(42, -5, 49, -1, 49, 9)
    body.lineTo(49, 20)
    body.closeSubpath()
    c.path(body, theme.warm, theme.warm, 2.5)
    glass = blend(theme.sky, QColor("white"), 0.6)
    c.polygon([(-29, -6), (-21, -19), (-9, -19), (-9, -6)], glass)
    c.polygon([(-5, -6), (-5, -19), (7, -19), (17, -6)], glass)
    c.rect(Box(42, 2, 7, 6), theme.gold, radius=2)
    for x in (-27, 28):
        c.circle(x, 21, 11, theme.ink)
        c.circle(x, 21, 4.5, theme.ghost)


def _goat(c: Canvas) -> None:
    theme = c.theme
    coat, far = blend(theme.muted, theme.card, 0.15), blend(theme.muted, theme.card, 0.45)
    for x, colour in ((-20, far), (6, far), (-30, coat), (15, coat)):
        c.line((x, 10), (x, 38), colour, 6)
    c.line((-34, -4), (-42, -15), coat, 5)
    c.rect(Box(-37, -10, 59, 30), coat, radius=13)
    c.line((12, 0), (24, -20), coat, 15)
    for x in (22, 28):
        horn = QPainterPath(QPointF(x, -28))
        horn.quadTo(x - 3, -44, x - 16, -42)
        c.path(horn, None, theme.gold, 3.5)
    c.polygon([(22, -28), (31, -29), (45, -17), (42, -11), (25, -13)], coat, coat, 4)
    c.line((21, -25), (9, -26), coat, 5)
    c.polygon([(35, -11), (43, -11), (38, 2)], far)
    c.circle(31, -22, 2, theme.card)
