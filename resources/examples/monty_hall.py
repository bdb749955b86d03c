"""Monty Hall

A car is behind one door. You pick a door, and the host opens another that he knows hides a goat.
You may then switch to any door that is still closed.

Tags: paradox, games
"""

from fractions import Fraction

from chancelab import Integer, YesNo

QUESTION = "How often does switching win the car?"
PARAMETERS = [Integer("doors", 3, 3, 20)]
MEASURES = [YesNo("switch_wins", "Switching wins"), YesNo("stay_wins", "Staying wins")]


def play(trial, game):
    car = trial.integer(1, game.doors)
    trial.show(f"The car is hidden behind door {car}.")
    pick = trial.integer(1, game.doors)
    trial.show(f"You pick door {pick}.")
    opened = any_door(trial, game, pick, car)
    trial.show(f"The host opens door {opened} and shows you a goat.")
    switched = any_door(trial, game, pick, opened)
    trial.show(f"Switching takes you to door {switched}, and {'the car' if switched == car else 'a goat'}.")
    return switched == car, pick == car


def any_door(trial, game, not_this, nor_this):
    doors = [door for door in range(1, game.doors + 1) if door != not_this and door != nor_this]
    return trial.sample(doors, 1)[0]


def solve(params):
    """Switching wins if the first pick was wrong, and the new one is right among the doors still closed."""
    stay = Fraction(1, params.doors)
    return {"switch_wins": (1 - stay) / (params.doors - 2), "stay_wins": stay}
