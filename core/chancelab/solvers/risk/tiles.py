"""A battle swept in square tiles of positions: the quick way, for a plan that is `steady`.

The chances within a tile are a linear function of those on its border, below it and to its left. That
function is the same for all the tiles away from the grid's edges, so one product of matrices takes a whole
diagonal of them. No term is negative, so a small chance keeps its digits.
"""

from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from chancelab.model.exact import TINY
from chancelab.solvers.risk.dice import MAX_DICE
from chancelab.solvers.risk.plan import Plan

Floats: TypeAlias = NDArray[np.float64]

SIDE = 32

# Chances are scaled up, and any that is possible is kept above a floor too low to show. So none underflows
# to 0, or to the subnormal floats on which arithmetic is slow.
_SCALE = 2.0**1000
_FLOOR = 2.0**-120


class _Tile(NamedTuple):
    """A border is the rows below with their corner, then the columns to the left, then a reward per round.

    Attributes:
        inside: [defenders, attackers, place on the border] → that place's weight in the chance from there.
        onward: [place on the border, place handed on]. The rows go to the tile above, and the rest right.
    """

    inside: Floats
    onward: Floats


@lru_cache(maxsize=32)
def _tile(moves: tuple[tuple[int, int], ...], chances: bytes) -> _Tile:
    """`chances` goes by [move, attackers, defenders] in the first corner. Further in, nothing changes."""
    reach, spread = sum(moves[-1]), np.minimum(np.arange(SIDE), MAX_DICE - 1)
    weights = np.frombuffer(chances).reshape(-1, MAX_DICE, MAX_DICE)[:, spread][:, :, spread]
    width = reach + SIDE
    border = np.eye(reach * (width + SIDE) + 1)
    cells = np.zeros((width, width, len(border)))
    cells[:reach] = border[: reach * width].reshape(reach, width, -1)
    cells[reach:, :reach] = border[reach * width : -1].reshape(SIDE, reach, -1)
    cells[reach:, reach:, -1] = 1
    flat = cells.reshape(width * width, -1)
    for total in range(2 * SIDE - 1):
        rows = np.arange(max(0, total - SIDE + 1), min(total, SIDE - 1) + 1)
        first, last = (rows[[0, -1]] * (width - 1) + total + reach * (width + 1)).tolist()
        here, along = flat[first : last + 1 : width - 1], weights[:, rows, total - rows, None]
        for move in np.flatnonzero(along.any(axis=(1, 2))):
            back = moves[move][0] * width + moves[move][1]
            here += along[move] * flat[first - back : last - back + 1 : width - 1]
    handed = [part.reshape(-1, len(border)) for part in (cells[SIDE:], cells[reach:, SIDE:], border[-1])]
    return _Tile(cells[reach:, reach:].transpose(1, 0, 2), np.concatenate(handed).T.copy())


