"""The compiled `record_*` functions of `tally`, written as LLVM code, which takes no time to compile."""

import math
from collections.abc import Sequence
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from chancelab.runners.simulate import tally
from chancelab.runners.simulate.native.trial import DOUBLE, I1, I64


class Recorder:
    """Emits the code that records one trial in `arrays`: the data of the counts, examples and sums.

    Each way of recording a measure gives the place in its row. A trial that is not `kept` adds nothing. It
    goes through the same steps, as a branch on that would often take the processor by surprise.
    """

    def __init__(self, builder: Any, arrays: Sequence[Any], trial: Any, kept: Any = None) -> None:
        self._builder, self._trial, self._kept = builder, trial, I1(1) if kept is None else kept
        self._counts, self._examples, self._sums = arrays

    def _field(self, row: int, index: int) -> Any:
        return self._builder.gep(self._sums, [I64(row * tally.FIELDS + index)])

    def at(self, row: int, place: Any) -> Any:
        b = self._builder
        counter = b.add(I64(row * tally.ROW), place)
        count = b.gep(self._counts, [counter])
        seen = b.load(count)
        b.store(after := b.add(seen, b.zext(self._kept, I64)), count)
        with (
            b.if_then(b.icmp_unsigned("<", b.sub(after, I64(1)), I64(tally.EXAMPLES)), likely=False),
            b.if_then(self._kept),
        ):
            example = b.add(b.mul(counter, I64(tally.EXAMPLES)), seen)
            b.store(self._trial, b.gep(self._examples, [example]))
        return place

    def amount(self, row: int, value: Any) -> Any:
        b = self._builder
        edge, width, groups, parts, centre = (b.load(self._field(row, index)) for index in range(tally.TOTAL))
        place = b.fmul(b.fdiv(b.fsub(value, edge), width), parts)
        group = b.fptosi(b.select(b.fcmp_ordered("<", place, groups), place, groups), I64)
        slot = b.add(group, b.zext(b.fcmp_unordered("!=", place, groups), I64))
        found = self.at(
            row, b.add(I64(tally.CELLS), b.select(b.fcmp_ordered(">=", place, DOUBLE(0)), slot, I64(0)))
        )
        mask = b.sext(self._kept, I64)
        offset = b.bitcast(b.and_(b.bitcast(b.fsub(value, centre), I64), mask), DOUBLE)
        value = b.bitcast(b.or_(b.bitcast(value, I64), b.not_(mask)), DOUBLE)  # NaN sets no record.
        for index, term in ((tally.TOTAL, offset), (tally.SQUARES, b.fmul(offset, offset))):
            b.store(b.fadd(b.load(self._field(row, index)), term), self._field(row, index))
        for index, beyond in ((tally.LOWEST, "<"), (tally.HIGHEST, ">")):
            with b.if_then(b.fcmp_ordered(beyond, value, b.load(self._field(row, index))), likely=False):
                b.store(value, self._field(row, index))
                b.store(b.sitofp(self._trial, DOUBLE), self._field(row, index + 1))
        return found

    def truth(self, row: int, bit: Any) -> Any:
        return self.at(row, self._builder.sub(self._builder.zext(bit, I64), I64(tally.LOWEST_CELL)))

    def whole(self, row: int, number: Any, value: Any) -> Any:
        """`number` is the value as an integer, or off the cells if it is none."""
        b = self._builder
        cell, place = b.sub(number, I64(tally.LOWEST_CELL)), cgutils.alloca_once(b, I64)
        with b.if_else(b.icmp_unsigned("<", cell, I64(tally.CELLS)), likely=True) as (in_a_cell, otherwise):
            with in_a_cell:
                b.store(self.at(row, cell), place)
            with otherwise:
                b.store(self.amount(row, value), place)
        return b.load(place)

    def whole_float(self, row: int, value: Any) -> Any:
        b = self._builder
        small = b.fcmp_ordered("<", b.fmul(value, value), DOUBLE(2.0**124))
        number = b.fptosi(b.select(small, value, DOUBLE(0)), I64)
        is_whole = b.fcmp_ordered("==", b.sitofp(number, DOUBLE), value)
        value = b.select(b.or_(is_whole, b.not_(small)), value, DOUBLE(math.nan))
        return self.whole(row, b.select(is_whole, number, I64(tally.LOWEST_CELL - 1)), value)

    def pair(self, table: Any, down: Any, across: Any) -> None:
        """From the places of the two measures."""
        b = self._builder
        starts = (b.add(down, I64(tally.TABLE_HEAD)), b.add(across, I64(tally.TABLE_HEAD + tally.ROW)))
        index = b.add(*(b.load(b.gep(table, [start])) for start in starts))
        cell = b.gep(table, [index])
        seen = b.load(cell)
        b.store(after := b.add(seen, b.zext(self._kept, I64)), cell)
        with b.if_then(b.icmp_signed("==", after, I64(1)), likely=False), b.if_then(self._kept):
            b.store(self._trial, b.gep(cell, [I64(1)]))


@intrinsic
def record_apart(_: Any, counts: Any, examples: Any, sums: Any, counter: Any, trial: Any) -> Any:
    """Count a trial that has no measures."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        arrays = zip(signature.args[:3], args, strict=False)
        data = [context.make_array(kind)(context, builder, array).data for kind, array in arrays]
        Recorder(builder, data, args[4]).at(0, args[3])
        return context.get_dummy_value()

    return types.void(counts, examples, sums, types.int64, types.int64), emit
