"""Works out what each node reads, sets and may change in place.

Variables that may reach the same object form a class, and changing one counts as changing all.
"""

import ast
import itertools
import math
import statistics
from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from fractions import Fraction
from typing import Any

import numpy as np

from chancelab.runners.count.merging import decks, support
from chancelab.runners.count.merging.constants import UNKNOWN, Constants, is_immutable, parts_of
from chancelab.runners.count.merging.graph import Kind, Node, is_variable, variables
from chancelab.runners.sets import FixedFrozenSet, FixedSet


class Nature(IntEnum):
    PLAIN = 0
    """It cannot change."""
    ORDINARY = 1
    """It may be one of Python's or NumPy's containers, which only certain operations change."""
    VOLATILE = 2
    """It may be an iterator or any other object, which even reading may change."""


_GIVE_NUMBERS = {len, int, float, bool, str, range, slice, isinstance, any, all, ord, chr, Fraction}
_GIVE_NUMBERS |= {decks.size, decks.any_left, support.check_streak, support.fixed_size, support.has_more}
_GIVE_NUMBERS |= {support.chosen}
_GIVE_NUMBERS |= {each for each in vars(math).values() if callable(each)} - {math.prod}
_GIVE_PARTS = {abs, round, pow, divmod, min, max, sum, tuple, frozenset, FixedFrozenSet, math.prod}
_GIVE_PARTS |= {statistics.mean, statistics.median, support.item_at, support.turned}
_GIVE_CONTAINERS: set[Any] = {list, sorted, set, FixedSet, dict, Counter, support.options, support.snapshot}
_GIVE_CONTAINERS |= {np.array, np.zeros, np.ones, np.full, np.empty, np.arange, np.sort, np.bincount}
_GIVE_CONTAINERS |= {np.count_nonzero, support.cycled, support.offered}
_GIVE_ITERATORS = {zip, enumerate, reversed, map, filter, itertools.pairwise, itertools.combinations}
_READING_METHODS = frozenset(
    [
        "all",
        "any",
        "argmax",
        "argmin",
        "beats",
        "copy",
        "count",
        "get",
        "index",
        "items",
        "join",
        "keys",
        "max",
        "mean",
        "min",
        "most_common",
        "replaced",
        "sum",
        "tolist",
        "values",
    ]
)
_NUMBER_METHODS = ("beats", "count", "index", "join", "replaced")
_CHANGING_METHODS = ("add", "append", "clear", "discard", "extend", "insert", "pop", "remove", "sort")


def _among(value: Any, functions: set[Any]) -> bool:
    return callable(value) and type(value).__hash__ is not None and value in functions


