"""Waiting for buses

Number: 17
Tags: waiting times, paradox
Course words: uniform, order statistics
"""

from fractions import Fraction
from typing import NamedTuple

from chancelab import Amount, Exact, Integer, Params, Real, SweepPreset, Trial, YesNo, number_text
from chancelab.solvers.ratios import ratio
from chancelab.wording import number

CREDIT = "After Paul J. Nahin, Digital Dice, problem 17."
NOTE = "The book's buses run once an hour. Other periods, and the chance of a long wait, are our additions."
QUESTION = "You turn up at a random moment and take the first bus. How long do you wait, on average?"
OPENING = "The stop is empty, and the timetable is still to be drawn."
HISTOGRAM = "wait_minutes"

PARAMETERS = [
    Integer("lines", 2, 1, 50, label="Bus lines"),
    Real("period_minutes", 60, 1, 240, label="Period, in minutes", help="Each line calls once in this time."),
    Real("threshold_minutes", 15, 0, 240, label="Long wait, in minutes"),
]

MEASURES = [
    Amount(
        "wait_minutes",
        "Wait, in minutes",
        # The bars reach the wait that one rider in 2,000 exceeds.
        span=lambda p: (0, float(p.period_minutes) * (1 - 5e-4 ** (1 / p.lines))),
    ),
    YesNo(
        "long_wait",
        lambda p: f"Wait over {minutes(p.threshold_minutes)}",
        yes="A long wait",
        no="A short wait",
    ),
]

SWEEPS = [
    SweepPreset("As lines are added", ("lines=1..12",), ("wait_minutes",)),
    SweepPreset("Long waits", ("threshold_minutes=0..60:5", "lines=1,2,3,5"), ("long_wait",)),
]


def minutes(time: Fraction | float) -> str:
    """A typed time in full, or a drawn one to three digits."""
    text = number_text(time) if isinstance(time, Fraction) else number(time, 3)
    return f"{text} minute{'' if time == 1 else 's'}"


def story(p: Params) -> str:
    period = {1: "minute", 60: "hour"}.get(p.period_minutes) or minutes(p.period_minutes)
    if p.lines == 1:
        return f"A single bus line calls at your stop, exactly once every {period}."
    return (
        f"Your stop is served by {p.lines} bus lines, each calling exactly once every {period}. "
        "Each set its timetable at random, with no thought for the rest."
    )


class Timetabled(NamedTuple):
    line: int
    time: float

    def caption(self, p: Params) -> str:
        if self.line == 1:
            return f"Line 1 calls at minute 0, and again at minute {number_text(p.period_minutes)}."
        return f"Line {self.line} happens to call at minute {number(self.time, 3)}."


class Arrived(NamedTuple):
    time: float

    def caption(self, p: Params) -> str:
        return f"You reach the stop at minute {number(self.time, 3)}."


class Boarded(NamedTuple):
    line: int
    wait: float

    def caption(self, p: Params) -> str:
        return f"The next bus is from line {self.line}, {minutes(self.wait)} later."


class Outcome(NamedTuple):
    wait_minutes: float
    long_wait: bool


def play(trial: Trial, game: Params) -> Outcome:
    arrival = trial.uniform(0.0, game.period_minutes)
    trial.show(Timetabled(1, 0.0))
    first_line, first_bus = 1, game.period_minutes  # Line 1 is back when the period ends.
    for line in range(2, game.lines + 1):
        bus = trial.uniform(0.0, game.period_minutes)
        trial.show(Timetabled(line, bus))
        if arrival <= bus < first_bus:
            first_line, first_bus = line, bus
    wait = first_bus - arrival
    trial.show(Arrived(arrival))
    trial.show(Boarded(first_line, wait))
    return Outcome(wait, wait > game.threshold_minutes)


def verdict(p: Params, outcome: Outcome) -> str:
    kind = "a long wait" if outcome.long_wait else "not a long wait"
    return f"You board after {minutes(outcome.wait_minutes)}: {kind}."


def solve(p: Params) -> dict[str, Exact]:
    period = float(p.period_minutes)
    top, bottom = (max(Fraction(0), 1 - p.threshold_minutes / p.period_minutes) ** p.lines).as_integer_ratio()

    def cdf(wait: float) -> float:
        return float(1 - min(max(1 - wait / period, 0.0), 1.0) ** p.lines)

    return {
        "wait_minutes": Exact(p.period_minutes / (p.lines + 1), cdf=cdf),
        "long_wait": Exact.chance(ratio(top, bottom), ratio(bottom - top, bottom)).same_as(
            "wait_minutes > threshold_minutes"
        ),
    }
