"""What the RISK puzzles' own tabs ask a worker for, as plain data."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from fractions import Fraction
from typing import NamedTuple

from chancelab import Experiment, Params, TooHard
from chancelab.solvers.risk import desk
from chancelab.solvers.risk.dice import MAX_ARMIES, Ruleset, by_formula
from chancelab.solvers.risk.explained import Position
from chancelab.solvers.risk.plan import most_positions

_SPANS = (15, 20, 30, 50, 100, 200, 300, 500, MAX_ARMIES)
_MOST_CELLS = 100
_BEAT_SECONDS = 0.12


class OddsMap(NamedTuple):
    """`grid` goes by the places in `attackers` and `defenders`. A large map samples its battles evenly."""

    attackers: range
    defenders: range
    grid: desk.Grid


def map_size(p: Params) -> Position:
    """Round numbers of attackers and defenders that take in this battle, if they can be solved."""
    wanted = (max(p.attackers, p.defenders), p.defenders)
    attackers, defenders = (next(span for span in _SPANS if span >= armies) for armies in wanted)
    if attackers * defenders > most_positions(Ruleset.of(p)):
        return p.attackers, p.defenders
    return attackers, defenders


def odds_map(p: Params, size: Position) -> OddsMap:
    steps = [-(-most // _MOST_CELLS) for most in size]
    across, up = (range(step, most + 1, step) for step, most in zip(steps, size, strict=True))
    whole = desk.grid(p, *size)
    return OddsMap(across, up, desk.Grid(*(side[across][:, up] for side in whole)))


def desk_answers(p: Params, start: Params, size: Position) -> Iterator[tuple[str, object]]:
    """Each part of the odds desk by name, the most urgent first. `start` is the battle before any losses."""
    yield "odds", desk.odds(p)
    if p.defence in ("threshold", "optimal"):
        yield "policy", desk.policy(p)
    yield "needed", desk.least_attackers(p)
    yield "map", odds_map(p, size)
    try:
        yield "endings", desk.endings(start)
    except TooHard:
        return


class Tables(NamedTuple):
    """Throws of 1 to 3 dice against 1 and 2. Each mapping goes by those two numbers of dice.

    Attributes:
        formula: The chance that the defender loses 0, 1, 2 armies.
        simulated: How many of the `trials` went each of those ways.
    """

    counted: desk.OneOrTwo
    formula: dict[Position, list[Fraction]]
    simulated: dict[Position, tuple[int, ...]]
    trials: int

    @property
    def throws(self) -> tuple[desk.Throw, ...]:
        return (*self.counted.one, *self.counted.two)


def throw_tables(experiment: Experiment, seed: int, first: int, last: int) -> Iterator[Tables]:
    """The exact tables at once. Then the trials double from `first` to `last`, slowly enough to watch."""
    counted, rules = desk.one_die_or_two(experiment.values), Ruleset.of(experiment.values)
    pairings = [(throw.attack_dice, throw.defence_dice) for side in counted for throw in side]
    tables = Tables(counted, {dice: by_formula(rules, *dice) for dice in pairings}, {}, 0)
    yield tables
    from chancelab.runners.simulate.simulation import Simulation

    with ExitStack() as stack:
        simulations = {}
        while tables.trials < last:
            due, trials = time.monotonic() + _BEAT_SECONDS, min(max(2 * tables.trials, first), last)
            counts = {}
            for dice in pairings:
                if dice not in simulations:
                    throw = experiment.changed(attack_dice=dice[0], defence_dice=dice[1])
                    simulations[dice] = stack.enter_context(Simulation(throw.rules, seed, 1, history=False))
                simulations[dice].run_to(trials)
                counts[dice] = simulations[dice].wait()["defender_losses"].histogram.counts[1:-1]
            yield (tables := tables._replace(simulated=counts, trials=trials))
            while time.monotonic() < due and trials < last:
                time.sleep(_BEAT_SECONDS / 3)
                yield tables  # A job can be cancelled only where it yields.
