"""My puzzle

You throw {dice} dice and add them up. Change these words, and the rules below, to make this
puzzle your own. Each time you save the file, Chancelab loads it again.
"""

from chancelab import Count, Integer, YesNo

QUESTION = "How often is the total at least {target}?"

# Each parameter gets a control. The numbers are its default, lowest and highest value.
PARAMETERS = [Integer("dice", 3, 1, 20), Integer("target", 12, 1, 120)]

# Each measure gets an estimate and a histogram.
MEASURES = [YesNo("wins", "You win"), Count("total")]


def play(trial, game):
    """One trial. `game` holds the parameters. Return one value for each measure, in order.

    Take all randomness from `trial`:
        coin()  chance(p)  die(sides)  dice(count, sides)  integer(low, high)  weighted(weights)
        choice(items)  shuffle(items)  sample(items, count)  streak(p)
        uniform(low, high)  normal(mean, sd)  exponential(rate)
    To count only some trials, call trial.given(condition).
    """
    total = sum(trial.dice(game.dice))
    trial.show(f"The total is {total}, and you need {game.target}.")
    return total >= game.target, total
