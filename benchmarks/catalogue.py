"""Trials per second on one thread, and the time to the exact answer, for every puzzle at its defaults.

`python benchmarks/catalogue.py [PUZZLE ...]`. Exits 1 if an exact answer takes a second or more.
"""

import sys
import time

import chancelab

SECONDS = 0.4


def rate(experiment: chancelab.Experiment) -> float:
    """The best of a few runs of about `SECONDS` each."""
    experiment.simulate(1, threads=1)
    trials, best = 1000, 0.0
    for _ in range(5):
        started = time.perf_counter()
        experiment.simulate(trials, threads=1)
        best = max(best, trials / (time.perf_counter() - started))
        trials = max(trials, int(best * SECONDS))
    return best


def solving_seconds(experiment: chancelab.Experiment) -> float:
    """Every exact mean, and the exact bars of the histogram that the puzzle opens on."""
    started = time.perf_counter()
    opening = experiment.puzzle.histogram
    if exact := experiment.exact().get(opening):
        experiment.axes[opening].exact_shares(exact)
    return time.perf_counter() - started


def main() -> int:
    print("| Puzzle | Trials a second | Exact answer |\n|---|--:|--:|")
    slowest = 0.0
    for puzzle in sys.argv[1:] or chancelab.puzzles():
        experiment = chancelab.experiment(puzzle)
        seconds = solving_seconds(experiment)
        slowest = max(slowest, seconds)
        print(
            f"| `{puzzle}` | {float(f'{rate(experiment):.3g}'):,.0f} | {1000 * seconds:.0f} ms |", flush=True
        )
    return int(slowest >= 1)


if __name__ == "__main__":
    sys.exit(main())
