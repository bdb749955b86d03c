"""The lanes that draws are laid out in, one for each step or group, and how they share their room."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chancelab.building.declaring import feasible
from chancelab.building.meaning import Site
from chancelab_gui.drawing.kit import Box
from chancelab_gui.library.built.history import History
from chancelab_gui.library.built.looks import Looks
from chancelab_gui.library.built.pieces import piece_width
from chancelab_gui.library.built.words import LINE, elided, width_of

_LEAST, _LEAST_CARD, _LEAST_NAMED = 18, 32, 26
_MOST_SHOWN, _MOST_CARDS, _MOST_MEASURED = 200, 104, 120
_NARROWEST, _GAP, _LONGEST_NAME = 92, 10, 96
MOST_BESIDE_PATH = 12


@dataclass(frozen=True, eq=False)
class Lane:
    """Of an "if", `site` is the way that it went.

    Attributes:
        places: How many draws it has room for. If it `is_open`, that does not give their number away.
        short, name: The widest of its things' labels. There is no `name` if they go by their letters.
    """

    site: Site
    span: range
    places: int
    is_open: bool
    shape: str
    short: str
    name: str

    @property
    def has_path(self) -> bool:
        return self.site.action.until == "total"

    @property
    def foot(self) -> float:
        """The room for what is still missing."""
        return (LINE + 6) * (self.site.action.until == "all")

    @property
    def least(self) -> int:
        return _LEAST_CARD if self.shape == "card" else _LEAST


def named(name: str) -> str:
    return elided(name, _LONGEST_NAME, bold=True)


def lanes_of(history: History, looks: Looks) -> list[Lane]:
    extents, lanes = feasible(history.plan, history.params).extents, []
    for action in history.plan.actions:
        ways = [site for site in action.sites if history.spans[site]] or action.sites
        for site in action.sites if action.groups else ways[:1]:
            span, (least, most) = history.spans[site], extents[site]
            places = max(len(span), least)
            if action.until:
                places = int(min(most, max(4, 2 ** math.ceil(math.log2(places)))))
            things = np.unique(history.things[span.start : span.stop])
            sample = [*things[:: len(things) // _MOST_MEASURED + 1].tolist(), *things[-1:].tolist()]
            shown = [
                looks.of(site.supply, each) for each in sample or list(looks.amounts[site.supply])[:1] or [0]
            ]
            short = max((look.short for look in shown), key=width_of)
            name = max((named(look.name) for look in shown), key=width_of)
            is_named = shown[0].shape in ("chip", "die") and any(look.name != look.short for look in shown)
            lanes.append(Lane(site, span, places, bool(action.until), shown[0].shape, short, name * is_named))
    return lanes


class Grid(NamedTuple):
    """The size of a lane's pieces, how many are in sight, and whether they have their whole names."""

    size: float
    width: float
    columns: int
    rows: int
    is_named: bool

    @property
    def gap(self) -> float:
        return max(2, 0.3 * self.size - 4)

    @property
    def height(self) -> float:
        return self.rows * (self.size + self.gap)


