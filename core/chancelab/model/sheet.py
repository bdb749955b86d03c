"""A strategy's table for one place in the rules, one player and one list of options."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab.model.decisions import value_text
from chancelab.wording import capitalised

_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th")


class Advice(NamedTuple):
    """`worths` has the mean of the goal after each option, or None if play might then never end."""

    line: int
    player: int
    options: tuple[Any, ...]
    sees: Any
    choice: Any
    best: tuple[Any, ...]
    worths: Mapping[Any, Fraction | float | None]


class Column(NamedTuple):
    """One thing that is seen. `values` are its different ones in order, and `codes` has each row's place."""

    name: str
    values: tuple[Any, ...]
    codes: NDArray[np.intp]

    @property
    def is_numeric(self) -> bool:
        return all(isinstance(each, Real) and not isinstance(each, bool) for each in self.values)

    def text(self, code: int) -> str:
        return value_text(self.values[code])


@dataclass(frozen=True, eq=False)
class Sheet:
    """A row for each situation.

    Attributes:
        texts: The options in words.
        names, parts: Each part of `sees`, as it is written and with its value in each row.
        is_tuple: Whether `sees` is the tuple of those, and not its one part.
        opening, options_key, keys: Fingerprints: before what is seen, of the options, and of each row.
        worths, is_best: By row and option. A worth is NaN if play might then never end.
        fractions: The same worths exactly, if they are known so.
    """

    line: int
    player: int
    options: tuple[Any, ...]
    texts: tuple[str, ...]
    names: tuple[str, ...]
    parts: tuple[NDArray[Any], ...]
    is_tuple: bool
    opening: int
    options_key: int
    keys: NDArray[np.uint64]
    choices: NDArray[np.int16]
    worths: NDArray[np.float64]
    is_best: NDArray[np.bool_]
    fractions: NDArray[Any] | None = None

    def __len__(self) -> int:
        return len(self.keys)

    def seen_at(self, row: int) -> tuple[Any, ...]:
        return tuple(part.item(row) for part in self.parts)

    def worths_at(self, row: int) -> tuple[float | None, ...]:
        return tuple(None if math.isnan(each) else each for each in self.worths[row].tolist())

    def best_at(self, row: int) -> tuple[int, ...]:
        """With the one that the strategy takes first."""
        choice = int(self.choices[row])
        return choice, *(at for at in np.flatnonzero(self.is_best[row]).tolist() if at != choice)

    def advice(self, row: int) -> Advice:
        seen, best = self.seen_at(row), tuple(self.options[at] for at in self.best_at(row))
        worths: Sequence[Any] = self.worths_at(row)
        if self.fractions is not None:
            worths = [
                None if w is None else Fraction(*map(int, w.as_integer_ratio())) for w in self.fractions[row]
            ]
        sees = seen if self.is_tuple else seen[0]
        by_option = dict(zip(self.options, worths, strict=True))
        return Advice(self.line, self.player, self.options, sees, best[0], best, by_option)

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """A part that is a short row of things, such as dice, gives a column for each."""
        return tuple(each for pair in zip(self.names, self.parts, strict=True) for each in _columns(*pair))

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """The rows, by what is seen."""
        codes = [column.codes for column in reversed(self.columns)]
        return np.lexsort(codes) if codes else np.arange(len(self))


def _columns(name: str, part: NDArray[Any]) -> Iterator[Column]:
    if part.dtype != object:
        values, codes = np.unique(part, return_inverse=True)
        yield Column(name, tuple(values.tolist()), codes)
        return
    items = part.tolist()
    if all(type(each) is tuple and len(each) <= len(_ORDINALS) for each in items):
        for at in range(max(map(len, items))):
            inner = np.fromiter((each[at] if each[at:] else None for each in items), object, len(items))
            yield from _columns(f"{name} ({_ORDINALS[at]})", inner)
        return
    different = sorted(
        set(items), key=lambda v: (1, v, "") if isinstance(v, Real) else (2 * (v is not None), 0, str(v))
    )
    places = {value: at for at, value in enumerate(different)}
    yield Column(name, tuple(different), np.array([places[each] for each in items], np.intp))


def titles_of(sheets: Sequence[Sheet]) -> list[str]:
    """Each tells only what sets its sheet apart: the player, and which of that player's decisions it is."""
    lines = {player: sorted({each.line for each in sheets if each.player == player}) for player in (0, 1)}
    titles = []
    for sheet in sheets:
        own = lines[sheet.player]
        parts = [f"player {sheet.player + 1}"] * all(lines.values())
        parts += [f"decision {own.index(sheet.line) + 1}"] * (len(own) > 1)
        titles.append(capitalised(", ".join(parts)))
    return titles
