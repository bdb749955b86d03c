"""Small changes to a puzzle file's syntax tree, for meanings that no value could carry by itself.

Each change calls one of `BUILTINS`. Lines and the names of functions stay as they are.
"""

import ast
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import WeakSet

import numpy as np

from chancelab.model.hand import on_arrays
from chancelab.model.powers import power
from chancelab.model.remarks import remark
from chancelab.runners import endless
from chancelab.runners.sets import FixedFrozenSet, FixedSet, fixed

_WHOLE = frozenset(kind for kind in np.sctypeDict.values() if np.dtype(kind).kind in "iub")
_SCALAR_ATTRIBUTES = {name for name in dir(np.int64) if name[0] != "_"} - set(dir(bool))
_EITHER = "+ of two of NumPy's truth values means “or”, and gives True. To count them, write int(a) + int(b)."
_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Pow: "pow",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.LShift: "lshift",
}


def _number(value: Any) -> Any:
    return value.item() if type(value) in _WHOLE else value


def _total(function: Any, /, *given: Any, **named: Any) -> Any:
    if given and (function is sum or function is math.prod):
        return function(map(_number, given[0]), *given[1:], **named)
    return function(*given, **named)


def _arithmetic(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def operate(one: Any, other: Any) -> Any:
        if type(one) is np.bool_ is type(other) and function in (operator.add, operator.iadd):
            if one and other:
                remark(_EITHER)
            return one + other
        if type(one) in _WHOLE and not isinstance(other, np.ndarray):
            one = one.item()
        if type(other) in _WHOLE and not isinstance(one, np.ndarray):
            other = other.item()
        return function(one, other)

    return operate


def _power_in_place(base: Any, exponent: Any) -> Any:
    if isinstance(base, int | float):
        return power(base, exponent)
    base **= exponent
    return base


def _invert(value: Any) -> Any:
    return not value if type(value) is bool else ~value


def _attribute(value: Any, name: str) -> Any:
    """Python's numbers and words get the attributes of NumPy's, as in `dice[0].item()`."""
    if type(value) not in (int, bool, float, str) or hasattr(value, name):
        return getattr(value, name)
    scalar = np.asarray(value)
    found = getattr(scalar if scalar.dtype == object else scalar[()], name)
    return partial(on_arrays, found) if callable(found) else found


_HELPERS = {
    "invert": _invert,
    "attribute": _attribute,
    "number": _number,
    "total": _total,
    "on_arrays": on_arrays,
    "set": FixedSet,
    "fixed": fixed,
    "tick": endless.tick,
    "look": endless.look,
    **{way + op: _arithmetic(getattr(operator, way + op)) for op in _OPERATORS.values() for way in ("", "i")},
    "pow": _arithmetic(power),
    "ipow": _arithmetic(_power_in_place),
}
BUILTINS = {f"__{name}__": helper for name, helper in _HELPERS.items()}
BUILTINS |= {"set": FixedSet, "frozenset": FixedFrozenSet}


def adjusted(tree: ast.Module) -> ast.Module:
    return ast.fix_missing_locations(Adjuster(tree).visit(tree))  # type: ignore[no-any-return]


def _call(helper: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(f"__{helper}__", ast.Load()), list(arguments), []), place)


def _is_jit(node: ast.expr) -> bool:
    while isinstance(node, ast.Call):
        node = node.func
    return _last_name(node) in ("jit", "njit", "vectorize", "guvectorize")


def _last_name(node: ast.AST) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


