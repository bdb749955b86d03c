"""The best play in Pig, for every pair of scores and every turn total.

No score ever falls, so pairs are solved in falling order of their sum. A pair and its mirror image lead to
each other through a rolled 1. For fixed choices that is two linear equations, and choices are switched until
they settle.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

ERROR = 1e-12
"""The tests hold the chances to this, against bounds that are proven from the rules."""

_SETTLED = 1e-14


class Chances(NamedTuple):
    """Those of the player whose turn it is: by own score, other score and turn total. Past the goal, 1."""

    roll: NDArray[np.float64]
    hold: NDArray[np.float64]

    def at_start(self, mine: int, theirs: int) -> float:
        return float(self.roll[mine, theirs, 0])


@lru_cache(maxsize=2)
def chances(goal: int) -> Chances:
    roll, hold = np.ones((2, goal, goal, goal))
    starts = np.zeros((goal, 2 * goal))
    for both in reversed(range(2 * goal - 1)):
        mine = np.arange(max(0, both - goal + 1), min(goal, both + 1))
        theirs, totals = both - mine, np.arange(goal - mine[0])[:, None]
        holding = np.zeros((len(totals), 2, len(mine)))
        holding[:, 0] = 1 - starts[theirs, mine + totals]
        now = starts[np.minimum(mine + 1, goal - 1), theirs]
        while True:
            rolling = _rolling(1 - now[::-1], holding, mine + totals >= goal)
            slope, level = rolling[0, 1], rolling[0, 0] - rolling[0, 1] * (1 - now[::-1])
            before, now = now, (level + slope * (1 - level[::-1] - slope[::-1])) / (1 - slope * slope[::-1])
            if np.abs(now - before).max() < _SETTLED:
                break
        starts[mine, theirs] = now
        roll[mine, theirs, : len(totals)], hold[mine, theirs, : len(totals)] = (
            rolling[:, 0].T,
            holding[:, 0].T,
        )
    return Chances(roll, hold)


def _rolling(lost: NDArray[Any], holding: NDArray[Any], is_won: NDArray[Any]) -> NDArray[Any]:
    """By turn total: the chance if one rolls, and its slope in `lost`, the chance after a 1."""
    best, rolling = np.zeros((len(holding) + 6, *holding.shape[1:])), np.empty_like(holding)
    best[:, 0] = 1
    bust = np.stack([lost, np.ones_like(lost)])
    holding = np.where(is_won[:, None], np.array([[1.0], [0.0]]), holding)
    for total in reversed(range(len(holding))):
        rolling[total] = onward = (bust + best[total + 2 : total + 7].sum(axis=0)) / 6
        best[total] = np.where(onward[0] > holding[total, 0], onward, holding[total])
    return rolling


def sheets(goal: int) -> list[tuple[Any, ...]]:
    """For each player: the options, what is seen at each decision, and player 1's chance after each."""
    mine, theirs, total = np.indices((goal,) * 3, sparse=True)
    seen = np.nonzero((mine != 1) & (theirs != 1) & (total >= 2) & (mine + total < goal))
    worths = np.stack([each[seen] for each in chances(goal)], axis=1)
    return [
        (player, ("roll", "hold"), seen, 1 - worths if player else worths) for player in (0, 1) if len(worths)
    ]


def holding_points(goal: int, mine: int = 0) -> list[int]:
    """For each score of the other player, the least turn total at which to hold, or that wins."""
    roll, hold = (each[mine, :, 2 : goal - mine] for each in chances(goal))
    return [2 + int(np.argmax([*row, True])) for row in hold >= roll]
