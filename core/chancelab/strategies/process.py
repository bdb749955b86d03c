"""A game as a graph in flat arrays, and which of its arrows can lead to an end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chancelab.runners.count.merging.flow import Row

FAR = 2**30
"""The distance of a state from which no end can be reached."""

Mask = NDArray[np.bool_]


@dataclass(eq=False)
class Process:
    """Play starts in state 0.

    Attributes:
        firsts, targets: The arrows of state s are those from `firsts[s]` up to `firsts[s + 1]`.
        signs: 1 where a player chooses an arrow and wants the goal high, −1 where low, and 0 at a draw.
        tables, table_of: Lists of chances, and the one of each state.
        ends: The goal's value in each state without arrows.
        rewards: What an arrow adds to the goal, where it adds anything.
    """

    firsts: NDArray[np.int64]
    targets: NDArray[np.int32]
    signs: NDArray[np.int8]
    tables: Sequence[list[Any]]
    table_of: NDArray[np.int32]
    ends: Mapping[int, Any]
    rewards: Mapping[int, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.signs)

    def arrows(self, state: int) -> range:
        return range(self.firsts.item(state), self.firsts.item(state + 1))

    @cached_property
    def rows(self) -> list[Row]:
        """Each state's targets and chances, for work in fractions."""
        targets, firsts, tables = self.targets.tolist(), self.firsts.tolist(), self.table_of.tolist()
        return [(targets[firsts[at] : firsts[at + 1]], self.tables[table]) for at, table in enumerate(tables)]

    @cached_property
    def sources(self) -> NDArray[np.int32]:
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.firsts))

    @cached_property
    def is_option(self) -> Mask:
        return self.signs[self.sources] != 0  # type: ignore[no-any-return]

    def chances(self) -> NDArray[np.float64]:
        """Of every arrow."""
        starts = np.cumsum([0, *map(len, self.tables)])
        every = np.array([float(chance) for table in self.tables for chance in table])
        places = np.repeat(starts[self.table_of] - self.firsts[:-1], np.diff(self.firsts))
        places += np.arange(len(places))
        return every.take(places)

    @cached_property
    def _backwards(self) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """As `firsts`, for the arrows in the order of their targets."""
        counts = np.bincount(self.targets, minlength=len(self))
        return np.concatenate([[0], np.cumsum(counts)]), np.argsort(self.targets).astype(np.int32)

    def distances(self, allowed: Mask) -> NDArray[np.int32]:
        """The fewest of these arrows that lead from each state to an end."""
        (firsts, arrows), found = self._backwards, np.full(len(self), FAR, np.int32)
        front, distance = np.array(list(self.ends), np.int64), 0
        while len(front):
            found[front], distance = distance, distance + 1
            into = arrows[spans(firsts[front], firsts[front + 1] - firsts[front])]
            before = self.sources[into[allowed[into]]]
            front = np.unique(before[found[before] == FAR])
        return found

    def ending(self, allowed: Mask) -> tuple[Mask, NDArray[np.int32]]:
        """Those of the arrows after which play can still be sure to end, with the distances along them."""
        while True:
            distances = self.distances(allowed)
            is_lost = distances == FAR
            is_lost[self.sources[is_lost[self.targets] & ~self.is_option]] = True
            kept = allowed & ~is_lost[self.targets] & ~is_lost[self.sources]
            if (kept == allowed).all():
                return kept, distances
            allowed = kept

    def nearest(self, allowed: Mask, distances: NDArray[np.int32]) -> NDArray[np.int64]:
        """For each state, the place of the first of these arrows that is nearest to an end."""
        places = np.zeros(len(self), np.int64)
        states = np.flatnonzero(self.signs)
        sizes = self.firsts[states + 1] - self.firsts[states]
        arrows, starts = spans(self.firsts[states], sizes), np.cumsum(sizes) - sizes
        far = np.where(allowed[arrows], distances[self.targets[arrows]], FAR + 1).astype(np.int64)
        if len(states):
            ranks = far << 16 | arrows - np.repeat(self.firsts[states], sizes)
            places[states] = np.minimum.reduceat(ranks, starts) & 0xFFFF
        return places


def spans(firsts: NDArray[Any], sizes: NDArray[Any]) -> NDArray[np.int64]:
    """The ranges of these sizes from these numbers, one after another."""
    return np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())  # type: ignore[no-any-return]
