"""Plays branch after branch, until all are counted or a budget runs out."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from chancelab.errors import InputError, NeverMet, NotCountable, RulesError
from chancelab.model.ending import Condition, Ending, Played
from chancelab.model.notes import Note
from chancelab.parsing import parse_number, quoted
from chancelab.runners.conditions import never_met
from chancelab.runners.count.ledger import Ledger
from chancelab.runners.count.results import Counted, Stop
from chancelab.runners.count.tree import (
    Continuous,
    CountingTrial,
    Diverged,
    Follower,
    Frontier,
    Halt,
    Path,
    Postponed,
)
from chancelab.runners.failures import blamed, blaming
from chancelab.runners.game import build_game
from chancelab.runners.noting import Notebook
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
        yield from _count(Walk(rules, fractions, Notebook(rules)), budget, deadline)
    except NeverMet:
        raise
    except RulesError:
        # Some code takes floats but not fractions: NumPy's functions, or a format such as ".2f".
        # A real mistake shows itself again.
        yield from _count(Walk(rules, floats, Notebook(rules)), budget, deadline)


class Walk:
    """The ways through the rules, one at each `step`. With fractions, each is compared with floats."""

    def __init__(self, rules: Rules, game: Any, notebook: Notebook) -> None:
        self.rules, self.notebook, self.frontier = rules, notebook, Frontier()
        self.plays = self.draws = 0
        self._game, self._any_kept = game, False
        self._unmet: set[Condition] = set()

    @property
    def done(self) -> bool:
        return bool(self.plays) and not self.frontier

    def step(self) -> tuple[Played, int, int] | None:
        """A way, with the top and bottom of its probability. None if it was put off until later."""
        trial = CountingTrial(self.frontier, self.rules.puzzle.draw_cap)
        played = _play(self.rules, self._game, trial)
        self.plays += 1
        self.draws += trial._draws
        if played is None:
            return None
        if trial.unmet:
            self._unmet.add(trial.unmet)
        else:
            self._any_kept = True
        rounding = self.notebook.rounding
        if rounding.open and self._game is not self.rules.game and played.ending is not Ending.UNFINISHED:
            rounding.compare(partial(self._follow, trial.path), played)
        return played, trial.top, trial.bottom

    def _follow(self, path: Path, game: Any) -> Played | None:
        with suppress(Halt):
            return self.notebook.play(Follower(self.frontier, self.rules.puzzle.draw_cap, path), game)
        return None

    def unmet(self) -> tuple[Note, ...]:
        """A note if every way so far was set aside. Once the walk is `done`, that is a proof."""
        if self._any_kept or not self._unmet:
            return ()
        if not self.done:
            return (never_met("no way counted so far meets", self._unmet, "It may be only rare."),)
        rounded = " ".join(f"Line {note.line}: {note.cause}" for note in self.notebook.rounding.notes)
        return (never_met("no trial can meet", self._unmet, rounded),)


def _count(walk: Walk, budget: Budget, deadline: float) -> Iterator[Counted]:
    frontier, ledger, notebook = walk.frontier, Ledger(walk.rules), walk.notebook
    enough = math.inf
    stop = Stop.RUNNING
    while stop is Stop.RUNNING:
        due = time.monotonic() + SNAPSHOT_SECONDS
        with notebook.listening():
            while stop is Stop.RUNNING:
                if way := walk.step():
                    ledger.add(*way)
                if walk.plays % _SETTLE_EVERY == 0 and ledger.settle() <= budget.tolerance:
                    enough = min(enough, walk.draws + (0 if frontier.endless else _GRACE_DRAWS))
                now = time.monotonic()
                if walk.done:
                    stop = Stop.COMPLETE
                elif walk.draws >= enough:
                    stop = Stop.TOLERANCE
                elif now > deadline:
                    stop = Stop.TIME
                elif walk.plays % 16 == 0 and frontier.bytes + ledger.bytes > budget.megabytes * 1e6:
                    stop = Stop.MEMORY
                elif now > due:
                    break
        if stop is Stop.RUNNING:
            yield ledger.snapshot(stop, notebook.notes)
    unmet = walk.unmet()
    if unmet and walk.done:
        raise NeverMet(unmet[0].cause, unmet[0].file, unmet[0].line)
    frontier.clear()
    yield ledger.snapshot(stop, notebook.notes + unmet)


def _play(rules: Rules, game: Any, trial: CountingTrial) -> Played | None:
    """None if the play was put off until later."""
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
