"""Pulls draws out of expressions, in the order in which Python would come to them."""

import ast
import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from types import ModuleType
from typing import Any

from chancelab.model.decisions import MAX_OPTIONS
from chancelab.model.fingerprint import place_of
from chancelab.model.trial import DRAWS, NO_LIMIT, Trial
from chancelab.runners.count.merging import decks, support
from chancelab.runners.count.merging.constants import MARK, UNKNOWN
from chancelab.runners.count.merging.graph import Call, Deciding, Kind, load, rebuilt, variables
from chancelab.runners.count.merging.lowering.building import Builder, Sink
from chancelab.runners.count.merging.lowering.scopes import Closure, Comprehension, Scope, TheTrial
from chancelab.runners.count.merging.signals import Caution, Retry, Unmergeable
from chancelab.runners.deciding import arguments_of, parts_seen

HANDS = ("dice", "shuffle", "sample")
_ANY_LEFT = f"any{MARK}"
_SIGNATURES = {name: inspect.signature(getattr(Trial, name)) for name in (*DRAWS, "given", "show")}


class Expressions(Builder, ABC):
    @cached_property
    def decks(self) -> dict[str, bool]:
        """The variables that have held a hand, and whether they hold it as an unread deck."""
        return {}

    @abstractmethod
    def is_inlined(self, call: ast.Call, scope: Scope, optional: bool) -> bool: ...

    @abstractmethod
    def inline(self, call: ast.Call, scope: Scope, sink: Sink) -> None: ...

    @abstractmethod
    def gathered(self, node: Any, scope: Scope) -> ast.expr | None:
        """The value of a comprehension that draws, or of a call that uses one up."""

    @abstractmethod
    def store(self, target: ast.expr, value: ast.expr, scope: Scope) -> None: ...

    # Which code needs taking apart

    def deck_in(self, node: ast.AST, scope: Scope) -> str | None:
        """The variable, if `node` names an unread deck."""
        found = self.binding(node, scope)
        return found.id if isinstance(found, ast.Name) and self.decks.get(found.id) else None

    def method_of_trial(self, node: ast.AST, scope: Scope) -> str:
        match node:
            case ast.Call(func=ast.Attribute(value=owner, attr=method)):
                return method if isinstance(self.binding(owner, scope), TheTrial) else ""
        return ""

    def callee(self, call: ast.AST, scope: Scope) -> Any:
        """What a call calls, if that is a global or part of a module."""

        def value(node: ast.AST) -> Any:
            if isinstance(node, ast.Attribute) and isinstance(module := value(node.value), ModuleType):
                return getattr(module, node.attr, UNKNOWN)
            if not isinstance(node, ast.Name):
                return UNKNOWN
            found = scope.local(node.id)
            if found is None:
                return scope.outer(node.id)
            return self.constants.value(found) if isinstance(found, ast.expr) else UNKNOWN

        return value(call.func) if isinstance(call, ast.Call) else UNKNOWN

    def may_draw(self, node: ast.AST, scope: Scope) -> bool:
        if isinstance(node, ast.Call) and isinstance(self.binding(node.func, scope), Closure):
            return True
        if isinstance(node, ast.Name):
            return isinstance(self.binding(node, scope), TheTrial) or bool(self.deck_in(node, scope))
        return any(self.may_draw(part, scope) for part in ast.iter_child_nodes(node))

    def is_plain(self, node: ast.AST, scope: Scope) -> bool:
        """Whether it can be run as it stands."""
        walrus = any(isinstance(part, ast.NamedExpr) for part in ast.walk(node))
        return not (walrus or self.may_draw(node, scope) or self._has_helper(node, scope))

    def _has_helper(self, node: ast.AST, scope: Scope) -> bool:
        if isinstance(node, ast.Call) and self.is_inlined(node, scope, optional=True):
            return True
        parts = () if isinstance(node, Comprehension | ast.Lambda) else ast.iter_child_nodes(node)
        return any(self._has_helper(part, scope) for part in parts)

    # Expressions

    def put(self, node: ast.expr, scope: Scope, sink: Sink) -> None:
        """Send the value of `node` to `sink`."""
        if isinstance(node, ast.Call) and self.is_inlined(node, scope, optional=True):
            self.inline(node, scope, sink)
        elif not self.open_deck(node, scope, sink):
            sink.store(self.lower(node, scope))

    def test(self, node: ast.expr, scope: Scope) -> ast.expr:
        """As `lower`, where only the truth of the value counts."""

        def truth(part: ast.expr) -> ast.expr:
            if isinstance(part, ast.BoolOp) or isinstance(getattr(part, "op", None), ast.Not):
                return rebuilt(part, truth)
            return ast.Attribute(part, _ANY_LEFT, ast.Load()) if self.deck_in(part, scope) else part

        lowered: ast.expr = self.lower(truth(node), scope)
        return lowered

    def lower(self, node: Any, scope: Scope) -> Any:
        """Adds the nodes for the draws in `node`, and gives what is left of it."""
        if self.is_plain(node, scope):
            return self.resolve(node, scope)
        if (special := self._of_trial(node, scope) or self._of_deck(node, scope)) is not None:
            return special
        match node:
            case ast.Call() if self.is_inlined(node, scope, optional=True):
                name = self.temp()
                self.inline(node, scope, Sink(lambda value: self.set(name, value)))
                return load(name)
            case ast.NamedExpr():
                self.store(node.target, value := self.held(self.lower(node.value, scope)), scope)
                return value
            case ast.IfExp() | ast.BoolOp():
                return self._conditional(node, scope)
            case ast.Compare() if not all(self.is_plain(each, scope) for each in node.comparators[1:]):
                raise Unmergeable(f"line {node.lineno} draws late in a chain of comparisons")
            case ast.Name() | ast.Lambda():
                return self.resolve(node, scope)
        return self.gathered(node, scope) or self.folded(self._in_order(node, scope), scope)

    def resolve(self, node: Any, scope: Scope, hidden: frozenset[str] = frozenset()) -> Any:
        if isinstance(node, ast.Name) and node.id not in hidden and (deck := self.deck_in(node, scope)):
            raise Retry(Caution.WHOLE, deck)
        return super().resolve(node, scope, hidden)

    def _in_order(self, node: Any, scope: Scope) -> Any:
        operands = list(_operands(node))
        done = dict(zip(operands, self.lower_all(operands, scope), strict=True))

        def filled(part: Any) -> Any:
            return done[part] if part in done else rebuilt(part, filled)

        made = rebuilt(node, filled)
        if isinstance(made, ast.Call) and isinstance(made.func, ast.Attribute):
            made.func = self.method(made.func.value, made.func.attr)
        return made

    def lower_all(self, nodes: list[Any], scope: Scope) -> list[Any]:
        """Each is worked out before the draws of the next."""
        last = max((at for at, each in enumerate(nodes) if not self.is_plain(each, scope)), default=0)
        done = []
        for at, node in enumerate(nodes):
            value = self.lower(node, scope)
            is_steady = isinstance(node, ast.Name) and node.id not in scope.unsteady
            if at < last and isinstance(value, ast.Starred):
                value.value = self.held(self.constants.call(tuple, value.value))
            elif at < last and isinstance(value, ast.FormattedValue):
                value = ast.FormattedValue(self.held(ast.JoinedStr([value])), -1, None)
            elif at < last and not is_steady:
                value = self.held(value)
            done.append(value)
        return done

    def _conditional(self, node: ast.IfExp | ast.BoolOp, scope: Scope) -> ast.expr:
        name = self.temp()

        def take(part: ast.expr) -> None:
            with self.deeper(scope):
                self.set(name, self.lower(part, scope))

        if isinstance(node, ast.IfExp):
            test = self.test(node.test, scope)
            if self.is_plain(node.body, scope) and self.is_plain(node.orelse, scope):
                return ast.IfExp(test, self.resolve(node.body, scope), self.resolve(node.orelse, scope))
            self.either(test, lambda: take(node.body), lambda: take(node.orelse))
            return load(name)
        first, *others = node.values
        rest = ast.copy_location(ast.BoolOp(node.op, others), node) if others[1:] else others[0]
        value = self.lower(first, scope)
        if self.is_plain(rest, scope):
            return ast.BoolOp(node.op, [value, self.resolve(rest, scope)])
        value = self.atom(value)
        ways = [lambda: take(rest), lambda: self.set(name, value)]
        self.either(value, *(ways if isinstance(node.op, ast.And) else ways[::-1]))
        return load(name)

    # Draws

    def _arguments(self, call: ast.Call, method: str, scope: Scope) -> ast.Tuple:
        """All those of a method of the trial, in its own order."""
        given = [*call.args, *(each.value for each in call.keywords)]
        if any(isinstance(each, ast.Starred) for each in given):
            raise Unmergeable(f"line {call.lineno} unpacks the arguments of a draw")
        values = [self.atom(each) for each in self.lower_all(given, scope)]
        named = {
            str(each.arg): value for each, value in zip(call.keywords, values[len(call.args) :], strict=True)
        }
        try:
            bound = _SIGNATURES[method].bind(None, *values[: len(call.args)], **named)
        except TypeError:
            raise Unmergeable(f"line {call.lineno} has the wrong arguments for trial.{method}") from None
        bound.apply_defaults()
        found = [each if isinstance(each, ast.expr) else self.constant(each) for each in bound.args[1:]]
        return ast.Tuple(found, ast.Load())

    def _of_trial(self, node: Any, scope: Scope) -> ast.expr | None:
        if isinstance(node, ast.Attribute) and node.attr in ("showing", "playing"):
            is_so = node.attr == "playing" and not self.choose
            return self.constant(is_so) if isinstance(self.binding(node.value, scope), TheTrial) else None
        if (method := self.method_of_trial(node, scope)) not in _SIGNATURES:
            return self._decide(node, scope) if method == "decide" else None
        arguments, target = self._arguments(node, method, scope), self.temp()
        if method == "given":
            self.either(arguments.elts[0], tuple, lambda: self.add(Kind.REJECT, keep=True))
        if method in ("given", "show"):
            return self.constant(None)
        if method in ("choice", "streak"):
            before = self.do()
            (self._choice if method == "choice" else self._streak)(target, *arguments.elts)
            before.call = Call(method, arguments, target, self.do())
        else:
            self._draw(method, target, *arguments.elts)
        return load(target)

    def _decide(self, call: ast.Call, scope: Scope) -> ast.expr:
        """Each part of `sees` stays a variable of its own, so that a state holds nothing twice."""
        if (given := arguments_of(call)) is None:
            raise Unmergeable(f"line {call.lineno} has unusual arguments for trial.decide")
        seen, is_tuple = parts_seen(given.get("sees"))
        written = [part for name, value in given.items() for part in (seen if name == "sees" else [value])]
        atoms = dict(zip(written, map(self.atom, self.lower_all(written, scope)), strict=True))
        options, parts = atoms[given["options"]], [atoms[part] for part in seen]
        player = atoms[given["player"]] if "player" in given else self.constant(0)
        fixed = self.constants.value(options)
        if not (type(fixed) is tuple and 0 < len(fixed) <= MAX_OPTIONS):
            options = self.held(self.constants.call(support.offered, options))
        place, target = (
            place_of(scope.function.__code__.co_filename, call.end_lineno, call.end_col_offset),
            self.temp(),
        )
        if self.choose:
            sees = ast.Tuple(parts, ast.Load()) if is_tuple else parts[0]
            constants = map(self.constant, [(self.choose,), place])
            self.set(target, self.constants.call(support.chosen, *constants, player, options, sees))
        else:
            code, detail = ast.Tuple([options, player, *parts], ast.Load()), Deciding(place, is_tuple)
            self.add(Kind.DRAW, code, method="decide", targets=(target,), keep=True, detail=detail)
        return self.held(ast.Subscript(options, load(target), ast.Load()))

    def _draw(self, method: str, target: str, *arguments: ast.expr) -> ast.Name:
        self.add(Kind.DRAW, ast.Tuple(list(arguments), ast.Load()), method=method, targets=(target,))
        return load(target)

    def _choice(self, target: str, items: ast.expr, weights: ast.expr) -> None:
        """The place is drawn, so that the item may be one that the rules go on to change."""
        options = self.held(self.constants.call(support.options, items, weights))
        place = self._draw("place", self.temp(), self.held(self.constants.call(len, options)), weights)
        self.set(target, ast.Subscript(options, place, ast.Load()))

    def _streak(self, target: str, p: ast.expr, limit: ast.expr) -> None:
        is_limited = self.constants.value(limit) != NO_LIMIT
        self.do(ast.Expr(self.constants.call(support.check_streak, p, limit)))
        length = self.set(self.temp("streak"), self.constant(0)).id
        head = self.do(keep=not is_limited)
        out = self.unless(ast.Compare(load(length), [ast.Lt()], [limit])) if is_limited else []
        out += self.unless(self._draw("chance", self.temp(), p))
        self.step(length, 1)
        self.jump(head)
        self.ends = out
        self.set(target, load(length))

    # Decks

    def open_deck(self, node: ast.expr, scope: Scope, sink: Sink | None) -> str | None:
        """If `node` draws a hand that may be read card by card, start it in a variable, and give that."""
        listed = False
        match node:
            case ast.Call(func=ast.Attribute(value=inner, attr="tolist"), args=[]):
                node, listed = inner, True
            case ast.Call(func=ast.Name(id="list"), args=[inner]) if self.callee(node, scope) is list:
                node, listed = inner, True
        method = self.method_of_trial(node, scope)
        if method not in HANDS or not isinstance(node, ast.Call) or (sink and not sink.name):
            return None
        label, home = self.label(scope, node), sink and sink.scope
        name = self._deck_variable(sink.name, home, label) if sink and home else f"deck{MARK}{MARK}d{label}"
        if self.hints.forbid(Caution.WHOLE, name):
            if sink and home and isinstance(held := home.local(sink.name), ast.Name):
                self.decks.setdefault(held.id, False)
            return None
        arguments = self._arguments(node, method, scope)
        earlier = (variables(each.code).union(each.targets) for each in self.nodes if each.method != "forget")
        if not self.decks.get(name) and any(name in used for used in earlier):
            raise Retry(Caution.WHOLE, name)
        self.add(Kind.OPEN, arguments, method=method, targets=(name,), detail=listed)
        self.decks[name] = True
        if sink and home and (owner := home.owner(sink.name)):
            owner.bound[sink.name] = load(name)
        return name

    def _deck_variable(self, name: str, scope: Scope, label: int) -> str:
        """A name that every way through the rules sets here can start afresh, whatever it held before."""
        if name in scope.settings and not scope.depth:
            return f"{name}{MARK}{label}"
        found = scope.local(name)
        if not isinstance(found, ast.Name):
            raise Unmergeable(f"“{name}” is not a variable of the trial's own")
        return found.id

    def deck_of(self, node: ast.expr, scope: Scope) -> str | None:
        return self.deck_in(node, scope) or self.open_deck(node, scope, None)

    def take(self, method: str, deck: str, place: ast.expr) -> ast.Name:
        arguments, card = ast.Tuple([load(deck), self.atom(place)], ast.Load()), self.temp()
        self.add(Kind.DRAW, arguments, method=method, targets=(card, deck))
        return load(card)

    def _of_deck(self, node: Any, scope: Scope) -> ast.expr | None:
        match node:
            case ast.Attribute(value=value, attr=name) if name == _ANY_LEFT:
                return self.constants.call(decks.any_left, load(str(self.deck_in(value, scope))))
            case ast.Call(args=[value]) if (deck := self.deck_in(value, scope)) and self.callee(
                node, scope
            ) is len:
                return self.constants.call(decks.size, load(deck))
            case ast.Call(
                func=ast.Attribute(value=value, attr="pop"), args=[] | [_] as given, keywords=[]
            ) if deck := self.deck_in(value, scope):
                return self.take("pop", deck, self.lower(given[0], scope) if given else self.constant(-1))
            case ast.Subscript(value=value, slice=place, ctx=ast.Load()) if deck := self.deck_of(
                value, scope
            ):
                place = self.lower(place, scope)
                if isinstance(place, ast.Slice):
                    ends = [each or self.constant(None) for each in (place.lower, place.upper, place.step)]
                    return self.take("cut", deck, self.constants.call(slice, *ends))
                return self.take("read", deck, place)
        return None


def _operands(node: ast.AST) -> Iterator[ast.expr]:
    """The parts of an expression, in the order in which they are worked out."""
    if isinstance(node, ast.Dict):
        yield from filter(None, (part for pair in zip(node.keys, node.values, strict=True) for part in pair))
        return
    for part in ast.iter_child_nodes(node):
        is_method = isinstance(node, ast.Call) and part is node.func and isinstance(part, ast.Attribute)
        if is_method or isinstance(part, ast.keyword | ast.Slice):
            yield from _operands(part)
        elif isinstance(part, ast.expr):
            yield part
