"""Sorting that keeps ties in order, as Python's does."""

from typing import Any

import numpy as np
from numba import types

from chancelab.runners.simulate.native.containers import in_any_order
from chancelab.runners.simulate.native.exits import require
from chancelab.runners.simulate.native.overloads import INLINE, by_type, jitable
from chancelab.runners.simulate.native.sequences import Cards

FEW = 24
"""Up to here, comparing all pairs beats hashing and merging."""


@by_type
def _is_before(one: Any, other: Any) -> Any:
    def floats(one: Any, other: Any) -> Any:
        # Where NaN ends up depends on the very steps of Python's sort.
        require(one == one and other == other)
        return one < other

    return floats if isinstance(one, types.Float) else lambda one, other: one < other


def _sorter(key: Any) -> Any:
    """A stable sort in place by `key(item)`: by insertion in short stretches, which are then merged."""

    def sort(items: Any, reverse: Any) -> None:
        size = len(items)
        for index in range(1, size):
            item, place = items[index], index
            while place % FEW and (
                _is_before(key(items[place - 1]), key(item))
                if reverse
                else _is_before(key(item), key(items[place - 1]))
            ):
                items[place] = items[place - 1]
                place -= 1
            items[place] = item
        width = FEW
        while width < size:
            old = in_any_order(items)
            for start in range(0, size - width, 2 * width):
                left, right, end = start, start + width, min(start + 2 * width, size)
                for place in range(start, end):
                    overtakes = right < end and (
                        left == start + width
                        or (
                            _is_before(key(old[left]), key(old[right]))
                            if reverse
                            else _is_before(key(old[right]), key(old[left]))
                        )
                    )
                    items[place] = old[right if overtakes else left]
                    left, right = left + (not overtakes), right + overtakes
            width *= 2

    return jitable(sort, INLINE)


_sort, _sort_pairs = _sorter(jitable(lambda item: item)), _sorter(jitable(lambda pair: pair[0]))


@jitable
def in_order(items: Any, reverse: bool = False) -> Any:
    result = in_any_order(items)
    _sort(result, reverse)
    return result


@jitable
def in_order_by(pairs: Any, reverse: bool = False) -> Any:
    """`pairs` is a new list of keys with their items."""
    _sort_pairs(pairs, reverse)
    return [item for _, item in pairs]


@by_type
def sort_in_place(items: Any, reverse: Any = False) -> Any:
    if isinstance(items, types.Array) and items.ndim > 1:
        return lambda items, reverse=False: items.sort()
    return (lambda items, reverse=False: _sort(items, reverse)) if _may_change(items) else None


@by_type
def refill(items: Any, others: Any) -> Any:
    def fill(items: Any, others: Any) -> None:
        for index, item in enumerate(others):
            items[index] = item

    return fill if _may_change(items) else None


def _may_change(items: Any) -> bool:
    return isinstance(items, types.List | types.Array) and not isinstance(items, Cards)


@by_type
def array_order(items: Any, is_stable: Any = False) -> Any:
    """`np.argsort`. NumPy leaves the order of ties to the processor, unless it is asked to be stable."""

    def order(items: Any, is_stable: Any = False) -> Any:
        places = in_order_by([(item, place) for place, item in enumerate(items)])
        for index in range(1, 0 if is_stable else len(places)):
            require(items[places[index - 1]] != items[places[index]])
        return np.array(places)

    return order if getattr(items, "ndim", 1) == 1 else None
