"""A curious coin game

Number: 4
Tags: coins, random walk, games
Course words: gambler's ruin, expected value
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from chancelab import Count, Exact, Integer, Params, Probability, SweepPreset, Trial, YesNo
from chancelab.solvers import coin_game as chain
from chancelab.wording import listed, plural, short_percent

CREDIT = "After Paul J. Nahin, Digital Dice, problem 4."
NOTE = "The book tries several sets of stakes; 4, 7 and 9 is our choice. We add the chance that A goes broke."
QUESTION = "How many rounds pass before somebody is broke?"
OPENING = "A starts with {coins_a}, B with {coins_b} and C with {coins_c}."
DRAW_CAP = 20_000_000

DULL = 3
"""How many rounds in a row are shown when nothing changes hands."""

PARAMETERS = [
    Integer("coins_a", 4, 1, 50, label="A's coins"),
    Integer("coins_b", 7, 1, 50, label="B's coins"),
    Integer("coins_c", 9, 1, 50, label="C's coins"),
    Probability("heads_prob", 0.5, 0.01, 0.99, label="Chance of heads"),
]


def rounds_span(p: Params) -> tuple[int, int]:
    """A poor player who survives the start makes for a far longer game than the mean suggests."""
    _, middle, most = sorted(stakes(p))
    recovered = Fraction(middle * middle * most, 2 * middle + most - 2) / decisive(p)
    return 1, math.ceil(4.5 * math.sqrt(mean_rounds(p) * recovered)) + 3


MEASURES = [
    Count("rounds", "Rounds played", span=rounds_span),
    YesNo("a_ruined", "A goes broke", yes="A goes broke", no="A survives"),
]

SWEEPS = [
    SweepPreset("As the coins get biased", ("heads_prob=0.05..0.95:0.05",), ("rounds",)),
    SweepPreset("Equal stakes", ("coins_a,coins_b,coins_c=1..20",), ("rounds",)),
    SweepPreset("As A gets richer", ("coins_a=1..30",), ("a_ruined",)),
]


def stakes(p: Params) -> tuple[int, int, int]:
    return p.coins_a, p.coins_b, p.coins_c


def story(p: Params) -> str:
    coin = (
        "a fair coin" if p.heads_prob == Fraction(1, 2) else f"a coin ({short_percent(p.heads_prob)} heads)"
    )
    return (
        f"A, B and C hold {listed(stakes(p))} coins. In each round they all flip {coin}. The odd one out "
        "takes a coin from each of the others; if all three match, nothing moves."
    )


class Flipped(NamedTuple):
    """One round and the `coins` after it. `unseen` matching rounds came just before, and are not shown."""

    round: int
    heads: tuple[bool, bool, bool]
    coins: tuple[int, int, int]
    unseen: int = 0

    @property
    def winner(self) -> int | None:
        return next((player for player, face in enumerate(self.heads) if self.heads.count(face) == 1), None)

    def abridged_after(self, earlier: Sequence["Flipped"]) -> "Flipped | None":
        """A long run of matching rounds is cut short, and the round that ends it says by how many."""
        if len(earlier) < DULL or any(len(set(step.heads)) > 1 for step in earlier[-DULL:]):
            return self
        return None if self.winner is None else self._replace(unseen=self.round - earlier[-1].round - 1)

    def caption(self, p: Params) -> str:
        if self.winner is None:
            return f"Three {'heads' if self.heads[0] else 'tails'}: nothing moves, but the round counts."
        after = f"After {plural(self.unseen, 'more matching round')}, " if self.unseen else ""
        face = "heads" if self.heads[self.winner] else "tails"
        return f"{after}{'ABC'[self.winner]} alone shows {face}, and takes a coin from each of the others."


class Outcome(NamedTuple):
    rounds: int
    a_ruined: bool


def play(trial: Trial, game: Params) -> Outcome:
    coins_a, coins_b, coins_c = game.coins_a, game.coins_b, game.coins_c
    rounds = 0
    while min(coins_a, coins_b, coins_c) > 0:
        rounds += 1
        heads_a = trial.chance(game.heads_prob)
        heads_b = trial.chance(game.heads_prob)
        heads_c = trial.chance(game.heads_prob)
        coins_a += winnings(heads_a, heads_b, heads_c)
        coins_b += winnings(heads_b, heads_a, heads_c)
        coins_c += winnings(heads_c, heads_a, heads_b)
        trial.show(Flipped(rounds, (heads_a, heads_b, heads_c), (coins_a, coins_b, coins_c)))
    return Outcome(rounds, a_ruined=coins_a == 0)


def winnings(mine: bool, second: bool, third: bool) -> int:
    """What a player gains in a round, from their own flip and those of the other two."""
    if second != third:
        return -1  # One of them is the odd one out.
    if mine != second:
        return 2  # The odd one out takes a coin from each.
    return 0


def verdict(p: Params, outcome: Outcome) -> str:
    fate = "A is broke" if outcome.a_ruined else "A still has coins"
    return f"The game ends after {plural(outcome.rounds, 'round')}, and {fate}."


def decisive(p: Params) -> Fraction:
    """The chance that a round has an odd one out."""
    return Fraction(3 * p.heads_prob * (1 - p.heads_prob))


def mean_rounds(p: Params) -> Fraction:
    return Fraction(math.prod(stakes(p)), sum(stakes(p)) - 2) / decisive(p)


def solve(p: Params) -> dict[str, Exact]:
    endings = chain.endings(stakes(p))
    length = chain.Length(endings.after, float(decisive(p)))
    ruin = chain.exact_ruin(stakes(p))
    return {
        "rounds": Exact(mean_rounds(p), length.distribution, cdf=length.cdf),
        "a_ruined": Exact.chance(endings.ruined, endings.spared) if ruin is None else Exact.chance(ruin),
    }
