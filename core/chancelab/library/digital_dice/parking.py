"""Parallel parking

Number: 3
Tags: geometry, permutations
Course words: uniform
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from chancelab import Amount, Count, Exact, Integer, Params, SweepPreset, Trial, YesNo
from chancelab.wording import plural

CREDIT = "After Paul J. Nahin, Digital Dice, problem 3."
NOTE = (
    "The book tries several numbers of cars; ten is our choice. We add the number of pairs, and the chance "
    "that every car is in one. Cars count as points, so only the gaps between them matter."
)
STORY = (
    "Along a straight street, {cars} cars park at random spots. Each has a nearest neighbour, "
    "but that neighbour may have another car nearer still."
)
QUESTION = "What share of the cars are their nearest neighbour's nearest neighbour?"
OPENING = "The kerb is empty, and {cars} cars are on their way."
HISTOGRAM = "mutual_pairs"

PARAMETERS = [Integer("cars", 10, 2, 1000, label="Cars")]


def pairs_span(p: Params) -> tuple[int, int]:
    reach = 4.2 * math.sqrt(2 * p.cars / 45)  # In standard deviations.
    return max(1, math.floor(p.cars / 3 - reach)), min(p.cars // 2, math.ceil(p.cars / 3 + reach))


def share_span(p: Params) -> tuple[Fraction, Fraction]:
    fewest, most = pairs_span(p)
    return Fraction(2 * fewest, p.cars), Fraction(2 * most, p.cars)


MEASURES = [
    Amount("mutual_fraction", "Share of cars in a pair", span=share_span, step=lambda p: Fraction(2, p.cars)),
    Count("mutual_pairs", "Mutual pairs", span=pairs_span),
    YesNo("all_paired", "All cars paired up", yes="All paired", no="Some left over"),
]

SWEEPS = [SweepPreset("Against the number of cars", ("cars=2..30",), ("mutual_fraction", "all_paired"))]


class Parked(NamedTuple):
    """`spots` run from 0 to 1, left to right."""

    spots: tuple[float, ...]

    def caption(self, p: Params) -> str:
        return f"All {p.cars:,} cars park at random. Now each looks for its nearest neighbour."


class Pointed(NamedTuple):
    """Cars count from 0 on the left. `mutual` is true when this arrow completes a pair."""

    car: int
    nearest: int
    mutual: bool

    def caption(self, p: Params) -> str:
        looks = f"Car {self.car + 1:,}'s nearest neighbour is car {self.nearest + 1:,}"
        if self.mutual:
            return f"{looks}, which points back: a mutual pair."
        return f"{looks}, but that has another nearer still." if self.nearest < self.car else f"{looks}."


class Outcome(NamedTuple):
    mutual_fraction: float
    mutual_pairs: int
    all_paired: bool


def play(trial: Trial, game: Params) -> Outcome:
    spots = np.empty(game.cars)
    for car in range(game.cars):
        spots[car] = trial.uniform()
    spots.sort()
    trial.show(Parked(tuple(spots.tolist())))
    pairs = 0
    pointed_at = False  # Whether the car on the left points at this one.
    for car in range(game.cars):
        gap_left = spots[car] - spots[car - 1] if car > 0 else math.inf
        gap_right = spots[car + 1] - spots[car] if car < game.cars - 1 else math.inf
        points_left = bool(gap_left <= gap_right)
        mutual = points_left and pointed_at
        if mutual:
            pairs += 1
        trial.show(Pointed(car, car - 1 if points_left else car + 1, mutual))
        pointed_at = not points_left
    paired_cars = 2 * pairs
    return Outcome(paired_cars / game.cars, pairs, all_paired=paired_cars == game.cars)


def verdict(p: Params, outcome: Outcome) -> str:
    pairs = plural(outcome.mutual_pairs, "mutual pair")
    if outcome.all_paired:
        return f"{pairs}, and no car is left over."
    return f"{pairs}: {2 * outcome.mutual_pairs:,} of the {p.cars:,} cars are in one."


def orderings(gaps: int) -> list[int]:
    """At index k, the orders of the gaps by length in which k are shorter than the gaps beside them.

    A new longest gap keeps k if it goes at an end or beside one of the k − 1 peaks, and else adds one.
    """
    ways = [0, 1]
    for n in range(2, gaps + 1):
        ways.append(0)
        ways = [0, *(2 * k * ways[k] + (n - 2 * k + 2) * ways[k - 1] for k in range(1, (n + 1) // 2 + 1))]
    return ways


def solve(p: Params) -> dict[str, Exact]:
    total = math.factorial(p.cars - 1)
    pairs = {k: Fraction(ways, total) for k, ways in enumerate(orderings(p.cars - 1)) if ways}
    mean = Fraction(p.cars, 3) if p.cars > 2 else Fraction(1)
    shares = {2 * k / p.cars: chance for k, chance in pairs.items()}
    return {
        "mutual_fraction": Exact(2 * mean / p.cars, shares).same_as("2 * mutual_pairs / cars"),
        "mutual_pairs": Exact(mean, pairs),
        "all_paired": Exact.chance(0 if p.cars % 2 else pairs[p.cars // 2]).same_as(
            "2 * mutual_pairs == cars"
        ),
    }
