"""What the defender does at each position, and so the chance of each move from it.

A position is (attackers, defenders), and a move is the pair of their losses in one round. Every move
lowers attackers + defenders, so the positions of one such total, a diagonal, are worked on together.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chancelab.errors import TooHard
from chancelab.solvers.risk.dice import Ruleset, Whole, answers, sorted_rolls

MAX_WORK = 200_000_000
"""The most comparisons, positions × attacks × numbers of dice, that optimal defence may take."""

TIE = 1e-11
"""Two chances that differ by less than this share of the smaller count as equal."""

# Natural logarithms: of a chance of 0, of the largest ratio kept in floats, and of one beyond any dice.
_NEVER = -1e300
_WIDEST = 650
_DWARFING = 50


@dataclass(frozen=True, eq=False)
class Plan:
    """A policy for every position up to some size. Positions that are played alike share a row.

    Attributes:
        moves: The attacker's and the defender's losses in each move.
        table: [attackers, defenders] → row, as far as `settled`.
        dice: [row, sight] → how many dice the defender throws. `sights` lists the attacks.
        ways: [move, row] → how many of the `throws` equally likely throws make that move.
        settled: From this many defenders up, the row depends on the attackers alone.
        defenders: The most that it is made for.
        retreat: With this many attackers or fewer, no move is made.
        steady: Whether the row depends only on how many dice each side may throw.
    """

    moves: tuple[tuple[int, int], ...]
    table: NDArray[np.int32]
    dice: NDArray[np.uint8]
    ways: Whole
    throws: int
    settled: int
    defenders: int
    retreat: int
    steady: bool

    def row(self, attackers: Any, defenders: Any) -> Any:
        """That of a position, or of each in arrays of them."""
        return self.table[attackers, np.minimum(defenders, self.settled)]

    @cached_property
    def rows(self) -> NDArray[np.int32]:
        """[attackers, defenders] → row, for every position."""
        if self.settled == self.defenders:
            return self.table
        return self.table.take(np.minimum(np.arange(self.defenders + 1), self.settled), axis=1)


def moves_of(rules: Ruleset) -> tuple[tuple[int, int], ...]:
    most = min(rules.attack_dice, rules.defence_dice)
    return tuple((pairs - kills, kills) for pairs in range(1, most + 1) for kills in range(pairs + 1))


def _seen(rules: Ruleset) -> int:
    """How many of the attacker's highest dice can matter. The threshold rule looks at two."""
    return max(rules.defence_dice, 2)


@lru_cache(maxsize=16)
def sights(rules: Ruleset, attack_dice: int) -> tuple[Whole, Whole, Whole]:
    """The attacks that a defender need tell apart, their weights, and the sight of each sorted roll."""
    rolls, orders = sorted_rolls(attack_dice, rules.attack_sides)
    tops, sight = np.unique(rolls[:, : _seen(rules)], axis=0, return_inverse=True)
    return tops, np.bincount(sight.ravel(), orders).astype(np.int64), sight.ravel()


def sight_index(rules: Ruleset) -> NDArray[np.int16]:
    """The sight of any sorted attack, looked up by its dice read as digits in base sides + 1."""
    base = rules.attack_sides + 1
    index = np.zeros(base**rules.attack_dice, np.int16)
    for dice in range(1, rules.attack_dice + 1):
        rolls = sorted_rolls(dice, rules.attack_sides)[0]
        index[rolls @ base ** np.arange(dice)[::-1]] = sights(rules, dice)[2]
    return index


