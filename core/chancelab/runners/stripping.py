"""Cuts out what only feeds the stage, so that it costs nothing and may use any Python."""

import ast
from collections.abc import Mapping
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any

from chancelab.model.trial import DRAWS
from chancelab.runners.source_code import is_puzzle_code, method_calls, syntax_of

_PURE_BUILTINS = (
    "abs all any bin bool chr dict divmod enumerate float format int len list max min ord pow range repr "
    "reversed round set sorted str sum tuple zip"
)
_PURE_METHODS = (
    "all any beats capitalize copy count format get index item items join keys lower max mean min replace "
    "split strip sum title tolist upper values"
)


class Stripper(ast.NodeTransformer):
    def __init__(self, trial: str | None, scope: Mapping[str, Any], depth: int = 0) -> None:
        self._trial, self._scope, self._depth = trial, scope, depth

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
        if isinstance(node, ast.Call) and not self._is_pure_callee(node.func):
            return False
        return all(map(self._is_pure, ast.iter_child_nodes(node)))

    def _is_pure_callee(self, callee: ast.AST) -> bool:
        if isinstance(callee, ast.Attribute):
            module = isinstance(callee.value, ast.Name) and self._scope.get(callee.value.id)
            is_math = isinstance(module, ModuleType) and module.__name__ == "math"
            return is_math or callee.attr in _PURE_METHODS.split() or self._is_trial(callee.value, "display")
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
        inner = Stripper(trial_argument(node, False), function.__globals__, self._depth + 1)
        return updated <= made_here and all(map(inner._is_pure, node.body))

    def visit_Expr(self, node: ast.Expr) -> Any:
        call = node.value
        if not isinstance(call, ast.Call):
            return ast.copy_location(ast.Pass(), node) if isinstance(call, ast.Constant) else node
        is_print = ast.unparse(call.func) == "print" and "print" not in self._scope
        if not is_print and not self._is_trial(call.func, "show"):
            return node
        parts: list[ast.expr] = []
        for given in (*call.args, *(word.value for word in call.keywords)):
            pieces = given.values if isinstance(given, ast.JoinedStr) else [given]
            parts += [piece.value if isinstance(piece, ast.FormattedValue) else piece for piece in pieces]
        kept: list[ast.stmt] = [ast.Expr(part) for part in parts if not self._is_pure(part)]
        return [ast.copy_location(statement, node) for statement in kept or [ast.Pass()]]

    def visit_If(self, node: ast.If) -> Any:
        self.generic_visit(node)
        test = node.test
        if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
            test = test.values[0]
        if self._is_trial(test, "showing"):
            return node.orelse or ast.copy_location(ast.Pass(), node)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return ast.copy_location(plain, node)


def trial_argument(definition: ast.FunctionDef, is_rules: bool) -> str | None:
    """The name under which a function has the trial, if it has."""
    arguments = definition.args.posonlyargs + definition.args.args
    drawn_from = {owner for owner, method in method_calls(definition) if method in DRAWS or method == "show"}
    for argument in arguments:
        is_declared = argument.annotation and ast.unparse(argument.annotation) == "Trial"
        if is_rules or argument.arg == "trial" or argument.arg in drawn_from or is_declared:
            return argument.arg
    return None
