"""The compiled `Trial`: a few words on the stack, which end up in registers once all is inlined."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, overload_attribute, register_model

from chancelab.model import stream
from chancelab.model.hand import hand
from chancelab.model.trial import DRAWS, Trial
from chancelab.runners.simulate.native.exits import HALTED, SET_ASIDE, leave_if
from chancelab.runners.simulate.native.overloads import method

I1, I8, I32, I64, I128 = (ir.IntType(bits) for bits in (1, 8, 32, 64, 128))
DOUBLE = ir.DoubleType()
STATE, START, TURNS, CAP, STOP, TABLES, CHOICES = range(7)
_LAYOUT = ir.LiteralStructType([I64, I64, I64, I64, I8.as_pointer(), I32.as_pointer(), I64.as_pointer()])

_TURNS_PER_CHECK = 256
MOST_TURNS = 2**30
"""A trial whose `while` loops turn more often than this is left to Python, which tells where it is stuck."""
_GAMMA_INVERSE = pow(stream.GAMMA, -1, 2**64)


class TrialType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Trial")


@register_model(TrialType)
class _TrialModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _LAYOUT.as_pointer())


TRIAL = TrialType()


def field(builder: Any, trial: Any, index: int) -> Any:
    return builder.gep(trial, [I32(0), I32(index)], inbounds=True)


def emit_mix(builder: Any, state: Any) -> Any:
    for shift, factor in stream.MIXERS:
        state = builder.mul(builder.xor(state, builder.lshr(state, I64(shift))), I64(factor))
    return builder.xor(state, builder.lshr(state, I64(stream.LAST_SHIFT)))


def _word(builder: Any, trial: Any) -> Any:
    place = field(builder, trial, STATE)
    state = builder.add(builder.load(place), I64(stream.GAMMA))
    builder.store(state, place)
    return emit_mix(builder, state)


def emit_below(builder: Any, trial: Any, bound: Any) -> Any:
    """The code of `Trial._below`. The division hides behind a test that almost never passes."""
    result = cgutils.alloca_once(builder, I64)

    def draw() -> Any:
        product = builder.mul(builder.zext(_word(builder, trial), I128), builder.zext(bound, I128))
        builder.store(builder.trunc(builder.lshr(product, I128(64)), I64), result)
        return builder.trunc(product, I64)

    low = draw()
    with builder.if_then(builder.icmp_unsigned("<", low, bound), likely=False):
        biased = builder.urem(builder.neg(bound), bound)
        again, done = builder.append_basic_block("again"), builder.append_basic_block("unbiased")
        builder.cbranch(builder.icmp_unsigned("<", low, biased), again, done)
        builder.position_at_end(again)
        builder.cbranch(builder.icmp_unsigned("<", draw(), biased), again, done)
        builder.position_at_end(done)
    return builder.load(result)


@intrinsic
def new_trial(_: Any, cap: Any, stop: Any, tables: Any, choices: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        trial = cgutils.alloca_once(builder, _LAYOUT)
        builder.store(args[0], field(builder, trial, CAP))
        for index, kind, array in zip((STOP, TABLES, CHOICES), signature.args[1:], args[1:], strict=True):
            builder.store(
                context.make_array(kind)(context, builder, array).data, field(builder, trial, index)
            )
        return trial

    return TRIAL(types.int64, stop, tables, choices), emit


@intrinsic
def begin(_: Any, trial: Any, key: Any, number: Any) -> Any:
    """Start trial `number`, as `stream.trial_state` does."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        trial, key, number = args
        state = emit_mix(builder, builder.add(key, builder.mul(number, I64(stream.GAMMA))))
        for index, value in ((STATE, state), (START, state), (TURNS, I64(0))):
            builder.store(value, field(builder, trial, index))
        return context.get_dummy_value()

    return types.void(TRIAL, types.uint64, types.int64), emit


def _within_cap(builder: Any, trial: Any) -> Any:
    """Each draw adds `GAMMA` to the state, so the state itself counts them."""
    state, start, cap = (builder.load(field(builder, trial, index)) for index in (STATE, START, CAP))
    return builder.icmp_unsigned("<=", builder.mul(builder.sub(state, start), I64(_GAMMA_INVERSE)), cap)


@intrinsic
def within_cap(_: Any, trial: Any) -> Any:
    return types.boolean(TRIAL), lambda context, builder, signature, args: _within_cap(builder, args[0])


