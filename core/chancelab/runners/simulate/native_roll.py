"""The compiled `Roll`: one die per byte of a word, the highest die in the lowest byte."""

import operator
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from chancelab.model.roll import MAX_SIDES, TABLE_DICE, TABLE_SIDES
from chancelab.runners.simulate.native import I64, TABLES, TRIAL, TrialType, emit_below, field, method

PACKED_DICE = 8
_TABLE = TABLE_SIDES**TABLE_DICE
_ONES = 0x0101010101010101
_TOPS = _ONES << 7


@cache
def sorted_tables() -> NDArray[np.uint32]:
    """For each number of sides, each draw and each number of dice, the sorted roll that they stand for."""
    tables = np.zeros((TABLE_SIDES + 1, _TABLE, TABLE_DICE), np.uint32)
    for sides in range(1, TABLE_SIDES + 1):
        draws = np.arange(sides**TABLE_DICE, dtype=np.uint32)
        dice: list[Any] = []
        for place in range(TABLE_DICE):
            face = 1 + draws // sides**place % sides
            for index, die in enumerate(dice):
                dice[index], face = np.maximum(die, face), np.minimum(die, face)
            dice.append(face)
            tables[sides, : len(draws), place] = sum(die << 8 * index for index, die in enumerate(dice))
    return tables.reshape(-1)


class RollType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Roll")


@register_model(RollType)
class _RollModel(models.PrimitiveModel):
    """The packed dice, and how many there are."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.ArrayType(I64, 2))


ROLL = RollType()


class _Emitter:
    """Writes a roll's operations as LLVM code, which takes no time to compile."""

    def __init__(self, context: Any, builder: Any) -> None:
        self._context, self._builder = context, builder

    def _roll(self, packed: Any, size: Any) -> Any:
        return self._context.make_tuple(self._builder, types.UniTuple(types.int64, 2), [packed, size])

    def _from_one_to(self, value: Any, highest: int) -> Any:
        return self._builder.icmp_unsigned("<", self._builder.sub(value, I64(1)), I64(highest))

    def _require(self, condition: Any, error: type[Exception], message: str) -> None:
        with self._builder.if_then(self._builder.not_(condition), likely=False):
            self._context.call_conv.return_user_exc(self._builder, error, (message,))

    def _at_least(self, mine: Any, theirs: Any) -> Any:
        """Subtracts all bytes at once: a top bit survives exactly where my byte is at least theirs."""
        b = self._builder
        return b.and_(b.sub(b.or_(mine, I64(_TOPS)), theirs), I64(_TOPS))

    def _lower_bytes(self, packed: Any, shift: Any) -> Any:
        b = self._builder
        return b.and_(packed, b.sub(b.shl(I64(1), shift), I64(1)))

    def _inserted(self, packed: Any, face: Any) -> Any:
        b = self._builder
        shift = b.mul(b.ctpop(self._at_least(packed, b.mul(face, I64(_ONES)))), I64(8))
        higher = self._lower_bytes(packed, shift)
        return b.or_(b.or_(higher, b.shl(face, shift)), b.shl(b.xor(packed, higher), I64(8)))

    def _shift_of(self, size: Any, index: Any) -> Any:
        b = self._builder
        index = b.select(b.icmp_signed("<", index, I64(0)), b.add(index, size), index)
        self._require(b.icmp_unsigned("<", index, size), IndexError, "there is no such die in the roll")
        return b.mul(index, I64(8))

    def throw(self, trial: Any, count: Any, sides: Any) -> Any:
        b = self._builder
        packed = cgutils.alloca_once(b, I64)
        listed = b.and_(self._from_one_to(count, TABLE_DICE), self._from_one_to(sides, TABLE_SIDES))
        with b.if_else(listed, likely=True) as (from_a_table, one_by_one):
            with from_a_table:
                square = b.mul(sides, sides)
                draw = b.add(b.mul(sides, I64(_TABLE)), emit_below(b, trial, b.mul(square, square)))
                # The count comes last: it is the one thing here that must wait for the round before.
                rolls = b.gep(b.load(field(b, trial, TABLES)), [b.sub(b.mul(draw, I64(TABLE_DICE)), I64(1))])
                b.store(b.zext(b.load(b.gep(rolls, [count])), I64), packed)
            with one_by_one:
                allowed = b.and_(self._from_one_to(count, PACKED_DICE), self._from_one_to(sides, MAX_SIDES))
                self._require(allowed, ValueError, "sorted_dice takes 1 to 8 dice of 1 to 100 sides")
                b.store(I64(0), packed)
                with cgutils.for_range(b, count):
                    face = b.add(emit_below(b, trial, sides), I64(1))
                    b.store(self._inserted(b.load(packed), face), packed)
        return self._roll(b.load(packed), count)

    def size(self, roll: Any) -> Any:
        return self._builder.extract_value(roll, 1)

    def face(self, roll: Any, index: Any) -> Any:
        b = self._builder
        return b.and_(b.lshr(b.extract_value(roll, 0), self._shift_of(self.size(roll), index)), I64(0xFF))

    def beats(self, roll: Any, other: Any, ties: Any) -> Any:
        """A missing die is 0, and so loses. Only the other's missing dice need masking."""
        b = self._builder
        mine, theirs = b.extract_value(roll, 0), b.extract_value(other, 0)
        needed = b.add(theirs, b.select(ties, I64(0), I64(_ONES)))
        return b.ctpop(b.and_(self._at_least(mine, needed), b.add(theirs, I64(_ONES * 0x7F))))

    def replaced(self, roll: Any, index: Any, face: Any) -> Any:
        b = self._builder
        self._require(self._from_one_to(face, MAX_SIDES), ValueError, "a die's face must be from 1 to 100")
        packed, shift = b.extract_value(roll, 0), self._shift_of(self.size(roll), index)
        others = b.or_(self._lower_bytes(packed, shift), b.shl(b.lshr(b.lshr(packed, shift), I64(8)), shift))
        return self._roll(self._inserted(others, face), self.size(roll))


