"""A distribution function from a characteristic function, as a Fourier series."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Characteristic = Callable[[NDArray[np.float64]], NDArray[Any]]


def inverted(characteristic: Characteristic, reach: float, terms: int) -> Callable[[float], float]:
    """x → P(X ≤ x), for an X within `reach` of 0. `characteristic` gives E exp(itX), and is called late."""
    order = np.arange(1, terms + 1)
    frequencies = order * np.pi / reach

    @cache
    def weights() -> NDArray[Any]:
        return np.asarray(np.conj(characteristic(frequencies)) / (np.pi * order))

    def cdf(x: float) -> float:
        if abs(x) >= reach:
            return float(x > 0)
        waves = np.exp(1j * frequencies * x) - (-1.0) ** order
        return min(max((x + reach) / (2 * reach) + float(np.sum(weights() * waves).imag), 0.0), 1.0)

    return cdf
