"""The forgetful burglar

Number: 9
Tags: random walk, counting
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chancelab import Count, Exact, Integer, Params, SweepPreset, Trial, YesNo
from chancelab.solvers import burglar as walks
from chancelab.wording import plural

CREDIT = "After Paul J. Nahin, Digital Dice, problem 9."
NOTE = (
    "The book's burglar moves one or two houses at a time, and it asks about each of moves 1 to 7. "
    "Other reaches, and the choice of move 3, are ours."
)
OPENING = "The burglar has just robbed house 0, and has already forgotten it."
HISTOGRAM = "steps"
DRAW_CAP = 1000

PARAMETERS = [
    Integer("max_step", 2, 1, 8, label="Longest move", hint="in houses, either way"),
    Integer("target_step", 3, 1, 20, label="Move to ask about"),
]

MEASURES = [
    YesNo("caught_at_target", "Caught on move {target_step}", yes="On that move", no="On another move"),
    Count(
        "steps",
        "Moves until caught",
        help="The last move, to a house already robbed, counts too.",
        span=lambda p: (1, 10 + 3 * p.max_step),
    ),
]

SWEEPS = [
    SweepPreset("Move by move", ("target_step=1..12",), ("caught_at_target",)),
    SweepPreset("As his reach grows", ("max_step=1..8",), ("steps",)),
]


def story(p: Params) -> str:
    reach = {1: "one house", 2: "one or two houses"}.get(p.max_step, f"1 to {p.max_step} houses")
    return (
        f"After each break-in, a burglar moves {reach} up or down an endless street, at random. He never "
        "remembers where he has been, and is caught if he calls at a house twice."
    )


def question(p: Params) -> str:
    return f"How likely is it that move {p.target_step} is the one that gets him caught?"


class Moved(NamedTuple):
    hop: int
    house: int
    caught: bool

    def caption(self, p: Params) -> str:
        move = f"He goes {plural(abs(self.hop), 'house')} to the {'right' if self.hop > 0 else 'left'}"
        if self.caught:
            return f"{move}. He has been here before, and the police are waiting."
        return f"{move}, and robs a house that is new to him."


class Outcome(NamedTuple):
    caught_at_target: bool
    steps: int


def play(trial: Trial, game: Params) -> Outcome:
    robbed = np.empty(DRAW_CAP + 1, np.int64)
    house = moves = 0
    caught = False
    while not caught:
        robbed[moves] = house
        hop = trial.integer(-game.max_step, game.max_step - 1)
        if hop >= 0:  # He never stays put.
            hop += 1
        house += hop
        moves += 1
        caught = house in robbed[:moves]
        trial.show(Moved(hop, house, caught))
    return Outcome(caught_at_target=moves == game.target_step, steps=moves)


def verdict(p: Params, outcome: Outcome) -> str:
    asked = ", the very one asked about" if outcome.caught_at_target else f", not on move {p.target_step}"
    return f"He is caught on move {outcome.steps}{asked}."


def solve(p: Params) -> dict[str, Exact]:
    free = walks.still_free(p.max_step)
    caught = {move: before - after for move, (before, after) in enumerate(pairwise(free), 1)}
    return {
        "caught_at_target": Exact.chance(caught[p.target_step]).same_as("steps == target_step"),
        "steps": Exact(walks.mean_moves(p.max_step), caught),
    }
