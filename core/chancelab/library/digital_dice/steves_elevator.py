"""Steve's elevator

Number: 6
Tags: counting, sampling
Course words: expected value, with replacement
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from chancelab import Count, Exact, Integer, Params, SweepPreset, Trial, YesNo
from chancelab.solvers.likely import likely_span
from chancelab.wording import plural

CREDIT = "After Paul J. Nahin, Digital Dice, problem 6."
NOTE = (
    "The floors that the book's elevator serves are renumbered from 1. Two other riders is our choice, "
    "and we add the chance of a ride with no stop on the way."
)
QUESTION = "How many stops does Steve's ride take, counting his own?"
OPENING = "Everyone boards in the lobby."

PARAMETERS = [
    Integer("floors", 11, 1, 100, label="Floors above the lobby"),
    Integer("steve_floor", 9, 1, 100, label="Steve's floor", at_most="floors"),
    Integer("other_riders", 2, 0, 100, label="Other riders"),
]

MEASURES = [
    Count("stops", "Stops, with Steve's own", span=lambda p: likely_span(stop_chances(p))),
    YesNo("nonstop", "Steve rides non-stop", yes="Non-stop", no="Held up"),
]

SWEEPS = [
    SweepPreset("As the elevator fills", ("other_riders=0..40",), ("stops",)),
    SweepPreset(
        "Against Steve's floor", ("steve_floor=1..11", "other_riders=2,5,20"), ("stops",), {"floors": 11}
    ),
]


def story(p: Params) -> str:
    floors = plural(p.floors, "floor")
    building = f"Steve works on floor {p.steve_floor}, in a building with {floors} above the lobby."
    if not p.other_riders:
        return f"{building} Today he has the elevator to himself."
    others = plural(p.other_riders, "other rider, who picks", "other riders, who each pick")
    return f"{building} He boards the elevator with {others} a floor at random."


class Pressed(NamedTuple):
    """Rider 0 is Steve. `lit` is true if someone had asked for this floor already."""

    rider: int
    floor: int
    lit: bool

    def caption(self, p: Params) -> str:
        if not self.rider:
            return f"Steve presses {self.floor}."
        wants = f"Rider {self.rider} wants floor {self.floor}"
        if self.floor > p.steve_floor:
            return f"{wants}, above Steve's, which costs him nothing."
        return f"{wants}, whose button is already lit." if self.lit else f"{wants}: one more stop for Steve."


class Stopped(NamedTuple):
    floor: int
    stops: int
    leaving: int

    def caption(self, p: Params) -> str:
        who = plural(self.leaving, "rider gets", "riders get")
        if self.floor == p.steve_floor:
            who = f"Steve and {plural(self.leaving, 'other')} get" if self.leaving else "Steve gets"
        return f"Stop {self.stops}: {who} out on floor {self.floor}."


class Outcome(NamedTuple):
    stops: int
    nonstop: bool


def play(trial: Trial, game: Params) -> Outcome:
    trial.show(Pressed(0, game.steve_floor, lit=False))
    leaving = np.zeros(game.floors + 1, np.int64)
    for rider in range(1, game.other_riders + 1):
        floor = trial.integer(1, game.floors)
        trial.show(Pressed(rider, floor, lit=bool(leaving[floor]) or floor == game.steve_floor))
        leaving[floor] += 1
    stops = 0
    for floor in range(1, game.steve_floor + 1):
        if leaving[floor] > 0 or floor == game.steve_floor:
            stops += 1
            trial.show(Stopped(floor, stops, int(leaving[floor])))
    return Outcome(stops, nonstop=stops == 1)


def verdict(p: Params, outcome: Outcome) -> str:
    if outcome.nonstop:
        return f"Steve rides straight to floor {p.steve_floor}: the only stop is his own."
    return f"Steve reaches floor {p.steve_floor} at stop {outcome.stops}."


def mean_stops(p: Params, riders: int) -> Fraction:
    return Fraction(1 + (p.steve_floor - 1) * (1 - Fraction(p.floors - 1, p.floors) ** riders))


def stop_chances(p: Params) -> dict[int, Fraction]:
    """Counts the ways to light each number of buttons below Steve's, adding one rider at a time."""
    lower = p.steve_floor - 1
    ways = [1] + [0] * lower
    for _ in range(p.other_riders):
        for lit in range(lower, -1, -1):
            ways[lit] *= p.floors - (lower - lit)
            ways[lit] += ways[lit - 1] * (lower - lit + 1) if lit else 0
    return {1 + lit: Fraction(count, p.floors**p.other_riders) for lit, count in enumerate(ways) if count}


def solve(p: Params) -> dict[str, Exact]:
    return {
        "stops": Exact(mean_stops(p, p.other_riders), stop_chances(p)),
        "nonstop": Exact.chance(Fraction(p.floors - p.steve_floor + 1, p.floors) ** p.other_riders).same_as(
            "stops == 1"
        ),
    }
