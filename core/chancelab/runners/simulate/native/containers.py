"""Making, searching and sorting lists, sets and dictionaries, as Python does."""

import itertools
import operator
from typing import Any

import numpy as np
from numba import carray, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.cpython.listobj import ListInstance
from numba.extending import intrinsic
from numba.typed import Dict

from chancelab.runners.simulate.native.constants import LookupType, TableType, place_in
from chancelab.runners.simulate.native.exits import require
from chancelab.runners.simulate.native.overloads import INLINE, by_type, extend, jitable
from chancelab.runners.simulate.native.refusals import SET_ORDER
from chancelab.runners.simulate.native.sequences import I64, Cards, Looped, Row, as_tuple, is_tuple_like
from chancelab.runners.simulate.native.words import WordType, is_text, spelled

_STACK_WORDS = 1024
_FEW = 24
"""Up to here, comparing all pairs beats hashing and merging."""
_MOST_CHOSEN = 8
FIXED_COUNT = (
    f"the number chosen must be written out, and {_MOST_CHOSEN} at most. Use one call for each number"
)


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
def copy_of(items: Any) -> Any:
    if isinstance(items, LookupType):
        return (lambda items: set_of(items)) if items.value is None else lambda items: dictionary_of(items)
    return (lambda items: listed(items)) if isinstance(items, TableType) else lambda items: items.copy()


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


@by_type
def _own_set(items: Any) -> Any:
    return (lambda items: set_of(items)) if isinstance(items, LookupType) else lambda items: items


def _on_constant_sets(op: Any) -> None:
    @extend(op)
    def _(one: Any, other: Any) -> Any:
        constants = [isinstance(kind, LookupType) and kind.value is None for kind in (one, other)]
        others = [isinstance(kind, types.Set) for kind in (one, other)]
        fits = any(constants) and sum(constants) + sum(others) == 2
        return (lambda one, other: op(_own_set(one), _own_set(other))) if fits else None


for _name in ("sub", "and_", "or_", "xor", "eq", "ne", "le", "lt", "ge", "gt"):
    _on_constant_sets(getattr(operator, _name))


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


@by_type
def _is_before(one: Any, other: Any) -> Any:
    def floats(one: Any, other: Any) -> Any:
        require(
            one == one and other == other
        )  # Where NaN ends up depends on the very steps of Python's sort.
        return one < other

    return floats if isinstance(one, types.Float) else lambda one, other: one < other


def _sorter(key: Any) -> Any:
    """A stable sort in place by `key(item)`: by insertion in short stretches, which are then merged."""

    def sort(items: Any, reverse: Any) -> None:
        size = len(items)
        for index in range(1, size):
            item, place = items[index], index
            while place % _FEW and (
                _is_before(key(items[place - 1]), key(item))
                if reverse
                else _is_before(key(item), key(items[place - 1]))
            ):
                items[place] = items[place - 1]
                place -= 1
            items[place] = item
        width = _FEW
        while width < size:
            old = in_any_order(items)
            for start in range(0, size - width, 2 * width):
                left, right, end = start, start + width, min(start + 2 * width, size)
                for place in range(start, end):
                    overtakes = right < end and (
                        left == start + width
                        or (
                            _is_before(key(old[left]), key(old[right]))
                            if reverse
                            else _is_before(key(old[right]), key(old[left]))
                        )
                    )
                    items[place] = old[right if overtakes else left]
                    left, right = left + (not overtakes), right + overtakes
            width *= 2

    return jitable(sort, INLINE)


_sort, _sort_pairs = _sorter(jitable(lambda item: item)), _sorter(jitable(lambda pair: pair[0]))


@jitable
def in_order(items: Any, reverse: bool = False) -> Any:
    result = in_any_order(items)
    _sort(result, reverse)
    return result


@jitable
def in_order_by(pairs: Any, reverse: bool = False) -> Any:
    """`pairs` is a new list of keys with their items."""
    _sort_pairs(pairs, reverse)
    return [item for _, item in pairs]


@by_type
def sort_in_place(items: Any, reverse: Any = False) -> Any:
    if isinstance(items, types.Array) and items.ndim > 1:
        return lambda items, reverse=False: items.sort()
    return (lambda items, reverse=False: _sort(items, reverse)) if _may_change(items) else None


@by_type
def refill(items: Any, others: Any) -> Any:
    def fill(items: Any, others: Any) -> None:
        for index, item in enumerate(others):
            items[index] = item

    return fill if _may_change(items) else None


def _may_change(items: Any) -> bool:
    return isinstance(items, types.List | types.Array) and not isinstance(items, Cards)


@by_type
def array_order(items: Any, is_stable: Any = False) -> Any:
    """`np.argsort`. NumPy leaves the order of ties to the processor, unless it is asked to be stable."""

    def order(items: Any, is_stable: Any = False) -> Any:
        places = in_order_by([(item, place) for place, item in enumerate(items)])
        for index in range(1, 0 if is_stable else len(places)):
            require(items[places[index - 1]] != items[places[index]])
        return np.array(places)

    return order if getattr(items, "ndim", 1) == 1 else None


