"""Snippets of everyday Python. Each is the body of a `play` that sets `x`, and may use `TOP`."""

TOP = """
import heapq
import itertools
import math
from collections import Counter, defaultdict
from itertools import combinations, pairwise
from math import comb
from typing import NamedTuple
import numpy as np
WEIGHTS = [1, 2.5]
PRIZES = {1: 5, 2: 50}
VALUES = {"A": 11, "K": 10, "7": 7}
BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}
LINKS = {0: [1, 2], 1: [0], 2: [0, 1, 2]}
REDS = {1, 3, 5}
PACK = [rank + suit for rank in "AK7" for suit in "♠♥"]
CARDS = [(rank, suit) for rank in range(3) for suit in "SH"]
GRID = [[1, 2, 3], [4, 5, 6]]
NEXT = {"sun": {"sun": 0.8, "rain": 0.2}, "rain": {"rain": 1}}
ROADS = {0: (1, 2), 1: (0,), 2: ()}
MIXED = [1, "a"]
double = lambda n: 2 * n
class Pair(NamedTuple):
    low: int
    high: int
def draw_from(deck):
    return deck.pop()
def first_six(t, most=3):
    for throw in range(most):
        if t.die() == 6:
            return throw
    return None
"""

COMPILING = {
    "constant dictionaries": """
        face = trial.die()
        x = PRIZES.get(face, 0) + (face in PRIZES) + (face not in REDS) + sum(PRIZES.values())
        x += trial.choice(LINKS[face % 3]) + GRID[face % 2][-1] + (PRIZES.get(face) == 5)
        for key, value in VALUES.items():
            x += value * (key == "K")
        """,
    "local dictionaries": """
        seen, odds = {}, {1: 0.5, 2: 0.25}
        for face in trial.dice(5):
            seen[face] = seen.get(face, 0) + 1
        squares = {face: face * face for face in seen}
        x = max(seen, key=seen.get) + (6 in seen) + odds.get(trial.die(), 0) + sum(squares.values())
        """,
    "tables and words as keys": """
        days, state = dict.fromkeys(NEXT, 0), "sun"
        for _ in range(3):
            state = "rain" if trial.chance(NEXT[state]["rain"]) else "sun"
            days[state] += 1
        ranks, suits = zip(*trial.sample(CARDS, 3))
        x = days["sun"] + sum(ROADS[ranks[0]]) + suits.count("S")
        """,
    "counters": """
        counts, empty, piles = Counter(trial.dice(5)), Counter(), defaultdict(int)
        for _ in range(3):
            empty[trial.die(2)] += 1
            piles[trial.die(3)] += 2
        x = counts[6] + counts.most_common(1)[0][0] + empty[1] + piles[3] + len(piles)
        x += sorted(counts.values()) == [2, 3]
        """,
    "walrus and stars": """
        x = 0
        while (face := trial.die()) > 2:
            x += face
        low, *middle, high = sorted(trial.dice(5))
        if (gap := high - low) > 2:
            x += gap + sum(middle) + len([*middle, face])
        x += sum(half for each in middle if (half := each // 2) > 1)
        """,
    "none": """
        last, x = None, 0
        while True:
            face = trial.die(3)
            if face == last:
                break
            last, x = face, x + 1
        found = first_six(trial)
        x += 10 if found is None else found
        seats = [None] * 3
        if (prize := PRIZES.get(face)) is not None:
            face = prize
        seats[face % 3] = face - 3
        x += seats.count(None) + (not seats[0]) + (seats[2] or 7) + {face: 1}[face]
        x += next((each for each in trial.dice(3) if each > 4), -1)
        """,
    "nested helpers": """
        bonus, total = trial.die(), 0
        def score(face, extra=1):
            return face * bonus + extra
        def add(face):
            nonlocal total
            total += score(face, extra=2)
        half = lambda face: face // 2
        for face in trial.dice(3):
            add(face)
        x = total + max(trial.dice(3), key=score) + half(bonus) + double(bonus) + sum(map(half, [3, 5]))
        """,
    "keys": """
        hand = trial.sample(CARDS, 4)
        ranked = sorted(hand, key=lambda card: card[0], reverse=True)
        dice = list(trial.dice(30))
        dice.sort(key=lambda face: face % 3)
        x = (ranked[0][1] == "S") + min(hand, key=lambda card: -card[0])[0] + dice[7] + dice[27]
        x += 2 * ((2, "S") in hand) + sorted(hand)[0][0]
        """,
    "math": """
        n = trial.die(20)
        x = comb(n, 3) + math.factorial(n % 9) + math.isqrt(n) + math.prod(trial.dice(3)) + 2**-n
        x += round(n / 7, 2) + math.log(n, 2) + math.floor(n / 3) + math.lcm(n, 6) + divmod(-n, 4)[1]
        x += sum(trial.uniform() for _ in range(5))
        big = 2**60 + n
        x += (math.floor(big) + math.ceil(big) + math.trunc(big) + round(big)) % 1000
        """,
    "itertools": """
        dice = trial.dice(5)
        x = sum(a < b for a, b in pairwise(dice)) + sum(a + b == 7 for a, b in combinations(dice, 2))
        x += any(a * b == c for a, b, c in itertools.permutations(dice, 3))
        for place, (a, b) in enumerate(zip(reversed(dice), dice), start=1):
            x += place * (a > b)
        """,
    "words": """
        mine, yours = trial.choice(["rock", "paper", "scissors"]), trial.choice(list(BEATS))
        hand = trial.sample(PACK, 3)
        x = (BEATS[mine] == yours) + sum(VALUES[card[0]] for card in hand) + ("A♠" in hand)
        x += len({card[-1] for card in hand}) + (hand[0][0] in "AK") + hand[1].startswith("K")
        x += "AK7".index(hand[2][0])
        """,
    "text": """
        flips, x = "", 0
        while not flips.endswith("HT"):
            flips += trial.choice("HT")
        x = len(flips) + flips.count("H") + (flips[:2] == "HH") + ("TT" in flips)
        x += "".join(trial.choice("ab") for _ in range(2)) == "ab"
        """,
    "popping": """
        deck = trial.shuffle(range(10))
        x = deck.pop() + 2 * deck.pop(0) + draw_from(deck)
        while deck and x < 25:
            x += deck.pop()
        urn = ["red"] * 2 + ["blue"] * 3
        urn.append(trial.choice(urn))
        urn.remove("blue")
        x += urn.count("red") + len(deck) + (PACK * 2).index("K♥")
        """,
    "rolls": """
        roll = trial.sorted_dice(4)
        high, _, _, low = roll
        x = sum(roll[:3]) + high - low + (6 in roll) + roll.count(1) + len(set(roll)) + max(roll)
        x += (roll[:2] == (6, 6)) + Pair(low, high).high + list(roll)[-1]
        """,
    "large rolls": """
        roll = trial.sorted_dice(12)
        x = sum(roll[:3]) + roll.beats(trial.sorted_dice(3)) + roll.replaced(0, 1)[0]
        """,
    "sets and choices": """
        left = {1, 2, 3, 4} - {trial.die(4)}
        left.discard(trial.die(4))
        trial.given(trial.die() > 1)
        x = trial.choice(left) + min(left) + len(left & {1, 2}) + trial.choice([0, 10], WEIGHTS)
        x += trial.choice(range(5, 50, 5)) + trial.choice(3) + trial.choice(REDS)
        x += (REDS - {1, 3}).pop()
        assert x > 0, f"{x:.1f} is too small"
        """,
    "arrays": """
        dice = trial.dice(12)
        cells, waiting = np.zeros(7, int), [3.5]
        for face in dice:
            cells[face] += 1
            heapq.heappush(waiting, face / 2)
        x = (dice == 6).sum() + (dice * 2 + 1).max() + np.mean(dice / 3) + cells.argmax() + np.sum(WEIGHTS)
        x += np.argsort(dice, kind="stable")[3] + dice.tolist()[0] + heapq.heappop(waiting)
        """,
}

