"""The Explain pages of the *Digital Dice* problems about lengths, areas and times."""

import math
from fractions import Fraction
from itertools import pairwise

from support.claims import near, pct
from support.expected.checks import explained, solved
from support.expected.closings_digital_dice import duration

POINTS = 200


@explained(
    {"window": 12, "lil_wait": 1.5, "bill_wait": 20},
    {"lil_wait": 30, "bill_wait": 30},
    {"window": 2, "lil_wait": 1.00001, "bill_wait": 1},
)
def malt_shop(p, exact, area, patience):
    def both_wait(share):
        return solved("malt-shop", p, "met", lil_wait=share * p.window, bill_wait=share * p.window)

    area.holds(P=exact.met)
    area.says(f"{pct(exact.met)} of the square remains")
    for name, other in (("Lil", "bill_wait"), ("Bill", "lil_wait")):
        left = 1 - solved("malt-shop", p, "met", **{other: p.window})
        area.shows(left > 0.15 and f"{name} has left|{pct(left)}")
    patience.holds(P=both_wait(Fraction(1, 5)), w=p.window / 5, T=p.window)
    patience.says(
        f"a {pct(both_wait(Fraction(1, 10)))} chance, and half gives {pct(both_wait(Fraction(1, 2)))}"
    )


@explained({"floors": 12, "wait_floor": 9, "elevators": 5})
def gamow_stern(p, exact, one, more):
    def down(elevators):
        return solved("gamow-stern", p, "going_down", elevators=elevators)

    above, below = p.floors - p.wait_floor, p.wait_floor - 1
    one.holds(P=down)
    one.says(f"{above} floors of the shaft above him and {below} below")
    one.shows(f"Floors above|{above}|Floors below|{below}")
    more.holds(P=down, equals=exact.going_down)
    more.says(f"misses both with chance {1 - Fraction(2 * min(above, below), above + below)}")
    more.says(f"With {p.elevators} elevators, the first is going down with chance {pct(exact.going_down)}")


@explained({"cars": 4}, {"cars": 3, "placement": "parked"})
def patrol(p, exact, page):
    def parking_pays(cars, divider):
        parked, roaming = (
            solved("patrol", p, divider, cars=cars, placement=way) for way in ("parked", "roaming")
        )
        return parked <= roaming

    page.holds(grass=exact.grass_distance, concrete=exact.concrete_distance, n=p.cars)
    page.says(
        "loop of length 2",
        f"With n = {p.cars}",
        f"{near(exact.concrete_distance / exact.grass_distance)} times",
    )
    assert all(parking_pays(cars, "grass_distance") for cars in range(1, 9))
    assert [cars for cars in range(1, 9) if parking_pays(cars, "concrete_distance")] == [1, 2, 3]
    page.says("With grass, it always pays to park", "worse than roaming once there are four cars")


@explained({"arrival_rate": 50, "clerks": 3, "hours": 2}, {"arrival_rate": 45, "hours": 1})
def deli_queue(p, exact, page):
    load, serving = p.arrival_rate / p.service_rate / p.clerks, 3600 / p.service_rate
    names = {r"\text{load}": load, r"\lambda": p.arrival_rate, r"\mu": p.service_rate, "c": p.clerks}
    # An arrival finds load / (1 − load) others there on average, and waits for them all.
    names[r"\text{visit if open for ever}"] = serving * (1 + load / (1 - load))
    page.holds(names | {r"\text{visit on one day}": exact.mean_visit_seconds})
    page.says(f"bring {pct(load)} of the work that {p.clerks} clerk(s)" if load < 1 else "grow all day")
    page.says(f"takes {duration(serving)} on average, and the visit {duration(exact.mean_visit_seconds)}")


@explained({"lines": 5, "period_minutes": 22.5, "threshold_minutes": 3})
def buses(p, exact, late, gaps):
    period, wait = p.period_minutes, exact.wait_minutes
    late.holds({rf"P(\text{{wait}} > {p.threshold_minutes})": exact.long_wait, r"E(\text{wait})": wait})
    late.says(f"evenly over {near(period)} minutes")
    late.shows(f"shaded area = mean wait = {near(wait)}")
    even = period / p.lines / 2
    uneven = [(after**2 - before**2) / p.lines**2 for before, after in pairwise(range(p.lines + 1))]
    gaps.holds({"evenly spaced": even, "at random": wait})
    gaps.shows(f"{p.lines} even gaps: mean wait {near(even)}")
    gaps.shows(f"An uneven example: mean wait {near(sum(share * share * period / 2 for share in uneven))}")


@explained({"pairs": 7, "estimator": "darts"})
def antithetic(p, exact, page):
    # The means of a score's square, and of its product with the mirrored score.
    angles = [
        math.pi * part / POINTS for part in range(POINTS)
    ]  # With u = (1 − cos) / 2 the curve is smooth.
    strips = [((1 - math.cos(angle)) / 2, math.sin(angle) * math.pi / 2 / POINTS) for angle in angles]
    square = 16 * 2 / 3
    mixed = 16 * sum(width * math.sqrt((1 - u * u) * (1 - (1 - u) ** 2)) for u, width in strips)
    if p.estimator == "darts":
        square, mixed = 16 * math.pi / 4, 16 * (math.pi / 2 - 1)
    plain, mirrored = exact.plain_sq_error, exact.antithetic_sq_error
    page.holds(plain=plain, mirrored=mirrored, V=square - math.pi**2, K=mixed - math.pi**2, n=p.pairs)
    page.says(f"same {2 * p.pairs} scores the squared error is {near(plain / mirrored)} times smaller")
    page.says(f"need about {near(2 * p.pairs * plain / mirrored)} to")


@explained({"terms": 5, "cutoff": 1.5}, {"terms": 30, "cutoff": 5})
def harmonic_sums(p, exact, taming, shape):
    taming.holds(equals=sum(1 / k for k in range(1, p.terms + 1)), line=0)
    taming.holds({"E(S^2)": exact.total_squared}, line=1)
    taming.says("1, 1/4, 1/9", f"π²/6, about {near(math.pi**2 / 6)}")
    shape.says(f"within ±{near(p.cutoff)} with a chance of {pct(exact.within)}")
    shape.shows(f"within ±{near(p.cutoff)}")
    # The known density of the endless sum, from its characteristic function.
    shape.says("under 1/4 at 0", "under 1/8 at ±2")
    shape.reads(0, r"f(x) = \frac{1}{\pi} \int_0^\infty \cos(xt) \prod_{k=1}^{\infty} \cos\frac{t}{k} dt")


@explained({"rate": 0.25, "threshold": 3}, {"rate": 7, "threshold": 0}, {"rate": 0.99999, "threshold": 2})
def exponential(p, exact, page):
    def longer(time):
        return solved("exponential", p, "exceeds", threshold=time)

    page.holds({r"\lambda": p.rate}, U=1 - longer(2), X=2, line=0)
    page.holds({f"P(X > {float(p.threshold):g})": exact.exceeds}, line=1)
    page.says(f"average wait is {near(exact.value)}, yet only {pct(longer(1 / p.rate))}")
    page.says(f"half are over by {near(math.log(2) * exact.value)}")
    page.shows("20 evenly spaced numbers")
