"""RISK by brute force: every throw listed, and a plain recursion over the positions."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import chancelab

VARIANTS = [
    {},
    {"rules": "capital"},
    {"rules": "zombies-defending"},
    {"rules": "zombies-attacking"},
    {"rules": "bunker"},
    {"rules": "ammo-shortage"},
    {"rules": "fortification"},
    {"rules": "space-station"},
    {"attack_dice": 4, "defence_dice": 4, "attack_sides": 5, "defence_sides": 3, "modifier": "ammo-shortage"},
    {"attack_dice": 1, "defence_dice": 3, "attack_sides": 12, "modifier": "bunker", "ties": "attacker"},
    {"defence_dice": 1, "attack_sides": 4},
    # The attacker can never win a pair.
    {"attack_sides": 2, "modifier": "fortification"},
    # A lone defending die can never win.
    {"attack_sides": 2, "defence_sides": 2, "modifier": "ammo-shortage", "ties": "attacker"},
]
DEFENCES = ["most", "one", "threshold", "optimal"]


def variant_id(variant):
    return ",".join(map(str, variant.values())) or "classic"


def battle(attackers=10, defenders=10, **rules):
    return chancelab.experiment("risk", attackers=attackers, defenders=defenders, **rules)


def rolls(dice, sides):
    throws = Counter(tuple(sorted(roll, reverse=True)) for roll in product(range(1, sides + 1), repeat=dice))
    return {roll: Fraction(ways, sides**dice) for roll, ways in throws.items()}


def after_modifier(p, roll):
    faces = list(roll)
    for die in range(len(faces) if p.modifier == "fortification" else 1):
        faces[die] += {"none": 0, "ammo-shortage": -1}.get(p.modifier, 1)
    return sorted((min(max(face, 1), p.defence_sides) for face in faces), reverse=True)


def losses(p, attack, roll):
    """The attacker's and the defender's."""
    pairs = zip(attack, after_modifier(p, roll), strict=False)
    won = [mine > theirs or (mine == theirs and p.ties == "attacker") for mine, theirs in pairs]
    return won.count(False), won.count(True)


class BruteForce:
    """`number` turns a `Fraction` into the kind of number to work in."""

    def __init__(self, p, number=Fraction):
        self.p, self.number = p, number
        self.floor = max(p.retreat_at - max(p.stop_at, p.counting == "territory"), 0)
        for name in ("attacks", "answer", "moves", "failure", "endings"):
            setattr(self, name, cache(getattr(self, name)))

    def attacks(self, dice):
        return {roll: self.number(chance) for roll, chance in rolls(dice, self.p.attack_sides).items()}

    def answer(self, attack, dice):
        found = Counter()
        for roll, chance in rolls(dice, self.p.defence_sides).items():
            found[losses(self.p, attack, roll)] += chance
        return {move: self.number(chance) for move, chance in found.items()}

    def dice(self, a, d, attack):
        most = min(d, self.p.defence_dice + self.p.wall)
        if self.p.defence == "optimal":

            def holds(dice):
                return sum(c * self.failure(a - i, d - j) for (i, j), c in self.answer(attack, dice).items())

            return max(range(most, 0, -1), key=holds)
        wary = self.p.defence == "threshold" and len(attack) > 1 and attack[1] > 3
        return 1 if wary or self.p.defence == "one" else most

    def moves(self, a, d):
        found = Counter()
        for attack, chance in self.attacks(min(a, self.p.attack_dice)).items():
            for (lost, killed), share in self.answer(attack, self.dice(a, d, attack)).items():
                found[a - lost, d - killed] += chance * share
        return found

    def failure(self, a, d):
        if a <= self.floor or not d:
            return int(d > 0)
        return sum(chance * self.failure(*position) for position, chance in self.moves(a, d).items())

    def endings(self, a, d):
        """(attackers left, defenders left, rounds) → chance."""
        if a <= self.floor or not d:
            return {(a, d, 0): 1}
        found = Counter()
        for position, chance in self.moves(a, d).items():
            for (left, held, rounds), share in self.endings(*position).items():
                found[left, held, rounds + 1] += chance * share
        return found

    def taken(self, attackers, territories):
        """Territories taken → chance. `attackers` includes the reserve."""
        if not territories or attackers <= self.p.stop_at:
            return Counter({0: 1})
        found = Counter()
        fought = self.endings(attackers - self.p.stop_at, territories[0])
        for (left, held), chance in marginal(fought, lambda left, held, rounds: (left, held)).items():
            if held:
                found[0] += chance
                continue
            for more, share in self.taken(left + self.p.stop_at - 1, territories[1:]).items():
                found[1 + more] += chance * share
        return found


def marched(attackers, territories, number=Fraction, **rules):
    """(territories taken, attackers left, defenders left in all) → chance. Each is (defenders, rules)."""
    found, arriving = Counter(), {attackers: 1}
    for taken, (defenders, own) in enumerate(territories):
        p = battle(attackers, **rules | own).values
        truth, idle, onward = BruteForce(p, number), max(p.stop_at, p.counting == "territory"), Counter()
        beyond = sum(held for held, _ in territories[taken + 1 :])
        for armies, chance in arriving.items():
            if armies - idle <= truth.floor:
                found[taken, armies + 1, defenders + beyond] += chance
                continue
            for (left, held, _), share in truth.endings(armies - idle, defenders).items():
                if held or not beyond:
                    found[taken + (not held), left + idle, held + beyond] += chance * share
                else:
                    onward[left + idle - 1] += chance * share
        arriving = onward
    return found


def marginal(endings, measure):
    found = Counter()
    for ending, chance in endings.items():
        found[measure(*ending)] += chance
    return dict(found)