class Effects:
    def __init__(self, nodes: list[Node], constants: Constants) -> None:
        self._constants = constants
        self._natures: dict[str, Nature] = {}
        self._classes: dict[str, frozenset[str]] = {}
        self._flat: dict[int, bool] = {}
        before = None
        while before != (before := (dict(self._natures), dict(self._classes))):
            for node in nodes:
                self._learn(node)
        captured = [(node, used) for node in nodes if (used := self._captured(node))]
        for node in nodes:
            self._note(node)
            for maker, used in captured:  # A function or generator reads its variables only when it is run.
                if node.reads & self._reach(variables(maker.code) - used):
                    node.reads |= used
        for node in nodes:
            if node.method == "snapshot":
                self._check_snapshot(node)

    def may_change_anything(self, node: Node) -> bool:
        """Even something that is no variable's, such as a global table."""
        return bool(self._reach(self._updated(node))) or any(True for _ in self._changed_parts(node))

    # What a value may be

    def nature(self, node: ast.AST | None) -> Nature:
        match node:
            case None | ast.Constant() | ast.JoinedStr() | ast.UnaryOp(op=ast.Not()):
                return Nature.PLAIN
            case ast.Name(id=name) if is_variable(name):
                return self._natures.get(name, Nature.PLAIN)
            case ast.Name():
                value = self._constants.value(node)  # If unknown, it is an item of something in sight.
                is_plain = value is UNKNOWN or is_immutable(value)
                return (
                    Nature.PLAIN if is_plain else Nature.ORDINARY if self._is_flat(node) else Nature.VOLATILE
                )
            case ast.Subscript(value=table, slice=ast.Name() | ast.BinOp() as place) if self._is_flat(table):
                return self.nature(place)
            case ast.Lambda() | ast.GeneratorExp():
                return Nature.VOLATILE
            case ast.Call():
                return self._of_call(node)
        least = Nature.ORDINARY if isinstance(node, _DISPLAYS) else Nature.PLAIN
        return max([least, *map(self.nature, ast.iter_child_nodes(node))])

    def _is_flat(self, node: ast.AST) -> bool:
        """Whether it is a constant table of things that cannot change."""
        value = self._constants.value(node)
        if id(value) not in self._flat:
            if isinstance(value, np.ndarray):
                self._flat[id(value)] = value.ndim == 1 and all(
                    map(is_immutable, parts_of(np.asarray(value)))
                )
            else:
                is_table = type(value) in (list, tuple, dict, FixedSet)
                self._flat[id(value)] = is_table and all(map(is_immutable, parts_of(value)))
        return self._flat[id(value)]

    def _used_up(self, node: ast.AST) -> Nature:
        """That of an argument to a function which is done with it on returning."""
        if isinstance(node, ast.Lambda):
            return self.nature(node.body)
        is_iterator = isinstance(node, ast.Call) and _among(self._constants.value(node.func), _GIVE_ITERATORS)
        if is_iterator or isinstance(node, ast.GeneratorExp | ast.comprehension | ast.keyword):
            parts = [part for part in ast.iter_child_nodes(node) if part is not getattr(node, "func", None)]
            return max([Nature.PLAIN, *map(self._used_up, parts)])
        return self.nature(node)

    def _of_call(self, node: ast.Call) -> Nature:
        function, method = self._constants.value(node.func), getattr(node.func, "attr", "")
        given = max([Nature.PLAIN, *map(self._used_up, [*node.args, *node.keywords])])
        if _among(function, _GIVE_NUMBERS):
            return Nature.PLAIN
        if _among(function, _GIVE_PARTS) or (isinstance(function, type) and function.__bases__ == (tuple,)):
            return given
        if _among(function, _GIVE_CONTAINERS):
            return max(given, Nature.ORDINARY)
        if method in _READING_METHODS or method in _CHANGING_METHODS:
            owner = self.nature(node.func)
            if method in _NUMBER_METHODS and owner < Nature.VOLATILE:
                return Nature.PLAIN
            return max(given, owner, Nature.ORDINARY)
        return Nature.VOLATILE

    # What a node may change

    def _changed_parts(self, node: Node) -> Iterator[ast.AST]:
        for part in ast.walk(node.code) if node.code else ():
            if isinstance(part, ast.Subscript | ast.Attribute) and not isinstance(part.ctx, ast.Load):
                yield part.value
            elif isinstance(part, ast.Call):
                function, method = self._constants.value(part.func), getattr(part.func, "attr", "")
                known = _GIVE_NUMBERS, _GIVE_PARTS, _GIVE_CONTAINERS, _GIVE_ITERATORS
                if method in _CHANGING_METHODS and self.nature(part.func) < Nature.VOLATILE:
                    yield part.func
                elif not (method in _READING_METHODS or any(_among(function, each) for each in known)):
                    yield part
                elif any(
                    self._is_strange(each) for each in [*part.args, *(word.value for word in part.keywords)]
                ):
                    yield node.code

    def _is_strange(self, argument: ast.AST) -> bool:
        """Whether it is a function that may change what it is given, as in `map(list.pop, piles)`."""
        value = self._constants.value(argument)
        known = _GIVE_NUMBERS, _GIVE_PARTS, _GIVE_CONTAINERS
        return isinstance(argument, ast.Lambda) or (
            callable(value) and not any(_among(value, each) for each in known)
        )

    def _updated(self, node: Node) -> set[str]:
        parts = ast.walk(node.code) if node.code else ()
        return {name for part in parts if isinstance(part, ast.AugAssign) for name in variables(part.target)}

    def _changed(self, node: Node) -> set[str]:
        changed = self._updated(node)
        for part in self._changed_parts(node):
            # A comprehension's own variable may stand for part of anything else here.
            is_own = any(
                isinstance(each, ast.Name) and each.id in self._constants.shadowed for each in ast.walk(part)
            )
            changed |= variables(node.code if is_own else part)
        return changed | {name for name in _loaded(node) if self._natures.get(name) is Nature.VOLATILE}

    def _reach(self, names: set[str] | frozenset[str]) -> frozenset[str]:
        """All the variables that may share an object with any of `names`."""
        return frozenset().union(
            *(self._classes.get(name, {name}) for name in names if self._natures.get(name))
        )

    def _learn(self, node: Node) -> None:
        stored = _stored(node)
        if node.kind in (Kind.DRAW, Kind.OPEN):
            is_hand = node.kind is Kind.DRAW and node.method in ("dice", "shuffle", "sample", "cut")
            self._raise(set(node.targets[:1]), Nature.ORDINARY if is_hand else Nature.PLAIN)
            return
        if node.method == "forget" or node.code is None:
            return
        is_simple = isinstance(node.code, ast.Assign | ast.AugAssign | ast.Expr | ast.expr)
        nature = self.nature(getattr(node.code, "value", node.code) if node.kind is Kind.DO else node.code)
        nature = nature if is_simple or not stored else Nature.VOLATILE
        if any(isinstance(part, ast.Starred) for part in ast.walk(node.code)):
            nature = max(nature, Nature.ORDINARY)
        self._raise(stored, nature)
        changed = self._reach(self._changed(node))
        if nature and (stored or changed):
            joined = self._reach(variables(node.code))
            self._classes.update(dict.fromkeys(joined, joined))
            self._raise(joined, max([nature, *(self._natures[name] for name in joined)]))
        elif len(changed) > 1:  # One may have been put inside another.
            joined = self._reach(variables(node.code))
            self._classes.update(dict.fromkeys(joined, joined))
            self._raise(joined, max(self._natures[name] for name in joined))

    def _raise(self, names: set[str] | frozenset[str], nature: Nature) -> None:
        for name in names:
            self._natures[name] = max(nature, self._natures.get(name, Nature.PLAIN))

    def _captured(self, node: Node) -> set[str]:
        if (
            not isinstance(node.code, ast.stmt)
            or self.nature(getattr(node.code, "value", None)) < Nature.VOLATILE
        ):
            return set()
        parts = (part for part in ast.walk(node.code) if isinstance(part, ast.Lambda | ast.GeneratorExp))
        return {name for part in parts for name in variables(part)}

    def _note(self, node: Node) -> None:
        stored = _stored(node)
        is_sure = not isinstance(node.code, ast.stmt) or isinstance(node.code, _SURE)
        node.reads = frozenset(_loaded(node) | self._updated(node) | (set() if is_sure else stored))
        node.writes = frozenset(stored)
        node.changes = self._reach(self._changed(node))

    def _check_snapshot(self, node: Node) -> None:
        """Listing an iterator's items beforehand is wrong if the loop changes what it reads."""
        call, touched = node.code.value, {name for each in node.detail for name in each.writes | each.changes}
        parts = [part for part in ast.walk(call) if isinstance(part, ast.Lambda | ast.GeneratorExp)]
        read = self._reach(variables(call)).union(*map(variables, parts))
        if read & touched or any(self._natures.get(name) is Nature.VOLATILE for name in variables(call)):
            call.args[0] = self._constants.call(support.container, *call.args)
        node.detail = None


_DISPLAYS = (ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp)
_SURE = (ast.Assign, ast.AugAssign, ast.Match)


def _named(node: Node, *contexts: type) -> set[str]:
    parts = ast.walk(node.code) if node.code else ()
    return {
        p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, contexts) and is_variable(p.id)
    }


def _loaded(node: Node) -> set[str]:
    return set() if node.method == "forget" else _named(node, ast.Load, ast.Del)


def _stored(node: Node) -> set[str]:
    return _named(node, ast.Store, ast.Del).union(node.targets)
