"""The trial that replays a puzzle file: it records every draw, and every `show` as words and pictures."""

import inspect
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chancelab.model.decisions import By, Offer, option_texts
from chancelab.model.params import Params
from chancelab.model.pictures import Picture
from chancelab.model.plain_data import plain
from chancelab.model.replay import MAX_STEPS, step_caption
from chancelab.model.roll import Roll
from chancelab.model.snapshots import room_taken
from chancelab.model.steps import MAX_ITEMS, MAX_SORTED, Chose, Drawn, Shown, clipped
from chancelab.model.trial import DRAWS, Draw, Items, Trial, indexed
from chancelab.runners.replay.shown import ShownTrial
from chancelab.runners.replay.slots import Slots

_ROOM = 2_000_000
"""How many numbers, or eighths of characters, the steps and pictures of one replay may hold."""


class RecordingTrial(ShownTrial):
    def __init__(self, state: int, cap: int, params: Params, keep_own: bool = False) -> None:
        """With `keep_own`, the steps that the rules show are also kept as they are, for `outlook`."""
        super().__init__(state, cap)
        self._params, self._keep_own = params, keep_own
        self._own: list[Any] = []
        self._room = _ROOM
        self._place = 0
        self._slots = Slots()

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
            self._add(Shown(text))
            self._room -= len(text) // 8
            if self._keep_own:
                self._own.append(step)

    def _keep_pictures(self, pictures: Sequence[Picture]) -> None:
        # The last step that is kept has its pictures, even if it used up the room.
        is_first = not self.pictures or self.pictures[-1].position < len(self.steps)
        if pictures and not self.skipped and (self._room > 0 or is_first):
            showings = self._slots.place(pictures, len(self.steps))
            self.pictures += showings
            self._room -= sum(map(room_taken, showings))

    def _note(self, offer: Offer, choice: int | None, by: By) -> None:
        super()._note(offer, choice, by)
        if choice is not None and self.tells_choices and self._has_room():
            who = "You choose" if by is By.PERSON else "The best strategy chooses"
            who = f"Player {offer.player + 1} chooses" if self.has_two_players else who
            self._add(Chose(f"{who} “{option_texts(offer.options)[choice]}”."))

    # The last of these two says which of its items `choice` took.

    def _below(self, bound: int) -> int:
        self._place = super()._below(bound)
        return self._place

    def _pick(self, weights: Sequence[float] | NDArray[Any]) -> int:
        self._place = super()._pick(weights)
        return self._place

    def _choice(self, items: Items, weights: Sequence[float] | None, result: Any) -> Drawn:
        options = indexed(items)
        first = self._place - self._place % MAX_ITEMS
        kept = slice(first, first + MAX_ITEMS)
        chances: tuple[float, ...] = ()
        if weights is not None:
            total = math.fsum(weights)
            chances = tuple(float(weight) / total for weight in islice(weights, kept.start, kept.stop))
        offered = plain([options[place] for place in range(len(options))[kept]])
        self._room -= len(offered) + len(chances)
        return Drawn("choice", (len(options), offered, chances, self._place - first), plain(result))

    def _drawn(self, kind: str, arguments: Any, result: Any) -> None:
        if not self._has_room():
            return
        if kind == "choice":
            self._add(self._choice(arguments[0], arguments[1], result))
        elif isinstance(result, Roll) and len(result) > MAX_SORTED:
            faces, sides = Counter(result), int(arguments[1])
            self._add(Drawn("roll", (len(result), sides), tuple(faces[sides - n] for n in range(sides))))
            self._room -= sides
        else:
            several = isinstance(result, tuple | list | np.ndarray)
            step = Drawn(kind, plain(arguments), plain(result[:MAX_ITEMS] if several else result))
            self._add(step)
            self._room -= len(step.arguments) + (len(step.result) if several else 0)


def _recorded(name: str, draw: Draw) -> Callable[..., Any]:
    method = getattr(Trial, name)
    signature = inspect.signature(method)
    usual = [parameter.default for parameter in signature.parameters.values()][1:]

    @wraps(method)
    def recording(self: RecordingTrial, *given: Any, **named: Any) -> Any:
        # An iterator can be read only once, and both the draw and its step need it.
        given = tuple(list(each) if isinstance(each, Iterator) else each for each in given)
        named = {key: list(each) if isinstance(each, Iterator) else each for key, each in named.items()}
        result = getattr(super(RecordingTrial, self), name)(*given, **named)
        if named:
            call = signature.bind(self, *given, **named)
            call.apply_defaults()
            given = call.args[1:]
        self._drawn(draw.kind, draw.arguments(*given, *usual[len(given) :]), result)
        return result

    return recording


for _name, _draw in DRAWS.items():
    setattr(RecordingTrial, _name, _recorded(_name, _draw))
