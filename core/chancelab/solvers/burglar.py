"""Counts the walks along a street that never land on a house twice.

Such a walk is one unbranched chain of hops. Sweep along the street, and link each new house to at
most two of the `reach` houses before it. What may follow depends only on the loose ends among
those houses, so there are finitely many states: the transfer-matrix method.

A state gives each house in reach a *mate*: itself if untouched, the house at the other end of its
piece of chain, `_BEHIND` if that end is out of reach, or `_FULL` if the house takes no more links.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

_FULL, _BEHIND = 14, 15
_NEGLIGIBLE = 1e-15
_WHOLE = -1
"""Stands for a finished chain in place of a next state."""

Numbers = NDArray[np.int64]


def _linkings(states: NDArray[np.int8]) -> Iterator[tuple[int, Numbers, NDArray[np.int8], NDArray[np.bool_]]]:
    """Each way to link a new house: its links, the states that allow it, their mates, and which close."""
    new = states.shape[1]
    widened = np.column_stack([states, np.full(len(states), new, np.int8)])
    for links in range(3):
        for houses in combinations(range(new), links):
            rows, mates, closed = np.arange(len(states)), widened, np.zeros(len(states), bool)
            for house in houses:
                free = (mates[:, house] != _FULL) & (mates[:, house] != new) & (mates[:, new] != _FULL)
                rows, mates = rows[free], mates[free]
                one, other = mates[:, house].copy(), mates[:, new].copy()
                mates[:, [house, new]] = _FULL
                for end, mate in ((one, other), (other, one)):
                    near = np.flatnonzero(end != _BEHIND)
                    mates[near, end[near]] = mate[near]
                closed = (one == _BEHIND) & (other == _BEHIND)
            yield links, rows, mates, closed


def _transitions(reach: int) -> tuple[int, list[tuple[Numbers, Numbers]]]:
    """The number of states, and the moves (from, to) with 0, 1 and 2 links. State 0 is the empty street."""
    shifts = 4 * np.arange(reach)
    known = fresh = np.array([(np.arange(reach) << shifts).sum()])
    moves: list[list[Numbers]] = [[np.empty((2, 0), np.int64)] for _ in range(3)]
    while len(fresh):
        reached = []
        for links, rows, mates, closed in _linkings((fresh[:, None] >> shifts & 15).astype(np.int8)):
            behind = (mates == _BEHIND).sum(axis=1)
            paired = ((mates < _FULL) & (mates != np.arange(reach + 1))).sum(axis=1)
            pieces = behind + paired // 2 + closed
            whole = fresh[rows[(pieces == 1) & (links > 0)]]
            # The oldest house drops out of reach. A chain has only two ends to leave behind.
            strands = (mates[:, 0] > 0) & (mates[:, 0] < _FULL)
            open_ = (pieces > 0) & ~closed & (mates[:, 0] != _BEHIND) & (behind + strands <= 2)
            kept = mates[open_, 1:].astype(np.int64)
            after = (np.where(kept == 0, _BEHIND, kept - (kept < _FULL)) << shifts).sum(axis=1)
            moves[links] += [np.stack([fresh[rows[open_]], after]), np.stack([whole, 0 * whole + _WHOLE])]
            reached.append(after)
        fresh = np.setdiff1d(np.concatenate(reached), known)
        known = np.concatenate([known, fresh])
    codes = np.append(known, _WHOLE)
    order = np.argsort(codes)
    numbered = (order[np.searchsorted(codes[order], np.hstack(parts))] for parts in moves)
    return len(codes), [(pair[0], pair[1]) for pair in numbered]


@cache
def safe_walks(reach: int) -> tuple[float, ...]:
    """How many walks of 0, 1, 2, … moves avoid every earlier house, until their share is negligible.

    Counts below 2⁵³ are exact.
    """
    size, moves = _transitions(reach)

    def moved(ways: NDArray[np.float64], links: int) -> NDArray[np.float64]:
        source, target = moves[links]
        return np.asarray(np.bincount(target, ways[source], size), dtype=np.float64)

    earlier, latest = np.zeros(size), np.zeros(size)
    latest[0] = 1
    counts = [1.0]
    while counts[-1] > _NEGLIGIBLE * (2 * reach) ** (len(counts) - 1):
        ways = skipping = moved(latest, 1) + moved(earlier, 2)
        while (skipping := moved(skipping, 0)).any():
            ways = ways + skipping
        counts.append(2 * float(ways[-1]))  # A chain can be walked from either end.
        earlier, latest = latest, ways
    return tuple(counts)


def still_free(reach: int) -> list[Fraction | float]:
    """The chance of being uncaught after 0, 1, 2, … moves."""
    return [
        Fraction(int(count), (2 * reach) ** moves) if count < 2**53 else count / (2 * reach) ** moves
        for moves, count in enumerate(safe_walks(reach))
    ]


def mean_moves(reach: int) -> Fraction | float:
    """The sum of `still_free`. For a reach of 1 or 2 a short recurrence sums the series exactly."""
    free, x = still_free(reach), Fraction(1, 2 * reach)
    if reach == 1:
        return 1 + 2 * x / (1 - x)
    if reach == 2:  # From four moves on, c(k) = 2 c(k − 1) + c(k − 3) + 2 (k − 1).
        extra = 2 * x**4 * (3 - 2 * x) / (1 - x) ** 2
        return (sum(free[:4]) - 2 * x * sum(free[:3]) - x**3 + extra) / (1 - 2 * x - x**3)
    return sum(map(float, reversed(free)))
