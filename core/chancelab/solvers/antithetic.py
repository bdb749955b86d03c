"""The spread of two estimates of π: one from independent points, one from points and their mirrors."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chancelab.model.exact import Exact
from chancelab.solvers import fourier

_SMOOTH_PAIRS = 8
"""From here on an average of heights is smooth enough for a short Fourier series."""


@cache
def _heights() -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Quadrature over u: the weights, and how far a point's score and its mirror's lie from π.

    Writing u = sin² θ removes the infinite slopes at both ends.
    """
    nodes, weights = np.polynomial.legendre.leggauss(160)
    angle = (nodes + 1) * np.pi / 4
    sin, cos = np.sin(angle), np.cos(angle)
    weights = weights * sin * cos
    return weights / weights.sum(), 4 * cos * np.hypot(1, sin) - np.pi, 4 * sin * np.hypot(1, cos) - np.pi


def moments(estimator: str) -> tuple[float, float]:
    """The variance of one score, and its covariance with its mirror's."""
    if estimator == "darts":
        return 4 * math.pi - math.pi**2, 8 * math.pi - 16 - math.pi**2
    weights, own, mirror = _heights()
    return 32 / 3 - math.pi**2, float(np.sum(weights * own * mirror))


def variance(pairs: int, estimator: str, mirrored: bool) -> float:
    alone, shared = moments(estimator)
    return (alone + shared * mirrored) / (2 * pairs)


def answers(pairs: int, estimator: str, mirrored: bool) -> tuple[Exact, Exact]:
    """An estimate, and its squared error."""
    square = variance(pairs, estimator, mirrored)
    if estimator == "darts":
        return (
            Exact(math.pi, lambda: _dart_estimates(pairs, mirrored)),
            Exact(
                square, lambda: {(x - math.pi) ** 2: p for x, p in _dart_estimates(pairs, mirrored).items()}
            ),
        )
    if pairs < _SMOOTH_PAIRS:
        return Exact(math.pi), Exact(square)
    below = _height_errors(pairs, mirrored)
    return (
        Exact(math.pi, cdf=lambda x: below(x - math.pi)),
        Exact(square, cdf=lambda x: below(math.sqrt(x)) - below(-math.sqrt(x)) if x > 0 else 0.0),
    )


def _dart_estimates(pairs: int, mirrored: bool) -> dict[float, float]:
    """Of a dart and its mirror one always hits, and both do in a lens of area π/2 − 1."""
    sure, tries, p = (pairs, pairs, math.pi / 2 - 1) if mirrored else (0, 2 * pairs, math.pi / 4)
    estimates = {}
    for hits in range(tries + 1):
        orders = math.lgamma(tries + 1) - math.lgamma(hits + 1) - math.lgamma(tries - hits + 1)
        chance = math.exp(orders + hits * math.log(p) + (tries - hits) * math.log1p(-p))
        if chance > 1e-30:
            estimates[2 * (sure + hits) / pairs] = chance
    return estimates


def _height_errors(pairs: int, mirrored: bool) -> Callable[[float], float]:
    """The distribution function of estimate − π."""
    weights, own, mirror = _heights()
    errors, count = ((own + mirror) / 2, pairs) if mirrored else (own, 2 * pairs)

    def characteristic(t: NDArray[np.float64]) -> NDArray[Any]:
        return np.asarray(np.sum(weights * np.exp(1j * np.outer(t / count, errors)), axis=1) ** count)

    return fourier.inverted(characteristic, 12 * math.sqrt(variance(pairs, "height", mirrored)), 300)
