"""The defender's choice of how many dice to throw."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from chancelab.model.params import Params
from chancelab.solvers.risk.armies import fighters
from chancelab.solvers.risk.dice import Ruleset, counts
from chancelab.solvers.risk.plan import plan_for, sights
from chancelab.wording import listed, plural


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
