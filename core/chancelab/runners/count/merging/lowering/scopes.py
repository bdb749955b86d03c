"""What each name in the rules stands for, and expressions with those names resolved."""

import ast
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, TypeAlias

from chancelab.model.hand import Hand
from chancelab.model.remarks import SOURCE
from chancelab.runners.adjusting import Adjuster
from chancelab.runners.count.merging.constants import MARK, UNKNOWN, Constants, is_immutable
from chancelab.runners.count.merging.graph import Place, load, rebuilt, substituted
from chancelab.runners.count.merging.signals import Unmergeable
from chancelab.runners.source_code import parsed

Definition: TypeAlias = ast.FunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_FOLDED = (ast.Attribute, ast.Subscript, ast.BinOp, ast.UnaryOp, ast.Compare, ast.Tuple, ast.Call)
_FOLDED_CALLS = (len, min, max, abs, int, float, bool, range, round, math.comb, math.ceil, math.floor)
_REFLECTIVE = (locals, vars, eval, exec, dir, globals, id, super)


class TheTrial:
    """What the name `trial` stands for."""


class Closure(NamedTuple):
    """A function defined inside the rules."""

    definition: Definition
    scope: "Scope"
    defaults: dict[str, ast.expr]


Binding: TypeAlias = ast.expr | TheTrial | Closure


def own_parts(node: ast.AST) -> Iterator[ast.AST]:
    """Everything under `node`, but for the insides of the functions that it defines."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from own_parts(child)


def bound_by(node: ast.AST) -> Iterator[str]:
    """Each name once for each place under `node` that sets it in the same scope."""
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
            yield name
        case ast.alias(name=name, asname=other):
            yield other or name.partition(".")[0]
        case ast.FunctionDef() | ast.ClassDef() | ast.MatchAs() | ast.MatchStar() | ast.ExceptHandler():
            yield from filter(None, [node.name])
        case ast.MatchMapping(rest=str(name)):
            yield name
    if not isinstance(node, ast.FunctionDef | ast.Lambda):
        for child in ast.iter_child_nodes(node):
            if not (isinstance(node, ast.comprehension) and child is node.target):
                yield from bound_by(child)


def parameters(definition: Definition) -> list[str]:
    return [part.arg for part in ast.iter_child_nodes(definition.args) if isinstance(part, ast.arg)]


class Scope:
    """One call of a function, or one comprehension.

    Attributes:
        label: Sets its variables apart from those of other scopes.
        settings: How many places set each of its own names.
        unsteady: Names that may be set in the middle of an expression.
        depth: How many branches and loops surround the code being lowered.
    """

    def __init__(self, function: FunctionType, label: int, parent: "Scope | None" = None) -> None:
        self.function, self.label, self.parent = function, label, parent
        self.bound: dict[str, Binding] = {}
        self.settings: Counter[str] = Counter()
        self.unsteady: set[str] = set(parent.unsteady) if parent else set()
        self.depth = 0

    def declare(self, definition: Definition) -> None:
        body = definition.body if isinstance(definition.body, list) else [definition.body]
        self.settings.update([*parameters(definition), *(name for part in body for name in bound_by(part))])
        for part in ast.walk(definition):
            if isinstance(part, ast.Nonlocal):
                self.unsteady.update(part.names)
                self.settings.update(name for name in part.names if name in self.settings)
            elif isinstance(part, ast.NamedExpr):
                self.unsteady.add(part.target.id)
        for part in own_parts(definition):
            for name in part.names if isinstance(part, ast.Nonlocal) else ():
                del self.settings[name]

    def owner(self, name: str) -> "Scope | None":
        return self if name in self.settings else self.parent and self.parent.owner(name)

    def variable(self, name: str) -> str:
        return f"{name}{MARK}{self.label}"

    def place(self, node: ast.AST) -> Place:
        function = self.function
        line = getattr(node, "lineno", function.__code__.co_firstlineno)
        return Place(function.__code__.co_filename, line, function.__globals__.get(SOURCE, ""))

    def outer(self, name: str) -> Any:
        """The value of a name that is not the function's own, or `UNKNOWN`."""
        function = self.function
        if name in function.__code__.co_freevars:
            return (function.__closure__ or ())[function.__code__.co_freevars.index(name)].cell_contents
        return function.__globals__.get(name, self.builtin(name))

    def builtin(self, name: str) -> Any:
        own = self.function.__globals__["__builtins__"]
        return (own if isinstance(own, dict) else vars(own)).get(name, UNKNOWN)

    def local(self, name: str) -> Binding | None:
        owner = self.owner(name)
        return owner.bound.get(name) or load(owner.variable(name)) if owner else None


@lru_cache(maxsize=8)
def _adjuster(source: str) -> Adjuster:
    return Adjuster(parsed(source))


