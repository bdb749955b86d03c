"""What Numba would compile, but to another meaning than Python's. It shows only once the types are known."""

import operator
from typing import Any

from numba import types
from numba.core import ir
from numba.cpython.setobj import SetInstance

from chancelab.errors import RulesError
from chancelab.runners.simulate.native.exits import leave_if
from chancelab.runners.simulate.native.lists import RoomyLower
from chancelab.runners.simulate.native.sequences import Cards, is_tuple_like

SET_ORDER = "this depends on the order of a set. Use sorted(...) of it"
_SHARED = "this changes a draw that may share its items with a slice. Put list(...) round the draw"
_SET_METHODS = (
    "add",
    "remove",
    "discard",
    "clear",
    "copy",
    "update",
    "union",
    "intersection",
    "difference",
    "issubset",
    "issuperset",
    "isdisjoint",
    "symmetric_difference",
)
_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
_UNEVEN = (operator.pow, operator.ipow, operator.lshift, operator.ilshift, operator.rshift, operator.irshift)
_CHANGING = ("pop", "remove", "append", "extend", "insert", "reverse", "clear")


def _fits(given: Any, held: Any) -> bool:
    if isinstance(given, types.BaseTuple) and isinstance(held, types.BaseTuple):
        return all(map(_fits, given, held))
    ranks = (types.Boolean, types.Integer, types.Float)
    return not any(
        isinstance(held, low) and isinstance(given, ranks[rank + 1 :]) for rank, low in enumerate(ranks)
    )


class WaryLower(RoomyLower):
    def refuse(self, cause: str) -> None:
        if self.is_rules:
            raise RulesError(cause, self.loc.filename, self.loc.line)

    def lower_assign(self, kind: Any, inst: Any) -> Any:
        if types.float32 in (kind, getattr(kind, "dtype", None)) or isinstance(kind, types.Complex):
            self.refuse("its numbers are neither whole nor ordinary floats. Use those")
        source = self.typeof(inst.value.name) if isinstance(inst.value, ir.Var) else None
        if isinstance(source, Cards) and isinstance(kind, types.List) and not isinstance(kind, Cards):
            self.refuse("a variable holds both a draw and a list. Put list(...) round the draw")
        return super().lower_assign(kind, inst)

    def lower_expr(self, kind: Any, expr: Any) -> Any:
        is_ordered = expr.op == "getiter" or (expr.op == "exhaust_iter" and expr.count > 1)
        if is_ordered and isinstance(self.typeof(expr.value.name), types.Set):
            self.refuse(SET_ORDER)
        if expr.op == "getitem":
            self._check_entry(self.typeof(expr.value.name), self.typeof(expr.index.name))
        return super().lower_expr(kind, expr)

    def lower_call(self, kind: Any, expr: Any) -> Any:
        key, owner = self.callee(expr), getattr(self.typeof(expr.func.name), "this", None)
        kinds = [self.typeof(each.name) for each in expr.args]
        if isinstance(owner, types.Set) and key == "pop" and self.is_rules:  # A lone item has no order.
            size = SetInstance(self.context, self.builder, owner, self.loadvar(expr.func.name)).payload.used
            leave_if(self.builder, self.builder.icmp_signed("!=", size, size.type(1)))
        elif isinstance(owner, types.Set) and key not in _SET_METHODS:
            self.refuse(SET_ORDER)
        if key in (zip, enumerate, "extend") and any(isinstance(each, types.Set) for each in kinds):
            self.refuse(SET_ORDER)
        if isinstance(owner, Cards) and key == "reverse":
            self.refuse(_SHARED)
        if key in ("get", "pop", "setdefault"):
            self._check_entry(owner, *kinds[: 2 if key == "setdefault" else 1])
        if is_tuple_like(owner) and key in _CHANGING:
            self.refuse("a tuple cannot be changed. Put list(...) round it")
        if key is str and any(
            isinstance(each, types.Float | types.Boolean | types.IterableType)
            and not hasattr(each, "vocabulary")
            and each != types.unicode_type
            for each in kinds
        ):
            self.refuse(
                "only whole numbers can be made into text here. Make other text inside trial.show(...)"
            )
        return super().lower_call(kind, expr)

    def _check_entry(self, owner: Any, *given: Any) -> None:
        """Numba would cut a key or a value down to the type of the dictionary's first."""
        if isinstance(owner, types.DictType) and not all(
            map(_fits, given, (owner.key_type, owner.value_type))
        ):
            self.refuse(
                "this dictionary mixes kinds of numbers. Make them all floats, as in 0.0, or all whole"
            )

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        if isinstance(kind := self.typeof(target.name), Cards):
            self.refuse(_SHARED)
        self._check_entry(kind, *signature.args[1:])
        return super().lower_setitem(target, index, value, signature)

    def lower_binop(self, kind: Any, expr: Any, op: Any) -> Any:
        kinds = _, right = self.typeof(expr.lhs.name), self.typeof(expr.rhs.name)
        if expr.fn in (operator.is_, operator.is_not):
            if types.none not in kinds and not all(isinstance(each, types.Boolean) for each in kinds):
                self.refuse("'is' compares things other than None here. Use ==")
        elif any(isinstance(each, Cards) for each in kinds) and expr.fn is not operator.contains:
            if not (expr.fn in _COMPARISONS and all(map(is_tuple_like, kinds))):
                self.refuse(
                    "a draw of cards is no list, and this would work item by item. Put list(...) round it"
                )
        elif isinstance(kind, types.Array) and not isinstance(kind.dtype, types.Float):
            is_small = isinstance(expr.static_rhs, int) and 0 <= expr.static_rhs < 64
            cuts_floats = (
                isinstance(getattr(right, "dtype", right), types.Float) and expr.op == "inplace_binop"
            )
            is_narrow = any(getattr(getattr(each, "dtype", None), "bitwidth", 64) < 64 for each in kinds)
            if (
                (expr.fn in _UNEVEN and not is_small)
                or cuts_floats
                or (is_narrow and kind.dtype != types.boolean)
            ):
                self.refuse("NumPy and the compiler treat this differently on whole arrays. Use a loop")
        return super().lower_binop(kind, expr, op)
