"""Random rules that try to mislead the merging of states, and the check of them against the tree walk."""

import random
import textwrap
from collections import deque
from fractions import Fraction

import chancelab
from chancelab.errors import NeverMet, RulesError
from chancelab.runners.count.counting import Count
from chancelab.runners.count.meter import Meter, Spent
from chancelab.runners.count.walk import TreeCount, Walk
from chancelab.runners.noting import Notebook

HEAD = '''"""Random rules"""
import itertools
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from functools import lru_cache
{numpy}
from chancelab import Amount, Count, Integer, Probability, YesNo

PARAMETERS = [Probability("p", "1/3"), Integer("k", 2, 1, 3)]
MEASURES = [Count("first"), YesNo("second"), Amount("third")]
TABLE = {{0: 2, 1: 0, 2: 1}}
WORDS = ["ab", "ba", "ab", "cc"]


@dataclass
class Box:
    v: int

    def bump(self):
        self.v += 1
        return self.v


@lru_cache
def square(v):
    return v * v % 5


def roll(trial, sides, bonus=0):
    if sides < 2:
        return bonus
    return trial.die(sides) + bonus


def pair(trial, game):
    for tries in range(game.k):
        if trial.chance(game.p):
            return tries, True
    return -1, False


def push(items, v):
    items.append(v % 3)


def top(cards):
    return cards.pop() if len(cards) else 0


def most(dice):
    return max(Counter(dice).values())


def limited(game, v):
    return min(v, game.k)


def split(trial, v):
    return 0 if v <= 0 else 1 + split(trial, v - trial.die(2))


def play(trial, game):
    a, b, c = 0, 1, 2
    n = m = 0
    xs, seen, tally, box = [1], set(), {{}}, Box(0)
    ys, other, grid = {ys}, {other}, {grid}
    deck = {deck}
'''

DECKS = [
    "[1, 0, 2]",
    "[1, 0, 2]",
    "trial.shuffle([0, 0, 1, 2])",
    "list(trial.shuffle(3))",
    "trial.sample([0, 1, 1, 2, 5], 3)",
    "trial.dice(3, 2)",
]
DRAWS = [
    "trial.coin()",
    "trial.chance(game.p)",
    "trial.chance(1 / (2 + {v} % 2))",
    "trial.die(2)",
    "trial.die(2 + {v} % 2)",
    "trial.integer(-1, 1)",
    "trial.weighted([1, 2, {v} % 2])",
    "trial.choice([0, 1, 1])",
    "trial.choice(xs)",
    "trial.choice([0, 2], weights=[1, 3])",
    "trial.streak(game.p, 2)",
    "sum(trial.dice(2, 2))",
    "max(trial.dice(2, 3))",
    "trial.dice(2, 2)[0]",
    "list(trial.dice(3, 2)).count(2)",
    "(trial.dice(2, 3) == 3).sum()",
    "sorted(trial.dice(3, 2))[1]",
    "len(set(trial.dice(2, 3)))",
    "list(Counter(trial.dice(2, 2)))[0]",
    "most(trial.dice(3, 2))",
    "trial.sorted_dice(2, 2)[-1]",
    "trial.sorted_dice(2, 2).beats(trial.sorted_dice(1, 2))",
    "trial.sample([0, 1, 1], 2)[1]",
    "sum(w[0] == 'a' for w in trial.sample(WORDS, 2))",
    "([w[1] for w in trial.sample(WORDS, 2)][0] == 'b')",
    "list(trial.shuffle([0, 1, 0])).index(1)",
    "sum(trial.shuffle([1, 2, 2])[:2])",
    "roll(trial, {v} % 3)",
    "roll(trial, bonus={v}, sides=2)",
    "pair(trial, game)[0]",
    "split(trial, 2)",
    "sum(trial.coin() for _ in range(game.k))",
    "max([trial.die(2) for _ in range(2)])",
    "any(trial.coin() for _ in range(2))",
    "all([trial.coin() for _ in range(2)])",
    "sorted(trial.die(2) * q for q in (1, 2))[0]",
    "(trial.coin() and trial.die(2))",
    "({v} % 2 or trial.die(2))",
    "(trial.die(2) if {v} > 1 else 0)",
    "near()",
]
VALUES = [
    *("a", "b", "c", "a", "b", "c", "1", "2", "game.k", "n", "box.v", "other.v", "len(xs)", "len(seen)"),
    *("xs[0]", "ys[-1]", "sum(xs)", "grid[0][0]", "grid[1][0]", "tally.get(1, 0)", "max(xs)", "(n < 2)"),
    *("xs.count(1)", "(1 in seen)", "square(a)", "TABLE[b % 3]", "limited(game, c)", "box.bump()"),
    *("next(iter(seen), 0)", "next(iter(tally), 0)", "sum(tally.values())", "deck[0]", "deck[a % 3]"),
    *("top(deck)", "len(deck)", "sum(deck[1:])", "(c := a % 2)", "max(xs, key=lambda q: (q + a) % 2)"),
]
STATEMENTS = [
    *("{x} = {e} % 3", "{x} = {d}", "{x} = {d}", "{x} += {d}", "{x} -= {d}", "{x}, {x} = {e}, {d}"),
    *("n += 1", "n += 1", "n += {d}", "m += {e}", "m -= {d}", "m = 2 * m + {d}", "m = n - m", "m += 0.5"),
    *("xs.append({d})", "push(ys, {e})", "xs[0] += {d}", "ys[-1] = {e}", "ys = xs", "ys = list(xs)"),
    *("xs.sort()", "xs += [{e}]", "grid[0][0] += {d}", "grid[1] = xs", "other = box", "box.v += {d}"),
    *(
        "seen.add({d} * 8)",
        "seen.add({d})",
        "seen.discard({e})",
        "tally[{d}] = {e}",
        "{x}, _ = pair(trial, game)",
    ),
    *("q = {d}; tally[q] = tally.get(q, 0) + 1", "trial.given({e} != {d})", "trial.show(f'{{a}} {{xs}}')"),
    *("trial.show(box.bump())", "{d}", "if {t}: return {r}", "if {t}: return {r}", "deck = trial.shuffle(3)"),
]
MISTAKES = ["unused = [0, 1][{e}]", "unused = 1 // ({e} - 2)", "assert {e} != 2", "trial.die({e})"]
BLOCKS = [
    *(
        "if {t}:\n{B}",
        "if {t}:\n{B}\nelse:\n{B}",
        "for _ in range(2):\n{L}",
        "for {x} in range({v} % 3):\n{L}",
    ),
    *("for {x} in xs[:2]:\n{L}", "for a, b in enumerate(deck):\n{L}", "for {x} in trial.dice(2, 2):\n{L}"),
    *("for a, c in zip(ys[:2], (1, 0)):\n{L}\nelse:\n{B}", "for {x} in sorted(tally):\n{L}"),
    "while trial.chance(0.05):\n    n += 1\n{L}",
    "for c in itertools.count():\n    if trial.die(20) > 1: break\n{L}",
    "match {e}, {d}:\n    case 0, c:\n        n += 1\n"
    "    case (1 | 2), _ if {t}:\n        b = 0\n    case _:\n        m += 2",
    "try:\n    a = xs[1]\nexcept IndexError:\n    b = 0",
]


