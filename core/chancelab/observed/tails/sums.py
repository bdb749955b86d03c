"""The chance that a sum of independent draws reaches a target."""

import math

import numpy as np

from chancelab.model.lattice import lattice_of
from chancelab.observed.tails.floats import SMALLEST, Floats

MOST_POINTS = 330_000
_COARSE_POINTS = 60_000
_MOST_SUMS = 60_000


def within_reach(points: Floats, chances: Floats, n: int, total: float) -> tuple[Floats, Floats]:
    """Gathers the values that settle the matter alone, so that a huge rare one cannot blur the rest."""
    last = min(int(np.searchsorted(points, total - (n - 1) * points[0])) + 2, len(points) - 1)
    first = max(min(int(np.searchsorted(points, total - (n - 1) * points[last])), last) - 3, 0)
    gathered = np.bincount(np.clip(np.arange(len(points)), first, last) - first, chances)
    return points[first : last + 1], gathered.astype(float)


def step_of(points: Floats) -> float:
    """The spacing of sorted points that begin at 0, or 0 if it is uneven. A few of them mostly settle it."""
    sample = np.unique(np.concatenate([points[:8], points[-1:]]))
    if len(sample) <= 2:
        return float(sample[-1])
    for _ in range(6):
        if not (lattice := lattice_of(sample)):
            break
        places = points / float(lattice.step)
        astray = points[np.abs(places - np.rint(places)) > 1e-7]
        if not len(astray):
            return float(lattice.step)
        sample = np.union1d(sample, astray[:4])
    # Rounding in values far from 0 can hide a plain spacing from the search above.
    places = points / points[-1] * round(min(points[-1] / np.diff(points).min(), 1e9))
    is_even = places[-1] <= 1e6 and np.abs(places - np.rint(places)).max() < 1e-7
    return float(points[-1] / places[-1]) if is_even else 0.0


def listed_tail(points: Floats, chances: Floats, n: int, target: float) -> float:
    """The chance that `n` draws reach `target`, by listing their sums. It is 0 if they are too many."""
    sums, weights, work = np.zeros(1), np.ones(1), 0
    for _ in range(n - 1):
        work += len(sums) * len(points) + 300
        if work > _MOST_SUMS or n > 100:
            return 0.0
        every = np.add.outer(points, sums).ravel()
        order = np.argsort(every, kind="stable")
        starts = np.flatnonzero(np.diff(every[order], prepend=-math.inf) > 1e-13 * points[-1])
        sums = every[order][starts]
        weights = np.add.reduceat(np.outer(chances, weights).ravel()[order], starts)
    tails = np.append(np.cumsum(chances[::-1])[::-1], 0)
    return float((weights * tails[np.searchsorted(points, target - sums)]).sum())


