"""Counts one experiment: by merging states where that is sound, and else along the tree of all draws."""

import gc
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from chancelab.errors import NeverMet, RulesError
from chancelab.model.axis import Axis, declared_axis
from chancelab.model.measures import YesNo
from chancelab.model.strategy import Progress
from chancelab.model.trial import DRAW_CAP
from chancelab.runners.count.merging.answers import Answer
from chancelab.runners.count.merging.checks import Checks
from chancelab.runners.count.merging.planning import Planner
from chancelab.runners.count.merging.signals import ContinuousDraw, Unmergeable
from chancelab.runners.count.meter import Meter, Spent
from chancelab.runners.count.results import Counted, Enclosure, Finding, Stop
from chancelab.runners.count.walk import Budget, TreeCount, Walk, not_countable
from chancelab.runners.failures import blaming
from chancelab.runners.game import build_game
from chancelab.runners.noting import Notebook
from chancelab.runners.repeatability import check_rules
from chancelab.runners.rules import Rules

SNAPSHOT_SECONDS = 0.1

_CHECKED_SEED = 1
_FIRST_DRAWS = 6_000
"""The tree is walked this far first, which settles a small game and finds most notes and mistakes."""

_CHECK_WORK = 100_000
_SNAPSHOT_SHARE = 0.15


class Count:
    """`stop` says why the last work ended. `cause` is why states cannot be merged, if they cannot."""

    def __init__(self, rules: Rules, tolerance: float, measures: Iterable[str] | None = None) -> None:
        self.rules, self._tolerance = rules, tolerance
        self._names = [m.name for m in rules.measures] if measures is None else list(measures)
        self._floats = rules.game
        self._settled = _found_with_strategy(rules, self._names)
        with blaming(rules.puzzle.file):
            self._start(build_game(rules.puzzle, rules.values, exact=True))

    def _start(self, game: Any) -> None:
        self.game, self.cause, self.stop = game, "", Stop.RUNNING
        self.tree = TreeCount(Walk(self.rules, game, Notebook(self.rules)), self._tolerance)
        self._answers: dict[str, Answer] = {}
        self._checks: Checks | None = None
        vars(self).pop("planner", None)

    @cached_property
    def planner(self) -> Planner:
        return Planner(self.rules.puzzle, self.game, self.rules.asked, self.rules.adviser.choose)

    # Work

    def run(self, meter: Meter, first_draws: int, distributions: bool) -> Iterator[None]:
        """Raises `NotCountable`, `NeverMet`, or `RulesError` for a mistake in the rules."""
        try:
            yield from self._spending(self._run(meter, first_draws, distributions))
        except NeverMet:
            raise
        except RulesError:
            if self.game is self._floats:
                raise
            # Some code takes floats but not fractions: NumPy's functions, or a format such as ".2f".
            # A real mistake shows itself again.
            self._start(self._floats)
            yield from self._spending(self._run(meter, first_draws, distributions))

    def list_values(self, meter: Meter, measure: str) -> None:
        """Work out the distribution of a measure whose mean has been found without it."""
        if measure in self._answers:
            deque(self._spending(self._merging([self._answers[measure].distribution(meter)], fatal=False)), 0)

    def _spending(self, work: Iterator[None]) -> Iterator[None]:
        try:
            while _stretch_of(work):
                yield
        except Spent as spent:
            self.stop = spent.stop
        else:
            self.stop = Stop.COMPLETE

    def _run(self, meter: Meter, first_draws: int, distributions: bool) -> Iterator[None]:
        if self._settled.keys() >= set(self._names):
            return
        yield from self.tree.run(meter, first_draws)
        self.tree.ledger.settle()
        # A count shows what a puzzle's own cap on draws cuts off, where the tree can tell.
        shows_cap = distributions and self.rules.puzzle.draw_cap != DRAW_CAP
        if not self.tree.walk.done or (self.tree.ledger.unfinished and not shows_cap):
            yield from self._merging([self._merged(meter, distributions)], fatal=True)
            if self.cause or any(answer.is_blocked for answer in self._answers.values()):
                yield from self.tree.run(meter)
        is_empty = any(each.found.is_empty and not each.found.endless for each in self._answers.values())
        if (unmet := self.tree.walk.unmet(is_empty)) and (is_empty or self.tree.walk.done):
            raise NeverMet(unmet[0].cause, unmet[0].file, unmet[0].line)

    def _merging(self, tasks: list[Iterator[None]], fatal: bool) -> Iterator[None]:
        try:
            yield from _in_turn(tasks)
        except ContinuousDraw as draw:
            raise not_countable(self.rules, draw.line) from None
        except Unmergeable as refusal:
            if fatal:
                self.cause, self._answers, self._checks = refusal.cause, {}, None

    def _merged(self, meter: Meter, distributions: bool) -> Iterator[None]:
        rules, planner = self.rules, self.planner
        self._answers = {
            name: Answer(rules, planner, rules.measure(name), self._tolerance)
            for name in self._names
            if name not in self._settled
        }
        self._checks = Checks(planner)

        def largest() -> float:
            return _CHECK_WORK + 2 * max(answer.work for answer in self._answers.values())

        def each(answer: Answer) -> Iterator[None]:
            yield from answer.mean(meter)
            if distributions:
                yield from self._merging([answer.distribution(meter)], fatal=False)

        yield from _in_turn([*map(each, self._answers.values()), self._checks.run(meter, largest)])

    # Results

    def is_settled(self, measure: str) -> bool:
        """Whether more work would add nothing to a mean, nor find a mistake behind it."""
        answer = self._answers.get(measure)
        return (
            self.stop is not Stop.RUNNING
            or measure in self._settled
            or bool(answer and answer.done and self._checks and self._checks.done)
        )

    @property
    def unchecked(self) -> tuple[int, ...]:
        return (
            tuple(sorted(self._checks.unchecked))
            if self._checks and not self.rules.puzzle.origin.trusted
            else ()
        )

    def finding(self, measure: str) -> Finding:
        if measure in self._settled:
            return self._settled[measure]
        self.tree.ledger.settle()
        answer = self._answers.get(measure)
        if answer and not answer.found.unresolved and answer.found.distribution is not None:
            return answer.found
        found = walked = self.tree.ledger.finding(measure)
        if answer and answer.found.unresolved < walked.unresolved:
            found = answer.found
        if found.distribution is None:
            found = replace(found, distribution=walked.distribution, tail=walked.tail)
        if self.stop is Stop.RUNNING or found.is_within(self._tolerance):
            return found
        if answer:
            return replace(found, why=answer.why)
        cause = f"Each way had to be followed by itself, as {self.cause}." if self.cause else ""
        return replace(found, why=cause if self.stop is not Stop.COMPLETE or not found.bounds else "")

    def snapshot(self) -> Counted:
        found = {name: self.finding(name) for name in self._names}
        stop, unresolved = self.stop, max(each.unresolved for each in found.values())
        unfinished = min(self.tree.ledger.unfinished, unresolved) if not self._answers else 0 * unresolved
        if stop is not Stop.RUNNING and not unresolved:
            stop = Stop.COMPLETE
        elif stop is not Stop.RUNNING and all(each.is_within(self._tolerance) for each in found.values()):
            stop = Stop.TOLERANCE
        elif stop is Stop.COMPLETE:
            stop = Stop.UNFINISHED if self.tree.walk.done else Stop.TOLERANCE
        measures = {}
        for name, each in found.items():
            is_chance = isinstance(self.rules.measure(name), YesNo)
            enclosure = Enclosure.of(each, is_chance, self.rules.axes[name])
            listed = None if stop is Stop.RUNNING else each.distribution or {}
            measures[name] = replace(enclosure, distribution=listed)
        walk, rejected = self.tree.walk, max(each.rejected for each in found.values())
        unmet = (
            ()
            if stop is Stop.RUNNING or any(each.unresolved < 1 for each in found.values())
            else walk.unmet()
        )
        notes, unchecked = walk.notebook.notes + unmet, () if stop is Stop.RUNNING else self.unchecked
        return Counted(
            measures, stop, self.tree.ledger.paths, unresolved, unfinished, rejected, notes, unchecked
        )


