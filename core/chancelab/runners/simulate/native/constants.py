"""The lists, sets and dictionaries at the top of a file, as read-only tables in the machine code."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.extending import make_attribute_wrapper, models, overload_method, register_model, typeof_impl

from chancelab.model.plain_data import is_named_tuple
from chancelab.runners.simulate.native.overloads import CAREFUL, by_type, extend
from chancelab.runners.simulate.native.sequences import I64, Looped, Row
from chancelab.runners.simulate.native.words import Vocabulary, Word, WordType, number_of

MOST_ITEMS = 100_000
_LONGEST_TUPLE = 100
_WIDEST_INDEX = 1 << 16
_MIXED = "its items are not all of one kind. Make them all numbers, all words, or tuples of one shape"


@dataclass(frozen=True)
class Table:
    """A constant list, or a long tuple."""

    items: tuple[Any, ...]
    is_tuple: bool = False


@dataclass(frozen=True)
class Lookup:
    """A constant dictionary, or without `values` a constant set. Both keep Python's order."""

    keys: Table
    values: Table | None


def frozen(value: Any, vocabulary: Vocabulary) -> Any:
    """`value` as compiled code can hold it. Raises `TypeError` with the reason if it cannot."""
    if isinstance(value, Enum) or value is None:
        return value
    if isinstance(value, str):
        return vocabulary.word(value)
    if isinstance(value, np.generic):
        return frozen(value.item(), vocabulary)
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise TypeError("it is a whole number beyond ±9.2e18. Use a float")
    if isinstance(value, int | float):
        return value
    if isinstance(value, np.ndarray):
        return np.asarray(value)
    if not (isinstance(value, list | tuple | range | set | frozenset) or type(value) is dict):
        raise TypeError(
            f"it is a {type(value).__name__}. Use numbers, words, tuples, lists, sets and dictionaries"
        )
    if len(value) > MOST_ITEMS:
        raise TypeError(f"it has more than {MOST_ITEMS:,} items. Make it a NumPy array")
    items = tuple(frozen(item, vocabulary) for item in value)
    if isinstance(value, dict):
        return Lookup(Table(items), frozen(list(value.values()), vocabulary))
    if isinstance(value, set | frozenset):
        return Lookup(Table(items), None)
    if isinstance(value, tuple) and len(items) <= _LONGEST_TUPLE:
        return type(value)(*items) if is_named_tuple(value) else items
    return Table(items, isinstance(value, tuple))


def constant(value: Any, vocabulary: Vocabulary) -> Any:
    """As `frozen`, but also sure to have a type. Finding that would close the true vocabulary too soon."""
    if isinstance(value, list | tuple | dict | set | frozenset):
        typeof(frozen(value, Vocabulary()))
    return frozen(value, vocabulary)


def common_type(values: Sequence[Any]) -> Any:
    """The one type that holds each of these frozen values exactly. Raises `TypeError` if there is none."""
    kinds = set(map(type, values))
    if kinds <= {bool, int, float}:
        if float in kinds and any(type(value) is int and abs(value) > 2**53 for value in values):
            raise TypeError(_MIXED)
        return types.float64 if float in kinds else types.boolean if kinds == {bool} else types.int64
    kind, *others = kinds
    if not others and kind is Word:
        return values[0].vocabulary.type
    if not others and kind is Table and len({value.is_tuple for value in values}) == 1:
        return TableType(common_type([item for value in values for item in value.items]), values[0].is_tuple)
    if not others and issubclass(kind, tuple) and len(set(map(len, values))) == 1:
        return types.BaseTuple.from_types([common_type(column) for column in zip(*values, strict=True)], kind)
    if not others and kind is tuple:
        return TableType(common_type([item for value in values for item in value]), True)
    if not others and kind is Lookup and len({value.values is None for value in values}) == 1:
        keys = common_type([key for value in values for key in value.keys.items])
        held = values[0].values and common_type([item for value in values for item in value.values.items])
        return LookupType(keys, held, False)
    raise TypeError(_MIXED)


class TableType(Row):
    def __init__(self, dtype: Any, is_tuple: bool = False) -> None:
        self.dtype, self.is_tuple = dtype, is_tuple
        super().__init__(f"Table({dtype}, {is_tuple})")

    def emit_size(self, context: Any, builder: Any, value: Any) -> Any:
        return builder.extract_value(value, 1)

    def emit_item(self, context: Any, builder: Any, value: Any, index: Any) -> Any:
        return context.unpack_value(
            builder, self.dtype, builder.gep(builder.extract_value(value, 0), [index])
        )


class LookupType(Looped):
    def __init__(self, dtype: Any, value: Any, is_indexed: bool) -> None:
        """One that `is_indexed` has whole numbers or words as keys, and a table of where each is."""
        self.dtype, self.value, self.is_indexed = dtype, value, is_indexed
        super().__init__(f"Lookup({dtype}, {value}, {is_indexed})")

    def emit_size(self, context: Any, builder: Any, value: Any) -> Any:
        return TableType(self.dtype).emit_size(context, builder, builder.extract_value(value, 0))

    def emit_item(self, context: Any, builder: Any, value: Any, index: Any) -> Any:
        return TableType(self.dtype).emit_item(context, builder, builder.extract_value(value, 0), index)


