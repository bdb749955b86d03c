"""What a window can export just now."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QSize
from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from chancelab import Experiment, InputError
from chancelab.lessons import Slide
from chancelab.tables import WRITERS
from chancelab.tables.trials import parse_rows
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.features.export.options import MAX_FRAMES, STILLS, TRIALS, WINDOW, Options, check_options
from chancelab_gui.window.frame import Window

_WINDOW_SIZE = (1440, 900)
_GHOSTED = (WINDOW, "histogram", "convergence", "sweep")
_SAVED_TABS = ("play", "explain", "sweep", "rules")
"""The tabs whose whole state is in a `Slide`."""

_LAYOUT_PASSES = 3


class Subject(NamedTuple):
    """A figure, with all it takes to make it again. `lost` names what no command or file can hold."""

    figure: Figure
    experiment: Experiment
    slide: Slide
    guess: str = ""
    lost: tuple[str, ...] = ()

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The formats that it can take."""
        figure = self.figure
        if figure.view == WINDOW:
            return (".png",)
        if figure.view == TRIALS:
            return () if self.slide.hidden else (".csv",)
        pictures = STILLS if figure.paint else ()
        return (*pictures, *([".gif"] if figure.scene else []), *(WRITERS if figure.table else ()))

    @property
    def caveat(self) -> str:
        return (
            f"Neither the command nor the file can bring back {' or '.join(self.lost)}." if self.lost else ""
        )

    def check(self, options: Options) -> None:
        """Raise `InputError` unless it can be exported like this."""
        check_options(options)
        view, scene = self.figure.view, self.figure.scene
        if options.suffix not in self.suffixes:
            if options.is_table and self.slide.hidden:
                raise InputError("The answer is hidden, and a table would give it away. Reveal it first.")
            raise InputError(
                f"The view '{view}' can be saved as {', '.join(self.suffixes)}, not as {options.suffix}."
            )
        if options.frames and scene is None:
            raise InputError(f"Only the stage has numbered steps, not the view '{view}'.")
        if options.frames and scene and scene.replay.end + 1 > MAX_FRAMES:
            raise InputError(
                f"This trial would take {scene.replay.end + 1:,} pictures, and the limit is {MAX_FRAMES:,}. "
                "Choose a shorter trial, or a GIF."
            )
        if view == TRIALS:
            parse_rows(self.slide.trials)

    def file_name(self, options: Options) -> str:
        return f"{self.experiment.puzzle.id}-{'step' if options.frames else self.figure.view}{options.suffix}"


def subjects(window: Window) -> list[Subject]:
    """The figures of the tab in sight, unless it is veiled, and then the whole window."""
    session, tabs = window.session, window.tabs
    lab, slide = session.lab, replace(session.capture(), trials=session.tally.trials)
    figures = [] if tabs.currentWidget() is tabs.veil else tabs.tab(tabs.spec.key).figures()
    figures = [
        *figures,
        Figure(WINDOW, "Whole window", "", _WINDOW_SIZE, partial(_paint_window, window), margin=0),
    ]
    playing = lab.view.tab == "play"
    if playing:
        figures.append(Figure(TRIALS, "One row per trial", ""))

    def lost(figure: Figure) -> Iterator[str]:
        if lab.pinned and not lab.hidden and figure.view in _GHOSTED and lab.view.tab in ("play", "sweep"):
            yield "the pinned result"
        if playing and not session.player.trial and (figure.scene or figure.view == WINDOW):
            yield "a trial that you entered yourself"
        if figure.view == WINDOW and window.cover:
            yield "presentation mode"
        if lab.view.tab not in _SAVED_TABS:
            yield "choices made inside this tab, other than parameters"

    return [Subject(figure, lab.experiment, slide, lab.guess, tuple(lost(figure))) for figure in figures]


def _paint_window(window: Window, c: Canvas) -> None:
    page = window.centralWidget()
    assert page
    with window.session.appearance.borrowing(c.theme), _laid_out(window, round(c.area.w), round(c.area.h)):
        page.render(c.painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)


@contextmanager
def _laid_out(window: Window, width: int, height: int) -> Iterator[None]:
    """The window's contents at another size. They are back before the screen is next painted."""
    page, layout = window.centralWidget(), window.layout()
    assert page and layout
    before, scrolled = page.size(), {bar: bar.value() for bar in page.findChildren(QScrollBar)}

    def resize(size: QSize) -> None:
        page.resize(size)
        for _ in range(_LAYOUT_PASSES):  # Text that wraps anew asks for another.
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    layout.setEnabled(False)
    try:
        resize(QSize(width, height))
        yield
    finally:
        resize(before)
        layout.setEnabled(True)
        for bar, value in scrolled.items():
            bar.setValue(value)
