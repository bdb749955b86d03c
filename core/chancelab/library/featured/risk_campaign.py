"""RISK: a campaign

Order: 5
Tags: dice, Markov chain, games
"""

from collections.abc import Sequence
from typing import NamedTuple

from chancelab import Count, Exact, IntegerList, Number, Params, SweepPreset, Trial, YesNo
from chancelab.library.featured import _risk
from chancelab.library.featured._risk import Invaded, Paired, Rules, Thrown, armies, battle
from chancelab.solvers.risk import battle as markov
from chancelab.solvers.risk.armies import check_armies, fighters, on_territory, reserve, retreat
from chancelab.solvers.risk.dice import MAX_ARMIES, Ruleset
from chancelab.solvers.risk.rule_sets import (
    MAX_TERRITORIES,
    OwnRules,
    battles,
    check_rules,
    own_sets,
    own_words,
)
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
        longest=MAX_TERRITORIES,
        label="Defending armies",
        help="The defenders of each territory, in the order attacked.",
        hint=lambda p: f"{armies(sum(p.territories))} in {territories(len(p.territories))}",
        first_high=_risk.FIRST_ARMIES,
    ),
    _risk.COUNTING,
    *_risk.BATTLE_RULES,
    OwnRules(
        "own_rules",
        "",
        label="Territories' own rules",
        help="Rule sets that hold in one territory, on top of the others: its place in the row, a colon, and "
        "the sets.",
        hint=lambda p: "" if p.own_rules else "Such as 2:capital, 4:wall+zombies",
        advanced=True,
        added=True,
    ),
]

MEASURES = [
    YesNo("conquered", "Every territory falls", yes="All are taken", no="The campaign falls short"),
    Count("taken", "Territories taken", span=lambda p: (0, len(p.territories))),
]

SWEEPS = [
    SweepPreset("As the attack grows", ("attackers=1..40",), ("conquered",), _risk.TO_THE_END),
    SweepPreset("How far it gets", ("attackers=1..40",), ("taken",), _risk.TO_THE_END),
]


def territories(count: int) -> str:
    return plural(count, "territory", "territories")


def check(p: Params) -> None:
    check_armies(p)
    check_rules(p)


def story(p: Params) -> str:
    count = len(p.territories)
    held = listed(p.territories) if count <= 8 else f"{sum(p.territories):,} in all"
    route = f"{territories(count)}{' in turn' if count > 1 else ''}, held by {held}"
    own = [f"{place} ({own_words(sets)})" for place, sets in enumerate(own_sets(p), 1) if sets]
    which = f"territory {listed(own)}" if len(own) <= 3 else territories(len(own))
    special = f" The rules differ in {which}." if own else ""
    return f"{_risk.battle_story(p, route)} One army stays in each territory that falls.{special}"


def opening(p: Params) -> str:
    defence = f"{plural(sum(p.territories), 'defender')} in {territories(len(p.territories))}"
    return f"{plural(p.attackers, 'attacker')} against {defence}."


class Campaign(NamedTuple):
    """Territory t is fought for under variants[kinds[t]], the first of which is `rules`."""

    attackers: int
    territories: Sequence[int]
    held_back: int
    rules: Rules
    variants: tuple[Rules, ...]
    kinds: Sequence[int]


def prepare(p: Params) -> Campaign:
    largest = {Ruleset.of(each): each for each in sorted(battles(p), key=lambda each: each.defenders)}
    rules = tuple(_risk.rules_for(each, fighters(p), each.defenders) for each in largest.values())
    kinds = [list(largest).index(Ruleset.of(each)) for each in battles(p)]
    return Campaign(p.attackers, p.territories, reserve(p), rules[0], rules, kinds)


class Outcome(NamedTuple):
    conquered: bool
    taken: int


def play(trial: Trial, game: Campaign) -> Outcome:
    attackers, taken = game.attackers - game.held_back, 0
    while attackers > game.rules.retreat and taken < len(game.territories):
        defenders = int(game.territories[taken])
        trial.show(Invaded(taken, attackers, defenders))
        if game.kinds[taken]:
            attackers, defenders, _ = battle(trial, game.variants[game.kinds[taken]], attackers, defenders)
        else:  # Counting is far quicker under rules that it can see are fixed.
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
    if retreat(p):
        spent = f"broken off at {armies(p.retreat_at)} or fewer"
    return f"The attack is {spent}, with {outcome.taken or 'none'} of {territories(count)} taken."


def passing(p: Params) -> list[tuple[Number, Number]]:
    """For each territory, the chance of getting past it and the chance of not."""
    return markov.passing(*markov.route(p))


def solve(p: Params) -> dict[str, Exact]:
    return {
        "conquered": Exact.chance(*passing(p)[-1]).same_as(f"taken == {len(p.territories)}"),
        "taken": Exact.of(dict(enumerate(markov.campaign(*markov.route(p))))),
    }


def outlook(p: Params, steps: Sequence[Invaded | Thrown | Paired]) -> list[Number]:
    positions = [(0, fighters(p), p.territories[0])]
    for step in steps:
        territory = step.territory if isinstance(step, Invaded) else positions[-1][0]
        positions.append((territory, step.attackers, step.defenders))
    return markov.outlook(*markov.route(p), positions)
