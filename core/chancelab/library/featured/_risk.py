"""The rules of RISK that its three puzzles share: their parameters, their steps, a throw and a battle."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab import Choice, Flag, Integer, Parameter, Params, Roll, Trial
from chancelab.solvers.risk.armies import bystanders, on_territory, reserve, retreat
from chancelab.solvers.risk.dice import MAX_ARMIES, Ruleset, defending_dice
from chancelab.solvers.risk.plan import plan_for, sight_index
from chancelab.solvers.risk.rule_sets import RULE_SETS, own_sets, own_words
from chancelab.wording import listed, plural

LONGEST_CAPTION = 120
_SIDES = "two three four five six seven eight nine ten eleven twelve"

_DEFENCES = ("1 die", "2 dice", "3 dice", "4 dice")

PRESETS = RULE_SETS
FIRST_ARMIES = 1000
"""The most that a lesson of format 1 may have on a side."""

DICE_RULES: list[Parameter] = [
    Integer("attack_sides", 6, 2, 12, label="Sides on attacking dice", advanced=True),
    Integer("defence_sides", 6, 2, 12, label="Sides on defending dice", advanced=True),
    Choice("ties", "defender", ("defender", "attacker"), label="A tie goes to", advanced=True),
    Choice(
        "modifier",
        "none",
        ("none", "bunker", "ammo-shortage", "fortification"),
        help="A bunker adds 1 to the defender's top die, an ammo shortage takes 1 from it, and a "
        "fortification adds 1 to every defending die. No die leaves its range, and they are sorted again.",
        advanced=True,
    ),
]

BATTLE_RULES: list[Parameter] = [
    Choice(
        "defence",
        "most",
        {
            "most": "The most dice",
            "one": "One die",
            "threshold": "One die if outrolled",
            "optimal": "The best number",
        },
        label="Defender throws",
        help="With threshold, the defender sees the attack and throws one die if its second-highest is "
        "above 3. With optimal, the defender sees it and throws whatever makes conquest least likely.",
        strategy=True,
    ),
    Integer(
        "stop_at",
        0,
        0,
        MAX_ARMIES - 1,
        label="Attackers held back",
        help="The attack stops when it is down to this many armies. They throw no dice.",
        hint=lambda p: "Counting the one that must stay" if on_territory(p) and p.stop_at else "",
        below="attackers",
        advanced=True,
        first_high=FIRST_ARMIES - 1,
    ),
    Integer(
        "retreat_at",
        0,
        0,
        MAX_ARMIES - 1,
        label="Retreat at",
        help="The attack throws all the dice allowed, and breaks off when it has this many armies or fewer.",
        hint=lambda p: "Counting the one that must stay" if on_territory(p) and p.retreat_at else "",
        below="attackers",
        advanced=True,
        added=True,
    ),
    Integer("attack_dice", 3, 1, 4, label="Most attacking dice", advanced=True),
    Integer("defence_dice", 2, 1, 4, label="Most defending dice", advanced=True),
    *DICE_RULES,
    Flag(
        "wall",
        False,
        label="Behind a wall",
        help="The defender may throw one more die, given an army for it.",
        advanced=True,
        added=True,
    ),
]

TO_THE_END = {"stop_at": 0, "retreat_at": 0}
"""For sweeps that begin with one attacker."""

COUNTING = Choice(
    "counting",
    "fighting",
    {"fighting": "Those that can fight", "territory": "All on the territory"},
    label="Attackers counted",
    help="One army must stay behind. With territory, every count of attackers includes it; with fighting, "
    "none does. Changing this keeps the number of attackers, and changes what it means.",
)


def attacking_armies(default: int) -> Integer:
    return Integer(
        "attackers",
        default,
        1,
        MAX_ARMIES,
        label="Attacking armies",
        help="The armies that can fight, unless counting is territory. The territory holds one more, which "
        "must stay behind.",
        hint=_other_count,
        first_high=FIRST_ARMIES,
    )


def _other_count(p: Params) -> str:
    other = f"{p.attackers - 1:,} can fight" if on_territory(p) else f"{p.attackers + 1:,} on the territory"
    return f"{other}; one stays behind"


def reserve_text(p: Params) -> str:
    """Words to follow a count of attackers and defenders."""
    if not on_territory(p):
        return f", with {p.stop_at:,} more held back" if p.stop_at else ""
    return (
        f", and {p.stop_at:,} of the attackers are held back" if p.stop_at > 1 else ", and one stays behind"
    )


def armies(count: int) -> str:
    return plural(count, "army", "armies")


def dice(count: int, sides: int = 6) -> str:
    kind = "" if sides == 6 else f"{_SIDES.split()[sides - 2]}-sided "
    return plural(count, f"{kind}die", f"{kind}dice")


def pairing_story(p: Params) -> str:
    modifier = {
        "none": "",
        "bunker": " A bunker adds 1 to the defender's top die.",
        "ammo-shortage": " An ammo shortage takes 1 from the defender's top die.",
        "fortification": " A fortification adds 1 to every defending die.",
    }[p.modifier]
    pairing = "The highest dice pair off, the lower of each pair loses an army"
    return f"{pairing}, and the {p.ties} wins ties.{modifier}"


def battle_story(p: Params, target: str) -> str:
    """`target` is what the armies attack."""
    place = " on the territory" if on_territory(p) else ""
    verb = "attacks" if p.attackers == 1 else "attack"
    most = 1 if p.defence == "one" else defending_dice(p)
    attack = ("up to " if p.attack_dice > 1 else "") + dice(p.attack_dice, p.attack_sides)
    defence = most if p.attack_sides == p.defence_sides else dice(most, p.defence_sides)
    choice = {
        "threshold": " The defender throws only one if at least two attacking dice are above 3.",
        "optimal": " The defender sees the attack, then throws the best number.",
    }.get(p.defence if most > 1 else "", "")
    stop = f" The attack stops when it is down to {armies(reserve(p))}." if p.stop_at else ""
    if retreat(p):
        held = f", counting the {p.stop_at:,} held back" if p.stop_at > on_territory(p) else ""
        stop = f" The attack breaks off at {armies(p.retreat_at)} or fewer{held}."
    wall = " behind a wall" if p.wall else ""
    throws = f"{armies(p.attackers)}{place} {verb} {target}, with {attack} against {defence}{wall}."
    return f"{throws}{choice} {pairing_story(p)}{stop}"


def losses_text(attacker_losses: int, defender_losses: int) -> str:
    attacker, defender = (("", "one", "two", "three", "four")[n] for n in (attacker_losses, defender_losses))
    if attacker == defender:
        return f"each side loses {attacker}"
    if attacker and defender:
        return f"the attacker loses {attacker} and the defender {defender}"
    return f"the attacker loses {attacker}" if attacker else f"the defender loses {defender}"


class Invaded(NamedTuple):
    """A campaign's next battle begins. `territory` counts from 0, and `attackers` leaves out the reserve."""

    territory: int
    attackers: int
    defenders: int

    def caption(self, p: Params) -> str:
        moved = "One army stays behind. " if self.territory else ""
        place = f"In territory {self.territory + 1} of {len(p.territories)}"
        if own := own_sets(p)[self.territory]:
            place += f" ({own_words(own)})"
        sides = f"{armies(self.attackers + bystanders(p))} against {self.defenders:,}"
        return f"{moved}{place} it is {sides}{reserve_text(p) if reserve(p) > on_territory(p) else ''}."


