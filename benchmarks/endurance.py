"""Staying power: `python benchmarks/endurance.py [trials] [monkey]`. Exits 1 if a target is missed.

Ten billion duels, and 20,000 random actions in the real window. Memory is read from /proc.
MONKEY_ACTIONS and MONKEY_SEED set another number of actions and another seed.
"""

import os
import sys
import tempfile
import threading
import time
from pathlib import Path

import screen
from report import Report

import chancelab

ROUNDS = 8
ACTIONS = int(os.environ.get("MONKEY_ACTIONS", 20_000)) // ROUNDS
JUMP = 25
"""A rise of this many megabytes in one action is printed, with what led to it."""
TRUTH = 4613 / 24973


def megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def libraries() -> set[str]:
    """The names of the compiled libraries in this process. Loading one is a lasting step in memory."""
    lines = Path("/proc/self/maps").read_text().splitlines()
    return {line.rpartition("/")[2].partition(".")[0] for line in lines if ".so" in line}


def many_trials(report: Report) -> None:
    duel, seconds, memory = chancelab.experiment("duel"), {}, {}
    duel.simulate(1000)
    for power in (7, 9, 10):
        seen, started = [], time.perf_counter()
        run = duel.simulate(
            10**power, threads=2, history=True, progress=lambda _, seen=seen: seen.append(megabytes())
        )
        seconds[power], memory[power] = time.perf_counter() - started, max([*seen, megabytes()])
    counts, wins = run["winner"].histogram.counts, run["a_wins"]
    report.check(
        "10¹⁰ duels: the largest bar",
        f"{max(counts):,}",
        "past 2³², all adding up",
        max(counts) > 2**32 and sum(counts) == 10**10,
    )
    report.under(
        f"The estimate, {wins.mean:.7f}, from 4613/24973",
        abs(wins.mean - TRUTH) / wins.stderr,
        3,
        "standard errors",
    )
    report.under("Memory beyond that of 10⁷ trials", memory[10] - memory[7], 5, "MB")
    growth = seconds[10] / seconds[9]
    report.check(
        f"Time ({seconds[10]:.0f} s) against 10⁹ trials", f"{growth:.1f}×", "9× to 11×", 9 <= growth <= 11
    )


def monkey_about(window):
    sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
    from PySide6.QtWidgets import QApplication
    from support.garbage import keeping_garbage
    from support.monkey import EXPORTS, Monkey

    from chancelab_gui.features.authoring import editors

    editors.has_desktop = lambda: False  # The monkey must start no other program.
    folder = Path(os.environ["CHANCELAB_HOME"])
    os.chdir(folder)
    monkey, rounds, longest = Monkey(window, int(os.environ.get("MONKEY_SEED", 1)), folder), [], (0.0, "")
    before, loaded = megabytes(), libraries()
    with keeping_garbage():
        for _ in range(ROUNDS):
            for _ in range(ACTIONS):
                if (now := megabytes()) > before + JUMP:
                    last = (f"{each[:80]} … {each[-60:]}" for each in monkey.done[-3:])
                    print(f"From {before:.0f} to {now:.0f} MB after:", *last, sep="\n  ", file=sys.stderr)
                before = now
                started = time.perf_counter()
                monkey.act()
                longest = max(longest, (time.perf_counter() - started, monkey.done[-1][:200]))
                yield monkey.random.choice((0, 0, 0.005, 0.04, 0.15))
                if not monkey.ready:
                    yield lambda: monkey.ready
            monkey.calm_down()
            yield lambda: window.session.settled
            monkey.look_at_garbage()
            yield 1  # A cancelled export takes a moment to give its memory back.
            rounds.append((megabytes(), len(QApplication.allWidgets()), threading.active_count()))
            faults = (*monkey.bugs, *(found for found, _ in monkey.garbage))
            held = f"{sys.getallocatedblocks():,} Python blocks; loaded {sorted(libraries() - loaded)}"
            loaded = libraries()
            print(rounds[-1], held, longest, *faults, sep="\n", file=sys.stderr)
    screen.tell(
        rounds=rounds,
        bugs=len(monkey.bugs),
        garbage=sum(len(found) for found, _ in monkey.garbage),
        exports={kind: monkey.exported[kind] for kind in EXPORTS},
        themes=sum(action.startswith("theme") for action in monkey.done),
        longest=longest[0],
        numba="numba" in sys.modules,
    )
    QApplication.exit(0)  # Closing would ask about the monkey's unsaved lesson.


def random_actions(report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder, screen.display() as environment:
        told = screen.drive(monkey_about, environment | {"CHANCELAB_HOME": folder}, "open", "duel")
    report.check(
        f"Exceptions in {ACTIONS * ROUNDS:,} random actions", str(told["bugs"]), "0", not told["bugs"]
    )
    report.check("Live QObjects among cyclic garbage", str(told["garbage"]), "0", not told["garbage"])
    report.check("Numba in the window's process", "yes" if told["numba"] else "no", "no", not told["numba"])
    exports = told["exports"].values()
    report.note("Theme switches, and finished exports", f"{told['themes']:,} and {sum(exports):,}")
    report.check("Kinds of export made", str(sum(map(bool, exports))), str(len(exports)), all(exports))
    report.under("The longest action", told["longest"], 5, "s")
    memory, widgets, threads = zip(*told["rounds"], strict=True)
    report.note(f"Memory after each {ACTIONS:,}", ", ".join(f"{each:.0f}" for each in memory) + " MB")
    report.note(
        "Widgets, and threads, after each", f"{', '.join(map(str, widgets))}; {', '.join(map(str, threads))}"
    )
    report.under(
        "Growth in memory over the second half", 100 * (memory[-1] / memory[ROUNDS // 2 - 1] - 1), 10, "%"
    )


if __name__ == "__main__":
    figures = Report()
    for name, part in (("trials", many_trials), ("monkey", random_actions)):
        if name in sys.argv[1:] or not sys.argv[1:]:
            part(figures)
    figures.finish()
