"""The code that keeps each measure up to date, draw by draw.

Each keeps as little as it can, since whatever it keeps multiplies the states of an exact answer.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from chancelab.building.code.arithmetic import Arithmetic
from chancelab.building.code.places import Places
from chancelab.building.code.things import Ratio, Things, product
from chancelab.building.meaning import Match, Reading, Site

_MOST_SORTED = 200
"""A median is shown on the way only for this many draws, as each would sort them all again."""

_MIDDLE = '''\
def middle_two(ordered):
    """Twice the median."""
    return ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]
'''


class Recipe(NamedTuple):
    """`each` gives the lines that follow a draw. `so_far` is the value on the way, if that differs."""

    start: list[str]
    each: Callable[[Site], list[str]]
    result: Ratio
    so_far: str = ""


class Recipes:
    """For each step with a total, `ends` has its code and that of its upper end."""

    def __init__(self, things: Things, places: Mapping[Site, Places]) -> None:
        self._things, self._page, self._places = things, things.page, places
        self.ends: dict[int, tuple[str, str]] = {}

    def of(self, reading: Reading) -> Recipe:
        recipe: Recipe = getattr(self, f"_{reading.kind}")(reading)
        return recipe

    def _adding(self, name: str, part: Callable[[Site], str], zero: str = "0") -> Recipe:
        name = self._page.fresh(name)
        return Recipe([f"{name} = {zero}"], lambda site: [f"{name} += {part(site)}"], Ratio(name))

    def _over_draws(self, recipe: Recipe, reading: Reading) -> Recipe:
        draws = self._draws(reading)
        result = Ratio(recipe.result.top, product(draws.result.top, recipe.result.bottom))
        return Recipe(recipe.start + draws.start, lambda site: recipe.each(site) + draws.each(site), result)

    def _draws(self, reading: Reading) -> Recipe:
        return self._adding("draws", lambda site: "1")

    def _count(self, reading: Reading) -> Recipe:
        match = reading.match
        assert match
        return self._adding("count", lambda site: self._things.test(match, site))

    def _share(self, reading: Reading) -> Recipe:
        return self._over_draws(self._count(reading), reading)

    def _any(self, reading: Reading) -> Recipe:
        match = reading.match
        assert match
        name = self._page.fresh("found")
        return Recipe(
            [f"{name} = False"], lambda site: [f"{name} |= {self._things.test(match, site)}"], Ratio(name)
        )

    def _values(self, reading: Reading) -> Arithmetic:
        return self._things.arithmetic(*reading.sites)

    def _sum(self, reading: Reading, zero: str = "") -> Recipe:
        values = self._values(reading)
        recipe = self._adding("total", values.value, zero or values.zero)
        return recipe._replace(result=Ratio(recipe.result.top, values.scale))

    def _total(self, reading: Reading) -> Recipe:
        """With whatever a step's total starts at."""
        steps = (site.action for site in reading.sites if site.action.until == "total")
        return self._sum(reading, " + ".join(map(self._values(reading).start, steps)))

    def _mean(self, reading: Reading) -> Recipe:
        return self._over_draws(self._sum(reading), reading)

    def _gap(self, reading: Reading) -> Recipe:
        means = first, second = self._mean(reading), self._mean(reading)
        tops = (
            product(first.result.top, second.result.bottom),
            product(second.result.top, first.result.bottom),
        )
        result = Ratio(" - ".join(tops), product(first.result.bottom, second.result.bottom))
        return Recipe(first.start + second.start, lambda site: means[site.branch].each(site), result, "None")

    def _extreme(self, reading: Reading, better: str) -> Recipe:
        values, name = self._values(reading), self._page.fresh(reading.kind)
        return Recipe(
            [f"{name} = {values.extreme(lowest=better == 'max')}"],
            lambda site: [f"{name} = {better}({name}, {values.value(site)})"],
            Ratio(name, values.scale),
        )

    def _highest(self, reading: Reading) -> Recipe:
        return self._extreme(reading, "max")

    def _lowest(self, reading: Reading) -> Recipe:
        return self._extreme(reading, "min")

    def _median(self, reading: Reading) -> Recipe:
        self._page.helpers["middle_two"] = _MIDDLE
        values, name = self._values(reading), self._page.fresh("kept")
        ratio = Ratio(f"middle_two(sorted({name}))", product("2", values.scale))
        so_far = f"{ratio.value} if len({name}) <= {_MOST_SORTED} else None"
        return Recipe([f"{name} = []"], lambda site: [f"{name}.append({values.value(site)})"], ratio, so_far)

    def _best(self, reading: Reading) -> Recipe:
        name, best = self._page.fresh("kept"), self._things.count("best", reading.count)
        values = self._values(reading)
        ratio = Ratio(f"sum({name})", values.scale)

        def each(site: Site) -> list[str]:
            dropping = [f"if len({name}) > {best}:", f"    {name}.remove(min({name}))"]
            return [f"{name}.append({values.value(site)})", *dropping]

        return Recipe(
            [f"{name} = []"], each, ratio, f"{ratio.value} if len({name}) <= {_MOST_SORTED} else None"
        )

    def _different(self, reading: Reading) -> Recipe:
        if not reading.sites[1:] and reading.sites[0] in self._places:
            return self._adding("different", lambda site: "is_new")
        name, seen = self._page.fresh("different"), self._page.fresh("seen")

        def each(site: Site) -> list[str]:
            entry = f"{seen}[{self._things.alike(site, reading.by)}]"
            return [f"{name} += not {entry}", f"{entry} = True"]

        return Recipe([f"{name} = 0", f"{seen} = {self._things.by_kind('bool_')}"], each, Ratio(name))

    def _alike(self, reading: Reading) -> Recipe:
        if not reading.sites[1:] and (places := self._places.get(reading.sites[0])):
            return Recipe([], lambda site: [], Ratio(places.most()))
        name, times = self._page.fresh("most"), self._page.fresh("times")

        def each(site: Site) -> list[str]:
            entry = f"{times}[{self._things.alike(site, reading.by)}]"
            return [f"{entry} += 1", f"{name} = max({name}, {entry})"]

        return Recipe([f"{name} = 0", f"{times} = {self._things.by_kind('int64')}"], each, Ratio(name))

    def in_a_row(self, match: Match, by: str) -> Recipe:
        run = self._page.fresh("run")
        if match.relation != "same":
            return Recipe(
                [f"{run} = 0"],
                lambda site: [f"{run} = {run} + 1 if {self._things.test(match, site)} else 0"],
                Ratio(run),
            )
        before = self._page.fresh("before")

        def each(site: Site) -> list[str]:
            kind = self._things.alike(site, by)
            return [f"{run} = {run} + 1 if {kind} == {before} else 1", f"{before} = {kind}"]

        return Recipe([f"{run} = 0", f"{before} = -1"], each, Ratio(run))

    def _run(self, reading: Reading) -> Recipe:
        assert reading.match
        name, run = self._page.fresh("longest"), self.in_a_row(reading.match, reading.by)
        longest = f"{name} = max({name}, {run.result.top})"
        return Recipe([f"{name} = 0", *run.start], lambda site: [*run.each(site), longest], Ratio(name))

    def _last(self, reading: Reading) -> Recipe:
        things, page = self._things, self._page
        name = page.fresh("last" if reading.kind == "last" else "picked")
        if not reading.names:
            values = self._values(reading)
            return Recipe(
                [f"{name} = {values.zero}"],
                lambda site: [f"{name} = {values.value(site)}"],
                Ratio(name, values.scale),
            )
        places = [reading.places.get(kind, 0) for kind in range(len(things.plan.table))]
        named = page.field(
            "named", f"np.array({page.hole(places)})", f"Each kind as a value of {reading.label}"
        )
        return Recipe([f"{name} = 0"], lambda site: [f"{name} = {named}[kind]"], Ratio(name))

    def _draw(self, reading: Reading) -> Recipe:
        last, wanted = self._last(reading), self._things.count("which", reading.count)
        passed = self._page.fresh("passed")
        return Recipe(
            [*last.start, f"{passed} = 0"],
            lambda site: [f"if {passed} < {wanted}:", f"    {passed} += 1", f"    {last.each(site)[0]}"],
            last.result,
            f"{last.result.value} if {passed} == {wanted} else None",
        )

    def _top(self, reading: Reading) -> Recipe:
        total, high = self.ends[reading.sites[0].action.index]
        return Recipe([], lambda site: [], Ratio(f"{total} >= {high}"), "None")
