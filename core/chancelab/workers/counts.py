"""Counting, as the window asks for it."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from chancelab.experiments import Experiment
from chancelab.model.agreement import Expected
from chancelab.model.law import Law
from chancelab.runners.count.results import Counted, Stop
from chancelab.runners.count.walk import Budget
from chancelab.workers.jobs import Solution


class Progress(NamedTuple):
    """A snapshot without its distributions, which can be huge.

    The last has each slot's chance in `slots`, and in `solution` whatever it has found exactly.
    """

    counted: Counted
    slots: dict[str, dict[int, Fraction]]
    solution: Solution | None = None


def count(experiment: Experiment, budget: Budget) -> Iterator[Progress]:
    for counted in experiment.counting(budget.seconds, budget.megabytes, budget.tolerance):
        last = counted.stop is not Stop.RUNNING
        slots = {name: found.slot_chances() for name, found in counted.items() if last}
        light = {name: replace(found, distribution=None) for name, found in counted.items()}
        yield Progress(replace(counted, measures=light), slots, _solution(counted) if last else None)


def _solution(counted: Counted) -> Solution:
    answers = {
        name: exact
        for name, found in counted.items()
        if (exact := found.answer(found.is_chance, found.listed))
    }
    expected = {
        name: Expected.of(exact, counted[name].axis).given_notes(counted.notes)
        for name, exact in answers.items()
    }
    return Solution(
        exact={name: exact.summary() for name, exact in answers.items()},
        shares={name: np.array(each.shares) for name, each in expected.items() if each.shares},
        expected=expected,
        laws={name: Law.of(exact, counted[name].axis) for name, exact in answers.items()},
    )
