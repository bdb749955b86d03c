"""How many items a shuffle leaves in their own places."""

from fractions import Fraction
from math import factorial


def derangements(items: int) -> list[int]:
    """For each size from 0 to `items`, the number of orders that leave nothing in its own place."""
    counts = [1, 0]
    for size in range(2, items + 1):
        counts.append((size - 1) * (counts[-1] + counts[-2]))
    return counts[: items + 1]


def chance_of_matches(items: int, matches: int) -> Fraction:
    others = items - matches
    return Fraction(derangements(others)[-1], factorial(others) * factorial(matches))


def match_distribution(items: int) -> dict[int, Fraction]:
    """Cut at 40 matches, beyond which less than 10⁻⁴⁹ is left."""
    return {matches: chance_of_matches(items, matches) for matches in range(min(items, 40) + 1)}


def chance_of_no_more(places: int, owned: int) -> float:
    """The chance of no match in the last `places`, if the items of `owned` of them are still to come."""
    if not owned:
        return 1  # Whole, as it is certain.
    total = term = 1.0
    for matches in range(min(owned, 25)):  # Inclusion and exclusion, with terms of at most 1/matches!.
        term *= -(owned - matches) / ((places - matches) * (matches + 1))
        total += term
    return total
