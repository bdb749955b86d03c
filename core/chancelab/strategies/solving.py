"""The best choice in every state of a process: in fractions if that is quick, and else in floats."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab.errors import NoStrategy
from chancelab.runners.count.merging.findings import fraction
from chancelab.runners.count.merging.flow import Work
from chancelab.runners.count.meter import Meter
from chancelab.strategies.improving import worths_in_fractions
from chancelab.strategies.process import FAR, Mask, Process

_QUICK_FRACTIONS = 500_000
_WIDEST = 1e-9
"""Bounds that stay further apart than this share of the largest worth have not settled."""


class NeverEnds(NoStrategy):
    pass


class Solved(NamedTuple):
    """By arrow: `worths`, NaN where play might not end, the same as `fractions` if known, and `is_best`.

    `picks` has the place of the arrow to take in each state. Among the best it is the nearest to an end.
    """

    bounds: tuple[Fraction, Fraction]
    worths: NDArray[np.float64]
    fractions: NDArray[Any] | None
    is_best: Mask
    picks: NDArray[np.int64]


def solved(
    process: Process, meter: Meter, allowed: Mask | None = None, exactly: bool = False
) -> Work[Solved]:
    every = np.ones(len(process.targets), bool) if allowed is None else allowed
    allowed, distances = process.ending(every)
    if distances[0] == FAR:
        raise NeverEnds("This game has no best strategy, as it may never end, whatever is chosen.")
    meter.spend(len(every) / 20)
    yield
    exact = worths_in_fractions(process, allowed, distances, meter)
    allowance = math.inf if exactly else _QUICK_FRACTIONS - 1.5 * len(every)
    while True:
        if allowance < 0:
            if found := (yield from _in_floats(process, allowed, meter)):
                return found
            allowance = math.inf
        began = meter.work
        try:
            next(exact)
        except StopIteration as end:
            return _of_fractions(process, allowed, end.value)
        allowance -= meter.work - began
        yield


def _of_fractions(process: Process, allowed: Mask, worths: list[Any]) -> Solved:
    values, options = np.array(worths, object), np.flatnonzero(process.is_option & allowed)
    fractions, floats = np.full(len(allowed), None), np.full(len(allowed), np.nan)
    fractions[options] = values[process.targets[options]]
    for arrow, reward in process.rewards.items():
        if fractions[arrow] is not None:
            fractions[arrow] += reward
    floats[options], is_best = fractions[options].astype(float), allowed.copy()
    is_best[options] = fractions[options] == values[process.sources[options]]
    picks = process.nearest(is_best, process.distances(is_best))
    return Solved((fraction(values[0]),) * 2, floats, fractions, is_best, picks)


def _in_floats(process: Process, allowed: Mask, meter: Meter) -> Work[Solved | None]:
    from chancelab.strategies.narrowing import bounds_in_floats

    low, high = yield from bounds_in_floats(process, allowed, meter)
    ends = np.zeros(len(process), bool)
    ends[process.sources[allowed]] = ends[list(process.ends)] = True
    scale, width = np.abs(high[ends]).max(), (high[ends] - low[ends]).max()
    if not (math.isfinite(scale) and width <= _WIDEST * scale):
        return None
    options = np.flatnonzero(process.is_option & allowed)
    worths, is_best = np.full(len(allowed), np.nan), allowed.copy()
    worths[options] = (low[process.targets[options]] + high[process.targets[options]]) / 2
    worths[list(process.rewards)] += list(map(float, process.rewards.values()))
    yield
    here, after = process.sources[options], process.targets[options]
    doubt = high[here] - low[here] + high[after] - low[after] + 2.0**-50 * np.abs(worths[options])
    is_best[options] = np.abs(worths[options] - (low[here] + high[here]) / 2) <= doubt
    distances = process.distances(is_best)
    if (distances[ends] == FAR).any():
        return None
    bounds = Fraction(np.nextafter(low[0], -np.inf)), Fraction(np.nextafter(high[0], np.inf))
    return Solved(bounds, worths, None, is_best, process.nearest(is_best, distances))
