"""Small arrays on the stack, which spare each trial an allocation."""

from typing import Any

import numpy as np
from numba import carray, types
from numba.core import cgutils
from numba.extending import intrinsic

from chancelab.runners.simulate.native.overloads import by_type
from chancelab.runners.simulate.native.sequences import I64

_STACK_WORDS = 1024


@intrinsic
def stack_room(_: Any) -> Any:
    """Memory in the frame of the function that calls this."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            room = builder.alloca(I64, size=cgutils.intp_t(_STACK_WORDS))
        return builder.bitcast(room, cgutils.voidptr_t)

    return types.voidptr(), emit


@intrinsic
def _clear(_: Any, room: Any, size: Any) -> Any:
    """A loop would be checked at each index, and take as long as a short trial."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.memset(builder, args[0], args[1], 0)
        return context.get_dummy_value()

    return types.void(types.voidptr, types.intp), emit


@by_type
def zeros_in(room: Any, shape: Any, dtype: Any) -> Any:
    """`np.zeros`, inside `room` if it fits."""
    if not isinstance(shape, types.Integer) or not isinstance(dtype, types.NumberClass):
        return lambda room, shape, dtype: np.zeros(shape, dtype)
    width = np.dtype(str(dtype.dtype)).itemsize
    most = 8 * _STACK_WORDS // width

    def small(room: Any, shape: Any, dtype: Any) -> Any:
        if not 0 <= shape <= most:
            return np.zeros(shape, dtype)
        _clear(room, shape * width)
        return carray(room, shape, dtype)

    return small
