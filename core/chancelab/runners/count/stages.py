"""A trial that goes through the tree of draws in the stages of a school book, and names each branch."""

import ast
import math
import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chancelab import wording
from chancelab.building.telling import Took
from chancelab.model.listing import MAX_POOL, MAX_STAGES, MAX_WAYS, Branch
from chancelab.model.params import Params
from chancelab.model.plain_data import plain
from chancelab.model.rational import rational
from chancelab.model.roll import MAX_DICE, MAX_SIDES, Roll
from chancelab.model.steps import as_written
from chancelab.model.trial import DRAWS, NO_LIMIT, Items, Trial, indexed
from chancelab.runners.count import outcomes
from chancelab.runners.count.tree import CountingTrial, Frontier, Halt
from chancelab.runners.source_code import file_text, is_puzzle_code

_LONGEST_LABEL = 24


class TooLarge(Halt):
    pass


class StagedTrial(CountingTrial):
    """Each die, each try of a streak and each item dealt is a stage. Equal items share a branch.

    `widths` says among how many each of `branches` was, and `script` is what a `ScriptedTrial` needs to go
    the same way. Arguments that `Trial` would refuse are passed on to it, to be refused in the same words.
    """

    def __init__(self, frontier: Frontier, cap: int, params: Params) -> None:
        super().__init__(frontier, cap)
        self._values = params
        self.branches: list[Branch] = []
        self.widths: list[int] = []
        self.script: list[Any] = []
        self._too_unlikely = math.inf  # No play is put off, so each is an outcome or a refusal.
        self._kind, self._lowest, self._several = "Number", 0, False
        self._named = 0

    def show(self, step: object, *pictures: object) -> None:
        """A step of a built experiment knows the names of what has just been drawn."""
        if type(step) is Took:
            self.branches[self._named :] = step.naming(self.branches[self._named :], self._values)
            self._named = len(self.branches)

    def _refuse_if(self, too_large: bool) -> None:
        if too_large:
            raise self._stop(TooLarge())

    def _note(self, kind: str, place: int, label: str, top: int, bottom: int, width: int) -> None:
        self._refuse_if(len(self.branches) >= MAX_STAGES)
        self.widths.append(width)
        name = "" if self._several else _receiver(sys._getframe())
        self.branches.append(Branch(place, label, top, bottom, name or kind))

    @contextmanager
    def _in_stages(self, several: bool = True) -> Iterator[None]:
        """The variable that receives a draw of several stages is the name of none of them."""
        self._several = several
        try:
            yield
        finally:
            self._several = False

    def _stage(self, kind: str, weights: Sequence[Any], label: Callable[[int], str]) -> int:
        """The place of one of `weights`."""
        exact = [weight if type(weight) is int else rational(weight) for weight in weights]
        scale = math.lcm(*(weight.denominator for weight in exact))
        tops = [int(weight * scale) for weight in exact]
        width = sum(map(bool, tops))
        self._refuse_if(width > MAX_WAYS)
        place: int = self._choose(outcomes.weighted, *tops)
        self._note(kind, place, label(place), tops[place], sum(tops), width)
        return place

    def _try(self, kind: str, p: float) -> bool:
        exact = rational(p)
        return self._stage(kind, (exact, 1 - exact), ("yes", "no").__getitem__) == 0

    def _told(self, answer: Any) -> Any:
        self.script.append(answer)
        return answer

    def _below(self, bound: int) -> int:
        self._refuse_if(bound > MAX_WAYS)
        place = super()._below(bound)
        self._note(self._kind, place, _label(self._lowest + place), 1, int(bound), int(bound))
        return int(self._told(place))

    def coin(self) -> bool:
        return bool(self._told(1 - self._stage("Coin", (1, 1), "HT".__getitem__)))

    def chance(self, p: float) -> bool:
        return bool(self._told(self._try("Chance", p))) if 0 <= p <= 1 else super().chance(p)

    def die(self, sides: int = 6) -> int:
        self._kind, self._lowest = "Die", 1
        return super().die(sides)

    def dice(self, count: int, sides: int = 6) -> Any:
        self._kind, self._lowest = "Die", 1
        with self._in_stages(count > 1):
            return super().dice(count, sides)

    def integer(self, low: int, high: int) -> int:
        self._kind, self._lowest = "Number", low
        return super().integer(low, high)

    def sorted_dice(self, count: int, sides: int = 6) -> Roll:
        """One stage, as the rules never learn which die was which."""
        if not (1 <= count <= MAX_DICE and 1 <= sides <= MAX_SIDES):
            return super().sorted_dice(count, sides)
        self._refuse_if(count > MAX_STAGES or math.comb(int(count + sides) - 1, int(count)) > MAX_WAYS)
        rolls, ways = _rolls(int(count), int(sides))
        place = self._stage("Dice" if count > 1 else "Die", ways, lambda at: " ".join(map(str, rolls[at])))
        return Roll(self._told(rolls[place]))

    def streak(self, p: float, limit: int = NO_LIMIT) -> int:
        if not 0 <= p <= 1:
            return super().streak(p)
        length = 0
        with self._in_stages():
            while length < limit and self._try("Try", p):
                length += 1
        return int(self._told(min(length, limit)))

    def weighted(self, weights: Sequence[float] | NDArray[Any]) -> int:
        given = list(weights)
        if not _are_weights(given):
            return Trial._pick(self, given)
        self._refuse_if(len(given) > MAX_POOL)
        return int(self._told(self._stage("Spinner", given, str)))

    def choice(self, items: Items, weights: Sequence[float] | NDArray[Any] | None = None) -> Any:
        options = indexed(items)
        self._refuse_if(bool(options[MAX_POOL:]))
        given = [1] * len(options) if weights is None else list(weights)
        if len(given) != len(options) or not _are_weights(given):
            return super().choice(options, given)
        groups = _groups(options)
        exact = given if weights is None else list(map(rational, given))
        totals = [sum(exact[at] for at in group) for group in groups]
        group = groups[self._stage("Choice", totals, lambda at: _label(options[groups[at][0]]))]
        return options[self._told(next(at for at in group if given[at]))]

    def shuffle(self, items: Items) -> Any:
        with self._in_stages():
            deck = super().shuffle(items)
            if len(deck):
                self._note("Draw", 0, _label(deck[-1]), 1, 1, 1)
        return deck

    def sample(self, items: Items, count: int) -> Any:
        with self._in_stages(count > 1):
            return super().sample(items, count)

    def _deal(self, deck: NDArray[Any], count: int) -> None:
        self._refuse_if(len(deck) > MAX_POOL)
        items = deck.tolist()
        groups, order = _groups(items), list(range(len(items)))
        for index in range(count):
            place = self._stage("Draw", list(map(len, groups)), lambda at: _label(items[groups[at][0]]))
            other = order.index(groups[place].pop(0))
            self._told(other - index)
            order[index], order[other] = order[other], order[index]
        deck[:] = deck[order]


