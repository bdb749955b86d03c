"""What rolls, words and constant lists share: a length, items by position, and loops. Also hands of cards."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from chancelab.runners.simulate.native.exits import leave_if

I64 = ir.IntType(64)


class Looped(types.IterableType):
    """A value that owns no memory, with items of the type `dtype`."""

    dtype: Any

    def emit_size(self, context: Any, builder: Any, value: Any) -> Any:
        raise NotImplementedError

    def emit_item(self, context: Any, builder: Any, value: Any, index: Any) -> Any:
        """`index` has been checked."""
        raise NotImplementedError

    @property
    def iterator_type(self) -> "Cursor":
        return Cursor(self)


class Row(Looped):
    """One that can also be indexed."""

    is_tuple = False


class Cursor(types.SimpleIteratorType):
    def __init__(self, over: Looped) -> None:
        self.over = over
        super().__init__(f"Cursor({over})", over.dtype)


@register_model(Cursor)
class _CursorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("over", kind.over), ("index", types.EphemeralPointer(types.int64))])


@lower_builtin("getiter", Looped)
def _start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cursor = context.make_helper(builder, signature.return_type)
    cursor.over, cursor.index = args[0], cgutils.alloca_once_value(builder, I64(0))
    return cursor._getvalue()


@lower_builtin("iternext", Cursor)
@iternext_impl(RefType.BORROWED)
def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    over, cursor = signature.args[0].over, context.make_helper(builder, signature.args[0], args[0])
    index = builder.load(cursor.index)
    result.set_valid(
        goes_on := builder.icmp_signed("<", index, over.emit_size(context, builder, cursor.over))
    )
    with builder.if_then(goes_on):
        result.yield_(over.emit_item(context, builder, cursor.over, index))
        builder.store(builder.add(index, I64(1)), cursor.index)


@type_callable(len)
def _type_of_length(context: Any) -> Any:
    return lambda items: types.int64 if isinstance(items, Looped) else None


@lower_builtin(len, Looped)
def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return signature.args[0].emit_size(context, builder, args[0])


@type_callable(bool)
def _type_of_truth(context: Any) -> Any:
    return lambda items: types.boolean if isinstance(items, Looped) else None


@lower_builtin(bool, Looped)
def _truth(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.icmp_signed(">", _length(context, builder, signature, args), I64(0))


@type_callable(operator.getitem)
def _type_of_item(context: Any) -> Any:
    def typer(items: Any, index: Any) -> Any:
        fits = isinstance(items, Row) and isinstance(index, types.Integer | types.Boolean)
        return items.dtype(items, types.int64) if fits else None

    return typer


@lower_builtin(operator.getitem, Row, types.Integer)
def _item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (kind, _), (items, index) = signature.args, args
    return kind.emit_item(
        context, builder, items, checked_index(builder, index, kind.emit_size(context, builder, items))
    )


def checked_index(b: Any, index: Any, size: Any) -> Any:
    index = b.select(b.icmp_signed("<", index, I64(0)), b.add(index, size), index)
    leave_if(b, b.icmp_unsigned(">=", index, size))
    return index


class Cards(types.List):
    """A list that stands for something else in Python, so that `refusals` can allow only what both share.

    It is a draw that is no array of numbers or is popped, or else a tuple whose length varies.
    """

    def __init__(self, dtype: Any, is_tuple: bool) -> None:
        super().__init__(dtype)
        self.is_tuple = is_tuple
        self.name = f"Cards({self.dtype}, {is_tuple})"

    @property
    def key(self) -> Any:
        return self.dtype, self.is_tuple

    def copy(self, dtype: Any = None, reflected: Any = None) -> "Cards":
        return self

    def unify(self, typing: Any, other: Any) -> None:
        return None

    def __unliteral__(self) -> "Cards":
        return self


register_model(Cards)(models.ListModel)


def is_tuple_like(kind: Any) -> bool:
    return isinstance(kind, types.BaseTuple) or getattr(kind, "is_tuple", False)


def _relabelling(is_tuple: bool) -> Any:
    def relabel(_: Any, items: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            context.nrt.incref(builder, signature.return_type, args[0])
            return args[0]

        return Cards(items.dtype, is_tuple)(items), emit

    return intrinsic(relabel)


as_tuple, as_cards = _relabelling(True), _relabelling(False)
"""Each takes a list that nothing else refers to."""


@type_callable(operator.getitem)
def _type_of_step(context: Any) -> Any:
    def typer(steps: Any, index: Any) -> Any:
        fits = steps == types.range_state64_type and isinstance(index, types.Integer)
        return types.int64(steps, types.int64) if fits else None

    return typer


@lower_builtin(operator.getitem, types.RangeType, types.Integer)
def _step(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    steps = context.make_helper(builder, signature.args[0], args[0])
    size = context.get_function(len, types.int64(signature.args[0]))(builder, args[:1])
    return builder.add(steps.start, builder.mul(steps.step, checked_index(builder, args[1], size)))
