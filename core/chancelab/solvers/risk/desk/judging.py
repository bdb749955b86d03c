"""During and after a battle: how lucky each side has been."""

from collections.abc import Mapping
from typing import NamedTuple

from chancelab.errors import InputError
from chancelab.model.params import Params
from chancelab.parsing import Number, parse_whole
from chancelab.solvers.risk import battle
from chancelab.solvers.risk.armies import fighters, on_territory, reserve, retreat, spent
from chancelab.solvers.risk.desk.chance import Chance
from chancelab.solvers.risk.dice import Ruleset, defending_dice
from chancelab.wording import plural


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
    luck = luck_among(margins, margin)._replace(exactly=Chance.of(positions.get(seen, 0), others))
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
        Chance.of(same, battle.total([below, above])),
        Chance.of(battle.total([below, same]), above),
        Chance.of(battle.total([above, same]), below),
    )
