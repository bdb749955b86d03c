"""How little the rules ask of a hand or a container: whether order matters, and which items differ."""

import ast
import statistics
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from chancelab.runners.count.merging.constants import UNKNOWN, Constants, is_immutable
from chancelab.runners.count.merging.graph import Kind, Node, load, variables
from chancelab.runners.sets import FixedFrozenSet, FixedSet


class Shape(Enum):
    """What a value is, whose items may be in any order."""

    LIST = auto()
    ARRAY = auto()
    SET = auto()
    DICT = auto()
    SETTLED = auto()
    """The order has left no trace."""


Trail: TypeAlias = list[Any]
"""A use of a variable, and then each expression or statement around it."""

_SEQUENCES = (Shape.LIST, Shape.ARRAY)
_SUMS = (sum, np.sum, np.mean, statistics.mean, statistics.median)
_SETTLING = (
    *_SUMS,
    len,
    bool,
    min,
    max,
    sorted,
    any,
    all,
    np.sort,
    np.bincount,
    np.count_nonzero,
    np.max,
    np.min,
)
_RESHAPING = {list: Shape.LIST, tuple: Shape.LIST, np.array: Shape.ARRAY, Counter: Shape.DICT}
_RESHAPING |= dict.fromkeys([set, frozenset, FixedSet, FixedFrozenSet], Shape.SET)
_LIST_METHODS = dict.fromkeys(["append", "extend", "remove", "count", "clear"], Shape.SETTLED)
_METHODS = {
    Shape.LIST: _LIST_METHODS | {"copy": Shape.LIST},
    Shape.ARRAY: _LIST_METHODS
    | dict.fromkeys(["sum", "mean", "min", "max", "any", "all"], Shape.SETTLED)
    | {"copy": Shape.ARRAY, "tolist": Shape.LIST},
    Shape.SET: dict.fromkeys(
        ["add", "remove", "discard", "update", "clear", "issubset", "issuperset", "isdisjoint"], Shape.SETTLED
    )
    | dict.fromkeys(["copy", "union", "intersection", "difference"], Shape.SET),
    Shape.DICT: dict.fromkeys(["get", "pop", "setdefault", "update", "clear", "total"], Shape.SETTLED)
    | {"copy": Shape.DICT, "keys": Shape.LIST, "values": Shape.LIST, "items": Shape.LIST},
}
_Looping = ast.ListComp | ast.GeneratorExp | ast.SetComp


class Needs(NamedTuple):
    """What the rules ask of a hand, or of the cards of a deck.

    Attributes:
        ordered: Whether the order of a hand matters.
        summed: Whether only its total does.
        keys: Expressions in `ITEM`. Items on which all agree are alike. None if every difference matters.
    """

    ordered: bool = True
    summed: bool = False
    keys: tuple[ast.expr, ...] | None = None


ITEM = "item"


def _trails(code: ast.AST, name: str, around: Trail) -> Iterator[Trail]:
    if isinstance(code, ast.Name) and code.id == name:
        is_updated = bool(around) and isinstance(around[0], ast.AugAssign)
        if is_updated or not isinstance(code.ctx, ast.Store):
            yield [code, *around]
    for part in ast.iter_child_nodes(code):
        yield from _trails(part, name, [code, *around])


