"""Merged states against the tree walk, on random rules: `python benchmarks/merging.py [FIRST SECONDS]`.

Prints the rules of each disagreement, and exits 1 if there is any.
"""

import argparse
import itertools
import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

from report import Report

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import random_chains


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", nargs="?", type=int, default=0, help="the seed of the first program")
    parser.add_argument("seconds", nargs="?", type=float, default=600, help="the time limit")
    given, started, verdicts = parser.parse_args(), time.monotonic(), Counter()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        for seed in itertools.count(given.first):
            path = random_chains.written(Path(folder), seed)
            try:
                verdicts[random_chains.compare(path, 20_000)] += 1
            except Exception as error:
                verdicts["wrong"] += 1
                print(f"Seed {seed}: {error!r}\n{path.read_text('utf-8').split('def play')[1]}", flush=True)
            if time.monotonic() - started > given.seconds:
                break
    report, wrong = Report(), verdicts.pop("wrong", 0)
    report.note("Seeds", f"{given.first:,} to {seed:,}")
    for verdict, programs in verdicts.most_common():
        report.note(verdict.capitalize(), f"{programs:,}")
    report.check("Disagreements", str(wrong), "0", not wrong)
    report.finish()


if __name__ == "__main__":
    main()
