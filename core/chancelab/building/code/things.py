"""The code that says what a draw is: what it comes from, whether it matches, and what it is alike to."""

import re
from typing import NamedTuple

from chancelab.building.code.arithmetic import Arithmetic, worth
from chancelab.building.code.page import Page
from chancelab.building.design import COMPARED
from chancelab.building.meaning import Match, Number, Site, Supply
from chancelab.building.plan import Plan

_POOLS = {"cards": "pack"}


class Ratio(NamedTuple):
    """Code for a number. It is divided once, at the very end, so that equal values are equal floats."""

    top: str
    bottom: str = ""

    @property
    def value(self) -> str:
        return f"{enclosed(self.top, '+-')} / {enclosed(self.bottom, '+-*/')}" if self.bottom else self.top


def enclosed(code: str, signs: str) -> str:
    """In brackets if one of these signs, a comparison or a word such as `and` stands outside any."""
    bare = code
    while bare != (bare := re.sub(r"\([^()]*\)", "", bare)):
        pass
    return f"({code})" if re.search(rf"^not | (?:[{re.escape(signs)}]|[<>=!]=?|and|or) ", bare) else code


def product(*factors: str) -> str:
    return " * ".join(enclosed(each, "+-") for each in factors if each)


class Things:
    def __init__(self, plan: Plan, page: Page) -> None:
        self.plan, self.page, self._table = plan, page, plan.table

    def arithmetic(self, *sites: Site) -> Arithmetic:
        return Arithmetic(self._table, self.page, sites)

    def count(self, name: str, number: Number) -> str:
        return self.page.field(name, self.page.hole(number))

    def test(self, match: Match, site: Site) -> str:
        if match.number is not None:
            if not site.supply.numeric:
                return "False"
            values = self.arithmetic(site)
            mark = values.mark(match.relation.replace("-", "_"), match.number, key=id(match))
            return f"{values.value(site)} {COMPARED[match.relation]} {mark}"
        if site.supply.continuous:
            return str(match.relation == "not")

        def code() -> str:
            size, kinds = self.page.hole(len(self._table)), self.page.hole(sorted(match.kinds))
            if match.ranges is not None:
                kinds = f"[*{kinds}, *{self._named(match)}]{', invert=True' * (match.relation == 'not')}"
            return f"np.isin(range({size}), {kinds})"

        return f"{self.page.field('wanted', code, f'Which kinds are {match.words}', id(match))}[kind]"

    def _named(self, match: Match) -> str:
        """The kinds that it names by their values."""
        hole = self.page.hole
        values = f"{worth(self._table, self.page)}[: {hole(match.valued(self._table))}]"
        if match.relation in ("even", "odd"):
            return (
                f"[kind for kind, each in enumerate({values}) if each % 2 == {int(match.relation == 'odd')}]"
            )
        self.page.helpers["among"] = _AMONG
        lows, highs = ([ends[side] for ends in match.ranges or ()] for side in (0, 1))
        return f"among({values}, {hole(lows)}, {hole(highs)})"

    def alike(self, site: Site, by: str) -> str:
        if site.supply.kind != "cards":
            return "kind"
        table = self._table

        def code() -> str:
            return f"np.array({self.page.hole([table.alike(kind, by) for kind in range(len(table))])})"

        return f"{self.page.field('alike', code, f'The first kind of the same {by}', ('alike', by))}[kind]"

    def by_kind(self, dtype: str) -> str:
        """An array with an entry for each kind."""
        size = self.page.field("kinds", lambda: self.page.hole(len(self._table)), key="kinds")
        return f"np.zeros({size}, np.{dtype})"

    def different(self, site: Site, by: str) -> str:
        """How many kinds there are to be seen."""
        supply, hole = site.supply, self.page.hole
        if supply.kind == "cards":
            code = hole(len({self._table.alike(kind, by) for kind in supply.kinds}))
        elif self.is_weighted(supply):
            pairs = f"zip({self._kinds(supply)}, {self._weights(supply)})"
            code = f"len({{kind for kind, weight in {pairs} if weight}})"
        else:
            code = f"len(set({self._pool(supply)}))"
        return self.page.field("different", code)

    # Sources

    @staticmethod
    def is_weighted(supply: Supply) -> bool:
        return supply.shares or (supply.kind in ("coin", "spinner") and not supply.is_range)

    def pool(self, supply: Supply) -> str:
        """Each thing in it; or if it is weighted, each kind."""
        name = _POOLS.get(supply.kind, supply.kind)
        return self.page.field(name, lambda: self._pool(supply), f"The kinds in {supply.name}", supply)

    def _kinds(self, supply: Supply) -> str:
        kinds = self.page.hole(list(supply.kinds))
        if not supply.has_sliding_values:
            return kinds
        self.page.helpers["merged"] = _MERGED
        return f"merged({kinds}, {worth(self._table, self.page)})"

    def _pool(self, supply: Supply) -> str:
        slides = supply.sliders or any(each.ends.slides for each in supply.stretches)
        if self.is_weighted(supply) or (set(supply.written) == {1} and not slides):
            return f"np.array({self._kinds(supply)})"
        return f"np.repeat({self._kinds(supply)}, {self._amounts(supply)})"

    def _amounts(self, supply: Supply) -> str:
        hole, parts, done = self.page.hole, list[str](), 0
        amounts = [
            Number(each or 0, supply.sliders[place]) if place in supply.sliders else each
            for place, each in enumerate(supply.written)
        ]
        for ends, places, numbers in (each for each in supply.stretches if each.ends.slides):
            self.page.helpers["inside"] = _INSIDE
            given = ", ".join(map(hole, (*ends, list(numbers), amounts[places.start])))
            parts += [hole(amounts[done : places.start])] * (done < places.start) + [f"inside({given})"]
            done = places.stop
        parts += [hole(amounts[done:])] * (done < len(amounts))
        return f"[{', '.join(f'*{part}' for part in parts)}]" if parts[1:] else parts[0]

    def weights(self, supply: Supply) -> str:
        return self.page.field(
            f"{supply.kind}_weights", lambda: self._weights(supply), key=(supply, "weights")
        )

    def _weights(self, supply: Supply) -> str:
        self.page.helpers["weights"] = _WEIGHTS
        return f"weights({self._amounts(supply)})"

    def random_number(self, supply: Supply) -> str:
        names = {"even": ("lowest", "highest"), "bell": ("centre", "spread"), "wait": ("average",)}[
            supply.kind
        ]
        given = [
            self.page.field(name, f"Fraction({self.page.hole(number)})", key=(supply, name))
            for name, number in zip(names, supply.settings, strict=True)
        ]
        if supply.kind == "wait":
            return f"trial.exponential(1 / {given[0]})"
        return f"trial.{'uniform' if supply.kind == 'even' else 'normal'}({', '.join(given)})"


_MERGED = '''\
def merged(kinds, worth):
    """Things of equal value are one kind."""
    first = {value: kind for kind, value in reversed(list(enumerate(worth)))}
    return [first[worth[kind]] if kind < len(worth) else kind for kind in kinds]
'''
_INSIDE = '''\
def inside(low, high, numbers, amount):
    """`amount` for each of the numbers from low to high, and 0 for the others."""
    if low > high:
        raise ValueError(f"a range cannot go from {low} down to {high}")
    return [amount if low <= each <= high else 0 for each in numbers]
'''
_AMONG = '''\
def among(worth, lows, highs):
    """The kinds that are one of these numbers, or a whole number in one of these ranges."""
    return [
        kind
        for kind, each in enumerate(worth)
        for low, high in zip(lows, highs)
        if low <= each <= high and (low == high or each % 1 == 0)
    ]
'''
_WEIGHTS = '''\
def weights(given):
    """Those that are None share what the others leave of 1."""
    rest = 1 - sum(Fraction(each or 0) for each in given)
    return [rest / given.count(None) if each is None else Fraction(each) for each in given]
'''
