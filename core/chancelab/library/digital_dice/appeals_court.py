"""The appeals court

Number: 16
Tags: voting, paradox
Course words: independence
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from chancelab import (
    Count,
    Exact,
    Integer,
    ParameterError,
    Params,
    ProbabilityList,
    SweepPreset,
    Trial,
    YesNo,
)
from chancelab.wording import listed, plural, short_percent

CREDIT = "After Paul J. Nahin, Digital Dice, problem 16."
NOTE = "The count of wrong votes is our addition."
QUESTION = "Judge {copier} takes to copying judge {leader}'s vote. How often is the court wrong now?"
OPENING = "The court hears a case. First, every judge decides alone."
HISTOGRAM = "wrong_votes"

PARAMETERS = [
    ProbabilityList(
        "accuracies",
        (0.95, 0.95, 0.9, 0.9, 0.8),
        shortest=3,
        longest=15,
        label="Judges' accuracies",
        help="Each judge's chance of voting the right way.",
        hint="an odd number of judges",
    ),
    Integer("copier", 5, 1, 15, label="Judge who copies"),
    Integer("leader", 1, 1, 15, label="Judge who is copied"),
]

MEASURES = [
    YesNo("wrong_copying", "Wrong, with copying", yes="A wrong verdict", no="The right verdict"),
    YesNo("wrong_independent", "Wrong, without copying", yes="A wrong verdict", no="The right verdict"),
    Count(
        "wrong_votes", "Wrong votes", chart="Wrong votes, with copying", span=lambda p: (0, len(p.accuracies))
    ),
]

SWEEPS = [
    SweepPreset("Whom is it best to copy?", ("leader=1..4",), ("wrong_copying", "wrong_independent")),
    SweepPreset(
        "Who should copy judge 1?", ("copier=2..5",), ("wrong_copying", "wrong_independent"), {"leader": 1}
    ),
]


def check(p: Params) -> None:
    judges = len(p.accuracies)
    if judges % 2 == 0:
        raise ParameterError(
            f"accuracies must have an odd number of entries, not {judges}, so that votes cannot tie."
        )
    for name in ("copier", "leader"):
        if getattr(p, name) > judges:
            raise ParameterError(
                f"{name} ({getattr(p, name)}) must be at most the number of accuracies ({judges})."
            )
    if p.copier == p.leader:
        raise ParameterError(f"copier and leader must be different judges, but both are {p.copier}.")


def story(p: Params) -> str:
    worst, best = short_percent(min(p.accuracies)), short_percent(max(p.accuracies))
    if worst == best:
        right = best
    elif len(p.accuracies) <= 7:
        right = listed([short_percent(accuracy) for accuracy in p.accuracies])
    else:
        right = f"between {worst} and {best}"
    return (
        f"A court of {len(p.accuracies)} judges rules by majority. On their own, they are right {right} "
        "of the time."
    )


class Voted(NamedTuple):
    judge: int
    errs: bool

    def caption(self, p: Params) -> str:
        accuracy, way = short_percent(p.accuracies[self.judge - 1]), "wrong" if self.errs else "right"
        return f"Judge {self.judge}, who is right {accuracy} of the time, votes the {way} way."


class Copied(NamedTuple):
    erred: bool
    errs: bool

    def caption(self, p: Params) -> str:
        if self.erred == self.errs:
            return f"Judge {p.copier} copies judge {p.leader}, who voted the same way. Nothing changes."
        change = "a right vote turns wrong" if self.errs else "a wrong vote turns right"
        return f"Judge {p.copier} copies judge {p.leader}, and {change}."


class Ruled(NamedTuple):
    copying: bool
    wrong: int

    def caption(self, p: Params) -> str:
        right = len(p.accuracies) - self.wrong
        votes = f"{plural(right, 'vote')} right and {self.wrong} wrong"
        ruling = "the court errs" if self.wrong > right else "the verdict is right"
        return f"{'With' if self.copying else 'Without'} copying, {votes}: {ruling}."


class Outcome(NamedTuple):
    wrong_copying: bool
    wrong_independent: bool
    wrong_votes: int


def play(trial: Trial, game: Params) -> Outcome:
    judges = len(game.accuracies)
    wrong_alone = 0
    copier_errs = leader_errs = False
    for judge in range(1, judges + 1):
        errs = not trial.chance(game.accuracies[judge - 1])
        trial.show(Voted(judge, errs))
        if errs:
            wrong_alone += 1
        if judge == game.copier:
            copier_errs = errs
        if judge == game.leader:
            leader_errs = errs
    trial.show(Ruled(copying=False, wrong=wrong_alone))

    trial.show(Copied(copier_errs, leader_errs))
    wrong_copying = wrong_alone
    if copier_errs:  # The copier's own vote is withdrawn,
        wrong_copying -= 1
    if leader_errs:  # and the leader's counts twice.
        wrong_copying += 1
    trial.show(Ruled(copying=True, wrong=wrong_copying))
    majority = judges // 2 + 1
    return Outcome(wrong_copying >= majority, wrong_alone >= majority, wrong_votes=wrong_copying)


def verdict(p: Params, outcome: Outcome) -> str:
    if outcome.wrong_copying == outcome.wrong_independent:
        return f"The court is {'wrong' if outcome.wrong_copying else 'right'}, with or without the copying."
    return f"Copying turns {'a right verdict wrong' if outcome.wrong_copying else 'a wrong verdict right'}."


def wrong_votes(p: Params, accuracies: Sequence[Fraction], copying: bool) -> dict[int, Fraction]:
    """The coefficients of the product of a + (1 − a)·xʷ over the judges, each of whom casts w votes."""
    chances = {0: Fraction(1)}
    for judge, accuracy in enumerate(accuracies, 1):
        weight = 1 + copying * ((judge == p.leader) - (judge == p.copier))
        chances = {
            wrong: accuracy * chances.get(wrong, 0) + (1 - accuracy) * chances.get(wrong - weight, 0)
            for wrong in range(len(accuracies) + 1)
        }
    return chances


def _majority(chances: dict[int, Fraction]) -> Fraction:
    return sum((chance for wrong, chance in chances.items() if 2 * wrong >= len(chances)), Fraction(0))


def solve(p: Params) -> dict[str, Exact]:
    alone, copying = wrong_votes(p, p.accuracies, False), wrong_votes(p, p.accuracies, True)
    return {
        "wrong_copying": Exact.chance(_majority(copying)),
        "wrong_independent": Exact.chance(_majority(alone)),
        "wrong_votes": Exact.of(copying),
    }


def outlook(p: Params, steps: Sequence[Voted | Copied | Ruled]) -> list[Fraction]:
    known = list(p.accuracies)
    chances = [_majority(wrong_votes(p, known, True))]
    for step in steps:
        if isinstance(step, Voted):
            known[step.judge - 1] = Fraction(not step.errs)
        chances.append(_majority(wrong_votes(p, known, True)))
    return chances


def independent_votes(p: Params) -> dict[int, Fraction]:
    """The chance of each number of wrong votes when nobody copies."""
    return wrong_votes(p, p.accuracies, False)
