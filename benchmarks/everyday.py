"""The speed of everyday Python, and the cost of the checks on arithmetic: `python benchmarks/everyday.py`.

Contenders take turns on one thread, timed by the processor's clock, and each ratio is the median over the
rounds. Compiling starts from an empty cache, with Numba loaded. Exits 1 if a target is missed.
"""

import os
import statistics
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from report import Report

import chancelab
from chancelab.model import stream
from chancelab.model.trial import SetAside, Trial, Unfinished
from chancelab.runners.simulate.compiler import CompiledKernel
from chancelab.runners.simulate.kernels import PlainKernel, load_kernel
from chancelab.runners.simulate.tally import Tally

DATA = Path(__file__).parents[1] / "tests" / "data"
COPIES = ("duel", "risk", "wirefly", "deli_queue", "parrondo")
COPIES += ("malt_shop", "antithetic", "pipe_smoker", "steves_elevator")  # Without checks these need no jumps.
SEED = 1
ROUNDS = 5
SECONDS = 0.15


def tallied(rules, kernel):
    tally = Tally(rules.puzzle.measures, rules.axes, SEED)
    return lambda trials: kernel.run(1, trials, np.zeros(1, np.uint8), tally.new_batch())


def bare(rules):
    play, game, cap = rules.puzzle.play, rules.game, rules.puzzle.draw_cap

    def run(trials):
        for number in range(1, trials + 1):
            with suppress(SetAside, Unfinished):
                play(Trial(stream.trial_state(SEED, number), cap), game)

    return run


def seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def rates(*contenders):
    """For each contender, its trials a second in each round."""
    sizes = []
    for run in contenders:
        trials = 1
        while (taken := seconds(run, trials)) < SECONDS / 4:
            trials *= 4
        sizes.append(max(1, round(trials * SECONDS / taken)))
    rounds = [[n / seconds(run, n) for run, n in zip(contenders, sizes, strict=True)] for _ in range(ROUNDS)]
    return np.array(rounds).T


def speed_up(report, name, rules):
    """How many times as fast the rules run once compiled, or None if they do not compile."""
    try:
        compiling = seconds(CompiledKernel, rules, SEED)
    except Exception:
        compiling = None
    kernel = load_kernel(rules, SEED)
    if compiling is None or isinstance(kernel, PlainKernel):
        report.note(name, "plain Python: " + kernel.note.split("\n")[0].replace("|", "\\|"))
        return None
    fast, plain, untallied = rates(
        tallied(rules, kernel), tallied(rules, PlainKernel(rules, SEED)), bare(rules)
    )
    ratio = float(np.median(fast / plain))
    measured = (
        f"{ratio:,.0f}× ({np.median(fast / untallied):,.0f}× bare `play`): "
        f"{np.median(fast):,.0f} trials/s, compiled in {compiling:.1f} s"
    )
    report.check(name, measured, "20×", ratio >= 20)
    return ratio


def cost_of_checks(report, name, rules):
    checked, unchecked = rates(
        *(tallied(rules, CompiledKernel(rules, SEED, checked=on)) for on in (True, False))
    )
    report.under(f"{name}: cost of the checks", 100 * (np.median(unchecked / checked) - 1), 15, "%")


def main():
    report = Report()
    chancelab.experiment("duel").simulate(1)
    files = {path.name: chancelab.experiment(path).rules for path in sorted((DATA / "everyday").glob("*.py"))}
    ratios = {name: ratio for name, rules in files.items() if (ratio := speed_up(report, name, rules))}
    report.check("Files that compile", f"{len(ratios)} of {len(files)}", "10", len(ratios) >= 10)
    report.at_least("Median speed-up", statistics.median(ratios.values() or [0]), 100)
    for name in ratios:
        cost_of_checks(report, name, files[name])
    for name in COPIES:
        path = DATA / "release-1.0" / "puzzles" / f"{name}_copy.py"
        cost_of_checks(report, f"A copy of {name}", chancelab.experiment(path).rules)
    report.finish()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["CHANCELAB_CACHE"] = home
        main()