class _Grid:
    """The tiles of a battle's positions, from one attacker more than the plan's `retreat` against one."""

    def __init__(self, plan: Plan, attackers: int, defenders: int, sides: int) -> None:
        self.reach, self.first = sum(plan.moves[-1]), plan.retreat + 1
        self.rows, self.columns = -(-(attackers - plan.retreat) // SIDE), -(-defenders // SIDE)
        self.cut = self.reach * (self.reach + SIDE)

        def tile(row: int, column: int) -> _Tile:
            near = np.arange(MAX_DICE)
            armies = np.minimum(self.first + row * SIDE + near, len(plan.table) - 1)
            ways = plan.ways[:, plan.row(armies[:, None], 1 + column * SIDE + near)]
            return _tile(plan.moves, (ways / plan.throws).tobytes())

        self.kinds = [[tile(i, j) for j in range(min(self.columns, 2))] for i in range(min(self.rows, 2))]
        self.borders = np.zeros((self.rows + 1, self.columns + 1, sides, len(self.kinds[0][0].onward)))
        self.flat = self.borders.reshape(-1, *self.borders.shape[2:])

    def kind(self, row: int, column: int) -> _Tile:
        return self.kinds[min(row, 1)][min(column, 1)]

    def diagonal(self, total: int) -> tuple[range, slice, slice, slice]:
        """The rows of its tiles, and where in `flat` they are, and those above, and those to the right."""
        rows = range(max(0, total - self.columns + 1), min(total, self.rows - 1) + 1)
        first, end = total + rows[0] * self.columns, total + rows[-1] * self.columns + 1
        here, above, right = (slice(first + k, end + k, self.columns) for k in (0, self.columns + 1, 1))
        return rows, here, above, right

    def through(self, total: int, rows: range, given: Floats, forwards: bool) -> Floats:
        """Across the tiles of a diagonal. Only those at its ends can be on an edge."""

        def matrix(tile: _Tile) -> Floats:
            return tile.onward.T if forwards else tile.onward

        found = (given.reshape(-1, given.shape[-1]) @ matrix(self.kinds[-1][-1])).reshape(given.shape)
        for end in (0, -1):
            if rows[end] in (0, total):
                found[end] = given[end] @ matrix(self.kind(rows[end], total - rows[end]))
        return np.maximum(found, _FLOOR, out=found, where=found > 0)

    def inside(self, defenders: int) -> tuple[Floats, Floats, Floats]:
        """The borders of the tiles that hold a column, and its weights in the lowest and in the others."""
        column, offset = divmod(defenders - 1, SIDE)
        lowest, others = (self.kind(row, column).inside[offset] for row in (0, self.rows - 1))
        return self.borders[:-1, column], lowest, others

    def conquests(self) -> Floats:
        """A view [row, side, attackers within the row] of the positions with no defender."""
        return self.borders[:-1, 0, :, self.cut + self.reach - 1 : -1 : self.reach]

    def in_rows(self, chances: Floats) -> Floats:
        """From [side, attackers] to the shape of `conquests`, scaled."""
        padded = np.zeros((len(chances), self.rows * SIDE))
        padded[:, : chances.shape[1] - self.first] = chances[:, self.first :] * _SCALE
        return padded.reshape(-1, self.rows, SIDE).transpose(1, 0, 2)

    def by_attackers(self, in_rows: Floats, size: int) -> Floats:
        """The reverse of `in_rows`."""
        found = np.zeros((in_rows.shape[1], size))
        found[:, self.first :] = in_rows.transpose(1, 0, 2).reshape(len(found), -1)[:, : size - self.first]
        return _unscaled(found)


def _unscaled(chances: Floats) -> Floats:
    return np.where(chances > 0, np.maximum(chances / _SCALE, TINY), 0.0)


def forwards(plan: Plan, start: Floats, defenders: int) -> tuple[Floats, Floats, float]:
    """As `chain.outcomes`. Probability flows against the way in which chances are handed on."""
    grid = _Grid(plan, len(start) - 1, defenders, 1)
    reach, cut, flat = grid.reach, grid.cut, grid.flat
    (borders, lowest, others), begun = grid.inside(defenders), grid.in_rows(start[None])
    borders[:], borders[0] = begun @ others, begun[0] @ lowest
    for total in reversed(range(grid.rows + grid.columns - 1)):
        rows, here, above, right = grid.diagonal(total)
        arriving = np.concatenate([flat[above, :, :cut], flat[right, :, cut:]], axis=2)
        flat[here] += grid.through(total, rows, arriving, forwards=True)
    below = np.zeros((reach, reach + grid.columns * SIDE))
    for column, border in enumerate(grid.borders[0, :-1, 0, :cut]):
        below[:, column * SIDE : (column + 1) * SIDE + reach] += border.reshape(reach, -1)
    stopped = _unscaled(below[::-1][: grid.first, reach - 1 : reach + defenders])
    rounds = float(grid.borders[:, 0, 0, -1].sum() / _SCALE)
    return grid.by_attackers(grid.conquests(), len(start))[0], stopped, rounds


def backwards(
    plan: Plan, prizes: Floats, defenders: int, wanted: Container[int]
) -> Iterator[tuple[int, Floats]]:
    """As `chain.prospects`."""
    grid = _Grid(plan, prizes.shape[1] - 1, defenders, 2)
    cut, flat = grid.cut, grid.flat
    grid.conquests()[:] = grid.in_rows(prizes)
    grid.borders[0, :, 1, :cut] = _SCALE
    for total in range(grid.rows + grid.columns - 1):
        rows, here, above, right = grid.diagonal(total)
        handed = grid.through(total, rows, flat[here], forwards=False)
        flat[above, :, :cut], flat[right, :, cut:] = handed[:, :, :cut], handed[:, :, cut:]
    for left in filter(wanted.__contains__, range(1, defenders + 1)):
        borders, lowest, others = grid.inside(left)
        values = (borders.reshape(2 * grid.rows, -1) @ others.T).reshape(-1, 2, SIDE)
        values[0] = borders[0] @ lowest.T
        sides = grid.by_attackers(values, prizes.shape[1])
        sides[1, : grid.first] = 1
        yield left, np.minimum(sides, 1.0)
