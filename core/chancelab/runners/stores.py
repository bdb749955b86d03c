"""Finds what a trial could change that outlives it: globals, defaults, attributes and parts of `game`."""

import copy
import sys
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import partial
from types import BuiltinMethodType, CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from chancelab.model.plain_data import is_named_tuple
from chancelab.model.remarks import SOURCE
from chancelab.runners.usage import ATOMS, Usage, only_read, usage

Saved: TypeAlias = tuple[list[Any], list[Any]]

_CONTAINERS = (list, dict, set, deque, bytearray, array)
_MISSING = object()


class _Place(NamedTuple):
    """Something changeable that is no container. What `read` gives can be compared, and written back."""

    read: Callable[[], Any]
    write: Callable[[Any], object]


class Store:
    """All that can be changed under one name."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.containers: list[Any] = []
        self.places: list[_Place] = []

    def save(self) -> Saved:
        return list(map(copy.copy, self.containers)), [place.read() for place in self.places]

    def differs_from(self, saved: Saved) -> bool:
        try:
            return self.containers != saved[0] or [place.read() for place in self.places] != saved[1]
        except ValueError:  # An array has taken the place of something else.
            return True

    def restore(self, saved: Saved) -> None:
        for live, items in zip(self.containers, saved[0], strict=True):
            if isinstance(live, dict | set | deque):
                live.clear()
                (live.extend if isinstance(live, deque) else live.update)(items)
            else:
                live[:] = items
        for place, value in zip(self.places, saved[1], strict=True):
            place.write(value)


def stores_behind(play: Any, game: Any) -> list[Store]:
    search = _Search()
    search.name("a default argument of play", play)
    for name, value in zip(game._fields, game, strict=True) if is_named_tuple(game) else [("game", game)]:
        search.name(name, value)
    return search.stores()


class _Search:
    def __init__(self) -> None:
        self._named: dict[tuple[str, int], Any] = {}
        self._waiting: deque[tuple[str, Any]] = deque()
        self._seen: dict[int, Any] = {}
        self._files: dict[str, Usage] = {}

    def name(self, name: str, value: Any, key: object = None) -> None:
        if (name, id(key or value)) not in self._named:
            self._named[name, id(key or value)] = value
            self._waiting.append((name, value))

    def stores(self) -> list[Store]:
        while self._waiting:  # Once through to find all the code, as a table's every use must be known.
            self._store(*self._waiting.popleft())
        self._seen.clear()
        files = list(self._files.values())
        named = [(name, value) for (name, _), value in self._named.items()]
        stores = [self._store(name, value) for name, value in named if not only_read(name, value, files)]
        return [store for store in stores if store.containers or store.places]

    def _store(self, name: str, root: Any) -> Store:
        store, waiting = Store(name), [root]
        while waiting:
            value = waiting.pop()
            if type(value) not in ATOMS and id(value) not in self._seen:
                self._seen[id(value)] = value
                waiting += self._parts(store, value)
        return store

    def _parts(self, store: Store, value: Any) -> Iterator[Any]:
        """Notes in `store` what can change in `value` itself, and yields the values inside it."""
        if isinstance(value, _Place):
            store.places.append(value)
            yield value.read()
        elif isinstance(value, np.ndarray):
            items = np.asarray(value)
            if items.flags.writeable:
                store.places.append(_array_place(items))
            yield from items.flat if items.dtype == object else ()
        elif isinstance(value, (*_CONTAINERS, tuple, frozenset)):
            if isinstance(value, _CONTAINERS):
                store.containers.append(value)
            yield from [*value, *value.values()] if isinstance(value, dict) else value
        elif isinstance(value, FunctionType) and SOURCE in value.__globals__:
            yield from self._in_function(value)
        elif isinstance(value, ModuleType):
            if SOURCE in vars(value):
                yield from self._assigned(value)
                self._in_scope(vars(value), [name for name in vars(value) if not name.startswith("__")])
        elif isinstance(value, type):
            if _is_users(value):
                yield from () if issubclass(value, Enum) else self._assigned(value)
                yield from value.__bases__
                yield from (part for name, part in vars(value).items() if _is_own(value, name, part))
        else:
            yield from _held_by(value)
        if _is_users(type(value)) or isinstance(value, SimpleNamespace):
            yield type(value)
            slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
            yield from (_attribute_place(value, name) for name in slots if not name.startswith("__"))
            yield None if isinstance(value, Enum) else getattr(value, "__dict__", None)

    def _in_function(self, function: FunctionType) -> Iterator[Any]:
        file = self._in_scope(function.__globals__, _names_in(function.__code__))
        yield from function.__defaults__ or ()
        yield from (function.__kwdefaults__ or {}).values()
        yield from function.__closure__ or ()
        yield from vars(function).values()
        if function.__name__ in file.owners:
            yield vars(function)

    def _in_scope(self, scope: dict[str, Any], names: Iterable[str]) -> Usage:
        file = self._files[scope[SOURCE]] = usage(scope[SOURCE])
        for name in names:
            if name in file.rebound:
                self.name(name, _global_place(scope, name), key=scope)
            elif name in scope:
                self.name(name, scope[name])
        return file

    def _assigned(self, owner: Any) -> list[_Place]:
        names = sorted({name for file in self._files.values() for name in file.assigned})
        return [_attribute_place(owner, name) for name in names]


def _held_by(value: Any) -> list[Any]:
    """What Python's own wrappers of code hold on to."""
    if isinstance(value, CellType):
        return [_attribute_place(value, "cell_contents")]
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, MethodType | BuiltinMethodType):
        return [value.__self__, getattr(value, "__func__", None)]
    return [getattr(value, "__wrapped__", None)] if callable(value) or isinstance(value, classmethod) else []


def _is_users(kind: type) -> bool:
    return hasattr(sys.modules.get(kind.__module__), SOURCE)


def _is_own(kind: type, name: str, part: Any) -> bool:
    """Whether the file put this in its class, and not `dataclass`, `NamedTuple` or `Enum`."""
    return callable(part) or not name.startswith("_" if issubclass(kind, tuple | Enum) else "__")


def _names_in(code: CodeType) -> list[str]:
    inner = [name for part in code.co_consts if isinstance(part, CodeType) for name in _names_in(part)]
    return [*code.co_names, *inner]


def _array_place(items: Any) -> _Place:
    if items.dtype == object:
        return _Place(
            lambda: list(items.flat), lambda saved: items.put(range(items.size), np.fromiter(saved, object))
        )
    return _Place(items.tobytes, lambda saved: np.copyto(items, np.ndarray(items.shape, items.dtype, saved)))


def _global_place(scope: dict[str, Any], name: str) -> _Place:
    def write(value: Any) -> None:
        scope[name] = value
        if value is _MISSING:
            del scope[name]

    return _Place(partial(scope.get, name, _MISSING), write)


def _attribute_place(owner: Any, name: str) -> _Place:
    def read() -> Any:
        with suppress(ValueError):  # An empty cell.
            return (
                vars(owner).get(name, _MISSING) if isinstance(owner, type) else getattr(owner, name, _MISSING)
            )
        return _MISSING

    def write(value: Any) -> None:
        if value is not read():
            delattr(owner, name) if value is _MISSING else setattr(owner, name, value)

    return _Place(read, write)