RARE = {
    "overflow": "x = (2**62 * (1 + 3 * rare)) % 1000",
    "long shift": "x = (1 << 3 + 70 * rare) % 1000 + (1024 >> 64 * rare)",
    "negative power": "x = 2 ** (1 - 2 * rare)",
    "large float made whole": "x = int(1e30 * rare + 5) % 1000",
    "whole number beyond a float": "n = 2**60 * rare + 1\nx = n > 2.0**60",
    "product": "x = math.prod(trial.dice(3 + 40 * rare, 100)) % 1000",
    "array": "x = (trial.dice(2) * (1 + 2**62 * rare) * 4)[0] % 1000",
    "fraction in a list": "row = [1, 2]\nif rare:\n    row[0] = 0.5\nx = row[0]",
    "order of a set": "x = {9, 9 + 8 * rare, 9 - 8 * rare}.pop()",
    "ties": "x = np.argsort(np.arange(40) % (40 - 37 * rare))[5]",
}
"""Where `rare` is true, machine code alone would give another result."""

MISTAKES = {
    "domain": ("x = math.sqrt(1 - 2 * rare) > 0  # here", "domain|negative"),
    "nan made whole": ("x = int(math.inf * 0 if rare else 1)  # here", "NaN"),
    "negative shift": ("x = 1 << 1 - 2 * rare  # here", "negative shift"),
    "float overflow": ("x = math.exp(1000 * rare) > 0  # here", "range|large"),
    "missing key": ("x = PRIZES[1 + 2 * rare]  # here", "3"),
    "raise": ("x = 1\nif rare:\n    raise ValueError(f'rare {x}')  # here", "rare 1"),
}

REFUSED = {
    "class": ("x = 1\nx = Fraction(x, 2)  # here", "does not know Fraction.*Write it out"),
    "try": ("x = 1\ntry:  # here\n    x = 2\nexcept ValueError:\n    pass", "try and except. Test"),
    "recursion": ("def f(n):\n    return n and f(n - 1)  # here\nx = f(2)", "f calls itself. Use a loop"),
    "set order": ("seen = {trial.die(), 9}\nx = list(seen)[0]  # here", "order of a set. Use sorted"),
    "loop over a set": ("seen = {trial.die(), 9}\nfor x in seen:  # here\n    pass", "order of a set"),
    "two kinds": ("x = 1\nif trial.coin():\n    x = [1]  # here\nx = int(x == 1)", "x holds different kinds"),
    "method": ("x = trial.die()\nx = x.bit_count()  # here", r"does not know .bit_count"),
    "lazy draws": ("dice = (trial.die() for _ in range(2))  # here\nx = sum(dice)", "square brackets"),
    "mixed constant": ("x = 1\nx = len(MIXED)  # here", "MIXED cannot be a constant"),
    "inside Numba": ("row = [None] * 2\nx = len(set(row))  # here", "Split it into simpler steps"),
    "mixed dictionary": ("d = {1: 1}\nd[2] = 0.5  # here\nx = d[2]", "mixes kinds of numbers"),
}