def grid_of(lane: Lane, width: float, height: float, largest: float) -> Grid:
    """As large as holds all its places, or else as small as is legible."""
    largest = max(lane.least, largest * (1.45 if lane.shape == "card" else 1))
    most = _MOST_CARDS if lane.shape == "card" else _MOST_SHOWN
    tries = [(size, True) for size in range(int(min(largest, 44)), _LEAST_NAMED - 1, -1) if lane.name]
    for size, is_named in (*tries, *((size, False) for size in range(int(largest), lane.least - 1, -1))):
        wide = min(piece_width(lane.shape, lane.name if is_named else lane.short, size), 9 * size)
        gap = Grid(size, wide, 0, 0, is_named).gap
        columns, rows = int(width / (wide + gap)), int(height / (size + gap))
        if lane.places <= min(columns * rows, most):
            rows = math.ceil(lane.places / columns)
            return Grid(size, wide, math.ceil(lane.places / rows), rows, is_named)
    columns = max(1, columns - columns % 5 * (columns >= 10))
    return Grid(size, min(wide, width), columns, max(1, min(rows, most // columns)), False)


class Placed(NamedTuple):
    """`box` is all a lane's room, of which `head` is for its heading."""

    lane: Lane
    box: Box
    head: float
    grid: Grid


def _placed(lane: Lane, box: Box, is_titled: bool, largest: float) -> Placed:
    head = LINE * is_titled
    if lane.has_path:
        strip = Lane(lane.site, lane.span, MOST_BESIDE_PATH, True, lane.shape, lane.short, "")
        return Placed(lane, box, head, grid_of(strip, box.w, 38, 28))
    grid = grid_of(lane, box.w, box.h - head - lane.foot, largest)
    if grid.columns * grid.rows < lane.places:
        return Placed(lane, box, LINE, grid_of(lane, box.w, box.h - LINE - lane.foot, largest))
    return Placed(lane, box, head, grid)


def _lowest(lane: Lane) -> float:
    return LINE + (50 if lane.has_path else lane.least + 6 + lane.foot)


def _in_columns(lanes: list[Lane], box: Box, columns: int, is_titled: bool, largest: float) -> list[Placed]:
    """Empty if they do not fit. Each row is as high as it needs, and all stand together in the middle."""
    rows = [lanes[at : at + columns] for at in range(0, len(lanes), columns)]
    lows = [max(map(_lowest, row)) for row in rows]
    spare = box.h - sum(lows)
    if spare < 0 and len(rows) > 1:
        return []
    weights = [max(9 if lane.has_path else min(lane.places, 36) ** 0.5 for lane in row) for row in rows]
    found, y = [], 0.0
    for row, low, weight in zip(rows, lows, weights, strict=True):
        room = Box(box.x, y, box.w, low + spare * weight / sum(weights))
        cells = room.columns(*(8 if lane.has_path else min(lane.places, 9) ** 0.5 for lane in row), gap=_GAP)
        cells = (
            cells if min(cell.w for cell in cells) >= _NARROWEST else room.columns(*[1] * len(row), gap=_GAP)
        )
        placed = [_placed(lane, cell, is_titled, largest) for lane, cell in zip(row, cells, strict=True)]
        needed = max(260 if p.lane.has_path else p.head + p.grid.height + p.lane.foot for p in placed)
        found += [each._replace(box=each.box._replace(h=min(room.h, needed))) for each in placed]
        y += min(room.h, needed + _GAP)
    drop = box.y + (box.h - found[-1].box.bottom) / 2
    return [each._replace(box=each.box._replace(y=each.box.y + drop)) for each in found]


def _worth(placed: list[Placed]) -> tuple[float, float]:
    """The share in sight of the most crowded lane, and the size of the smallest pieces."""
    shares = [
        min(p.box.w / 240, p.box.h / 110) if p.lane.has_path else p.grid.columns * p.grid.rows / p.lane.places
        for p in placed
    ]
    return min(1, *shares), min(each.grid.size * _LEAST / each.lane.least for each in placed)


def pages_of(lanes: list[Lane], box: Box) -> list[list[Placed]]:
    """All on one page, unless there are too many."""
    is_titled, widest = len(lanes) > 1, max(1, int((box.w + _GAP) / (_NARROWEST + _GAP)))
    pages = []
    while lanes:
        for count in range(min(len(lanes), 12), 0, -1):
            ways = range(1, min(count, widest) + 1)
            fitting = [(each, _in_columns(lanes[:count], box, each, is_titled, 58)) for each in ways]
            if fitting := [each for each in fitting if each[1]]:
                break
        columns, placed = max(fitting, key=lambda each: _worth(each[1]))
        # Lanes look alike if none has pieces much larger than another's.
        pages.append(
            _in_columns(lanes[:count], box, columns, is_titled, max(_worth(placed)[1], 34))
            if count > 1
            else placed
        )
        lanes = lanes[count:]
    return pages
