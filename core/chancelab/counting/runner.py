"""Plays branch after branch, until all are counted or a budget runs out."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from chancelab.blame import blamed, blaming
from chancelab.counting.ledger import Ledger
from chancelab.counting.results import Counted, Stop
from chancelab.counting.tree import Continuous, CountingTrial, Diverged, Frontier, Halt, Postponed
from chancelab.errors import InputError, NotCountable, RulesError
from chancelab.files.checks import not_repeatable
from chancelab.game import build_game
from chancelab.parsing import parse_number, quoted
from chancelab.replay import play_out

if TYPE_CHECKING:
    from chancelab.experiments import Experiment

SECONDS = 10.0
MEGABYTES = 256
TOLERANCE = 1e-12
SNAPSHOT_SECONDS = 0.1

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


def snapshots(experiment: "Experiment", budget: Budget) -> Iterator[Counted]:
    """A snapshot about ten times a second. The last has the distributions, and says why it stopped."""
    floats = experiment.game
    experiment.check_rules()
    deadline = time.monotonic() + budget.seconds
    with blaming(experiment.puzzle.file):
        fractions = build_game(experiment.puzzle, experiment.values, exact=True)
    try:
        yield from _count(experiment, fractions, budget, deadline)
    except RulesError:
        # Some code takes floats but not fractions: NumPy's functions, or a format such as ".2f".
        # A real mistake shows itself again.
        yield from _count(experiment, floats, budget, deadline)


def _count(experiment: "Experiment", game: Any, budget: Budget, deadline: float) -> Iterator[Counted]:
    frontier, ledger = Frontier(), Ledger(experiment)
    due = time.monotonic() + SNAPSHOT_SECONDS
    plays = draws = 0
    enough = math.inf
    stop = Stop.RUNNING
    while stop is Stop.RUNNING:
        trial = CountingTrial(frontier, experiment.puzzle.draw_cap)
        if (values := _play(experiment, game, trial)) is not None:
            ledger.add(values, trial.top, trial.bottom)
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


def _play(experiment: "Experiment", game: Any, trial: CountingTrial) -> tuple[Any, ...] | None:
    """The measures of the play, none if it is unfinished, or None if it was put aside for later."""
    measures: dict[str, Any] = {}
    try:
        measures = play_out(experiment, trial, game=game)
    except Halt:
        pass
    except RulesError:
        if trial.halt is None:
            raise
    if isinstance(trial.halt, Postponed):
        trial.halt = None  # Its traceback refers back to the trial.
        return None
    if isinstance(trial.halt, Continuous):
        place = blamed(trial.halt, experiment.puzzle.file)
        where = "" if experiment.puzzle.entry.built_in or not place.line else f" on line {place.line}"
        raise NotCountable(
            f"This puzzle cannot be counted: its rules draw a continuous number{where}, "
            "whose outcomes cannot be listed. Simulate it instead."
        )
    if isinstance(trial.halt, Diverged) or not trial.retraced:
        raise not_repeatable(experiment.puzzle)
    return tuple(measures.values())
