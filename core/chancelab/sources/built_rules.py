"""Makes a puzzle of a design, by running the code that is written for it."""

import builtins
from collections import namedtuple
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial
from types import CodeType, SimpleNamespace
from typing import Any

import numpy as np

from chancelab.building.code.play import page_of
from chancelab.building.declaring import feasible, measures_of
from chancelab.building.design import Design, Flaw
from chancelab.building.plan import Plan, plan_of
from chancelab.building.slots import written
from chancelab.building.telling import Teller, Took, value_text
from chancelab.errors import ParameterError, RulesError
from chancelab.model.measures import Measure, is_averaged
from chancelab.model.params import Params, Probability, fill, resolve
from chancelab.model.puzzle import Entry, Puzzle
from chancelab.parsing import normal_name
from chancelab.questions.sentences import plain_question
from chancelab.runners.adjusting import BUILTINS
from chancelab.runners.failures import SOURCE
from chancelab.sources.loading import compiled

FILE = "The built rules"


def puzzle_of(design: Design, entry: Entry, version: str) -> Puzzle:
    """Raises `Flaw`."""
    plan = plan_of(design)
    feasible(plan, plan.defaults)
    page, measures = page_of(plan), measures_of(plan)
    source = page.to_run()
    scope: dict[str, Any] = {"__name__": __name__, "__builtins__": vars(builtins) | BUILTINS, SOURCE: source}
    scope |= {"np": np, "Fraction": Fraction, "namedtuple": namedtuple, "Took": Took, "PLAN": plan}
    scope["ZeroDivisionError"] = lambda: RulesError(_dividing(plan))
    exec(_code(source), scope)

    def check(params: Params) -> None:
        try:
            feasible(plan, params)
        except Flaw as flaw:
            raise ParameterError(flaw.cause) from None

    def verdict(params: Params, outcome: Any) -> str:
        return " ".join(
            f"{each.label}: {value_text(each, getattr(outcome, each.name))}." for each in plan.readings
        )

    question = _question(plan, measures)
    asked = set(map(normal_name, design.ask.split()))
    return Puzzle(
        entry,
        FILE,
        plan.parameters,
        measures,
        scope["play"],
        lambda params: scope["prepare"](page.given(params)),
        check,
        verdict=verdict,
        story=partial(_story, plan),
        question=lambda _: question,
        opening=lambda params: Teller(plan, params).action(plan.actions[0]),
        histogram=next((each.name for each in measures if normal_name(each.name) in asked), measures[0].name),
        version=version,
    )


def statement_of(design: Design) -> str:
    """Its story and its question at the defaults, with no code written or run. Raises `Flaw`."""
    plan = plan_of(design)
    defaults = SimpleNamespace(**resolve(plan.parameters, {}))
    return f"{_story(plan, defaults)} {_question(plan, measures_of(plan))}"


def _story(plan: Plan, params: Params) -> str:
    shown = {p.name: written(getattr(params, p.name), isinstance(p, Probability)) for p in plan.parameters}
    return fill(plan.design.story.strip(), SimpleNamespace(**shown)) or Teller(plan, params).story()


def _question(plan: Plan, measures: Sequence[Measure]) -> str:
    headline = next(filter(is_averaged, measures), measures[0])
    return f"{plain_question(headline, plan.readings[measures.index(headline)].label)}?"


@lru_cache(maxsize=32)
def _code(source: str) -> CodeType:
    """Experiments that differ only in numbers and names share this."""
    return compiled(source, FILE)


def _dividing(plan: Plan) -> str:
    formulas = [
        f"“{each.label}”"
        for each in plan.readings
        if each.formula and "/" in plan.design.records[each.index].formula
    ]
    return (
        f"The formula of {' or '.join(formulas)} divides by zero. To leave such trials out, take that "
        "measure away, and ask the formula as a question with “given that”."
    )
