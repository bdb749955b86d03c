"""95% intervals. These work on numbers and on arrays alike."""

from typing import Any

import numpy as np

Z = 1.959963984540054

# Student's t at 97.5% for 1 to 7 degrees of freedom, where the series below is not close enough.
_SMALL_T = np.array(
    [np.inf, 12.706204736, 4.302652730, 3.182446305, 2.776445105, 2.570581836, 2.446911851, 2.364624252]
)


def wilson(share: Any, trials: Any) -> tuple[Any, Any]:
    """Wilson's score interval for a probability."""
    weight = Z * Z / trials
    centre = (share + weight / 2) / (1 + weight)
    reach = np.sqrt(weight * share * (1 - share) + weight * weight / 4) / (1 + weight)
    return np.where(share <= 0, 0.0, centre - reach), np.where(share >= 1, 1.0, centre + reach)


def student(mean: Any, stderr: Any, trials: Any) -> tuple[Any, Any]:
    """Student's interval for a mean. One trial says nothing of the spread, so its interval is endless."""
    freedom = np.maximum(np.asarray(trials, dtype=float) - 1, 0)
    v = np.maximum(freedom, 1)
    series = (
        Z
        + (Z**3 + Z) / (4 * v)
        + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * v**2)
        + (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / (384 * v**3)
        + (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / (92160 * v**4)
    )
    factor = np.where(freedom < len(_SMALL_T), _SMALL_T[np.minimum(v, len(_SMALL_T) - 1).astype(int)], series)
    reach = np.where(freedom > 0, factor * stderr, np.inf)
    return mean - reach, mean + reach
