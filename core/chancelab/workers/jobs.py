"""What the window asks its workers for. Every answer is plain data."""

import time
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from chancelab.errors import RulesError, TooHard
from chancelab.experiments import Experiment
from chancelab.model.agreement import Expected
from chancelab.model.axis import Axis
from chancelab.model.exact import Exact, Unknown
from chancelab.model.law import Law
from chancelab.model.notes import Note, distinct
from chancelab.model.params import Params
from chancelab.model.puzzle import Puzzle
from chancelab.model.replay import Replay
from chancelab.model.statement import Statement
from chancelab.model.two_way import TwoWay
from chancelab.questions.formula import Value
from chancelab.questions.inquiry import Asked
from chancelab.runners.count.survey import surveying
from chancelab.runners.failures import blaming
from chancelab.runners.replay.retelling import replay_to_the_end, replay_trial
from chancelab.sources.catalogue import find_puzzle
from chancelab.sources.outline import outline

T = TypeVar("T")
Highlights = Callable[[Params], Mapping[str, str]]

_BARS_WAIT = 0.5
"""Fitting the bars may take a pilot run, so for this many seconds the answers come first."""


@dataclass(frozen=True)
class Solution:
    """All that is known of an experiment before a trial is run. It fills in from the top down.

    Attributes:
        statement: The words of the experiment with nothing asked.
        exact: The exact means; `unsolved` has the reason for each measure without one.
        shares: The exact probability of each slot of `axes`.
        highlights: More exact results, as label → text.
        expected: What to hold a run against, for each measure of `exact`.
        notes: About a user's rules.
        may_go_on: Whether a longer count might give an answer that is missing.
        from_solver: The measures of `exact` that were not worked out from the rules.
        laws: The spread of each measure of `exact`, and its values more finely than `shares` has them.
    """

    statement: Statement | None = None
    exact: Mapping[str, Exact] = field(default_factory=dict)
    unsolved: Mapping[str, str] = field(default_factory=dict)
    axes: Mapping[str, Axis] = field(default_factory=dict)
    shares: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    highlights: Mapping[str, str] = field(default_factory=dict)
    expected: Mapping[str, Expected] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    may_go_on: bool = False
    from_solver: frozenset[str] = frozenset()
    laws: Mapping[str, Law] = field(default_factory=dict)

    @property
    def veiled(self) -> "Solution":
        """With nothing that gives an exact answer away."""
        return Solution(self.statement, axes=self.axes, notes=self.notes)

    def carried(self, asked: Asked, same_trials: bool) -> "Solution":
        """What still holds for a new question, and what is plain of it at once."""
        own = {name for name, formula in asked.formulas.items() if isinstance(formula, Value)}
        kept = set(asked.formulas if same_trials else ())

        def part(by_measure: Mapping[str, T], names: Container[str] = kept) -> dict[str, T]:
            return {name: each for name, each in by_measure.items() if name in names}

        exact = part(self.exact)
        for name in kept - exact.keys():
            subject, ranges = asked.ranged(name)
            if (
                ranges
                and subject in self.laws
                and (found := self.laws[subject].chance(ranges.cuts, ranges.below))
            ):
                exact[name] = found
        return Solution(
            self.statement,
            exact,
            part(self.unsolved),
            part(self.axes, own | kept),
            part(self.shares),
            self.highlights if same_trials else {},
            part(self.expected),
            self.notes if same_trials else (),
            from_solver=self.from_solver & kept,
            laws=part(self.laws),
        )

    def over(self, carried: "Solution") -> "Solution":
        """With what was `carried` wherever it has nothing yet, so that nothing flickers."""
        return replace(
            self,
            exact={**carried.exact, **self.exact},
            unsolved={name: why for name, why in self.unsolved.items() if name not in carried.exact},
            axes={**carried.axes, **self.axes},
            shares={**carried.shares, **self.shares},
            highlights=self.highlights or carried.highlights,
            expected={**carried.expected, **self.expected},
            laws={**carried.laws, **self.laws},
        )

    def filled_from(self, other: "Solution") -> "Solution":
        """With the other's answers and bars wherever it has none."""
        unsolved = {name: why for name, why in self.unsolved.items() if name not in other.exact}
        shares = {name: each for name, each in other.shares.items() if name not in self.from_solver}
        return replace(
            self,
            exact={**other.exact, **self.exact},
            unsolved=unsolved,
            shares={**shares, **self.shares},
            expected={**other.expected, **self.expected},
            laws={**other.laws, **self.laws},
            may_go_on=self.may_go_on and bool(unsolved),
        )


