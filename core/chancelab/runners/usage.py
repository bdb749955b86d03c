"""Reads from a file's text which tables its functions plainly only read, and so need no watching."""

import ast
import math
from collections import defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from chancelab.runners.source_code import parsed

ATOMS = frozenset([int, float, bool, str, type(None)])

_READERS = {"sum", "sorted", "list", "tuple", "enumerate", "zip"}
_READERS |= {"bisect", "bisect_left", "bisect_right", "choice", "weighted", "shuffle", "sample"}
_PICKERS = {"min", "max"}
_READING_METHODS = {"get", "keys", "values", "items", "index", "count"}


class Usage(NamedTuple):
    uses: dict[str, list[ast.AST]]
    """Where each name or attribute appears inside a function."""
    parents: dict[ast.AST, ast.AST]
    parameters: dict[str, list[str]]
    """Those of each function; none if a call by its name might reach something else."""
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
    found = Usage(defaultdict(list), {}, {}, set(), set(), set())
    for function in ast.walk(parsed(text)):
        if isinstance(function, ast.FunctionDef | ast.Lambda):
            if isinstance(function, ast.FunctionDef):
                unsure = (
                    function.name in found.parameters or function.decorator_list or function.args.posonlyargs
                )
                found.parameters[function.name] = [] if unsure else [each.arg for each in function.args.args]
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


def _reach(node: ast.AST, file: Usage, array: bool, followed: tuple[str, ...] = ()) -> float:
    """How many levels into its table a use goes, before what it finds is changed or lost from sight."""

    def under(name: str) -> float:
        if name in followed or len(followed) > 2:
            return 0
        return min(
            (_reach(use, file, array, (*followed, name)) for use in file.uses.get(name, ())), default=0
        )

    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return 0 if isinstance(file.parents.get(node), ast.AugAssign) else math.inf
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
    match parent:
        case ast.Compare():
            return math.inf
        case ast.Assign(targets=[ast.Name(id=name)]):
            return depth + under(name)
        case ast.For() | ast.comprehension() if parent.iter is node:
            return depth + 1 + (under(parent.target.id) if isinstance(parent.target, ast.Name) else 0)
        case ast.Attribute(attr=method):
            return depth + (method in _READING_METHODS)
        case ast.Call(func=function, args=given) if node in given:
            name, index = _name(function), given.index(node)
            if name not in file.parameters:
                return (
                    math.inf
                    if name == "len"
                    else depth + (name in _READERS or (name in _PICKERS and len(given) == 1))
                )
            plain = isinstance(function, ast.Name) and not any(
                isinstance(each, ast.Starred) for each in given
            )
            if plain and index < len(file.parameters[name]):
                return depth + under(file.parameters[name][index])
    return depth
