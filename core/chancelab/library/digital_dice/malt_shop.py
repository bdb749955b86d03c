"""The malt shop

Number: 2
Tags: geometry, waiting times
Course words: uniform
"""

from fractions import Fraction
from typing import NamedTuple

from chancelab import Amount, Exact, Params, Real, SweepPreset, Trial, YesNo, number_text

CREDIT = "After Paul J. Nahin, Digital Dice, problem 2."
NOTE = "The book asks only whether they meet. We add the time between their arrivals."
QUESTION = "How often do they meet?"
OPENING = "Neither knows when the other will come."
HISTOGRAM = "gap"

NAMES = ("Lil", "Bill")
LIL, BILL = 0, 1

PARAMETERS = [
    Real("window", 30, 1, 240, label="Minutes to arrive in"),
    Real("lil_wait", 5, 0, 240, label="Minutes Lil waits"),
    Real("bill_wait", 7, 0, 240, label="Minutes Bill waits"),
]

MEASURES = [
    YesNo("met", "They meet", yes="They meet", no="They miss"),
    Amount("gap", "Minutes between arrivals", span=lambda p: (0, p.window)),
]

SWEEPS = [
    SweepPreset("As both grow more patient", ("lil_wait,bill_wait=0..30:1",), ("met",)),
    SweepPreset("Lil's patience and Bill's", ("lil_wait=0..30:2", "bill_wait=0,7,15,30"), ("met",)),
]


def minutes(value: Fraction) -> str:
    return f"{number_text(value)} minute{'' if value == 1 else 's'}"


def story(p: Params) -> str:
    return (
        f"Lil and Bill each turn up at the malt shop at a random moment within the same {minutes(p.window)}. "
        f"Lil will wait {minutes(p.lil_wait)} for Bill, and Bill will wait {minutes(p.bill_wait)} for Lil."
    )


def time_text(p: Params, time: float) -> str:
    return f"{time:.{1 if p.window >= 10 else 2}f}"


class Arrived(NamedTuple):
    who: int
    time: float
    meets: bool

    def caption(self, p: Params) -> str:
        finds = f"{NAMES[1 - self.who]} still waiting" if self.meets else "nobody there"
        return f"{NAMES[self.who]} arrives at minute {time_text(p, self.time)} and finds {finds}."


class Left(NamedTuple):
    who: int
    time: float

    def caption(self, p: Params) -> str:
        if self.time >= float(p.window):
            return f"Time is up, and {NAMES[self.who]} goes home."
        return f"{NAMES[self.who]} gives up at minute {time_text(p, self.time)} and goes home."


class Outcome(NamedTuple):
    met: bool
    gap: float


def play(trial: Trial, game: Params) -> Outcome:
    arrives = (trial.uniform(0, game.window), trial.uniform(0, game.window))
    waits = (game.lil_wait, game.bill_wait)
    first, second = (LIL, BILL) if arrives[LIL] <= arrives[BILL] else (BILL, LIL)
    gap = arrives[second] - arrives[first]
    trial.show(Arrived(first, arrives[first], meets=False))
    if gap <= waits[first]:
        trial.show(Arrived(second, arrives[second], meets=True))
        return Outcome(met=True, gap=gap)
    trial.show(Left(first, arrives[first] + waits[first]))
    trial.show(Arrived(second, arrives[second], meets=False))
    trial.show(Left(second, min(arrives[second] + waits[second], game.window)))
    return Outcome(met=False, gap=gap)


def verdict(p: Params, outcome: Outcome) -> str:
    result = "They meet" if outcome.met else "They miss each other"
    return f"{result}, having arrived {outcome.gap:.3g} minutes apart."


def corners(p: Params) -> tuple[Fraction, Fraction]:
    """The shares of the square of arrival times in which Lil, and Bill, gives up too soon."""
    lil, bill = (Fraction(max(p.window - wait, 0)) / p.window for wait in (p.lil_wait, p.bill_wait))
    return lil**2 / 2, bill**2 / 2


def solve(p: Params) -> dict[str, Exact]:
    def within(gap: float) -> float:
        share = min(max(gap / float(p.window), 0.0), 1.0)
        return share * (2 - share)

    return {"met": Exact.chance(1 - sum(corners(p))), "gap": Exact(p.window / 3, cdf=within)}
