"""One turn of Pig

Roll a die as often as you dare, and score the total when you hold. Roll a 1, and you score nothing.

Tags: dice, strategy, games
Course words: decision, push your luck
"""

from chancelab import Count, Integer, Scores

QUESTION = "What does a turn score on average, with the best strategy?"
PARAMETERS = [Integer("most", 100, 2, 200, label="You must hold at")]
MEASURES = [Count("score", span=lambda params: (0, min(params.most, 20) + 5))]


def play(trial, game):
    total = 0
    while total < game.most and trial.decide(("roll", "hold"), sees=total) == "roll":
        face = trial.die()
        total = 0 if face == 1 else total + face
        trial.show(
            f"That makes {total}." if total else "A 1, so the turn scores nothing.", Scores({"Total": total})
        )
        if face == 1:
            break
    return total
