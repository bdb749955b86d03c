"""An exponential wait

Number: A8
Tags: waiting times, sampling
Course words: exponential, Poisson
"""

import math
from typing import NamedTuple

from chancelab import Amount, Exact, Params, Real, SweepPreset, Trial, YesNo
from chancelab.model.exact import TINY
from chancelab.wording import number

CREDIT = "After Paul J. Nahin, Digital Dice, appendix 8."
NOTE = (
    "The method is the one that the book's deli simulation uses. "
    "The setup is reconstructed: the defaults and the measures are ours."
)
QUESTION = "How often is the wait longer than {threshold}?"
OPENING = "The curve gives the chance that the wait is over by each time. Read it backwards."
HISTOGRAM = "value"

PARAMETERS = [
    Real(
        "rate", 1, 0.001, 1000, label="Rate", help="Events per unit of time: 1 divided by the average wait."
    ),
    Real("threshold", 1, 0, 10_000, label="Wait to beat"),
]

MEASURES = [
    YesNo("exceeds", "Longer than {threshold}", yes="Longer", no="No longer"),
    Amount("value", "The wait", span=lambda p: (0, 7 / p.rate)),
    Amount("value_squared", "The wait squared", span=lambda p: (0, 24 / p.rate**2)),
]

SWEEPS = [
    SweepPreset("Ever longer waits", ("threshold=0..5:0.2",), ("exceeds",)),
    SweepPreset("As the rate rises", ("rate=0.25..5:0.25",), ("value",)),
]


def story(p: Params) -> str:
    divided = "" if p.rate == 1 else f" / {float(p.rate):g}"
    return (
        f"Events come at random, with an average wait of {float(1 / p.rate):g} between them. "
        f"To imitate one wait, draw a number U evenly from 0 to 1 and work out −ln(1 − U){divided}."
    )


class Drew(NamedTuple):
    u: float

    def caption(self, p: Params) -> str:
        return f"The spinner gives U = {number(self.u, 4)}. Any number from 0 to 1 was as likely."


class Crossed(NamedTuple):
    u: float

    def caption(self, p: Params) -> str:
        return f"Go across to where the curve has climbed to {number(self.u, 4)}."


class Dropped(NamedTuple):
    wait: float

    def caption(self, p: Params) -> str:
        return f"Go down to the time axis, and read off a wait of {number(self.wait, 4)}."


class Outcome(NamedTuple):
    exceeds: bool
    value: float
    value_squared: float


def play(trial: Trial, game: Params) -> Outcome:
    u = trial.uniform()
    trial.show(Drew(u))
    wait = -math.log(1 - u) / game.rate  # The time at which 1 − exp(−rate × time) reaches u.
    trial.show(Crossed(u))
    trial.show(Dropped(wait))
    return Outcome(wait > game.threshold, wait, wait * wait)


def verdict(p: Params, outcome: Outcome) -> str:
    longer = "longer" if outcome.exceeds else "no longer"
    return f"The wait is {number(outcome.value, 4)}, which is {longer} than {float(p.threshold):,g}."


def solve(p: Params) -> dict[str, Exact]:
    def over_by(time: float) -> float:
        return -math.expm1(-float(p.rate) * time) if time > 0 else 0.0

    longer = math.exp(-p.rate * p.threshold) or TINY
    return {
        "exceeds": Exact.chance(longer, over_by(float(p.threshold))).same_as("value > threshold"),
        "value": Exact(1 / p.rate, cdf=over_by),
        "value_squared": Exact(2 / p.rate**2, cdf=lambda square: over_by(math.sqrt(max(square, 0)))),
    }
