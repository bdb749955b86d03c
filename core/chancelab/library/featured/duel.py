"""Weighted dice duel

Order: 1
Tags: dice, series, games
Course words: geometric
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from chancelab import (
    Category,
    Count,
    Exact,
    Flag,
    Integer,
    Number,
    Params,
    Probability,
    SweepPreset,
    Trial,
    YesNo,
)
from chancelab.solvers import duel as series
from chancelab.wording import plural, short_percent

CREDIT = "After the blog post “Dice Problem, Part 1”."
QUESTION = "The higher total wins. How often is it A's?"
OPENING = "A rolls first, hoping for a {a}."
HISTOGRAM = "winner"

A, B = 0, 1
A_WINS, TIE, B_WINS = 0, 1, 2

PARAMETERS = [
    Integer("a", 3, 1, 100, label="A's weighted face", at_most="sides"),
    Probability("p", 0.2, high=0.999, label="A's chance of it"),
    Integer("b", 2, 1, 100, label="B's weighted face", at_most="sides"),
    Probability("q", 0.3, high=0.999, label="B's chance of it"),
    Flag(
        "first_roll_scores",
        False,
        label="First roll always scores",
        help="A player who misses with the first roll still scores that face.",
        advanced=True,
    ),
    Integer("sides", 6, 2, 100, label="Sides on each die", advanced=True),
]


def score(name: str, player: str, face: str, chance: str) -> Count:
    """A score's bars reach the streak that one turn in 10,000 exceeds."""

    def span(p: Params) -> tuple[int, int]:
        weight = getattr(p, chance)
        longest = math.ceil(math.log(1e-4) / math.log(weight)) if weight else 0
        top = longest * getattr(p, face)
        return (1, max(top, p.sides)) if p.first_roll_scores else (0, top)

    return Count(
        name, f"{player}'s score", span=span, step=lambda p: 1 if p.first_roll_scores else getattr(p, face)
    )


MEASURES = [
    YesNo("a_wins", "A wins", yes="A wins", no="A does not win"),
    YesNo("tie", "Tie", yes="A tie", no="No tie"),
    YesNo("b_wins", "B wins", yes="B wins", no="B does not win"),
    score("score_a", "A", "a", "p"),
    score("score_b", "B", "b", "q"),
    Category("winner", "How duels end", names=("A wins", "Tie", "B wins"), tones=("warm", "neutral", "cool")),
]

SWEEPS = [
    SweepPreset("As A's die gets heavier", ("p=0..0.95:0.05",), ("b_wins", "a_wins", "tie")),
    SweepPreset("Both chances", ("p=0..0.9:0.05", "q=0..0.9:0.05"), ("a_wins",)),
]


def story(p: Params) -> str:
    first = "A turn that ends on its first roll scores the face shown. " if p.first_roll_scores else ""
    return (
        f"A's die shows {p.a} with chance {short_percent(p.p)}, and B's shows {p.b} with chance "
        f"{short_percent(p.q)}. That face scores and rolls again; any other ends the turn. {first}"
    ).strip()


class Rolled(NamedTuple):
    """One roll by player 0 (A) or 1 (B). `rival` is the other player's total so far."""

    player: int
    face: int
    total: int
    rival: int
    stops: bool

    def caption(self, p: Params) -> str:
        name, weighted = "AB"[self.player], (p.a, p.b)[self.player]
        if self.stops:
            return f"{name} rolls {self.face}, not {weighted}, and stops with a score of {self.total:,}."
        scored = f"{name} rolls {self.face}, reaches {self.total:,} and rolls again."
        if self.player == A:
            return scored
        if self.total >= self.rival:
            return f"{scored} {'B is ahead.' if self.total > self.rival else 'The scores are level.'}"
        more, short = divmod(self.rival - self.total, weighted)
        rolls = plural(more + 1 if short else more, "more roll")
        return f"{scored} {rolls} of {weighted} would {'win' if short else 'tie'}."


class Outcome(NamedTuple):
    a_wins: bool
    tie: bool
    b_wins: bool
    score_a: int
    score_b: int
    winner: int


def play(trial: Trial, game: Params) -> Outcome:
    score_a = turn(trial, game, A, face=game.a, chance=game.p, rival=0)
    score_b = turn(trial, game, B, face=game.b, chance=game.q, rival=score_a)
    if score_a > score_b:
        winner = A_WINS
    elif score_a == score_b:
        winner = TIE
    else:
        winner = B_WINS
    return Outcome(winner == A_WINS, winner == TIE, winner == B_WINS, score_a, score_b, winner)


def turn(trial: Trial, game: Params, player: int, face: int, chance: float, rival: int) -> int:
    """The weighted face scores and rolls again. Any other face ends the turn."""
    streak = trial.streak(chance)
    if game.first_roll_scores and streak == 0:
        miss = other_face(trial, face, game.sides)
        total = miss
        trial.show(Rolled(player, miss, total, rival, stops=True))
    else:
        total = streak * face
        show_rolls(trial, player, face, game.sides, streak, rival)
    return total


def other_face(trial: Trial, face: int, sides: int) -> int:
    """Any face but the weighted one, all equally likely."""
    other = trial.die(sides - 1)
    if other >= face:
        other += 1
    return other


def show_rolls(trial: Trial, player: int, face: int, sides: int, streak: int, rival: int) -> None:
    """For the replay only: each roll of the streak, then the miss that ends it."""
    if trial.showing:
        for roll in range(1, streak + 1):
            trial.show(Rolled(player, face, roll * face, rival, stops=False))
        miss = other_face(trial.display, face, sides)
        trial.show(Rolled(player, miss, streak * face, rival, stops=True))


def verdict(p: Params, outcome: Outcome) -> str:
    high, low = sorted((outcome.score_a, outcome.score_b), reverse=True)
    if outcome.tie:
        return f"A tie, at {high:,} each."
    return f"{'A' if outcome.a_wins else 'B'} wins, {high:,} to {low:,}."


def solve(p: Params) -> dict[str, Exact]:
    a, b = series.players(p)
    wins, tie, losses = series.split(a, b)
    return {
        "a_wins": Exact.chance(wins).same_as("winner == 'A wins'"),
        "tie": Exact.chance(tie).same_as("winner == 'Tie'"),
        "b_wins": Exact.chance(losses).same_as("winner == 'B wins'"),
        "score_a": Exact(a.mean, a.distribution, joint=lambda: series.both_scores(a, b)),
        "score_b": Exact(b.mean, b.distribution),
        "winner": Exact.of({A_WINS: wins, TIE: tie, B_WINS: losses}),
    }


def outlook(p: Params, steps: Sequence[Rolled]) -> list[Number]:
    a, b = series.players(p)
    chances: list[Number] = [series.split(a, b)[0]]
    for step in steps:
        score_a = step.total if step.player == A else step.rival
        if not b.chance and score_a > max(b.blanks):  # B cannot catch up.
            chances.append(1)
        elif step.player == A:
            chances.append(series.chance_on_a_turn(a, b, step.total, step.stops))
        else:
            chances.append(series.chance_on_b_turn(b, step.rival, step.total, step.stops))
    return chances
