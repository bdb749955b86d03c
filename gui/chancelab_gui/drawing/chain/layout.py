"""Tries several ways to lay out a chain, and keeps the clearest."""

import math
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from chancelab.model.diagram import Diagram
from chancelab_gui.drawing.chain.placing import Places, placings
from chancelab_gui.drawing.chain.routing import LABEL_HEIGHT, Array, Router, Routing
from chancelab_gui.drawing.chain.words import LABEL_TYPE, Name, names_of, width_of
from chancelab_gui.drawing.chances import chance_text

MAX_ARROWS = 120

_ROOM = np.array([860.0, 330.0])
"""What a layout should fit. A larger one must be drawn smaller."""
_WIDEST_STEP = np.array([230.0, 150.0])
_GROWTH = (1, 1.2, 1.45, 1.75, 2.1)
_MARGIN = 6
_MOST_BOXES = 48

Rectangle = tuple[float, float, float, float]


class Layout(NamedTuple):
    """A box, by its corner and size, for each state and for each arrow's label. No two of them overlap.

    `shown` is the `diagram` as it is drawn: the same arrows in order, but an ending may appear several times.
    """

    diagram: Diagram
    shown: Diagram
    size: tuple[float, float]
    key: str
    names: list[Name]
    states: list[Rectangle]
    curves: list[list[tuple[float, float]]]
    chances: list[str]
    labels: list[Rectangle]


class _Candidate(NamedTuple):
    """`floor` is the least that its faults can come to."""

    floor: float
    handicap: float
    shown: Diagram
    centres: Array
    sizes: Array


def lay_out(diagram: Diagram) -> Layout | None:
    """None if it has so many arrows that it could not be read."""
    if not 0 < len(diagram.arrows) <= MAX_ARROWS:
        return None
    chances = [chance_text(*arrow.chance.as_integer_ratio()) for arrow in diagram.arrows]
    widths = [width_of(text, LABEL_TYPE) + 6 for text in chances]
    label_sizes = np.array([(width, LABEL_HEIGHT) for width in widths])
    best, least = None, math.inf
    for growth in _GROWTH:
        for floor, handicap, shown, centres, sizes in sorted(_candidates(diagram, growth), key=itemgetter(0)):
            routing = Router(shown.arrows, widths, centres, sizes).route(least - floor)
            if routing is None:
                continue
            low, high = _bounds(centres, sizes, routing, label_sizes)
            cost = handicap + routing.clutter + _shrinking(high - low, len(widths))
            if cost < least:
                names, key = names_of(shown)
                curves = [[(x, y) for x, y in curve] for curve in (routing.curves - low).tolist()]
                states, labels = _boxes(centres - low, sizes), _boxes(routing.labels - low, label_sizes)
                size = tuple((high - low).tolist())
                best, least = Layout(diagram, shown, size, key, names, states, curves, chances, labels), cost
        if best:
            break
    return best


def _candidates(diagram: Diagram, growth: float) -> Iterator[_Candidate]:
    arrows, unshared = len(diagram.arrows), _unshared(diagram)
    for shown in (diagram, *[unshared] * (len(diagram.states) < len(unshared.states) <= _MOST_BOXES)):
        sizes = np.array([name.size for name in names_of(shown)[0]])
        for places, disorder in placings(shown) if len(sizes) > 1 else [(np.zeros((1, 2)), 0.0)]:
            centres = _spaced(shown, places, sizes, growth)
            handicap = disorder * arrows + (len(shown.states) - len(diagram.states)) + 2 * (shown is unshared)
            floor = handicap + _shrinking(_extent(centres, sizes), arrows)
            yield _Candidate(floor, handicap, shown, centres, sizes)


def _unshared(diagram: Diagram) -> Diagram:
    """With an ending of its own for each arrow, as in a tree. That spares many crossings."""
    states, arrows, reached = list(diagram.states), [], set()
    for arrow in diagram.arrows:
        if arrow.target in reached and states[arrow.target].is_ending:
            states.append(states[arrow.target])
            arrow = arrow._replace(target=len(states) - 1)
        reached.add(arrow.target)
        arrows.append(arrow)
    return Diagram(diagram.measure, tuple(states), tuple(arrows))


def _spaced(diagram: Diagram, places: Places, sizes: Array, growth: float) -> Array:
    """Stretched to fill the room, and further wherever two states would be too close."""
    room = growth * _ROOM - sizes.max(axis=0)
    steps = np.minimum(room / np.maximum(places.max(axis=0), 1e-9), growth * _WIDEST_STEP)
    apart = np.abs(places[:, None] - places)
    needed = (sizes[:, None] + sizes) / 2 + 14
    for source, target, _ in diagram.arrows:
        needed[source, target] = needed[target, source] = (sizes[source] + sizes[target]) / 2 + (34, 28)
    for _ in range(12):
        shares = apart * steps / needed
        tightest = shares.max(axis=2) + np.eye(len(places))
        pair = np.unravel_index(tightest.argmin(), tightest.shape)
        if tightest[pair] > 0.999:
            break
        steps[shares[pair].argmax()] /= tightest[pair]
    return np.asarray(places * steps)


def _extent(centres: Array, sizes: Array) -> Array:
    return np.asarray((centres + sizes / 2).max(axis=0) - (centres - sizes / 2).min(axis=0))


def _shrinking(extent: Array, arrows: int) -> float:
    """Small type is a fault too, which weighs on every label."""
    return float(max(0, (extent / _ROOM).max() - 1.05) * (8 + 1.5 * arrows))


def _bounds(centres: Array, sizes: Array, routing: Routing, label_sizes: Array) -> tuple[Array, Array]:
    parts = [centres - sizes / 2, centres + sizes / 2, routing.curves.reshape(-1, 2)]
    points = np.concatenate([*parts, routing.labels - label_sizes / 2, routing.labels + label_sizes / 2])
    return points.min(axis=0) - _MARGIN, points.max(axis=0) + _MARGIN


def _boxes(centres: Array, sizes: Array) -> list[Rectangle]:
    return [(x, y, w, h) for x, y, w, h in np.hstack([centres - sizes / 2, sizes]).tolist()]
