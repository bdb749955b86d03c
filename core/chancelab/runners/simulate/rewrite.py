"""Prepares the rules for the compiler, through their syntax trees.

What only feeds the stage is cut out, so it costs nothing and may use any Python. Every `while`
loop gets a guard that ends it at the cap on draws or on request: raising an exception there would
leak the trial's arrays.
"""

import ast
import builtins
import copy
import inspect
import sys
import textwrap
from collections.abc import Mapping
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from chancelab.errors import RulesError
from chancelab.runners.failures import SOURCE
from chancelab.runners.simulate import everyday
from chancelab.runners.source_code import is_puzzle_code, syntax_of

GUARD = "_chancelab_may_go_on"
_PURE_BUILTINS = (
    "abs all any bin bool chr dict divmod enumerate float format int len list max min ord pow range repr "
    "reversed round set sorted str sum tuple zip"
)
_PURE_METHODS = (
    "all any beats capitalize copy count format get index item items join keys lower max mean min replace "
    "split strip sum title tolist upper values"
)


def bare_copy(function: Any) -> Any:
    """The same function without its annotations, which Numba would compare."""
    return FunctionType(function.__code__, function.__globals__, function.__name__, function.__defaults__)


class _Stripper(ast.NodeTransformer):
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
        inner = _Stripper(_trial_argument(node, False), function.__globals__, self._depth + 1)
        return updated <= made_here and all(map(inner._is_pure, node.body))

    def visit_Expr(self, node: ast.Expr) -> Any:
        call = node.value
        if not isinstance(call, ast.Call):
            return node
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

    `guard` is what the loops will call, and `helpers` what `everyday` makes a user's rules call.
    """

    def __init__(self, guard: Any, helpers: Mapping[str, Any] | None = None) -> None:
        self.fingerprint: list[str] = []
        self._given = {"__name__": __name__, "__builtins__": builtins, GUARD: guard, **(helpers or {})}
        self._copies: dict[FunctionType, Any] = {}
        self._extras: list[Any] = []
        self._copying: list[FunctionType] = []

    @property
    def copies(self) -> list[Any]:
        return [*self._copies.values(), *self._extras]

    def copy(self, function: Any, is_rules: bool = False) -> Any:
        if function in self._copying:  # Machine code would overflow the stack where Python raises.
            raise TypeError(f"{function.__name__} calls itself")
        if function in self._copies:
            return self._copies[function]
        scope = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
        definition, extras = _definition(function), []
        _Stripper(_trial_argument(definition, is_rules), scope).visit(definition)
        if SOURCE in scope:
            translator = everyday.EverydayRewriter(definition, scope)
            translator.visit(definition)
            everyday.guard_unset_variables(definition)
            if is_rules:
                everyday.keep_scratch_on_stack(definition, scope)
            extras = translator.extras
        self._copying.append(function)
        file, namespace = function.__code__.co_filename, dict(self._given)
        for extra in extras:
            name = f"{function.__name__}{len(self._extras)}"
            self._extras.append(FunctionType(self._code(extra, file, scope, namespace), namespace, name))
            namespace[extra.name] = self._extras[-1]
        code = self._code(definition, file, scope, namespace)
        self.fingerprint.append(describe(function.__defaults__))
        self._copies[function] = FunctionType(code, namespace, function.__name__, function.__defaults__)
        self._copying.pop()
        return self._copies[function]

    def _code(
        self, definition: ast.FunctionDef, file: str, scope: Mapping[str, Any], namespace: dict[str, Any]
    ) -> CodeType:
        """Compile a function, and put the globals that it reads into `namespace`."""
        module = compile(ast.Module([ast.fix_missing_locations(definition)], []), file, "exec")
        # From Python 3.14 on, the annotations have a code object of their own.
        code = next(c for c in module.co_consts if isinstance(c, CodeType) and c.co_name == definition.name)
        self.fingerprint.append(ast.dump(definition))
        nodes = list(ast.walk(definition))[::-1]
        lines = {node.id: node.lineno for node in nodes if isinstance(node, ast.Name)}
        attributes = sorted({node.attr for node in nodes if isinstance(node, ast.Attribute)})
        for name in sorted(lines.keys() & scope.keys() - set(code.co_varnames)):
            value = everyday.constant(scope[name]) if SOURCE in scope else scope[name]
            known = namespace.get(name)
            try:
                namespace[name] = self._frozen(name, value, attributes)
            except TypeError as error:
                raise RulesError(str(error), file, lines[name]) from error
            if isinstance(known, ModuleType) and known is not namespace[name]:
                vars(namespace[name]).update(vars(known))
        return code

    def _frozen(self, name: str, value: Any, attributes: list[str]) -> Any:
        """A global as the compiled code will see it."""
        if type(value).__name__ == "CPUDispatcher":  # Its own machine code checks no index.
            value = value.py_func
        if isinstance(value, FunctionType) and not _is_library(value.__module__):
            if value.__module__.partition(".")[0] in sys.stdlib_module_names:
                raise TypeError(f"the compiler does not know {value.__module__}.{value.__name__}")
            self.fingerprint.append(f"{name}={value.__qualname__}")
            return self.copy(value)
        if isinstance(value, ModuleType) and not _is_library(value.__name__):
            stand_in = ModuleType(value.__name__)
            for attribute in filter(vars(value).__contains__, attributes):
                member = getattr(value, attribute)
                member = everyday.constant(member) if SOURCE in vars(value) else member
                setattr(stand_in, attribute, self._frozen(attribute, member, []))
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
        "heapq",
        "operator",
    )


def _definition(function: Any) -> ast.FunctionDef:
    definition: ast.AST | None
    if SOURCE in function.__globals__:  # The file on disk may have been edited since.
        definition = copy.deepcopy(syntax_of(function))
    else:
        lines, first = inspect.getsourcelines(function.__code__)
        definition = ast.increment_lineno(ast.parse(textwrap.dedent("".join(lines))).body[0], first - 1)
    if not isinstance(definition, ast.FunctionDef) or definition.name != function.__code__.co_name:
        raise TypeError(f"{function.__name__} is not a plain function made with def")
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
