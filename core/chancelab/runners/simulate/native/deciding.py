"""Compiled decisions: the fingerprint of an offer, as `model/fingerprint.py` has it, and a table of choices.

The table is one array: a shift, then for each value of a key's top bits the place of the first key that has
them, then each key in rising order with its choice. A key that is not there leaves the trial to Python.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from chancelab.model import stream
from chancelab.model.fingerprint import CLOSE, DROPPED_BITS, FLOAT, NOTHING, OPEN, WORD, word_code
from chancelab.model.strategy import Strategy
from chancelab.model.trial import indexed
from chancelab.runners.simulate.native.constants import LookupType
from chancelab.runners.simulate.native.containers import sure
from chancelab.runners.simulate.native.exits import require
from chancelab.runners.simulate.native.overloads import by_type, method
from chancelab.runners.simulate.native.trial import CHOICES, I64, TRIAL, TrialType, emit_mix, field
from chancelab.runners.simulate.native.words import WordType

_DEEPEST = 4


def choice_table(strategy: Strategy | None) -> NDArray[np.int64]:
    keys, choices = np.zeros(0, np.uint64), np.zeros(0, np.int16)
    if strategy and strategy.sheets:
        keys, rows = strategy.index
        choices = np.concatenate([sheet.choices for sheet in strategy.sheets])[rows]
    bits = max(1, len(keys).bit_length())
    firsts = keys.searchsorted(np.arange(2**bits, dtype=np.uint64) << np.uint64(64 - bits))
    entries = np.stack([keys.view(np.int64), choices], axis=1).ravel()
    return np.concatenate([[64 - bits], 1 + len(firsts) + 2 * firsts, entries, [-1, -1]]).astype(np.int64)


def _whole(body: Any, *kinds: Any) -> Any:
    """The result of an intrinsic whose `body` makes a whole number from a builder and its arguments."""
    return types.int64(*kinds), lambda context, builder, signature, args: body(builder, *args)


@intrinsic
def _fold(_: Any, state: Any, number: Any) -> Any:
    def body(builder: Any, state: Any, number: Any) -> Any:
        return emit_mix(builder, builder.xor(builder.add(state, I64(stream.GAMMA)), number))

    return _whole(body, types.int64, types.int64)


@intrinsic
def _word_code(_: Any, word: Any) -> Any:
    codes = list(map(word_code, word.vocabulary))
    return _whole(lambda builder, place: word.look_up(builder, "codes", codes, place), word)


@intrinsic
def _rounded_bits(_: Any, value: Any) -> Any:
    def body(builder: Any, value: Any) -> Any:
        raised = builder.add(builder.bitcast(value, I64), I64(1 << DROPPED_BITS - 1))
        return builder.and_(raised, I64(-1 << DROPPED_BITS))

    return _whole(body, types.float64)


@intrinsic
def _as_float(_: Any, bits: Any) -> Any:
    return types.float64(types.int64), lambda context, builder, signature, args: builder.bitcast(
        args[0], ir.DoubleType()
    )


@intrinsic
def _entry(_: Any, trial: Any, at: Any) -> Any:
    def body(builder: Any, trial: Any, at: Any) -> Any:
        return builder.load(builder.gep(builder.load(field(builder, trial, CHOICES)), [at]))

    return _whole(body, TRIAL, types.int64)


@intrinsic
def _top(_: Any, key: Any, shift: Any) -> Any:
    return _whole(lambda builder, key, shift: builder.lshr(key, shift), types.int64, types.int64)


@intrinsic
def _is_below(_: Any, one: Any, other: Any) -> Any:
    signature = types.boolean(types.int64, types.int64)
    return signature, lambda context, builder, signature, args: builder.icmp_unsigned("<", *args)


def _fed_float(state: Any, value: Any) -> Any:
    bits = _rounded_bits(value)
    rounded = _as_float(bits)
    if abs(rounded) < 2.0**62 and np.floor(rounded) == rounded:
        return _fold(state, int(rounded))
    return _fold(_fold(state, FLOAT), bits)


def _fed_text(state: Any, value: Any) -> Any:
    code = 0
    for letter in value:
        code = _fold(code, ord(letter))
    return _fold(_fold(state, WORD), code)


def _feeder(depth: int) -> Any:
    """Numba takes a function that calls itself for recursion, so each depth of nesting has its own."""
    inner = _feeder(depth - 1) if depth else None

    def items(state: Any, value: Any) -> Any:
        state = _fold(state, OPEN)
        for item in indexed(value):
            state = inner(state, item)  # type: ignore[misc]
        return _fold(state, CLOSE)

    def fed(state: Any, value: Any) -> Any:
        if isinstance(value, types.Integer | types.Boolean):
            return lambda state, value: _fold(state, value)
        if isinstance(value, types.IntEnumMember):
            return lambda state, value: _fold(state, value.value)
        if isinstance(value, WordType):
            return lambda state, value: _fold(_fold(state, WORD), _word_code(value))
        if isinstance(value, types.Float | types.UnicodeType):
            return _fed_float if isinstance(value, types.Float) else _fed_text
        if isinstance(value, types.NoneType):
            return lambda state, value: _fold(state, NOTHING)
        if not inner or isinstance(value, types.DictType) or (isinstance(value, LookupType) and value.value):
            return None
        if isinstance(value, types.Optional):
            return lambda state, value: _fold(state, NOTHING) if value is None else inner(state, sure(value))
        if isinstance(value, types.BaseTuple):
            code = "_fold(state, OPEN)"
            for at in range(len(value)):
                code = f"inner({code}, value[{at}])"
            return eval(f"lambda state, value: _fold({code}, CLOSE)", globals() | {"inner": inner})
        return items

    return by_type(fed)


_fed = _feeder(_DEEPEST)


@method(TrialType, "decide_at")
def _decide_at(self: Any, place: Any, options: Any, sees: Any = (), player: Any = 0) -> Any:
    offered = indexed(options)
    key = _fed(_fed(_fed(_fed(0, place), player), offered), sees)
    at = _entry(self, 1 + _top(key, _entry(self, 0)))
    while _is_below(_entry(self, at), key):
        at += 2
    choice = _entry(self, at + 1)
    require(_entry(self, at) == key and choice >= 0)
    return offered[choice]
