"""Measure declarations: the numbers that a trial yields, and how their histograms are laid out."""

import math
import numbers
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np

from chancelab.model.params import Params, Text
from chancelab.parsing import Number

T = TypeVar("T")
Given: TypeAlias = T | Callable[[Params], T]
"""A value, or a function of the parameters that gives it."""

Tone: TypeAlias = Literal["warm", "cool", "neutral"]


def given(value: Given[T], params: Params) -> T:
    return value(params) if callable(value) else value


@dataclass(frozen=True)
class Measure:
    """One number per trial. `chart` is the title of its histogram, if the label will not do."""

    name: str
    label: Text = ""
    _: KW_ONLY
    help: str = ""
    chart: Text = ""

    def accept(self, value: Any) -> Any:
        """`value` as a plain number, or None if this kind of measure cannot hold it."""
        if isinstance(value, np.generic):
            value = value.item()
        return value if isinstance(value, numbers.Real) and math.isfinite(value) else None


@dataclass(frozen=True, kw_only=True)
class YesNo(Measure):
    """True or false, so that its mean is a probability. `yes` and `no` name the two cases."""

    yes: str = "Yes"
    no: str = "No"

    def accept(self, value: Any) -> Any:
        number = super().accept(value)
        return int(number) if number in (0, 1) else None


@dataclass(frozen=True, kw_only=True)
class Amount(Measure):
    """Any finite number.

    The histogram covers `span`, lowest and highest value. Without one, a pilot run picks the range,
    inside `limits` if they are known. `step` is the spacing of a measure that takes only evenly spaced
    values, counted from the low end of `span` or `limits`.
    """

    span: Given[tuple[Number, Number] | None] = None
    limits: Given[tuple[Number, Number] | None] = None
    step: Given[Number | None] = None


@dataclass(frozen=True, kw_only=True)
class Count(Amount):
    """A whole number.

    `names` labels particular values. `sides` names the negative and the positive half of a signed
    count, whose bars are then labelled without their sign. A count with `averaged=False` exists for
    its histogram, and its mean is not shown.
    """

    names: Given[Mapping[int, str]] = field(default_factory=dict)
    sides: tuple[str, str] | None = None
    averaged: bool = True

    def accept(self, value: Any) -> Any:
        number = super().accept(value)
        return int(number) if number is not None and number == int(number) else None


@dataclass(frozen=True, kw_only=True)
class Category(Measure):
    """One of several named outcomes, returned as its index. It has a histogram but no useful mean."""

    names: Sequence[str]
    tones: Sequence[Tone] = ()

    def accept(self, value: Any) -> Any:
        number = super().accept(value)
        return int(number) if number in range(len(self.names)) else None


def kind_in_words(measure: Measure) -> str:
    kinds = {YesNo: "yes or no", Count: "count", Category: "category"}
    return next((words for kind, words in kinds.items() if isinstance(measure, kind)), "amount")


def is_whole(measure: Measure) -> bool:
    return isinstance(measure, YesNo | Count | Category)


def is_averaged(measure: Measure) -> bool:
    """Whether the measure's mean means something to a reader."""
    return measure.averaged if isinstance(measure, Count) else not isinstance(measure, Category)


def limits_of(measure: Measure, params: Params) -> tuple[float, float]:
    """The lowest and highest value that the declaration allows."""
    if isinstance(measure, Amount):
        low, high = given(measure.limits, params) or (-math.inf, math.inf)
        return float(low), float(high)
    return 0, len(measure.names) - 1 if isinstance(measure, Category) else 1


def mean_label(measure: Measure, label: str) -> str:
    """The label to put beside a measure's mean. A chance needs no such word."""
    says_so = re.search(r"\b(mean|average)\b", label, re.IGNORECASE)
    return label if isinstance(measure, YesNo) or says_so else f"{label} (mean)"


def expectation(measure: Measure) -> str:
    """What the rules must return for `measure`, in words."""
    if isinstance(measure, YesNo):
        return "True or False"
    if isinstance(measure, Category):
        return f"a whole number from 0 to {len(measure.names) - 1}"
    return "a whole number" if isinstance(measure, Count) else "a finite number"
