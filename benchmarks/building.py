"""Times the builder: `python benchmarks/building.py`. Exits 1 if a target is missed."""

import itertools
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from report import Report
from screen import display, drive, tell

import chancelab
from chancelab.building import editing
from chancelab.building.design import Design, Record, Source, Step
from chancelab.building.storing import ref_of

REPEATS, TRIALS, VALUES = 7, 20_000_000, 10_000
EDITS: dict[str, tuple[str, str, Callable[[int], str]]] = {
    "dice-sum": ("steps", "count", lambda n: f"{2 + n}"),
    "marbles": ("sources", "holds", lambda n: f"{5 + n} red, 3 blue, 2 green"),
    "donors": ("sources", "holds", lambda n: f"type A {40 + n}%, other"),
    "cereal": ("sources", "holds", lambda n: f"owl {20 + n}%, fox 30%, bear"),
    "free-throws": ("sources", "holds", lambda n: f"hit {50 + n}%, miss"),
    "screening": ("sources", "holds", lambda n: f"ill {1 + n}%, well"),
    "ruin": ("steps", "start", lambda n: f"{50 + n}"),
    "guessing": ("sources", "holds", lambda n: f"right {50 + n}%, wrong"),
    "sample-means": ("sources", "holds", lambda n: f"1, 1, 1, 5, 5, 10, 25, {25 + n}"),
    "two-groups": ("sources", "holds", lambda n: f"25, 31, 28, 34, 29, 33, 22, 27, 24, 30, 26, {21 - n}"),
}
BY_HAND = '''"""Dice"""
from chancelab import Count, Integer

PARAMETERS = [Integer("dice", 2, 1, 100), Integer("sides", 6, 2, 100)]
MEASURES = [Count("total")]

def play(trial, game):
    total = 0
    for _ in range(game.dice):
        total += trial.die(game.sides)
    return total
'''


def bootstrap(seed: int) -> Design:
    values = random.Random(seed)
    holds = ", ".join(f"{values.gauss(170, 9):.1f}" for _ in range(VALUES))
    return Design(
        sources=(Source("data", holds),), steps=(Step("draw", count="30"),), records=(Record("mean"),)
    )


def editing_script(window: Any) -> Iterator[Any]:
    from PySide6.QtCore import Qt, QTimer

    session, lab, bench = window.session, window.session.lab, window.session.workbench

    def timed(design: Design, times: list[tuple[float, ...]], is_solved: bool = True) -> Iterator[Any]:
        """To the replay, and to the exact answer that is asked for."""
        before, started = session.player.replay, time.perf_counter()
        bench.edit(design, "Edit")
        assert not bench.flaw, bench.flaw
        yield lambda: session.player.replay not in (None, before) and not session.player.loading
        replayed = time.perf_counter() - started
        yield lambda: not is_solved or lab.asked.headline.name in lab.solution.exact
        times.append((replayed, time.perf_counter() - started))
        yield 1.0

    def medians(times: list[tuple[float, ...]]) -> list[float]:
        return [statistics.median(each) for each in zip(*times, strict=True)]

    yield 3.0
    for puzzle, (part, field, text) in EDITS.items():
        window.open_puzzle(puzzle)
        lab.set_view(tab="build")
        yield 1.5
        times: list[tuple[float, ...]] = []
        for number in range(1, REPEATS + 1):
            yield from timed(editing.changed(bench.design, part, 0, **{field: text(number)}), times)
        tell(**{puzzle: medians(times)})

    window.commands["new-experiment"].trigger()
    yield 1.0
    times = []
    for number in range(REPEATS):
        yield from timed(replace(bootstrap(number), title=bench.design.title), times, is_solved=False)
    ticks, timer = [], QTimer(window, interval=16, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    session.player.set_repeating(True)
    session.tally.add(1000)
    yield lambda: session.tally.run and session.tally.run.trials >= 1000
    timer.start()
    session.tally.add(10**9)
    yield 5.0
    gaps = [after - before for before, after in itertools.pairwise(ticks)]
    tell(data=[medians(times)[0], 1 / statistics.mean(gaps)])


def rate(experiment: chancelab.Experiment, trials: int = TRIALS) -> float:
    experiment.simulate(1000, threads=1)
    started = time.perf_counter()
    experiment.simulate(trials, threads=1)
    return trials / (time.perf_counter() - started)


def main() -> None:
    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "dice.py").write_text(BY_HAND, "utf-8")
        for dice in (2, 10):
            built, by_hand = (chancelab.experiment(each, dice=dice) for each in ("dice-sum", path))
            ratio = statistics.median(rate(built) / rate(by_hand) for _ in range(REPEATS))
            report.at_least(f"The sum of {dice} dice, built against written by hand", ratio, 0.5)
        sampled = rate(chancelab.experiment(ref_of(bootstrap(0))), TRIALS // 10)
        report.note(f"The mean of 30 from {VALUES:,} values", f"{sampled:,.0f} trials a second")
        with display() as environment:
            told = drive(editing_script, environment | {"CHANCELAB_HOME": folder})
    for puzzle in EDITS:
        report.under(f"`{puzzle}`: from an edit to its replay", told[puzzle][0], 0.2, "s")
        report.under(f"`{puzzle}`: from an edit to the exact answer", told[puzzle][1], 0.5, "s")
    report.under(f"From {VALUES:,} new values to their replay", told["data"][0], 0.5, "s")
    report.check("Frames a second with them, in a run", f"{told['data'][1]:.0f}", "55", told["data"][1] >= 55)
    report.finish()


if __name__ == "__main__":
    main()
