"""How the sources, the draws and the measures share the stage."""

from typing import NamedTuple

from chancelab_gui.drawing.kit import Box, clamp
from chancelab_gui.library.built.readouts import rows_for

_GAP = 14
_SHARES = {1: (0.42, 0.33), 2: (0.48, 0.44), 3: (0.66, 0.52)}
"""The part of the width for so many sources, beside a few draws and beside a crowd."""


class Layout(NamedTuple):
    sources: Box
    draws: Box
    measures: Box


def _split(box: Box, rows: int, room: float, share: float) -> list[Box]:
    """With the measures' `rows` at the foot. One row gets a `share` of the stage's height, its `room`."""
    foot = rows * clamp(0.15 * room, 35, 62) if rows > 1 else clamp(share * room, 52, 96)
    return box.rows(box.h - foot - 4, foot, gap=4)


def layout_of(area: Box, sources: int, measures: int, is_crowded: bool) -> Layout:
    """The sources stand on the left, unless the area is high enough to have them on top."""
    if area.h >= 290 and area.h >= (0.53 if sources > 2 else 0.66) * area.w:
        return _stacked(area, sources, measures, is_crowded)
    share = _SHARES.get(sources, (0.56, 0.5))[is_crowded]
    share = min(share, 0.6) if area.w > 600 else share
    left, right = area.columns(share, 1 - share, gap=_GAP)
    rows, across = rows_for(measures, right.w), rows_for(measures, area.w)
    if rows == 1 or (rows == 2 and (across == 2 or area.h >= 280)):
        draws, foot = _split(right, rows, area.h, 0.26 if is_crowded or sources > 1 else 0.34)
        # A few draws leave headroom for the next to fly over them.
        return Layout(left, draws if is_crowded or sources > 1 else draws.inset(0, 0.2 * draws.h, 0, 0), foot)
    top, foot = _split(area, across, area.h, 0.26)
    left, right = top.columns(share, 1 - share, gap=_GAP)
    return Layout(left, right, foot)


def _stacked(area: Box, sources: int, measures: int, is_crowded: bool) -> Layout:
    if sources == 1:
        top, draws = area.rows(1, 1.05 if is_crowded else 0.45, gap=10)
        left, right = top.columns(1, 1.15 if measures > 1 else 0.9, gap=_GAP)
        height = min(top.h, rows_for(measures, right.w) * 90)
        return Layout(left, draws, Box.around(right.cx, right.cy, right.w, height))
    if measures <= 2 and not is_crowded:
        top, rest = area.rows(1, 0.5, gap=8)
        draws, right = rest.columns(1.7, 0.4 + 0.35 * measures, gap=_GAP)
        return Layout(top, draws, right)
    top, rest = area.rows(1, 1.2 if measures > 4 else 1, gap=8)
    draws, foot = _split(rest, rows_for(measures, area.w), 0.8 * area.h, 0.24)
    return Layout(top, draws, foot)
