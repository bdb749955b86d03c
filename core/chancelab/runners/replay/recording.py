"""The trial that replays a puzzle file: it records every draw, and every `show` as words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chancelab.model.params import Params
from chancelab.model.plain_data import plain
from chancelab.model.replay import MAX_STEPS, step_caption
from chancelab.model.roll import Roll
from chancelab.model.steps import MAX_ITEMS, Drawn, Shown, clipped
from chancelab.model.trial import NO_LIMIT, Items
from chancelab.runners.replay.shown import ShownTrial

_ROOM = 2_000_000
"""How many numbers, or eighths of characters, the steps of one replay may hold."""


class RecordingTrial(ShownTrial):
    def __init__(self, state: int, cap: int, params: Params, keep_own: bool = False) -> None:
        """With `keep_own`, the steps that the rules show are also kept as they are, for `outlook`."""
        super().__init__(state, cap)
        self._params, self._keep_own = params, keep_own
        self._own: list[Any] = []
        self._room = _ROOM

    def own_steps(self) -> tuple[Any, ...]:
        return tuple(self._own)

    def spread(self, chances: Sequence[float]) -> tuple[float, ...]:
        shown = np.cumsum([0, *(isinstance(step, Shown) for step in self.steps)])
        return tuple(chances[index] for index in shown)

    def _has_room(self) -> bool:
        if len(self.steps) < MAX_STEPS and self._room > 0:
            return True
        self.skipped += 1
        return False

    def _keep(self, step: object) -> None:
        if self._has_room():
            text = clipped(step_caption(step, self._params))
            self.steps.append(Shown(text))
            self._room -= len(text) // 8
            if self._keep_own:
                self._own.append(step)

    def _drawn(self, kind: str, arguments: Any, result: Any) -> None:
        if self._has_room():
            several = isinstance(result, tuple | np.ndarray)
            step = Drawn(kind, plain(arguments), plain(result[:MAX_ITEMS] if several else result))
            self.steps.append(step)
            self._room -= len(step.arguments) + (len(step.result) if several else 0)

    def coin(self) -> bool:
        self._drawn("coin", (), heads := super().coin())
        return heads

    def chance(self, p: float) -> bool:
        self._drawn("chance", (p,), happened := super().chance(p))
        return happened

    def die(self, sides: int = 6) -> int:
        self._drawn("die", (sides,), face := super().die(sides))
        return face

    def dice(self, count: int, sides: int = 6) -> NDArray[np.int64]:
        self._drawn("dice", (count, sides), faces := super().dice(count, sides))
        return faces

    def sorted_dice(self, count: int, sides: int = 6) -> Roll:
        self._drawn("dice", (count, sides), roll := super().sorted_dice(count, sides))
        return roll

    def integer(self, low: int, high: int) -> int:
        self._drawn("integer", (low, high), number := super().integer(low, high))
        return number

    def weighted(self, weights: Sequence[float] | NDArray[Any]) -> int:
        self._drawn("weighted", list(weights), index := super().weighted(weights))
        return index

    def shuffle(self, items: Items) -> NDArray[Any]:
        deck = super().shuffle(items)
        self._drawn("shuffle", (len(deck),), deck)
        return deck

    def sample(self, items: Items, count: int) -> NDArray[Any]:
        hand = super().sample(items, count)
        self._drawn("sample", (items if isinstance(items, int | np.integer) else len(items), count), hand)
        return hand

    def streak(self, p: float, limit: int = NO_LIMIT) -> int:
        self._drawn("streak", (p, limit), length := super().streak(p, limit))
        return length

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        self._drawn("uniform", (low, high), number := super().uniform(low, high))
        return number

    def normal(self, mean: float = 0.0, sd: float = 1.0) -> float:
        self._drawn("normal", (mean, sd), number := super().normal(mean, sd))
        return number

    def exponential(self, rate: float = 1.0) -> float:
        self._drawn("exponential", (rate,), wait := super().exponential(rate))
        return wait
