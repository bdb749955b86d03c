"""Branching and baby boys

Number: 21
Tags: Markov chain, series
Course words: generating functions
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from chancelab import Count, Exact, Integer, ParameterError, Params, Probability, SweepPreset, Trial, YesNo
from chancelab.solvers import branching as family
from chancelab.solvers.ratios import ratio
from chancelab.wording import number, plural, short_percent

CREDIT = "After Paul J. Nahin, Digital Dice, problem 21."
NOTE = (
    "As in the book's simulation, the largest family takes all the chance left over. The book's theory "
    "sets no such limit, so its figures differ slightly from the exact ones here."
)
OPENING = "Generation 0 is one man, the only bearer of his name."
HISTOGRAM = "males"
DRAW_CAP = 50_000_000

LARGEST_MEAN = 10_000
FOLLOWED = 32
"""A replay shows a generation of up to this many men one by one, and a larger one as a whole."""

PARAMETERS = [
    Probability("p_none", 0.4825, label="Chance of no sons"),
    Probability("p_one", 0.2126, label="Chance of one son"),
    Probability(
        "ratio",
        0.5893,
        label="Ratio for each more",
        help="Each further son multiplies the chance by this.",
        advanced=True,
    ),
    Integer(
        "max_sons",
        7,
        2,
        15,
        label="Most sons",
        help="This number takes all the chance left over.",
        advanced=True,
    ),
    Integer("generations", 2, 1, 20, label="Generations"),
    Integer("target", 2, 0, 200, label="Males asked about"),
]

MEASURES = [
    YesNo(
        "hit_target", lambda p: f"Exactly {plural(p.target, 'male')}", yes="That many", no="Another number"
    ),
    YesNo("extinct", "The name has died out", yes="Died out", no="Lives on"),
    Count(
        "males",
        "Males in generation {generations}",
        span=lambda p: (0, family.likely_limit(chances_of_sons(p), p.generations)),
        names={0: "None"},
    ),
]

SWEEPS = [
    SweepPreset("Dying out, by generation", ("generations=1..20",), ("extinct",)),
    SweepPreset("Each size of a generation", ("target=1..12", "generations=1,2,3"), ("hit_target",)),
]


def _below_the_most(p: Params) -> list[Fraction]:
    return [p.p_none, *(p.p_one * p.ratio**more for more in range(p.max_sons - 1))]


def chances_of_sons(p: Params) -> list[Fraction]:
    """The chance of each number of sons. A sum that is a hair over 1 is scaled back."""
    chances = _below_the_most(p)
    total = sum(chances, Fraction(0))
    return [chance / max(total, Fraction(1)) for chance in chances] + [max(1 - total, Fraction(0))]


def check(p: Params) -> None:
    if (total := sum(_below_the_most(p))) > 1 + Fraction(1, 10**12):
        raise ParameterError(
            f"p_none, p_one and ratio give chances for fewer than max_sons ({p.max_sons}) sons that add up "
            f"to more than 1, by {number(total - 1, 3)}. Lower one of them."
        )
    mean = family.mean_sons(chances_of_sons(p))
    if mean**p.generations > LARGEST_MEAN:
        most = max(count for count in range(p.generations) if mean**count <= LARGEST_MEAN)
        raise ParameterError(
            f"generations ({p.generations}) must be at most {most}: p_none, p_one, ratio and max_sons "
            f"give a man {number(mean, 3)} sons on average, and a generation may average {LARGEST_MEAN:,} "
            "males at most."
        )


def story(p: Params) -> str:
    more = "two" if p.max_sons == 2 else f"from 2 to {p.max_sons}"
    return (
        f"A surname passes from father to son, starting with one man. Each man has no sons with chance "
        f"{short_percent(p.p_none)}, one with chance {short_percent(p.p_one)}, and otherwise {more}."
    )


def question(p: Params) -> str:
    return f"How likely is generation {p.generations} to have exactly {plural(p.target, 'male')}?"


class Family(NamedTuple):
    chances: list[Any]
    generations: int
    target: int


def prepare(p: Params) -> Family:
    return Family(chances_of_sons(p), p.generations, p.target)


class Fathered(NamedTuple):
    """One of the `men` before `generation`, numbered from 0, adds his sons to it."""

    generation: int
    father: int
    men: int
    sons: int

    def abridged_after(self, earlier: Sequence[object]) -> "Fathered | None":
        return self if self.men <= FOLLOWED else None

    def caption(self, p: Params) -> str:
        who = f"Man {self.father + 1} of {self.men}" if self.men > 1 else "The only man"
        sons = plural(self.sons, "son") if self.sons else "no sons, and his branch ends"
        return f"{who} in generation {self.generation - 1} has {sons}."


class Grown(NamedTuple):
    generation: int
    males: int

    def caption(self, p: Params) -> str:
        if not self.males:
            return f"Generation {self.generation} has no males. The name dies out."
        return f"Generation {self.generation} has {plural(self.males, 'male')}."


class Outcome(NamedTuple):
    hit_target: bool
    extinct: bool
    males: int


def play(trial: Trial, game: Family) -> Outcome:
    males = 1
    for generation in range(1, game.generations + 1):
        fathers, males = males, 0
        for father in range(fathers):
            sons = trial.weighted(game.chances)
            males += sons
            trial.show(Fathered(generation, father, fathers, sons))
        trial.show(Grown(generation, males))
        if males == 0:
            break
    return Outcome(hit_target=males == game.target, extinct=males == 0, males=males)


def verdict(p: Params, outcome: Outcome) -> str:
    males = plural(outcome.males, "male") if outcome.males else "no males"
    return (
        f"Generation {p.generations} has {males}, {'just' if outcome.hit_target else 'not'} the "
        f"{p.target} asked about."
    )


def solve(p: Params) -> dict[str, Exact]:
    chances = chances_of_sons(p)
    mean = ratio(*(family.mean_sons(chances) ** p.generations).as_integer_ratio())
    return {
        "hit_target": family.chance_of_size(chances, p.generations, p.target),
        "extinct": family.chance_of_size(chances, p.generations, 0),
        "males": Exact(mean, lambda: family.distribution(chances, p.generations)),
    }


def eventual_extinction(p: Params) -> float:
    """The chance that the name dies out some day."""
    return family.eventual_extinction(chances_of_sons(p))
