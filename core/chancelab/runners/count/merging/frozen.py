"""Values in a form that can be compared and hashed, and from which fresh copies can be made.

Two values have one form only if the rules cannot tell them apart: types count, and so does which parts are
the same object. A whole number, a word or None is its own form. That of any other value which cannot change
is a tuple whose second item is the value. All others are `Packed`.
"""

import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from enum import Enum
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from chancelab.model.hand import Hand
from chancelab.runners.count.merging.constants import attributes, is_immutable, is_record
from chancelab.runners.count.merging.order import Shape
from chancelab.runners.count.merging.signals import Caution, Retry, Unmergeable
from chancelab.runners.sets import FixedFrozenSet, FixedSet, has_own_order
from chancelab.runners.source_code import is_puzzle_code


class _Lacking(Enum):
    UNSET = "no value"


UNSET = _Lacking.UNSET
"""Stands for a variable that has no value yet."""

_LARGEST = 100_000
_OWN_FORM = frozenset([int, str, type(None)])
_SETS = (set, FixedSet, frozenset, FixedFrozenSet)
_DICTS = (dict, Counter, defaultdict)

Seen = dict[int, tuple[int, Any, Shape | None]]
"""By `id`, each changeable object of a state: its number, itself, and its shape if its order is dropped."""

Made = list[Any]
"""The changeable objects that thawing has made so far, in the order in which they were frozen."""


Loose = Callable[[Shape], bool]
"""Tells whether the order of a container of some shape may be forgotten."""


def in_order(_: Shape) -> bool:
    return False


class Packed(tuple[Any, ...]):
    """The function that thaws it, and then that function's arguments."""

    __slots__ = ()


def thaw(form: Any, made: Made) -> Any:
    if type(form) is Packed:
        return form[0](made, *form[1:])
    return form[1] if type(form) is tuple else form


def arrays_in(forms: Iterable[Any]) -> int:
    """They are slow to thaw and to work with, even if nothing of them is frozen again."""
    return sum(type(form) is Packed and form[0] in (_hand, _array) for form in forms)


class Freezer:
    """`size` adds up the items that have been frozen, and `bulk` the bytes of the arrays."""

    def __init__(self, shared: dict[int, Any], atoms: tuple[type, ...] = ()) -> None:
        """`atoms` are further types that cannot change, and whose equal values are alike."""
        self._shared, self._atoms = shared, frozenset([bool, Fraction, *atoms])
        self.size = self.bulk = 0

    def fixed(self, value: Any) -> Any:
        """The form of a value, or `UNSET` if any part of it could be changed by a trial."""
        seen: Seen = {}
        form = self.freeze(value, seen)
        return UNSET if seen else form

    def freeze(self, value: Any, seen: Seen, loose: Loose = in_order) -> Any:
        kind = type(value)
        if kind in _OWN_FORM:
            return value
        self.size += 4
        if kind in self._atoms:
            return kind, value
        if kind is float or isinstance(value, np.floating):
            return kind, value, not value and str(value)
        if kind is range or kind is slice:
            ends = value.start, value.stop, value.step
            return Packed((_called, kind, self._all(ends, seen)))
        if isinstance(value, tuple) and not getattr(value, "__dict__", None):
            items = self._all(value, seen)
            if Packed in map(type, items):
                return Packed((_tuple, kind, items))
            return kind, value, items
        if id(value) in self._shared and not isinstance(value, Enum | np.generic):
            return Packed((self._constant, id(value)))
        if id(value) in seen:
            number, _, forgotten = seen[id(value)]
            if forgotten and not loose(forgotten):
                raise Retry(Caution.ORDER)
            return Packed((_again, number))
        if kind in _SETS:
            return self._set(value, seen, loose(Shape.SET))
        if is_immutable(value):
            return kind, value, self._all(attributes(value).values(), seen) if is_record(value) else ()
        seen[id(value)] = len(seen), value, None
        return self._changeable(value, seen, loose)

    def _constant(self, _: Made, number: int) -> Any:
        return self._shared[number]

    def _all(self, items: Any, seen: Seen) -> tuple[Any, ...]:
        self.size += len(items)
        if len(items) > _LARGEST:
            raise Unmergeable("the rules keep a very long list from one draw to the next")
        if _OWN_FORM.issuperset(map(type, items)):
            return tuple(items)
        return tuple([self.freeze(item, seen) for item in items])

    def _bag(self, items: Any) -> Any:
        """None unless they are plain, and not floats, whose sum depends on their order."""
        seen: Seen = {}
        forms = self._all(items, seen)
        if seen or any(isinstance(item, float | np.floating) for item in items):
            return None
        return frozenset(Counter(forms).items())

    def _set(self, items: Any, seen: Seen, loose: bool) -> Any:
        if isinstance(items, set):
            seen[id(items)] = len(seen), items, Shape.SET if loose else None
        inner: Seen = {}
        forms = self._all(items, inner)
        if inner or not (
            loose or not items or (type(items) not in (set, frozenset) and not has_own_order(items))
        ):
            raise Unmergeable("the order of a set may matter")
        return Packed((_set, type(items), frozenset(forms)))

    def _changeable(self, value: Any, seen: Seen, loose: Loose) -> Any:
        kind = type(value)
        if kind is list:
            if loose(Shape.LIST) and (bag := self._bag(value)) is not None:
                seen[id(value)] = len(seen) - 1, value, Shape.LIST
                return Packed((_bag, bag))
            return Packed((_list, self._all(value, seen)))
        if kind is Hand:
            return Packed((_hand, self.freeze(value._array, seen), value._dealt, value._resized))
        if kind is np.ndarray:
            return self._array(value, seen)
        if kind in _DICTS:
            maker = self.freeze(getattr(value, "default_factory", None), seen)
            if loose(Shape.DICT) and (bag := self._bag(list(value.items()))) is not None:
                seen[id(value)] = *seen[id(value)][:2], Shape.DICT
                return Packed((_dict, kind, maker, frozenset(pair for pair, _ in bag)))
            return Packed((_dict, kind, maker, self._all(list(value.items()), seen)))
        if kind is deque:
            return Packed((_deque, value.maxlen, self._all(value, seen)))
        if kind is SimpleNamespace or all(map(_is_plain_class, kind.__mro__[:-1] or [FunctionType])):
            return Packed((_object, kind, self._all(list(attributes(value).items()), seen)))
        what = "a function" if isinstance(value, FunctionType | BuiltinFunctionType) else f"a {kind.__name__}"
        raise Unmergeable(f"the rules keep {what} from one draw to the next")

    def _array(self, array: Any, seen: Seen) -> Any:
        if array.size > _LARGEST:
            raise Unmergeable("the rules keep a very large array from one draw to the next")
        others = (each for _, each, _ in seen.values() if type(each) is np.ndarray and each is not array)
        if any(np.may_share_memory(array, each) for each in others):
            raise Unmergeable("the rules keep an array and a slice of it from one draw to the next")
        self.size, self.bulk = self.size + 20 + array.size // 64, self.bulk + array.nbytes
        items = self._all(list(array.flat), seen) if array.dtype == object else array.tobytes()
        return Packed((_array, array.dtype, array.shape, array.flags.writeable, items))


