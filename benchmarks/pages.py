"""Writes each puzzle's web page and opens it in Chromium: `python benchmarks/pages.py [ID...]`.

Exits 1 if a target is missed.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import screen
from feel import Frames
from report import Report
from support import browsing

import chancelab
from chancelab.lessons import Lesson
from chancelab.sources import catalogue
from chancelab.workers import jobs
from chancelab_gui.app.display import start_qt

WATCH_PLAY = """new Promise((resolve) => {
    const gaps = [];
    let started, before;
    requestAnimationFrame(function look(now) {
        if (document.querySelector(".stage input")?.valueAsNumber > 0) started ??= performance.now();
        if (started && before) gaps.push(now - before);
        before = started && now;
        gaps.length < 90 ? requestAnimationFrame(look) : resolve([started, gaps]);
    });
})"""


def written(name: str, folder: Path) -> tuple[Path, float]:
    """By the command, with its launch and no compiled rules at hand."""
    path, started = folder / f"{name}.html", time.perf_counter()
    fresh = {"CHANCELAB_HOME": str(folder / name), "CHANCELAB_CACHE": str(folder / name / "cache")}
    command = [sys.executable, "-m", "chancelab_gui.cli", "export", name, "-o", str(path)]
    subprocess.run(command, env=os.environ | fresh, check=True)
    return path, time.perf_counter() - started


def played(browser, path: Path) -> tuple[float, float]:
    """The seconds from opening until it moves, and its frames a second."""
    page = browser.new_page(**browsing.LAPTOP)
    page.add_init_script(f"window.watched = {WATCH_PLAY}")
    page.goto(path.as_uri())
    started, gaps = page.evaluate("watched")
    page.close()
    return started / 1000, 1000 / statistics.mean(gaps)


def unlikeness(browser, name: str, path: Path) -> float:
    """Of the first trial's start, first step and result, to the exported pictures.

    They are large, since Qt and a browser may round a baseline to different rows of pixels.
    """
    from support.pages import difference

    from chancelab_gui.drawing.figure import Figure
    from chancelab_gui.drawing.stage.scene import Scene
    from chancelab_gui.library import exhibit_of

    experiment, reader = chancelab.experiment(name), browsing.Reader(browser, path)
    scene = Scene(exhibit_of(experiment.puzzle).stage, next(jobs.replay(experiment, 1, 1)))
    scene.stage.answers_shown = False
    figure, found = Figure("stage", "", "", (800, 390), scene.paint, scene=scene, margin=0), []
    for position, key in ((0, "Home"), (1, "ArrowRight"), (scene.replay.end, "End")):
        reader.page.get_by_role("slider").press(key)
        reader.wait(".caption", scene.caption(position))
        found.append(difference(reader, figure, position, zoom=4))
    reader.context.close()
    if reader.faults:
        raise RuntimeError(f"{name}: {reader.faults}")
    return max(found)


def export_from_the_window(window):
    from chancelab_gui.features.web.options import PageOptions
    from chancelab_gui.features.web.saving import saving_apart

    yield lambda: window.session.settled
    yield 5.0  # The window compiles its own rules meanwhile.
    exporter, path = window.export.exporter, Path(os.environ["CHANCELAB_HOME"]) / "page.html"
    frames, started = Frames(window), time.perf_counter()
    steps = saving_apart(Lesson("", (window.session.capture(),)), PageOptions(), path)
    exporter.write(window, path, steps, str)
    yield lambda: not exporter.task.running
    screen.tell(seconds=time.perf_counter() - started, longest=frames.stop()[-1], size=path.stat().st_size)


def main() -> None:
    start_qt(headless=True)
    from support.pages import ALIKE

    report, rows = Report(), {}
    with tempfile.TemporaryDirectory() as folder, browsing.chromium() as browser:
        for name in sys.argv[1:] or catalogue.entries():
            path, seconds = written(name, Path(folder))
            size = path.stat().st_size / 1e6
            rows[name] = (seconds, size, *played(browser, path), unlikeness(browser, name, path))
            report.note(name, "{:.1f} s, {:.2f} MB, {:.2f} s, {:.0f} a second, {:.0f}".format(*rows[name]))
        with screen.display() as environment:
            told = screen.drive(
                export_from_the_window, environment | {"CHANCELAB_HOME": folder}, "open", "risk"
            )
    targets = {0: ("Writing", 20, "s"), 1: ("Size", 2, "MB"), 2: ("Until it plays", 1, "s")}
    for at, (title, target, unit) in (targets | {4: ("Unlike the PNG by", ALIKE, "levels")}).items():
        worst, median = (
            max(rows, key=lambda name: rows[name][at]),
            statistics.median(r[at] for r in rows.values()),
        )
        report.under(f"{title}: median {median:.3g}, worst `{worst}`", rows[worst][at], target, unit)
    report.note("Fewest frames a second", f"{min(row[3] for row in rows.values()):.0f}")
    report.under("Writing `risk` from the window", told["seconds"], 20, "s")
    report.note("The window's longest frame meanwhile", f"{told['longest']:.0f} ms")
    report.finish()


if __name__ == "__main__":
    main()
