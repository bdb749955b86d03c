"""The paths from (L, 0) to (N, 0) that never touch the lethal line: counted, and listed one at a time.

A path is the lengths of its streaks. Tails with no wireflies moves nothing, so is no part of one.
"""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from chancelab.solvers.wirefly.digits import proven_digits
from chancelab.solvers.wirefly.series import ONE, ZERO, Game, Term, series

MOST_HEADS = 100

Path = tuple[int, ...]


def _landings(game: Game, start: int, last: int) -> range:
    """The totals of heads, up to `last`, at which a streak that begins after `start` heads can fail."""
    if game.life == 0:
        return range(0)
    return range(start + 1, min(last + 1, start + game.needed(start)) if game.edge > 0 else last + 1)


def path_counts(game: Game, most: int) -> list[int]:
    """a(L, N) for N = L, L + gain and so on, up to `most` heads."""
    counts = [1] + [0] * most
    for start in range(most):
        for end in _landings(game, start, most):
            counts[end] += counts[start]
    return counts


class Doubling(NamedTuple):
    """The shorter recurrence: the paths of so many `heads` are twice those of one fewer, less the `lost`.

    The extra head either lengthens a path's last streak or is a streak of its own. That fails only where the
    last streak then wins, which is for the paths that began it after `lost` heads, if there are any such.
    """

    heads: int
    lost: int | None

    @classmethod
    def at(cls, game: Game, heads: int) -> "Doubling | None":
        """None for fewer than two heads, as the path of no heads has no streak to lengthen."""
        starts = range(heads) if game.edge > 0 else ()
        lost = next((start for start in starts if start + game.needed(start) == heads), None)
        return cls(heads, lost) if heads >= 2 else None

    def count(self, counts: list[int]) -> int:
        """From the `counts` for fewer heads."""
        return 2 * counts[self.heads - 1] - (0 if self.lost is None else counts[self.lost])


def first_with_choice(counts: list[int]) -> int:
    """The fewest heads that give three paths or more, which make a good first picture."""
    return next((heads for heads, count in enumerate(counts) if count >= 3), 0)


class Sum(NamedTuple):
    """Counts and terms up to `MOST_HEADS` heads. The first `telling` terms are large enough to see."""

    game: Game
    counts: list[int]
    terms: list[Term]
    chance: Decimal
    telling: int


def path_sum(game: Game) -> Sum:
    chance = proven_digits(game, 18).low
    if game.life and game.edge > 0:
        terms = list(series(game, MOST_HEADS + 1))
    else:  # The game is won at once, or never, and then each later life is reached if the last flip is tails.
        later = ZERO if chance else Decimal((1 - game.heads).numerator) / game.heads.denominator
        terms = [
            Term(game.life_after(heads), later if heads else ONE, chance, chance, chance, ZERO)
            for heads in range(MOST_HEADS + 1)
        ]
    enough = chance * Decimal("0.9995")
    telling = next((count for count, term in enumerate(terms, 1) if term.low >= enough), len(terms))
    return Sum(game, path_counts(game, MOST_HEADS), terms, chance, max(telling, 12))


class Paths:
    """The `count` paths with `heads` heads in all, in dictionary order. There can be far too many to list."""

    def __init__(self, game: Game, heads: int) -> None:
        self.game, self.heads = game, heads
        self._onward = [0] * heads + [1]
        for start in reversed(range(heads)):
            self._onward[start] = sum(self._onward[end] for end in _landings(game, start, heads))
        self.count = self._onward[0]

    def __getitem__(self, number: int) -> Path:
        if not 0 <= number < self.count:
            raise IndexError(number)
        streaks, start = [], 0
        while start < self.heads:
            end = start + 1
            while number >= self._onward[end]:
                number -= self._onward[end]
                end += 1
            streaks.append(end - start)
            start = end
        return tuple(streaks)

    def spread(self, most: int) -> list[int]:
        """The numbers of all the paths, or of `most` evenly spaced from the first to the last."""
        if self.count <= most:
            return list(range(self.count))
        return [place * (self.count - 1) // (most - 1) for place in range(most)]


def path_chance(game: Game, path: Path) -> Decimal:
    """Each streak's first heads is sure to come. Its other heads, and its tails, are left to the coin."""
    chance: Fraction = (1 - game.heads) ** len(path) * game.heads ** (sum(path) - len(path))
    return Decimal(chance.numerator) / chance.denominator


def path_flips(path: Path) -> str:
    return "".join("H" * streak + "T" for streak in path)
