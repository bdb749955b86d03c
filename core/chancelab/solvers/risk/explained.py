"""The numbers behind the RISK puzzles' Explain pages, as plain data."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from chancelab.errors import TooHard
from chancelab.model.params import Params
from chancelab.solvers.risk import battle
from chancelab.solvers.risk.armies import fighters, on_territory
from chancelab.solvers.risk.dice import Ruleset, answers, counts, sorted_rolls
from chancelab.solvers.risk.plan import Plan, plan_for

Position: TypeAlias = battle.Position
Flows: TypeAlias = dict[tuple[Position, Position], float]

DEFENCES = ("most", "one", "threshold", "optimal")
NEAR = 4
"""How many losses from the start the flow of probability is followed."""

_CELLS = 10
_COMPARED = 30
_BATTLES_SHOWN = 4
_QUICK_DIAGONALS = 400


class Throws(NamedTuple):
    """One throw of the dice.

    Attributes:
        duel: [attacking face − 1][defending face − 1] → whether the attack wins, with one die each.
        ranked: [side][rank][face − 1] → the chance that the highest or second-highest die counts as that.
        table: (attacking dice, defending dice) → the throws in which the defender loses 0, 1, 2, … armies.
    """

    duel: list[list[bool]]
    ranked: list[list[list[float]]]
    table: dict[Position, list[int]]


def _ranked(rules: Ruleset, dice: int) -> list[list[float]]:
    """The defender's highest two dice, read off from how often an attack of equal dice beats them."""
    faces = np.repeat(np.arange(rules.defence_sides + 1)[:, None], dice, axis=1)
    kills = answers(rules._replace(ties="attacker"), faces, dice) / rules.defence_sides**dice
    # The die of rank r is at most f just when an attack of f's beats all but r of the dice.
    return [np.diff(kills[:, dice - rank :].sum(axis=1)).clip(0).tolist() for rank in range(min(dice, 2))]


def throw_data(p: Params) -> Throws:
    rules = Ruleset.of(p)
    shift = {"none": 0, "ammo-shortage": -1}.get(rules.modifier, 1)
    defences = np.clip(np.arange(1, rules.defence_sides + 1) + shift, 1, rules.defence_sides)
    duel = sorted_rolls(1, rules.attack_sides)[0][::-1] + (rules.ties == "attacker") > defences
    ranked = [
        _ranked(Ruleset(defence_sides=rules.attack_sides), rules.attack_dice),
        _ranked(rules, rules.defence_dice),
    ]
    table = {
        (attack, defence): counts(rules, attack, defence)
        for defence in range(1, max(rules.defence_dice, 2) + 1)
        for attack in range(1, rules.attack_dice + 1)
    }
    return Throws(duel.tolist(), ranked, table)


class Chain(NamedTuple):
    """A battle's Markov chain.

    Attributes:
        moves: The losses in the first round → their chance.
        visits: Position → the chance of passing through it, within `NEAR` losses a side of the start.
        flows: (from, to) → the chance of making that move, among the same positions.
        axes: The attackers and the defenders of a sample of the positions, from 0 up to the start.
        chances: Position → the chances of conquest and of failure, for the sample and after each move.
    """

    moves: dict[Position, Fraction]
    visits: dict[Position, float]
    flows: Flows
    axes: tuple[list[int], list[int]]
    chances: dict[Position, tuple[float, float]]


class Battles(NamedTuple):
    """`chain` is None if the battle is too hard to solve.

    Attributes:
        rates: The attacker's and the defender's mean losses in a round, when both throw all their dice.
        edge: Defenders → (attackers per defender, the chance of conquest), against the most dice.
        defences: Policy → the chance of conquest with 1, 2, 3, … armies a side.
    """

    throws: Throws
    chain: Chain | None
    rates: tuple[Fraction, Fraction]
    edge: dict[int, list[tuple[float, float]]]
    defences: dict[str, list[float]]


def _moves(plan: Plan, position: Position) -> dict[Position, Fraction]:
    ways = plan.ways[:, plan.row(*position)].tolist()
    return {move: Fraction(each, plan.throws) for move, each in zip(plan.moves, ways, strict=True) if each}


