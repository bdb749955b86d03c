"""Shares out a take's frames among its trials. No clock decides, so a page comes out the same each time."""

from collections.abc import Sequence
from functools import cache

from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.features.web.film import FULL_RATE, Film, shots
from chancelab_gui.features.web.options import Detail

_RATES = (FULL_RATE, 20, 15, 12, 10, 8, 6, 5, 4)
_FRAME = 60
"""Drawing a frame takes about as long as so many marks, besides its own."""


class Budget:
    """The first film has the full frame rate. Each later one has the highest that the rest could all have."""

    def __init__(self, detail: Detail) -> None:
        self._marks, self._bytes = detail.marks, detail.bytes
        self._drawn = self._packed = self._frames = 0
        self._length = cache(lambda scene, rate: len(shots(scene, rate)))

    def rate(self, rest: Sequence[Scene]) -> int:
        if not self._frames:
            return FULL_RATE
        spare = self._frames * (min(self._marks / self._drawn, self._bytes / self._packed) - 1)
        lengths = ((rate, sum(self._length(scene, rate) for scene in rest)) for rate in _RATES)
        return next((rate for rate, length in lengths if length <= spare), _RATES[-1])

    def spend(self, film: Film, size: int) -> None:
        self._frames += film.frames
        self._drawn += film.marks + _FRAME * film.frames
        self._packed += max(size, 1)
