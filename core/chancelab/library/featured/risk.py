"""RISK: a battle

Order: 4
Tags: dice, Markov chain, games
"""

from enum import IntEnum
from typing import NamedTuple

from chancelab import Count, Integer, Params, Roll, Trial, YesNo

QUESTION = "How often does the territory fall?"
HISTOGRAM = "margin"

PARAMETERS = [
    Integer(
        "attackers",
        10,
        1,
        1000,
        label="Attacking armies",
        hint=lambda p: f"{p.attackers + 1:,} on the territory; one stays behind",
    ),
    Integer("defenders", 10, 1, 1000, label="Defending armies"),
]

MEASURES = [
    YesNo("conquered", "The territory falls", yes="A conquest", no="A failed attack"),
    Count("attackers_left", "Attackers left", limits=lambda p: (0, p.attackers)),
    Count("defenders_left", "Defenders left", limits=lambda p: (0, p.defenders)),
    Count("rounds", "Rounds", limits=lambda p: (1, p.attackers + p.defenders - 1)),
    Count(
        "margin",
        "How battles end",
        help="The attackers left after a conquest; otherwise minus the defenders left.",
        limits=lambda p: (-p.defenders, p.attackers),
        sides=("defenders left", "attackers left"),
        averaged=False,
    ),
]


class Modifier(IntEnum):
    NONE = 0
    BUNKER = 1
    AMMO_SHORTAGE = 2
    FORTIFICATION = 3


class Rules(NamedTuple):
    attack_dice: int
    defence_dice: int
    attack_sides: int
    defence_sides: int
    attacker_wins_ties: bool
    modifier: Modifier


class Battle(NamedTuple):
    attackers: int
    defenders: int
    stop_at: int
    rules: Rules


def prepare(p: Params) -> Battle:
    return Battle(p.attackers, p.defenders, 0, Rules(3, 2, 6, 6, False, Modifier.NONE))


class Outcome(NamedTuple):
    conquered: bool
    attackers_left: int
    defenders_left: int
    rounds: int
    margin: int


def modified(defence: Roll, rules: Rules) -> Roll:
    if rules.modifier == Modifier.BUNKER:
        return defence.replaced(0, min(defence[0] + 1, rules.defence_sides))
    if rules.modifier == Modifier.AMMO_SHORTAGE:
        return defence.replaced(0, max(defence[0] - 1, 1))
    if rules.modifier == Modifier.FORTIFICATION:
        for die in range(len(defence)):
            defence = defence.replaced(die, min(defence[die] + 1, rules.defence_sides))
    return defence


def play(trial: Trial, game: Battle) -> Outcome:
    rules = game.rules
    attackers, defenders, rounds = game.attackers - game.stop_at, game.defenders, 0
    while attackers > 0 and defenders > 0:
        attack = trial.sorted_dice(min(rules.attack_dice, attackers), rules.attack_sides)
        defence = modified(trial.sorted_dice(min(rules.defence_dice, defenders), rules.defence_sides), rules)
        won = attack.beats(defence, rules.attacker_wins_ties)
        attackers -= min(len(attack), len(defence)) - won
        defenders -= won
        rounds += 1
    left = attackers + game.stop_at
    return Outcome(defenders == 0, left, defenders, rounds, left if defenders == 0 else -defenders)
