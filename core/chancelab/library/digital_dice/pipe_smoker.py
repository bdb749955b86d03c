"""The pipe smoker's discovery

Number: 7
Tags: binomial, random walk, waiting times
Course words: negative binomial
"""

from fractions import Fraction
from math import comb
from typing import NamedTuple

from chancelab import Count, Exact, Integer, Number, Params, Probability, SweepPreset, Trial
from chancelab.solvers.likely import likely_span
from chancelab.wording import plural, short_percent

CREDIT = "After Paul J. Nahin, Digital Dice, problem 7."
NOTE = "In the book he picks either booklet equally often. We let him favour one."
QUESTION = "How many matches has he used when a booklet runs out, and when he first finds one empty?"
OPENING = "Both booklets are full."

SIDES = ("left", "right")
LEFT, RIGHT = 0, 1

PARAMETERS = [
    Integer("matches", 40, 1, 500, label="Matches in a booklet"),
    Probability("left_prob", 0.5, label="Chance he picks left"),
]

MEASURES = [
    Count(
        "used_until_empty",
        "Used when one runs out",
        chart="Matches used when a booklet runs out",
        span=lambda p: likely_span(until_empty(p)),
    ),
    Count(
        "used_until_discovery",
        "Used when he finds out",
        chart="Matches used when he finds a booklet empty",
        span=lambda p: likely_span(until_discovery(p)),
    ),
]

_BOTH = ("used_until_empty", "used_until_discovery")
SWEEPS = [
    SweepPreset("If he favours one pocket", ("left_prob=0..1:0.025",), _BOTH),
    SweepPreset("Against the size of a booklet", ("matches=1..40",), _BOTH),
]


def story(p: Params) -> str:
    fair = p.left_prob == Fraction(1, 2)
    picks = "one at random" if fair else f"the left one with chance {short_percent(p.left_prob)}"
    return (
        f"A smoker has two booklets of {plural(p.matches, 'match', 'matches')}. For each pipe he picks "
        f"{picks}, never noticing when he takes its last match."
    )


class Struck(NamedTuple):
    """A match from `side` 0 (left) or 1 (right), and what then remains in each booklet."""

    side: int
    left: int
    right: int

    def caption(self, p: Params) -> str:
        remain, used = (self.left, self.right)[self.side], 2 * p.matches - self.left - self.right
        if not remain:
            return f"Match {used:,} is the last in the {SIDES[self.side]} booklet, but he does not notice."
        return f"Match {used:,} comes from the {SIDES[self.side]} booklet, which has {remain} left."


class FoundEmpty(NamedTuple):
    side: int
    left: int
    right: int

    def caption(self, p: Params) -> str:
        other = self.left + self.right
        rest = f"The other still holds {other}." if other else "So is the other."
        return f"He opens the {SIDES[self.side]} booklet and finds it empty. {rest}"


class Outcome(NamedTuple):
    used_until_empty: int
    used_until_discovery: int


def play(trial: Trial, game: Params) -> Outcome:
    left = right = game.matches
    while left > 0 and right > 0:
        side = pick(trial, game)
        left, right = strike(trial, side, left, right)
    used_until_empty = 2 * game.matches - left - right

    # A booklet has run out, but he goes on until he opens an empty one.
    side = pick(trial, game)
    while (side == LEFT and left > 0) or (side == RIGHT and right > 0):
        left, right = strike(trial, side, left, right)
        side = pick(trial, game)
    trial.show(FoundEmpty(side, left, right))
    return Outcome(used_until_empty, used_until_discovery=2 * game.matches - left - right)


def pick(trial: Trial, game: Params) -> int:
    return LEFT if trial.chance(game.left_prob) else RIGHT


def strike(trial: Trial, side: int, left: int, right: int) -> tuple[int, int]:
    """He uses a match. Gives what is then in each booklet."""
    if side == LEFT:
        left -= 1
    else:
        right -= 1
    trial.show(Struck(side, left, right))
    return left, right


def verdict(p: Params, outcome: Outcome) -> str:
    later = outcome.used_until_discovery - outcome.used_until_empty
    when = f"after using {later} more" if later else "at the very next pipe"
    return f"A booklet ran out at match {outcome.used_until_empty:,}, and he found one empty {when}."


def race(target: int, left: Fraction) -> dict[int, Number]:
    """The number of picks until either booklet has been picked `target` times.

    The largest binomial coefficient, C(1000, 500), just fits a float.
    """
    chances: tuple[Number, Number] = (left, 1 - left)
    p, q = chances if target <= 64 and left.denominator <= 1000 else map(float, chances)
    lengths: dict[int, Number] = {}
    for others in range(target):
        orders = comb(target - 1 + others, others)
        lengths[target + others] = orders * p**target * q**others + orders * q**target * p**others
    return lengths


def until_empty(p: Params) -> dict[int, Number]:
    return race(p.matches, p.left_prob)


def until_discovery(p: Params) -> dict[int, Number]:
    """He finds a booklet empty on picking it once more than it has matches, and that pick uses none."""
    return {picks - 1: chance for picks, chance in race(p.matches + 1, p.left_prob).items()}


def solve(p: Params) -> dict[str, Exact]:
    return {
        "used_until_empty": Exact.of(until_empty(p)),
        "used_until_discovery": Exact.of(until_discovery(p)),
    }
