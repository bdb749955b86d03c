"""Guessing on a matching test

Number: A1
Tags: permutations, binomial, strategy
Course words: expected value
"""

from enum import IntEnum
from fractions import Fraction
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab import Choice, Count, Exact, Integer, Params, SweepPreset, Trial, YesNo
from chancelab.solvers import derangements

CREDIT = "After Paul J. Nahin, Digital Dice, appendix 1."
NOTE = (
    "The test of 24 items is the book's. We could not confirm which way of guessing its appendix studies, "
    "so three are offered. The chance of a zero and the squared score are our additions."
)
QUESTION = "How many does the student get right, on average?"
OPENING = "The paper has {items} questions and {items} answers, and the student knows none of them."

PARAMETERS = [
    Integer("items", 24, 2, 200, label="Questions"),
    Choice(
        "strategy",
        "independent",
        {"independent": "Repeats allowed", "permutation": "Each answer once", "same": "Always the same"},
        label="Way of guessing",
    ),
]

MEASURES = [
    Count("correct", "Right answers", span=lambda p: (0, min(p.items, 7))),
    YesNo("none_correct", "None right", yes="None right", no="Some right"),
    Count(
        "correct_squared",
        "Score squared",
        help="Its mean, less 1, is the variance of the score.",
        span=lambda p: (0, min(p.items, 5) ** 2),
    ),
]

SWEEPS = [
    SweepPreset("The risk of a zero", ("items=2..24", "strategy=independent,permutation"), ("none_correct",)),
    SweepPreset("As the test gets longer", ("items=2..30",), ("correct", "correct_squared")),
]


def story(p: Params) -> str:
    way = {
        "independent": "picks any answer for each question, even one used before",
        "permutation": "pairs them off at random, using each answer once",
        "same": "picks one answer and gives it to every question",
    }[p.strategy]
    return (
        f"A test asks for {p.items} questions to be matched with their {p.items} answers. "
        f"A student who knows nothing {way}."
    )


def letter(answer: int) -> str:
    """The name of an answer, counted from 1: A to Z, then AA, AB and so on."""
    rounds, place = divmod(answer - 1, 26)
    return (letter(rounds) if rounds else "") + chr(ord("A") + place)


class Strategy(IntEnum):
    INDEPENDENT = 0
    PERMUTATION = 1
    SAME = 2


class Paper(NamedTuple):
    """Answer 1 belongs to question 1, and so on."""

    items: int
    answers: NDArray[np.int64]
    strategy: Strategy


def prepare(p: Params) -> Paper:
    return Paper(p.items, np.arange(1, p.items + 1, dtype=np.int64), Strategy[p.strategy.upper()])


class Guessed(NamedTuple):
    question: int
    answer: int
    correct: int

    def caption(self, p: Params) -> str:
        guess = f"For question {self.question} the student guesses {letter(self.answer)}"
        if self.answer == self.question:
            return f"{guess}, and is right! That makes {self.correct}."
        return f"{guess}, but the answer is {letter(self.question)}."


class Outcome(NamedTuple):
    correct: int
    none_correct: bool
    correct_squared: int


def play(trial: Trial, paper: Paper) -> Outcome:
    if paper.strategy == Strategy.INDEPENDENT:
        guesses = trial.dice(paper.items, paper.items)
    elif paper.strategy == Strategy.PERMUTATION:
        guesses = trial.shuffle(paper.answers)
    else:
        guesses = np.full(paper.items, trial.die(paper.items))
    correct = 0
    for question in range(1, paper.items + 1):
        guess = int(guesses[question - 1])
        if guess == question:
            correct += 1
        trial.show(Guessed(question, guess, correct))
    return Outcome(correct, correct == 0, correct * correct)


def verdict(p: Params, outcome: Outcome) -> str:
    if outcome.none_correct:
        return f"Not one of the {p.items} answers is right."
    return f"The student scores {outcome.correct} out of {p.items}."


def scores(items: int, strategy: str) -> dict[int, Fraction]:
    """The distribution of the score, cut at 40 right answers."""
    if strategy == "same":
        return {1: Fraction(1)}
    if strategy == "permutation":
        return derangements.match_distribution(items)
    return {
        right: Fraction(comb(items, right) * (items - 1) ** (items - right), items**items)
        for right in range(min(items, 40) + 1)
    }


def solve(p: Params) -> dict[str, Exact]:
    chances = scores(p.items, p.strategy)
    square = {"independent": 2 - Fraction(1, p.items), "permutation": Fraction(2), "same": Fraction(1)}
    return {
        "correct": Exact(1, chances),
        "none_correct": Exact.chance(chances.get(0, 0)).same_as("correct == 0"),
        "correct_squared": Exact(
            square[p.strategy], {k * k: chance for k, chance in chances.items()}
        ).same_as("correct * correct"),
    }
