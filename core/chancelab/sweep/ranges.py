"""Ranges as people type them: "life=1..10", "p=0..0.9:0.05", "defence=most,one", "a,b=1..6"."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from chancelab.errors import InputError, unknown
from chancelab.model.params import Choice, Flag, Integer, Numeric, Parameter
from chancelab.model.puzzle import Puzzle
from chancelab.parsing import normal_name, number_text, parse_number, quoted, split_list
from chancelab.wording import listed, mid_sentence

MAX_POINTS = 5000
_ROUND_STEPS = 20
"""The most steps into which a real range is cut when it names no step."""


@dataclass(frozen=True)
class Range:
    """The values that one parameter takes in a sweep, or that several take together.

    Attributes:
        labels: Each value as a reader should see it.
        listed: Whether the values were given one by one, and not as low..high.
        title: The name of a plot's axis.
    """

    text: str
    names: tuple[str, ...]
    values: tuple[Any, ...]
    labels: tuple[str, ...]
    listed: bool
    title: str

    def __len__(self) -> int:
        return len(self.values)

    @property
    def numeric(self) -> bool:
        return not isinstance(self.values[0], str | bool)

    @property
    def positions(self) -> list[float]:
        """Where each value lies along an axis: at itself, or at 0, 1, 2 … if the values are words."""
        return [float(value) for value in (self.values if self.numeric else range(len(self)))]


def declarations(puzzle: Puzzle) -> list[Parameter]:
    """A puzzle's parameters, with its rule sets as one more choice."""
    return [*puzzle.parameters, *([puzzle.presets.choice] if puzzle.presets else [])]


def _is_single(parameter: Parameter) -> bool:
    return isinstance(parameter, Numeric | Flag | Choice)


def sweepable(puzzle: Puzzle) -> list[Parameter]:
    """What a range may name: all but lists."""
    return list(filter(_is_single, declarations(puzzle)))


def declaration(puzzle: Puzzle, name: str) -> Parameter:
    known = declarations(puzzle)
    for parameter in known:
        if parameter.name == name:
            return parameter
    for parameter in known:
        if normal_name(parameter.name) == normal_name(name):
            return parameter
    raise InputError(unknown("parameter", name.strip(), [parameter.name for parameter in known]))


def is_range(puzzle: Puzzle, setting: str) -> bool:
    """Whether "name=..." gives a range, and not one fixed value."""
    names, equals, values = setting.partition("=")
    if not equals or ".." in values or "," in names:
        return bool(equals)
    if not re.search("[,;]", values):
        return False
    parameter = declaration(puzzle, names)
    return _is_single(parameter) and len(_items(parameter, values)) > 1


def parse_range(puzzle: Puzzle, text: str) -> Range:
    """Raises `InputError` for a range that is malformed, empty, out of bounds or too long."""
    names, equals, given = (part.strip() for part in text.partition("="))
    if not (names and equals):
        raise InputError(f"Write a range as name=1..10, name=0..1:0.1 or name=2,3,5, not as {quoted(text)}.")
    parameters: list[Parameter] = []
    for name in names.split(","):
        if (parameter := declaration(puzzle, name)) in parameters:
            raise InputError(f"{parameter.name} is swept twice.")
        parameters.append(parameter)
    first = parameters[0]
    for parameter in parameters:
        if not _is_single(parameter):
            raise InputError(f"{parameter.name} is a list, which cannot be swept.")
        if any(isinstance(parameter, kind) != isinstance(first, kind) for kind in (Numeric, Flag)):
            raise InputError(
                f"{first.name} and {parameter.name} take different values, so cannot move together."
            )
    is_listed = ".." not in given
    values = _listed(text, parameters, given) if is_listed else _stepped(text, parameters, given)
    return Range(
        text.strip(),
        tuple(parameter.name for parameter in parameters),
        tuple(values),
        tuple(_label(first, value) for value in values),
        is_listed,
        listed([first.title, *(mid_sentence(parameter.title) for parameter in parameters[1:])]),
    )


