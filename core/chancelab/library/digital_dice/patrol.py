"""The police patrol

Number: 13
Tags: geometry, strategy
Course words: uniform, expected value
"""

from fractions import Fraction
from typing import NamedTuple

from chancelab import Amount, Choice, Exact, Integer, Params, SweepPreset, Trial
from chancelab.wording import plural

CREDIT = "After Paul J. Nahin, Digital Dice, problem 13."
NOTE = "In the book a lone parked car waits halfway along. We let a whole fleet park, at equal intervals."
QUESTION = "How far must the police drive to an accident, on average, in each case?"
OPENING = "The same road twice: once divided by grass, and once by concrete."
HISTOGRAM = "grass_distance"

PARAMETERS = [
    Integer("cars", 1, 1, 50, label="Police cars"),
    Choice("placement", "roaming", ("roaming", "parked"), label="The cars are"),
]

MEASURES = [
    Amount(
        "grass_distance",
        "Drive with grass",
        help="In road lengths. A car may turn anywhere.",
        chart="Drive with grass, in road lengths",
        span=lambda p: (0, 1 / (2 * p.cars) if p.placement == "parked" else min(1, 3.5 / (p.cars + 2))),
    ),
    Amount(
        "concrete_distance",
        "Drive with concrete",
        help="In road lengths. A car may turn only at the road's ends.",
        chart="Drive with concrete, in road lengths",
        span=lambda p: (0, 1 + 1 / p.cars if p.placement == "parked" else 2 - 2 * 0.001 ** (1 / p.cars)),
    ),
]

SWEEPS = [
    SweepPreset("Grass against concrete", ("cars=1..12",), ("grass_distance", "concrete_distance")),
    SweepPreset("Roam or park, with grass", ("cars=1..10", "placement=roaming,parked"), ("grass_distance",)),
    SweepPreset(
        "Roam or park, with concrete", ("cars=1..12", "placement=roaming,parked"), ("concrete_distance",)
    ),
]


def story(p: Params) -> str:
    cars = "One police car" if p.cars == 1 else plural(p.cars, "police car")
    if p.placement == "parked":
        doing = "waits halfway along" if p.cars == 1 else "wait, evenly spaced, on one side of"
    else:
        doing = "roams" if p.cars == 1 else "roam"
    return (
        f"{cars} {doing} a divided road. With grass down the middle, a car can turn anywhere. "
        "With a concrete barrier, it can turn only at the ends."
    )


class Deployment(NamedTuple):
    cars: int
    parked: bool


def prepare(p: Params) -> Deployment:
    return Deployment(p.cars, p.placement == "parked")


class Crashed(NamedTuple):
    """`spot` runs from 0 at the west end to 1 at the east end."""

    spot: float
    eastbound: bool

    def caption(self, p: Params) -> str:
        lane = "eastbound" if self.eastbound else "westbound"
        return f"An accident in the {lane} lane, {self.spot:.2f} of the way from the west end."


class Located(NamedTuple):
    car: int
    spot: float
    eastbound: bool

    def caption(self, p: Params) -> str:
        doing = "is parked" if p.placement == "parked" else "happens to be"
        return f"Car {self.car} {doing} at {self.spot:.2f}, facing {'east' if self.eastbound else 'west'}."


class Responded(NamedTuple):
    concrete: bool
    car: int
    distance: float

    def caption(self, p: Params) -> str:
        route = (
            "With concrete, car {} must follow its lane"
            if self.concrete
            else "With grass, car {} goes direct"
        )
        return f"{route.format(self.car)}: {self.distance:.3f} of the road's length."


class Outcome(NamedTuple):
    grass_distance: float
    concrete_distance: float


def play(trial: Trial, game: Deployment) -> Outcome:
    accident, accident_eastbound = trial.uniform(), trial.coin()
    trial.show(Crashed(accident, accident_eastbound))
    grass = concrete = 2.0  # The shortest drives so far. None is longer than a lap.
    grass_car = concrete_car = 1
    for car in range(1, game.cars + 1):
        if game.parked:
            spot, eastbound = (car - 0.5) / game.cars, True
        else:
            spot, eastbound = trial.uniform(), trial.coin()
        trial.show(Located(car, spot, eastbound))
        direct = abs(accident - spot)
        ahead = round_the_loop(accident, accident_eastbound) - round_the_loop(spot, eastbound)
        if ahead < 0:  # What lies behind is reached on the next lap.
            ahead += 2
        if direct < grass:
            grass, grass_car = direct, car
        if ahead < concrete:
            concrete, concrete_car = ahead, car
    trial.show(Responded(concrete=False, car=grass_car, distance=grass))
    trial.show(Responded(concrete=True, car=concrete_car, distance=concrete))
    return Outcome(grass, concrete)


def round_the_loop(spot: float, eastbound: bool) -> float:
    """The two lanes make one loop of length 2."""
    return spot if eastbound else 2 - spot


def verdict(p: Params, outcome: Outcome) -> str:
    grass, concrete = outcome.grass_distance, outcome.concrete_distance
    if concrete - grass < 1e-12:
        return f"The barrier makes no difference this time: {grass:.3f} road lengths either way."
    return f"The drive is {grass:.3f} road lengths with grass, and {concrete:.3f} with concrete."


def mean_drives(n: int, parked: bool) -> tuple[Fraction, Fraction]:
    """With grass and with concrete, for `n` cars."""
    if parked:
        return Fraction(1, 4 * n), Fraction(n + 3, 4 * n)
    return Fraction(n + 3, 2 * (n + 1) * (n + 2)), Fraction(2, n + 1)


def solve(p: Params) -> dict[str, Exact]:
    n, parked = p.cars, p.placement == "parked"

    def grass(d: float) -> float:
        d = min(max(d, 0), 1)
        if parked:
            return float(min(1, 2 * n * d))
        # An accident within d of an end has less road on which a car could be near.
        inner, outer = max(0, 1 - 2 * d) ** (n + 1), (1 - d) ** (n + 1)
        return float(1 - inner - 2 * (outer - inner) / (n + 1))

    def concrete(d: float) -> float:
        d = min(max(d, 0), 2)
        if parked:  # The last car covers the whole of the other lane.
            return float((n - 1) * min(d, 1 / n) + min(d, 1 + 1 / n)) / 2
        return float(1 - (1 - d / 2) ** n)

    means = mean_drives(n, parked)
    return {"grass_distance": Exact(means[0], cdf=grass), "concrete_distance": Exact(means[1], cdf=concrete)}
