"""Writes `play`: the steps of a plan, with its measures kept up to date at each draw."""

import math
from collections.abc import Iterable
from functools import lru_cache

from chancelab.building.code.formulas import FormulaWriter
from chancelab.building.code.measures import Recipe, Recipes
from chancelab.building.code.page import Page
from chancelab.building.code.places import Places, goes_by_place
from chancelab.building.code.things import Ratio, Things
from chancelab.building.meaning import Action, Reading, Site, Supply
from chancelab.building.plan import Plan
from chancelab.building.telling import Teller


@lru_cache(maxsize=8)
def page_of(plan: Plan) -> Page:
    """Its code depends on the shape of the sentences alone, and on none of their numbers or names."""
    return _Writer(plan).page


class _Writer:
    """A source that is emptied is a *deck*: it is shuffled once, as far as needed, and dealt from the top."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self.page = plan, Page()
        self._things = Things(plan, self.page)
        self._places = {site: Places(self._things, site) for site in plan.sites if goes_by_place(plan, site)}
        self._recipes = Recipes(self._things, self._places)
        self._decks: dict[Supply, tuple[str, str]] = {}
        self._emptied: set[Supply] = set()
        self._stops = {action.index: self._stop(action) for action in plan.actions if action.until}
        self._flags = {
            action.index: self.page.fresh("is_so") for action in plan.actions if action.kind == "if"
        }
        self._measures = {each: self._recipes.of(each) for each in plan.readings if each.kind != "formula"}
        for reading, recipe in self._measures.items():
            self.page.add(*recipe.start, remark=reading.label)
        self.page.add(*(f"{flag} = False" for flag in self._flags.values()))
        for places in self._places.values():
            places.start()
        for action in plan.actions:
            self.page.add("")
            self.page.add("", remark=Teller(plan).action(action))
            for site in action.sites:
                if site.keeps and site.supply not in self._decks and not self._deals_alone(site):
                    self._shuffle(site.supply)
            getattr(self, f"_{action.kind}")(action)
        self._finish()

    def _deals_alone(self, site: Site) -> bool:
        """Whether only this branch uses its source. It then shuffles, or trees would show unmade draws."""
        users = [each for each in self._plan.sites if each.supply is site.supply]
        return site.keeps and site.action.kind == "if" and len(users) == 1

    def _shuffle(self, supply: Supply) -> None:
        page, pool = self.page, self._things.pool(supply)
        deck, taken = self._decks[supply] = page.fresh(pool.removeprefix("game.")), page.fresh("taken")
        sites = [site for site in self._plan.sites if site.supply is supply]
        sites = sites[[site.keeps for site in sites].index(True) :]
        sizes = [
            site.action.groups[site.branch] if site.action.groups else site.action.count for site in sites
        ]
        if all(site.keeps and not site.action.until for site in sites) and None not in sizes:
            needed = page.field("needed", " + ".join(map(page.hole, sizes)))
            page.add(f"{deck} = trial.sample({pool}, min({needed}, len({pool})))")
        else:
            page.add(f"{deck} = trial.shuffle({pool})")
        page.add(f"{taken} = 0")

    # Steps

    def _draw(self, action: Action) -> None:
        self._repeat(action.sites[0], self._things.count("draws", action.count))

    def _repeat(self, site: Site, count: str) -> None:
        with self.page.block(f"for _ in range({count})"):
            self._take(site)
            self._note(site)

    def _if(self, action: Action) -> None:
        count = self._things.count("draws", action.count)
        for site, head in zip(action.sites, (f"if {self._flags[action.index]}", "else"), strict=False):
            with self.page.block(head):
                if self._deals_alone(site):
                    self._shuffle(site.supply)
                self._repeat(site, count)

    def _groups(self, action: Action) -> None:
        """Sorted groups are counted as sets. Dealing one by one suits a mere count of matches better."""
        (deck, taken), whole = self._decks[action.supply], f"len({self._things.pool(action.supply)})"
        self._emptied.add(action.supply)
        readings = [each for each in self._plan.readings if set(each.sites) & set(action.sites)]
        for site, size in zip(action.sites, action.groups, strict=True):
            count = self._things.count("group", size) if size else ""
            if all(each.match or each.kind == "draws" for each in readings):
                self._repeat(site, count or f"{whole} - {taken}")
                continue
            end = f"{taken} + {count}" if size else whole
            with self.page.block(f"for kind in np.sort({deck}[{taken} : {end}])"):
                self._note(site)
            self.page.add(f"{taken} = {end}")

    def _until(self, action: Action) -> None:
        (site,), stop = action.sites, self._stops[action.index]
        self.page.add(*stop.start)
        more = (
            f" and {self._decks[site.supply][1]} < len({self._things.pool(site.supply)})"
            if site.keeps
            else ""
        )
        with self.page.block(f"while {stop.result.top}{more}"):
            self._take(site)
            self.page.add(*stop.each(site))
            self._note(site, stop.so_far)

    def _stop(self, action: Action) -> Recipe:
        """Its result is whether to go on."""
        things, page, (site,) = self._things, self.page, action.sites
        if action.match:
            times = things.count("times", action.count)
            if action.until == "row":
                run = self._recipes.in_a_row(action.match, action.by)
                return run._replace(result=Ratio(f"{run.result.top} < {times}"))
            shown, test = page.fresh("shown"), things.test(action.match, site)
            return Recipe([f"{shown} = 0"], lambda _: [f"{shown} += {test}"], Ratio(f"{shown} < {times}"))
        if action.until == "total":
            total, values = page.fresh("running"), things.arithmetic(site)
            start = values.start(action)
            low, high = (
                values.mark(name, end) if end else page.field(name, page.hole(side))
                for name, end, side in (("low", action.low, -math.inf), ("high", action.high, math.inf))
            )
            self._recipes.ends[action.index] = total, high
            adding, going = [f"{total} += {values.value(site)}"], Ratio(f"{low} < {total} < {high}")
            return Recipe([f"{total} = {start}"], lambda _: adding, going, Ratio(total, values.scale).value)
        start_lines, lines = list[str](), list[str]()
        if site not in self._places:
            seen = page.fresh("seen")
            entry = f"{seen}[{things.alike(site, action.by)}]"
            start_lines, lines = (
                [f"{seen} = {things.by_kind('bool_')}"],
                [f"is_new = not {entry}", f"{entry} = True"],
            )
        if action.until == "repeat":
            return Recipe([*start_lines, "is_new = True"], lambda _: lines, Ratio("is_new"))
        missing = page.fresh("missing")
        start_lines.append(f"{missing} = {things.different(site, action.by)}")
        return Recipe(start_lines, lambda _: [*lines, f"{missing} -= is_new"], Ratio(f"{missing} > 0"))

    # One draw

    def _take(self, site: Site) -> None:
        things, page, supply = self._things, self.page, site.supply
        if supply.continuous:
            page.add(f"value = {things.random_number(supply)}")
            return
        pool = things.pool(supply)
        if site in self._places:
            self._places[site].take()
        elif site.keeps:
            deck, taken = self._decks[supply]
            page.add(f"kind = {deck}[{taken}]", f"{taken} += 1")
            self._emptied.add(supply)
        elif supply in self._emptied:
            deck, taken = self._decks[supply]
            page.add(f"place = trial.integer({taken}, len({pool}) - 1)", f"kind = {deck}[place]")
        else:
            weights = f", {things.weights(supply)}" if things.is_weighted(supply) else ""
            page.add(f"kind = trial.choice({pool}{weights})")

    def _note(self, site: Site, total: str = "") -> None:
        page, so_far = self.page, dict[Reading, str]()
        for action in self._plan.actions:
            if action.match and action.after == site.action.index:
                page.add(f"{self._flags[action.index]} = {self._things.test(action.match, site)}")
        for reading, recipe in self._measures.items():
            if site in reading.sites:
                page.add(*recipe.each(site))
                so_far |= {reading: recipe.so_far or recipe.result.value} if recipe.so_far != "None" else {}
        thing = "value" if site.supply.continuous else "kind"
        values = _mapping((str(reading.index), code) for reading, code in so_far.items())
        at = self._plan.sites.index(site)
        step = f"PLAN, {at}, {thing}, {values} if trial.showing else {{}}, {total or None}"
        scores = _mapping(
            (page.hole(each.label), code)
            for each, code in so_far.items()
            if "None" not in code and not each.names
        )
        caption = "{value:.4g}" if site.supply.continuous else "{KINDS[kind]}"
        if site.supply.has_sliding_values and site.supply.numeric:
            own = self._things.arithmetic(site)
            caption = f"{{float({Ratio(own.value(site), own.scale).value}):.12g}}"
        pictures = f", Scores({scores})" * (scores != "{}")
        page.show(f"trial.show(Took({step}))", f'trial.show(f"Drawn: {caption}."{pictures})')

    def _finish(self) -> None:
        page = self.page
        known = {reading.index: recipe.result for reading, recipe in self._measures.items()}
        page.add("")
        for reading in self._plan.readings:
            if reading.formula:
                ratio = FormulaWriter(self._things, reading, known).ratio(reading.formula)
                name = page.fresh("result")
                known[reading.index] = Ratio(name, ratio.bottom and page.fresh(f"{name}_over"))
                page.add(f"{name} = {ratio.top}", remark=reading.label)
                page.add(*[f"{known[reading.index].bottom} = {ratio.bottom}"] * bool(ratio.bottom))
        results = [known[each.index].value for each in self._plan.readings]
        page.add(f"return {', '.join(results)}" if results[1:] else f"return ({results[0]},)")


def _mapping(pairs: Iterable[tuple[str, str]]) -> str:
    return "{" + ", ".join(f"{key}: {code}" for key, code in pairs) + "}"
