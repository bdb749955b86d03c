"""Making, comparing and searching lists and tuples, as Python does."""

import operator
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.cpython.listobj import ListInstance
from numba.extending import intrinsic

from chancelab.runners.simulate.native.constants import LookupType, TableType, place_in
from chancelab.runners.simulate.native.exits import require
from chancelab.runners.simulate.native.overloads import by_type, extend, jitable
from chancelab.runners.simulate.native.refusals import SET_ORDER
from chancelab.runners.simulate.native.sequences import Cards, Looped, Row, as_tuple, is_tuple_like
from chancelab.runners.simulate.native.words import WordType, is_text, spelled


def item_type(items: Any) -> Any:
    return types.unliteral(items.iterator_type.yield_type) if isinstance(items, types.IterableType) else None


def _has_length(items: Any) -> bool:
    return isinstance(items, Looped | types.Array | types.List | types.UniTuple | types.RangeType | types.Set)


@intrinsic
def _room_for(_: Any, items: Any, size: Any) -> Any:
    """An empty list for the items of `items`, which need not grow up to `size` of them."""
    kind = types.List(item_type(items))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return ListInstance.allocate(context, builder, kind, args[1]).value

    return kind(items, types.int64), emit


@by_type
def in_any_order(items: Any) -> Any:
    """A new list of `items`, which may be a set."""

    def sized(items: Any) -> Any:
        result = _room_for(items, len(items))
        for item in items:
            result.append(item)
        return result

    if item_type(items) is None:
        return None
    return sized if _has_length(items) else lambda items: [item for item in items]  # noqa: C416


@by_type
def listed(items: Any) -> Any:
    if isinstance(items, types.Set):
        raise TypingError(SET_ORDER)
    return lambda items: in_any_order(items)


@by_type
def tupled(items: Any) -> Any:
    return (lambda items: items) if is_tuple_like(items) else lambda items: as_tuple(listed(items))


@by_type
def indexable(items: Any) -> Any:
    """`items` itself if it can be read by position, and else a list of them."""
    return (
        (lambda items: items)
        if isinstance(items, Row | types.Array | types.List | types.UniTuple)
        else lambda items: listed(items)
    )


@extend(operator.getitem)
def _slice(items: Any, part: Any) -> Any:
    if not isinstance(items, Row) or isinstance(items, WordType) or not isinstance(part, types.SliceType):
        return None
    return (
        (lambda items, part: as_tuple(listed(items)[part]))
        if items.is_tuple
        else lambda items, part: listed(items)[part]
    )


def _comparing_tuples(op: Any) -> None:
    @extend(op)
    def _(one: Any, other: Any) -> Any:
        kinds = (one, other)
        natively = all(isinstance(kind, types.BaseTuple) for kind in kinds) or all(
            isinstance(kind, Cards) for kind in kinds
        )
        return (
            (lambda one, other: op(listed(one), listed(other)))
            if all(map(is_tuple_like, kinds)) and not natively
            else None
        )


for _op in (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge):
    _comparing_tuples(_op)


@intrinsic
def sure(_: Any, value: Any) -> Any:
    """A value that might have been None. Strays if it is."""
    kind = value.type if isinstance(value, types.Optional) else types.unliteral(value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.nrt.incref(builder, kind, result := context.cast(builder, args[0], value, kind))
        return result

    return kind(value), emit


@by_type
def same(one: Any, other: Any) -> Any:
    """`==`, where either may be None."""

    def maybe(one: Any, other: Any) -> Any:
        if one is None or other is None:
            return one is None and other is None
        return sure(one) == sure(other)

    if types.none in (one, other):
        return lambda one, other: one is None and other is None
    return (
        maybe
        if any(isinstance(kind, types.Optional) for kind in (one, other))
        else lambda one, other: one == other
    )


@extend(bool)
def _truth(value: Any) -> Any:
    return (
        (lambda value: value is not None and bool(sure(value))) if isinstance(value, types.Optional) else None
    )


@intrinsic
def _no_number(_: Any) -> Any:
    kind = types.Optional(types.int64)
    return kind(), lambda context, builder, signature, args: context.make_optional_none(builder, types.int64)


@jitable
def blanks(count: int) -> Any:
    """`[None] * count`, to be filled with whole numbers."""
    return [_no_number()] * count


@by_type
def differ(one: Any, other: Any) -> Any:
    may_be_none = any(isinstance(kind, types.Optional | types.NoneType) for kind in (one, other))
    return (lambda one, other: not same(one, other)) if may_be_none else lambda one, other: one != other


@by_type
def as_array(items: Any) -> Any:
    if isinstance(items, Row | Cards):
        return lambda items: np.array(listed(items))
    return (
        (lambda items: np.array(items))
        if isinstance(items, types.List | types.UniTuple)
        else lambda items: items
    )


@by_type
def array_items(items: Any) -> Any:
    """`tolist`."""
    return (lambda items: listed(items)) if getattr(items, "ndim", 1) == 1 else None


@by_type
def own(items: Any) -> Any:
    """A constant list or a roll as a list that Numba knows."""
    return (lambda items: listed(items)) if isinstance(items, Row) else lambda items: items


def _on_constant_lists(op: Any) -> None:
    @extend(op)
    def _(one: Any, other: Any) -> Any:
        has_table = any(isinstance(kind, TableType) for kind in (one, other))
        is_other = any(is_tuple_like(kind) or isinstance(kind, Cards | types.Array) for kind in (one, other))
        return (lambda one, other: op(own(one), own(other))) if has_table and not is_other else None


for _op in (operator.add, operator.mul, operator.eq, operator.ne):
    _on_constant_lists(_op)


@intrinsic
def never(_: Any) -> Any:
    """False, though Numba still learns the types of what it guards."""
    return types.boolean(), lambda context, builder, signature, args: cgutils.false_bit


@by_type
def is_in(item: Any, items: Any) -> Any:
    def searched(item: Any, items: Any) -> Any:
        for each in items:  # noqa: SIM110
            if same(each, item):
                return True
        return False

    def in_word(item: Any, items: Any) -> Any:
        for start in range(len(items) - len(item) + 1):
            alike = 0
            while alike < len(item) and items[start + alike] == item[alike]:
                alike += 1
            if alike == len(item):
                return True
        return False

    if isinstance(items, LookupType):
        return lambda item, items: place_in(items, item) >= 0
    if is_text(items):
        return in_word if is_text(item) else None
    is_hashed = isinstance(items, types.Set | types.DictType) and types.unliteral(item) == item_type(items)
    if is_hashed or (isinstance(items, types.RangeType) and isinstance(item, types.Integer)):
        return lambda item, items: item in items
    return None if getattr(items, "ndim", 1) != 1 else searched


@by_type
def count_of(items: Any, item: Any) -> Any:
    def counted(items: Any, item: Any) -> Any:
        count = 0
        for each in items:
            count += same(each, item)
        return count

    if is_text(items):
        return lambda items, item: spelled(items).count(spelled(item))
    return counted if isinstance(items, Row | types.Sequence | types.Array | types.UniTuple) else None


@by_type
def index_of(items: Any, item: Any) -> Any:
    def searched(items: Any, item: Any) -> Any:
        for index, each in enumerate(items):
            if same(each, item):
                return index
        raise ValueError

    def in_word(items: Any, item: Any) -> Any:
        require(len(item) == 1)
        return searched_for(items, item)

    searched_for = jitable(searched)
    if is_text(items):
        return in_word
    return searched if isinstance(items, Row | types.Sequence | types.Array | types.UniTuple) else None
