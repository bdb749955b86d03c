"""Times puzzle files and counting: `python benchmarks/authoring.py`. Exits 1 if a target is missed."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import chancelab

BIRTHDAY = Path(__file__).parent.parent / "resources" / "examples" / "birthday.py"
CRAPS = Path(__file__).parent.parent / "tests" / "data" / "everyday" / "craps.py"
REPEATS = 5


def seconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def one_by_one(people: int = 23, days: int = 365) -> bool:
    """The example's own method, which stops at the first shared birthday."""
    taken, randrange = set(), random.randrange
    for _ in range(people):
        day = randrange(days)
        if day in taken:
            return True
        taken.add(day)
    return False


def all_at_once(people: int = 23, days: int = 365) -> bool:
    """The quickest way that we know with `random`: one call for the whole room."""
    return len(set(random.choices(range(days), k=people))) < people


def save_edit(original: Path, path: Path) -> None:
    path.write_text(f"{original.read_text('utf-8')}\n# {time.perf_counter_ns()}\n", "utf-8")


def in_the_window(folder: Path) -> dict[str, float]:
    """From a save to the first frame that shows its effect, with a pause for thought before each."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from chancelab_gui.app.main_window import MainWindow
    from chancelab_gui.library import exhibit_of
    from chancelab_gui.state.lanes import Lanes
    from chancelab_gui.state.session import Session
    from chancelab_gui.state.settings import Settings

    app, lanes = QApplication([]), Lanes()
    session = Session(chancelab.experiment("duel"), exhibit_of, lanes, Settings(persistent=False))
    window = MainWindow(session)

    def wait(milliseconds: int) -> None:
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def shown_after(change: Callable[[], object], ready: Callable[[], object]) -> float:
        before, started = session.lab.puzzle, time.perf_counter()
        change()
        while session.lab.puzzle is before or not ready():
            if time.perf_counter() - started > 60:
                raise TimeoutError(session.notices.current)
            wait(2)
        window.repaint()
        taken = time.perf_counter() - started
        wait(1500)
        return taken

    def median_for(original: Path, ready: Callable[[], object]) -> float:
        save = partial(save_edit, original, path := folder / original.name)
        save()
        shown_after(lambda: window.open_puzzle(str(path)), ready)
        return statistics.median(shown_after(save, ready) for _ in range(REPEATS))

    try:
        window.show()
        return {
            "Save to replay": median_for(BIRTHDAY, lambda: session.player.replay),
            "Save to both exact answers of craps": median_for(
                CRAPS, lambda: len(session.lab.solution.exact) == 2
            ),
        }
    finally:
        session.close()
        lanes.close()
        app.quit()


def main() -> int:
    room, trials, few = chancelab.experiment(BIRTHDAY), 20_000_000, 100_000
    room.simulate(1000, threads=1)
    compiled = trials / seconds(lambda: room.simulate(trials, threads=1))
    print(f"Birthday, compiled, one thread: {compiled:,.0f} trials a second")
    met = True
    for baseline, target in ((one_by_one, 100), (all_at_once, 0)):
        rate = few / seconds(lambda baseline=baseline: sum(baseline() for _ in range(few)))
        wanted = f" (target {target}×)" if target else ""
        method = baseline.__name__.replace("_", " ")
        print(f"  {compiled / rate:.0f}× random, {method}: {rate:,.0f} a second{wanted}")
        met &= compiled / rate >= target

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "birthday.py"
        save = partial(save_edit, BIRTHDAY, path)
        replay = f"import chancelab; chancelab.experiment({str(path)!r}).replay()"
        jobs: dict[str, Callable[[], object]] = {
            "Save to replay": lambda: (save(), chancelab.experiment(path).replay()),
            "Save to replay, in a new process": lambda: (
                save(),
                subprocess.run([sys.executable, "-c", replay], check=True),
            ),
            "Count risk-round": lambda: chancelab.experiment("risk-round").count(),
            "Count the duel to 1e-12": lambda: chancelab.experiment("duel").count(),
        }
        for title, job in jobs.items():
            taken = seconds(job)
            print(f"{title}: {1000 * taken:.0f} ms (target 1,000 ms)")
            met &= taken < 1
        for title, taken in in_the_window(Path(folder)).items():
            print(f"{title}, in the window: {1000 * taken:.0f} ms (target 1,000 ms)")
            met &= taken < 1
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