class Attacked(NamedTuple):
    """In a battle that someone plays, the attack lands before the defender chooses."""

    round: int
    attackers: int
    defenders: int
    attack: tuple[int, ...]

    def caption(self, p: Params) -> str:
        return f"Round {self.round:,}: the attacker throws {listed(self.attack)}."


class Thrown(NamedTuple):
    """The dice as they land, before any modifier. The armies are those that can fight before the round."""

    round: int
    attackers: int
    defenders: int
    attack: tuple[int, ...]
    defence: tuple[int, ...]

    def caption(self, p: Params) -> str:
        opening = f"Round {self.round:,}: the" if hasattr(p, "attackers") else "The"
        attack = f"{opening} attacker throws {listed(self.attack)}"
        chooses = getattr(p, "defence", "") in ("threshold", "optimal")
        if chooses and defending_dice(p) > len(self.defence) < self.defenders:
            fewer = dice(len(self.defence))
            return f"{attack}. Seeing that, the defender throws only {fewer}: {listed(self.defence)}."
        return f"{attack}; the defender throws {listed(self.defence)}."


_FACES = "ones twos threes fours fives sixes sevens eights nines tens elevens twelves"


class Paired(NamedTuple):
    """The dice sorted and compared. `natural` is `defence` before the modifier; armies are after losses."""

    round: int
    attackers: int
    defenders: int
    attack: tuple[int, ...]
    defence: tuple[int, ...]
    natural: tuple[int, ...]
    attacker_losses: int
    defender_losses: int

    def caption(self, p: Params) -> str:
        pairs = list(zip(self.attack, self.defence, strict=False))
        # A word comes between any two numbers, or they would read as one list or one decimal.
        results = [f"{a} {'beats' if a > d else 'loses to'} {d}" for a, d in pairs if a != d]
        clear = ", then ".join(filter(None, [" and ".join(results[:2]), " and ".join(results[2:])]))
        tied = listed(list(dict.fromkeys(_FACES.split()[a - 1] for a, d in pairs if a == d)))
        # A territory may have its own rules, so these words go by what happened.
        favoured = "attacker" if self.defender_losses > sum(a > d for a, d in pairs) else "defender"
        ties = tied and f"The {tied} tie, and a tie goes to the {favoured}"
        changed = ""
        if self.defence != self.natural:
            cause = "territory's rule" if getattr(p, "own_rules", "") else p.modifier.replace("-", " ")
            changed = f"The {cause} makes the defence {listed(self.defence)}"
            clear = clear and f"Now {clear}"
        wordings = (
            (changed, clear, ties),
            (changed, clear, tied and f"The {tied} tie"),
            (changed, f"The attack wins {self.defender_losses} of {plural(len(pairs), 'pair')}"),
            (changed,),
        )
        losses = losses_text(self.attacker_losses, self.defender_losses)
        captions = [f"{'. '.join(filter(None, parts))}: {losses}." for parts in wordings]
        return next(caption for caption in captions if len(caption) <= LONGEST_CAPTION)


