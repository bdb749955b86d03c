"""Inclusion-exclusion

Number: A5
Tags: counting, sampling
Course words: without replacement, combinations
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from chancelab import Count, Exact, Integer, IntegerList, ParameterError, Params, SweepPreset, Trial, YesNo
from chancelab.wording import listed, plural

CREDIT = "After Paul J. Nahin, Digital Dice, appendix 5."
NOTE = "The committee problem is the book's. That it is the example of this appendix is our inference."
QUESTION = "How often does every group get a seat?"
OPENING = "Everyone's name is in the hat, and no group has a seat yet."
HISTOGRAM = "groups_represented"

LETTERS = "ABCDEFGHIJ"

PARAMETERS = [
    IntegerList("group_sizes", (6, 6, 10, 12), 1, 100, shortest=2, longest=10, label="Sizes of the groups"),
    Integer("committee_size", 6, 1, 1000, label="Committee seats"),
]

MEASURES = [
    YesNo("all_represented", "Every group has a seat", yes="Every group", no="A group left out"),
    Count("groups_represented", "Groups with a seat", span=lambda p: (1, len(p.group_sizes))),
]

SWEEPS = [SweepPreset("As the committee grows", ("committee_size=1..25",), ("all_represented",))]


def check(p: Params) -> None:
    if p.committee_size > sum(p.group_sizes):
        raise ParameterError(
            f"committee_size ({p.committee_size}) must be at most the total of group_sizes "
            f"({sum(p.group_sizes)})."
        )


def story(p: Params) -> str:
    return (
        f"A faculty of {sum(p.group_sizes):,} falls into groups of {listed(p.group_sizes)}. "
        f"A committee of {p.committee_size:,} is drawn from a hat that holds everyone's name."
    )


class Faculty(NamedTuple):
    group_of: list[int]
    groups: int
    seats: int


def prepare(p: Params) -> Faculty:
    group_of = [group for group, size in enumerate(p.group_sizes) for _ in range(size)]
    return Faculty(group_of, len(p.group_sizes), p.committee_size)


class Seated(NamedTuple):
    """People are numbered from 0, group after group. `members` is how many seats this group now has."""

    person: int
    group: int
    members: int
    represented: int

    def caption(self, p: Params) -> str:
        missing = len(p.group_sizes) - self.represented
        rest = f"Still without one: {plural(missing, 'group')}." if missing else "Every group has one."
        seat = "its first seat" if self.members == 1 else "another seat"
        return f"Group {LETTERS[self.group]} gets {seat}. {rest}"


class Outcome(NamedTuple):
    all_represented: bool
    groups_represented: int


def play(trial: Trial, game: Faculty) -> Outcome:
    members = np.zeros(game.groups, np.int64)
    represented = 0
    for person in trial.sample(len(game.group_of), game.seats):
        group = game.group_of[person]
        members[group] += 1
        if members[group] == 1:
            represented += 1
        trial.show(Seated(int(person), int(group), int(members[group]), represented))
    return Outcome(represented == game.groups, represented)


def verdict(p: Params, outcome: Outcome) -> str:
    if outcome.all_represented:
        return "Every group has a seat on the committee."
    missing = len(p.group_sizes) - outcome.groups_represented
    return f"The committee leaves out {missing} of the {len(p.group_sizes)} groups."


def _sums(sizes: Sequence[int], people: int, seats: int) -> list[Fraction]:
    """Entry j adds up, over every set of j groups, the chance that the committee misses them all."""
    sums = []
    for count in range(len(sizes) + 1):
        totals = Counter(map(sum, combinations(sizes, count)))
        ways = sum(sets * comb(people - total, seats) for total, sets in totals.items())
        sums.append(Fraction(ways, comb(people, seats)))
    return sums


def _chance_of_missing(sums: Sequence[Fraction], missing: int) -> Fraction:
    """The chance that exactly `missing` groups are left out."""
    terms = ((-1) ** (j - missing) * comb(j, missing) * sums[j] for j in range(missing, len(sums)))
    return sum(terms, Fraction(0))


def sums_of_misses(p: Params) -> list[Fraction]:
    """The terms of the inclusion-exclusion formula, without their signs."""
    return _sums(p.group_sizes, sum(p.group_sizes), p.committee_size)


def solve(p: Params) -> dict[str, Exact]:
    sums, groups = sums_of_misses(p), len(p.group_sizes)
    chances = {seated: _chance_of_missing(sums, groups - seated) for seated in range(1, groups + 1)}
    return {
        "all_represented": Exact.chance(chances[groups]).same_as(f"groups_represented == {groups}"),
        "groups_represented": Exact.of(chances),
    }


def outlook(p: Params, steps: Sequence[Seated]) -> list[Fraction]:
    waiting, chances = dict(enumerate(p.group_sizes)), []
    for drawn in range(len(steps) + 1):
        if drawn:
            waiting.pop(steps[drawn - 1].group, None)
        sums = _sums(list(waiting.values()), sum(p.group_sizes) - drawn, p.committee_size - drawn)
        chances.append(_chance_of_missing(sums, 0))
    return chances