def sum_tail(
    points: Floats, chances: Floats, n: int, target: float, whole: bool, binned: bool
) -> tuple[float, bool, bool]:
    """The log of the chance that `n` draws reach `target`, whether it is rough, and whether it is a bound.

    The law is first tilted so that the target is its mean. The tail then lies where the transform is
    accurate, however small it is.
    """
    # A draw that reaches the target alone need be no larger, and one too low to make up for plays no part.
    points = np.minimum(points, math.ceil(target) + 1 if whole else target)
    useful = points >= target - (n - 1) * points[-1] - (1 if whole and binned else 1e-13 * target)
    points, chances = points[useful], chances[useful]
    if points[0] == points[-1]:
        return n * math.log(chances.sum()), False, False
    points, target = points - points[0], target - n * float(points[0])
    tilt, tilted, log_scale = _tilted(points, chances, n, min(target, n * points[-1] - 0.25 * whole))
    log_bound = n * log_scale + tilt * (n * float(points[-1]) - target)

    matters = n * tilted > 1e-18
    points, tilted = points[matters], tilted[matters]
    points, target = points - points[0], target - n * float(points[0])
    mean = float((points * tilted).sum())
    variance = float(((points - mean) ** 2 * tilted).sum())
    spread, span = math.sqrt(n * variance), float(points[-1])
    # By Bernstein's inequality, under 1e-14 of the sum's law lies outside a window this wide.
    width = min(n * span, 17 * spread + 46 * span)
    exact = whole and width <= MOST_POINTS
    if exact:
        law = np.bincount(points.astype(np.intp), tilted).astype(float)
    elif not span:
        return log_bound, True, True
    elif float(((points - mean) ** 4 * tilted).sum()) < 0.02 * n * variance**2:
        return _saddlepoint(log_bound + tilt * whole * (not binned) / 2, tilt * spread), True, False
    else:
        # Each value is shared among three points of a grid, which keeps mean and variance but blurs ties.
        step = width / (_COARSE_POINTS if n <= 100 else MOST_POINTS / 2)
        nearest = np.rint(points / step)
        off = points / step - nearest
        parts = np.concatenate([off * (off - 1) / 2, 1 - off * off, off * (off + 1) / 2]) * np.tile(tilted, 3)
        law = np.bincount(np.concatenate([nearest, nearest + 1, nearest + 2]).astype(np.intp), parts).astype(
            float
        )
        slack = 0 if binned else max(whole / 2, min(step * math.sqrt(n), spread / 200))
        log_bound += tilt * slack
        target, mean, tilt, width = (
            (target - slack) / step + n,
            mean / step + 1,
            tilt * step,
            width / step + 2 * n,
        )

    sums, weights = _convolved(law, n, n * mean, min(width, MOST_POINTS))
    beyond = sums - target
    near = beyond > -0.5
    shares = np.minimum(beyond[near] + 0.5, 1) if binned or not exact else 1
    tail = float((weights[near] * shares * np.exp(-tilt * beyond[near])).sum())
    floor = 1e-11 + 1e-14 * n
    return log_bound + math.log(max(tail, floor) + floor * (tail < floor)), not exact, tail < floor


def _tilted(points: Floats, chances: Floats, n: int, target: float) -> tuple[float, Floats, float]:
    """The tilt that gives `n` draws the mean sum `target`, the tilted law, and the log of its divisor."""
    logs, drops, span = np.log(chances), points - points[-1], float(points[-1])
    low, high, following = 0.0, math.inf, 0.0
    for _ in range(100):
        tilt = following
        powers = logs + tilt * drops
        law = np.exp(powers - powers.max())
        log_scale = float(powers.max()) + math.log(law.sum())
        law /= law.sum()
        mean = float((drops * law).sum())
        variance, short = float(((drops - mean) ** 2 * law).sum()), target / n - span - mean
        if n * short**2 <= 1e-10 * variance or (short <= 0 and not tilt):
            break
        low, high = (tilt, high) if short > 0 else (low, tilt)
        following = min(tilt + short / max(variance, SMALLEST), 4 * tilt + 8 / span)
        if not low < following < high:
            following = (low + min(high, 4 * tilt + 8 / span)) / 2
    return tilt, law, log_scale


def _convolved(law: Floats, n: int, centre: float, width: float) -> tuple[Floats, Floats]:
    """The sums of `n` draws that lie in a window about `centre`, and their chances."""
    needed = max(math.ceil(width) + 2, len(law))
    size = min(odd << (-(-needed // odd) - 1).bit_length() for odd in (1, 3, 5, 9, 15))
    spectrum = np.fft.rfft(law, size)
    lasting = np.abs(spectrum) > math.exp(-50 / n)
    powers = np.zeros_like(spectrum)
    powers[lasting] = spectrum[lasting] ** n
    start = max(0, min(round(centre) - size // 2, n * (len(law) - 1) + 1 - size))
    return np.arange(start, start + size, dtype=float), np.roll(np.fft.irfft(powers, size), -start)


def _saddlepoint(log_bound: float, reach: float) -> float:
    """Barndorff-Nielsen's approximation, from Chernoff's bound and the tilt times the spread."""
    root = math.sqrt(max(0.0, -2 * log_bound))
    z = root + math.log(reach / root) / root if min(root, reach) > 0.02 else reach
    return math.log(max(math.erfc(z / math.sqrt(2)) / 2, SMALLEST / 10))
