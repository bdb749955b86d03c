"""Answers that a run already holds, so that a question need not wait for the trials to be played again."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from chancelab.model.axis import Axis, declared_axis
from chancelab.model.measures import Measure
from chancelab.model.profile import Profile
from chancelab.model.results import Estimate, Histogram, Record, Run
from chancelab.questions.inquiry import Asked

_NO_HISTORY = np.zeros((0, 4))


def carried(run: Run, asked: Asked) -> Run:
    """A run under the same condition, with each new question that it can answer. These have no history."""
    measures = {name: run[name] for name in asked.formulas if name in run.measures}
    for measure in asked.added:
        if measure.name not in measures and (found := _held(run, measure, asked)):
            measures[measure.name] = found
    return replace(run, measures=measures)


def _held(run: Run, measure: Measure, asked: Asked) -> Estimate | None:
    subject, formula = asked.ranged(measure.name)
    if formula is None or subject not in run.measures:
        return None
    source = run[subject]
    profile, finished = source.profile, source.finished
    inside, sure = profile.within(formula.cuts, formula.below)
    if not sure.all():
        return None
    counts = [int(profile.weights[inside == answer].sum()) for answer in (False, True)]
    firsts = [tuple(np.sort(profile.examples[inside == answer])[:1].tolist()) for answer in (False, True)]
    seen = [answer for answer in (0, 1) if counts[answer]]
    records = [Record(answer, firsts[answer][0]) for answer in seen]
    mean = counts[1] / finished if finished else math.nan
    stderr = math.sqrt(mean * (1 - mean) / (finished - 1)) if finished > 1 else math.nan
    axis = declared_axis(measure, SimpleNamespace())
    assert isinstance(axis, Axis)
    histogram = Histogram(axis, (0, *counts, 0), ((), *firsts, ()), source.histogram.trials)
    answers = Profile.of(
        seen, np.array([counts[at] for at in seen], np.int64), [firsts[at][0] for at in seen]
    )
    turns = np.searchsorted(np.array(formula.cuts, dtype=float), source.firsts, "right")
    values = np.where(np.isnan(source.firsts), math.nan, (turns + formula.below) % 2)
    lowest, highest = min(records, default=None), max(records, default=None)
    return Estimate(
        finished, mean, stderr, True, histogram, lowest, highest, _NO_HISTORY, run.rejected, answers, values
    )
