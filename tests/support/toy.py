"""A tiny puzzle file whose answers are plain arithmetic, with hostile words in every label."""

from pathlib import Path

TOY = '''"""[bold]Toy[/bold] <b>&"""

from fractions import Fraction
from typing import NamedTuple

from chancelab import Category, Integer, Probability, TooHard, YesNo

PARAMETERS = [Integer("sides", 4, 2, 9), Probability("stall", 0)]
MEASURES = [
    YesNo("one", "=[/red] rolls 1"),
    YesNo("top", "Rolls {sides}"),
    Category("parity", "Parity", names=("=EVEN()", "ödd")),
]
DRAW_CAP = 50


class Outcome(NamedTuple):
    one: bool
    top: bool
    parity: int


def play(trial, game):
    if trial.chance(game.stall):
        while trial.die(6) > 0:
            pass
    face = trial.die(game.sides)
    return Outcome(face == 1, face == game.sides, face % 2)


def solve(p):
    if p.sides == 9:
        raise TooHard("Nine sides take too long.")
    return {"one": Fraction(1, p.sides)}
'''


def write_toy(folder: Path) -> Path:
    """With `stall` above 0, that share of the trials is unfinished."""
    path = folder / "toy.py"
    path.write_text(TOY, encoding="utf-8")
    return path
