"""Small random games, and slow, obvious ways to solve games."""

import itertools
import random
from fractions import Fraction
from functools import cache

SECRETS = (1, 2, 3)


@cache
def pig_by_iteration(goal):
    """The chance of the player who has the die, by both scores and the turn's total."""
    chances = {(i, j, t): 0.0 for i in range(goal) for j in range(goal) for t in reversed(range(goal - i))}

    def chance(i, j, t):
        return 1.0 if i + t >= goal else chances[i, j, t]

    change = 1
    while change > 1e-14:
        change = 0
        for i, j, t in sorted(chances, reverse=True):
            rolled = (1 - chance(j, i, 0) + sum(chance(i, j, t + face) for face in range(2, 7))) / 6
            best = max(rolled, 1 - chance(j, i + t, 0)) if t else rolled
            change, chances[i, j, t] = max(change, abs(best - chances[i, j, t])), best
    return chance


class Board:
    """Places that lead to each other by a choice and then a coin, with loops. The last two are ends."""

    def __init__(self, seed, players):
        rng = random.Random(seed)
        self.size = size = rng.randint(2, 5)
        self.owners = [rng.randrange(players) for _ in range(size)]
        # A move goes on with one side of the coin, so that every strategy ends.
        self.moves = [
            [(rng.randrange(size + 2), rng.randrange(at + 1, size + 2)) for _ in range(2)]
            for at in range(size)
        ]
        self.costs = [[rng.randint(-2, 3) * (seed % 2) for _ in range(2)] for _ in range(size)]
        self.top = f"MOVES = {self.moves}\nCOSTS = {self.costs}\nOWNERS = {self.owners}"
        self.body = f"""
            place = score = 0
            while place < {size}:
                move = trial.decide((0, 1), sees=place, player=OWNERS[place])
                score += COSTS[place][move]
                place = MOVES[place][move][int(trial.chance(0.25))]
            return score + 10 * (place == {size})
        """

    def worth(self, table):
        """By Gauss and Jordan."""
        size, rows = self.size, []
        for at, move in enumerate(table):
            row = [Fraction(at == other) for other in range(size)] + [Fraction(self.costs[at][move])]
            for target, chance in zip(self.moves[at][move], (Fraction(3, 4), Fraction(1, 4)), strict=True):
                if target < size:
                    row[target] -= chance
                row[size] += 10 * chance * (target == size)
            rows.append(row)
        for at in range(size):
            rows[at] = [each / rows[at][at] for each in rows[at]]
            for other in set(range(size)) - {at}:
                rows[other] = [a - rows[other][at] * b for a, b in zip(rows[other], rows[at], strict=True)]
        return rows[0][size]

    def best(self):
        """Over every pair of tables."""
        tables = list(itertools.product((0, 1), repeat=self.size))

        def joined(mine, theirs):
            return tuple((mine, theirs)[owner][at] for at, owner in enumerate(self.owners))

        worth = cache(self.worth)
        return max(min(worth(joined(mine, theirs)) for theirs in tables) for mine in tables)


class Riddle:
    """A secret, and two decisions that each follow a noisy hint. The second may not recall the first."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.hints = [[Fraction(rng.randint(0, 4), 4) for _ in range(2)] for _ in range(4)]
        self.prizes = [[[rng.randint(0, 5) for _ in range(2)] for _ in range(2)] for _ in range(4)]
        self.recalls = rng.choice(["hint", "(hint, first)", "(hint, early)", "()"])
        self.top = f"HINTS = {[[float(p) for p in row] for row in self.hints]}\nPRIZES = {self.prizes}"
        self.body = f"""
            secret = trial.die(3)
            early = trial.chance(HINTS[secret][0])
            first = trial.decide((0, 1), sees=early)
            hint = trial.chance(HINTS[secret][first])
            return PRIZES[secret][first][trial.decide((0, 1), sees={self.recalls})]
        """

    def best(self, recalls=None):
        """Over every table on what is recalled."""

        def worth(firsts):
            by_sight = {}
            for secret, early, hint in itertools.product(SECRETS, (0, 1), (0, 1)):
                first, chances = firsts[early], self.hints[secret]
                chance = Fraction(1, 3) * abs(1 - early - chances[0]) * abs(1 - hint - chances[first])
                seen = eval(recalls or self.recalls, {"hint": hint, "first": first, "early": early})
                totals = by_sight.setdefault(seen, [0, 0])
                for last in (0, 1):
                    totals[last] += chance * self.prizes[secret][first][last]
            return sum(map(max, by_sight.values()))

        return max(map(worth, itertools.product((0, 1), repeat=2)))
