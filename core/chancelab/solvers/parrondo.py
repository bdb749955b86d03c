"""A gambler whose chance of winning depends on the remainder of his capital."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from chancelab.model.params import Params

_FEW_FLIPS = 12
_NEGLIGIBLE = 1e-30


class Gambler(NamedTuple):
    """He wins with `on_multiple` when his capital is a multiple of `modulus`, and else with `otherwise`."""

    on_multiple: Fraction
    otherwise: Fraction
    modulus: int

    def share_on_multiples(self, flips: int) -> Fraction | float:
        """The expected share of his flips that are made from a multiple."""
        size, exact = self.modulus, flips <= _FEW_FLIPS
        # One more state counts the visits to remainder 0.
        chain = np.zeros((size + 1, size + 1), object)
        chain[0, size] = chain[size, size] = 1
        for remainder, wins in enumerate(self._chances):
            chain[remainder, (remainder + 1) % size] += wins
            chain[remainder, (remainder - 1) % size] += 1 - wins
        visits = np.linalg.matrix_power(chain if exact else chain.astype(float), flips)[0, size]
        return Fraction(visits) / flips if exact else float(visits) / flips

    @property
    def _chances(self) -> Sequence[Fraction]:
        return [self.on_multiple, *[self.otherwise] * (self.modulus - 1)]

    def mean(self, flips: int) -> Fraction | float:
        wins: Fraction | float = self.otherwise
        if self.on_multiple != self.otherwise:
            wins += (self.on_multiple - self.otherwise) * self.share_on_multiples(flips)
        return flips * (2 * wins - 1)

    def distribution(self, flips: int) -> dict[int, float]:
        """The chance of each final capital. Only likely ones are followed, from `lowest` up in twos."""
        wins = np.array(self._chances, float)[np.arange(-flips, flips + 1) % self.modulus]
        lowest, chances = 0, np.ones(1)
        for flip in range(flips):
            up = chances * wins[flips + lowest :: 2][: len(chances)]
            following = np.zeros(len(chances) + 1)
            following[:-1] = chances - up
            following[1:] += up
            lowest, chances = lowest - 1, following
            if flip % 32 == 31:
                first, last = np.flatnonzero(chances > _NEGLIGIBLE)[[0, -1]].tolist()
                lowest, chances = lowest + 2 * first, chances[first : last + 1]
        return {lowest + 2 * index: chance for index, chance in enumerate(chances.tolist()) if chance}


def gamblers(p: Params) -> dict[str, Gambler]:
    """By measure. Each is a blend of the two games."""
    return {
        name: Gambler(
            share * p.p_a + (1 - share) * p.p_bad - p.epsilon,
            share * p.p_a + (1 - share) * p.p_good - p.epsilon,
            p.modulus,
        )
        for name, share in (("capital_a", 1), ("capital_b", 0), ("capital_mixed", p.mix))
    }


def mean_paths(p: Params) -> dict[str, list[tuple[int, float]]]:
    """Each gambler's mean capital at up to a hundred or so points on the way."""
    marks = sorted({*range(1, p.flips, p.flips // 100 | 1), p.flips})
    return {
        name: [(0, 0.0), *((flips, float(gambler.mean(flips))) for flips in marks)]
        for name, gambler in gamblers(p).items()
    }
