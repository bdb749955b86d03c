"""The best table on what is seen, for a player who remembers nothing else.

Where two beliefs that look alike want different choices, each choice is tried for both in turn. Remembering
can only help, so what that would be worth bounds every table that is still to be tried.
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from chancelab.runners.count.merging.flow import EXACT, Row, Work, flow
from chancelab.runners.count.meter import Meter
from chancelab.strategies.process import Process
from chancelab.strategies.solving import NeverEnds, Solved, solved


class Table(NamedTuple):
    """`choices` has those of the keys that its own play comes to."""

    choices: dict[int, int]
    solved: Solved


def best_table(
    process: Process, keys: Mapping[int, int], remembering: Solved, meter: Meter
) -> Work[Table | None]:
    """None if no table is sure to end the game."""
    sign, best = int(process.signs.max() or process.signs.min()), None
    alike = defaultdict(list)
    for state, key in keys.items():
        alike[key].append(state)

    def under(fixed: Mapping[int, int]) -> Work[Solved | None]:
        allowed = np.ones(len(process.targets), bool)
        for key, choice in fixed.items():
            for arrows in map(process.arrows, alike[key]):
                allowed[arrows.start : arrows.stop] = np.arange(len(arrows)) == choice
        meter.spend(200)
        with suppress(NeverEnds):
            return (yield from solved(process, meter, allowed, exactly=True))
        return None

    waiting: list[tuple[dict[int, int], Solved]] = [({}, remembering)]
    while waiting and not (best and best.solved.bounds == remembering.bounds):
        fixed, found = waiting.pop()
        if best and sign * (found.bounds[0] - best.solved.bounds[0]) <= 0:
            continue
        choices, clash = _followed(process, keys, found)
        if clash is None:
            if (yield from under(choices)):
                best = Table(choices, found)
                continue
            clash = next(key for key in choices if key not in fixed)
        tries = []
        for choice in reversed(range(len(process.arrows(alike[clash][0])))):
            if tried := (yield from under(fixed | {clash: choice})):
                tries.append((fixed | {clash: choice}, tried))
        waiting += sorted(tries, key=lambda each: sign * each[1].bounds[0])
    return best


def _followed(process: Process, keys: Mapping[int, int], found: Solved) -> tuple[dict[int, int], int | None]:
    """The choices of the best play, up to a key at which the first one made is no longer among the best."""
    choices, waiting, seen = dict[int, int](), [0], {0}
    for state in waiting:
        targets = process.rows[state][0]
        if state in keys:
            choice = choices.setdefault(keys[state], int(found.picks[state]))
            if not found.is_best[process.arrows(state)[choice]]:
                return choices, keys[state]
            targets = [targets[choice]]
        waiting += (new := [target for target in dict.fromkeys(targets) if target not in seen])
        seen.update(new)
    return choices, None


def visits_under(
    process: Process, keys: Mapping[int, int], choices: Mapping[int, int], meter: Meter
) -> Work[list[Any]]:
    """How often, on average, play by a table comes to each state."""
    rows: list[Row | None] = [row if row[0] else None for row in process.rows]
    for state, key in keys.items():
        rows[state] = [process.rows[state][0][choices.get(key, 0)]], [EXACT(1)]
    return (yield from flow(rows, len(rows), {0: 1}, EXACT, meter)).visits
