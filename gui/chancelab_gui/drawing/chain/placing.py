"""Ways to place the states of a chain. In each, neighbours are about one unit apart."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from chancelab.model.diagram import Diagram

Places: TypeAlias = NDArray[np.float64]
"""A row of x and y for each state."""

_SWEEPS = 6
_GAP, _LOOPED = 0.55, 1.75
"""The room in a layer for an arrow that passes through it, and for a state with a loop."""


class _Graph:
    def __init__(self, diagram: Diagram) -> None:
        self.size = len(diagram.states)
        self.edges = [
            (arrow.source, arrow.target) for arrow in diagram.arrows if arrow.source != arrow.target
        ]
        self.looped = {arrow.source for arrow in diagram.arrows if arrow.source == arrow.target}
        self.ends = [at for at, state in enumerate(diagram.states) if state.is_ending]
        self.numbers = [
            [float(n) for _, text in state.values for n in re.findall(r"-?\d+\.?\d*", text.replace("−", "-"))]
            if state.outcome is None
            else [-state.outcome]
            for state in diagram.states
        ]

    def distances(self, edges: list[tuple[int, int]]) -> NDArray[np.float64]:
        steps = np.full((self.size, self.size), np.inf)
        np.fill_diagonal(steps, 0)
        for edge in edges:
            steps[edge] = min(steps[edge], 1)
        for via in range(self.size):
            steps = np.minimum(steps, steps[:, via, None] + steps[via])
        return steps

    def both_ways(self) -> NDArray[np.float64]:
        steps = self.distances(self.edges + [edge[::-1] for edge in self.edges])
        return np.where(np.isfinite(steps), steps, 2)


def placings(diagram: Diagram) -> Iterator[tuple[Places, float]]:
    """Each with a handicap for being less orderly, as a number of crossings for each arrow."""
    graph = _Graph(diagram)
    seen: list[Places] = []
    for places, handicap in _all(graph):
        places = places - places.min(axis=0)
        apart = np.abs(places[:, None] - places).sum(axis=2) + np.eye(graph.size)
        if apart.min() > 0.05 and not any(np.allclose(places, other) for other in seen):
            seen.append(places)
            yield places, handicap


def _all(graph: _Graph) -> Iterator[tuple[Places, float]]:
    spread = _spread(graph)
    order = np.argsort(spread[:, 0], kind="stable").tolist()
    if all(abs(order.index(one) - order.index(other)) == 1 for one, other in graph.edges):
        yield from ((places, 0) for places in _lines(graph, order))
        return
    for ranks in _rankings(graph):
        for gaps in (True, False):
            layered = _layered(graph, ranks, gaps)
            yield layered, 0
            yield layered[:, ::-1], 0.05
    yield from ((places, 0) for places in _lattices(graph))
    yield spread, 0.3
    turns = np.argsort(np.argsort(np.arctan2(spread[:, 1], spread[:, 0]))) * 2 * math.pi / graph.size
    ring = np.column_stack([-np.cos(turns - turns[0]), -np.sin(turns - turns[0])])
    yield ring * max(1, graph.size / 6), 0.5


def _spread(graph: _Graph) -> Places:
    """With distances as near as can be to those along the arrows, by stress majorisation."""
    wanted = graph.both_ways()
    centring = np.eye(graph.size) - 1 / graph.size
    values, vectors = np.linalg.eigh(-0.5 * centring @ wanted**2 @ centring)
    places = vectors[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 1e-6))
    places *= np.where(places[0] > 0, -1, 1)
    places += 0.01 * np.sin(np.arange(2 * graph.size) * 2.4).reshape(-1, 2)  # Parts states that are alike.
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(80):
        apart = np.linalg.norm(places[:, None] - places, axis=2)
        pull = weights * wanted / np.maximum(apart, 1e-9)
        places = inverse @ (np.diag(pull.sum(axis=1)) - pull) @ places
    places = places @ np.linalg.eigh(places.T @ places)[1][:, ::-1]
    return np.asarray(places * np.where(places[0] > 0, -1, 1))


def _lines(graph: _Graph, order: list[int]) -> Iterator[Places]:
    """One row, or a long one wound into several."""
    numbers = [graph.numbers[at] for at in order if at not in graph.ends and graph.numbers[at]]
    if numbers and numbers == sorted(numbers, reverse=True) and order[0] != 0:
        order.reverse()
    for rows in range(1, 2 + graph.size // 12):
        across = math.ceil(graph.size / rows)
        places = np.zeros((graph.size, 2))
        for place, at in enumerate(order):
            row, column = divmod(place, across)
            places[at] = across - 1 - column if row % 2 else column, row
        yield places


def _rankings(graph: _Graph) -> Iterator[list[int]]:
    """A layer for each state: by the shortest way from the start, or by the longest that never turns back."""
    steps = graph.distances(graph.edges)
    nearest = np.where(np.isfinite(steps[0]), steps[0], 0).astype(int).tolist()
    onward = [(a, b) for a, b in graph.edges if math.isinf(steps[b, a]) or nearest[a] < nearest[b]]
    furthest = [0] * graph.size
    for _ in range(graph.size):
        for source, target in onward:
            furthest[target] = max(furthest[target], furthest[source] + 1)
    for ranks in (nearest, furthest):
        last = 1 + max(rank for at, rank in enumerate(ranks) if at not in graph.ends or not at)
        yield [last if at in graph.ends else rank for at, rank in enumerate(ranks)]
        yield ranks


def _layered(graph: _Graph, ranks: list[int], gaps: bool) -> Places:
    """Each layer is sorted by where its neighbours are. With `gaps`, long arrows get room too."""
    layers: list[list[int]] = [[] for _ in range(max(ranks) + 1)]
    for at in sorted(range(graph.size), key=graph.numbers.__getitem__):
        layers[ranks[at]].append(at)
    near: dict[int, list[int]] = {at: [] for at in range(graph.size)}
    for edge in graph.edges:
        first, last = sorted(edge, key=ranks.__getitem__)
        crossed = range(ranks[first] + 1, ranks[last]) if gaps else range(0)
        stops = range(len(near), len(near) + len(crossed))
        for rank, stop in zip(crossed, stops, strict=True):
            layers[rank].append(stop)
            near[stop] = []
        for one, other in pairwise([first, *stops, last]):
            near[one].append(other)
            near[other].append(one)
    heights: dict[int, float] = {}

    def stacked(layer: list[int]) -> Places:
        room = np.array([_LOOPED if at in graph.looped else 1.0 if at < graph.size else _GAP for at in layer])
        return np.asarray(np.cumsum(room) - room / 2 - room.sum() / 2)

    def level(at: int) -> float:
        return round(sum(heights[other] for other in near[at]) / max(len(near[at]), 1), 6)

    for layer in layers:
        heights.update(zip(layer, stacked(layer), strict=True))
    for sweep in range(_SWEEPS):
        for layer in layers[:: 1 if sweep % 2 else -1]:
            layer.sort(key=level)
            heights.update(zip(layer, stacked(layer), strict=True))
    for sweep in range(_SWEEPS):
        for layer in layers[:: 1 if sweep % 2 else -1]:
            heights.update(zip(layer, _nearest(list(map(level, layer)), stacked(layer)), strict=True))
    return np.array([(ranks[at], heights[at]) for at in range(graph.size)], float)


def _nearest(wanted: list[float], stacked: Places) -> Places:
    """The heights nearest to those `wanted` that are no closer together than `stacked`."""
    pools: list[list[float]] = []
    for shift in wanted - stacked:
        pools.append([shift])
        while pools[1:] and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return stacked + [fmean(pool) for pool in pools for _ in pool]


def _lattices(graph: _Graph) -> Iterator[Places]:
    """By the states' own numbers, if they have one or two. The others go round them."""
    inner = [at for at in range(graph.size) if at not in graph.ends and graph.numbers[at]]
    outer = [at for at in graph.ends if at]
    if len(inner) < 3 or len(outer) > 3 or {len(graph.numbers[at]) for at in inner} not in ({1}, {2}):
        return
    if set(range(1, graph.size)) - {*inner, *outer}:
        return
    numbers = np.array([(*graph.numbers[at], 0)[:2] for at in inner])
    steps = np.column_stack([np.unique(column, return_inverse=True)[1] for column in numbers.T]).astype(float)
    if steps[:, 1].max() > steps[:, 0].max():
        steps = steps[:, ::-1]
    wide, tall = steps.max(axis=0)
    if inner[0] == 0:
        steps = np.where(steps[0] > (wide / 2, tall / 2), (wide, tall) - steps, steps)
    above, below, beyond = (wide / 2, -1), (wide / 2, tall + 1), (wide + 1.2, tall / 2)
    for sides in ([above, below, beyond], [below, beyond, above], [beyond, below, above]):
        places = np.zeros((graph.size, 2))
        places[0] = -1.2, tall / 2
        places[inner] = steps
        places[outer] = np.reshape(sides[: len(outer)], (-1, 2))
        yield places
