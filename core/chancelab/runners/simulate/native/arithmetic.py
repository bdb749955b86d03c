"""Sums, products, extremes and the `math` that Numba lacks, each to Python's last digit."""

import math
import sys
from functools import partial
from typing import Any

import numpy as np
from numba import types

from chancelab.runners.simulate.native.containers import item_type
from chancelab.runners.simulate.native.exits import require
from chancelab.runners.simulate.native.overloads import INLINE, by_type, jitable

COMPENSATED = sys.version_info >= (3, 12)
"""Whether Python's `sum` carries the rounding error of floats along."""
_BLOCK = 128


@by_type
def add_up(total: Any, error: Any, item: Any) -> Any:
    """One step of `sum`: the new total, and what it has lost to rounding so far, by Neumaier's method."""

    def carefully(total: Any, error: Any, item: Any) -> Any:
        after = total + item
        lost = (total - after) + item if abs(total) >= abs(item) else (item - after) + total
        return after, error + lost

    if COMPENSATED and isinstance(item, types.Float):
        return carefully
    return lambda total, error, item: (total + item, error)


@by_type
def summed(total: Any, error: Any) -> Any:
    if COMPENSATED and isinstance(total, types.Float):
        return lambda total, error: total + error if math.isfinite(error) else total
    return lambda total, error: total


def _is_unordered_floats(items: Any) -> bool:
    return isinstance(items, types.Set) and isinstance(items.dtype, types.Float)


@by_type
def total_of(items: Any, start: Any = 0) -> Any:
    def plainly(items: Any, start: Any = 0) -> Any:
        total = start
        for item in items:
            total = total + item
        return total

    def carefully(items: Any, start: Any = 0) -> Any:
        total, error = start, 0.0
        for item in items:
            total, error = add_up(total, error, item)
        return summed(total, error)

    if _is_unordered_floats(items):
        return None
    is_floats = isinstance(item_type(items), types.Float) and not isinstance(items, types.Array)
    return carefully if COMPENSATED and is_floats else plainly


@by_type
def product_of(items: Any, start: Any = 1) -> Any:
    def multiplied(items: Any, start: Any = 1) -> Any:
        product = start
        for item in items:
            product = product * item
        return product

    return None if _is_unordered_floats(items) else multiplied


@by_type
def array_total(items: Any) -> Any:
    """`np.sum`, which adds floats in eight lanes, and halves a long array."""

    if isinstance(getattr(items, "dtype", None), types.Float):
        return lambda items: _float_total(np.asarray(items).ravel())
    return lambda items: total_of(np.asarray(items).ravel())


@jitable
def _block_total(values: Any) -> float:
    total, whole = 0.0, len(values) // 8 * 8
    if whole:
        lanes = values[:8].copy()
        for index in range(8, whole):
            lanes[index % 8] += values[index]
        total = ((lanes[0] + lanes[1]) + (lanes[2] + lanes[3])) + (
            (lanes[4] + lanes[5]) + (lanes[6] + lanes[7])
        )
    for index in range(whole, len(values)):
        total += values[index]
    return total


@jitable
def _float_total(values: Any) -> Any:
    if len(values) <= _BLOCK:
        return _block_total(values)
    sums, waiting = [0.0], [(0, len(values))]
    while waiting:
        start, size = waiting.pop()
        half = size // 16 * 8
        if size > _BLOCK:  # A size of 0 stands for adding the last two sums.
            waiting.extend([(0, 0), (start + half, size - half), (start, half)])
        elif size:
            sums.append(_block_total(values[start : start + size]))
        else:
            sums.append(sums.pop() + sums.pop())
    return sums[-1]


@jitable
def array_mean(items: Any) -> float:
    values = np.asarray(items)
    return float(array_total(values) / values.size)


@jitable
def array_product(items: Any) -> Any:
    return product_of(np.asarray(items).ravel())


def _extreme(is_better: Any) -> Any:
    def best(items: Any) -> Any:
        loop = iter(items)
        result = next(loop)
        for item in loop:
            if is_better(item, result):
                result = item
        return result

    def best_pair(pairs: Any) -> Any:
        key, result = pairs[0]
        for other, item in pairs:
            if is_better(other, key):
                key, result = other, item
        return result

    return jitable(best), jitable(best_pair)