def _is_plain_class(kind: type) -> bool:
    module = sys.modules.get(kind.__module__)
    return bool(module) and is_puzzle_code(vars(module))


def _each(made: Made, forms: Any) -> Any:
    return forms if _OWN_FORM.issuperset(map(type, forms)) else [thaw(form, made) for form in forms]


def _new(made: Made, value: Any) -> Any:
    made.append(value)
    return value


def _again(made: Made, number: int) -> Any:
    return made[number]


def _called(made: Made, kind: Callable[..., Any], forms: Any) -> Any:
    return kind(*_each(made, forms))


def _tuple(made: Made, kind: type, forms: Any) -> Any:
    return tuple.__new__(kind, _each(made, forms))


def _set(made: Made, kind: type, forms: Any) -> Any:
    items = kind(_each(made, forms))
    return _new(made, items) if isinstance(items, set) else items


def _list(made: Made, forms: Any) -> Any:
    items = _new(made, [])
    items += _each(made, forms)
    return items


def _bag(made: Made, counts: Any) -> Any:
    return _list(made, [form for form, copies in counts for _ in range(copies)])


def _hand(made: Made, array: Any, dealt: bool, resized: bool) -> Any:
    hand = _new(made, Hand(array, dealt))
    hand._array, hand._resized = thaw(array, made), resized
    return hand


def _array(made: Made, dtype: Any, shape: Any, writeable: bool, items: Any) -> Any:
    if dtype.kind == "O":
        array = _new(made, np.empty(shape, object))
        array.flat[:] = np.fromiter(_each(made, items), object, array.size)
    else:
        array = _new(made, np.ndarray(shape, dtype, bytearray(items)))
    array.flags.writeable = writeable
    return array


def _dict(made: Made, kind: type, maker: Any, pairs: Any) -> Any:
    table = _new(made, kind())
    if kind is defaultdict:
        table.default_factory = thaw(maker, made)
    dict.update(table, _each(made, pairs))
    return table


def _deque(made: Made, longest: int | None, forms: Any) -> Any:
    items = _new(made, deque(maxlen=longest))
    items.extend(_each(made, forms))
    return items


def _object(made: Made, kind: Any, pairs: Any) -> Any:
    thing = _new(made, kind() if kind is SimpleNamespace else object.__new__(kind))
    for name, value in _each(made, pairs):
        object.__setattr__(thing, name, value)
    return thing
