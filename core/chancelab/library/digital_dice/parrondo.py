"""Parrondo's paradox

Number: 14
Tags: paradox, coins, Markov chain
Course words: expected value
"""

import math
from functools import partial
from typing import NamedTuple

from chancelab import Count, Exact, Integer, Params, Probability, SweepPreset, Trial
from chancelab.solvers.parrondo import gamblers
from chancelab.wording import plural, short_percent, signed

CREDIT = "After Paul J. Nahin, Digital Dice, problem 14."
OPENING = "Three gamblers start at 0: one plays A, one plays B, and one switches."
HISTOGRAM = "capital_mixed"

PARAMETERS = [
    Integer("flips", 100, 1, 10_000, label="Flips"),
    Probability("mix", 0.5, label="Chance of picking A", hint="for the gambler who switches"),
    Probability("epsilon", 0.005, 0, 0.1, label="House edge", hint="taken off every coin's chance"),
    Probability("p_a", 0.5, label="Game A's coin", at_least="epsilon", advanced=True),
    Probability("p_bad", 0.1, label="Game B's bad coin", at_least="epsilon", advanced=True),
    Probability("p_good", 0.75, label="Game B's good coin", at_least="epsilon", advanced=True),
    Integer("modulus", 3, 2, 10, label="Bad on multiples of", advanced=True),
]


def capital(name: str, label: str) -> Count:
    def span(p: Params) -> tuple[int, int]:
        wins, reach = (p.flips + gamblers(p)[name].mean(p.flips)) / 2, 1.8 * math.sqrt(p.flips)
        fewest, most = max(0, math.floor(wins - reach)), min(p.flips, math.ceil(wins + reach))
        return 2 * fewest - p.flips, 2 * most - p.flips

    return Count(name, label, span=span, step=2)


MEASURES = [
    capital("capital_mixed", "Capital, switching"),
    capital("capital_a", "Capital, always A"),
    capital("capital_b", "Capital, always B"),
]

_ALL_THREE = ("capital_mixed", "capital_a", "capital_b")

SWEEPS = [
    SweepPreset("Flip by flip", ("flips=5..200:5",), _ALL_THREE),
    SweepPreset("From always B to always A", ("mix=0..1:0.05",), ("capital_mixed",)),
    SweepPreset("As the house edge grows", ("epsilon=0..0.03:0.002",), _ALL_THREE),
]


def story(p: Params) -> str:
    a, bad, good = (short_percent(chance) for chance in prepare(p)[1:4])
    game, others = prepare(p), p.modulus - 1
    up, down = game.bad_coin * game.good_coin**others, (1 - game.bad_coin) * (1 - game.good_coin) ** others
    lure = " Each game alone loses in the long run." if game.coin_a < 0.5 and up < down else ""
    return (
        f"Each flip wins or loses 1. Game A wins {a} of the time. Game B wins {bad} if your capital is a "
        f"multiple of {p.modulus}, and {good} if not.{lure} You play A on a random "
        f"{short_percent(p.mix)} of flips, and B on the rest."
    )


def question(p: Params) -> str:
    return f"Are you up or down after {plural(p.flips, 'flip')}, on average?"


class Casino(NamedTuple):
    """Each coin's chance of winning, less the house edge."""

    flips: int
    coin_a: float
    bad_coin: float
    good_coin: float
    modulus: int
    mix: float


def prepare(p: Params) -> Casino:
    return Casino(p.flips, p.p_a - p.epsilon, p.p_bad - p.epsilon, p.p_good - p.epsilon, p.modulus, p.mix)


def capital_text(amount: int) -> str:
    return signed(f"{amount:+,}") if amount else "0"


class Flipped(NamedTuple):
    """The three capitals after one flip each."""

    a: int
    b: int
    mixed: int
    picks_a: bool

    def caption(self, p: Params) -> str:
        a, b, mixed = map(capital_text, self[:3])
        game = "A" if self.picks_a else "B"
        return f"Always A moves to {a} and always B to {b}. The switcher picks {game} and moves to {mixed}."


class Outcome(NamedTuple):
    capital_mixed: int
    capital_a: int
    capital_b: int


def play(trial: Trial, game: Casino) -> Outcome:
    always_a = always_b = switcher = 0  # The three gamblers' capitals.
    for _ in range(game.flips):
        always_a += bet(trial, game.coin_a)
        always_b += bet(trial, coin_b(game, always_b))
        picks_a = trial.chance(game.mix)
        switcher += bet(trial, game.coin_a if picks_a else coin_b(game, switcher))
        trial.show(Flipped(always_a, always_b, switcher, picks_a))
    return Outcome(capital_mixed=switcher, capital_a=always_a, capital_b=always_b)


def coin_b(game: Casino, capital: int) -> float:
    return game.bad_coin if abs(capital) % game.modulus == 0 else game.good_coin


def bet(trial: Trial, coin: float) -> int:
    return 1 if trial.chance(coin) else -1


def verdict(p: Params, outcome: Outcome) -> str:
    a, b, mixed = map(capital_text, (outcome.capital_a, outcome.capital_b, outcome.capital_mixed))
    return (
        f"After {plural(p.flips, 'flip')}, always A has {a}, always B has {b} and the switcher has {mixed}."
    )


def solve(p: Params) -> dict[str, Exact]:
    return {
        name: Exact(gambler.mean(p.flips), partial(gambler.distribution, p.flips))
        for name, gambler in gamblers(p).items()
    }
