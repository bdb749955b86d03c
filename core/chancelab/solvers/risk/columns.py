"""A battle swept one number of defenders at a time: the quick way, for a plan that has `settled`.

Within such a column only the attacker loses armies. That is a linear recurrence, which a few products of
matrices solve. No term is negative, so a small chance keeps its digits. What is possible at all is followed
beside it, in the bits of whole numbers.
"""

from collections import deque
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from chancelab.model.exact import TINY
from chancelab.solvers.risk.plan import Plan

Floats: TypeAlias = NDArray[np.float64]

# Arithmetic on subnormal floats is many times slower. So chances are scaled up, and now and then those that
# could no longer show are dropped.
_SCALE = 2.0**900
_UNSEEN = 2.0**-250
_FLUSH = 8


class _Recurrence:
    """Solves x[i] = c[i] + Σ weights[k − 1, i] · x[i − k] in blocks, each of which hands on its last few."""

    def __init__(self, weights: Floats) -> None:
        reach, length = weights.shape
        self._size = size = _block(length)
        count = length // size
        blocks = weights.reshape(reach, count, size)
        # [block, output, input], with the end of the block before ahead of the block's own.
        response = np.tile(np.eye(reach + size), (count, 1, 1))
        for back in range(size):
            earlier = response[:, back : back + reach][:, ::-1]
            response[:, back + reach] += np.einsum("kb,bki->bi", blocks[:, :, back], earlier)
        self._own = response[:, reach:, reach:].transpose(0, 2, 1).copy()
        self._handed = response[:, reach:, :reach].transpose(0, 2, 1).copy()
        chained = np.zeros((count, reach, count * reach))
        for block in range(1, count):
            chained[block] = response[block - 1, -reach:, :reach] @ chained[block - 1]
            chained[block, :, (block - 1) * reach : block * reach] = np.eye(reach)
        chained[chained < np.finfo(float).tiny] = 0
        self._chained, self._shape = chained.reshape(count * reach, -1).T.copy(), (count, reach)

    def solve(self, c: Floats) -> Floats:
        """Each row of `c` is a problem of its own."""
        (count, reach), rows = self._shape, len(c)
        x = c.reshape(rows, count, self._size).transpose(1, 0, 2) @ self._own
        ends = x[:, :, -reach:].transpose(1, 0, 2).reshape(rows, -1) @ self._chained
        x += ends.reshape(rows, count, reach).transpose(1, 0, 2) @ self._handed
        return x.transpose(1, 0, 2).reshape(rows, -1)


def _block(length: int) -> int:
    return 32 if length <= 2048 else 64


def _bits(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _unscaled(chances: Floats, possible: int) -> Floats:
    """Zero only where it is not `possible`."""
    packed = np.frombuffer(possible.to_bytes(len(chances) // 8 + 1, "little"), np.uint8)
    flags = np.unpackbits(packed, count=len(chances), bitorder="little")
    floored: Floats = np.maximum(chances / _SCALE, flags * TINY)
    return floored


class _Column:
    """The moves from each number of attackers against so many defenders. Forwards, the most come first.

    Attributes:
        kills: The losses of each move that leaves the column, its chances, and where it can happen.
        stays: The attacker's loss in each other move, and where it can happen.
    """

    def __init__(self, plan: Plan, defenders: int, forwards: bool) -> None:
        weights = np.zeros((len(plan.moves), _length(plan)))
        weights[:, : len(plan.table)] = plan.ways.take(plan.table[:, defenders], axis=1) / plan.throws
        weights[:, : plan.retreat + 1] = 0
        weights = weights[:, ::-1].copy() if forwards else weights
        moves = [(*move, row) for move, row in zip(plan.moves, weights, strict=True) if row.any()]
        self.kills = [(lost, killed, row, _bits(row > 0)) for lost, killed, row in moves if killed]
        self.stays = [(lost, _bits(row > 0)) for lost, killed, row in moves if not killed]
        staying = np.zeros((max((lost for lost, _ in self.stays), default=1), weights.shape[1]))
        for lost, killed, row in moves:
            if not killed:
                staying[lost - 1, lost:] = row[:-lost] if forwards else row[lost:]
        self.within = _Recurrence(staying)


def _length(plan: Plan) -> int:
    size = _block(len(plan.table))
    return -(-len(plan.table) // size) * size


_column = lru_cache(maxsize=32)(_Column)


def forwards(plan: Plan, start: Floats, defenders: int) -> tuple[Floats, Floats, float]:
    """As `chain.outcomes`."""
    length, reach = _length(plan), sum(plan.moves[-1])
    live = length - plan.retreat - 1
    ahead, bits = deque(np.zeros((reach + 1, length + reach))), deque([0] * (reach + 1))
    ahead[0][length - len(start) : length - 1] = start[:0:-1] * _SCALE
    bits[0] = _bits(ahead[0] > 0)
    short = min(reach, plan.retreat + 1)
    stopped, could_stop, visits = np.zeros((defenders + 1, short)), [0] * (defenders + 1), np.zeros(length)
    for left in range(defenders, 0, -1):
        column = _column(plan, min(left, plan.settled), True)
        mass, possible, before = column.within.solve(ahead[0][None, :length])[0], bits[0], 0
        if left % _FLUSH == 0:
            mass[mass < _UNSEEN] = 0
        while possible != before:
            before = possible
            for lost, where in column.stays:
                possible |= (possible & where) << lost
        stopped[left], could_stop[left] = mass[live : live + short], possible >> live
        visits += mass
        for lost, killed, weights, where in column.kills:
            ahead[killed][lost : lost + length] += weights * mass
            bits[killed] |= (possible & where) << lost
        ahead[0].fill(0)
        bits[0] = 0
        ahead.rotate(-1)
        bits.rotate(-1)
    won = _unscaled(ahead[0][:length], bits[0])[::-1][: len(start)]
    flags = np.array(could_stop)[:, None] >> np.arange(short) & 1
    return won, np.maximum(stopped / _SCALE, flags * TINY).T, float(visits[:live].sum() / _SCALE)


def backwards(
    plan: Plan, prizes: Floats, defenders: int, wanted: Container[int]
) -> Iterator[tuple[int, Floats]]:
    """As `chain.prospects`."""
    length, reach, size = _length(plan), sum(plan.moves[-1]), prizes.shape[1]
    values = np.zeros((2, reach + length))
    values[:, reach : reach + size] = prizes * _SCALE
    behind = deque([(values, [_bits(side > 0) for side in prizes])], reach)
    for left in range(1, defenders + 1):
        column = _column(plan, min(left, plan.settled), False)
        given, possible = np.zeros((2, length)), [0, (2 << plan.retreat) - 1]
        given[1, : plan.retreat + 1] = _SCALE
        for lost, killed, weights, where in column.kills:
            after, could = behind[killed - 1]
            given += weights * after[:, reach - lost : reach - lost + length]
            possible[0] |= could[0] << lost & where
            possible[1] |= could[1] << lost & where
        for side in (0, 1):
            before = 0
            while possible[side] != before:
                before = possible[side]
                for lost, where in column.stays:
                    possible[side] |= possible[side] << lost & where
        values = np.zeros((2, reach + length))
        values[:, reach:] = column.within.solve(given)
        if left % _FLUSH == 0:
            values[values < _UNSEEN] = 0
        behind.appendleft((values, possible))
        if left in wanted:
            sides = [_unscaled(values[side, reach:], possible[side])[:size] for side in (0, 1)]
            yield left, np.minimum(sides, 1.0)
