"""Reads from a file's text which tables its functions plainly only read, and so need no watching."""

import ast
import math
from collections import defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from chancelab.runners.source_code import parsed

ATOMS = frozenset([int, float, bool, str, type(None)])

_READERS = {"sum", "min", "max", "sorted", "list", "tuple", "enumerate", "zip"}
_READERS |= {"bisect", "bisect_left", "bisect_right", "choice", "weighted", "shuffle", "sample"}
_READING_METHODS = {"get", "keys", "values", "items", "index", "count"}


class Usage(NamedTuple):
    uses: dict[str, list[ast.AST]]
    """Where each name or attribute appears inside a function."""
    parents: dict[ast.AST, ast.AST]
    readers: set[str]
    rebound: set[str]
    """The names declared `global`."""
    assigned: set[str]
    """The attributes assigned to."""
    owners: set[str]
    """The names whose attributes are assigned to."""


def _name(node: ast.AST) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


@lru_cache(maxsize=16)
def usage(text: str) -> Usage:
    found = Usage(defaultdict(list), {}, set(_READERS), set(), set(), set())
    for function in ast.walk(parsed(text)):
        if isinstance(function, ast.FunctionDef | ast.Lambda):
            found.readers.discard(getattr(function, "name", ""))
            for node in ast.walk(function):
                found.parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
                found.uses[_name(node)].append(node)
                if isinstance(node, ast.Global):
                    found.rebound.update(node.names)
                elif isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
                    found.assigned.add(node.attr)
                    found.owners.add(_name(node.value))
    return found


def only_read(name: str, value: Any, files: list[Usage]) -> bool:
    """Whether every use of `name` gets from `value` nothing that can be changed."""
    array = isinstance(value, np.ndarray)
    reach = min((_reach(use, file, array) for file in files for use in file.uses.get(name, ())), default=0)
    return _is_fixed_below(value, min(reach, 8))


def _is_fixed_below(value: Any, depth: float) -> bool:
    if type(value) in ATOMS or isinstance(value, float | np.number) or type(value).__name__ == "Fraction":
        return True
    if isinstance(value, np.ndarray):
        return value.dtype != object and value.ndim <= depth
    if not (type(value) in (list, dict) or isinstance(value, tuple | set | frozenset)) or depth < -8:
        return False
    if depth <= 0 and not isinstance(value, tuple | frozenset):
        return False
    return all(
        _is_fixed_below(item, depth - 1) for item in (value.values() if type(value) is dict else value)
    )


def _reach(node: ast.AST, file: Usage, array: bool) -> float:
    """How many levels into its table a use goes, before what it finds is passed on or changed."""
    depth = 0
    while True:
        parent = file.parents.get(node)
        if not isinstance(getattr(node, "ctx", None), ast.Load):
            return 0
        if not (isinstance(parent, ast.Subscript) and parent.value is node):
            break
        keys = parent.slice.elts if array and isinstance(parent.slice, ast.Tuple) else [parent.slice]
        if any(isinstance(key, ast.Slice) for key in keys):
            return depth if isinstance(parent.ctx, ast.Load) else 0
        node, depth = parent, depth + len(keys)
    called = _name(parent.func) if isinstance(parent, ast.Call) and node in parent.args else ""
    if called == "len" or isinstance(parent, ast.Compare):
        return math.inf
    method = parent.attr if isinstance(parent, ast.Attribute) else ""
    return depth + (
        called in file.readers or method in _READING_METHODS or getattr(parent, "iter", None) is node
    )
