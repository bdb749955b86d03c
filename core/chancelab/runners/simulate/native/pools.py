"""What `shuffle`, `sample` and `choice` draw from, for each type of items."""

from typing import Any

import numpy as np
from numba import types

from chancelab.model.trial import MAX_POOL, indexed, pool
from chancelab.runners.simulate.native.constants import LookupType
from chancelab.runners.simulate.native.containers import indexable, item_type, listed
from chancelab.runners.simulate.native.exits import require
from chancelab.runners.simulate.native.overloads import INLINE, by_type, extend
from chancelab.runners.simulate.native.sequences import Cards, as_cards
from chancelab.runners.simulate.native.sorting import in_order


def _is_set(items: Any) -> bool:
    return isinstance(items, types.Set) or (isinstance(items, LookupType) and items.value is None)


@extend(indexed, INLINE)
def _indexed(items: Any) -> Any:
    if isinstance(items, types.Integer):
        return lambda items: range(items)
    if isinstance(items, types.RangeType):
        return lambda items: items
    return (lambda items: in_order(items)) if _is_set(items) else lambda items: indexable(items)


@extend(pool, INLINE)
def _pool(items: Any) -> Any:
    def counted(items: Any) -> Any:
        require(items <= MAX_POOL)
        deck = np.empty(max(items, 0), np.int64)
        for index in range(items):
            deck[index] = index
        return deck

    def numbers(items: Any) -> Any:
        row = indexed(items)
        require(len(row) <= MAX_POOL)
        deck = np.empty(len(row), kind)
        for index, item in enumerate(row):
            deck[index] = item
        return deck

    if isinstance(items, types.Integer):
        return counted
    if isinstance(items, types.Array):
        return (lambda items: items.copy()) if items.ndim == 1 else None
    if isinstance(item_type(items), types.Number | types.Boolean):
        kind = np.dtype(str(item_type(items))).type
        return numbers
    return lambda items: as_cards(listed(indexed(items)))


@by_type
def poppable(draw: Any) -> Any:
    """A draw that may grow and shrink."""

    def cards(draw: Any) -> Any:
        require(len(draw) != 1)  # Until it is popped, Python takes a lone number's truth for the draw's.
        return as_cards(listed(draw))

    return (lambda draw: draw) if isinstance(draw, Cards) else cards