class _Parts(dict):
    """Each field of a template is filled anew wherever it stands."""

    def __init__(self, rng, depth):
        self.rng, self.depth = rng, depth

    def fill(self, templates):
        return self.rng.choice(templates).format_map(self)

    def lines(self, count, jumps):
        inner, made = _Parts(self.rng, self.depth + 1), []
        for _ in range(count):
            luck = self.rng.random()
            if jumps and luck < 0.15:
                made.append(inner.fill(["if {t}: break", "if {t}: continue"]))
            else:
                kind = MISTAKES if luck > 0.98 else BLOCKS if luck > 0.6 + 0.2 * self.depth else STATEMENTS
                made.append(inner.fill(kind))
        return textwrap.indent("\n".join(made), "    ")

    def __missing__(self, field):
        if field in "BL":
            return self.lines(self.rng.randint(1, 2), field == "L")
        return self.fill(
            {
                "x": "abc",
                "v": "abc",
                "d": DRAWS,
                "e": [*VALUES, "({e} + {e})", "({e} + {d})", "({e} == {e})"],
                "t": ["{e} > 1", "{d} == 1", "{e} % 2", "n < 2", "not {e}", "{e} and {d}"],
                "r": ["n, {e} > 1, m", "{e}, n == 1, m + n", "n + {e}, {e} == {e}, {e} / 2"],
            }[field]
        )


def text(seed):
    rng = random.Random(seed)
    parts = _Parts(rng, 0)
    head = HEAD.format(
        numpy=rng.choice(["", "", "import numpy as np"]),
        ys=rng.choice(["xs", "[0]"]),
        other=rng.choice(["box", "Box(1)"]),
        grid=rng.choice(["[[0]] * 2", "[[0], [0]]", "[xs, [0]]"]),
        deck=rng.choice(DECKS),
    )
    near = "    def near():\n        nonlocal b\n        b = trial.die(2)\n        return b + a\n"
    body = f"{parts.lines(rng.randint(2, 5), False)}\n    return {parts['r']}\n"
    return head + near * ("near()" in body) + body


def written(folder, seed):
    (path := folder / f"rules{seed}.py").write_text(text(seed), encoding="utf-8")
    return path


def compare(path, work=60_000):
    """How the two ways of counting a file came out. Fails if they cannot both be right."""
    rules = chancelab.experiment(path).rules
    count, mistakes = Count(rules, 1e-9), {}
    try:
        deque(count.run(Meter(work), 0, distributions=True), 0)
    except NeverMet:
        return "never met"
    except RulesError as error:
        mistakes["merged"] = error
    tree = TreeCount(Walk(rules, count.game, Notebook(rules)), 1e-9)
    try:
        deque(tree.run(Meter(work)), 0)
        tree.ledger.settle()
    except RulesError as error:
        mistakes["tree"] = error
    except Spent:
        tree.ledger.settle()
    if "tree" in mistakes:
        assert "merged" in mistakes or count.unchecked or count.stop != "complete", mistakes
        return "mistake"
    if mistakes:
        assert not tree.walk.done, mistakes
        return "rare mistake"
    if count.cause or tree.walk.unmet():
        return "not merged"
    for measure in rules.puzzle.measures:
        _assert_overlap(count.finding(measure.name), tree.ledger.finding(measure.name), measure.name)
    return "equal" if tree.walk.done and count.stop == "complete" else "enclosed"


def _assert_overlap(merged, walked, name):
    if merged.bounds and walked.bounds:
        slack = 0 if name != "third" else Fraction(1, 10**12)  # A float's third is taken as a fraction.
        assert merged.bounds[0] - slack <= walked.bounds[1], (name, merged.bounds, walked.bounds)
        assert walked.bounds[0] - slack <= merged.bounds[1], (name, merged.bounds, walked.bounds)
    for value in {*(merged.distribution or ()), *walked.distribution} if merged.distribution else ():
        mine, theirs = merged.distribution.get(value, 0), walked.distribution.get(value, 0)
        assert mine * (1 - merged.error) <= theirs + walked.tail, (name, value, mine, theirs)
        assert theirs <= mine * (1 + merged.error) + merged.tail, (name, value, mine, theirs)
