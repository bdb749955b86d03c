"""Local dictionaries that start empty or fill themselves in: `{}`, `Counter` and `defaultdict`."""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from chancelab.runners.simulate.rewriting.building import expression, names, refuse, statements

_ZEROS: dict[Any, str] = {int: "0", float: "0.0", bool: "False"}
_READERS = ("get", "keys", "values", "items", "most_common", "pop", "clear")
_WHOLE = (len, sorted, max, min, sum, list, set, dict, any, all)


def spell_out_dictionaries(functions: list[ast.FunctionDef], value_of: Callable[[ast.AST], Any]) -> None:
    """`functions` are a function and its helpers, which use no name twice."""
    tallies = _Tallies(value_of)
    for function in functions:
        _Splitter().visit(function)
    nodes = [node for function in functions for node in ast.walk(function)]
    for node in nodes:
        if isinstance(node, ast.Assign) and len(node.targets) == 1 and isinstance(node.targets[0], ast.Name):
            tallies.note(node.targets[0], node)
    for node in nodes:
        for part in ast.iter_child_nodes(node):
            tallies.check(part, node)
    for function in functions:
        tallies.generic_visit(function)


class _Splitter(ast.NodeTransformer):
    """Makes `a, b = {}, 0` two assignments."""

    def visit_Assign(self, node: ast.Assign) -> Any:
        targets, values = getattr(node.targets[0], "elts", []), getattr(node.value, "elts", [])
        is_plain = len(node.targets) == 1 and all(isinstance(each, ast.Name) for each in targets)
        if (
            not is_plain
            or not 0 < len(targets) == len(values)
            or names(node.targets[0], ast.Store) & names(node)
        ):
            return node
        if any(isinstance(each, ast.Starred) for each in values):
            return node
        return [
            ast.copy_location(ast.Assign([target], value), value)
            for target, value in zip(targets, values, strict=True)
        ]


class _Tallies(ast.NodeTransformer):
    def __init__(self, value_of: Callable[[ast.AST], Any]) -> None:
        self._value_of = value_of
        self._empty: set[str] = set()
        self._missing: dict[str, str] = {}
        """How each reads a key, with `K` for the key."""
        self._made: set[ast.AST] = set()

    def note(self, target: ast.Name, node: ast.Assign) -> None:
        made, name = node.value, target.id
        kind, given = (
            (self._value_of(made.func), made.args)
            if isinstance(made, ast.Call) and not made.keywords
            else (None, [])
        )
        if kind is Counter:
            self._fills(target, "0", "get")
        elif kind is defaultdict and len(given) == 1 and self._value_of(given[0]) in list(_ZEROS):
            self._fills(target, _ZEROS[self._value_of(given.pop())], "setdefault")
        elif kind is defaultdict:
            refuse(
                made, "a defaultdict of anything but int, float or bool. Use a list with a place for each key"
            )
        if (kind in (Counter, defaultdict, dict) and not given) or (
            isinstance(made, ast.Dict) and not made.keys
        ):
            self._empty.add(name)
            node.value = expression("{}", made)
        self._made.add(made)

    def _fills(self, target: ast.Name, zero: str, method: str) -> None:
        reading = f"{target.id}.{method}(K, {zero})"
        if self._missing.setdefault(target.id, reading) != reading:
            refuse(target, "this variable holds two kinds of dictionary. Use two variables")
        self._made.add(target)

    def check(self, node: ast.AST, parent: ast.AST) -> None:
        """Anywhere else, a missing key would stray and `update` or `==` would be a plain dictionary's."""
        is_counter = (
            isinstance(node, ast.Call) and self._value_of(node.func) is Counter and node not in self._made
        )
        if not is_counter and (
            not isinstance(node, ast.Name) or node.id not in self._missing or node in self._made
        ):
            return
        if isinstance(parent, ast.Attribute):
            is_safe = parent.attr in _READERS
        elif isinstance(parent, ast.Compare):
            is_safe = all(isinstance(op, ast.In | ast.NotIn) for op in parent.ops)
        elif isinstance(parent, ast.Call):
            is_safe = self._value_of(parent.func) in _WHOLE or "_nested_" in ast.unparse(parent.func)
        else:
            is_safe = isinstance(
                parent, ast.Subscript | ast.For | ast.comprehension | ast.If | ast.While | ast.UnaryOp
            )
        if not is_safe:
            refuse(node, "a Counter or defaultdict is used as a whole. Read and change it key by key")

    def _owner(self, node: ast.AST) -> str:
        return getattr(node.value, "id", "") if isinstance(node, ast.Subscript) else ""

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        self.generic_visit(node)
        reading = self._missing.get(self._owner(node))
        return expression(reading, node, K=node.slice) if reading and isinstance(node.ctx, ast.Load) else node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        name = self._owner(node.target)
        if name not in self._missing or not isinstance(node.target, ast.Subscript):
            return self.generic_visit(node)
        keep, change = statements(
            f"$kept_{name} = K\n{name}[$kept_{name}] = {name}[$kept_{name}] + V",
            node,
            K=node.target.slice,
            V=node.value,
        )
        change.value.op = node.op
        return [self.generic_visit(keep), *self.visit_Assign(change)]

    def visit_Assign(self, node: ast.Assign) -> Any:
        """Numba learns a dictionary's types from a store, so one that does not read it goes first."""
        self.generic_visit(node)
        name = self._owner(node.targets[0])
        if name not in self._empty:
            return [node]

        class Defaults(ast.NodeTransformer):
            def visit_Call(self, node: ast.Call) -> Any:
                is_read = (
                    ast.unparse(node.func) in (f"{name}.get", f"{name}.setdefault") and len(node.args) == 2
                )
                return node.args[1] if is_read else self.generic_visit(node)

        (hint,) = statements("if $never(): T = V", node, T=node.targets[0], V=node.value)
        return [Defaults().visit(hint), node]
