"""Parameter declarations. Controls, validation, help and docs all come from these."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from chancelab.errors import InputError, ParameterError, unknown
from chancelab.parsing import Number, as_read, normal_name, number_text, parse_number, quoted, split_list
from chancelab.wording import capitalised

Params: TypeAlias = Any
"""An experiment's parameters as attributes: ints, `Fraction`s, bools, choices as text, lists as tuples."""

Text: TypeAlias = str | Callable[[Params], str]
"""Words that depend on the parameters: a function of them, or a template such as "{people} people"."""


@dataclass(frozen=True)
class Parameter:
    """One input of a puzzle. `hint` stands under its control; `advanced` ones start folded away."""

    name: str
    default: Any
    _: KW_ONLY
    label: str = ""
    help: str = ""
    hint: Text = ""
    advanced: bool = False

    @property
    def title(self) -> str:
        return self.label or capitalised(self.name.replace("_", " "))

    @property
    def allowed(self) -> str:
        """What the value may be, in words that follow "must be"."""
        raise NotImplementedError

    def parse(self, value: object) -> Any:
        """The checked value of `value` or of its text. Raises `ParameterError`."""
        demand = f"{self.name} must be {self.allowed}"
        try:
            parsed = self._convert(value)
        except InputError as error:
            raise ParameterError(f"{demand}: {error}.") from None
        if parsed is None:
            shown = as_read(value) if isinstance(self, Integer) else quoted(value)
            raise ParameterError(f"{demand}, not {shown}.")
        return parsed

    def text(self, value: Any) -> str:
        """Text that parses back to exactly `value`."""
        return str(value)

    def plain(self, value: Any) -> Any:
        """`value` for JSON or TOML. It parses back exactly."""
        return value

    def _convert(self, value: object) -> Any:
        """The parsed value, or None if it is not allowed."""
        raise NotImplementedError


@dataclass(frozen=True)
class Numeric(Parameter):
    """A number in a range. `at_least`, `at_most` and `below` name other parameters that bound it too."""

    low: Number = 0
    high: Number = 1
    _: KW_ONLY
    at_least: str = ""
    at_most: str = ""
    below: str = ""

    @property
    def allowed(self) -> str:
        return f"a number {self._range}"

    @property
    def _range(self) -> str:
        low, high = (number_text(parse_number(end)) for end in (self.low, self.high))
        return f"from {low} to {high}"

    def text(self, value: Any) -> str:
        return number_text(value)

    def plain(self, value: Any) -> Any:
        if isinstance(value, int):
            return value
        with suppress(InputError):
            if parse_number(float(value)) == value:
                return float(value)
        return number_text(value)

    def _convert(self, value: object) -> Any:
        number = parse_number(value)
        return number if parse_number(self.low) <= number <= parse_number(self.high) else None

    def check_against(self, values: Mapping[str, Any]) -> None:
        """Raise `ParameterError` if this parameter breaks a bound set by another one."""
        mine = values[self.name]
        for other, words, holds in (
            (self.at_least, "at least", operator.ge),
            (self.at_most, "at most", operator.le),
            (self.below, "below", operator.lt),
        ):
            if other and not holds(mine, values[other]):
                bound = number_text(values[other])
                raise ParameterError(f"{self.name} ({self.text(mine)}) must be {words} {other} ({bound}).")


@dataclass(frozen=True)
class Real(Numeric):
    """Any number from `low` to `high`. Solvers get a `Fraction`, and the rules a float."""


@dataclass(frozen=True)
class Probability(Real):
    """A probability, typed as 0.2, 1/5 or 20%."""

    @property
    def allowed(self) -> str:
        return f"a probability {self._range}"


@dataclass(frozen=True)
class Integer(Numeric):
    """A whole number from `low` to `high`."""

    high: Number = 1000

    @property
    def allowed(self) -> str:
        return f"a whole number {self._range}"

    def _convert(self, value: object) -> Any:
        number = super()._convert(parse_number(value, whole=True))
        return int(number) if number is not None and number.denominator == 1 else None


@dataclass(frozen=True)
class Flag(Parameter):
    """A rule that is on or off."""

    @property
    def allowed(self) -> str:
        return "true or false"

    def text(self, value: Any) -> str:
        return "true" if value else "false"

    def _convert(self, value: object) -> Any:
        word = str(value).strip().lower()
        if word in ("true", "yes", "on", "1"):
            return True
        return False if word in ("false", "no", "off", "0") else None


@dataclass(frozen=True)
class Choice(Parameter):
    """One of several words. `options` lists them, or maps each to its label."""

    options: Sequence[str] | Mapping[str, str] = ()

    @property
    def labels(self) -> dict[str, str]:
        if isinstance(self.options, Mapping):
            return dict(self.options)
        return {option: capitalised(option.replace("-", " ")) for option in self.options}

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(self.options)

    def _convert(self, value: object) -> Any:
        wanted = normal_name(str(value))
        names = {normal_name(label): option for option, label in self.labels.items()}
        return (names | {normal_name(option): option for option in self.options}).get(wanted)


