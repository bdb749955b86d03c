"""Snakes and ladders

You throw one die to cross a board of 100 squares. Ladders take you up, and snakes take you down.
A throw that would go past the last square is wasted.

Tags: dice, games, waiting times
Course words: Markov chain, expected value
"""

import numpy as np

from chancelab import Board, Count, Exact, Integer, Scores

LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
SNAKES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}
JUMPS = LADDERS | SNAKES

QUESTION = "How many throws does a game take?"
PARAMETERS = [Integer("sides", 6, 2, 12, label="Sides of the die")]
MEASURES = [Count("throws", "Throws")]


def play(trial, game):
    square = throws = 0
    trial.show(Board(100, square, JUMPS), Scores({"Throws": throws, "Square": square}))
    while square < 100:
        landing = square + trial.die(game.sides)
        throws += 1
        if landing > 100:
            trial.show(f"That is too many: you stay on {square}.")
        else:
            square = JUMPS.get(landing, landing)
            trial.show(news(landing, square), Board(100, landing, JUMPS))
        trial.show(Scores({"Throws": throws, "Square": square}))
    return throws


def news(landing, square):
    if square > landing:
        return f"A ladder takes you up from {landing} to {square}."
    if square < landing:
        return f"A snake takes you down from {landing} to {square}."
    return f"You move to {square}."


def solve(params):
    """From each square, the mean number of throws is 1 more than the mean over where a throw leads."""
    moves = np.zeros((101, 101))
    for square in range(100):
        for landing in range(square + 1, square + params.sides + 1):
            moves[square, square if landing > 100 else JUMPS.get(landing, landing)] += 1 / params.sides
    means = np.linalg.solve(np.eye(100) - moves[:100, :100], np.ones(100))
    return {"throws": Exact(float(means[0]), lambda: chances_of_throws(moves))}


def chances_of_throws(moves):
    """Follows the chance of being on each square, throw by throw, until next to nothing is left."""
    standing, chances = np.eye(101)[0], {}
    while standing.sum() > 1e-16:
        standing = standing @ moves
        chances[len(chances) + 1] = float(standing[100])
    return chances
