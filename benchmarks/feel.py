"""How the real window feels on a virtual X display: `python benchmarks/feel.py`. Exits 1 on a miss."""

import os
import shutil
import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import screen
from report import Report

import chancelab

REPEATS = 3
HEAVIEST = {
    "risk": {"attackers": 1000, "defenders": 1000, "defence": "optimal"},
    "risk-campaign": {"attackers": 1000, "territories": [20] * 42},
    "wirefly": {"life": 200, "heads": 0.99, "power": 10},
    "duel": {"p": 0.999, "q": 0.999},
    "coin-game": {"coins_a": 50, "coins_b": 50, "coins_c": 50, "heads_prob": 0.01},
    "parrondo": {"flips": 10_000},
    "deli-queue": {"arrival_rate": 200, "hours": 24},
}


class Frames:
    """The gaps between the frames of a `clock`, or else of a 60 Hz timer. Work that overruns delays them."""

    def __init__(self, window, clock=None) -> None:
        from PySide6.QtCore import Qt, QTimer

        self._times = [time.perf_counter()]
        self._timer = QTimer(window, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._clock = clock or self._timer.timeout
        self._clock.connect(self._note)
        if clock is None:
            self._timer.start()

    def _note(self) -> None:
        self._times.append(time.perf_counter())

    def stop(self) -> list[float]:
        self._timer.stop()
        self._clock.disconnect(self._note)
        times = [*self._times, time.perf_counter()]
        return sorted(1000 * (later - earlier) for earlier, later in pairwise(times))


def run_at_once(window):
    """Press Run as soon as there is a window."""
    tally, frames, started = window.session.tally, Frames(window), time.perf_counter()
    window.commands["run"].trigger()
    yield lambda: tally.trials
    screen.tell(first=time.perf_counter() - started, longest=frames.stop()[-1])


def run_after_a_look(window):
    yield 2.5
    yield from run_at_once(window)


def animate_at_full_speed(window):
    session, gaps = window.session, {}
    for puzzle in ("duel", "wirefly", "risk"):
        window.open_puzzle(puzzle)
        session.tally.run_to()
        yield lambda: session.tally.trials
        session.player.set_repeating(True)
        frames = Frames(window, session.player.ticked)
        yield 10
        gaps[puzzle] = frames.stop()
    screen.tell(gaps=gaps)


def open_everything(window):
    """Load, compile, solve and play every puzzle, and open each of its tabs."""
    session, longest = window.session, {}
    for puzzle in chancelab.puzzles():
        frames = Frames(window)
        session.lab.set_view(tab="play")
        window.open_puzzle(puzzle)
        session.tally.run_to()
        session.player.play()
        yield lambda: session.tally.trials
        yield 0.5
        for _ in range(window.tabs.bar.count() - 1):
            window.tabs.cycle(1)
            yield 0.4
        longest[puzzle] = frames.stop()[-1]
    screen.tell(longest=longest)


def interrupt_the_heaviest(window):
    session, stops, switches, longest = window.session, [], [], {}
    for puzzle, params in HEAVIEST.items():
        frames = Frames(window)
        session.lab.open(chancelab.experiment(puzzle, **params))
        session.tally.run_to()
        session.player.play()
        yield lambda: session.tally.trials and session.player.replay
        yield 2
        started = time.perf_counter()
        session.tally.pause()
        yield lambda: session.tally.settled
        stops.append(time.perf_counter() - started)
        session.tally.run_to()
        yield 0.3
        started = time.perf_counter()
        window.open_puzzle("buses")
        yield lambda: session.player.replay and session.lab.solution.exact
        switches.append(time.perf_counter() - started)
        longest[puzzle] = frames.stop()[-1]
    session.lab.open(chancelab.experiment("risk", **HEAVIEST["risk"]))
    session.tally.run_to()
    yield 0.5
    screen.tell(stop=max(stops), switch=max(switches), longest=longest)


def cpu_seconds() -> float:
    """This process and its children, from /proc; elsewhere this process alone."""
    children = [
        pid for task in Path("/proc/self/task").glob("*/children") for pid in task.read_text().split()
    ]
    ticks = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13] for pid in children)
    return time.process_time() + sum(int(tick) / os.sysconf("SC_CLK_TCK") for pair in ticks for tick in pair)


