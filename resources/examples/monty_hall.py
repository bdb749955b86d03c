"""Monty Hall

A car is behind one door. You pick a door, and the host opens another that he knows hides a goat.
You may then switch to any door that is still closed.

Tags: paradox, games
Course words: conditional probability, Bayes
"""

from fractions import Fraction

from chancelab import Doors, Goal, Integer, YesNo

QUESTION = "How often does switching win the car?"
PARAMETERS = [Integer("doors", 3, 3, 20)]
MEASURES = [YesNo("switch_wins", "Switching wins"), YesNo("stay_wins", "Staying wins")]
GOAL = Goal("switch_wins", label="You win the car")  # Whoever plays may switch to any door, or stay.


def play(trial, game):
    trial.show(Doors(["?"] * game.doors))
    car = trial.integer(1, game.doors)
    if trial.playing:
        pick = trial.decide(range(1, game.doors + 1))
    else:
        trial.show(f"The car is hidden behind door {car}.", doors(game, car, [], {car: "The car"}))
        pick = trial.integer(1, game.doors)
    trial.show(f"You pick door {pick}.", doors(game, car, [], {pick: "Your pick"}))
    opened = any_door(trial, game, pick, car)
    trial.show(f"The host opens door {opened} and shows you a goat.")
    trial.show(doors(game, car, [opened], {pick: "Your pick"}))
    if trial.playing:
        closed = [door for door in range(1, game.doors + 1) if door != opened]
        switched = trial.decide(closed, sees=(pick, opened))
    else:
        switched = any_door(trial, game, pick, opened)
    way = "Staying leaves you at" if switched == pick else "Switching takes you to"
    trial.show(f"{way} door {switched}, and {'the car' if switched == car else 'a goat'}.")
    trial.show(doors(game, car, [opened, pick, switched, car], {switched: "Switch", pick: "Your pick"}))
    return switched == car, pick == car


def doors(game, car, opened, marks):
    return Doors(["goat"] * (car - 1) + ["car"] + ["goat"] * (game.doors - car), opened, marks)


def any_door(trial, game, not_this, nor_this):
    others = [door for door in range(1, game.doors + 1) if door != not_this and door != nor_this]
    return trial.sample(others, 1)[0]


def solve(params):
    """Switching wins if the first pick was wrong, and the new one is right among the doors still closed."""
    stay = Fraction(1, params.doors)
    return {"switch_wins": (1 - stay) / (params.doors - 2), "stay_wins": stay}
