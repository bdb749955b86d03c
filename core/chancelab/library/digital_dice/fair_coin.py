"""A fair coin from a biased one

Number: A7
Tags: coins, waiting times
Course words: conditional probability, independence, geometric
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from chancelab import Count, Exact, Params, Probability, SweepPreset, Trial, YesNo
from chancelab.wording import plural, short_percent

CREDIT = "After Paul J. Nahin, Digital Dice, appendix 7."
QUESTION = "How often is the result heads?"
OPENING = "The coin is tossed in pairs, until the two tosses of a pair differ."
HISTOGRAM = "pairs"

PARAMETERS = [Probability("p_heads", 0.4, 0.001, 0.999, label="Chance of heads")]

MEASURES = [
    YesNo("heads", "The result is heads", yes="Heads", no="Tails"),
    Count("pairs", "Pairs tossed", span=lambda p: (1, longest(p, 1e-3))),
    YesNo("first_pair_decides", "The first pair decides", yes="First pair", no="A later pair"),
]

SWEEPS = [
    SweepPreset("Whatever the bias", ("p_heads=0.05..0.95:0.05",), ("heads", "first_pair_decides")),
    SweepPreset("The price of fairness", ("p_heads=0.05..0.95:0.025",), ("pairs",)),
]


def story(p: Params) -> str:
    return (
        f"Your only coin lands heads {short_percent(p.p_heads)} of the time. Toss it twice. "
        "If the tosses agree, start again. If they differ, the second toss is the result."
    )


class Tossed(NamedTuple):
    """A pair of tosses, True for heads."""

    first: bool
    second: bool

    def caption(self, p: Params) -> str:
        first, second = ("heads" if toss else "tails" for toss in self)
        if first == second:
            return f"Two {first}. They agree, so the pair is thrown away."
        return f"{first.capitalize()}, then {second}. They differ, so the second toss counts."


class Outcome(NamedTuple):
    heads: bool
    pairs: int
    first_pair_decides: bool


def play(trial: Trial, game: Params) -> Outcome:
    first = second = False
    pairs = 0
    while first == second:
        first = trial.chance(game.p_heads)
        second = trial.chance(game.p_heads)
        pairs += 1
        trial.show(Tossed(first, second))
    return Outcome(heads=second, pairs=pairs, first_pair_decides=pairs == 1)


def verdict(p: Params, outcome: Outcome) -> str:
    result = "heads" if outcome.heads else "tails"
    return f"The result is {result}, after {plural(outcome.pairs, 'pair')} of tosses."


def deciding(p: Params) -> Fraction:
    """The chance that the tosses of a pair differ."""
    return Fraction(2 * p.p_heads * (1 - p.p_heads))


def longest(p: Params, rest: float) -> int:
    """The number of pairs that is exceeded with a chance of `rest` at most."""
    return math.ceil(math.log(rest) / math.log1p(-deciding(p)))


def solve(p: Params) -> dict[str, Exact]:
    decides = deciding(p)

    def pairs() -> dict[int, float]:
        chance = float(decides)
        return {k: chance * (1 - chance) ** (k - 1) for k in range(1, longest(p, 1e-14) + 1)}

    return {
        "heads": Exact.chance((1 - p.p_heads) * p.p_heads / decides),
        "pairs": Exact(1 / decides, pairs),
        "first_pair_decides": Exact.chance(decides).same_as("pairs == 1"),
    }


def outlook(p: Params, steps: Sequence[Tossed]) -> list[float]:
    return [0.5, *(0.5 if step.first == step.second else float(step.second) for step in steps)]
