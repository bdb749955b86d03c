"""Joins a draw with the steps after it that read little else, so that one table serves many states.

A round of RISK has 1,176 outcomes, but only three ways to lose armies.
"""

import ast
from fractions import Fraction
from functools import partial
from operator import is_not
from typing import Any, NamedTuple

from chancelab.runners.count.merging.constants import MARK, UNKNOWN, Constants
from chancelab.runners.count.merging.counters import Affine
from chancelab.runners.count.merging.graph import (
    Kind,
    Node,
    assign,
    assigned,
    liveness,
    load,
    predecessors,
    reachable,
    variables,
)
from chancelab.runners.count.merging.signals import Caution, Hints, Retry

_POOLS = ("dice", "sorted_dice", "shuffle", "sample")
_SMALL = ("coin", "chance", "die", "integer", "weighted", "place")
_LARGEST_PIECE = 80


class Region(NamedTuple):
    """The `detail` of a fused draw: a graph of its own, whose end holds the draw's targets."""

    start: Node
    subject: str


def shifted(value: Any, by: Any, subject: str) -> Any:
    """One addition in place of several, which is the same only if nothing is rounded."""
    is_exact = isinstance(value, int | Affine | Fraction) or (type(value) is float and value.is_integer())
    if not is_exact or type(by) is not int:
        raise Retry(Caution.UNFUSED, subject)
    return value + by if by else value


def fuse(start: Node, nodes: list[Node], counters: set[str], constants: Constants, hints: Hints) -> None:
    """Leads every way to a draw through a fused copy of it. The nodes themselves stay as they are."""
    graph = _Graph(nodes, counters, constants)
    firsts: dict[Node, Node] = {}
    made: list[Node] = []
    waiting, seen = [start], {start}
    while waiting:
        node = last = waiting.pop()
        may_fuse = node.kind is Kind.DRAW and not hints.forbid(Caution.UNFUSED, node.targets[0])
        if may_fuse and (fused := _Growth(graph, node).fused()):
            firsts[node], last = fused[0], fused[-1]
            made.append(last)
        waiting += [way for way in last.next if way not in seen]
        seen.update(last.next)
    for node in nodes + made:
        node.next = [firsts.get(way, way) for way in node.next]


class _Graph:
    def __init__(self, nodes: list[Node], counters: set[str], constants: Constants) -> None:
        self.constants, self.live, self._nodes = constants, liveness(nodes), nodes
        self._numbers = {node: number for number, node in enumerate(nodes)}
        self._before = predecessors(nodes)
        self._later = self._postdominators()
        self.narrow = {name for node in nodes for name in node.writes} - counters
        """Variables that seem to take few values, such as `min(3, armies)`."""
        size = -1
        while size != (size := len(self.narrow)):
            for node in nodes:
                if node.method != "forget" and not ((found := assigned(node)) and self._is_narrow(found[1])):
                    self.narrow -= node.writes

    def _is_narrow(self, value: ast.expr) -> bool:
        match value:
            case ast.Compare() | ast.BinOp(op=ast.Mod()):
                return True
            case ast.Call(func=function, args=given) if self.constants.value(function) is min:
                return any(self.constants.value(each) is not UNKNOWN for each in given)
            case ast.IfExp():
                return self._is_narrow(value.body) and self._is_narrow(value.orelse)
        return not variables(value) or (isinstance(value, ast.Name) and value.id in self.narrow)

    def _postdominators(self) -> dict[Node, int]:
        """For each node, a bit for each that every way from it to an end passes."""
        later = dict.fromkeys(self._nodes, (1 << len(self._nodes)) - 1)
        changed = True
        while changed:
            changed = False
            for node in reversed(self._nodes):
                bits = later[node.next[0]] & later[node.next[-1]] if node.next else 0
                if (bits := bits | 1 << self._numbers[node]) != later[node]:
                    later[node], changed = bits, True
        return later

    def piece(self, first: Node) -> tuple[list[Node], Node] | None:
        """A node, or the whole branch or loop that it starts; and the node that follows."""
        number = self._numbers[first]
        closers = {node for node in self._before[first] if self._numbers[node] >= number}
        for after in self._nodes[number + 1 : number + _LARGEST_PIECE]:
            if self._later[first] >> self._numbers[after] & 1:
                nodes = [
                    node for node in reachable(first, through=partial(is_not, after)) if node is not after
                ]
                if closers <= set(nodes):
                    loops = any(self._numbers[way] <= self._numbers[n] for n in nodes for way in n.next)
                    return None if loops and any(node.is_stop for node in nodes) else (nodes, after)
        return None


