"""Electing emperors and popes

Number: 19
Tags: voting, counting
Course words: multinomial
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from chancelab import Count, Exact, Flag, Integer, Params, SweepPreset, Trial, YesNo
from chancelab.solvers import election as ballots
from chancelab.wording import plural

CREDIT = "After Paul J. Nahin, Digital Dice, problem 19."
NOTE = (
    "The largest tally is our addition. The book's conclave has 25 voters, 2 to 4 candidates and 17 "
    "votes needed."
)
OPENING = "The doors are locked, and the ballot begins."
HISTOGRAM = "top_votes"

PARAMETERS = [
    Integer("voters", 7, 2, 150, label="Voters"),
    Integer("candidates", 7, 2, 150, label="Candidates", help="They vote too.", at_most="voters"),
    Integer("votes_needed", 4, 1, 150, label="Votes needed", at_most="voters"),
    Flag("self_vote", True, label="May vote for oneself"),
]


def likely_top_votes(p: Params) -> tuple[int, int]:
    share = p.voters / p.candidates
    return math.ceil(share), min(
        p.voters, math.ceil(share + 4 * math.sqrt(share * (1 - 1 / p.candidates)) + 2)
    )


MEASURES = [
    YesNo("elected", "Someone is elected", yes="Elected", no="Nobody elected"),
    Count("top_votes", "Largest tally", span=likely_top_votes),
]

SWEEPS = [
    SweepPreset("Against the votes needed", ("votes_needed=1..7",), ("elected",)),
    SweepPreset("A conclave of 25", ("candidates=2..6",), ("elected",), {"voters": 25, "votes_needed": 17}),
    SweepPreset("As the college grows", ("voters,candidates=4..40",), ("elected",), {"votes_needed": 4}),
]


def story(p: Params) -> str:
    if p.candidates == p.voters:
        who = "Both" if p.voters == 2 else "All of them"
    else:
        who = f"Only {p.candidates} of them"
    limit = "themselves included" if p.self_vote else "though never themselves"
    return (
        f"A college of {p.voters} must elect a leader. {who} stand, and the voters each pick a candidate "
        f"at random, {limit}."
    )


def question(p: Params) -> str:
    return f"How often does one ballot give somebody the {plural(p.votes_needed, 'vote')} needed?"


class Voted(NamedTuple):
    """Voters and candidates are numbered from 0, and the first voters are the candidates."""

    voter: int
    candidate: int
    tally: int

    def caption(self, p: Params) -> str:
        choice = f"candidate {self.candidate + 1}"
        if self.voter == self.candidate:
            choice = "their own name, and"
        else:
            choice += ", who"
        enough = " That is enough." if self.tally == p.votes_needed else ""
        return f"Voter {self.voter + 1} picks {choice} now has {plural(self.tally, 'vote')}.{enough}"


class Outcome(NamedTuple):
    elected: bool
    top_votes: int


def play(trial: Trial, game: Params) -> Outcome:
    tallies = np.zeros(game.candidates, np.int64)
    for voter in range(game.voters):
        if voter < game.candidates and not game.self_vote:
            choice = trial.integer(0, game.candidates - 2)
            if choice >= voter:  # Skip the voter's own name.
                choice += 1
        else:
            choice = trial.integer(0, game.candidates - 1)
        tallies[choice] += 1
        trial.show(Voted(voter, choice, int(tallies[choice])))
    top_votes = tallies.max()
    return Outcome(top_votes >= game.votes_needed, top_votes)


def verdict(p: Params, outcome: Outcome) -> str:
    result = "White smoke" if outcome.elected else "Black smoke"
    return f"{result}: the largest tally is {outcome.top_votes}, and it takes {p.votes_needed} to win."


def solve(p: Params) -> dict[str, Exact]:
    chances = ballots.top_votes(p.voters, p.candidates, p.self_vote)
    elected = sum((chance for top, chance in chances.items() if top >= p.votes_needed), Fraction(0))
    return {
        "elected": Exact.chance(elected).same_as("top_votes >= votes_needed"),
        "top_votes": Exact.of(chances),
    }
