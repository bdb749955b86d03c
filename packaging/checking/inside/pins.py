"""Prints each named puzzle whose trials and counts are those in a file of pins, and fails at any other."""

import json
import math
import sys
from pathlib import Path
from typing import Any

import chancelab

SEED, TRIALS, TALLIED = 20261225, (1, 2, 3, 10**12), 500
"""Those of tests/support/pinned.py."""


def difference(puzzle: str, pinned: dict[str, Any]) -> str:
    experiment = chancelab.experiment(puzzle, **pinned["params"])
    for trial, measures, steps in zip(TRIALS, pinned["trials"], pinned["steps"], strict=True):
        replay = experiment.replay(SEED, trial)
        pairs = ((replay.measures[name], value) for name, value in measures.items())
        agree = all(a == b or math.isclose(a, b, rel_tol=1e-11, abs_tol=1e-11) for a, b in pairs)
        if len(replay.steps) != steps or not agree:
            return f"trial {trial}"
    run = experiment.simulate(TALLIED, SEED)
    unequal = (
        name for name, counts in pinned["counts"].items() if list(run[name].histogram.counts) != counts
    )
    return ", ".join(unequal)


def main(file: str, *puzzles: str) -> None:
    pins = json.loads(Path(file).read_bytes())
    for puzzle in puzzles:
        for pinned in pins[puzzle]:
            if found := difference(puzzle, pinned):
                sys.exit(f"{puzzle} with {pinned['params']} differs from its pins in {found}.")
        print(puzzle)


if __name__ == "__main__":
    main(*sys.argv[1:])
