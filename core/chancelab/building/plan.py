"""A design that makes sense, with all its sentences read."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import SimpleNamespace
from typing import Any
from weakref import WeakValueDictionary

from chancelab.building.design import Design
from chancelab.building.kinds import Kinds
from chancelab.building.meaning import Action, Reading, Site, Supply
from chancelab.building.reader import Reader
from chancelab.building.readings import read_records
from chancelab.model.params import Numeric, Params


@dataclass(frozen=True, eq=False)
class Plan:
    """A design has one plan at a time, as the parts of a plan go by identity. It pickles as its design."""

    design: Design
    table: Kinds
    parameters: tuple[Numeric, ...]
    supplies: tuple[Supply, ...]
    actions: tuple[Action, ...]
    readings: tuple[Reading, ...]

    @cached_property
    def defaults(self) -> Params:
        return SimpleNamespace(**{each.name: each.default for each in self.parameters})

    @cached_property
    def sites(self) -> list[Site]:
        return [site for action in self.actions for site in action.sites]

    def __reduce__(self) -> tuple[Any, ...]:
        return plan_of, (self.design,)


_plans: WeakValueDictionary[Design, Plan] = WeakValueDictionary()


@lru_cache(maxsize=8)
def plan_of(design: Design) -> Plan:
    """Raises `Flaw`. Whether the numbers are possible is for `feasibility` to say."""
    if (plan := _plans.get(design)) is None:
        reader = Reader(design)
        readings = read_records(reader)
        reader.read_thresholds()
        plan = Plan(design, reader.table, tuple(reader.parameters), reader.supplies, reader.actions, readings)
    return _plans.setdefault(design, plan)
