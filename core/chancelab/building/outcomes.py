"""How many equally likely outcomes a simple experiment has, as a school book would count them."""

import math

from chancelab.building.plan import Plan
from chancelab.model.params import Params

_ORDERED = ("run", "draw", "last")
_MOST_DRAWS = 60


def equal_outcomes(plan: Plan, params: Params) -> tuple[int, str] | None:
    """Their number, and what one is called. None unless every step draws a fixed number of equal things."""
    is_hand = len(plan.actions) == 1 and not any(each.kind in _ORDERED for each in plan.readings)
    taken, ways, noun = dict.fromkeys(plan.supplies, 0), 1, "outcome"
    for site in plan.sites:
        action, supply = site.action, site.supply
        if action.kind not in ("draw", "groups") or supply.shares or supply.continuous:
            return None
        left = supply.size(params) - taken[supply]
        size = action.groups[site.branch] if action.groups else action.count
        count = int(size.of(params)) if size else left
        if count > _MOST_DRAWS:
            return None
        taken[supply] += count * site.keeps
        if action.groups or (site.keeps and is_hand and count > 1):
            ways, noun = ways * math.comb(left, count), "deal" if action.groups else "hand"
        else:
            ways *= math.perm(left, count) if site.keeps else left**count
    return ways, noun
