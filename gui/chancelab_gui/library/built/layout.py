"""How the sources, the draws and the measures share the stage."""

from typing import NamedTuple

from chancelab_gui.drawing.kit import Box, clamp
from chancelab_gui.library.built.readouts import rows_for

_GAP = 14


class Layout(NamedTuple):
    sources: Box
    draws: Box
    measures: Box


def _measures_height(rows: int, room: float, is_crowded: bool) -> float:
    if rows > 1:
        return rows * clamp(0.16 * room, 35, 62)
    return clamp((0.26 if is_crowded else 0.38) * room, 52, 96)


def layout_of(area: Box, sources: int, measures: int, is_crowded: bool) -> Layout:
    """The sources stand on the left, or on top if there are several and the area is high."""
    if sources > 1 and area.h >= (0.62 if sources == 2 else 0.52) * area.w and area.h >= 290:
        top, rest = area.rows(1, 0.95, gap=8)
        if measures <= 2 and not is_crowded:
            top, rest = area.rows(1, 0.55, gap=8)
            return Layout(top, *rest.columns(1.4, 0.4 + 0.35 * measures, gap=_GAP))
        foot = _measures_height(rows_for(measures, area.w), 0.85 * area.h, True)
        return Layout(top, *rest.rows(rest.h - foot - 4, foot, gap=4))
    share = (
        (0.33 if is_crowded else 0.42) if sources == 1 else 0.46 if sources == 2 else 0.58 - 0.06 * is_crowded
    )
    left, right = area.columns(share, 1 - share, gap=_GAP)
    rows, across = rows_for(measures, right.w), rows_for(measures, area.w)
    if rows == 1 or (rows == 2 and (across == 2 or area.h >= 280)):
        foot = _measures_height(rows, area.h, is_crowded)
        # A few draws and their measures stay together in the middle.
        right = right.inset(0, 0 if is_crowded else max(0, (area.h - foot - 190) / 2))
        return Layout(left, *right.rows(right.h - foot - 4, foot, gap=4))
    foot = _measures_height(across, area.h, True)
    top, bottom = area.rows(area.h - foot - 4, foot, gap=4)
    left, right = top.columns(share, 1 - share, gap=_GAP)
    return Layout(left, right, bottom)
