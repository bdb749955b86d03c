"""The code that says what a draw is: its value, whether it matches, and what it is alike to."""

import re
from typing import NamedTuple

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
        self._is_scaled = plan.table.scale != 1 and not plan.rounded

    @property
    def scale(self) -> str:
        """What values are multiplied by, if by anything."""
        if not self._is_scaled:
            return ""
        return self.page.field("scale", self.page.hole(self._table.scale), "Makes every value whole", "scale")

    @property
    def zero(self) -> str:
        return "0.0" if self.plan.rounded else "0"

    def count(self, name: str, number: Number) -> str:
        return self.page.field(name, self.page.hole(number))

    def mark(self, name: str, number: Number, whole: bool = False, key: object = None) -> str:
        """A number on the scale of the values."""
        code = self.page.hole(number) + (f" * {self.page.hole(self._table.scale)}" if self._is_scaled else "")
        return self.page.field(
            name, code if whole and not self.plan.rounded else f"Fraction({code})", key=key
        )

    def value(self, site: Site) -> str:
        if site.supply.continuous:
            return "value"
        return f"{self.page.field('values', self._values, 'What each kind is worth', 'values')}[kind]"

    def _values(self) -> str:
        table, hole = self._table, self.page.hole
        if self.plan.rounded:
            return f"[Fraction(each, {hole(table.scale)}) for each in {hole(list(table.units))}]"
        return f"np.array({hole(list(table.units))})"

    def test(self, match: Match, site: Site) -> str:
        if match.number is not None:
            if not site.supply.numeric:
                return "False"
            mark = self.mark(match.relation.replace("-", "_"), match.number, key=id(match))
            return f"{self.value(site)} {COMPARED[match.relation]} {mark}"
        if site.supply.continuous:
            return str(match.relation == "not")

        def code() -> str:
            return (
                f"np.isin(range({self.page.hole(len(self._table))}), {self.page.hole(sorted(match.kinds))})"
            )

        return f"{self.page.field('wanted', code, f'Which kinds are {match.words}', id(match))}[kind]"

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
            code = f"sum(map(bool, {self._weights(supply)}))"
        else:
            code = f"len(set({self._pool(supply)}))"
        return self.page.field("different", code)

    # Sources

    @staticmethod
    def is_weighted(supply: Supply) -> bool:
        return supply.shares or (supply.kind in ("coin", "spinner") and not supply.top)

    def pool(self, supply: Supply) -> str:
        """Each thing in it; or if it is weighted, each kind."""
        name = _POOLS.get(supply.kind, supply.kind)
        return self.page.field(name, lambda: self._pool(supply), f"The kinds in {supply.name}", supply)

    def _pool(self, supply: Supply) -> str:
        hole = self.page.hole
        kinds = hole(list(supply.kinds))
        if supply.top and supply.top.slider:
            first = int(supply.table.value(supply.kinds[0]))
            return f"np.array({kinds})[: {hole(supply.top)}{f' - {hole(first - 1)}' * (first != 1)}]"
        if self.is_weighted(supply) or (set(supply.written) == {1} and not supply.sliders):
            return f"np.array({kinds})"
        return f"np.repeat({kinds}, {hole(self._amounts(supply))})"

    def _amounts(self, supply: Supply) -> list[object]:
        return [
            Number(each or 0, supply.sliders[place]) if place in supply.sliders else each
            for place, each in enumerate(supply.written)
        ]

    def weights(self, supply: Supply) -> str:
        return self.page.field(
            f"{supply.kind}_weights", lambda: self._weights(supply), key=(supply, "weights")
        )

    def _weights(self, supply: Supply) -> str:
        self.page.helpers["weights"] = _WEIGHTS
        return f"weights({self.page.hole(self._amounts(supply))})"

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


_WEIGHTS = '''\
def weights(given):
    """Those that are None share what the others leave of 1."""
    rest = 1 - sum(Fraction(each or 0) for each in given)
    return [rest / given.count(None) if each is None else Fraction(each) for each in given]
'''
