"""What the pictures of all sources share."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chancelab.building.meaning import Supply
from chancelab.wording import short_percent
from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.drawing.measuring import width_of
from chancelab_gui.drawing.stage import Moment
from chancelab_gui.library.built.history import History, Indices
from chancelab_gui.library.built.key import Entry, key_lines
from chancelab_gui.library.built.looks import Look, Looks
from chancelab_gui.library.built.words import LINE, write

LEAVES = 0.5
"""How far a step has come when its source has chosen, and the thing sets off for its place."""


class Spot(NamedTuple):
    """Where a thing sets off from, and how high it is there."""

    x: float
    y: float
    size: float


class Turn(NamedTuple):
    """A source's latest step, or −1, and how far that has come. `is_now` if no other has begun since."""

    at: int
    t: float
    is_now: bool

    @property
    def done(self) -> int:
        """The steps whose things have left."""
        return self.at + (self.t > LEAVES)


class SourceView:
    def __init__(self, history: History, looks: Looks, supply: Supply) -> None:
        self.history, self.looks, self.supply = history, looks, supply
        self.amounts = looks.amounts[supply]
        self.total = sum(self.amounts.values())
        self.sites = tuple(site for site in history.spans if site.supply is supply)
        self.is_emptied = any(site.keeps for site in self.sites)
        self.taken = history.taken(supply)
        self.taken_kinds = history.kinds(self.taken)

    def turn(self, m: Moment) -> Turn:
        index = self.history.latest(self.sites, m.at + 1)
        return Turn(index, m.t if index == m.at else 1, index == m.at >= 0)

    def look(self, kind: float) -> Look:
        return self.looks.of(self.supply, kind)

    def drawn(self, index: int) -> float:
        """The thing of a step, or with −1 the one that lies uppermost before any."""
        return float(self.history.things[index]) if index >= 0 else next(iter(self.amounts))

    def before(self, turn: Turn) -> int:
        return self.history.latest(self.sites, turn.at)

    def gone(self, turn: Turn) -> Indices:
        """The kinds of the things that are out."""
        return self.taken_kinds[: bisect_left(self.taken, turn.done)]

    def left_of(self, kind: int, turn: Turn) -> int:
        return int(self.amounts[kind]) - int(np.count_nonzero(self.gone(turn) == kind))

    @cached_property
    def is_fair(self) -> bool:
        return len(set(self.amounts.values())) == 1

    def chance(self, kind: int) -> str:
        return short_percent(self.amounts[kind] / self.total)

    def key(self, entries: Iterable[Entry], box: Box) -> list[list[Entry]]:
        """It leaves most of the room to the picture."""
        return key_lines(entries, len(self.amounts), box.w, min(int((0.5 * box.h - 12) / LINE), 4))

    def chances(self, box: Box) -> list[list[Entry]]:
        return self.key((Entry.of(self.look(kind), self.chance(kind)) for kind in self.amounts), box)

    def paint_count(self, c: Canvas, box: Box, turn: Turn, noun: str) -> Box:
        """How many it holds, along the foot of `box`. Gives the room that is left."""
        if box.h < 50:
            return box
        left = int(self.total) - len(self.gone(turn))
        text = f"{left:,} left" if self.is_emptied else "" if self.supply.shares else f"{left:,} {noun}"
        longer = f"{text}, and each goes back".removeprefix(", and ")
        if self.sites and not self.is_emptied and width_of(longer, 13) <= box.w:
            text = longer
        elif width_of(text) > box.w:
            text = f"{left:,}" * (width_of(f"{left:,}") <= box.w)
        write(c, box.cx, box.bottom - 8, text, box.w, 13, c.theme.muted)
        return box.inset(0, 0, 0, LINE + 2)

    def height(self, width: float) -> float:
        """The most that it can make use of."""
        raise NotImplementedError

    def paint(self, c: Canvas, box: Box, turn: Turn) -> Spot:
        raise NotImplementedError