@register_model(TableType)
class _TableModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("data", types.CPointer(kind.dtype)), ("size", types.int64)])


@register_model(LookupType)
class _LookupModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        tables = {"key_table": kind.dtype, "value_table": kind.value or types.int64, "places": types.int64}
        super().__init__(
            manager, kind, [*((name, TableType(item)) for name, item in tables.items()), ("low", types.int64)]
        )


for _name in ("key_table", "value_table", "places", "low"):
    make_attribute_wrapper(LookupType, _name, _name)


def _numbers(keys: Table) -> list[int] | None:
    """The keys as whole numbers, if they are that or words, and lie close enough together for an index."""
    numbers = [key.vocabulary.type.places[key.text] if isinstance(key, Word) else key for key in keys.items]
    fits = (
        numbers and all(type(each) is int for each in numbers) and max(numbers) - min(numbers) < _WIDEST_INDEX
    )
    return numbers if fits else None


@typeof_impl.register(Table)
def _type_of_table(table: Table, _: Any) -> Any:
    return common_type([table])


@typeof_impl.register(Lookup)
def _type_of_lookup(lookup: Lookup, _: Any) -> Any:
    value = lookup.values and common_type(lookup.values.items)
    return LookupType(common_type(lookup.keys.items), value, _numbers(lookup.keys) is not None)


def _data(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """`value` as an LLVM constant."""
    layout = context.get_data_type(kind)
    if isinstance(kind, TableType):
        item, row = context.get_data_type(kind.dtype), value.items if isinstance(value, Table) else value
        items = ir.ArrayType(item, len(row))([_data(context, builder, kind.dtype, each) for each in row])
        table = cgutils.global_constant(builder, builder.module.get_unique_name("table"), items)
        return layout([table.bitcast(item.as_pointer()), I64(len(row))])
    if isinstance(kind, LookupType):
        return _lookup(context, builder, kind, value)
    if isinstance(kind, types.BaseTuple):
        return layout([_data(context, builder, *pair) for pair in zip(kind, value, strict=True)])
    if isinstance(kind, WordType):
        return I64(kind.places[value.text])
    return layout(float(value) if kind == types.float64 else int(value))


lower_constant(TableType)(_data)


@lower_constant(LookupType)
def _lookup(context: Any, builder: Any, kind: Any, lookup: Lookup) -> Any:
    numbers = (kind.is_indexed and _numbers(lookup.keys)) or [0]
    where = {number: place for place, number in enumerate(numbers)}
    places = Table(tuple(where.get(number, -1) for number in range(min(numbers), max(numbers) + 1)))
    parts = (
        (kind.dtype, lookup.keys),
        (kind.value or types.int64, lookup.values or Table(())),
        (types.int64, places),
    )
    tables = [_data(context, builder, TableType(item), table) for item, table in parts]
    return context.get_value_type(kind)([*tables, I64(min(numbers))])


@by_type
def place_in(lookup: Any, key: Any) -> Any:
    """Where a key is, or −1."""

    def indexed(lookup: Any, key: Any) -> Any:
        number = number_of(key)
        is_near = lookup.low <= number <= lookup.low + (len(lookup.places) - 1)
        return lookup.places[number - lookup.low] if is_near else -1

    def searched(lookup: Any, key: Any) -> Any:
        for place, each in enumerate(lookup.key_table):
            if each == key:
                return place
        return -1

    return indexed if lookup.is_indexed and types.unliteral(key) == lookup.dtype else searched


def _is_dictionary(kind: Any) -> bool:
    return isinstance(kind, LookupType) and kind.value is not None


@extend(operator.getitem)
def _value(lookup: Any, key: Any) -> Any:
    def value(lookup: Any, key: Any) -> Any:
        place = place_in(lookup, key)
        if place < 0:
            raise KeyError
        return lookup.value_table[place]

    return value if _is_dictionary(lookup) else None


@overload_method(LookupType, "get", jit_options=CAREFUL, strict=False)
def _get(lookup: Any, key: Any, default: Any = None) -> Any:
    def get(lookup: Any, key: Any, default: Any = None) -> Any:
        place = place_in(lookup, key)
        return default if place < 0 else lookup.value_table[place]

    return get if _is_dictionary(lookup) else None


def _view(name: str, body: Any) -> None:
    overload_method(LookupType, name, jit_options=CAREFUL, strict=False)(
        lambda lookup: body if _is_dictionary(lookup) else None
    )


_view("keys", lambda lookup: lookup.key_table)
_view("values", lambda lookup: lookup.value_table)
_view(
    "items", lambda lookup: [(key, lookup.value_table[place]) for place, key in enumerate(lookup.key_table)]
)
