"""What the player knows in each state at which there is a decision."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab.errors import RulesError
from chancelab.model.decisions import Offer
from chancelab.model.fingerprint import CLOSE, OPEN, fed, fold
from chancelab.runners.count.merging.frozen import thaw
from chancelab.runners.count.merging.graph import Node, is_variable, variables
from chancelab.runners.count.merging.machine import Machine, State


class Situations(NamedTuple):
    """The states of one `offer`, whose `sees` is left empty: each part of that, and the key, by state."""

    offer: Offer
    line: int
    is_tuple: bool
    states: NDArray[np.int64]
    parts: tuple[NDArray[Any], ...]
    keys: NDArray[np.uint64]

    def only(self, rows: Any) -> "Situations":
        parts = tuple(part[rows] for part in self.parts)
        return self._replace(states=self.states[rows], parts=parts, keys=self.keys[rows])


def decisions_of(machine: Machine) -> list[Node]:
    return [stop for stop in machine.stops if stop.method == "decide"]


def sees_everything(machine: Machine) -> bool:
    """Whether the rules plainly keep nothing at a decision but what the player is given."""
    return all(set(machine.layouts[stop].names) <= variables(stop.code) for stop in decisions_of(machine))


def as_part(values: Sequence[Any]) -> NDArray[Any]:
    is_whole = set(map(type, values)) == {int} and min(values) > -(2**62) and max(values) < 2**62
    return np.array(values, np.int64) if is_whole else np.fromiter(values, object, len(values))


def keys_of(offer: Offer, parts: Sequence[NDArray[Any]], is_tuple: bool, size: int) -> NDArray[np.uint64]:
    """As `Offer.key` gives them, for many at once."""
    keys = np.full(size, fold(offer.opening, OPEN) if is_tuple else offer.opening, np.uint64)
    for part in parts:
        if part.dtype == object:
            keys = np.array(list(map(fed, keys.tolist(), part)), np.uint64)
        else:
            keys = fold(keys, part.astype(np.int64).view(np.uint64))
    return fold(keys, CLOSE) if is_tuple else keys


def situations_at(
    machine: Machine, stop: Node, numbers: list[int], states: list[State]
) -> Iterator[Situations]:
    """Those of the states with these numbers, which are all at `stop`."""
    names, size = machine.layouts[stop].names, len(numbers)

    def column(atom: ast.expr) -> list[Any]:
        if not (isinstance(atom, ast.Name) and is_variable(atom.id)):
            return [machine.setting.constants.value(atom)] * size
        at = 1 + names.index(atom.id)
        forms = [states[number][at] for number in numbers]
        return forms if set(map(type, forms)) == {int} else [_thawed(states[n], at) for n in numbers]

    try:
        options, players, *seen = map(column, stop.code.elts)
        parts, groups = tuple(map(as_part, seen)), defaultdict(list)
        kinds = [fed(0, each) for each in options] if variables(stop.code.elts[0]) else [0] * size
        for row, kind in enumerate(zip(kinds, players, strict=True)):
            groups[kind].append(row)
        every = np.array(numbers)
        for (_, player), rows in groups.items():
            offer, at = Offer.checked(stop.detail.place, player, options[rows[0]], ()), np.array(rows)
            own = tuple(part[at] for part in parts)
            keys = keys_of(offer, own, stop.detail.is_tuple, len(rows))
            yield Situations(offer, stop.place.line, stop.detail.is_tuple, every[at], own, keys)
    except (TypeError, ValueError) as error:
        raise RulesError(f"{error}.", stop.place.file, stop.place.line) from None


def _thawed(state: State, at: int) -> Any:
    """An earlier variable may hold the same object."""
    made: list[Any] = []
    return [thaw(form, made) for form in state[1 : at + 1]][-1]
