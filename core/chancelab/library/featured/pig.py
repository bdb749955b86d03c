"""Pig: roll or hold?

Order: 6
Tags: dice, strategy, games
Course words: decision, push your luck, dynamic programming
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from chancelab import Count, Exact, Goal, Integer, Number, Params, SweepPreset, Trial, Unknown, YesNo
from chancelab.solvers import pig as best_play

CREDIT = "A folk game. Todd Neller and Clifton Presser first solved it, in 2004."
STORY = (
    "Roll a die as often as you dare. Hold, and the turn's total joins your score; roll a 1, and that "
    "total is lost. The first to {goal} wins."
)
QUESTION = "When both play their best, how often does the first player win?"
OPENING = "Player 1 has the die, and both need {goal}."
HISTOGRAM = "loser_score"

PARAMETERS = [Integer("goal", 100, 2, 100, label="Points to win")]
MEASURES = [
    YesNo("first_wins", "Player 1 wins", yes="Player 1 wins", no="Player 2 wins"),
    Count("loser_score", "The loser's score", limits=lambda p: (0, p.goal - 1)),
]
GOAL = Goal("first_wins")
SWEEPS = [SweepPreset("Longer races", ("goal=10..100:10",), ("first_wins",))]

LARGEST_COUNTED = 30
"""Up to this goal, the loser's score is worked out from the rules."""


class Rolled(NamedTuple):
    """`total` is that of the turn after the roll, and `lost` what a 1 wiped out. The scores are banked."""

    player: int
    face: int
    total: int
    lost: int
    mine: int
    theirs: int

    def caption(self, p: Params) -> str:
        who = f"Player {self.player + 1} rolls a {self.face}"
        if self.face == 1:
            return f"{who}, and loses the turn's {self.lost}." if self.lost else f"{who}, and scores nothing."
        if self.mine + self.total >= p.goal:
            return f"{who}, which makes {self.mine + self.total} in all."
        return f"{who}, and has {self.total} at stake."


class Held(NamedTuple):
    player: int
    total: int
    mine: int
    theirs: int

    def caption(self, p: Params) -> str:
        return (
            f"Player {self.player + 1} holds, and banks {self.total} for a score of {self.mine + self.total}."
        )


class Outcome(NamedTuple):
    first_wins: bool
    loser_score: int


def play(trial: Trial, game: Params) -> Outcome:
    player = mine = theirs = 0
    while True:
        mine += turn(trial, game, player, mine, theirs)
        if mine >= game.goal:
            return Outcome(player == 0, theirs)
        player, mine, theirs = 1 - player, theirs, mine


def turn(trial: Trial, game: Params, player: int, mine: int, theirs: int) -> int:
    """Gives the points that it adds."""
    total = 0
    while True:
        face = trial.die()
        if face == 1:
            trial.show(Rolled(player, face, 0, total, mine, theirs))
            return 0
        total += face
        trial.show(Rolled(player, face, total, 0, mine, theirs))
        if mine + total >= game.goal:
            return total
        if trial.decide(("roll", "hold"), sees=(mine, theirs, total), player=player) == "hold":
            trial.show(Held(player, total, mine, theirs))
            return total


def verdict(p: Params, outcome: Outcome) -> str:
    winner = 1 if outcome.first_wins else 2
    return f"Player {winner} gets to {p.goal} first, and the other has {outcome.loser_score}."


def solve(p: Params) -> dict[str, Any]:
    wins = Exact.chance(best_play.chances(p.goal).at_start(0, 0))
    wins.strategy, wins.error = partial(best_play.sheets, p.goal), best_play.ERROR
    too_many = Unknown(
        f"Past a goal of {LARGEST_COUNTED}, the scores can be reached in too many ways to count."
    )
    return {"first_wins": wins} | ({"loser_score": too_many} if p.goal > LARGEST_COUNTED else {})


def outlook(p: Params, steps: Sequence[Rolled | Held]) -> list[Number]:
    chances = best_play.chances(p.goal)

    def after(step: Rolled | Held) -> Number:
        """The chance of the player who has just moved."""
        if step.mine + step.total >= p.goal:
            return 1
        if isinstance(step, Held) or step.face == 1:
            return 1 - chances.at_start(step.theirs, step.mine + step.total)
        return max(float(each[step.mine, step.theirs, step.total]) for each in chances)

    return [chances.at_start(0, 0), *(1 - after(step) if step.player else after(step) for step in steps)]


def holding_curve(p: Params) -> list[int]:
    return best_play.holding_points(p.goal)