class Modifier(IntEnum):
    NONE = 0
    BUNKER = 1
    AMMO_SHORTAGE = 2
    FORTIFICATION = 3


class Defence(IntEnum):
    MOST = 0
    ONE = 1
    THRESHOLD = 2
    OPTIMAL = 3


class Advice(NamedTuple):
    """Optimal defence, worked out beforehand: throw dice[rows[attackers, defenders], sights[attack]]."""

    rows: NDArray[np.int32]
    sights: NDArray[np.int16]
    dice: NDArray[np.uint8]


class Rules(NamedTuple):
    attack_dice: int
    defence_dice: int
    attack_sides: int
    defence_sides: int
    attacker_wins_ties: bool
    modifier: Modifier
    defence: Defence
    advice: Advice
    retreat: int


def rules_for(p: Params, attackers: int, defenders: int) -> Rules:
    """The rules for battles of up to this size. Raises `TooHard` if optimal defence is out of reach."""
    given = Ruleset.of(p)
    advice = Advice(np.zeros((1, 1), np.int32), np.zeros(1, np.int16), np.ones((1, 1), np.uint8))
    if given.defence == "optimal":
        plan = plan_for(given, attackers, defenders)
        advice = Advice(plan.rows, sight_index(given), plan.dice)
    modifier, defence = Modifier[given.modifier.upper().replace("-", "_")], Defence[given.defence.upper()]
    sizes = (p.attack_dice, given.defence_dice, p.attack_sides, p.defence_sides)
    return Rules(*sizes, p.ties == "attacker", modifier, defence, advice, given.retreat)


