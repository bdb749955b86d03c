"""Antithetic variables

Number: A2
Tags: estimation, sampling, geometry
Course words: Monte Carlo, variance, pi
"""

import math
from fractions import Fraction
from typing import NamedTuple

from chancelab import Amount, Choice, Exact, Integer, Params, SweepPreset, Trial
from chancelab.solvers import antithetic as spread
from chancelab.wording import plural

CREDIT = "After Paul J. Nahin, Digital Dice, appendix 2."
NOTE = (
    "The method is the book's. We could not confirm its example, so estimating π, "
    "the two ways of scoring and the number of pairs are our reconstruction."
)
QUESTION = "The work is the same. How much smaller do mirrors make the squared error?"
OPENING = "The quarter circle covers π/4 of the square, so a random score averages π."
HISTOGRAM = "antithetic_estimate"

PARAMETERS = [
    Integer("pairs", 50, 1, 10_000, label="Pairs of points"),
    Choice(
        "estimator",
        "height",
        {"height": "Height of the arc", "darts": "Hit or miss"},
        label="A point scores by",
        help="Four times the height of the arc above it; or 4 for a dart inside the arc, and 0 outside.",
    ),
]


def estimate(name: str, label: str) -> Amount:
    """Both estimates share one axis, so that their widths can be compared."""

    def span(p: Params) -> tuple[Fraction, Fraction]:
        reach = 3.7 * math.sqrt(spread.variance(p.pairs, p.estimator, mirrored=False))
        grid = Fraction(2, p.pairs) if p.estimator == "darts" else Fraction(1, 1000)
        low, high = max(0, math.pi - reach), min(4, math.pi + reach)
        return math.floor(low / grid) * grid, min(math.ceil(high / grid) * grid, Fraction(4))

    return Amount(
        name,
        label,
        chart=f"Estimates of {label}",
        span=span,
        step=lambda p: 2 / p.pairs if p.estimator == "darts" else None,
    )


def error(name: str, label: str, mirrored: bool) -> Amount:
    return Amount(name, label, span=lambda p: (0, 9 * spread.variance(p.pairs, p.estimator, mirrored)))


MEASURES = [
    error("antithetic_sq_error", "Error², mirrored", mirrored=True),
    error("plain_sq_error", "Error², plain", mirrored=False),
    estimate("antithetic_estimate", "π, mirrored"),
    estimate("plain_estimate", "π, plain"),
]

SWEEPS = [SweepPreset("As the points add up", ("pairs=5..100:5",), ("plain_sq_error", "antithetic_sq_error"))]


def story(p: Params) -> str:
    if p.estimator == "darts":
        task = f"Estimate π from the share of {2 * p.pairs:,} random darts that land in a quarter circle."
    else:
        task = f"Estimate π from the height of a quarter circle at {2 * p.pairs:,} random points."
    return f"{task} Then swap half of them for mirror images of the other half, and estimate it again."


class Game(NamedTuple):
    pairs: int
    darts: bool


def prepare(p: Params) -> Game:
    return Game(p.pairs, p.estimator == "darts")


class Sampled(NamedTuple):
    """Two points, and both estimates so far. Without darts, a point's second number is not used."""

    pairs: int
    first: tuple[float, float]
    second: tuple[float, float]
    plain: float
    mirrored: float

    def caption(self, p: Params) -> str:
        return (
            f"After {plural(self.pairs, 'pair')}, fresh partners give {self.plain:.3f} "
            f"and mirror images give {self.mirrored:.3f}."
        )


class Outcome(NamedTuple):
    antithetic_sq_error: float
    plain_sq_error: float
    antithetic_estimate: float
    plain_estimate: float


def play(trial: Trial, game: Game) -> Outcome:
    plain = mirrored = 0.0
    for pair in range(1, game.pairs + 1):
        first = point(trial, game)
        partner = point(trial, game)
        first_score = score(game, first)
        plain += first_score + score(game, partner)
        mirrored += first_score + score(game, mirror_image(first))
        trial.show(Sampled(pair, first, partner, plain / (2 * pair), mirrored / (2 * pair)))
    plain /= 2 * game.pairs
    mirrored /= 2 * game.pairs
    return Outcome((mirrored - math.pi) ** 2, (plain - math.pi) ** 2, mirrored, plain)


def point(trial: Trial, game: Game) -> tuple[float, float]:
    across = trial.uniform()
    up = trial.uniform() if game.darts else 0.0
    return across, up


def mirror_image(spot: tuple[float, float]) -> tuple[float, float]:
    across, up = spot
    return 1 - across, 1 - up


def score(game: Game, spot: tuple[float, float]) -> float:
    across, up = spot
    if game.darts:
        return 4.0 if across * across + up * up <= 1 else 0.0
    return 4 * math.sqrt(1 - across * across)


def verdict(p: Params, outcome: Outcome) -> str:
    plain, mirrored = math.sqrt(outcome.plain_sq_error), math.sqrt(outcome.antithetic_sq_error)
    if plain == mirrored:
        return f"Both estimates miss π by {plain:.2g}."
    return f"The plain estimate misses π by {plain:.2g}, and the mirrored one by {mirrored:.2g}."


def solve(p: Params) -> dict[str, Exact]:
    answers = {}
    for name, mirrored in (("plain", False), ("antithetic", True)):
        answers[f"{name}_estimate"], answers[f"{name}_sq_error"] = spread.answers(
            p.pairs, p.estimator, mirrored
        )
    return answers