class _Growth:
    """Attributes:
    inside: The variables that the region sets.
    inputs: Those whose values from before it reads. Its table is kept by these.
    shifts: Those from outside that it only adds to, each with the variable that gathers the additions.
    hoisted: Nodes among the region's that have nothing to do with it, and run before it.
    """

    def __init__(self, graph: _Graph, head: Node) -> None:
        self._graph, self._head = graph, head
        self.nodes: list[Node] = []
        self.hoisted: list[Node] = []
        self.inside: set[str] = set()
        self.inputs: set[str] = set()
        self.shifts: dict[str, str] = {}
        self.after = head
        piece: tuple[list[Node], Node] | None = ([head], head.next[0])
        while piece and self._may_join(piece[0]) and (self._hoist(piece[0]) or self._admit(*piece)):
            self.after = piece[1]
            piece = graph.piece(self.after)

    def _may_join(self, piece: list[Node]) -> bool:
        for node in piece:
            is_draw = node.kind is Kind.DRAW and node.method in _POOLS + _SMALL and not self.shifts
            if node.keep or node in self.nodes or node in self.hoisted:
                return False
            if not (is_draw or node.kind in (Kind.DO, Kind.BRANCH)):
                return False
        return True

    def _hoist(self, piece: list[Node]) -> bool:
        node, own = piece[0], self.inside.union(self.shifts)
        is_free = not piece[1:] and node.kind is Kind.DO and node.reads and own.isdisjoint(node.reads)
        if is_free and node.writes.isdisjoint(own | self.inputs) and node.changes.isdisjoint(self.inputs):
            self.hoisted.append(node)
            return True
        return False

    def _admit(self, piece: list[Node], after: Node) -> bool:
        written = {name for node in piece for name in node.writes}
        end = Node(Kind.END, after.place, reads=frozenset(written & self._graph.live[after]))
        copies = _copied(piece, {after: end})
        wanted = liveness([*copies, end])[copies[0]] - self.inside
        sizes = {name for node in piece if node.method in ("dice", "sorted_dice") for name in node.reads}
        added = {name for name in wanted - self.inputs if all(_only_adds(node, name) for node in piece)}
        inputs = wanted - added
        if not inputs <= (self._graph.narrow | sizes | self.inputs).difference(self.shifts):
            return False
        if not (written - added).isdisjoint(self.shifts):
            return False
        self.nodes += piece
        self.inputs |= inputs
        self.inside |= written - added
        self.shifts |= {name: f"_{MARK}{MARK}{name.replace(MARK, '_')}" for name in sorted(added)}
        return True

    def fused(self) -> list[Node]:
        """The nodes to run in place of the region. None if that would gain nothing."""
        if all(
            isinstance(getattr(node.code, "value", None), ast.Name) and not self.shifts
            for node in self.nodes[1:]
        ):
            return []
        place, subject, constants = self._head.place, self._head.targets[0], self._graph.constants
        outputs = (*sorted(self.inside & self._graph.live[self.after]), *self.shifts.values())
        end = Node(Kind.END, place, targets=outputs, reads=frozenset(outputs))
        copies = _copied(self.nodes + self.hoisted, {self.after: end})
        for node in copies[len(self.nodes) :]:
            node.code, node.reads, node.writes = ast.Pass(), frozenset(), frozenset()
        for node in copies:
            if (
                isinstance(node.code, ast.AugAssign)
                and (name := getattr(node.code.target, "id", "")) in self.shifts
            ):
                node.code = ast.AugAssign(
                    ast.Name(self.shifts[name], ast.Store()), node.code.op, node.code.value
                )
                node.writes = frozenset([self.shifts[name]])
                node.reads = node.reads - {name} | node.writes
        start = copies[0]
        for total in self.shifts.values():
            start = Node(
                Kind.DO, place, assign(total, ast.Constant(0)), next=[start], writes=frozenset([total])
            )
        given = ast.Tuple(list(map(load, sorted(self.inputs))), ast.Load())
        draw = Node(Kind.DRAW, place, given, "fused", outputs, detail=Region(start, subject))
        draw.reads, draw.writes = frozenset(self.inputs), frozenset(outputs)
        made = [*(node.copy() for node in self.hoisted), draw]
        for name, total in self.shifts.items():
            code = assign(name, constants.call(shifted, load(name), load(total), ast.Constant(subject)))
            made.append(Node(Kind.DO, place, code, reads=frozenset([name, total]), writes=frozenset([name])))
        for node, following in zip(made, [*made[1:], self.after], strict=True):
            node.next = [following]
        return made


def _only_adds(node: Node, name: str) -> bool:
    match node.code:
        case ast.AugAssign(target=ast.Name(id=target), op=ast.Add() | ast.Sub(), value=value) if (
            target == name
        ):
            return name not in variables(value)
    return name not in node.reads and name not in node.writes


def _copied(nodes: list[Node], others: dict[Node, Node]) -> list[Node]:
    copies = {node: node.copy() for node in nodes}
    for copy in copies.values():
        copy.next = [others.get(way) or copies[way] for way in copy.next]
    return list(copies.values())
