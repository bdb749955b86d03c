"""RISK: a campaign

Order: 5
Tags: dice, Markov chain, games
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from chancelab import Count, Exact, IntegerList, Number, Params, SweepPreset, Trial, YesNo
from chancelab.library.featured import _risk
from chancelab.library.featured._risk import Invaded, Paired, Rules, Thrown, armies, battle
from chancelab.solvers.risk import battle as markov
from chancelab.solvers.risk.armies import check_armies, fighters, on_territory, reserve
from chancelab.solvers.risk.dice import MAX_ARMIES, Ruleset
from chancelab.wording import listed, plural

CREDIT = "The board game RISK."
QUESTION = "How often does every territory fall?"
HISTOGRAM = "taken"
PRESETS = _risk.PRESETS

PARAMETERS = [
    _risk.attacking_armies(20),
    IntegerList(
        "territories",
        (3, 4, 1, 10),
        1,
        MAX_ARMIES,
        longest=42,
        label="Defending armies",
        help="The defenders of each territory, in the order attacked.",
        hint=lambda p: f"{armies(sum(p.territories))} in {territories(len(p.territories))}",
    ),
    _risk.COUNTING,
    *_risk.BATTLE_RULES,
]

MEASURES = [
    YesNo("conquered", "Every territory falls", yes="All are taken", no="The campaign falls short"),
    Count("taken", "Territories taken", span=lambda p: (0, len(p.territories))),
]

SWEEPS = [
    SweepPreset("As the attack grows", ("attackers=1..40",), ("conquered",), {"stop_at": 0}),
    SweepPreset("How far it gets", ("attackers=1..40",), ("taken",), {"stop_at": 0}),
]


def territories(count: int) -> str:
    return plural(count, "territory", "territories")


def check(p: Params) -> None:
    check_armies(p)


def story(p: Params) -> str:
    count = len(p.territories)
    held = listed(p.territories) if count <= 8 else f"{sum(p.territories):,} in all"
    route = f"{territories(count)}{' in turn' if count > 1 else ''}, held by {held}"
    return f"{_risk.battle_story(p, route)} One army stays in each territory that falls."


def opening(p: Params) -> str:
    defence = f"{plural(sum(p.territories), 'defender')} in {territories(len(p.territories))}"
    return f"{plural(p.attackers, 'attacker')} against {defence}."


class Campaign(NamedTuple):
    attackers: int
    territories: Sequence[int]
    held_back: int
    rules: Rules


def prepare(p: Params) -> Campaign:
    rules = _risk.rules_for(p, fighters(p), max(p.territories))
    return Campaign(p.attackers, p.territories, reserve(p), rules)


class Outcome(NamedTuple):
    conquered: bool
    taken: int


def play(trial: Trial, game: Campaign) -> Outcome:
    attackers, taken = game.attackers - game.held_back, 0
    while attackers > 0 and taken < len(game.territories):
        defenders = int(game.territories[taken])
        trial.show(Invaded(taken, attackers, defenders))
        attackers, defenders, _ = battle(trial, game.rules, attackers, defenders)
        if defenders == 0:
            taken += 1
            attackers -= 1  # One army stays to hold the territory.
    return Outcome(taken == len(game.territories), taken)


def verdict(p: Params, outcome: Outcome) -> str:
    count = len(p.territories)
    if outcome.conquered:
        return "The territory falls." if count == 1 else f"All {count} territories fall."
    spent = "down to its last army" if on_territory(p) else "out of armies"
    if reserve(p) > on_territory(p):
        spent = f"down to its reserve of {p.stop_at:,}"
    return f"The attack is {spent}, with {outcome.taken or 'none'} of {territories(count)} taken."


def _route(p: Params) -> tuple[Ruleset, int, tuple[int, ...]]:
    return Ruleset.of(p), fighters(p), p.territories


def passing(p: Params) -> list[tuple[Number, Number]]:
    """For each territory, the chance of getting past it and the chance of not."""
    return markov.passing(*_route(p))


def solve(p: Params) -> dict[str, Exact]:
    return {
        "conquered": Exact.chance(*passing(p)[-1]).same_as(f"taken == {len(p.territories)}"),
        "taken": Exact.of(dict(enumerate(markov.campaign(*_route(p))))),
    }


def outlook(p: Params, steps: Sequence[Invaded | Thrown | Paired]) -> list[Number]:
    positions = [(0, fighters(p), p.territories[0])]
    for step in steps:
        territory = step.territory if isinstance(step, Invaded) else positions[-1][0]
        positions.append((territory, step.attackers, step.defenders))
    along = partial(markov.campaign_chances, *_route(p), positions)
    return markov.vouched(along(), partial(along, conquest=False))