def text_of(code: ast.AST, place: Place) -> str:
    """As Python, with the meaning that the same code has in its file."""
    if not place.source:
        return ast.unparse(code)
    changed = _adjuster(place.source).visit(ast.fix_missing_locations(substituted(code)))
    parts = changed if isinstance(changed, list) else [changed]
    return "\n".join(ast.unparse(ast.fix_missing_locations(part)) for part in parts)


class Resolver:
    """Copies code that makes no draw, with our names for its names and with constants worked out."""

    def __init__(self, constants: Constants) -> None:
        self.constants = constants

    def binding(self, node: ast.AST, scope: Scope) -> Binding | None:
        return scope.local(node.id) if isinstance(node, ast.Name) else None

    def resolve(self, node: Any, scope: Scope, hidden: frozenset[str] = frozenset()) -> Any:
        if isinstance(node, ast.Name):
            return node if node.id in hidden else self._name(node, scope)
        if isinstance(node, ast.Yield | ast.YieldFrom | ast.Await | ast.NamedExpr | ast.FunctionDef):
            raise Unmergeable(
                f"line {node.lineno} has `{ast.unparse(node).splitlines()[0]:.40}` in such a place"
            )
        if isinstance(node, ast.Lambda):
            inner = self._hiding(hidden, parameters(node))
            return ast.Lambda(self.resolve(node.args, scope, hidden), self.resolve(node.body, scope, inner))
        if isinstance(node, Comprehension):
            inner = self._hiding(hidden, [name for loop in node.generators for name in bound_by(loop.target)])
            made = rebuilt(node, lambda part: self.resolve(part, scope, inner))
            made.generators[0].iter = self.resolve(node.generators[0].iter, scope, hidden)
            return made
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            method = node.func
            call = rebuilt(node, lambda part: part if part is method else self.resolve(part, scope, hidden))
            call.func = self.method(self.resolve(method.value, scope, hidden), method.attr)
            return self.folded(call, scope)
        return self.folded(rebuilt(node, lambda part: self.resolve(part, scope, hidden)), scope)

    def method(self, owner: ast.expr, name: str) -> ast.expr:
        """A method stays in sight by its name, and a module's function becomes a constant."""
        module = self.constants.value(owner)
        if isinstance(module, ModuleType) and hasattr(module, name):
            return self.constants.name(getattr(module, name), name)
        return ast.Attribute(owner, name, ast.Load())

    def _hiding(self, hidden: frozenset[str], names: list[str]) -> frozenset[str]:
        self.constants.shadowed.update(names)
        return hidden.union(names)

    def _name(self, node: ast.Name, scope: Scope) -> ast.expr:
        found = scope.local(node.id)
        if found is None:
            value = scope.outer(node.id)
            if value is UNKNOWN or any(value is each for each in _REFLECTIVE):
                raise Unmergeable(f"line {node.lineno} uses “{node.id}”")
            return self.constants.name(value, "" if node.id in self.constants.shadowed else node.id)
        if isinstance(found, TheTrial):
            raise Unmergeable(f"line {node.lineno} hands the trial to something other than a plain function")
        if isinstance(found, Closure):
            return self._as_lambda(found, node.lineno)
        return ast.Name(found.id, node.ctx) if isinstance(found, ast.Name) else found

    def _as_lambda(self, closure: Closure, line: int) -> ast.expr:
        match closure.definition.body:
            case (ast.expr() as value) | [ast.Return(value=ast.expr() as value)] if not closure.defaults:
                return self.resolve(ast.Lambda(closure.definition.args, value), closure.scope)  # type: ignore[no-any-return]
        raise Unmergeable(f"line {line} passes on a function that is defined inside the rules")

    def folded(self, node: Any, scope: Scope) -> Any:
        """`node`, whose parts are resolved, or the constant that it comes to."""
        value = self.constants.value
        if isinstance(node, ast.IfExp) and is_immutable(test := value(node.test)):
            return node.body if test else node.orelse
        while isinstance(node, ast.BoolOp) and is_immutable(first := value(node.values[0])):
            if bool(first) == isinstance(node.op, ast.Or):
                return node.values[0]
            node = ast.BoolOp(node.op, node.values[1:]) if node.values[2:] else node.values[1]
        if not self._is_foldable(node):
            return node
        with suppress(Exception):  # If play gets here, it will be reported then.
            if isinstance(node, ast.Attribute) and hasattr(value(node.value), node.attr):
                result = getattr(value(node.value), node.attr)
            else:
                result = eval(text_of(node, scope.place(node)), self.constants.namespace)
            is_table = type(result) is Hand and not result._array.flags.writeable
            if is_immutable(result) or id(result) in self.constants.shared or is_table:
                return self.constants.name(result)
        return node

    def _is_foldable(self, node: ast.AST) -> bool:
        value = self.constants.value
        if not isinstance(node, _FOLDED) or not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return False
        if isinstance(node, ast.Call) and (
            node.keywords or not any(value(node.func) is each for each in _FOLDED_CALLS)
        ):
            return False
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        return value(node) is UNKNOWN and all(value(part) is not UNKNOWN for part in parts)
