"""Turns everyday Python into the forms that Numba compiles, with the same meaning."""

import ast
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from chancelab.runners.simulate.native.trial import MOST_TURNS
from chancelab.runners.simulate.rewriting import known
from chancelab.runners.simulate.rewriting.building import (
    PREFIX,
    RESIZING,
    bound_in,
    call,
    expression,
    names,
    refuse,
    statements,
)
from chancelab.runners.simulate.rewriting.loops import as_function
from chancelab.runners.source_code import method_calls
from chancelab.runners.stripping import trial_argument

_REFUSED = {
    ast.Try: "try and except. Test for the case with if",
    ast.With: "a with block. Move it out of the rules",
    ast.Match: "match. Use if and elif",
    ast.ClassDef: "a class. Use a NamedTuple at the top of the file, or lists",
    ast.Global: "a global variable. Pass the value as an argument",
    ast.Import: "an import inside a function. Move it to the top of the file",
    ast.ImportFrom: "an import inside a function. Move it to the top of the file",
    ast.Yield: "yield. Return a list",
    ast.YieldFrom: "yield. Return a list",
    ast.Lambda: "a lambda that is no key of sorted, min or max. Write a helper with def",
    ast.GeneratorExp: "a generator that is kept or read bit by bit. Use square brackets",
}
_HANDS = ("shuffle", "sample", "dice")
_ARRAY_TYPES: dict[Any, str] = {float: "float64", int: "int64", bool: "bool_"}


@dataclass(frozen=True)
class Setting:
    """What the rewriting of a function needs to know of the rest."""

    value_of: Callable[[ast.AST], Any]
    """That of a global, or None."""
    popped: set[str]
    has_none: bool
    many_dice: bool


