"""p(L) as a series with one term for each life at which a streak can begin, rounded both ways."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from chancelab import wording
from chancelab.model.params import Params

ZERO, ONE = Decimal(0), Decimal(1)


class Game(NamedTuple):
    """The parameters, with the coin as an exact fraction."""

    life: int
    heads: Fraction
    power: int
    gain: int

    @classmethod
    def of(cls, p: Params) -> "Game":
        return cls(p.life, Fraction(p.heads), p.power, p.gain)

    @property
    def edge(self) -> int:
        return self.power - self.gain

    @property
    def fair(self) -> bool:
        return self.heads == Fraction(1, 2)

    def life_after(self, heads: int) -> int:
        return self.life + heads * self.gain

    def needed(self, heads: int = 0) -> int:
        """How many heads in a row win, for a streak that begins after so many heads in all."""
        return -(-self.life_after(heads) // self.edge)

    def settled(self) -> tuple[int, str] | None:
        """The chance of winning and the reason, if it is exactly 0 or 1."""
        if self.life == 0:
            return 1, "With no life, the opponent has lost before the first flip."
        if self.edge <= 0:
            return 0, "A wirefly adds no more power than it gives life, so no streak can win."
        if self.life <= self.edge:
            return 1, "A single wirefly is lethal, and the first heads is sure to come."
        return None

    def terms_for(self, digits: int) -> int:
        """About how many terms leave a remainder `digits` places below the first term."""
        heads = float(self.heads)
        slack = math.log10(self.edge / (1 - heads**self.gain))
        return math.ceil(((digits + slack) / -math.log10(heads) + 1) * self.edge / self.gain)


class Term(NamedTuple):
    """The wins of the streak that begins at `life`.

    Attributes:
        arrive: The chance that a streak begins there.
        finish: The chance that it wins, given its first heads.
        low: A lower bound on the sum of the terms so far, and so on p(L).
        high: An upper bound on that sum.
        rest: An upper bound on the sum of all later terms.
    """

    life: int
    arrive: Decimal
    finish: Decimal
    low: Decimal
    high: Decimal
    rest: Decimal

    @property
    def value(self) -> Decimal:
        return self.arrive * self.finish

    def enclosure(self, precision: int = 28) -> tuple[Decimal, Decimal]:
        return self.low, min(ONE, Context(precision, ROUND_CEILING).add(self.high, self.rest))


def series(game: Game, count: int, precision: int = 28) -> Iterator[Term]:
    """The first `count` terms, for a game with some life and more power than gain.

    Any game still going after j heads in all begins a streak at life L + j·gain if the next flip is
    tails. It is still going unless an earlier term has been won by then, so each term costs one product.
    A streak from life x wins with chance heads^(needed − 1), a power that rises by `gain` every `edge`
    terms, so the terms from x on sum to at most edge · heads^(needed − 1) / (1 − heads^gain).
    """
    down, up = Context(precision, ROUND_FLOOR), Context(precision, ROUND_CEILING)
    coarse = Context(20, ROUND_CEILING)

    def rounded(context: Context, value: Fraction) -> Decimal:
        return context.divide(value.numerator, value.denominator)

    def both(value: Fraction) -> tuple[Decimal, Decimal]:
        return rounded(down, value), rounded(up, value)

    needed = game.needed()
    first = game.heads ** (needed - 1)
    heads, tails, finish = both(game.heads), both(1 - game.heads), both(first)
    rest = rounded(coarse, first * game.edge / (1 - game.heads**game.gain))
    coarse_heads = rounded(coarse, game.heads)
    arrive, low, high = (ONE, ONE), ZERO, ZERO
    unfinished: deque[tuple[int, Decimal, Decimal]] = deque()
    for index in range(count):
        if unfinished and unfinished[0][0] == index:
            _, won_low, won_high = unfinished.popleft()
            going = max(ZERO, down.subtract(ONE, won_high)), up.subtract(ONE, won_low)
            arrive = down.multiply(tails[0], going[0]), up.multiply(tails[1], going[1])
        elif index == 1:
            arrive = tails
        won = finish[0]
        low, high = down.fma(arrive[0], won, low), up.fma(arrive[1], finish[1], high)
        if index + needed < count:
            unfinished.append((index + needed, low, high))
        for _ in range(game.needed(index + 1) - needed):
            needed += 1
            finish = down.multiply(finish[0], heads[0]), up.multiply(finish[1], heads[1])
            rest = coarse.multiply(rest, coarse_heads)
        yield Term(game.life_after(index), arrive[0].copy_abs(), won, low, high, rest)


@lru_cache(maxsize=4)
def largest_likely_army(game: Game) -> int:
    """The size of army that about one win in 1,000 exceeds."""
    if settled := game.settled():
        return min(game.life, settled[0])
    sums = []
    for term in series(game, game.terms_for(4), 20):
        sums.append(term.low)
        if term.arrive * term.rest < term.low / 10_000:  # No later life is likelier to be reached.
            break
    return game.needed(bisect_left(sums, sums[-1] * Decimal("0.999")))


def chance_text(value: Decimal, digits: int = 4) -> str:
    """A probability as a rounded decimal, however small, that reads 0 or 1 only if it is exactly that."""
    if 0 < value < Decimal("1e-4"):
        return f"{value:.{min(digits, 3) - 1}e}"
    if 0 < value < 1:
        digits = max(digits, min(15, 1 - (1 - value).adjusted()))
    text = wording.number(float(value), digits)
    return text.rstrip("0").rstrip(".") if "." in text else text
