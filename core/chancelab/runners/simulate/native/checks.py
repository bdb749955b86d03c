"""Keeps compiled rules to Python's arithmetic: a trial strays where a machine would give another result."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core import ir as numba_ir

from chancelab.runners.simulate.native.exits import leave_if
from chancelab.runners.simulate.native.pipeline import pipeline
from chancelab.runners.simulate.native.powers import library_power, power
from chancelab.runners.simulate.native.refusals import WaryLower

WITH_NUMPY = "__with_numpy__"
"""The global that tells whether a function comes from a file that uses NumPy."""

I64, DOUBLE = ir.IntType(64), ir.DoubleType()
_EXACT = 2**53
"""Up to here a float holds every whole number."""

_OVERFLOWING = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_BITWISE = (operator.and_, operator.or_, operator.xor, operator.iand, operator.ior, operator.ixor)
_MADE_WHOLE = (int, round, math.floor, math.ceil, math.trunc)
_FLOAT_DRAWS = ("uniform", "normal", "exponential")


def _is_number(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Float | types.Boolean)


def _bare(kind: Any) -> Any:
    return types.unliteral(kind.type if isinstance(kind, types.Optional) else kind)


def _require_below(b: Any, number: Any, bound: float) -> None:
    """NaN is below nothing."""
    size = b.call(b.module.declare_intrinsic("llvm.fabs", [DOUBLE]), [number])
    leave_if(b, b.fcmp_unordered(">=", size, DOUBLE(bound)))


def _require_within(b: Any, whole: Any, kind: Any, low: int, high: int) -> None:
    compare = b.icmp_signed if kind.signed else b.icmp_unsigned
    if low > kind.minval:
        leave_if(b, compare("<", whole, whole.type(low)))
    if high < kind.maxval:
        leave_if(b, compare(">", whole, whole.type(high)))


def _all_within(numbers: Any, bound: int) -> bool:
    within = True
    for number in np.asarray(numbers).flat:
        within &= -bound <= number <= bound
    return within


class _ExactCasts:
    """Stands in for Numba's context where the rules' own values change their type."""

    def __init__(self, context: Any) -> None:
        self._context, self.truncating = context, False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def cast(self, b: Any, value: Any, start: Any, end: Any) -> Any:
        source, target = _bare(start), _bare(end)
        if source != target and isinstance(source, types.BaseTuple) and isinstance(target, types.BaseTuple):
            if not isinstance(start, types.Optional):
                for index, kinds in enumerate(zip(source, target, strict=False)):
                    self.cast(b, b.extract_value(value, index), *kinds)
        elif source != target and _is_number(source) and _is_number(target):
            held = (
                self._context.make_helper(b, start, value).data
                if isinstance(start, types.Optional)
                else value
            )
            self._check(b, held, source, target)
        return self._context.cast(b, value, start, end)

    def _check(self, b: Any, value: Any, source: Any, target: Any) -> None:
        if isinstance(source, types.Integer):
            ends = (-_EXACT, _EXACT) if isinstance(target, types.Float) else (0, 1)
            if isinstance(target, types.Integer):
                ends = target.minval, target.maxval
            _require_within(b, value, source, *ends)
        elif isinstance(source, types.Float) and not isinstance(target, types.Float):
            # Only an array of whole numbers takes a float, and cuts it short.
            allowed = self.truncating and target == types.int64
            _require_below(b, value, _EXACT if allowed else 0)


class CheckedLower(WaryLower):
    context: Any

    def init(self) -> None:
        super().init()
        self.context = _ExactCasts(self.context)
        self._floats = self._sure_floats()
        self._truths = self._numpy_truths()

    def _numpy_truths(self) -> set[str]:
        """The variables that may hold one of NumPy's truth values in Python, where + of two means "or"."""
        if not self.func_ir.func_id.func.__globals__.get(WITH_NUMPY):
            return set()
        assigned = [each for block in self.blocks.values() for each in block.find_insts(numba_ir.Assign)]
        found: set[str] = set()
        while more := {a.target.name for a in assigned if self._may_be_truth(a, found)} - found:
            found |= more
        return found

    def _may_be_truth(self, assignment: Any, found: set[str]) -> bool:
        value = assignment.value
        if isinstance(value, numba_ir.Var):
            return value.name in found
        operation = getattr(value, "op", "")
        if operation in ("binop", "inplace_binop"):
            held = [each.name in found for each in (value.lhs, value.rhs)]
            return (
                any(held) if value.fn in _BITWISE else all(held) and value.fn in (operator.add, operator.iadd)
            )
        if operation == "call" and self.callee(value) in (bool, "coin", "chance"):
            return False
        is_truth = isinstance(_bare(self.typeof(assignment.target.name)), types.Boolean)
        return is_truth and operation != "unary" and not isinstance(value, numba_ir.Const)

    def _sure_floats(self) -> set[str]:
        """The variables that are floats in Python too. Any other float may stand for a whole number."""
        assigned = [each for block in self.blocks.values() for each in block.find_insts(numba_ir.Assign)]
        sure = {
            each.target.name for each in assigned if _bare(self.typeof(each.target.name)) == types.float64
        }
        while doubted := {
            a.target.name for a in assigned if a.target.name in sure and not self._is_float(a.value, sure)
        }:
            sure -= doubted
        return sure

    def _is_float(self, value: Any, sure: set[str]) -> bool:
        if isinstance(value, numba_ir.Var):
            return value.name in sure
        if not isinstance(value, numba_ir.Expr):
            return isinstance(getattr(value, "value", None), float)
        if value.op in ("binop", "inplace_binop"):
            return value.fn in (operator.truediv, operator.itruediv) or bool(
                {value.lhs.name, value.rhs.name} & sure
            )
        if value.op == "call":
            key = self.callee(value)
            return key is float or key in _FLOAT_DRAWS or getattr(key, "__module__", "") == "math"
        if value.op in ("getitem", "static_getitem"):
            return isinstance(self.typeof(value.value.name), types.Array)
        return value.op == "unary" and value.value.name in sure

    def _operands(self, kinds: Any, *variables: Any) -> list[Any]:
        return [self._cast_var(variable, kind) for variable, kind in zip(variables, kinds, strict=False)]

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        self.context.truncating = isinstance(signature.args[0], types.Array) and _is_number(
            _bare(signature.args[2])
        )
        result = super().lower_setitem(target, index, value, signature)
        self.context.truncating = False
        return result

    def lower_binop(self, result_type: Any, expr: Any, op: Any) -> Any:
        b, signature = self.builder, self.fndesc.calltypes[expr]
        given_op, kind = op, signature.return_type
        op = expr.immutable_fn if expr.op == "inplace_binop" else op
        if not all(_is_number(_bare(each)) for each in signature.args):
            if isinstance(kind, types.Array) and isinstance(kind.dtype, types.Integer):
                self._bound_arrays(op, expr)
            return super().lower_binop(result_type, expr, given_op)
        given = self._operands(signature.args, expr.lhs, expr.rhs)
        if isinstance(kind, types.Integer):
            left, right = (
                self.context.cast(b, x, each, kind) for x, each in zip(given, signature.args, strict=True)
            )
            if op is operator.add and {expr.lhs.name, expr.rhs.name} <= self._truths:
                leave_if(b, b.icmp_signed("!=", b.and_(left, right), left.type(0)))
            result = self._whole(op, kind, left, right)
        elif isinstance(kind, types.Float):
            left, right = (
                self.context.cast(b, x, each, kind) for x, each in zip(given, signature.args, strict=True)
            )
            result = self._real(op, left, right, signature.args[1]) or super().lower_binop(
                kind, expr, given_op
            )
            if op is not operator.truediv and not {expr.lhs.name, expr.rhs.name} & self._floats:
                _require_below(b, result, _EXACT)
        else:
            result = None
        if result is None:
            return super().lower_binop(result_type, expr, given_op)
        return self.context.cast(b, result, kind, result_type)

    def _bound_arrays(self, op: Any, expr: Any) -> None:
        """Stray unless the operands are too small to overflow."""
        fixed = expr.static_rhs if isinstance(expr.static_rhs, int) else 62
        bits = {
            operator.add: 61,
            operator.sub: 61,
            operator.mul: 31,
            operator.pow: 62 // max(fixed, 1),
            operator.lshift: 62 - fixed,
        }
        for variable in (expr.lhs, expr.rhs) if op in bits else ():
            kind = _bare(self.typeof(variable.name))
            values = [self._cast_var(variable, kind), I64(2 ** max(bits[op], 0))]
            is_small = self.context.compile_internal(
                self.builder, _all_within, types.boolean(kind, types.int64), values
            )
            leave_if(self.builder, self.builder.not_(is_small))

    def _whole(self, op: Any, kind: Any, left: Any, right: Any) -> Any:
        """The result, or None to leave it to Numba now that the operands have been checked."""
        b = self.builder
        if op in _OVERFLOWING:
            return self._overflowing(_OVERFLOWING[op], kind, left, right)
        if op is operator.pow:
            return self._power(kind, left, right)
        if op in (operator.lshift, operator.rshift):
            leave_if(b, b.icmp_unsigned(">=", right, right.type(kind.bitwidth - 1)))
            if op is operator.lshift:
                return self._overflowing("mul", kind, left, b.shl(right.type(1), right))
        elif op in (operator.floordiv, operator.mod) and kind.signed:
            leave_if(b, b.icmp_signed("==", left, left.type(kind.minval)))
        return None

    def _overflowing(self, name: str, kind: Any, left: Any, right: Any) -> Any:
        b = self.builder
        pair = getattr(b, f"{'s' if kind.signed else 'u'}{name}_with_overflow")(left, right)
        leave_if(b, b.extract_value(pair, 1))
        return b.extract_value(pair, 0)

    def _power(self, kind: Any, base: Any, exponent: Any) -> Any:
        b, one = self.builder, base.type(1)
        leave_if(b, b.icmp_signed("<", exponent, one.type(0)))
        # Any base but 0, 1 and −1 overflows within 64 steps, and for those only the parity matters.
        steps = b.select(
            b.icmp_signed(">", exponent, one.type(64)), b.or_(b.and_(exponent, one), one.type(64)), exponent
        )
        result = cgutils.alloca_once_value(b, one)
        with cgutils.for_range(b, steps):
            b.store(self._overflowing("mul", kind, b.load(result), base), result)
        return b.load(result)

    def _real(self, op: Any, left: Any, right: Any, right_kind: Any) -> Any:
        if op is not operator.pow:
            return None
        result = power(self.builder, left, right, isinstance(_bare(right_kind), types.Integer))
        _require_below(self.builder, result, math.inf)
        return result

    def lower_expr(self, result_type: Any, expr: Any) -> Any:
        if expr.op == "unary" and expr.fn is operator.neg:
            self._refuse_lowest(expr.value)
        return super().lower_expr(result_type, expr)

    def _refuse_lowest(self, variable: Any) -> None:
        """The lowest whole number has no opposite."""
        if isinstance(kind := _bare(self.typeof(variable.name)), types.Integer):
            (value,) = self._operands([kind], variable)
            _require_within(
                self.builder, value, kind, *((kind.minval + 1, kind.maxval) if kind.signed else (0, 0))
            )

    def lower_call(self, result_type: Any, expr: Any) -> Any:
        b, key, kinds = self.builder, self.callee(expr), [_bare(self.typeof(each.name)) for each in expr.args]

        def each_float(check: Callable[[Any], None]) -> None:
            for variable, kind in zip(expr.args, kinds, strict=True):
                if kind == types.float64:
                    check(self._cast_var(variable, kind))

        if key is abs or key is math.gcd or key is divmod:
            for variable in expr.args:
                self._refuse_lowest(variable)
        elif key in _MADE_WHOLE:
            if len(kinds) == 1 and isinstance(kinds[0], types.Integer):  # Numba would go by way of a float.
                return self.context.cast(b, self._cast_var(expr.args[0], kinds[0]), kinds[0], result_type)
            each_float(lambda value: _require_below(b, value, _EXACT))
        elif key in (min, max):
            each_float(lambda value: leave_if(b, b.fcmp_unordered("uno", value, value)))
        elif key == "integer" and len(kinds) == 2 and all(kind == types.int64 for kind in kinds):
            low, high = self._operands(kinds, *expr.args)
            self._overflowing("sub", types.int64, high, low)
        if key in (min, max, divmod) and types.float64 in kinds:
            self._operands([types.float64 if _is_number(kind) else kind for kind in kinds], *expr.args)
        if key is math.pow and result_type == types.float64:
            result = library_power(b, *self._operands([types.float64] * 2, *expr.args))
        else:
            result = super().lower_call(result_type, expr)
        if getattr(key, "__module__", "") == "math" and result_type == types.float64:
            _require_below(b, result, math.inf)  # Python raises where C gives NaN or infinity.
        return result


CHECKED, UNCHECKED = pipeline(CheckedLower), pipeline(WaryLower)