class Adjuster(ast.NodeTransformer):
    def __init__(self, tree: ast.Module) -> None:
        self._numpy = self._views = False
        self._tests: WeakSet[ast.Compare] = WeakSet()
        self._jitted: set[str] = set()
        """Functions that the file hands to Numba itself, which knows neither the helpers nor hands."""
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                modules = [getattr(node, "module", None) or alias.name for alias in node.names]
                self._numpy |= any(module.partition(".")[0] == "numpy" for module in modules)
            elif isinstance(node, ast.Attribute):
                self._views |= node.attr == "keys"
            elif isinstance(node, ast.FunctionDef) and any(map(_is_jit, node.decorator_list)):
                self._jitted.add(node.name)
            elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Call) and _is_jit(node.value):
                self._jitted.update(map(_last_name, [*node.targets, *node.value.args]))

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern) or (isinstance(node, ast.FunctionDef) and node.name in self._jitted):
            return node
        if isinstance(node, ast.Compare) and isinstance(node.comparators[-1], ast.Set):
            # Order cannot matter here, and Python builds a constant set only once.
            node.left, *node.comparators[:-1] = map(self.visit, [node.left, *node.comparators[:-1]])
            self.generic_visit(node.comparators[-1])
            return node
        if isinstance(test := getattr(node, "test", None), ast.Compare):
            self._tests.add(test)
        change = getattr(self, f"_{type(node).__name__}", None)
        self.generic_visit(node)
        return change(node) if change else node

    # Values

    def _UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        if isinstance(node.op, ast.Invert):
            return _call("invert", node, node.operand)
        if self._numpy and isinstance(node.op, ast.USub) and not isinstance(node.operand, ast.Constant):
            node.operand = _call("number", node, node.operand)
        return node

    def _Compare(self, node: ast.Compare) -> ast.expr:
        """Comparing NumPy's numbers gives Python's truth values, which can be added up."""
        return _call("number", node, node) if self._numpy and node not in self._tests else node

    def _Attribute(self, node: ast.Attribute) -> ast.expr:
        of_module = isinstance(node.value, ast.Name) and node.value.id in ("math", "np")
        if node.attr in _SCALAR_ATTRIBUTES and isinstance(node.ctx, ast.Load) and not of_module:
            return _call("attribute", node, node.value, ast.Constant(node.attr))
        return node

    def _Call(self, node: ast.Call) -> ast.expr:
        if isinstance(node.func, ast.Name) and node.func.id in self._jitted:
            node.func, node.args = ast.Name("__on_arrays__", ast.Load()), [node.func, *node.args]
        elif self._numpy and _last_name(node.func) in ("sum", "prod"):
            node.func, node.args = ast.Name("__total__", ast.Load()), [node.func, *node.args]
        return node

    def _needs_helper(self, op: ast.operator) -> bool:
        return isinstance(op, ast.Pow) or (self._numpy and type(op) in _OPERATORS)

    def _BinOp(self, node: ast.BinOp) -> ast.expr:
        result: ast.expr = node
        if self._needs_helper(node.op):
            result = _call(_OPERATORS[type(node.op)], node, node.left, node.right)
        # A dictionary's keys and items make Python's own sets.
        calls = [_last_name(side.func) for side in (node.left, node.right) if isinstance(side, ast.Call)]
        if (self._views or "items" in calls) and isinstance(
            node.op, ast.Sub | ast.BitAnd | ast.BitOr | ast.BitXor
        ):
            return _call("fixed", node, result)
        return result

    def _AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        if not self._needs_helper(node.op):
            return [node]
        steps: list[ast.stmt] = []
        fields = dict(ast.iter_fields(node.target))
        for part in ("value", "slice"):  # Each is worked out once, as it may hold a draw.
            if part in fields:
                steps.append(ast.Assign([ast.Name(f"__{part}__", ast.Store())], fields[part]))
                fields[part] = ast.Name(f"__{part}__", ast.Load())
        kind: Any = type(node.target)
        old, new = (kind(**fields | {"ctx": way}) for way in (ast.Load(), ast.Store()))
        steps.append(ast.Assign([new], _call(f"i{_OPERATORS[type(node.op)]}", node, old, node.value)))
        return [ast.copy_location(step, node) for step in steps]

    # Sets

    def _Set(self, node: ast.Set) -> ast.expr:
        """Python fills a set of constants in another order than any other."""
        constant = all(isinstance(getattr(item, "operand", item), ast.Constant) for item in node.elts)
        return _call("set", node, node if constant else ast.List(node.elts, ast.Load()))

    def _SetComp(self, node: ast.SetComp) -> ast.expr:
        return _call("set", node, ast.copy_location(ast.ListComp(node.elt, node.generators), node))

    # Loops

    def _While(self, node: ast.While | ast.For) -> ast.stmt:
        look = ast.Expr(_call("look", node))
        node.body.insert(0, ast.copy_location(ast.If(_call("tick", node), [look], []), node))
        return node

    _For = _While

    def _comprehension(self, node: ast.comprehension) -> ast.comprehension:
        quiet = ast.UnaryOp(ast.Not(), _call("tick", node.iter))
        node.ifs.insert(0, ast.BoolOp(ast.Or(), [quiet, _call("look", node.iter)]))
        return node
