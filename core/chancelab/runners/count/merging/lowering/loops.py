"""Spells out `for` loops and comprehensions, so that how far they have got is in plain variables."""

import ast
import itertools
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from chancelab.runners.count.merging import decks, support
from chancelab.runners.count.merging.graph import Kind, Node, load
from chancelab.runners.count.merging.lowering.building import Ends, Sink
from chancelab.runners.count.merging.lowering.expressions import Expressions
from chancelab.runners.count.merging.lowering.scopes import Comprehension, Scope, bound_by
from chancelab.runners.count.merging.signals import Caution, Retry, Unmergeable
from chancelab.runners.sets import FixedFrozenSet, FixedSet

_USE_UP = (
    sum,
    min,
    max,
    sorted,
    list,
    tuple,
    set,
    frozenset,
    FixedSet,
    FixedFrozenSet,
    dict,
    Counter,
    np.fromiter,
)
_VIEWS = ("keys", "values", "items")


class Cursor(NamedTuple):
    """`take` adds the nodes for one turn, and gives the item and the ways out. `ends` if it surely does."""

    take: Callable[[], tuple[ast.expr, Ends]]
    ends: bool


class Loops(Expressions):
    looped: list[str]
    """The decks that the coming loop goes through."""

    def loop(self, target: ast.expr, cursor: Cursor, scope: Scope, body: Callable[[Node], object]) -> Ends:
        """`body` is given the node for `continue`. Gives the ways out when the items are used up."""
        first, looped, self.looped = len(self.nodes), self.looped, []
        snapshots = [node for node in self.nodes if node.method == "snapshot" and node.detail is None]
        for node in snapshots:
            node.detail = []
        head = self.do(keep=not cursor.ends)
        item, out = cursor.take()
        with self.deeper(scope):
            self.store(target, item, scope)
            body(head)
        self.jump(head)
        for node in self.nodes[first:]:
            if node.kind is Kind.OPEN and node.targets[0] in looped:
                raise Retry(Caution.WHOLE, node.targets[0])
        for node in snapshots:
            node.detail = self.nodes[first:]
        return out

    def cursor(self, node: ast.expr, scope: Scope, draws: bool) -> Cursor:
        """`draws` if the loop may stop at a draw, where an iterator could not be kept."""
        callee = self.callee(node, scope)
        if isinstance(node, ast.Call) and not any(isinstance(each, ast.Starred) for each in node.args):
            options = {each.arg: each.value for each in node.keywords}
            spelled = draws or self.may_draw(node, scope)
            if callee is enumerate and spelled and node.args and len(node.args) + len(options) <= 2:
                start = [*node.args[1:], options.get("start", ast.Constant(0))][0]
                return self._zipped([self.cursor(node.args[0], scope, True), self._count([start], scope)], -1)
            is_lax = all(ast.unparse(each) == "strict=False" for each in node.keywords)
            if callee is zip and spelled and node.args and is_lax:
                return self._zipped([self.cursor(each, scope, True) for each in node.args], 1)
            if callee is itertools.count and not options and len(node.args) <= 2:
                return self._count(node.args, scope)
            if callee is itertools.cycle and draws and len(node.args) == 1:
                return self._cycle(self.lower(node.args[0], scope))
        if deck := self.deck_of(node, scope):
            return self._cards(deck)
        value = self.lower(node, scope)
        if callee is range or isinstance(self.constants.value(value), range):
            return self._range(self.held(value), scope)
        return self._places(value) if draws else self._iterator(value)

    def _zipped(self, cursors: list[Cursor], way: int) -> Cursor:
        def take() -> tuple[ast.expr, Ends]:
            items, outs = zip(*(cursor.take() for cursor in cursors), strict=True)
            return ast.Tuple(list(items)[::way], ast.Load()), [end for out in outs for end in out]

        return Cursor(take, any(cursor.ends for cursor in cursors))

    def _advancing(self, start: ast.expr, step: ast.expr) -> Callable[[], ast.expr]:
        coming = self.set(self.temp("next_in_loop"), start).id

        def take() -> ast.expr:
            item = self.held(load(coming))
            self.step(coming, step)
            return item

        return take

    def _count(self, given: list[ast.expr], scope: Scope) -> Cursor:
        values = [self.held(each) for each in self.lower_all(given, scope)]
        take = self._advancing(*values, *map(self.constant, (0, 1)[len(values) :]))
        return Cursor(lambda: (take(), []), False)

    def _range(self, numbers: ast.expr, scope: Scope) -> Cursor:
        """Counts down the turns, so that a loop whose variable is unused forgets how long it was."""
        start, step = (
            self.folded(ast.Attribute(numbers, part, ast.Load()), scope) for part in ("start", "step")
        )
        left = self.set(self.temp("turns_left"), self.constants.call(len, numbers))
        advance = self._advancing(start, self.held(step))

        def take() -> tuple[ast.expr, Ends]:
            out = self.unless(left)
            self.step(left.id, -1)
            return advance(), out

        return Cursor(take, True)

    def _indexed(
        self, more: Callable[[ast.expr], ast.expr], item: Callable[[ast.expr], ast.expr], ends: bool
    ) -> Cursor:
        place = self.set(self.temp("place_in_loop"), self.constant(0))

        def take() -> tuple[ast.expr, Ends]:
            out = self.unless(more(place))
            found = self.held(item(place))
            self.step(place.id, 1)
            return found, out

        return Cursor(take, ends)

    def _cards(self, deck: str) -> Cursor:
        """Goes through the deck as it is, so the loop must not start another in the same variable."""
        size = self.constants.call(decks.size, load(deck))
        self.looped.append(deck)
        return self._indexed(
            lambda at: ast.Compare(at, [ast.Lt()], [size]), lambda at: self.take("read", deck, at), True
        )

    def _places(self, value: ast.expr) -> Cursor:
        """A list may grow on the way, as in Python, and so the loop may never end."""
        view, call = self.constant(""), self.constants.call
        match value:
            case ast.Call(func=ast.Attribute(value=owner, attr=name), args=[], keywords=[]) if name in _VIEWS:
                value, view = owner, self.constant(name)
        is_fixed = self.is_constant(value) or isinstance(value, ast.List | ast.Tuple)
        items = self.set(self.temp("items_in_loop"), call(support.snapshot, value, view))
        self.nodes[-1].method = "snapshot"
        size = self.held(call(support.fixed_size, items))
        return self._indexed(
            lambda at: call(support.has_more, items, at, size),
            lambda at: call(support.item_at, items, at, view),
            is_fixed,
        )

    def _cycle(self, value: ast.expr) -> Cursor:
        items = self.set(self.temp("items_in_loop"), self.constants.call(support.cycled, value))
        self.nodes[-1].method = "snapshot"

        def take() -> tuple[ast.expr, Ends]:
            out = self.unless(items)
            item = self.held(ast.Subscript(items, self.constant(0), ast.Load()))
            self.set(items.id, self.constants.call(support.turned, items))
            return item, out

        return Cursor(take, False)

    def _iterator(self, value: ast.expr) -> Cursor:
        items, done = self.held(self.constants.call(iter, value)), self.constant(support.DONE)

        def take() -> tuple[ast.expr, Ends]:
            item = self.held(self.constants.call(next, items, done))
            return item, self.unless(ast.Compare(item, [ast.IsNot()], [done]))

        return Cursor(take, True)

    # Comprehensions

    def gathered(self, node: Any, scope: Scope) -> ast.expr | None:
        if isinstance(node, ast.GeneratorExp):
            return self._first_only(node, scope)
        if isinstance(node, Comprehension):
            return self._first_only(node, scope) or self._collected(node, scope)
        if not (
            isinstance(node, ast.Call) and node.args and isinstance(inner := node.args[0], Comprehension)
        ):
            return None
        others = [*node.args[1:], *node.keywords]
        if not (self._draws_inside(inner, scope) and all(self.is_plain(each, scope) for each in others)):
            return None
        callee, is_lazy = self.callee(node, scope), isinstance(inner, ast.GeneratorExp)
        if not others and (is_lazy or isinstance(inner, ast.ListComp)):
            if callee is sum or callee is min or callee is max:
                return self._running(callee, inner, scope)
            if callee is any or callee is all:
                return self._searched(callee is any, inner, scope)
        is_join = isinstance(node.func, ast.Attribute) and isinstance(node.func.value, ast.Constant)
        if is_lazy and (is_join or any(callee is each for each in _USE_UP)):
            listed = ast.copy_location(ast.ListComp(inner.elt, inner.generators), inner)  # type: ignore[union-attr]
            used: ast.expr = self.lower(
                ast.copy_location(ast.Call(node.func, [listed, *node.args[1:]], node.keywords), node), scope
            )
            return used
        return None

    def _draws_inside(self, node: Comprehension, scope: Scope) -> bool:
        """Whether more than the outermost items needs taking apart."""
        first = node.generators[0]
        if deck := self.deck_in(first.iter, scope):
            raise Retry(Caution.WHOLE, deck)  # As a pool, it has far fewer outcomes.
        parts = [part for part in ast.iter_child_nodes(node) if part is not first] + first.ifs
        is_spelled = self.callee(first.iter, scope) in (zip, enumerate) and self.may_draw(first.iter, scope)
        has_walrus = any(isinstance(each, ast.NamedExpr) for part in parts for each in ast.walk(part))
        return is_spelled or has_walrus or any(self.may_draw(part, scope) for part in parts)

    def _first_only(self, node: Comprehension, scope: Scope) -> ast.expr | None:
        """The comprehension itself, if it draws only to find its outermost items."""
        if self._draws_inside(node, scope):
            if isinstance(node, ast.GeneratorExp):
                raise Unmergeable(f"line {node.lineno} draws inside a generator that is not used up at once")
            return None
        first = node.generators[0]
        items, first.iter = first.iter, ast.Constant(None)
        try:
            lowered = self.lower(items, scope)
            made = self.resolve(node, scope)
        finally:
            first.iter = items
        made.generators[0].iter = lowered
        return made  # type: ignore[no-any-return]

    def _each(self, node: Comprehension, scope: Scope, use: Callable[[Scope], object]) -> None:
        inner = Scope(scope.function, self.label(scope, node), scope)
        inner.settings.update(2 * [name for each in node.generators for name in bound_by(each.target)])

        def nest(loops: list[ast.comprehension], outer: Scope) -> None:
            def body(head: Node) -> None:
                skips = [end for test in loops[0].ifs for end in self.unless(self.test(test, inner))]
                if self.ends:
                    nest(loops[1:], inner) if loops[1:] else use(inner)
                self.ends += skips

            self.ends = self.loop(loops[0].target, self.cursor(loops[0].iter, outer, True), inner, body)

        with self.deeper(scope):
            nest(node.generators, scope)

    def _collected(self, node: Comprehension, scope: Scope) -> ast.expr:
        found = self.set(self.temp("list_so_far"), ast.List([], ast.Load()))
        is_dict = isinstance(node, ast.DictComp)
        item = ast.Tuple([node.key, node.value], ast.Load()) if isinstance(node, ast.DictComp) else node.elt

        def use(inner: Scope) -> None:
            self.do(ast.Expr(ast.Call(self.method(found, "append"), [self.lower(item, inner)], [])))

        self._each(node, scope, use)
        if isinstance(node, ast.SetComp):
            return self.constants.call(scope.builtin("set"), found)
        return self.constants.call(dict, found) if is_dict else found

    def _running(self, function: Any, node: Any, scope: Scope) -> ast.expr:
        """A total, or the lowest or highest so far as a tuple of one."""
        name = self.temp(f"{function.__name__}_so_far")
        self.set(name, self.constant(0 if function is sum else ()))

        def add(value: ast.expr) -> None:
            if function is sum:
                self.step(name, value)
            else:
                both = ast.BinOp(load(name), ast.Add(), ast.Tuple([value], ast.Load()))
                self.set(name, ast.Tuple([self.constants.call(function, both)], ast.Load()))

        self._each(node, scope, lambda inner: self.put(node.elt, inner, Sink(add)))
        return load(name) if function is sum else self.constants.call(function, load(name))

    def _searched(self, sought: bool, node: Any, scope: Scope) -> ast.expr:
        name, out = self.set(self.temp("found"), self.constant(not sought)).id, Ends()

        def found() -> None:
            self.set(name, self.constant(sought))
            if isinstance(node, ast.GeneratorExp):
                out.extend(self.ends)
                self.ends = []

        def use(inner: Scope) -> None:
            self.either(self.test(node.elt, inner), *((found, tuple) if sought else (tuple, found)))

        self._each(node, scope, use)
        self.ends += out
        return load(name)
