"""The wait at the deli

Number: 15
Tags: queues, waiting times, Markov chain
Course words: Poisson, exponential
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab import Amount, Count, Exact, Integer, Params, Real, SweepPreset, Trial, Unknown, number_text
from chancelab.solvers.deli import Day
from chancelab.wording import plural

CREDIT = "After Paul J. Nahin, Digital Dice, problem 15."
NOTE = (
    "The book's clock ticks in whole seconds, and it leaves out those still waiting at closing time. "
    "Here time runs smoothly, and everyone who gets in is served and counted."
)
QUESTION = "How long does the average visit take, waiting included?"
OPENING = "The deli opens, with nobody in line."
HISTOGRAM = "max_queue"
DRAW_CAP = 20_000

PARAMETERS = [
    Real("arrival_rate", 30, 1, 200, label="Customers an hour"),
    Real("service_rate", 40, 1, 200, label="Served an hour", hint="by each clerk, when busy"),
    Integer("clerks", 1, 1, 8, label="Clerks"),
    Real("hours", 10, 0.5, 24, label="Hours open"),
]

_POSITIVE = (0, math.inf)

MEASURES = [
    Amount(
        "mean_visit_seconds",
        "Average visit (seconds)",
        help="Waiting and being served, averaged over the day's customers; 0 if nobody comes.",
        limits=_POSITIVE,
    ),
    Amount("max_visit_seconds", "Longest visit (s)", chart="Longest visit, in seconds", limits=_POSITIVE),
    Amount(
        "mean_queue",
        "Average line",
        help="Over the opening hours, without those being served.",
        limits=_POSITIVE,
    ),
    Count("max_queue", "Longest line", chart="The day's longest line", span=lambda p: likely_lines(p)),
    Amount(
        "idle_fraction",
        "Idle share, all",
        chart="Share of the day that the clerks are idle",
        help="Averaged over the clerks.",
        limits=(0, 1),
    ),
    Amount(
        "first_clerk_idle",
        "Idle share, clerk 1",
        chart="Share of the day that clerk 1 is idle",
        help="A customer goes to the free clerk with the lowest number.",
        limits=(0, 1),
    ),
]

SWEEPS = [
    SweepPreset("As the deli gets busier", ("arrival_rate=4..48:2",), ("mean_visit_seconds",)),
    SweepPreset("One clerk or two", ("service_rate=25..60:5", "clerks=1,2"), ("mean_visit_seconds",)),
    SweepPreset("More clerks", ("clerks=1..8",), ("idle_fraction", "first_clerk_idle")),
]


def story(p: Params) -> str:
    clerks = "Its one clerk" if p.clerks == 1 else f"Each of its {p.clerks} clerks"
    return (
        f"A deli opens for {number_text(p.hours)} {'hour' if p.hours == 1 else 'hours'}. Customers drop in "
        f"at random, {number_text(p.arrival_rate)} an hour on average, and form one line. {clerks} can serve "
        f"{number_text(p.service_rate)} an hour, though some orders take far longer than others."
    )


def duration_text(hours: float) -> str:
    seconds = round(3600 * hours)
    if seconds < 60:
        return f"{seconds} s" if seconds or not hours else "under 1 s"
    if seconds < 3600:
        return f"{seconds // 60} min {seconds % 60} s"
    return f"{seconds // 3600:,} h {seconds // 60 % 60} min"


class Arrived(NamedTuple):
    """A customer's whole visit, in hours since opening, and the `line` once they are in."""

    time: float
    called: float
    leaves: float
    clerk: int
    line: int

    def caption(self, p: Params) -> str:
        if not self.line:
            clerk = "the clerk" if p.clerks == 1 else f"clerk {self.clerk + 1}"
            return f"A customer comes in and goes straight to {clerk}."
        wait = duration_text(self.called - self.time)
        return f"A customer comes in, is number {self.line:,} in the line, and will wait {wait}."


class Closed(NamedTuple):
    time: float
    customers: int

    def caption(self, p: Params) -> str:
        return f"The door closes after {plural(self.customers, 'customer')}. Anyone inside is still served."


class Emptied(NamedTuple):
    time: float

    def caption(self, p: Params) -> str:
        return f"The last customer leaves {duration_text(self.time - float(p.hours))} after closing time."