highest, highest_by = _extreme(jitable(lambda one, other: one > other))
lowest, lowest_by = _extreme(jitable(lambda one, other: one < other))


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


@by_type
def rounded(number: Any, digits: Any) -> Any:
    """Python rounds the number's exact value, which scaling it first would blur near a half."""

    def to_places(number: Any, digits: Any) -> Any:
        require(0 <= digits <= 15)
        scale = float(10**digits)
        scaled = number * scale
        require(abs(scaled) < 2.0**40)
        nearest = np.rint(scaled)
        if abs(scaled - nearest) == 0.5:  # Exactly a half only if the number is a short binary fraction.
            require(number * 4096 == np.rint(number * 4096) and digits <= 5)
        return nearest / scale

    def whole(number: Any, digits: Any) -> Any:
        require(digits >= 0)
        return number

    return to_places if isinstance(number, types.Float) else whole


def _of_whole_numbers(body: Any) -> Any:
    def choose(*given: Any) -> Any:
        return body if all(isinstance(kind, types.Integer | types.Boolean) for kind in given) else None

    choose.__name__ = body.__name__
    return by_type(choose)


@_of_whole_numbers
def perm(n: int, k: int) -> int:
    require(n >= 0 and k >= 0)
    ways = int(k <= n)
    for index in range(k if k <= n else 0):
        ways *= n - index
    return ways


@_of_whole_numbers
def factorial(n: int) -> Any:
    return perm(n, n)


@_of_whole_numbers
def comb(n: int, k: int) -> int:
    require(n >= 0 and k >= 0)
    ways = int(k <= n)
    for index in range(1, min(k, n - k) + 1):
        common = math.gcd(ways, index)
        ways = ways // common * ((n - index + 1) // (index // common))
    return ways


@_of_whole_numbers
def isqrt(n: int) -> int:
    require(n < 2**52)
    return int(math.sqrt(n))


@_of_whole_numbers
def lcm(one: int, other: int) -> int:
    return abs(one // math.gcd(one, other) * other) if one and other else 0


@jitable
def logarithm(number: float, base: float) -> float:
    return math.log(number) / math.log(base)


@jitable
def inverse_power(base: float, exponent: float) -> Any:
    require(exponent <= 0)
    return float(base) ** exponent


@by_type
def plain_power(base: Any, exponent: Any) -> Any:
    """The function `pow`, which unlike `**` is left as Python has it."""

    def of_floats(base: Any, exponent: Any) -> Any:
        result = math.pow(base, exponent)
        require(abs(result) < 2.0**53 or base != np.floor(base))  # Python may have had whole numbers here.
        return result

    kinds = (base, exponent)
    if not all(isinstance(kind, types.Integer | types.Float | types.Boolean) for kind in kinds):
        return None
    is_float = any(isinstance(kind, types.Float) for kind in kinds)
    return of_floats if is_float else lambda base, exponent: base**exponent


@partial(jitable, options=INLINE)
def _square(number: float) -> tuple[float, float]:
    """The square, and what rounding took from it, by Dekker's method."""
    spread = number * 134217729.0
    high = spread - (spread - number)
    low, square = number - high, number * number
    return square, ((high * high - square) + 2.0 * high * low) + low * low


@partial(jitable, options=INLINE)
def length_of(sides: Any) -> Any:
    """`math.hypot`, which gives the nearest float where C's may not. Strays if that is too close to call."""
    total = lost = 0.0
    for side in sides:
        require(side == 0 or 1e-100 < abs(side) < 1e100)
        square, rest = _square(side)
        after = total + square
        lost += rest + ((max(total, square) - after) + min(total, square))
        total = after
    if total == 0:
        return 0.0
    root = math.sqrt(total)
    square, rest = _square(root)
    step = ((total - square) + (lost - rest)) / (2.0 * root)
    require(root + step * 0.999999 == root + step * 1.000001)
    return root + step


@by_type
def distance(one: Any, other: Any) -> Any:
    """`math.dist`, of tuples."""
    if not (
        isinstance(one, types.BaseTuple) and isinstance(other, types.BaseTuple) and len(one) == len(other) > 0
    ):
        return None
    sides = "".join(f"float(one[{index}]) - float(other[{index}]), " for index in range(len(one)))
    return eval(f"lambda one, other: length_of(({sides}))", globals())
