"""Copies that hold nothing of a user's code, and so can leave the process that ran it."""

import dataclasses
import numbers
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from chancelab.model.params import Parameter
from chancelab.model.puzzle import SweepPreset


def is_named_tuple(value: object) -> bool:
    return isinstance(value, tuple) and hasattr(value, "_fields")


def plain(value: Any) -> Any:
    """A copy of `value` made of Python's own types alone, so that it pickles and cannot change."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or type(value) in (bool, Fraction):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, tuple | list | range):
        return tuple(map(plain, value))
    return "".join(value if isinstance(value, str) else str(value))


def without_code(value: Any) -> Any:
    """A declaration, or other data, with no function and no instance of a user's class in it."""
    if isinstance(value, SweepPreset):
        return SweepPreset(*map(without_code, value))
    if isinstance(value, Mapping):
        return {plain(key): without_code(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return tuple(map(without_code, value))
    ours = next((kind for kind in type(value).__mro__ if kind.__module__.startswith("chancelab.")), None)
    if not (ours and dataclasses.is_dataclass(ours)):
        return plain(value)
    fields = {
        field.name: without_code(getattr(value, field.name))
        for field in dataclasses.fields(ours)
        if not callable(getattr(value, field.name))
    }
    if isinstance(value, Parameter):
        fields["default"] = plain(value.plain(value.parse(value.default)))
    return ours(**fields)