def battle(trial: Trial, rules: Rules, attackers: int, defenders: int) -> tuple[int, int, int]:
    """Fight until the territory falls or the attack ends. Gives each side's armies, and the rounds."""
    rounds = 0
    while attackers > rules.retreat and defenders > 0:
        rounds += 1
        attackers, defenders = throw(trial, rules, rounds, attackers, defenders)
    return attackers, defenders, rounds


def throw(trial: Trial, rules: Rules, number: int, attackers: int, defenders: int) -> tuple[int, int]:
    """One round. Gives the attackers and the defenders left after it."""
    attack = trial.sorted_dice(min(rules.attack_dice, attackers), rules.attack_sides)
    if trial.playing:
        count = your_defence(trial, rules, number, attack, attackers, defenders)
    else:
        count = dice_to_defend(rules, attack, attackers, defenders)
    natural = trial.sorted_dice(count, rules.defence_sides)
    if trial.showing:
        landed = tuple(attack) if trial.playing else as_thrown(trial, attack)
        trial.show(Thrown(number, attackers, defenders, landed, as_thrown(trial, natural)))
    defence = modified(natural, rules)

    # The highest dice pair off, and the loser of each pair loses an army.
    pairs = min(len(attack), len(defence))
    defender_losses = attack.beats(defence, rules.attacker_wins_ties)
    attacker_losses = pairs - defender_losses
    attackers -= attacker_losses
    defenders -= defender_losses
    if trial.showing:
        faces = tuple(attack), tuple(defence), tuple(natural)
        trial.show(Paired(number, attackers, defenders, *faces, attacker_losses, defender_losses))
    return attackers, defenders


def your_defence(
    trial: Trial, rules: Rules, number: int, attack: Roll, attackers: int, defenders: int
) -> int:
    """The attacker is player 0, and has nothing to choose."""
    most = min(rules.defence_dice, defenders)
    if most == 1:
        return 1
    trial.show(Attacked(number, attackers, defenders, tuple(attack)))
    chosen = trial.decide(_DEFENCES[:most], sees=(attackers, defenders, attack), player=1)
    return 1 + _DEFENCES.index(chosen)


def dice_to_defend(rules: Rules, attack: Roll, attackers: int, defenders: int) -> int:
    most = min(rules.defence_dice, defenders)
    if rules.defence == Defence.MOST:
        return most
    if rules.defence == Defence.ONE:
        return 1
    if rules.defence == Defence.THRESHOLD:
        return 1 if len(attack) > 1 and attack[1] > 3 else most
    # The best number is looked up in a table, by the armies and by the attack read as one number.
    seen = 0
    for die in range(len(attack)):
        seen = seen * (rules.attack_sides + 1) + attack[die]
    advice = rules.advice
    return int(advice.dice[advice.rows[attackers, defenders], advice.sights[seen]])


def modified(defence: Roll, rules: Rules) -> Roll:
    """A bunker or an ammo shortage changes the top die, and a fortification every die."""
    if rules.modifier == Modifier.NONE:
        return defence
    if rules.modifier == Modifier.BUNKER:
        return defence.replaced(0, min(defence[0] + 1, rules.defence_sides))
    if rules.modifier == Modifier.AMMO_SHORTAGE:
        return defence.replaced(0, max(defence[0] - 1, 1))
    for die in range(len(defence)):
        defence = defence.replaced(die, min(defence[die] + 1, rules.defence_sides))
    return defence


def as_thrown(trial: Trial, roll: Roll) -> tuple[int, ...]:
    """For the replay only: the dice in an order in which they might have landed."""
    return tuple(trial.display.shuffle(roll).tolist())
