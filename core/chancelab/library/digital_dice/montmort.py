"""Montmort's problem

Number: A4
Tags: permutations, counting, series
Course words: derangements
"""

from collections.abc import Sequence
from typing import NamedTuple

from chancelab import Count, Exact, Integer, Params, SweepPreset, Trial, YesNo
from chancelab.solvers import derangements
from chancelab.wording import plural

CREDIT = "After Paul J. Nahin, Digital Dice, appendix 4."
NOTE = "The book asks for the chance of no match. The number of matches and the target are our additions."
QUESTION = "How likely is it that nobody ends up in their own place?"
OPENING = "The table is laid, with a card at each place to say whose it is."
HISTOGRAM = "matches"

PARAMETERS = [
    Integer("guests", 20, 1, 1000, label="Guests"),
    Integer(
        "target",
        1,
        0,
        1000,
        label="Matches to look for",
        help="How many guests should find their own name on the card.",
        at_most="guests",
    ),
]

MEASURES = [
    YesNo("no_match", "Nobody in their own place", yes="No match", no="Some match"),
    YesNo(
        "hit_target",
        lambda p: f"Exactly {plural(p.target, 'match', 'matches')}",
        yes="On target",
        no="Off target",
    ),
    Count("matches", "Matches", chart="Guests in their own place", span=lambda p: (0, min(p.guests, 7))),
]

SWEEPS = [
    SweepPreset("As the party grows", ("guests=1..20",), ("no_match",)),
    SweepPreset("Each number of matches", ("target=0..8",), ("hit_target",), {"guests": 8}),
]


def story(p: Params) -> str:
    if p.guests == 1:
        return "A table is laid for one guest, with a place card. The guest sits down without reading it."
    return (
        f"A table is laid for {p.guests:,} guests, with a card at each place to say whose it is. "
        "The guests ignore the cards and sit down in a random order."
    )


class Seated(NamedTuple):
    """Guests and places are numbered from 1, and guest k's own place is place k."""

    guest: int
    place: int
    matches: int

    def caption(self, p: Params) -> str:
        if self.guest == self.place:
            return f"Guest {self.guest:,} sits down at their own card: a match!"
        return f"Guest {self.guest:,} takes the place that was laid for guest {self.place:,}."


class Outcome(NamedTuple):
    no_match: bool
    hit_target: bool
    matches: int


def play(trial: Trial, game: Params) -> Outcome:
    seating = trial.shuffle(game.guests)
    matches = 0
    for place in range(game.guests):
        guest = int(seating[place])
        if guest == place:
            matches += 1
        trial.show(Seated(guest + 1, place + 1, matches))
    return Outcome(no_match=matches == 0, hit_target=matches == game.target, matches=matches)


def verdict(p: Params, outcome: Outcome) -> str:
    if outcome.no_match:
        return "Everyone is seated, and nobody is in their own place."
    return f"Everyone is seated, and {plural(outcome.matches, 'guest is', 'guests are')} in their own place."


def solve(p: Params) -> dict[str, Exact]:
    return {
        "no_match": Exact.chance(derangements.chance_of_matches(p.guests, 0)).same_as("matches == 0"),
        "hit_target": Exact.chance(derangements.chance_of_matches(p.guests, p.target)).same_as(
            "matches == target"
        ),
        "matches": Exact(1, lambda: derangements.match_distribution(p.guests)),
    }


def outlook(p: Params, steps: Sequence[Seated]) -> list[float]:
    open_to_owner = set(range(1, p.guests + 1))  # The free places whose own guests are still standing.
    chances = [derangements.chance_of_no_more(p.guests, p.guests)]
    for step in steps:
        open_to_owner -= {step.guest, step.place}
        free = p.guests - step.place
        chances.append(0.0 if step.matches else derangements.chance_of_no_more(free, len(open_to_owner)))
    return chances
