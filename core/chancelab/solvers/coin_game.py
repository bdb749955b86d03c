"""The three-player coin game as a Markov chain on the players' holdings, one decisive round at a time."""

import math
from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Holdings: TypeAlias = tuple[int, int, int]

_TOLERANCE = 1e-14
_MOST_IN_FRACTIONS = 40
_LONGEST_LISTED = 3000


class Endings(NamedTuple):
    """The chances that A ends broke or not. `after[k]` is that of ending on decisive round k."""

    ruined: float
    spared: float
    after: NDArray[np.float64]


def _moves(state: Holdings) -> list[Holdings]:
    a, b, c = state
    return [(a + 2, b - 1, c - 1), (a - 1, b + 2, c - 1), (a - 1, b - 1, c + 2)]


def _in_play(start: Holdings) -> dict[Holdings, int]:
    """Every state that can be reached with nobody broke, numbered from `start`."""
    numbers, states = {start: 0}, [start]
    for state in states:
        for move in _moves(state):
            if min(move) > 0 and move not in numbers:
                numbers[move] = len(states)
                states.append(move)
    return numbers


@lru_cache(maxsize=8)
def endings(start: Holdings) -> Endings:
    """Pushes the probability forwards. Nothing is subtracted, so even a minute chance keeps its digits."""
    numbers = _in_play(start)
    size = len(numbers)
    targets = np.array(
        [[numbers.get(move, size + (move[0] > 0)) for move in _moves(state)] for state in numbers]
    ).T.ravel()
    chances = np.zeros(size)
    chances[0] = 1
    ruined, spared, after = 0.0, 0.0, [0.0]
    while chances.sum() > _TOLERANCE * min(ruined, spared):
        moved = np.bincount(targets, np.concatenate([chances] * 3), size + 2) / 3
        chances, ruin, reprieve = moved[:size], float(moved[size]), float(moved[size + 1])
        ruined, spared = ruined + ruin, spared + reprieve
        after.append(ruin + reprieve)
    return Endings(ruined, spared, np.array(after))


def exact_ruin(start: Holdings) -> Fraction | None:
    """The chance that A ends broke, by eliminating one state after another; None if there are many."""
    numbers = _in_play(start)
    if len(numbers) > _MOST_IN_FRACTIONS:
        return None
    ruined, spared = -1, -2
    rows: list[dict[int, Fraction]] = [defaultdict(Fraction) for _ in numbers]
    for state, row in zip(numbers, rows, strict=True):
        for move in _moves(state):
            row[numbers.get(move, spared if move[0] else ruined)] += Fraction(1, 3)
    while len(rows) > 1:
        last = rows.pop()
        leaves = 1 - last.pop(len(rows), Fraction(0))
        for row in rows:
            if through := row.pop(len(rows), 0):
                for target, chance in last.items():
                    row[target] += through * chance / leaves
    return rows[0][ruined] / (rows[0][ruined] + rows[0][spared])


class Length(NamedTuple):
    """The number of all rounds, of which each is decisive with chance `decisive`."""

    after: NDArray[np.float64]
    decisive: float

    def _binomial(self, rounds: int) -> NDArray[np.float64]:
        """The chances of 0, 1, 2 … decisive rounds among so many, as far as a game can last."""
        k = np.arange(1, min(rounds, len(self.after) - 2) + 1)
        ratios = np.log((rounds - k + 1) / k * self.decisive / (1 - self.decisive))
        logs = rounds * math.log1p(-self.decisive) + np.concatenate([[0.0], np.cumsum(ratios)])
        return np.asarray(np.exp(logs))

    def cdf(self, rounds: float) -> float:
        if rounds < 1:
            return 0.0
        chances = self._binomial(math.floor(rounds))
        goes_on = np.cumsum(self.after[:0:-1])[::-1]
        return 1 - float(np.sum(chances * goes_on[: len(chances)]))

    def distribution(self) -> dict[int, float] | None:
        """None if games are too long to list every length."""
        longest = math.ceil((len(self.after) + 30) / self.decisive)
        if longest > _LONGEST_LISTED:
            return None
        earlier = map(self._binomial, range(longest))
        return {
            rounds: self.decisive * float(chances @ self.after[1 : len(chances) + 1])
            for rounds, chances in enumerate(earlier, 1)
        }
