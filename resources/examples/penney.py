"""Penney's game

A coin is flipped until the last three flips spell your pattern, {yours}, or your rival's, {theirs}.

Tags: coins, paradox, games
Course words: Markov chain, waiting times
"""

from collections import Counter
from fractions import Fraction

from chancelab import Choice, Count, Exact, ParameterError, YesNo

PATTERNS = ["TTT", "TTH", "THT", "THH", "HTT", "HTH", "HHT", "HHH"]  # 0 to 7 in binary, with H for 1.
LABELS = {pattern: pattern for pattern in PATTERNS}

QUESTION = "How often does your pattern come first?"
PARAMETERS = [Choice("yours", "THH", LABELS), Choice("theirs", "HHT", LABELS)]
MEASURES = [YesNo("wins", "You win"), Count("flips")]


def check(params):
    if params.yours == params.theirs:
        raise ParameterError("yours and theirs must be different patterns.")


def prepare(params):
    return PATTERNS.index(params.yours), PATTERNS.index(params.theirs)


def play(trial, game):
    yours, theirs = game
    last_three = flips = 0
    while flips < 3 or (last_three != yours and last_three != theirs):
        flip = 1 if trial.coin() else 0
        last_three = (2 * last_three + flip) % 8  # The oldest flip drops out, and the new one joins.
        flips += 1
        if flips >= 3:
            trial.show(f"The last three flips are {PATTERNS[last_three]}.")
    return last_three == yours, flips


def solve(params):
    """By John Conway's rule, from how far the end of each pattern overlaps the start of each."""
    a, b = params.yours, params.theirs
    for_you, for_them = overlap(b, b) - overlap(b, a), overlap(a, a) - overlap(a, b)
    flips = Fraction(overlap(a, a) * overlap(b, b) - overlap(a, b) * overlap(b, a), for_you + for_them)
    return {"wins": Fraction(for_you, for_you + for_them), "flips": Exact(flips, chances_of_flips(a, b))}


def overlap(first, second):
    return sum(2**length for length in (1, 2, 3) if first[-length:] == second[:length])


def chances_of_flips(yours, theirs):
    """Follows the chance of each last two flips, until next to nothing is left."""
    going, chances = Counter(dict.fromkeys(("HH", "HT", "TH", "TT"), 1 / 4)), {}
    while going.total() > 1e-16:
        last_three = {two + flip: chance / 2 for two, chance in going.items() for flip in "HT"}
        chances[len(chances) + 3] = last_three.pop(yours, 0) + last_three.pop(theirs, 0)
        going = Counter()
        for three, chance in last_three.items():
            going[three[1:]] += chance
    return chances
