"""The size of one generation of a branching process, from generating functions.

`chances[k]` is the chance that a man has k sons, so they are the coefficients of f(x). Generation g
has the generating function f(f(…f(x))), with f taken g times.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chancelab.model.exact import TINY, Exact
from chancelab.solvers.ratios import LONGEST_BITS

Chances = Sequence[Fraction]

_FEW_SIZES = 64
_MOST_SIZES = 2**18
_NOISE = 1e-15


def mean_sons(chances: Chances) -> Fraction:
    return sum((sons * chance for sons, chance in enumerate(chances)), Fraction(0))


def chance_of_size(chances: Chances, generations: int, size: int) -> Exact:
    """The chance that a generation has exactly `size` males."""
    if _is_small(chances, generations):
        return Exact.chance(_small_distribution(chances, generations).get(size, Fraction(0)))
    sizes = _sizes(np.array(chances, dtype=float), generations, size + 1)
    # The same sums in noughts and ones tell what is impossible from what is too small for a float.
    possible = _sizes(np.array([float(chance > 0) for chance in chances]), generations, size + 1, np.sign)
    hit = float(sizes[size:][:1].sum()) or TINY * float(possible[size:][:1].any())
    others = np.arange(len(sizes)) != size
    missed = float(sizes[others].sum()) or TINY * float(possible[others].any())
    return Exact.chance(hit / (hit + missed), missed / (hit + missed))


def _sizes(
    chances: NDArray[Any], generations: int, last: int, settle: Callable[[Any], Any] = np.asarray
) -> NDArray[Any]:
    """The chance of each size, with all from `last` up in one entry. It never subtracts, to keep digits."""
    sizes = np.array([0, 1], dtype=chances.dtype)
    for _ in range(generations):
        family = chances[-1:].copy()
        for chance in chances[-2::-1]:  # Horner's rule.
            family = np.convolve(family, sizes)
            family[0] += chance
            if len(family) > last + 1:
                family = np.append(family[:last], family[last:].sum())
            family = settle(family)
        sizes = family
    return sizes


def _is_small(chances: Chances, generations: int) -> bool:
    """Whether fractions stay cheap."""
    most = len(chances) - 1
    bits = math.lcm(*(chance.denominator for chance in chances)).bit_length()
    fathers = sum(most**generation for generation in range(generations))
    return bool(most**generations <= _FEW_SIZES and bits * fathers <= LONGEST_BITS)


def _small_distribution(chances: Chances, generations: int) -> dict[int, Any]:
    sizes = _sizes(np.array(chances, dtype=object), generations, _FEW_SIZES)
    return {size: chance for size, chance in enumerate(sizes) if chance}


def _more_than(chances: Chances) -> list[float]:
    """The coefficients of (1 − f(x)) / (1 − x), highest power first: the chances of more than k sons."""
    return [float(sum(chances[sons:])) for sons in range(len(chances) - 1, 0, -1)]


def _remainder(chances: Chances, generations: int, x: Any) -> Any:
    """1 minus the generating function at `x`, in a form that keeps its digits when survival is rare."""
    rest, more = 1 - x, _more_than(chances)
    for _ in range(generations):
        rest = rest * np.polyval(more, 1 - rest)
    return rest


def distribution(chances: Chances, generations: int) -> dict[int, Any] | None:
    """Every size that matters, from the generating function on the unit circle; None if too many do."""
    if _is_small(chances, generations):
        return _small_distribution(chances, generations)
    mean, extinct = float(mean_sons(chances) ** generations), chance_of_size(chances, generations, 0)
    points = 2 ** math.ceil(math.log2(max(_FEW_SIZES, 2 * likely_limit(chances, generations))))
    while points <= _MOST_SIZES:
        circle = np.exp(-2j * np.pi * np.arange(points // 2 + 1) / points)
        sizes = -np.fft.irfft(_remainder(chances, generations, circle))
        # Sizes past the last point wrap round to small ones, which shows as a mean that is too low.
        if abs(sizes @ np.arange(points) - mean) <= 1e-9 * mean + 1e-300:
            # No true chance is negative, so the lowest entry shows how large the rounding errors are.
            noise = max(_NOISE * (extinct.complement or 0), -8 * sizes[1:].min())
            kept = np.flatnonzero(sizes[1:] > noise) + 1
            return {0: extinct.mean} | dict(zip(kept.tolist(), sizes[kept].tolist(), strict=True))
        points *= 2
    return None


def likely_limit(chances: Chances, generations: int) -> int:
    """A size four standard deviations above the mean of the families that survive."""
    alive = float(_remainder(chances, generations, 0.0))
    if alive < 1e-200:
        return 1
    m = float(mean_sons(chances))
    spread = float(sum(sons**2 * chance for sons, chance in enumerate(chances))) - m * m
    variance = spread * m ** (generations - 1) * sum(m**power for power in range(generations))
    mean = m**generations / alive
    deviation = math.sqrt(max(0.0, (variance + m ** (2 * generations)) / alive - mean**2))
    return min(int((len(chances) - 1) ** generations), math.ceil(mean + 4 * deviation))


def eventual_extinction(chances: Chances) -> float:
    """The smallest root of f(x) = x."""
    if not chances[0] or mean_sons(chances) <= 1:
        return float(chances[0] > 0)
    low, high = Fraction(chances[0]), Fraction(1)
    for _ in range(50):
        middle = Fraction(math.sqrt(low) * math.sqrt(high))  # Geometric, as the root may be tiny.
        rises = sum(chance * middle**sons for sons, chance in enumerate(chances)) > middle
        low, high = (middle, high) if rises else (low, middle)
    return float(low)
