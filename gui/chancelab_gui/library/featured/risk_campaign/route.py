"""The row of territories, which scrolls with the army if it is long."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtGui import QColor

from chancelab.solvers.risk.rule_sets import own_words
from chancelab_gui.drawing.kit import Box, Canvas, blend, clamp, pawn, phase, pop, pulse, translucent

_NARROWEST, _WIDEST = 76, 150


class Front(NamedTuple):
    """Where a campaign stands.

    Attributes:
        reached: The army's place: 0 at home, 1 in the first territory, and between them on the march.
        attackers: The army's size.
        territory: The one under attack, from 0, in which `defenders` are left.
        engaged: From 0 to 1 as that attack begins.
        over: From 0 to 1 as the campaign ends.
    """

    reached: float
    attackers: int
    territory: int
    defenders: int
    engaged: float
    over: float


def paint_route(
    c: Canvas, box: Box, held: Sequence[int], own: Sequence[str], front: Front, passing: Sequence[str]
) -> None:
    """`held` has each territory's defenders at the start, `own` its rules, and `passing` any known chance."""
    places = len(held) + 1
    shown = min(places, int(box.w / _NARROWEST))
    pitch = min(box.w / shown, _WIDEST)
    scroll = clamp(front.reached + 1 - shown / 2, 0, places - shown)
    left = box.cx - shown * pitch / 2 - scroll * pitch
    row = box.inset(0, 17, 0, 23 if passing and shown < places else 18)
    for place in range(int(scroll), min(int(scroll) + shown + 1, places)):
        tile = Box(left + place * pitch + 4, row.y, pitch - 8, row.h)
        with c.faded(1 - 2.5 * max(scroll - place, place - scroll - shown + 1, 0)):
            _territory(c, tile, place, held, front)
            if place and own[place - 1]:
                rules, room = own_words(own[place - 1]), tile.w - 24
                c.text(tile.right - 3, tile.y - 8, rules, 12, c.theme.cool, align="right", room=room)
            if passing and place:
                with c.faded(phase(place - scroll, 0.7, 1)):
                    c.text(tile.cx, row.bottom + 11, passing[place - 1], 12, c.theme.good, bold=True)
    if passing:
        words = "chance to get past" if pitch > 110 else "gets past"
        c.text(left + (scroll + 0.5) * pitch, row.bottom + 11, words, 12, c.theme.good)
    if shown < places:
        _overview(c, Box(box.x + 4, row.bottom + (20 if passing else 9), box.w - 8, 3), len(held), front)
    with c.faded(1 if front.attackers else 1 - phase(front.over, 0, 0.4)):
        _army(c, left + (front.reached + 0.5 + 0.14 * pulse(front.engaged)) * pitch, row, pitch, front)


def _territory(c: Canvas, tile: Box, place: int, held: Sequence[int], front: Front) -> None:
    theme, taken = c.theme, phase(front.reached - place + 1, 0.2, 0.7)
    colour = blend(theme.cool, theme.warm, taken)
    attacked = place == front.territory + 1 and taken < 1
    c.rect(
        tile, theme.tint(colour, 0.14), translucent(colour, front.engaged) if attacked else None, 2, radius=9
    )
    c.text(tile.x + 3, tile.y - 8, f"{place}" if place else "home", 12, theme.muted, align="left")
    if taken < 0.5:
        defenders = held[place - 1] if place > front.territory + 1 else front.defenders * attacked
        _count(c, tile.cx, tile.cy, defenders, theme.cool if defenders else theme.muted, 1 - 2 * taken)
    else:
        uncovered = max(front.reached - place, 0 if front.attackers else front.over)
        _count(c, tile.cx, tile.cy, 1, theme.warm, phase(uncovered, 0.4, 0.9))


def _count(c: Canvas, x: float, y: float, armies: int, colour: QColor, t: float = 1) -> None:
    """A pawn and a number, centred together."""
    if t <= 0:
        return
    width = c.text_width(f"{armies:,}", 16, True) + 16
    with c.moved(x, y, scale=pop(t)):
        pawn(c, 5 - width / 2, 0, 19, colour)
        c.text(16 - width / 2, 0, f"{armies:,}", 16, colour, bold=True, align="left")


def _army(c: Canvas, x: float, row: Box, pitch: float, front: Front) -> None:
    """The attackers, as a counter that points the way."""
    y, half = row.cy - 6 * pulse(front.reached % 1), min(pitch / 2 - 7, 44)
    high, point = row.h / 2 - 7, 9 * (1 - front.over)
    corners = ((-half, -high), (half - point, -high), (half, 0), (half - point, high), (-half, high))
    c.polygon([(x + 0.96 * dx, y + dy) for dx, dy in corners], c.theme.warm, c.theme.warm, 5)
    _count(c, x - point / 4, y, front.attackers, c.theme.on_colour)


def _overview(c: Canvas, box: Box, count: int, front: Front) -> None:
    """The whole of a long row, as a bar."""
    for number, part in enumerate(box.columns(*[1] * count, gap=2)):
        c.rect(part, blend(c.theme.ghost, c.theme.warm, front.reached - number))
