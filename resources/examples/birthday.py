"""The birthday problem

{people} people enter a room one by one. Each was born on any of {days} days with equal chance.

Tags: paradox, counting
Course words: complement
"""

import math
from fractions import Fraction

import numpy as np

from chancelab import Calendar, Integer, Scores, YesNo

QUESTION = "How often do two of them share a birthday?"
PARAMETERS = [Integer("people", 23, 2, 400), Integer("days", 365, 2, 1000, label="Days in the year")]
MEASURES = [YesNo("shared", "Two share a birthday")]


def play(trial, game):
    taken = np.zeros(game.days + 1, dtype=np.bool_)
    trial.show(Calendar(game.days), Scores({"People in the room": 0}))
    for person in range(1, game.people + 1):
        day = trial.integer(1, game.days)
        if taken[day]:
            trial.show(f"Person {person} was born on day {day}, like someone already here.")
            trial.show(Calendar(game.days, lit=taken, marked=day), Scores({"People in the room": person}))
            return True
        taken[day] = True
        trial.show(f"Person {person} is the first to have been born on day {day}.")
        trial.show(Calendar(game.days, lit=taken), Scores({"People in the room": person}))
    return False


def solve(params):
    all_differ = Fraction(math.perm(params.days, params.people), params.days**params.people)
    return {"shared": 1 - all_differ}
