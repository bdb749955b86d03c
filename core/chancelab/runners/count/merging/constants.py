"""The values that are the same in every trial: `game`, globals, and what follows from them alone."""

import ast
import builtins
import dataclasses
from collections import deque
from enum import Enum
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from chancelab.model.hand import Hand
from chancelab.runners.adjusting import BUILTINS

MARK = "·"
"""Sets our names apart from the user's: `money·1` is a variable, and `k7·` a constant."""

UNKNOWN: Any = object()

ATOMS = frozenset([int, bool, float, str, bytes, complex, type(None), Fraction, range, slice])


def is_immutable(value: Any) -> bool:
    if type(value) in ATOMS or isinstance(value, Enum | np.number | np.bool_ | np.str_ | type | ModuleType):
        return True
    if isinstance(value, tuple | frozenset):
        return not getattr(value, "__dict__", None) and all(map(is_immutable, value))
    return is_record(value) and all(is_immutable(getattr(value, f.name)) for f in dataclasses.fields(value))


def is_record(value: Any) -> bool:
    """Whether it is of a frozen dataclass that compares by all its fields."""
    options = getattr(type(value), "__dataclass_params__", None)
    return bool(
        options and options.frozen and options.eq and all(f.compare for f in dataclasses.fields(value))
    )


def parts_of(value: Any) -> list[Any]:
    """What an object holds."""
    if type(value) is Hand:
        return [value._array]
    if isinstance(value, np.ndarray):
        return list(value.flat) if value.dtype == object else []
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, list | tuple | set | frozenset | deque):
        return list(value)
    if isinstance(value, type | ModuleType | FunctionType | BuiltinFunctionType):
        return []
    return list(attributes(value).values())


def attributes(value: Any) -> dict[str, Any]:
    slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
    found = {name: getattr(value, name) for name in slots if name[:2] != "__" and hasattr(value, name)}
    return found | getattr(value, "__dict__", {})


class Constants:
    """Attributes:
    namespace: The globals of all generated code.
    shared: By `id`, each object that outlives a trial. A state refers to these, and never copies them.
    shadowed: Names that a comprehension or a lambda binds for itself.
    """

    def __init__(self) -> None:
        self.namespace: dict[str, Any] = {"__builtins__": vars(builtins) | BUILTINS}
        self.shared: dict[int, Any] = {}
        self.shadowed: set[str] = set()
        self._names: dict[int, str] = {}

    def name(self, value: Any, spelled: str = "") -> ast.Name:
        """A global keeps its spelling if it can, as `Adjuster` goes by some names."""
        if spelled and self.namespace.setdefault(spelled, value) is value:
            self.share(value)
            return ast.Name(spelled, ast.Load())
        if id(value) not in self._names:
            self._names[id(value)] = f"k{len(self._names)}{MARK}"
            self.namespace[self._names[id(value)]] = value
            self.share(value)
        return ast.Name(self._names[id(value)], ast.Load())

    def call(self, function: Any, *arguments: ast.expr) -> ast.Call:
        return ast.Call(self.name(function), list(arguments), [])

    def value(self, node: ast.AST | None) -> Any:
        """`UNKNOWN` unless `node` is a constant."""
        match node:
            case ast.Constant(value=value) | ast.UnaryOp(op=ast.UAdd(), operand=ast.Constant(value=value)):
                return value
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)):
                return -value
            case ast.Name(id=name) if name not in self.shadowed:
                return self.namespace.get(name, UNKNOWN)
        return UNKNOWN

    def share(self, value: Any) -> None:
        waiting = [value]
        while waiting:
            each = waiting.pop()
            if type(each) not in ATOMS and id(each) not in self.shared:
                self.shared[id(each)] = each
                parts = parts_of(each)
                waiting += [] if set(map(type, parts)) <= ATOMS else parts
