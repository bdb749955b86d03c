"""Finds the even spacing, if any, of a pilot run's values: hundredths, thirds, or a half above each whole."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_MOST_POINTS = 10**7
_USUAL_SHARE = 0.9


class Lattice(NamedTuple):
    """The points `origin + index * step`. Point 0 is the first from 0 up."""

    origin: Fraction
    step: Fraction

    def at(self, index: int | Fraction) -> float:
        return float(self.origin + index * self.step)

    def place(self, value: float) -> float:
        """The index of a value, which is whole if the value is a point but for rounding."""
        place = float((Fraction(value) - self.origin) / self.step)
        return round(place) if abs(place - round(place)) < 1e-4 else place

    def between(self, low: float, high: float) -> range:
        return range(math.ceil(self.place(low)), math.floor(self.place(high)) + 1)


def lattice_of(values: NDArray[np.float64]) -> Lattice | None:
    """The coarsest lattice that holds all of these sorted values. A constant has none."""
    points, _ = _distinct(values)
    if len(points) == 2:  # Any two values are evenly spaced, which says little about a rare third.
        with_whole_step, _ = _distinct(np.sort([*points, points[0] + 1]))
        return _through(with_whole_step) or _through(points)
    return _through(points)


def usual_lattice(values: NDArray[np.float64]) -> Lattice | None:
    """The lattice of the commonest of these sorted values, whatever rare ones lie between them."""
    points, counts = _distinct(values)
    order = np.argsort(-counts, kind="stable")
    usual = order[: np.searchsorted(np.cumsum(counts[order]), _USUAL_SHARE * len(values)) + 1]
    return _through(np.sort(points[usual])) if len(usual) > 3 else None


def _noise(values: NDArray[np.float64]) -> float:
    """How far rounding may have moved a value."""
    return float(1e-13 * max(-values[0], values[-1]) + 1e-11 * (values[-1] - values[0]))


def _distinct(values: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Each value and how often it occurs. 0.1 + 0.2 and 0.3 are one value."""
    starts = np.flatnonzero(np.diff(values, prepend=-math.inf) > _noise(values))
    return values[starts], np.diff(starts, append=len(values))


def _through(points: NDArray[np.float64]) -> Lattice | None:
    if len(points) < 2:
        return None
    noise, length = _noise(points), float(points[-1] - points[0])
    # The closest pair is a few steps apart. Each longer gap either confirms the step or divides it.
    gaps = np.sort(np.diff(points)).tolist()
    reach, steps = gaps[0], 1
    for gap in [*gaps, length]:
        place, doubt = gap / reach * steps, noise / reach * steps * (1 + gap / reach)
        if not doubt < 0.01:
            return None
        near = Fraction(place).limit_denominator(max(1, int(0.1 / math.sqrt(doubt or 1e-16))))
        reach, steps = gap, near.numerator
        if abs(near - place) > doubt or length / reach * steps > _MOST_POINTS:
            return None
    step = _simplest(length / steps, noise / steps)
    start = Fraction(points[0]) / step
    return Lattice(_simplest(float(start % 1), noise / float(step)) % 1 * step, step)


def _simplest(value: float, doubt: float) -> Fraction:
    near = (Fraction(value).limit_denominator(10**digits) for digits in range(10))
    return next((each for each in near if abs(each - value) <= doubt), Fraction(value))
