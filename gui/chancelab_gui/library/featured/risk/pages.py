"""The Explain pages of a battle."""

from functools import partial

from chancelab import Params
from chancelab.library.featured._risk import armies, dice
from chancelab.solvers.risk.armies import bystanders, fighters, on_territory, reserve, retreat
from chancelab.solvers.risk.dice import defending_dice
from chancelab.solvers.risk.explained import Battles, Chain, Position
from chancelab.wording import number
from chancelab.workers.facts import Facts
from chancelab_gui.drawing.explanation import Page, tex_decimal, tex_factor
from chancelab_gui.library.featured.risk import chain_pictures as pictures
from chancelab_gui.library.featured.risk.chances import rough_percent, tex_chance
from chancelab_gui.library.featured.risk.dice_pages import one_die_page, table_page


def explain(facts: Facts) -> list[Page]:
    p, data = facts.p, facts.data
    chain = [_chain_page(p, data.chain), _backwards_page(p, data.chain)] if data.chain else []
    throws = [one_die_page(p, data.throws), table_page(p, data.throws)]
    return [*throws, *chain, _edge_page(p, data), _defence_page(p, data)]


def _sum(terms: list[str]) -> str:
    return " + ".join(terms if len(terms) <= 3 else [terms[0], r"\cdots", terms[-1]])


def _by_chance(chain: Chain) -> list[Position]:
    return sorted(chain.moves, key=lambda move: -chain.moves[move])


def _chain_page(p: Params, chain: Chain) -> Page:
    a, d = fighters(p) + bystanders(p), p.defenders
    counting = f", leaving out the {p.stop_at:,} held back" if p.stop_at else ""
    if on_territory(p):
        counting = ", counting all on the territory"
    source = "the table" if p.defence in ("most", "one") else "the dice and the defender's choice"
    return Page(
        "A battle is a Markov chain",
        f"A position is (attackers, defenders){counting}. Dice have no memory, so the next move depends on "
        f"the position alone, with chances from {source}.\n\nProbability flows along the arrows. Multiply "
        "along a route, and add where routes meet. The rarest moves are not drawn.",
        [
            rf"P\left(({a}, {d}) \to ({a - lost}, {d - killed})\right) "
            + tex_chance(chain.moves[lost, killed], 1 - chain.moves[lost, killed])
            for lost, killed in _by_chance(chain)[:3]
        ],
        partial(pictures.forward_flow, chain=chain, extra=bystanders(p), retreat=retreat(p)),
    )


def _backwards_page(p: Params, chain: Chain) -> Page:
    a, d, extra = fighters(p), p.defenders, bystanders(p)
    after = {move: chain.chances[a - move[0], d - move[1]] for move in _by_chance(chain)}
    weights = {move: tex_factor(chance, 3) for move, chance in chain.moves.items()}
    steps = [rf"{weights[i, j]}\,W({a + extra - i}, {d - j})" for i, j in after]
    formulas = [rf"W({a + extra}, {d}) \approx {_sum(steps)}"]
    if all(not 0 < min(chances) < 0.001 for chances in after.values()):
        terms = [rf"{weights[move]} \times {tex_decimal(after[move][0], 3)}" for move in after]
        formulas.append(rf"\approx {_sum(terms)}")
    spent = f"the attackers down to {reserve(p):,}" if extra else "no attackers who may fight"
    if retreat(p):
        spent = f"the attackers down to {retreat(p) + extra:,} or fewer, when they retreat"
    whole = (len(chain.axes[0]), len(chain.axes[1])) == (a + 1, d + 1)
    return Page(
        "Work back from the end",
        "Let W(a, d) be the chance of conquest from a position. It is 1 with no defenders left, and 0 with "
        f"{spent}.\n\nAnywhere else it is the average of W over the next positions, "
        "weighted by their chances. So fill in the grid from its edges up to the start."
        + ("" if whole else " The picture shows a sample of the positions."),
        [*formulas, tex_chance(*chain.chances[a, d])],
        partial(pictures.backward_flow, chain=chain, extra=bystanders(p), retreat=retreat(p)),
    )


def _edge_page(p: Params, data: Battles) -> Page:
    lost, killed = data.rates
    throw = f"{dice(p.attack_dice)} against {defending_dice(p)}"
    words = f"Between large armies, nearly every round is {throw}. "
    if p.defence != "most" and defending_dice(p) > 1:
        words = (
            f"Suppose for now that the defender throws the most dice, so that large armies throw {throw}. "
        )
    words += "Over many rounds luck evens out, and each side's losses per round settle near their mean.\n\n"
    balance = None
    if lost and killed:
        balance = float(lost / killed)
        favoured = "neither side" if lost == killed else "the attacker" if lost < killed else "the defender"
        words += (
            f"Each defender then costs about {number(balance, 3)} attackers, so large equal armies favour "
            f"{favoured}. The larger the battle, the more sharply the chance turns at that ratio."
        )
    else:
        words += f"With all these dice thrown, the {'defender' if lost else 'attacker'} wins every pair."
    ratio = (
        r"\frac{\text{attacker’s mean losses}}{\text{defender’s mean losses}} \approx "
        rf"\frac{{{tex_decimal(lost)}}}{{{tex_decimal(killed)}}} \approx {tex_decimal(balance or 0, 3)}"
    )
    picture = partial(pictures.cliff, curves=data.edge, balance=balance)
    return Page("The edge of large armies", words, [ratio] if balance else [], picture)


def _defence_page(p: Params, data: Battles) -> Page:
    size = min(p.defenders, len(data.defences["most"]))
    rest = 0 if size == 1 and all(map(all, data.throws.duel)) else None  # A lone die may be unable to win.
    most, best = (rough_percent(data.defences[policy][size - 1], rest) for policy in ("most", "optimal"))
    if defending_dice(p) == 1:
        effect = "With only one die allowed there is nothing to choose, so all four policies agree."
    elif most == best:
        effect = f"With {armies(size)} a side it gains little or nothing: conquest stays at {most}."
    else:
        effect = f"With {armies(size)} a side, it cuts W from {most}, with the most dice, to {best}."
    beyond = "" if data.chain else " Your battle is too large for its best defence to be worked out."
    return Page(
        "What the defender's choice changes",
        "A policy changes the chances on the arrows, and nothing else. A defender who sees the attack "
        "first can risk fewer dice against a strong roll.\n\nThe optimal one tries each number of dice n "
        f"against each roll r, and keeps the lowest chance of conquest, W. {effect}{beyond}",
        [r"W(a, d) = \sum_{r} P(r) \cdot \min_{n} W(a, d \mid r, n)"],
        partial(pictures.policies, curves=data.defences, chosen=p.defence),
    )