@intrinsic
def turn(_: Any, trial: Any) -> Any:
    """Count a turn of a loop. Halts soon after the trial passes its cap or someone raises the stop flag."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (trial,) = args
        turns = builder.add(builder.load(field(builder, trial, TURNS)), I64(1))
        builder.store(turns, field(builder, trial, TURNS))
        is_due = builder.icmp_unsigned("==", builder.and_(turns, I64(_TURNS_PER_CHECK - 1)), I64(0))
        with builder.if_then(is_due, likely=False):
            stop = builder.load_atomic(builder.load(field(builder, trial, STOP)), "monotonic", 1)
            going = builder.and_(builder.icmp_unsigned("==", stop, I8(0)), _within_cap(builder, trial))
            leave_if(builder, builder.not_(going), HALTED)
            leave_if(builder, builder.icmp_unsigned(">", turns, I64(MOST_TURNS)))
        return I1(1)

    return types.boolean(TRIAL), emit


@intrinsic
def put_aside(_: Any, trial: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        leave_if(builder, I1(1), SET_ASIDE)
        return context.get_dummy_value()

    return types.void(TRIAL), emit


@intrinsic
def borrow(_: Any, array: Any) -> Any:
    """The array without its owner, so that threads do not fight over its reference count."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        view = context.make_array(array)(context, builder, args[0])
        view.meminfo, view.parent = view.meminfo.type(None), view.parent.type(None)
        return view._getvalue()

    return array(array), emit


@intrinsic
def unit(_: Any, trial: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.lshr(_word(builder, args[0]), I64(11))
        return builder.fmul(builder.sitofp(bits, DOUBLE), DOUBLE(2.0**-53))

    return types.float64(TRIAL), emit


@intrinsic
def under(_: Any, trial: Any, p: Any) -> Any:
    """`unit() < p` in integers. In a loop the threshold is worked out only once."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        ceiling = builder.module.declare_intrinsic("llvm.ceil", [DOUBLE], ir.FunctionType(DOUBLE, [DOUBLE]))
        threshold = builder.fptosi(builder.call(ceiling, [builder.fmul(args[1], DOUBLE(2.0**53))]), I64)
        return builder.icmp_signed("<", builder.lshr(_word(builder, args[0]), I64(11)), threshold)

    return types.boolean(TRIAL, types.float64), emit


@intrinsic
def below(_: Any, trial: Any, bound: Any) -> Any:
    if not isinstance(bound, types.Integer):
        return None
    return types.int64(TRIAL, types.int64), lambda context, builder, signature, args: emit_below(
        builder, *args
    )


@intrinsic
def fair_streak(_: Any, trial: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(_word(builder, args[0]), I1(0))

    return types.int64(TRIAL), emit


@intrinsic
def up_to_four(_: Any, trial: Any, p: Any) -> Any:
    """Compares one draw with p, p², p³ and p⁴ in a single vector operation."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        trial, p = args
        square = builder.fmul(p, p)
        drawn = builder.sitofp(builder.lshr(_word(builder, trial), I64(11)), DOUBLE)
        powers = draws = ir.VectorType(DOUBLE, 4)(ir.Undefined)
        for lane, power in enumerate((p, square, builder.fmul(square, p), builder.fmul(square, square))):
            powers = builder.insert_element(powers, builder.fmul(power, DOUBLE(2.0**53)), I32(lane))
            draws = builder.insert_element(draws, drawn, I32(lane))
        passed = builder.bitcast(builder.fcmp_ordered("<", draws, powers), ir.IntType(4))
        return builder.ctpop(builder.zext(passed, I64))

    return types.int64(TRIAL, types.float64), emit


method(TrialType, "_unit")(lambda self: unit(self))
method(TrialType, "_under")(lambda self, p: under(self, p))
method(TrialType, "_below")(lambda self, bound: below(self, bound))
method(TrialType, "_fair_streak")(lambda self: fair_streak(self))
method(TrialType, "_up_to_four")(lambda self, p: up_to_four(self, p))
method(TrialType, "_may_go_on")(lambda self: turn(self))
method(TrialType, "_put_aside")(lambda self: put_aside(self))
method(TrialType, "show")(lambda self, step, *pictures: None)
for _name in (*(name for name in DRAWS if name != "sorted_dice"), "given", "_deal", "_pick"):
    method(TrialType, _name)(getattr(Trial, _name))


for _name in ("showing", "playing"):
    overload_attribute(TrialType, _name)(lambda trial: lambda trial: False)


overload(hand, inline="always", strict=False)(lambda items: lambda items: items)
