"""RISK: one throw

Order: 3
Tags: dice, counting, games
Course words: expected value, sample space
"""

from dataclasses import replace
from typing import NamedTuple

from chancelab import Count, Exact, Integer, Params, SweepPreset, Trial
from chancelab.library.featured import _risk
from chancelab.library.featured._risk import Rules, dice, throw
from chancelab.solvers.risk.dice import Ruleset, by_counting

CREDIT = "The board game RISK. “One die or two?” is Aaron Clauset's question (2003)."
QUESTION = "How many armies does the defender lose?"
# The dice of one throw are set outright, so a wall has nothing to add to.
PRESETS = replace(
    _risk.PRESETS, sets={key: each for key, each in _risk.PRESETS.sets.items() if key != "wall"}
)

PARAMETERS = [
    Integer("attack_dice", 3, 1, 4, label="Attacking dice"),
    Integer("defence_dice", 2, 1, 4, label="Defending dice"),
    *_risk.DICE_RULES,
]


def pairs(p: Params) -> int:
    return int(min(p.attack_dice, p.defence_dice))


MEASURES = [
    Count("defender_losses", "The defender's losses", span=lambda p: (0, pairs(p))),
    Count("attacker_losses", "The attacker's losses", span=lambda p: (0, pairs(p))),
]

SWEEPS = [
    SweepPreset("One defending die or two", ("attack_dice=1..4", "defence_dice=1,2"), ("defender_losses",)),
    SweepPreset("Larger dice", ("attack_sides,defence_sides=2..12",), ("defender_losses", "attacker_losses")),
]


def story(p: Params) -> str:
    attack, defence = dice(p.attack_dice, p.attack_sides), dice(p.defence_dice, p.defence_sides)
    return f"The attacker throws {attack} and the defender {defence}. {_risk.pairing_story(p)}"


def opening(p: Params) -> str:
    return f"{dice(p.attack_dice)} against {p.defence_dice}, with {_risk.armies(pairs(p))} at stake."


def prepare(p: Params) -> Rules:
    return _risk.rules_for(p, p.attack_dice, p.defence_dice)


class Outcome(NamedTuple):
    defender_losses: int
    attacker_losses: int


def play(trial: Trial, rules: Rules) -> Outcome:
    attackers, defenders = rules.attack_dice, rules.defence_dice  # An army for each die.
    attackers_left, defenders_left = throw(trial, rules, 1, attackers, defenders)
    return Outcome(defender_losses=defenders - defenders_left, attacker_losses=attackers - attackers_left)


def verdict(p: Params, outcome: Outcome) -> str:
    return f"{_risk.losses_text(outcome.attacker_losses, outcome.defender_losses).capitalize()}."


def solve(p: Params) -> dict[str, Exact]:
    chances = by_counting(Ruleset.of(p), p.attack_dice, p.defence_dice)
    return {
        "defender_losses": Exact.of(dict(enumerate(chances))),
        "attacker_losses": Exact.of(dict(enumerate(reversed(chances)))),
    }
