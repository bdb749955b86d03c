"""The Galton board

Order: 11
Tags: binomial, normal
Course words: central limit, Pascal's triangle, random walk
"""

import math
from fractions import Fraction
from typing import NamedTuple

from chancelab import Count, Exact, Integer, Params, Probability, SweepPreset, Trial
from chancelab.wording import plural, short_percent

CREDIT = "After Francis Galton's quincunx."
QUESTION = "The slots are numbered from 0 on the left. In which does it land, on average?"
OPENING = "The ball is about to drop."
HISTOGRAM = "slot"

PARAMETERS = [
    Integer("rows", 12, 1, 40, label="Rows of pegs"),
    Probability("chance", 0.5, label="Chance to go right"),
]

MEASURES = [
    Count(
        "slot", "Slot", chart="Where the balls land", limits=lambda p: (0, p.rows), span=lambda p: (0, p.rows)
    )
]

SWEEPS = [
    SweepPreset("As the board tilts", ("chance=0..1:0.05",), ("slot",)),
    SweepPreset("As the board grows", ("rows=1..40", "chance=0.25,0.5,0.75"), ("slot",)),
]


def story(p: Params) -> str:
    if p.chance == Fraction(1, 2):
        bounce = "left or right with equal chance"
    else:
        bounce = f"right {short_percent(p.chance)} of the time, and otherwise left"
    return (
        f"A ball falls through {plural(p.rows, 'row')} of pegs into a slot. At each peg it bounces {bounce}."
    )


class Bounced(NamedTuple):
    """Rows count from 1, and `rights` includes this bounce."""

    row: int
    right: bool
    rights: int

    def caption(self, p: Params) -> str:
        so_far = f"{self.rights} to the right and {self.row - self.rights} to the left"
        return f"In row {self.row} the ball bounces {'right' if self.right else 'left'}. That makes {so_far}."


class Outcome(NamedTuple):
    slot: int


def play(trial: Trial, game: Params) -> Outcome:
    rights = 0
    for row in range(1, game.rows + 1):
        right = trial.chance(game.chance)
        if right:
            rights += 1
        trial.show(Bounced(row, right, rights))
    return Outcome(slot=rights)


def verdict(p: Params, outcome: Outcome) -> str:
    return f"It went right at {outcome.slot} of {plural(p.rows, 'peg')}, so it lands in slot {outcome.slot}."


def solve(p: Params) -> dict[str, Exact]:
    """Every path to a slot has the same chance, and there is one for each choice of where to go right."""
    right, left = Fraction(p.chance), 1 - Fraction(p.chance)
    slots = range(p.rows + 1)
    return {"slot": Exact.of({k: math.comb(p.rows, k) * right**k * left ** (p.rows - k) for k in slots})}
