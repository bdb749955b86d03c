"""The compiled functions that `everyday` makes a puzzle file's rules call."""

from typing import Any

import numpy as np
from numba import carray, types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from chancelab.runners.simulate.everyday import PREFIX
from chancelab.runners.simulate.native import I8, I64, INLINE, jitable

_STACK_WORDS = 1024


@jitable
def any_of(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@jitable
def all_of(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


@jitable
def index_of(items: Any, wanted: Any) -> int:
    for index, item in enumerate(items):
        if item == wanted:
            return index
    raise ValueError("there is no such item")


@jitable
def if_set(is_set: bool, value: Any) -> Any:
    if not is_set:
        raise UnboundLocalError("a variable has no value yet")
    return value


def _stack_room(_: Any) -> Any:
    """Memory in the frame of the function that calls this."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            room = builder.alloca(I64, size=cgutils.intp_t(_STACK_WORDS))
        return builder.bitcast(room, I8.as_pointer())

    return types.voidptr(), emit


def zeros(room: Any, shape: Any, dtype: Any) -> Any:
    """`np.zeros`, inside `room` if it fits."""
    raise NotImplementedError


def _zeros(room: Any, shape: Any, dtype: Any) -> Any:
    if not isinstance(shape, types.Integer) or not isinstance(dtype, types.NumberClass):
        return lambda room, shape, dtype: np.zeros(shape, dtype)
    most = 8 * _STACK_WORDS // np.dtype(str(dtype.dtype)).itemsize

    def small(room: Any, shape: Any, dtype: Any) -> Any:
        if not 0 <= shape <= most:
            return np.zeros(shape, dtype)
        array = carray(room, shape, dtype)
        for index in range(shape):
            array[index] = 0
        return array

    return small


overload(zeros, jit_options=INLINE, strict=False)(_zeros)

HELPERS = {PREFIX + helper.__name__: helper for helper in (any_of, all_of, index_of, if_set, zeros)}
HELPERS[f"{PREFIX}stack_room"] = intrinsic(_stack_room)
