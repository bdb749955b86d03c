"""A seeded generator of small random rules, many to a puzzle file."""

import random
import re
import textwrap
from typing import NamedTuple

from support.random_rules_grammar import EDGES, EXPRESSIONS, REALS, SIMPLE, SMALL, STATEMENTS, TOP, WHOLES

_FORMS = EXPRESSIONS | {"simple": SIMPLE}
_HEAD = """\
import math
from collections import Counter
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from chancelab import Amount, Count, Integer

PARAMETERS = [
    Integer("which", 0, 0, 1000),
    Integer("a", {a}, -(2**63), 2**63),
    Integer("b", {b}, -(2**63), 2**63),
    Integer("s", {s}, -100, 100),
    Integer("u", {u}, 0, 100),
]
MEASURES = [Count("n", span=(0, 9)), Amount("x", span=(0, 9), step=1)]
DRAW_CAP = 24
REALS = ({reals})
{top}

class Game(NamedTuple):
    which: int
    a: int
    b: int
    s: int
    u: float


def prepare(params):
    return Game(params.which, params.a, params.b, params.s, REALS[params.u])
"""


class Shape(NamedTuple):
    """The text of some rules. With values for its edge constants, a shape is a program."""

    seed: int
    statements: tuple[str, ...]

    @property
    def body(self):
        lines = ["n, m, x = trial.die(3), 0, 0.0", *self.statements, "return (n + m) % 1_000_003, x"]
        return textwrap.indent("\n".join(lines), "    ")

    def constants(self, count):
        """Up to `count` settings of the parameters, which differ in those that the text uses."""
        chooser, found = random.Random(f"constants {self.seed}"), {}
        for _ in range(4 * count):
            ranges = {"a": WHOLES, "b": WHOLES, "s": SMALL, "u": range(len(REALS))}
            drawn = {name: chooser.choice(values) for name, values in ranges.items()}
            found.setdefault(tuple(drawn[name] for name in drawn if f"game.{name}" in self.body), drawn)
        return list(found.values())[:count]


def shape(seed):
    chooser = random.Random(seed)

    def filled(form):
        return re.sub(r"<([a-z_]+)>", lambda hole: filled(chooser.choice(_FORMS[hole[1]])), form)

    forms = [
        *chooser.choices(STATEMENTS, k=chooser.randint(1, 2)),
        *chooser.choices(EDGES, k=chooser.randint(1, 2)),
    ]
    chooser.shuffle(forms)
    if chooser.random() < 0.15:
        around = chooser.choice(["for _ in range(2):", "if <bool>:", "while trial.chance(0.5):"])
        forms[0] = f"{around}\n{textwrap.indent(forms[0], '    ')}"
    return Shape(seed, tuple(filled(form).replace("@", str(place)) for place, form in enumerate(forms)))


def file_text(shapes, a=0, b=0, s=0, u=0):
    """A puzzle file that plays the shape numbered by its parameter `which`."""
    parts = [_HEAD.format(a=a, b=b, s=s, u=u, reals=", ".join(REALS), top=TOP)]
    if len(shapes) == 1:
        return f"{parts[0]}\n\ndef play(trial, game):\n{shapes[0].body}\n"
    parts += [f"def rules{which}(trial, game):\n{each.body}\n" for which, each in enumerate(shapes)]
    calls = [
        f"    if game.which == {which}:\n        return rules{which}(trial, game)\n"
        for which in range(1, len(shapes))
    ]
    return "\n\n".join([*parts, f"def play(trial, game):\n{''.join(calls)}    return rules0(trial, game)\n"])
