"""The Explain pages of the three RISK puzzles, against brute force."""

from collections import Counter
from functools import cache
from itertools import product

from support.claims import near, pct
from support.expected.checks import explained, solved
from support.risk import BruteForce, after_modifier, losses, marginal, rolls


def _kills(p, attack, defence):
    """The chance of each loss to the defender in one throw."""
    found = Counter()
    for (mine, one), (theirs, other) in product(
        rolls(attack, p.attack_sides).items(), rolls(defence, p.defence_sides).items()
    ):
        found[losses(p, mine, theirs)[1]] += one * other
    return [found[kills] for kills in range(min(attack, defence) + 1)]


def _mean(chances):
    return sum(value * chance for value, chance in enumerate(chances))


def _one_die(p, page):
    cells, chance = p.attack_sides * p.defence_sides, _kills(p, 1, 1)[1]
    page.holds({r"P(\text{attacker wins})": chance})
    page.says(f"{p.attack_sides} × {p.defence_sides} = {cells} ways", f"a tie goes to the {p.ties}")
    page.says(f"the attacker {chance * cells} of the squares and the defender {(1 - chance) * cells}")
    faces = product(range(1, p.attack_sides + 1), range(1, p.defence_sides + 1))
    page.shows("|".join("DA"[losses(p, [mine], [theirs])[1]] for mine, theirs in faces))
    page.shows(p.modifier != "none" and "defender's die, as thrown (*)")


def _table(p, page):
    kills = _kills(p, p.attack_dice, p.defence_dice)
    throws = p.attack_sides**p.attack_dice * p.defence_sides**p.defence_dice
    shares = ",".join(rf"\frac{{{chance * throws}}}{{{throws}}}" for chance in kills)
    page.reads(0, f"P(K = {','.join(map(str, range(len(kills))))}) = {shares}")
    page.holds({r"\text{mean of } K": _mean(kills)}, line=1)
    page.says(f"With {p.attack_dice} dice against {p.defence_dice} there are {throws} equally")
    page.says(f"the {len(kills) - 1} at stake. K is 0 in {pct(kills[0])}")
    for attack, defence in product(range(1, p.attack_dice + 1), range(1, p.defence_dice + 1)):
        parts = (f"{lost}: {pct(chance)}" for lost, chance in enumerate(_kills(p, attack, defence)))
        page.shows("|".join([f"{attack} v {defence}", *parts]))


@explained({"attack_dice": 2, "ties": "attacker", "modifier": "bunker"})
def risk_round(p, exact, one_die, highest, table, choice):
    _one_die(p, one_die)
    _table(p, table)
    table.holds({r"\text{mean of } K": exact.defender_losses}, line=1)

    attacks, defences = rolls(p.attack_dice, p.attack_sides), rolls(p.defence_dice, p.defence_sides)
    for k in (2, 5):
        first, second = (
            sum(chance for roll, chance in attacks.items() if roll[rank] <= k) for rank in (0, 1)
        )
        highest.holds({r"P(\text{highest} \le k)": first, r"P(\text{second} \le k)": second}, k=k)
    highest.says(f"attacker's {p.attack_dice} dice")
    for rank, name in enumerate(("Highest die", "Second-highest")):
        mine = sum(roll[rank] * chance for roll, chance in attacks.items())
        theirs = sum(after_modifier(p, roll)[rank] * chance for roll, chance in defences.items())
        highest.shows(f"{name}|attacker, mean {near(mine)}|defender, mean {near(theirs)}")
    highest.shows("|".join(map(str, range(1, 7))))

    for attack in range(1, p.attack_dice + 1):
        one, two = (_kills(p, attack, dice) for dice in (1, 2))
        trades = [1 - _mean(kills) / (len(kills) - 1) for kills in (one, two)]
        choice.shows(f"{attack} di*|{pct(one[0])}|{pct(trades[0])}|{pct(two[0])}|{pct(trades[1])}")
    choice.holds({"one die": trades[0], "two dice": trades[1]})
    choice.says(
        f"Against {p.attack_dice} dice", f"in {pct(one[0])} of throws with one die, and in {pct(two[0])}"
    )
    choice.says(f"{'two dice are' if trades[1] > trades[0] else 'one die is'} the better trade")


def _visits(brute, start):
    visits = Counter({start: 1})
    for position in sorted(product(range(1, start[0] + 1), range(1, start[1] + 1)), reverse=True):
        for after, chance in brute.moves(*position).items():
            visits[after] += visits[position] * chance
    return visits


