"""Works out questions inside the compiled loop, as LLVM code, which takes no time to compile.

The code depends only on the *shape* of the formulas. Their numbers, their signs and even their measures come
from an array, the plan. Every sentence has the same shape, which is compiled even if nothing is asked.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from chancelab.model.measures import Measure, YesNo, is_whole
from chancelab.questions import formula as tree
from chancelab.questions.inquiry import Asked
from chancelab.runners.simulate import tally
from chancelab.runners.simulate.native import exits
from chancelab.runners.simulate.native.recording import Recorder
from chancelab.runners.simulate.native.trial import DOUBLE, I1, I32, I64

_EXACT_WHOLES = 2.0**53
"""Floats hold every whole number below this. A trial that goes beyond it is left to Python."""

ASKING, _ANY_ADDED, _HEAD = range(3)
Shape = tuple[Any, ...]


class Plan(NamedTuple):
    shape: Shape
    numbers: NDArray[np.float64]

    @classmethod
    def of(cls, asked: Asked, measures: Sequence[Measure]) -> "Plan":
        names = [each.name for each in measures]
        always = tree.Within(tree.Value(names[0], False), (), True)
        added = [(each, asked.formulas[each.name]) for each in asked.added] or [(YesNo(""), always)]
        numbers = [float(bool(asked.given or asked.added)), float(bool(asked.added))]
        shapes = [
            _flattened(each, names, numbers) for each in (asked.given or always, *(f for _, f in added))
        ]
        kinds = ("truth" if isinstance(m, YesNo) else "whole" if is_whole(m) else "amount" for m, _ in added)
        return cls((shapes[0], *zip(kinds, shapes[1:], strict=True)), np.array(numbers))


def _flattened(formula: tree.Formula, names: list[str], numbers: list[float]) -> Shape:
    """Adds the formula's numbers, in the order in which `_Writer` takes them."""
    parts = [_flattened(part, names, numbers) for part in formula.parts]
    if isinstance(formula, tree.Within):
        cuts = [*formula.cuts, math.inf, math.inf][: max(2, len(formula.cuts))]
        numbers += [formula.below, *map(float, cuts)]
        return ("within", *parts, len(cuts))
    if isinstance(formula, tree.Value):
        numbers.append(names.index(formula.name))
    elif isinstance(formula, tree.Constant):
        numbers.append(float(formula.number))
    elif isinstance(formula, tree.Sum):
        numbers.append(0.0 if formula.whole else tree.ROUNDING)
    numbers.append(_EXACT_WHOLES if formula.whole else math.inf)
    return (type(formula).__name__.lower(), *parts)


class _Writer:
    """`write` gives a formula's value, and whether it is sound, which it is unless Python would differ."""

    def __init__(self, builder: Any, plan: Any, values: Any) -> None:
        self._builder, self._values = builder, values
        self._size = builder.module.declare_intrinsic("llvm.fabs", [DOUBLE])
        self._numbers: Iterator[Any] = (
            builder.load(builder.gep(plan, [I64(at)])) for at in range(_HEAD, 10**6)
        )

    def is_true(self, value: Any) -> Any:
        return self._builder.fcmp_ordered("!=", value, DOUBLE(0))

    def write(self, shape: Shape) -> tuple[Any, Any]:
        b, kind = self._builder, shape[0]
        if kind == "within":
            subject, sound = self.write(shape[1])
            truth = self.is_true(next(self._numbers))
            for _ in range(shape[2]):
                truth = b.xor(truth, b.fcmp_ordered(">=", subject, next(self._numbers)))
            return b.uitofp(truth, DOUBLE), sound
        if kind in ("value", "constant"):
            value, sound = next(self._numbers), I1(1)
            value = b.load(b.gep(self._values, [b.fptosi(value, I64)])) if kind == "value" else value
        else:
            value, sound = self._operation(kind, *self.write(shape[1]), *self.write(shape[2]))
        return value, b.and_(sound, b.fcmp_ordered("<", b.call(self._size, [value]), next(self._numbers)))

    def _operation(
        self, kind: str, left: Any, left_sound: Any, right: Any, right_sound: Any
    ) -> tuple[Any, Any]:
        b = self._builder
        if kind in ("both", "either"):
            decided = self.is_true(left) if kind == "either" else b.not_(self.is_true(left))
            return b.select(decided, left, right), b.and_(left_sound, b.or_(decided, right_sound))
        value = {"sum": b.fadd, "product": b.fmul, "quotient": b.fdiv}[kind](left, right)
        if kind == "sum":
            size, blur = b.call(self._size, [value]), b.fmul(next(self._numbers), b.call(self._size, [right]))
            cancels = (b.fcmp_ordered("<=", size, most) for most in (blur, DOUBLE(tree.MOST_ROUNDING)))
            value = b.select(b.and_(*cancels), DOUBLE(0), value)
        return value, b.and_(left_sound, right_sound)


