"""The clumsy dishwasher

Number: 1
Tags: binomial, counting
Course words: p-value, hypothesis test
"""

from collections.abc import Sequence
from fractions import Fraction
from math import comb
from typing import NamedTuple

import numpy as np

from chancelab import Count, Exact, Integer, Params, SweepPreset, Trial, YesNo
from chancelab.solvers.likely import likely_span
from chancelab.wording import plural

CREDIT = "After Paul J. Nahin, Digital Dice, problem 1."
NOTE = (
    "The book asks only about a suspect named in advance. We add the chance that anyone breaks as many, "
    "which is the fair test when the suspect is picked afterwards, and the two counts."
)
OPENING = "No dish is broken yet, and the manager already has an eye on worker 1."
HISTOGRAM = "named_breaks"

PARAMETERS = [
    Integer("workers", 5, 2, 50, label="Dishwashers"),
    Integer("dishes", 5, 1, 100, label="Dishes broken"),
    Integer("threshold", 4, 1, 100, label="Enough to look clumsy", at_most="dishes"),
]


def worst_span(p: Params) -> tuple[int, int]:
    even = -(-p.dishes // p.workers)
    return even, max(even, likely_span(binomial(p.dishes, p.workers))[1])


MEASURES = [
    YesNo("named_reaches", "The suspect looks clumsy", yes="Looks clumsy", no="Does not"),
    YesNo("anyone_reaches", "Someone looks clumsy", yes="Someone does", no="Nobody does"),
    Count(
        "named_breaks",
        "Suspect's pile",
        chart="Dishes broken by the suspect",
        span=lambda p: likely_span(binomial(p.dishes, p.workers)),
        limits=lambda p: (0, p.dishes),
    ),
    Count(
        "most_breaks",
        "Largest pile",
        chart="Most dishes broken by one worker",
        span=worst_span,
        limits=lambda p: (1, p.dishes),
    ),
]

SWEEPS = [
    SweepPreset("Against the size of the staff", ("workers=2..20",), ("named_reaches", "anyone_reaches")),
    SweepPreset(
        "How many of 20 dishes is too many?",
        ("threshold=1..14",),
        ("named_reaches", "anyone_reaches"),
        {"dishes": 20},
    ),
]


def story(p: Params) -> str:
    return (
        f"A restaurant has {p.workers} dishwashers, and {plural(p.dishes, 'dish gets', 'dishes get')} broken "
        f"in a week. One worker, blamed for {p.threshold}, is called clumsy but pleads bad luck."
    )


def question(p: Params) -> str:
    more = " or more" if p.threshold < p.dishes else ""
    return f"If all are equally careful, how often would that worker break {p.threshold}{more}?"


class Broke(NamedTuple):
    """`worker` counts from 0, who is the suspect. `pile` is all that they have broken so far."""

    dish: int
    worker: int
    pile: int

    def caption(self, p: Params) -> str:
        who = f"Worker {self.worker + 1}" if self.worker else "The suspect"
        clumsy = ", enough to look clumsy" if self.pile == p.threshold else ""
        return f"{who} drops dish {self.dish} and has now broken {self.pile}{clumsy}."


class Outcome(NamedTuple):
    named_reaches: bool
    anyone_reaches: bool
    named_breaks: int
    most_breaks: int


def play(trial: Trial, game: Params) -> Outcome:
    piles = np.zeros(game.workers, np.int64)
    most = 0
    for dish in range(1, game.dishes + 1):
        worker = trial.integer(0, game.workers - 1)
        piles[worker] += 1
        most = max(most, piles[worker])
        trial.show(Broke(dish, worker, int(piles[worker])))
    suspect = piles[0]
    return Outcome(suspect >= game.threshold, most >= game.threshold, suspect, most)


def verdict(p: Params, outcome: Outcome) -> str:
    broke = f"The suspect broke {outcome.named_breaks or 'none'} of {p.dishes}"
    if outcome.named_reaches:
        return f"{broke}, and looks clumsy through bad luck alone."
    if outcome.anyone_reaches:
        return f"{broke}, but someone else broke {outcome.most_breaks} and looks clumsy."
    return f"{broke}, and nobody reached {p.threshold}."


def binomial(dishes: int, workers: int) -> dict[int, Fraction]:
    """How many of the dishes fall to one given worker."""
    return {
        broken: Fraction(comb(dishes, broken) * (workers - 1) ** (dishes - broken), workers**dishes)
        for broken in range(dishes + 1)
    }


def all_below(p: Params, limit: int) -> Fraction:
    """The chance that every pile stays under `limit`.

    The ways are the coefficients of (Σ xʲ/j!, j < limit) to the power `workers`, by Miller's recurrence.
    """
    ways = [1]
    for n in range(1, p.dishes + 1):
        sizes = range(1, min(n + 1, limit))
        ways.append(sum(((p.workers + 1) * j - n) * comb(n, j) * ways[n - j] for j in sizes) // n)
    return Fraction(ways[-1], p.workers**p.dishes)


def reaches(dishes: int, workers: int, needed: int) -> Fraction:
    return sum((share for n, share in binomial(dishes, workers).items() if n >= needed), Fraction(0))


def solve(p: Params) -> dict[str, Exact]:
    at_most = [Fraction(0), *(all_below(p, most + 1) for most in range(1, p.dishes + 1))]
    return {
        "named_reaches": Exact.chance(reaches(p.dishes, p.workers, p.threshold)),
        "anyone_reaches": Exact.chance(1 - at_most[p.threshold - 1]),
        "named_breaks": Exact.of(binomial(p.dishes, p.workers)),
        "most_breaks": Exact.of({n: at_most[n] - at_most[n - 1] for n in range(1, p.dishes + 1)}),
    }


def outlook(p: Params, steps: Sequence[Broke]) -> list[Fraction]:
    needed = [p.threshold]
    for step in steps:
        needed.append(needed[-1] - (step.worker == 0))
    return [reaches(p.dishes - done, p.workers, more) for done, more in enumerate(needed)]