def _operation(how: Any, signature: Any, given: Sequence[Any]) -> Any:
    """An intrinsic's signature and code. A float is no whole number, though Numba would cut it to one."""
    if any(isinstance(kind, types.Float) for kind in given):
        return None
    return signature, lambda context, builder, _, args: how(_Emitter(context, builder), *args)


@intrinsic
def _throw(_: Any, trial: Any, count: Any, sides: Any) -> Any:
    return _operation(_Emitter.throw, ROLL(TRIAL, types.int64, types.int64), (count, sides))


@intrinsic
def _beats(_: Any, roll: Any, other: Any, ties: Any) -> Any:
    return _operation(_Emitter.beats, types.int64(ROLL, ROLL, types.boolean), ())


@intrinsic
def _replaced(_: Any, roll: Any, index: Any, face: Any) -> Any:
    return _operation(_Emitter.replaced, ROLL(ROLL, types.int64, types.int64), (index, face))


method(TrialType, "sorted_dice")(lambda self, count, sides=6: _throw(self, count, sides))
method(RollType, "beats")(lambda self, other, ties=False: _beats(self, other, ties))
method(RollType, "replaced")(lambda self, index, face: _replaced(self, index, face))


@type_callable(len)
def _type_of_length(context: Any) -> Any:
    return lambda roll: types.int64 if isinstance(roll, RollType) else None


@lower_builtin(len, RollType)
def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _Emitter(context, builder).size(*args)


@type_callable(operator.getitem)
def _type_of_face(context: Any) -> Any:
    def typer(roll: Any, index: Any) -> Any:
        fits = isinstance(roll, RollType) and isinstance(index, types.Integer)
        return types.int64(ROLL, types.int64) if fits else None

    return typer


@lower_builtin(operator.getitem, RollType, types.Integer)
def _face(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _Emitter(context, builder).face(*args)
