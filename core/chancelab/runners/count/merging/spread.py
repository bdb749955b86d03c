"""The distribution of a counter in floats: all the probability is moved along the chain, a draw at a time."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from chancelab.runners.count.merging.chain import Chain
from chancelab.runners.count.merging.counters import ONE, terms_of
from chancelab.runners.count.merging.flow import Work
from chancelab.runners.count.merging.graph import Kind

_LARGEST = 2**31
_ROUNDING = 2.0**-52
_MOST_CELLS = 2_000_000


class Spread(NamedTuple):
    """Attributes:
    chances: Value → a probability, which is off by `error` times itself at most.
    arrows: How many were followed, each with one value of the counter.
    """

    chances: dict[int | Fraction, float]
    error: float
    arrows: int


def spread(chain: Chain, enough: float) -> Work[Spread | None]:
    """Goes on until `enough` probability has ended. None unless there is one counter, which stays whole.

    Only on its way to the end may it be divided, as a total is to give a mean.
    """
    if any(layout.counters[1:] for layout in chain.machine.layouts.values()):
        return None
    meter, arrows, starts = chain.machine.setting.meter, [], [0]
    for row, effects in zip(chain.rows, chain.effects, strict=True):
        for target, chance, counters in zip(*row or ((), ()), effects, strict=True):
            terms = terms_of(counters[0]) if counters else {}
            arrows.append((target, terms.get(0, 0), terms.get(ONE, 0), chance))
        starts.append(len(arrows))
    meter.spend(len(arrows))
    end = chain.at(Kind.END)[0]
    parts = math.lcm(*{int(each.denominator) for arrow in arrows if arrow[0] == end for each in arrow[1:3]})
    for at, (target, *factors, chance) in enumerate(arrows):
        scale, shift = (each * parts for each in factors) if target == end else factors
        if not (scale.denominator == 1 == shift.denominator and max(abs(scale), abs(shift)) < _LARGEST):
            return None
        arrows[at] = target, int(scale), int(shift), chance
    targets, scales, shifts, chances = (
        np.array(column, kind)
        for column, kind in zip(zip(*arrows, strict=True), (np.int64, np.int64, np.int64, float), strict=True)
    )
    firsts, degrees, size = np.array(starts[:-1]), np.diff(starts), len(chain.states)
    states, values, masses = (np.array([first]) for first in (0, 0, 1.0))
    found: dict[int, float] = {}
    total = error = 0.0
    followed = turns = 0
    while len(states) and (total < enough or (followed < _MOST_CELLS // 10 and turns < len(chain.states))):
        copies = degrees[states]
        if (count := int(copies.sum())) > _MOST_CELLS or abs(values).max() >= _LARGEST:
            return None
        taken = np.arange(count) + np.repeat(firsts[states] - np.cumsum(copies) + copies, copies)
        cells = (scales[taken] * np.repeat(values, copies) + shifts[taken]) * size + targets[taken]
        if abs(scales[taken]).max(initial=0) * (abs(values).max() + 1.0) * size > 2.0**61:
            return None
        cells, places, merged = np.unique(cells, return_inverse=True, return_counts=True)
        masses = np.bincount(places, np.repeat(masses, copies) * chances[taken], len(cells))
        values, states = np.divmod(cells, size)
        for value, mass in zip(values[ended := states == end].tolist(), masses[ended].tolist(), strict=True):
            found[value] = found.get(value, 0.0) + mass
            total += mass
        going = (masses > 0) & ~ended
        states, values, masses = states[going], values[going], masses[going]
        error += (int(merged.max(initial=0)) + 3) * _ROUNDING
        followed, turns = followed + count, turns + 1
        meter.spend(40 + count / 20)
        if masses.sum() < 1e-16 * enough:
            break
        yield
    by_value = {Fraction(value, parts) if parts > 1 else value: mass for value, mass in found.items()}
    return Spread(by_value, error, followed)