def _items(parameter: Parameter, given: str) -> list[str]:
    try:
        items = split_list(given, whole=isinstance(parameter, Integer), spaces=False)
    except InputError as error:
        raise InputError(f"In the values of {parameter.name}, {error}.") from None
    # A probability cannot be 0 and then 25, so its "0,25" is a quarter.
    is_decimal = len(items) == 2 and _fits(parameter, given) and not all(_fits(parameter, x) for x in items)
    return [given.strip()] if is_decimal else items


def _fits(parameter: Parameter, text: str) -> bool:
    try:
        parameter.parse(text)
    except InputError:
        return False
    return True


def _checked(parameters: Sequence[Parameter], value: object) -> Any:
    parsed = [parameter.parse(value) for parameter in parameters]
    return parsed[0]


def _listed(text: str, parameters: Sequence[Parameter], given: str) -> list[Any]:
    items = _items(parameters[0], given)
    if not items:
        raise InputError(f"The range {quoted(text)} is empty: it lists no values.")
    if len(items) > MAX_POINTS:
        raise InputError(
            f"The range {quoted(text)} lists more than the {MAX_POINTS:,} points a sweep may have."
        )
    values: dict[Any, None] = {}
    for item in items:
        value = _checked(parameters, item)
        if value in values:
            raise InputError(f"The range {quoted(text)} lists {parameters[0].text(value)} twice.")
        values[value] = None
    return list(values)


def _stepped(text: str, parameters: Sequence[Parameter], given: str) -> list[Any]:
    first = parameters[0]
    if not isinstance(first, Numeric):
        raise InputError(f"{first.name} is {first.allowed}: list the values to sweep, with commas.")
    span, colon, stride = given.partition(":")
    ends = [end.strip() for end in span.split("..")]
    if len(ends) != 2 or not all(ends) or "..." in span:
        raise InputError(f"Write a range as low..high or low..high:step, not as {quoted(given)}.")
    low, high = (Fraction(_checked(parameters, end)) for end in ends)
    if low > high:
        raise InputError(f"The range {quoted(text)} is empty: its lower end must come first.")
    whole = any(isinstance(parameter, Integer) for parameter in parameters)
    if not (colon or whole):
        return _round_points(low, high)
    step = _step(text, stride, whole) if colon else Fraction(1)
    count = (high - low) // step + 1
    if count > MAX_POINTS:
        raise InputError(
            f"The range {quoted(text)} has {count:,} points, and a sweep may have {MAX_POINTS:,} at most. "
            "Narrow it, or give a larger step, as in low..high:step."
        )
    points = [low + step * index for index in range(count)]
    return [int(point) for point in points] if whole else points


def _step(text: str, stride: str, whole: bool) -> Fraction:
    demand = f"The step of {quoted(text)} must be a {'whole number' if whole else 'number'} above 0"
    try:
        step = parse_number(stride, whole)
    except InputError as error:
        raise InputError(f"{demand}: {error}.") from None
    if step <= 0 or (whole and step.denominator != 1):
        raise InputError(f"{demand}.")
    return step


def _round_points(low: Fraction, high: Fraction) -> list[Fraction]:
    """Both ends, and between them the multiples of a step such as 0.05 or 20."""
    if low == high:
        return [low]
    least = (high - low) / _ROUND_STEPS
    power = Fraction(10) ** math.floor(math.log10(least))
    step = next(lead * power for lead in (1, 2, Fraction(5, 2), 5, 10, 20) if lead * power >= least)
    return [low, *(step * index for index in range(low // step + 1, math.ceil(high / step))), high]


def _label(parameter: Parameter, value: Any) -> str:
    if isinstance(parameter, Choice):
        return parameter.label_of(value)
    return ("On" if value else "Off") if isinstance(parameter, Flag) else number_text(value)
