"""Plays branch after branch, until all are counted or a budget runs out."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from chancelab.errors import InputError, NotCountable, RulesError
from chancelab.model.ending import Ending, Played
from chancelab.parsing import parse_number, quoted
from chancelab.runners.count.ledger import Ledger
from chancelab.runners.count.results import Counted, Stop
from chancelab.runners.count.tree import Continuous, CountingTrial, Diverged, Frontier, Halt, Postponed
from chancelab.runners.failures import blamed, blaming
from chancelab.runners.game import build_game
from chancelab.runners.repeatability import check_rules, not_repeatable
from chancelab.runners.rules import Rules

SECONDS = 10.0
MEGABYTES = 256
TOLERANCE = 1e-12
SNAPSHOT_SECONDS = 0.1

_CHECKED_SEED = 1
_SETTLE_EVERY = 256
_GRACE_DRAWS = 50_000
"""Past the tolerance, a tree that may be finite gets this much longer to come out exact."""


@dataclass(frozen=True)
class Budget:
    seconds: float
    megabytes: float
    tolerance: float

    @classmethod
    def parse(cls, seconds: object, megabytes: object, tolerance: object) -> "Budget":
        return cls(
            _number(seconds, "The seconds for counting", 0.001, 1e6),
            _number(megabytes, "The megabytes for counting", 1, 1e6),
            _number(tolerance, "The tolerance", 0, 1),
        )


def _number(value: object, what: str, low: float, high: float) -> float:
    allowed = f"{what} must be a number from {low:g} to {high:,.0f}"
    try:
        number = float(parse_number(value))
    except InputError as error:
        raise InputError(f"{allowed}: {error}.") from None
    if not low <= number <= high:
        raise InputError(f"{allowed}, not {quoted(value)}.")
    return number


def snapshots(rules: Rules, budget: Budget) -> Iterator[Counted]:
    """A snapshot about ten times a second. The last has the distributions, and says why it stopped."""
    floats = rules.game
    check_rules(rules, _CHECKED_SEED)
    deadline = time.monotonic() + budget.seconds
    with blaming(rules.puzzle.file):
        fractions = build_game(rules.puzzle, rules.values, exact=True)
    try:
        yield from _count(rules, fractions, budget, deadline)
    except RulesError:
        # Some code takes floats but not fractions: NumPy's functions, or a format such as ".2f".
        # A real mistake shows itself again.
        yield from _count(rules, floats, budget, deadline)


def _count(rules: Rules, game: Any, budget: Budget, deadline: float) -> Iterator[Counted]:
    frontier, ledger = Frontier(), Ledger(rules)
    due = time.monotonic() + SNAPSHOT_SECONDS
    plays = draws = 0
    enough = math.inf
    stop = Stop.RUNNING
    while stop is Stop.RUNNING:
        trial = CountingTrial(frontier, rules.puzzle.draw_cap)
        if played := _play(rules, game, trial):
            ledger.add(played, trial.top, trial.bottom)
        plays += 1
        draws += trial._draws
        if plays % _SETTLE_EVERY == 0 and ledger.settle() <= budget.tolerance:
            enough = min(enough, draws + (0 if frontier.endless else _GRACE_DRAWS))
        now = time.monotonic()
        if not frontier:
            stop = Stop.COMPLETE
        elif draws >= enough:
            stop = Stop.TOLERANCE
        elif now > deadline:
            stop = Stop.TIME
        elif plays % 16 == 0 and frontier.bytes + ledger.bytes > budget.megabytes * 1e6:
            stop = Stop.MEMORY
        elif now > due:
            yield ledger.snapshot(stop)
            due = time.monotonic() + SNAPSHOT_SECONDS
    del frontier, trial
    yield ledger.snapshot(stop)


def _play(rules: Rules, game: Any, trial: CountingTrial) -> Played | None:
    """None if the play was put aside for later."""
    played = Played(Ending.UNFINISHED)
    try:
        played = rules.play(trial, game=game)
    except Halt:
        pass
    except RulesError:
        if trial.halt is None:
            raise
    if isinstance(trial.halt, Postponed):
        trial.halt = None  # Its traceback refers back to the trial.
        return None
    if isinstance(trial.halt, Continuous):
        place = blamed(trial.halt, rules.puzzle.file)
        where = f" on line {place.line}" if rules.puzzle.origin.file and place.line else ""
        raise NotCountable(
            f"This puzzle cannot be counted: its rules draw a continuous number{where}, "
            "whose outcomes cannot be listed. Simulate it instead."
        )
    if isinstance(trial.halt, Diverged) or not trial.retraced:
        raise not_repeatable(rules.puzzle)
    return played
