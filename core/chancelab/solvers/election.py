"""The largest tally of a random ballot, counted in whole numbers."""

from fractions import Fraction
from math import comb


def top_votes(voters: int, candidates: int, self_vote: bool) -> dict[int, Fraction]:
    """The chance of each largest tally."""
    choices = candidates if self_vote else candidates - 1
    ballots = choices**candidates * candidates ** (voters - candidates)
    chances, below = {}, 0
    for cap in range(-(-voters // candidates), voters + 1):
        ways = _capped(voters, candidates, cap)
        within = ways[0][voters] if self_vote else _without_self_votes(voters, candidates, cap, ways)
        if within > below:
            chances[cap] = Fraction(within - below, ballots)
        below = within
    return chances


def _capped(voters: int, candidates: int, cap: int) -> list[list[int]]:
    """Entry [out][votes] counts the ways to cast `votes` for all but `out` candidates, none above `cap`."""
    rows: list[list[int]] = []
    for out in range(min(candidates, voters // cap), -1, -1):
        row = [1]
        for votes in range(voters - out * cap):
            # The next vote may go to anyone who is not at the cap already.
            full = comb(votes, cap) * rows[-1][votes - cap] if rows and votes >= cap else 0
            row.append((candidates - out) * (row[-1] - full))
        rows.append(row)
    return rows[::-1]


def _without_self_votes(voters: int, candidates: int, cap: int, ways: list[list[int]]) -> int:
    """Inclusion-exclusion over who votes for themselves, and then over which of those it takes past `cap`."""
    total = 0
    for selfish in range(candidates + 1):
        votes, handed_out, within = voters - selfish, 1, 0
        for over in range(min(selfish, votes // cap) + 1):
            within += (-1) ** over * comb(selfish, over) * handed_out * ways[over][votes]
            handed_out *= comb(votes, cap)
            votes -= cap
        total += (-1) ** selfish * comb(candidates, selfish) * within
    return total
