"""The compiled `Roll`: one die per byte of a word, the highest die in the lowest byte.

Rules that throw more dice than fit in a word get lists for all their rolls.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

from chancelab.model.roll import MAX_DICE, MAX_SIDES, TABLE_DICE, TABLE_SIDES
from chancelab.runners.simulate.native.containers import listed
from chancelab.runners.simulate.native.exits import leave_if, require
from chancelab.runners.simulate.native.overloads import method
from chancelab.runners.simulate.native.sequences import I64, Cards, Row, as_tuple, checked_index
from chancelab.runners.simulate.native.sorting import in_order
from chancelab.runners.simulate.native.trial import TABLES, TRIAL, TrialType, emit_below, field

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


class RollType(Row):
    dtype, is_tuple = types.int64, True

    def __init__(self) -> None:
        super().__init__(name="Roll")

    def emit_size(self, context: Any, builder: Any, value: Any) -> Any:
        return builder.extract_value(value, 1)

    def emit_item(self, context: Any, builder: Any, value: Any, index: Any) -> Any:
        return builder.and_(
            builder.lshr(builder.extract_value(value, 0), builder.mul(index, I64(8))), I64(0xFF)
        )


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

    def throw(self, trial: Any, count: Any, sides: Any) -> Any:
        b = self._builder
        packed = cgutils.alloca_once(b, I64)
        is_small = b.and_(self._from_one_to(count, TABLE_DICE), self._from_one_to(sides, TABLE_SIDES))
        with b.if_else(is_small, likely=True) as (from_a_table, one_by_one):
            with from_a_table:
                square = b.mul(sides, sides)
                draw = b.add(b.mul(sides, I64(_TABLE)), emit_below(b, trial, b.mul(square, square)))
                # The count comes last: it is the one thing here that must wait for the round before.
                rolls = b.gep(b.load(field(b, trial, TABLES)), [b.sub(b.mul(draw, I64(TABLE_DICE)), I64(1))])
                b.store(b.zext(b.load(b.gep(rolls, [count])), I64), packed)
            with one_by_one:
                allowed = b.and_(self._from_one_to(count, PACKED_DICE), self._from_one_to(sides, MAX_SIDES))
                leave_if(b, b.not_(allowed))
                b.store(I64(0), packed)
                with cgutils.for_range(b, count):
                    face = b.add(emit_below(b, trial, sides), I64(1))
                    b.store(self._inserted(b.load(packed), face), packed)
        return self._roll(b.load(packed), count)

    def beats(self, roll: Any, other: Any, ties: Any) -> Any:
        """A missing die is 0, and so loses. Only the other's missing dice need masking."""
        b = self._builder
        mine, theirs = b.extract_value(roll, 0), b.extract_value(other, 0)
        needed = b.add(theirs, b.select(ties, I64(0), I64(_ONES)))
        return b.ctpop(b.and_(self._at_least(mine, needed), b.add(theirs, I64(_ONES * 0x7F))))

    def replaced(self, roll: Any, index: Any, face: Any) -> Any:
        b = self._builder
        leave_if(b, b.not_(self._from_one_to(face, MAX_SIDES)))
        size = b.extract_value(roll, 1)
        packed, shift = b.extract_value(roll, 0), b.mul(checked_index(b, index, size), I64(8))
        others = b.or_(self._lower_bytes(packed, shift), b.shl(b.lshr(b.lshr(packed, shift), I64(8)), shift))
        return self._roll(self._inserted(others, face), size)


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


@method(TrialType, "_many_dice")
def _many_dice(self: Any, count: int, sides: int = 6) -> Any:
    if count <= PACKED_DICE:
        return as_tuple(listed(_throw(self, count, sides)))
    require(count <= MAX_DICE and 1 <= sides <= MAX_SIDES)
    return as_tuple(in_order([self.die(sides) for _ in range(count)], True))


@method(Cards, "beats")
def _many_beat(self: Any, other: Any, ties: bool = False) -> int:
    wins = 0
    for index in range(min(len(self), len(other))):
        wins += self[index] + bool(ties) > other[index]
    return wins


@method(Cards, "replaced")
def _many_replaced(self: Any, index: int, face: int) -> Any:
    require(1 <= face <= MAX_SIDES and -len(self) <= index < len(self))
    faces = listed(self)
    faces[index] = int(face)
    return as_tuple(in_order(faces, True))