class Uses:
    def __init__(self, constants: Constants) -> None:
        self._value = constants.value
        self._constants = constants

    def _after(self, start: list[Node], name: str, sorting: bool = False) -> Iterator[tuple[Node, Trail]]:
        """Each use of the value that `name` has at `start`; with `sorting`, only until it is sorted."""
        seen, waiting = set(start), list(start)
        while waiting:
            node = waiting.pop()
            if sorting and _is_sort(node, name):
                continue
            if name in node.reads:
                trails = list(_trails(node.code, name, [])) if node.code else []
                yield from ((node, trail) for trail in trails or [[load(name), None]])
            if name not in node.writes or (name in node.reads and not isinstance(node.code, ast.Assign)):
                waiting += [way for way in node.next if way not in seen]
                seen.update(node.next)

    # Order

    def is_orderless(self, start: list[Node], name: str, shape: Shape, within: tuple[Any, ...] = ()) -> bool:
        """Whether nothing from `start` on depends on the order of the items in a variable."""
        if (key := (tuple(start), name, shape)) in within:
            return True
        uses = self._after(start, name, sorting=True)
        return all(self._settles(node, trail, shape, (*within, key)) for node, trail in uses)

    def _settles(self, node: Node, trail: Trail, shape: Shape | None, within: tuple[Any, ...]) -> bool:
        while shape and shape is not Shape.SETTLED:
            match trail[1:]:
                case []:
                    return node.kind is Kind.BRANCH
                case [ast.Assign(targets=[ast.Name(id=other)])]:
                    return self.is_orderless(node.next, other, shape, within)
                case [ast.AugAssign(target=ast.Name(id=other), op=op)] if trail[0] is trail[1].target:
                    return shape is Shape.SET or (shape is Shape.LIST and isinstance(op, ast.Add))
            shape, used = self._turned(trail, shape)
            trail = trail[used:]
        return shape is not None

    def _turned(self, trail: Trail, shape: Shape) -> tuple[Shape | None, int]:
        """What the expression around a value makes of it, and how far out along the trail that is."""
        value, parent, outer = [*trail, None][:3]
        match parent:
            case ast.UnaryOp(op=ast.Not()):
                return Shape.SETTLED, 1
            case ast.IfExp(test=test) if test is value:
                return Shape.SETTLED, 1
            case ast.BoolOp() if trail[2:] == []:
                return shape, 1
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[items]) if items is value:
                return Shape.SETTLED, 1
            case ast.Compare() if shape is Shape.SET:
                return Shape.SETTLED, 1
            case ast.Compare(ops=[_], comparators=[other]) | ast.BinOp(right=other) if shape is Shape.ARRAY:
                is_number = type(self._value(other)) in (int, bool, str)
                return Shape.ARRAY if is_number and not isinstance(
                    getattr(parent, "op", None), ast.Div
                ) else None, 1
            case ast.BinOp(op=ast.BitOr() | ast.BitAnd() | ast.Sub() | ast.BitXor()) if shape is Shape.SET:
                return Shape.SET, 1
            case ast.Subscript(value=owner) if owner is value and shape is Shape.DICT:
                return Shape.SETTLED, 1
            case ast.Attribute(attr=method) if isinstance(outer, ast.Call) and outer.func is parent:
                takes_axis = (
                    shape is Shape.ARRAY and method not in _LIST_METHODS and (outer.args or outer.keywords)
                )
                return None if takes_axis else _METHODS[shape].get(method), 2
            case ast.Call(args=[items]) if items is value:
                function = self._value(parent.func)
                if any(function is each for each in _SETTLING):
                    return Shape.SETTLED if all(each.arg != "key" for each in parent.keywords) else None, 1
                return next((new for each, new in _RESHAPING.items() if each is function), None), 1
            case ast.comprehension(iter=items) if items is value and isinstance(outer, _Looping):
                return (Shape.SET if isinstance(outer, ast.SetComp) else Shape.LIST) if self._is_tame(
                    outer
                ) else None, 2
        return None, 1

    def _is_tame(self, loop: ast.expr) -> bool:
        """Whether its turns are sure not to affect each other, nor to give floats, whose sum has an order."""
        for part in ast.walk(loop):
            if isinstance(part, ast.Div) or type(self._value(part)) is float:
                return False
            if isinstance(part, ast.Call) and variables(part):
                function = self._value(part.func)
                if not (
                    getattr(part.func, "attr", "") in ("count", "get")
                    or any(function is f for f in _SETTLING)
                ):
                    return False
        return True

    # Which items differ

    def needs(self, draw: Node, is_hand: bool) -> Needs:
        name = draw.targets[0]
        if not is_hand:
            return Needs(keys=self._card_keys(draw.next, name, 0))
        trails = [trail for _, trail in self._after(draw.next, name)]
        keys = self._hand_keys(draw.next, name, 0)
        return Needs(
            not self.is_orderless(draw.next, name, Shape.ARRAY), all(map(self._is_sum, trails)), keys
        )

    def _is_sum(self, trail: Trail) -> bool:
        match trail[1:3]:
            case [ast.Call(args=[_], keywords=[]) as call, *_]:
                return any(self._value(call.func) is each for each in (sum, np.sum))
            case [ast.Attribute(attr="sum"), ast.Call(args=[], keywords=[])]:
                return True
        return False

    def _hand_keys(self, start: list[Node], name: str, depth: int) -> tuple[ast.expr, ...] | None:
        keys: tuple[ast.expr, ...] = ()
        for node, trail in self._after(start, name):
            while isinstance(trail[1:2] and trail[1], ast.Call) and self._is_copy(trail[1]):
                trail = trail[1:]
            match trail[1:]:
                case [ast.Assign(targets=[ast.Name(id=other)])] if depth < 4:
                    found = self._hand_keys(node.next, other, depth + 1)
                case _:
                    found = self._hand_key(trail[0], *[*trail, None, None][1:3])
            if found is None:
                return None
            keys += found
        return keys

    def _is_copy(self, call: ast.Call) -> bool:
        return len(call.args) == 1 and any(self._value(call.func) is each for each in (list, tuple))

    def _hand_key(self, value: ast.expr, parent: Any, outer: Any) -> tuple[ast.expr, ...] | None:
        item = load(ITEM)
        match parent, outer:
            case ast.Call(args=[_]), _ if self._value(parent.func) is len:
                return ()
            case ast.Attribute(attr="count" | "index"), ast.Call(args=[sought]) if self._is_fixed(sought):
                return (ast.Compare(item, [ast.Eq()], [sought]),)
            case ast.Compare(left=sought, ops=[ast.In() | ast.NotIn()]), _ if self._is_fixed(sought):
                return (ast.Compare(item, [ast.Eq()], [sought]),)
            case ast.Compare(ops=[op], comparators=[other]), _ if (
                isinstance(value, ast.Name) and type(self._value(other)) is int
            ):
                return (ast.Compare(item, [op], [other]),)
            case ast.comprehension(iter=items), ast.ListComp() | ast.GeneratorExp() | ast.SetComp() if (
                items is value
            ):
                one = ast.comprehension(parent.target, ast.Tuple([item], ast.Load()), parent.ifs, 0)
                key = ast.ListComp(outer.elt, [one])
                if outer.generators == [parent] and not variables(key):
                    return (self._constants.call(tuple, key),)
        return None

    def _is_fixed(self, node: ast.expr) -> bool:
        return self._value(node) is not UNKNOWN and is_immutable(self._value(node))

    def _card_keys(self, start: list[Node], name: str, depth: int) -> tuple[ast.expr, ...] | None:
        """The largest expressions around each use that depend on the card alone."""
        keys: tuple[ast.expr, ...] = ()
        for node, trail in self._after(start, name):
            alone = [part for part in trail if isinstance(part, _WHOLE) and variables(part) == {name}]
            alone = [
                part for part in alone if not isinstance(getattr(part, "ctx", None), ast.Store | ast.Del)
            ]
            inner = [
                part
                for part in trail
                if isinstance(part, ast.Lambda | ast.comprehension | _Looping | ast.DictComp)
            ]
            match trail[1:]:
                case [ast.Assign(targets=[ast.Name(id=other)], value=ast.Name())] if depth < 4:
                    found = self._card_keys(node.next, other, depth + 1)
                case _ if alone and not inner:
                    given = ast.arguments([], [ast.arg(name)], None, [], [], None, [])
                    found = (ast.Call(ast.Lambda(given, alone[-1]), [load(ITEM)], []),)
                case _:
                    found = None
            if found is None:
                return None
            keys += found
        return keys


_WHOLE = (ast.Compare, ast.BinOp, ast.Subscript, ast.Call, ast.UnaryOp)


def _is_sort(node: Node, name: str) -> bool:
    match node.code:
        case ast.Expr(
            value=ast.Call(func=ast.Attribute(value=ast.Name(id=owner), attr="sort"), args=[]) as call
        ):
            return owner == name and all(each.arg == "reverse" for each in call.keywords)
    return False