def answerer(shape: Shape) -> Any:
    """A function that records all of a finished trial but the puzzle's own measures, and gives its status."""

    @intrinsic
    def answer(
        _: Any,
        counts: Any,
        examples: Any,
        sums: Any,
        firsts: Any,
        table: Any,
        plan: Any,
        outcome: Any,
        trial: Any,
    ) -> Any:
        if not all(isinstance(kind, types.Boolean | types.Integer | types.Float) for kind in outcome):
            return None
        signature = types.int32(counts, examples, sums, firsts, table, plan, outcome, types.int64)
        return signature, lambda *arguments: _emit(shape, *arguments)

    return answer


def _emit(shape: Shape, context: Any, b: Any, signature: Any, args: Any) -> Any:
    arrays = [
        context.make_array(kind)(context, b, each)
        for kind, each in zip(signature.args[:6], args, strict=False)
    ]
    firsts, table, plan = arrays[3:]
    kinds, trial = signature.args[6], args[7]
    own, recorder = len(kinds), Recorder(b, (each.data for each in arrays[:3]), trial)
    values = cgutils.alloca_once(b, DOUBLE, own + len(shape) - 1)
    for row, kind in enumerate(kinds):
        b.store(
            context.cast(b, b.extract_value(args[6], row), kind, types.float64), b.gep(values, [I64(row)])
        )
    writer = _Writer(b, plan.data, values)
    kept, sound = writer.write(shape[0])
    kept, answers = writer.is_true(kept), []
    for row, (_, part) in enumerate(shape[1:], own):
        value, is_sound = writer.write(part)
        b.store(value, b.gep(values, [I64(row)]))
        answers.append(value)
        sound = b.and_(sound, b.or_(b.not_(kept), is_sound))
    with b.if_then(b.and_(kept, sound)):
        any_added = writer.is_true(b.load(b.gep(plan.data, [I64(_ANY_ADDED)])))
        with b.if_then(any_added):
            for row, ((kind, _), value) in enumerate(zip(shape[1:], answers, strict=True), own):
                if kind == "truth":
                    recorder.small(I64(row), b.zext(writer.is_true(value), I64))
                else:
                    (recorder.whole_float if kind == "whole" else recorder.amount)(I64(row), value)
        with b.if_then(b.icmp_signed("<=", trial, I64(tally.FIRSTS)), likely=False):
            rows = b.select(any_added, I64(own + len(answers)), I64(own))
            cgutils.memcpy(b, b.gep(firsts.data, [b.mul(b.sub(trial, I64(1)), rows)]), values, rows)
        with b.if_then(b.icmp_signed(">", table.nitems, I64(0))):
            recorder.pair(table.data, values)
    status = b.select(kept, I32(exits.FINISHED), I32(exits.SET_ASIDE))
    return b.select(sound, status, I32(exits.STRAYED))