class Everyday(ast.NodeTransformer):
    """Rewrites one function. `loops` are the new functions that it calls, which need the same."""

    def __init__(self, definition: ast.FunctionDef, setting: Setting, is_rules: bool) -> None:
        self._definition, self._setting, self._is_rules = definition, setting, is_rules
        self._value_of, self._numbers = setting.value_of, itertools.count()
        self._variables, self._trial = bound_in(definition), trial_argument(definition, is_rules)
        self.loops: list[ast.FunctionDef] = []

    def rewrite(self) -> None:
        definition = self._definition
        if self._is_rules:
            definition.body += statements("raise ValueError", definition.body[-1])
            for statement in definition.body:
                self._keep_on_stack(statement)
        self.generic_visit(definition)
        if f"{PREFIX}kept_turns" in names(definition, ast.Store):
            definition.body[:0] = statements("$kept_turns = 0", definition)

    def visit(self, node: ast.AST) -> Any:
        if type(node) in _REFUSED:
            refuse(node, _REFUSED[type(node)])
        return super().visit(node)

    def _each(self, nodes: list[Any]) -> list[Any]:
        return self.generic_visit(ast.Module(nodes, [])).body  # type: ignore[attr-defined, no-any-return]

    def _new_name(self) -> str:
        return f"$kept{len(self._definition.name)}_{next(self._numbers)}"

    # Statements

    def _keep_on_stack(self, statement: ast.stmt) -> None:
        """Spare `play` an allocation for each `name = np.zeros(...)` that it makes once per trial."""
        made = statement.value if isinstance(statement, ast.Assign) else None
        if isinstance(made, ast.Call) and self._value_of(made.func) is np.zeros and made.args:
            kinds = [*made.args[1:], *(word.value for word in made.keywords if word.arg == "dtype")]
            kind = self._array_type(kinds[0]) if kinds else expression("$float64", made)
            if len(made.args) + len(made.keywords) == 1 + len(kinds) and not isinstance(kind, ast.Constant):
                made.func, made.keywords = expression("$zeros_in", made), []
                made.args = [expression("$stack_room()", made), made.args[0], kind]

    def visit_Return(self, node: ast.Return) -> Any:
        self.generic_visit(node)
        if not self._is_rules:
            return node
        return statements("return $measures(V)", node, V=node.value) if node.value else self.visit_Raise(node)

    def visit_Raise(self, node: ast.AST) -> Any:
        """Python plays the trial again, and words the error."""
        return statements("raise ValueError", node)

    def visit_Assert(self, node: ast.Assert) -> Any:
        return statements("if not TEST: raise ValueError", node, TEST=self.visit(node.test))

    def visit_If(self, node: ast.If) -> Any:
        """After `if found is not None: best = found`, Numba would think that `best` may be None."""
        match node.test:
            case ast.Compare(
                ast.Name(name) | ast.NamedExpr(ast.Name(name)), [ast.IsNot()], [ast.Constant(None)]
            ):
                for statement in node.body:
                    if name in names(statement, ast.Store):
                        break
                    if isinstance(statement, ast.Assign) and getattr(statement.value, "id", "") == name:
                        statement.value = call("$sure", statement, statement.value)
        return self.generic_visit(node)

    def visit_While(self, node: ast.While) -> Any:
        self.generic_visit(node)
        counted = f"$kept_turns += 1\n$require($kept_turns < {MOST_TURNS})"
        node.body[:0] = statements(f"$turn({self._trial})" if self._trial else counted, node)
        return node

    def visit_For(self, node: ast.For) -> Any:
        source = node.iter
        if any(
            isinstance(part, ast.Call) and self._value_of(part.func) in known.ITERATORS[:2]
            for part in ast.walk(source)
        ):
            changed = {
                owner for owner, method in method_calls(node) if method in (*RESIZING, "sort", "reverse")
            }
            stores = (
                part
                for part in ast.walk(node)
                if isinstance(part, ast.Subscript) and not isinstance(part.ctx, ast.Load)
            )
            read = {
                each.id
                for part in ast.walk(source)
                if isinstance(part, ast.Call) and self._value_of(part.func) in known.ITERATORS
                for each in part.args
                if isinstance(each, ast.Name)
            }
            if read & changed.union(*(names(part.value) for part in stores)):
                refuse(node, "the loop changes the list that it runs through. Loop over range(...)")
        if _has_star(node.target):
            name = self._new_name()
            node.body[:0] = statements(f"T = {name}", node, T=node.target)
            node.target = statements(f"{name} = 0", node)[0].targets[0]
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        target, value = node.targets[0], node.value
        if len(node.targets) == 1 and _has_star(target):
            return self._each(self._starred(target, value))
        callee = getattr(value, "func", value)
        if len(node.targets) == 1 and isinstance(target, ast.Tuple) and self._value_of(callee) is zip:
            match value:
                case ast.Call(args=[ast.Starred(rows)], keywords=[]):
                    node.value = call("$columns", value, rows)
        if isinstance(target, ast.Name) and isinstance(value, ast.Call):
            if self._value_of(callee) in known.ITERATORS:
                refuse(node, "an iterator is kept in a variable. Put list(...) round it")
            if (
                getattr(callee, "attr", "") in _HANDS
                and target.id.partition(PREFIX)[0] in self._setting.popped
            ):
                node.value = call("$poppable", value, value)
        return self.generic_visit(node)

    def _starred(self, target: Any, value: ast.expr) -> list[Any]:
        row, fixed = self._new_name(), len(target.elts) - 1
        star = next(index for index, part in enumerate(target.elts) if isinstance(part, ast.Starred))
        steps = statements(f"{row} = $listed(V)\n$require($size({row}) >= {fixed})", target, V=value)
        for index, part in enumerate(target.elts):
            place = (
                f"{star}:$size({row}) - {fixed - star}"
                if index == star
                else index - (fixed + 1) * (index > star)
            )
            steps += statements(f"T = {row}[{place}]", target, T=part.value if index == star else part)
        return steps

    def visit_Delete(self, node: ast.Delete) -> Any:
        if not all(isinstance(target, ast.Subscript) for target in node.targets):
            refuse(node, "del of a variable. Leave it out")
        return self.generic_visit(node)

    # Expressions

    def _loop(self, kind: str, node: Any, *otherwise: ast.expr) -> Any:
        name = f"{PREFIX}loop{next(self._numbers)}_{self._definition.name}"
        loop, called = as_function(kind, node, name, self._definition, self._variables, *otherwise)
        self.loops.append(loop)
        return called

    def visit_ListComp(self, node: ast.ListComp) -> Any:
        return self._loop("list", node)

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        return call("$set_of", node, self._loop("list", node))

    def visit_DictComp(self, node: ast.DictComp) -> Any:
        return self._loop("dict", node)

    def visit_Set(self, node: ast.Set) -> Any:
        return call("$set_of", node, self.visit(ast.copy_location(ast.List(node.elts, ast.Load()), node)))

    def visit_Dict(self, node: ast.Dict) -> Any:
        if any(isinstance(each, ast.List) and not each.elts for each in node.values):
            refuse(node, "a dictionary of empty lists. Use a variable for each list")
        if None in node.keys:
            refuse(node, "** in a dictionary. Copy it, and then set the keys")
        pairs = [
            expression("K, V", key, K=key, V=value)
            for key, value in zip(node.keys, node.values, strict=True)
            if key
        ]
        return (
            call("$dictionary_of", node, self.visit(ast.copy_location(ast.List(pairs, ast.Load()), node)))
            if pairs
            else node
        )

    def visit_List(self, node: ast.List) -> Any:
        if not _has_star(node) or not isinstance(node.ctx, ast.Load):
            return self.generic_visit(node)
        first, *others = (
            expression("$listed(V)", each, V=each.value)
            if isinstance(each, ast.Starred)
            else expression("[V]", each, V=each)
            for each in node.elts
        )
        for other in others:
            first = expression("A + B", node, A=first, B=other)
        return self.visit(first)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mult) and ast.unparse(node.left) == "[None]":
            return call("$blanks", node, node.right)
        if isinstance(node.op, ast.Pow) and isinstance(getattr(node.right, "op", None), ast.USub):
            return call("$inverse_power", node, node.left, node.right)
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        self.generic_visit(node)
        if isinstance(node.op, ast.Not) and self._setting.has_none:  # Numba's `not None` raises.
            node.operand = call("$truth", node, node.operand)
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        op, right = node.ops[0], node.comparators[0]
        negation = "not " if isinstance(op, ast.NotIn | ast.NotEq) else ""
        if len(node.ops) == 1 and isinstance(op, ast.In | ast.NotIn):
            if not isinstance(right, ast.Tuple | ast.List | ast.Set) or _has_star(right) or not right.elts:
                return expression(
                    f"{negation}$is_in(A, B)", node, A=self.visit(node.left), B=self.visit(right)
                )
            name, options = (
                self._new_name(),
                {f"B{index}": self.visit(each) for index, each in enumerate(right.elts)},
            )
            tests = " | ".join(
                f"$same({name if index else f'({name} := A)'}, B{index})" for index in range(len(options))
            )
            return expression(f"{negation}$truth({tests})", node, A=self.visit(node.left), **options)
        self.generic_visit(node)
        if len(node.ops) == 1 and isinstance(op, ast.Eq | ast.NotEq) and self._setting.has_none:
            return call("$differ" if negation else "$same", node, node.left, node.comparators[0])
        return node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if node.attr in known.UNSAFE and self._value_of(node) is None:
            refuse(node, f"compiled, .{node.attr} would not work quite as NumPy's does. Use a loop")
        if node.attr == "sorted_dice" and self._setting.many_dice:
            node.attr = "_many_dice"
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        function, method = self._value_of(node.func), getattr(node.func, "attr", "")
        method = method if function is None else ""
        node.args = [self._generator(each) for each in node.args]
        given, named = node.args, {word.arg: word.value for word in node.keywords}
        if given and isinstance(given[0], ast.GeneratorExp):
            if function in (sum, any, all, next) and len(given) == 1 and not named:
                return self._loop(function.__name__, given[0])
            if function is next and len(given) == 2:
                return self._loop("next or", given[0], self.visit(given[1]))
            if function in known.CONSUMERS or method in ("join", "extend"):
                given[0] = ast.copy_location(ast.ListComp(given[0].elt, given[0].generators), given[0])
        if function is sorted or method == "sort" or (function in (min, max) and named):
            return self.visit(self._ordering(node, function, named))
        if function is len and len(given) == 1 and (items := self._set_source(given[0])):
            return call("$distinct", node, items)
        if (
            method == "fromkeys"
            and len(given) == 2
            and self._value_of(getattr(node.func, "value", node)) is dict
        ):
            return call("$from_keys", node, *map(self.visit, given))
        if function is enumerate and "start" in named:
            node.args, node.keywords = [*given, named["start"]], []
        if (
            function is zip
            and named.keys() == {"strict"}
            and getattr(named["strict"], "value", None) is False
        ):
            node.keywords = []
        if (
            function is np.argsort
            and named.keys() == {"kind"}
            and getattr(named["kind"], "value", "") == "stable"
        ):
            return expression("$array_order(A, True)", node, A=self.visit(given[0]))
        template = known.METHODS.get((method, len(given))) or _template(function, len(given))
        if template and not named and not _has_star(node):
            owner = (
                {"O": self.visit(node.func.value)} if method and isinstance(node.func, ast.Attribute) else {}
            )
            return expression(
                template, node, **owner, **dict(zip("AB", map(self.visit, given), strict=False))
            )
        self.generic_visit(node)
        if method == "astype" or getattr(function, "__module__", "") == "numpy":
            node.args = list(map(self._array_type, node.args))
            for word in node.keywords:
                word.value = self._array_type(word.value)
        if method in known.OF_TEXT:
            node.args = [call("$spelled", each, each) for each in node.args]
        elif node.args and (function in known.ON_ARRAYS or function in (np.array, np.asarray)):
            is_copy = function is np.array
            node.args[0] = call("$own" if is_copy else "$as_array", node, node.args[0])
        return node

    def _array_type(self, node: ast.expr) -> Any:
        name = _ARRAY_TYPES.get(self._value_of(node))
        return expression(f"${name}", node) if name else node

    def _set_source(self, node: ast.expr) -> Any:
        """The items that a set is made from on the spot."""
        if isinstance(node, ast.SetComp):
            return self._loop("list", node)
        if isinstance(node, ast.Call) and self._value_of(node.func) is set and len(node.args) == 1:
            items = self._generator(node.args[0])
            return self._loop("list", items) if isinstance(items, ast.GeneratorExp) else self.visit(items)
        return (
            self.visit(ast.copy_location(ast.List(node.elts, ast.Load()), node))
            if isinstance(node, ast.Set)
            else None
        )

    def _applied(self, function: ast.expr) -> tuple[str, Any]:
        """A name for an item, and `function` of it."""
        if isinstance(function, ast.Lambda) and len(function.args.args) == 1:
            return function.args.args[0].arg, function.body
        name = self._new_name()
        if getattr(function, "attr", "") == "get":  # As in max(counts, key=counts.get).
            return name, expression(f"$sure(F({name}))", function, F=function)
        return name, expression(
            name if getattr(function, "value", 0) is None else f"F({name})", function, F=function
        )

    def _generator(self, node: ast.expr) -> Any:
        """`map` and `filter` as generators."""
        if (
            not isinstance(node, ast.Call)
            or self._value_of(node.func) not in (map, filter)
            or len(node.args) != 2
        ):
            return node
        name, result = self._applied(node.args[0])
        shape = "R for {0} in A" if self._value_of(node.func) is map else "{0} for {0} in A if R"
        return expression(shape.format(name), node, R=result, A=node.args[1])

    def _ordering(self, node: ast.Call, function: Any, named: dict[Any, ast.expr]) -> Any:
        if named.keys() - ({"key"} if function in (min, max) else {"key", "reverse"}) or bool(
            node.args
        ) != bool(function):
            refuse(
                node, "this form of sorting or of min or max. Give it the items, and key= or reverse= alone"
            )
        items = node.args[0] if function else node.func.value  # type: ignore[attr-defined]
        parts = {
            "A": ast.copy_location(ast.List(node.args, ast.Load()), node) if len(node.args) > 1 else items
        }
        parts["R"] = named.get("reverse") or expression("False", node)
        if "key" not in named:
            return expression("$in_order(A, R)" if function else "$sort_in_place(A, R)", node, **parts)
        name, parts["K"] = self._applied(named["key"])
        pairs = f"[(K, {name}) for {name} in A]"
        ordered = f"$in_order_by({pairs}, R)"
        shapes = {
            max: f"$highest_by({pairs})",
            min: f"$lowest_by({pairs})",
            sorted: ordered,
            None: f"$refill(A, {ordered})",
        }
        return expression(shapes[function], node, **parts)


def _template(function: Any, count: int) -> str | None:
    return known.FUNCTIONS.get((function, count)) if callable(function) else None


def _has_star(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Starred) for part in getattr(node, "elts", getattr(node, "args", ())))
