"""Optimal stopping

Number: 20
Tags: strategy, permutations
Course words: secretary problem
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from chancelab import Count, Exact, Goal, Integer, Params, SweepPreset, Trial, YesNo
from chancelab.wording import plural

CREDIT = "After Paul J. Nahin, Digital Dice, problem 20."
OPENING = "The {candidates} candidates line up in random order."
HISTOGRAM = "chosen_rank"

PARAMETERS = [
    Integer("candidates", 11, 2, 1000, label="Candidates"),
    Integer("sample_size", 4, 0, 999, label="Passed over first", below="candidates", strategy=True),
    Integer("top", 1, 1, 1000, label="Success is in the top", at_most="candidates"),
]


def goal(p: Params) -> str:
    return "the best" if p.top == 1 else f"one of the top {p.top:,}"


MEASURES = [
    YesNo("success", lambda p: f"You get {goal(p)}", yes="A success", no="A miss"),
    Count("chosen_rank", "Rank of your choice", help="Rank 1 is the best.", span=lambda p: (1, p.candidates)),
    Count("interviews", "Interviews", span=lambda p: (p.sample_size + 1, p.candidates)),
]

GOAL = Goal("success")

SWEEPS = [
    SweepPreset("Passing over 0 to 10", ("sample_size=0..10",), ("success",)),
    SweepPreset(
        "Settling for the top few of 11",
        ("sample_size=0..10", "top=1,2,3,4,5"),
        ("success",),
        {"candidates": 11},
    ),
    SweepPreset(
        "How many of 50 to pass over", ("sample_size=0..49", "top=1,5"), ("success",), {"candidates": 50}
    ),
]


def story(p: Params) -> str:
    start = f"You meet {p.candidates:,} candidates in random order, and cannot call one back."
    if not p.sample_size:
        return f"{start} You simply take the first."
    first, them = ("first", "that one") if p.sample_size == 1 else (f"first {p.sample_size:,}", "them all")
    return f"{start} You pass over the {first}, then take the next who beats {them}, or else the last."


def question(p: Params) -> str:
    return f"How often do you get {goal(p)}?"


class Met(NamedTuple):
    """An interview. `to_beat` is the best rank met before it; rank 1 is the best of all."""

    place: int
    rank: int
    to_beat: int

    def caption(self, p: Params) -> str:
        who, better = f"Candidate {self.place:,}", self.rank < self.to_beat
        if self.place <= p.sample_size:
            return f"{who} {'sets the mark to beat' if better else 'is below the mark'}, and is passed over."
        if better:
            return f"{who} beats the mark, and is chosen." if p.sample_size else f"{who} is chosen at once."
        if self.place == p.candidates:
            return f"{who} is below the mark too, but is the last and must be chosen."
        return f"{who} is below the mark, and is sent away."


class Revealed(NamedTuple):
    """The ranks of those who were never met."""

    ranks: tuple[int, ...]

    def caption(self, p: Params) -> str:
        return f"Too late now, you see the {plural(len(self.ranks), 'candidate')} whom you never met."


class Compared(NamedTuple):
    """An interview in a game that someone plays. `standing` is the rank among those met so far."""

    place: int
    standing: int

    def caption(self, p: Params) -> str:
        how = "the best so far" if self.standing == 1 else f"number {self.standing:,} of those you have met"
        last = ", but is the last and must be chosen" if self.place == p.candidates else ""
        return (
            f"Candidate {self.place:,} is {how}{last}." if self.place > 1 else "You meet the first candidate."
        )


class Unmet(NamedTuple):
    """The standing that each of the others would have had."""

    standings: tuple[int, ...]

    def caption(self, p: Params) -> str:
        return Revealed(self.standings).caption(p)


class Outcome(NamedTuple):
    success: bool
    chosen_rank: int
    interviews: int


def play(trial: Trial, game: Params) -> Outcome:
    if trial.playing:
        return choose_yourself(trial, game)
    queue = trial.shuffle(game.candidates)
    to_beat = game.candidates + 1  # Worse than anyone: rank 1 is the best.
    for place in range(1, game.candidates + 1):
        rank = int(queue[place - 1]) + 1
        trial.show(Met(place, rank, to_beat))
        if place <= game.sample_size:
            to_beat = min(to_beat, rank)
        elif rank < to_beat:
            break
    if trial.showing and place < game.candidates:
        trial.show(Revealed(tuple((queue[place:] + 1).tolist())))
    return Outcome(success=rank <= game.top, chosen_rank=rank, interviews=place)


def choose_yourself(trial: Trial, game: Params) -> Outcome:
    """You can only compare those whom you have met, so only each one's standing among them is drawn."""
    for place in range(1, game.candidates + 1):
        rank = trial.die(place)
        trial.show(Compared(place, rank))
        if place == game.candidates or trial.decide(("pass", "take"), sees=(place, rank)) == "take":
            break
    standings = []
    for later in range(place + 1, game.candidates + 1):
        standing = trial.die(later)
        standings.append(standing)
        rank += standing <= rank
    if trial.showing and standings:
        trial.show(Unmet(tuple(standings)))
    return Outcome(success=rank <= game.top, chosen_rank=rank, interviews=place)


