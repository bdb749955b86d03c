"""The Explain pages of the *Digital Dice* problems that go from state to state."""

import math
from functools import cache

from support.claims import near, pct
from support.expected.checks import explained, solved
from support.expected.pages_counting import binomial


@explained({"coins_a": 2, "coins_b": 3, "coins_c": 6, "heads_prob": 0.3})
def coin_game(p, exact, product, bias):
    a, b, c = p.coins_a, p.coins_b, p.coins_c
    odd_one_out = sum(binomial(3, p.heads_prob)[1:3])
    fall = (
        a * b * c
        - ((a + 2) * (b - 1) * (c - 1) + (a - 1) * (b + 2) * (c - 1) + (a - 1) * (b - 1) * (c + 2)) // 3
    )
    product.holds(a=a, b=b, c=c, equals=exact.rounds * odd_one_out)
    product.says(f"fallen by a + b + c − 2, which is always {fall}", f"starts at {a * b * c}")
    bias.holds(a=a, b=b, c=c, p=p.heads_prob, E=exact.rounds)
    bias.says(f"here is {pct(odd_one_out)}", f"lasts {near(exact.rounds)} rounds")


@explained({"sheets": 9, "big_prob": 0.3}, {"sheets": 4, "big_prob": 0.99999})
def toilet_paper(p, exact, table, tipping):
    @cache
    def left(larger, smaller):
        if larger == smaller:
            return exact.leftover if larger == p.sheets else left(larger, smaller - 1)
        if not smaller:
            return larger
        return p.big_prob * left(larger - 1, smaller) + (1 - p.big_prob) * left(larger, smaller - 1)

    def leftover(share, sheets=p.sheets):
        return solved("toilet-paper", p, "leftover", big_prob=share, sheets=sheets)

    table.holds(M=left, m=4, n=2)
    table.shows(f"mean {near(exact.leftover)}")
    table.says("M(m, 0) = m", "M(n, n) = M(n, n − 1)")
    low, even, high = (near(leftover(share)) for share in (0.4, 0.5, 0.6))
    tipping.says(f"40%, 50% and 60%, these rolls leave {low}, {even} and {high} sheets")
    for share in (0.2, 0.5, 0.7):
        tipping.holds(M=leftover(share, 300), N=300, p=share, within=0.005)


@explained(
    {"home_umbrellas": 3, "office_umbrellas": 2, "rain_prob": 0.3},
    {"home_umbrellas": 0, "office_umbrellas": 4},
)
def umbrella(p, exact, page):
    page.holds(E=exact.dry_walks, x=p.home_umbrellas, y=p.office_umbrellas, p=p.rain_prob)
    page.shows(near(exact.dry_walks))
    worst = min(range(1, 100), key=lambda rain: solved("umbrella", p, "dry_walks", rain_prob=rain / 100))
    page.says(f"worst chance of rain is about {worst}%" if worst < 99 else "more rain is always worse")


@explained(
    {"flips": 12, "modulus": 4, "mix": 0.3, "epsilon": 0.02}, {"flips": 5, "epsilon": 0, "p_good": 0.99999}
)
def parrondo(p, exact, overview, trap):
    def on_multiples(share_of_a):
        """The share of flips that are made from a multiple."""
        chances, total = [1] + [0] * (p.modulus - 1), 0
        wins = [
            share_of_a * p.p_a + (1 - share_of_a) * (p.p_good if at else p.p_bad) - p.epsilon
            for at in range(p.modulus)
        ]
        for _ in range(p.flips):
            total += chances[0]
            ups, downs = (
                [float(chance * (win if up else 1 - win)) for chance, win in zip(chances, wins, strict=True)]
                for up in (True, False)
            )
            chances = [ups[at - 1] + downs[(at + 1) % p.modulus] for at in range(p.modulus)]
        return total / p.flips

    a, b, mixed = exact.capital_a, exact.capital_b, exact.capital_mixed
    overview.holds(E_A=a, E_B=b, E_S=mixed)
    overview.says("yet switching between them at random wins" if max(a, b) < 0 < mixed else "no paradox")
    overview.says(f"dividing by {p.modulus}", f"with {p.modulus} states", f"for {p.flips} flips")
    trap.holds(w_B=(p.flips + b) / 2 / p.flips, w_S=(p.flips + mixed) / 2 / p.flips)
    trap.says(f"one flip in {p.modulus}", f"a multiple of {p.modulus}")
    trap.shows(f"Flips made from a multiple of {p.modulus}", f"If all * common|{pct(1 / p.modulus)}")
    trap.shows(f"Always B|{pct(on_multiples(0))}|Switcher|{pct(on_multiples(p.mix))}")


@explained(
    {"p_none": 0.6, "generations": 3, "target": 1, "max_sons": 2},
    {"p_none": 0.00002, "p_one": 0.99998, "max_sons": 2, "generations": 3},
    {"p_none": 0, "p_one": 0.4, "max_sons": 2, "target": 3},
)
def branching(p, exact, sizes, doom):
    sons = [p.p_none, *(p.p_one * p.ratio**extra for extra in range(p.max_sons - 1))]
    sons = [*map(float, sons), float(1 - sum(sons))]
    mean = sum(count * chance for count, chance in enumerate(sons))

    def f(x, first=0):
        return sum(chance * x**count for count, chance in enumerate(sons) if count >= first)

    gone = 0 if mean > 1 else 1
    for _ in range(1000 * (mean > 1)):
        gone = f(gone)
    names = {rf"P(\text{{males}} = {p.target})": exact.hit_target, r"E(\text{males})": exact.males}
    sizes.holds(names | {r"\cdots": f(0.7, 3)}, f=f, x=0.7)
    sizes.says("0, 1, 2, … sons", "f(f(x)) holds the chances for generation 2")
    sizes.says(f"For generation {p.generations}, * to the power {p.target}")
    sizes.shows(f"males in generation {p.generations}", f"exactly {p.target}: {pct(exact.hit_target)}")
    doom.holds({rf"P(\text{{gone by generation {p.generations}}})": exact.extinct}, f=f, q=gone)
    doom.says(
        f"mean number of sons is {near(mean)}", f"with chance {pct(gone)}" if mean > 1 else "sure to die"
    )
    doom.shows(f"dies out in the end: {pct(gone)}")


@explained({"p11": 0.1, "p12": 0.7, "p21": 0.5, "p22": 0.15}, {"p21": 0.65}, {"p21": 0.99999, "p22": 0})
def spin_game(p, exact, page):
    first, wins = exact.win, 1 - p.p11 - p.p12
    second = first * p.p21 / (p.p21 + (loses := 1 - p.p21 - p.p22))
    page.holds(W_1=first, W_2=second)
    page.says(f"first spin wins {pct(wins)}", f"you win {pct(first)}")
    page.shows(f"{pct(p.p11)}|{pct(p.p12)}|{pct(wins)}|Win|Spinner 1|{pct(first)}")
    page.shows(f"{pct(p.p22)}|{pct(p.p21)}|{pct(loses)}|Lose|Spinner 2|{pct(second)}")


@explained({"p_heads": 0.7})
def fair_coin(p, exact, orders, price):
    chances = {"H": p.p_heads, "T": 1 - p.p_heads}
    orders.holds({r"P(\text{heads})": exact.heads})
    orders.shows(*(f"{pair}|{pct(math.prod(map(chances.get, pair)))}" for pair in ("HH", "HT", "TH", "TT")))
    price.holds({r"\text{pairs}": exact.pairs})
    price.says(f"decides with a chance of {pct(exact.first_pair_decides)}")
    price.shows(f"your coin: {near(exact.pairs)}")
