"""The lanes that draws are laid out in, one for each step or group, and how they share their room."""

import math
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from chancelab.building.declaring import feasible
from chancelab.building.meaning import Site
from chancelab_gui.drawing.kit import Box
from chancelab_gui.drawing.measuring import elided, width_of
from chancelab_gui.library.built.history import History
from chancelab_gui.library.built.looks import Looks
from chancelab_gui.library.built.pieces import piece_width
from chancelab_gui.library.built.words import LINE

_LEAST, _LEAST_CARD, _LEAST_NAMED = 18, 28, 26
_MOST_SHOWN, _MOST_CARDS, _MOST_LATEST, _MOST_MEASURED = 200, 104, 100, 120
_NARROWEST, _GAP, _LONGEST_NAME = 88, 16, 96
_MOST_BESIDE_PATH, _MOST_TOGETHER, _LARGEST = 12, 12, 76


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
                places = int(min(most, math.ceil(4 * 1.5 ** max(0, math.ceil(math.log(places / 4, 1.5))))))
            shown = [looks.of(site.supply, thing) for thing in _sample(history, looks, site)]
            short = max((look.short for look in shown), key=width_of)
            name = max((named(look.name) for look in shown), key=width_of)
            is_named = shown[0].shape in ("chip", "die") and any(look.name != look.short for look in shown)
            lanes.append(Lane(site, span, places, bool(action.until), shown[0].shape, short, name * is_named))
    return lanes


def _sample(history: History, looks: Looks, site: Site) -> list[float]:
    """Things to size the places by. If few are possible it has them all, so that no place is a hint."""
    span, held = history.spans[site], looks.amounts[site.supply]
    if 0 < len(held) <= _MOST_MEASURED or not span:
        return [*islice(held, _MOST_MEASURED)] or [0]
    things = np.unique(history.things[span.start : span.stop])
    return [*things[:: len(things) // _MOST_MEASURED + 1].tolist(), float(things[-1])]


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


def _filling(lane: Lane, width: float, height: float, size: float, is_named: bool) -> Grid:
    """With as many places as there is room for."""
    wide = piece_width(lane.shape, lane.name if is_named else lane.short, size)
    gap = Grid(size, wide, 0, 0, is_named).gap
    return Grid(size, wide, int(width / (wide + gap)), int(height / (size + gap)), is_named)


def _grid(lane: Lane, width: float, height: float, largest: float) -> Grid:
    """As large as holds all its places, with a preference for one row. Or else one for the latest draws."""
    is_card = lane.shape == "card"
    largest, most = (
        max(lane.least, largest * (1.4 if is_card else 1)),
        _MOST_CARDS if is_card else _MOST_SHOWN,
    )
    ways = [(min(largest, 54), _LEAST_NAMED, True)] * bool(lane.name) + [(largest, lane.least, False)]
    for top, least, is_named in ways if lane.places <= most else ():
        grids = [_filling(lane, width, height, size, is_named) for size in range(int(top), least - 1, -2)]
        grids.append(_filling(lane, width, height, least, is_named))
        if grids := [grid for grid in grids if grid.columns * grid.rows >= lane.places]:
            grid = max(grids, key=lambda grid: grid.size * (1.6 if grid.columns >= lane.places else 1))
            rows = math.ceil(lane.places / grid.columns)
            return grid._replace(columns=math.ceil(lane.places / rows), rows=rows)
    grid = _filling(lane, width, height, lane.least + 4 * (height > 100), False)
    columns = max(1, grid.columns - grid.columns % 5 * (grid.columns >= 10))
    rows = max(1, min(grid.rows, _MOST_LATEST // columns))
    return grid._replace(width=min(grid.width, width), columns=columns, rows=rows)


class Placed(NamedTuple):
    """`box` is all a lane's room, of which `head` is for its heading."""

    lane: Lane
    box: Box
    head: float
    grid: Grid


def _placed(lane: Lane, box: Box, is_titled: bool, largest: float) -> Placed:
    head = LINE * is_titled
    if lane.has_path:
        strip = Lane(lane.site, lane.span, _MOST_BESIDE_PATH, True, lane.shape, lane.short, "")
        return Placed(lane, box, head, _grid(strip, box.w, 36, 28))
    grid = _grid(lane, box.w, box.h - head - lane.foot, largest)
    if grid.columns * grid.rows < lane.places:
        return Placed(lane, box, LINE, _grid(lane, box.w, box.h - LINE - lane.foot, largest))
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
        y += min(room.h, needed + 8)
    drop = box.y + (box.h - found[-1].box.bottom) / 2
    return [each._replace(box=each.box._replace(y=each.box.y + drop)) for each in found]


def _worth(placed: list[Placed]) -> tuple[float, float]:
    """The share in sight of the fullest lane, and the smallest pieces' size, with a bonus for one row."""
    shares = [
        min(p.box.w / 240, p.box.h / 110) if p.lane.has_path else p.grid.columns * p.grid.rows / p.lane.places
        for p in placed
    ]
    sizes = [p.grid.size * _LEAST / p.lane.least * (1.3 if p.grid.rows == 1 else 1) for p in placed]
    return min(1, *shares), min(sizes)


def _page(lanes: list[Lane], box: Box, is_titled: bool) -> list[Placed]:
    """Empty if they do not fit."""
    widest = max(1, min(len(lanes), int((box.w + _GAP) / (_NARROWEST + _GAP))))
    ways = {
        columns: _in_columns(lanes, box, columns, is_titled, _LARGEST) for columns in range(1, widest + 1)
    }
    columns = max(ways, key=lambda columns: _worth(ways[columns]) if ways[columns] else (-1, -1))
    if len(lanes) == 1 or not ways[columns]:
        return ways[columns]
    # Lanes look alike if none has pieces much larger than another's.
    size = min(each.grid.size / (1.4 if each.lane.shape == "card" else 1) for each in ways[columns])
    return _in_columns(lanes, box, columns, is_titled, max(size, 34))


def pages_of(lanes: list[Lane], box: Box) -> list[list[Placed]]:
    """All on one page, or on as few equal pages as will hold them."""
    count = min(len(lanes), _MOST_TOGETHER)
    while True:
        count = math.ceil(len(lanes) / math.ceil(len(lanes) / count))
        pages = [_page(lanes[at : at + count], box, len(lanes) > 1) for at in range(0, len(lanes), count)]
        if all(pages):
            return pages
        count -= 1
