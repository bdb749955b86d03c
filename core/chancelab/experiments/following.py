"""Follows a trial through the states of its rules: where it is, and the exact chance from there."""

from collections import deque
from functools import cached_property
from typing import TYPE_CHECKING

from chancelab.answers import Answers
from chancelab.model.exact import Exact
from chancelab.model.replay import Replay
from chancelab.runners.count.results import TOLERANCE
from chancelab.runners.replay.retelling import with_outlook
from chancelab.runners.rules import Rules

if TYPE_CHECKING:  # Like the compiler, the merging of states is imported when it is needed.
    from chancelab.runners.count.guiding import Guide
    from chancelab.runners.count.solving import Solving


class Tracker:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._headline: tuple[Solving, Guide] | None = None

    @cached_property
    def guide(self) -> "Guide":
        """Through the states behind any measure."""
        from chancelab.runners.count.counting import Count
        from chancelab.runners.count.guiding import Guide

        return Guide(Count(self._rules, TOLERANCE))

    def with_outlook(self, replay: Replay, answers: Answers) -> Replay:
        puzzle = self._rules.puzzle
        name = puzzle.headline.name
        if not puzzle.follows_rules or isinstance(answers.from_solver[name], Exact):
            return replay
        solving, guide = self._headline = self._headline or self._solved(answers.solving)
        first = solving.answers[name]
        if not isinstance(first, Exact):
            return replay
        chances = guide.outlook(replay, first.mean if first.fraction is None else first.fraction)
        return with_outlook(self._rules, replay, chances)

    def _solved(self, earlier: "Solving | None") -> "tuple[Solving, Guide]":
        from chancelab.runners.count.guiding import Guide
        from chancelab.runners.count.solving import Solving

        solving = earlier or Solving(self._rules, [self._rules.puzzle.headline.name])
        deque(() if solving.answers else solving.work(), maxlen=0)
        return solving, Guide(solving.count)
