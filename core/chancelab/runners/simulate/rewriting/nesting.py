"""Takes nested helpers out of a function. Each gets what it used of the function's variables as arguments."""

import ast
import itertools
from collections.abc import Iterator
from typing import Any

from chancelab.runners.simulate.rewriting.building import (
    PREFIX,
    Comprehension,
    bound_in,
    expression,
    names,
    refuse,
    statements,
)

_SHARED = (
    "a variable that is nonlocal must first be set outside any loop or if. Set it at the top of the function"
)


def lift_helpers(definition: ast.FunctionDef) -> list[ast.FunctionDef]:
    """Afterwards no two variables share a name, so those of comprehensions need no care either."""
    _Renamer().generic_visit(definition)
    lifter = _Lifter()
    lifter.generic_visit(definition)
    helpers, every = lifter.helpers, [definition, *lifter.helpers.values()]
    for node in every:
        if twice := names(node, ast.Store) & helpers.keys():
            refuse(helpers[min(twice)], "this helper's name is given to something else as well. Rename one")
    for name, place in lifter.shared.items():
        _box(name, place, every)
    variables = set().union(*map(bound_in, every))
    needs = {name: names(node) & variables - bound_in(node) for name, node in helpers.items()}
    for _, (name, node) in itertools.product(helpers, helpers.items()):
        needs[name] |= set().union(*(needs[other] for other in names(node) & helpers.keys())) - bound_in(node)
    _refuse_recursion(helpers)
    caller = _Caller(needs, {name: [each.arg for each in node.args.args] for name, node in helpers.items()})
    for node in every:
        caller.generic_visit(node)
    for name, node in helpers.items():
        node.name = f"{PREFIX}nested_{name}"
        node.args.args[:0] = [ast.arg(each) for each in sorted(needs[name])]
    return list(helpers.values())


def recursion(name: str) -> str:
    return f"{name} calls itself. Use a loop, with a list of what is still to do"


def _refuse_recursion(helpers: dict[str, ast.FunctionDef]) -> None:
    for name, node in helpers.items():
        for use in ast.walk(node):
            reached = {use.id} & helpers.keys() if isinstance(use, ast.Name) else set()
            for _ in helpers:
                reached |= set().union(*(names(helpers[each]) for each in reached)) & helpers.keys()
            if name in reached:
                refuse(use, recursion(name))


def _own_variables(node: ast.AST) -> Iterator[str]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        elif isinstance(child, ast.arg):
            yield child.arg
        elif isinstance(child, ast.FunctionDef):
            yield child.name
        elif isinstance(child, ast.comprehension):
            yield from (part.target.id for part in ast.walk(child) if isinstance(part, ast.NamedExpr))
        elif not isinstance(child, ast.Lambda):
            yield from _own_variables(child)


class _Renamer(ast.NodeTransformer):
    """Gives the variables of each inner scope names of their own."""

    def __init__(self) -> None:
        self._new: dict[str, str] = {}
        self._scopes = itertools.count()

    def _within(self, node: Any, own: set[str]) -> Any:
        outer, number = self._new, next(self._scopes)
        self._new = outer | {name: f"{name}{PREFIX}{number}" for name in own}
        self.generic_visit(node)
        self._new = outer
        return node

    def visit_Name(self, node: ast.Name) -> Any:
        node.id = self._new.get(node.id, node.id)
        return node

    def visit_arg(self, node: ast.arg) -> Any:
        node.arg, node.annotation = self._new.get(node.arg, node.arg), None
        return node

    def visit_Nonlocal(self, node: ast.Nonlocal) -> Any:
        node.names = [self._new.get(name, name) for name in node.names]
        return node

    def visit_Lambda(self, node: Any) -> Any:
        if not all(isinstance(default, ast.Constant) for default in node.args.defaults):
            refuse(node, "a default is worked out here. Pass the value in each call")
        shared = {name for part in ast.walk(node) if isinstance(part, ast.Nonlocal) for name in part.names}
        return self._within(node, set(_own_variables(node)) - shared)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        if node.decorator_list:
            refuse(node.decorator_list[0], "a decorator. Leave it out")
        node.name, node.returns = self._new.get(node.name, node.name), None
        return self.visit_Lambda(node)

    def visit_ListComp(self, node: Comprehension) -> Any:
        first = node.generators[0]
        source, first.iter = self.visit(first.iter), ast.Constant(None)
        self._within(node, set().union(*(names(loop.target, ast.Store) for loop in node.generators)))
        first.iter = source
        return node

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp


class _Lifter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.helpers: dict[str, ast.FunctionDef] = {}
        self.shared: dict[str, ast.Nonlocal] = {}

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        if self.helpers.setdefault(node.name, node) is not node:
            refuse(node, "two helpers have this name. Rename one")
        self.generic_visit(node)
        return ast.copy_location(ast.Pass(), node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        if (
            isinstance(node.value, ast.Lambda)
            and len(node.targets) == 1
            and isinstance(node.targets[0], ast.Name)
        ):
            return self.visit(as_definition(node.value, node.targets[0].id))
        return self.generic_visit(node)

    def visit_Nonlocal(self, node: ast.Nonlocal) -> Any:
        self.shared |= dict.fromkeys(node.names, node)
        return ast.copy_location(ast.Pass(), node)


def as_definition(function: ast.Lambda, name: str) -> Any:
    (definition,) = statements(f"def {name}(): return BODY", function, BODY=function.body)
    definition.args = function.args
    return definition


def _box(name: str, place: ast.Nonlocal, functions: list[ast.FunctionDef]) -> None:
    """Keep a variable of the first function in a list of one, which the others can change."""

    class Boxer(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            if node.id != name:
                return node
            item = expression(f"$box_{name}[0]", node)
            item.ctx = node.ctx
            return item

    owner, *helpers = functions
    start = 0
    if name not in (each.arg for each in owner.args.args):
        start = next((at for at, each in enumerate(owner.body, 1) if name in names(each, ast.Store)), 0)
        if not start or not isinstance(owner.body[start - 1], ast.Assign):
            refuse(place, _SHARED)
    for node in (*owner.body[start:], *helpers):
        if any(isinstance(part, ast.NamedExpr) and part.target.id == name for part in ast.walk(node)):
            refuse(place, ":= sets a variable that is nonlocal. Use a plain assignment")
        Boxer().visit(node)
    owner.body[start:start] = statements(f"$box_{name} = [{name}]", place)


class _Caller(ast.NodeTransformer):
    def __init__(self, needs: dict[str, set[str]], arguments: dict[str, list[str]]) -> None:
        self._needs, self._arguments = needs, arguments

    def visit_Call(self, node: ast.Call) -> Any:
        name = getattr(node.func, "id", None)
        if name not in self._needs:
            return self.generic_visit(node)
        node.func = expression(f"$nested_{name}", node)
        node.args[:0] = [expression(each, node) for each in sorted(self._needs[name])]
        renamed = {each.partition(PREFIX)[0]: each for each in self._arguments[name]}
        for word in node.keywords:
            word.arg = renamed.get(word.arg or "", word.arg)
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> Any:
        if node.id not in self._needs:
            return node
        item = f"$item_{node.lineno}_{node.col_offset}"
        return self.visit(expression(f"lambda {item}: {node.id}({item})", node))
