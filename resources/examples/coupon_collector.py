"""The coupon collector

Every box of cereal holds one of {kinds} kinds of coupon, all equally likely. You want the full set.

Tags: waiting times, sampling
Course words: expected value, geometric
"""

from fractions import Fraction

import numpy as np

from chancelab import Count, Exact, Grid, Integer, Scores

QUESTION = "How many boxes must you buy?"
PARAMETERS = [Integer("kinds", 6, 1, 100, label="Kinds of coupon")]
MEASURES = [Count("boxes", "Boxes bought")]


def play(trial, game):
    owned = [False] * (game.kinds + 1)
    missing, boxes = game.kinds, 0
    trial.show(Grid(game.kinds), Scores({"Boxes": boxes, "Missing": missing}))
    while missing > 0:
        coupon = trial.die(game.kinds)
        boxes += 1
        if owned[coupon]:
            trial.show(
                f"Box {boxes} holds coupon {coupon} again.", Grid(game.kinds, lit=owned, marked=coupon)
            )
        else:
            owned[coupon] = True
            missing -= 1
            trial.show(
                f"Box {boxes} holds coupon {coupon}, a new one: {missing} to go.", Grid(game.kinds, lit=owned)
            )
        trial.show(Scores({"Boxes": boxes, "Missing": missing}))
    return boxes


def solve(params):
    """With m kinds missing, a new one takes kinds / m boxes on average."""
    mean = sum(Fraction(params.kinds, missing) for missing in range(1, params.kinds + 1))
    return {"boxes": Exact(mean, lambda: chances_of_boxes(params.kinds))}


def chances_of_boxes(kinds):
    """Follows the chance of owning each number of kinds, box by box, until next to nothing is left."""
    repeat = np.arange(kinds) / kinds
    owning, chances = np.eye(kinds)[0], {}
    while owning.sum() > 1e-16:
        gaining = owning * (1 - repeat)
        chances[len(chances) + 1] = float(gaining[-1])
        owning = owning * repeat + np.append(0, gaining[:-1])
    return chances