@jitable
def set_of(items: Any) -> Any:
    result = set()
    for item in items:
        result.add(item)
    return result


@by_type
def distinct(items: Any) -> Any:
    """`len(set(items))`."""

    def counted(items: Any) -> Any:
        if len(items) > _FEW:
            return len(set_of(items))
        count = 0
        for index in range(len(items)):
            repeats = False
            for earlier in range(index):
                repeats |= items[earlier] == items[index]
            count += not repeats
        return count

    return counted if isinstance(items, Row | types.Array | types.List) else lambda items: len(set_of(items))


@by_type
def dictionary_of(pairs: Any) -> Any:
    is_mapping = isinstance(pairs, LookupType | types.DictType)
    key_type, value_type = map(types.unliteral, item_type(pairs)) if not is_mapping else (None, None)

    def filled(pairs: Any) -> Any:
        result = Dict.empty(key_type, value_type)
        for key, value in listed(pairs):
            result[key] = value
        return result

    return (lambda pairs: dictionary_of(listed(pairs.items()))) if is_mapping else filled


@jitable
def from_keys(keys: Any, value: Any) -> Any:
    return dictionary_of([(key, value) for key in listed(keys)])


@by_type
def counter_of(items: Any) -> Any:
    key_type = item_type(items)

    def counted(items: Any) -> Any:
        result = Dict.empty(key_type, types.int64)
        for item in items:
            result[item] = result.get(item, 0) + 1
        return result

    if isinstance(items, types.DictType) or getattr(items, "value", None) is not None:
        return lambda items: dictionary_of(items)
    return None if isinstance(items, types.Set) else counted


@jitable
def most_common(counter: Any, count: int = 2**62) -> Any:
    return in_order_by([(value, (key, value)) for key, value in counter.items()], True)[: max(count, 0)]


@jitable
def backwards(items: Any) -> Any:
    result = listed(items)
    result.reverse()
    return result


@by_type
def columns(rows: Any) -> Any:
    """`zip(*rows)`, all at once."""
    if not isinstance(row := item_type(rows), types.BaseTuple):
        return None
    picks = "".join(f"as_tuple([row[{index}] for row in rows]), " for index in range(len(row)))
    names: dict[str, Any] = {}
    exec(
        f"def columns(rows):\n rows = indexable(rows)\n require(len(rows) > 0)\n return {picks}",
        globals(),
        names,
    )
    return names["columns"]


@jitable
def pairs_of(items: Any) -> Any:
    row = indexable(items)
    return [(row[index - 1], row[index]) for index in range(1, len(row))]


def _choosing(start: str, condition: str = "True") -> Any:
    """A function of items and a fixed count, with one loop over the places for each item chosen."""

    def chosen(items: Any, count: Any) -> Any:
        if not (isinstance(count, types.IntegerLiteral) and 1 <= count.literal_value <= _MOST_CHOSEN):
            raise TypingError(FIXED_COUNT)
        places = [f"i{index}" for index in range(count.literal_value)]
        loops = " ".join(
            f"for {place} in range({start.format(before) if before else 0}, len(row))"
            + "".join(f" if {condition.format(place, earlier)}" for earlier in places[:index])
            for index, (before, place) in enumerate(itertools.pairwise(["", *places]))
        )
        names: dict[str, Any] = {}
        picks = "".join(f"row[{place}], " for place in places)
        exec(
            f"def chosen(items, count):\n row = indexable(items)\n return [({picks}) {loops}]",
            globals(),
            names,
        )
        return names["chosen"]

    return by_type(chosen)


combinations, permutations = _choosing("{} + 1"), _choosing("0", "{} != {}")
combinations_with_replacement = _choosing("{}")


@intrinsic
def stack_room(_: Any) -> Any:
    """Memory in the frame of the function that calls this."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            room = builder.alloca(I64, size=cgutils.intp_t(_STACK_WORDS))
        return builder.bitcast(room, cgutils.voidptr_t)

    return types.voidptr(), emit


@intrinsic
def _clear(_: Any, room: Any, size: Any) -> Any:
    """A loop would be checked at each index, and take as long as a short trial."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.memset(builder, args[0], args[1], 0)
        return context.get_dummy_value()

    return types.void(types.voidptr, types.intp), emit


@by_type
def zeros_in(room: Any, shape: Any, dtype: Any) -> Any:
    """`np.zeros`, inside `room` if it fits."""
    if not isinstance(shape, types.Integer) or not isinstance(dtype, types.NumberClass):
        return lambda room, shape, dtype: np.zeros(shape, dtype)
    width = np.dtype(str(dtype.dtype)).itemsize
    most = 8 * _STACK_WORDS // width

    def small(room: Any, shape: Any, dtype: Any) -> Any:
        if not 0 <= shape <= most:
            return np.zeros(shape, dtype)
        _clear(room, shape * width)
        return carray(room, shape, dtype)

    return small