def verdict(p: Params, outcome: Outcome) -> str:
    if outcome.chosen_rank == 1:
        return f"A success: you have chosen the best of all {p.candidates:,}."
    result = "A success" if outcome.success else "A miss"
    return f"{result}: your choice ranks number {outcome.chosen_rank:,} of {p.candidates:,}."


def solve(p: Params) -> dict[str, Exact]:
    n, r = p.candidates, p.sample_size
    if not r:
        return {
            "success": Exact.chance(Fraction(p.top, n)).same_as("chosen_rank <= top"),
            "chosen_rank": Exact.of(dict.fromkeys(range(1, n + 1), Fraction(1, n))),
            "interviews": Exact.of({1: 1}),
        }
    # You stop by choice at j if j is the best so far, and the best before j was passed over.
    stops = {j: Fraction(r, j * (j - 1)) for j in range(r + 1, n + 1)}
    forced = Fraction(r, n)
    rank = sum(chance * Fraction(n + 1, j + 1) for j, chance in stops.items()) + forced * (n + 2) / 2
    return {
        "success": Exact.chance(_successes(n, p.top)[r]).same_as("chosen_rank <= top"),
        "chosen_rank": Exact(rank, lambda: _ranks(n, stops, forced)),
        "interviews": Exact.of(stops | {n: stops[n] + forced}),
    }


def _successes(n: int, top: int) -> list[Fraction]:
    """The chance of success for each number passed over, from 0 to n − 1."""
    none_yet = [Fraction(1)]  # Entry j: none of the top is among the first j.
    for met in range(n):
        none_yet.append(none_yet[-1] * Fraction(n - top - met, n - met))
    later, chances = Fraction(top - 1, n * (n - 1)), []
    for j in range(n, 1, -1):
        later += (1 - none_yet[j]) / (j * (j - 1))
        chances.append((j - 1) * later)
    return [Fraction(top, n), *reversed(chances)]


def _ranks(n: int, stops: dict[int, Fraction], forced: Fraction) -> dict[int, float]:
    """The best of the first j has rank k with chance C(n − k, j − 1) / C(n, j)."""
    places = np.array(list(stops))
    chances = np.array(list(stops.values()), dtype=float) * places / n
    ranks = {1: float(chances.sum())}
    for rank in range(2, n + 1):
        chances *= np.maximum(n - rank - places + 2, 0) / (n - rank + 1)
        ranks[rank] = float(chances.sum() + forced / (n - 1))
    return ranks


def success_curve(p: Params) -> list[float]:
    """The chance of success for each number passed over."""
    return [float(chance) for chance in _successes(p.candidates, p.top)]
