"""De Méré's two bets

The Chevalier de Méré bets on a six in {throws} throws of one die, and on a double six in
{double_throws} throws of two. He thinks that the two bets are equally good.

Tags: dice, games
Course words: complement, independence
"""

from fractions import Fraction

from chancelab import Integer, YesNo

QUESTION = "How often does he win each bet?"
PARAMETERS = [
    Integer("throws", 4, 1, 100, label="Throws of one die"),
    Integer("double_throws", 24, 1, 100, label="Throws of two dice"),
]
MEASURES = [YesNo("six", "He throws a six"), YesNo("double_six", "He throws a double six")]


def play(trial, game):
    six = 6 in trial.dice(game.throws)
    trial.show("A six: he wins the first bet." if six else "No six: he loses the first bet.")
    for throw in range(1, game.double_throws + 1):
        if sum(trial.dice(2)) == 12:
            trial.show(f"A double six, on throw {throw}: he wins the second bet.")
            return six, True
    trial.show("No double six: he loses the second bet.")
    return six, False


def solve(params):
    return {
        "six": 1 - Fraction(5, 6) ** params.throws,
        "double_six": 1 - Fraction(35, 36) ** params.double_throws,
    }
