"""Replay, simulation and counting on random rules: `python benchmarks/agreement.py [FIRST COUNT SECONDS]`.

A shape is the text of some rules, and a program is a shape with values for its constants near the edges.
Each disagreement is printed as a puzzle file, cut down to what it needs. Exits 1 if there is any.
"""

import argparse
import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from report import Report

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.random_rules import shape
from support.random_rules_check import UNCOMPILED, Checker


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", nargs="?", type=int, default=0, help="the seed of the first shape")
    parser.add_argument("count", nargs="?", type=int, default=50_000, help="programs to try")
    parser.add_argument("seconds", nargs="?", type=float, default=900, help="the time limit")
    parser.add_argument("--variants", type=int, default=100, help="the most programs of one shape")
    parser.add_argument("--pack", type=int, default=4, help="shapes to a file")
    parser.add_argument("--cut", type=int, default=10, help="finds of each kind to cut down, which is slow")
    parser.add_argument("--plain", action="store_true", help="compile nothing")
    parser.add_argument(
        "--keep", type=Path, help="a folder for the finds' files; only their rules are printed"
    )
    return parser.parse_args()


def show(find, folder):
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{find.kind.replace(' ', '_')}_{find.shape.seed}.py"
        path.write_text(str(find), encoding="utf-8")
    print(f"{path} {find.constants}\n{find.detail}\n{find.shape.body}\n" if folder else find, flush=True)


def main():
    given, started, kinds = arguments(), time.monotonic(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CHANCELAB_CACHE"] = folder  # Keeps these kernels out of the user's cache.
        checker, seed = Checker(folder, given.variants), given.first
        totals = checker.totals
        while (
            totals["programs compiled"] + totals["programs only in plain Python"] < given.count
            and time.monotonic() - started < given.seconds
        ):
            for find in checker.check([shape(seed + each) for each in range(given.pack)], not given.plain):
                kinds[find.kind] += 1
                show(checker.smallest(find) if kinds[find.kind] <= given.cut else find, given.keep)
            seed += given.pack
    report = Report()
    report.note("Seeds", f"{given.first:,} to {seed - 1:,}, in {time.monotonic() - started:.0f} s")
    for title, total in sorted(totals.items()):
        report.note(title[0].upper() + title[1:], f"{total:,}")
    wrong = kinds.total() - kinds[UNCOMPILED]
    report.check("Disagreements", str(wrong), "0", not wrong)
    report.finish()


if __name__ == "__main__":
    main()
