"""Records a finished trial inside the compiled loop, with the answers to whatever is asked.

A *loose* plan has the shape of any sentence, condition and table at once. It is compiled even if nothing is
asked, so that those start at once. A plan that is cut to what is asked needs compiling, and is quicker.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from chancelab.model.measures import Measure, YesNo, is_whole
from chancelab.questions.formula import Value, Within
from chancelab.questions.inquiry import Asked
from chancelab.runners.simulate import tally
from chancelab.runners.simulate.native import exits
from chancelab.runners.simulate.native.formulas import Shape, Writer, flattened
from chancelab.runners.simulate.native.recording import Recorder
from chancelab.runners.simulate.native.trial import I1, I32, I64

ASKING, _ANY_ADDED, _HEAD = range(3)


class Layout(NamedTuple):
    """All that the code depends on. `pair` has the rows of a table that is not loose."""

    loose: bool
    wholes: tuple[bool, ...]
    given: Shape | None
    added: tuple[tuple[bool, Shape], ...]
    pair: tuple[int, ...]


class Plan(NamedTuple):
    layout: Layout
    numbers: NDArray[np.float64]

    @classmethod
    def of(
        cls, asked: Asked, measures: Sequence[Measure], pair: Sequence[str], loose: bool, checked: bool
    ) -> "Plan":
        names = [each.name for each in (*measures, *asked.added)]
        numbers = [float(bool(asked.given or asked.added)), float(bool(asked.added))]
        loose = loose or not (numbers[ASKING] or pair)
        given, added = asked.given, [(each, asked.formulas[each.name]) for each in asked.added]
        if loose:
            always = Within(Value(names[0], False), (), True)
            given, added = given or always, added or [(YesNo(""), always)]
        layout = Layout(
            loose,
            tuple(map(is_whole, measures)),
            flattened(given, names, numbers, loose, checked) if given else None,
            tuple((is_whole(m), flattened(each, names, numbers, loose, checked)) for m, each in added),
            () if loose else tuple(map(names.index, pair)),
        )
        return cls(layout, np.array(numbers))

    @property
    def is_usual(self) -> bool:
        """Whether its code is that of the puzzle with nothing asked."""
        shapes = (self.layout.given, *(shape for _, shape in self.layout.added))
        return len(shapes) == 2 and all(
            each and each[0] == "within" and each[1][:2] == ("value", None) and each[2] == 2
            for each in shapes
        )


def recorder_for(layout: Layout) -> Any:
    """A function that records a trial, and gives `FINISHED` or else `STRAYED`.

    `arrays` are those of a `Batch`, and the plan's numbers.
    """

    @intrinsic
    def record(_: Any, arrays: Any, outcome: Any, trial: Any, asking: Any) -> Any:
        if len(outcome) != len(layout.wholes) or not all(
            isinstance(kind, types.Boolean | types.Integer | types.Float) for kind in outcome
        ):
            return None
        return types.int32(arrays, outcome, types.int64, types.boolean), lambda *given: _Trial(
            layout, *given
        ).emit()

    return record


class _Trial:
    def __init__(self, layout: Layout, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self._layout, self._context, self._builder = layout, context, builder
        arrays = [
            context.make_array(kind)(context, builder, builder.extract_value(args[0], at))
            for at, kind in enumerate(signature.args[0])
        ]
        data = [each.data for each in arrays]
        self._tally, (self._firsts, self._table, self._plan) = data[:3], data[3:]
        self._table_size, self._kinds = arrays[4].nitems, signature.args[1]
        self._outcome, self._trial, self._asking = args[1:]

    def _as(self, row: int, kind: Any) -> Any:
        value = self._builder.extract_value(self._outcome, row)
        return self._context.cast(self._builder, value, self._kinds[row], kind)

    def _own(self, recorder: Recorder) -> list[Any]:
        places = []
        for row, (kind, whole) in enumerate(zip(self._kinds, self._layout.wholes, strict=True)):
            value = self._as(row, types.float64)
            if not whole:
                places.append(recorder.amount(row, value))
            elif isinstance(kind, types.Boolean):
                places.append(recorder.truth(row, self._as(row, types.boolean)))
            elif isinstance(kind, types.Float):
                places.append(recorder.whole_float(row, value))
            else:
                places.append(recorder.whole(row, self._as(row, types.int64), value))
        return places

    def _array(self, values: Sequence[Any]) -> Any:
        b = self._builder
        array = cgutils.alloca_once(b, values[0].type, len(values))
        for at, value in enumerate(values):
            b.store(value, b.gep(array, [I64(at)]))
        return array

    def _if_loose(self, condition: Any) -> AbstractContextManager[Any]:
        return self._builder.if_then(condition) if self._layout.loose else nullcontext()

    def emit(self) -> Any:
        b = self._builder
        if not self._layout.loose:
            return self._ask()
        status = cgutils.alloca_once_value(b, I32(exits.FINISHED))
        with b.if_else(self._asking, likely=False) as (asking, otherwise):
            with asking:
                b.store(self._ask(), status)
            with otherwise:
                self._own(Recorder(b, self._tally, self._trial))
        return b.load(status)

    def _ask(self) -> Any:
        b, layout = self._builder, self._layout
        values = [self._as(row, types.float64) for row in range(len(self._kinds))]
        stored = self._array(values) if layout.loose else None
        writer = Writer(
            b, self._plan, _HEAD, lambda row: b.load(b.gep(stored, [row])) if stored else values[row]
        )
        kept, sound = writer.write(layout.given) if layout.given else (I1(1), I1(1))
        kept, answers = writer.is_true(kept), []
        for _, shape in layout.added:
            value, is_sound = writer.write(shape)
            answers.append(value)
            sound = b.and_(sound, b.or_(b.not_(kept), is_sound))
        with b.if_then(sound, likely=True):
            if layout.given:
                Recorder(b, self._tally, self._trial, b.not_(kept)).at(0, I64(tally.SET_ASIDE))
            any_added = writer.is_true(b.load(b.gep(self._plan, [I64(_ANY_ADDED)])))
            recorder = Recorder(b, self._tally, self._trial, kept)
            places = self._record(recorder, answers, any_added)
            with (
                b.if_then(b.icmp_signed("<=", self._trial, I64(tally.FIRSTS)), likely=False),
                b.if_then(kept),
            ):
                rows = b.select(any_added, I64(len(values) + len(answers)), I64(len(values)))
                start = b.gep(self._firsts, [b.mul(b.sub(self._trial, I64(1)), rows)])
                cgutils.memcpy(b, start, self._array([*values, *map(writer.number, answers)]), rows)
            self._pair(recorder, places)
        return b.select(sound, I32(exits.FINISHED), I32(exits.STRAYED))

    def _record(self, recorder: Recorder, answers: list[Any], any_added: Any) -> list[Any]:
        b, places = self._builder, self._own(recorder)
        for value, (whole, _) in zip(answers, self._layout.added, strict=True):
            way = recorder.truth if value.type == I1 else recorder.whole_float if whole else recorder.amount
            place = cgutils.alloca_once_value(b, I64(0))
            with self._if_loose(any_added):
                b.store(way(len(places), value), place)
            places.append(b.load(place))
        return places

    def _pair(self, recorder: Recorder, places: list[Any]) -> None:
        b = self._builder
        if self._layout.pair:
            down, across = (places[row] for row in self._layout.pair)
            recorder.pair(self._table, down, across)
        elif self._layout.loose:
            with b.if_then(b.icmp_signed(">", self._table_size, I64(0))):
                stored = self._array(places)
                down, across = (
                    b.load(b.gep(stored, [b.load(b.gep(self._table, [I64(at)]))])) for at in (0, 1)
                )
                recorder.pair(self._table, down, across)
