"""Chancelab beside plain C and vectorised NumPy: `python benchmarks/throughput.py`.

All contenders take turns in the same run, with every measure tallied, and each ratio is the median
over the rounds. Needs a C compiler. Exits 1 if a target is missed.
"""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import screen
from baselines import vectorised
from report import Report

import chancelab

ROUNDS = 7
SECONDS = 0.7
TARGETS = {"duel": (1.1, 2.5), "risk": (1.1, 2.5), "wirefly": (5, 4)}


def timed(run: Callable[[int], object]) -> Callable[[int], float]:
    def rate(trials: int) -> float:
        started = time.perf_counter()
        run(trials)
        return trials / (time.perf_counter() - started)

    return rate


def contenders(puzzle: str, program: Path) -> dict[str, Callable[[int], float]]:
    experiment = chancelab.experiment(puzzle)
    experiment.simulate(1)
    return {
        "one": timed(lambda trials: experiment.simulate(trials, threads=1)),
        "C": lambda trials: float(subprocess.check_output([program, puzzle, str(trials)]).split()[0]),
        "NumPy": timed(lambda trials: vectorised.tally(getattr(vectorised, puzzle), trials)),
        "two": timed(lambda trials: experiment.simulate(trials, threads=2)),
    }


def in_the_window(window):
    """The window at full speed with a trial playing, in turns with the library while the window rests."""
    session = window.session
    tally, experiment, ratios = session.tally, session.lab.experiment, []
    library = timed(lambda trials: experiment.simulate(trials, threads=1))
    library(1)
    tally.threads = 1
    tally.reset()
    for _ in range(ROUNDS):
        session.player.set_repeating(True)
        tally.run_to()
        yield lambda before=tally.trials: tally.trials > before + 10**6
        started, first = time.perf_counter(), tally.trials
        yield 2 * SECONDS
        yield lambda seen=tally.trials: tally.trials > seen
        rate = (tally.trials - first) / (time.perf_counter() - started)
        tally.pause()
        session.player.seek(0)
        yield lambda: session.settled
        ratios.append(rate / library(int(rate * SECONDS)))
    screen.tell(ratio=statistics.median(ratios))


def main() -> None:
    report = Report()
    with tempfile.TemporaryDirectory() as folder, screen.display() as environment:
        program = Path(folder) / "plain"
        source = Path(__file__).parent / "baselines" / "plain.c"
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
        for puzzle, (against_c, against_numpy) in TARGETS.items():
            runs = contenders(puzzle, program)
            sizes = {name: round(int(run(2 * 10**6) * SECONDS), -5) for name, run in runs.items()}
            rounds = [{name: run(sizes[name]) for name, run in runs.items()} for _ in range(ROUNDS)]
            rates = (
                f"{statistics.median(each[name] for each in rounds) / 1e6:.3g}"
                for name in ("one", "C", "NumPy")
            )
            report.note(f"`{puzzle}`: million trials a second, ours / C / NumPy", " / ".join(rates))
            for title, top, bottom, target in (
                ("one thread against plain C", "one", "C", against_c),
                ("one thread against NumPy", "one", "NumPy", against_numpy),
                ("two threads against one", "two", "one", 1.7),
            ):
                ratio = statistics.median(each[top] / each[bottom] for each in rounds)
                report.at_least(f"`{puzzle}`: {title}", ratio, target)
            home = {"CHANCELAB_HOME": str(Path(folder) / puzzle)}
            told = screen.drive(in_the_window, environment | home, "open", puzzle)
            report.at_least(f"`{puzzle}`: the window against the library", told["ratio"], 0.9)
    report.finish()


if __name__ == "__main__":
    main()
