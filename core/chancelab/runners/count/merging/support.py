"""What lowered rules call in place of Python's own loops, and of the first half of a draw."""

from collections import deque
from collections.abc import Callable, Sequence, Sized
from itertools import islice
from typing import Any

import numpy as np

from chancelab.model.decisions import Offer
from chancelab.model.trial import Trial, indexed
from chancelab.runners.count.merging.signals import Unmergeable

DONE = object()

_LONGEST = 100_000
_SEQUENCES = (list, tuple, str, range, np.ndarray)
_OTHERS = (dict, set, frozenset, deque)


def options(items: Any, weights: Any) -> Sequence[Any]:
    found = indexed(items)
    if len(found) == 0 or (weights is not None and len(weights) != len(found)):
        Trial(0).choice(found, weights)  # To be refused in the same words.
    return found


def offered(items: Any) -> Sequence[Any]:
    return Offer.checked(0, 0, indexed(items), ()).options


def chosen(choose: tuple[Callable[[Offer], int]], place: int, player: Any, options: Any, sees: Any) -> int:
    """The function comes in a tuple, as one that is handed over is taken to change things."""
    return choose[0](Offer.checked(place, player, options, sees))


def check_streak(p: Any, limit: Any) -> None:
    if not 0 <= p <= 1:
        Trial(0).streak(p)
    if type(limit) is not int or limit < 0:
        raise Unmergeable("a streak has a limit that is not a count")


def snapshot(items: Any, view: str) -> Any:
    """A container itself, or else all that an iterator would give."""
    if isinstance(items, dict if view else _SEQUENCES + _OTHERS):
        return items
    return cycled(getattr(items, view)() if view else items)


def container(items: Any, view: str = "") -> Any:
    """As `snapshot`, where the loop changes something that an iterator might still read."""
    if not isinstance(items, dict if view else _SEQUENCES + _OTHERS):
        raise Unmergeable("a loop changes what it goes through")
    return items


def cycled(items: Any) -> tuple[Any, ...]:
    found = tuple(islice(items, _LONGEST + 1))
    if len(found) > _LONGEST:
        raise Unmergeable("a loop that draws goes through an iterator of great length")
    return found


def turned(items: tuple[Any, ...]) -> tuple[Any, ...]:
    return items[1:] + items[:1]


def fixed_size(items: Sized) -> int | None:
    return None if isinstance(items, _SEQUENCES) else len(items)


def has_more(items: Sized, place: int, size: int | None) -> bool:
    if size is not None and size != len(items):
        raise Unmergeable("a loop changes the size of what it goes through")
    return place < len(items)


def item_at(items: Any, place: int, view: str) -> Any:
    if isinstance(items, _SEQUENCES):
        return items[place]
    return next(islice(getattr(items, view)() if view else items, place, None))
