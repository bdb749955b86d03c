"""Things on the table: dice, coins, cards, spinners and figures. Each is placed by its centre."""

import math
from collections.abc import Sequence
from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPainterPathStroker

from chancelab_gui.drawing.kit.canvas import Box, Canvas
from chancelab_gui.drawing.kit.motion import Point, bounce, clamp, ease_out, noise, phase, pulse
from chancelab_gui.drawing.theme import blend, translucent

HOUSE_HEIGHT = 1.15
_LARGE = 4.0
_BLACK = QColor("black")
_CORNERS = ((-1, -1), (1, 1), (1, -1), (-1, 1))
_PIPS = {
    1: ((0, 0),),
    2: _CORNERS[:2],
    3: (*_CORNERS[:2], (0, 0)),
    4: _CORNERS,
    5: (*_CORNERS, (0, 0)),
    6: (*_CORNERS, (-1, 0), (1, 0)),
}


def die(
    c: Canvas, x: float, y: float, size: float, face: int, colour: QColor, sides: int = 6, angle: float = 0
) -> None:
    """A die at rest: pips for six sides or fewer, else a numeral."""
    with c.moved(x, y, angle, size / 60):
        c.rect(Box(-30, -28, 60, 61), blend(colour, _BLACK, 0.22), radius=13)
        c.rect(Box(-30, -30, 60, 59), colour, radius=13)
        if sides <= 6 and face in _PIPS:
            c.dots(((15 * dx, 15 * dy - 0.5) for dx, dy in _PIPS[face]), 5.4, c.theme.on_colour)
        else:
            c.text(0, 0, str(face), 32, c.theme.on_colour, bold=True, room=50)


def rolling_die(
    c: Canvas,
    x: float,
    y: float,
    size: float,
    face: int,
    colour: QColor,
    t: float,
    key: int = 0,
    sides: int = 6,
) -> None:
    """A die that tumbles in and lands on `face` by `t` = 1. Each `key` tumbles differently."""
    if t <= 0:
        return
    left = 1 - ease_out(t)
    spin = (1 if noise(key, 1) < 0.5 else -1) * (260 + 200 * noise(key, 2))
    shown = face if t > 0.6 else 1 + int(sides * noise(key, 3, int(t * 12)))
    with c.faded(phase(t, 0, 0.12)):
        x, y = x - math.copysign(0.45 * size, spin) * left, y - 0.45 * size * bounce(t)
        die(c, x, y, size * (1 + 0.12 * left), shown, colour, sides, -spin * left)


def coin(c: Canvas, x: float, y: float, radius: float, heads: bool, letters: Sequence[str] = "HT") -> None:
    """Gold for heads and grey for tails, each with its letter."""
    colour = c.theme.gold if heads else c.theme.ghost
    mark = blend(colour, _BLACK, 0.72) if heads else c.theme.ink
    with c.moved(x, y, scale=radius / 30):
        c.circle(0, 0, 30, colour)
        if radius >= 16:
            c.circle(0, 0, 25, None, translucent(QColor("white"), 0.65 if heads else 0.45), 1.6)
        if radius >= 6:
            c.text(0, 0, letters[not heads], 28 if radius >= 16 else 34, mark, bold=True, room=44)


def flipping_coin(
    c: Canvas, x: float, y: float, radius: float, heads: bool, t: float, letters: Sequence[str] = "HT"
) -> None:
    """A coin that rises about half its radius, turns over and lands by `t` = 1."""
    turn = math.cos(4 * math.pi * (1 - ease_out(t * 0.8 + 0.2 * t * t)))
    y -= 0.55 * radius * pulse(t)
    if 0 < t < 1:
        with c.moved(x, y + 0.1 * radius * (1 - abs(turn)), squash=max(abs(turn), 0.1)):
            c.circle(0, 0, radius, blend(c.theme.gold, _BLACK, 0.3))
    with c.moved(x, y, squash=max(abs(turn), 0.04)):
        coin(c, 0, 0, radius, heads == (turn > 0), letters)


def card(c: Canvas, x: float, y: float, height: float, label: str, colour: QColor, t: float = 1) -> None:
    """A playing card, 0.72 times as wide as high, that turns from its back to its face as `t` goes to 1."""
    turn = math.cos(math.pi * clamp(t))
    width = max(abs(turn), 0.03)
    with c.moved(x, y, scale=width * height / 70, squash=1 / width):
        shape = Box.around(0, 0, 50, 70)
        c.rect(shape, colour if turn > 0 else c.theme.tint(colour, 0.1), colour, 2, radius=7)
        if turn > 0:
            c.rect(shape.inset(6, 6), None, translucent(c.theme.on_colour, 0.6), 1.5, radius=4)
        else:
            c.text(0, 0, label, 26, colour, bold=True, room=42)


def on_circle(x: float, y: float, radius: float, turns: float) -> Point:
    """The point at an angle in turns, clockwise from the top."""
    return x + radius * math.sin(math.tau * turns), y - radius * math.cos(math.tau * turns)


