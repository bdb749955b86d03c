"""Makes trials that draw again what another has drawn."""

from collections.abc import Callable, Iterator
from numbers import Number
from typing import Any

import numpy as np

from chancelab.model.hand import Hand
from chancelab.model.trial import DRAWS, Trial, Unfinished, Waiting
from chancelab.runners.usage import ATOMS


def with_twins(trial: Trial) -> tuple[Trial, Callable[[], Trial]]:
    """The trial to play in place of `trial`, and what makes its twins afterwards."""
    if type(trial)._below is not Trial._below:  # Its draws come from no stream, as in counting.
        taping = _Taping(trial)
        return taping, lambda: _Repeating(taping.tape, trial.showing)
    state, start, cap, showing = trial._state, trial._start, trial._cap, trial.showing

    def twin() -> Trial:
        made = Trial(state, cap)
        made._start, made.showing, made.playing = start, showing, trial.playing
        if trial.playing:
            choices = iter(trial.chosen)  # type: ignore[attr-defined]
            made._decision = lambda offer: _next_choice(choices)  # type: ignore[method-assign]
        return made

    return trial, twin


def _next_choice(choices: Iterator[int]) -> int:
    if (choice := next(choices, None)) is None:
        raise Waiting
    return choice


def _own_copy(result: Any) -> Any:
    return result.copy() if type(result) is Hand else result


def _request(name: str, given: Any, named: Any) -> list[Any]:
    return [name, *map(_comparable, [*given, *named.values()])]


def _comparable(value: Any) -> Any:
    """Leaves out objects, as those that each play makes anew would never be equal."""
    if isinstance(value, list | tuple | np.ndarray):
        return [item if type(item) in ATOMS else _comparable(item) for item in value]
    return value if isinstance(value, Number | str | range) else None


class _Taping(Trial):
    def __init__(self, trial: Trial) -> None:
        self._trial, self.showing = trial, trial.showing
        self.tape: list[tuple[Any, Any]] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._trial, name)

    def show(self, step: object, *pictures: object) -> None:
        self._trial.show(step, *pictures)

    def _put_aside(self) -> None:
        self._trial._put_aside()

    def _draw(self, name: str, given: Any, named: Any) -> Any:
        result = getattr(self._trial, name)(*given, **named)
        self.tape.append((_request(name, given, named), _own_copy(result)))
        return result


class _Repeating(Trial):
    def __init__(self, tape: list[tuple[Any, Any]], showing: bool) -> None:
        super().__init__(0, len(tape))
        self._tape, self.showing = tape, showing

    def _draw(self, name: str, given: Any, named: Any) -> Any:
        self._draws += 1
        if self._draws > self._cap or self._tape[self._draws - 1][0] != _request(name, given, named):
            raise Unfinished
        return _own_copy(self._tape[self._draws - 1][1])


def _passed_on(name: str) -> Callable[..., Any]:
    return lambda self, *given, **named: self._draw(name, given, named)


for _name in DRAWS:
    setattr(_Taping, _name, _passed_on(_name))
    setattr(_Repeating, _name, _passed_on(_name))
