"""What the window asks its workers for. Every answer is plain data."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chancelab.errors import RulesError, TooHard
from chancelab.experiments import Experiment
from chancelab.model.agreement import Expected
from chancelab.model.axis import Axis
from chancelab.model.exact import Exact, Unknown
from chancelab.model.notes import Note, distinct
from chancelab.model.params import Params
from chancelab.model.puzzle import Puzzle
from chancelab.model.replay import Replay
from chancelab.model.statement import Statement
from chancelab.runners.count.survey import surveying
from chancelab.runners.replay.retelling import replay_to_the_end, replay_trial
from chancelab.sources.catalogue import find_puzzle
from chancelab.sources.outline import outline

Highlights = Callable[[Params], Mapping[str, str]]


@dataclass(frozen=True)
class Solution:
    """All that is known of an experiment before a trial is run. It fills in from the top down.

    Attributes:
        exact: The exact means; `unsolved` has the reason for each measure without one.
        shares: The exact probability of each slot of `axes`.
        highlights: More exact results, as label → text.
        expected: What to hold a run against, for each measure of `exact`.
        notes: About a user's rules.
        may_go_on: Whether a longer count might give an answer that is missing.
        from_solver: The measures of `exact` that were not worked out from the rules.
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
    solution = Solution(experiment.statement)
    if not experiment.puzzle.origin.trusted:
        yield solution  # The window cannot work out these words itself.
    exact: dict[str, Exact] = {}
    try:
        for answers in experiment.answering():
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
            if not (experiment.puzzle.solve or solution.axes):
                solution = replace(solution, axes=experiment.axes)
            yield solution
    except RulesError:
        if experiment.puzzle.solve:
            raise
        exact, names = {}, [measure.name for measure in experiment.puzzle.measures]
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
        yield solution
        if highlights and exact:
            yield replace(solution, highlights=highlights(experiment.values))
    except TooHard:
        return  # `unsolved` says so already.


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
