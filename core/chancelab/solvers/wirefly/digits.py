"""Digits of p(L), each one shared by a lower and an upper bound."""

import time
from collections import deque
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from chancelab.model.params import Params
from chancelab.parsing import parse_whole
from chancelab.solvers.wirefly.series import Game, series

MAX_DIGITS = 1000
SECONDS = 5.0
TABLE_DIGITS = 20

_GUARD = 12
_ROUNDS = (20, 80, 250)
_TABLE_ROWS = 12
_MOST_LIFE = 200


class Proven(NamedTuple):
    """p(`life`) lies from `low` to `high`. `digits` are the leading significant digits that they share.

    They are cut off, not rounded. The first of them stands for a multiple of 10^`exponent`.
    """

    life: int
    low: Decimal
    high: Decimal
    digits: str
    exponent: int
    terms: int = 0

    @classmethod
    def between(cls, life: int, low: Decimal, high: Decimal, most: int, terms: int) -> "Proven":
        written = [
            "".join(map(str, bound.as_tuple().digits)).ljust(most, "0")[:most] for bound in (low, high)
        ]
        shared = next((place for place in range(most) if written[0][place] != written[1][place]), most)
        return cls(
            life,
            low,
            high,
            written[0][: shared if low.adjusted() == high.adjusted() else 0],
            low.adjusted(),
            terms,
        )

    @property
    def exact(self) -> bool:
        return self.low == self.high

    def parts(self) -> tuple[str, str, str]:
        """What comes up to the decimal point, the digits after it, and any power of ten."""
        if self.exact or not self.digits:
            return self.digits or "?", "", ""
        if self.exponent >= -6:
            return "0.", "0" * (-1 - self.exponent) + self.digits, ""
        return self.digits[0] + ".", self.digits[1:], f"e{self.exponent}"

    def __str__(self) -> str:
        return "".join(self.parts())


def proving(p: Params, digits: int = MAX_DIGITS, seconds: float = SECONDS) -> Iterator[Proven]:
    """Ever more digits, until there are `digits` of them or `seconds` have passed."""
    digits = parse_whole(digits, "The number of digits", 1, MAX_DIGITS)
    game, deadline = Game.of(p), time.monotonic() + seconds
    if settled := game.settled():
        yield Proven(game.life, Decimal(settled[0]), Decimal(settled[0]), str(settled[0]), 0)
        return
    # Short rounds come first, as a slow series gets further in the time with short numbers.
    # The long ones are for a run of nines or noughts just after the last digit wanted.
    rounds = [*(size for size in _ROUNDS if 2 * size < digits), *(digits + 4**extra for extra in range(6))]
    best = -1
    for size in rounds:
        precision = size + _GUARD
        for terms, term in enumerate(series(game, game.terms_for(size + 2), precision), 1):  # noqa: B007
            # The first round always ends, so that there is something to show.
            if best >= 0 and time.monotonic() > deadline:
                break
        proven = Proven.between(game.life, *term.enclosure(precision), digits, terms)
        if len(proven.digits) > best:
            best = len(proven.digits)
            yield proven
        if best == digits or time.monotonic() > deadline:
            return


def proven_digits(p: Params, digits: int = MAX_DIGITS, seconds: float = SECONDS) -> Proven:
    """The chance of winning to `digits` significant digits, or to as many as `seconds` allow.

    `p` is a Wirefly experiment's `values`. Raises `InputError` unless `digits` is from 1 to 1,000.
    """
    return deque(proving(p, digits, seconds), maxlen=1)[0]


def listed_lives(game: Game) -> list[int]:
    """Evenly spaced lives from 0 to past the game's own, with that one in place of its nearest."""
    reach = max(game.life * 1.25, 5 * game.edge)
    step = next((step for step in (1, 2, 3, 5, 10) if step * _TABLE_ROWS >= reach), 20)
    lives = range(0, min(step * _TABLE_ROWS, _MOST_LIFE) + 1, step)
    nearest = min(lives[1:], key=lambda life: abs(life - game.life)) if game.life else 0
    return [game.life if life == nearest else life for life in lives]


class Proofs(NamedTuple):
    """The game's own chance, and `TABLE_DIGITS` digits for each of its `listed_lives` so far."""

    own: Proven
    table: tuple[Proven, ...] = ()


def proofs(p: Params, digits: int) -> Iterator[Proofs]:
    """A few digits at once, then the table row by row, and then the rest of the digits."""
    game = Game.of(p)
    yield (found := Proofs(proven_digits(game, min(digits, TABLE_DIGITS))))
    for life in listed_lives(game):
        row = proven_digits(game._replace(life=life), TABLE_DIGITS)
        yield (found := found._replace(table=(*found.table, row)))
    for proven in proving(game, digits):
        if len(proven.digits) > len(found.own.digits):
            yield found._replace(own=proven)