class _Rows:
    """Collects the distinct rows of a plan."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules, self.moves = rules, moves_of(rules)
        self.throws = int(rules.attack_sides**rules.attack_dice * rules.defence_sides**rules.defence_dice)
        self.ways: list[Whole] = []
        self._known: dict[tuple[int, bytes], int] = {}
        self._options: dict[int, Whole] = {}

    def options(self, attack_dice: int) -> Whole:
        """[dice − 1, sight, move] → the throws that show this sight and then make this move."""
        if attack_dice not in self._options:
            rules = self.rules
            tops, weights, _ = sights(rules, attack_dice)
            options = np.zeros((rules.defence_dice, len(tops), len(self.moves)), np.int64)
            for dice in range(1, rules.defence_dice + 1):
                kills = answers(rules, tops, dice)
                first = self.moves.index((kills.shape[1] - 1, 0))
                scale = self.throws // (rules.attack_sides**attack_dice * rules.defence_sides**dice)
                options[dice - 1, :, first : first + kills.shape[1]] = kills * weights[:, None] * scale
            self._options[attack_dice] = options
        return self._options[attack_dice]

    def row(self, attack_dice: int, dice: NDArray[np.uint8]) -> int:
        """The row in which each sight of `attack_dice` dice is answered with so many `dice`."""
        row = self._known.setdefault((attack_dice, dice.tobytes()), len(self.ways))
        if row == len(self.ways):
            self.ways.append(self.options(attack_dice)[dice - 1, np.arange(len(dice))].sum(axis=0))
        return row

    def plan(self, table: NDArray[np.int32], defenders: int, steady: bool) -> Plan:
        width = max(len(dice) for _, dice in self._known)
        dice = np.frombuffer(b"".join(dice.ljust(width, b"\1") for _, dice in self._known), np.uint8)
        ways = np.array(self.ways).T.copy()
        reach = table.shape[1] - 1, defenders, self.rules.retreat
        return Plan(self.moves, table, dice.reshape(-1, width), ways, self.throws, *reach, steady)


def check_work(rules: Ruleset, attackers: int, defenders: int) -> None:
    """Raise `TooHard` if optimal defence would take more than a few seconds."""
    if attackers * defenders > (positions := most_positions(rules)):
        side = math.isqrt(positions)
        raise TooHard(
            f"Optimal defence would take too long for {attackers:,} against {defenders:,} with these dice. "
            f"It reaches about {side:,} against {side:,}: use fewer armies, fewer or smaller dice, "
            "or another defence."
        )


def most_positions(rules: Ruleset) -> int:
    """The largest attackers × defenders that can be solved under these rules."""
    seen = min(rules.attack_dice, _seen(rules))
    choices = math.comb(rules.attack_sides + seen - 1, seen) * rules.defence_dice
    return MAX_WORK // choices if rules.defence == "optimal" else MAX_WORK


@lru_cache(maxsize=8)
def plan_for(rules: Ruleset, attackers: int, defenders: int) -> Plan:
    """The plan for all positions up to this one. Raises `TooHard`."""
    check_work(rules, attackers, defenders)
    found = _Rows(rules)
    chooses = rules.defence == "optimal" and min(rules.defence_dice, defenders) > 1
    settled = defenders if chooses else min(rules.defence_dice, defenders)
    rows = np.zeros((attackers + 1, settled + 1), np.int32)
    for attack_dice in range(1, min(rules.attack_dice, attackers) + 1):
        tops = sights(rules, attack_dice)[0]
        for most in range(1, min(rules.defence_dice, defenders) + 1):
            dice = np.full(len(tops), 1 if rules.defence == "one" else most, np.uint8)
            if rules.defence == "threshold" and attack_dice > 1:
                dice[tops[:, 1] > 3] = 1
            rows[attack_dice:, most:] = found.row(attack_dice, dice)
    if chooses:
        _optimise(found, rows)
    return found.plan(rows, defenders, steady=not chooses)


def diagonal(grid: NDArray[Any], total: int, low: int, high: int) -> NDArray[Any]:
    """A view of grid[a, total − a] for `low` ≤ a < `high`. The grid must be contiguous."""
    stride = grid.shape[1] - 1
    return grid.reshape(-1)[total + low * stride : total + (high - 1) * stride + 1 : stride]


def _optimise(found: _Rows, rows: NDArray[np.int32]) -> None:
    """Fill `rows` with the best answers, by dynamic programming from the smallest battles up.

    Near certainty only the smaller of the chances of winning and of losing keeps its digits, and it can
    be far too small for a float. So both are kept, as logarithms, and the smaller decides.
    """
    rules, moves = found.rules, found.moves
    attackers, defenders = rows.shape[0] - 1, rows.shape[1] - 1
    pad = sum(moves[-1])
    options = {n: found.options(n).astype(float) for n in range(1, min(rules.attack_dice, attackers) + 1)}
    # logs[k] is the diagonal k before this one: [winning or losing, pad + attackers].
    logs = [np.full((2, pad + attackers + 1), _NEVER) for _ in range(pad + 1)]
    for total in range(1, attackers + defenders + 1):
        logs.insert(0, logs.pop())
        logs[0].fill(_NEVER)
        logs[0][1, pad : pad + rules.retreat + 1] = 0.0
        if total <= attackers:
            logs[0][:, pad + total] = 0.0, _NEVER
        low, high = max(rules.retreat + 1, total - defenders), min(attackers, total - 1) + 1
        if low >= high:
            continue
        after = np.stack([logs[a + d][:, pad + low - a : pad + high - a] for a, d in moves], axis=1)
        scale = after.max(axis=1)
        gaps = after - scale[:, None]
        close = gaps > -_WIDEST
        values = np.exp(gaps, out=np.zeros_like(gaps), where=close)
        wide = np.flatnonzero((~close & (after > _NEVER)).any(axis=(0, 1)))
        if len(wide):
            values[..., wide] = _closed_up(after[..., wide])
        near = logs[1][:, pad + low : pad + high]
        costs = np.where(near[0] < near[1], values[0], -values[1])
        chosen = diagonal(rows, total, low, high)
        ways = np.empty((len(moves), high - low))
        start = low
        while start < high:
            dice, most = min(start, rules.attack_dice), min(total - start, rules.defence_dice)
            inside = dice == rules.attack_dice and most == rules.defence_dice
            stop = min(high, total - most + 1) if inside else start + 1
            part = slice(start - low, stop - low)
            chosen[part], ways[:, part] = _best(found, dice, options[dice][:most] @ costs[:, part])
            start = stop
        chances = np.einsum("smp,mp->sp", values, ways) / found.throws
        logged = np.log(chances, out=np.full_like(chances, _NEVER), where=chances > 0)
        logged += scale
        if len(wide):
            shares = ways[:, wide] / found.throws
            terms = after[..., wide] + np.log(shares, out=np.full_like(shares, _NEVER), where=shares > 0)
            logged[:, wide] = np.logaddexp.reduce(terms, axis=1)
        logs[0][:, pad + low : pad + high] = np.maximum(logged, _NEVER)


def _closed_up(logs: NDArray[np.float64]) -> NDArray[np.float64]:
    """Stand-ins that fit in floats for chances[side, move, position] that are too far apart to.

    An attack can rule out the largest chances, and then the smallest decide. Narrowing a gap changes no
    choice as long as it still dwarfs any ratio between the dice's own chances.
    """
    order = np.argsort(-logs, axis=1)
    ranked = np.take_along_axis(logs, order, axis=1)
    steps = np.maximum(np.diff(ranked, axis=1, prepend=ranked[:, :1]), -_DWARFING)
    values = np.empty_like(logs)
    np.put_along_axis(values, order, np.exp(steps.cumsum(axis=1)), axis=1)
    return np.where(logs > _NEVER, values, 0.0)


def _best(found: _Rows, attack_dice: int, costs: NDArray[np.float64]) -> tuple[Whole, Whole]:
    """The row and the ways of each position, from costs[dice − 1, sight, position]."""
    least = costs[-1]
    dice = np.full(least.shape, len(costs), np.uint8)
    for fewer in range(len(costs) - 1, 0, -1):
        better = least - costs[fewer - 1] > TIE * np.abs(least)
        dice[better] = fewer
        if fewer > 1:
            least = np.where(better, costs[fewer - 1], least)
    # Neighbours mostly play alike, so each stretch of them is looked up once.
    fresh = np.ones(dice.shape[1], bool)
    fresh[1:] = (dice[:, 1:] != dice[:, :-1]).any(axis=0)
    rows = [found.row(attack_dice, each) for each in dice.T[fresh]]
    stretch = fresh.cumsum() - 1
    return np.array(rows)[stretch], np.array([found.ways[row] for row in rows])[stretch].T
