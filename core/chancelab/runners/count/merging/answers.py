"""Works out one measure, in short stretches, and always has the best that is known so far."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from chancelab.model.measures import Amount, Measure, is_whole
from chancelab.runners.count.ledger import check_within, limits_for
from chancelab.runners.count.merging.chain import Chain
from chancelab.runners.count.merging.findings import finding, why_so_many
from chancelab.runners.count.merging.flow import EXACT, ROUNDED, NeedsFractions, Work
from chancelab.runners.count.merging.graph import Kind
from chancelab.runners.count.merging.planning import Planner
from chancelab.runners.count.merging.signals import Retry
from chancelab.runners.count.merging.spread import spread
from chancelab.runners.count.merging.totals import totals
from chancelab.runners.count.meter import Meter
from chancelab.runners.count.results import Finding
from chancelab.runners.rules import Rules

STRETCH = 3_000

_FIRST_LOOK, _GROWTH = 1_500, 2.5
"""After this much work, and each time that it has grown by this much, the chain so far is solved."""

_GRACE = 60_000
"""Past the tolerance, a chain that may be finite gets this much more work to come out exact."""

_QUICK_FRACTIONS = 60_000.0
_LISTED_ARROWS = 400_000
"""A counter's distribution is worked out in fractions if that takes no more."""


class Answer:
    def __init__(self, rules: Rules, planner: Planner, measure: Measure, tolerance: float) -> None:
        self._rules, self._planner, self._measure, self._tolerance = rules, planner, measure, tolerance
        limits = limits_for(rules, measure)
        self.found = Finding(limits)
        self.work, self.done = 0.0, False
        self._chain: Chain | None = None

    @property
    def is_blocked(self) -> bool:
        """Whether a draw with too many outcomes is all that stands in the way."""
        return bool(self._chain and self._chain.done and self._chain.blocked and self.found.unresolved)

    @property
    def why(self) -> str:
        """Why the mean is not known well enough. Nothing if it is."""
        if self.found.is_within(self._tolerance):
            return ""
        if self.found.unresolved <= self._tolerance and not self.found.bounds:
            return (
                "Nearly all is counted, but rare, huge values could change the mean. Give the measure limits."
            )
        if self._chain and self._chain.done and not self._chain.blocked:
            return f"The {len(self._chain.states):,} states of the rules lead to each other in too many ways."
        return why_so_many(self._chain) if self._chain else ""

    def mean(self, meter: Meter) -> Iterator[None]:
        """Also finds the distribution, unless the measure is a counter."""

        def keep(chain: Chain, found: Finding | None) -> None:
            self._chain, self.work = chain, chain.work
            self.found = found or self.found

        yield from self._solve(meter, keep, of_mean=True)
        self.done = True

    def distribution(self, meter: Meter) -> Iterator[None]:
        chain, found = self._chain, self.found
        if found.distribution is not None or not chain:
            return
        if chain.done and not found.unresolved and chain.at(Kind.END):
            kept = float(1 - found.rejected - found.endless)
            if rough := (yield from spread(chain, kept * (1 - self._tolerance / 2))):
                limits = limits_for(self._rules, self._measure)
                for value in (min(rough.chances, default=None), max(rough.chances, default=None)):
                    check_within(self._rules, self._measure, limits, value)
                shares = {value: Fraction(rough.chances[value] / kept) for value in sorted(rough.chances)}
                error = Fraction(rough.error + 2.0**-50)
                tail = max(Fraction(0), 1 - sum(shares.values()) * (1 - error))
                self.found = replace(found, distribution=shares, tail=tail, error=error)
                if rough.arrows > _LISTED_ARROWS:
                    return

        def keep(_: Chain, new: Finding | None) -> None:
            if (
                new
                and new.distribution is not None
                and new.tail <= max(self.found.tail, Fraction(self._tolerance))
            ):
                self.found = replace(
                    self.found, distribution=new.distribution, tail=new.tail, error=new.error
                )

        yield from self._solve(meter, keep, of_mean=False)

    def _solve(
        self, meter: Meter, keep: Callable[[Chain, Finding | None], None], of_mean: bool
    ) -> Iterator[None]:
        while True:
            counting = of_mean and isinstance(self._measure, Amount)
            try:
                chain = Chain(self._planner.machine(meter, self._measure.name, counting=counting))
                try:
                    yield from self._follow(chain, partial(keep, chain), of_mean)
                finally:
                    meter.bytes -= chain.bytes
                return
            except Retry as retry:
                self._planner.heed(retry)

    def _follow(self, chain: Chain, keep: Callable[[Finding | None], None], of_mean: bool) -> Iterator[None]:
        keep(None)
        due, enough, patience = float(_FIRST_LOOK), 0, math.inf
        while not chain.done and chain.work < patience:
            chain.explore(min(STRETCH, due))
            yield
            if chain.work >= due and not (enough or chain.done):
                due, explored = chain.work * _GROWTH, len(chain.rows)
                if chain.at(Kind.END) or chain.at(Kind.REJECT):
                    keep(found := (yield from self._rounded(chain, explored)))
                    if found and (
                        found.is_within(self._tolerance) if of_mean else found.tail <= self._tolerance
                    ):
                        enough = explored
                        patience = chain.work + (_GRACE + 3 * chain.work if of_mean else _GRACE / 10)
                    elif found and found.unresolved <= self._tolerance:
                        patience = min(patience, 4 * chain.work + 6 * _GRACE)
                        due = due if found.bounds else math.inf
        explored, meter = len(chain.rows) if chain.done else enough, chain.machine.setting.meter
        if not explored:
            return None
        exact, allowance = self._found(chain, explored, EXACT), _QUICK_FRACTIONS + 12 * chain.arrows
        is_rounded = False
        while True:
            began = meter.work
            try:
                next(exact)
            except StopIteration as end:
                return keep(end.value)
            allowance -= meter.work - began
            yield
            if allowance < 0 and not is_rounded:
                if not chain.done:
                    return None
                keep((yield from self._rounded(chain, explored)))
                is_rounded = True

    def _rounded(self, chain: Chain, explored: int) -> Work[Finding | None]:
        with suppress(NeedsFractions):
            return (yield from self._found(chain, explored, ROUNDED))
        return None

    def _found(self, chain: Chain, explored: int, number: object) -> Work[Finding]:
        found = yield from totals(chain, explored, number, is_whole(self._measure))
        chain.machine.setting.meter.spend(10 * len(found.values))
        return finding(self._rules, self._measure, found, number is ROUNDED, len(chain.states))
