"""Reads what the rules give to a picture, and says plainly what is wrong with it."""

import math
import numbers
from collections.abc import Collection, Hashable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any

import numpy as np

from chancelab import wording
from chancelab.errors import RulesError
from chancelab.model.plain_data import plain

LONGEST_TEXT = 40
_LARGEST = 1e100


def words(value: Any) -> str:
    """A label or an item, on one short line."""
    value = plain(value.name if isinstance(value, Enum) else value)
    if value is None or isinstance(value, bool):
        return "" if value is None else "Yes" if value else "No"
    if isinstance(value, int | Fraction) and abs(int(value)) > 10**300:
        return wording.signed(f"{Decimal(int(value)):.3e}".replace("+", ""))
    if isinstance(value, int):
        return wording.signed(f"{value:,}") if abs(value) < 10**15 else wording.scientific(value, 4)
    if isinstance(value, Fraction):
        is_short = max(abs(value.numerator), value.denominator) < 10**4
        return wording.signed(str(value)) if is_short else words(float(value))
    if isinstance(value, float):
        short = wording.signed(str(value).removesuffix(".0"))
        is_short = not math.isfinite(value) or (len(short) <= 6 and "e" not in short)
        return short if is_short else wording.number(value, 4)
    text = " ".join(map(words, value[:LONGEST_TEXT])) if isinstance(value, tuple) else value
    text = " ".join(text[: 10 * LONGEST_TEXT].split())
    return text if len(text) <= LONGEST_TEXT else shortened(text, LONGEST_TEXT - 1)


def shortened(text: str, length: int) -> str:
    """Never cut within a number, which would then read as another."""
    return text[:length].rstrip("0123456789,. ") + "…"


def quoted(value: Any) -> str:
    return (
        f"{plain(value)!r:.40}" if isinstance(value, str | numbers.Number | np.generic) else f"{value!r:.40}"
    )


def is_whole(value: Any) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def is_several(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Collection) and not isinstance(value, str | bytes)


def at_most(count: int, most: int, owner: str, what: str) -> None:
    if count > most:
        raise RulesError(f"{owner} can show {most:,} {what} at most, and this has {count:,}.")


def several(value: Any, most: int, owner: str, what: str) -> list[Any]:
    """A list, a set in sorted order, or the letters of a word."""
    if isinstance(value, Mapping) or not (is_several(value) or isinstance(value, str)):
        raise RulesError(f"{owner} needs a list of {what}, not {quoted(value)}.")
    at_most(len(value), most, owner, what)
    return sorted(value) if isinstance(value, set | frozenset) else list(value)


def pairs(value: Any, most: int, owner: str, what: str, example: str) -> list[tuple[Any, Any]]:
    if value is None:
        return []
    if not isinstance(value, Mapping):
        raise RulesError(f"{owner} needs a dictionary of {what}, such as {example}, not {quoted(value)}.")
    at_most(len(value), most, owner, what)
    return list(value.items())


def finite(value: Any, owner: str) -> float:
    if not isinstance(value, numbers.Real) or not -_LARGEST < value < _LARGEST:  # type: ignore[operator]
        raise RulesError(f"{owner} needs numbers between −10¹⁰⁰ and 10¹⁰⁰, not {quoted(value)}.")
    return float(value)


class Places:
    """The places of a picture, by the names that the rules have for them."""

    def __init__(self, names: Sequence[Hashable], owner: str, what: str) -> None:
        self._names, self._owner, self._what = names, owner, what
        self._places = {name: place for place, name in enumerate(names)}

    def _find(self, name: Any) -> int | None:
        with suppress(TypeError):
            return self._places.get(tuple(name) if isinstance(name, list | np.ndarray) else name)
        return None

    def one(self, name: Any) -> int:
        if (place := self._find(name)) is not None:
            return place
        names = self._names
        known = f"They run from {quoted(names[0])} to {quoted(names[-1])}." if names else "It is empty."
        raise RulesError(f"{self._owner} has no {self._what} {quoted(name)}. {known}")

    def some(self, chosen: Any) -> frozenset[int]:
        """One name, several, True for all, or a truth value for each."""
        if chosen is None or isinstance(chosen, bool | np.bool_):
            return frozenset(range(len(self._names)) if chosen else ())
        if not is_several(chosen) or (isinstance(chosen, tuple) and self._find(chosen) is not None):
            return frozenset([self.one(chosen)])
        given = chosen.tolist() if isinstance(chosen, np.ndarray) else list(chosen)
        flat = [item for line in given for item in line] if all(map(is_several, given)) else given
        if not flat or not {bool, np.bool_}.issuperset(map(type, flat)):
            return frozenset(map(self.one, given))
        if (
            len(flat) == len(self._names) + 1 and self._find(1) == 0
        ):  # So that `taken[day]` is about that day.
            flat = flat[1:]
        if len(flat) != len(self._names):
            raise RulesError(
                f"{self._owner} needs True or False for each {self._what}: "
                f"{len(self._names):,} of them, not {len(flat):,}."
            )
        return frozenset(place for place, is_chosen in enumerate(flat) if is_chosen)
