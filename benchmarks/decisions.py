"""Times the search for strategies: `python benchmarks/decisions.py`. Exits 1 if a target is missed."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from report import Report

import chancelab

CASES = Path(__file__).parents[1] / "tests" / "data" / "decisions"
SEARCH = """
import json, resource, sys, time
import chancelab
game, told = chancelab.experiment(sys.argv[1]), [time.perf_counter()]
budget = {"seconds": 30, "megabytes": 1500} if sys.argv[2:] else {}
mean = game.strategy(**budget, progress=lambda _: told.append(time.perf_counter())).mean
silence = max(after - before for before, after in zip(told, [*told[1:], time.perf_counter()]))
print(json.dumps([time.perf_counter() - told[0], resource.getrusage(0).ru_maxrss / 1e6, mean, silence]))
"""


def searched(*arguments: object) -> list[float]:
    """The seconds, the gigabytes, the answer and the longest wait for progress, in a new process."""
    return json.loads(subprocess.check_output([sys.executable, "-c", SEARCH, *map(str, arguments)]))


def main() -> None:
    report = Report()
    for name in ("pig_turn", "secretary"):
        report.under(
            f"`{name}.py`", statistics.median(searched(CASES / f"{name}.py")[0] for _ in range(5)), 0.2, "s"
        )
    seconds, gigabytes, mean, silence = searched(CASES / "pig.py", "with a budget")
    report.check("Pig for two, to 100", f"{mean:.9f}", "0.5305927", round(mean, 7) == 0.5305927)
    report.under("Its time", seconds, 30, "s")
    report.under("Its memory", gigabytes, 1.5, "GB")
    report.note("Its longest wait for progress", f"{silence:.1f} s")
    for puzzle in ("pig", "risk"):
        report.note(f"`{puzzle}`", f"{searched(puzzle)[0]:.2f} s")
    for puzzle, trials in ((CASES / "pig_turn.py", 20_000_000), ("pig", 300_000)):
        game = chancelab.experiment(puzzle)
        game.simulate(1000, threads=1)
        started = time.perf_counter()
        game.simulate(trials, threads=1)
        report.note(
            f"Trials a second of `{Path(puzzle).name}`", f"{trials / (time.perf_counter() - started):,.0f}"
        )
    report.finish()


if __name__ == "__main__":
    main()
