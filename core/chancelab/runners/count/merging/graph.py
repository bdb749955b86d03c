"""The rules as a flat graph of steps."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from chancelab.runners.count.merging.constants import MARK, Constants

T = TypeVar("T", bound=ast.AST)


class Kind(Enum):
    DO = auto()
    """Runs a statement."""
    BRANCH = auto()
    """Goes to the first of `next` if its expression holds, and else to the second."""
    OPEN = auto()
    """Starts a deck whose cards are drawn only as they are read."""
    DRAW = auto()
    REJECT = auto()
    END = auto()


class Place(NamedTuple):
    """`source` is the text of a user's file, and empty for a built-in puzzle."""

    file: str
    line: int
    source: str


class Call(NamedTuple):
    """A draw that has been spelled out in several nodes, which end at `after`."""

    method: str
    arguments: ast.Tuple
    target: str
    after: "Node"


class Deciding(NamedTuple):
    """The `detail` of an open decision. Its code has the options, the player, and the parts of `sees`."""

    place: int
    is_tuple: bool


@dataclass(eq=False)
class Node:
    """Attributes:
    code: A statement, a test, or the tuple of a draw's arguments.
    targets: The variables that a draw sets.
    keep: Whether no slice may drop it.
    reads, writes, changes: Variables that it may read, surely sets, and may change in place.
    detail: What a later stage has learnt about a draw.
    """

    kind: Kind
    place: Place
    code: Any = None
    method: str = ""
    targets: tuple[str, ...] = ()
    next: list["Node"] = field(default_factory=list, repr=False)
    keep: bool = False
    reads: frozenset[str] = frozenset()
    writes: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()
    call: Call | None = None
    detail: Any = None

    @property
    def is_stop(self) -> bool:
        """Whether play rests here in a state."""
        return self.kind in (Kind.DRAW, Kind.REJECT, Kind.END)

    @property
    def given(self) -> list[ast.expr]:
        """The arguments on which a draw's outcomes depend."""
        return list(self.code.elts[: 1 if self.method == "decide" else None]) if self.code else []

    def copy(self, **changed: Any) -> "Node":
        return replace(self, **{"next": list(self.next), **changed})


@dataclass
class Program:
    """`results` names the variable that holds each measure at the end. `twins` are from `add_twins`."""

    start: Node
    constants: Constants
    results: dict[str, str]
    twins: dict[str, int] = field(default_factory=dict)


def reachable(*starts: Node, through: Callable[[Node], bool] = lambda _: True) -> list[Node]:
    """In an order in which only the edge that closes a loop goes backwards."""
    seen: set[Node] = set()
    order: list[Node] = []
    path: list[tuple[Node | None, Iterator[Node]]] = [(None, reversed(starts))]
    while path:
        node = next((each for each in path[-1][1] if each not in seen), None)
        if node:
            seen.add(node)
            path.append((node, reversed(node.next if through(node) else [])))
        elif done := path.pop()[0]:
            order.append(done)
    return order[::-1]


def predecessors(nodes: Iterable[Node]) -> dict[Node, list[Node]]:
    found: dict[Node, list[Node]] = {}
    for node in nodes:
        found.setdefault(node, [])
        for after in node.next:
            found.setdefault(after, []).append(node)
    return found


def liveness(nodes: list[Node]) -> dict[Node, frozenset[str]]:
    """The variables whose values may still be read, on coming to each node."""
    live = dict.fromkeys(nodes, frozenset[str]())
    changed = True
    while changed:
        changed = False
        for node in reversed(nodes):
            now = node.reads.union(*(live[after] - node.writes for after in node.next))
            if now != live[node]:
                live[node], changed = now, True
    return live


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value, lineno=0)


def assigned(node: Node) -> tuple[str, ast.expr] | None:
    """The variable and its new value, if the node is `x = ...` or such as `x += ...`."""
    match node.code:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            return name, value
        case ast.AugAssign(target=ast.Name(id=name), op=op, value=value):
            return name, ast.BinOp(load(name), op, value)
    return None


def rebuilt(node: T, change: Callable[[Any], Any]) -> T:
    """A copy of `node`, with `change` of each child in its place."""
    fields = {}
    for name, value in ast.iter_fields(node):
        if isinstance(value, list):
            value = [change(each) if isinstance(each, ast.AST) else each for each in value]
        fields[name] = change(value) if isinstance(value, ast.AST) else value
    return ast.copy_location(type(node)(**fields), node)


def substituted(node: T, swap: Callable[[Any], Any] = lambda _: None) -> T:
    """A deep copy, with whatever `swap` gives for a part in place of that part."""
    return swap(node) or rebuilt(node, lambda child: substituted(child, swap))


def is_variable(name: str) -> bool:
    return MARK in name and not name.endswith(MARK)


def variables(node: ast.AST | None) -> set[str]:
    parts = ast.walk(node) if node else ()
    return {part.id for part in parts if isinstance(part, ast.Name) and is_variable(part.id)}


def mention(variable: str) -> str:
    """For a sentence. Only a name that stands in the rules is quoted."""
    words = spelling(variable)
    return words and (f"the {words}" if MARK * 2 in variable else f"“{words}”")


def spelling(variable: str) -> str:
    """The name that the rules have for a variable. Nothing for a value that has no name there."""
    name = variable.rpartition(MARK)[0]
    return name.removesuffix(MARK).strip("_").replace("_", " ") if name.endswith(MARK) else name