def _visits(plan: Plan, attackers: int, defenders: int) -> tuple[dict[Position, float], Flows]:
    near = [
        (a, d)
        for a in range(attackers, max(attackers - NEAR, 0) - 1, -1)
        for d in range(defenders, max(defenders - NEAR, 0) - 1, -1)
    ]
    visits, flows = dict.fromkeys(near, 0.0) | {near[0]: 1.0}, {}
    for a, d in near:
        goes_on = a > plan.retreat and d and visits[a, d]
        for (lost, killed), chance in (_moves(plan, (a, d)) if goes_on else {}).items():
            if (target := (a - lost, d - killed)) in visits:
                flows[(a, d), target] = flow = visits[a, d] * chance
                visits[target] += flow
    return visits, flows


def _sample(armies: int) -> list[int]:
    return sorted({round(armies * cell / _CELLS) for cell in range(_CELLS + 1)})


def _chain(rules: Ruleset, attackers: int, defenders: int) -> Chain:
    plan = plan_for(rules, attackers, defenders)
    moves, axes = _moves(plan, (attackers, defenders)), (_sample(attackers), _sample(defenders))
    wanted = [(a, d) for a in axes[0] for d in axes[1] if a or d]
    wanted += [(attackers - lost, defenders - killed) for lost, killed in moves]
    sides = battle.chances_at(rules, attackers, (defenders,), [(0, *position) for position in wanted])
    chances = {position: (won, held) for position, (won, held) in zip(wanted, sides.T.tolist(), strict=True)}
    return Chain(moves, *_visits(plan, attackers, defenders), axes, chances)


def mean_losses(ways: list[int]) -> tuple[Fraction, Fraction]:
    """The attacker's and the defender's, from a row of `Throws.table`."""
    killed = Fraction(sum(kills * each for kills, each in enumerate(ways)), sum(ways))
    return len(ways) - 1 - killed, killed


@lru_cache(maxsize=4)
def _edge(rules: Ruleset, ratio: float, staying: int) -> dict[int, list[tuple[float, float]]]:
    """Curves that reach about twice the `ratio` of attackers at which the losses balance."""
    reach = min(max(2 * ratio, 0.5), 20)
    sizes = (10, 40, 160) if reach < 5 else (2, 8, 32)
    grid = battle.chances(rules, round(reach * sizes[-1]), sizes[-1])
    return {
        d: [(a / d, float(grid[max(a - staying, 0), d])) for a in range(round(reach * d) + 1)] for d in sizes
    }


@lru_cache(maxsize=4)
def _defences(rules: Ruleset, staying: int) -> dict[str, list[float]]:
    grids = {each: battle.chances(rules._replace(defence=each), _COMPARED, _COMPARED) for each in DEFENCES}
    return {defence: grid.diagonal(staying)[1 - staying :].tolist() for defence, grid in grids.items()}


def battle_data(p: Params) -> Battles:
    rules, throws, found = Ruleset.of(p), throw_data(p), None
    with suppress(TooHard):
        found = _chain(rules, fighters(p), p.defenders)
    steady = rules._replace(defence="most", retreat=0)
    lost, killed = mean_losses(throws.table[rules.attack_dice, rules.defence_dice])
    staying = int(on_territory(p))
    edge = _edge(steady, float(lost / killed) if killed else 1.0, staying)
    return Battles(throws, found, (lost, killed), edge, _defences(steady, staying))


class Campaigns(NamedTuple):
    """Both lists are empty if the campaign is too hard to solve.

    Attributes:
        survivors: For the first few territories, [a] → the chance of taking it with a attackers left.
        passing: For each territory, the chance of getting past it and the chance of not.
    """

    survivors: list[list[float]]
    passing: list[tuple[float, float]]


def campaign_data(p: Params) -> Campaigns:
    route = battle.route(p)
    try:
        passing = [(float(past), float(short)) for past, short in battle.passing(*route)]
    except TooHard:
        return Campaigns([], [])
    legs = battle.march(*route)[:_BATTLES_SHOWN]
    return Campaigns(
        [list(map(float, leg.won[: max(len(leg.won) - n, 1)])) for n, leg in enumerate(legs)], passing
    )


@lru_cache(maxsize=8)
def quick_passing(rules: battle.Rulesets, attackers: int, territories: tuple[int, ...]) -> tuple[float, ...]:
    """The chance of getting past each territory, or nothing if that takes more than milliseconds."""
    diagonals = sum(attackers + defenders for defenders in territories)
    for own in {rules} if isinstance(rules, Ruleset) else set(rules):
        if own.defence == "optimal":
            diagonals += 6 * (attackers + max(territories))
        if diagonals > _QUICK_DIAGONALS or own.attack_sides**own.attack_dice > 5000:
            return ()
    legs = battle.march(rules, attackers, territories, fractions=False)
    return tuple(min(float(leg.won.sum()), 1.0) for leg in legs)