class Outcome(NamedTuple):
    mean_visit_seconds: float
    max_visit_seconds: float
    mean_queue: float
    max_queue: int
    idle_fraction: float
    first_clerk_idle: float


def play(trial: Trial, game: Params) -> Outcome:
    closing = game.hours
    free_at = np.zeros(game.clerks)
    called_at = np.empty(DRAW_CAP // 2 + 1)  # Each customer takes two draws.
    customers = called = longest_line = 0
    visits = longest_visit = waiting = busy = first_busy = 0.0
    now = trial.exponential(game.arrival_rate)
    while now < closing:
        clerk = next_clerk(free_at, now)
        start = max(now, float(free_at[clerk]))
        end = start + trial.exponential(game.service_rate)
        called_at[customers] = start
        free_at[clerk] = end
        customers += 1
        while called < customers and called_at[called] <= now:  # Those called by now have left the line.
            called += 1
        line = customers - called
        trial.show(Arrived(now, start, end, clerk, line))

        visits += end - now
        longest_visit = max(longest_visit, end - now)
        longest_line = max(longest_line, line)
        waiting += min(start, closing) - now
        serving = min(end, closing) - min(start, closing)
        busy += serving
        if clerk == 0:
            first_busy += serving
        now += trial.exponential(game.arrival_rate)
    trial.show(Closed(closing, customers))
    if trial.showing and free_at.max() > closing:
        trial.show(Emptied(float(free_at.max())))
    return Outcome(
        mean_visit_seconds=3600 * visits / max(customers, 1),
        max_visit_seconds=3600 * longest_visit,
        mean_queue=waiting / closing,
        max_queue=longest_line,
        idle_fraction=1 - busy / (game.clerks * closing),
        first_clerk_idle=1 - first_busy / closing,
    )


def next_clerk(free_at: NDArray[np.float64], now: float) -> int:
    """The first clerk who is free now, or else the one who will be free soonest."""
    soonest = 0
    for clerk in range(1, len(free_at)):
        if free_at[soonest] > now and free_at[clerk] < free_at[soonest]:
            soonest = clerk
    return soonest


def verdict(p: Params, outcome: Outcome) -> str:
    if not outcome.max_visit_seconds:
        return "Nobody came all day."
    mean, longest = (duration_text(s / 3600) for s in (outcome.mean_visit_seconds, outcome.max_visit_seconds))
    line = f"The line reached {outcome.max_queue:,}." if outcome.max_queue else "Nobody had to wait."
    return f"The average visit took {mean}, and the longest {longest}. {line}"


def day(p: Params) -> Day:
    return Day(p.arrival_rate, p.service_rate, p.clerks, p.hours)


def likely_lines(p: Params) -> tuple[int, int]:
    reaches = day(p).line_reaches()
    return sum(chance > 0.9995 for chance in reaches) - 1, max(
        1, sum(chance > 0.001 for chance in reaches) - 1
    )


def solve(p: Params) -> dict[str, Exact | Unknown]:
    deli = day(p)
    reaches = deli.line_reaches()
    longest = {line: here - beyond for line, (here, beyond) in enumerate(pairwise([*reaches, 0.0]))}
    return {
        "mean_visit_seconds": Exact(3600 * deli.mean_visit()),
        "max_visit_seconds": Unknown("No exact method is known for the day's longest visit."),
        "mean_queue": Exact(deli.mean_queue()),
        "max_queue": Exact(math.fsum(reaches[1:]), longest),
        "idle_fraction": Exact(deli.idle_fraction()),
        "first_clerk_idle": Exact(deli.first_clerk_idle()),
    }


def visits_by_crowd(p: Params) -> list[tuple[float, float]]:
    """The mean visit in seconds for arrival rates from quiet to overloaded."""
    busiest = 1.1 * float(max(p.arrival_rate, min(p.clerks * p.service_rate, 4 * p.arrival_rate)))
    rates = sorted([float(p.arrival_rate), *(busiest * (part / 24) ** 0.6 for part in range(1, 25))])
    return [(rate, 3600 * Day(rate, p.service_rate, p.clerks, p.hours).mean_visit()) for rate in rates]
