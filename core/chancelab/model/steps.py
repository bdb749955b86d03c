"""The steps in the replay of a puzzle file: plain data that a general stage can animate."""

import math
from typing import Any, NamedTuple

import numpy as np

from chancelab import wording
from chancelab.model.params import Params
from chancelab.model.trial import NO_LIMIT

MAX_ITEMS = 120
"""A step keeps this many of the dice or items of one draw."""

MAX_SORTED = 40
"""More sorted dice than this are a `roll`, as the first few would all be alike."""

MAX_TEXT = 400
_LISTED = 12


class Shown(NamedTuple):
    """One call of `trial.show`, in words."""

    text: str

    def caption(self, params: Params = None) -> str:
        return self.text


class Chose(NamedTuple):
    """One call of `trial.decide`, in words."""

    text: str

    def caption(self, params: Params = None) -> str:
        return self.text


class Drawn(NamedTuple):
    """One draw.

    | kind        | arguments       | result                                            |
    |-------------|-----------------|---------------------------------------------------|
    | coin        | ()              | True for heads                                    |
    | chance      | (p,)            | True or False                                     |
    | die         | (sides,)        | the face                                          |
    | dice        | (count, sides)  | the first `MAX_ITEMS` faces, sorted or not        |
    | roll        | (count, sides)  | how many show each face, from the highest down    |
    | integer     | (low, high)     | the number                                        |
    | weighted    | the weights     | the index                                         |
    | choice      | see below       | the item                                          |
    | shuffle     | (size,)         | the first `MAX_ITEMS` items                       |
    | sample      | (size, count)   | the first `MAX_ITEMS` items                       |
    | streak      | (p, limit)      | the length                                        |
    | uniform     | (low, high)     | the number                                        |
    | normal      | (mean, sd)      | the number                                        |
    | exponential | (rate,)         | the wait                                          |

    A choice has (size, items, chances, place): up to `MAX_ITEMS` of its items, the chance of each if there
    were weights, and the place among these of the one chosen.
    """

    kind: str
    arguments: tuple[Any, ...]
    result: Any

    @property
    def item_chance(self) -> float | None:
        """The chance that a choice gives this item, at any of its places. None if not all were kept."""
        size, items, chances, place = self.arguments
        same = [at for at, item in enumerate(items) if at == place or item == self.result]
        if size > len(items):
            return None
        if not chances:
            return float(len(same) / size)
        others = math.fsum(chance for at, chance in enumerate(chances) if at not in same)
        return math.fsum(chances[at] for at in same) if others else 1.0

    def caption(self, params: Params = None) -> str:
        result = self.result
        match self.kind, self.arguments:
            case "coin", _:
                return f"The coin lands {'heads' if result else 'tails'}."
            case "chance", (p,):
                return f"A chance of {wording.short_percent(p)}: {'yes' if result else 'no'}."
            case "die", (sides,):
                return f"The {_sided(sides)}die shows {result:,}."
            case "dice", (count, sides):
                if count < 2:
                    return f"The {_sided(sides)}die shows {result[0]:,}." if count else "No dice are thrown."
                return f"The {count:,} {_sided(sides)}dice show {_items(result, count)}."
            case "roll", (count, sides):
                groups = [f"{dice:,} on {sides - at}" for at, dice in enumerate(result) if dice]
                rest = sum([dice for dice in result if dice][_LISTED:])
                groups = groups[:_LISTED] + [f"{rest:,} lower"] * bool(rest)
                return f"The {count:,} {_sided(sides)}dice land: {wording.listed(groups)}."
            case "integer", (low, high):
                return f"A whole number from {_item(low)} to {_item(high)}: {_item(result)}."
            case "weighted", weights:
                share = wording.short_percent(weights[result] / sum(weights))
                return f"The spinner stops on {result:,}, which had a chance of {share}."
            case "choice", (size, *_):
                chance = self.item_chance
                odds = "" if chance is None else f", which had a chance of {wording.short_percent(chance)}"
                return f"Chosen from {wording.plural(size, 'item')}: {clipped(as_written(result))}{odds}."
            case "shuffle", (size,):
                return f"Shuffled: {_items(result, size)}."
            case "sample", (size, count):
                return f"Drawn from {wording.plural(size, 'item')}: {_items(result, count)}."
            case "streak", (p, limit):
                tries = f"At {wording.short_percent(p)} a try"
                if not result and limit:
                    return f"{tries}, the very first fails."
                ending = "reaches its limit" if limit < NO_LIMIT and result >= limit else "ends"
                return f"{tries}, the streak {ending} after {wording.plural(result, 'success', 'successes')}."
            case "uniform", (low, high):
                return f"A number between {_item(low)} and {_item(high)}: {_item(result)}."
            case "normal", (mean, sd):
                curve = f"mean {_item(mean)} and standard deviation {_item(sd)}"
                return f"From the bell curve with {curve}: {_item(result)}."
            case _:
                return f"A wait of {_item(result)}, at a rate of {_item(self.arguments[0])}."


def _sided(sides: int) -> str:
    return "" if sides == 6 else f"{sides:,}-sided "


def _item(value: Any) -> str:
    if isinstance(value, float) and np.isfinite(value):
        return wording.number(value, 4)
    return wording.signed(f"{value:,}") if type(value) is int else str(value)


def as_written(item: Any) -> str:
    """An item to choose. A short decimal keeps the digits that it was given."""
    is_short = isinstance(item, float) and len(str(item)) <= 8
    return wording.signed(str(item)) if is_short else _item(item)


def _items(items: tuple[Any, ...], count: int) -> str:
    if count <= _LISTED + 1:  # The last item is no longer than "1 more".
        return wording.listed([_item(item) for item in items]) or "nothing"
    return wording.listed([*map(_item, items[:_LISTED]), f"{count - _LISTED:,} more"])


def clipped(text: str) -> str:
    return "".join(text[:MAX_TEXT]) + ("…" if len(text) > MAX_TEXT else "")
