"""What the window asks its workers for. Every answer is plain data."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chancelab.errors import NeverMet, NotCountable, RulesError, TooHard
from chancelab.experiments import NO_SOLVER, Experiment
from chancelab.model.agreement import Expected
from chancelab.model.axis import Axis
from chancelab.model.exact import Exact
from chancelab.model.notes import Note, Topic, distinct
from chancelab.model.params import Params
from chancelab.model.puzzle import Puzzle
from chancelab.model.replay import Replay
from chancelab.model.statement import Statement
from chancelab.runners.count.results import Enclosure
from chancelab.runners.count.survey import surveying
from chancelab.runners.replay.retelling import replay_to_the_end, replay_trial
from chancelab.sources.catalogue import find_puzzle
from chancelab.sources.outline import outline

Highlights = Callable[[Params], Mapping[str, str]]

BRIEF_COUNT_SECONDS = 1.0
_MOSTLY_UNRESOLVED = 0.9


@dataclass(frozen=True)
class Solution:
    """All that is known of an experiment before a trial is run. It fills in from the top down.

    Attributes:
        exact: The exact means; `unsolved` has the reason for each measure without one.
        shares: The exact probability of each slot of `axes`.
        highlights: More exact results, as label → text.
        expected: What to hold a run against, for each measure of `exact`.
        notes: About a user's rules.
    """

    statement: Statement | None = None
    exact: Mapping[str, Exact] = field(default_factory=dict)
    unsolved: Mapping[str, str] = field(default_factory=dict)
    axes: Mapping[str, Axis] = field(default_factory=dict)
    shares: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    highlights: Mapping[str, str] = field(default_factory=dict)
    expected: Mapping[str, Expected] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()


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
    if experiment.puzzle.solve is None:
        yield from _count_briefly(experiment, solution)
        return
    exact = experiment.solved()
    summaries = {name: answer.summary() for name, answer in exact.items()}
    yield (solution := replace(solution, exact=summaries, unsolved=experiment.unsolved()))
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


def _count_briefly(experiment: Experiment, solution: Solution) -> Iterator[Solution]:
    """A small finite game needs no solver."""
    yield (solution := replace(solution, axes=experiment.axes))
    reasons: dict[str, str] = {}
    try:
        for counted in experiment.counting(BRIEF_COUNT_SECONDS, tolerance=0):
            solution = replace(
                solution, notes=tuple(n for n in counted.notes if n.topic is not Topic.CONDITION)
            )
            if counted.complete:
                answers = {name: exact for name, found in counted.items() if (exact := found.exact)}
                yield replace(
                    solution,
                    exact={name: exact.summary() for name, exact in answers.items()},
                    shares={name: np.array(found.shares) for name, found in counted.items()},
                    expected={
                        name: Expected.of(exact, solution.axes[name]) for name, exact in answers.items()
                    },
                )
                return
            reasons = {name: _counting_offers(found) for name, found in counted.items()}
            yield solution  # A chance to be cancelled without being killed.
    except NotCountable:
        reasons = dict.fromkeys(solution.axes, "Rules that draw a continuous number cannot be counted.")
    except NeverMet as proof:
        reasons = dict.fromkeys(solution.axes, "Every trial is set aside.")
        note = Note(Topic.CONDITION, proof.cause, proof.file or "", proof.line)
        solution = replace(solution, notes=(note,))
    except RulesError:
        reasons = dict.fromkeys(solution.axes, "The Count tab shows a mistake in the rules.")
    yield replace(solution, unsolved={name: f"{NO_SOLVER} {reason}" for name, reason in reasons.items()})


def _counting_offers(found: Enclosure) -> str:
    if found.unresolved > _MOSTLY_UNRESOLVED:
        return "It has too many ways to count quickly."
    return (
        "The Count tab gives proven bounds." if found.bounds else "Count bounds its bars, but not its mean."
    )


def replay(experiment: Experiment, seed: int, trial: int) -> Iterator[Replay]:
    """The trial at once, and then again with its outlook, which may take a solver's time."""
    yield (first := replay_to_the_end(experiment.rules, seed, trial))
    if experiment.puzzle.outlook and not first.failure:
        try:
            yield replay_trial(experiment.rules, seed, trial, outlook=True)
        except TooHard:
            return
