"""The Gamow-Stern elevator

Number: 5
Tags: paradox, waiting times, geometry
Course words: uniform, complement
"""

import math
from fractions import Fraction
from typing import NamedTuple

from chancelab import Amount, Exact, Integer, Params, SweepPreset, Trial, YesNo

CREDIT = "After Paul J. Nahin, Digital Dice, problem 5."
NOTE = "We add the waiting time. Its unit is the time that an elevator takes to travel one floor."
OPENING = "Gamow walks up to the doors on floor {wait_floor}. Where are the elevators?"
HISTOGRAM = "wait_time"

PARAMETERS = [
    Integer("floors", 7, 3, 100, label="Floors"),
    Integer("wait_floor", 2, 2, 99, label="Gamow's floor", below="floors"),
    Integer("elevators", 2, 1, 50, label="Elevators"),
]


def longest_likely_wait(p: Params) -> float:
    """The wait that one trial in 10,000 exceeds."""
    share = math.pow(1e-4, 1 / p.elevators)
    shaft, far = p.floors - 1, max(p.floors - p.wait_floor, p.wait_floor - 1)
    return float(max(shaft * (1 - share), 2 * (far - shaft * share)))


MEASURES = [
    YesNo("going_down", "The first is going down", yes="Going down", no="Going up"),
    Amount(
        "wait_time",
        "Waiting time",
        help="In units of the time that an elevator takes to travel one floor.",
        span=lambda p: (0, longest_likely_wait(p)),
    ),
]

SWEEPS = [
    SweepPreset("Against the number of elevators", ("elevators=1..15",), ("going_down",)),
    SweepPreset(
        "Floor by floor in a tower",
        ("wait_floor=2..19", "elevators=1,2,3,8"),
        ("going_down",),
        {"floors": 20},
    ),
]


def story(p: Params) -> str:
    lifts = "Its one elevator shuttles" if p.elevators == 1 else f"Its {p.elevators} elevators shuttle"
    return (
        f"Gamow works on floor {p.wait_floor} of a building with {p.floors} floors. {lifts} endlessly "
        "between bottom and top. He comes to the doors at a random moment."
    )


def question(p: Params) -> str:
    first = "the elevator" if p.elevators == 1 else "the first elevator"
    return f"How often is {first} going down when it reaches him?"


class Seen(NamedTuple):
    """Where an elevator, counted from 0, is when Gamow arrives."""

    elevator: int
    height: float
    rising: bool

    def caption(self, p: Params) -> str:
        below = min(math.floor(self.height), p.floors - 1)
        way = "up" if self.rising else "down"
        return f"Elevator {self.elevator + 1} is between floors {below} and {below + 1}, going {way}."


class Waited(NamedTuple):
    time: float

    def caption(self, p: Params) -> str:
        return "Gamow waits. An elevator turns round only at the top and at the bottom."


class Arrived(NamedTuple):
    elevator: int
    going_down: bool

    def caption(self, p: Params) -> str:
        way = "down" if self.going_down else "up"
        return f"Elevator {self.elevator + 1} reaches floor {p.wait_floor}, going {way}."


class Outcome(NamedTuple):
    going_down: bool
    wait_time: float


def play(trial: Trial, game: Params) -> Outcome:
    top, here = game.floors, game.wait_floor
    first, wait, going_down = 0, math.inf, False
    for elevator in range(game.elevators):
        height, rising = trial.uniform(1, top), trial.coin()
        trial.show(Seen(elevator, height, rising))
        above = height > here
        if above:  # If it is rising, it goes to the top first.
            time = (top - height) + (top - here) if rising else height - here
        else:  # If it is falling, it goes to the bottom first.
            time = here - height if rising else (height - 1) + (here - 1)
        if time < wait:
            first, wait, going_down = elevator, time, above
    trial.show(Waited(wait))
    trial.show(Arrived(first, going_down))
    return Outcome(going_down, wait)


def verdict(p: Params, outcome: Outcome) -> str:
    way = "down" if outcome.going_down else "up"
    return f"Going {way}, after a wait of {outcome.wait_time:.3g} floors' travel."


def tilt(p: Params) -> Fraction:
    """The share of the shaft above Gamow, less the share below."""
    return 1 - Fraction(2 * (p.wait_floor - 1), p.floors - 1)


def chance_down(p: Params, elevators: int) -> Fraction:
    return (1 + tilt(p) * abs(tilt(p)) ** (elevators - 1)) / 2


def solve(p: Params) -> dict[str, Exact]:
    shaft, stretches = p.floors - 1, (2 * (p.floors - p.wait_floor), 2 * (p.wait_floor - 1))

    def within(time: float) -> float:
        later = sum(max(stretch - max(time, 0), 0) for stretch in stretches) / (2 * shaft)
        return 1 - math.pow(later, p.elevators)

    mean = shaft * (1 + abs(tilt(p)) ** (p.elevators + 1)) / (p.elevators + 1)
    return {"going_down": Exact.chance(chance_down(p, p.elevators)), "wait_time": Exact(mean, cdf=within)}
