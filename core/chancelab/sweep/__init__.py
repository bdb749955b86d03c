"""Sweeps: a puzzle's answers as one or two of its parameters vary."""

from chancelab.sweep.filling import Gap, Sample, Sampled, Solved, Update, Worded, fill
from chancelab.sweep.plan import DEFAULT_TRIALS, At, Sweep
from chancelab.sweep.ranges import MAX_POINTS, Range, is_range, parse_range, sweepable
from chancelab.sweep.result import Point, Series, SweepResult, run_sweep

__all__ = [
    "DEFAULT_TRIALS",
    "MAX_POINTS",
    "At",
    "Gap",
    "Point",
    "Range",
    "Sample",
    "Sampled",
    "Series",
    "Solved",
    "Sweep",
    "SweepResult",
    "Update",
    "Worded",
    "fill",
    "is_range",
    "parse_range",
    "run_sweep",
    "sweepable",
]