def load(file: str) -> Puzzle:
    """The outline of the puzzle in a user's file."""
    return outline(find_puzzle(Path(file)))


def solve(experiment: Experiment, first: str, highlights: Highlights | None) -> Iterator[Solution]:
    """Ever fuller solutions, with the bars of the measure `first` ahead of the others."""
    for solution in _answer(experiment, first, highlights):
        yield solution
    if not experiment.puzzle.origin.trusted:
        for found in surveying(experiment.rules):
            notes = distinct([*solution.notes, *found])
            expected = {name: each.given_notes(notes) for name, each in solution.expected.items()}
            yield replace(solution, notes=notes, expected=expected)


def _answer(experiment: Experiment, first: str, highlights: Highlights | None) -> Iterator[Solution]:
    solution = Solution(experiment.unasked.statement)
    if not experiment.puzzle.origin.trusted:
        yield solution  # The window cannot work out these words itself.
    exact: dict[str, Exact] = {}
    told, due = None, time.monotonic() + _BARS_WAIT
    try:
        for answers in experiment.answering():
            if not (experiment.puzzle.solve or solution.axes) and time.monotonic() > due:
                yield (solution := replace(solution, axes=experiment.axes))
            if told == (told := answers):
                continue
            exact = {name: each for name, each in answers.items() if isinstance(each, Exact)}
            unknown = {name: each for name, each in answers.items() if isinstance(each, Unknown)}
            solution = replace(
                solution,
                exact={name: answer.summary() for name, answer in exact.items()},
                unsolved={name: each.reason for name, each in unknown.items()},
                may_go_on=any(each.may_go_on for each in unknown.values()),
                notes=experiment.proofs,
                from_solver=experiment.from_solver,
            )
            yield solution
    except RulesError:
        if experiment.puzzle.solve:
            raise
        exact, names = {}, [measure.name for measure in experiment.measures]
        reasons = dict.fromkeys(names, "The Count tab shows a mistake in the rules.")
        yield (solution := replace(solution, exact={}, unsolved=reasons))
    try:
        solution = replace(solution, axes=experiment.axes)
        for name in sorted(exact, key=first.__ne__):
            expected = experiment.expected(name, solution.axes[name])
            solution = replace(solution, expected={**solution.expected, name: expected})
            if expected.shares:
                solution = replace(solution, shares={**solution.shares, name: np.array(expected.shares)})
            if name == first:
                yield solution
                yield (solution := _with_law(solution, experiment, name, exact[name]))
        yield solution
        if highlights and exact and not experiment.inquiry.given:
            yield (solution := replace(solution, highlights=highlights(experiment.values)))
        for name in exact.keys() - {first}:
            yield (solution := _with_law(solution, experiment, name, exact[name]))
    except TooHard:
        return  # `unsolved` says so already.


def _with_law(solution: Solution, experiment: Experiment, name: str, exact: Exact) -> Solution:
    with blaming(experiment.puzzle.file), suppress(TooHard):
        return replace(solution, laws={**solution.laws, name: Law.of(exact, solution.axes[name])})
    return solution


def two_way(experiment: Experiment, pair: tuple[str, str]) -> TwoWay | Unknown:
    try:
        found = experiment.two_way(*pair)
    except RulesError:
        return Unknown("The Count tab shows a mistake in the rules.")
    return replace(found, cells=found.cells.astype(float)) if isinstance(found, TwoWay) else found


def replay(experiment: Experiment, seed: int, trial: int) -> Iterator[Replay]:
    """The trial at once, and then again with its outlook, which may take a solver's time."""
    yield (first := replay_to_the_end(experiment.rules, seed, trial))
    if experiment.puzzle.outlook and not first.failure:
        try:
            yield replay_trial(experiment.rules, seed, trial, outlook=True)
        except TooHard:
            return
    elif experiment.puzzle.follows_rules and not first.failure:
        with suppress(RulesError):  # It is for a count to report.
            if (second := experiment.with_outlook(first)).outlook:
                yield second
