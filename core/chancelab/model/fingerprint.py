"""One 64-bit number for all that a player knows at a decision. Compiled rules work out the same number.

Equal numbers agree whatever their types, and so do lists, tuples and arrays. A float is first rounded to 12
digits, so that it agrees with the fraction that it stands for.
"""

import math
import struct
import zlib
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import lru_cache
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any

import numpy as np

from chancelab.model.stream import GAMMA, MASK, mix

OPEN, CLOSE, WORD, FLOAT, NOTHING = (0x5A17_0000_0000_0000 + 0x0101_0101_0101 * tag for tag in range(1, 6))
DROPPED_BITS = 12


def fold(state: Any, number: Any) -> Any:
    """Either may also be an array of `uint64`."""
    return mix((state + GAMMA & MASK) ^ number)


@lru_cache(maxsize=4096)
def word_code(text: str) -> int:
    code = 0
    for letter in text:
        code = fold(code, ord(letter))
    return code


def fed(state: int, value: Any) -> int:
    """Raises `TypeError` for what a player cannot be said to see."""
    if type(value) is int or isinstance(value, Integral | np.bool_):
        return int(fold(state, int(value) & MASK))
    if isinstance(value, str | Enum):
        return int(fold(fold(state, WORD), word_code(value if isinstance(value, str) else value.name)))
    if isinstance(value, Real):
        return _fed_float(state, float(value))
    if value is None:
        return int(fold(state, NOTHING))
    if isinstance(value, Mapping | set | frozenset):
        value = sorted(value.items() if isinstance(value, Mapping) else value)
    if not isinstance(value, Iterable):
        raise TypeError(
            f"the options of a decision, and what the player sees, must be numbers, words or tuples of them, "
            f"not a {type(value).__name__}"
        )
    state = fold(state, OPEN)
    for item in value:
        state = fed(state, item)
    return int(fold(state, CLOSE))


def _fed_float(state: int, value: float) -> int:
    (bits,) = struct.unpack("Q", struct.pack("d", value))
    bits = (bits + (1 << DROPPED_BITS - 1) >> DROPPED_BITS << DROPPED_BITS) & MASK
    (rounded,) = struct.unpack("d", struct.pack("Q", bits))
    if abs(rounded) < 2.0**62 and math.floor(rounded) == rounded:
        return int(fold(state, int(rounded) & MASK))
    return int(fold(fold(state, FLOAT), bits))


def place_of(file: str, last_line: int | None, last_column: int | None) -> int:
    """The number of a call, from where it ends."""
    name = zlib.crc32(PurePath(file).name.encode(errors="replace")) >> 6
    return name << 36 | (last_line or 0) << 16 | (last_column or 0) & 0xFFFF
