"""The compiled `record_*` functions of `tally`, written as LLVM code, which takes no time to compile."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from numba import types
from numba.extending import intrinsic

from chancelab.runners.simulate import tally
from chancelab.runners.simulate.native.trial import DOUBLE, I64


class Recorder:
    """Emits the code that records one trial. A measure is given by its row."""

    def __init__(self, builder: Any, arrays: Iterable[Any], trial: Any) -> None:
        self._builder, self._trial = builder, trial
        self._counts, self._examples, self._sums = arrays

    def _field(self, row: Any, index: int) -> Any:
        b = self._builder
        return b.gep(self._sums, [b.add(b.mul(row, I64(tally.FIELDS)), I64(index))])

    def at(self, row: Any, place: Any) -> None:
        """Count the trial at a place in the row."""
        b = self._builder
        counter = b.add(b.mul(row, I64(tally.ROW)), place)
        count = b.gep(self._counts, [counter])
        seen = b.load(count)
        b.store(b.add(seen, I64(1)), count)
        with b.if_then(b.icmp_signed("<", seen, I64(tally.EXAMPLES)), likely=False):
            example = b.add(b.mul(counter, I64(tally.EXAMPLES)), seen)
            b.store(self._trial, b.gep(self._examples, [example]))

    def _slot(self, row: Any, value: Any) -> tuple[Any, Any, Any]:
        """The slot of a value, its place in bars, and how many bars there are."""
        b = self._builder
        edge, width, bars = (
            b.load(self._field(row, index)) for index in (tally.EDGE, tally.WIDTH, tally.BARS)
        )
        place = b.fdiv(b.fsub(value, edge), width)
        bar = b.fptosi(b.select(b.fcmp_ordered("<", place, bars), place, bars), I64)
        slot = b.add(bar, b.zext(b.fcmp_unordered("!=", place, bars), I64))
        return b.select(b.fcmp_ordered(">=", place, DOUBLE(0)), slot, I64(0)), place, bars

    def amount(self, row: Any, value: Any) -> None:
        b = self._builder
        slot, place, bars = self._slot(row, value)
        parts, bar = b.load(self._field(row, tally.PARTS)), b.sitofp(b.sub(slot, I64(1)), DOUBLE)
        part, last = b.fmul(b.fsub(place, bar), parts), b.fsub(parts, DOUBLE(1))
        part = b.select(b.fcmp_ordered("<", part, last), part, last)
        part = b.select(b.fcmp_ordered("<", bar, bars), part, DOUBLE(0))
        fine = b.add(b.fptosi(b.fmul(bar, parts), I64), b.add(b.fptosi(part, I64), I64(1)))
        self.at(row, b.add(I64(tally.CELLS), b.select(b.icmp_signed(">", slot, I64(0)), fine, I64(0))))
        offset = b.fsub(value, b.load(self._field(row, tally.CENTRE)))
        for index, term in ((tally.TOTAL, offset), (tally.SQUARES, b.fmul(offset, offset))):
            b.store(b.fadd(b.load(self._field(row, index)), term), self._field(row, index))
        for index, beyond in ((tally.LOWEST, "<"), (tally.HIGHEST, ">")):
            with b.if_then(b.fcmp_ordered(beyond, value, b.load(self._field(row, index))), likely=False):
                b.store(value, self._field(row, index))
                b.store(b.sitofp(self._trial, DOUBLE), self._field(row, index + 1))

    def small(self, row: Any, number: Any) -> None:
        self.at(row, self._builder.sub(number, I64(tally.LOWEST_CELL)))

    def whole(self, row: Any, number: Any, value: Any) -> None:
        """`number` is the value as an integer, or far off if it is none."""
        b = self._builder
        cell = b.sub(number, I64(tally.LOWEST_CELL))
        with b.if_else(b.icmp_unsigned("<", cell, I64(tally.CELLS)), likely=True) as (in_a_cell, otherwise):
            with in_a_cell:
                self.at(row, cell)
            with otherwise:
                self.amount(row, value)

    def whole_float(self, row: Any, value: Any) -> None:
        b = self._builder
        small = b.fcmp_ordered("<", b.fmul(value, value), DOUBLE(2.0**124))
        number = b.fptosi(b.select(small, value, DOUBLE(0)), I64)
        is_whole = b.fcmp_ordered("==", b.sitofp(number, DOUBLE), value)
        value = b.select(b.or_(is_whole, b.not_(small)), value, DOUBLE(math.nan))
        self.whole(row, b.select(is_whole, number, I64(tally.LOWEST_CELL - 1)), value)

    def pair(self, table: Any, values: Any) -> None:
        b = self._builder
        rows = (b.load(b.gep(table, [I64(at)])) for at in (0, 1))
        down, across = (self._slot(row, b.load(b.gep(values, [row])))[0] for row in rows)
        cell = b.gep(table, [b.add(b.mul(b.add(b.mul(down, I64(tally.SLOTS)), across), I64(2)), I64(2))])
        seen = b.load(cell)
        b.store(b.add(seen, I64(1)), cell)
        with b.if_then(b.icmp_signed("==", seen, I64(0)), likely=False):
            b.store(self._trial, b.gep(cell, [I64(1)]))


def _recording(how: Callable[..., None], counts: Any, examples: Any, sums: Any, value: Any) -> Any:
    """`how` gets a `Recorder`, the row, and a function that gives the value as some type."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        arrays = zip(signature.args[:3], args[:3], strict=True)
        data = (context.make_array(kind)(context, builder, array).data for kind, array in arrays)
        how(
            Recorder(builder, data, args[5]),
            args[3],
            lambda kind: context.cast(builder, args[4], value, kind),
        )
        return context.get_dummy_value()

    if not isinstance(value, types.Boolean | types.Integer | types.Float):
        return None
    return types.void(counts, examples, sums, types.int64, value, types.int64), emit


@intrinsic
def record_whole(_: Any, counts: Any, examples: Any, sums: Any, measure: Any, value: Any, trial: Any) -> Any:
    def how(recorder: Recorder, row: Any, cast: Callable[[Any], Any]) -> None:
        if isinstance(value, types.Boolean):
            recorder.small(row, cast(types.int64))
        elif isinstance(value, types.Float):
            recorder.whole_float(row, cast(types.float64))
        else:
            recorder.whole(row, cast(types.int64), cast(types.float64))

    return _recording(how, counts, examples, sums, value)


@intrinsic
def record_amount(_: Any, counts: Any, examples: Any, sums: Any, measure: Any, value: Any, trial: Any) -> Any:
    return _recording(
        lambda recorder, row, cast: recorder.amount(row, cast(types.float64)), counts, examples, sums, value
    )


@intrinsic
def record_apart(_: Any, counts: Any, examples: Any, sums: Any, zero: Any, value: Any, trial: Any) -> Any:
    """Count a trial that has no measures. The value is the counter."""
    return _recording(
        lambda recorder, row, cast: recorder.at(row, cast(types.int64)), counts, examples, sums, value
    )
