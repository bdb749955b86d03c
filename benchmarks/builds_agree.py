"""Random built experiments against an oracle: `python benchmarks/builds_agree.py [FIRST COUNT]`.

Each is replayed, counted, copied and saved, and also tried with junk in one field. Some are compiled. The
file of each that fails is printed. Exits 1 if there is any.
"""

import argparse
import os
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from report import Report

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import random_builds
from support.random_builds_check import check_design, check_junk

from chancelab.building.storing import as_toml


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", nargs="?", type=int, default=0, help="the seed of the first design")
    parser.add_argument("count", nargs="?", type=int, default=3000, help="designs to try")
    parser.add_argument("--compile-every", type=int, default=20)
    given, totals, wrong = parser.parse_args(), Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CHANCELAB_CACHE"] = folder  # Keeps these kernels out of the user's cache.
        for seed in range(given.first, given.first + given.count):
            design = random_builds.design(seed)
            try:
                totals.update(check_design(design, seed, Path(folder), seed % given.compile_every == 0))
                design = random_builds.spoilt(design, seed)
                totals["played with junk"] += check_junk(design, Path(folder))
            except Exception:
                wrong += 1
                print(f"Seed {seed}\n{as_toml(design)!a}\n{traceback.format_exc(-2)}", flush=True)
    report = Report()
    for title, total in sorted(totals.items()):
        report.note(title.capitalize(), f"{total:,}")
    report.check("Disagreements", str(wrong), "0", not wrong)
    report.finish()


if __name__ == "__main__":
    main()
