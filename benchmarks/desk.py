"""Times the RISK odds desk in the real window, from each key to its answer, and the largest battle.

python benchmarks/desk.py
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

from report import Report
from screen import display, drive, tell

BATTLES = {
    "up to 100 a side": [("12", "9"), ("23", "17"), ("100", "85"), ("60", "100")],
    "up to 1,000 a side": [("1000", "1000"), ("850", "990"), ("999", "640")],
    "a short path": [("20", "3 4c 1 10"), ("45", "8 2w 12 5z 9")],
    "a path of 1,000 a side": [("1000", "250 250c 250 250"), ("990", " ".join(["50"] * 20))],
}
LOSSES = "aed"
PAUSE = 0.25
"""Seconds between keys, as in quick typing. Other workers may still be busy with the key before."""


def typing(window: Any) -> Iterator[Any]:
    from PySide6.QtCore import QCoreApplication, QEvent, Qt
    from PySide6.QtTest import QTest

    lab, lanes = window.session.lab, window.session.lanes
    lab.set_view(tab="odds")
    desk = window.tabs.currentWidget()

    def has(*names: str) -> bool:
        return all(name in desk.found for name in names)

    def press(field: Any, key: str, times: dict[str, list[float]]) -> Iterator[Any]:
        began = time.perf_counter()
        QTest.keyClick(field, key)
        for name, answered in (
            ("chance", lambda: "%" in desk.answer.accessibleDescription()),
            ("all", lambda: has("odds", "needed", "map")),
        ):
            if not answered():
                yield answered
            QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)  # Paints what has changed.
            times[name].append(1000 * (time.perf_counter() - began))
        yield max(0.0, PAUSE - (time.perf_counter() - began))

    yield lambda: not lanes.busy()
    yield 3
    for title, battles in BATTLES.items():
        times: dict[str, list[float]] = {"chance": [], "all": []}
        for battle in battles:
            for field, text in zip((desk.entry.attackers, desk.entry.defenders), battle, strict=True):
                field.setFocus(Qt.FocusReason.ShortcutFocusReason)
                field.selectAll()
                for key in text:
                    yield from press(field, key, times)
            for key in LOSSES:
                yield from press(desk.entry.defenders, key, times)
        tell(**{title: times})
    for field, text in ((desk.entry.defenders, "5000"), (desk.entry.attackers, "500")):
        field.selectAll()
        QTest.keyClicks(field, text)
    yield lambda: not lanes.busy()
    largest: dict[str, list[float]] = {"chance": [], "all": []}
    yield from press(desk.entry.attackers, "0", largest)
    tell(largest=largest)


def command_seconds() -> float:
    began = time.perf_counter()
    line = [sys.executable, "-m", "chancelab_gui.cli", "odds", "5000", "5000"]
    subprocess.run(line, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def main() -> None:
    with display() as environment, tempfile.TemporaryDirectory() as home:
        told = drive(typing, environment | {"CHANCELAB_HOME": home}, "open", "risk")
    report = Report()
    for title in BATTLES:
        for name, words in (("chance", "the chance"), ("all", "every answer and the map")):
            times = told[title][name]
            measured = f"median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms of {len(times)}"
            report.check(f"A key to {words}, {title}", measured, "under 100 ms", max(times) < 100)
    report.under("5000 v 5000 on the desk, every answer", told["largest"]["all"][0] / 1000, 2, "s")
    seconds = statistics.median(command_seconds() for _ in range(3))
    report.under("`chancelab odds 5000 5000`, with the launch", seconds, 2, "s")
    report.finish()


if __name__ == "__main__":
    main()
