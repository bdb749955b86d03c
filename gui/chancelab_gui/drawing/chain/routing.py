"""Draws the arrows between states that have been placed, and finds a clear spot for each one's label."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from chancelab.model.diagram import Arrow

Array: TypeAlias = NDArray[np.float64]

LABEL_HEIGHT = 16
_POINTS = 25
_BENDS = np.array([0, 0.07, -0.07, 0.14, -0.14, 0.22, -0.22, 0.32, -0.32, 0.45, -0.45])
_FINE = np.linspace(0, 1, 161)
_PAIR_BEND = 13
_LOOP = 44
_LOOP_TURNS = np.array([-0.25, 0.25, -0.125, -0.375, 0.125, 0.375, 0, 0.5]) * 2 * math.pi
_ALONG = np.array([12, 10, 14, 8, 16, 7, 17, 6, 18, 5, 19, 4, 20, 11, 13, 9, 15])


class Routing(NamedTuple):
    """The points of each arrow, the centre of each label, and the sum of all faults."""

    curves: Array
    labels: Array
    clutter: float


def _cubic(corners: Array, t: Array) -> Array:
    """`corners` ends in the axes for four control points and for x and y."""
    weights = np.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3], axis=-1)
    return np.asarray(weights @ corners)


def _clearance(points: Array, centres: Array, sizes: Array) -> Array:
    """How far each point is outside each state, which has round ends."""
    radius = sizes[..., 1] / 2
    dx = np.maximum(np.abs(points[..., None, 0] - centres[..., 0]) - (sizes[..., 0] / 2 - radius), 0)
    return np.asarray(np.hypot(dx, points[..., None, 1] - centres[..., 1]) - radius)


def _overlaps(spots: Array, size: Array, centres: Array, sizes: Array, gap: float) -> NDArray[np.intp]:
    """How many of the boxes each spot would touch."""
    reach = (size + sizes) / 2 + gap
    across, down = (np.abs(spots[:, None, axis] - centres[:, axis]) < reach[..., axis] for axis in (0, 1))
    return np.asarray((across & down).sum(axis=1))


def _crossings(curves: Array, others: Array) -> NDArray[np.intp]:
    """How often each of `curves` crosses `others`."""
    a, b = (points[:, ::4] @ np.array([1, 1j]) for points in (curves, others))
    start, step = a[:, :-1, None], np.diff(a)[:, :, None]
    other, other_step = b[:, :-1].ravel(), np.diff(b).ravel()
    between, turn = (other - start).conj(), (step.conj() * other_step).imag + 1e-9
    here, there = (between * other_step).imag / turn, (between * step).imag / turn
    return np.asarray(((here >= 0) & (here < 1) & (there >= 0) & (there < 1)).sum(axis=(1, 2)))


class Router:
    def __init__(
        self, arrows: Sequence[Arrow], widths: Sequence[float], centres: Array, sizes: Array
    ) -> None:
        self._arrows, self._centres, self._sizes = arrows, centres, sizes
        self._label_sizes = np.array([(width, LABEL_HEIGHT) for width in widths], float)
        self._curves, self._labels = np.zeros((len(arrows), _POINTS, 2)), np.zeros((len(arrows), 2))
        self._pairs = {arrow[:2] for arrow in arrows}
        self._drawn: list[int] = []
        self._labelled: list[int] = []
        self._clutter = 0.0

    def route(self, worst: float) -> Routing | None:
        """None as soon as the clutter passes `worst`, or a label must lie on another or on a state."""
        lengths = [math.dist(self._centres[a.source], self._centres[a.target]) for a in self._arrows]
        order = sorted(range(len(lengths)), key=lambda at: round(lengths[at]))
        between, loops = [at for at in order if lengths[at]], [at for at in order if not lengths[at]]
        for work, arrows in ((self._draw, between), (self._loop, loops), (self._label, between)):
            for at in arrows:
                if self._clutter >= worst:
                    return None
                work(at)
        return Routing(self._curves, self._labels, self._clutter) if self._clutter < math.inf else None

    def _trimmed(self, corners: Array, arrow: Arrow) -> Array:
        """Each curve from the edge of one state to the edge of the other."""
        t = _FINE
        ends = [arrow.source, arrow.target]
        clear = _clearance(_cubic(corners, t), self._centres[ends], self._sizes[ends])
        first, last = (
            (clear[..., 0] > 1).argmax(axis=1),
            len(t) - 1 - (clear[:, ::-1, 1] > 2.5).argmax(axis=1),
        )
        return _cubic(corners, np.linspace(t[first], t[last], _POINTS, axis=1))

    def _faults(self, curves: Array, arrow: Arrow) -> Array:
        """For running through a state, across an arrow, or into another's head."""
        clear = _clearance(curves, self._centres, self._sizes).min(axis=1)
        clear[:, [arrow.source, arrow.target]] = math.inf
        faults = (40 * (clear < 3) + np.clip(12 - clear, 0, 9) / 3).sum(axis=1)
        if self._drawn:
            others = self._curves[self._drawn]
            apart = np.linalg.norm(curves[:, None, [6, 12, 18, -1]] - others[:, [6, 12, 18, -1]], axis=3)
            faults += _crossings(curves, others) + 0.8 * (apart < 7).sum(axis=(1, 2))
        return np.asarray(faults)

    def _draw(self, at: int) -> None:
        arrow = self._arrows[at]
        two_way = (arrow.target, arrow.source) in self._pairs
        start, end = self._centres[arrow.source], self._centres[arrow.target]
        step, length = end - start, math.dist(start, end)
        left = np.array([step[1], -step[0]]) / length
        bends = _BENDS * length + (_PAIR_BEND if two_way else 0)
        lift = 4 / 3 * bends[:, None] * left
        corners = np.stack(
            [start + 0 * lift, start + step / 4 + lift, end - step / 4 + lift, end + 0 * lift], 1
        )
        curves = self._trimmed(corners, arrow)
        faults = self._faults(curves, arrow) + np.abs(_BENDS) * (4 + length / 60) + 0.25 * (_BENDS != 0)
        faults += 6 * (two_way & (bends < _PAIR_BEND))
        self._keep(at, curves, faults)

    def _keep(self, at: int, curves: Array, faults: Array) -> int:
        best = int(faults.round(6).argmin())
        self._curves[at] = curves[best]
        self._drawn.append(at)
        self._clutter += faults[best]
        return best

    def _loop(self, at: int) -> None:
        arrow, size = self._arrows[at], self._label_sizes[at]
        centre, (width, height) = self._centres[arrow.source], self._sizes[arrow.source]

        def towards(turn: float) -> Array:
            return np.column_stack([np.cos(_LOOP_TURNS + turn), np.sin(_LOOP_TURNS + turn)])

        out = towards(0)
        hub = centre + np.sign(out.round(6)) * ((width - height) / 2, 0)
        rim, far = height / 2 + 2, height / 2 + _LOOP
        reaches = ((rim, -0.42), (far, -0.55), (far, 0.55), (rim, 0.42))
        corners = np.stack([hub + reach * towards(turn) for reach, turn in reaches], axis=1)
        curves = _cubic(corners, np.linspace(0, 1, _POINTS))
        spots = curves[:, _POINTS // 2] + out * (size / 2 + 3)
        faults = 2 * self._faults(curves, arrow) + self._label_faults(at, spots) + 0.05 * np.arange(len(out))
        faults += _overlaps(
            spots, size, self._centres, self._sizes, 12
        )  # It could be taken for a neighbour's.
        self._place(at, spots[self._keep(at, curves, faults)])

    def _label_faults(self, at: int, spots: Array) -> Array:
        size, others = self._label_sizes[at], [other for other in self._drawn if other != at]
        faults = np.where(self._covers(at, spots), math.inf, 0)
        if others:
            curves = self._curves[others]
            points = np.concatenate([curves, (curves[:, 1:] + curves[:, :-1]) / 2], axis=1)
            across, down = (
                np.abs(spots[:, None, None, k] - points[..., k]) < size[k] / 2 + 1 for k in (0, 1)
            )
            faults += 2.5 * (across & down).any(axis=2).sum(axis=1)
        return np.asarray(faults + 6 * _overlaps(spots, size, self._curves[self._drawn, -1], np.zeros(2), 7))

    def _covers(self, at: int, spots: Array) -> NDArray[np.intp]:
        size, placed = self._label_sizes[at], self._labelled
        on_states = _overlaps(spots, size, self._centres, self._sizes, 0)
        return on_states + _overlaps(spots, size, self._labels[placed], self._label_sizes[placed], 2)

    def _label(self, at: int) -> None:
        """On its arrow, where it cannot be taken for another's, or else beside it."""
        curve, size = self._curves[at], self._label_sizes[at]
        on, along = curve[_ALONG], curve[_ALONG + 1] - curve[_ALONG - 1]
        left = np.column_stack([along[:, 1], -along[:, 0]]) / (np.linalg.norm(along, axis=1)[:, None] + 1e-9)
        aside = left * (np.abs(left) @ size / 2 + 2)[:, None]
        spots = np.concatenate([on, on + aside, on - aside])
        faults = self._label_faults(at, spots) + np.tile(np.abs(_ALONG - 12) / 20, 3)
        faults += np.repeat([0, 0.7, 0.8], len(on))
        faults[: len(on)] += 6 * _overlaps(on, size, curve[[0, -1]], np.zeros(2), 12)
        best = int(faults.round(6).argmin())
        self._clutter += faults[best]
        self._place(at, spots[best])

    def _place(self, at: int, spot: Array) -> None:
        self._labels[at] = spot
        self._labelled.append(at)
