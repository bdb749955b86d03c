"""What `dice`, `shuffle` and `sample` give: an array that holds Python's own values and has list's methods.

A hand wraps its array, because a subclass of `ndarray` could not shrink or grow safely.
"""

import copy
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chancelab.model.remarks import remark

PAIRWISE = "+ adds a shuffle or sample pairwise, and does not join. To join a and b, write list(a) + list(b)."
_LONE_ZERO = "an array of one item is false if that item is. To ask whether any are left, write len(a) > 0."

# Where whole numbers may soon pass 64 bits.
_GROWING = {"sum", "cumsum", "prod", "cumprod", "dot", "matmul", "square"}
_GROWING |= {"mul", "multiply", "pow", "power", "lshift", "left_shift"}


class Deck(np.ndarray[Any, Any]):
    """Marks an array as one to deal from. Adding hands of cards, unlike dice, is seldom meant pairwise."""


def packed(items: list[Any]) -> NDArray[Any]:
    """An array with one entry for each item."""
    if all(isinstance(item, int | float | np.number | np.bool_) for item in items):
        array = np.array(items)
        if array.dtype.kind in "ib" or array.tolist() == items:
            return array
    # Pairs would become rows, numbers among words would become words, and huge numbers would be rounded.
    return np.fromiter(items, object, len(items))


def hand(items: NDArray[Any]) -> Any:
    return Hand(np.asarray(items), type(items) is Deck)


def on_arrays(function: Callable[..., Any], /, *given: Any, **named: Any) -> Any:
    """Call a function of NumPy's with arrays in place of hands. Gives hands and Python's own values."""
    arrays = [_bare(each) for each in given]
    options = {name: _bare(each) for name, each in named.items()}
    result = function(*arrays, **options)
    if (out := named.get("out")) is not None:
        return out[0] if type(out) is tuple and len(out) == 1 else out
    owner = getattr(function, "__self__", None)
    name = getattr(owner if isinstance(owner, np.ufunc) else function, "__name__", "")
    if name in _GROWING and getattr(result, "dtype", None) == np.int64 and "dtype" not in named:
        with np.errstate(all="ignore"):
            if not (abs(function(*_cast(arrays, float), **options)) < 2.0**62).all():
                result = function(*_cast(arrays, object), **options)
    return _dressed(result)


def _cast(values: list[Any], kind: type) -> list[Any]:
    return [each.astype(kind) if type(each) is np.ndarray else each for each in values]


def _bare(value: Any) -> Any:
    kind = type(value)
    if kind is Hand:
        return value._array
    return kind(map(_bare, value)) if kind is tuple or kind is list else value


def _dressed(value: Any) -> Any:
    if type(value) is np.ndarray:
        return Hand(value) if value.ndim else value.item()
    if isinstance(value, np.generic):
        return value if isinstance(value, np.void) else value.item()
    if type(value) is tuple or type(value) is list:
        return type(value)(map(_dressed, value))
    if isinstance(value, tuple) and type(value).__module__.startswith("numpy"):
        return type(value)(*map(_dressed, value))
    return value


