"""One thing that can be drawn: a marble, a coin, a die, a playing card or a chip with its name."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainterPath

from chancelab.building.kinds import RANKS
from chancelab_gui.drawing.kit import Box, Canvas, blend, clamp, die, translucent
from chancelab_gui.drawing.measuring import width_of
from chancelab_gui.library.built.looks import Look, colours
from chancelab_gui.library.built.words import size_for

CARD_WIDTH = 0.72
LETTERED = 15
"""The height from which a piece has room for its letters."""
_BLACK, _WHITE = QColor("#1b2130"), QColor("white")
_RED, _PAPER = QColor("#c9301f"), QColor("#f4f6fa")


def _heart(way: int) -> QPainterPath:
    """With its point down, or with −1 up."""
    shape = QPainterPath(QPointF(0, 10 * way))
    shape.cubicTo(-4, 4 * way, -10, 1 * way, -10, -4 * way)
    shape.cubicTo(-10, -11 * way, -1.5, -11.5 * way, 0, -5 * way)
    shape.cubicTo(1.5, -11.5 * way, 10, -11 * way, 10, -4 * way)
    shape.cubicTo(10, 1 * way, 4, 4 * way, 0, 10 * way)
    return shape


def _outline(*corners: tuple[float, float]) -> QPainterPath:
    shape = QPainterPath(QPointF(*corners[0]))
    for corner in corners[1:]:
        shape.lineTo(*corner)
    shape.closeSubpath()
    return shape


def _disc(x: float, y: float, radius: float) -> QPainterPath:
    shape = QPainterPath()
    shape.addEllipse(QPointF(x, y), radius, radius)
    return shape


_STEM = _outline((0, -2), (1.2, 7), (4, 11), (-4, 11), (-1.2, 7))
_SUITS = (
    (_heart(-1).translated(0, -2), _STEM),
    (_heart(1),),
    (_outline((0, -11), (8.5, 0), (0, 11), (-8.5, 0)),),
    (_disc(0, -5.6, 5), _disc(-5.4, 2.2, 5), _disc(5.4, 2.2, 5), _disc(0, 0, 2.5), _STEM),
)


def _type(height: float) -> float:
    return clamp(0.4 * height, 12, 40)


def piece_width(shape: str, text: str, height: float) -> float:
    if shape == "card":
        return CARD_WIDTH * height
    margin = height * (0.16 if len(text) <= 2 else 0.3 if len(text) == 3 or height < 24 else 0.55)
    return max(height, width_of(text, 100, True) * int(_type(height)) / 100 + margin)


def corner(shape: str, height: float) -> float:
    return height * {"card": 0.1, "die": 0.22}.get(shape, 0.5)


def paint_piece(c: Canvas, look: Look, box: Box, text: str) -> None:
    if look.shape == "card":
        _paint_card(c, look, box)
        return
    fill, ink, rim = colours(c.theme, look.hue, look.shade)
    if look.face:
        die(c, box.cx, box.cy, box.h, look.face, fill)
        return
    if look.shape == "die":
        c.rect(box, blend(fill, QColor("black"), 0.22), radius=corner("die", box.h))
        box = box.inset(0, 0, 0, 0.05 * box.h)
    if box.w == box.h and look.shape != "die":
        c.circle(box.cx, box.cy, box.h / 2, fill, rim, 1)
    else:
        c.rect(box, fill, rim, 1, corner(look.shape, box.h))
    if look.shape == "coin" and box.h >= 30:
        c.rect(box.inset(0.08 * box.h, 0.08 * box.h), None, translucent(_WHITE, 0.65), box.h / 36, box.h)
    room = box.w - max(1, 0.16 * box.h - 2)
    if box.h >= LETTERED and width_of(text, 10, True) <= room:
        size = size_for(text, room, _type(box.h), True)
        size = size if width_of(text, size, True) <= room + 1 else 10
        c.text(box.cx, box.cy, text, size, ink, bold=True)


def _paint_card(c: Canvas, look: Look, box: Box) -> None:
    suit, rank = divmod(look.face, len(RANKS))
    ink, is_dark = _RED if suit in (1, 2) else _BLACK, c.theme.card.lightnessF() < 0.5
    edge = blend(c.theme.ghost, c.theme.muted, 0.35)
    c.rect(box, _PAPER if is_dark else _WHITE, edge, 1, corner("card", box.h))
    name = RANKS[rank] if RANKS[rank].isdigit() else RANKS[rank][0].upper()
    c.text(box.cx, box.y + 0.29 * box.h, name, max(12, 0.34 * box.h), ink, bold=True)
    with c.moved(box.cx, box.y + 0.7 * box.h, scale=box.h / 62):
        for part in _SUITS[suit]:
            c.path(part, ink)


def paint_back(c: Canvas, box: Box) -> None:
    theme, radius = c.theme, corner("card", box.h)
    c.rect(box, theme.cool, theme.card, 1, radius)
    inner, line = box.inset(0.07 * box.h, 0.07 * box.h), translucent(theme.on_colour, 0.6)
    c.rect(inner, None, line, 1.5, radius / 2)
    for reach, fill in ((0.24, None), (0.11, line)):
        dx, dy = reach * box.w, reach * box.h
        corners = [(box.cx, box.cy - dy), (box.cx + dx, box.cy), (box.cx, box.cy + dy), (box.cx - dx, box.cy)]
        c.polygon(corners, fill, None if fill else line)


def paint_place(c: Canvas, shape: str, box: Box) -> None:
    """Where a draw is still to come."""
    if box.h < 24:
        c.rect(box.inset(1, 1), c.theme.faint, radius=corner(shape, box.h))
    else:
        c.rect(box.inset(0.75, 0.75), None, c.theme.ghost, 1.5, corner(shape, box.h))
