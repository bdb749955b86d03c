"""Plays branch after branch, until all are counted or a budget runs out."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from chancelab.errors import InputError, NotCountable, RulesError
from chancelab.model.ending import Condition, Ending, Played
from chancelab.model.notes import Note
from chancelab.parsing import parse_number, quoted
from chancelab.runners.conditions import never_met
from chancelab.runners.count.ledger import Ledger
from chancelab.runners.count.meter import Meter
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
from chancelab.runners.failures import blamed
from chancelab.runners.noting import Notebook
from chancelab.runners.repeatability import not_repeatable
from chancelab.runners.rules import Rules

_STRETCH = 3_000
_PLAY_WORK, _DRAW_WORK = 20, 2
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


class Walk:
    """The ways through the rules, one at each `step`. With fractions, each is compared with floats."""

    def __init__(
        self,
        rules: Rules,
        game: Any,
        notebook: Notebook,
        trial: Callable[[Frontier, int], CountingTrial] = CountingTrial,
    ) -> None:
        self.rules, self.notebook, self.frontier = rules, notebook, Frontier()
        self.plays = self.draws = 0
        self._game, self._trial, self._any_kept = game, trial, False
        self._unmet: set[Condition] = set()

    @property
    def done(self) -> bool:
        return bool(self.plays) and not self.frontier

    def step(self) -> tuple[Played, int, int] | None:
        """A way, with the top and bottom of its probability. None if it was put off until later."""
        trial = self._trial(self.frontier, self.rules.puzzle.draw_cap)
        played = _play(self.rules, self._game, trial)
        self.plays += 1
        self.draws += min(trial._draws, self.rules.puzzle.draw_cap)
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

    def unmet(self, proven: bool = False) -> tuple[Note, ...]:
        """A note if every way so far was set aside. Once the walk is `done`, that is a proof."""
        if self._any_kept or not self._unmet:
            return ()
        if not (self.done or proven):
            return (never_met("no way counted so far meets", self._unmet, "It may be only rare."),)
        rounded = " ".join(f"Line {note.line}: {note.cause}" for note in self.notebook.rounding.notes)
        return (never_met("no trial can meet", self._unmet, rounded),)


class TreeCount:
    """A walk with its accounts."""

    def __init__(self, walk: Walk, tolerance: float) -> None:
        self.walk, self.ledger, self._tolerance = walk, Ledger(walk.rules), tolerance
        self._enough = math.inf
        self._bytes = 0

    @property
    def done(self) -> bool:
        """Whether all is counted, or all but the tolerance."""
        return self.walk.done or self.walk.draws >= self._enough

    def run(self, meter: Meter, draws: float = math.inf) -> Iterator[None]:
        """Goes on in short stretches, until it is done or has made so many draws."""
        walk, ledger = self.walk, self.ledger
        while not self.done and walk.draws < draws:
            due = meter.work + _STRETCH
            with walk.notebook.listening():
                while not self.done and walk.draws < draws and meter.work < due:
                    before = walk.draws
                    if way := walk.step():
                        ledger.add(*way)
                    if walk.plays % _SETTLE_EVERY == 0 and ledger.settle() <= self._tolerance:
                        grace = 0 if walk.frontier.endless else _GRACE_DRAWS
                        self._enough = min(self._enough, walk.draws + grace)
                    held, self._bytes = self._bytes, walk.frontier.bytes + ledger.bytes
                    meter.spend(_PLAY_WORK + _DRAW_WORK * (walk.draws - before), self._bytes - held)
            yield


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
        raise not_countable(rules, blamed(trial.halt, rules.puzzle.file).line)
    if isinstance(trial.halt, Diverged) or not trial.retraced:
        raise not_repeatable(rules.puzzle)
    return played


def not_countable(rules: Rules, line: int | None) -> NotCountable:
    where = f" on line {line}" if rules.puzzle.origin.has_lines and line else ""
    return NotCountable(
        f"This puzzle cannot be counted: its rules draw a continuous number{where}, "
        "whose outcomes cannot be listed. Simulate it instead."
    )