@explained(
    {"attackers": 6, "defenders": 4, "counting": "territory", "ties": "attacker"},
    {"attackers": 9, "defenders": 5, "stop_at": 3},
)
def risk(p, exact, one_die, table, chain, backwards, edge, defence):
    _one_die(p, one_die)
    _table(p, table)
    brute, extra = BruteForce(p, float), int(p.counting == "territory")
    a, d = p.attackers - extra - p.stop_at, p.defenders
    chain.says(p.stop_at and f"leaving out the {p.stop_at} held back")

    def conquest(attackers, defenders):
        return 1 - brute.failure(attackers - extra, defenders)

    def axes(attackers, defenders):
        return "|".join(map(str, [*(armies + extra for armies in attackers), *defenders]))

    chain.holds(
        {
            rf"P(({a + extra}, {d}) \to ({i + extra}, {j}))": chance
            for (i, j), chance in brute.moves(a, d).items()
        }
    )
    across, up, visits = range(a - 4, a + 1), range(d - 4, d + 1), _visits(brute, (a, d))
    chain.shows(axes(across, up))
    chain.shows(
        *(pct(visits[at]) for at in product(across, up) if 0 < visits[at] < 1 and at[0] + at[1] >= a + d - 8)
    )

    backwards.holds(W=conquest, equals=exact.conquered)
    cells = (conquest(i + extra, j) for i, j in product(range(a + 1), range(d + 1)) if i or j)
    backwards.shows(axes(range(a + 1), range(d + 1)), "|".join(pct(cell, "") for cell in cells))

    killed = _mean(_kills(p, p.attack_dice, p.defence_dice))
    lost = min(p.attack_dice, p.defence_dice) - killed
    edge.holds({r"\text{attacker’s mean losses}": lost, r"\text{defender’s mean losses}": killed})
    edge.says(
        f"{p.attack_dice} dice against {p.defence_dice}", f"costs about {near(lost / killed)} attackers"
    )
    edge.says(f"favour the {'attacker' if lost < killed else 'defender'}")
    edge.shows(near(lost / killed), "10 defenders|40 defenders|160 defenders")

    most, best = (
        solved("risk", p, "conquered", attackers=d, stop_at=0, defence=way) for way in ("most", "optimal")
    )
    defence.says(f"With {d} armies a side, it cuts W from {pct(most)}, with the most dice, to {pct(best)}")
    defence.reads(0, r"W(a, d) = \sum_{r} P(r) \cdot \min_{n} W(a, d \mid r, n)")


@explained(
    {"attackers": 7, "territories": [4, 1, 2], "ties": "attacker"},
    {"attackers": 12, "territories": [1, 2, 1, 1, 1, 3], "stop_at": 2},
)
def risk_campaign(p, exact, route, first, onwards, reach):
    brute, held, army = BruteForce(p, float), p.territories, p.attackers - p.stop_at

    @cache
    def beats(n, d, s):
        return marginal(brute.endings(n, d), lambda a, d, rounds: a).get(s, 0) if s and 0 < n <= army else 0

    @cache
    def survive(battle, s):
        if battle == 1:
            return beats(army, held[0], s)
        return sum(survive(battle - 1, n + 1) * beats(n, held[battle - 1], s) for n in range(army))

    taken = exact.chances("taken")
    past = [sum(chance for count, chance in taken.items() if count >= t) for t in range(len(held) + 1)]
    names = {rf"P(\text{{past }} {t})": chance for t, chance in enumerate(past)} | {
        "P(S_1 = s)": lambda s: survive(1, s),
        "P(S_2 = s)": lambda s: survive(2, s),
        "P(S_{t+1} = s)": lambda s: survive(2, s),
        "P(S_t = n + 1)": lambda n: survive(1, n + 1),
        "d_{t+1}": held[1],
        r"P(\text{past } t)": lambda t: past[t] if 0 < t <= len(held) else 0,
        r"P(\text{all taken})": exact.conquered,
        r"\text{mean taken}": exact.taken,
    }
    route.reads(0, rf"A_1 = {army}, \qquad A_{{t+1}} = S_t - 1")
    route.shows(f"{army} armies", len(held) > 4 and f"and {len(held) - 4} more")
    route.says(p.stop_at and f"The {p.stop_at} held back never fight")
    first.says(f"{army} armies against {held[0]}")
    for page in (first, onwards, reach):
        page.holds(names, B=beats, s=3)
    for t, defenders in enumerate(held[:4], 1):
        route.shows(f"Territory {t}|{defenders} defender(s)")
        onwards.shows(f"Territory {t}|{defenders} defender(s)|{pct(past[t])} get past")
    onwards.shows(f"0|*|{army}|Territory 1")
    reach.shows("|".join(map(pct, past[1:])))
    reach.says(f"most often at territory {1 + max(range(len(held)), key=taken.get)}")
