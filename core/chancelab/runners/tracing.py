"""Watches a puzzle's code line by line, for plays that nobody asked for and that must not get stuck."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import cycle
from types import FrameType
from typing import Any

from chancelab.runners.source_code import is_puzzle_code

_LONGEST_BITS = 50_000
_LOOK_EVERY = 7
_POWER = Fraction.__pow__.__code__


class _OutOfTime(BaseException):
    """Not an `Exception`, so that it is no mistake of the rules."""


@contextmanager
def giving_up_after(
    seconds: float, watch: Callable[[FrameType, str, Any], object] | None = None
) -> Iterator[None]:
    """Leave the block quietly once time is up. `watch` gets each event in the puzzle's code.

    Fractions can double in length at each step, so it is also left once they have grown huge.
    """
    deadline, calls = time.monotonic() + seconds, cycle(range(_LOOK_EVERY))

    def in_rules(frame: FrameType, event: str, value: Any) -> Any:
        if time.monotonic() > deadline:
            raise _OutOfTime
        if watch:
            watch(frame, event, value)
        return in_rules

    def called(frame: FrameType, event: str, value: Any) -> Any:
        module = frame.f_globals.get("__name__")
        if module == "fractions":
            if (frame.f_code is _POWER or not next(calls)) and (
                time.monotonic() > deadline or _is_too_long(frame)
            ):
                raise _OutOfTime
        elif module and is_puzzle_code(frame.f_globals):
            return in_rules(frame, event, value)
        return None

    before = sys.gettrace()
    sys.settrace(called)
    try:
        with suppress(_OutOfTime):
            yield
    finally:
        sys.settrace(before)


def _is_too_long(frame: FrameType) -> bool:
    """Whether an operation on fractions has huge ones to work on, or would make one."""
    values = list(frame.f_locals.values())
    fractions = (each for each in values if isinstance(each, Fraction) and hasattr(each, "denominator"))
    bits = max((max(abs(each.numerator), each.denominator).bit_length() - 1 for each in fractions), default=0)
    power = values[1] if frame.f_code is _POWER and isinstance(values[1], int | Fraction) else 1
    return bool(bits * power > _LONGEST_BITS or bits * power < -_LONGEST_BITS)
