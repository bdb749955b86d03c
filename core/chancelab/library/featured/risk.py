"""RISK: a battle

Order: 4
Tags: dice, Markov chain, games
"""

from collections.abc import Sequence
from typing import NamedTuple

from chancelab import Count, Exact, Goal, Integer, Number, Params, SweepPreset, Trial, YesNo
from chancelab.library.featured import _risk
from chancelab.library.featured._risk import Paired, Rules, Thrown, armies, battle
from chancelab.solvers.risk import battle as markov
from chancelab.solvers.risk.armies import bystanders, check_armies, fighters, reserve, retreat
from chancelab.solvers.risk.dice import MAX_ARMIES, Ruleset
from chancelab.solvers.risk.rule_sets import check_rules
from chancelab.wording import plural

CREDIT = "The board game RISK. The Markov chain follows Jason Osborne (2003)."
QUESTION = "How often does the territory fall?"
HISTOGRAM = "margin"
PRESETS = _risk.PRESETS

PARAMETERS = [
    _risk.attacking_armies(10),
    Integer("defenders", 10, 1, MAX_ARMIES, label="Defending armies", first_high=_risk.FIRST_ARMIES),
    _risk.COUNTING,
    *_risk.BATTLE_RULES,
]

MEASURES = [
    YesNo("conquered", "The territory falls", yes="A conquest", no="A failed attack"),
    Count(
        "attackers_left",
        "Attackers left",
        help="Any that were held back are included, and with counting=territory so is the one that stays.",
        limits=lambda p: (reserve(p), p.attackers),
    ),
    Count("defenders_left", "Defenders left", limits=lambda p: (0, p.defenders)),
    Count("rounds", "Rounds", limits=lambda p: (1, fighters(p) + p.defenders - 1)),
    Count(
        "margin",
        "How battles end",
        help="The attackers left after a conquest; otherwise minus the defenders left.",
        limits=lambda p: (-p.defenders, p.attackers),
        sides=("defenders left", "attackers left"),
        averaged=False,
    ),
]

GOAL = Goal("conquered")

SWEEPS = [
    SweepPreset("As the attack grows", ("attackers=1..30",), ("conquered",), _risk.TO_THE_END),
    SweepPreset("Equal armies", ("attackers,defenders=1..30",), ("conquered",), _risk.TO_THE_END),
    SweepPreset("Both armies", ("attackers=1..20", "defenders=1..20"), ("conquered",), _risk.TO_THE_END),
    SweepPreset(
        "The four defences",
        ("attackers,defenders=1..30", "defence=most,one,threshold,optimal"),
        ("conquered",),
        _risk.TO_THE_END,
    ),
]


def check(p: Params) -> None:
    check_armies(p)
    check_rules(p)


def story(p: Params) -> str:
    return _risk.battle_story(p, f"{p.defenders:,}")


def opening(p: Params) -> str:
    attack = plural(fighters(p) + bystanders(p), "attacker")
    return f"{attack} against {plural(p.defenders, 'defender')}{_risk.reserve_text(p)}."


class Battle(NamedTuple):
    attackers: int
    defenders: int
    held_back: int
    rules: Rules


def prepare(p: Params) -> Battle:
    rules = _risk.rules_for(p, fighters(p), p.defenders)
    return Battle(p.attackers, p.defenders, reserve(p), rules)


class Outcome(NamedTuple):
    conquered: bool
    attackers_left: int
    defenders_left: int
    rounds: int
    margin: int


def play(trial: Trial, game: Battle) -> Outcome:
    fighting = game.attackers - game.held_back
    survivors, defenders, rounds = battle(trial, game.rules, fighting, game.defenders)
    attackers = survivors + game.held_back
    conquered = defenders == 0
    return Outcome(conquered, attackers, defenders, rounds, margin=attackers if conquered else -defenders)


def verdict(p: Params, outcome: Outcome) -> str:
    rounds = plural(outcome.rounds, "round")
    if outcome.conquered:
        return f"The territory falls after {rounds}, with {plural(outcome.attackers_left, 'attacker')} left."
    held = f"The territory holds after {rounds}, with {plural(outcome.defenders_left, 'defender')} left."
    if retreat(p):
        return f"{held} The attack breaks off with {armies(outcome.attackers_left)}."
    return f"{held} The attack stops at {armies(p.stop_at)}." if p.stop_at else held


def solve(p: Params) -> dict[str, Exact]:
    position = (Ruleset.of(p), fighters(p), p.defenders)
    result = markov.result(*position)
    won = {left + reserve(p): chance for left, chance in result.won.items()}
    beaten = {left + reserve(p): chance for left, chance in markov.beaten(*position).items()}
    attackers_left = Exact.of(beaten | won)
    if len(beaten) == 1:
        attackers_left.same_as(f"(margin >= 0) * margin + (margin < 0) * {min(beaten)}")
    return {
        "conquered": Exact.chance(result.conquest, result.failure).same_as("margin >= 0"),
        "attackers_left": attackers_left,
        "defenders_left": Exact.of({0: result.conquest} | result.held).same_as("(margin < 0) * -margin"),
        "rounds": Exact(result.rounds, lambda: markov.lengths(*position)),
        "margin": Exact.of({-left: chance for left, chance in reversed(result.held.items())} | won),
    }


def outlook(p: Params, steps: Sequence[Thrown | Paired]) -> list[Number]:
    """The chance goes by the armies on the board, so it moves when they fall."""
    positions = [(0, fighters(p), p.defenders), *((0, step.attackers, step.defenders) for step in steps)]
    return markov.outlook(*markov.route(p), positions)
