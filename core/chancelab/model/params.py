"""Parameter declarations. Controls, validation, help and docs all come from these."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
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
    """One input of a puzzle. `hint` stands under its control; `advanced` ones start folded away.

    A released built-in puzzle marks a parameter that it has gained since as `added`, and a range that has
    grown with its `first_high`. The default of an added one must leave the puzzle as it was. One that is
    a `strategy` makes the choices in a run, and has no say when somebody plays.
    """

    name: str
    default: Any
    _: KW_ONLY
    label: str = ""
    help: str = ""
    hint: Text = ""
    advanced: bool = False
    added: bool = False
    strategy: bool = False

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

    @property
    def as_released(self) -> "Parameter":
        """With the range that it first had."""
        return self

    def was_allowed(self, value: object) -> bool:
        with suppress(ParameterError):
            self.as_released.parse(value)
            return not self.added
        return False

    def _convert(self, value: object) -> Any:
        """The parsed value, or None if it is not allowed."""
        raise NotImplementedError


@dataclass(frozen=True)
class _Ranged(Parameter):
    low: Number = 0
    high: Number = 1
    _: KW_ONLY
    first_high: Number | None = None

    @property
    def as_released(self) -> Parameter:
        return self if self.first_high is None else replace(self, high=self.first_high, first_high=None)


@dataclass(frozen=True)
class Numeric(_Ranged):
    """A number in a range. `at_least`, `at_most` and `below` name other parameters that bound it too."""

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

    def label_of(self, value: str) -> str:
        return self.labels[value]

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(self.options)

    def _convert(self, value: object) -> Any:
        wanted = normal_name(str(value))
        names = {normal_name(label): option for option, label in self.labels.items()}
        return (names | {normal_name(option): option for option in self.options}).get(wanted)


@dataclass(frozen=True)
class NumberList(_Ranged):
    """From `shortest` to `longest` numbers, typed with commas or spaces. The rules get an array."""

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
class Combination(Choice):
    """One of the options, or several joined by +. `aliases` are other names for options."""

    aliases: Mapping[str, str] = field(default_factory=dict)

    @property
    def allowed(self) -> str:
        return f"{super().allowed}, or several joined by +"

    def label_of(self, value: str) -> str:
        return self.labels.get(value) or " + ".join(self.labels[part] for part in value.split("+"))

    def _convert(self, value: object) -> Any:
        def convert(part: str) -> Any:
            return Choice._convert(self, part) or self.aliases.get(normal_name(part))

        parts = {convert(str(value))} - {None} or set(map(convert, str(value).split("+")))
        return None if None in parts else "+".join(option for option in self.options if option in parts)


@dataclass(frozen=True)
class Presets:
    """Named sets of values, offered like one more parameter: `rules="capital"`, or `rules="capital+wall"`.

    `sets` maps each id to its label and to the values in which it differs from the defaults.
    """

    name: str
    label: str
    sets: Mapping[str, tuple[str, Mapping[str, Any]]]
    aliases: Mapping[str, str] = field(default_factory=dict)

    @property
    def choice(self) -> Combination:
        labels = {key: label for key, (label, _) in self.sets.items()}
        return Combination(self.name, next(iter(labels), ""), labels, self.aliases, label=self.label)

    def changes(self, wanted: object) -> dict[str, Any]:
        """What one set changes, or several together. Raises `ParameterError` if two of them conflict."""
        chosen = self.choice.parse(wanted)
        found: dict[str, tuple[str, Any]] = {}
        for key in [chosen] if chosen in self.sets else chosen.split("+"):
            for name, value in self.sets[key][1].items():
                other, theirs = found.setdefault(name, (key, value))
                if theirs != value:
                    raise ParameterError(f"{other} and {key} cannot be combined, as both set {name}.")
        return {name: value for name, (_, value) in found.items()}

    def values(self, wanted: object, parameters: Sequence[Parameter]) -> dict[str, Any]:
        """The value under the wanted sets of every parameter that any of the sets touches."""
        touched = {name for _, changes in self.sets.values() for name in changes}
        changes = self.changes(wanted)
        return {p.name: p.parse(changes.get(p.name, p.default)) for p in parameters if p.name in touched}

    def rules(self, wanted: object, parameters: Sequence[Parameter]) -> dict[str, Any]:
        """All that a set's name stands for: its values, and the default of every other advanced parameter."""
        return {p.name: p.parse(p.default) for p in parameters if p.advanced} | self.values(
            wanted, parameters
        )

    def matching(self, values: Mapping[str, Any], parameters: Sequence[Parameter]) -> str | None:
        """The id of the set that `values` amount to, or else of the sets that do together, if any."""
        for wanted in filter(None, [*self.sets, "+".join(self.in_force(values))]):
            if self.rules(wanted, parameters).items() <= values.items():
                return wanted
        return None

    def toggled(self, key: str, values: Mapping[str, Any], parameters: Sequence[Parameter]) -> dict[str, Any]:
        """The changes that put one set in force beside the others, or take it out if it is."""
        changes = self.sets[key][1]
        if key in self.in_force(values):
            return {p.name: p.default for p in parameters if p.name in changes}
        return dict(changes) or self.values(key, parameters)

    def in_force(self, values: Mapping[str, Any]) -> list[str]:
        """The ids of the sets that change something, and whose changes `values` all have."""
        return [
            key for key, (_, changes) in self.sets.items() if changes and changes.items() <= values.items()
        ]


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
