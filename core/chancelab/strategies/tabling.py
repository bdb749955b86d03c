"""Makes the sheets of a strategy."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab.model.decisions import Offer, option_texts, value_text
from chancelab.model.fingerprint import fed
from chancelab.model.plain_data import plain
from chancelab.model.sheet import Sheet
from chancelab.runners.deciding import Site
from chancelab.strategies.process import Process
from chancelab.strategies.situations import Situations, as_part, keys_of
from chancelab.strategies.solving import Solved

_TIED = 1e-12


class Verdicts(NamedTuple):
    """The last fields of a `Sheet`."""

    choices: NDArray[np.int16]
    worths: NDArray[np.float64]
    is_best: NDArray[np.bool_]
    fractions: NDArray[Any] | None


def joined(groups: Iterable[Situations]) -> list[Situations]:
    """One for each offer, in the order of the rules. A helper's decision comes once for each of its calls."""
    same = defaultdict(list)
    for group in groups:
        same[group.offer.opening].append(group)
    found = []
    for first, *others in same.values():
        fields = [(group.states, group.keys, *group.parts) for group in (first, *others)]
        states, keys, *parts = (np.concatenate(each) for each in zip(*fields, strict=True))
        found.append(first._replace(states=states, keys=keys, parts=tuple(parts)))
    return sorted(found, key=lambda each: (each.line, each.offer.player, option_texts(each.offer.options)))


def verdicts_at(process: Process, solved: Solved, states: NDArray[np.int64]) -> Verdicts:
    arrows = process.firsts[states, None] + np.arange(len(process.arrows(int(states[0]))))
    fractions = None if solved.fractions is None else solved.fractions[arrows]
    return Verdicts(
        solved.picks[states].astype(np.int16), solved.worths[arrows], solved.is_best[arrows], fractions
    )


def averaged(
    process: Process, solved: Solved, beliefs: Sequence[Mapping[int, Any]], choices: Sequence[int | None]
) -> Verdicts:
    """For keys that each stand for some beliefs, with their weights. A choice of None is the best there."""
    rows = []
    for weights, choice in zip(beliefs, choices, strict=True):
        found = verdicts_at(process, solved, np.array(list(weights)))
        assert found.fractions is not None
        total, choice = sum(weights.values()), int(found.choices[0]) if choice is None else choice
        worths = [
            None if None in each else sum(w * v for w, v in zip(weights.values(), each, strict=True)) / total
            for each in found.fractions.T.tolist()
        ]
        floats = [math.nan if each is None else float(each) for each in worths]
        rows.append((choice, floats, [each == worths[choice] for each in worths], worths))
    picks, floats, is_best, fractions = zip(*rows, strict=True)
    return Verdicts(
        np.array(picks, np.int16), np.array(floats), np.array(is_best), np.array(fractions, object)
    )


def sheet_of(group: Situations, site: Site | None, verdicts: Verdicts) -> Sheet:
    offer, options = group.offer, group.offer.options
    names = site.names if site and len(site.names) == len(group.parts) else ("sees",) * len(group.parts)
    parts = tuple(p if p.dtype != object else as_part(list(map(_plain, p))) for p in group.parts)
    told = tuple(map(_plain, options)), option_texts(options), names, parts, group.is_tuple
    return Sheet(group.line, offer.player, *told, offer.opening, fed(0, options), group.keys, *verdicts)


def _plain(value: Any) -> Any:
    if isinstance(value, Enum) and not isinstance(value, int | str):
        return value_text(value)
    if isinstance(value, set | frozenset | dict):
        value = sorted(value.items() if isinstance(value, dict) else value)
    return tuple(map(_plain, value)) if isinstance(value, tuple | list) else plain(value)


def solver_sheet(place: int, site: Site, sign: int, told: Sequence[Any]) -> Sheet:
    """From a solver's player, options, parts of `sees` and worths. Among ties, the last option is taken."""
    player, options, parts, worths = told
    offer, gains = Offer(place, player, options, ()), sign * worths
    is_best = gains >= np.nanmax(gains, axis=1, keepdims=True) - _TIED
    choices = (len(options) - 1 - is_best[:, ::-1].argmax(axis=1)).astype(np.int16)
    keys = keys_of(offer, parts, site.is_tuple, len(worths))
    group = Situations(offer, site.line, site.is_tuple, np.zeros(0, np.int64), tuple(parts), keys)
    return sheet_of(group, site, Verdicts(choices, worths, is_best, None))
