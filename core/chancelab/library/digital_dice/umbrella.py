"""The umbrella quandary

Number: 10
Tags: Markov chain, random walk, waiting times
Course words: expected value
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab import Count, Exact, Integer, Params, Probability, SweepPreset, Trial
from chancelab.wording import plural, short_percent

CREDIT = "After Paul J. Nahin, Digital Dice, problem 10."
NOTE = (
    "The book tries every chance of rain, with one or two umbrellas at each end. The default of 50%, and "
    "other stocks of umbrellas, are ours. After 2,000 walks, a replay shows every 25th."
)
QUESTION = "How many walks does he take, on average, before his first soaking?"
OPENING = "He is at home, and about to leave for the office."
DRAW_CAP = 10_000_000

_LONGEST_LIST = 20_000

PARAMETERS = [
    Integer("home_umbrellas", 1, 0, 20, label="Umbrellas at home"),
    Integer("office_umbrellas", 1, 0, 20, label="At the office"),
    Probability("rain_prob", 0.5, 0.01, 0.99, label="Chance of rain", hint="on each walk"),
]

MEASURES = [
    Count(
        "dry_walks",
        "Dry walks",
        help="One-way walks before the soaking. Those under an umbrella count.",
        chart="Dry walks before the soaking",
        span=lambda p: (0, rarely_passed(p)),
    )
]

SWEEPS = [
    SweepPreset("From drought to downpour", ("rain_prob=0.05..0.95:0.025",)),
    SweepPreset(
        "One or two at each end", ("rain_prob=0.05..0.95:0.05", "home_umbrellas,office_umbrellas=1,2")
    ),
    SweepPreset("More umbrellas", ("home_umbrellas,office_umbrellas=0..10",)),
]


def story(p: Params) -> str:
    return (
        f"A man walks to work and back, and takes an umbrella only if it is raining, as it is on "
        f"{short_percent(p.rain_prob)} of walks. He starts at home, with "
        f"{plural(p.home_umbrellas, 'umbrella')} there and {p.office_umbrellas or 'none'} at the office."
    )


class Walked(NamedTuple):
    """Walk `number`, from 1, and the umbrellas then at its start (`behind`) and its end (`ahead`)."""

    number: int
    rain: bool
    behind: int
    ahead: int
    soaked: bool = False

    def abridged_after(self, earlier: Sequence["Walked"]) -> "Walked | None":
        """A long run is shown in part."""
        return self if self.number < 2000 or self.number % 25 == 0 or self.soaked else None

    def caption(self, p: Params) -> str:
        start, goal = ("at home", "to the office") if self.number % 2 else ("at the office", "home")
        if self.soaked:
            return f"Rain, and there is no umbrella {start}. He is soaked."
        if self.rain:
            return f"Rain. He carries an umbrella {goal}, which leaves {self.behind or 'none'} {start}."
        return f"No rain, so he walks {goal} empty-handed."


def play(trial: Trial, game: Params) -> int:
    here, there = game.home_umbrellas, game.office_umbrellas
    dry_walks = 0
    rain = trial.chance(game.rain_prob)
    while here > 0 or not rain:
        if rain:  # He carries an umbrella over.
            here -= 1
            there += 1
        dry_walks += 1
        trial.show(Walked(dry_walks, rain, behind=here, ahead=there))
        here, there = there, here  # He is now at the other end.
        rain = trial.chance(game.rain_prob)
    trial.show(Walked(dry_walks + 1, rain, behind=here, ahead=there, soaked=True))
    return dry_walks


def verdict(p: Params, outcome: Params) -> str:
    if not outcome.dry_walks:
        return "He is soaked on his very first walk."
    return f"He is soaked after {plural(outcome.dry_walks, 'dry walk')}."


def mean_dry_walks(home: int, office: int, rain: Fraction) -> Fraction:
    return (office + 1) * ((home + 1) / rain + home / (1 - rain)) - 1


def chain(p: Params) -> NDArray[np.float64]:
    """The chances of a dry walk from each number of umbrellas at hand to each other."""
    total = p.home_umbrellas + p.office_umbrellas
    dry = np.fliplr(np.eye(total + 1))
    return float(1 - p.rain_prob) * dry + float(p.rain_prob) * np.fliplr(np.eye(total + 1, k=-1))


def soaked_by(p: Params, dry_walks: float) -> float:
    """The chance of `dry_walks` or fewer."""
    walks = max(0, math.floor(dry_walks) + 1)
    return 1 - float(np.linalg.matrix_power(chain(p), walks)[p.home_umbrellas].sum())


def rarely_passed(p: Params) -> int:
    return bisect_left(range(2**20), 0.995, key=lambda walks: soaked_by(p, walks))


def soakings(p: Params) -> dict[int, float] | None:
    """The chance of each number of dry walks, or None if there are too many to list."""
    walk, rain = chain(p), float(p.rain_prob)
    at_hand = np.eye(len(walk))[p.home_umbrellas]
    chances = {}
    for walks in range(_LONGEST_LIST):
        chances[walks] = rain * float(at_hand[0])
        at_hand = at_hand @ walk
        if at_hand.sum() < 1e-13:
            return chances
    return None


def solve(p: Params) -> dict[str, Exact]:
    mean = mean_dry_walks(p.home_umbrellas, p.office_umbrellas, p.rain_prob)
    return {"dry_walks": Exact(mean, lambda: soakings(p), cdf=lambda walks: soaked_by(p, walks))}
