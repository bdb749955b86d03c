"""Holds a run against the exact answers, and looks through its trials for notes about the rules."""

import math
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from chancelab.errors import NotCountable, QuestionError, RulesError, TooHard
from chancelab.model.agreement import Expected, disagreements
from chancelab.model.axis import Axis
from chancelab.model.exact import Exact
from chancelab.model.measures import limits_of
from chancelab.model.notes import Note, Topic, distinct
from chancelab.model.results import Run
from chancelab.runners.conditions import all_set_aside
from chancelab.runners.count.meter import MEGABYTES
from chancelab.runners.count.results import Counted
from chancelab.runners.count.survey import survey_trials
from chancelab.runners.count.walk import Budget
from chancelab.runners.failures import blaming
from chancelab.runners.rules import Rules

_GLIMPSE_SECONDS = 0.25


class Referee:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def disagreements(self, run: Run, answers: Mapping[str, Exact]) -> dict[str, str]:
        expected = {
            name: self.expected(name, exact, run[name].histogram.axis).given_notes(run.notes)
            for name, exact in answers.items()
        }
        return disagreements(run, expected)

    def expected(self, measure: str, exact: Exact, axis: Axis) -> Expected:
        rules, expected = self._rules, Expected(exact.mean)
        with blaming(rules.puzzle.file):
            with suppress(TooHard):
                expected = Expected.of(exact, axis)
            limits = limits_of(rules.measure(measure), rules.values)
        if expected.bounded:
            return expected
        if all(map(math.isfinite, limits)):
            return expected.reaching(limits, bounded=True)
        if rules.puzzle.origin.trusted or self._glimpse is None:
            return expected
        return expected.reaching(self._glimpse[measure].distribution or (), self._glimpse.complete)

    @cached_property
    def _glimpse(self) -> Counted | None:
        """A short count finds values, such as a jackpot, that a mean depends on and a run may never see."""
        from chancelab.runners.count.counting import snapshots

        with suppress(NotCountable, RulesError, QuestionError):
            return deque(snapshots(self._rules, Budget.parse(_GLIMPSE_SECONDS, MEGABYTES, 0), None), 1)[0]
        return None


def notes_after(rules: Rules, run: Run, before: tuple[Note, ...]) -> tuple[Note, ...]:
    """With those from the first trial of each bar, the rarest bar first."""
    if rules.puzzle.origin.trusted:
        return all_set_aside(rules, run)
    bars = (each for e in run.values() for each in zip(e.histogram.counts, e.histogram.examples, strict=True))
    numbers = dict.fromkeys(examples[0] for _, examples in sorted(bars) if examples)
    found = distinct([*before, *survey_trials(rules, run.seed, numbers)])
    is_proved = any(note.topic is Topic.CONDITION for note in found)
    return found if is_proved else found + all_set_aside(rules, run)
