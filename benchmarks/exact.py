"""Times the exact solvers from cold caches: `python benchmarks/exact.py`. Exits 1 if a target is missed."""

import gc
import statistics
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

import icepool

import chancelab
from chancelab.solvers.wirefly import proven_digits

REPEATS = 7


class Case(NamedTuple):
    """`solve` gives an answer to print beside its time. `target` is in seconds."""

    title: str
    solve: Callable[[], object]
    target: float | None = None


def battle(armies: int, defence: str = "most") -> float:
    """The chance of conquest, the distribution of the survivors, and the mean number of rounds."""
    answers = chancelab.experiment("risk", attackers=armies, defenders=armies, defence=defence).exact()
    assert answers["margin"].distribution
    return answers["conquered"].mean


def icepool_battle(armies: int) -> Fraction:
    """The same endings from icepool, which works in exact fractions."""

    def pairs_won(attack: tuple[int, ...], defence: tuple[int, ...]) -> int:
        return sum(a > d for a, d in zip(reversed(attack), reversed(defence), strict=False))

    pool = icepool.d6.pool
    kills = {(a, d): icepool.map(pairs_won, pool(a), pool(d)) for a in (1, 2, 3) for d in (1, 2)}

    @cache
    def throw(attackers: int, defenders: int) -> object:
        if not attackers or not defenders:
            return attackers, defenders
        dice = min(attackers, 3), min(defenders, 2)
        return kills[dice].map(lambda killed: (attackers - min(dice) + killed, defenders - killed))

    # No battle lasts longer than this, and icepool is far quicker with a bound than with repeat="inf".
    endings = icepool.Die([(armies, armies)]).map(throw, star=True, repeat=2 * armies)
    return endings.marginals[1].probability(0)


def wirefly_digits(digits: int) -> str:
    proven = proven_digits(chancelab.experiment("wirefly").values, digits)
    assert len(proven.digits) == digits
    return str(proven)


CASES = [
    Case("RISK, 1000 v 1000", partial(battle, 1000), 0.05),
    Case("RISK, 1000 v 1000, optimal defence", partial(battle, 1000, "optimal"), 1.0),
    Case("RISK, 30 v 30", partial(battle, 30)),
    Case("RISK, 30 v 30, by icepool", lambda: float(icepool_battle(30))),
    Case("Wirefly, 1,000 digits of p(2)", partial(wirefly_digits, 1000), 1.0),
]


def forget() -> None:
    """Empty every cache in the solvers."""
    for name, module in list(sys.modules.items()):
        if name.startswith("chancelab.solvers"):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()
    gc.collect()


def main() -> int:
    missed = False
    print(f"{'Case':<40}{f'Median of {REPEATS}':>14}{'Target':>20}  Answer")
    for case in CASES:
        seconds = []
        for _ in range(REPEATS):
            forget()
            start = time.perf_counter()
            answer = case.solve()
            seconds.append(time.perf_counter() - start)
        median, target = statistics.median(seconds), ""
        if case.target:
            missed |= median >= case.target
            target = f"{1000 * case.target:,.0f} ms, {'met' if median < case.target else 'MISSED'}"
        print(f"{case.title:<40}{1000 * median:>11,.1f} ms{target:>20}  {str(answer)[:14]}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
