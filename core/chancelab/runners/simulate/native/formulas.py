"""Works out the formulas of questions as LLVM code.

The code depends only on their *shape*. Their numbers and signs come from an array, so a changed threshold
compiles nothing. In a *loose* shape the measures come from there too, which makes all sentences alike.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from chancelab.questions import formula as tree
from chancelab.runners.simulate.native.trial import DOUBLE, I1, I64

Shape = tuple[Any, ...]

_EXACT_WHOLES = 2.0**53
"""Floats hold every whole number below this. A trial that goes beyond it is left to Python."""


def flattened(
    formula: tree.Formula, names: Sequence[str], numbers: list[float], loose: bool, checked: bool
) -> Shape:
    """Adds the formula's numbers, in the order in which `Writer` takes them.

    Measures that are not `checked` are trusted to be finite and of a modest size.
    """
    parts = [flattened(part, names, numbers, loose, checked) for part in formula.parts]
    limit = _EXACT_WHOLES if formula.whole else math.inf
    if isinstance(formula, tree.Within):
        cuts = [*formula.cuts, math.inf, math.inf][: max(2, len(formula.cuts))]
        numbers += [formula.below, *map(float, cuts)]
        return ("within", *parts, len(cuts))
    if isinstance(formula, tree.Value):
        numbers += [names.index(formula.name), limit]
        return "value", None if loose else names.index(formula.name), checked
    if isinstance(formula, tree.Constant):
        numbers.append(float(formula.number))
        return "constant", abs(formula.number) < limit
    return type(formula).__name__.lower(), *parts, formula.whole


class Writer:
    """`write` gives a formula's value, and whether it is sound, which it is unless Python would differ.

    `measure` gives one as a float, by its row or by code that works out its row.
    """

    def __init__(self, builder: Any, plan: Any, start: int, measure: Callable[[Any], Any]) -> None:
        self._builder, self._measure = builder, measure
        self._size = builder.module.declare_intrinsic("llvm.fabs", [DOUBLE])
        self._numbers: Iterator[Any] = (builder.load(builder.gep(plan, [I64(at)])) for at in count(start))

    def is_true(self, value: Any) -> Any:
        return value if value.type == I1 else self._builder.fcmp_unordered("!=", value, DOUBLE(0))

    def number(self, value: Any) -> Any:
        return self._builder.uitofp(value, DOUBLE) if value.type == I1 else value

    def _is_under(self, value: Any, limit: Any) -> Any:
        return self._builder.fcmp_ordered("<", self._builder.call(self._size, [value]), limit)

    def write(self, shape: Shape) -> tuple[Any, Any]:
        b, kind = self._builder, shape[0]
        if kind == "constant":
            return next(self._numbers), I1(shape[1])
        if kind == "value":
            row, limit = next(self._numbers), next(self._numbers)
            value = self._measure(b.fptosi(row, I64) if shape[1] is None else shape[1])
            return value, self._is_under(value, limit) if shape[2] else I1(1)
        left, sound = self.write(shape[1])
        if kind == "within":
            truth = self.is_true(next(self._numbers))
            for _ in range(shape[2]):
                truth = b.xor(truth, b.fcmp_ordered(">=", self.number(left), next(self._numbers)))
            return truth, sound
        right, right_sound = self.write(shape[2])
        if kind in ("both", "either"):
            left, right = self.is_true(left), self.is_true(right)
            value, decided = (
                (b.or_(left, right), left) if kind == "either" else (b.and_(left, right), b.not_(left))
            )
            return value, b.and_(sound, b.or_(decided, right_sound))
        value = self._operation(kind, self.number(left), self.number(right), is_whole=shape[3])
        is_held = self._is_under(value, DOUBLE(_EXACT_WHOLES if shape[3] else math.inf))
        return value, b.and_(b.and_(sound, right_sound), is_held)

    def _operation(self, kind: str, left: Any, right: Any, is_whole: bool) -> Any:
        b = self._builder
        value = {"sum": b.fadd, "product": b.fmul, "quotient": b.fdiv}[kind](left, right)
        if kind != "sum" or is_whole:
            return value
        size, blur = b.call(self._size, [value]), b.fmul(DOUBLE(tree.ROUNDING), b.call(self._size, [right]))
        cancels = (b.fcmp_ordered("<=", size, most) for most in (blur, DOUBLE(tree.MOST_ROUNDING)))
        return b.select(b.and_(*cancels), DOUBLE(0), value)
