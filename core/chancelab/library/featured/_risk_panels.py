"""What the RISK puzzles' own tabs ask a worker for, as plain data."""

import time
from collections.abc import Container, Iterator
from contextlib import ExitStack, suppress
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from chancelab import Experiment, Params, TooHard
from chancelab.solvers.risk import desk
from chancelab.solvers.risk.dice import MAX_ARMIES, Ruleset, by_formula
from chancelab.solvers.risk.explained import Position
from chancelab.solvers.risk.plan import most_positions
from chancelab.solvers.risk.rule_sets import battle_at, battles, held_by

_CELLS = 15
_STEPS = ((100, 1), (250, 2), (600, 5), (2000, 10), (MAX_ARMIES, 20))
_BEAT_SECONDS = 0.12

Window: TypeAlias = tuple[range, range]
"""The attackers and the defenders of the battles on a map."""


class OddsMap(NamedTuple):
    """`grid` goes by the places in `attackers` and `defenders`."""

    attackers: range
    defenders: range
    grid: desk.Grid


def map_window(p: Params) -> Window:
    """A few battles each way from this one, or only smaller ones if no more can be solved.

    The odds of large armies change slowly, so their map takes longer steps.
    """
    battle = p.attackers, held_by(p)[0]
    step = next(step for most, step in _STEPS if min(battle) <= most)

    def around(armies: int, ahead: int) -> range:
        last = min(armies + ahead * step, MAX_ARMIES - (MAX_ARMIES - armies) % step)
        first = max(last - (_CELLS - 1) * step, 1 + (armies - 1) % step)
        if armies <= 10:
            first = 1
        return range(first, first + _CELLS * step if ahead else armies + 1, step)

    across, up = (around(armies, _CELLS // 2) for armies in battle)
    held = (up[-1], *held_by(p)[1:])
    if any(
        across[-1] * d > most_positions(Ruleset.of(each)) for each, d in zip(battles(p), held, strict=True)
    ):
        return around(battle[0], 0), around(battle[1], 0)
    return across, up


class Result(NamedTuple):
    """The armies that a battle began with, in `start`, and those `left` at its end or on the way."""

    start: Params
    left: Position | None


def desk_answers(
    p: Params, window: Window, result: Result, known: Container[str] = ()
) -> Iterator[tuple[str, object]]:
    """Each part of the odds desk that is not yet `known`, by name, the most urgent first."""
    if "odds" not in known:
        yield "odds", (desk.odds(p), desk.passages(p))
    if p.defence in ("threshold", "optimal") and "policy" not in known:
        yield "policy", desk.policy(battle_at(p, 0))
    if "needed" not in known or "map" not in known:
        needed, grid = desk.survey(p, *window)
        yield "needed", needed
        yield "map", OddsMap(*window, grid)
    with suppress(TooHard):
        if result.left and "judgement" not in known:
            yield "judgement", desk.judge(result.start, *result.left)
        if "endings" not in known:
            yield "endings", desk.endings(result.start)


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
