"""Copies a user's functions with all that they refer to, so that neither side can change the other.

None of the user's cells is run again. What belongs to an installed library is shared, and not copied.
"""

import builtins
import functools
import sys
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any

import numpy as np

from chancelab.errors import RulesError
from chancelab.model.plain_data import is_named_tuple
from chancelab.model.puzzle import Puzzle
from chancelab.model.remarks import SOURCE
from chancelab.runners.sets import FixedFrozenSet, FixedSet
from chancelab.sources.defined.cells import cell_name, instructions
from chancelab.sources.defined.scopes import Scope, is_users

_ATOMS = frozenset([int, float, complex, bool, str, bytes, range, type(None), type(...), CodeType, Puzzle])
_CACHED = type(functools.cache(len))
_DISPATCHING = functools.singledispatch(len).__code__  # type: ignore[attr-defined]
_WRAPPERS = (staticmethod, classmethod, property)
_LOOKING_UP = ("getattr", "hasattr", "vars", "dir", "__dict__", "attrgetter", "methodcaller", "getmembers")
_SEEING_ALL = ("globals", "eval", "exec")
_FIXED_AT_BIRTH = ("__qualname__", "__doc__", "__slots__", "__orig_bases__")


class Snapshot:
    """`home` has the globals of `play`, which are the user's wherever they are, unless a puzzle's own."""

    def __init__(self, home: Mapping[str, Any]) -> None:
        self._home = {} if SOURCE in home else home
        self._scopes: dict[int, Scope] = {}
        self._texts: dict[str, str] = {}
        self._copies: dict[int, tuple[Any, Any]] = {}
        self._unfilled: deque[tuple[FunctionType, FunctionType]] = deque()
        self._imported: list[Scope] = []
        self._attributes: set[str] = set()
        self._with_numpy = self._looks_up = False

    @property
    def modules(self) -> list[str]:
        """The names of those that it has put in `sys.modules`, where the checks look for a class's."""
        return [scope.module.__name__ for scope in self._scopes.values()]

    def of(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Raises `RulesError` for something that cannot be copied."""
        made = {name: self._named(name, value) for name, value in given.items()}
        while self._unfilled:
            self._fill(*self._unfilled.popleft())
            for scope in self._imported:
                for name in sorted(scope.live):
                    if name in self._attributes or (self._looks_up and not name.startswith("__")):
                        self._take(scope, name)
        for scope in self._scopes.values():
            scope.finish(self._with_numpy)
        return made

    def _named(self, name: str, value: Any, file: str | None = None, line: int | None = None) -> Any:
        try:
            return self._copy(value)
        except RulesError:
            raise
        except Exception as error:
            cause = (
                f"define keeps a copy of all that the rules use, and {name} cannot be copied "
                f"({type(error).__name__}: {error!s:.200}). Use numbers, words, lists or arrays made from it."
            )
            raise RulesError(cause, file, line) from None

    def _scope(self, live: Mapping[str, Any]) -> Scope:
        if id(live) not in self._scopes:
            self._scopes[id(live)] = Scope(live, self._texts)
        return self._scopes[id(live)]

    def _is_users(self, live: Mapping[str, Any]) -> bool:
        return live is self._home or is_users(live)

    def _keep(self, value: Any, made: Any) -> Any:
        """The original is kept too, so that its id stays its own."""
        return self._copies.setdefault(id(value), (value, made))[1]

    def _copy(self, value: Any) -> Any:
        if type(value) in _ATOMS:
            return value
        if id(value) in self._copies:
            return self._copies[id(value)][1]
        is_named = isinstance(value, type | FunctionType | BuiltinMethodType)
        module = value.__name__ if isinstance(value, ModuleType) else type(value).__module__
        self._with_numpy |= str(value.__module__ if is_named else module).partition(".")[0] == "numpy"
        made = self._code(value) if callable(value) else None
        return self._keep(value, self._data(value) if made is None else made)

    # Functions and modules

    def _code(self, value: Any) -> Any:
        """None for an object that merely can be called."""
        if _is_dispatching(value) and self._wraps_users(value):
            made = functools.singledispatch(self._copy(value.registry[object]))
            for kind, function in value.registry.items():
                made.register(self._copy(kind), self._copy(function))
            return made
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, MethodType):
            return MethodType(self._copy(value.__func__), self._copy(value.__self__))
        if isinstance(value, BuiltinMethodType):
            is_free = isinstance(value.__self__, ModuleType | type | None)
            return value if is_free else getattr(self._copy(value.__self__), value.__name__)
        if isinstance(value, _CACHED) and self._wraps_users(value):
            return functools.lru_cache(**value.cache_parameters())(self._copy(value.__wrapped__))
        if _is_jitted(value) and self._wraps_users(value):  # Its machine code holds older globals.
            return type(value)(self._copy(value.py_func), value.locals, dict(value.targetoptions))
        return value if isinstance(value, _CACHED) or _is_jitted(value) else None

    def _wraps_users(self, value: Any) -> bool:
        inner = getattr(value, "__wrapped__", None)
        if isinstance(inner, FunctionType) and self._is_users(inner.__globals__):
            return True
        return inner is not None and self._wraps_users(inner)

    def _function(self, function: FunctionType) -> FunctionType:
        """What it refers to is filled in later, by when the classes among that are whole."""
        is_own = self._is_users(function.__globals__)
        if not (is_own or self._wraps_users(function)):
            return function
        names = self._scope(function.__globals__).names if is_own else function.__globals__
        closure = tuple(self._keep(cell, CellType()) for cell in function.__closure__ or ())
        made = FunctionType(function.__code__, names, function.__name__, None, closure)
        made.__qualname__, made.__doc__ = function.__qualname__, function.__doc__
        if is_own:
            self._scope(function.__globals__).adopt(made)
        self._unfilled.append((function, made))
        return made

    def _fill(self, function: FunctionType, made: FunctionType) -> None:
        code = function.__code__
        file, first = cell_name(code.co_filename), code.co_firstlineno
        for part in ("__defaults__", "__kwdefaults__", "__dict__"):
            setattr(
                made, part, self._named(f"a part of {code.co_name}", getattr(function, part), file, first)
            )
        for name, old, new in zip(
            code.co_freevars, function.__closure__ or (), made.__closure__ or (), strict=True
        ):
            with suppress(ValueError):  # It has no value yet.
                new.cell_contents = self._named(name, old.cell_contents, file, first)
        if made.__globals__ is function.__globals__:
            return
        for each in instructions(code):
            name, line = each.argval, each.positions and each.positions.lineno
            is_global = "GLOBAL" in each.opname or each.opname == "LOAD_NAME"
            is_attribute = each.opname in ("LOAD_ATTR", "LOAD_METHOD")
            self._looks_up |= (is_global or is_attribute) and name in _LOOKING_UP
            if is_attribute:
                self._attributes.add(name)
            elif is_global and name in function.__globals__:
                self._take(self._scope(function.__globals__), name, file, line)
            elif is_global and name in _SEEING_ALL:
                cause = (
                    f"define cannot tell what {name}() will use. Put what it needs in a dict, and read that."
                )
                raise RulesError(cause, file, line)
            elif each.opname == "IMPORT_NAME" and name in sys.modules and is_users(vars(sys.modules[name])):
                cause = f"define cannot keep a copy of {name} if it is imported here. Import it at the top."
                raise RulesError(cause, file, line)

    def _take(self, scope: Scope, name: str, file: str | None = None, line: int | None = None) -> None:
        if name not in scope.names:
            value = scope.names[name] = self._named(name, scope.live[name], file, line)
            if _is_jitted(value) and value.__name__.isidentifier():
                scope.lines.append(f"{name} = njit({value.__name__})")

    def _module(self, module: ModuleType) -> ModuleType:
        """That of a user gets the members that some function names, or all if one looks them up."""
        if not self._is_users(vars(module)):
            return module
        self._imported.append(self._scope(vars(module)))
        return self._imported[-1].module

    # Classes

    def _class(self, kind: type) -> type:
        live = self._scope_of(kind)
        if live is None:
            return kind
        meta, bases = self._copy(type(kind)), tuple(map(self._copy, kind.__bases__))
        body = meta.__prepare__(kind.__name__, bases)
        body["__module__"] = self._scope(live).module.__name__
        body.update({name: vars(kind)[name] for name in _FIXED_AT_BIRTH if name in vars(kind)})
        body["__qualname__"] = kind.__qualname__
        members: Mapping[str, Enum] = kind.__members__ if issubclass(kind, Enum) else {}
        body.update({name: self._copy(each.value) for name, each in members.items()})
        made: Any = self._keep(kind, meta(kind.__name__, bases, body))
        for name, part in vars(kind).items():
            is_code = isinstance(part, (FunctionType, *_WRAPPERS))
            if name in body or isinstance(part, MemberDescriptorType | GetSetDescriptorType):
                continue
            if is_code or not (name == "_abc_impl" or (issubclass(kind, Enum) and name.startswith("_"))):
                setattr(made, name, self._copy(part) if is_code or not name.startswith("__") else part)
        for name, each in members.items():
            vars(made[name]).update({key: self._copy(part) for key, part in vars(each).items()})
        return made  # type: ignore[no-any-return]

    def _scope_of(self, kind: type) -> Mapping[str, Any] | None:
        """The globals of a class that is the user's."""
        if kind.__module__ == self._home.get("__name__", "builtins"):
            is_pythons = kind.__flags__ & 1 << 9 == 0 or getattr(builtins, kind.__name__, None) is kind
            return None if is_pythons else self._home
        module = sys.modules.get(kind.__module__)
        return vars(module) if module and is_users(vars(module)) else None

    # Values

    def _data(self, value: Any) -> Any:
        kind = type(value)
        if isinstance(value, ModuleType):
            return self._module(value)
        if kind is list:
            self._keep(value, items := list[Any]())
            items += map(self._copy, value)
            return items
        if kind is tuple or is_named_tuple(value):
            return tuple.__new__(self._copy(kind), [self._copy(each) for each in value])
        if kind in (set, frozenset):
            return self._set(value)
        if kind is MappingProxyType:
            return MappingProxyType(self._copy(dict(value)))
        if kind in (staticmethod, classmethod):
            return kind(self._copy(value.__func__))
        if kind is property:
            return property(*map(self._copy, (value.fget, value.fset, value.fdel)))
        if kind is functools.cached_property:
            made = functools.cached_property(self._copy(value.func))
            made.attrname = value.attrname
            return made
        if isinstance(value, np.ndarray):
            return self._array(value)
        if hasattr(kind, "__deepcopy__") and self._scope_of(kind) is None:
            return value.__deepcopy__({})
        return self._rebuilt(value)

    def _set(self, value: set[Any] | frozenset[Any]) -> Any:
        """Of the ways to copy one, the first that keeps its order."""
        kind, items = FixedSet if type(value) is set else FixedFrozenSet, list(map(self._copy, value))
        ways = [kind(value), kind(items)] if items == list(value) else [kind(items)]
        return next((each for each in ways if list(each) == items), ways[0])

    def _array(self, value: Any) -> Any:
        made = self._keep(value, value.copy(order="K"))
        for at in np.ndindex(value.shape) if value.dtype == object else ():
            made[at] = self._copy(value[at])
        made.flags.writeable = value.flags.writeable
        return made

    def _rebuilt(self, value: Any) -> Any:
        """By the protocol of `pickle`."""
        recipe = value.__name__ if isinstance(value, np.ufunc) else value.__reduce_ex__(4)
        if isinstance(recipe, str):
            return value
        maker, arguments = recipe[:2]
        state, items, pairs = (*recipe[2:], None, None, None)[:3]
        made = self._keep(value, self._copy(maker)(*map(self._copy, arguments)))
        if state is not None and hasattr(made, "__setstate__"):
            made.__setstate__(self._copy(state))
        elif state is not None:
            for part in state if isinstance(state, tuple) else [state]:
                for name, each in (part or {}).items():
                    object.__setattr__(made, name, self._copy(each))
        for each in items or ():
            made.append(self._copy(each))
        for key, each in pairs or ():
            made[self._copy(key)] = self._copy(each)
        return made


def _is_jitted(value: Any) -> bool:
    return type(value).__name__ == "CPUDispatcher"


def _is_dispatching(value: Any) -> bool:
    return type(value) is FunctionType and value.__code__ is _DISPATCHING
