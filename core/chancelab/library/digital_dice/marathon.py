"""How many runners?

Number: 12
Tags: estimation, sampling
Course words: without replacement, order statistics
"""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from chancelab import Amount, Exact, Integer, Number, Params, SweepPreset, Trial, YesNo
from chancelab.solvers.marathon import Errors
from chancelab.wording import plural

CREDIT = "After Paul J. Nahin, Digital Dice, problem 12."
NOTE = (
    "The book plots the signed error. We add its size, its square and the chance of too high an estimate, "
    "and we round the sample to whole runners, at least one."
)
QUESTION = "By what percentage does her estimate miss, on average?"
OPENING = "The bibs run from 1 up. The spectator does not know where they end."
HISTOGRAM = "percent_error"

PARAMETERS = [
    Integer("min_runners", 100, 1, 5000, label="Fewest runners", at_most="max_runners"),
    Integer("max_runners", 1000, 1, 5000, label="Most runners"),
    Integer("sample_percent", 2, 1, 100, label="Bibs seen (%)"),
]

MEASURES = [
    Amount(
        "abs_percent_error", "Size of the error (%)", span=lambda p: (0, reached(errors(p).within, 0.995))
    ),
    Amount(
        "percent_error",
        "Error, with its sign (%)",
        chart="Error of the estimate (%)",
        help="Negative when the estimate is too low.",
        span=lambda p: (reached(errors(p).below, 0.004), reached(errors(p).below, 0.998)),
    ),
    Amount(
        "squared_percent_error",
        "Squared error (%²)",
        span=lambda p: (0, reached(errors(p).within, 0.98) ** 2),
    ),
    YesNo("overestimate", "Estimate too high", yes="Too high", no="Not too high"),
]

SWEEPS = [
    SweepPreset("The book's four samples", ("sample_percent=2,5,10,20",), ("abs_percent_error",)),
    SweepPreset("As she sees more bibs", ("sample_percent=1..25",), ("abs_percent_error",)),
    SweepPreset("As the field grows", ("min_runners,max_runners=100..2000:100",), ("abs_percent_error",)),
]


def story(p: Params) -> str:
    fewest = f"{p.min_runners:,} to " if p.min_runners < p.max_runners else ""
    return (
        f"A marathon has {fewest}{plural(p.max_runners, 'runner')}, with bibs numbered from 1. A spectator "
        f"notes {p.sample_percent}% of the bibs at random, and estimates the field as the highest plus the "
        "average gap."
    )


class Spotted(NamedTuple):
    bib: int
    highest: int

    def caption(self, p: Params) -> str:
        if self.bib == self.highest:
            return f"She spots bib {self.bib:,}, the highest so far."
        return f"She spots bib {self.bib:,}. The highest is still {self.highest:,}."


class Estimated(NamedTuple):
    highest: int
    seen: int
    estimate: float

    def caption(self, p: Params) -> str:
        return (
            f"With {plural(self.seen, 'bib')} seen, the average gap is {self.estimate - self.highest:,.1f}. "
            f"Added to {self.highest:,}, that makes {self.estimate:,.1f}."
        )


class Revealed(NamedTuple):
    runners: int

    def caption(self, p: Params) -> str:
        return f"The list of starters shows {plural(self.runners, 'runner')}."


class Outcome(NamedTuple):
    abs_percent_error: float
    percent_error: float
    squared_percent_error: float
    overestimate: bool


def play(trial: Trial, game: Params) -> Outcome:
    runners = trial.integer(game.min_runners, game.max_runners)
    seen = sample_size(runners, game.sample_percent)
    highest = 0
    for runner in trial.sample(runners, seen):
        bib = int(runner) + 1
        highest = max(highest, bib)
        trial.show(Spotted(bib, highest))
    trial.show(Estimated(highest, seen, estimate=(seen + 1) * highest / seen - 1))
    trial.show(Revealed(runners))
    excess = (seen + 1) * highest - seen * (runners + 1)  # seen × (estimate − runners), a whole number.
    error = 100 * excess / (seen * runners)
    return Outcome(abs(error), error, error * error, overestimate=excess > 0)


def sample_size(runners: int, percent: int) -> int:
    return max(1, (runners * percent + 50) // 100)


def verdict(p: Params, outcome: Outcome) -> str:
    if not outcome.percent_error:
        return "Her estimate is exactly right."
    return f"Her estimate is {miss_text(outcome.percent_error)}."


def miss_text(error: float) -> str:
    size = (
        f"{abs(error):.1f}"
        if abs(error) >= 1
        else f"{abs(error):.2g}"
        if abs(error) >= 0.01
        else "under 0.01"
    )
    return f"{size}% too {'high' if error > 0 else 'low'}"


def errors(p: Params) -> Errors:
    fields = range(p.min_runners, p.max_runners + 1)
    return Errors([(runners, sample_size(runners, p.sample_percent)) for runners in fields])


def reached(below: Callable[[float], float], chance: float) -> float:
    """The error, rounded away from 0, at which `below` reaches `chance`."""
    millionths = range(-(10**8), 10**8)
    error = millionths[bisect_left(millionths, chance, key=lambda error: below(error / 1e6)) - 1] / 1e6
    return 1.001 * error


def solve(p: Params) -> dict[str, Exact]:
    error = errors(p)

    def known(mean: Number, measure: Callable[[float], float], cdf: Callable[[float], float]) -> Exact:
        listed = error.distribution(measure)
        return Exact(mean, listed, cdf=None if listed else cdf)

    return {
        "abs_percent_error": known(error.mean_size(), abs, error.size_at_most),
        "percent_error": known(0, float, error.at_most),
        "squared_percent_error": known(
            error.mean_square(),
            lambda size: size * size,
            error.square_at_most,
        ),
        "overestimate": Exact.chance(error.too_high()).same_as("percent_error > 0"),
    }
