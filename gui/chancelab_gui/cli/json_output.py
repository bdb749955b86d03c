"""The `--json` form of every command: one object with `puzzle`, `params` and `measures`."""

import json
import math
from collections.abc import Mapping
from enum import Enum
from fractions import Fraction
from typing import Any

import click
import numpy as np

from chancelab import Estimate, Exact, Experiment
from chancelab.model.law import PERCENTILES
from chancelab.questions.inquiry import Inquiry
from chancelab.wording import fraction_in_full


def jsonable(value: Any) -> Any:
    """`value` as strict JSON: fractions become strings, and numbers that are not finite become null."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, Fraction):
        return fraction_in_full(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(jsonable(key)): jsonable(item) for key, item in value.items()}
    if hasattr(value, "__len__") and hasattr(value, "__getitem__"):
        return [jsonable(value[index]) for index in range(len(value))]
    return [jsonable(item) for item in value] if isinstance(value, set | frozenset) else str(value)


def exact_fields(exact: Exact, distribution: bool = True) -> dict[str, Any]:
    fields: dict[str, Any] = {"mean": exact.mean, "fraction": exact.fraction}
    if exact.complement is not None:
        fields["complement"] = exact.complement
    if math.isinf(exact.mean):
        fields["infinite"] = 1 if exact.mean > 0 else -1
    if exact.note:
        fields["note"] = exact.note
    if distribution:
        chances = exact.distribution
        fields["distribution"] = chances and {_key(value): float(chances[value]) for value in sorted(chances)}
        fields |= _spread_fields(exact)
    return fields


def _spread_fields(found: Exact | Estimate) -> dict[str, Any]:
    values = {each: found.quantile(each / 100) for each in PERCENTILES}
    percentiles = {each: None if value is None else float(value) for each, value in values.items()}
    return {"sd": found.sd, "median": percentiles[50], "percentiles": percentiles}


def inquiry_fields(inquiry: Inquiry) -> dict[str, Any]:
    return {"ask": inquiry.questions, "given": inquiry.given or None} if inquiry else {}


def _key(value: Any) -> int | float:
    return int(value) if value == int(value) else float(value)


def estimate_fields(estimate: Estimate) -> dict[str, Any]:
    return {
        "mean": estimate.mean,
        "stderr": estimate.stderr,
        "interval": estimate.interval,
        "histogram": list(estimate.histogram),
        **_spread_fields(estimate),
        "resolution": max(estimate.resolution(each / 100) for each in PERCENTILES),
    }


def print_document(document: Mapping[str, Any]) -> None:
    click.echo(json.dumps(jsonable(document), indent=2, allow_nan=False))


def print_json(experiment: Experiment, measures: Mapping[str, Any], /, **more: Any) -> None:
    """Print the object for an experiment; `more` adds keys such as `seed`."""
    head = {"puzzle": experiment.puzzle.id, "params": experiment.plain_params()}
    print_document(head | inquiry_fields(experiment.inquiry) | {"measures": measures} | more)
