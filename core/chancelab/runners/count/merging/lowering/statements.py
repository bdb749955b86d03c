"""Lowers statements, and the calls of helpers that have to be taken apart."""

import ast
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from chancelab.runners.count.merging.constants import Constants, is_immutable
from chancelab.runners.count.merging.graph import Node, Place, assign, is_variable, load, rebuilt, substituted
from chancelab.runners.count.merging.lowering.building import Ends, Sink
from chancelab.runners.count.merging.lowering.loops import Loops
from chancelab.runners.count.merging.lowering.scopes import (
    Binding,
    Closure,
    Definition,
    Scope,
    TheTrial,
    bound_by,
    own_parts,
    parameters,
)
from chancelab.runners.count.merging.signals import Caution, Hints, Retry, Unmergeable
from chancelab.runners.source_code import is_puzzle_code, scope_of, syntax_of
from chancelab.runners.stripping import Stripper

_JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Global, ast.Nonlocal, ast.ClassDef, ast.alias)


@dataclass
class _Frame:
    """A call being lowered. Each of `loops` has the node for `continue`, and the ends of each `break`."""

    definition: Definition
    sink: Sink
    returns: Ends = field(default_factory=list)
    loops: list[tuple[Node, Ends]] = field(default_factory=list)


class Statements(Loops):
    def __init__(self, constants: Constants, hints: Hints, labels: dict[Hashable, int], place: Place) -> None:
        super().__init__(constants, hints, labels, place)
        self.looped = []
        self._frames: list[_Frame] = []
        self._definitions: dict[FunctionType, Definition | None] = {}

    # Calls

    def definition_of(self, function: Any) -> Definition | None:
        """The text of a plain function of the puzzle's."""
        if not isinstance(function, FunctionType) or not is_puzzle_code(function.__globals__):
            return None
        if function not in self._definitions:
            self._definitions[function] = syntax_of(function, unambiguous=True)
        return self._definitions[function]

    def is_inlined(self, call: ast.Call, scope: Scope, optional: bool) -> bool:
        """A helper must be if it is given the trial. It is worth it if given `game` or a hand, too."""
        if isinstance(self.binding(call.func, scope), Closure):
            return True
        given = [*call.args, *(each.value for each in call.keywords)]
        found = [self.binding(each, scope) for each in given]
        function = self.callee(call, scope)
        if not self.definition_of(function):
            return False
        if any(isinstance(each, TheTrial) for each in found):
            return True
        return (optional and not self.hints.forbid(Caution.OPAQUE, function)) and (
            any(self.method_of_trial(each, scope) in ("dice", "shuffle", "sample") for each in given)
            or any(isinstance(each, ast.Name) and self._is_telling(each) for each in found)
        )

    def _is_telling(self, argument: ast.Name) -> bool:
        return argument.id in self.decks or hasattr(self.constants.value(argument), "_fields")

    def inline(self, call: ast.Call, scope: Scope, sink: Sink) -> None:
        try:
            self._inline(call, scope, sink)
        except Unmergeable:
            if self.is_inlined(call, scope, optional=False):
                raise
            raise Retry(Caution.OPAQUE, self.callee(call, scope)) from None

    def _inline(self, call: ast.Call, scope: Scope, sink: Sink) -> None:
        label, closure = self.label(scope, call), self.binding(call.func, scope)
        if isinstance(closure, Closure):
            definition, defaults = closure.definition, closure.defaults
            inner = Scope(closure.scope.function, label, closure.scope)
        else:
            function = self.callee(call, scope)
            found = self.definition_of(function)
            assert found
            definition, defaults, inner = found, self.defaults_of(function, found), Scope(function, label)
        spec = definition.args
        if any(frame.definition is definition for frame in self._frames):
            raise Unmergeable(f"the function called on line {call.lineno} calls itself")
        names = [each.arg for each in spec.posonlyargs + spec.args][: len(call.args)]
        names += [str(each.arg) for each in call.keywords]
        given = [*call.args, *(each.value for each in call.keywords)]
        wanted = set(parameters(definition))
        fits = len(given) == len(names) == len(set(names)) and {*names, *defaults} == wanted
        if not fits or spec.vararg or spec.kwarg or any(isinstance(each, ast.Starred) for each in given):
            raise Unmergeable(f"the arguments on line {call.lineno} do not simply match their function")
        arguments = dict(zip(names, (self._argument(each, scope) for each in given), strict=True))
        several = sum(isinstance(part, ast.Return) for part in own_parts(definition)) > 1
        ends_in_return = isinstance(definition, ast.Lambda) or isinstance(definition.body[-1], ast.Return)
        with self.deeper(sink.scope or scope, several or not ends_in_return):
            self.run(definition, inner, defaults | arguments, sink)

    def defaults_of(self, function: FunctionType, definition: Definition) -> dict[str, ast.expr]:
        names = [each.arg for each in definition.args.posonlyargs + definition.args.args]
        values = dict(zip(reversed(names), reversed(function.__defaults__ or ()), strict=False))
        return {
            name: self.constant(value) for name, value in (values | (function.__kwdefaults__ or {})).items()
        }

    def _argument(self, node: ast.expr, scope: Scope) -> Binding:
        found = self.binding(node, scope)
        if (
            found
            and isinstance(node, ast.Name)
            and (node.id not in scope.unsteady or self.deck_in(node, scope))
        ):
            return found
        if isinstance(node, ast.Lambda) and not (node.args.defaults or node.args.kwonlyargs):
            return Closure(node, scope, {})
        if deck := self.open_deck(node, scope, None):
            return load(deck)
        value = self.held(self.lower(node, scope))
        if self.method_of_trial(node, scope) and isinstance(value, ast.Name):
            self.decks[value.id] = False
        return value

    def run(self, definition: Definition, scope: Scope, arguments: dict[str, Any], sink: Sink) -> None:
        """Lower one call of a function."""
        frame, place = _Frame(definition, sink), self.place
        for name, given in arguments.items():
            if isinstance(given, TheTrial) and isinstance(definition, ast.FunctionDef):
                visible = {**scope_of(scope.function), **dict.fromkeys(bound_by_all(definition))}
                definition = Stripper(name, visible, playing=not self.choose).visit(substituted(definition))
        scope.declare(definition)
        own = [scope.variable(name) for name in scope.settings if name not in arguments]
        if own and self._frames:  # In a loop, they still hold what the last call left.
            self.do(ast.parse(f"{' = '.join(own)} = None; del {', '.join(own)}"), method="forget")
        for name, given in arguments.items():
            if scope.settings[name] == 1:
                scope.bound[name] = given
            elif isinstance(given, ast.expr):
                if isinstance(given, ast.Name) and self.decks.get(given.id):
                    raise Retry(Caution.WHOLE, given.id)
                self.set(scope.variable(name), given)
            else:
                raise Unmergeable(f"“{name}” is given another value")
        self._frames.append(frame)
        body = definition.body
        self.block(body if isinstance(body, list) else [ast.copy_location(ast.Return(body), body)], scope)
        if self.ends:
            sink.store(self.constant(None))
        self._frames.pop()
        self.ends += frame.returns
        self.place = place

    # Assignments

    def sink(self, target: ast.expr, scope: Scope) -> Sink:
        return Sink(lambda value: self.store(target, value, scope), scope, getattr(target, "id", ""))

    def store(self, target: ast.expr, value: ast.expr, scope: Scope) -> None:
        match target, value:
            case ast.Name(id=name), _:
                if scope.settings[name] == 1 and not scope.depth and self.is_constant(value):
                    scope.bound[name] = value
                else:
                    self.set(self._variable(target, scope), value)
            case ast.Tuple(elts=targets) | ast.List(elts=targets), ast.Tuple(elts=values) if len(
                targets
            ) == len(values) and not any(isinstance(each, ast.Starred) for each in targets + values):
                for each, part in zip(targets, [self.held(part) for part in values], strict=True):
                    self.store(each, part, scope)
            case ast.Tuple() | ast.List(), _ if not self.is_plain(target, scope):
                raise Unmergeable(f"line {target.lineno} draws on the left of an assignment")
            case _:
                value = value if self.is_plain(target, scope) else self.held(value)
                self.do(ast.Assign([self.lower(target, scope)], value, lineno=0))

    def _variable(self, target: ast.expr, scope: Scope) -> str:
        found = self.resolve(target, scope)
        if not (isinstance(found, ast.Name) and is_variable(found.id)):
            raise Unmergeable(f"line {target.lineno} changes a global")
        return found.id

    def _update(self, node: ast.AugAssign, scope: Scope) -> None:
        target = node.target
        if isinstance(target, ast.Name) and (target.id not in scope.unsteady or self.is_plain(node, scope)):
            name, value = self._variable(target, scope), self.lower(node.value, scope)
            self.do(ast.AugAssign(ast.Name(name, ast.Store()), node.op, self.atom(value)))
        elif self.is_plain(node, scope):
            self.do(self.resolve(node, scope))
        else:
            place = self.lower(target, scope)
            if not isinstance(place, ast.Name):
                place = rebuilt(place, lambda part: self.atom(part) if _is_value(part) else part)
            old = self.temp()
            self.set(old, load(place.id) if isinstance(place, ast.Name) else rebuilt(place, _loading))
            self.do(ast.AugAssign(ast.Name(old, ast.Store()), node.op, self.lower(node.value, scope)))
            self.do(ast.Assign([place], load(old), lineno=0))

    def _define(self, name: str, definition: Definition, scope: Scope) -> None:
        spec = definition.args
        if scope.settings[name] != 1 or getattr(definition, "decorator_list", None) or any(spec.kw_defaults):
            raise Unmergeable(f"the function on line {definition.lineno} is not a plain one")
        names = [each.arg for each in spec.posonlyargs + spec.args][
            len(spec.args) + len(spec.posonlyargs) - len(spec.defaults) :
        ]
        values = [self.held(self.lower(each, scope)) for each in spec.defaults]
        scope.bound[name] = Closure(definition, scope, dict(zip(names, values, strict=True)))

    # Statements

    def block(self, body: list[ast.stmt], scope: Scope) -> None:
        for node in body:
            if self.ends:
                self.place = scope.place(node)
                self._statement(node, scope)

    def _statement(self, node: ast.stmt, scope: Scope) -> None:
        frame = self._frames[-1]
        match node:
            case ast.Pass() | ast.Nonlocal() | ast.AnnAssign(value=None) | ast.Expr(value=ast.Constant()):
                pass
            case ast.Expr(value=value):
                self.put(
                    value, scope, Sink(lambda left: isinstance(left, ast.Name) or self.do(ast.Expr(left)))
                )
            case ast.FunctionDef(name=name):
                self._define(name, node, scope)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as value) if (
                scope.settings[name] == 1
            ):
                self._define(name, value, scope)
            case (
                ast.Assign(targets=[target], value=value)
                | ast.AnnAssign(target=target, value=ast.expr() as value)
            ):
                self.put(value, scope, self.sink(target, scope))
            case ast.Assign(targets=targets):
                value = self.held(self.lower(node.value, scope))
                for target in targets:
                    self.store(target, value, scope)
            case ast.AugAssign():
                self._update(node, scope)
            case ast.Return(value=result):
                self.put(result or ast.Constant(None), scope, frame.sink)
                frame.returns += self.ends
                self.ends = []
            case ast.If():
                test = self.test(node.test, scope)
                with self.deeper(scope, not is_immutable(self.constants.value(test))):
                    self.either(
                        test, lambda: self.block(node.body, scope), lambda: self.block(node.orelse, scope)
                    )
            case ast.While() | ast.For():
                self._loop(node, scope)
            case ast.Break():
                frame.loops[-1][1].extend(self.ends)
                self.ends = []
            case ast.Continue():
                self.jump(frame.loops[-1][0])
            case ast.Match():
                with self.deeper(scope):
                    self._match(self.held(self.lower(node.subject, scope)), node.cases, scope)
            case ast.Assert():
                self.either(self.test(node.test, scope), tuple, lambda: self._fail(node, scope))
            case ast.Import() | ast.ImportFrom():
                self._import(node, scope)
            case _:
                self._as_it_is(node, scope)

    def _fail(self, node: ast.Assert, scope: Scope) -> None:
        self.do(ast.Assert(ast.Constant(False), node.msg and self.lower(node.msg, scope)))

    def _as_it_is(self, node: ast.stmt, scope: Scope) -> None:
        """Such as `del`, `raise` and `try`, if no draw is made and no loop or function left inside it."""
        word = ast.unparse(node).split()[0].rstrip(":")
        if self.may_draw(node, scope) or any(isinstance(part, _JUMPS) for part in ast.walk(node)):
            raise Unmergeable(f"line {node.lineno} has `{word}`")
        made = self.resolve(node, scope)
        for part in ast.walk(made):
            if isinstance(part, ast.ExceptHandler) and part.name:
                part.name = self._variable(ast.copy_location(load(part.name), node), scope)
            elif isinstance(part, ast.Match):
                raise Unmergeable(f"line {node.lineno} has `match` inside `{word}`")
        self.do(made, keep=isinstance(node, ast.Raise))

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        found: dict[str, Any] = {}
        with suppress(Exception):
            exec(ast.unparse(node), scope.function.__globals__, found)
        if not found or any(scope.settings[name] != 1 for name in found):
            raise Unmergeable(f"line {node.lineno} imports something")
        scope.bound.update({name: self.constant(value) for name, value in found.items()})

    def _loop(self, node: ast.While | ast.For, scope: Scope) -> None:
        breaks, loops, place = Ends(), self._frames[-1].loops, self.place

        def body(head: Node) -> None:
            loops.append((head, breaks))
            self.block(node.body, scope)
            loops.pop()

        if isinstance(node, ast.For):
            cursor = self.cursor(node.iter, scope, any(self.may_draw(each, scope) for each in node.body))
            self.place = place
            self.ends = self.loop(node.target, cursor, scope, body)
        else:
            head = self.do(keep=True)  # So that no slice ends where the rules do not.
            with self.deeper(scope):
                out = self.unless(self.test(node.test, scope))
                body(head)
            self.jump(head)
            self.ends = out
        with self.deeper(scope):
            self.block(node.orelse, scope)
        self.ends += breaks

    def _match(self, subject: ast.expr, cases: list[ast.match_case], scope: Scope) -> None:
        """A pattern is tried by Python itself, and what it captures is copied if it fits."""
        done = Ends()
        for case in cases:
            captures, fits = {name: self.temp() for name in bound_by(case.pattern)}, self.temp()
            pattern = self._pattern(case.pattern, captures, scope)
            yes, no = ([assign(fits, self.constant(value))] for value in (True, False))
            ways = [ast.match_case(pattern, ast.Constant(True), yes), ast.match_case(ast.MatchAs(), None, no)]  # type: ignore[arg-type]
            self.do(ast.Match(subject, ways), targets=(fits, *captures.values()))
            other = self.unless(load(fits))
            for name, value in captures.items():
                self.store(ast.copy_location(ast.Name(name, ast.Store()), case.pattern), load(value), scope)
            other += self.unless(self.test(case.guard, scope)) if case.guard else []
            self.block(case.body, scope)
            done += self.ends
            self.ends = other
        self.ends += done

    def _pattern(self, node: Any, captures: dict[str, str], scope: Scope) -> Any:
        if isinstance(node, ast.Name):
            return self.resolve(node, scope)
        made = rebuilt(node, lambda part: self._pattern(part, captures, scope))
        for part in ("name", "rest"):
            if isinstance(node, ast.pattern) and getattr(node, part, None):
                setattr(made, part, captures[getattr(node, part)])
        return made


def bound_by_all(definition: ast.FunctionDef) -> set[str]:
    return {name for part in definition.body for name in bound_by(part)}


def _is_value(node: ast.AST) -> bool:
    return isinstance(node, ast.expr) and not any(isinstance(part, ast.Slice) for part in ast.walk(node))


def _loading(node: ast.AST) -> ast.AST:
    return ast.Load() if isinstance(node, ast.Store) else node
