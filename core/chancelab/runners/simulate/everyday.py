"""Turns everyday Python in a puzzle file into the forms that Numba compiles, with the same meaning."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from chancelab.errors import RulesError
from chancelab.runners.source_code import Located

PREFIX = "_chancelab_"
"""Starts the names of the functions in `everyday_helpers`, as the rewritten rules call them."""

_LONGEST_TUPLE = 100
_LONGEST_CONSTANT = 100_000
_UNCHECKED = ("flat", "ctypes", "stride_tricks")
_LOOPS = {
    "sum": ("total = 0", "total += {}", "return total"),
    "any": ("pass", "if {}: return True", "return False"),
    "all": ("pass", "if not ({}): return False", "return True"),
}


def constant(value: Any) -> Any:
    """A list, range or set as the tuple or array that compiled code can hold as a constant."""
    if type(value) in (set, frozenset):
        value = sorted(value)
    if type(value) not in (list, range, tuple) or value[_LONGEST_CONSTANT:]:
        return value
    items = [constant(item) for item in value]
    kinds = set(map(type, items))
    if kinds == {int, float} and type(value) is list:
        items = list(map(float, items))
    if len(items) > _LONGEST_TUPLE and kinds <= {int, float}:
        return np.array(items)
    return tuple(items)


def _code(text: str, place: Located) -> Any:
    node = ast.parse(text).body[0]
    for part in ast.walk(node):
        ast.copy_location(part, place)
    return node


def _call(name: str, place: Located, *arguments: ast.expr) -> ast.Call:
    call: ast.Call = _code(f"{name}()", place).value
    call.args = list(arguments)
    return call


def _names(node: ast.AST, context: type) -> set[str]:
    return {
        part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, context)
    }


class EverydayRewriter(ast.NodeTransformer):
    """Rewrites one function. `extras` are the new functions that it then needs, and `scope` may grow."""

    def __init__(self, definition: ast.FunctionDef, scope: dict[str, Any]) -> None:
        self._scope = scope
        arguments = {part.arg for part in ast.walk(definition) if isinstance(part, ast.arg)}
        self._local = arguments | _names(definition, ast.Store)
        self._enclosing = [arguments | {name for name in self._local if _is_variable(name, definition)}]
        self.extras: list[ast.FunctionDef] = []

    def _global(self, node: ast.AST) -> Any:
        is_global = isinstance(node, ast.Name) and node.id not in self._local
        return self._scope.get(node.id) if isinstance(node, ast.Name) and is_global else None

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> ast.AST:
        self._enclosing.append(set().union(*(_names(loop.target, ast.Store) for loop in node.generators)))
        self.generic_visit(node)
        self._enclosing.pop()
        return node

    visit_GeneratorExp = visit_ListComp

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        callee = node.func
        if isinstance(callee, ast.Attribute):
            if callee.attr == "tolist" and not node.args:
                return _call("list", node, callee.value)
            if (
                callee.attr == "index"
                and len(node.args) == 1
                and type(self._global(callee.value)) in (list, tuple)
            ):
                return _call(f"{PREFIX}index_of", node, callee.value, node.args[0])
            if callee.attr in ("copy", "count") and isinstance(self._global(callee.value), list):
                callee.value = _call("list", node, callee.value)
            return node
        if not isinstance(callee, ast.Name) or callee.id in self._scope.keys() | self._local or not node.args:
            return node
        given, alone = node.args[0], len(node.args) == 1 and not node.keywords
        if isinstance(given, ast.GeneratorExp):
            if callee.id in _LOOPS and alone:
                return self._loop(callee.id, given)
            if callee.id in ("min", "max", "sorted", "set", "list", "sum"):
                node.args[0] = ast.copy_location(ast.ListComp(given.elt, given.generators), given)
        elif callee.id in ("any", "all") and alone:
            return _call(f"{PREFIX}{callee.id}_of", node, given)
        return node

    def _loop(self, kind: str, generator: ast.GeneratorExp) -> ast.Call:
        """A function of its own, so that `any` and `all` stop drawing exactly where Python does."""
        variables = sorted(_names(generator, ast.Load) & set().union(*self._enclosing))
        name = f"{PREFIX}loop{len(self.extras)}"
        start, step, end = (line.replace("total", f"{PREFIX}total") for line in _LOOPS[kind])
        nest = []
        for loop in generator.generators:
            nest.append(f"for {ast.unparse(loop.target)} in ({ast.unparse(loop.iter)}):")
            nest += [f"if {ast.unparse(test)}:" for test in loop.ifs]
        nest.append(step.format(f"({ast.unparse(generator.elt)})"))
        body = [start, *(" " * depth + line for depth, line in enumerate(nest)), end]
        self.extras.append(_code("\n ".join([f"def {name}({', '.join(variables)}):", *body]), generator))
        call: ast.Call = _code(f"{name}({', '.join(variables)})", generator).value
        return call

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if node.attr in _UNCHECKED:
            raise RulesError(f"compiled code would not check the indices of .{node.attr}", None, node.lineno)
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        table = self._global(node.value)
        if not isinstance(node.ctx, ast.Load):
            return node
        if isinstance(table, list) and isinstance(node.slice, ast.Slice):
            node.value = _call("list", node, node.value)
        elif type(table) is dict:
            keys, values = (f"{PREFIX}{part}_{ast.unparse(node.value)}" for part in ("keys", "values"))
            self._scope[keys], self._scope[values] = list(table), list(table.values())
            node.value = _code(values, node).value
            node.slice = _call(f"{PREFIX}index_of", node, _code(keys, node).value, node.slice)
        return node


def _is_variable(name: str, node: ast.AST) -> bool:
    """Whether `name` is assigned outside any comprehension."""
    if isinstance(node, ast.Name):
        return node.id == name and isinstance(node.ctx, ast.Store)
    return not isinstance(node, ast.comprehension) and any(
        _is_variable(name, child) for child in ast.iter_child_nodes(node)
    )


def keep_scratch_on_stack(definition: ast.FunctionDef, scope: Mapping[str, Any]) -> None:
    """Spare `play` an allocation for each `name = np.zeros(...)` that it makes once per trial."""
    for statement in definition.body:
        call = statement.value if isinstance(statement, ast.Assign) else None
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and call.func.attr == "zeros":
            kinds = [*call.args[1:], *(word.value for word in call.keywords if word.arg == "dtype")]
            if scope.get(ast.unparse(call.func.value)) is np and len(call.args) + len(
                call.keywords
            ) == 1 + len(kinds):
                module = ast.unparse(call.func.value)
                kind = ast.unparse(kinds[0]) if kinds else "float"
                kind = {
                    "float": f"{module}.float64",
                    "int": f"{module}.int64",
                    "bool": f"{module}.bool_",
                }.get(kind, kind)
                text = f"{PREFIX}zeros({PREFIX}stack_room(), {ast.unparse(call.args[0])}, {kind})"
                statement.value = _code(text, call).value  # type: ignore[attr-defined]


def guard_unset_variables(definition: ast.FunctionDef) -> None:
    """Numba reads a variable that was never set as zero, or as a null pointer. Make it raise instead."""
    nested = (ast.comprehension, ast.NamedExpr, ast.FunctionDef, ast.Lambda, ast.With)
    parts = [part for statement in definition.body for part in ast.walk(statement)]
    untracked = set().union(*(_names(part, ast.Store) for part in parts if isinstance(part, nested)))
    untracked |= {part.arg for part in ast.walk(definition) if isinstance(part, ast.arg)}
    reads = list(_doubtful_reads(definition.body, _names(definition, ast.Store) - untracked))
    if doubtful := {read.id for read in reads}:
        _UnsetGuard(doubtful, reads).generic_visit(definition)
        definition.body[:0] = [_code(f"{PREFIX}set_{name} = False", definition) for name in sorted(doubtful)]


def _doubtful_reads(block: list[ast.stmt], unset: set[str]) -> Iterator[ast.Name]:
    for statement in block:
        for part in ast.iter_child_nodes(statement):
            for name in () if isinstance(part, ast.stmt) else ast.walk(part):
                updated = isinstance(statement, ast.AugAssign) and name is statement.target
                if (
                    isinstance(name, ast.Name)
                    and name.id in unset
                    and (updated or isinstance(name.ctx, ast.Load))
                ):
                    yield name
        looped = _names(statement.target, ast.Store) if isinstance(statement, ast.For) else set()
        yield from _doubtful_reads(getattr(statement, "body", []), unset - looped)
        yield from _doubtful_reads(getattr(statement, "orelse", []), unset)
        if isinstance(statement, ast.Assign):
            unset = unset - _names(statement, ast.Store)


class _UnsetGuard(ast.NodeTransformer):
    def __init__(self, doubtful: set[str], reads: list[ast.Name]) -> None:
        self._doubtful, self._reads = doubtful, reads

    def _marks(self, target: Located) -> list[ast.stmt]:
        names = sorted(_names(target, ast.Store) & self._doubtful)
        return [_code(f"{PREFIX}set_{name} = True", target) for name in names]

    def _checked(self, name: ast.Name) -> Any:
        return _code(f"{PREFIX}if_set({PREFIX}set_{name.id}, {name.id})", name)

    def visit_Name(self, node: ast.Name) -> Any:
        return self._checked(node).value if node in self._reads and isinstance(node.ctx, ast.Load) else node

    def visit_Assign(self, node: ast.Assign) -> Any:
        return [self.generic_visit(node), *self._marks(node)]

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        check = (
            [self._checked(node.target)]
            if isinstance(node.target, ast.Name) and node.target in self._reads
            else []
        )
        return [*check, self.generic_visit(node)]

    def visit_For(self, node: ast.For) -> Any:
        self.generic_visit(node)
        node.body[:0] = self._marks(node.target)
        return node