def _are_weights(weights: list[Any]) -> bool:
    return any(weights) and all(0 <= weight < math.inf for weight in weights)


@lru_cache(maxsize=16)
def _rolls(count: int, sides: int) -> tuple[list[tuple[int, ...]], list[int]]:
    """Each sorted roll, and in how many orders it can fall."""
    listed = outcomes.highest_dice(count, sides)
    found = sorted(listed.at(rank) for rank in range(listed.size))
    return [each.value for each in found], [each.top for each in found]


def _groups(items: Sequence[Any]) -> list[list[int]]:
    """The places of the items, with those together that the rules cannot tell apart."""
    places: dict[Hashable, list[int]] = {}
    for at, item in enumerate(items):
        places.setdefault(_likeness(item), []).append(at)
    return list(places.values())


def _likeness(item: Any) -> Hashable:
    if isinstance(item, tuple):
        return type(item), tuple(map(_likeness, item))
    is_value = type(item) in (int, bool, float, str, Fraction) or isinstance(item, np.generic)
    return (id(type(item)), repr(item)) if is_value else id(item)


def _label(item: Any) -> str:
    if isinstance(item, Enum):
        text = item.name
    elif isinstance(item, tuple | list):
        text = " ".join(map(_label, item))
    elif str(item) == object.__repr__(item):
        text = type(item).__name__  # Python's own text would hold an address.
    else:
        text = as_written(plain(item))
    text = " ".join(text.split()) or "“”"
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def _receiver(frame: FrameType | None) -> str:
    """The variable that gets the draw under way just as it is, also through a helper that returns it."""
    while frame:
        if is_puzzle_code(frame.f_globals):
            name = _receiver_on(file_text(frame.f_globals, frame.f_code.co_filename), frame.f_lineno)
            if name is not None:
                return wording.capitalised(name.replace("_", " ").strip()) if len(name) > 1 else name
        frame = frame.f_back
    return ""


@lru_cache(maxsize=256)
def _receiver_on(source: str, line: int) -> str | None:
    """None if this line returns the draw."""
    try:
        (statement,) = ast.parse(source.split("\n")[line - 1].strip()).body
    except (SyntaxError, ValueError, IndexError):
        return ""
    match statement:
        case ast.Return(call) if _is_draw(call):
            return None
        case ast.Assign([ast.Name(name)], call) if _is_draw(call, or_helper=True):
            return name
    return ""


def _is_draw(node: ast.expr | None, or_helper: bool = False) -> bool:
    if isinstance(node, ast.Subscript):
        node = node.value
    calls = [part for part in ast.walk(node) if isinstance(part, ast.Call)] if node else []
    draws = [call for call in calls if isinstance(call.func, ast.Attribute) and call.func.attr in DRAWS]
    return draws == [node] or (or_helper and not draws and calls == [node])
