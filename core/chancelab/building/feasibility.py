"""Whether a plan can be played with given numbers, and how many draws each of its steps may take."""

import math
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from chancelab.building.design import COMPARED, MAX_THINGS, Flaw
from chancelab.building.meaning import Action, Ends, Match, Number, Reading, Site, Supply
from chancelab.building.plan import Plan
from chancelab.building.reader import at
from chancelab.building.slots import written
from chancelab.model.params import Params
from chancelab.wording import capitalised, plural, signed

_NEED_A_DRAW = ("share", "mean", "median", "highest", "lowest", "last")


class Extent(NamedTuple):
    """The fewest and the most draws."""

    least: int
    most: float


class Feasibility:
    """Making one raises `Flaw` if a trial could not be played, might never end, or would lack a measure."""

    def __init__(self, plan: Plan, params: Params) -> None:
        self.plan, self.params = plan, params
        self.table = plan.table.at(params)
        self.extents: dict[Site, Extent] = {}
        self._taken = dict.fromkeys(plan.supplies, Extent(0, 0))
        for supply in plan.supplies:
            with at("sources", supply.index, "first" if supply.continuous else "holds"):
                self._check_supply(supply)
        for action in plan.actions:
            with at("steps", action.index):
                self._check_action(action)
        for reading in plan.readings:
            with at("records", reading.index):
                self._check_reading(reading)

    def _of(self, number: Number) -> Fraction | int:
        return number.of(self.params)

    def draws(self, reading: Reading) -> Extent:
        """Those that a measure covers."""
        least, most = 0, 0.0
        for action in dict.fromkeys(site.action for site in reading.sites):
            extents = [self.extents[site] for site in reading.sites if site.action is action]
            if action.kind == "if":
                least, most = least + extents[0].least * (len(extents) == 2), most + extents[0].most
            else:
                least, most = least + sum(e.least for e in extents), most + sum(e.most for e in extents)
        return Extent(least, most)

    def _check_supply(self, supply: Supply) -> None:
        settings = list(map(self._of, supply.settings))
        if supply.kind == "even" and settings[0] >= settings[1]:
            raise Flaw("The second number must be higher than the first.", "second")
        if supply.kind in ("bell", "wait") and settings[-1] <= 0:
            what = "standard deviation" if supply.kind == "bell" else "average wait"
            raise Flaw(f"The {what} must be above 0.", "second" if supply.kind == "bell" else "first")
        if supply.continuous:
            return
        for stretch in supply.stretches:
            self._check_ends(stretch.ends, "holds")
        if supply.has_sliding_values and supply.is_exact and self.plan.table.overflows(self.params):
            raise Flaw("A slider’s value is too large, or has too many decimals, to be added up exactly.")
        amounts = supply.amounts(self.params)
        total = sum(each for each in amounts.values() if each > 0)
        if supply.shares and total != 1:
            advice = "" if total > 1 else " Leave one chance out, and that kind gets the rest."
            raise Flaw(f"The chances add up to {written(Fraction(total), True)}, and not to 100%.{advice}")
        if not amounts or total > MAX_THINGS:
            raise Flaw(
                f"{capitalised(supply.name)} must hold from 1 to {MAX_THINGS:,} things, not {total:,}."
            )

    def _check_ends(self, ends: Ends, field: str) -> None:
        low, high = map(self._of, ends)
        if low > high:
            told = f"from {signed(written(low))} to {signed(written(high))}"
            raise Flaw(f"A range runs upwards, so it cannot go {told}.", field)

    def _check_match(self, match: Match | None) -> None:
        for ends in (match and match.ranges) or ():
            self._check_ends(ends, "value")

    def _check_action(self, action: Action) -> None:
        self._check_match(action.match)
        count, before = int(self._of(action.count)), dict(self._taken)
        if not 1 <= count <= MAX_THINGS:
            raise Flaw(f"This must be from 1 to {MAX_THINGS:,}, not {count:,}.", "count")
        for site in action.sites:
            supply = site.supply
            taken = before[supply] if action.kind == "if" else self._taken[supply]
            size = supply.size(self.params) if site.keeps or taken.most else math.inf
            if action.groups:
                extent = self._group(site, int(size), taken)
            elif action.until:
                extent = self._until(site, size - taken.least)
                self._check_room(site, extent.least, size, taken, "until")
            else:
                extent = Extent(count, count)
                self._check_room(site, count if site.keeps else 1, size, taken, "count")
            self.extents[site] = extent
            if site.keeps:
                least = taken.least + extent.least * (action.kind != "if")
                self._taken[supply] = Extent(least, min(size, taken.most + extent.most))

    def _check_room(self, site: Site, wanted: int, size: float, taken: Extent, field: str) -> None:
        left, name = size - taken.most, site.supply.name
        if (wanted if site.keeps else 1) <= left:
            return
        if not taken.most:
            advice = "Deal fewer." if site.action.groups else "Draw fewer, or put each one back."
            raise Flaw(
                f"{capitalised(name)} holds only {size:,}, too few to take {wanted:,}. {advice}", field
            )
        leave = "leave" if taken.least == taken.most else "may leave"
        few = f"only {left:,.0f} in {name}, too few to take {wanted:,}" if left else f"{name} empty"
        raise Flaw(f"The draws before this {leave} {few}.", field)

    def _group(self, site: Site, size: int, taken: Extent) -> Extent:
        given = site.action.groups[site.branch]
        sizes = [int(self._of(each)) for each in site.action.groups if each]
        if not site.branch:
            if min(sizes) < 1:
                raise Flaw("A group needs one thing at least.", "groups")
            self._check_room(site, sum(sizes) + (None in site.action.groups), size, taken, "groups")
        if given is None:
            return Extent(size - int(taken.most), size - taken.least)
        return Extent(sizes[site.branch], sizes[site.branch])

    def _until(self, site: Site, left: float) -> Extent:
        """Drawing without putting back also stops when nothing is left."""
        action, supply, table = site.action, site.supply, self.plan.table
        most, name, count = left if site.keeps else math.inf, supply.name, int(self._of(action.count))
        is_whole = not self._taken[supply].most
        if not (is_whole or site.keeps):
            raise Flaw(
                f"An earlier step takes things out of {name}, so putting back might never end.", "put_back"
            )
        if action.until == "total":
            self._check_range(action, site.keeps)
            return Extent(1, most)
        alike = Counter[int]()
        for kind, amount in supply.amounts(self.params).items():
            alike[table.alike(kind, action.by)] += math.ceil(amount)
        if action.until == "all":
            return Extent(len(alike), min(most, left - min(alike.values()) + 1) if is_whole else most)
        if action.until == "repeat":
            if site.keeps and max(alike.values()) < 2:
                raise Flaw(f"No two in {name} are alike, so none can repeat unless it is put back.", "until")
            return Extent(2, min(most, len(alike) + 1))
        assert action.match
        held = max(alike.values()) if action.match.relation == "same" else self._matching(site)
        if not held:
            raise Flaw(f"That never comes from {name}, so the drawing would never end.", "relation")
        if site.keeps and held < count:
            raise Flaw(
                f"{capitalised(name)} has only {held:,} of those, so {count:,} can never show.", "count"
            )
        return Extent(count, min(most, left - held + count) if is_whole and action.until == "shows" else most)

    def _matching(self, site: Site) -> int:
        match, supply = site.action.match, site.supply
        assert match
        if not supply.continuous:
            return math.ceil(sum(match.among(supply, self.params).values()))
        assert match.number
        low, high = self.values(supply)
        return int(
            self._of(match.number) < high
            if COMPARED[match.relation] == ">="
            else self._of(match.number) > low
        )

    def values(self, supply: Supply) -> tuple[Fraction | float, Fraction | float]:
        """The lowest and the highest that it can give."""
        if supply.kind == "even":
            return self._of(supply.settings[0]), self._of(supply.settings[1])
        if supply.continuous:
            return 0 if supply.kind == "wait" else -math.inf, math.inf
        units = [self.table.units[kind] for kind in supply.amounts(self.params)]
        return Fraction(min(units), self.table.scale), Fraction(max(units), self.table.scale)

    def _check_range(self, action: Action, keeps: bool) -> None:
        start, supply = self._of(action.start), action.supply
        low, high = (
            self._of(end) if end else side for end, side in ((action.low, -math.inf), (action.high, math.inf))
        )
        if not low < start < high:
            raise Flaw(
                f"The total starts at {signed(written(start))}, which must lie between its ends.", "start"
            )
        if keeps:
            return
        if self.values(supply) == (0, 0):
            raise Flaw(f"{capitalised(supply.name)} gives only 0, so the total never moves.", "until")
        if supply.continuous:
            drift = sum(map(self._of, supply.settings[: 1 + (supply.kind == "even")]))
        else:
            drift = sum(self.table.units[kind] * each for kind, each in supply.amounts(self.params).items())
        if (drift < 0 and not action.low) or (drift > 0 and not action.high):
            way, end = ("down", "low") if drift < 0 else ("up", "high")
            raise Flaw(
                f"The total drifts {way}, so the drawing might never end. Give it an end that way.", end
            )

    def _check_reading(self, reading: Reading) -> None:
        self._check_match(reading.match)
        count, (least, most) = int(self._of(reading.count)), self.draws(reading)
        if count < 1:
            raise Flaw(f"This must be 1 or more, not {count:,}.", "count")
        if reading.kind in ("best", "draw") and count > least:
            some = "There are" if least == most else "There may be"
            raise Flaw(f"{some} only {plural(least, 'such draw')}, too few for {count:,}.", "count")
        if reading.kind in _NEED_A_DRAW and not least:
            raise Flaw("A trial may draw none of these, and would then have no such value.", "step")
