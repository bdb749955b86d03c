"""Prepares the rules for the compiler, through their syntax trees.

What only feeds the stage is cut out, so it costs nothing and may use any Python. Every `while`
loop gets a guard that ends it at the cap on draws or on request: raising an exception there would
leak the trial's arrays.
"""

import ast
import builtins
import inspect
import textwrap
from collections.abc import Mapping
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

GUARD = "_chancelab_may_go_on"
_PURE_BUILTINS = "abs all any bool chr enumerate float format int len list max min range repr reversed round sorted str sum tuple zip"  # noqa: E501
_PURE_METHODS = {"tolist", "copy", "join", "format", "sum", "max", "min", "mean", "count", "item", "beats"}


def bare_copy(function: Any) -> Any:
    """The same function without its annotations, which Numba would compare."""
    return FunctionType(function.__code__, function.__globals__, function.__name__, function.__defaults__)


class _Stripper(ast.NodeTransformer):
    def __init__(self, trial: str | None, scope: Mapping[str, Any]) -> None:
        self._trial, self._scope = trial, scope

    def _is_trial(self, node: ast.AST, attribute: str) -> bool:
        return (
            isinstance(node, ast.Attribute)
            and node.attr == attribute
            and isinstance(node.value, ast.Name)
            and node.value.id == self._trial
        )

    def _is_pure(self, node: ast.AST) -> bool:
        """Whether skipping `node` is sure to change nothing."""
        if isinstance(node, ast.NamedExpr):
            return False
        if isinstance(node, ast.Call) and not self._is_pure_callee(node.func):
            return False
        return all(map(self._is_pure, ast.iter_child_nodes(node)))

    def _is_pure_callee(self, callee: ast.AST) -> bool:
        if isinstance(callee, ast.Attribute):
            module = isinstance(callee.value, ast.Name) and self._scope.get(callee.value.id)
            is_math = isinstance(module, ModuleType) and module.__name__ == "math"
            return is_math or callee.attr in _PURE_METHODS or self._is_trial(callee.value, "display")
        if not isinstance(callee, ast.Name):
            return False
        if callee.id not in self._scope:
            return callee.id in _PURE_BUILTINS.split()
        target = self._scope[callee.id]
        if isinstance(target, FunctionType):
            return target.__module__ == "chancelab.wording"
        return isinstance(target, type) and issubclass(target, tuple | Enum)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        call = node.value
        is_show = isinstance(call, ast.Call) and self._is_trial(call.func, "show")
        if is_show and all(map(self._is_pure, ast.iter_child_nodes(call))):
            return ast.copy_location(ast.Pass(), node)
        return node

    def visit_If(self, node: ast.If) -> Any:
        self.generic_visit(node)
        test = node.test
        if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
            test = test.values[0]
        if self._is_trial(test, "showing"):
            return node.orelse or ast.copy_location(ast.Pass(), node)
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        self.generic_visit(node)
        if self._trial:
            guard = ast.parse(f"if not {GUARD}({self._trial}): break").body[0]
            for part in ast.walk(guard):
                ast.copy_location(part, node)
            node.body.insert(len(node.body) if _runs_to_its_end(node) else 0, guard)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return ast.copy_location(plain, node)


def _runs_to_its_end(loop: ast.While) -> bool:
    """A guard at the end finds the body's variables set, but `continue` would skip it."""
    return not any(isinstance(node, ast.Continue) for node in ast.walk(loop))


def _trial_argument(definition: ast.FunctionDef, is_rules: bool) -> str | None:
    arguments = definition.args.posonlyargs + definition.args.args
    for argument in arguments:
        if argument.arg == "trial" or (argument.annotation and ast.unparse(argument.annotation) == "Trial"):
            return argument.arg
    return arguments[0].arg if is_rules and arguments else None


class Rewriter:
    """Copies the rules and all that they call. `fingerprint` collects all that shapes the machine code.

    `guard` is what the loops will call.
    """

    def __init__(self, guard: Any) -> None:
        self.fingerprint: list[str] = []
        self._guard = guard
        self._copies: dict[FunctionType, Any] = {}

    @property
    def copies(self) -> list[Any]:
        return list(self._copies.values())

    def copy(self, function: Any, is_rules: bool = False) -> Any:
        if function in self._copies:
            return self._copies[function]
        captured = inspect.getclosurevars(function).nonlocals
        scope = {**function.__globals__, **captured}
        definition = _definition(function)
        _Stripper(_trial_argument(definition, is_rules), scope).visit(definition)
        ast.fix_missing_locations(definition)
        module = compile(ast.Module([definition], []), function.__code__.co_filename, "exec")
        code = next(constant for constant in module.co_consts if isinstance(constant, CodeType))
        namespace = {"__name__": __name__, "__builtins__": builtins, GUARD: self._guard}
        copy = FunctionType(code, namespace, function.__name__, function.__defaults__)
        self._copies[function] = copy
        self.fingerprint += [ast.dump(definition), describe(function.__defaults__)]
        names = {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}
        attributes = sorted({node.attr for node in ast.walk(definition) if isinstance(node, ast.Attribute)})
        for name in sorted(names & scope.keys() - set(code.co_varnames)):
            namespace[name] = self._frozen(name, scope[name], attributes)
        return self._copies[function]

    def _frozen(self, name: str, value: Any, attributes: list[str]) -> Any:
        """A global as the compiled code will see it."""
        if isinstance(value, FunctionType) and not _is_library(value.__module__):
            self.fingerprint.append(f"{name}={value.__qualname__}")
            return self.copy(value)
        if isinstance(value, ModuleType) and not _is_library(value.__name__):
            stand_in = ModuleType(value.__name__)
            for attribute in filter(vars(value).__contains__, attributes):
                setattr(stand_in, attribute, self._frozen(attribute, getattr(value, attribute), []))
            return stand_in
        self.fingerprint.append(f"{name}={describe(value)}")
        return value


def _is_library(module: str | None) -> bool:
    """Whether Numba has its own version of this module's functions."""
    return (module or "").partition(".")[0] in (
        "numpy",
        "numba",
        "math",
        "cmath",
        "random",
        "heapq",
        "operator",
    )


def _definition(function: Any) -> ast.FunctionDef:
    lines, first = inspect.getsourcelines(function.__code__)
    definition = ast.parse(textwrap.dedent("".join(lines))).body[0]
    if not isinstance(definition, ast.FunctionDef) or definition.name != function.__code__.co_name:
        raise TypeError(f"{function.__name__} is not a plain function made with def")
    ast.increment_lineno(definition, first - 1)
    definition.decorator_list, definition.returns = [], None
    definition.args.defaults = []
    return definition


def describe(value: Any) -> str:
    """Text that differs whenever a constant would compile differently."""
    if isinstance(value, np.ndarray):
        return f"array({value.dtype}, {value.shape}, {value.tobytes().hex()})"
    if isinstance(value, type) and issubclass(value, Enum):
        return f"{value.__name__}{[(member.name, member.value) for member in value]}"
    if isinstance(value, type) and hasattr(value, "_fields"):
        return (
            f"{value.__name__}{value._fields}{describe(tuple(getattr(value, '_field_defaults', {}).items()))}"
        )
    if isinstance(value, tuple):
        return f"{describe(type(value))}({', '.join(map(describe, value))})"
    if isinstance(value, ModuleType | FunctionType):
        return f"{getattr(value, '__module__', '')}.{value.__name__}"
    return repr(value)
