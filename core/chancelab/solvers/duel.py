"""The duel's geometric series, summed in fractions."""

import math
from fractions import Fraction
from types import SimpleNamespace
from typing import NamedTuple

from chancelab.model.params import Params
from chancelab.wording import percent

_MOST_PAIRS = 150_000
_NEGLIGIBLE = 1e-15


class Player(NamedTuple):
    """`blanks` are the equally likely scores of a turn that ends on its first roll."""

    face: int
    chance: Fraction
    blanks: tuple[int, ...]

    @property
    def mean(self) -> Fraction:
        blank = Fraction(sum(self.blanks), len(self.blanks))
        return self.face * self.chance / (1 - self.chance) + (1 - self.chance) * blank

    def at_least(self, score: int) -> Fraction:
        """The chance of scoring `score` or more."""
        blanks = Fraction(sum(blank >= score for blank in self.blanks), len(self.blanks))
        return self.chance ** max(1, -(-score // self.face)) + (1 - self.chance) * blanks

    def distribution(self) -> dict[int, float]:
        chance, stop = float(self.chance), float(1 - self.chance)
        scores = dict.fromkeys(self.blanks, stop / len(self.blanks))
        streak = 1
        while chance**streak > _NEGLIGIBLE:
            scores[streak * self.face] = scores.get(streak * self.face, 0.0) + chance**streak * stop
            streak += 1
        return dict(sorted(scores.items()))


def both_scores(a: Player, b: Player) -> list[tuple[dict[str, int], float]] | None:
    """The measures for each pair of scores, with its chance. None if there are too many pairs."""
    first, second = a.distribution(), b.distribution()
    if len(first) * len(second) > _MOST_PAIRS:
        return None
    return [
        (
            {
                "score_a": x,
                "score_b": y,
                "a_wins": x > y,
                "tie": x == y,
                "b_wins": x < y,
                "winner": (x <= y) + (x < y),
            },
            p * q,
        )
        for x, p in first.items()
        for y, q in second.items()
    ]


def players(p: Params) -> tuple[Player, Player]:
    def player(face: int, chance: Fraction) -> Player:
        others = tuple(other for other in range(1, p.sides + 1) if other != face)
        return Player(face, chance, others if p.first_roll_scores else (0,))

    return player(p.a, p.p), player(p.b, p.q)


def split(a: Player, b: Player) -> tuple[Fraction, Fraction, Fraction]:
    """The chances that A wins, that they tie, and that B wins."""
    wins, losses = 1 - caught(a, b), 1 - caught(b, a)
    return wins, 1 - wins - losses, losses


def caught(leader: Player, chaser: Player) -> Fraction:
    """The chance that `chaser` scores at least as much as `leader`.

    Once the leader's streak is past every blank score, each `period` more rolls need `answer` more
    from the chaser, so the streaks split by remainder into geometric series.
    """
    p, common = leader.chance, math.gcd(leader.face, chaser.face)
    period, answer = chaser.face // common, leader.face // common
    regular = max(chaser.blanks) // leader.face + 1

    def terms(first: int, last: int) -> Fraction:
        return sum((p**n * chaser.at_least(n * leader.face) for n in range(first, last)), Fraction(0))

    blank = sum(map(chaser.at_least, leader.blanks), Fraction(0)) / len(leader.blanks)
    series = terms(regular, regular + period) / (1 - p**period * chaser.chance**answer)
    return (1 - p) * (blank + terms(1, regular) + series)


def chance_on_a_turn(a: Player, b: Player, total: int, stopped: bool) -> float:
    """A's chance of winning with `total` so far."""
    p, q = float(a.chance), float(b.chance)

    def reached(score: int) -> float:
        blanks = sum(blank >= score for blank in b.blanks) / len(b.blanks) if score <= max(b.blanks) else 0
        return q ** max(1, -(-score // b.face)) + (1 - q) * blanks

    if stopped:
        return 1 - reached(total) if total > min(b.blanks) or total > b.face else 0.0
    common = math.gcd(a.face, b.face)
    period, regular = b.face // common, max(0, (max(b.blanks) - total) // a.face + 1)
    terms = [p**n * reached(total + n * a.face) for n in range(regular + period)]
    series = sum(terms[regular:]) / (1 - p**period * q ** (a.face // common))
    return 1 - (1 - p) * (sum(terms[:regular]) + series)


def chance_on_b_turn(b: Player, target: int, total: int, stopped: bool) -> float:
    """A's chance of winning with a final score of `target`, when B has `total` so far."""
    if stopped or total >= target:
        return float(total < target)
    return 1 - float(b.chance) ** -((total - target) // b.face)


Split = tuple[Fraction, Fraction, Fraction]


def decided_share(outcomes: Split) -> Fraction | None:
    """A's share of the games that are not tied, if there are any."""
    wins, _, losses = outcomes
    return wins / (wins + losses) if wins + losses else None


def highlights(p: Params) -> dict[str, str]:
    share = decided_share(split(*players(p)))
    return {"A's share of decided games": "all tie" if share is None else percent(share, decimals=1)}


class Grid(NamedTuple):
    """The lowest scores that each player can make, with their chances."""

    a: dict[int, Fraction]
    b: dict[int, Fraction]

    @property
    def covered(self) -> Fraction:
        """The chance that a game ends on the grid."""
        return sum(self.a.values(), Fraction(0)) * sum(self.b.values())


def joint_scores(a: Player, b: Player, most: int) -> Grid:
    """Up to `most` scores each. Where the faces allow, both lists stop at the same score."""
    lists = [
        sorted({*player.blanks, *(player.face * n for n in range(1, most + 1) if player.chance)})[:most]
        for player in (a, b)
    ]
    top = min((scores[-1] for scores in lists if len(scores) == most), default=math.inf)
    return Grid(
        *(
            {
                score: player.at_least(score) - player.at_least(score + 1)
                for place, score in enumerate(scores)
                if score <= top or place < 4
            }
            for player, scores in zip((a, b), lists, strict=True)
        )
    )


class Scores(NamedTuple):
    """`splits` and `grids` go by whether the first roll always scores."""

    splits: dict[bool, Split]
    grids: dict[bool, Grid]


def both_rules(p: Params) -> Scores:
    pairs = {
        rule: players(SimpleNamespace(**vars(p) | {"first_roll_scores": rule})) for rule in (False, True)
    }
    sizes = {False: 10, True: min(max(10, p.sides + 4), 24)}
    return Scores(
        {rule: split(*pair) for rule, pair in pairs.items()},
        {rule: joint_scores(*pair, sizes[rule]) for rule, pair in pairs.items()},
    )
