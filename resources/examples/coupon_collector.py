"""The coupon collector

Every box of cereal holds one of {kinds} kinds of coupon, all equally likely. You want the full set.

Tags: waiting times, sampling
"""

from chancelab import Count, Integer

QUESTION = "How many boxes must you buy?"
PARAMETERS = [Integer("kinds", 6, 1, 100, label="Kinds of coupon")]
MEASURES = [Count("boxes", "Boxes bought")]


def play(trial, game):
    owned = [False] * (game.kinds + 1)
    missing, boxes = game.kinds, 0
    while missing > 0:
        coupon = trial.die(game.kinds)
        boxes += 1
        if owned[coupon]:
            trial.show(f"Box {boxes} holds coupon {coupon} again.")
        else:
            owned[coupon] = True
            missing -= 1
            trial.show(f"Box {boxes} holds coupon {coupon}, a new one: {missing} to go.")
    return boxes
