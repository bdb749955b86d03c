"""The compiled `Roll`: one die per byte of a word, the highest die in the lowest byte."""

import operator
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, make_attribute_wrapper, models, overload, register_model
from numpy.typing import NDArray

from chancelab.engine.native import I64, INLINE, TABLES, TRIAL, TrialType, below, field, jitable, method
from chancelab.roll import MAX_DICE, MAX_SIDES, TABLE_DICE, TABLE_SIDES

_TABLE = TABLE_SIDES**TABLE_DICE
_ONES = 0x0101010101010101


@cache
def sorted_tables() -> NDArray[np.uint32]:
    """For each number of sides and of dice, the sorted roll that each draw stands for."""
    tables = np.zeros((TABLE_SIDES + 1, TABLE_DICE, _TABLE), np.uint32)
    for sides in range(1, TABLE_SIDES + 1):
        draws = np.arange(sides**TABLE_DICE, dtype=np.uint32)
        dice: list[Any] = []
        for place in range(TABLE_DICE):
            face = 1 + draws // sides**place % sides
            for index, die in enumerate(dice):
                dice[index], face = np.maximum(die, face), np.minimum(die, face)
            dice.append(face)
            tables[sides, place, : len(draws)] = sum(die << 8 * index for index, die in enumerate(dice))
    return tables.reshape(-1)


class RollType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Roll")


@register_model(RollType)
class _RollModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("packed", types.int64), ("size", types.int64)])


ROLL = RollType()
make_attribute_wrapper(RollType, "packed", "_packed")
make_attribute_wrapper(RollType, "size", "_size")


@intrinsic
def _roll(_: Any, packed: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        roll = cgutils.create_struct_proxy(ROLL)(context, builder)
        roll.packed, roll.size = args
        return roll._getvalue()

    return ROLL(types.int64, types.int64), emit


@intrinsic
def _look_up(_: Any, trial: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        tables = builder.load(field(builder, args[0], TABLES))
        return builder.zext(builder.load(builder.gep(tables, [args[1]])), I64)

    return types.int64(TRIAL, types.int64), emit


@intrinsic
def _pairs_won(_: Any, mine: Any, theirs: Any, ties: Any) -> Any:
    """Subtracts all pairs at once: a byte's top bit survives exactly where my die is high enough."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        mine, theirs, ties = args
        tops = I64(_ONES << 7)
        margin = builder.select(ties, I64(0), I64(_ONES))
        kept = builder.sub(builder.sub(builder.or_(mine, tops), margin), theirs)
        sevens = I64(_ONES * 0x7F)
        paired = builder.and_(builder.add(mine, sevens), builder.add(theirs, sevens))
        return builder.ctpop(builder.and_(kept, builder.and_(paired, tops)))

    return types.int64(types.int64, types.int64, types.boolean), emit


@jitable
def _inserted(packed: int, face: int) -> int:
    shift = 0
    while packed >> shift & 0xFF > face:
        shift += 8
    return packed & (1 << shift) - 1 | face << shift | packed >> shift << 8 << shift


@jitable
def _shift_of(size: int, index: int) -> int:
    if not -size <= index < size:
        raise IndexError("there is no such die in the roll")
    return 8 * (index + size if index < 0 else index)


@method(TrialType, "sorted_dice")
def _sorted_dice(self: Any, count: int, sides: int = 6) -> Any:
    if 1 <= count <= TABLE_DICE and 1 <= sides <= TABLE_SIDES:
        draw = below(self, sides * sides * sides * sides)
        return _roll(_look_up(self, (sides * TABLE_DICE + count - 1) * _TABLE + draw), count)
    if not (1 <= count <= MAX_DICE and 1 <= sides <= MAX_SIDES):
        raise ValueError("sorted_dice takes 1 to 8 dice of 1 to 100 sides")
    packed = 0
    for _ in range(count):
        packed = _inserted(packed, 1 + below(self, sides))
    return _roll(packed, count)


@method(RollType, "beats")
def _beats(self: Any, other: Any, ties: bool = False) -> Any:
    return _pairs_won(self._packed, other._packed, ties)


@method(RollType, "replaced")
def _replaced(self: Any, index: int, face: int) -> Any:
    if not 1 <= face <= MAX_SIDES:
        raise ValueError("a die's face must be from 1 to 100")
    shift = _shift_of(self._size, index)
    others = self._packed & (1 << shift) - 1 | self._packed >> shift >> 8 << shift
    return _roll(_inserted(others, face), self._size)


@overload(len, jit_options=INLINE, strict=False)
def _length(roll: Any) -> Any:
    return (lambda roll: roll._size) if isinstance(roll, RollType) else None


@overload(operator.getitem, jit_options=INLINE, strict=False)
def _face(roll: Any, index: Any) -> Any:
    if isinstance(roll, RollType) and isinstance(index, types.Integer):
        return lambda roll, index: roll._packed >> _shift_of(roll._size, index) & 0xFF
    return None
