"""Turns seconds of play into positions, so that any trial takes 2 to 20 seconds."""

import math

import numpy as np
from numpy.typing import NDArray

from chancelab_gui.drawing.stage.base import Stage

SHORTEST, LONGEST = 2.5, 19.0
_LONGEST_GAME = 900.0
_ENDING = 0.9
_KEPT = 4.5
"""The seconds at each end of a long trial that play at their own pace."""

_HURRIED = 0.16
_MOVING = 0.68
"""The part of a step that is motion. The rest is for reading its caption."""


class Timeline:
    def __init__(self, stage: Stage) -> None:
        wanted = np.maximum(np.fromiter(map(stage.seconds, range(len(stage.steps))), float), 1e-4)
        if stage.replay.match:  # It is watched a few steps at a time.
            self._seconds = np.append(
                _squeezed(wanted, _LONGEST_GAME), 1e-3 if stage.replay.waiting else _ENDING
            )
        else:
            self._seconds = np.append(_squeezed(wanted, LONGEST - _ENDING), _ENDING)
            self._seconds *= max(1.0, SHORTEST / self._seconds.sum())
        self._starts = np.concatenate([[0.0], np.cumsum(self._seconds)])
        self._continuous = stage.continuous
        self.duration = float(self._starts[-1])
        self.end = len(self._seconds)

    def _moving(self, index: int) -> float:
        seconds = float(self._seconds[index])
        return seconds if self._continuous or seconds < 3 * _HURRIED else seconds * _MOVING

    def position(self, time: float) -> float:
        if time >= self.duration:
            return self.end
        index = max(0, int(np.searchsorted(self._starts, time, side="right")) - 1)
        return index + min(1.0, max(0.0, time - float(self._starts[index])) / self._moving(index))

    def time(self, position: float) -> float:
        """When play leaves `position`."""
        index = min(math.floor(position), self.end)
        part = (position - index) * self._moving(index) if index < self.end else 0.0
        return float(self._starts[index]) + part

    def step_seconds(self, position: float) -> float:
        """How long the motion of the step that leaves `position` takes."""
        return self._moving(min(max(math.floor(position), 0), self.end - 1))

    def hurried_steps(self) -> NDArray[np.bool_]:
        """For each step, whether it flies by."""
        return self._seconds < _HURRIED

    def hurried(self, position: float) -> bool:
        return position != int(position) and self.step_seconds(position) < _HURRIED


def _squeezed(wanted: NDArray[np.float64], limit: float) -> NDArray[np.float64]:
    """Steps sped up to fit `limit`: all a little if that is enough, else more and more towards the middle."""
    total = wanted.sum()
    if total <= 1.5 * limit:
        return wanted * min(1.0, limit / max(total, 1e-9))
    middles = np.cumsum(wanted) - wanted / 2
    depth = np.maximum(np.minimum(middles, total - middles) - _KEPT / 2, 0)
    rush = np.minimum(depth / (4 * _KEPT), 1) ** 3
    ramps = rush < 1  # All the other steps are sped up alike, and there may be very many of them.
    ramp_seconds, ramp_rush, flat_seconds = wanted[ramps], rush[ramps], wanted[~ramps].sum()
    low, high = 0.0, 40.0
    for _ in range(24):  # Bisect on the log of the top speed.
        middle = (low + high) / 2
        taken = (ramp_seconds / (1 + ramp_rush * math.expm1(middle))).sum() + flat_seconds / math.exp(middle)
        low, high = (middle, high) if taken > limit else (low, middle)
    return np.asarray(wanted / (1 + rush * math.expm1(high)))
