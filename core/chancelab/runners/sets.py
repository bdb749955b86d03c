"""The `set` and `frozenset` of puzzle files, whose order is the same in every process.

Python's own order depends on hashes, and those of words, of None and of most objects differ between
processes. Sets of these are gone through in sorted order. Sets of numbers keep Python's order.
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

_NUMBERS = (int, float, Fraction, np.integer, np.floating, np.bool_)
_MAKERS = ["copy", "union", "intersection", "difference", "symmetric_difference"]
_MAKERS += [f"__{side}{name}__" for name in ("or", "and", "sub", "xor") for side in ("", "r")]


def has_own_order(items: Iterable[Any]) -> bool:
    return all(
        isinstance(item, _NUMBERS) or (isinstance(item, tuple | frozenset) and has_own_order(item))
        for item in items
    )


def _rank(item: Any) -> tuple[Any, ...]:
    """Orders items of any kinds."""
    if isinstance(item, str):
        return 1, item
    if isinstance(item, _NUMBERS):
        return 0, item
    if isinstance(item, tuple):
        return 2, *map(_rank, item)
    if isinstance(item, frozenset):
        return 3, *sorted(map(_rank, item))
    if any("__repr__" in vars(kind) for kind in type(item).__mro__[:-1]):
        return 4, repr(item)
    # The usual text holds an address. An object's own numbers and words tell it from others instead.
    names = [*getattr(item, "__dict__", ()), *getattr(item, "__slots__", ())]
    fields = [getattr(item, name, None) for name in names]
    return 5, type(item).__name__, *(_rank(each) for each in fields if isinstance(each, (str, *_NUMBERS)))


def _in_order(items: list[Any]) -> Iterator[Any]:
    return iter(sorted(items) if set(map(type, items)) == {str} else sorted(items, key=_rank))


class _StandIn(type):
    """Lets `isinstance(x, set)` in a puzzle file accept the sets that libraries make."""

    def __instancecheck__(cls, value: object) -> bool:
        own = cls in (FixedSet, FixedFrozenSet)
        return isinstance(value, cls.__mro__[1]) if own else super().__instancecheck__(value)


class FixedSet(set[Any], metaclass=_StandIn):
    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        own = set.__iter__
        return own(self) if has_own_order(own(self)) else _in_order(list(own(self)))

    def __repr__(self) -> str:
        return f"{{{', '.join(map(repr, self))}}}" if self else "set()"

    def pop(self) -> Any:
        if has_own_order(set.__iter__(self)):
            return set.pop(self)
        self.remove(first := next(iter(self)))
        return first


class FixedFrozenSet(frozenset[Any], metaclass=_StandIn):
    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        own = frozenset.__iter__
        return own(self) if has_own_order(own(self)) else _in_order(list(own(self)))

    def __repr__(self) -> str:
        return f"frozenset({{{', '.join(map(repr, self))}}})" if self else "frozenset()"


def fixed(value: Any) -> Any:
    """The result of an operation that may have made a set. Copying one of numbers could change its order."""
    if type(value) in (set, frozenset) and not (value and has_own_order(value)):
        return FixedSet(value) if type(value) is set else FixedFrozenSet(value)
    return value


def _fixing(method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *sets: fixed(method(*sets))


for _kind, _own in ((FixedSet, set), (FixedFrozenSet, frozenset)):
    _kind.__name__ = _own.__name__  # For error messages.
    for _name in _MAKERS:
        setattr(_kind, _name, _fixing(getattr(_own, _name)))
