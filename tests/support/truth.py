"""Independent truth, and how close a simulation must come to it."""

import json
import math
from collections import Counter, defaultdict
from fractions import Fraction
from pathlib import Path

DATA = Path(__file__).parent.parent / "data"

SIGMAS = 5
"""A correct simulation strays this far about once in 1.7 million checks."""


def reference_cases(puzzle):
    """The rows of reference.json for a puzzle, as pairs of parameters and {measure: row}."""
    cases = defaultdict(dict)
    for row in json.loads((DATA / "reference.json").read_text(encoding="utf-8")):
        if row["puzzle"] == puzzle:
            cases[json.dumps(row["params"])][row["measure"]] = row
    return [(json.loads(params), rows) for params, rows in cases.items()]


def possible(exact):
    return {value: chance for value, chance in exact.distribution.items() if chance}


def shares(values):
    counts = Counter(values)
    return {value: Fraction(count, counts.total()) for value, count in counts.items()}


def share_tolerance(p, trials):
    """How far a share may lie from its probability, by Bernstein's bound, which holds for rare events too."""
    return SIGMAS * math.sqrt(max(p * (1 - p), 0) / trials) + SIGMAS**2 / 3 / trials


def assert_within_error(estimate, truth, truth_stderr=0.0):
    if estimate.is_chance:
        tolerance = share_tolerance(truth, estimate.finished)
    else:
        # A value too rare to have turned up adds to the mean and not to the standard error.
        unseen = SIGMAS**2 / estimate.finished if estimate.stderr == 0 else 0
        tolerance = SIGMAS * math.hypot(estimate.stderr, truth_stderr) + unseen + 1e-12 * abs(truth)
    assert abs(estimate.mean - truth) <= tolerance, f"{estimate.mean} is not within {tolerance} of {truth}"
