"""One throw: how many armies the defender loses, by counting and by formula."""

import math
from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from chancelab.errors import InputError
from chancelab.model.params import Params
from chancelab.solvers.risk import armies

Whole: TypeAlias = NDArray[np.int64]

MAX_ARMIES = 5000
MAX_DICE = 4


def defending_dice(p: Params) -> int:
    """The most that the defender may throw, with the one that a wall adds."""
    return int(p.defence_dice) + bool(getattr(p, "wall", False))


class Ruleset(NamedTuple):
    """The rule parameters, under their own names. The defaults are the classic game.

    `defence_dice` includes a wall's die, and `retreat` counts only the armies that fight.
    """

    attack_dice: int = 3
    defence_dice: int = 2
    attack_sides: int = 6
    defence_sides: int = 6
    ties: str = "defender"
    modifier: str = "none"
    defence: str = "most"
    retreat: int = 0

    @classmethod
    def of(cls, p: Params) -> "Ruleset":
        named = cls(**{name: value for name, value in vars(p).items() if name in cls._fields})
        dice = defending_dice(p) if hasattr(p, "wall") else named.defence_dice
        return named._replace(defence_dice=dice, retreat=armies.retreat(p))


@lru_cache(maxsize=64)
def sorted_rolls(dice: int, sides: int) -> tuple[Whole, Whole]:
    """Every roll, highest die first, and the number of orders in which each can be thrown."""
    rolls = list(combinations_with_replacement(range(sides, 0, -1), dice))
    orders = [math.factorial(dice) // math.prod(map(math.factorial, Counter(r).values())) for r in rolls]
    return np.array(rolls, np.int64), np.array(orders, np.int64)


def _defence_rolls(rules: Ruleset, dice: int) -> tuple[Whole, Whole]:
    """The defender's rolls as they count, after the modifier."""
    rolls, orders = sorted_rolls(dice, rules.defence_sides)
    top = np.arange(dice) == 0
    shift = {"none": 0, "bunker": 1 * top, "ammo-shortage": -1 * top, "fortification": 1}[rules.modifier]
    return -np.sort(-np.clip(rolls + shift, 1, rules.defence_sides), axis=1), orders


def answers(rules: Ruleset, attacks: Whole, dice: int) -> Whole:
    """[attack, k]: in how many of the throws of `dice` defending dice that attack kills k armies."""
    defences, orders = _defence_rolls(rules, dice)
    pairs = min(attacks.shape[1], dice)
    wins = np.greater_equal if rules.ties == "attacker" else np.greater
    kills = np.zeros((len(attacks), len(defences)), np.int8)
    for pair in range(pairs):
        kills += wins(attacks[:, pair, None], defences[:, pair])
    return np.stack([(kills == k) @ orders for k in range(pairs + 1)], axis=1)


def counts(rules: Ruleset, attack_dice: int, defence_dice: int) -> list[int]:
    """In how many of all the equally likely throws the defender loses 0, 1, 2, … armies."""
    attacks, orders = sorted_rolls(attack_dice, rules.attack_sides)
    return [int(ways) for ways in orders @ answers(rules, attacks, defence_dice)]


def by_counting(rules: Ruleset, attack_dice: int, defence_dice: int) -> list[Fraction]:
    """The chance that the defender loses 0, 1, 2, … armies."""
    ways = counts(rules, attack_dice, defence_dice)
    return [Fraction(each, sum(ways)) for each in ways]


def top_two(dice: int, sides: int) -> dict[tuple[int, int], Fraction]:
    """The chance of each highest and second-highest die. A lone die has 0 for its second."""
    if dice == 1:
        return {(high, 0): Fraction(1, sides) for high in range(1, sides + 1)}

    def at_most(high: int, second: int) -> int:
        """Either no die is above `second`, or just one is, and that one is at most `high`."""
        second = min(high, second)
        return int(second**dice + dice * (high - second) * second ** (dice - 1))

    return {
        (h, s): Fraction(
            at_most(h, s) - at_most(h - 1, s) - at_most(h, s - 1) + at_most(h - 1, s - 1), sides**dice
        )
        for h in range(1, sides + 1)
        for s in range(1, h + 1)
    }


def by_formula(rules: Ruleset, attack_dice: int, defence_dice: int) -> list[Fraction]:
    """As `by_counting`, from the distributions of the two highest dice, for one or two defending dice."""
    if defence_dice > 2:
        raise InputError("The formula covers one or two defending dice.")
    first = {"none": 0, "ammo-shortage": -1}.get(rules.modifier, 1)
    shifts = (first, int(rules.modifier == "fortification"))[:defence_dice]
    edge = int(rules.ties == "attacker")
    pairs = min(attack_dice, defence_dice)
    chances = [Fraction(0)] * (pairs + 1)
    attacks = top_two(attack_dice, rules.attack_sides)
    for natural, chance in top_two(defence_dice, rules.defence_sides).items():
        faces = [min(max(natural[die] + shift, 1), rules.defence_sides) for die, shift in enumerate(shifts)]
        defence = (max(faces), min(faces))
        for attack, weight in attacks.items():
            chances[sum(attack[pair] + edge > defence[pair] for pair in range(pairs))] += chance * weight
    return chances
