"""Where the probability of a chain ends up, and the expected value of a counter."""

from typing import Any, NamedTuple

import gmpy2
from gmpy2 import mpq

from chancelab.runners.count.merging.chain import Chain
from chancelab.runners.count.merging.counters import ONE, terms_of
from chancelab.runners.count.merging.flow import Row, Work, flow
from chancelab.runners.count.merging.frozen import thaw
from chancelab.runners.count.merging.graph import Kind
from chancelab.runners.count.merging.signals import Caution, Retry


class Totals(NamedTuple):
    """Each is an `mpq`.

    Attributes:
        values: Each result with its chance; none if the result is a counter.
        open: The chance of coming to a state that has not been explored.
        sides: For a counter, what its gains and its losses add to the mean. None stands for infinity.
    """

    values: list[tuple[Any, Any]]
    finished: Any
    rejected: Any
    endless: Any
    open: Any
    sides: tuple[Any, Any] | None


def ends_in_counter(chain: Chain) -> bool:
    return any(layout.counters for stop, layout in chain.machine.layouts.items() if stop.kind is Kind.END)


def totals(chain: Chain, explored: int, number: Any, whole: bool) -> Work[Totals]:
    """From the first `explored` states. A counter must stay `whole` if its measure is."""
    rows, size, meter = chain.rows[:explored], len(chain.states), chain.machine.setting.meter
    ends, rejections = chain.at(Kind.END), chain.at(Kind.REJECT)
    visits, stuck = yield from flow(rows, size, {0: 1}, number, meter)
    closed = {*ends, *rejections}
    frontier = [at for at in range(size) if (at >= explored or rows[at] is None) and at not in closed]
    values = [
        (thaw(chain.states[at][1], []), mpq(visits[at])) for at in ends if visits[at] and chain.states[at][1:]
    ]
    sides = None
    if ends_in_counter(chain):
        sides = yield from _counted(chain, rows, visits, ends, number, whole)
    finished, rejected, unknown = (
        sum((mpq(visits[at]) for at in each), mpq(0)) for each in (ends, rejections, frontier)
    )
    return Totals(values, finished, rejected, mpq(stuck), unknown, sides)


def _counted(
    chain: Chain, rows: list[Row | None], visits: list[Any], ends: list[int], number: Any, whole: bool
) -> Work[tuple[Any, Any]]:
    """A second chain carries each counter's gains and losses apart, so that all its weights are above 0."""
    meter = chain.machine.setting.meter
    numbers: dict[tuple[int, int, bool], int] = {}
    sources: dict[int, Any] = {}
    carried: dict[tuple[int, int], list[tuple[int, int, Any]]] = {}
    for state, row in enumerate(rows):
        if row is None or not visits[state] or gmpy2.is_infinite(visits[state]):
            continue
        gains: dict[tuple[int, int, bool], Any] = {}
        for target, chance, counters in zip(*row, chain.effects[state], strict=True):
            for place, value in enumerate(counters):
                for source, factor in terms_of(value).items():
                    if whole and type(factor) is not int and factor.denominator != 1:
                        raise Retry(Caution.STATE)
                    weight = chance if factor == 1 else chance * factor
                    if source != ONE:
                        carried.setdefault((state, source), []).append((target, place, weight))
                    elif factor:
                        gains[target, place, factor > 0] = gains.get((target, place, factor > 0), 0) + abs(
                            weight
                        )
        for key, weight in gains.items():
            at = numbers.setdefault(key, len(numbers))
            gain = mpq(visits[state]) * weight
            sources[at] = sources[at] + gain if at in sources else gain
        meter.spend(2 * len(row[0]))
        if state % 512 == 511:
            yield
    keys, second = list(numbers), list[Row | None]()
    for state, source, is_gain in keys:
        targets, weights = [], []
        for target, place, weight in carried.get((state, source), ()):
            key = target, place, is_gain == (weight > 0)
            targets.append(at := numbers.setdefault(key, len(keys)))
            weights.append(abs(weight))
            if at == len(keys):
                keys.append(key)
        second.append((targets, weights) if targets else None)
    meter.spend(sum(map(len, carried.values())))
    amounts = (yield from flow(second, len(keys), sources, number, meter)).visits
    found = (
        [amounts[numbers[key]] if (key := (ends[0], 0, side)) in numbers else 0 for side in (True, False)]
        if ends
        else [0, 0]
    )
    gained, lost = (None if gmpy2.is_infinite(each) else mpq(each) for each in found)
    return gained, lost
