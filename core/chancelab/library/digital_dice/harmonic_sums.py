"""Random harmonic sums

Number: A3
Tags: series, coins, random walk
"""

import math
from typing import NamedTuple

from chancelab import Amount, Exact, Integer, Params, Real, SweepPreset, Trial, YesNo
from chancelab.solvers import harmonic_sums as sums
from chancelab.wording import number, signed

CREDIT = "After Paul J. Nahin, Digital Dice, appendix 3."
NOTE = (
    "The series is endless, and we stop it after a set number of terms. "
    "That number, the cutoff and the squared sum are ours."
)
QUESTION = "How often does the sum end within {cutoff} of zero?"
OPENING = "The sum starts at 0. Heads adds the next term, and tails takes it away."
HISTOGRAM = "total"

ROUNDING = 1e-14
"""Keeps a sum that lands exactly on the cutoff inside it."""

PARAMETERS = [
    Integer("terms", 100, 1, 10_000, label="Terms"),
    Real("cutoff", 2, 0.1, 5, label="Distance from zero"),
]


def reach(p: Params) -> float:
    return min(sums.largest(p.terms), 3.6)


MEASURES = [
    YesNo("within", "Ends within {cutoff} of zero", yes="Inside", no="Outside"),
    Amount(
        "total",
        "The sum",
        chart="Where the sum ends",
        span=lambda p: (-reach(p), reach(p)),
        step=lambda p: 2 / math.lcm(*range(1, p.terms + 1)) if p.terms <= 4 else None,
    ),
    Amount("total_squared", "The sum squared", span=lambda p: (0, min(1.05 * reach(p) ** 2, 9))),
]

SWEEPS = [
    SweepPreset("Against the distance", ("cutoff=0.1..3.5:0.1",), ("within",)),
    SweepPreset("As terms are added", ("terms=1..30",), ("within", "total_squared")),
]


def term(k: int) -> str:
    return "1" if k == 1 else f"1/{k:,}"


def story(p: Params) -> str:
    shown = [term(k) for k in range(1, min(p.terms, 3) + 1)]
    if p.terms > 4:
        shown.append("…")
    if p.terms > 3:
        shown.append(term(p.terms))
    series = "±" + " ± ".join(shown)
    return (
        "The sum 1 + 1/2 + 1/3 + … grows beyond all bounds. "
        f"Now let a fair coin choose every sign, and work out {series}."
    )


class Added(NamedTuple):
    """Term number `k`, with a `sign` of 1 or −1."""

    k: int
    sign: int
    total: float

    def caption(self, p: Params) -> str:
        move = f"Heads: add {term(self.k)}" if self.sign > 0 else f"Tails: take away {term(self.k)}"
        return f"{move}, which makes {signed(f'{self.total:.4f}')}."


class Outcome(NamedTuple):
    within: bool
    total: float
    total_squared: float


def play(trial: Trial, game: Params) -> Outcome:
    total = 0.0
    for k in range(1, game.terms + 1):
        sign = trial.choice((-1, +1))
        total += sign / k
        trial.show(Added(k, sign, total))
    return Outcome(abs(total) <= game.cutoff + ROUNDING, total, total * total)


def verdict(p: Params, outcome: Outcome) -> str:
    where = "within {:g} of zero" if outcome.within else "more than {:g} from zero"
    return f"The sum ends at {number(outcome.total)}, {where.format(float(p.cutoff))}."


def solve(p: Params) -> dict[str, Exact]:
    outside = 2 * sums.above(p.terms, p.cutoff)
    square = sums.mean_square(p.terms)
    if p.terms <= sums.LISTED_TERMS:
        total = Exact(0, lambda: sums.distribution(p.terms))
        squared = Exact(square, lambda: sums.distribution(p.terms, power=2))
    else:
        cdf = sums.cdf(p.terms)
        total = Exact(0, cdf=cdf)
        squared = Exact(square, cdf=lambda x: 2 * cdf(math.sqrt(x)) - 1 if x > 0 else 0.0)
    return {
        "within": Exact.chance(1 - outside, outside).same_as("-cutoff <= total <= cutoff"),
        "total": total,
        "total_squared": squared,
    }