def rest(window):
    window.session.tally.add(1000)
    yield lambda: window.session.settled
    yield 10  # For its first seconds the window is not idle: it loads every puzzle and tab in advance.
    before = cpu_seconds()
    yield 5
    screen.tell(idle=(cpu_seconds() - before) / 5)


def fresh_checkout(folder: Path) -> str:
    """The import path of a copy of the source that Python has never compiled to bytecode."""
    for name in ("core", "gui", "resources"):
        shutil.copytree(
            Path(__file__).parent.parent / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    return os.pathsep.join(str(folder / name) for name in ("core", "gui"))


def main() -> None:
    report = Report()
    with tempfile.TemporaryDirectory() as folder, screen.display() as environment:

        def drive(script, *arguments, cache="shared"):
            folders = {
                "CHANCELAB_HOME": tempfile.mkdtemp(dir=folder),
                "CHANCELAB_CACHE": str(Path(folder) / cache),
            }
            if cache != "shared" and not (Path(folder) / cache).exists():
                folders["PYTHONPATH"] = fresh_checkout(Path(folders["CHANCELAB_HOME"]))
            return screen.drive(script, environment | folders, *arguments)

        def median(runs, figure):
            return statistics.median(map(figure, runs))

        firsts = [drive(run_at_once, cache=f"empty{turn}") for turn in range(REPEATS)]
        report.under(
            "Very first launch, to a trial on the stage",
            median(firsts, lambda t: t["ready"] - t["launched"]),
            1.5,
            "s",
        )
        report.under("Run to first results, compiling `duel`", median(firsts, lambda t: t["first"]), 4, "s")
        battles = [drive(run_at_once, "open", "risk", cache=f"none{turn}") for turn in range(REPEATS)]
        report.under("Run to first results, compiling `risk`", median(battles, lambda t: t["first"]), 4, "s")
        report.under("Longest frame while compiling", max(t["longest"] for t in firsts + battles), 100, "ms")
        later = [drive(run_after_a_look, cache="empty0") for _ in range(REPEATS)]
        report.under("Later launches", median(later, lambda t: t["ready"] - t["launched"]), 1.5, "s")
        report.under("Run to first results, once compiled", median(later, lambda t: t["first"]), 0.3, "s")
        for puzzle, gaps in drive(animate_at_full_speed, "open", "duel")["gaps"].items():
            report.note(
                f"`{puzzle}` playing during a full-speed run",
                f"{1000 / statistics.mean(gaps):.0f} frames a second",
            )
            report.under(f"`{puzzle}`: 99% of those frames", gaps[len(gaps) * 99 // 100], 20, "ms")
        heavy = drive(interrupt_the_heaviest, "open", "duel")
        for title, longest in (
            ("opening every puzzle and tab", drive(open_everything, "open", "duel")["longest"]),
            ("at the heaviest parameters", heavy["longest"]),
        ):
            worst = max(longest, key=longest.get)
            report.under(f"Longest frame {title} (`{worst}`)", longest[worst], 100, "ms")
        report.under("Stop, at the heaviest parameters", 1000 * heavy["stop"], 200, "ms")
        report.under("Switch puzzle from there, to its trial and answer", 1000 * heavy["switch"], 200, "ms")
        report.under(
            "Close from there, to the end of the process",
            1000 * (heavy["exited"] - heavy["closing"]),
            200,
            "ms",
        )
        report.under("Idle, all processes", 100 * drive(rest, "open", "duel")["idle"], 2, "% of a core")
    report.finish()


if __name__ == "__main__":
    main()
