"""Other bars for the same trials: wider, narrower, or of the first trials alone."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from chancelab.model.axis import Axis
from chancelab.model.profile import finest, parts_of
from chancelab.model.results import Estimate, Histogram

MOST_BARS = 330

_WIDER = (2, 3, 4, 5, 10)
_EXAMPLES = 5


def widths_for(axis: Axis) -> list[float]:
    """Those that the tally can give, in rising order: whole numbers of the parts of a bar."""
    if len(axis.names) == axis.bars:
        return [axis.width]
    parts, part = parts_of(axis), finest(axis).width
    narrower = [
        count * part
        for count in range(1, parts)
        if not parts % count and axis.bars * parts / count <= MOST_BARS
    ]
    return [*narrower, axis.width, *(times * axis.width for times in _WIDER if axis.bars >= 3 * times)]


def with_width(axis: Axis, width: float) -> Axis:
    """With the nearest width that can be had; as it is for 0. What fills no whole bar is left off the end."""
    width = min(widths_for(axis), key=lambda each: abs(math.log(each / (width or axis.width))))
    if width == axis.width:
        return axis
    skipped = -axis.low % width / axis.width if axis.low < 0 and width > axis.width else 0
    skipped = round(skipped) if abs(skipped - round(skipped)) < 1e-6 else 0  # So that a bar begins at 0.
    bars = math.floor((axis.bars - skipped) * axis.width / width + 1e-6)
    return replace(axis, low=axis.low + skipped * axis.width, width=width, bars=bars)


def _by_slot(
    slots: NDArray[np.intp], trials: NDArray[np.int64], axis: Axis, most: int | None
) -> tuple[tuple[int, ...], ...]:
    found: list[list[int]] = [[] for _ in range(axis.bars + 2)]
    for slot, trial in zip(slots.tolist(), trials.tolist(), strict=True):
        found[slot].append(trial)
    return tuple(tuple(sorted(each)[:most]) for each in found)


def regrouped(estimate: Estimate, axis: Axis) -> Histogram:
    """On an axis from `with_width`."""
    profile = estimate.profile
    examples = _by_slot(axis.slots(profile.values), profile.examples, axis, _EXAMPLES)
    return Histogram(axis, tuple(profile.binned(axis).tolist()), examples, estimate.histogram.trials)


def first_trials(estimate: Estimate, axis: Axis, most: int) -> Histogram:
    """Of the first trials that have a value, with every one of them as an example."""
    trials = np.flatnonzero(~np.isnan(estimate.firsts))[:most]
    examples = _by_slot(axis.slots(estimate.firsts[trials]), trials + 1, axis, None)
    return Histogram(axis, tuple(map(len, examples)), examples, len(trials))
