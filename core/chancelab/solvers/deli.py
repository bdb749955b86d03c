"""One day of a queue that starts empty, with random arrivals and several equal clerks.

The number of people in the shop is a birth-and-death chain, whose Laplace transforms in time have
short closed forms. They are inverted at closing time by a Fourier series with Euler's summation
(Abate and Whitt's method), so a long or overloaded day costs little more than a quiet one.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Transform = NDArray[np.complex128]

_DAMPING = 44
"""Later times leak into the answer by a factor of e⁻⁴⁴."""

_TERMS_PER_SIGN = 4
"""The series changes sign every four terms, which keeps rounding errors near 1e-13."""

_TAPER = 40
_NEGLIGIBLE = 1e-13


class _Crowd(NamedTuple):
    """The transformed chances of 0 to `clerks` people. Each person beyond multiplies the last by `ratio`."""

    chances: list[Transform]
    ratio: Transform

    @property
    def ahead(self) -> Transform:
        """How many services must end before a newcomer is called."""
        return self.chances[-1] / (1 - self.ratio) ** 2


class Day:
    """Rates are per hour. Every result is a mean over days."""

    def __init__(self, arrival_rate: float, service_rate: float, clerks: int, hours: float) -> None:
        self.arrivals, self.service, self.clerks = float(arrival_rate), float(service_rate), clerks
        self.hours = float(hours)
        self.customers = self.arrivals * self.hours
        # The more customers, the sharper the moment at which the line reaches a given length.
        signs = 40 + 4 * math.ceil(math.sqrt(self.customers))
        binomial = np.array([math.comb(_TAPER, k) / 2**_TAPER for k in range(_TAPER)])
        taper = np.repeat(np.append(np.ones(signs), np.cumsum(binomial)[::-1]), _TERMS_PER_SIGN)
        taper[0] /= 2
        terms, period = np.arange(len(taper)), 2 * _TERMS_PER_SIGN
        self._s = (_DAMPING + 2j * np.pi * terms) / (period * self.hours)
        turns = np.exp(_DAMPING / period + 2j * np.pi * (terms % period) / period)
        self._weights = taper * turns / (_TERMS_PER_SIGN * self.hours * self._s)

    def _total(self, transform: Transform) -> float:
        """The integral, over the opening hours, of the function with this transform."""
        return max(0.0, float((self._weights * transform).real.sum()))

    def _crowd(self, arrivals: float) -> _Crowd:
        full = self.clerks * self.service
        leaving, root = self._s + arrivals + full, 2 * math.sqrt(arrivals * full)
        ratio = 2 * arrivals / (leaving + np.sqrt(leaving - root) * np.sqrt(leaving + root))
        ratios = [ratio]
        for busy in range(self.clerks - 1, 0, -1):
            returning = (busy + 1) * self.service * ratios[-1]
            ratios.append(arrivals / (self._s + arrivals + busy * self.service - returning))
        shape = np.cumprod([np.ones_like(ratio), *reversed(ratios)], axis=0)
        everyone = shape[:-1].sum(axis=0) + shape[-1] / (1 - ratio)
        return _Crowd(list(shape / (everyone * self._s)), ratio)

    @cached_property
    def _usual(self) -> _Crowd:
        return self._crowd(self.arrivals)

    def mean_queue(self) -> float:
        return self._total(self._usual.ahead * self._usual.ratio) / self.hours

    def idle_fraction(self) -> float:
        idle = (self._total(chance) * (self.clerks - busy) for busy, chance in enumerate(self._usual.chances))
        return sum(idle) / (self.clerks * self.hours)

    def first_clerk_idle(self) -> float:
        """Works down through the chances that clerk 1 is idle while so many `others` are busy."""
        idle: Transform = np.zeros(len(self._s), np.complex128)
        total = idle
        for others in reversed(range(self.clerks)):
            entering = (others == 0) + self.service * (others * idle + self._usual.chances[others + 1])
            idle = entering / (self._s + self.arrivals + others * self.service)
            total = total + idle
        return self._total(total) / self.hours

    def mean_visit(self) -> float:
        """The day's average visit, in hours.

        Dividing by the day's N customers is the same as integrating zᴺ⁻¹ from 0 to 1, and weighting
        a day by zᴺ is the same as thinning its arrivals. So this is a blend of slightly quieter days.
        """
        reach = min(self.customers, 40)
        nodes, weights = np.polynomial.legendre.leggauss(24)
        visit = 0.0
        for fewer, weight in zip((nodes + 1) * reach / 2, weights * reach / 2, strict=True):
            ahead = self._total(self._crowd(self.arrivals - fewer / self.hours).ahead) / self.hours
            visit += weight * math.exp(-fewer) * (1 + ahead / self.clerks) / self.service
        return float(visit)

    def line_reaches(self) -> list[float]:
        """The chance that the line reaches 0, 1, 2, … people, until it is negligible.

        The time to reach a head count is the sum of the independent times to climb each step before it.
        """
        chances = [1.0]
        climb: Transform = np.ones(len(self._s), np.complex128)
        shortfall = 1 - climb
        for people in range(self.clerks + int(self.customers + 9 * math.sqrt(self.customers)) + 20):
            delay = self._s + min(people, self.clerks) * self.service * shortfall
            shortfall = delay / (self.arrivals + delay)
            climb = climb * self.arrivals / (self.arrivals + delay)
            if people >= self.clerks:
                chances.append(min(self._total(climb), chances[-1]))
                if chances[-1] <= _NEGLIGIBLE * chances[1]:
                    break
        return chances