def _found_with_strategy(rules: Rules, names: list[str]) -> dict[str, Finding]:
    """The goal's chance, in a game so large that it was solved in floats. It is not counted again."""
    found = rules.adviser.known if rules.adviser.is_needed else None
    is_large = found and found.states and found.fraction is None and found.is_chance
    if not (found and is_large and found.goal.measure in names) or rules.asked.given:
        return {}
    (low, high), mean = found.bounds, Fraction(found.mean)
    error = (high - low) / max(min(mean, 1 - mean), high - low)
    finding = Finding(
        (max(low, Fraction(0)), min(high, Fraction(1))),
        Fraction(0),
        found.rejected,
        rounded=True,
        states=found.states,
    )
    return {
        found.goal.measure: replace(
            finding, distribution={0: 1 - mean, 1: mean}, tail=Fraction(0), error=error
        )
    }


def _stretch_of(work: Iterator[None]) -> bool:
    """States hold no cycles, and the collector would spend up to half the time looking through them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return next(work, False) is None
    finally:
        if was_enabled:
            gc.enable()


def _in_turn(tasks: list[Iterator[None]]) -> Iterator[None]:
    """A stretch of each in turn, so that a hopeless one holds up no other."""
    waiting = deque(tasks)
    while waiting:
        if next(task := waiting.popleft(), False) is None:
            waiting.append(task)
            yield


def now_and_then(work: Iterator[None], look: Callable[[], Any]) -> Iterator[Any]:
    """What `look` gives, about ten times a second while `work` goes on, and less often if it is slow."""
    due = time.monotonic() + SNAPSHOT_SECONDS
    for _ in work:
        if (now := time.monotonic()) > due:
            seen = look()
            pause = max(SNAPSHOT_SECONDS, (time.monotonic() - now) / _SNAPSHOT_SHARE)
            yield seen
            due = time.monotonic() + pause


def _searching(rules: Rules, measures: Iterable[str] | None, progress: Progress) -> Counted:
    """Nothing is counted until the strategy is found, and no trial can be played to fit the bars."""
    found = {}
    for measure in map(rules.measure, measures) if measures else rules.measures:
        axis = declared_axis(measure, rules.values) or Axis(0, 1, 1)
        blank = Finding(None, states=progress.states, why=f"Looking for the best strategy. {progress.stage}.")
        found[measure.name] = Enclosure.of(blank, isinstance(measure, YesNo), axis)
    return Counted(found, Stop.RUNNING, 0, Fraction(1), Fraction(0))


def snapshots(rules: Rules, budget: Budget, measures: Iterable[str] | None = None) -> Iterator[Counted]:
    """A snapshot about ten times a second. The last has the distributions, and says why it stopped."""
    meter = Meter(seconds=budget.seconds, megabytes=budget.megabytes)
    if rules.adviser.is_needed:
        last: deque[Progress] = deque(maxlen=1)
        yield from now_and_then(
            map(last.append, rules.adviser.solving(meter)), lambda: _searching(rules, measures, last[0])
        )
    count = Count(rules, budget.tolerance, measures)
    check_rules(rules, _CHECKED_SEED)
    _ = rules.axes
    meter.renew()
    yield from now_and_then(count.run(meter, _FIRST_DRAWS, distributions=True), count.snapshot)
    yield count.snapshot()