def spinner(
    c: Canvas,
    x: float,
    y: float,
    radius: float,
    sectors: Sequence[tuple[float, QColor, str]],
    needle: float | None,
) -> None:
    """A wheel of (weight, colour, label) sectors from the top, with its `needle` at an angle in turns."""
    total, start = sum(weight for weight, _, _ in sectors), 0.0
    for weight, colour, label in sectors:
        share = weight / total
        c.sector(x, y, radius, start, share, colour)
        if 0 < share < 1:
            c.line((x, y), on_circle(x, y, radius, start), c.theme.card, 1.5)
        room = min(0.62 * radius, share * math.tau * 0.62 * radius)
        if room >= 0.75 * c.text_width(label, 13, True):
            place = on_circle(x, y, 0.66 * radius, start + share / 2)
            c.text(*place, label, 13, c.theme.on_colour, bold=True, room=room)
        start += share
    if needle is not None:
        with c.moved(x, y, 360 * needle, radius / 60):
            c.polygon([(0, -30), (5, 4), (0, 10), (-5, 4)], c.theme.ink, c.theme.card, 1.2)
            c.circle(0, 0, 2, c.theme.card)


def token(c: Canvas, x: float, y: float, radius: float, colour: QColor, label: str = "") -> None:
    """A counter with a rim in the ground's colour, so that it stands out from lines beneath it."""
    c.circle(x, y, radius, colour, c.theme.card, min(2, radius / 4))
    if label:
        c.text(x, y, label, radius * 1.1, c.theme.on_colour, bold=True, room=1.6 * radius)


def _pawn_shape() -> QPainterPath:
    body = QPainterPath(QPointF(-2.5, -8))
    for corner in ((2.5, -8), (11.5, 20), (-11.5, 20)):
        body.lineTo(*corner)
    body.closeSubpath()
    head = QPainterPath()
    head.addEllipse(QPointF(0, -12.5), 7.5, 7.5)
    return body.united(head)


def _person_shape() -> QPainterPath:
    shape = QPainterPath(QPointF(-11, 20))
    shape.lineTo(-11, 8)
    shape.cubicTo(-11, -6, 11, -6, 11, 8)
    shape.lineTo(11, 20)
    shape.closeSubpath()
    shape.addEllipse(QPointF(0, -12.5), 7.5, 7.5)
    return shape


_PAWN, _PERSON = _pawn_shape(), _person_shape()


def pawn(c: Canvas, x: float, y: float, height: float, colour: QColor, angle: float = 0) -> None:
    """An army piece, 0.6 times as wide as high."""
    with c.moved(x, y, angle, height / 40):
        c.path(_PAWN, colour)


def person(c: Canvas, x: float, y: float, height: float, colour: QColor, label: str = "") -> None:
    """Someone standing, 0.55 times as wide as high, with a letter or number on the chest."""
    with c.moved(x, y, scale=height / 40):
        c.path(_PERSON, colour)
        if label and height >= 26:
            c.text(0, 10, label, 13, c.theme.on_colour, bold=True, room=19)


@cache
def _walker_shape(swing: float) -> QPainterPath:
    """One outline, so that no limb shows through another when faded. Qt merges large shapes more smoothly."""
    limbs = [(0.0, -5, 0.0, 3, 9.0)]
    for side in (-1, 1):
        limbs += [(side * 2, 4, side * (3 + swing), 18, 4.4), (side * 3, -6, side * (7.5 - swing), 4, 3.4)]
    shape = QPainterPath()
    shape.addEllipse(QPointF(0, -15 * _LARGE), 5 * _LARGE, 5 * _LARGE)
    for x, y, to_x, to_y, width in limbs:
        limb = QPainterPath(QPointF(_LARGE * x, _LARGE * y))
        limb.lineTo(_LARGE * to_x, _LARGE * to_y)
        stroker = QPainterPathStroker()
        stroker.setWidth(width * _LARGE)
        stroker.setCapStyle(Qt.PenCapStyle.RoundCap)
        shape = shape.united(stroker.createStroke(limb))
    return shape


def walker(c: Canvas, x: float, y: float, height: float, colour: QColor, stride: float = 0) -> None:
    """Someone on foot. Each whole `stride` is one pace, with the legs at rest."""
    with c.moved(x, y, scale=height / 40 / _LARGE):
        c.path(_walker_shape(round(28 * math.sin(math.pi * stride)) / 4), colour)


def house(c: Canvas, x: float, ground: float, width: float, colour: QColor, label: str = "") -> None:
    """A house on `ground`, `HOUSE_HEIGHT` times as high as wide. A `label` replaces its door and window."""
    with c.moved(x, ground, scale=width / 40):
        c.rect(Box(8, -43, 5, 12), colour)
        c.rect(Box(-17, -28, 34, 28), c.theme.tint(colour, 0.3))
        c.polygon([(-20, -28), (0, -45), (20, -28)], colour, colour, 1.5)
        if label:
            c.text(0, -13, label, 18, bold=True, room=31)
        else:
            c.rect(Box(2, -18, 10, 18), colour, radius=1)
            c.rect(Box(-12, -19, 9, 9), c.theme.card, radius=1)


def tree(c: Canvas, x: float, ground: float, height: float) -> None:
    with c.moved(x, ground, scale=height / 40):
        c.rect(Box(-1.5, -16, 3, 16), c.theme.ghost)
        c.dots([(-6, -21), (6, -21), (0, -30)], 9.5, c.theme.tint(c.theme.good, 0.22))


def clock(c: Canvas, x: float, y: float, radius: float, turns: float, marks: int = 12) -> None:
    """A dial with one hand."""
    c.circle(x, y, radius, c.theme.card, c.theme.muted, 2)
    for mark in range(marks):
        ends = (on_circle(x, y, radius * reach, mark / marks) for reach in (0.8, 0.92))
        c.line(next(ends), next(ends), c.theme.ghost, 1.5)
    c.line((x, y), on_circle(x, y, 0.72 * radius, turns), c.theme.ink, 2.5)
    c.circle(x, y, 3, c.theme.ink)
