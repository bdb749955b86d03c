"""Frames while exporting, on a virtual X display: `python benchmarks/exporting.py`. Exits 1 on a miss."""

import os
import tempfile
import time
from pathlib import Path

import screen
from feel import Frames
from report import Report

LARGEST = {"width": 12_000, "height": 6666}
SAVES = {
    "the window, in its own theme": ("play", "window", ".png", {}),
    "the window, in the other theme": ("play", "window", ".png", {"look": "dark"}),
    "the window, largest, in the other theme": ("play", "window", ".png", {"look": "dark", **LARGEST}),
    "the largest PNG": ("play", "stage", ".png", LARGEST),
    "the largest transparent PNG": ("play", "convergence", ".png", {"look": "transparent", **LARGEST}),
    "the largest GIF": ("play", "stage", ".gif", {"width": 1920, "height": 1920}),
    "numbered steps in 4K": ("play", "stage", ".png", {"frames": True, "width": 3840, "height": 2160}),
    "numbered steps as SVG": ("play", "stage", ".svg", {"frames": True}),
    "a row for each trial": ("play", "trials", ".csv", {}),
    "a map as SVG": ("odds", "odds-map", ".svg", {}),
    "a map as PDF": ("odds", "odds-map", ".pdf", {}),
    "a map as the largest PNG": ("odds", "odds-map", ".png", LARGEST),
    "Explain as SVG": ("explain", "explain", ".svg", {}),
    "Explain as PDF": ("explain", "explain", ".pdf", {}),
}
COPIES = {"the window": ("window", {"look": "dark"}), "the largest picture": ("histogram", LARGEST)}


def export_everything(window):
    session, longest, seconds = window.session, {}, {}
    folder = Path(os.environ["CHANCELAB_HOME"])

    def timed(title, act, done=lambda: True):
        frames, started = Frames(window), time.perf_counter()
        act()
        yield done
        seconds[title] = time.perf_counter() - started
        yield 0.3
        longest[title] = frames.stop()[-1]
        if (notice := session.notices.current) and notice.is_error:
            raise RuntimeError(notice.text)

    def show(tab):
        session.lab.set_view(tab=tab)
        yield lambda: session.settled
        yield 0.3

    def job(view, suffix, options):
        from chancelab_gui.features.export.options import Options
        from chancelab_gui.features.export.subjects import subjects

        return next(each for each in subjects(window) if each.figure.view == view), Options(suffix, **options)

    def pick(picker, key):
        picker.select(key)
        picker.activated.emit(picker.currentIndex())

    session.appearance.choose("light")
    session.tally.run_to(100_000)
    for tab in ("odds", "explain", "sweep", "count", "rules", "play"):  # Each has widgets to dress.
        session.lab.set_view(tab=tab)
        yield 0.3
    yield from show("play")
    for theme in ("dark", "light"):
        yield from timed(
            f"switching to the {theme} theme", lambda theme=theme: session.appearance.choose(theme)
        )

    yield from timed("opening the dialog", window.commands["export"].trigger)
    from chancelab_gui.features.export.dialog import ExportDialog

    dialog, exporter = window.findChild(ExportDialog), window.export.exporter
    for look in ("light", "dark"):
        pick(dialog.look, look)
        for row in range(dialog.views.count()):
            title = f"previewing “{dialog.views.item(row).text()}”, {look}"
            yield from timed(title, lambda row=row: dialog.views.setCurrentRow(row))
    dialog.views.setCurrentRow(0)
    yield from timed("previewing a GIF", lambda: pick(dialog.format, ".gif"))
    dialog.reject()

    def idle():
        return not exporter.task.running

    for title, (view, options) in COPIES.items():
        wanted = job(view, ".png", options)
        yield from timed(f"copying {title}", lambda wanted=wanted: exporter.copy(window, *wanted), idle)
    for title, (tab, view, suffix, options) in SAVES.items():
        yield from show(tab)
        wanted = (*job(view, suffix, options), folder / f"{view}{suffix}")
        yield from timed(f"saving {title}", lambda wanted=wanted: exporter.save(window, *wanted), idle)
    screen.tell(longest=longest, seconds=seconds)


def main() -> None:
    report = Report()
    with tempfile.TemporaryDirectory() as folder, screen.display() as environment:
        told = screen.drive(export_everything, environment | {"CHANCELAB_HOME": folder}, "open", "risk")
    for title, longest in told["longest"].items():
        took = f" ({told['seconds'][title]:.1f} s in all)" if title.startswith(("saving", "copying")) else ""
        report.under(f"Longest frame {title}{took}", longest, 100, "ms")
    report.finish()


if __name__ == "__main__":
    main()
