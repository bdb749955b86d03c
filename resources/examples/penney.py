"""Penney's game

A coin is flipped until the last three flips spell your pattern, {yours}, or your rival's, {theirs}.

Tags: coins, paradox, games
"""

from chancelab import Choice, Count, ParameterError, YesNo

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
        last_three = (2 * last_three + trial.coin()) % 8
        flips += 1
        if flips >= 3:
            trial.show(f"The last three flips are {PATTERNS[last_three]}.")
    return last_three == yours, flips
