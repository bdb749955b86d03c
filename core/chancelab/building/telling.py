"""A plan in words: its story, and the steps of a replay with their captions."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from chancelab import wording
from chancelab.building.meaning import Action, Match, Number, Reading, Site, Supply
from chancelab.building.names import NOUNS
from chancelab.building.plan import Plan
from chancelab.building.slots import written
from chancelab.model.listing import Branch
from chancelab.model.params import Params
from chancelab.wording import capitalised, listed, signed

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_VERBS = {"coin": "toss", "die": "roll", "spinner": "spin"}
_DRAWN = _VERBS | {"cards": "card", "data": "value", "even": "number", "bell": "number", "wait": "wait"}
_ADDING = ("total", "mean", "median", "best", "gap")
_MOST_LISTED, _LONGEST_LABEL = 8, 24


class Teller:
    """With no `params`, each slider stands as its name in braces, as in the story of a puzzle file."""

    def __init__(self, plan: Plan, params: Params = None) -> None:
        self._plan, self._params, self._values = plan, params, params or plan.defaults

    def story(self) -> str:
        used = dict.fromkeys(site.supply for site in self._plan.sites)
        return " ".join([*map(self.supply, used), *map(self.action, self._plan.actions), *self._rounding()])

    def _rounding(self) -> list[str]:
        added = [site for site in self._plan.sites if site.action.until == "total"]
        added += [site for each in self._plan.readings if each.kind in _ADDING for site in each.sites]
        names = list(dict.fromkeys(site.supply.name for site in added if site.supply.rounded))
        return [f"The values in {listed(names)} have too many digits to add up exactly."] if names else []

    def _number(self, number: Number, is_chance: bool = False) -> str:
        if number.slider and self._params is None:
            return f"{{{number.slider}}}"
        value = number.of(self._params)
        return signed(f"{value:,}" if isinstance(value, int) else written(value, is_chance))

    def _times(self, number: Number) -> str:
        return {"1": "once", "2": "twice"}.get(text := self._number(number), f"{text} times")

    def supply(self, supply: Supply) -> str:
        name, settings = supply.name, list(map(self._number, supply.settings))
        subject = capitalised(f"a{name[3:]}" if name.startswith("the ") and supply.kind != "data" else name)
        subject = f"The {NOUNS.get(supply.kind, supply.kind)} {name}" if name.startswith("“") else subject
        match supply.kind:
            case "even":
                return f"{subject} is spread evenly from {settings[0]} to {settings[1]}."
            case "bell":
                return (
                    f"{subject} is bell-shaped, with mean {settings[0]} and standard deviation {settings[1]}."
                )
            case "wait":
                return f"{subject} lasts {settings[0]} on average."
            case "cards":
                return f"{subject} has 52 cards."
            case "data":
                return f"{subject} has {wording.plural(supply.size(self._values), 'value')}."
        verb = {"coin": "lands", "die": "shows", "spinner": "stops on", "bag": "holds"}[supply.kind]
        return f"{subject} {verb} {self._things(supply)}."

    def _things(self, supply: Supply) -> str:
        table, things, place = supply.table, list[str](), 0
        stretches = {each.places.start: each for each in supply.stretches}
        while place < len(supply.kinds) and len(things) < _MOST_LISTED:
            if stretch := stretches.get(place):
                things.append(f"the numbers {' to '.join(map(self._number, stretch.ends))}")
                place = stretch.places.stop
                continue
            kind, amount = supply.kinds[place], supply.written[place]
            name, number = table.name(kind), Number(amount or 0, supply.sliders.get(place, ""))
            if kind in table.sliding:
                name = self._number(Number(0, table.sliding[kind].parameter))
            if amount is None or (set(supply.written) == {1} and not supply.sliders and not supply.shares):
                things.append(name)
            elif supply.shares:
                things.append(f"{name} ({self._number(number._replace(value=Fraction(amount)), True)})")
            else:
                things.append(f"{self._number(number)} {'× ' * (kind < table.numbers)}{name}")
            place += 1
        more = len(supply.kinds) - place
        if more and any(each.places.start >= place for each in supply.stretches):
            things, more = [*things, "other kinds"], 0
        text = listed(things + [wording.plural(more, "other kind")] * (more > 0))
        return text if supply.kind == "bag" else " or ".join(text.rsplit(" and ", 1))

    def match(self, match: Match) -> str:
        if match.number is None:
            pieces = (each if isinstance(each, str) else self._number(each) for each in match.told)
            words = "".join(pieces) or match.words
            return words.removeprefix("any of ") if " " not in words[7:] else words
        return f"{match.words} {self._number(match.number)}".removeprefix("exactly ")

    def _taking(self, site: Site, count: Number) -> str:
        supply = site.supply
        if supply.kind in _VERBS:
            return f"{_VERBS[supply.kind]} {supply.name} {self._times(count)}"
        return (
            f"draw {self._number(count)} from {supply.name}{self._manner(site, self._number(count) != '1')}"
        )

    def _manner(self, site: Site, matters: bool = True) -> str:
        if site.supply.kind in _VERBS or site.supply.continuous or not matters:
            return ""
        return ", without putting back" if site.keeps else ", putting each back"

    def action(self, action: Action) -> str:
        site, *others = action.sites
        name = action.supply.name
        if action.groups:
            sizes = [self._number(each) if each else "the rest" for each in action.groups]
            return f"Shuffle {name}, and deal groups of {listed(sizes)}."
        if action.kind == "draw":
            return f"{capitalised(self._taking(site, action.count))}."
        if action.kind == "if":
            assert action.match
            earlier = "that" if action.after == action.index - 1 else f"step {action.after + 1}"
            before = self._plan.actions[action.after]
            if before.until or self._number(before.count) != "1":
                earlier = f"the last draw of step {action.after + 1}"
            otherwise = "".join(f"; otherwise {self._taking(each, action.count)}" for each in others)
            then = self._taking(site, action.count)
            return f"If {earlier} gives {self.match(action.match)}, {then}{otherwise}."
        verb = _VERBS.get(action.supply.kind, "draw from")
        manner = self._manner(site)
        return f"{capitalised(verb)} {name}{manner}{',' * bool(manner)} until {self.stop(action)}."

    def stop(self, action: Action) -> str:
        kind = action.by if action.supply.kind == "cards" else "kind"
        if action.match:
            times = "" if self._number(action.count) == "1" else f" {self._times(action.count)}"
            row = " in a row" * bool(times and action.until == "row")
            return f"you get {self.match(action.match)}{times}{row}"
        if action.until != "total":
            return f"every {kind} has been seen" if action.until == "all" else f"a {kind} repeats"
        ends = [
            f"{verb} {self._number(end)}"
            for verb, end in (("falls to", action.low), ("reaches", action.high))
            if end
        ]
        start = "" if self._number(action.start) == "0" else f", from {self._number(action.start)},"
        return f"the total{start} {' or '.join(ends)}"


def drawn_noun(supply: Supply) -> str:
    """What one draw from it is called."""
    return _DRAWN.get(supply.kind, "draw")


def value_text(reading: Reading, value: Any) -> str:
    if reading.sort == "yes-no":
        return "yes" if value else "no"
    if reading.names:
        return reading.names[int(value)]
    if reading.kind == "share":
        return f"{100 * value:.3g}%"
    text = wording.number(value, 4)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


class Took(NamedTuple):
    """One draw.

    Attributes:
        at: The place of its site in the plan's.
        thing: Its kind, or a random number.
        so_far: The values of the measures that it changes, by their index.
        total: That of a step which waits for its total to leave a range.
        number: Its own within the step or the group, from 1.
    """

    plan: Plan
    at: int
    thing: Any
    so_far: Mapping[int, Any]
    total: float | None = None
    number: int = 1

    @property
    def site(self) -> Site:
        return self.plan.sites[self.at]

    @property
    def name(self) -> str:
        """A value that is a slider may go by the slider's name here, but not in a caption."""
        return (
            wording.number(self.thing, 3) if self.site.supply.continuous else self.plan.table.name(self.thing)
        )

    def abridged_after(self, earlier: Sequence["Took"]) -> "Took":
        """The rules do not count their draws for the stage, so it is done here."""
        return self._replace(number=earlier[-1].number + 1) if earlier and earlier[-1].at == self.at else self

    def caption(self, params: Params) -> str:
        action, supply, branch = self.site
        name = self.name if supply.continuous else supply.table.at(params).name(self.thing)
        noun, name = drawn_noun(supply), f"the {name}" if supply.kind == "cards" else name
        if action.groups:
            said = f"Group {branch + 1} gets {name}."
        elif action.kind != "until" and action.count.of(params) == 1:
            said = (
                f"{supply.title}: {name}."
                if supply.name[0] == "“"
                else f"{capitalised(supply.name)} gives {name}."
            )
        elif self.number <= len(_ORDINALS):
            said = f"The {_ORDINALS[self.number - 1]} {noun} is {name}."
        else:
            said = f"{capitalised(noun)} {self.number:,} is {name}."
        if self.total is not None:
            return f"{said} The total is {wording.number(self.total, 4)}."
        values = [
            (self.plan.readings[index], value) for index, value in self.so_far.items() if value is not None
        ]
        values = [
            (each, value) for each, value in values if each.kind not in ("any", "draws", "draw", "last")
        ]
        return said + "".join(
            f" {each.label} so far: {value_text(each, value)}." for each, value in values[:1]
        )

    def naming(self, branches: Sequence[Branch], params: Params) -> list[Branch]:
        """The branches of the tree of draws that led to it, with names in place of the numbers of kinds."""
        supply, table = self.site.supply, self.plan.table.at(params)
        stage = supply.title if self.plan.supplies[1:] else drawn_noun(supply)
        named = []
        for branch in branches:
            kind = self.thing if branch.stage == "Place" else int(branch.label.replace(",", ""))
            is_dealt = branch.stage not in ("Place", "Kind")
            named.append(
                branch._replace(
                    place=kind,
                    label=table.name(kind)[:_LONGEST_LABEL],
                    stage="Draw" if is_dealt else capitalised(stage)[:_LONGEST_LABEL],
                )
            )
        return named
