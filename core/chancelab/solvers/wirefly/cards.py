"""Wirefly in floats: the walk from one streak's start to the next, followed until nothing is left to win."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab.model.exact import TINY
from chancelab.model.params import Params

GIVE_UP = 1e-12
_LOG_ROUNDING = math.log(1e-17)


class Cards(NamedTuple):
    heads: float
    power: int
    gain: int

    @classmethod
    def of(cls, p: Params) -> "Cards":
        return cls(float(p.heads), p.power, p.gain)

    @property
    def edge(self) -> int:
        return self.power - self.gain

    def needed(self, life: int) -> int:
        """How many heads in a row win from `life`."""
        return -(-life // self.edge)

    def log_bound(self, life: int) -> float:
        """The log of Σ heads^(needed(life + j·gain) − 1) over j ≥ 0, which bounds the chance from `life`.

        Every `edge` terms the power rises by `gain`, so the sum is a few geometric series.
        """
        first = self.needed(life)
        period = sum(self.heads ** (self.needed(life + j * self.gain) - first) for j in range(self.edge))
        return (first - 1) * math.log(self.heads) + math.log(period / (1 - self.heads**self.gain))

    def _life_below(self, log_chance: float) -> int:
        """The least life whose bound is below a chance."""
        low, high = 0, 1
        while self.log_bound(high) >= log_chance:
            low, high = high, 2 * high
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self.log_bound(middle) >= log_chance else (low, middle)
        return high

    def hopeless_life(self) -> int:
        """The life at which a trial gives up."""
        return self._life_below(math.log(GIVE_UP)) if self.edge > 0 else 0

    def _horizon(self, life: int) -> int:
        """A life so far beyond `life` that wins from there are lost in rounding."""
        return max(life + 1, self._life_below(_LOG_ROUNDING + (self.needed(life) - 1) * math.log(self.heads)))

    def _streaks(self, horizon: int) -> NDArray[np.float64]:
        """Entry k − 1 is the chance that a streak which has begun ends after exactly k heads."""
        return np.asarray((1 - self.heads) * self.heads ** np.arange(self.needed(horizon) + 1))

    def endings(self, life: int) -> tuple[dict[int, float], float]:
        """The chance of winning with each size of army, and the chance of never winning."""
        if life == 0 or life <= self.edge:
            return {min(life, 1): 1}, 0
        if self.edge <= 0:
            return {}, 1
        horizon = self._horizon(life)
        streaks = self._streaks(horizon)
        # Entry i is the chance that some streak begins at life + i·gain.
        starts = len(range(life, horizon, self.gain))
        reached = np.zeros(starts + len(streaks))
        reached[0] = 1
        armies: dict[int, float] = {}
        for index in range(starts):
            army, here = self.needed(life + index * self.gain), float(reached[index])
            armies[army] = armies.get(army, 0.0) + here * self.heads ** (army - 1)
            reached[index + 1 : index + army] += here * streaks[: army - 1]
        return armies if any(armies.values()) else {self.needed(life): TINY}, float(
            reached[starts:].sum()
        ) or TINY

    def chances(self, positions: Sequence[tuple[int, int]]) -> list[float]:
        """The chance of winning from each position: the life when the streak began, and the wireflies."""
        if self.edge <= 0:
            return [float(life == 0) for life, _ in positions]
        lives = [life for life, _ in positions]
        fresh = self._from_empty(self._horizon(max(*lives, self.hopeless_life())))
        streaks = self._streaks(len(fresh))

        def chance(life: int, wireflies: int) -> float:
            missing = self.needed(life) - wireflies
            if missing <= 0 or (life <= self.edge and not wireflies):
                return 1
            if not wireflies:
                return float(fresh[life]) or TINY
            later = fresh[life + self.gain * wireflies :: self.gain][:missing]
            return self.heads**missing + float(streaks[: len(later)] @ later) or TINY

        return [chance(*position) for position in positions]

    @lru_cache(maxsize=2)  # noqa: B019  (A Cards is three numbers.)
    def _from_empty(self, horizon: int) -> NDArray[np.float64]:
        """The chance from each life with no wireflies, worked backwards from 0 at the horizon."""
        chances, streaks = np.zeros(horizon), self._streaks(horizon)
        for life in range(horizon - 1, 0, -1):
            army = self.needed(life)
            later = chances[life + self.gain :: self.gain][: army - 1]
            chances[life] = self.heads ** (army - 1) + streaks[: len(later)] @ later
        return chances
