"""A draw on its way from its source to its place."""

from typing import NamedTuple

from chancelab_gui.drawing.kit import Box, Canvas, Point, ease, lerp, phase
from chancelab_gui.drawing.stage import Moment
from chancelab_gui.library.built.looks import Look
from chancelab_gui.library.built.pieces import paint_piece
from chancelab_gui.library.built.sources.base import LEAVES, Spot

_PIECES = 32


class Target(NamedTuple):
    """Where a piece is to land. `is_clear` if no other lies above that."""

    look: Look
    label: str
    place: Box
    is_clear: bool


def paint_flight(c: Canvas, m: Moment, spot: Spot, target: Target, has_trail: bool) -> None:
    place, flown = target.place, ease(phase(m.t, LEAVES, 1))
    higher = min(spot.y, place.cy)
    # The arc rises three quarters of the way to its two guiding points, and must stay on the stage.
    ceiling = min(higher, c.area.y + (spot.size + place.h) / 4)
    lift = max(higher - 0.3 * abs(place.cx - spot.x) - 12, (ceiling - (spot.y + place.cy) / 8) / 0.75)

    def at(u: float) -> Point:
        x = lerp(spot.x, place.cx, 0.3 * u + 0.7 * u * u * (3 - 2 * u))
        return x, (1 - u) ** 3 * spot.y + 3 * u * (1 - u) * lift + u**3 * place.cy

    if has_trail and target.is_clear and flown:
        points = (at(flown * piece / _PIECES) for piece in range(_PIECES + 1))
        with c.faded(1 - phase(m.ending, 0, 0.4)):
            c.polyline(
                (each for each in points if not place.inset(-3, -3).holds(each)), c.theme.ghost, 2, True
            )
    if LEAVES < m.t < 1:
        with c.moved(*at(flown), scale=lerp(spot.size / place.h, 1, flown**0.6)):
            paint_piece(c, target.look, Box.around(0, 0, place.w, place.h), target.label)
