"""Sets, dictionaries, counters and combinations, made from any items."""

import itertools
import operator
from typing import Any

from numba import types
from numba.core.errors import TypingError
from numba.typed import Dict

from chancelab.runners.simulate.native.constants import LookupType, TableType
from chancelab.runners.simulate.native.containers import indexable, item_type, listed
from chancelab.runners.simulate.native.exits import require
from chancelab.runners.simulate.native.overloads import by_type, extend, jitable
from chancelab.runners.simulate.native.sequences import Row, as_tuple
from chancelab.runners.simulate.native.sorting import FEW, in_order_by

_MOST_CHOSEN = 8
FIXED_COUNT = (
    f"the number chosen must be written out, and {_MOST_CHOSEN} at most. Use one call for each number"
)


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
        if len(items) > FEW:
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


@by_type
def copy_of(items: Any) -> Any:
    if isinstance(items, LookupType):
        return (lambda items: set_of(items)) if items.value is None else lambda items: dictionary_of(items)
    return (lambda items: listed(items)) if isinstance(items, TableType) else lambda items: items.copy()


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
        globals() | {"as_tuple": as_tuple, "require": require},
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
