"""A small game whose every outcome can be listed, and random questions with Python's own answers to them."""

import itertools
import re
from fractions import Fraction

from support.puzzle_files import write_rules

KINDS = ("low", 'a "pair"', "high")
MEASURES = (
    'Count("total"), Amount("tenths"), YesNo("six"), Count("stake"), '
    f'Category("kind", names={KINDS!r}), Amount("third")'
)
BODY = """
a, b, c = trial.die(), trial.die(), trial.die(game.sides)
kind = 1 if a == b else 0 if a < b else 2
return a + b + c, 0.1 * a + 0.1 * b, a == 6 or b == 6, 500 * c - a, kind, (a - c) / 3
"""


def write_game(folder):
    return write_rules(folder, BODY, measures=MEASURES, parameters='Integer("sides", 4, 2, 9)')


def outcomes():
    """The equally likely outcomes, with the numbers that are meant."""
    for a, b, c in itertools.product(range(1, 7), range(1, 7), range(1, 5)):
        yield {
            "total": a + b + c,
            "tenths": Fraction(a + b, 10),
            "six": 6 in (a, b),
            "stake": 500 * c - a,
            "kind": KINDS[1 if a == b else 0 if a < b else 2],
            "third": Fraction(a - c, 3),
        }


def meant(measures):
    """One trial's measures as in `outcomes`."""
    exact = {name: Fraction(measures[name]).limit_denominator(30) for name in ("tenths", "third")}
    return {**measures, **exact, "kind": KINDS[measures["kind"]]}


def answer(text, values):
    """By Python itself, in fractions."""
    code = re.sub(r"\d+\.?\d*", lambda number: f"F('{number[0]}')", text)
    numbers = {name: each if name == "kind" else Fraction(each) for name, each in values.items()}
    return Fraction(eval(code, {"F": Fraction, "sides": 4}, numbers))


def random_number(random, depth=2):
    if not depth or random.random() < 0.35:
        return random.choice(["total", "tenths", "third", "stake", "six", "sides", "2", "0.1", "0.7", "1"])
    if random.random() < 0.2:
        return f"{random_number(random, depth - 1)} / {random.choice(['total', 'tenths', '3', 'sides'])}"
    left, right = (random_number(random, depth - 1) for _ in range(2))
    return f"({left} {random.choice('+-*')} {right})"


def random_truth(random, depth=2):
    sign = random.choice(["<", "<=", "==", "!=", ">=", ">"])
    if depth and random.random() < 0.45:
        left, right = (random_truth(random, depth - 1) for _ in range(2))
        return random.choice([f"{left} and {right}", f"({left} or {right})", f"not ({left})"])
    return random.choice(
        [
            f"{random_number(random)} {sign} {random_number(random, 1)}",
            f"tenths {sign} 0.{random.randint(2, 9)}",
            f"third {sign} {random.randint(-2, 4)} / 3",
            f"5 <= total {sign} 9.5",
            f"tenths - 0.3 {sign} 0",
            f"kind {random.choice(['==', '!='])} {random.choice(KINDS)!r}",
            "six",
        ]
    )
