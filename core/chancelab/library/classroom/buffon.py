"""Buffon's needle

Order: 12
Tags: geometry, estimation
Course words: pi, Monte Carlo, uniform
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from chancelab import Exact, Params, Real, SweepPreset, Trial, YesNo, number_text

CREDIT = "After Georges-Louis Leclerc, Comte de Buffon."
QUESTION = "How often does it cross a crack between two boards?"
OPENING = "The needle is about to fall."

PARAMETERS = [Real("length", 1, 0.01, 1, label="Needle's length", help="Each board is 1 wide.")]

MEASURES = [YesNo("crosses", "It crosses a crack", yes="Crosses", no="Lies on one board")]

SWEEPS = [SweepPreset("As the needle grows", ("length=0.05..1:0.05",), ("crosses",))]


def story(p: Params) -> str:
    return (
        f"A needle of length {number_text(p.length)} falls at random on a floor of boards, each of width 1."
    )


class Fell(NamedTuple):
    """Where its middle lands: from 0 to 1 across a board, and that far from the nearest crack."""

    across: float
    distance: float

    def caption(self, p: Params) -> str:
        return f"Its middle lands {self.distance:.3f} from the nearest crack."


class Settled(NamedTuple):
    """Its angle to the cracks, from 0 to π, and how far each half of it reaches across the boards."""

    angle: float
    reach: float

    def caption(self, p: Params) -> str:
        return f"It settles at {math.degrees(self.angle):.0f}°, so each half reaches {self.reach:.3f} across."


class Outcome(NamedTuple):
    crosses: bool


def play(trial: Trial, game: Params) -> Outcome:
    across = trial.uniform()
    distance = min(across, 1 - across)
    trial.show(Fell(across, distance))
    angle = trial.uniform(0, math.pi)
    reach = game.length / 2 * math.sin(angle)
    trial.show(Settled(angle, reach))
    return Outcome(crosses=reach > distance)


def verdict(p: Params, outcome: Outcome) -> str:
    if outcome.crosses:
        return "The needle reaches past the crack, so it crosses."
    return "The needle falls short of the crack, and lies on one board."


def solve(p: Params) -> dict[str, Exact]:
    return {"crosses": Exact.chance(2 * float(p.length) / math.pi)}


def outlook(p: Params, steps: Sequence[Fell | Settled]) -> list[float]:
    """Once its middle has landed, it crosses at the angles whose sine is large enough."""
    chances, distance = [solve(p)["crosses"].mean], 0.0
    for step in steps:
        if isinstance(step, Fell):
            distance = step.distance
            least_sine = 2 * distance / float(p.length)
            chances.append(2 * math.acos(least_sine) / math.pi if least_sine < 1 else 0)
        else:
            chances.append(int(step.reach > distance))
    return chances
