"""The steps in the replay of a puzzle file: plain data that a general stage can animate."""

from typing import Any, NamedTuple

import numpy as np

from chancelab import wording
from chancelab.model.params import Params
from chancelab.model.trial import NO_LIMIT

MAX_ITEMS = 120
"""A step keeps this many of the dice or items of one draw."""

MAX_TEXT = 400
_LISTED = 12


class Shown(NamedTuple):
    """One call of `trial.show`, in words."""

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
    | dice        | (count, sides)  | the first `MAX_ITEMS` faces; also for sorted dice |
    | integer     | (low, high)     | the number                                        |
    | weighted    | the weights     | the index                                         |
    | shuffle     | (size,)         | the first `MAX_ITEMS` items                       |
    | sample      | (size, count)   | the first `MAX_ITEMS` items                       |
    | streak      | (p, limit)      | the length                                        |
    | uniform     | (low, high)     | the number                                        |
    | normal      | (mean, sd)      | the number                                        |
    | exponential | (rate,)         | the wait                                          |
    """

    kind: str
    arguments: tuple[Any, ...]
    result: Any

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
            case "integer", (low, high):
                return f"A whole number from {_item(low)} to {_item(high)}: {_item(result)}."
            case "weighted", weights:
                share = wording.short_percent(weights[result] / sum(weights))
                return f"The spinner stops on {result:,}, which had a chance of {share}."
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


def _items(items: tuple[Any, ...], count: int) -> str:
    words = [_item(item) for item in items[:_LISTED]]
    return wording.listed([*words, f"{count - _LISTED:,} more"] if count > _LISTED else words) or "nothing"


def clipped(text: str) -> str:
    return "".join(text[:MAX_TEXT]) + ("…" if len(text) > MAX_TEXT else "")
