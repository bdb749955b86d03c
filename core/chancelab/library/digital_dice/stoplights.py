"""Waiting for stoplights

Number: 18
Tags: random walk, binomial
Course words: expected value
"""

import math
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from chancelab import Count, Exact, Integer, Params, Probability, SweepPreset, Trial, YesNo
from chancelab.solvers.ratios import ratio
from chancelab.wording import plural, short_percent

CREDIT = "After Paul J. Nahin, Digital Dice, problem 18."
NOTE = (
    "The book walks a square grid with fair lights. Other shapes, and lights that favour one way, are "
    "our additions."
)
QUESTION = "She takes the green whenever it leads closer to home. At how many red lights must she wait?"
OPENING = "She sets off for home."
HISTOGRAM = "red_lights"

PARAMETERS = [
    Integer("blocks_west", 100, 0, 1000, label="Blocks west"),
    Integer("blocks_south", 100, 0, 1000, label="Blocks south"),
    Probability("p_west", 0.5, 0.01, 0.99, label="Chance west is green"),
]


def likely_waits(p: Params) -> tuple[int, int]:
    lights, west = p.blocks_west + p.blocks_south, float(p.p_west)
    middle, reach = abs(lights * west - p.blocks_west), 3.8 * math.sqrt(lights * west * (1 - west)) + 1
    most = max(p.blocks_west, p.blocks_south)
    return max(0, math.floor(middle - reach)), min(most, math.ceil(middle + reach))


MEASURES = [
    Count("red_lights", "Waits at a red light", span=likely_waits),
    YesNo("no_wait", "Never waits", yes="Green all the way", no="At least one wait"),
]

SWEEPS = [
    SweepPreset("As the walk gets longer", ("blocks_west,blocks_south=0..1000:40",), ("red_lights",)),
    SweepPreset("As the lights favour west", ("p_west=0.3..0.7:0.02",), ("red_lights",)),
]


def story(p: Params) -> str:
    odds = "at random" if p.p_west == Fraction(1, 2) else f"west {short_percent(p.p_west)} of the time"
    return (
        f"A walker's home is {plural(p.blocks_west, 'block')} west and {plural(p.blocks_south, 'block')} "
        f"south. At every corner the light is green for just one of those ways, {odds}."
    )


class Crossed(NamedTuple):
    """One crossing, and the blocks still to go after it."""

    goes_west: bool
    waited: bool
    west: int
    south: int

    def caption(self, p: Params) -> str:
        way, other = ("west", "south") if self.goes_west else ("south", "west")
        if self.waited:
            return f"Green for {other}, but she is far enough {other} already. She waits, then crosses {way}."
        return (
            f"Green for {way}, so she crosses at once. Still to go: {self.west:,} west and {self.south:,} "
            "south."
        )


class Outcome(NamedTuple):
    red_lights: int
    no_wait: bool


def play(trial: Trial, game: Params) -> Outcome:
    west, south = game.blocks_west, game.blocks_south
    red_lights = 0
    for _ in range(west + south):  # Either green will do, until one of the two ways is done.
        if west == 0 or south == 0:
            break
        green_west = trial.chance(game.p_west)
        if green_west:
            west -= 1
        else:
            south -= 1
        trial.show(Crossed(goes_west=green_west, waited=False, west=west, south=south))
    for to_go in range(west - 1, -1, -1):  # Only west will do.
        red = not trial.chance(game.p_west)
        if red:
            red_lights += 1
        trial.show(Crossed(goes_west=True, waited=red, west=to_go, south=0))
    for to_go in range(south - 1, -1, -1):  # Only south will do.
        red = trial.chance(game.p_west)
        if red:
            red_lights += 1
        trial.show(Crossed(goes_west=False, waited=red, west=0, south=to_go))
    return Outcome(red_lights, no_wait=red_lights == 0)


def verdict(p: Params, outcome: Outcome) -> str:
    crossings = p.blocks_west + p.blocks_south
    if not crossings:
        return "She is at home already, with no light to wait for."
    waits = plural(outcome.red_lights, "wait") if outcome.red_lights else "not a single wait"
    return f"Home after {plural(crossings, 'crossing')}, with {waits} at a red light."


def solve(p: Params) -> dict[str, Exact]:
    """Of all the lights, a binomial number are green for west. Each one too many or too few is a wait."""
    lights = p.blocks_west + p.blocks_south
    west, south = p.p_west.numerator, p.p_west.denominator - p.p_west.numerator
    ways: Counter[int] = Counter()
    term, total = south**lights, (west + south) ** lights
    for greens in range(lights + 1):
        ways[abs(greens - p.blocks_west)] += term
        term = term * ((lights - greens) * west) // ((greens + 1) * south)
    mean = ratio(sum(waits * count for waits, count in ways.items()), total)
    return {
        "red_lights": Exact(mean, lambda: {waits: ratio(ways[waits], total) for waits in sorted(ways)}),
        "no_wait": Exact.chance(ratio(ways[0], total), ratio(total - ways[0], total)).same_as(
            "red_lights == 0"
        ),
    }
