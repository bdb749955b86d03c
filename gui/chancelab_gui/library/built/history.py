"""A built experiment's trial, arranged so that any moment of it is quick to look up."""

from bisect import bisect_left
from functools import cached_property
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from chancelab import Replay
from chancelab.building.meaning import Reading, Site, Supply
from chancelab.building.plan import Plan
from chancelab.building.telling import Took, value_text
from chancelab_gui.drawing.kit import phase

Indices = NDArray[np.int64]
Floats = NDArray[np.float64]


class History:
    """`spans` has the indices of each site's steps, which follow each other. `done` counts steps."""

    def __init__(self, replay: Replay) -> None:
        self.steps: tuple[Took, ...] = replay.steps
        self.plan: Plan = self.steps[0].plan
        self.params, self.measures = replay.params, replay.measures
        self.table = self.plan.table.at(self.params)
        self.is_whole = bool(replay.measures) and not replay.skipped
        edges = [bisect_left(self.steps, at, key=attrgetter("at")) for at in range(len(self.plan.sites) + 1)]
        self.spans = {site: range(edges[at], edges[at + 1]) for at, site in enumerate(self.plan.sites)}
        self.things: Floats = np.fromiter(map(attrgetter("thing"), self.steps), float, len(self.steps))

    @cached_property
    def worths(self) -> Floats:
        """The value of each kind that has one."""
        return np.asarray(np.array(self.table.units, float) / float(self.table.scale))

    def indices(self, sites: tuple[Site, ...]) -> Indices:
        spans = [self.spans[site] for site in sites]
        return np.concatenate([np.arange(0), *(np.arange(span.start, span.stop) for span in spans)])

    def kinds(self, indices: Indices) -> Indices:
        return self.things[indices].astype(np.int64)

    def alike(self, by: str) -> Indices:
        """For each kind, the first that is alike to it."""
        table = self.plan.table
        alike = np.arange(len(table))
        alike[table.cards.start : table.cards.stop] = [table.alike(card, by) for card in table.cards]
        return alike

    def values(self, site: Site) -> Floats:
        span = self.spans[site]
        things = self.things[span.start : span.stop]
        return things if site.supply.continuous else self.worths[things.astype(np.int64)]

    def taken(self, supply: Supply) -> Indices:
        """The steps whose things stay out of a source."""
        return self.indices(tuple(site for site in self.spans if site.supply is supply and site.keeps))

    def latest(self, sites: tuple[Site, ...], done: int) -> int:
        """The last of their steps that is done, or −1."""
        spans = (self.spans[site] for site in sites)
        return max((min(span.stop, done) - 1 for span in spans if span and span.start < done), default=-1)

    def decided(self, site: Site, position: float) -> float:
        """From 0 to 1 as the draw lands that comes just before a site's step, if the trial gets so far."""
        start = self.spans[site.action.sites[0]].start
        return phase(position - start, -0.3, 0) if self.is_whole or start < len(self.steps) else 0

    def so_far(self, reading: Reading, done: int) -> str:
        if done > len(self.steps):
            value = self.measures.get(reading.name)
        else:
            index = self.latest(reading.sites, done)
            value = self.steps[index].so_far.get(reading.index) if index >= 0 else None
        return "" if value is None else value_text(reading, value)
