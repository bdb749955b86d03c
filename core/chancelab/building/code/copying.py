"""A plan as a puzzle file with the same trials. The user's text is in it only as literals and comments."""

from chancelab.building.code.page import assignment, literal
from chancelab.building.code.play import page_of
from chancelab.building.design import one_line
from chancelab.building.meaning import Reading
from chancelab.building.plan import Plan
from chancelab.building.readings import measure_of
from chancelab.building.telling import Teller
from chancelab.model.params import Numeric


def rules_text(plan: Plan) -> str:
    names = [plan.table.name(kind) for kind in range(len(plan.table))]
    return page_of(plan).to_show() + (assignment("KINDS", names) if names else "")


def puzzle_text(plan: Plan, title: str) -> str:
    rules = rules_text(plan)
    parameters, measures = list(map(_parameter, plan.parameters)), list(map(_measure, plan.readings))
    used = {each.partition("(")[0] for each in (*parameters, *measures)} | {"Scores"}
    heading = one_line(title).replace("\\", "\\\\").replace('"', '\\"')
    return (
        f'"""{heading}\n"""\n\n'
        "from collections import namedtuple\nfrom fractions import Fraction\n\nimport numpy as np\n\n"
        f"from chancelab import {', '.join(sorted(used))}\n\n"
        f"STORY = {literal(plan.design.story.strip() or Teller(plan).story())}\n"
        f"{_declared('PARAMETERS', parameters)}{_declared('MEASURES', measures)}\n\n{rules}"
    )


def _declared(name: str, items: list[str]) -> str:
    lines = "".join(f"    {item},\n" for item in items)
    return f"{name} = [\n{lines}]\n" if items else f"{name} = []\n"


def _parameter(each: Numeric) -> str:
    given = ", ".join(map(literal, (each.name, each.default, each.low, each.high)))
    return f"{type(each).__name__}({given}, label={literal(each.label)})"


def _measure(reading: Reading) -> str:
    label = "lambda params: " * ("{" in reading.label) + literal(reading.label)
    names = f", names=[{', '.join(map(literal, reading.names))}]" if reading.names else ""
    return f"{type(measure_of(reading)).__name__}({literal(reading.name)}, {label}{names})"
