"""The Explain pages of the Galton board and Buffon's needle."""

import math
from fractions import Fraction
from statistics import NormalDist

import pytest

from support.claims import near, pct
from support.expected.checks import explained


def pascal(rows):
    triangle = [[1]]
    for _ in range(rows):
        triangle.append([a + b for a, b in zip([0, *triangle[-1]], [*triangle[-1], 0], strict=True)])
    return triangle


@explained({"rows": 5, "chance": 0.3}, {"rows": 40, "chance": 0.9}, {"rows": 1}, {"rows": 3, "chance": 1})
def galton(p, exact, paths, bell):
    chances, triangle = exact.chances("slot"), pascal(p.rows)
    best = max(chances, key=lambda slot: (chances[slot], slot))
    for slot in range(p.rows + 1):
        paths.holds(P=lambda k: chances.get(k, 0), n=p.rows, p=p.chance, k=slot)
    paths.says(
        f"than slot {best}, which has {triangle[-1][best]} path(s)",
        f"{best} bounce(s) to the right and {p.rows - best} to the left",
        p.rows > 12 and f"after 12 of the {p.rows} rows",
    )
    paths.shows("|".join(str(count) for row in triangle[:13] for count in row))
    variance = sum((slot - exact.slot) ** 2 * chance for slot, chance in chances.items())
    central = sum(chance for slot, chance in chances.items() if (slot - exact.slot) ** 2 <= 4 * variance)
    bell.holds(mean=exact.slot, SD=math.sqrt(variance), n=p.rows, p=p.chance)
    bell.says(f"The mean slot is {near(exact.slot)}")
    if variance:
        bell.says(f"{pct(central)} of the balls", f"bell curve it is {pct(2 * NormalDist().cdf(2) - 1)}")
    else:
        bell.says("no spread")


@explained({"length": 0.5}, {"length": 0.01})
def buffon(p, exact, area, estimate):
    strips = 2000
    shaded = (
        sum(p.length / 2 * math.sin(math.pi * (k + 0.5) / strips) for k in range(strips)) * math.pi / strips
    )
    assert shaded == pytest.approx(float(p.length), rel=1e-6)
    area.reads(0, r"\text{shaded: } \int_0^{\pi} \frac{L}{2} \sin\theta d\theta = L")
    area.holds(P=exact.crosses, L=p.length, line=1)
    area.says("reaches (L/2) sin θ", f"has area {near(2 * shaded / p.length)}")
    area.shows("0°|90°|180°|0|0.5", f"crosses: {pct(exact.crosses)}")
    needles = {1: 1000, Fraction(1, 2): 10_000, Fraction(1, 100): 100_000}[p.length]
    crossings = round(needles * exact.crosses)
    estimate.holds(estimate=2 * p.length * needles / crossings, L=p.length, n=needles, c=crossings)
    wobble = NormalDist().inv_cdf(0.975) * math.sqrt(exact.crosses * (1 - exact.crosses) / needles)
    low, high = (2 * p.length / (exact.crosses + way * wobble) for way in (1, -1))
    estimate.says(
        f"Of {needles} needles, about {crossings} cross",
        f"95% of estimates are within about {near((high - low) / 2)} of π",
    )
    estimate.shows("where 95% of estimates fall", f"{needles}|{10 * needles}|{100 * needles}")