@dataclass(frozen=True)
class NumberList(Parameter):
    """From `shortest` to `longest` numbers, typed with commas or spaces. The rules get an array."""

    low: Number = 0
    high: Number = 1
    _: KW_ONLY
    shortest: int = 1
    longest: int = 100

    @property
    def item(self) -> Numeric:
        return Real(self.name, self.low, self.low, self.high)

    @property
    def allowed(self) -> str:
        return f"a list of {self.shortest} to {self.longest} entries, each {self.item.allowed}"

    def text(self, value: Any) -> str:
        return ", ".join(map(number_text, value))

    def plain(self, value: Any) -> Any:
        return [self.item.plain(entry) for entry in value]

    def _convert(self, value: object) -> Any:
        if isinstance(value, str):
            text = re.sub(r"\s*(?=[%/])|(?<=/)\s*", "", value[:10_000].strip().strip("[]()"))
            value = split_list(text, whole=isinstance(self.item, Integer))
        entries = list(value) if isinstance(value, Iterable) else [value]
        if not self.shortest <= len(entries) <= self.longest:
            raise InputError(f"this one has {len(entries):,}")
        parsed = tuple(self.item._convert(entry) for entry in entries)
        if None in parsed:
            raise InputError(f"{quoted(entries[parsed.index(None)])} is not")
        return parsed


@dataclass(frozen=True)
class IntegerList(NumberList):
    """A list of whole numbers."""

    high: Number = 1000

    @property
    def item(self) -> Numeric:
        return Integer(self.name, self.low, self.low, self.high)


@dataclass(frozen=True)
class ProbabilityList(NumberList):
    """A list of probabilities."""

    @property
    def item(self) -> Numeric:
        return Probability(self.name, self.low, self.low, self.high)


@dataclass(frozen=True)
class Presets:
    """Named sets of values, offered like one more parameter: `rules="capital"`.

    `sets` maps each id to its label and to the values in which it differs from the defaults.
    """

    name: str
    label: str
    sets: Mapping[str, tuple[str, Mapping[str, Any]]]

    def values(self, wanted: object, parameters: Sequence[Parameter]) -> dict[str, Any]:
        """The value under one set of every parameter that any of the sets touches."""
        chosen = Choice(self.name, "", {key: label for key, (label, _) in self.sets.items()}).parse(wanted)
        touched = {name for _, changes in self.sets.values() for name in changes}
        changes = self.sets[chosen][1]
        return {p.name: p.parse(changes.get(p.name, p.default)) for p in parameters if p.name in touched}

    def rules(self, wanted: object, parameters: Sequence[Parameter]) -> dict[str, Any]:
        """All that a set's name stands for: its values, and the default of every other advanced parameter."""
        return {p.name: p.parse(p.default) for p in parameters if p.advanced} | self.values(
            wanted, parameters
        )

    def matching(self, values: Mapping[str, Any], parameters: Sequence[Parameter]) -> str | None:
        """The id of the set that `values` amount to, if any."""
        return next((key for key in self.sets if self.rules(key, parameters).items() <= values.items()), None)


def resolve(
    parameters: Sequence[Parameter], given: Mapping[str, object], presets: Presets | None = None
) -> dict[str, Any]:
    """A checked value for every parameter: as given, else from a named preset, else the default."""
    names = [parameter.name for parameter in parameters] + ([presets.name] if presets else [])
    spelled = {normal_name(name): name for name in names}
    chosen: dict[str, object] = {}
    for key, value in given.items():
        name = key if key in names else spelled.get(normal_name(key))
        if name is None:
            raise ParameterError(unknown("parameter", key, names))
        if name in chosen:
            raise ParameterError(f"{name} is given twice.")
        chosen[name] = value
    if presets and presets.name in chosen:
        chosen = presets.values(chosen.pop(presets.name), parameters) | chosen
    values = {p.name: p.parse(chosen.get(p.name, p.default)) for p in parameters}
    for parameter in parameters:
        if isinstance(parameter, Numeric):
            parameter.check_against(values)
    return values


def fill(text: Text, params: Params) -> str:
    """`text` with the parameters' values in it. Braces that name no parameter stay as they are."""
    if callable(text):
        return text(params)

    def shown(value: Any) -> str:
        if isinstance(value, tuple):
            return ", ".join(map(shown, value))
        return number_text(value) if isinstance(value, Fraction) else str(value)

    values = vars(params)
    return re.sub(r"\{(\w+)\}", lambda m: shown(values[m[1]]) if m[1] in values else m[0], text)
