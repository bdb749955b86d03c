"""Cuts out what only feeds the stage, so that it costs nothing and may use any Python."""

import ast
from collections.abc import Mapping
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any

from chancelab.model.pictures import Picture
from chancelab.model.trial import DRAWS
from chancelab.runners.source_code import is_puzzle_code, method_calls, scope_of, syntax_of

_PURE_BUILTINS = (
    "abs all any bin bool chr dict divmod enumerate float format int len list max min ord pow range repr "
    "reversed round set sorted str sum tuple zip"
)
_PURE_METHODS = (
    "all any beats capitalize copy count format get index item items join keys lower max mean min replace "
    "reshape split strip sum title tolist upper values"
)
_PURE_NUMPY = "arange argwhere array count_nonzero cumsum flatnonzero nonzero reshape sort unique where"
_LAZY = ("map", "filter", "zip", "enumerate")


class Stripper(ast.NodeTransformer):
    def __init__(
        self, trial: str | None, scope: Mapping[str, Any], depth: int = 0, playing: bool = False
    ) -> None:
        self._trial, self._scope, self._depth, self._playing = trial, scope, depth, playing

    def _is_trial(self, node: ast.AST, attribute: str) -> bool:
        return (
            isinstance(node, ast.Attribute)
            and node.attr == attribute
            and isinstance(node.value, ast.Name)
            and node.value.id == self._trial
        )

    def _is_pure(self, node: ast.AST) -> bool:
        """Whether skipping `node` is sure to change nothing."""
        if isinstance(node, ast.NamedExpr | ast.Global | ast.Nonlocal):
            return False
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            return False
        if isinstance(node, ast.keyword) and node.arg == "out":
            return False
        if isinstance(node, ast.Call) and not self._is_pure_callee(node.func):
            return False
        return all(map(self._is_pure, ast.iter_child_nodes(node)))

    def _global(self, node: ast.AST) -> Any:
        """What a name or a `module.name` stands for, if that is known."""
        if isinstance(node, ast.Attribute) and isinstance(module := self._global(node.value), ModuleType):
            return vars(module).get(node.attr)
        return self._scope.get(node.id) if isinstance(node, ast.Name) else None

    def _is_picture(self, callee: ast.AST) -> bool:
        """A user's subclass may do anything when it is made."""
        kind = self._global(callee)
        return isinstance(kind, type) and issubclass(kind, Picture) and kind.__module__ == Picture.__module__

    def _is_pure_callee(self, callee: ast.AST) -> bool:
        if self._is_picture(callee):
            return True
        if isinstance(callee, ast.Attribute):
            module = self._global(callee.value)
            library = module.__name__ if isinstance(module, ModuleType) else ""
            if library == "math" or (library == "numpy" and callee.attr in _PURE_NUMPY.split()):
                return True
            return callee.attr in _PURE_METHODS.split() or self._is_trial(callee.value, "display")
        if not isinstance(callee, ast.Name):
            return False
        if callee.id not in self._scope:
            return callee.id in _PURE_BUILTINS.split()
        target = self._scope[callee.id]
        if isinstance(target, FunctionType):
            return target.__module__ == "chancelab.wording" or self._is_pure_helper(target)
        return isinstance(target, type) and issubclass(target, tuple | Enum)

    def _is_pure_helper(self, function: FunctionType) -> bool:
        """A function of the puzzle's that only works out a value, such as the name of a card."""
        node = syntax_of(function) if is_puzzle_code(function.__globals__) and self._depth < 4 else None
        if not isinstance(node, ast.FunctionDef):
            return False
        made_here = {
            ast.unparse(part.targets[0])
            for part in node.body
            if isinstance(part, ast.Assign) and isinstance(part.value, ast.Constant | ast.JoinedStr)
        }
        # `+=` may change a list or an array that the caller holds.
        updated = {ast.unparse(part.target) for part in ast.walk(node) if isinstance(part, ast.AugAssign)}
        inner = Stripper(trial_argument(node, False), scope_of(function), self._depth + 1)
        return updated <= made_here and all(map(inner._is_pure, node.body))

    def visit_Expr(self, node: ast.Expr) -> Any:
        call = node.value
        if not isinstance(call, ast.Call):
            return ast.copy_location(ast.Pass(), node) if isinstance(call, ast.Constant) else node
        is_print = ast.unparse(call.func) == "print" and "print" not in self._scope
        if not is_print and not self._is_trial(call.func, "show"):
            return self.generic_visit(node)
        kept: list[ast.stmt] = [ast.Expr(part) for part in self._effects(*_arguments(call))]
        return [ast.fix_missing_locations(ast.copy_location(each, node)) for each in kept or [ast.Pass()]]

    def visit_Call(self, node: ast.Call) -> Any:
        """A picture that is kept for later can only be shown, so any true value may stand in for it."""
        if self._is_picture(node.func) and self._is_pure(node):
            return ast.copy_location(ast.Constant(True), node)
        return self.generic_visit(node)

    def _effects(self, *nodes: ast.expr | None) -> list[ast.expr]:
        """The parts of unwanted values that must still be worked out, in Python's order."""
        return [part for node in nodes if node and not self._is_pure(node) for part in self._parts(node)]

    def _parts(self, node: ast.expr) -> list[ast.expr]:
        match node:
            case ast.Call() if self._is_picture(node.func):
                return self._effects(*map(_gone_through, _arguments(node)))
            case ast.Starred():
                return self._effects(_gone_through(node.value))
            case ast.JoinedStr(values=parts) | ast.List(elts=parts) | ast.Tuple(elts=parts):
                return self._effects(*parts)
            case ast.FormattedValue():
                return self._effects(node.value, node.format_spec)
            case ast.Dict():
                return self._effects(
                    *(part for pair in zip(node.keys, node.values, strict=True) for part in pair)
                )
            case ast.BinOp():
                return self._effects(node.left, node.right)
            case ast.IfExp() if self._is_pure(node.body) and self._is_pure(node.orelse):
                return self._effects(node.test)
            case ast.ListComp() | ast.SetComp() | ast.DictComp():
                made = (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,)
                kept = self._effects(*made) or [ast.Constant(0)]
                item = ast.Tuple(kept, ast.Load()) if kept[1:] else kept[0]
                return [ast.copy_location(ast.ListComp(item, node.generators), node)]
        return [node]

    def visit_If(self, node: ast.If) -> Any:
        self.generic_visit(node)
        return (node.orelse or ast.copy_location(ast.Pass(), node)) if self._is_never(node.test) else node

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        self.generic_visit(node)
        return node.orelse if self._is_never(node.test) else node

    def _is_never(self, test: ast.expr) -> bool:
        if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
            test = test.values[0]
        return self._is_trial(test, "showing") or (not self._playing and self._is_trial(test, "playing"))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return ast.copy_location(plain, node)


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(word.value for word in call.keywords)]


def _gone_through(node: ast.expr) -> ast.expr:
    """An iterator as the list that is made of it, since its draws happen only then."""
    if isinstance(node, ast.GeneratorExp):
        return ast.copy_location(ast.ListComp(node.elt, node.generators), node)
    if isinstance(node, ast.Call) and ast.unparse(node.func) in _LAZY:
        return ast.copy_location(ast.Call(ast.Name("list", ast.Load()), [node], []), node)
    if isinstance(node, ast.IfExp):
        return ast.copy_location(
            ast.IfExp(node.test, _gone_through(node.body), _gone_through(node.orelse)), node
        )
    return node


def trial_argument(definition: ast.FunctionDef, is_rules: bool) -> str | None:
    """The name under which a function has the trial, if it has."""
    arguments = definition.args.posonlyargs + definition.args.args
    drawn_from = {owner for owner, method in method_calls(definition) if method in DRAWS or method == "show"}
    for argument in arguments:
        is_declared = argument.annotation and ast.unparse(argument.annotation) == "Trial"
        if is_rules or argument.arg == "trial" or argument.arg in drawn_from or is_declared:
            return argument.arg
    return None
