"""Finds where floating-point rounding decides a result.

Counting plays with parameters as fractions, and the other runners with floats. The same draws are played
both ways. If the results differ, both plays are traced to the first line at which they part.
"""

import cmath
import numbers
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from chancelab.errors import ChancelabError
from chancelab.model.ending import Played
from chancelab.model.notes import Note, Topic
from chancelab.model.plain_data import is_named_tuple
from chancelab.model.steps import clipped
from chancelab.runners.failures import blaming
from chancelab.runners.game import build_game
from chancelab.runners.rules import Rules
from chancelab.runners.source_code import file_text
from chancelab.runners.tracing import giving_up_after

Play = Callable[[Any], Played | None]
"""Plays one set of draws afresh with a game. None means that the rules failed, or wanted other draws."""

_LAST_DIGITS = 1e-9
_CANCELLED = 1e-12
"""What is left of a difference of equal numbers, in proportion to the largest number in the play."""

_TRACE_SECONDS = 1.0
_MOST_EVENTS = 100_000
_ITEMS, _DEPTH = 64, 3

_EXPLANATION = (
    "Simulation and replay use floats, in which 0.1 + 0.2 is not 0.3, and counting uses exact fractions, "
    "so their results differ. Work in whole numbers, or compare rounded values, as in round(x, 9)."
)


class _Event(NamedTuple):
    """The state of one function. `after` is the file, line and globals of the line that has just run."""

    place: tuple[str, int]
    values: tuple[Any, ...]
    after: tuple[str, int, Mapping[str, Any]]


class Rounding:
    """Compares plays until one is decided by rounding. `notes` then holds the note."""

    def __init__(self, rules: Rules) -> None:
        self.notes: tuple[Note, ...] = ()
        self.fractions: Any = None
        self._rules, self._largest = rules, 0.0
        if not rules.puzzle.origin.trusted:
            with suppress(ChancelabError), blaming(rules.puzzle.file):
                game = build_game(rules.puzzle, rules.values, exact=True)
                self.fractions = game if _has_fractions(game) else None

    @property
    def open(self) -> bool:
        """Whether there is anything to compare."""
        return self.fractions is not None and not self.notes

    def compare(self, play: Play, exact: Played | None = None) -> None:
        """`exact` is what `play` gives with fractions, if that is known already."""
        rounded = play(self._rules.game)
        exact = exact or play(self.fractions)
        if exact is None:  # Counting takes floats instead.
            self.fractions = None
            return
        if self._agree(exact, rounded):
            return
        traces = [self._trace(play, game) for game in (self._rules.game, self.fractions)]
        self._largest = max(
            [self._largest, *(size for event in traces[0] for size in _sizes(event.values) if size < np.inf)]
        )
        # Rules that keep something from one play to the next differ for another reason.
        if not self._agree(exact, rounded) and play(self.fractions) == exact:
            self.notes = (self._note(*traces),)

    def _agree(self, exact: Played, rounded: Played | None) -> bool:
        if rounded is None or rounded.ending is not exact.ending:
            return False
        return self._alike(tuple(exact.measures.values()), tuple(rounded.measures.values()))

    def _alike(self, one: Any, other: Any) -> bool:
        if isinstance(one, tuple) and isinstance(other, tuple):
            return len(one) == len(other) and all(map(self._alike, one, other))
        if one == other or (one != one and other != other):
            return True
        if not all(isinstance(each, numbers.Number) for each in (one, other)) or (
            isinstance(one, int) and isinstance(other, int) and abs(one) * _LAST_DIGITS < 1
        ):
            return False
        with suppress(OverflowError):
            return cmath.isclose(one, other, rel_tol=_LAST_DIGITS, abs_tol=_CANCELLED * self._largest)
        return False

    def _trace(self, play: Play, game: Any) -> list[_Event]:
        events: list[_Event] = []
        running: list[tuple[str, int, Mapping[str, Any]]] = []

        def watch(frame: FrameType, event: str, value: Any) -> None:
            here = frame.f_code.co_filename, frame.f_lineno, frame.f_globals
            if event == "call":
                running.append(running[-1] if running else here)
            if len(events) < _MOST_EVENTS:
                values = (*frame.f_locals.values(), value if event == "return" else None)
                events.append(_Event((event, frame.f_lineno), tuple(map(_copy, values)), running[-1]))
            running[-1] = here
            if event == "return":
                running.pop()

        with giving_up_after(_TRACE_SECONDS, watch):
            play(game)
        return events

    def _note(self, rounded: list[_Event], exact: list[_Event]) -> Note:
        for one, other in zip(rounded, exact, strict=False):
            if one.place != other.place or not self._alike(one.values, other.values):
                file, line, scope = one.after
                code = clipped("".join(file_text(scope, file).split("\n")[line - 1 : line]).strip())
                cause = f"floating-point rounding decides a result in “{code}”. {_EXPLANATION}"
                return Note(Topic.ROUNDING, cause, file, line)
        puzzle = self._rules.puzzle
        cause = f"floating-point rounding decides a result somewhere in these rules. {_EXPLANATION}"
        return Note(Topic.ROUNDING, cause, puzzle.file, puzzle.line)


def _has_fractions(game: Any) -> bool:
    """Whether `build_game` makes anything of this game a float."""
    if is_named_tuple(game) or (isinstance(game, np.ndarray) and game.dtype == object):
        return any(map(_has_fractions, game))
    return isinstance(game, Fraction)


def _copy(value: Any, depth: int = _DEPTH) -> Any:
    """The numbers and words in a value as they are now, in tuples."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, numbers.Number | str):
        return value
    if isinstance(value, np.ndarray):
        value = value.flat[:_ITEMS].tolist()
    elif isinstance(value, dict):
        value = list(islice(value.items(), _ITEMS))
    if isinstance(value, list | tuple) and depth:
        return (len(value), *(_copy(item, depth - 1) for item in islice(value, _ITEMS)))
    return len(value) if isinstance(value, set | frozenset) else None


def _sizes(values: tuple[Any, ...]) -> Iterator[float]:
    for value in values:
        if isinstance(value, tuple):
            yield from _sizes(value)
        elif isinstance(value, float):
            yield abs(value)
