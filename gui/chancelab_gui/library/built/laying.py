"""The pieces of one lane. If there are more than it has room for, the earliest slide out of sight."""

import math
from itertools import groupby
from typing import NamedTuple

from chancelab_gui.drawing.kit import Box, Canvas, clamp, ease, lerp, phase
from chancelab_gui.drawing.stage import Moment
from chancelab_gui.library.built.history import History
from chancelab_gui.library.built.lanes import Placed, named
from chancelab_gui.library.built.looks import PALE, Look, Looks, colours
from chancelab_gui.library.built.marks import Marks
from chancelab_gui.library.built.pieces import corner, paint_piece, paint_place
from chancelab_gui.library.built.sources.base import LEAVES

_RINGED = 28
"""Smaller pieces have no room for a ring, so those that do not match are made pale instead."""


class Laid(NamedTuple):
    """The latest draw's place, how many draws are out of sight, and the room that is spare below."""

    place: Box
    earlier: int
    spare: float


class Laying:
    def __init__(self, history: History, looks: Looks, marks: Marks) -> None:
        self._history, self._looks, self._marks = history, looks, marks

    def piece(self, placed: Placed, index: int) -> tuple[Look, str]:
        """That of a step, with its label."""
        look = self._looks.of(placed.lane.site.supply, float(self._history.things[index]))
        return look, named(look.name) if placed.grid.is_named else look.short

    def paint(self, c: Canvas, placed: Placed, room: Box, m: Moment) -> Laid:
        """All but a draw on its way. A lane with no fixed number keeps what it has in the middle."""
        lane, grid = placed.lane, placed.grid
        begun = int(clamp(m.at + 1 - lane.span.start, 0, len(lane.span)))
        is_moving = m.at in lane.span and m.t < 1
        making = ease(phase(m.t, 0, LEAVES)) if is_moving else 1
        before, after = max(1, begun - 1), max(1, begun)
        # Rows slide up, but a single row slides to the left.
        line, lines = (1, grid.columns) if grid.rows == 1 else (grid.columns, grid.rows)
        reach = lerp(math.ceil(before / line), math.ceil(after / line), making)
        slid = max(0, reach - lines)
        columns = min(lerp(before, after, making), grid.columns) if lane.is_open else grid.columns
        rows = min(reach, grid.rows) if lane.is_open else grid.rows
        across, down = grid.width + grid.gap, grid.size + grid.gap
        left, top = room.cx - (columns - 1) * across / 2, room.cy - (rows - 1) * down / 2

        def cell(place: int) -> Box:
            row, column = (0, place - slid) if grid.rows == 1 else (place // line - slid, place % line)
            return Box.around(left + column * across, top + row * down, grid.width, grid.size)

        first, landed = int(slid) * line, begun - is_moving
        last = min(after if lane.is_open else lane.places, (math.ceil(slid) + lines) * line)
        staying = min(math.ceil(slid) * line, landed)
        with c.faded(1 - 2 * (slid % 1)):
            self._paint_drawn(c, placed, {at: cell(at) for at in range(first, staying)}, m)
        with c.faded(making if (lane.is_open and begun > 1) or slid % 1 else 1):
            for place in range(landed, last):
                paint_place(c, lane.shape, cell(place))
        self._paint_drawn(c, placed, {at: cell(at) for at in range(staying, landed)}, m)
        return Laid(cell(after - 1), round(slid) * line, (room.h - rows * down) / 2)

    def _paint_drawn(self, c: Canvas, placed: Placed, cells: dict[int, Box], m: Moment) -> None:
        if not cells:
            return
        lane, grid, theme = placed.lane, placed.grid, c.theme
        matched = self._marks.matched[lane.span.start : lane.span.stop]
        picked = self._marks.picked(m.at + (m.t == 1))[lane.span.start :]
        pad, ring = 0.38 * grid.gap + 0.8, 0.2 * grid.gap + 1.2
        for (is_picked, _), run in groupby(cells, lambda place: (bool(picked[place]), cells[place].y)):
            if is_picked:
                boxes = [cells[place] for place in run]
                band = boxes[0]._replace(w=boxes[-1].right - boxes[0].x).inset(-pad, -pad)
                c.rect(
                    band, theme.tint(theme.gold, 0.4), theme.gold, 1.5, corner(lane.shape, grid.size) + pad
                )
        is_ringed = grid.size >= _RINGED or lane.shape == "card"
        is_wall = (
            lane.places > 40 and lane.site.supply.kind != "spinner" and lane.shape == "chip" and not lane.name
        )
        is_sifted = not is_ringed and (is_wall or matched.any())
        for place, cell in cells.items():
            look, label = self.piece(placed, lane.span.start + place)
            if is_sifted and not matched[place] and not picked[place]:
                look = look._replace(shade=PALE)
            elif is_ringed and matched[place] and not picked[place]:
                hue, _, rim = colours(theme, look.hue, look.shade)
                radius = corner(lane.shape, cell.h) + ring
                c.rect(cell.inset(-ring, -ring), None, rim or hue, clamp(ring / 2, 1.2, 2), radius)
            paint_piece(c, look, cell, label)
