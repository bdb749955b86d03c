"""The missing senators

Number: 11
Tags: voting, sampling, counting
Course words: hypergeometric, without replacement
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from chancelab import Count, Exact, Integer, Params, SweepPreset, Trial, YesNo
from chancelab.wording import plural

CREDIT = "After Paul J. Nahin, Digital Dice, problem 11."
NOTE = (
    "The book has 100 senators and tries 3, 4 and 5 absentees. Other sizes, ties and the margin are ours. "
    "A tie is not a defeat."
)
QUESTION = "How likely is the bill to be defeated, with more votes against than for?"
OPENING = "Every senator has decided how to vote. What remains is who turns up."
HISTOGRAM = "margin"

PARAMETERS = [
    Integer("senators", 100, 2, 1000, label="Senators"),
    Integer("against", 49, 0, 1000, label="Against the bill", at_most="senators"),
    Integer("absent", 3, 0, 1000, label="Missing the vote", at_most="senators"),
]

MEASURES = [
    YesNo("defeated", "The bill is defeated", yes="Defeated", no="Not defeated"),
    YesNo("tied", "The vote is tied", yes="A tie", no="No tie"),
    Count(
        "margin",
        "Margin for the bill",
        help="Votes for, less votes against.",
        chart="How the vote goes, by margin",
        span=lambda p: likely_margins(p),
        step=2,
        names={0: "Tie"},
        sides=("against", "for"),
    ),
]

SWEEPS = [
    SweepPreset("As more stay away", ("absent=0..30",), ("defeated", "tied")),
    SweepPreset("As the opposition grows", ("against=44..55", "absent=3,4,5"), ("defeated",)),
]


def story(p: Params) -> str:
    missing = f"{p.absent:,} of them, at random, {'misses' if p.absent == 1 else 'miss'}"
    return (
        f"A senate of {p.senators:,} is split over a bill: {p.senators - p.against:,} for it and "
        f"{p.against:,} against. On the day, {missing if p.absent else 'nobody misses'} the vote."
    )


class Missed(NamedTuple):
    """One more absentee, and the votes that remain."""

    supporter: bool
    ayes: int
    noes: int

    def caption(self, p: Params) -> str:
        who = "A supporter" if self.supporter else "An opponent"
        return f"{who} of the bill misses the vote. That leaves {self.ayes:,} for and {self.noes:,} against."


class Outcome(NamedTuple):
    defeated: bool
    tied: bool
    margin: int


def play(trial: Trial, game: Params) -> Outcome:
    ayes, noes = game.senators - game.against, game.against
    for _ in range(game.absent):
        supporter = trial.weighted((ayes, noes)) == 0  # Any senator still there is as likely as any other.
        if supporter:
            ayes -= 1
        else:
            noes -= 1
        trial.show(Missed(supporter, ayes, noes))
    return Outcome(defeated=noes > ayes, tied=noes == ayes, margin=ayes - noes)


def verdict(p: Params, outcome: Outcome) -> str:
    ayes = (p.senators - p.absent + outcome.margin) // 2
    if outcome.tied:
        return f"The vote is tied at {plural(ayes, 'vote')} each, which is not a defeat."
    result = "is defeated" if outcome.defeated else "passes"
    return f"The bill {result}, with {ayes:,} for and {ayes - outcome.margin:,} against."


def margins(senators: int, against: int, absent: int) -> dict[int, Fraction]:
    """The chance of each margin, from the number of supporters `lost`."""
    support, ways = senators - against, math.comb(senators, absent)
    return {
        support - against + absent - 2 * lost: Fraction(
            math.comb(support, lost) * math.comb(against, absent - lost), ways
        )
        for lost in range(max(0, absent - against), min(support, absent) + 1)
    }


def likely_margins(p: Params) -> tuple[int, int]:
    likely = [margin for margin, chance in margins(p.senators, p.against, p.absent).items() if chance > 1e-5]
    return min(likely), max(likely)


def defeat(chances: dict[int, Fraction]) -> Fraction:
    return sum((chance for margin, chance in chances.items() if margin < 0), Fraction())


def nearby_defeats(p: Params) -> dict[int, float]:
    """The chance of defeat for numbers of absentees around the one chosen."""
    first = max(0, min(p.absent - 8, p.senators - 16))
    absences = range(first, min(first + 16, p.senators) + 1)
    return {absent: float(defeat(margins(p.senators, p.against, absent))) for absent in absences}


def solve(p: Params) -> dict[str, Exact]:
    chances = margins(p.senators, p.against, p.absent)
    return {
        "defeated": Exact.chance(defeat(chances)).same_as("margin < 0"),
        "tied": Exact.chance(chances.get(0, 0)).same_as("margin == 0"),
        "margin": Exact.of(chances),
    }


def outlook(p: Params, steps: Sequence[Missed]) -> list[float]:
    logs = np.array([math.lgamma(count + 1) for count in range(p.senators + 1)])
    chances = []
    for gone, (_, ayes, noes) in enumerate([Missed(False, p.senators - p.against, p.against), *steps]):
        left = p.absent - gone
        lost = np.arange(max(0, left - noes), min(ayes, left) + 1)
        ways = -(logs[lost] + logs[ayes - lost] + logs[left - lost] + logs[noes - left + lost])
        weights = np.exp(ways - ways.max())
        defeated = ayes - lost < noes - left + lost
        chances.append(1 if defeated.all() else math.fsum(weights[defeated]) / math.fsum(weights))
    return chances
