"""Solves a large process in floats, by narrowing a lower and an upper bound on the worth of every state.

Every step rounds outwards, so the bounds are proven. A small change alone would prove nothing.
"""

from typing import NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from chancelab.runners.count.merging.flow import Work
from chancelab.runners.count.meter import Meter
from chancelab.strategies.process import Mask, Process

Floats = NDArray[np.float64]
Wholes = NDArray[np.integer]

_SETTLED = 1e-14
_MOST_SWEEPS = 200_000
_STRETCH = 2_000_000
_STEPS_IN_A_UNIT = 300
_ROUNDING = 2.0**-53

F = TypeVar("F")


class _Graph(NamedTuple):
    """An arrow that is not allowed has no chance. `rewards` is empty if there are none."""

    firsts: Wholes
    targets: Wholes
    chances: Floats
    rewards: Floats
    signs: Wholes


def _compiled(function: F) -> F:
    """Kept on disk, unless there is nowhere to write."""
    try:
        return cast(F, numba.njit(cache=True)(function))
    except RuntimeError:
        return cast(F, numba.njit(function))


def bounds_in_floats(process: Process, allowed: Mask, meter: Meter) -> Work[tuple[Floats, Floats]]:
    """Infinite for a state from which play might not end, or that can come to a loop with rewards."""
    size, rewards = len(process), np.zeros(len(process.targets) if process.rewards else 0)
    rewards[list(process.rewards)] = list(map(float, process.rewards.values()))
    bounds = np.empty((size, 2))
    bounds[:] = -np.inf, np.inf
    bounds[list(process.ends)] = np.array([[float(value)] for value in process.ends.values()])
    chances = process.chances()
    chances[~allowed] = 0
    yield
    order, parts = _components(process.firsts, process.targets, chances)
    graph, part = _Graph(process.firsts, process.targets, chances, rewards, process.signs), 0
    while part < len(parts) - 1:
        part, steps = _narrow(graph, order, parts, part, bounds)
        meter.spend(steps / _STEPS_IN_A_UNIT)
        yield
    return bounds[:, 0], bounds[:, 1]


@_compiled
def _components(firsts: Wholes, targets: Wholes, chances: Floats) -> tuple[Wholes, Wholes]:
    """Tarjan's method. Gives the states, each after most that it leads to, and where each part starts."""
    size = len(firsts) - 1
    number, low, onward = np.zeros(size, np.int32), np.zeros(size, np.int32), firsts[:-1].copy()
    path, waiting, order = np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.int32)
    parts = np.zeros(size + 1, np.int64)
    seen = waits = placed = count = 0
    for start in range(size):
        depth, path[0] = int(number[start] == 0), start
        while depth:
            state = path[depth - 1]
            if not number[state]:
                seen += 1
                number[state] = low[state] = seen
            if onward[state] < firsts[state + 1]:
                target = targets[onward[state]]
                if chances[onward[state]] and not number[target]:
                    path[depth], depth = target, depth + 1
                    continue
                if chances[onward[state]]:
                    low[state] = min(low[state], low[target])
                onward[state] += 1
                continue
            waiting[waits], waits, depth = state, waits + 1, depth - 1
            if low[state] == number[state]:
                first = waits - 1
                while first and number[waiting[first - 1]] > number[state]:
                    first -= 1
                for at in range(first, waits):
                    order[placed], low[waiting[at]], placed = waiting[at], size + 1, placed + 1
                waits, count = first, count + 1
                parts[count] = placed
    return order, parts[: count + 1]


@_compiled
def _narrow(graph: _Graph, order: Wholes, parts: Wholes, part: int, bounds: Floats) -> tuple[int, int]:
    """Goes through components from `part` on for a while. Gives the next, and the steps taken."""
    steps = 0
    while part < len(parts) - 1 and steps < _STRETCH:
        members = order[parts[part] : parts[part + 1]]
        part += 1
        if graph.firsts[members[0]] == graph.firsts[members[0] + 1]:
            continue
        least, most, loops, pays = _ways_out(graph, members, bounds)
        # Play ends, so without rewards a loop is worth something between its ways out.
        is_bounded = loops and not pays and least <= most
        for state in members:
            bounds[state, 0] = least if is_bounded else -np.inf
            bounds[state, 1] = most if is_bounded else np.inf
        for _ in range(_MOST_SWEEPS if is_bounded else int(not loops and least <= most)):
            steps += 4 * len(members)
            if not _sweep(graph, members, bounds) > _SETTLED * max(abs(least), abs(most)):
                break
    return part, steps


@_compiled
def _ways_out(graph: _Graph, members: Wholes, bounds: Floats) -> tuple[float, float, bool, bool]:
    """The least and the most that they are worth; whether any arrow stays inside, and pays."""
    least, most, loops, pays = np.inf, -np.inf, False, False
    for state in members:
        bounds[state, 0] = np.nan
    for state in members:
        for arrow in range(graph.firsts[state], graph.firsts[state + 1]):
            if graph.chances[arrow] > 0:
                target = graph.targets[arrow]
                gain = graph.rewards[arrow] if len(graph.rewards) else 0.0
                if np.isnan(bounds[target, 0]):
                    loops, pays = True, pays or gain != 0
                else:
                    slack = 4 * _ROUNDING * (abs(gain) + abs(bounds[target, 1])) if gain else 0.0
                    least = min(least, bounds[target, 0] + gain - slack)
                    most = max(most, bounds[target, 1] + gain + slack)
    return least, most, loops, pays


@_compiled
def _sweep(graph: _Graph, members: Wholes, bounds: Floats) -> float:
    """Narrows the bounds of each state from those of the next. Gives the largest change."""
    firsts, targets, chances, rewards, signs = graph
    change, pays = 0.0, len(rewards) > 0
    for state in members:
        sign, size = signs[state], 0.0
        low = high = -sign * np.inf if sign else 0.0
        for arrow in range(firsts[state], firsts[state + 1]):
            chance = chances[arrow]
            if chance > 0:
                gain = rewards[arrow] if pays else 0.0
                under, over = bounds[targets[arrow], 0] + gain, bounds[targets[arrow], 1] + gain
                size += chance * (max(abs(under), abs(over)) + abs(gain))
                if sign > 0:
                    low, high = max(low, under), max(high, over)
                elif sign < 0:
                    low, high = min(low, under), min(high, over)
                else:
                    low, high = low + chance * under, high + chance * over
        roundings = 2 * pays + (0 if sign else firsts[state + 1] - firsts[state] + 2)
        slack = size * _ROUNDING * roundings if roundings else 0.0
        low, high = max(low - slack, bounds[state, 0]), min(high + slack, bounds[state, 1])
        change = max(change, low - bounds[state, 0] + bounds[state, 1] - high)
        bounds[state, 0], bounds[state, 1] = low, high
    return change
