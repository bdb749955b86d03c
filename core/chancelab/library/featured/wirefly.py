"""Wirefly Hive

Order: 2
Tags: coins, random walk, games
Course words: streaks
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from chancelab import MAX_BARS, Count, Exact, Integer, Params, Probability, SweepPreset, Trial, YesNo
from chancelab.solvers.wirefly import Cards
from chancelab.solvers.wirefly.series import Game, largest_likely_army
from chancelab.wording import plural, short_percent

CREDIT = "Wirefly Hive is a Magic: The Gathering card. The question comes from a blog post about it."
OPENING = "The opponent has {life} life, and you have no wireflies yet."
HISTOGRAM = "wireflies"

PARAMETERS = [
    Integer("life", 2, 0, 200, label="Opponent's life"),
    Probability("heads", 0.5, 0.01, 0.99, label="Chance of heads"),
    Integer("power", 2, 1, 10, label="Power of a wirefly"),
    Integer("gain", 1, 1, 10, label="Life gained per wirefly"),
]


def army_span(p: Params) -> tuple[int, int]:
    """Where it can, the axis stays short enough for a bar to each size, so that losses keep their own."""
    game = Game.of(p)
    largest = largest_likely_army(game)
    is_small = largest >= MAX_BARS and game.needed() < MAX_BARS / 2
    return 0, MAX_BARS - 1 if is_small else largest


MEASURES = [
    YesNo("wins", "You win", yes="A win", no="A loss"),
    Count(
        "wireflies",
        "Winning army",
        help="The size of the winning army, or 0 without a win.",
        chart="Losses, and wins by army size",
        span=army_span,
        names=lambda p: {0: "Loss" if p.life else "Won"},
    ),
]

SWEEPS = [
    SweepPreset("Against the opponent's life", ("life=1..10",), ("wins",)),
    SweepPreset("Life and the coin", ("life=1..12", "heads=0.3,0.5,0.7,0.9"), ("wins",)),
]


def story(p: Params) -> str:
    coin = "a fair coin" if p.heads == Fraction(1, 2) else f"a coin with {short_percent(p.heads)} heads"
    return (
        f"Flip {coin} as often as you like. Heads makes a wirefly of power {p.power}, and the opponent "
        f"gains {p.gain} life. Tails destroys every wirefly."
    )


def question(p: Params) -> str:
    return (
        f"The opponent starts at {p.life} life. How likely is your wireflies' power ever to reach their life?"
    )


class Hive(NamedTuple):
    """`hopeless` is the life at which a trial gives up: a proven bound puts a win under 10⁻¹² there."""

    life: int
    heads: float
    power: int
    gain: int
    hopeless: int


def prepare(p: Params) -> Hive:
    return Hive(p.life, p.heads, p.power, p.gain, Cards.of(p).hopeless_life())


class Flipped(NamedTuple):
    """Where a flip leaves the walk: the `life` when this streak began, and the `wireflies` made in it."""

    heads: bool
    life: int
    wireflies: int
    destroyed: int = 0

    def caption(self, p: Params) -> str:
        if not self.heads:
            if not self.destroyed:
                return "Tails, with no wireflies to lose. Nothing changes."
            lost = plural(self.destroyed, "wirefly", "wireflies")
            return f"Tails destroys {lost}, and the opponent keeps all {self.life:,} life."
        power, life = self.wireflies * p.power, self.life + self.wireflies * p.gain
        standing = (
            f"Heads: {plural(self.wireflies, 'wirefly', 'wireflies')}, power {power:,} against {life:,} life."
        )
        missing = -((power - life) // (p.power - p.gain))
        return (
            f"{standing} {plural(missing, 'more head') + ' would win.' if missing > 0 else 'That is lethal.'}"
        )


class Outcome(NamedTuple):
    wins: bool
    wireflies: int


def play(trial: Trial, game: Hive) -> Outcome:
    life = game.life
    if life == 0:
        return Outcome(wins=True, wireflies=0)
    edge = game.power - game.gain  # What each wirefly gains on the opponent's life.
    while life < game.hopeless:
        show_idle_tails(trial, game, life)
        wireflies = 1 + trial.streak(game.heads)  # The first heads, and all that follow it in a row.
        if wireflies * edge >= life:
            army = (life + edge - 1) // edge  # You stop flipping as soon as you have enough.
            show_heads(trial, life, army)
            return Outcome(wins=True, wireflies=army)
        show_heads(trial, life, wireflies)
        life += game.gain * wireflies  # Tails destroys the wireflies, but the opponent keeps the life.
        trial.show(Flipped(False, life, 0, destroyed=wireflies))
    return Outcome(wins=False, wireflies=0)


def show_idle_tails(trial: Trial, game: Hive, life: int) -> None:
    """For the replay only: tails before the first heads, which change nothing."""
    if trial.showing:
        for _ in range(trial.display.streak(1 - game.heads)):
            trial.show(Flipped(False, life, 0))


def show_heads(trial: Trial, life: int, wireflies: int) -> None:
    """For the replay only: the wireflies appear one by one."""
    if trial.showing:
        for made in range(1, wireflies + 1):
            trial.show(Flipped(True, life, made))


def verdict(p: Params, outcome: Outcome) -> str:
    if p.life == 0:
        return "The opponent has no life to begin with, so you win without a flip."
    if outcome.wins:
        return f"You win with {plural(outcome.wireflies, 'wirefly', 'wireflies')}."
    if p.power <= p.gain:
        return f"No flip can help: each wirefly adds {p.power} power, but gives the opponent {p.gain} life."
    when = "before the first flip" if p.life >= (hopeless := Cards.of(p).hopeless_life()) else "here"
    return f"You give up {when}: from {hopeless:,} life on, the chance left is below one in a trillion."


def solve(p: Params) -> dict[str, Exact]:
    armies, loses = Cards.of(p).endings(p.life)
    wins = sum(armies.values()) if loses > 0.5 else 1 - loses
    return {
        "wins": Exact.chance(wins, loses).same_as("wireflies > 0 or life == 0"),
        "wireflies": Exact.of({0: loses} | armies),
    }


def outlook(p: Params, steps: Sequence[Flipped]) -> list[float]:
    return Cards.of(p).chances([(p.life, 0), *((step.life, step.wireflies) for step in steps)])
