"""How the trials of the classroom shelf end."""

import math
from fractions import Fraction
from itertools import groupby
from types import SimpleNamespace

from support.claims import near
from support.expected.checks import closing


@closing({"rows": 1}, {"rows": 40, "chance": 0.9}, endings=2)
def galton(p, m, steps):
    assert m.slot == sum(step.right for step in steps) and len(steps) == p.rows
    verdict = f"It went right at {m.slot} of {p.rows} peg(s), so it lands in slot {m.slot}."
    return 2 * m.slot > p.rows, verdict, f"Left|{p.rows - m.slot}|Right|{m.slot}", f"Slot {m.slot}"


@closing({"length": 0.3}, endings=2)
def buffon(p, m, steps):
    middle, angle = steps[0].across, steps[1].angle
    ends = [middle + way * float(p.length) / 2 * math.sin(angle) for way in (-1, 1)]
    assert m.crosses == (math.floor(ends[0]) != math.floor(ends[1]))
    numbers = (
        f"Distance|{near(abs(middle - round(middle)))}|Angle|{near(math.degrees(angle))}°|"
        f"Reach|{near(ends[1] - middle)}"
    )
    if m.crosses:
        return True, "The needle reaches past the crack, so it crosses.", "It crosses", numbers
    return False, "The needle falls short of the crack, and lies on one board.", "On one board", numbers


def _drawn(steps):
    return [step.name.replace("−", "-") for step in steps]


def _built(m, **values):
    """The measures, as worked out from the draws, are the trial's and stand on the stage."""
    assert vars(m) == {name: float(value) for name, value in values.items()}
    words = {
        name.capitalize(): ("no", "yes")[value] if isinstance(value, bool) else near(value)
        for name, value in values.items()
    }
    verdict = " ".join(f"{label}: {value}." for label, value in words.items())
    kind = tuple(value for value in values.values() if isinstance(value, bool))
    return kind, verdict, "|".join(f"{label}|{value}" for label, value in words.items())


@closing({"dice": 9, "sides": 20}, endings=1)
def dice_sum(p, m, steps):
    assert len(steps) == p.dice
    return _built(m, total=sum(map(int, _drawn(steps))))


@closing({"red": 1, "draws": 6}, endings=1)
def marbles(p, m, steps):
    left = f"{p.red + p.blue + p.green - p.draws} left"
    return *_built(m, reds=_drawn(steps).count("red"), colours=len(set(_drawn(steps)))), left


@closing({"chance": 0.05}, endings=1)
def donors(p, m, steps):
    return _built(m, tested=_drawn(steps).index("type A") + 1)


@closing(endings=1)
def cereal(p, m, steps):
    last_new = max(map(_drawn(steps).index, ("owl", "fox", "bear")))
    return *_built(m, boxes=last_new + 1), "All 3 seen"


@closing({"shots": 3}, endings=1)
def free_throws(p, m, steps):
    runs = [len(list(run)) for name, run in groupby(_drawn(steps)) if name == "hit"]
    return _built(m, hits=sum(runs), longest=max(runs, default=0))


@closing({"prevalence": 0.5, "sensitivity": 0.5, "specificity": 0.5}, endings=4)
def screening(p, m, steps):
    health, result = _drawn(steps)
    shown = SimpleNamespace(unwell=m.ill, positive=m.positive)
    return _built(shown, unwell=health == "ill", positive=result == "positive")


@closing({"stake": 2, "goal": 4}, endings=2)
def ruin(p, m, steps):
    if steps[-1].number > len(steps):  # Too long for the replay to keep every bet.
        return _built(m, wins=bool(m.wins), bets=m.bets)
    return _built(m, wins=p.stake + sum(map(int, _drawn(steps))) == p.goal, bets=len(steps))


@closing({"tries": 2}, endings=1)
def guessing(p, m, steps):
    return _built(m, right=_drawn(steps).count("right"))


@closing({"size": 7}, endings=1)
def sample_means(p, m, steps):
    return _built(m, mean=Fraction(sum(map(int, _drawn(steps))), p.size))


@closing(endings=1)
def two_groups(p, m, steps):
    scores = list(map(int, _drawn(steps)))
    first, second = Fraction(sum(scores[:6]), 6), Fraction(sum(scores[6:]), 6)
    means = f"Group 1: mean {near(first)}", f"Group 2: mean {near(second)}"
    return *_built(m, difference=first - second), *means
