"""The odds desk: what a player wants to know about a battle, as plain data.

`p` is the parameters of a `risk` experiment. `odds`, `passages`, `least_attackers` and `survey` also take
those of a `risk-campaign`, which is a path. Every count of attackers is made as `p.attackers` is.
Whatever solves a battle may raise `TooHard`.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab.errors import InputError
from chancelab.model.params import Params
from chancelab.parsing import Number, parse_whole
from chancelab.solvers.risk import battle
from chancelab.solvers.risk.armies import fighters, on_territory, reserve, retreat, spent
from chancelab.solvers.risk.dice import MAX_ARMIES, Ruleset, counts, defending_dice
from chancelab.solvers.risk.plan import most_positions, plan_for, sights
from chancelab.solvers.risk.rule_sets import battles, held_by, own_sets
from chancelab.wording import listed, number, plural

TARGETS = (0.5, 0.8, 0.95)

_ROUNDING = 1e-12
_UNDERFLOW = 1e-290


class Chance(NamedTuple):
    """A probability and 1 minus it, each with its own digits: `wording.percent(*chance)`."""

    value: float
    complement: float


def _chance(value: Number, complement: Number) -> Chance:
    return Chance(float(value), float(complement))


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
        _chance(battle.total(won.values()), battle.total(holding.values())),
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
        Passage(defenders, own, _chance(*past), _mean_given(battle.possible(leg.won), reserve(p)))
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
        needed.append(Needed(target, least + reserve(p), _chance(won[least], lost[least]), len(enough) > 0))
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


def read_result(p: Params, attackers: str, defenders: str) -> tuple[int, int]:
    """The armies left, as typed. A side that is left blank has lost. Raises `InputError`."""
    return (
        parse_whole(attackers.strip() or spent(p), "In the result, the attackers", reserve(p), p.attackers),
        parse_whole(defenders.strip() or 0, "In the result, the defenders", 0, p.defenders),
    )


class Luck(NamedTuple):
    """The chance of exactly one result, and for each side the chance of that result or a worse one."""

    exactly: Chance
    attacker: Chance
    defender: Chance


def _by_margin(p: Params, chances: Mapping[battle.Position, Number]) -> dict[int, Number]:
    found: dict[int, Number] = {}
    for (attackers, defenders), chance in chances.items():
        margin = attackers - retreat(p) - defenders
        found[margin] = found.get(margin, 0) + chance
    return found


def _last_positions(p: Params) -> dict[battle.Position, Number]:
    start = Ruleset.of(p), fighters(p), p.defenders
    return {(left, 0): chance for left, chance in battle.result(*start).won.items()} | battle.failures(*start)


def endings(p: Params) -> dict[int, Number]:
    """The chance of each margin at the end: the attackers that could still fight, less the defenders."""
    return _by_margin(p, _last_positions(p))


class Judgement(NamedTuple):
    """A position's `margin` among the `margins` that the battle might have had at that point.

    That is its end if it is `over`, and else the first round by which as many armies have `fallen`.
    """

    luck: Luck
    margin: int
    margins: dict[int, Number]
    over: bool
    fallen: int

    @property
    def basis(self) -> str:
        if self.over:
            return "Among the ways in which this battle ends."
        fallen = plural(self.fallen, "army has", "armies have")
        aside = "" if self.luck.exactly.value else " No round ends just there under these rules."
        return f"Among the ways in which this battle stands once {fallen} fallen.{aside}"


def goes_on(p: Params, attackers_left: int, defenders_left: int) -> bool:
    """Whether the battle is not over with these armies. Raises `InputError` if it cannot come to them."""
    if spent(p) < attackers_left <= p.attackers and 0 < defenders_left <= p.defenders:
        return True
    margin_of(p, attackers_left, defenders_left)
    return False


def judge(p: Params, attackers_left: int, defenders_left: int) -> Judgement:
    """How the battle has gone, at its end or on the way. Raises `InputError` if it cannot come to this."""
    seen = (attackers_left - reserve(p), defenders_left)
    going = goes_on(p, attackers_left, defenders_left)
    margin = attackers_left - spent(p) - defenders_left
    start = Ruleset.of(p), fighters(p), p.defenders
    positions = battle.standings(*start, sum(seen)) if going else _last_positions(p)
    margins = _by_margin(p, positions)
    others = battle.total(chance for position, chance in positions.items() if position != seen)
    luck = luck_among(margins, margin)._replace(exactly=_chance(positions.get(seen, 0), others))
    return Judgement(luck, margin, margins, not going, fighters(p) + p.defenders - sum(seen))


def luck(p: Params, attackers_left: int, defenders_left: int) -> Luck:
    """How unlucky was that? See `judge`."""
    return judge(p, attackers_left, defenders_left).luck


def margin_of(p: Params, attackers_left: int, defenders_left: int) -> int:
    """Raises `InputError` unless these armies are the end of this battle."""
    lowest = max(reserve(p), spent(p) + 1 - min(p.attack_dice, defending_dice(p)))
    conquest = defenders_left == 0 and spent(p) < attackers_left <= p.attackers
    if not conquest and not (lowest <= attackers_left <= spent(p) and 0 < defenders_left <= p.defenders):
        beaten = f"only the {reserve(p):,} held back" if reserve(p) else "no attacker that can fight"
        if retreat(p):
            beaten = (
                f"{lowest:,} to {spent(p):,} attackers" if lowest < spent(p) else plural(lowest, "attacker")
            )
        elif on_territory(p) and reserve(p) == 1:
            beaten = "only the army that stays behind"
        raise InputError(
            f"That is not how this battle can end: it leaves either no defender or {beaten}, but not both, "
            "and neither side gains armies."
        )
    return attackers_left - spent(p) - defenders_left


def luck_among(chances: Mapping[int, Number], seen: int) -> Luck:
    below = battle.total(chance for margin, chance in chances.items() if margin < seen)
    above = battle.total(chance for margin, chance in chances.items() if margin > seen)
    same = chances.get(seen, 0)
    return Luck(
        _chance(same, battle.total([below, above])),
        _chance(battle.total([below, same]), above),
        _chance(battle.total([above, same]), below),
    )


class Grid(NamedTuple):
    """The chances of conquest and of failure by [attackers, defenders]. Both count from 0."""

    conquest: NDArray[np.float64]
    failure: NDArray[np.float64]

    def at(self, attackers: int, defenders: int) -> Chance:
        return _chance(self.conquest[attackers, defenders], self.failure[attackers, defenders])


def grid(p: Params, attackers: int, defenders: int) -> Grid:
    """Every battle up to this size under the rules of `p`. An attack that is all reserve fails."""
    fighting = np.maximum(np.arange(attackers + 1) - reserve(p), 0)
    size = (Ruleset.of(p), max(int(fighting[-1]), retreat(p) + 1), defenders)
    return Grid(*(battle.chances(*size, conquest=side)[fighting] for side in (True, False)))


class Reply(NamedTuple):
    """How many `dice` answer an attack with these highest dice, and the chance of such an attack."""

    attack: tuple[int, ...]
    dice: int
    chance: Fraction


def policy(p: Params) -> list[Reply]:
    """What the defence of `p` does in the first round, from the strongest attack down."""
    rules, attackers = Ruleset.of(p), fighters(p)
    plan = plan_for(rules, attackers, p.defenders)
    attacks, weights, _ = sights(rules, min(attackers, rules.attack_dice))
    replies = zip(attacks.tolist(), plan.dice[plan.table[-1, -1]].tolist(), weights.tolist(), strict=False)
    throws = int(weights.sum())
    return [Reply(tuple(attack), dice, Fraction(ways, throws)) for attack, dice, ways in replies][::-1]


def policy_text(replies: Sequence[Reply]) -> str:
    """A policy in one sentence, or nothing if it is too intricate for that."""
    fewest, most = min(reply.dice for reply in replies), max(reply.dice for reply in replies)
    if fewest == most:
        return f"Throw {plural(most, 'die', 'dice')}, whatever the attack."
    if any(fewest < reply.dice < most for reply in replies):
        return ""
    strong = [reply.attack for reply in replies if reply.dice == fewest]
    throw, rest = f"Throw {plural(fewest, 'die', 'dice')}", f"otherwise {most}."
    for place, rank in zip(range(len(strong[0])), ("", "second-", "third-", "fourth-"), strict=False):
        least = min(attack[place] for attack in strong)
        if sum(reply.attack[place] >= least for reply in replies) == len(strong):
            more = " or more" if least < replies[0].attack[0] else ""
            return f"{throw} if the attacker's {rank}highest is {least}{more}; {rest}"
    if len(strong) > 8:
        return ""
    return f"{throw} against {listed([attack_text(attack) for attack in strong])}; {rest}"


def attack_text(attack: Sequence[int]) -> str:
    return "-".join(map(str, attack))


class Throw(NamedTuple):
    """One pairing of dice. ways[k] counts the equally likely throws in which the defender loses k armies."""

    attack_dice: int
    defence_dice: int
    ways: tuple[int, ...]

    @property
    def chances(self) -> tuple[Fraction, ...]:
        return tuple(Fraction(ways, sum(self.ways)) for ways in self.ways)

    @property
    def defender_losses(self) -> Fraction:
        return sum((losses * chance for losses, chance in enumerate(self.chances)), Fraction(0))

    @property
    def attacker_losses(self) -> Fraction:
        return len(self.ways) - 1 - self.defender_losses

    @property
    def defender_share(self) -> Fraction:
        """The share of all the armies lost that are the defender's: the lower, the better the trade."""
        return self.defender_losses / (len(self.ways) - 1)


class OneOrTwo(NamedTuple):
    """One defending die and two, against 1, 2 and 3 attacking dice."""

    one: tuple[Throw, ...]
    two: tuple[Throw, ...]

    @property
    def gains(self) -> tuple[Fraction, ...]:
        """What the second die adds to the defender's chance of losing nothing."""
        return tuple(two.chances[0] - one.chances[0] for one, two in zip(self.one, self.two, strict=True))

    @property
    def mean_gain(self) -> Fraction:
        return sum(self.gains, Fraction(0)) / len(self.gains)


def one_die_or_two(p: Params) -> OneOrTwo:
    """The table for the sides, ties and modifier of `p`, which may belong to any RISK puzzle."""
    rules = Ruleset.of(p)
    return OneOrTwo(*(tuple(Throw(a, d, tuple(counts(rules, a, d))) for a in (1, 2, 3)) for d in (1, 2)))
