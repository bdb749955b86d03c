"""Before a battle: how it will end, and how many attackers it takes."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab.model.params import Params
from chancelab.parsing import Number
from chancelab.solvers.risk import battle
from chancelab.solvers.risk.armies import reserve, retreat
from chancelab.solvers.risk.desk.chance import Chance
from chancelab.solvers.risk.desk.defending import Throw
from chancelab.solvers.risk.dice import MAX_ARMIES, Ruleset, counts
from chancelab.solvers.risk.plan import most_positions
from chancelab.solvers.risk.rule_sets import battles, held_by, own_sets
from chancelab.wording import number

TARGETS = (0.5, 0.8, 0.95)

_ROUNDING = 1e-12
_UNDERFLOW = 1e-290


class Odds(NamedTuple):
    """A battle's outcome. The counts are means.

    A mean given a conquest, or given a hold, is None if that cannot happen or is too rare for floats.
    """

    conquest: Chance
    attackers_left: float
    attackers_given_conquest: float | None
    defenders_left: float
    defenders_given_hold: float | None
    rounds: float


def _mean(chances: Mapping[int, Number]) -> float:
    return math.fsum(armies * chance for armies, chance in chances.items())


def _mean_given(chances: Mapping[int, Number], held_back: int = 0) -> float | None:
    chance = float(battle.total(chances.values()))
    if len(chances) == 1:
        return float(held_back + next(iter(chances)))
    return held_back + _mean(chances) / chance if chance > _UNDERFLOW else None


def odds(p: Params) -> Odds:
    """On a path, the attackers are those at the front, and the defenders those of all the territories."""
    route = battle.route(p)
    legs, held = battle.march(*route), route[2]
    ends: list[tuple[int, int, Number]] = []
    for place, leg in enumerate(legs):
        beyond = sum(held[place + 1 :])
        ends += ((a + 1, held[place] + beyond, c) for a, c in battle.possible(leg.unfought).items())
        for short, row in enumerate(leg.stopped):
            ends += ((retreat(p) - short, d + beyond, c) for d, c in battle.possible(row).items())
    won = battle.possible(legs[-1].won)
    holding: dict[int, Number] = {}
    for _, defenders, chance in ends:
        holding[defenders] = holding.get(defenders, 0) + chance
    return Odds(
        Chance.of(battle.total(won.values()), battle.total(holding.values())),
        reserve(p) + _mean(won) + math.fsum(attackers * chance for attackers, _, chance in ends),
        _mean_given(won, reserve(p)),
        _mean(holding),
        _mean_given(holding),
        float(sum(leg.rounds for leg in legs)),
    )


class Passage(NamedTuple):
    """One territory of a path: the chance of getting `past` it, and the mean attackers left if so."""

    defenders: int
    own_rules: str
    past: Chance
    attackers_given_past: float | None


def passages(p: Params) -> list[Passage]:
    route = battle.route(p)
    parts = zip(route[2], own_sets(p), battle.passing(*route), battle.march(*route), strict=True)
    return [
        Passage(defenders, own, Chance.of(*past), _mean_given(battle.possible(leg.won), reserve(p)))
        for defenders, own, past, leg in parts
    ]


class Needed(NamedTuple):
    """The fewest attackers with at least the `target` chance of conquest, and the chance that they have.

    If `enough` is false, it takes more than `attackers`, the most that could be tried.
    """

    target: float
    attackers: int
    chance: Chance
    enough: bool

    @property
    def text(self) -> str:
        return f"{'' if self.enough else 'over '}{self.attackers:,}"


def reaches(chance: Any, target: float) -> Any:
    """Whether a chance, or each of an array of them, is at least `target` but for rounding."""
    return chance >= target - _ROUNDING


def least_attackers(p: Params, targets: Sequence[float] = TARGETS) -> list[Needed]:
    return survey(p, range(0), range(0), targets)[0]


def _ample(p: Params) -> int:
    """A guess at enough attackers, from the mean losses of a round."""
    cost = 0.0
    for each in battles(p):
        rules = Ruleset.of(each)
        throw = Throw(0, 0, tuple(counts(rules, rules.attack_dice, rules.defence_dice)))
        share = float(throw.attacker_losses / throw.defender_losses) if throw.defender_losses else 1
        cost += 1 + each.defenders * share * (1.2 if rules.defence in ("threshold", "optimal") else 1)
    return retreat(p) + round(cost + 4 * math.sqrt(cost)) + 20


def survey(
    p: Params, attackers: range, defenders: range, targets: Sequence[float] = TARGETS
) -> tuple[list[Needed], "Grid"]:
    """The fewest attackers, and the chances by the places in these ranges, which one sweep gives together.

    On a path, the `defenders` stand in its first territory.
    """
    rules, _, (first, *rest) = battle.route(p)
    held, fighting = (max([first, *defenders]), *rest), np.maximum(np.array(attackers, int) - reserve(p), 0)
    limits = (most_positions(Ruleset.of(each)) // count for each, count in zip(battles(p), held, strict=True))
    most = max(min(MAX_ARMIES - reserve(p), *limits), retreat(p) + 1)
    size = max([min(most, _ample(p)), *fighting.tolist()])
    while True:
        found = {d: sides for _, d, sides in battle.prospects(rules, size, held, [{first, *defenders}])}
        won, lost = found[first]
        if size >= most or reaches(won[-1], max(targets)):
            break
        size = min(most, 2 * size)
    needed = []
    for target in targets:
        enough = np.flatnonzero(reaches(won[1:], target))
        least = int(enough[0]) + 1 if len(enough) else size
        needed.append(Needed(target, least + reserve(p), Chance.of(won[least], lost[least]), len(enough) > 0))
    return needed, Grid(*(np.array([found[d][side, fighting] for d in defenders]).T for side in (0, 1)))


def outcome_words(p: Params) -> tuple[str, str]:
    if held_by(p)[1:]:
        return "Every territory falls", "The attack falls short"
    return "The territory falls", "The territory holds"


def mean_text(mean: float | None) -> str:
    return "–" if mean is None else number(mean, 4)


def highlights(p: Params) -> dict[str, str]:
    """More exact results for the results card."""
    needed = (each.text.replace("over ", ">") for each in least_attackers(p))
    return {
        f"Armies for {' / '.join(f'{100 * target:g}' for target in TARGETS)}%": " / ".join(needed),
        "Attackers left, if it falls": mean_text(odds(p).attackers_given_conquest),
    }


class Grid(NamedTuple):
    """The chances of conquest and of failure by [attackers, defenders]. Both count from 0."""

    conquest: NDArray[np.float64]
    failure: NDArray[np.float64]

    def at(self, attackers: int, defenders: int) -> Chance:
        return Chance.of(self.conquest[attackers, defenders], self.failure[attackers, defenders])


def grid(p: Params, attackers: int, defenders: int) -> Grid:
    """Every battle up to this size under the rules of `p`. An attack that is all reserve fails."""
    fighting = np.maximum(np.arange(attackers + 1) - reserve(p), 0)
    size = (Ruleset.of(p), max(int(fighting[-1]), retreat(p) + 1), defenders)
    return Grid(*(battle.chances(*size, conquest=side)[fighting] for side in (True, False)))
