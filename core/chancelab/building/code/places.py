"""Draws by place among equally likely kinds, with those seen most in front.

How many kinds are seen, and how often, then does not depend on which. So birthdays and coupons have few
states, and exact answers. Whatever does depend on the kind has more states than it would have had.
"""

from chancelab.building.code.things import Things
from chancelab.building.meaning import Site
from chancelab.building.plan import Plan

_BLIND = ("different", "alike", "draws")
"""The measures that stay the same if the kinds swap names."""


def goes_by_place(plan: Plan, site: Site) -> bool:
    action, supply = site.action, site.supply
    if not (supply.is_range or supply.once_each) or any(s.keeps and s.supply is supply for s in plan.sites):
        return False
    readings = [each for each in plan.readings if site in each.sites]
    waits = action.until in ("all", "repeat")
    is_blind = (
        (waits or not action.until)
        and all(each.after != action.index for each in plan.actions)
        and all(each.kind == "draws" or (each.kind in _BLIND and not each.sites[1:]) for each in readings)
    )
    if waits:  # Every measure depends on when the drawing stops, and a range may be long.
        return is_blind or supply.is_range
    return is_blind and any(each.kind != "draws" for each in readings)


class Places:
    """The code of one such site. After each draw, `is_new` says whether its kind is."""

    def __init__(self, things: Things, site: Site) -> None:
        self._things, self._page, self._site = things, things.page, site
        self._order, self._known, self._times = self._page.fresh("order"), self._page.fresh("known"), ""

    def most(self) -> str:
        """How often the commonest kind has been seen. Ask before `start`."""
        self._times = self._times or self._page.fresh("times")
        return f"{self._times}[0]"

    def start(self) -> None:
        page, pool = self._page, self._things.pool(self._site.supply)
        page.add(f"{self._order} = {pool}.copy()", remark="Those seen so far come first")
        page.add(f"{self._known} = 0")
        if self._times:
            page.add(f"{self._times} = [0]", remark="How often each has been seen, from the most down to 0")

    def take(self) -> None:
        page, order, known, times = self._page, self._order, self._known, self._times
        size = f"len({self._things.pool(self._site.supply)})"
        page.add(f"place = trial.integer(0, {size} - 1)", f"kind = {order}[place]")
        page.add(f"is_new = place >= {known}")
        front = f"{order}[place] = {order}[{{0}}]", f"{order}[{{0}}] = kind"
        if times:
            page.add(f"rank = min(place, {known})", f"first = {times}.index({times}[rank])")
            page.add(*(line.format("first") for line in front), f"{times}[first] += 1")
        with page.block("if is_new"):
            page.add(*([f"{times} += [0]"] if times else (line.format(known) for line in front)))
        # The `min` changes nothing, but tells the count that one table of outcomes serves many states.
        page.add(f"{known} = min({known} + is_new, {size})")
