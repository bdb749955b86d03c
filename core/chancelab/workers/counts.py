"""Counting, as the window asks for it."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from chancelab.experiments import Experiment
from chancelab.runners.count.results import Counted, Stop
from chancelab.runners.count.walk import Budget


class Progress(NamedTuple):
    """A snapshot without its distributions, which can be huge. The last has each slot's chance in `slots`."""

    counted: Counted
    slots: dict[str, dict[int, Fraction]]


def count(experiment: Experiment, budget: Budget) -> Iterator[Progress]:
    for counted in experiment.counting(budget.seconds, budget.megabytes, budget.tolerance):
        last = counted.stop is not Stop.RUNNING
        slots = {name: found.slot_chances() for name, found in counted.items() if last}
        light = {name: replace(found, distribution=None) for name, found in counted.items()}
        yield Progress(replace(counted, measures=light), slots)
