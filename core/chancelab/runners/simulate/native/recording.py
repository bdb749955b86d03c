"""The compiled `record_*` functions of `tally`, written as LLVM code, which takes no time to compile."""

import math
from typing import Any

from numba import types
from numba.extending import intrinsic

from chancelab.runners.simulate import tally
from chancelab.runners.simulate.native.trial import DOUBLE, I64


class _Recorder:
    """Emits the code that records one measure of one trial."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self._context, self._builder = context, builder
        arrays = zip(signature.args[:3], args[:3], strict=True)
        self._counts, self._examples, self._sums = (
            context.make_array(kind)(context, builder, array).data for kind, array in arrays
        )
        self._measure, self._value, self._trial = args[3:]
        self._kind = signature.args[4]

    def _as(self, kind: Any) -> Any:
        return self._context.cast(self._builder, self._value, self._kind, kind)

    def at(self, place: Any) -> None:
        """Count the trial at a place in the measure's row."""
        b = self._builder
        counter = b.add(b.mul(self._measure, I64(tally.ROW)), place)
        count = b.gep(self._counts, [counter])
        seen = b.load(count)
        b.store(b.add(seen, I64(1)), count)
        with b.if_then(b.icmp_signed("<", seen, I64(tally.EXAMPLES)), likely=False):
            example = b.add(b.mul(counter, I64(tally.EXAMPLES)), seen)
            b.store(self._trial, b.gep(self._examples, [example]))

    def apart(self) -> None:
        """Count a trial that has no measures. The value is the counter."""
        self.at(self._as(types.int64))

    def amount(self, value: Any = None) -> None:
        b = self._builder
        value = self._as(types.float64) if value is None else value

        def field(index: int) -> Any:
            return b.gep(self._sums, [b.add(b.mul(self._measure, I64(tally.FIELDS)), I64(index))])

        edge, width, bars, centre = (b.load(field(index)) for index in range(tally.TOTAL))
        place = b.fdiv(b.fsub(value, edge), width)
        bar = b.fptosi(b.select(b.fcmp_ordered("<", place, bars), place, bars), I64)
        slot = b.add(bar, b.zext(b.fcmp_unordered("!=", place, bars), I64))
        self.at(b.add(I64(tally.CELLS), b.select(b.fcmp_ordered(">=", place, DOUBLE(0)), slot, I64(0))))
        offset = b.fsub(value, centre)
        for index, term in ((tally.TOTAL, offset), (tally.SQUARES, b.fmul(offset, offset))):
            b.store(b.fadd(b.load(field(index)), term), field(index))
        for index, beyond in ((tally.LOWEST, "<"), (tally.HIGHEST, ">")):
            with b.if_then(b.fcmp_ordered(beyond, value, b.load(field(index))), likely=False):
                b.store(value, field(index))
                b.store(b.sitofp(self._trial, DOUBLE), field(index + 1))

    def whole(self) -> None:
        b = self._builder
        if isinstance(self._kind, types.Float):
            value = self._as(types.float64)
            small = b.fcmp_ordered("<", b.fmul(value, value), DOUBLE(2.0**124))
            number = b.fptosi(b.select(small, value, DOUBLE(0)), I64)
            is_whole = b.fcmp_ordered("==", b.sitofp(number, DOUBLE), value)
            value = b.select(b.or_(is_whole, b.not_(small)), value, DOUBLE(math.nan))
            cell = b.select(is_whole, b.sub(number, I64(tally.LOWEST_CELL)), I64(-1))
        else:
            value, cell = None, b.sub(self._as(types.int64), I64(tally.LOWEST_CELL))
        if isinstance(self._kind, types.Boolean):
            self.at(cell)
            return
        with b.if_else(b.icmp_unsigned("<", cell, I64(tally.CELLS)), likely=True) as (in_a_cell, otherwise):
            with in_a_cell:
                self.at(cell)
            with otherwise:
                self.amount(value)


def _recording(how: Any, counts: Any, examples: Any, sums: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        how(_Recorder(context, builder, signature, args))
        return context.get_dummy_value()

    if not isinstance(value, types.Boolean | types.Integer | types.Float):
        return None
    return types.void(counts, examples, sums, types.int64, value, types.int64), emit


@intrinsic
def record_whole(_: Any, counts: Any, examples: Any, sums: Any, measure: Any, value: Any, trial: Any) -> Any:
    return _recording(_Recorder.whole, counts, examples, sums, value)


@intrinsic
def record_amount(_: Any, counts: Any, examples: Any, sums: Any, measure: Any, value: Any, trial: Any) -> Any:
    return _recording(_Recorder.amount, counts, examples, sums, value)


@intrinsic
def record_apart(_: Any, counts: Any, examples: Any, sums: Any, zero: Any, value: Any, trial: Any) -> Any:
    return _recording(_Recorder.apart, counts, examples, sums, value)
