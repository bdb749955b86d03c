"""The measures of a plan, with the range and the spacing that their values are sure to have."""

import math
from fractions import Fraction
from functools import lru_cache, partial
from types import SimpleNamespace
from typing import Any

from chancelab.building.feasibility import Feasibility
from chancelab.building.meaning import Reading
from chancelab.building.plan import Plan
from chancelab.building.readings import measure_of
from chancelab.model.measures import Measure
from chancelab.model.params import Params


def measures_of(plan: Plan) -> tuple[Measure, ...]:
    return tuple(
        measure_of(each, limits=partial(_limits, plan, each), step=partial(_step, plan, each))
        for each in plan.readings
    )


def feasible(plan: Plan, params: Params) -> Feasibility:
    """Raises `Flaw`."""
    return _feasible(plan, tuple(vars(params).items()))


@lru_cache(maxsize=8)
def _feasible(plan: Plan, values: tuple[tuple[str, Any], ...]) -> Feasibility:
    return Feasibility(plan, SimpleNamespace(**dict(values)))


def _is_fixed(found: Feasibility, reading: Reading) -> bool:
    """Whether each of its sites always draws equally many things."""
    extents = (found.extents[site] for site in reading.sites if site.action.kind in ("draw", "groups"))
    return sum(least == most for least, most in extents) == len(reading.sites)


def _is_exact(reading: Reading) -> bool:
    return all(site.supply.is_exact for site in reading.sites)


def _limits(plan: Plan, reading: Reading, params: Params) -> tuple[Any, Any] | None:
    found, kind = feasible(plan, params), reading.kind
    least, most = found.draws(reading)
    most = most if math.isinf(most) else int(most)
    if kind in ("count", "run", "draws", "share"):
        return (0, 1) if kind == "share" else (least if kind == "draws" else 0, most)
    if kind in ("different", "alike"):
        kinds = {
            plan.table.alike(k, reading.by) for site in reading.sites for k in site.supply.amounts(params)
        }
        return min(least, 1), min(most, len(kinds)) if kind == "different" else most
    if kind in ("formula", "gap") or not _is_exact(reading):
        return None
    ends = [found.values(site.supply) for site in reading.sites]
    if kind in ("total", "mean") and _is_fixed(found, reading):
        counts = [found.extents[site].least for site in reading.sites]
        low, high = (sum(n * end[side] for n, end in zip(counts, ends, strict=True)) for side in (0, 1))
        return (low, high) if kind == "total" else (Fraction(low) / least, Fraction(high) / least)
    times = reading.count.of(params) if kind == "best" else 1
    return None if kind == "total" else (times * min(e[0] for e in ends), times * max(e[1] for e in ends))


def _step(plan: Plan, reading: Reading, params: Params) -> Fraction | None:
    found = feasible(plan, params)
    if reading.kind not in ("total", "mean", "share") or not _is_fixed(found, reading):
        return None
    draws = found.draws(reading).least
    if reading.kind == "share":
        return Fraction(1, draws)
    if not _is_exact(reading):
        return None
    held = [[found.table.units[kind] for kind in site.supply.amounts(params)] for site in reading.sites]
    gap = math.gcd(*(unit - units[0] for units in held for unit in units)) or 1
    return Fraction(gap, found.table.scale * (draws if reading.kind == "mean" else 1))
