"""The spin game

Number: A6
Tags: Markov chain, games
Course words: conditional probability
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from chancelab import (
    Count,
    Exact,
    ParameterError,
    Params,
    Probability,
    SweepPreset,
    Trial,
    YesNo,
    number_text,
)
from chancelab.wording import plural, short_percent

CREDIT = "After Paul J. Nahin, Digital Dice, appendix 6."
NOTE = "The book asks for the chance of winning. The number of spins is our addition."
QUESTION = "You start on spinner 1. How often do you win?"
OPENING = "You start on spinner 1. Only this one can win, and only the other can lose."
HISTOGRAM = "spins"

END = 3
"""Each spinner's sectors are 1 and 2, which name the spinner to use next, and this one."""

PARAMETERS = [
    Probability("p11", 0.2, label="Spinner 1: stay"),
    Probability(
        "p12",
        0.4,
        label="Spinner 1: go to 2",
        hint=lambda p: f"The other {short_percent(wheels(p)[0][2])} wins",
    ),
    Probability("p21", 0.3, label="Spinner 2: go to 1"),
    Probability(
        "p22",
        0.35,
        label="Spinner 2: stay",
        hint=lambda p: f"The other {short_percent(wheels(p)[1][2])} loses",
    ),
]

MEASURES = [
    YesNo("win", "You win", yes="A win", no="A loss"),
    Count("spins", "Spins", chart="How long games last", span=lambda p: (1, max(lengths(p, 5e-4)))),
]

SWEEPS = [
    SweepPreset("The way over to spinner 2", ("p12=0..0.8:0.05",), ("win",)),
    SweepPreset(
        "The way over and the way back",
        ("p12=0..0.75:0.05", "p21=0..0.6:0.2"),
        ("win",),
        {"p11": 0.2, "p22": 0.35},
    ),
]


class Wheels(NamedTuple):
    """Each spinner's chances of leading to spinner 1, to spinner 2 and to the end, as fractions or floats."""

    first: Sequence[Any]
    second: Sequence[Any]


def wheels(p: Params) -> Wheels:
    def sectors(one: Fraction, two: Fraction) -> tuple[Fraction, ...]:
        whole = max(one + two, Fraction(1))  # Typed decimals may add up to a shade over 1.
        return one / whole, two / whole, 1 - (one + two) / whole

    return Wheels(sectors(p.p11, p.p12), sectors(p.p21, p.p22))


prepare = wheels


def determinant(p: Params) -> Fraction:
    (p11, p12, _), (p21, p22, _) = wheels(p)
    return Fraction((1 - p11) * (1 - p22) - p12 * p21)


def check(p: Params) -> None:
    def named(name: str) -> str:
        return f"{name} ({number_text(getattr(p, name))})"

    for one, two in (("p11", "p12"), ("p21", "p22")):
        if getattr(p, one) + getattr(p, two) > 1 + Fraction(1, 10**12):
            raise ParameterError(
                f"{named(one)} and {named(two)} share a spinner, so must add up to 1 at most."
            )
    if determinant(p) < Fraction(1, 1000):
        raise ParameterError(
            f"With {named('p11')}, {named('p12')}, {named('p21')} and {named('p22')}, play that began on "
            "one of the spinners would have little or no way to end. Both count, even if one is never "
            "reached: (1 − p11)(1 − p22) − p12 × p21 must be at least 0.001."
        )


def story(p: Params) -> str:
    (p11, p12, win), (p21, p22, lose) = (map(short_percent, wheel) for wheel in wheels(p))
    return (
        f"Spinner 1 says spin again ({p11}), go to spinner 2 ({p12}) or you win ({win}). "
        f"Spinner 2 says spin again ({p22}), go back to spinner 1 ({p21}) or you lose ({lose})."
    )


class Spun(NamedTuple):
    """`depth` is how far into its sector the needle stops, from 0 to 1."""

    spinner: int
    sector: int
    depth: float

    def caption(self, p: Params) -> str:
        if self.sector == END:
            return f"Spinner {self.spinner} ends the game, so you {'win' if self.spinner == 1 else 'lose'}."
        if self.sector == self.spinner:
            return f"Spinner {self.spinner} says stay, and spin it again."
        way = "over" if self.sector == 2 else "back"
        return f"Spinner {self.spinner} sends you {way} to spinner {self.sector}."


class Outcome(NamedTuple):
    win: bool
    spins: int


def play(trial: Trial, game: Wheels) -> Outcome:
    spinner, spins = 1, 0
    while True:
        sector = 1 + trial.weighted(game.first if spinner == 1 else game.second)
        spins += 1
        trial.show(Spun(spinner, sector, trial.display.uniform()))
        if sector == END:
            break
        spinner = sector
    return Outcome(win=spinner == 1, spins=spins)


def verdict(p: Params, outcome: Outcome) -> str:
    return f"You {'win' if outcome.win else 'lose'} after {plural(outcome.spins, 'spin')}."


def winning_chances(p: Params) -> tuple[Fraction, Fraction]:
    """From spinner 1, and from spinner 2."""
    (_, _, win), (p21, p22, _) = wheels(p)
    return win * (1 - p22) / determinant(p), win * p21 / determinant(p)


def lengths(p: Params, rest: float = 1e-14) -> dict[int, float]:
    """The distribution of the number of spins, until only `rest` is left."""
    (p11, p12, win), (p21, p22, lose) = (map(float, wheel) for wheel in wheels(p))
    chances: dict[int, float] = {}
    first, second = 1.0, 0.0
    while first + second > rest:
        chances[len(chances) + 1] = first * win + second * lose
        first, second = first * p11 + second * p21, first * p12 + second * p22
    return chances


def solve(p: Params) -> dict[str, Exact]:
    (_, p12, _), (_, p22, _) = wheels(p)
    return {
        "win": Exact.chance(winning_chances(p)[0]),
        "spins": Exact((1 - p22 + p12) / determinant(p), lambda: lengths(p)),
    }


def outlook(p: Params, steps: Sequence[Spun]) -> list[Fraction]:
    chances = winning_chances(p)
    after = (
        Fraction(step.spinner == 1) if step.sector == END else chances[step.sector - 1] for step in steps
    )
    return [chances[0], *after]
