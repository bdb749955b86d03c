"""The trial that replays a puzzle file: it records every draw, and every `show` as words."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from typing import Any

import numpy as np

from chancelab.model.params import Params
from chancelab.model.plain_data import plain
from chancelab.model.replay import MAX_STEPS, step_caption
from chancelab.model.steps import MAX_ITEMS, Drawn, Shown, clipped
from chancelab.model.trial import DRAWS, Draw, Trial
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


def _recorded(name: str, draw: Draw) -> Callable[..., Any]:
    method = getattr(Trial, name)
    signature = inspect.signature(method)
    usual = [parameter.default for parameter in signature.parameters.values()][1:]

    @wraps(method)
    def recording(self: RecordingTrial, *given: Any, **named: Any) -> Any:
        # An iterator can be read only once, and both the draw and its step need it.
        given = tuple(list(each) if isinstance(each, Iterator) else each for each in given)
        result = method(self, *given, **named)
        if named:
            call = signature.bind(self, *given, **named)
            call.apply_defaults()
            given = call.args[1:]
        self._drawn(draw.kind, draw.arguments(*given, *usual[len(given) :]), result)
        return result

    return recording


for _name, _draw in DRAWS.items():
    setattr(RecordingTrial, _name, _recorded(_name, _draw))
