"""The toilet paper dilemma

Number: 8
Tags: random walk, Markov chain
Course words: expected value
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab import Count, Exact, Integer, Number, Params, Probability, SweepPreset, Trial
from chancelab.solvers.likely import likely_span
from chancelab.wording import plural, short_percent

CREDIT = "After Paul J. Nahin, Digital Dice, problem 8."
NOTE = "The book plots the answer for every share of big-choosers. Starting at one half is our choice."
QUESTION = "When one roll runs out, how much is left on the other?"
OPENING = "Two fresh rolls hang side by side."

LEFT, RIGHT = 0, 1

PARAMETERS = [
    Integer("sheets", 200, 1, 1000, label="Sheets on a roll"),
    Probability("big_prob", 0.5, label="Share of big-choosers"),
]


def leftover_span(p: Params) -> tuple[int, int]:
    return likely_span(leftovers(p.sheets, p.big_prob), negligible=0.01)


MEASURES = [Count("leftover", "Sheets left over", span=leftover_span)]

SWEEPS = [
    SweepPreset("Against the share of big-choosers", ("big_prob=0..1:0.025",), ("leftover",)),
    SweepPreset("Longer rolls", ("sheets=10..300:10", "big_prob=0.45,0.5,0.55"), ("leftover",)),
]


def story(p: Params) -> str:
    return (
        f"A cubicle has two rolls of {plural(p.sheets, 'sheet')}, and each visitor takes one sheet. "
        f"Big-choosers, {short_percent(p.big_prob)} of all visitors, use the larger roll. "
        "Little-choosers use the smaller."
    )


class Took(NamedTuple):
    """A sheet from `roll` 0 (left) or 1 (right), and what then remains on each."""

    big: bool
    roll: int
    left: int
    right: int

    def caption(self, p: Params) -> str:
        who = "A big-chooser" if self.big else "A little-chooser"
        if self.roll == LEFT and self.left + 1 == self.right:
            return f"{who} finds the rolls equal, and uses the left one."
        return (
            f"{who} uses the {'larger' if self.big else 'smaller'} roll: {self.left} and {self.right} remain."
        )


class Outcome(NamedTuple):
    leftover: int


def play(trial: Trial, game: Params) -> Outcome:
    left = right = game.sheets
    while left > 0 and right > 0:
        # Of two equal rolls, everyone uses the left.
        larger = RIGHT if right > left else LEFT
        smaller = RIGHT if right < left else LEFT
        big_chooser = trial.chance(game.big_prob)
        roll = larger if big_chooser else smaller
        left -= roll == LEFT
        right -= roll == RIGHT
        trial.show(Took(big_chooser, roll, left, right))
    return Outcome(leftover=left + right)


def verdict(p: Params, outcome: Outcome) -> str:
    visitors = plural(2 * p.sheets - outcome.leftover, "visitor")
    return f"One roll is empty after {visitors}, with {plural(outcome.leftover, 'sheet')} on the other."


def endings(sheets: int, shares: Sequence[Number]) -> NDArray[Any]:
    """Row k holds the chance of k sheets left over, for each share of big-choosers.

    `smaller[n]` is the chance that the smaller roll has n sheets when both together have `total`.
    """
    big, little = np.array(shares), np.array([1 - share for share in shares])
    smaller = np.zeros((sheets + 1, len(shares)), big.dtype)
    ends = smaller.copy()
    smaller[sheets] = 1
    for total in range(2 * sheets, 1, -1):
        low, half = max(1, total - sheets), total // 2
        shrunk = smaller[low : half + 1] * little
        if total % 2 == 0:  # Of two equal rolls, whichever is used becomes the smaller.
            shrunk[-1], smaller[half] = smaller[half], 0
        smaller[low : half + 1] *= big
        smaller[low - 1 : half] += shrunk
        if low == 1:
            ends[total - 1], smaller[0] = smaller[0], 0
    return ends


@lru_cache(maxsize=8)
def leftovers(sheets: int, big: Fraction) -> dict[int, Number]:
    share = big if sheets <= 20 and big.denominator <= 1000 else float(big)
    return dict(enumerate(endings(sheets, [share])[1:, 0].tolist(), 1))


def leftover_curve(p: Params) -> list[tuple[float, float]]:
    """The mean left over against the share of big-choosers, most closely where the curve bends."""
    shares = sorted({*(step / 20 for step in range(21)), *(step / 100 for step in range(42, 59))})
    means = np.arange(p.sheets + 1) @ endings(p.sheets, shares)
    return list(zip(shares, means.tolist(), strict=True))


def solve(p: Params) -> dict[str, Exact]:
    return {"leftover": Exact.of(leftovers(p.sheets, p.big_prob))}
