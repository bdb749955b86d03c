"""Adds nodes to a graph, one after another."""

import ast
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from chancelab.model.decisions import Offer
from chancelab.runners.count.merging.constants import MARK, UNKNOWN, Constants, is_immutable
from chancelab.runners.count.merging.graph import Kind, Node, Place, assign, load
from chancelab.runners.count.merging.lowering.scopes import Resolver, Scope
from chancelab.runners.count.merging.signals import Hints, Unmergeable

MAX_NODES = 3_000

Ends: TypeAlias = list[tuple[Node, int]]
"""Edges that lead nowhere yet."""


class Sink(NamedTuple):
    """Where a value goes. `scope` is that of the names it sets, and `name` the one that takes it whole."""

    store: Callable[[ast.expr], object]
    scope: Scope | None = None
    name: str = ""


class Builder(Resolver):
    """Attributes:
    ends: Where the next node is joined on. Empty where play cannot come.
    place: The line that new nodes belong to.
    choose: What makes the decisions. With None they are left open, and a person is playing.
    """

    choose: Callable[[Offer], int] | None = None

    def __init__(self, constants: Constants, hints: Hints, labels: dict[Hashable, int], place: Place) -> None:
        """`labels` outlives a `Retry`, so that a hint finds its variable again."""
        super().__init__(constants)
        self.hints, self.place, self._labels = hints, place, labels
        self.nodes = [Node(Kind.DO, place, ast.Pass())]
        self.start = self.nodes[0]
        self.ends = self._opened(self.start, 1)
        self._numbers = count()

    def label(self, scope: Scope | None, node: ast.AST) -> int:
        """A number for one place in one call."""
        where = [getattr(node, part, 0) for part in ("lineno", "col_offset", "end_lineno", "end_col_offset")]
        return self._labels.setdefault(
            (scope.label if scope else None, type(node).__name__, *where), len(self._labels)
        )

    def temp(self, words: str = "_") -> str:
        """A new variable. Users hear of it by `words`, if it has any."""
        return f"{words}{MARK}{MARK}t{next(self._numbers)}"

    def _opened(self, node: Node, ways: int) -> Ends:
        node.next = [node] * ways
        return [(node, way) for way in range(ways)]

    def jump(self, node: Node) -> None:
        for before, way in self.ends:
            before.next[way] = node
        self.ends = []

    def add(self, kind: Kind, code: Any = None, **fields: Any) -> Node:
        if len(self.nodes) > MAX_NODES:
            raise Unmergeable("the rules are too long")
        self.nodes.append(node := Node(kind, self.place, code, **fields))
        self.jump(node)
        self.ends = self._opened(node, {Kind.BRANCH: 2, Kind.REJECT: 0, Kind.END: 0}.get(kind, 1))
        return node

    def do(self, statement: ast.stmt | ast.Module | None = None, **fields: Any) -> Node:
        return self.add(Kind.DO, statement or ast.Pass(), **fields)

    def set(self, name: str, value: ast.expr) -> ast.Name:
        self.do(assign(name, value))
        return load(name)

    def step(self, name: str, by: ast.expr | int) -> None:
        self.set(name, ast.BinOp(load(name), ast.Add(), self.constant(by) if isinstance(by, int) else by))

    def constant(self, value: Any) -> ast.Name:
        return self.constants.name(value)

    def is_constant(self, node: ast.AST) -> bool:
        return self.constants.value(node) is not UNKNOWN

    def held(self, value: ast.expr) -> ast.expr:
        """`value` as it is now, to be used later."""
        return value if self.is_constant(value) else self.set(self.temp(), value)

    def atom(self, value: ast.expr) -> ast.expr:
        """As `held`, where no variable is set before the use."""
        return value if isinstance(value, ast.Name) else self.held(value)

    def unless(self, test: ast.expr) -> Ends:
        """Goes on where `test` holds. Gives the way on where it does not."""
        if is_immutable(known := self.constants.value(test)):
            self.ends, other = (self.ends, []) if known else ([], self.ends)
            return other
        self.add(Kind.BRANCH, test)
        return [self.ends.pop()]

    def either(self, test: ast.expr, yes: Callable[[], object], no: Callable[[], object] = tuple) -> None:
        other = self.unless(test)
        if self.ends:
            yes()
        self.ends, first = other, self.ends
        if self.ends:
            no()
        self.ends += first

    @contextmanager
    def deeper(self, scope: Scope, by: int = 1) -> Iterator[None]:
        scope.depth += by
        yield
        scope.depth -= by