class Hand:
    __slots__ = ("_array", "_dealt", "_resized")

    def __init__(self, array: NDArray[Any], dealt: bool = False) -> None:
        self._array, self._dealt, self._resized = array, dealt, False

    # As an array

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Makes `isinstance(dice, np.ndarray)` true."""
        return np.ndarray

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._array, dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *given: Any, **named: Any) -> Any:
        return on_arrays(getattr(ufunc, method), *given, **named)

    def __array_function__(self, function: Any, _: Any, given: Any, named: Any) -> Any:
        # Hands inside some other container would bring the public function back here.
        return on_arrays(getattr(function, "_implementation", function), *given, **named)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        found = getattr(self._array, name)
        if callable(found):
            return partial(on_arrays, getattr(np.ndarray, name), self._array)
        return _dressed(found)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._array.shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        self._array = self._array.reshape(shape)

    def sum(self, *given: Any, **named: Any) -> Any:
        array = self._array
        if given or named or array.ndim > 1 or array.dtype.kind not in "ib" or len(array) > 500:
            return on_arrays(np.ndarray.sum, array, *given, **named)
        return sum(array.tolist())

    def tolist(self) -> Any:
        return self._array.tolist()

    def copy(self, order: Any = "C") -> "Hand":
        twin = Hand(self._array.copy(order), self._dealt)
        twin._resized = self._resized
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> "Hand":
        return Hand(copy.deepcopy(self._array, memo), self._dealt)

    def __reduce_ex__(self, _: Any) -> Any:
        return np.array, (self._array,)

    # As a sequence

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, key: Any) -> Any:
        array = self._array
        if type(key) is int and array.ndim == 1:
            return array.item(key)
        if type(key) is slice:
            return Hand(array[key], self._dealt)
        return _dressed(array[_bare(key)])

    def __setitem__(self, key: Any, value: Any) -> None:
        if type(key) is int:
            self._array[key] = value
            return
        array = self._array
        if array.dtype == object and array.ndim == 1 and type(key) is slice and type(value) is list:
            value = np.fromiter(value, object, len(value))
        array[_bare(key)] = _bare(value)

    def __iter__(self) -> Iterator[Any]:
        """Sees changes made on the way, as a loop over a list or an array does."""
        index, flat = 0, self._array.ndim == 1
        while index < len(self._array):
            yield self._array.item(index) if flat else self[index]
            index += 1

    def __contains__(self, item: Any) -> bool:
        array = self._array
        if array.ndim > 1 and np.ndim(item):
            return np.asarray(item).tolist() in array.tolist()
        if array.ndim > 1 or type(item) is Hand or (len(array) > 500 and np.isscalar(item)):
            return _bare(item) in array
        return item in array.tolist()

    def __bool__(self) -> bool:
        """Whether any items are left, except where an array has a meaning of its own."""
        array = self._array
        if self._resized or not array.size or (array.size > 1 and (self._dealt or array.dtype != bool)):
            return len(array) > 0
        if self._dealt and not array:
            remark(_LONE_ZERO)
        return bool(array)

    def __repr__(self) -> str:
        return repr(self._array.tolist())

    # As a list

    def index(self, item: Any, *within: int) -> int:
        return int(self._array.tolist().index(item, *within))

    def count(self, item: Any) -> int:
        return int(self._array.tolist().count(item))

    def pop(self, index: int = -1) -> Any:
        array, index = self._array, operator.index(index)
        item = self[index]
        index %= len(array)
        self._become(np.concatenate((array[:index], array[index + 1 :])))
        return item

    def remove(self, item: Any) -> None:
        self.pop(self.index(item))

    def __delitem__(self, key: Any) -> None:
        self._become(np.delete(self._array, key, 0))

    def clear(self) -> None:
        del self[:]

    def append(self, item: Any) -> None:
        self._splice(len(self), [item])

    def extend(self, items: Iterable[Any]) -> None:
        self._splice(len(self), list(items))

    def insert(self, index: int, item: Any) -> None:
        self._splice(index, [item])

    def reverse(self) -> None:
        self._array[:] = self._array[::-1]

    def sort(self, *given: Any, key: Any = None, reverse: bool = False, **named: Any) -> None:
        if key is None and not reverse:
            self._array.sort(*given, **named)
            return
        keys = list(self if key is None else map(key, self))
        self._array[:] = self._array[sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)]

    def _splice(self, index: int, items: list[Any]) -> None:
        listed = list(self)
        listed[index:index] = items
        alike = len(set(map(type, listed))) == 1
        self._become(packed(listed) if alike else np.fromiter(listed, object, len(listed)))

    def _become(self, array: NDArray[Any]) -> None:
        if not self._array.flags.writeable:
            raise ValueError("this array is read-only. Change a copy of it, made with list(...)")
        self._array, self._resized = array, True


def _is_join(one: Any, other: Any) -> bool:
    cards = [type(each) is Hand and each._dealt for each in (one, other)]
    return all(cards) or (any(cards) and (isinstance(one, list | tuple) or isinstance(other, list | tuple)))


def _operate(function: Any, one: Any, other: Any) -> Any:
    if function is operator.add and _is_join(one, other):
        remark(PAIRWISE)
        try:
            return on_arrays(function, one, other)
        except (ValueError, TypeError) as error:
            raise ValueError(PAIRWISE) from error
    return on_arrays(function, one, other)


def _binary(name: str) -> None:
    function = divmod if name == "divmod" else getattr(operator, f"__{name}__")

    def in_place(self: Hand, other: Any) -> Hand:
        if name in _GROWING or name == "add":
            result = _operate(function, self, other)
            if result.dtype == object != self._array.dtype and self._array.dtype.kind == "i":
                self._array[...] = result._array  # Raises if a number does not fit.
                return self
        getattr(operator, f"__i{name}__")(self._array, _bare(other))
        return self

    setattr(Hand, f"__{name}__", lambda self, other: _operate(function, self, other))
    setattr(Hand, f"__r{name}__", lambda self, other: _operate(function, other, self))
    if name != "divmod":
        setattr(Hand, f"__i{name}__", in_place)


def _comparison(function: Any) -> None:
    def compare(self: Hand, other: Any) -> Any:
        array = self._array
        if isinstance(other, tuple) and array.size and isinstance(array.item(0), tuple):
            other = packed([other])  # One card, to be compared with each.
        return _dressed(function(array, _bare(other)))

    setattr(Hand, f"__{function.__name__}__", compare)


def _unary(function: Any) -> None:
    setattr(Hand, f"__{function.__name__}__", lambda self: _dressed(function(self._array)))


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "divmod", "pow", "matmul"):
    _binary(_name)
for _name in ("lshift", "rshift", "and", "or", "xor"):
    _binary(_name)
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    _comparison(getattr(operator, _name))
for _function in (operator.neg, operator.pos, operator.invert, abs, int, float):
    _unary(_function)
Hand.__hash__ = None  # type: ignore[assignment, method-assign]
